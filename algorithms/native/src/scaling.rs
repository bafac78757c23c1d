//! Throughput of a pool of threads that is handed calls a batch at a time.

use crate::call::Calls;
use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

/// Runs `batches` batches of `batch_size` calls; each ends before the next begins.
/// Returns the elapsed nanoseconds, or 0 if any call failed.
///
/// # Safety
/// Calls that write need buffers of their own, and at least `batch_size` of them.
/// `thread_stop` runs as each helper ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqb_time_batches(
    calls: &Calls,
    threads: usize,
    batch_size: usize,
    batches: usize,
    stack_bytes: usize,
    thread_stop: Option<unsafe extern "C" fn()>,
) -> u64 {
    let barrier = Barrier::new(threads);
    let next = AtomicUsize::new(0);
    let failed = AtomicBool::new(false);
    let work = || {
        barrier.wait();
        let start = Instant::now();
        for batch in 1..=batches {
            let claim = |taken| (taken < batch * batch_size).then_some(taken + 1);
            while let Ok(index) = next.fetch_update(Relaxed, Relaxed, claim) {
                if unsafe { calls.invoke(index % calls.count) } != 0 {
                    failed.store(true, Relaxed);
                }
            }
            if threads > 1 {
                barrier.wait();
            }
        }
        start.elapsed()
    };
    let elapsed = thread::scope(|scope| {
        for _ in 1..threads {
            thread::Builder::new()
                .stack_size(stack_bytes)
                .spawn_scoped(scope, || {
                    work();
                    if let Some(stop) = thread_stop {
                        unsafe { stop() }
                    }
                })
                .expect("the system refused another thread");
        }
        work()
    });
    if failed.load(Relaxed) {
        return 0;
    }
    elapsed.as_nanos() as u64
}
