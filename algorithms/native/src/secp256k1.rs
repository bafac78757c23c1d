//! ECDSA, key recovery and BIP 340 on the libsecp256k1 inside coincurve.
//!
//! Verification starts from the encoded key and signature, as it does in a node.

use crate::buffers::{borrow, random, status};
use sha2::{Digest, Sha256};
use std::ffi::{c_int, c_uint};
use std::ptr::{null, null_mut};

type In = *const u8;
type Out = *mut u8;
/// Room for any of libsecp256k1's opaque structures; the largest is a key pair.
type Opaque = [u8; 96];

const COMPRESSED: c_uint = 258;
const COMPRESSED_KEY_BYTES: usize = 33;
const MAX_DER_BYTES: usize = 72;
const COMPACT_BYTES: usize = 64;

/// A context and the addresses of libsecp256k1's functions, in the order of `secp256k1.py`.
#[repr(C)]
pub struct Library {
    context: In,
    pubkey_create: unsafe extern "C" fn(In, Out, In) -> c_int,
    pubkey_parse: unsafe extern "C" fn(In, Out, In, usize) -> c_int,
    pubkey_serialize: unsafe extern "C" fn(In, Out, &mut usize, In, c_uint) -> c_int,
    ecdsa_sign: unsafe extern "C" fn(In, Out, In, In, In, In) -> c_int,
    ecdsa_verify: unsafe extern "C" fn(In, In, In, In) -> c_int,
    der_parse: unsafe extern "C" fn(In, Out, In, usize) -> c_int,
    der_serialize: unsafe extern "C" fn(In, Out, &mut usize, In) -> c_int,
    recoverable_sign: unsafe extern "C" fn(In, Out, In, In, In, In) -> c_int,
    recoverable_parse: unsafe extern "C" fn(In, Out, In, c_int) -> c_int,
    recoverable_serialize: unsafe extern "C" fn(In, Out, &mut c_int, In) -> c_int,
    recover: unsafe extern "C" fn(In, Out, In, In) -> c_int,
    keypair_create: unsafe extern "C" fn(In, Out, In) -> c_int,
    keypair_xonly: unsafe extern "C" fn(In, Out, *mut c_int, In) -> c_int,
    xonly_parse: unsafe extern "C" fn(In, Out, In) -> c_int,
    xonly_serialize: unsafe extern "C" fn(In, Out, In) -> c_int,
    schnorr_sign: unsafe extern "C" fn(In, Out, In, usize, In, In) -> c_int,
    schnorr_verify: unsafe extern "C" fn(In, In, In, usize, In) -> c_int,
}

fn opaque() -> Opaque {
    [0; 96]
}

unsafe fn digest(message: In, message_bytes: usize) -> [u8; 32] {
    Sha256::digest(unsafe { borrow(message, message_bytes) }).into()
}

