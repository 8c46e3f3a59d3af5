//! Works out which projects of a `Reflection_Files.json` use which. The file does not say, and its
//! build tool lists them in no fixed order.
//!
//! A project depends on another if its `IncludeDirs` contain the other's headers, and the reverse
//! is not true. Where that decides nothing, it depends on the projects whose headers it includes.
//! Two projects that can include each other, but do not, depend in the order of the file.

use crate::draft::ModuleDraft;
use crate::paths::TrackedPaths;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_scan::{Scan, normalize};
use std::cell::OnceCell;
use std::collections::BTreeSet;

/// The reason to believe that one project uses another. The strongest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Its include folders contain the other's headers, and the reverse is not true.
    IncludeFolders,
    /// One of its headers includes a header of the other.
    IncludeLine,
    /// Each can include the other's headers, and the other is listed first.
    ListedLater,
}

struct ModuleFolders {
    include_dirs: Vec<Utf8PathBuf>,
    /// The folders that contain its headers.
    header_dirs: BTreeSet<Utf8PathBuf>,
    headers: Vec<Utf8PathBuf>,
    /// The file names that its headers include, other than its own. They are read on first use.
    included_names: OnceCell<BTreeSet<String>>,
}

impl ModuleFolders {
    fn new(module: &ModuleDraft, base: &Utf8Path, links: &TrackedPaths) -> Self {
        let written = |path: &str| normalize(&base.join(path.replace('\\', "/")));
        let headers: Vec<_> = module.headers.iter().map(|it| written(it.get_ref())).collect();
        let mut folders: BTreeSet<_> =
            headers.iter().filter_map(|header| header.parent()).collect();
        folders.extend(module.header_dirs.iter().map(|it| Utf8Path::new(it.get_ref())));
        let include_dirs = module.private_include_dirs.iter().filter(|it| !it.is_empty());
        Self {
            include_dirs: include_dirs.map(|folder| links.follow(base, folder)).collect(),
            header_dirs: folders.iter().map(|it| crate::real_path(base, it.as_str())).collect(),
            headers,
            included_names: OnceCell::new(),
        }
    }

    fn can_include(&self, other: &Self) -> bool {
        let is_on_include_path = |folder: &Utf8PathBuf| {
            self.include_dirs.iter().any(|include_dir| folder.starts_with(include_dir))
        };
        other.header_dirs.iter().any(is_on_include_path)
    }

    fn includes_header_of(&self, other: &Self) -> bool {
        let included = self.included_names.get_or_init(|| self.read_included_names());
        other.header_names().any(|name| included.contains(name))
    }

    fn header_names(&self) -> impl Iterator<Item = &str> {
        self.headers.iter().filter_map(|header| header.file_name())
    }

    /// A header that cannot be read counts as empty here. A later stage reports it.
    fn read_included_names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for header in self.headers.iter().filter(|header| header.is_file()) {
            let scan = Scan::new(&std::fs::read(header).unwrap_or_default());
            let included = scan.includes().filter_map(|(_, it)| it.name.rsplit(['/', '\\']).next());
            names.extend(included.map(str::to_owned));
        }
        for own in self.header_names() {
            names.remove(own);
        }
        names
    }
}

/// Fills in each module's `depends`, and sorts the modules by name so that the order of the file
/// leaves no trace in the output.
pub fn infer(modules: &mut [ModuleDraft], base: &Utf8Path, links: &TrackedPaths) {
    let layouts: Vec<_> =
        modules.iter().map(|module| ModuleFolders::new(module, base, links)).collect();
    let mut candidates = Vec::new();
    for user in 0..modules.len() {
        for used in (0..modules.len()).filter(|&used| used != user) {
            let evidence = evidence(&layouts[user], &layouts[used], used < user);
            candidates.extend(evidence.map(|evidence| (evidence, user, used)));
        }
    }
    // Where two projects include each other, the later one depends on the earlier.
    candidates.sort_by_key(|&(evidence, user, used)| (evidence, user < used));

    let mut uses = vec![Vec::new(); modules.len()];
    for (_, user, used) in candidates {
        if !depends_on(&uses, used, user) {
            uses[user].push(used);
        }
    }
    for (user, used) in uses.iter().enumerate() {
        let mut names: Vec<_> = used.iter().filter_map(|&it| modules[it].name.clone()).collect();
        names.sort();
        modules[user].depends = names;
    }
    modules.sort_by(|a, b| a.name().cmp(b.name()));
}

fn evidence(user: &ModuleFolders, used: &ModuleFolders, is_listed_later: bool) -> Option<Evidence> {
    match (user.can_include(used), used.can_include(user)) {
        (true, false) => Some(Evidence::IncludeFolders),
        (false, true) => None,
        _ if user.includes_header_of(used) => Some(Evidence::IncludeLine),
        (true, true) if is_listed_later => Some(Evidence::ListedLater),
        _ => None,
    }
}

fn depends_on(uses: &[Vec<usize>], from: usize, to: usize) -> bool {
    let mut seen = BTreeSet::new();
    let mut pending = vec![from];
    while let Some(module) = pending.pop() {
        if seen.insert(module) {
            pending.extend(&uses[module]);
        }
    }
    seen.contains(&to)
}
