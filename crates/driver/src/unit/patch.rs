//! Brings the last run's findings up to date by parsing only the steps that can tell an edit.
//!
//! The same argument lets a checkpoint outlive an edit before its end: it serves any steps that
//! cannot tell the old text in it from the new.

use super::checkpoint::Checkpoint;
use super::hidden::Hidden;
use super::influence::Influence;
use super::segment::{Segment, is_external};
use super::{Context, needs, steps::Steps};
use crate::cache::Status;
use camino::Utf8Path;
use mirrorc_model::parsed::{ClangError, Effect};
use mirrorc_parse::{Findings, Job, Parsed};
use mirrorc_scan::{HeaderId, IncludeGraph};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use tracing::info_span;

pub struct Patch {
    last: Segment,
    /// The step in which the last run entered each header, where the unit is the same that far.
    steps_of: FxHashMap<HeaderId, usize>,
    hidden: Hidden,
    /// Every header of the unit.
    within: Vec<HeaderId>,
    /// The steps to parse again. They end at `usize::MAX` if the unit ends with them.
    pub dirty: Range<usize>,
    /// Which steps before the end of those cannot be left out. None can, if they end the unit.
    needed: Vec<bool>,
}

impl Patch {
    pub fn new(steps: &Steps, graph: &IncludeGraph, context: &Context) -> Option<Self> {
        let _span = info_span!("plan patch").entered();
        let (key, alike) = context.history.last_result(steps)?;
        let last: Segment = context.store?.get(key)?;
        if !last.is_self_contained() || last.outside_change(Status::Touched, context).is_some() {
            return None;
        }
        let entered = last.findings.entered.iter().take_while(|file| file.step < alike);
        let steps_of =
            entered.filter_map(|file| Some((context.sources.headers.find(&file.path)?, file.step)));
        let edited = last.edited(alike, context).ok()?;
        let within = steps.reached.concat();
        let (dirty, needed) = (alike..usize::MAX, Vec::new());
        let hidden = Hidden::new(&last, steps, context);
        let mut patch = Self { steps_of: steps_of.collect(), hidden, within, last, dirty, needed };
        // The scan misses a header that a macro names, and so could not follow an edit through it.
        let scanned: FxHashSet<_> = patch.within.iter().collect();
        if !patch.steps_of.keys().all(|id| scanned.contains(id)) {
            return None;
        }

        patch.dirty.start = edited.iter().map(|id| patch.steps_of[id]).fold(alike, usize::min);
        if let Some(influence) = patch.influence(&edited, context).filter(|_| alike == steps.len())
        {
            let reached = influence.headers.iter().filter_map(|id| patch.steps_of.get(id)).copied();
            // An error that points into an edited header must point to its new place.
            let is_edited = |span: &mirrorc_diagnostics::Span| {
                edited.iter().any(|&id| context.sources.headers[id].path == span.file)
            };
            let errors = patch.last.findings.declarations.errors.iter();
            let moved = errors.filter(|error| {
                error.notes.iter().flat_map(|note| &note.span).chain(&error.span).any(is_edited)
            });
            let externals = patch
                .last
                .findings
                .entered
                .iter()
                .filter(|file| file.step > 0 && is_external(file, context));
            let told = reached.chain(moved.map(|error| error.step));
            let told: Vec<_> = told.chain(externals.map(|file| file.step)).collect();
            let end = told.iter().max()? + 1;
            if end < steps.len()
                && !patch.last.findings.wanted().any(|spelling| influence.reaches(spelling))
            {
                patch.dirty.end = end;
                patch.needed = patch.needed_by(&told, graph, context);
            }
        }
        (patch.dirty.start > 0 && patch.dirty.start < steps.len()).then_some(patch)
    }

    /// The steps that can tell the edit, and those that they need.
    fn needed_by(&self, told: &[usize], graph: &IncludeGraph, context: &Context) -> Vec<bool> {
        let Range { start, end } = self.dirty;
        // An error in a template, or a wanted record, is found only in the first step to meet it.
        let errors = self.last.findings.declarations.errors.iter().filter(|error| {
            error.span.as_ref().and_then(|at| self.step_of(&at.file, context)) != Some(error.step)
        });
        let errors = errors.map(|error| error.step);
        let wanting = self.last.findings.steps_that_bear_on_wants().filter(|&step| step >= start);
        let mut needed = vec![false; end];
        let steps = told.iter().copied().chain(errors).chain(wanting);
        steps.filter(|&step| step < end).for_each(|step| needed[step] = true);

        let mut entered = vec![Vec::new(); end];
        for file in self.last.findings.entered.iter().take_while(|file| file.step < end) {
            entered[file.step].extend(context.sources.headers.find(&file.path));
        }
        needs::close(&mut needed, &entered, graph, &self.hidden, context);
        needed
    }

    /// Whether a parse that comes past this step must enter it.
    pub fn needs(&self, step: usize) -> bool {
        self.needed.get(step).copied().unwrap_or(self.ends_unit())
    }

    /// Other libraries' headers have no outline. One can mention a class that it declares, and
    /// anything that the project declares before it.
    fn influence(&self, edited: &[HeaderId], context: &Context) -> Option<Influence> {
        let influence = context.outlines.influence(edited, &self.within, &self.hidden)?;
        let entered = &self.last.findings.entered;
        let mut classes = entered.iter().flat_map(|file| &file.names.known_outside);
        let first = edited.iter().filter_map(|id| self.steps_of.get(id)).min();
        let later = entered.iter().filter(|file| first.is_some_and(|&first| file.step >= first));
        let mut externals = later.filter(|file| is_external(file, context));
        let is_known_outside = classes.any(|class| influence.reaches(class))
            || externals.any(|it| std::fs::read(&it.path).map_or(true, |it| influence.reaches(it)));
        (!is_known_outside).then_some(influence)
    }

