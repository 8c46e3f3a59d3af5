//! `pack.toml`

use crate::Spanned;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// The `pack.toml` of a template pack.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// What a project calls it in `[pack.<name>]`.
    pub name: Spanned<String>,
    /// The options that a project may set, with their defaults. Templates see them as `options`.
    #[serde(default)]
    pub options: BTreeMap<String, Setting>,
    /// How many steps one template may take.
    pub fuel: Option<u64>,
    /// The pack replaces the C++ emitter.
    pub cpp: Option<Spanned<CppTemplates>>,
    /// The files that it writes.
    #[serde(default, rename = "output")]
    pub outputs: Vec<Spanned<PackOutput>>,
}

/// The value of a pack's option.
pub type Setting = serde_json::Value;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CppTemplates {
    /// The template of what `GENERATED_BODY()` expands to.
    pub body: Spanned<String>,
    /// The template of what `Foo.generated.h` holds before the bodies.
    pub header: Option<Spanned<String>>,
    /// Generate mirrorc's own tables even if no binding needs them.
    #[serde(default)]
    pub tables: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PackOutput {
    /// A `.jinja` file in the pack.
    pub template: Spanned<String>,
    /// What it is rendered once for.
    pub each: Each,
    /// Where the text goes. It is a template too.
    pub path: Spanned<String>,
    /// An expression. Where it is false, there is no file.
    pub when: Option<Spanned<String>>,
    #[serde(default)]
    pub role: FileRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Each {
    Project,
    Module,
    Header,
    Type,
}

/// What a build does with a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FileRole {
    /// Nothing. Its path starts at the output folder.
    #[default]
    File,
    /// It lies in the module's folder of generated C++, which is on the include path.
    Include,
    /// It lies there too, and one of the module's unity shards compiles it.
    Source,
    /// It lies in the module's folder of C# for types.
    Csharp,
    /// It lies in the module's folder of C# for free functions, which is the same folder unless a
    /// `Reflection_Files.json` sets the two apart.
    CsharpExports,
}
