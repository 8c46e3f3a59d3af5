//! A project with its scanned headers, and the form in which clang gets those headers.

use crate::scans::Scans;
use camino::Utf8Path;
use mirrorc_cache::{Digest, HardLink, Watched};
use mirrorc_parse::{InMemoryFile, VIRTUAL_ROOT};
use mirrorc_project::{ModuleId, Project};
use mirrorc_scan::{HeaderId, Headers, Include, IncludeResolver};
use rustc_hash::FxHashSet;

/// The name and text of `<mirrorc/markers.h>` and the runtime's other headers. The parse reads them
/// from memory.
pub struct RuntimeHeaders(pub Vec<(&'static str, &'static str)>);

impl RuntimeHeaders {
    /// Returns the argument that lets clang find these headers.
    pub fn search_flag() -> String {
        format!("-isystem{VIRTUAL_ROOT}/include")
    }

    pub fn supplied<'a>(&self) -> impl Iterator<Item = InMemoryFile<'a>> {
        self.0.iter().map(|(name, text)| InMemoryFile {
            // Clang finds an in-memory file only by its own spelling: folder, native separator,
            // name.
            path: format!("{VIRTUAL_ROOT}/include{}{name}", std::path::MAIN_SEPARATOR).into(),
            text: text.as_bytes(),
            blank: Vec::new(),
            marked: false,
            binds_library: false,
            names: Default::default(),
        })
    }
}

pub struct ProjectSources {
    pub project: Project,
    /// The headers, by module and then by path.
    pub headers: Headers,
    /// The state of each header's file before it was read.
    pub files: Vec<Watched>,
    /// The module of each header.
    pub owners: Vec<ModuleId>,
    runtime: RuntimeHeaders,
    /// The names of generated headers, other than each `Foo.generated.h`.
    generated: FxHashSet<String>,
}

impl ProjectSources {
    pub fn new(project: Project, scans: Scans, runtime: RuntimeHeaders) -> Self {
        let Scans { headers, files } = scans;
        let modules = project.modules.iter().enumerate();
        let owners = modules.flat_map(|(id, module)| vec![id; module.headers.len()]).collect();

        let marked = headers.iter().filter(|header| header.is_marked());
        let fields =
            marked.filter_map(|header| Some(format!("{}.fields.h", header.path.file_stem()?)));
        let types = project.modules.iter().map(|module| format!("{}.types.h", module.name));
        let mut generated: FxHashSet<_> = fields.chain(types).collect();
        for name in headers.iter().filter_map(|header| header.path.file_name()) {
            generated.remove(name);
        }
        Self { project, headers, files, owners, runtime, generated }
    }

    pub fn headers_of(&self, module: ModuleId) -> impl Iterator<Item = HeaderId> {
        let start = |module| self.owners.partition_point(|&owner| owner < module);
        start(module)..start(module + 1)
    }

    /// Returns a value that identifies everything that clang can observe about a header's file.
    pub(crate) fn version(&self, id: HeaderId) -> (Digest, Option<HardLink>) {
        (self.headers[id].digest, self.files[id].hard_link())
    }

    pub fn is_generated(&self, include: &Include) -> bool {
        include.generated_stem().is_some() || self.generated.contains(&include.name)
    }

    /// Returns whether a file belongs to neither the project nor the runtime.
    pub fn is_external(&self, path: &Utf8Path) -> bool {
        self.headers.find(path).is_none() && !path.as_str().starts_with(VIRTUAL_ROOT)
    }

    /// Returns whether a header was saved after its time was checked and before its text was read.
    /// If so, none of the run's results can be trusted.
    pub fn have_changed(&self) -> bool {
        self.headers.iter().any(|header| header.text.has_changed())
    }

    /// Returns these headers and the runtime's as in-memory files for the parse.
    pub(crate) fn supplied(
        &self,
        ids: impl IntoIterator<Item = HeaderId>,
    ) -> Vec<InMemoryFile<'_>> {
        let supplied = ids.into_iter().map(|id| {
            let header = &self.headers[id];
            let generated = header.scan.includes().filter(|(_, name)| self.is_generated(name));
            InMemoryFile {
                path: header.path.clone(),
                text: &header.text,
                blank: generated.map(|(range, _)| range.clone()).collect(),
                marked: header.is_reflected(),
                binds_library: header.binds_library,
                names: self.headers.names.clone(),
            }
        });
        supplied.chain(self.runtime.supplied()).collect()
    }

    /// Returns the name by which generated code includes a header. That is the shortest name that
    /// can mean no other file, or else the path relative to the generated code's folder.
    pub fn include_name(&self, id: HeaderId, resolver: &mut IncludeResolver) -> String {
        let (path, module) = (&self.headers[id].path, &self.project.modules[self.owners[id]]);
        if self.headers[id].binds_library {
            return format!("{}.h", path.file_name().unwrap_or_default());
        }
        let search = &module.compile.search;
        let names = search.folders(false).filter_map(|folder| path.strip_prefix(folder).ok());
        let mut names: Vec<_> = names.map(|name| name.as_str().replace('\\', "/")).collect();
        names.sort_by_key(String::len);
        // Generated visitors are also compiled in dependent modules, which search their own folders
        // first.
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
