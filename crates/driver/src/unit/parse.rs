//! Gets the findings of each unit, from the cache as far as it reaches.

use super::checkpoint::Checkpoint;
use super::hoist::{Candidates, candidates};
use super::{
    Context, Unit, explain, patch::Patch, route::Route, segment::Segment, steps::Steps, verify,
};
use crate::cache::{Status, Store};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Result, counted};
use rayon::prelude::*;
use std::ops::Range;
use tracing::info_span;

pub struct UnitResult {
    pub segment: Segment,
    /// One for each marked header that was parsed.
    pub reasons: Vec<String>,
    is_new: bool,
    pub(super) steps: Steps,
}

/// A unit on its way to a result.
struct Task<'a> {
    unit: &'a Unit<'a>,
    context: &'a Context<'a>,
    candidates: Candidates<'a>,
    held_back: verify::Verdict,
    steps: Steps,
    /// What has spoilt a cached result or checkpoint, if not one of the project's headers.
    outdated: Option<Utf8PathBuf>,
    cached: Option<Segment>,
}

pub fn parse_all<'a>(units: &'a [Unit<'a>], context: &'a Context<'a>) -> Result<Vec<UnitResult>> {
    let tasks: Vec<_> = units.par_iter().map(|unit| Task::new(unit, context)).collect();
    let pending = tasks.iter().filter(|task| task.cached.is_none()).count();
    let has_spare_core = pending * 2 <= rayon::current_num_threads();
    match <[_; 1]>::try_from(tasks) {
        // Waiting for a worker would keep one of the pool's threads from other work.
        Ok([task]) => Ok(vec![task.finish(has_spare_core)?]),
        Err(tasks) => {
            let results: Vec<_> = tasks
                .into_par_iter()
                .with_max_len(1)
                .map(|task| task.finish(has_spare_core))
                .collect();
            results.into_iter().collect()
        }
    }
}

impl<'a> Task<'a> {
    fn new(unit: &'a Unit<'a>, context: &'a Context<'a>) -> Self {
        let _span = info_span!("look up unit").entered();
        let candidates = candidates(unit, context);
        let held_back = verify::Verdict::new();
        let steps = Steps::new(unit, &candidates, &held_back, context);
        let mut task =
            Self { unit, context, candidates, held_back, steps, outdated: None, cached: None };
        task.look_up();
        task
    }

    fn hold_back(&mut self, verdict: verify::Verdict) {
        self.held_back.extend(verdict);
        self.steps = Steps::new(self.unit, &self.candidates, &self.held_back, self.context);
    }

    fn look_up(&mut self) {
        if self.unit.roots.is_empty() {
            self.cached = Some(Segment::default());
            return;
        }
        while let Some(verdict) = verify::remembered(&self.steps, &self.candidates, self.context) {
            self.hold_back(verdict);
        }
        let kept: Option<Segment> =
            self.context.store.and_then(|store| store.get(self.steps.result_key()));
        self.cached = kept.filter(|segment| {
            self.outdated = segment.outdated(Status::Touched, self.context);
            self.outdated.is_none()
        });
    }

    fn finish(mut self, has_spare_core: bool) -> Result<UnitResult> {
        loop {
            let (segment, parsed) = match self.cached.take() {
                Some(segment) => (segment, 0..0),
                None => self.parse(has_spare_core)?,
            };
            let Self { unit, steps, candidates, context, .. } = &self;
            let verdict = (!unit.roots.is_empty())
                .then(|| verify::verdict(&segment, steps, candidates, context));
            if let Some(verdict) = verdict.filter(|verdict| !verdict.is_empty()) {
                self.hold_back(verdict);
                self.look_up();
                continue;
            }
            let is_new = !parsed.is_empty() && !segment.is_racing();
            let reasons = explain::reasons(unit, steps, parsed, self.outdated.as_deref(), context);
            return Ok(UnitResult { segment, reasons, is_new, steps: self.steps });
        }
    }

    /// Also gives the steps that had to be parsed.
    fn parse(&mut self, has_spare_core: bool) -> Result<(Segment, Range<usize>)> {
        let Self { steps, context, outdated, .. } = self;
        let mut route = Route::new(steps, Patch::new(steps, context), context, outdated);
        // The checkpoint that a whole parse is about to put in doubt.
        let mut doubted: Option<Checkpoint> = None;
        loop {
            let (range, from) = (route.range(), route.from.clone());
            let external = if range.start == 0 { " and the external headers" } else { "" };
            let count = counted(range.end - range.start.max(1), "marked header");
            (context.progress)(&format!("parsing {count}{external}"));
            // A precompiled header that is damaged, or that another run has just removed, shows as
            // a crash or as an error that lies nowhere.
            let is_suspect = |segment: &Segment| {
                segment.findings.declarations.errors.iter().any(|error| error.span.is_none())
            };
            let may_skip = route.may_skip();
            route = match route.parse(has_spare_core) {
                Ok(Some(segment)) if may_skip && range.start > 0 && has_lost_probes(&segment) => {
                    Route::after_front(from, steps, context)
                }
                Ok(Some(segment)) if from.links.is_empty() || !is_suspect(&segment) => {
                    if let Some((doubted, store)) =
                        doubted.zip(context.store).filter(|_| !is_suspect(&segment))
                    {
                        doubted.discard(store);
                    }
                    return Ok((segment, range));
                }
                Ok(None) => Route::new(steps, None, context, outdated),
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
    pub fn store(&self, store: &Store) {
        if self.is_new {
            store.put(self.steps.result_key(), &self.segment);
        }
    }
}
