mod arithmetic;
mod gate;
mod sources;
