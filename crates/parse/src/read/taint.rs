//! Finds the clang errors that a declaration depends on.
//!
//! Clang's error recovery is invisible in the AST: an unknown type behind a `typedef` is a valid
//! `int`. This module therefore follows aliases, template arguments, bases, fields and constants,
//! and looks for a declaration that an error has tainted.

use super::files::FileTable;
use super::structure::pattern;
use super::uses::{self, DeclarationUses};
use crate::clang::{Cursor, FileLocation};
use camino::Utf8PathBuf;
use mirrorc_model::parsed::{ClangError, ErrorEffect};
use mirrorc_scan::Lexer;
use rustc_hash::{FxHashMap, FxHashSet};

/// A declaration that an error may have corrupted, or has tried to redefine.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TaintSource {
    error: ClangError,
    file: Utf8PathBuf,
    /// The offset of the declaration's name.
    name: usize,
    /// The section in which its file is first entered.
    section: usize,
}

impl TaintSource {
    fn declaration<'u>(&self, files: &FileTable<'u>) -> Option<Cursor<'u>> {
        let file = files.unit.file(self.file.as_str())?;
        Some(files.unit.cursor_at(FileLocation { file, offset: self.name }))
    }
}

fn tainted_by(error: &ClangError, files: &FileTable) -> Vec<TaintSource> {
    let source = |file: &Utf8PathBuf, name| TaintSource {
        error: error.clone(),
        file: file.clone(),
        name,
        section: files.section(file),
    };
    let own = match (&error.effect, &error.span) {
        (ErrorEffect::Taints(name), Some(span)) => Some(source(&span.file, *name)),
        _ => None,
    };
    let earlier = error.clashes_with.iter().map(|(file, name)| source(file, *name));
    own.into_iter().chain(earlier).collect()
}

/// Finds the errors that each declaration depends on, section by section.
#[derive(Default)]
pub struct TaintAnalysis<'u> {
    taint_sources: Vec<TaintSource>,
    /// The section that is being read. Later sections are treated as if they did not exist.
    section: usize,
    /// Declarations that depend on no error.
    clean: FxHashSet<Cursor<'u>>,
    /// Some declarations are in `clean` only because a later section was ignored.
    skipped_later_section: bool,
    broken_names: Vec<&'u [u8]>,
    named: FxHashMap<&'u [u8], Vec<Cursor<'u>>>,
}

impl<'u> TaintAnalysis<'u> {
    pub fn new<'e>(errors: impl Iterator<Item = &'e ClangError>, files: &FileTable<'u>) -> Self {
        let mut taint_sources: Vec<_> = errors.flat_map(|error| tainted_by(error, files)).collect();
        taint_sources.sort();
        taint_sources.dedup();
        let names = taint_sources.iter().filter_map(|TaintSource { file, name, .. }| {
            let text = files.text(&files.get(files.unit.file(file.as_str())?));
            Some(Lexer::within(text, *name..text.len()).next()?.text(text))
        });
        Self { broken_names: names.collect(), taint_sources, ..Self::default() }
    }

    pub fn begin_section(&mut self, section: usize) {
        let arises =
            |it: &TaintSource| self.section < it.error.section && it.error.section <= section;
        if std::mem::take(&mut self.skipped_later_section) || self.taint_sources.iter().any(arises)
        {
            self.clean.clear();
        }
        self.section = section;
    }

    pub fn section(&self) -> usize {
        self.section
    }

    fn visible(&self) -> impl Iterator<Item = &TaintSource> {
        self.taint_sources.iter().filter(|it| it.error.section <= self.section)
    }

    /// Returns the errors that are in a declaration itself, or that redefine it.
    pub fn within(&self, declaration: Cursor<'u>, files: &FileTable<'u>) -> Vec<ClangError> {
        let Some(location) = declaration.location() else { return Vec::new() };
        let is_here = |it: &&TaintSource| {
            it.name == location.offset && it.file == files.get(location.file).path
        };
        self.visible().filter(is_here).map(|it| it.error.clone()).collect()
    }

    /// Returns an error in something that `start` uses, directly or not. `start` is a declaration
    /// or a base specifier.
    pub fn in_dependencies(
        &mut self,
        start: Cursor<'u>,
        files: &FileTable<'u>,
    ) -> Option<ClangError> {
        let earliest = self.visible().map(|it| it.section).min()?;
        let mut uses = DeclarationUses::default();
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
            let Some(location) = text.location() else { continue };
            let section = files.section(&files.get(location.file).path);
            // An instance also depends on its arguments, which may be declared after its template.
            let scopes = next.with_enclosing_scopes();
            let mut classes = scopes.take_while(|scope| !scope.is_namespace_like());
            self.skipped_later_section |= section > self.section;
            if section > self.section
                || (section < earliest && !classes.any(|s| s.template().is_some()))
            {
                continue;
            }
            found = self.within(text, files).into_iter().next();
            is_broken |= next.is_invalid();
            match section < earliest {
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

    fn follow(
        &mut self,
        cursor: Cursor<'u>,
        uses: &mut DeclarationUses<'u>,
        files: &FileTable<'u>,
    ) {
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
                    files.declarations_named(name, self.taint_sources.iter().map(|it| &*it.file));
                let tainted = self.taint_sources.iter().filter_map(|it| it.declaration(files));
                found.extend(
                    tainted.filter(|it| it.is_function_like() && it.name().as_bytes() == name),
                );
                found
            };
            uses.declarations.extend(&*self.named.entry(name).or_insert_with(find));
        }
    }
}
