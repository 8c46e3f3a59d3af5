//! Template packs: a `pack.toml` and its templates, with the options that the project gives them.

mod files;
mod manifest;

pub use files::{TemplateFile, TemplateFiles};
pub use manifest::{CppTemplates, Each, FileRole, Manifest, PackOutput, Setting};

use crate::Overrides;
use crate::Spanned;
use crate::file::ProjectFile;
use crate::paths::TrackedPaths;
use camino::{Utf8Path, Utf8PathBuf};
use files::MANIFEST;
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span};
use mirrorc_scan::Digest;
use mirrorc_specifiers::suggestion;
use std::collections::BTreeMap;
use std::mem::discriminant;

#[derive(Debug)]
pub struct Pack {
    /// Its `pack.toml`, with the options that the project sets applied.
    pub manifest: Manifest,
    pub manifest_path: Utf8PathBuf,
    pub templates: TemplateFiles,
}

/// The `[pack.<name>]` tables of a project file.
pub type PackOptions = BTreeMap<Spanned<String>, BTreeMap<Spanned<String>, Setting>>;

/// The packs and pack options in all the project's files. A pack may be named after its options are
/// set.
#[derive(Debug, Default)]
pub struct RequestedPacks {
    /// Each name as it is written, the folder that it is relative to, and its place.
    names: Vec<(String, Utf8PathBuf, Option<Span>)>,
    options: Vec<(Utf8PathBuf, PackOptions)>,
}

/// The built-in pack that a JSON project file turns on.
#[derive(Clone, Copy)]
pub(crate) struct DefaultPack {
    pub name: &'static str,
    /// This is false if the project asks for mirrorc's own back ends instead.
    pub is_wanted: bool,
}

fn invalid<T>(file: &Utf8Path, at: &Spanned<T>, message: String) -> Diagnostic {
    Diagnostic::new(Code::InvalidProject, message).at(Span::new(file, at.span()))
}

impl RequestedPacks {
    pub(crate) fn add(
        &mut self,
        names: &[Spanned<String>],
        options: &PackOptions,
        file: &ProjectFile,
    ) {
        for name in names {
            self.names.push((name.to_string(), file.folder().into(), Some(file.locate(name))));
        }
        self.options.push((file.path.clone(), options.clone()));
    }

    /// Returns each option that is set for a pack, with its place. A later one replaces an earlier
    /// one.
    fn options_of(&self, pack: &str) -> BTreeMap<&str, (&Setting, Span)> {
        let mut found = BTreeMap::new();
        for (file, tables) in &self.options {
            let own = tables.iter().filter(|(name, _)| name.get_ref() == pack);
            for (key, value) in own.flat_map(|(_, options)| options) {
                found.insert(key.get_ref().as_str(), (value, Span::new(file, key.span())));
            }
        }
        found
    }

    /// Returns the place of a pack option that `other` does not set to the same value.
    pub(crate) fn option_unlike(&self, other: &Self, pack: &str) -> Option<Span> {
        let others = other.options_of(pack);
        self.options_of(pack).into_iter().find_map(|(key, (value, span))| {
            others.get(key).is_none_or(|(other, _)| *other != value).then_some(span)
        })
    }

    /// Adds the options that `other` sets for a pack. Its own options take precedence.
    pub(crate) fn inherit_options(&mut self, other: &Self, pack: &str) {
        let mut inherited = other.options.clone();
        for (_, tables) in &mut inherited {
            tables.retain(|name, _| name.get_ref() == pack);
        }
        self.options.splice(..0, inherited);
    }

    /// Loads the packs and applies their options. It adds each file that it reads to `read`.
    pub(crate) fn load(
        &self,
        overrides: &Overrides,
        default: Option<DefaultPack>,
        links: &TrackedPaths,
        read: &mut Vec<(Utf8PathBuf, Digest)>,
    ) -> Result<Vec<Pack>> {
        let given = overrides.packs.iter().map(|name| (name, &overrides.current_dir, &None));
        let mut packs: Vec<Pack> = Vec::new();
        for (name, base, at) in self.names.iter().map(|it| (&it.0, &it.1, &it.2)).chain(given) {
            let pack = Pack::load(name, links, base, at, read)?;
            if packs.iter().all(|known| known.manifest_path != pack.manifest_path) {
                pack.check()?;
                packs.iter().try_for_each(|known| pack.check_beside(known))?;
                packs.push(pack);
            }
        }
        if let Some(DefaultPack { name, is_wanted: true }) = default
            && packs.iter().all(|pack| pack.manifest.cpp.is_none() && pack.name() != name)
        {
            packs.push(Pack::load(name, links, &overrides.current_dir, &None, read)?);
        }
        for (file, tables) in &self.options {
            for (name, options) in tables {
                let Some(pack) = packs.iter_mut().find(|pack| pack.manifest.name == *name) else {
                    // A run may turn the default pack off while its options remain in the file.
                    if default.is_some_and(|default| default.name == name.get_ref()) {
                        continue;
                    }
                    let help = suggestion(name.get_ref(), packs.iter().map(Pack::name));
                    let problem = invalid(file, name, format!("no pack is named `{name}`"));
                    return Err(problem.help(help.unwrap_or("add it to `packs`".into())).into());
                };
                options.iter().try_for_each(|(key, value)| pack.set(file, key, value))?;
            }
        }
        Ok(packs)
    }
}