unsafe fn compress(lib: &Library, point: &Opaque, encoded: Out) -> bool {
    let mut length = COMPRESSED_KEY_BYTES;
    let point = point.as_ptr();
    unsafe { (lib.pubkey_serialize)(lib.context, encoded, &mut length, point, COMPRESSED) == 1 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_ecdsa_keypair(lib: &Library, public: Out, secret: &mut [u8; 32]) -> c_int {
    *secret = random();
    let mut point = opaque();
    status(unsafe {
        (lib.pubkey_create)(lib.context, point.as_mut_ptr(), secret.as_ptr()) == 1
            && compress(lib, &point, public)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_ecdsa_sign(
    lib: &Library,
    signature: Out,
    signature_bytes: &mut usize,
    message: In,
    message_bytes: usize,
    secret_key: In,
) -> c_int {
    let mut raw = opaque();
    let raw = raw.as_mut_ptr();
    *signature_bytes = MAX_DER_BYTES;
    status(unsafe {
        let hash = digest(message, message_bytes);
        (lib.ecdsa_sign)(lib.context, raw, hash.as_ptr(), secret_key, null(), null()) == 1
            && (lib.der_serialize)(lib.context, signature, signature_bytes, raw) == 1
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_ecdsa_verify(
    lib: &Library,
    message: In,
    message_bytes: usize,
    signature: In,
    signature_bytes: usize,
    public_key: In,
) -> c_int {
    let (mut point, mut raw) = (opaque(), opaque());
    let (point, raw) = (point.as_mut_ptr(), raw.as_mut_ptr());
    status(unsafe {
        let hash = digest(message, message_bytes);
        (lib.pubkey_parse)(lib.context, point, public_key, COMPRESSED_KEY_BYTES) == 1
            && (lib.der_parse)(lib.context, raw, signature, signature_bytes) == 1
            && (lib.ecdsa_verify)(lib.context, raw, hash.as_ptr(), point) == 1
    })
}

/// Writes r, s and the recovery id, as an Ethereum transaction carries them.
#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_recovery_sign(
    lib: &Library,
    signature: &mut [u8; COMPACT_BYTES + 1],
    signature_bytes: &mut usize,
    message: In,
    message_bytes: usize,
    secret_key: In,
) -> c_int {
    let mut raw = opaque();
    let raw = raw.as_mut_ptr();
    let mut id = 0;
    let signed = unsafe {
        let hash = digest(message, message_bytes);
        (lib.recoverable_sign)(lib.context, raw, hash.as_ptr(), secret_key, null(), null()) == 1
            && (lib.recoverable_serialize)(lib.context, signature.as_mut_ptr(), &mut id, raw) == 1
    };
    signature[COMPACT_BYTES] = id as u8;
    *signature_bytes = signature.len();
    status(signed)
}

/// Succeeds when the key recovered from the signature is `public_key`.
#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_recovery_verify(
    lib: &Library,
    message: In,
    message_bytes: usize,
    signature: In,
    signature_bytes: usize,
    public_key: &[u8; COMPRESSED_KEY_BYTES],
) -> c_int {
    // libsecp256k1 aborts the process on a recovery id above 3.
    let id = match unsafe { borrow(signature, signature_bytes) }.get(COMPACT_BYTES..) {
        Some(&[id]) if id <= 3 => c_int::from(id),
        _ => return status(false),
    };
    let (mut point, mut raw) = (opaque(), opaque());
    let raw = raw.as_mut_ptr();
    let mut recovered = [0; COMPRESSED_KEY_BYTES];
    status(unsafe {
        let hash = digest(message, message_bytes);
        (lib.recoverable_parse)(lib.context, raw, signature, id) == 1
            && (lib.recover)(lib.context, point.as_mut_ptr(), raw, hash.as_ptr()) == 1
            && compress(lib, &point, recovered.as_mut_ptr())
            && recovered == *public_key
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_schnorr_keypair(
    lib: &Library,
    public: Out,
    secret: &mut [u8; 32],
) -> c_int {
    *secret = random();
    let (mut pair, mut point) = (opaque(), opaque());
    let (pair, point) = (pair.as_mut_ptr(), point.as_mut_ptr());
    status(unsafe {
        (lib.keypair_create)(lib.context, pair, secret.as_ptr()) == 1
            && (lib.keypair_xonly)(lib.context, point, null_mut(), pair) == 1
            && (lib.xonly_serialize)(lib.context, public, point) == 1
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_schnorr_sign(
    lib: &Library,
    signature: Out,
    signature_bytes: &mut usize,
    message: In,
    message_bytes: usize,
    secret_key: In,
) -> c_int {
    let mut pair = opaque();
    let pair = pair.as_mut_ptr();
    *signature_bytes = COMPACT_BYTES;
    status(unsafe {
        (lib.keypair_create)(lib.context, pair, secret_key) == 1
            && (lib.schnorr_sign)(lib.context, signature, message, message_bytes, pair, null()) == 1
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pqb_schnorr_verify(
    lib: &Library,
    message: In,
    message_bytes: usize,
    signature: In,
    signature_bytes: usize,
    public_key: In,
) -> c_int {
    let mut point = opaque();
    let point = point.as_mut_ptr();
    status(unsafe {
        signature_bytes == COMPACT_BYTES
            && (lib.xonly_parse)(lib.context, point, public_key) == 1
            && (lib.schnorr_verify)(lib.context, signature, message, message_bytes, point) == 1
    })
}
