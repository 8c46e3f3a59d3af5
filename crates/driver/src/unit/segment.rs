//! What some consecutive steps of a unit hold, and what that depends on.

use super::Context;
use crate::cache::{Footprint, Status};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_model::parsed::Effect;
use mirrorc_parse::{Entered, Findings, Parsed, VIRTUAL_ROOT};
use mirrorc_scan::{Digest, DirectiveKind, Header};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tracing::info_span;

#[derive(Clone, Serialize, Deserialize)]
pub struct Segment {
    pub findings: Findings,
    /// The project's headers that were entered. The scan misses those that a macro names.
    headers: Vec<(Utf8PathBuf, Supplied)>,
    /// If the segment holds step 0, the first is that step's alone.
    pub footprints: Vec<Arc<Footprint>>,
    /// A `#pragma push_macro` still waits for its `pop_macro`, which a precompiled header forgets.
    holds_pushed_macros: bool,
}

/// Stands for the text that clang was given for a header.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Supplied {
    digest: Digest,
    /// Where includes were blanked. Which names are generated depends on the rest of the project.
    blanked: Vec<usize>,
}

impl Supplied {
    fn new(header: &Header, context: &Context) -> Self {
        let generated = header.scan.includes().filter(|(_, it)| context.sources.is_generated(it));
        Self { digest: header.digest, blanked: generated.map(|(range, _)| range.start).collect() }
    }
}

impl Segment {
    /// If the segment holds step 0, `named` is what that step includes, and `front` is its footprint
    /// where that is known already.
    pub fn new(
        parsed: Parsed,
        named: Option<&[String]>,
        front: Option<Arc<Footprint>>,
        context: &Context,
    ) -> Self {
        let _span = info_span!("footprint").entered();
        let Parsed { findings, searched, .. } = parsed;
        let headers = &context.sources.headers;
        let (early, late) =
            findings.entered.split_at(findings.entered.partition_point(|file| file.step == 0));
        let front =
            front.or_else(|| named.map(|named| footprint(early, named, &searched, context)));
        let late = (!late.is_empty()).then(|| footprint(late, &[], &searched, context));
        let own =
            findings.entered.iter().filter_map(|file| Some(&headers[headers.find(&file.path)?]));
        Self {
            holds_pushed_macros: own.clone().map(pushed_macros).sum::<isize>() > 0,
            headers: own
                .map(|header| (header.path.clone(), Supplied::new(header, context)))
                .collect(),
            footprints: front.into_iter().chain(late).collect(),
            findings,
        }
    }

    /// Only what step 0 of it depends on.
    pub fn front(&self) -> Self {
        let early = self.findings.entered.iter().take_while(|file| file.step == 0);
        let is_early = |path: &Utf8PathBuf| early.clone().any(|file| file.path == *path);
        let headers = self.headers.iter().take_while(|(path, _)| is_early(path)).cloned().collect();
        let footprints = self.footprints.iter().take(1).cloned().collect();
        Self { findings: Findings::default(), headers, footprints, holds_pushed_macros: false }
    }

    pub fn is_racing(&self) -> bool {
        self.footprints.iter().any(|footprint| footprint.is_racing)
    }

    /// An error whose reach is unknown, such as a brace left open, may run on into later steps.
    pub fn is_self_contained(&self) -> bool {
        !self.holds_pushed_macros
            && self.findings.declarations.errors.iter().all(|error| error.effect != Effect::Unknown)
    }

    /// A path that has changed by more than `allowed`.
    pub fn outdated(&self, allowed: Status, context: &Context) -> Option<Utf8PathBuf> {
        let headers = &context.sources.headers;
        let edited = self.headers.iter().find(|(path, then)| {
            headers.find(path).is_none_or(|id| Supplied::new(&headers[id], context) != *then)
        });
        if let Some((path, _)) = edited {
            return Some(path.clone());
        }
        self.footprints.iter().find_map(|footprint| {
            // A file that has joined a module is read with its markers now.
            let joined = footprint.files.iter().find(|file| headers.find(&file.path).is_some());
            let (status, path) = footprint.status();
            joined
                .map(|file| &*file.path)
                .or(path.filter(|_| status > allowed))
                .map(Utf8Path::to_owned)
        })
    }
}

/// How many more macros a header pushes than it pops.
fn pushed_macros(header: &Header) -> isize {
    let pragmas = header.scan.directives.iter().filter(|it| it.kind == DirectiveKind::StatePragma);
    let change = |line: &[u8]| {
        let has = |word: &[u8]| isize::from(memchr::memmem::find(line, word).is_some());
        has(b"push_macro") - has(b"pop_macro")
    };
    pragmas.map(|pragma| change(&header.text[pragma.range.clone()])).sum()
}

/// Whether a file is neither the project's nor the runtime's.
pub fn is_external(file: &Entered, context: &Context) -> bool {
    context.sources.headers.find(&file.path).is_none()
        && !file.path.as_str().starts_with(VIRTUAL_ROOT)
}

fn footprint(
    entered: &[Entered],
    named: &[String],
    searched: &[Utf8PathBuf],
    context: &Context,
) -> Arc<Footprint> {
    let headers = &context.sources.headers;
    let externals = entered.par_iter().filter(|file| is_external(file, context));
    let externals: Vec<_> =
        externals.map(|file| (&*file.path, context.survey(&file.path))).collect();
    let own = entered.iter().filter_map(|file| Some(&headers[headers.find(&file.path)?]));
    let own_includes = own.flat_map(|header| {
        let includes = header.scan.includes().map(|(_, include)| include);
        let includes = includes.filter(|include| !context.sources.is_generated(include));
        includes.chain(&header.scan.probed).map(|include| (&*header.path, include.name.as_str()))
    });
    let includes = externals
        .iter()
        .flat_map(|(path, read)| read.survey.includes.iter().map(|name| (*path, &**name)));
    let named = named.iter().map(|name| (Utf8Path::new(VIRTUAL_ROOT), name.as_str()));
    let files: Vec<_> = externals.iter().map(|(path, read)| (*path, read.digest)).collect();
    Arc::new(Footprint::new(
        &files,
        own_includes.chain(includes).chain(named),
        searched,
        context.clock,
    ))
}
