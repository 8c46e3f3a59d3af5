//! A project with its headers, read once.

use crate::{Failure, Options};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_parse::{Supplied, VIRTUAL_ROOT};
use mirrorc_project::{ModuleId, Project};
use mirrorc_scan::{HeaderId, Headers, Include, Resolver};
use rustc_hash::FxHashSet;
use tracing::info_span;

pub struct Sources {
    pub project: Project,
    /// By module, then by path.
    pub headers: Headers,
    /// The module of each header.
    pub owners: Vec<ModuleId>,
    pub broma: mirrorc_check::BromaFiles,
    /// The names of generated headers, other than each `Foo.generated.h`.
    generated: FxHashSet<String>,
}

/// Where the parse finds `<mirrorc/markers.h>` and the rest of the runtime.
pub fn runtime_include_dir() -> String {
    format!("{VIRTUAL_ROOT}/include")
}

impl Sources {
    pub fn read(options: &Options) -> Result<Self, Failure> {
        Self::scan(Self::project(options)?)
    }

    pub(crate) fn project(options: &Options) -> Result<Project, Failure> {
        let mut project = info_span!("project")
            .in_scope(|| Project::load(&options.project, &options.overrides))?;
        project.settings.levels.deny_warnings = options.deny_warnings;
        // No result may depend on earlier output.
        let outputs: Vec<Utf8PathBuf> =
            project.modules.iter().map(|m| m.generated_dir.clone()).collect();
        for search in project.modules.iter_mut().map(|module| &mut module.compile.search) {
            for folders in [&mut search.quoted, &mut search.user, &mut search.system] {
                folders.retain(|folder| !outputs.contains(folder));
            }
        }
        Ok(project)
    }

    pub(crate) fn scan(mut project: Project) -> Result<Self, Failure> {
        let broma = crate::broma::read(&mut project)?;
        let _span = info_span!("scan").entered();
        let modules = project.modules.iter().enumerate();
        let (owners, paths): (Vec<_>, Vec<&Utf8Path>) = modules
            .flat_map(|(id, module)| module.headers.iter().map(move |path| (id, &**path)))
            .unzip();
        let headers = Headers::read(&paths, &project.settings.markers)?;
        let marked = headers.iter().filter(|header| header.is_marked());
        let fields =
            marked.filter_map(|header| Some(format!("{}.fields.h", header.path.file_stem()?)));
        let types = project.modules.iter().map(|module| format!("{}.types.h", module.name));
        let mut generated: FxHashSet<_> = fields.chain(types).collect();
        for name in headers.iter().filter_map(|header| header.path.file_name()) {
            generated.remove(name);
        }
        Ok(Self { project, headers, owners, broma, generated })
    }

    pub fn headers_of(&self, module: ModuleId) -> impl Iterator<Item = HeaderId> {
        let start = |module| self.owners.partition_point(|&owner| owner < module);
        start(module)..start(module + 1)
    }

    pub fn is_generated(&self, include: &Include) -> bool {
        include.generated_stem().is_some() || self.generated.contains(&include.name)
    }

    /// A header as the parse reads it from memory.
    pub(crate) fn supplied(&self, id: HeaderId) -> Supplied<'_> {
        let header = &self.headers[id];
        let generated = header.scan.includes().filter(|(_, include)| self.is_generated(include));
        let blank = generated.map(|(range, _)| range.clone()).collect();
        Supplied {
            path: header.path.clone(),
            text: &header.text,
            blank,
            marked: header.is_marked(),
            names: self.headers.names.clone(),
        }
    }

    /// The same for every header, and for those of the runtime.
    pub(crate) fn all_supplied(&self) -> Vec<Supplied<'_>> {
        (0..self.headers.len()).map(|id| self.supplied(id)).chain(runtime_headers()).collect()
    }

    /// How generated code includes a header: by the shortest name that can mean no other file, or
    /// else by the way from the generated code's own folder.
    pub(crate) fn include_name(&self, id: HeaderId, resolver: &mut Resolver) -> String {
        let (path, module) = (&self.headers[id].path, &self.project.modules[self.owners[id]]);
        let search = &module.compile.search;
        let names = search.folders(false).filter_map(|folder| path.strip_prefix(folder).ok());
        let mut names: Vec<_> = names.map(|name| name.as_str().replace('\\', "/")).collect();
        names.sort_by_key(String::len);
        // Visitors are compiled in other modules too, whose own folders come first.
        let users =
            self.project.modules.iter().filter(|user| user.depends.contains(&self.owners[id]));
        let unambiguous = names.into_iter().find(|name| {
            let include = Include { name: name.clone(), angled: false };
            let mut found = |search| resolver.resolve(&include, None, search);
            found(search).as_ref() == Some(path)
                && users
                    .clone()
                    .all(|user| found(&user.compile.search).is_none_or(|other| other == *path))
        });
        unambiguous.unwrap_or_else(|| {
            let relative = pathdiff::diff_utf8_paths(path, &module.generated_dir);
            relative.as_ref().unwrap_or(path).as_str().replace('\\', "/")
        })
    }
}

pub fn runtime_headers<'a>() -> impl Iterator<Item = Supplied<'a>> {
    crate::sdk::runtime().filter(|file| file.path.starts_with("include/")).map(|file| Supplied {
        // Clang finds a file that is not on disk only as it spells it: folder, separator, name.
        path: format!(
            "{VIRTUAL_ROOT}/{}",
            file.path.replacen('/', std::path::MAIN_SEPARATOR_STR, 1)
        )
        .into(),
        text: file.text.as_bytes(),
        blank: Vec::new(),
        marked: false,
        names: Default::default(),
    })
}
