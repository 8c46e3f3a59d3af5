//! Gets the findings of each unit, from the cache as far as it reaches.

use super::checkpoint::Checkpoint;
use super::hoist::{Candidates, candidates};
use super::{Context, Unit, explain, segment::Segment, steps::Steps, stops::Stops, verify};
use crate::cache::{Key, Status};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Result, counted};
use mirrorc_parse::Worker;
use rayon::prelude::*;
use std::sync::Arc;
use tracing::info_span;

pub struct UnitResult {
    pub segments: Vec<Arc<Segment>>,
    /// One for each marked header that was parsed.
    pub reasons: Vec<String>,
    pub(super) setup: Key,
    pub(super) keys: Vec<Key>,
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
    cached: Option<Vec<Arc<Segment>>>,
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
            self.cached = Some(Vec::new());
            return;
        }
        while let Some(verdict) = verify::remembered(&self.steps, &self.candidates, self.context) {
            self.hold_back(verdict);
        }
        let kept: Option<Vec<Arc<Segment>>> =
            self.context.store.and_then(|store| store.get(self.steps.result_key()));
        self.cached = kept.filter(|segments| {
            self.outdated =
                segments.iter().find_map(|segment| segment.outdated(Status::Touched, self.context));
            self.outdated.is_none()
        });
    }

    fn finish(mut self, has_spare_core: bool) -> Result<UnitResult> {
        loop {
            let (segments, start) = match self.cached.take() {
                Some(segments) => (segments, self.steps.len()),
                None => self.parse(has_spare_core)?,
            };
            let verdict = segments
                .first()
                .map(|first| verify::verdict(first, &self.steps, &self.candidates, self.context));
            if let Some(verdict) = verdict.filter(|verdict| !verdict.is_empty()) {
                self.hold_back(verdict);
                self.look_up();
                continue;
            }
            let is_new =
                start < self.steps.len() && !segments.iter().any(|segment| segment.is_racing());
            if let Some(store) = self.context.store.filter(|_| is_new) {
                info_span!("store result")
                    .in_scope(|| store.put(self.steps.result_key(), &segments));
            }
            let reasons = explain::reasons(
                self.unit,
                &self.steps,
                start,
                self.outdated.as_deref(),
                self.context,
            );
            return Ok(UnitResult {
                segments,
                reasons,
                setup: self.steps.setup,
                keys: self.steps.keys,
            });
        }
    }

    /// Also gives the first step that had to be parsed.
    fn parse(&mut self, has_spare_core: bool) -> Result<(Vec<Arc<Segment>>, usize)> {
        let mut from = Checkpoint::best(&self.steps, self.context, &mut self.outdated);
        let (start, total) = (from.end(), self.steps.len());
        let external = if start == 0 { " and the external headers" } else { "" };
        (self.context.progress)(&format!(
            "parsing {}{external}",
            counted(total - start.max(1), "marked header")
        ));

        let stops = self.context.store.map(|_| Stops::new(&from, &self.steps, self.context));
        let tail = match stops.filter(|stops| stops.needed.is_some() || !stops.spare.is_empty()) {
            None => self.tail(&from),
            Some(stops) if has_spare_core => self.tail_beside_checkpoints(&from, stops),
            Some(stops) => self.tail_after_checkpoint(&mut from, stops),
        };
        // A precompiled header that is damaged, or that another run has just removed, shows as a
        // crash or as an error that lies nowhere.
        let is_suspect = |tail: &Segment| {
            tail.findings.declarations.errors.iter().any(|error| error.span.is_none())
        };
        let tail = match (tail, self.context.store) {
            (Ok(tail), _) if from.links.is_empty() || !is_suspect(&tail) => tail,
            (Err(error), _) if from.links.is_empty() => return Err(error),
            (tail, store) => {
                let fresh = self.tail(&Checkpoint::default())?;
                if let Some(store) = store.filter(|_| tail.is_err() || !is_suspect(&fresh)) {
                    from.discard(store);
                }
                return Ok((vec![Arc::new(fresh)], 0));
            }
        };
        let earlier = from.links.into_iter().map(|link| link.segment);
        Ok((earlier.chain([Arc::new(tail)]).collect(), start))
    }

    /// Parses from a checkpoint to the end.
    fn tail(&self, from: &Checkpoint) -> Result<Segment> {
        self.tail_on(self.context.workers.take(self.context.sources)?, from)
    }

    fn tail_on(&self, mut worker: Worker, from: &Checkpoint) -> Result<Segment> {
        let Self { steps, context, .. } = self;
        let job = from.job(steps.len(), steps, context.store);
        let parsed = info_span!("parse", from = from.end(), to = steps.len())
            .in_scope(|| worker.parse(&job));
        context.workers.retire(worker);
        Ok(steps.segment(parsed?, from.end(), context))
    }

    /// With one core, the checkpoint that is needed is a stage on the way.
    fn tail_after_checkpoint(&self, from: &mut Checkpoint, mut stops: Stops) -> Result<Segment> {
        let Self { steps, context, .. } = self;
        let mut worker = context.workers.take(context.sources)?;
        match stops.needed.map(|end| stops.base.extend(end, &mut worker, steps, context)) {
            Some(Ok(true)) => *from = stops.base,
            Some(Err(_)) => return self.tail(from),
            Some(Ok(false)) | None => {}
        }
        self.tail_on(worker, from)
    }

    /// Saving takes time, so a second worker makes the checkpoints while the first goes straight on.
    fn tail_beside_checkpoints(&self, from: &Checkpoint, mut stops: Stops) -> Result<Segment> {
        let Self { steps, context, .. } = self;
        // The worker that is ready goes to the longer job, which on a first run is the checkpoint.
        let early = from.links.is_empty().then(|| context.workers.take(context.sources));
        let (has_needed, needed) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let worker = early.unwrap_or_else(|| context.workers.take_second(context.sources));
                let Ok(mut worker) = worker else { return };
                let stopper = worker.stopper();
                let mut extend =
                    |end| stops.base.extend(end, &mut worker, steps, context).unwrap_or(false);
                let goes_on = stops.needed.is_none_or(&mut extend);
                _ = has_needed.send(stopper);
                _ = goes_on && stops.spare.into_iter().all(extend);
                context.workers.retire(worker);
            });
            let tail = self.tail(from);
            if let Ok(stopper) = info_span!("wait for checkpoint").in_scope(|| needed.recv()) {
                stopper.stop();
            }
            tail
        })
    }
}
