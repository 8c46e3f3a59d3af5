//! `mirrorc.toml`

use crate::draft::{Draft, ModuleDraft};
use crate::file::ProjectFile;
use crate::settings::Written;
use crate::{Backend, Settings, TypeRule, real_path};
use mirrorc_diagnostics::{Level, Result};
use mirrorc_specifiers::Row;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Toml {
    emit: Option<Vec<Backend>>,
    root: Option<String>,
    shards: Option<Spanned<u32>>,
    #[serde(default)]
    extends: Vec<String>,
    #[serde(default, rename = "module")]
    modules: Vec<ModuleDraft>,
    // These are the keys of `Written`, which cannot be flattened into a struct that keeps places.
    preset: Option<Spanned<String>>,
    #[serde(default, rename = "type")]
    types: Vec<Spanned<TypeRule>>,
    #[serde(default, rename = "specifier")]
    specifiers: Vec<Spanned<Row>>,
    #[serde(default)]
    warnings: BTreeMap<Spanned<String>, Level>,
    stub_specifier: Option<String>,
}

impl Toml {
    fn take_settings(&mut self) -> Written {
        use std::mem::take;
        Written {
            preset: self.preset.take(),
            types: take(&mut self.types),
            specifiers: take(&mut self.specifiers),
            warnings: take(&mut self.warnings),
            stub_specifier: self.stub_specifier.take(),
        }
    }
}

pub fn read(file: ProjectFile) -> Result<Draft> {
    let mut toml: Toml = file.as_toml()?;
    let mut settings = Settings::standard()?;
    let mut extended = Vec::new();
    for name in toml.extends.iter().filter(|name| !name.is_empty()) {
        // A whole project file may serve, so that CMake and the command line can share one.
        let other = ProjectFile::read(&real_path(file.folder(), name))?;
        settings.add(other.as_toml::<Toml>()?.take_settings(), &other)?;
        extended.push((other.path, other.digest));
    }
    settings.add(toml.take_settings(), &file)?;
    for module in &mut toml.modules {
        module.shards = module.shards.take().or(toml.shards.clone());
        module.searched = module.path.is_some();
    }
    let blanked = toml.modules.iter().filter_map(|module| module.export_macro.as_ref());
    Ok(Draft {
        root: real_path(file.folder(), toml.root.as_deref().unwrap_or(".")),
        out: real_path(file.folder(), "intermediates"),
        emit: toml.emit.unwrap_or(vec![Backend::Cpp]),
        standard: "c++20",
        blanked: blanked.map(|name| name.get_ref().clone()).collect(),
        modules: toml.modules,
        settings,
        extended,
        file,
    })
}
