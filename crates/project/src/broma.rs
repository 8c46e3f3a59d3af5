//! `[broma]`, and the Broma files of a module.

use crate::ProjectModule;
use crate::Spanned;
use crate::file::ProjectFile;
use crate::paths::TrackedPaths;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Result, Span};
use mirrorc_model::broma::Platform;
use schemars::JsonSchema;
use serde::Deserialize;
use std::ops::Range;

/// Declarations that ship with mirrorc.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BromaPreset {
    /// The declarations that version 2.2081 of the Geode bindings needs.
    Geode,
}

/// Settings for every module that has Broma files.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct BromaTable {
    /// The platform to generate for. `win` is x86-64 with MSVC's ABI, and `linux` is x86-64. The
    /// default is this machine's. `BROMA_PLATFORM=m1` or `--target=` among a module's flags
    /// overrides it.
    platform: Option<Platform>,
    /// Built-in declarations for a known set of Broma files.
    preset: Option<BromaPreset>,
    /// C++ headers whose enums are read without a compiler. An enum that is under an `#if`, or that
    /// uses a macro, is left out.
    enum_headers: Vec<Spanned<String>>,
    /// Broma text for types that the files only name, or describe in part. A declaration here
    /// replaces the preset's.
    declarations: Option<Spanned<String>>,
    /// Classes of which the files list only some members. A name may end with `*`.
    partial: Vec<String>,
    /// Binds each `inline` function that has no body. Your sources must define it, as in `int
    /// Game_broma::Player::level() { ... }`.
    inline_definitions: Option<bool>,
    /// Treats the functions in the Broma files as having no body, so that their bodies are not
    /// compiled.
    ignore_bodies: Option<bool>,
}

/// The `[broma]` settings of all the project's files together.
#[derive(Debug, Default)]
pub struct BromaSettings {
    pub platform: Option<Platform>,
    pub preset: Option<BromaPreset>,
    /// Each header, with the place in a project file that names it.
    pub enum_headers: Vec<(Utf8PathBuf, Span)>,
    /// For each `declarations`: the project file, its text, and the range of the Broma in that
    /// text.
    pub declarations: Vec<(Utf8PathBuf, String, Range<usize>)>,
    pub partial: Vec<String>,
    pub inline_definitions: bool,
    pub ignore_bodies: bool,
}

impl BromaSettings {
    pub(crate) fn add(
        &mut self,
        table: &BromaTable,
        file: &ProjectFile,
        links: &TrackedPaths,
    ) -> Result<()> {
        self.platform = table.platform.or(self.platform);
        self.preset = table.preset.or(self.preset);
        self.inline_definitions = table.inline_definitions.unwrap_or(self.inline_definitions);
        self.ignore_bodies = table.ignore_bodies.unwrap_or(self.ignore_bodies);
        self.partial.extend_from_slice(&table.partial);
        for name in &table.enum_headers {
            self.enum_headers
                .push((links.follow(file.folder(), name.get_ref()), file.locate(name)));
        }
        let Some(Range { start, end }) = table.declarations.as_ref().map(Spanned::span) else {
            return Ok(());
        };
        // The Broma is parsed inside the project file's text, so that an error has the right line.
        let written = &file.text[start..end];
        if written.starts_with('"') && written.contains('\\') {
            let problem = file.invalid(start..start + 1, "`declarations` cannot hold escapes");
            return Err(problem.help("put it between `'''` and `'''`").into());
        }
        let quotes =
            if written.starts_with("'''") || written.starts_with("\"\"\"") { 3 } else { 1 };
        self.declarations.push((
            file.path.clone(),
            file.text.clone(),
            start + quotes..end - quotes,
        ));
        Ok(())
    }
}

/// Moves the Broma files, which the search for headers also finds, to `broma_files`.
pub(crate) fn separate_broma_files(modules: &mut [ProjectModule]) {
    let is_broma =
        |path: &Utf8Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bro"));
    for module in modules {
        module.broma_files = module.headers.extract_if(.., |path| is_broma(path)).collect();
    }
}
