//! The folders `packs/`, `runtime/` and `sdk/`, embedded so that they cannot differ in version from
//! the tool.

use include_dir::{Dir, include_dir};

/// A file that the tool writes as it is.
#[derive(Clone, Debug)]
pub struct SupportFile {
    /// Its path relative to the folder that it is written to, with `/` as the separator.
    pub path: String,
    pub text: &'static str,
}

/// Each C++ part of the runtime, with the folder of the SDK that gets its sources. The public
/// headers of all parts go to the SDK's `include/`.
static RUNTIME_PARTS: [(&str, Dir); 11] = [
    ("src", include_dir!("$EMBEDDED_ROOT/runtime/unity")),
    ("src/reflect", include_dir!("$EMBEDDED_ROOT/runtime/reflect")),
    ("src/script", include_dir!("$EMBEDDED_ROOT/runtime/script")),
    ("src/archive", include_dir!("$EMBEDDED_ROOT/runtime/archive")),
    ("src/capi", include_dir!("$EMBEDDED_ROOT/runtime/capi")),
    ("luau", include_dir!("$EMBEDDED_ROOT/runtime/luau")),
    ("bridge", include_dir!("$EMBEDDED_ROOT/runtime/bridge")),
    ("loader", include_dir!("$EMBEDDED_ROOT/runtime/loader")),
    ("godot", include_dir!("$EMBEDDED_ROOT/runtime/godot")),
    ("inspector", include_dir!("$EMBEDDED_ROOT/runtime/inspector")),
    ("dotnet", include_dir!("$EMBEDDED_ROOT/runtime/dotnet")),
];

static CSHARP: Dir = include_dir!("$EMBEDDED_ROOT/runtime/csharp");

static BUILD_FILES: Dir = include_dir!("$EMBEDDED_ROOT/sdk");

static PACKS: Dir = include_dir!("$EMBEDDED_ROOT/packs");

/// Returns the headers and sources of the C++ runtime, with their paths in the SDK.
pub fn runtime() -> Vec<SupportFile> {
    let mut all = Vec::new();
    for (destination, part) in &RUNTIME_PARTS {
        for mut file in files_below(part) {
            if !file.path.starts_with("include/") {
                file.path = format!("{destination}/{}", file.path);
            }
            all.push(file);
        }
    }
    all
}

/// Returns the name that an `#include` uses for each public header of the runtime, and its text.
pub fn public_headers() -> Vec<(&'static str, &'static str)> {
    let folders = RUNTIME_PARTS.iter().filter_map(|(_, part)| part.get_dir("include"));
    let headers = folders.flat_map(texts_below);
    headers.filter_map(|(path, text)| Some((path.strip_prefix("include/")?, text))).collect()
}

/// Returns the files in `runtime/csharp`.
pub fn csharp() -> Vec<SupportFile> {
    files_below(&CSHARP)
}

/// Returns the CMake package and the files for Make and MSBuild, with their paths in the SDK.
pub fn build_files() -> Vec<SupportFile> {
    files_below(&BUILD_FILES)
}

/// Returns the files of the built-in packs, with their paths in the SDK.
pub fn packs() -> Vec<SupportFile> {
    let in_sdk = |file: SupportFile| SupportFile { path: format!("packs/{}", file.path), ..file };
    files_below(&PACKS).into_iter().map(in_sdk).collect()
}

fn files_below(folder: &Dir<'static>) -> Vec<SupportFile> {
    let texts = texts_below(folder).into_iter();
    texts.map(|(path, text)| SupportFile { path: path.to_owned(), text }).collect()
}

/// Returns the path and the text of each file at any depth. It skips a file that is not text, such
/// as an editor's swap file.
fn texts_below(folder: &Dir<'static>) -> Vec<(&'static str, &'static str)> {
    let own =
        folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
    own.chain(folder.dirs().flat_map(texts_below)).collect()
}
