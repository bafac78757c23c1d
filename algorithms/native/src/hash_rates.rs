//! The time of one step of a hash chain, as FIPS 205 builds it: a cached seed, an address, a value.

use sha2::{Digest, Sha256, Sha512};
use shake::Shake256;
use shake::digest::{ExtendableOutput, Update};
use std::hint::black_box;
use std::time::Instant;

const VALUE_BYTES: usize = 16;
type Value = [u8; VALUE_BYTES];

fn sha2_step<H: Digest + Clone, const BLOCK_BYTES: usize>() -> impl Fn(&Value) -> Value {
    let seeded = H::new().chain_update([0; BLOCK_BYTES]);
    move |value| {
        let addressed = seeded.clone().chain_update(black_box([0; 22]));
        let hash = addressed.chain_update(value).finalize();
        hash[..VALUE_BYTES].try_into().expect("a hash is longer")
    }
}

fn shake_step() -> impl Fn(&Value) -> Value {
    let seeded = Shake256::default().chain([0; VALUE_BYTES]);
    move |value| {
        let mut next = [0; VALUE_BYTES];
        let addressed = seeded.clone().chain(black_box([0; 32]));
        addressed.chain(value).finalize_xof_into(&mut next);
        next
    }
}

fn chain_ns(steps: usize, step: impl Fn(&Value) -> Value) -> u64 {
    let start = Instant::now();
    black_box((0..steps).fold([0; VALUE_BYTES], |value, _| step(&value)));
    start.elapsed().as_nanos() as u64
}

/// Nanoseconds for a chain of SHA-256 (function 0), SHA-512 (1) or SHAKE256 (2).
#[unsafe(no_mangle)]
pub extern "C" fn pqb_hash_chain_ns(function: usize, steps: usize) -> u64 {
    match function {
        0 => chain_ns(steps, sha2_step::<Sha256, 64>()),
        1 => chain_ns(steps, sha2_step::<Sha512, 128>()),
        _ => chain_ns(steps, shake_step()),
    }
}
