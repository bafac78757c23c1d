//! The stopwatch: one sample per call, with nothing but the call between the clock readings.

use crate::call::Calls;
use std::ffi::c_int;
use std::time::Instant;

/// # Safety
/// `elapsed_ns` and `statuses` must each have room for `calls.count` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqb_time_calls(calls: &Calls, elapsed_ns: *mut u64, statuses: *mut c_int) {
    for index in 0..calls.count {
        let start = Instant::now();
        let status = unsafe { calls.invoke(index) };
        let elapsed = start.elapsed();
        unsafe {
            *elapsed_ns.add(index) = elapsed.as_nanos() as u64;
            *statuses.add(index) = status;
        }
    }
}
