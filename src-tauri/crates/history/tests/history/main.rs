mod exchange;
mod runs;
mod scene;
mod trends;
mod verdicts;
