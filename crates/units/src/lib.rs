//! Divides a project into translation units, and parses them with as much reuse as possible.
//!
//! The main file of a translation unit depends on the project alone, never on the cache. These
//! terms describe it:
//!
//! - A *section* is a few lines of the main file. Section 0 is the *preamble*, which includes the
//!   forced and the external headers. Each later section includes one marked header.
//! - A *segment* is the result of parsing some consecutive sections.
//! - A *checkpoint* is a precompiled header of the first sections, stored with their segment.
//! - An *external* file belongs to neither a module nor mirrorc's runtime.
//! - An external include is *hoisted* if it is moved to the preamble, and *pinned* if a parse has
//!   shown that it must not be.
//!
//! A checkpoint or a result is used only if all that clang read for it is unchanged, and no file
//! has appeared where clang looked for one. After an edit, the parse starts at the last checkpoint
//! before that header and continues to the end of the translation unit.
//!
//! The cache has five kinds of entry. A file has *changed* if its content differs, and is *touched*
//! if it has a new modification time.
//!
//! | Entry | It is discarded when |
//! |---|---|
//! | the record of the last run | one of its inputs or outputs changes |
//! | the scan of a header | the header is changed or touched |
//! | a checkpoint | a file in it changes, or an external header in it is touched |
//! | the result of a translation unit | a file that it read changes |
//! | a checked module | its headers, its parse result or one of its dependencies changes |

mod attempt;
mod checkpoint;
mod checkpoint_placement;
mod collect_inputs;
mod explain;
mod external_inputs;
mod history;
mod hoist;
mod identity;
mod includes;
mod library_macros;
mod order;
mod pinning;
mod plan;
mod scans;
mod schedule;
mod segment;
mod session;
mod sharing;
mod sources;
mod task;
mod text;
mod unit_output;
mod workers;

pub use external_inputs::{ExternalInputs, LookupNames};
pub use identity::tool_identity;
pub use includes::taken_includes;
pub use plan::{UnitPlan, plan};
pub use scans::{Scans, scan};
pub use schedule::parse_all;
pub use session::ParseSession;
pub use sources::{ProjectSources, RuntimeHeaders};
pub use task::{Progress, UnitResult};
pub use workers::Workers;
