//! Parses a unit of headers with libclang and returns what is marked in them, as owned data.
//!
//! libclang runs in a [`Worker`] process, so that its crash is an error like any other, and so that
//! a run which parses nothing never loads it.

#[allow(unsafe_code, non_upper_case_globals)]
mod clang;
mod findings;
mod library;
mod log;
mod preprocess;
mod protocol;
mod pushed_state;
#[allow(non_upper_case_globals, reason = "it matches on the constants of libclang")]
mod read;
mod refusal;
mod serve;
mod session;
mod system;
mod worker;

pub use findings::{EarlierSteps, Entered, Findings, Seen};
pub use library::{Library, OLDEST_CLANG};
pub use protocol::{Job, Parsed, Preprocessed, Supplied, TakenInclude, VIRTUAL_ROOT};
pub use serve::serve_if_worker;
pub use worker::Worker;