impl Pack {
    pub fn name(&self) -> &str {
        self.manifest.name.get_ref()
    }

    /// Returns the place of a value in its `pack.toml`.
    pub fn span<T>(&self, value: &Spanned<T>) -> Span {
        Span::new(&self.manifest_path, value.span())
    }

    /// Returns the templates that its `pack.toml` names.
    pub fn entry_points(&self) -> impl Iterator<Item = &Spanned<String>> {
        let cpp = self.manifest.cpp.iter().map(Spanned::get_ref);
        let outputs = self.manifest.outputs.iter().map(|output| &output.get_ref().template);
        cpp.flat_map(|cpp| cpp.header.iter().chain([&cpp.body])).chain(outputs)
    }

    fn load(
        name: &str,
        links: &TrackedPaths,
        base: &Utf8Path,
        named_at: &Option<Span>,
        read: &mut Vec<(Utf8PathBuf, Digest)>,
    ) -> Result<Self> {
        let (file, templates) = match files::shipped(name) {
            Some(found) => found,
            None => {
                let folder = links.follow(base, name);
                if !folder.join(MANIFEST).is_file() {
                    let message =
                        format!("there is no pack `{name}`: `{folder}` has no `{MANIFEST}`");
                    let help = format!(
                        "name the folder that holds a `{MANIFEST}`, or `markdown` or `lumina`"
                    );
                    let problem = Diagnostic::new(Code::MissingInput, message).help(help);
                    return Err(Diagnostic { span: named_at.clone(), ..problem }.into());
                }
                let file = ProjectFile::read(&folder.join(MANIFEST), named_at.clone())?;
                read.push((file.path.clone(), file.digest));
                (file, files::templates_in(&folder, read))
            }
        };
        Ok(Self { manifest: file.as_toml(&["fuel"])?, manifest_path: file.path, templates })
    }

    fn check(&self) -> Result<()> {
        let file = &self.manifest_path;
        if let Some(name) =
            self.entry_points().find(|it| !self.templates.contains_key(it.get_ref()))
        {
            let help = suggestion(name.get_ref(), self.templates.keys().map(String::as_str));
            let help = help.unwrap_or("name a `.jinja` file by its path from this folder".into());
            Err(invalid(file, name, format!("the pack has no template `{name}`")).help(help))?;
        }
        for output in &self.manifest.outputs {
            if let Some(when) =
                output.get_ref().when.as_ref().filter(|it| it.get_ref().trim().starts_with("{{"))
            {
                let problem = invalid(file, when, "`when` is an expression, not a template".into());
                Err(problem.help("drop the braces"))?;
            }
            if output.get_ref().each == Each::Project && output.get_ref().role != FileRole::File {
                let problem = invalid(file, output, "this output belongs to no module".into());
                Err(problem.help("code goes in a module's folder: write `each = \"module\"`"))?;
            }
        }
        if self.entry_points().next().is_none() {
            let problem = invalid(file, &self.manifest.name, "this pack writes nothing".into());
            Err(problem.help("add `[[output]]` with a `template`, an `each` and a `path`"))?;
        }
        Ok(())
    }

    fn check_beside(&self, other: &Self) -> Result<()> {
        let (file, name) = (&self.manifest_path, &self.manifest.name);
        let problem = match (&self.manifest.cpp, &other.manifest.cpp) {
            _ if self.name() == other.name() => {
                invalid(file, name, format!("two packs are named `{name}`"))
            }
            (Some(cpp), Some(_)) => {
                let message = format!("`{name}` and `{}` both replace the C++", other.name());
                invalid(file, cpp, message)
            }
            _ => return Ok(()),
        };
        let problem = problem.note(format!("the other is `{}`", other.manifest_path));
        Err(problem.help("take one of them out of `packs`").into())
    }

    fn set(&mut self, file: &Utf8Path, key: &Spanned<String>, value: &Setting) -> Result<()> {
        let Manifest { name, options, .. } = &mut self.manifest;
        let (message, help) = match options.get_mut(key.get_ref()) {
            Some(old) if discriminant(old) == discriminant(value) => {
                old.clone_from(value);
                return Ok(());
            }
            Some(old) => {
                (format!("`{key}` has the wrong type"), format!("write a value like {old}"))
            }
            None => (
                format!("the pack `{name}` has no option `{key}`"),
                suggestion(key.get_ref(), options.keys().map(String::as_str))
                    .unwrap_or("the `[options]` of its `pack.toml` are those that it has".into()),
            ),
        };
        Err(invalid(file, key, message).help(help).into())
    }
}
