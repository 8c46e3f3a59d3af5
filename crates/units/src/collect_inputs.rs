//! Works out which files a parse read and looked up outside the project's headers.

use crate::external_inputs::{ExternalInputs, LookupNames};
use crate::session::ParseSession;
use crate::text::UnitText;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_cache::Watched;
use mirrorc_parse::{EnteredFile, VIRTUAL_ROOT};
use mirrorc_scan::{ExternalScan, FileLookups, MacroHazards};
use rayon::prelude::*;
use std::sync::Arc;

/// The file names in the directives of the files that a parse entered.
pub struct DirectiveNames {
    pub looked_up: LookupNames,
    /// Each file that an `#embed` may have read. libclang does not list these.
    embedded: Vec<Utf8PathBuf>,
    embeds_any_name: bool,
}

impl DirectiveNames {
    /// Collects the names in `entered`. `searched` lists the folders that clang searched.
    pub fn new(
        entered: &[EnteredFile],
        searched: &[Utf8PathBuf],
        text: &UnitText,
        session: &ParseSession,
    ) -> Self {
        let sources = &session.sources;
        let mut names = Self {
            looked_up: LookupNames::default(),
            embedded: Vec::new(),
            embeds_any_name: false,
        };
        let externals = entered.par_iter().filter(|file| sources.is_external(&file.path));
        for external in externals.map(|file| session.external_file(&file.path)).collect::<Vec<_>>()
        {
            names.add_scan(&external.file.path, &external.scan, text);
        }
        for file in entered {
            names.looked_up.add_names_of(&file.path, searched);
            let Some(id) = sources.headers.find(&file.path) else { continue };
            let scan = &sources.headers[id].scan;
            let includes = scan.includes().filter(|(_, include)| !sources.is_generated(include));
            names.looked_up.add(&file.path, includes.map(|(_, include)| include.name.as_str()));
            names.add_lookups(&file.path, &scan.lookups, text);
        }
        if entered.first().is_none_or(|file| file.section == 0) {
            let main_file = text.definitions() + &text.sections[0];
            let scan = ExternalScan::new(main_file.as_bytes(), &Default::default());
            names.add_scan(&Utf8Path::new(VIRTUAL_ROOT).join("main"), &scan, text);
        }
        names
    }

    fn add_scan(&mut self, file: &Utf8Path, scan: &ExternalScan, text: &UnitText) {
        self.looked_up.add(file, scan.includes.iter().map(String::as_str));
        self.add_lookups(file, &scan.lookups, text);
    }

    fn add_lookups(&mut self, file: &Utf8Path, lookups: &FileLookups, text: &UnitText) {
        self.looked_up.add_lookups(file, lookups);
        self.embeds_any_name |= lookups.embeds_any_name;
        for name in &lookups.embedded {
            let folders = embed_folders(text).chain(file.parent());
            self.embedded.extend(folders.map(|it| it.join(name)).filter(|path| path.is_file()));
        }
    }
}

fn embed_folders(text: &UnitText) -> impl Iterator<Item = &Utf8Path> {
    text.arguments.iter().filter_map(|it| it.strip_prefix("--embed-dir=")).map(Utf8Path::new)
}

/// Returns the external inputs of the `entered` files. `earlier` has the hazards in the files that
/// were parsed before them.
pub fn external_inputs(
    entered: &[EnteredFile],
    earlier: &MacroHazards,
    searched: &[Utf8PathBuf],
    text: &UnitText,
    session: &ParseSession,
) -> Arc<ExternalInputs> {
    let mut names = DirectiveNames::new(entered, searched, text, session);
    names.looked_up.hazards.extend(earlier);
    let read = entered.iter().map(|file| &file.path).chain(&names.embedded);
    let read = read.filter(|path| session.sources.is_external(path));
    let external: Vec<_> = read.map(|path| session.external_file(path)).collect();

    let files = external.iter().map(|it| it.file.clone()).collect();
    let folders = searched.iter().cloned().chain(embed_folders(text).map(Utf8Path::to_owned));
    let (folders, out) = (folders.collect::<Vec<_>>(), &session.sources.project.out);
    let mut inputs = ExternalInputs::new(files, &names.looked_up, &folders, out, session.clock);
    inputs.names_root = external.iter().any(|it| it.names_root);
    // If a header of the project is embedded, no cache key covers it, and it may not be watched.
    let embeds_header = names.embedded.iter().any(|path| !session.sources.is_external(path));
    inputs.is_unreliable |=
        names.embeds_any_name || embeds_header || !describes(&inputs, entered, session);
    Arc::new(inputs)
}

/// Returns whether `inputs` has exactly the versions of the files that clang read. This does not
/// rely on the clock.
pub fn describes(inputs: &ExternalInputs, entered: &[EnteredFile], session: &ParseSession) -> bool {
    let is_same = |file: &EnteredFile, watched: &Watched| {
        file.path == watched.path
            && file.seen.is_none_or(|seen| {
                watched.was_modified_in(seen.time)
                    && seen.digest.is_none_or(|digest| watched.digest() == Some(digest))
            })
    };
    let mut watched = inputs.files.iter();
    let mut read = entered.iter().filter(|file| session.sources.is_external(&file.path));
    read.all(|file| watched.next().is_some_and(|watched| is_same(file, watched)))
}
