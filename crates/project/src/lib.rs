//! Reads a `mirrorc.toml` or a `Reflection_Files.json` into one [`Project`].

mod bind;
mod broma;
mod command;
mod compile;
mod database;
mod draft;
mod file;
mod headers;
mod json_format;
mod markers;
mod module_flags;
pub mod pack;
mod paths;
mod policy;
mod profile;
mod settings;
mod spanned;
mod toml_format;

pub use bind::{Bind, BindKey, BindRule};
pub use broma::{BromaPreset, BromaSettings};
pub use compile::Compile;
pub use headers::{is_header_name, is_module_interface};
pub use paths::real_path;
pub use policy::{BuildTarget, Policy, PolicyEntry};
pub use profile::Profile;
pub use settings::{RuleKind, Settings, TypeRule};
pub use spanned::Spanned;
pub use toml_format::Toml;

use camino::{Utf8Path, Utf8PathBuf};
use file::ProjectFile;
use mirrorc_diagnostics::Diagnostic;
use mirrorc_scan::Digest;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const DEFAULT_SHARDS: u32 = 8;
pub const MAX_SHARDS: u32 = 1024;

/// A loaded project. Every path in it is absolute, and only those in `links` contain symbolic
/// links.
#[derive(Debug)]
pub struct Project {
    /// The folder that paths in the output are relative to.
    pub root: Utf8PathBuf,
    pub out: Utf8PathBuf,
    /// The path of a JSON project file, relative to `root`. It is set if other targets of the same
    /// build may have their own JSON files and share `out` with this one.
    pub build_target: Option<String>,
    pub emit: Vec<BackendName>,
    pub profile: Profile,
    /// Dependencies come before the modules that use them.
    pub modules: Vec<ProjectModule>,
    pub settings: Settings,
    pub packs: Vec<pack::Pack>,
    /// The project file, then the other files that were read for it.
    pub files: Vec<(Utf8PathBuf, Digest)>,
    /// The folders that were searched for headers. Some may not exist.
    pub listed: Vec<Utf8PathBuf>,
    /// The paths that go through a symbolic link, as they were written, and the paths of optional
    /// files that are absent.
    pub links: Vec<Utf8PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Backend")]
pub enum BackendName {
    /// The C++ reflection tables and each `GENERATED_BODY()`.
    Cpp,
    /// A flat C ABI. It needs `cpp`.
    Capi,
    /// C# bindings. They need `capi`.
    Csharp,
    /// Luau bindings and type definitions. They need `cpp`.
    Luau,
    /// The table of a game library that any engine can load and reload. It needs `cpp`.
    Bridge,
    /// The table of a game library for Godot, and the extension that loads it.
    Godot,
}

impl std::str::FromStr for BackendName {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(name))
    }
}

/// An index into [`Project::modules`].
pub type ModuleId = usize;

#[derive(Debug)]
pub struct ProjectModule {
    pub name: String,
    pub path: Option<Utf8PathBuf>,
    /// Its headers in sorted order, and then the path of each of `binds`. No header belongs to two
    /// modules.
    pub headers: Vec<Utf8PathBuf>,
    pub binds: Vec<Bind>,
    /// Its Broma files, in sorted order.
    pub broma_files: Vec<Utf8PathBuf>,
    pub compile: Compile,
    /// Its direct and indirect dependencies, in ascending order.
    pub depends: Vec<ModuleId>,
    pub shards: u32,
    pub export_macro: Option<String>,
    pub precompiled_header: Option<String>,
    pub reference_only: bool,
    /// Where its generated C++ goes.
    pub generated_dir: Utf8PathBuf,
    pub csharp_dir: Utf8PathBuf,
    /// Where a pack puts the C# of its types.
    pub csharp_types_dir: Utf8PathBuf,
    /// A macro that the parse defines as 1, although one build also compiles the output with it set
    /// to 0.
    pub assumed_macro: Option<&'static str>,
}

impl ProjectModule {
    /// Returns the folders of its output. No other module shares them, unless the project says so.
    pub fn output_dirs(&self) -> [&Utf8PathBuf; 3] {
        [&self.generated_dir, &self.csharp_dir, &self.csharp_types_dir]
    }
}

/// The settings that the command line adds to a project file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Overrides {
    /// The folder that the relative paths in these settings start from.
    pub current_dir: Utf8PathBuf,
    pub out: Option<Utf8PathBuf>,
    /// Back ends to run in addition to the project file's.
    pub emit: Vec<BackendName>,
    pub profile: Option<Profile>,
    pub compile_commands: Option<Utf8PathBuf>,
    /// Template packs to render in addition to the project file's.
    pub packs: Vec<String>,
    /// Compiler flags for every module. They go after the module's own.
    pub clang_args: Vec<String>,
    /// The name of a `[[target]]`, or `NAME=FLAGS`.
    pub target: Option<String>,
    /// Whether to ignore `[warnings]`.
    pub default_levels: bool,
}

impl Project {
    /// Loads a project. The extension of `file` decides whether it is read as JSON or as TOML.
    pub fn load(file: &Utf8Path, overrides: &Overrides) -> Result<Self, Vec<Diagnostic>> {
        let read = || {
            let file = ProjectFile::read(&real_path(&overrides.current_dir, file.as_str()), None)?;
            match file.path.extension() {
                Some(json) if json.eq_ignore_ascii_case("json") => json_format::read(file),
                _ => toml_format::read(file),
            }
        };
        read().map_err(|error| vec![*error])?.finish(overrides)
    }
}
