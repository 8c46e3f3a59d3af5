//! The reports: the audit, parity between targets, the API difference and the include report.

mod audit;
mod diff;
mod document;
mod includes;
mod parity;

pub use audit::{Audit, Verdicts};
pub use diff::{ApiChange, ApiDiff, SavedModel};
pub use document::{Printable, ReportFormat, file_names};
pub use includes::{ChainLink, IncludeReport, IncludeSite, IncludedFile, MissingInclude, Size};
pub use parity::Parity;
