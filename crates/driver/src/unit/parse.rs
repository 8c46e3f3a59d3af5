//! Gets the findings of each unit, from the cache as far as it reaches.

use super::checkpoint::{Checkpoint, LONGEST_CHAIN, Stops};
use super::hoist::{Candidates, candidates};
use super::{Context, Unit, explain, segment::Segment, steps::Steps, verify};
use crate::cache::{Footprint, Key, Status};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Result, counted};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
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

        let tail = match self.context.store {
            None => self.tail(&from),
            Some(_) => {
                let stops = Stops::new(
                    start,
                    self.context.history.first_change(&self.steps),
                    &self.steps,
                    self.context,
                );
                if has_spare_core {
                    self.tail_beside_checkpoints(&from, &stops)
                } else {
                    self.tail_after_checkpoint(&mut from, &stops)
                }
            }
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
        self.tail_with(from, || None)
    }

    /// `meanwhile` is called when the parse is done, and may know the footprint of step 0.
    fn tail_with(
        &self,
        from: &Checkpoint,
        meanwhile: impl FnOnce() -> Option<Arc<Footprint>>,
    ) -> Result<Segment> {
        let Self { steps, context, .. } = self;
        let parsed = info_span!("parse", from = from.end(), to = steps.len()).in_scope(|| {
            let mut worker = context.workers.take(context.sources)?;
            let parsed = worker.parse(&from.job(steps.len(), steps, context.store));
            context.workers.retire(worker);
            parsed
        });
        let front = meanwhile();
        Ok(Segment::new(parsed?, steps.named(from.end()), front, context))
    }

    /// With one core, the checkpoint that is needed is a stage on the way.
    fn tail_after_checkpoint(&self, from: &mut Checkpoint, stops: &Stops) -> Result<Segment> {
        if let Some(end) = stops.needed.filter(|_| from.links.len() < LONGEST_CHAIN) {
            let mut worker = self.context.workers.take(self.context.sources)?;
            _ = from.extend(end, &mut worker, &self.steps, self.context);
            self.context.workers.retire(worker);
        }
        self.tail(from)
    }

    /// Saving takes time, so a second worker makes the checkpoints while the first goes straight on.
    fn tail_beside_checkpoints(&self, from: &Checkpoint, stops: &Stops) -> Result<Segment> {
        let Self { steps, context, .. } = self;
        let mut chain = from.clone();
        if chain.links.len() >= LONGEST_CHAIN && stops.needed.is_some() {
            chain.links.truncate(LONGEST_CHAIN / 2);
        }
        if stops.needed.is_none() && (stops.spare.is_empty() || chain.links.len() >= LONGEST_CHAIN)
        {
            return self.tail(from);
        }
        let is_done = AtomicBool::new(false);
        let (needed_sender, needed) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let sender = needed_sender;
                let Ok(mut worker) = context.workers.take_second(context.sources) else { return };
                let stopper = worker.stopper();
                let mut extend = |chain: &mut Checkpoint, end| {
                    chain.extend(end, &mut worker, steps, context).unwrap_or(false)
                };
                let mut goes_on = stops.needed.is_none_or(|end| extend(&mut chain, end));
                let front = chain.links.first().filter(|_| from.links.is_empty());
                _ = sender.send((
                    stopper,
                    front.and_then(|link| link.segment.footprints.first().cloned()),
                ));
                for &end in &stops.spare {
                    goes_on = goes_on
                        && !is_done.load(Ordering::Relaxed)
                        && chain.links.len() < LONGEST_CHAIN
                        && extend(&mut chain, end);
                }
                context.workers.retire(worker);
            });
            self.tail_with(from, || {
                is_done.store(true, Ordering::Relaxed);
                let (stopper, front) =
                    info_span!("wait for checkpoint").in_scope(|| needed.recv()).ok()?;
                stopper.stop();
                front
            })
        })
    }
}
