//! SLH-DSA from purecrypto, which hashes several chains at once with vector instructions.

use crate::signer::{Functions, Signer, signer};
use purecrypto::rng::OsRng;
use purecrypto::slhdsa::{ParamSet, PrivateKey, PublicKey};

macro_rules! set {
    ($set:ident, $n:literal, $signature_bytes:literal) => {{
        struct Set;

        impl Signer for Set {
            const PUBLIC_KEY_BYTES: usize = 2 * $n;
            const SECRET_KEY_BYTES: usize = 4 * $n;
            const SIGNATURE_BYTES: usize = $signature_bytes;

            fn keypair() -> (impl AsRef<[u8]>, impl AsRef<[u8]>) {
                let (secret_key, public_key) = PrivateKey::generate(ParamSet::$set, &mut OsRng);
                (
                    public_key.to_bytes().to_vec(),
                    secret_key.to_bytes().to_vec(),
                )
            }

            fn sign(secret_key: &[u8], message: &[u8]) -> Option<impl AsRef<[u8]>> {
                let key = PrivateKey::from_bytes(ParamSet::$set, secret_key).ok()?;
                key.sign(&mut OsRng, message, &[]).ok()
            }

            fn verify(public_key: &[u8], message: &[u8], signature: &[u8]) -> Option<bool> {
                let key = PublicKey::from_bytes(ParamSet::$set, public_key).ok()?;
                Some(key.verify(signature, message, &[]))
            }
        }

        signer::<Set>()
    }};
}

/// The numbers are n and the signature's bytes, from table 2 of FIPS 205.
pub fn functions(name: &str) -> Functions {
    match name {
        "SLH-DSA-SHA2-128s" => set!(Sha2_128s, 16, 7856),
        "SLH-DSA-SHA2-128f" => set!(Sha2_128f, 16, 17088),
        "SLH-DSA-SHA2-192s" => set!(Sha2_192s, 24, 16224),
        "SLH-DSA-SHA2-192f" => set!(Sha2_192f, 24, 35664),
        "SLH-DSA-SHA2-256s" => set!(Sha2_256s, 32, 29792),
        "SLH-DSA-SHA2-256f" => set!(Sha2_256f, 32, 49856),
        "SLH-DSA-SHAKE-128s" => set!(Shake_128s, 16, 7856),
        "SLH-DSA-SHAKE-128f" => set!(Shake_128f, 16, 17088),
        "SLH-DSA-SHAKE-192s" => set!(Shake_192s, 24, 16224),
        "SLH-DSA-SHAKE-192f" => set!(Shake_192f, 24, 35664),
        "SLH-DSA-SHAKE-256s" => set!(Shake_256s, 32, 29792),
        "SLH-DSA-SHAKE-256f" => set!(Shake_256f, 32, 49856),
        _ => Functions::default(),
    }
}
