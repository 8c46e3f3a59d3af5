//! The result of parsing some consecutive sections, with the inputs that it depends on.

use crate::footprint::Footprint;
use crate::reads;
use crate::session::Session;
use crate::sources::Sources;
use crate::text::UnitText;
use camino::Utf8PathBuf;
use mirrorc_cache::{Clock, Digest, HardLink, Status};
use mirrorc_model::parsed::ErrorEffect;
use mirrorc_parse::{Entered, Findings, Job, Parsed};
use mirrorc_scan::{DirectiveKind, Header, HeaderId, Pieces};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tracing::info_span;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Segment {
    pub findings: Findings,
    /// The project's headers that were entered. The cache keys do not cover those that only a macro
    /// or an external header names.
    headers: Vec<HeaderVersion>,
    /// The external inputs of the preamble.
    pub front_footprints: Vec<Arc<Footprint>>,
    later_footprints: Vec<Arc<Footprint>>,
    /// A `push_macro` may not have been popped yet. A precompiled header would forget it.
    holds_pushed_macros: bool,
    /// The segment was parsed on a precompiled header, and may pop something that was pushed in
    /// there.
    pub pops_forgotten_state: bool,
}

/// Identifies the text that clang was given for a header.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct HeaderVersion {
    path: Utf8PathBuf,
    step: usize,
    version: (Digest, Option<HardLink>),
    /// The indices of the includes that were replaced with spaces. They depend on the rest of the
    /// project.
    blanked: Vec<usize>,
}

impl HeaderVersion {
    fn new(id: HeaderId, step: usize, sources: &Sources) -> Self {
        let header = &sources.headers[id];
        let includes = header.scan.includes().enumerate();
        let generated = includes.filter(|(_, (_, include))| sources.is_generated(include));
        let blanked = generated.map(|(index, _)| index).collect();
        Self { path: header.path.clone(), step, version: sources.version(id), blanked }
    }

    fn is_current(&self, sources: &Sources) -> bool {
        sources
            .headers
            .find(&self.path)
            .is_some_and(|id| Self::new(id, self.step, sources) == *self)
    }
}

impl Segment {
    /// Creates the segment of a finished job. `hazards` comes from the sections before the job's.
    pub fn new(
        parsed: Parsed,
        job: &Job,
        mut pieces: Pieces,
        text: &UnitText,
        session: &Session,
    ) -> Self {
        let _span = info_span!("footprint").entered();
        let Parsed { mut findings, searched, .. } = parsed;
        let footprint = |entered: &[Entered], pieces: &Pieces| {
            reads::footprint(entered, pieces, &searched, text, session)
        };
        let (front, later) =
            findings.entered.split_at(findings.entered.partition_point(|file| file.step == 0));
        let front_footprint = || {
            let is_whole_front = job.after.is_none();
            let known = is_whole_front
                .then(|| text.front_footprint.get_or_init(|| footprint(front, &pieces)));
            let known = known.filter(|known| reads::describes(known, front, session));
            known.cloned().unwrap_or_else(|| footprint(front, &pieces))
        };
        let front_footprints = Vec::from_iter((job.first_step == 0).then(front_footprint));
        front_footprints.iter().for_each(|front| pieces.extend(&front.pieces));
        let later_footprints =
            Vec::from_iter((!later.is_empty()).then(|| footprint(later, &pieces)));
        findings.entered.iter_mut().for_each(|file| file.seen = None);

        let sources = &session.sources;
        let own = findings.entered.iter();
        let own = own.filter_map(|file| Some((sources.headers.find(&file.path)?, file.step)));
        let pushed: isize = own.clone().map(|(id, _)| pushed_macros(&sources.headers[id])).sum();
        let pops_forgotten_state = job.after.is_some() && findings.pops_an_empty_stack;
        let headers = own.map(|(id, step)| HeaderVersion::new(id, step, sources)).collect();
        let holds_pushed_macros = pushed > 0;
        Self {
            findings,
            headers,
            front_footprints,
            later_footprints,
            holds_pushed_macros,
            pops_forgotten_state,
        }
    }

