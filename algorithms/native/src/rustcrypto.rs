//! SLH-DSA, ML-DSA and ML-KEM from RustCrypto, behind liboqs-shaped functions.
//!
//! Keys cross the boundary in their FIPS encodings, so each operation pays for decoding them,
//! as it does in liboqs. RustCrypto deprecates the expanded secret keys that this needs.
#![allow(deprecated)]

use crate::buffers::{borrow, random, status, store};
use ml_dsa::MlDsaParams;
use sha2::digest::typenum::Unsigned;
use slh_dsa::ParameterSet;
use std::ffi::{CStr, c_char, c_int};

type Context = *const u8;
/// FIPS 204 and 205 put this before a message that is signed pure, with an empty context.
const EMPTY_CONTEXT: [u8; 2] = [0, 0];

/// Addresses of a scheme's functions. For a KEM, `produce` and `check` are encapsulation and
/// decapsulation, and there is no `verify_internal`.
#[repr(C)]
#[derive(Default)]
pub struct Functions {
    keypair: usize,
    produce: usize,
    check: usize,
    verify_internal: usize,
    /// Of the public key, the secret key, and the signature or ciphertext. The caller sizes its
    /// buffers by these, since the functions write without checking.
    lengths_bytes: [usize; 3],
}

trait Signer {
    const PUBLIC_KEY_BYTES: usize;
    const SECRET_KEY_BYTES: usize;
    const SIGNATURE_BYTES: usize;
    unsafe fn keypair(public_key: *mut u8, secret_key: *mut u8);
    unsafe fn sign(secret_key: &[u8], message: &[u8], signature: *mut u8) -> Option<usize>;
    fn verify(public_key: &[u8], message: &[u8], signature: &[u8], internal: bool) -> Option<bool>;
}

/// `N` is the security parameter of FIPS 205, in bytes.
struct SlhDsa<P, const N: usize>(P);

impl<P: ParameterSet, const N: usize> Signer for SlhDsa<P, N> {
    const PUBLIC_KEY_BYTES: usize = 2 * N;
    const SECRET_KEY_BYTES: usize = 4 * N;
    const SIGNATURE_BYTES: usize = <P::SigLen as Unsigned>::USIZE;

    unsafe fn keypair(public_key: *mut u8, secret_key: *mut u8) {
        let seed = random::<96>();
        let (first, second, third) = (&seed[..N], &seed[N..2 * N], &seed[2 * N..3 * N]);
        let encoded =
            slh_dsa::SigningKey::<P>::slh_keygen_internal(first, second, third).to_bytes();
        unsafe {
            store(public_key, &encoded[2 * N..]);
            store(secret_key, &encoded);
        }
    }

    unsafe fn sign(secret_key: &[u8], message: &[u8], signature: *mut u8) -> Option<usize> {
        let key = slh_dsa::SigningKey::<P>::try_from(secret_key).ok()?;
        let signed = key.try_sign_with_context(message, &[], Some(&random::<N>()));
        let encoded = signed.ok()?.to_bytes();
        unsafe { store(signature, &encoded) };
        Some(encoded.len())
    }

    fn verify(public_key: &[u8], message: &[u8], signature: &[u8], internal: bool) -> Option<bool> {
        let key = slh_dsa::VerifyingKey::<P>::try_from(public_key).ok()?;
        let signature = slh_dsa::Signature::<P>::try_from(signature).ok()?;
        let outcome = if internal {
            key.slh_verify_internal(&[message], &signature)
        } else {
            key.try_verify_with_context(message, &[], &signature)
        };
        Some(outcome.is_ok())
    }
}

struct MlDsa<P>(P);

impl<P: MlDsaParams> Signer for MlDsa<P> {
    const PUBLIC_KEY_BYTES: usize = size_of::<ml_dsa::EncodedVerifyingKey<P>>();
    const SECRET_KEY_BYTES: usize = size_of::<ml_dsa::ExpandedSigningKeyBytes<P>>();
    const SIGNATURE_BYTES: usize = size_of::<ml_dsa::EncodedSignature<P>>();

    unsafe fn keypair(public_key: *mut u8, secret_key: *mut u8) {
        let key = ml_dsa::SigningKey::<P>::from_seed(&random::<32>().into());
        unsafe {
            store(public_key, &ml_dsa::Keypair::verifying_key(&key).encode());
            store(secret_key, &key.expanded_key().to_expanded());
        }
    }

