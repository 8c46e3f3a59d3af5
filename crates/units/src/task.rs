//! Produces the result of one translation unit, from the cache where possible.

use crate::attempt::ParseAttempt;
use crate::checkpoint::Checkpoint;
use crate::external_inputs::ExternalInputs;
use crate::history::History;
use crate::hoist::{HoistCandidates, candidates};
use crate::order::IncludeOrder;
use crate::pinning::{self, PinnedIncludes};
use crate::plan::UnitPlan;
use crate::segment::ParsedSegment;
use crate::session::ParseSession;
use crate::sharing::{SharedPreamble, UnitGroup};
use crate::text::UnitText;
use crate::unit_output::UnitOutput;
use crate::{checkpoint_placement, explain};
use camino::Utf8PathBuf;
use mirrorc_cache::Status;
use mirrorc_diagnostics::{Result, counted};
use mirrorc_model::parsed::Declarations;
use std::sync::Arc;
use tracing::info_span;

/// A callback that is told what a run is about to spend time on.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

/// The declarations of one translation unit, whether parsed or loaded from the cache.
pub struct UnitResult {
    unit_output: Arc<UnitOutput>,
    is_new: bool,
    /// A line of `--explain` for each marked header that was parsed.
    pub reasons: Vec<String>,
    pub(crate) text: Arc<UnitText>,
    /// The inputs of the earlier attempts, which decided the text of the final one.
    earlier_inputs: Vec<Arc<ExternalInputs>>,
}

impl UnitResult {
    /// Returns an id. Two results with the same id have the same declarations.
    pub fn id(&self) -> u64 {
        self.unit_output.summary.id
    }

    /// Returns whether this run parsed the translation unit. If so, nothing in the cache depends on
    /// it.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    pub fn declarations(&self) -> &Declarations {
        self.unit_output.declarations()
    }

    /// Returns declarations that contain only the errors. This avoids decoding the rest.
    pub fn errors_only(&self) -> &Declarations {
        &self.unit_output.summary.segment.output.declarations
    }

    /// Returns the inputs of the translation unit, other than the project's headers.
    pub fn external_inputs(&self) -> impl Iterator<Item = &Arc<ExternalInputs>> {
        self.unit_output.summary.segment.external_inputs().chain(&self.earlier_inputs)
    }
}

#[derive(Clone, Copy)]
pub struct Scheduling {
    pub has_spare_core: bool,
    /// The task parses without its shared preamble, which is not precompiled yet.
    pub skips_shared_preamble: bool,
}

/// The work on one translation unit.
pub struct UnitTask<'a> {
    pub unit: &'a UnitPlan<'a>,
    session: &'a Arc<ParseSession>,
    history: &'a History,
    pub candidates: HoistCandidates<'a>,
    order: IncludeOrder,
    pinned: PinnedIncludes,
    pub text: Arc<UnitText>,
    pub group: Option<Arc<UnitGroup>>,
    /// The path that invalidated a cached result or checkpoint, unless the cache key covers that
    /// path.
    outdated: Option<Utf8PathBuf>,
    /// The first section that had to be parsed, if any.
    parsed_from: Option<usize>,
}

impl<'a> UnitTask<'a> {
    pub fn new(unit: &'a UnitPlan, session: &'a Arc<ParseSession>, history: &'a History) -> Self {
        let _span = info_span!("look up unit").entered();
        let candidates = candidates(unit, session);
        let (order, pinned) =
            (IncludeOrder::of_included(unit, &session.sources), PinnedIncludes::new());
        let text = UnitText::new(unit.compile, &candidates.list, &pinned, &order, session).into();
        let (group, outdated, parsed_from) = (None, None, None);
        let mut task = Self {
            unit,
            session,
            history,
            candidates,
            order,
            pinned,
            text,
            group,
            outdated,
            parsed_from,
        };
        task.apply_cached_pins();
        task
    }

    fn write_text(&mut self) {
        let Self { unit, candidates, pinned, order, session, .. } = self;
        self.text = UnitText::new(unit.compile, &candidates.list, pinned, order, session).into();
    }

    /// Pins the includes that an earlier run pinned.
    fn apply_cached_pins(&mut self) {
        while let Some(pins) = pinning::cached_pins(&self.text, &self.candidates, self.session) {
            self.pinned.extend(pins);
            self.write_text();
        }
    }

    pub fn seems_cached(&self) -> bool {
        let key = self.text.result_key(self.session.root());
        self.unit.roots.is_empty()
            || self.session.store().is_some_and(|it| it.has(key.own()) || it.has(key.portable))
    }

    /// Returns the part of the preamble that is shared with other translation units.
    pub fn shared_preamble(&self) -> Option<Arc<SharedPreamble>> {
        let group = self.group.as_ref().filter(|_| self.session.store().is_some())?;
        Some(group.preamble(&self.candidates.list, &self.pinned, &self.order, self.session))
    }

