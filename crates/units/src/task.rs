//! Produces the result of one translation unit, from the cache where possible.

use crate::checkpoint::Checkpoint;
use crate::footprint::Footprint;
use crate::history::History;
use crate::hoist::{Candidates, candidates};
use crate::order::Order;
use crate::outcome::Outcome;
use crate::plan::TranslationUnit;
use crate::route::Route;
use crate::segment::Segment;
use crate::session::Session;
use crate::sharing::{Family, SharedFront};
use crate::text::UnitText;
use crate::verdict::{self, Verdict};
use crate::{explain, stops};
use camino::Utf8PathBuf;
use mirrorc_cache::Status;
use mirrorc_diagnostics::{Result, counted};
use mirrorc_model::parsed::Declarations;
use std::sync::Arc;
use tracing::info_span;

/// A callback that is told what a run is about to spend time on.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

pub struct UnitResult {
    outcome: Arc<Outcome>,
    is_new: bool,
    /// A line of `--explain` for each marked header that was parsed.
    pub reasons: Vec<String>,
    pub(crate) text: Arc<UnitText>,
    /// The inputs of the earlier attempts, which decided the text of the final one.
    earlier_footprints: Vec<Arc<Footprint>>,
}

impl UnitResult {
    /// Returns an id. Two results with the same id have the same declarations.
    pub fn id(&self) -> u64 {
        self.outcome.summary.id
    }

    /// Returns whether this run parsed the translation unit. If so, nothing in the cache depends on
    /// it.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    pub fn declarations(&self) -> &Declarations {
        self.outcome.declarations()
    }

    /// Returns declarations that contain only the errors. This avoids decoding the rest.
    pub fn errors_only(&self) -> &Declarations {
        &self.outcome.summary.segment.findings.declarations
    }

    /// Returns the inputs of the translation unit, other than the project's headers.
    pub fn footprints(&self) -> impl Iterator<Item = &Arc<Footprint>> {
        self.outcome.summary.segment.footprints().chain(&self.earlier_footprints)
    }
}

#[derive(Clone, Copy)]
pub struct Pace {
    pub has_spare_core: bool,
    /// The task parses without its shared preamble, which is not precompiled yet.
    pub goes_ahead: bool,
}

/// The work on one translation unit.
pub struct Task<'a> {
    pub unit: &'a TranslationUnit<'a>,
    session: &'a Arc<Session>,
    history: &'a History,
    pub candidates: Candidates<'a>,
    order: Order,
    held_back: Verdict,
    pub text: Arc<UnitText>,
    pub family: Option<Arc<Family>>,
    /// The path that invalidated a cached result or checkpoint, unless the cache key covers that
    /// path.
    outdated: Option<Utf8PathBuf>,
    /// The first section that had to be parsed, if any.
    parsed_from: Option<usize>,
}

impl<'a> Task<'a> {
    pub fn new(unit: &'a TranslationUnit, session: &'a Arc<Session>, history: &'a History) -> Self {
        let _span = info_span!("look up unit").entered();
        let candidates = candidates(unit, session);
        let (order, held_back) = (Order::of_included(unit, &session.sources), Verdict::new());
        let text =
            UnitText::new(unit.compile, &candidates.list, &held_back, &order, session).into();
        let (family, outdated, parsed_from) = (None, None, None);
        let mut task = Self {
            unit,
            session,
            history,
            candidates,
            order,
            held_back,
            text,
            family,
            outdated,
            parsed_from,
        };
        task.hold_back_as_remembered();
        task
    }

    fn write_text(&mut self) {
        let Self { unit, candidates, held_back, order, session, .. } = self;
        self.text = UnitText::new(unit.compile, &candidates.list, held_back, order, session).into();
    }

    /// Pins the includes that an earlier run pinned.
    fn hold_back_as_remembered(&mut self) {
        while let Some(verdict) = verdict::remembered(&self.text, &self.candidates, self.session) {
            self.held_back.extend(verdict);
            self.write_text();
        }
    }

    pub fn seems_kept(&self) -> bool {
        let key = self.text.result_key(self.session.root());
        self.unit.roots.is_empty()
            || self.session.store().is_some_and(|it| it.has(key.own()) || it.has(key.portable))
    }

    /// Returns the part of the preamble that is shared with other translation units.
    pub fn shared_front(&self) -> Option<Arc<SharedFront>> {
        let family = self.family.as_ref().filter(|_| self.session.store().is_some())?;
        Some(family.front(&self.candidates.list, &self.held_back, &self.order, self.session))
    }

