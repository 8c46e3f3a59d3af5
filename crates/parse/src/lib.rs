//! Parses a translation unit with libclang, and returns its marked declarations as owned data.
//!
//! libclang runs in a [`Worker`] process. Its crash is then an ordinary error, and a run that
//! parses nothing never loads it.
//!
//! The main file is a list of *sections*, each a few lines long. Section 0 includes the forced and
//! the external headers, and each later section includes one marked header. A [`ParseJob`] parses
//! some consecutive sections, on top of a precompiled header of the earlier ones.

#[allow(unsafe_code, non_upper_case_globals)]
mod clang;
mod libclang;
mod log;
mod output;
mod pragma_stacks;
mod preprocess;
mod protocol;
#[allow(non_upper_case_globals, reason = "it matches on the constants of libclang")]
mod read;
mod rejected_flags;
mod serve;
mod session;
mod system;
mod worker;

pub use libclang::{Libclang, OLDEST_CLANG};
pub use output::{EarlierSections, EnteredFile, FileVersion, ParseOutput};
pub use protocol::{InMemoryFile, ParseJob, ParseReply, Preprocessed, TakenInclude, VIRTUAL_ROOT};
pub use serve::serve_if_worker;
pub use worker::Worker;