    unsafe fn sign(secret_key: &[u8], message: &[u8], signature: *mut u8) -> Option<usize> {
        let key = ml_dsa::ExpandedSigningKey::<P>::from_expanded(secret_key.try_into().ok()?);
        let signed = key.sign_internal(&[&EMPTY_CONTEXT, message], &random::<32>().into());
        let encoded = signed.encode();
        unsafe { store(signature, &encoded) };
        Some(encoded.len())
    }

    fn verify(public_key: &[u8], message: &[u8], signature: &[u8], internal: bool) -> Option<bool> {
        let key = ml_dsa::VerifyingKey::<P>::decode(public_key.try_into().ok()?);
        let signature = ml_dsa::Signature::<P>::try_from(signature).ok()?;
        Some(if internal {
            key.verify_internal(message, &signature)
        } else {
            key.verify_with_context(message, &[], &signature)
        })
    }
}

unsafe extern "C" fn keypair<S: Signer>(_: Context, public: *mut u8, secret: *mut u8) -> c_int {
    unsafe { S::keypair(public, secret) };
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
    let written = unsafe {
        let key = borrow(secret_key, S::SECRET_KEY_BYTES);
        S::sign(key, borrow(message, message_bytes), signature)
    };
    *signature_bytes = written.unwrap_or(0);
    status(written.is_some())
}

unsafe extern "C" fn verify<S: Signer, const INTERNAL: bool>(
    _: Context,
    message: *const u8,
    message_bytes: usize,
    signature: *const u8,
    signature_bytes: usize,
    public_key: *const u8,
) -> c_int {
    let valid = unsafe {
        S::verify(
            borrow(public_key, S::PUBLIC_KEY_BYTES),
            borrow(message, message_bytes),
            borrow(signature, signature_bytes),
            INTERNAL,
        )
    };
    status(valid == Some(true))
}

fn signer<S: Signer>() -> Functions {
    Functions {
        keypair: keypair::<S> as *const () as usize,
        produce: sign::<S> as *const () as usize,
        check: verify::<S, false> as *const () as usize,
        verify_internal: verify::<S, true> as *const () as usize,
        lengths_bytes: [S::PUBLIC_KEY_BYTES, S::SECRET_KEY_BYTES, S::SIGNATURE_BYTES],
    }
}

// A macro, because ml-kem keeps private the trait that a generic function would need.
macro_rules! kem {
    ($set:ident) => {{
        use ml_kem::$set::{Ciphertext, DecapsulationKey, EncapsulationKey};
        use ml_kem::{Decapsulate, ExpandedKeyEncoding, KeyExport};

        unsafe extern "C" fn keypair(_: Context, public: *mut u8, secret: *mut u8) -> c_int {
            let key = DecapsulationKey::from_seed(random::<64>().into());
            unsafe {
                store(public, &key.encapsulation_key().to_bytes());
                store(secret, &key.to_expanded_bytes());
            }
            status(true)
        }

        unsafe extern "C" fn encapsulate(
            _: Context,
            ciphertext: *mut u8,
            shared_secret: *mut u8,
            public_key: &ml_kem::Key<EncapsulationKey>,
        ) -> c_int {
            let Ok(key) = EncapsulationKey::new(public_key) else {
                return status(false);
            };
            let (sealed, secret) = key.encapsulate_deterministic(&random::<32>().into());
            unsafe {
                store(ciphertext, &sealed);
                store(shared_secret, &secret);
            }
            status(true)
        }

        unsafe extern "C" fn decapsulate(
            _: Context,
            shared_secret: *mut u8,
            ciphertext: &Ciphertext,
            secret_key: &ml_kem::$set::ExpandedDecapsulationKey,
        ) -> c_int {
            let Ok(key) = DecapsulationKey::from_expanded(secret_key) else {
                return status(false);
            };
            unsafe { store(shared_secret, &key.decapsulate(ciphertext)) };
            status(true)
        }

        Functions {
            keypair: keypair as *const () as usize,
            produce: encapsulate as *const () as usize,
            check: decapsulate as *const () as usize,
            verify_internal: 0,
            lengths_bytes: [
                size_of::<ml_kem::Key<EncapsulationKey>>(),
                size_of::<ml_kem::$set::ExpandedDecapsulationKey>(),
                size_of::<Ciphertext>(),
            ],
        }
    }};
}

