//! Gathers a module's flags: from the compilation database, its table and the command line.

use crate::command::FlagsFolder;
use crate::database::{Database, DatabaseEntry};
use crate::draft::{ModuleDraft, ProjectDraft};
use crate::{Compile, ModuleId, Overrides};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Diagnostic, Result, Span};

fn non_empty(list: &[String]) -> impl Iterator<Item = &str> {
    list.iter().map(String::as_str).filter(|text| !text.is_empty())
}

impl ProjectDraft {
    pub fn database(&self, overrides: &Overrides) -> Result<Option<Database>> {
        let named = overrides.compile_commands.as_ref();
        let path = named.map(|path| self.links.follow(&overrides.current_dir, path.as_str()));
        let path = path.or_else(|| self.compile_commands.as_ref().map(|path| self.path(path)));
        path.map(|path| Database::read(path, &self.links)).transpose()
    }

    pub fn compile(
        &self,
        draft: &ModuleDraft,
        depends: &[ModuleId],
        database: Option<&Database>,
        overrides: &Overrides,
    ) -> Result<Compile> {
        let placed = |mut problem: Box<Diagnostic>| {
            let name = draft.flags_from.as_ref().or(draft.name.as_ref());
            let place = name.map_or_else(|| Span::file(&self.file.path), |it| self.file.locate(it));
            problem.span.get_or_insert(place);
            problem
        };
        let mut compile = self.flags_from_database(draft, database).map_err(placed)?;
        let inherited = depends.iter().rev().map(|&id| &self.modules[id]);
        for (index, module) in [draft].into_iter().chain(inherited).enumerate() {
            let private = if index == 0 { &module.private_include_dirs[..] } else { &[] };
            let path = module.path.as_ref().filter(|_| module.searched);
            let path = path.map(|path| path.get_ref().as_str());
            for folder in non_empty(private).chain(non_empty(&module.include_dirs)).chain(path) {
                compile.include_dir(self.path(folder));
            }
        }
        non_empty(&draft.defines).for_each(|definition| compile.define(definition));
        let in_file = FlagsFolder { folder: self.file.folder(), links: &self.links };
        non_empty(&draft.force_includes).for_each(|name| compile.force_include(in_file, name));
        if let Some((folder, flags)) = &self.shared_flags {
            compile.add_flags(FlagsFolder { folder, ..in_file }, flags).map_err(placed)?;
        }
        compile.add_flags(in_file, &draft.flags).map_err(placed)?;
        let in_command = FlagsFolder { folder: &overrides.current_dir, ..in_file };
        compile.add_flags(in_command, &overrides.clang_args)?;
        if let Some(target) = self.settings.policy.chosen(overrides)? {
            compile.add_flags(
                FlagsFolder { folder: &target.folder, ..in_file },
                &target.arguments(),
            )?;
        }
        for name in &self.export_macros {
            compile.define(&format!("{name}="));
        }
        Ok(compile)
    }

    /// Returns the flags that the compilation database has for a module.
    fn flags_from_database(
        &self,
        draft: &ModuleDraft,
        database: Option<&Database>,
    ) -> Result<Compile> {
        let from = draft.flags_from.as_ref().filter(|from| !from.get_ref().is_empty());
        match (database, from) {
            (Some(database), Some(from)) => {
                let from = self.path(from.get_ref());
                let chosen = |entry: &DatabaseEntry| {
                    [&entry.file].into_iter().chain(&entry.output).any(|it| it.starts_with(&from))
                };
                let lacking =
                    || database.no_source_error(&format!("at `{from}`"), Some(&from)).into();
                database.compile(draft.name(), chosen, &self.links)?.ok_or_else(lacking)
            }
            (Some(database), None) if draft.flags_from.is_none() => {
                let (own, foreign) = (self.folders(draft), self.foreign_folders(draft));
                let nearest = |entry: &DatabaseEntry, folders: &[Utf8PathBuf]| {
                    let above = folders.iter().filter(|folder| entry.file.starts_with(folder));
                    above.map(|folder| folder.as_str().len()).max()
                };
                let chosen = |entry: &DatabaseEntry| {
                    nearest(entry, &own).is_some_and(|own| Some(own) >= nearest(entry, &foreign))
                };
                let of = format!("of module `{}`", draft.name());
                let lacking = || database.no_source_error(&of, own.first()).into();
                database.compile(draft.name(), chosen, &self.links)?.ok_or_else(lacking)
            }
            (None, Some(from)) => {
                let problem =
                    self.invalid(from, "`flags_from` needs a compilation database".into());
                Err(problem.help("name one in `compile_commands`, above the first table").into())
            }
            _ => Ok(Compile::new(self.standard)),
        }
    }

    fn folders(&self, draft: &ModuleDraft) -> Vec<Utf8PathBuf> {
        let named = draft.path.iter().chain(&draft.header_dirs).map(|it| it.get_ref().as_str());
        let listed = draft.headers.iter().filter(|_| draft.path.is_none());
        let listed = listed.map(|it| it.get_ref().rsplit_once(['/', '\\']).map_or(".", |it| it.0));
        let mut folders: Vec<_> = named.chain(listed).collect();
        folders.sort_unstable();
        folders.dedup();
        folders.into_iter().map(|folder| self.path(folder)).collect()
    }

    fn foreign_folders(&self, draft: &ModuleDraft) -> Vec<Utf8PathBuf> {
        let others = self.modules.iter().filter(|other| other.name() != draft.name());
        let excluded = non_empty(&draft.exclude).map(|path| self.path(path));
        others.flat_map(|it| self.folders(it)).chain(excluded).chain([self.out.clone()]).collect()
    }
}
