//! Hashes of content.

use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};

/// A hash of some bytes.
pub type Digest = [u8; 16];

pub fn digest(bytes: &[u8]) -> Digest {
    let hash = blake3::hash(bytes);
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// A hash of any value. It names an entry of the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CacheKey(Digest);

impl CacheKey {
    pub fn of(value: &impl Serialize) -> Self {
        Self(digest(&postcard::to_stdvec(value).unwrap_or_default()))
    }

    /// Hashes a value through `Hash`, for a type whose serialized form leaves something out.
    pub fn hashing(value: &impl Hash) -> Self {
        struct Bytes(Vec<u8>);
        impl Hasher for Bytes {
            fn write(&mut self, bytes: &[u8]) {
                self.0.extend_from_slice(bytes);
            }

            fn finish(&self) -> u64 {
                self.0.len() as u64
            }
        }
        let mut bytes = Bytes(Vec::with_capacity(8 << 10));
        value.hash(&mut bytes);
        Self(digest(&bytes.0))
    }

    pub(crate) fn name(self) -> String {
        format!("{:032x}", u128::from_be_bytes(self.0))
    }
}
