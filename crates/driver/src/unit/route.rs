//! One parse of a unit, from the best checkpoint, and the checkpoints that are made on the way.

use super::checkpoint::{Checkpoint, OldText};
use super::{Context, common::Base, patch::Patch, segment::Segment, steps::Steps, stops::Stops};
use crate::sources::runtime_headers;
use camino::Utf8PathBuf;
use mirrorc_diagnostics::Result;
use mirrorc_parse::{Supplied, Worker};
use std::ops::Range;
use tracing::info_span;

pub struct Route<'a> {
    steps: &'a Steps,
    context: &'a Context<'a>,
    pub from: Checkpoint,
    /// Without one, the checkpoint holds today's text and the parse goes on to the end.
    patch: Option<Patch>,
    stops: Option<Stops>,
    /// What the first checkpoint can be built on, where there is none yet.
    pub base: Option<Base>,
}

/// Of the old texts in a checkpoint, those in its first links, which are `chain`.
fn held_by<'t>(chain: &Checkpoint, old: &'t [OldText]) -> &'t [OldText] {
    &old[..old.partition_point(|text| text.end <= chain.end())]
}

impl<'a> Route<'a> {
    /// Straight through, with no checkpoint.
    pub fn whole(steps: &'a Steps, context: &'a Context<'a>) -> Self {
        Self { steps, context, from: Checkpoint::default(), patch: None, stops: None, base: None }
    }

    /// From the first link of `from`, which holds the external headers, to the end.
    pub fn after_front(mut from: Checkpoint, steps: &'a Steps, context: &'a Context<'a>) -> Self {
        from.links.truncate(1);
        Self { from, ..Self::whole(steps, context) }
    }

    /// `outdated` learns what has spoilt a checkpoint.
    pub fn new(
        steps: &'a Steps,
        patch: Option<Patch>,
        context: &'a Context<'a>,
        outdated: &mut Option<Utf8PathBuf>,
    ) -> Self {
        let usable = |checkpoint: &Checkpoint| {
            let stale = checkpoint.stale(context);
            stale.is_empty()
                || patch
                    .as_ref()
                    .is_some_and(|patch| patch.can_start_from(checkpoint, &stale, context))
        };
        let limit = patch.as_ref().map_or(steps.len(), |patch| patch.dirty.start);
        let from = Checkpoint::best(steps, limit, &usable, context, outdated);
        let first_change = || context.history.first_change(steps).unwrap_or(0);
        let edited = patch.as_ref().map_or_else(first_change, |patch| patch.dirty.start);
        let is_parsed = |step| patch.as_ref().is_none_or(|patch| patch.needs(step));
        let stops =
            context.store.map(|_| Stops::new(&from, edited, &is_parsed, &usable, steps, context));
        let stops = stops.filter(|stops| !stops.ends.is_empty());
        let gains = |patch: &Patch| {
            !from.links.is_empty() && (!patch.ends_unit() || !from.stale(context).is_empty())
        };
        Self { steps, context, patch: patch.filter(gains), from, stops, base: None }
    }

    /// Whether the parse may begin after a marked header, or take some steps from the last run.
    pub fn may_skip(&self) -> bool {
        self.from.links.len() > 1 || self.patch.is_some() || self.stops.is_some()
    }

    /// The steps that it parses.
    pub fn parsed(&self) -> Vec<usize> {
        self.range().filter(|&it| self.patch.as_ref().is_none_or(|patch| patch.needs(it))).collect()
    }

    fn range(&self) -> Range<usize> {
        self.from.end()
            ..self.patch.as_ref().map_or(usize::MAX, |patch| patch.dirty.end).min(self.steps.len())
    }

    /// What the whole unit holds, unless the patch turns out not to be enough.
    pub fn parse(mut self, has_spare_core: bool) -> Result<Option<Segment>> {
        let Some(old) = self.from.old_texts(self.context) else { return Ok(None) };
        match self.stops.take() {
            Some(stops) if has_spare_core && self.base.is_none() => {
                self.beside_checkpoints(stops, &old)
            }
            Some(stops) => self.after_checkpoints(stops, &old),
            None => self.on_new_worker(&old),
        }
    }

