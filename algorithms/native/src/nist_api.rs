//! A user's C library with NIST's `crypto_sign` functions, behind liboqs-shaped ones.

use crate::buffers::{borrow, status, store};
use std::ffi::{c_int, c_ulonglong};
use std::mem::transmute;

type In = *const u8;
type Out = *mut u8;
type Keypair = unsafe extern "C" fn(Out, Out) -> c_int;
// FIPS 204's functions take a context and its length before the key, and older ones take the key
// there. So each gets the key, 0 and the key again: an empty context to the first kind, and two
// arguments that C's calling conventions let the second kind ignore.
type Sign = unsafe extern "C" fn(Out, &mut c_ulonglong, In, c_ulonglong, In, usize, In) -> c_int;
type Verify = unsafe extern "C" fn(In, c_ulonglong, In, c_ulonglong, In, usize, In) -> c_int;

/// Filled in by `algorithms/c_library.py`.
#[repr(C)]
pub struct Library {
    keypair: Keypair,
    /// `crypto_sign_signature`, or `crypto_sign` if the signature is attached.
    sign: Sign,
    /// `crypto_sign_verify`, or `crypto_sign_open`.
    verify: usize,
    is_attached: bool,
    /// liboqs's order of the arguments for verification.
    is_message_first: bool,
    signature_bytes: usize,
    /// Where the message begins in a signed message; beyond the end means last.
    message_offset: usize,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_nist_keypair(library: &Library, public: Out, secret: Out) -> c_int {
    unsafe { (library.keypair)(public, secret) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_nist_sign(
    library: &Library,
    signature: Out,
    signature_bytes: &mut usize,
    message: In,
    message_bytes: usize,
    secret_key: In,
) -> c_int {
    let mut length = 0;
    let (given, key) = (message_bytes as _, secret_key);
    let mut sign = |out| unsafe { (library.sign)(out, &mut length, message, given, key, 0, key) };
    if !library.is_attached {
        let outcome = sign(signature);
        *signature_bytes = length as usize;
        return outcome;
    }
    let mut signed = vec![0; library.signature_bytes + message_bytes];
    if sign(signed.as_mut_ptr()) != 0 || !(message_bytes..=signed.len()).contains(&(length as _)) {
        return status(false);
    }
    signed.truncate(length as usize);
    let start = library.message_offset.min(signed.len() - message_bytes);
    signed.drain(start..start + message_bytes);
    *signature_bytes = signed.len();
    unsafe { store(signature, &signed) };
    status(true)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_nist_verify(
    library: &Library,
    message: In,
    message_bytes: usize,
    signature: In,
    signature_bytes: usize,
    public_key: In,
) -> c_int {
    if !library.is_attached {
        let (own, given) = (signature_bytes as _, message_bytes as _);
        let verify = unsafe { transmute::<usize, Verify>(library.verify) };
        return match library.is_message_first {
            true => unsafe { verify(message, given, signature, own, public_key, 0, public_key) },
            false => unsafe { verify(signature, own, message, given, public_key, 0, public_key) },
        };
    }
    let message = unsafe { borrow(message, message_bytes) };
    let (before, after) = unsafe { borrow(signature, signature_bytes) }
        .split_at(library.message_offset.min(signature_bytes));
    let signed = [before, message, after].concat();
    let (mut opened, mut length) = (vec![0; signed.len()], 0);
    let outcome = unsafe {
        let open = transmute::<usize, Sign>(library.verify);
        open(
            opened.as_mut_ptr(),
            &mut length,
            signed.as_ptr(),
            signed.len() as _,
            public_key,
            0,
            public_key,
        )
    };
    status(outcome == 0 && opened.get(..length as usize) == Some(message))
}
