//! Gets the findings of a unit, from the cache as far as that reaches.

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

/// Hears what a run is about to spend time on.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

pub struct UnitResult {
    outcome: Arc<Outcome>,
    is_new: bool,
    /// One for each marked header that was parsed.
    pub reasons: Vec<String>,
    pub(crate) text: Arc<UnitText>,
    /// Those of the earlier attempts, on which the choice of the text rests.
    earlier_footprints: Vec<Arc<Footprint>>,
}

impl UnitResult {
    /// Two results with one id have the same declarations.
    pub fn id(&self) -> u64 {
        self.outcome.summary.id
    }

    /// Whether this run has parsed it, so that nothing in the cache can rest on it.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    pub fn declarations(&self) -> &Declarations {
        self.outcome.declarations()
    }

    /// The declarations without all but their errors, which need no decoding.
    pub fn errors_only(&self) -> &Declarations {
        &self.outcome.summary.segment.findings.declarations
    }

    /// What the unit read besides the project's headers.
    pub fn footprints(&self) -> impl Iterator<Item = &Arc<Footprint>> {
        self.outcome.summary.segment.footprints().chain(&self.earlier_footprints)
    }
}

#[derive(Clone, Copy)]
pub struct Pace {
    pub has_spare_core: bool,
    /// Its shared front is not precompiled yet, and it would only wait.
    pub goes_ahead: bool,
}

/// A unit on its way to a result.
pub struct Task<'a> {
    pub unit: &'a TranslationUnit<'a>,
    session: &'a Arc<Session>,
    history: &'a History,
    pub candidates: Candidates<'a>,
    order: Order,
    held_back: Verdict,
    pub text: Arc<UnitText>,
    pub family: Option<Arc<Family>>,
    /// What has spoilt a cached result or checkpoint, if not a header that its key stands for.
    outdated: Option<Utf8PathBuf>,
    /// The first step that it had to parse, if any.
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

    /// Holds back the includes that an earlier run has found must stay in their places.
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

    /// The part of step 0 that it has in common with other units.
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
            // A header may lean on one of a dependency that it does not include.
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

    /// Also says whether it is another checkout's, and so new to this one.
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

    /// The longest checkpoint that is good, or else the shared front.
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
        // The checkpoint that a whole parse is about to put in doubt.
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
                    // The cache then has the verdict by the time that it is asked for.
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

/// Whether a parse from a checkpoint may differ from a whole one. A precompiled header that another
/// run has just removed shows as an error that lies nowhere. And the instances that the checkpoint's
/// steps want are asked for at the end of the unit, which fails inside a brace left open.
fn is_suspect(segment: &Segment) -> bool {
    let mut errors = segment.findings.declarations.errors.iter();
    segment.pops_forgotten_state
        || errors.any(|error| error.span.is_none() || error.message == "expected '}'")
}
