//! Puts a Rust signature scheme behind liboqs-shaped functions.
//!
//! Keys cross the boundary in their encodings, so each operation pays for decoding them, as it
//! does in liboqs.

use crate::buffers::{borrow, status, store};
use std::ffi::c_int;

pub type Context = *const u8;

/// Addresses of a scheme's functions. For a KEM, `produce` and `check` are encapsulation and
/// decapsulation.
#[repr(C)]
#[derive(Default)]
pub struct Functions {
    pub keypair: usize,
    pub produce: usize,
    pub check: usize,
    /// Only for FIPS 204 and 205, whose test vectors need it.
    pub verify_internal: usize,
    /// Of the public key, the secret key, and the signature or ciphertext. The caller sizes its
    /// buffers by these, since the functions write without checking.
    pub lengths_bytes: [usize; 3],
}

pub trait Signer {
    const PUBLIC_KEY_BYTES: usize;
    const SECRET_KEY_BYTES: usize;
    const SIGNATURE_BYTES: usize;
    /// The public key, then the secret key.
    fn keypair() -> (impl AsRef<[u8]>, impl AsRef<[u8]>);
    fn sign(secret_key: &[u8], message: &[u8]) -> Option<impl AsRef<[u8]>>;
    /// None if the key or the signature does not decode.
    fn verify(public_key: &[u8], message: &[u8], signature: &[u8]) -> Option<bool>;
    fn verify_internal(_public_key: &[u8], _message: &[u8], _signature: &[u8]) -> Option<bool> {
        None
    }
}

unsafe extern "C" fn keypair<S: Signer>(_: Context, public: *mut u8, secret: *mut u8) -> c_int {
    let (public_key, secret_key) = S::keypair();
    let (public_key, secret_key) = (public_key.as_ref(), secret_key.as_ref());
    if (public_key.len(), secret_key.len()) != (S::PUBLIC_KEY_BYTES, S::SECRET_KEY_BYTES) {
        return status(false);
    }
    unsafe {
        store(public, public_key);
        store(secret, secret_key);
    }
    status(true)
}

unsafe extern "C" fn sign<S: Signer>(
    _: Context,
    signature: *mut u8,
    signature_bytes: &mut usize,
    message: *const u8,
    message_bytes: usize,
    secret_key: *const u8,
) -> c_int {
    let key = unsafe { borrow(secret_key, S::SECRET_KEY_BYTES) };
    let signed = S::sign(key, unsafe { borrow(message, message_bytes) });
    let Some(signed) = signed.filter(|signed| signed.as_ref().len() <= S::SIGNATURE_BYTES) else {
        return status(false);
    };
    *signature_bytes = signed.as_ref().len();
    unsafe { store(signature, signed.as_ref()) };
    status(true)
}

unsafe extern "C" fn verify<S: Signer, const INTERNAL: bool>(
    _: Context,
    message: *const u8,
    message_bytes: usize,
    signature: *const u8,
    signature_bytes: usize,
    public_key: *const u8,
) -> c_int {
    let check = if INTERNAL {
        S::verify_internal
    } else {
        S::verify
    };
    let valid = unsafe {
        check(
            borrow(public_key, S::PUBLIC_KEY_BYTES),
            borrow(message, message_bytes),
            borrow(signature, signature_bytes),
        )
    };
    status(valid == Some(true))
}

pub fn signer<S: Signer>() -> Functions {
    Functions {
        keypair: keypair::<S> as *const () as usize,
        produce: sign::<S> as *const () as usize,
        check: verify::<S, false> as *const () as usize,
        verify_internal: verify::<S, true> as *const () as usize,
        lengths_bytes: [S::PUBLIC_KEY_BYTES, S::SECRET_KEY_BYTES, S::SIGNATURE_BYTES],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ptr::{null, null_mut};

    /// It declares a shorter public key and signature than it makes.
    struct Overlong;

    impl Signer for Overlong {
        const PUBLIC_KEY_BYTES: usize = 1;
        const SECRET_KEY_BYTES: usize = 0;
        const SIGNATURE_BYTES: usize = 1;

        fn keypair() -> (impl AsRef<[u8]>, impl AsRef<[u8]>) {
            ([7; 2], [])
        }

        fn sign(_: &[u8], _: &[u8]) -> Option<impl AsRef<[u8]>> {
            Some([7; 2])
        }

        fn verify(_: &[u8], _: &[u8], _: &[u8]) -> Option<bool> {
            None
        }
    }

    #[test]
    fn nothing_is_written_beyond_the_declared_lengths() {
        let (mut buffer, mut length) = ([0; 2], 0);
        let out = buffer.as_mut_ptr();
        unsafe {
            assert_eq!(keypair::<Overlong>(null(), out, null_mut()), -1);
            assert_eq!(
                sign::<Overlong>(null(), out, &mut length, null(), 0, null()),
                -1
            );
        }
        assert_eq!(buffer, [0; 2]);
    }
}
