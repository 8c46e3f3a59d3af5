//! The result of parsing some consecutive sections, with the inputs that it depends on.

use crate::collect_inputs;
use crate::external_inputs::ExternalInputs;
use crate::session::ParseSession;
use crate::sources::ProjectSources;
use crate::text::UnitText;
use camino::Utf8PathBuf;
use mirrorc_cache::{Clock, Digest, HardLink, Status};
use mirrorc_model::parsed::ErrorEffect;
use mirrorc_parse::{EnteredFile, ParseJob, ParseOutput, ParseReply};
use mirrorc_scan::{DirectiveKind, HeaderId, MacroHazards, ScannedHeader};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tracing::info_span;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ParsedSegment {
    pub output: ParseOutput,
    /// The project's headers that were entered. The cache keys do not cover those that only a macro
    /// or an external header names.
    headers: Vec<HeaderVersion>,
    /// The external inputs of the preamble.
    pub preamble_inputs: Vec<Arc<ExternalInputs>>,
    later_inputs: Vec<Arc<ExternalInputs>>,
    /// A `push_macro` may not have been popped yet. A precompiled header would forget it.
    has_pushed_macros: bool,
    /// The segment was parsed on a precompiled header, and may pop something that was pushed in
    /// there.
    pub pops_forgotten_state: bool,
}

/// Identifies the text that clang was given for a header.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct HeaderVersion {
    path: Utf8PathBuf,
    section: usize,
    version: (Digest, Option<HardLink>),
    /// The indices of the includes that were replaced with spaces. They depend on the rest of the
    /// project.
    blanked: Vec<usize>,
}

impl HeaderVersion {
    fn new(id: HeaderId, section: usize, sources: &ProjectSources) -> Self {
        let header = &sources.headers[id];
        let includes = header.scan.includes().enumerate();
        let generated = includes.filter(|(_, (_, include))| sources.is_generated(include));
        let blanked = generated.map(|(index, _)| index).collect();
        Self { path: header.path.clone(), section, version: sources.version(id), blanked }
    }

    fn is_current(&self, sources: &ProjectSources) -> bool {
        sources
            .headers
            .find(&self.path)
            .is_some_and(|id| Self::new(id, self.section, sources) == *self)
    }
}

impl ParsedSegment {
    /// Creates the segment of a finished job. `hazards` comes from the sections before the job's.
    pub fn new(
        parsed: ParseReply,
        job: &ParseJob,
        mut hazards: MacroHazards,
        text: &UnitText,
        session: &ParseSession,
    ) -> Self {
        let _span = info_span!("footprint").entered();
        let ParseReply { mut output, searched, .. } = parsed;
        let inputs = |entered: &[EnteredFile], hazards: &MacroHazards| {
            collect_inputs::external_inputs(entered, hazards, &searched, text, session)
        };
        let (preamble, later) =
            output.entered.split_at(output.entered.partition_point(|file| file.section == 0));
        let preamble_inputs = || {
            let is_whole_preamble = job.after.is_none();
            let known = is_whole_preamble
                .then(|| text.preamble_inputs.get_or_init(|| inputs(preamble, &hazards)));
            let known = known.filter(|known| collect_inputs::describes(known, preamble, session));
            known.cloned().unwrap_or_else(|| inputs(preamble, &hazards))
        };
        let preamble_inputs = Vec::from_iter((job.first_section == 0).then(preamble_inputs));
        preamble_inputs.iter().for_each(|preamble| hazards.extend(&preamble.hazards));
        let later_inputs = Vec::from_iter((!later.is_empty()).then(|| inputs(later, &hazards)));
        output.entered.iter_mut().for_each(|file| file.seen = None);

        let sources = &session.sources;
        let own = output.entered.iter();
        let own = own.filter_map(|file| Some((sources.headers.find(&file.path)?, file.section)));
        let pushed: isize = own.clone().map(|(id, _)| pushed_macros(&sources.headers[id])).sum();
        let pops_forgotten_state = job.after.is_some() && output.pops_an_empty_stack;
        let headers = own.map(|(id, section)| HeaderVersion::new(id, section, sources)).collect();
        let has_pushed_macros = pushed > 0;
        Self {
            output,
            headers,
            preamble_inputs,
            later_inputs,
            has_pushed_macros,
            pops_forgotten_state,
        }
    }

