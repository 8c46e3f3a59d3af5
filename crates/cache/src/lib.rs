//! What is kept between runs, and how a run knows that a file is still as it was.
//!
//! It knows nothing of C++. Its callers decide what goes into a key.

mod key;
mod shared;
mod store;
mod watch;

pub use key::{Digest, Key, digest};
pub use shared::{Found, SharedKey, portable};
pub use store::Store;
pub use watch::{Clock, HardLink, Known, Status, Watched};