    pub fn finish(mut self, scheduling: Scheduling, progress: Progress) -> Result<UnitResult> {
        let (unit, session) = (self.unit, self.session);
        let (mut unit_output, mut earlier_inputs) = (Arc::<UnitOutput>::default(), Vec::new());
        while !unit.roots.is_empty() {
            let (found, is_new) = match self.look_up() {
                Some(found) => found,
                None => (UnitOutput::new(self.parse(scheduling, progress)?), true),
            };
            unit_output = found.into();
            let segment = &unit_output.summary.segment;
            let pins = pinning::find_pins(segment, &self.text, &self.candidates, session);
            if !pins.is_empty() {
                self.pinned.extend(pins);
                self.write_text();
                self.apply_cached_pins();
                continue;
            }
            if is_new {
                self.store(unit_output.clone());
            }
            // A header may rely on a dependency's header that it does not include. After an error,
            // the parse is therefore repeated with all of them.
            if self.order.roots.len() == unit.roots.len() || !unit_output.summary.is_tainted {
                break;
            }
            earlier_inputs.extend(segment.external_inputs().cloned());
            self.order = IncludeOrder::of_all(unit, &session.sources);
            self.write_text();
        }
        let Self { text, history, outdated, parsed_from, .. } = self;
        let reasons = parsed_from.map_or_else(Vec::new, |start| {
            explain::reasons(unit, &text, start, outdated.as_deref(), history, session)
        });
        Ok(UnitResult { unit_output, is_new: parsed_from.is_some(), reasons, text, earlier_inputs })
    }

    /// Loads a valid cached result. The flag says whether it came from another checkout.
    fn look_up(&mut self) -> Option<(UnitOutput, bool)> {
        let _span = info_span!("load result").entered();
        let key = self.text.result_key(self.session.root());
        let mut found = UnitOutput::load(self.session.store()?, key)?;
        let segment = &mut found.value.summary.segment;
        if found.is_borrowed {
            segment.adopt(self.session.clock);
        }
        self.outdated = segment.outdated(Status::Touched, self.session);
        self.outdated.is_none().then_some((found.value, found.is_borrowed))
    }

    fn store(&self, unit_output: Arc<UnitOutput>) {
        let text = self.text.clone();
        self.session.in_background(move |session| {
            let _span = info_span!("store result").entered();
            let segment = &unit_output.summary.segment;
            if let Some(store) = session.store().filter(|_| segment.can_be_stored()) {
                let is_shareable = segment.is_shareable(&session.sources);
                unit_output.store(store, text.result_key(session.root()), is_shareable);
            }
        });
    }

    /// Returns the longest valid checkpoint, or else the shared preamble.
    fn best_start(&mut self) -> Checkpoint {
        let mut best = Checkpoint::best(&self.text, self.session, &mut self.outdated);
        if best.links.is_empty() {
            let link_for =
                |it: Arc<SharedPreamble>| it.link_for(self.unit.compile, &self.text, self.session);
            best.links.extend(self.shared_preamble().and_then(link_for));
            self.session.store().inspect(|store| best.store(&self.text, store));
        }
        best
    }

    fn parse(&mut self, scheduling: Scheduling, progress: Progress) -> Result<ParsedSegment> {
        let mut from = if scheduling.skips_shared_preamble {
            Checkpoint::default()
        } else {
            self.best_start()
        };
        let Self { session, ref text, ref candidates, .. } = *self;
        let edited = self.history.first_change(text).unwrap_or(0);
        let mut makes_checkpoint = session.store().is_some() && !scheduling.skips_shared_preamble;
        let mut supplies_all = false;
        // This is the checkpoint that gave a suspect result. It is discarded if a full parse
        // succeeds.
        let mut suspect_checkpoint: Option<Checkpoint> = None;
        loop {
            let start = from.end();
            let count = counted(text.sections.len() - start.max(1), "marked header");
            let external = if start == 0 { " and the external headers" } else { "" };
            progress(&format!("parsing {count}{external}"));

            let choose = || {
                checkpoint_placement::choose(
                    &from,
                    edited,
                    scheduling.has_spare_core,
                    text,
                    &session.sources,
                )
            };
            let new_checkpoint = makes_checkpoint.then(choose).flatten();
            let is_whole =
                from.links.is_empty() && (new_checkpoint.is_none() || scheduling.has_spare_core);
            let attempt =
                ParseAttempt { text, session, from: from.clone(), new_checkpoint, supplies_all };
            let (parsed, is_intact) = std::thread::scope(|scope| {
                let check = scope.spawn(|| {
                    let is_intact = session.store().is_none_or(|store| from.is_intact(store));
                    // This puts the pinned includes in the cache before `finish` needs them.
                    if is_intact && start > 0 {
                        pinning::find_pins(&from.segment(), text, candidates, session);
                    }
                    is_intact
                });
                (attempt.parse(scheduling.has_spare_core), check.join().unwrap_or(false))
            });
            match parsed {
                _ if !is_intact => {
                    session.store().inspect(|store| from.discard(store));
                }
                Ok(None) => {
                    supplies_all = true;
                    continue;
                }
                Ok(Some(segment)) if is_whole || !is_suspect(&segment) => {
                    if let Some((suspect_checkpoint, store)) =
                        suspect_checkpoint.zip(session.store())
                        && !is_suspect(&segment)
                    {
                        suspect_checkpoint.discard(store);
                    }
                    self.parsed_from = Some(start);
                    return Ok(segment);
                }
                Err(error) if is_whole => return Err(error),
                Ok(Some(_)) | Err(_) => suspect_checkpoint = Some(from),
            }
            (from, makes_checkpoint) = (Checkpoint::default(), false);
        }
    }
}

/// Returns whether a parse from a checkpoint may differ from a full parse.
///
/// If another run has just removed the precompiled header, clang reports an error without a
/// location. The probes for the checkpoint's template instances are at the end of the main file, so
/// they fail after an unclosed brace.
fn is_suspect(segment: &ParsedSegment) -> bool {
    let mut errors = segment.output.declarations.errors.iter();
    segment.pops_forgotten_state
        || errors.any(|error| error.span.is_none() || error.message == "expected '}'")
}
