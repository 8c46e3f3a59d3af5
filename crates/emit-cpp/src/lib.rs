//! The C++ emitter and the runtime that its output uses.

mod runtime;

pub use runtime::RUNTIME;

use mirrorc_check::Checked;
use mirrorc_emit::File;

/// The C++ of every module that is not reference-only.
pub fn emit(_model: &Checked) -> Vec<File> {
    Vec::new()
}
