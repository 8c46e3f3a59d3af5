//! Everything that a run writes outside the cache.

mod busy;
mod collisions;
mod depfile;
mod emit;
mod ledger;
mod lock;
mod plan;
mod planned;
mod reuse;
mod single;
mod stale;
mod write;

pub(crate) use ledger::read as written;
pub use plan::{Earlier, Output, Refusal};
pub use reuse::Printed;
pub use single::{refuse_existing, remove_own, replace_own};
pub use write::{replace, touch, write_failed};
