mod fixed_size;