    fn on_new_worker(self, old: &[OldText]) -> Result<Option<Segment>> {
        let worker = self.context.workers.take(&self.files(self.from.end(), old))?;
        self.on(worker)
    }

    /// What a worker reads from memory, with the `old` texts of some headers. It has or makes a
    /// checkpoint of the steps before `start`.
    fn files<'f>(&self, start: usize, old: &'f [OldText]) -> Vec<Supplied<'f>>
    where
        'a: 'f,
    {
        let sources = self.context.sources;
        let supplied = |id| match old.iter().find(|old| old.id == id) {
            Some(OldText { text, blank, .. }) => {
                Supplied { text, blank: blank.clone(), ..sources.supplied(id) }
            }
            None => sources.supplied(id),
        };
        let is_read = |&id: &usize| self.patch.as_ref().is_none_or(|it| it.may_read(id, start));
        (0..sources.headers.len()).filter(is_read).map(supplied).chain(runtime_headers()).collect()
    }

    fn on(self, mut worker: Worker) -> Result<Option<Segment>> {
        let Range { start, end } = self.range();
        let Self { steps, context, from, patch, .. } = self;
        let mut job = from.job(end, steps, context.store);
        if let Some(patch) = &patch {
            job.is_partial = !patch.ends_unit();
            job.read_from = patch.dirty.start;
            let left_out = job.steps.iter_mut().zip(start..).filter(|it| !patch.needs(it.1));
            left_out.for_each(|(text, _)| text.clear());
            job.context.read_as(patch.findings(), job.read_from);
        }
        let parsed = info_span!("parse", from = start, to = end)
            .in_scope(|| context.parse(&mut worker, &job));
        context.workers.retire(worker);
        if let Some(patch) = patch {
            return Ok(patch.apply(&job, parsed?, steps, context));
        }
        let mut whole = from.segment();
        whole.append(steps.segment(parsed?, start, context));
        Ok(Some(whole))
    }

    /// With one core, the checkpoints before the edit are stages on the way.
    fn after_checkpoints(mut self, mut stops: Stops, old: &[OldText]) -> Result<Option<Segment>> {
        let in_chain = held_by(&stops.chain, old);
        let mut worker = self.context.workers.take(&self.files(usize::MAX, in_chain))?;
        // What `from` holds, as a part of `old`.
        let mut held = old;
        for end in stops.ends {
            match stops.chain.extend(self.base.take(), end, &mut worker, self.steps, self.context) {
                Ok(true) => (self.from, held) = (stops.chain.clone(), in_chain),
                Ok(false) => break,
                Err(_) => return self.on_new_worker(held),
            }
        }
        if held.len() == in_chain.len() { self.on(worker) } else { self.on_new_worker(held) }
    }

    /// Saving takes time, so a second worker makes the checkpoints while the first goes straight on.
    fn beside_checkpoints(self, mut stops: Stops, old: &[OldText]) -> Result<Option<Segment>> {
        let Self { steps, context, .. } = self;
        let files = &self.files(usize::MAX, held_by(&stops.chain, old));
        // The worker that is ready goes to the longer job, which is the one that saves.
        let saver = context.workers.take(files);
        std::thread::scope(|scope| {
            let saved = scope.spawn(move || {
                let Ok(mut worker) = saver else { return };
                let extend = |end| stops.chain.extend(None, end, &mut worker, steps, context);
                _ = stops.ends.into_iter().map(extend).all(|made| made.unwrap_or(false));
                context.workers.retire(worker);
            });
            let whole = self.on_new_worker(old);
            let saved = info_span!("wait for checkpoint").in_scope(|| saved.join());
            saved.map_or_else(|panic| std::panic::resume_unwind(panic), |()| whole)
        })
    }
}
