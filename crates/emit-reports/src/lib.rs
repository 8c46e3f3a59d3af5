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

use mirrorc_model::Model;
use std::collections::HashSet;

/// Returns the names of the `reference_only` modules, which the audit and parity do not count.
fn reference_only_modules(model: &Model) -> HashSet<&str> {
    let modules = model.modules.iter().filter(|module| module.reference_only);
    modules.map(|module| module.name.as_str()).collect()
}
