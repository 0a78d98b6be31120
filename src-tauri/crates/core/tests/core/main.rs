mod pacing;
mod pasting;
mod providers;
mod retries;
mod runs;
mod storage;
mod support;
mod variables;
