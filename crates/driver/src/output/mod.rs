//! Everything that a run writes outside the cache.
//!
//! A file is written only if it differs, and a shard also gets a new time when a file that it
//! includes is written. The *ledger* lists the files that mirrorc wrote. A file that is no longer
//! needed is deleted only if it is in the ledger, and is unedited or still has mirrorc's first
//! line. The folder of a `reference_only` module is left alone.

mod busy;
mod collisions;
mod depfile;
mod emit;
mod ledger;
mod lock;
mod plan;
mod planned_file;
mod reuse;
mod stale;
mod unlisted;
mod write;

pub(crate) use depfile::NAME as DEPFILE_NAME;
pub(crate) use ledger::read as written;
pub use plan::{EarlierOutput, OutputRefusal, PlannedOutput};
pub use reuse::WrittenModel;
pub use unlisted::{refuse_existing, remove_own, replace_own};
pub use write::{replace, touch, write_failed};
