//! The native half of pqcinblock's built-in providers.
//!
//! Every scheme's operation has the shape of its liboqs counterpart: a context pointer, then
//! buffers and lengths, with 0 for success. One set of timing loops therefore serves any
//! liboqs version, RustCrypto, libsecp256k1 and a user's C library.

mod buffers;
mod call;
mod hash_rates;
mod nist_api;
mod rustcrypto;
mod scaling;
mod secp256k1;
mod stack;
mod timing;

pub use oqs_sys;
