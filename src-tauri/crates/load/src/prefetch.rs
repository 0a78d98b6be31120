//! With a thousand streams, each one's state has left the processor's cache by the time that its next token comes.

use std::{future::poll_fn, pin::Pin};

const CACHE_LINE: usize = 64;

/// Asks for all of the future's memory at once when it is woken, so that its misses overlap.
pub(crate) fn prefetching<F: Future>(mut future: Pin<&mut F>) -> impl Future<Output = F::Output> {
    poll_fn(move |context| {
        let start = std::ptr::from_ref::<F>(&future).cast::<i8>();
        (0..size_of::<F>()).step_by(CACHE_LINE).for_each(|offset| prefetch(start.wrapping_add(offset)));
        future.as_mut().poll(context)
    })
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "the standard library has no safe prefetch")]
fn prefetch(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: it is only a hint, which reads nothing and cannot fault, and every x86-64 has it.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: *const i8) {}
