//! The C++ runtime, embedded so that it cannot differ in version from the code that uses it.

use mirrorc_emit::SupportFile;

macro_rules! embed {
    ($($path:literal,)*) => {
        &[$(SupportFile { path: $path, text: include_str!(concat!("../runtime/", $path)) }),*]
    };
}

/// Every header and source of the runtime. Only `src/json.cpp` needs a library: nlohmann/json.
pub const RUNTIME: &[SupportFile] = embed!["include/mirrorc/markers.h",];
