//! Work on a long history, shared among the cores.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::thread::{self, ScopedJoinHandle};
use tokenpace_base::Result;

/// Each holds a job's worth of memory.
const MOST_THREADS: usize = 6;

/// Does a few jobs at a time, and hands what they give to `take` in the jobs' order, until that fails.
pub(super) fn in_order<Job: Send, Done: Send>(
    jobs: impl Iterator<Item = Job>,
    work: impl Fn(Job) -> Done + Sync,
    mut take: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let (threads, work) = (thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS), &work);
    let mut finish = |job: ScopedJoinHandle<Done>| take(job.join().unwrap_or_else(|panic| resume_unwind(panic)));
    thread::scope(|scope| {
        let mut going = VecDeque::new();
        for job in jobs {
            going.push_back(scope.spawn(move || work(job)));
            going.drain(..going.len().saturating_sub(threads)).try_for_each(&mut finish)?;
        }
        going.into_iter().try_for_each(&mut finish)
    })
}
