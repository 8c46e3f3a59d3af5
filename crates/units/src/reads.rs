//! Works out which files a parse read and looked up outside the project's headers.

use crate::footprint::{Footprint, SoughtNames};
use crate::session::Session;
use crate::text::UnitText;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_cache::Watched;
use mirrorc_parse::{Entered, VIRTUAL_ROOT};
use mirrorc_scan::{Lookups, Pieces, Survey};
use rayon::prelude::*;
use std::sync::Arc;

/// The file names in the directives of the files that a parse entered.
pub struct Named {
    pub sought: SoughtNames,
    /// Each file that an `#embed` may have read. libclang does not list these.
    embedded: Vec<Utf8PathBuf>,
    embeds_any_name: bool,
}

impl Named {
    /// Collects the names in `entered`. `searched` lists the folders that clang searched.
    pub fn new(
        entered: &[Entered],
        searched: &[Utf8PathBuf],
        text: &UnitText,
        session: &Session,
    ) -> Self {
        let sources = &session.sources;
        let mut named =
            Self { sought: SoughtNames::default(), embedded: Vec::new(), embeds_any_name: false };
        let externals = entered.par_iter().filter(|file| sources.is_external(&file.path));
        for surveyed in externals.map(|file| session.survey(&file.path)).collect::<Vec<_>>() {
            named.add_survey(&surveyed.file.path, &surveyed.survey, text);
        }
        for file in entered {
            named.sought.add_names_of(&file.path, searched);
            let Some(id) = sources.headers.find(&file.path) else { continue };
            let scan = &sources.headers[id].scan;
            let includes = scan.includes().filter(|(_, include)| !sources.is_generated(include));
            named.sought.add(&file.path, includes.map(|(_, include)| include.name.as_str()));
            named.add_lookups(&file.path, &scan.lookups, text);
        }
        if entered.first().is_none_or(|file| file.step == 0) {
            let main_file = text.definitions() + &text.steps[0];
            let survey = Survey::new(main_file.as_bytes(), &Default::default());
            named.add_survey(&Utf8Path::new(VIRTUAL_ROOT).join("main"), &survey, text);
        }
        named
    }

    fn add_survey(&mut self, file: &Utf8Path, survey: &Survey, text: &UnitText) {
        self.sought.add(file, survey.includes.iter().map(String::as_str));
        self.add_lookups(file, &survey.lookups, text);
    }

    fn add_lookups(&mut self, file: &Utf8Path, lookups: &Lookups, text: &UnitText) {
        self.sought.add_lookups(file, lookups);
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
pub fn footprint(
    entered: &[Entered],
    earlier: &Pieces,
    searched: &[Utf8PathBuf],
    text: &UnitText,
    session: &Session,
) -> Arc<Footprint> {
    let mut named = Named::new(entered, searched, text, session);
    named.sought.pieces.extend(earlier);
    let read = entered.iter().map(|file| &file.path).chain(&named.embedded);
    let read = read.filter(|path| session.sources.is_external(path));
    let surveyed: Vec<_> = read.map(|path| session.survey(path)).collect();

    let files = surveyed.iter().map(|it| it.file.clone()).collect();
    let folders = searched.iter().cloned().chain(embed_folders(text).map(Utf8Path::to_owned));
    let (folders, out) = (folders.collect::<Vec<_>>(), &session.sources.project.out);
    let mut footprint = Footprint::new(files, &named.sought, &folders, out, session.clock);
    footprint.names_root = surveyed.iter().any(|it| it.names_root);
    // If a header of the project is embedded, no cache key covers it, and it may not be watched.
    let embeds_header = named.embedded.iter().any(|path| !session.sources.is_external(path));
    footprint.is_unreliable |=
        named.embeds_any_name || embeds_header || !describes(&footprint, entered, session);
    Arc::new(footprint)
}

/// Returns whether `inputs` has exactly the versions of the files that clang read. This does not
/// rely on the clock.
pub fn describes(footprint: &Footprint, entered: &[Entered], session: &Session) -> bool {
    let is_same = |file: &Entered, watched: &Watched| {
        file.path == watched.path
            && file.seen.is_none_or(|seen| {
                watched.was_modified_in(seen.time)
                    && seen.digest.is_none_or(|digest| watched.digest() == Some(digest))
            })
    };
    let mut watched = footprint.files.iter();
    let mut read = entered.iter().filter(|file| session.sources.is_external(&file.path));
    read.all(|file| watched.next().is_some_and(|watched| is_same(file, watched)))
}