    pub fn footprints(&self) -> impl Iterator<Item = &Arc<Footprint>> {
        self.front_footprints.iter().chain(&self.later_footprints)
    }

    /// Returns a segment with only the inputs of the preamble.
    pub fn front(&self) -> Self {
        let headers = self.headers.iter().take_while(|header| header.step == 0).cloned().collect();
        Self { headers, front_footprints: self.front_footprints.clone(), ..Self::default() }
    }

    /// Returns whether all inputs are known. They are not if a file was missing, since its name may
    /// have come from a macro.
    pub fn can_be_stored(&self) -> bool {
        let mut errors = self.findings.declarations.errors.iter();
        !self.footprints().any(|footprint| footprint.is_unreliable)
            && !errors.any(|error| error.message.ends_with("file not found"))
    }

    /// Returns whether a precompiled header can end here. An error with an unknown effect, such as
    /// an unclosed brace, may continue into later sections.
    pub fn can_end_a_checkpoint(&self) -> bool {
        !self.holds_pushed_macros
            && !self.pops_forgotten_state
            && self
                .findings
                .declarations
                .errors
                .iter()
                .all(|error| error.effect != ErrorEffect::Unknown)
    }

    /// Appends the segment that follows this one.
    pub fn append(&mut self, later: Self) {
        self.findings.append(later.findings);
        self.headers.extend(later.headers);
        self.front_footprints.extend(later.front_footprints);
        self.later_footprints.extend(later.later_footprints);
        self.holds_pushed_macros = later.holds_pushed_macros;
        self.pops_forgotten_state |= later.pops_forgotten_state;
    }

    pub fn entered_headers(&self, sources: &Sources) -> impl Iterator<Item = HeaderId> {
        self.headers.iter().filter_map(|header| sources.headers.find(&header.path))
    }

    /// Returns a header of the project that has changed, or an external path whose change is
    /// greater than `allowed`.
    pub fn outdated(&self, allowed: Status, session: &Session) -> Option<Utf8PathBuf> {
        let edited = self.headers.iter().find(|header| !header.is_current(&session.sources));
        edited.map(|header| header.path.clone()).or_else(|| {
            self.footprints().find_map(|footprint| {
                let (status, path) = session.change_in(footprint);
                path.filter(|_| status > allowed)
            })
        })
    }

    /// Returns whether another checkout can use this segment. The project's root is rewritten for
    /// that checkout, which would be wrong for a comment or an include that spells the root out.
    pub fn can_be_lent(&self, sources: &Sources) -> bool {
        let root = sources.project.root.as_str();
        let finder = memchr::memmem::Finder::new(root);
        let mut headers = self.entered_headers(sources);
        // `-fmacro-prefix-map` cannot name a folder that contains `=`.
        !root.contains('=')
            && !self.footprints().any(|footprint| footprint.names_root)
            && headers.all(|id| finder.find(&sources.headers[id].text).is_none())
            && !sources.have_changed()
    }

    /// Makes a segment from another checkout watch this checkout's files, where their content is
    /// the same. [`Self::outdated`] then need not read those again, and still finds the ones that
    /// differ.
    pub fn adopt(&mut self, clock: Clock) {
        let footprints = self.front_footprints.iter_mut().chain(&mut self.later_footprints);
        footprints.for_each(|footprint| _ = Arc::make_mut(footprint).renew(clock));
    }
}

fn count(text: &[u8], word: &str) -> isize {
    memchr::memmem::find_iter(text, word).count() as isize
}

/// Returns an upper bound on the number of macros that a header pushes and does not pop. Any
/// occurrence of `push_macro` counts.
fn pushed_macros(header: &Header) -> isize {
    let pragmas =
        header.scan.directives.iter().filter(|it| it.kind == DirectiveKind::MacroStackPragma);
    let popped: isize = pragmas.map(|it| count(&header.text[it.range.clone()], "pop_macro")).sum();
    count(&header.text, "push_macro") - popped
}