    /// Whether a parse from the step `start` on has any use for a header. To enter another is to
    /// differ from the last run, which [`Self::apply`] refuses.
    pub fn may_read(&self, id: HeaderId, start: usize) -> bool {
        self.ends_unit() || self.steps_of.get(&id).is_some_and(|&it| it < start || self.needs(it))
    }

    pub fn ends_unit(&self) -> bool {
        self.dirty.end == usize::MAX
    }

    /// Whether the dirty steps can be parsed on a checkpoint that holds older texts of `stale`.
    pub fn can_start_from(
        &self,
        checkpoint: &Checkpoint,
        stale: &[HeaderId],
        context: &Context,
    ) -> bool {
        let steps = checkpoint.end()..self.dirty.end;
        let Findings { entered, declarations, .. } = &self.last.findings;
        let has_externals =
            entered.iter().any(|file| steps.contains(&file.step) && is_external(file, context));
        let errors =
            checkpoint.links.iter().flat_map(|link| &link.segment.findings.declarations.errors);
        let earlier = declarations.errors.iter().filter(|error| error.step < steps.start);
        // The reader finds a tainted declaration by its place, which an edit moves.
        let is_stale = |error: &ClangError| {
            let id = error.span.as_ref().and_then(|span| context.sources.headers.find(&span.file));
            error.effect != Effect::None && id.is_some_and(|id| stale.contains(&id))
        };
        if has_externals || errors.clone().any(is_stale) || !are_alike(errors, earlier) {
            return false;
        }
        self.influence(stale, context).is_some_and(|influence| {
            let is_parsed = |step: &usize| steps.contains(step) && self.needs(*step);
            let is_parsed = |id| self.steps_of.get(id).map_or(self.ends_unit(), is_parsed);
            let mut wanted = self.last.findings.wanted().filter(|_| self.ends_unit());
            !influence.headers.iter().any(is_parsed) && !wanted.any(|it| influence.reaches(it))
        })
    }

    pub fn findings(&self) -> &Findings {
        &self.last.findings
    }

    /// The findings of the whole unit, unless `job` has had an effect that other steps may tell
    /// after all, or may itself have told that some were left out.
    pub fn apply(
        mut self,
        job: &Job,
        mut parsed: Parsed,
        steps: &Steps,
        context: &Context,
    ) -> Option<Segment> {
        let (new, old) = (&parsed.findings, &self.last.findings);
        let range = job.first_step..self.dirty.end;
        if self.ends_unit() {
            if new.entered.iter().any(|file| is_external(file, context)) {
                return None;
            }
            self.last.findings.replace_end(self.dirty.start, parsed.findings);
            parsed.findings = self.last.findings;
            steps.know_front(&self.last.footprints);
            return Some(steps.segment(parsed, 0, context));
        }
        let is_parsed = |step| range.contains(&step) && self.needs(step);
        let errors = old.declarations.errors.iter().filter(|error| is_parsed(error.step));
        let is_contained = are_alike(new.declarations.errors.iter(), errors)
            && new.entered.iter().eq(old.entered.iter().filter(|file| is_parsed(file.step)))
            && new.wants_the_same(old, range.end)
            && (range.clone().all(is_parsed) || !self.misses_a_step(job, new, context));
        is_contained.then(|| {
            let _span = info_span!("skip the rest").entered();
            let is_read = |step| self.dirty.contains(&step) && self.needed[step];
            self.last.findings.replace(&is_read, parsed.findings);
            self.last.renew_headers(context);
            self.last
        })
    }

    /// Whether `new` shows something that a step which was left out could change without an error.
    fn misses_a_step(&self, job: &Job, new: &Findings, context: &Context) -> bool {
        let left_out = job.first_step..self.dirty.end;
        let is_left_out = |step: &usize| left_out.contains(step) && !self.needs(*step);
        let mut missed_until = FxHashMap::default();
        for (header, class) in new.declarations.undefined() {
            let step = header.and_then(|path| self.step_of(path, context)).unwrap_or(usize::MAX);
            let until =
                missed_until.entry(class.rsplit("::").next().unwrap_or(class)).or_insert(step);
            *until = step.max(*until);
        }
        let is_missed = |(&id, step): (&HeaderId, &usize)| {
            let names = context.outlines.of(id).declarations.iter().flat_map(|it| &it.names);
            let mut names = names.map(String::as_str).chain(self.hidden.unlisted(id));
            names.any(|name| missed_until.get(name).is_some_and(|until| step < until))
        };
        new.has_counted(&job.context)
            || self.steps_of.iter().filter(|(_, step)| is_left_out(step)).any(is_missed)
    }

    fn step_of(&self, header: &Utf8Path, context: &Context) -> Option<usize> {
        self.steps_of.get(&context.sources.headers.find(header)?).copied()
    }
}

/// The same errors, though perhaps in other places of their files.
fn are_alike<'e>(
    a: impl Iterator<Item = &'e ClangError>,
    b: impl Iterator<Item = &'e ClangError>,
) -> bool {
    let essence = |error: &'e ClangError| {
        let file = error.span.as_ref().map(|span| &span.file);
        (error.step, file, &error.message, std::mem::discriminant(&error.effect))
    };
    let sorted = |errors: &mut dyn Iterator<Item = &'e ClangError>| {
        let mut errors: Vec<_> = errors.map(essence).collect();
        errors.sort_by_key(|&(step, file, message, _)| (step, file, message));
        errors
    };
    sorted(&mut { a }) == sorted(&mut { b })
}
