//! Finds the clang errors that a declaration depends on.
//!
//! Clang's error recovery is invisible in the AST: an unknown type behind a `typedef` is a valid
//! `int`. This module therefore follows aliases, template arguments, bases, fields and constants,
//! and looks for a declaration that an error has tainted.

use super::files::Files;
use super::structure::pattern;
use super::uses::{self, Uses};
use crate::clang::{Cursor, Place};
use camino::Utf8PathBuf;
use mirrorc_model::parsed::{ClangError, ErrorEffect};
use mirrorc_scan::Lexer;
use rustc_hash::{FxHashMap, FxHashSet};

/// A declaration that an error may have corrupted, or has tried to redefine.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Damage {
    error: ClangError,
    file: Utf8PathBuf,
    /// The offset of the declaration's name.
    name: usize,
    /// The section in which its file is first entered.
    step: usize,
}

impl Damage {
    fn declaration<'u>(&self, files: &Files<'u>) -> Option<Cursor<'u>> {
        let file = files.unit.file(self.file.as_str())?;
        Some(files.unit.cursor_at(Place { file, offset: self.name }))
    }
}

fn damage_by(error: &ClangError, files: &Files) -> Vec<Damage> {
    let damage = |file: &Utf8PathBuf, name| Damage {
        error: error.clone(),
        file: file.clone(),
        name,
        step: files.step(file),
    };
    let own = match (&error.effect, &error.span) {
        (ErrorEffect::Taints(name), Some(span)) => Some(damage(&span.file, *name)),
        _ => None,
    };
    let earlier = error.clashes_with.iter().map(|(file, name)| damage(file, *name));
    own.into_iter().chain(earlier).collect()
}

#[derive(Default)]
pub struct Reach<'u> {
    damage: Vec<Damage>,
    /// The section that is being read. Later sections are treated as if they did not exist.
    step: usize,
    /// Declarations that depend on no error.
    clean: FxHashSet<Cursor<'u>>,
    /// Some declarations are in `clean` only because a later section was ignored.
    met_later: bool,
    broken_names: Vec<&'u [u8]>,
    named: FxHashMap<&'u [u8], Vec<Cursor<'u>>>,
}

impl<'u> Reach<'u> {
    pub fn new<'e>(errors: impl Iterator<Item = &'e ClangError>, files: &Files<'u>) -> Self {
        let mut damage: Vec<_> = errors.flat_map(|error| damage_by(error, files)).collect();
        damage.sort();
        damage.dedup();
        let names = damage.iter().filter_map(|Damage { file, name, .. }| {
            let text = files.text(&files.get(files.unit.file(file.as_str())?));
            Some(Lexer::within(text, *name..text.len()).next()?.text(text))
        });
        Self { broken_names: names.collect(), damage, ..Self::default() }
    }

    pub fn begin_step(&mut self, step: usize) {
        let arises = |it: &Damage| (self.step + 1..=step).contains(&it.error.step);
        if std::mem::take(&mut self.met_later) || self.damage.iter().any(arises) {
            self.clean.clear();
        }
        self.step = step;
    }

    pub fn step(&self) -> usize {
        self.step
    }

    fn visible(&self) -> impl Iterator<Item = &Damage> {
        self.damage.iter().filter(|it| it.error.step <= self.step)
    }

    /// Returns the errors that are in a declaration itself, or that redefine it.
    pub fn within(&self, declaration: Cursor<'u>, files: &Files<'u>) -> Vec<ClangError> {
        let Some(place) = declaration.place() else { return Vec::new() };
        let is_here =
            |it: &&Damage| it.name == place.offset && it.file == files.get(place.file).path;
        self.visible().filter(is_here).map(|it| it.error.clone()).collect()
    }

    /// Returns an error in something that `start` uses, directly or not. `start` is a declaration
    /// or a base specifier.
    pub fn beyond(&mut self, start: Cursor<'u>, files: &Files<'u>) -> Option<ClangError> {
        let earliest = self.visible().map(|it| it.step).min()?;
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
            // An instance also depends on its arguments, which may be declared after its template.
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
        // Some earlier error made a declaration invalid, but the AST no longer shows which one.
        let found =
            found.or_else(|| Some(self.visible().next().filter(|_| is_broken)?.error.clone()));
        if found.is_some() {
            self.clean.clear();
        }
        found
    }

    fn follow(&mut self, cursor: Cursor<'u>, uses: &mut Uses<'u>, files: &Files<'u>) {
        uses.forget_names();
        uses.of_head(cursor);
        // A text search is slow, so most declarations get one only for the name of a tainted
        // declaration.
        let is_doubtful = uses::hides_references(cursor);
        for name in uses.unexplained(cursor, files) {
            if !is_doubtful && (cursor.is_function_like() || !self.broken_names.contains(&name)) {
                continue;
            }
            let find = || {
                let mut found =
                    files.declarations_named(name, self.damage.iter().map(|it| &*it.file));
                let damaged = self.damage.iter().filter_map(|it| it.declaration(files));
                found.extend(
                    damaged.filter(|it| it.is_function_like() && it.name().as_bytes() == name),
                );
                found
            };
            uses.declarations.extend(&*self.named.entry(name).or_insert_with(find));
        }
    }
}