    pub fn finish(mut self, pace: Pace, progress: Progress) -> Result<UnitResult> {
        let (unit, session) = (self.unit, self.session);
        let (mut outcome, mut earlier_footprints) = (Arc::<Outcome>::default(), Vec::new());
        while !unit.roots.is_empty() {
            let (found, is_new) = match self.look_up() {
                Some(found) => found,
                None => (Outcome::new(self.parse(pace, progress)?), true),
            };
            outcome = found.into();
            let segment = &outcome.summary.segment;
            let verdict = verdict::verdict(segment, &self.text, &self.candidates, session);
            if !verdict.is_empty() {
                self.held_back.extend(verdict);
                self.write_text();
                self.hold_back_as_remembered();
                continue;
            }
            if is_new {
                self.store(outcome.clone());
            }
            // A header may rely on a dependency's header that it does not include. After an error,
            // the parse is therefore repeated with all of them.
            if self.order.roots.len() == unit.roots.len() || !outcome.summary.is_spoilt {
                break;
            }
            earlier_footprints.extend(segment.footprints().cloned());
            self.order = Order::of_all(unit, &session.sources);
            self.write_text();
        }
        let Self { text, history, outdated, parsed_from, .. } = self;
        let reasons = parsed_from.map_or_else(Vec::new, |start| {
            explain::reasons(unit, &text, start, outdated.as_deref(), history, session)
        });
        Ok(UnitResult { outcome, is_new: parsed_from.is_some(), reasons, text, earlier_footprints })
    }

    /// Loads a valid cached result. The flag says whether it came from another checkout.
    fn look_up(&mut self) -> Option<(Outcome, bool)> {
        let _span = info_span!("load result").entered();
        let key = self.text.result_key(self.session.root());
        let mut found = Outcome::load(self.session.store()?, key)?;
        let segment = &mut found.value.summary.segment;
        if found.is_borrowed {
            segment.adopt(self.session.clock);
        }
        self.outdated = segment.outdated(Status::Touched, self.session);
        self.outdated.is_none().then_some((found.value, found.is_borrowed))
    }

    fn store(&self, outcome: Arc<Outcome>) {
        let text = self.text.clone();
        self.session.in_background(move |session| {
            let _span = info_span!("store result").entered();
            let segment = &outcome.summary.segment;
            if let Some(store) = session.store().filter(|_| segment.can_be_stored()) {
                let can_be_lent = segment.can_be_lent(&session.sources);
                outcome.store(store, text.result_key(session.root()), can_be_lent);
            }
        });
    }

    /// Returns the longest valid checkpoint, or else the shared preamble.
    fn best_start(&mut self) -> Checkpoint {
        let mut best = Checkpoint::best(&self.text, self.session, &mut self.outdated);
        if best.links.is_empty() {
            let link_for =
                |it: Arc<SharedFront>| it.link_for(self.unit.compile, &self.text, self.session);
            best.links.extend(self.shared_front().and_then(link_for));
            self.session.store().inspect(|store| best.store(&self.text, store));
        }
        best
    }

    fn parse(&mut self, pace: Pace, progress: Progress) -> Result<Segment> {
        let mut from = if pace.goes_ahead { Checkpoint::default() } else { self.best_start() };
        let Self { session, ref text, ref candidates, .. } = *self;
        let edited = self.history.first_change(text).unwrap_or(0);
        let mut makes_checkpoint = session.store().is_some() && !pace.goes_ahead;
        let mut supplies_all = false;
        // This is the checkpoint that gave a suspect result. It is discarded if a full parse
        // succeeds.
        let mut doubted: Option<Checkpoint> = None;
        loop {
            let start = from.end();
            let count = counted(text.steps.len() - start.max(1), "marked header");
            let external = if start == 0 { " and the external headers" } else { "" };
            progress(&format!("parsing {count}{external}"));

            let choose =
                || stops::choose(&from, edited, pace.has_spare_core, text, &session.sources);
            let stop = makes_checkpoint.then(choose).flatten();
            let is_whole = from.links.is_empty() && (stop.is_none() || pace.has_spare_core);
            let route = Route { text, session, from: from.clone(), stop, supplies_all };
            let (parsed, is_intact) = std::thread::scope(|scope| {
                let check = scope.spawn(|| {
                    let is_intact = session.store().is_none_or(|store| from.is_intact(store));
                    // This puts the pinned includes in the cache before `finish` needs them.
                    if is_intact && start > 0 {
                        verdict::verdict(&from.segment(), text, candidates, session);
                    }
                    is_intact
                });
                (route.parse(pace.has_spare_core), check.join().unwrap_or(false))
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
                    if let Some((doubted, store)) = doubted.zip(session.store())
                        && !is_suspect(&segment)
                    {
                        doubted.discard(store);
                    }
                    self.parsed_from = Some(start);
                    return Ok(segment);
                }
                Err(error) if is_whole => return Err(error),
                Ok(Some(_)) | Err(_) => doubted = Some(from),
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
fn is_suspect(segment: &Segment) -> bool {
    let mut errors = segment.findings.declarations.errors.iter();
    segment.pops_forgotten_state
        || errors.any(|error| error.span.is_none() || error.message == "expected '}'")
}
