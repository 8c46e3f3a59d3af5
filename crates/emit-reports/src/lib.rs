//! Reports for people and for scripts.

mod audit;
mod diff;
mod document;
mod includes;
mod parity;

pub use audit::{Audit, Verdicts};
pub use diff::{ApiDiff, Change, SavedModel};
pub use document::{Format, Printable, file_names};
pub use includes::{Directive, IncludeReport, Link, Missing, Node, Size};
pub use parity::Parity;
