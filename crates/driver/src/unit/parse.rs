//! Gets the findings of a unit, from the cache as far as it reaches.

use super::checkpoint::Checkpoint;
use super::common::{Common, Family};
use super::hoist::{Candidates, candidates};
use super::steps::{Front, Steps};
use super::{
    Context, Unit, explain, order::Order, patch::Patch, route::Route, segment::Segment, verify,
};
use crate::Sources;
use crate::cache::{Found, Status, Store};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Result, counted};
use std::sync::Arc;
use tracing::info_span;

pub struct UnitResult {
    pub segment: Segment,
    /// One for each marked header that was parsed.
    pub reasons: Vec<String>,
    is_new: bool,
    pub(super) steps: Steps,
}

#[derive(Clone, Copy)]
pub struct Pace {
    pub has_spare_core: bool,
    /// Its common part is not precompiled yet, and it would only wait.
    pub goes_ahead: bool,
}

/// A unit on its way to a result.
pub struct Task<'a> {
    pub unit: &'a Unit<'a>,
    context: &'a Context<'a>,
    pub candidates: Candidates<'a>,
    order: Order,
    held_back: verify::Verdict,
    pub steps: Steps,
    pub family: Option<Arc<Family>>,
    /// What has spoilt a cached result or checkpoint, if not one of the project's headers.
    outdated: Option<Utf8PathBuf>,
}

impl<'a> Task<'a> {
    pub fn new(unit: &'a Unit<'a>, context: &'a Context<'a>) -> Self {
        let _span = info_span!("look up unit").entered();
        let candidates = candidates(unit, context);
        let held_back = verify::Verdict::new();
        let order = Order::new(unit, context);
        let front = Front::new(unit.compile, &candidates.list, &held_back);
        let steps = Steps::new(unit.compile, front, &order, context);
        let mut task = Self {
            unit,
            context,
            candidates,
            order,
            held_back,
            steps,
            family: None,
            outdated: None,
        };
        task.hold_back(verify::Verdict::new());
        task
    }

    /// Also holds back what an earlier run has found must stay behind then.
    fn hold_back(&mut self, mut verdict: verify::Verdict) {
        while !self.unit.roots.is_empty() {
            if !verdict.is_empty() {
                self.held_back.extend(verdict);
                let front = Front::new(self.unit.compile, &self.candidates.list, &self.held_back);
                self.steps = Steps::new(self.unit.compile, front, &self.order, self.context);
            }
            match verify::remembered(&self.steps, &self.candidates, self.context) {
                Some(next) => verdict = next,
                None => return,
            }
        }
    }

    pub fn seems_kept(&self) -> bool {
        let key = self.steps.result_key(self.context.root());
        self.unit.roots.is_empty()
            || self.context.store.is_some_and(|it| it.has(key.own()) || it.has(key.portable))
    }

