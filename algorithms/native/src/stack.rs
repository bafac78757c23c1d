//! Stack depth, found by running a call on a painted stack and looking for untouched paint.

use crate::call::Calls;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

const PAINT: u8 = 0xA5;
/// A multiple of every page size in use; macOS wants a page-aligned stack.
const ALIGNMENT_BYTES: usize = 1 << 16;

struct Probe<'a> {
    calls: &'a Calls,
    /// Where the stack stood just before the call.
    top: usize,
    failed: bool,
}

extern "C" fn run_probe(argument: *mut c_void) -> *mut c_void {
    let probe = unsafe { &mut *argument.cast::<Probe>() };
    let marker = 0_u8;
    probe.top = std::hint::black_box(&raw const marker) as usize;
    probe.failed = unsafe { probe.calls.invoke(0) } != 0;
    null_mut()
}

/// Returns the bytes of stack that the first of `calls` touches, or 0 if it cannot run.
///
/// # Safety
/// The call must need less than `stack_bytes`, which must be a multiple of the page size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqb_stack_depth(calls: &Calls, stack_bytes: usize) -> usize {
    let mut memory = vec![PAINT; stack_bytes + ALIGNMENT_BYTES];
    let offset = memory.as_ptr().align_offset(ALIGNMENT_BYTES);
    let stack = &mut memory[offset..offset + stack_bytes];
    let mut probe = Probe {
        calls,
        top: 0,
        failed: true,
    };
    unsafe {
        let mut attributes = MaybeUninit::uninit();
        let attributes = attributes.as_mut_ptr();
        let mut thread = MaybeUninit::uninit();
        libc::pthread_attr_init(attributes);
        let argument = (&raw mut probe).cast();
        if libc::pthread_attr_setstack(attributes, stack.as_mut_ptr().cast(), stack_bytes) == 0
            && libc::pthread_create(thread.as_mut_ptr(), attributes, run_probe, argument) == 0
        {
            libc::pthread_join(thread.assume_init(), null_mut());
        }
        libc::pthread_attr_destroy(attributes);
    }
    match stack.iter().position(|&byte| byte != PAINT) {
        Some(deepest) if !probe.failed => probe.top - (stack.as_ptr() as usize + deepest),
        _ => 0,
    }
}
