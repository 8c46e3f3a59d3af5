//! Finds the clang errors that a declaration depends on.
//!
//! Clang's recovery does not show in its result: an unknown type behind a `typedef` is a valid
//! `int`. So this follows aliases, template arguments, bases, fields and constants, looking for a
//! declaration that an error has tainted.

use super::files::Files;
use super::structure::pattern;
use super::uses::{self, Uses};
use crate::clang::Cursor;
use mirrorc_model::parsed::{ClangError, Effect};
use mirrorc_scan::Lexer;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Reach<'u> {
    /// Those that taint, each with the step of the file that it lies in.
    errors: Vec<(ClangError, usize)>,
    /// The step that is being read. What comes later does not exist yet.
    step: usize,
    /// Declarations that reach no error.
    clean: FxHashSet<Cursor<'u>>,
    /// Some of those are clean only because a later step does not exist yet.
    met_later: bool,
    broken_names: Vec<&'u [u8]>,
    named: FxHashMap<&'u [u8], Vec<Cursor<'u>>>,
}

impl<'u> Reach<'u> {
    pub fn new<'e>(errors: impl Iterator<Item = &'e ClangError>, files: &Files<'u>) -> Self {
        let errors = errors.filter(|error| matches!(error.effect, Effect::Taints(_)));
        let mut errors: Vec<_> = errors
            .filter_map(|error| Some((error.clone(), files.step(&error.span.as_ref()?.file))))
            .collect();
        errors.sort();
        errors.dedup();
        let names = errors.iter().filter_map(|(error, _)| {
            let Effect::Taints(owner) = error.effect else { return None };
            let text = files.text(&files.get(files.unit.file(error.span.as_ref()?.file.as_str())?));
            Some(Lexer::within(text, owner..text.len()).next()?.text(text))
        });
        Self { broken_names: names.collect(), errors, ..Self::default() }
    }

    pub fn begin_step(&mut self, step: usize) {
        let arises =
            |(error, _): &(ClangError, usize)| (self.step + 1..=step).contains(&error.step);
        if std::mem::take(&mut self.met_later) || self.errors.iter().any(arises) {
            self.clean.clear();
        }
        self.step = step;
    }

    pub fn step(&self) -> usize {
        self.step
    }

    fn visible(&self) -> impl Iterator<Item = &(ClangError, usize)> {
        self.errors.iter().filter(|(error, _)| error.step <= self.step)
    }

    /// The errors that lie in a declaration itself.
    pub fn within(&self, declaration: Cursor<'u>, files: &Files<'u>) -> Vec<ClangError> {
        let Some(place) = declaration.place() else { return Vec::new() };
        let lies_here = |error: &&ClangError| {
            error.effect == Effect::Taints(place.offset)
                && error.span.as_ref().is_some_and(|span| span.file == files.get(place.file).path)
        };
        self.visible().map(|(error, _)| error).filter(lies_here).cloned().collect()
    }

    /// An error in something that `start` uses, however indirectly. `start` is a declaration or
    /// a base specifier.
    pub fn beyond(&mut self, start: Cursor<'u>, files: &Files<'u>) -> Option<ClangError> {
        let earliest = self.visible().map(|&(_, step)| step).min()?;
        let mut uses = Uses::default();
        self.follow(start, &mut uses, files);
        let mut is_broken = false;
        let mut found = None;
        while found.is_none()
            && let Some(next) = uses.declarations.pop()
        {
            let next = next.definition().unwrap_or(next);
            if !self.clean.insert(next) {
                continue;
            }
            if next.is_record() {
                next.ty().template_arguments().flatten().for_each(|ty| uses.of_type(ty));
            }
            let text = pattern(next);
            let Some(place) = text.place() else { continue };
            let step = files.step(&files.get(place.file).path);
            // An instance is made of its arguments too, which may be declared after its template.
            let scopes = std::iter::successors(Some(next), |scope| scope.parent());
            let mut classes = scopes.take_while(|scope| !scope.is_namespace_like());
            self.met_later |= step > self.step;
            if step > self.step || (step < earliest && !classes.any(|s| s.template().is_some())) {
                continue;
            }
            found = self.within(text, files).into_iter().next();
            is_broken |= next.is_invalid();
            match step < earliest {
                true => uses.of_head(next),
                false => self.follow(next, &mut uses, files),
            }
            uses.of_body(next);
        }
        // Whatever broke it came before it, though the way from there is lost.
        let found = found.or_else(|| Some(self.visible().next().filter(|_| is_broken)?.0.clone()));
        if found.is_some() {
            self.clean.clear();
        }
        found
    }

    fn follow(&mut self, cursor: Cursor<'u>, uses: &mut Uses<'u>, files: &Files<'u>) {
        uses.forget_names();
        uses.of_head(cursor);
        // A search is slow, so most declarations get one only for the very name of a broken one.
        let is_doubtful = uses::hides_references(cursor);
        for name in uses.unexplained(cursor, files) {
            if !is_doubtful && (cursor.is_function_like() || !self.broken_names.contains(&name)) {
                continue;
            }
            let find = || {
                let broken =
                    self.errors.iter().filter_map(|(error, _)| Some(&*error.span.as_ref()?.file));
                files.declarations_named(name, broken)
            };
            uses.declarations.extend(&*self.named.entry(name).or_insert_with(find));
        }
    }
}
