mod arithmetic;
mod sources;