    pub fn external_inputs(&self) -> impl Iterator<Item = &Arc<ExternalInputs>> {
        self.preamble_inputs.iter().chain(&self.later_inputs)
    }

    /// Returns a segment with only the inputs of the preamble.
    pub fn preamble(&self) -> Self {
        let headers =
            self.headers.iter().take_while(|header| header.section == 0).cloned().collect();
        Self { headers, preamble_inputs: self.preamble_inputs.clone(), ..Self::default() }
    }

    /// Returns whether all inputs are known. They are not if a file was missing, since its name may
    /// have come from a macro.
    pub fn can_be_stored(&self) -> bool {
        let mut errors = self.output.declarations.errors.iter();
        !self.external_inputs().any(|inputs| inputs.is_unreliable)
            && !errors.any(|error| error.message.ends_with("file not found"))
    }

    /// Returns whether a precompiled header can end here. An error with an unknown effect, such as
    /// an unclosed brace, may continue into later sections.
    pub fn can_end_a_checkpoint(&self) -> bool {
        !self.has_pushed_macros
            && !self.pops_forgotten_state
            && self
                .output
                .declarations
                .errors
                .iter()
                .all(|error| error.effect != ErrorEffect::Unknown)
    }

    /// Appends the segment that follows this one.
    pub fn append(&mut self, later: Self) {
        self.output.append(later.output);
        self.headers.extend(later.headers);
        self.preamble_inputs.extend(later.preamble_inputs);
        self.later_inputs.extend(later.later_inputs);
        self.has_pushed_macros = later.has_pushed_macros;
        self.pops_forgotten_state |= later.pops_forgotten_state;
    }

    pub fn entered_headers(&self, sources: &ProjectSources) -> impl Iterator<Item = HeaderId> {
        self.headers.iter().filter_map(|header| sources.headers.find(&header.path))
    }

    /// Returns a header of the project that has changed, or an external path whose change is
    /// greater than `allowed`.
    pub fn outdated(&self, allowed: Status, session: &ParseSession) -> Option<Utf8PathBuf> {
        let edited = self.headers.iter().find(|header| !header.is_current(&session.sources));
        edited.map(|header| header.path.clone()).or_else(|| {
            self.external_inputs().find_map(|inputs| {
                let (status, path) = session.change_in(inputs);
                path.filter(|_| status > allowed)
            })
        })
    }

    /// Returns whether another checkout can use this segment. The project's root is rewritten for
    /// that checkout, which would be wrong for a comment or an include that spells the root out.
    pub fn is_shareable(&self, sources: &ProjectSources) -> bool {
        let root = sources.project.root.as_str();
        let finder = memchr::memmem::Finder::new(root);
        let mut headers = self.entered_headers(sources);
        // `-fmacro-prefix-map` cannot name a folder that contains `=`.
        !root.contains('=')
            && !self.external_inputs().any(|inputs| inputs.names_root)
            && headers.all(|id| finder.find(&sources.headers[id].text).is_none())
            && !sources.have_changed()
    }

    /// Makes a segment from another checkout watch this checkout's files, where their content is
    /// the same. [`Self::outdated`] then need not read those again, and still finds the ones that
    /// differ.
    pub fn adopt(&mut self, clock: Clock) {
        let external_inputs = self.preamble_inputs.iter_mut().chain(&mut self.later_inputs);
        external_inputs.for_each(|inputs| _ = Arc::make_mut(inputs).renew(clock));
    }
}

fn count(text: &[u8], word: &str) -> isize {
    memchr::memmem::find_iter(text, word).count() as isize
}

/// Returns an upper bound on the number of macros that a header pushes and does not pop. Any
/// occurrence of `push_macro` counts.
fn pushed_macros(header: &ScannedHeader) -> isize {
    let pragmas =
        header.scan.directives.iter().filter(|it| it.kind == DirectiveKind::MacroStackPragma);
    let popped: isize = pragmas.map(|it| count(&header.text[it.range.clone()], "pop_macro")).sum();
    count(&header.text, "push_macro") - popped
}
