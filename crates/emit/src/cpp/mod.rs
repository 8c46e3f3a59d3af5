//! For the emitters that write C++. Their code knows the type that it describes as `MirrorcType`.

pub mod definitions;
pub mod forms;

use crate::{Writer, put};
use mirrorc_model::{Property, Storage};

/// `path` may bring its own quotes or angle brackets.
pub fn include(out: &mut Writer, path: &str) {
    if path.starts_with(['<', '"']) {
        put!(out, "#include {path}");
    } else {
        put!(out, "#include \"{path}\"");
    }
}

pub fn cpp_type(property: &Property) -> String {
    match &property.storage {
        Storage::Reinterpreted { cpp } | Storage::Stub { cpp } => cpp.to_string(),
        Storage::Field | Storage::Unaligned | Storage::BitField { .. } => {
            format!("decltype(MirrorcType::{})", property.name)
        }
    }
}

pub fn offset(property: &Property) -> String {
    match property.storage {
        // The runtime reaches a bit-field through its accessors, so this only informs.
        Storage::BitField { .. } | Storage::Stub { .. } => property.offset.to_string(),
        Storage::Field | Storage::Unaligned | Storage::Reinterpreted { .. } => {
            format!("offsetof(MirrorcType, {})", property.name)
        }
    }
}
