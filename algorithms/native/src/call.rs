//! Calls to a C function that is known only by its address.

use std::ffi::c_int;
use std::mem::transmute;

/// Pointers and lengths of one call. Six is the most that any operation takes.
pub type Arguments = [usize; 6];

/// One function and the arguments of many calls to it.
#[repr(C)]
pub struct Calls {
    function: usize,
    arity: usize,
    arguments: *const Arguments,
    pub count: usize,
}

// The caller keeps the arguments alive, and no two threads write to the same ones at once.
unsafe impl Sync for Calls {}

type Three = unsafe extern "C" fn(usize, usize, usize) -> c_int;
type Four = unsafe extern "C" fn(usize, usize, usize, usize) -> c_int;
type Six = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> c_int;

impl Calls {
    /// # Safety
    /// `index` must be below `count`, and the arguments must suit the function.
    #[inline(always)]
    pub unsafe fn invoke(&self, index: usize) -> c_int {
        unsafe {
            let [a, b, c, d, e, f] = *self.arguments.add(index);
            match self.arity {
                3 => transmute::<usize, Three>(self.function)(a, b, c),
                4 => transmute::<usize, Four>(self.function)(a, b, c, d),
                6 => transmute::<usize, Six>(self.function)(a, b, c, d, e, f),
                _ => -1,
            }
        }
    }
}
