//! Turns a project into the texts that clang parses, and chooses what of them to reuse.
//!
//! The text of a translation unit depends on the project alone, never on what the cache holds. It
//! is a list of *steps*. Step 0, the *front*, includes the forced and the external headers, and each
//! further step includes one marked header. A *checkpoint* is a precompiled header of the first
//! steps, stored with what they were found to declare.
//!
//! A checkpoint or a result is used only if all that clang read for it is unchanged, and no file
//! has appeared where clang looked for one. After an edit, the parse goes from the last checkpoint
//! before that header to the end of the unit.
//!
//! The cache has five kinds of entry. A file has *changed* if its content differs, and is *touched*
//! if it has a new modification time. The record of the last run is discarded when one of its
//! inputs or outputs changes. The scan of a header is discarded when the header is changed or
//! touched. A checkpoint is discarded when a file in it changes, or an external header in it is
//! touched. The result of a unit is discarded when a file that the unit read changes. A checked
//! module is discarded when its headers, its unit's result or one of its dependencies changes.

mod checkpoint;
mod explain;
mod footprint;
mod history;
mod hoist;
mod identity;
mod includes;
mod library_macros;
mod order;
mod outcome;
mod plan;
mod reads;
mod route;
mod scans;
mod schedule;
mod segment;
mod session;
mod sharing;
mod sources;
mod stops;
mod task;
mod text;
mod verdict;
mod workers;

pub use footprint::{Footprint, SoughtNames};
pub use identity::tool_identity;
pub use includes::taken_includes;
pub use plan::{TranslationUnit, plan};
pub use scans::{Scans, scan};
pub use schedule::parse_all;
pub use session::Session;
pub use sources::{RuntimeHeaders, Sources};
pub use task::{Progress, UnitResult};
pub use workers::Workers;
