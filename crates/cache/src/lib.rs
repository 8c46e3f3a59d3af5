//! Stores results between runs, and detects whether a file has changed since a run read it.
//!
//! It knows nothing of C++. Its callers decide what goes into a key.

mod key;
mod shared;
mod store;
mod watch;

pub use key::{CacheKey, Digest, digest};
pub use shared::{CacheHit, SharedKey, portable};
pub use store::Store;
pub use watch::{Clock, HardLink, KnownFiles, Status, Watched};
