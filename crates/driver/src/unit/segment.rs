//! What some consecutive steps of a unit hold, and what that depends on.

use super::Context;
use crate::Sources;
use crate::cache::{Clock, Footprint, Status, Surveyed};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_model::parsed::Effect;
use mirrorc_parse::{Entered, Findings, Parsed, VIRTUAL_ROOT};
use mirrorc_scan::{Digest, DirectiveKind, Header, HeaderId};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tracing::info_span;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Segment {
    pub findings: Findings,
    /// The project's headers that were entered. The scan misses those that a macro names.
    headers: Vec<Supplied>,
    /// If the segment holds step 0, the first is that step's alone.
    pub footprints: Vec<Arc<Footprint>>,
    /// A `#pragma push_macro` still waits for its `pop_macro`, which a precompiled header forgets.
    holds_pushed_macros: bool,
}

/// Stands for the text that clang was given for a header.
#[derive(Clone, Serialize, Deserialize)]
struct Supplied {
    path: Utf8PathBuf,
    step: usize,
    digest: Digest,
    frame: Digest,
    /// Which of its includes were blanked. That depends on the rest of the project.
    blanked: Vec<usize>,
}

impl Supplied {
    fn new(id: HeaderId, step: usize, context: &Context) -> Self {
        let header = &context.sources.headers[id];
        let includes = header.scan.includes().enumerate();
        let generated = includes.filter(|(_, (_, include))| context.sources.is_generated(include));
        Self {
            path: header.path.clone(),
            step,
            digest: header.digest,
            frame: context.outlines.of(id).frame,
            blanked: generated.map(|(index, _)| index).collect(),
        }
    }

    fn all(entered: &[Entered], context: &Context) -> Vec<Self> {
        let headers = &context.sources.headers;
        entered
            .iter()
            .filter_map(|file| Some(Self::new(headers.find(&file.path)?, file.step, context)))
            .collect()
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
        let Parsed { mut findings, searched, .. } = parsed;
        let headers = &context.sources.headers;
        let (early, late) =
            findings.entered.split_at(findings.entered.partition_point(|file| file.step == 0));
        let front = front.filter(|front| describes(front, early, context));
        let front =
            front.or_else(|| named.map(|named| footprint(early, named, &searched, context)));
        let late = (!late.is_empty()).then(|| footprint(late, &[], &searched, context));
        findings.entered.iter_mut().for_each(|file| file.seen = None);
        let own =
            findings.entered.iter().filter_map(|file| Some(&headers[headers.find(&file.path)?]));
        Self {
            holds_pushed_macros: own.map(pushed_macros).sum::<isize>() > 0,
            headers: Supplied::all(&findings.entered, context),
            footprints: front.into_iter().chain(late).collect(),
            findings,
        }
    }

    /// Only what step 0 of it depends on.
    pub fn front(&self) -> Self {
        let headers = self.headers.iter().take_while(|header| header.step == 0).cloned().collect();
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

    /// Adds the steps that follow those it has.
    pub fn append(&mut self, later: Self) {
        self.findings.append(later.findings);
        self.headers.extend(later.headers);
        self.footprints.extend(later.footprints);
        self.holds_pushed_macros = later.holds_pushed_macros;
    }

    /// Its findings have been brought up to date with the headers.
    pub fn renew_headers(&mut self, context: &Context) {
        self.findings.entered.iter_mut().for_each(|file| file.seen = None);
        self.headers = Supplied::all(&self.findings.entered, context);
    }

    /// The headers before the step `end` that have been edited within their frames. An error is
    /// one that has changed in another way.
    pub fn edited(&self, end: usize, context: &Context) -> Result<Vec<HeaderId>, Utf8PathBuf> {
        let mut edited = Vec::new();
        for then in self.headers.iter().take_while(|header| header.step < end) {
            let id = context.sources.headers.find(&then.path).ok_or_else(|| then.path.clone())?;
            let now = Supplied::new(id, then.step, context);
            let is_edited = now.digest != then.digest;
            if (now.frame, &now.blanked) != (then.frame, &then.blanked)
                || (is_edited && then.step == 0)
            {
                return Err(now.path);
            }
            edited.extend(is_edited.then_some(id));
        }
        Ok(edited)
    }

    /// A path that has changed, if it is not the project's then by more than `allowed`.
    pub fn outdated(&self, allowed: Status, context: &Context) -> Option<Utf8PathBuf> {
        match self.edited(usize::MAX, context).as_deref() {
            Ok([]) => self.outside_change(allowed, context),
            Ok([first, ..]) => Some(context.sources.headers[*first].path.clone()),
            Err(path) => Some(path.clone()),
        }
    }

    /// A file or folder outside the project's headers that has changed by more than `allowed`.
    pub fn outside_change(&self, allowed: Status, context: &Context) -> Option<Utf8PathBuf> {
        self.footprints.iter().find_map(|footprint| {
            let (status, path) = context.change_in(footprint);
            path.filter(|_| status > allowed)
        })
    }

    /// Whether the project's root stands in it only where a path of this checkout does. A comment
    /// or an include that spells the root out must not be rewritten for another checkout.
    pub fn can_be_lent(&self, sources: &Sources) -> bool {
        let root = sources.project.root.as_str();
        let finder = memchr::memmem::Finder::new(root);
        let mut headers = self.headers.iter().filter_map(|it| sources.headers.find(&it.path));
        // `-fmacro-prefix-map` cannot name such a folder.
        !root.contains('=')
            && !self.footprints.iter().any(|footprint| footprint.names_root)
            && headers.all(|id| finder.find(&sources.headers[id].text).is_none())
    }

    /// It was borrowed, and this checkout's files have been found to be the same.
    pub fn adopt(&mut self, clock: Clock) {
        self.footprints.iter_mut().for_each(|footprint| _ = Arc::make_mut(footprint).renew(clock));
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

/// Whether it has the texts that clang read, which no clock need tell.
fn describes(footprint: &Footprint, entered: &[Entered], context: &Context) -> bool {
    let read = entered.iter().filter(|file| is_external(file, context));
    read.clone().count() == footprint.files.len()
        && read
            .zip(&footprint.files)
            .all(|(file, it)| file.seen.is_none_or(|seen| it.is_version(seen)))
}

fn footprint(
    entered: &[Entered],
    named: &[String],
    searched: &[Utf8PathBuf],
    context: &Context,
) -> Arc<Footprint> {
    let mut footprint = includes_in(entered, named, context, |includes, externals| {
        Footprint::new(externals, includes, searched, context.clock)
    });
    footprint.is_racing |= !describes(&footprint, entered, context);
    super::outside::remember(&footprint, context);
    Arc::new(footprint)
}

/// Each included name, with the file that it stands in.
type Includes<'a> = &'a mut dyn Iterator<Item = (&'a Utf8Path, &'a str)>;

/// Gives `read` the includes in some files, those of the main file being `named`, and a survey of
/// each external one.
pub fn includes_in<T>(
    entered: &[Entered],
    named: &[String],
    context: &Context,
    read: impl for<'a> FnOnce(Includes<'a>, &'a [(&'a Utf8Path, Arc<Surveyed>)]) -> T,
) -> T {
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
    read(&mut own_includes.chain(includes).chain(named), &externals)
}