    /// The part of step 0 that it shares with other units.
    pub fn common(&self) -> Option<Common<'a>> {
        let Self { unit, candidates, held_back, order, context, .. } = self;
        let family = self.family.clone().filter(|_| context.store.is_some())?;
        Some(family.part_of(unit, &candidates.list, held_back, order, context))
    }

    fn look_up(&mut self) -> Option<Found<Segment>> {
        let _span = info_span!("load result").entered();
        if self.unit.roots.is_empty() {
            return Some(Found { value: Segment::default(), is_borrowed: false });
        }
        let key = self.steps.result_key(self.context.root());
        let mut found = self.context.store?.get_shared::<Segment>(key)?;
        self.outdated = found.value.outdated(Status::Touched, self.context);
        if self.outdated.is_none() && found.is_borrowed {
            found.value.adopt(self.context.clock);
        }
        self.outdated.is_none().then_some(found)
    }

    pub fn finish(mut self, pace: Pace) -> Result<UnitResult> {
        loop {
            let found = self.look_up();
            let is_new = found.as_ref().is_none_or(|it| it.is_borrowed);
            let (segment, parsed) = match found {
                Some(found) => (found.value, Vec::new()),
                None => self.parse(pace)?,
            };
            let Self { unit, steps, candidates, context, .. } = &self;
            let verdict = (!unit.roots.is_empty())
                .then(|| verify::verdict(&segment, steps, candidates, context));
            if let Some(verdict) = verdict.filter(|verdict| !verdict.is_empty()) {
                self.hold_back(verdict);
                continue;
            }
            let is_new = is_new && !segment.is_racing();
            let reasons = explain::reasons(unit, steps, &parsed, self.outdated.as_deref(), context);
            return Ok(UnitResult { segment, reasons, is_new, steps: self.steps });
        }
    }

    /// Also gives the steps that had to be parsed.
    fn parse(&mut self, pace: Pace) -> Result<(Segment, Vec<usize>)> {
        let Self { unit, ref steps, ref candidates, context, .. } = *self;
        let patch = Patch::new(steps, &unit.graph, context);
        let mut route = Route::new(steps, patch, context, &mut self.outdated);
        if route.from.links.is_empty() && pace.goes_ahead {
            route = Route::whole(steps, context);
        } else if route.from.links.is_empty() {
            route.base = self.common().and_then(|common| common.base(context));
        }
        // The checkpoint that a whole parse is about to put in doubt.
        let mut doubted: Option<Checkpoint> = None;
        loop {
            let (parsed_steps, from) = (route.parsed(), route.from.clone());
            let external = if from.links.is_empty() { " and the external headers" } else { "" };
            let count =
                counted(parsed_steps.iter().filter(|&&step| step > 0).count(), "marked header");
            (context.progress)(&format!("parsing {count}{external}"));
            // A precompiled header that another run has just removed shows as a crash, or as an
            // error that lies nowhere.
            let is_suspect = |segment: &Segment| {
                segment.findings.declarations.errors.iter().any(|error| error.span.is_none())
            };
            let may_skip = route.may_skip();
            let (parsed, is_intact) = std::thread::scope(|scope| {
                let check = scope.spawn(|| {
                    let is_intact = context.store.is_none_or(|store| from.is_intact(store));
                    // The cache then has the verdict by the time that it is asked for.
                    if let Some(front) = from.links.first().filter(|_| is_intact) {
                        verify::verdict(&front.segment, steps, candidates, context);
                    }
                    is_intact
                });
                (route.parse(pace.has_spare_core), check.join().unwrap_or(false))
            });
            route = match parsed {
                _ if !is_intact => {
                    context.store.inspect(|store| from.discard(store));
                    Route::whole(steps, context)
                }
                Ok(Some(segment)) if may_skip && from.end() > 0 && has_lost_probes(&segment) => {
                    Route::after_front(from, steps, context)
                }
                Ok(Some(segment)) if from.links.is_empty() || !is_suspect(&segment) => {
                    if let Some((doubted, store)) =
                        doubted.zip(context.store).filter(|_| !is_suspect(&segment))
                    {
                        doubted.discard(store);
                    }
                    return Ok((segment, parsed_steps));
                }
                Ok(None) => Route::new(steps, None, context, &mut self.outdated),
                Err(error) if from.links.is_empty() => return Err(error),
                Ok(Some(_)) | Err(_) => {
                    doubted = Some(from);
                    Route::whole(steps, context)
                }
            };
        }
    }
}

/// What skipped steps want is asked for at the end of the unit, and so inside a brace left open.
fn has_lost_probes(segment: &Segment) -> bool {
    let mut errors = segment.findings.declarations.errors.iter();
    errors.any(|error| error.message == "expected '}'")
        && segment.findings.wanted().next().is_some()
}

impl UnitResult {
    pub fn store(&self, store: &Store, sources: &Sources) {
        if self.is_new {
            let key = self.steps.result_key(&sources.project.root);
            store.put_shared(key, &self.segment, self.segment.can_be_lent(sources));
        }
    }
}
