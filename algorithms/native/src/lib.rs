//! The native half of pqcinblock's built-in providers, and the simulator's `merging` and `paths`.
//!
//! Every scheme's operation has the shape of its liboqs counterpart: a context pointer, then
//! buffers and lengths, with 0 for success. One set of timing loops therefore serves any
//! liboqs version, RustCrypto, libsecp256k1 and a user's C library.

mod buffers;
mod call;
mod hash_rates;
mod merging;
mod nist_api;
mod paths;
mod rustcrypto;
mod scaling;
mod secp256k1;
mod stack;
mod timing;

pub use oqs_sys;