/// The functions of the scheme with this FIPS name; all zero for an unknown name.
///
/// # Safety
/// `name` must be a NUL-terminated string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pqb_rustcrypto(name: *const c_char) -> Functions {
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"SLH-DSA-SHA2-128s" => signer::<SlhDsa<slh_dsa::Sha2_128s, 16>>(),
        b"SLH-DSA-SHA2-128f" => signer::<SlhDsa<slh_dsa::Sha2_128f, 16>>(),
        b"SLH-DSA-SHA2-192s" => signer::<SlhDsa<slh_dsa::Sha2_192s, 24>>(),
        b"SLH-DSA-SHA2-192f" => signer::<SlhDsa<slh_dsa::Sha2_192f, 24>>(),
        b"SLH-DSA-SHA2-256s" => signer::<SlhDsa<slh_dsa::Sha2_256s, 32>>(),
        b"SLH-DSA-SHA2-256f" => signer::<SlhDsa<slh_dsa::Sha2_256f, 32>>(),
        b"SLH-DSA-SHAKE-128s" => signer::<SlhDsa<slh_dsa::Shake128s, 16>>(),
        b"SLH-DSA-SHAKE-128f" => signer::<SlhDsa<slh_dsa::Shake128f, 16>>(),
        b"SLH-DSA-SHAKE-192s" => signer::<SlhDsa<slh_dsa::Shake192s, 24>>(),
        b"SLH-DSA-SHAKE-192f" => signer::<SlhDsa<slh_dsa::Shake192f, 24>>(),
        b"SLH-DSA-SHAKE-256s" => signer::<SlhDsa<slh_dsa::Shake256s, 32>>(),
        b"SLH-DSA-SHAKE-256f" => signer::<SlhDsa<slh_dsa::Shake256f, 32>>(),
        b"ML-DSA-44" => signer::<MlDsa<ml_dsa::MlDsa44>>(),
        b"ML-DSA-65" => signer::<MlDsa<ml_dsa::MlDsa65>>(),
        b"ML-DSA-87" => signer::<MlDsa<ml_dsa::MlDsa87>>(),
        b"ML-KEM-512" => kem!(ml_kem_512),
        b"ML-KEM-768" => kem!(ml_kem_768),
        b"ML-KEM-1024" => kem!(ml_kem_1024),
        _ => Functions::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ptr::null;

    const GUARD: u8 = 0xA5;

    /// A buffer of that length, with guard bytes behind it.
    fn guarded(length: usize) -> Vec<u8> {
        vec![GUARD; length + 64]
    }

    fn round_trip<S: Signer>() {
        let lengths = signer::<S>().lengths_bytes;
        let [mut public, mut secret, mut signed] = lengths.map(guarded);
        let (message, mut length) = (b"message", 0);
        unsafe {
            keypair::<S>(null(), public.as_mut_ptr(), secret.as_mut_ptr());
            let out = signed.as_mut_ptr();
            sign::<S>(
                null(),
                out,
                &mut length,
                message.as_ptr(),
                7,
                secret.as_ptr(),
            );
            let check = |bytes| {
                verify::<S, false>(
                    null(),
                    message.as_ptr(),
                    bytes,
                    out,
                    length,
                    public.as_ptr(),
                )
            };
            assert_eq!((check(7), check(6)), (0, -1));
        }
        assert_eq!(length, lengths[2]);
        for (buffer, length) in [public, secret, signed].iter().zip(lengths) {
            assert!(buffer[length..].iter().all(|&byte| byte == GUARD));
        }
    }

    #[test]
    fn a_signer_stays_within_the_lengths_that_it_declares() {
        round_trip::<SlhDsa<slh_dsa::Sha2_192f, 24>>();
        round_trip::<MlDsa<ml_dsa::MlDsa44>>();
    }

    #[test]
    fn an_unknown_name_has_no_functions() {
        assert_eq!(unsafe { pqb_rustcrypto(c"ML-DSA-1".as_ptr()) }.keypair, 0);
    }
}
