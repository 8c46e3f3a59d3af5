//! `[broma]`, and the Broma files of a module.

use crate::ProjectModule;
use crate::Spanned;
use crate::file::ProjectFile;
use crate::paths::Links;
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
    /// For version 2.2081 of the Geode bindings.
    Geode,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct BromaTable {
    /// Unless a module's flags name one. The default is this machine's.
    platform: Option<Platform>,
    /// What a known set of Broma files needs besides its own text.
    preset: Option<BromaPreset>,
    /// C++ headers whose enums are read, without a compiler.
    enum_headers: Vec<Spanned<String>>,
    /// Broma text that declares what the files only name.
    declarations: Option<Spanned<String>>,
    /// Classes of which the files list only some members. A name may end with `*`.
    partial: Vec<String>,
    /// Your sources define each function that is `inline` and has no body.
    inline_definitions: Option<bool>,
    /// The bodies in Broma files are not compiled, so that their functions count as having none.
    ignore_bodies: Option<bool>,
}

/// It holds for every module that has Broma files.
#[derive(Debug, Default)]
pub struct BromaSettings {
    pub platform: Option<Platform>,
    pub preset: Option<BromaPreset>,
    /// Each with the place that names it.
    pub enum_headers: Vec<(Utf8PathBuf, Span)>,
    /// A project file, its text, and the part of that which is Broma.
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
        links: &Links,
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
        // It is read where it stands, so that an error in it has its own line.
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

/// The search for headers finds Broma files too.
pub(crate) fn set_apart(modules: &mut [ProjectModule]) {
    let is_broma =
        |path: &Utf8Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bro"));
    for module in modules {
        module.broma_files = module.headers.extract_if(.., |path| is_broma(path)).collect();
    }
}
