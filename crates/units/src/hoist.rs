//! Chooses the external includes to hoist into the preamble, where one precompiled header serves
//! every later edit. The choice does not depend on the cache. This module applies the rules that
//! need only tokens, and [`pinning`](crate::pinning) applies those that need a parse.
//!
//! An include is left in its place if it:
//!
//! - follows code or a `#pragma pack` in its header, where macros with `WARNING` or `DIAGNOSTIC` in
//!   their names do not count as code;
//! - is under a condition on a macro of the project;
//! - includes a file that uses a macro which a header of the project defines earlier;
//! - includes a file that uses a macro from an earlier library header that is also left in place;
//! - includes a library file that defines a macro which a header of the project tests earlier;
//! - includes a file that has an error in the preamble, or that includes a header of the project;
//! - names a file that is not named like a header, or that has no guard and either declares
//!   something or pushes or pops a macro.

use crate::plan::UnitPlan;
use crate::session::ParseSession;
use camino::Utf8PathBuf;
use mirrorc_scan::{
    DirectiveKind, HeaderId, Include, IncludeTarget, Lexer, ScannedHeader, TokenKind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// An external include that may move to the preamble.
#[derive(PartialEq)]
pub struct HoistCandidate {
    /// The include as the main file spells it.
    pub include: Include,
    /// The `#if` conditions around the include.
    pub conditions: Vec<String>,
    /// The file, if it is in one of the project's include folders.
    pub path: Option<Utf8PathBuf>,
}

#[derive(Default)]
pub struct HoistCandidates<'a> {
    /// The candidates, in the order in which the preprocessor encounters them.
    pub list: Vec<HoistCandidate>,
    /// For each macro of the project, the number of candidates before its first definition.
    pub defined_after: FxHashMap<&'a str, usize>,
    /// For each name that a condition in the project tests, the number of candidates before that.
    pub tested_after: FxHashMap<&'a str, usize>,
    /// For each file in the project's include folders that cannot be hoisted, the number of
    /// candidates before its include.
    pub left_after: BTreeMap<Utf8PathBuf, usize>,
}

/// Says whether the walk has entered a header, and whether that was under a condition.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Inclusion {
    Never,
    Conditional,
    Unconditional,
}

struct HoistWalk<'a, 'u> {
    session: &'a ParseSession,
    unit: &'u UnitPlan<'u>,
    visits: Vec<Inclusion>,
    /// The enclosing conditions. `None` is a condition that cannot be evaluated in the preamble.
    conditions: Vec<Option<String>>,
    /// How many of the `conditions` represent code or a pragma before an include.
    enclosures: usize,
    /// The walk is inside a forced include, whose includes are in the preamble already.
    is_forced: bool,
    /// The files whose position is decided. A later include of such a file is not a candidate.
    placed: FxHashSet<String>,
    found: HoistCandidates<'a>,
}

pub fn candidates<'a>(unit: &UnitPlan, session: &'a ParseSession) -> HoistCandidates<'a> {
    let mut walk = HoistWalk {
        session,
        unit,
        visits: vec![Inclusion::Never; session.sources.headers.len()],
        conditions: Vec::new(),
        enclosures: 0,
        is_forced: true,
        placed: FxHashSet::default(),
        found: HoistCandidates::default(),
    };
    unit.forced.iter().for_each(|&id| walk.enter(id, 0));
    walk.is_forced = false;
    unit.roots.iter().for_each(|&id| walk.enter(id, 0));
    walk.found
}

/// Returns whether a header changes how the code after it is read, as `#pragma pack(push, 1)` does.
fn changes_state(header: &ScannedHeader) -> bool {
    let directives = header.scan.directives.iter();
    let pragmas = directives.filter(|it| it.kind.is_state_pragma()).count();
    pragmas % 2 == 1 || (pragmas > 0 && header.scan.first_code.is_none())
}

impl<'a> HoistWalk<'a, '_> {
    fn enter(&mut self, id: HeaderId, depth: usize) {
        /// Clang's limit on the nesting of includes.
        const DEEPEST: usize = 200;
        let visit = if self.conditions.is_empty() {
            Inclusion::Unconditional
        } else {
            Inclusion::Conditional
        };
        if self.visits[id] >= visit || depth > DEEPEST {
            return;
        }
        self.visits[id] = visit;
        let headers = &self.session.sources.headers;
        let scan = &headers[id].scan;
        // What looks like a guard may be a setting: `#ifndef LIB_WIDE`, `#define LIB_WIDE 1`.
        if let (true, [_, guard, ..]) = (scan.has_guard_macro, &scan.directives[..])
            && let DirectiveKind::Define { name, .. } = &guard.kind
        {
            self.define(name);
        }
        let mut edges = self.unit.graph.edges(id).iter();
        let outer = self.conditions.len();
        // For each open `#if`, this has the number of conditions before it.
        let mut open = Vec::new();
        let mut after_pragma = false;
        for directive in scan.unguarded_directives() {
            match &directive.kind {
                DirectiveKind::If(condition) => {
                    open.push(self.conditions.len());
                    self.push(condition);
                }
                DirectiveKind::ElseIf(_) | DirectiveKind::Else if !open.is_empty() => {
                    if let Some(Some(last)) = self.conditions.last_mut() {
                        *last = format!("!({last})");
                    }
                    if let DirectiveKind::ElseIf(condition) = &directive.kind {
                        self.push(condition);
                    }
                }
                DirectiveKind::EndIf => self.conditions.truncate(open.pop().unwrap_or(outer)),
                DirectiveKind::Define { name, .. } | DirectiveKind::Undefine { name } => {
                    self.define(name);
                }
                kind if kind.is_state_pragma() => after_pragma = true,
                DirectiveKind::Include(include) => {
                    let before = self.conditions.len();
                    // Code may open a brace, declare what the file needs, or expand to a pragma.
                    let after_code = scan.first_code.is_some_and(|it| it < directive.range.start);
                    if after_pragma || after_code {
                        self.conditions.push(None);
                        self.enclosures += 1;
                    }
                    match edges.next() {
                        Some(&IncludeTarget::Header(next)) => {
                            self.enter(next, depth + 1);
                            after_pragma |= changes_state(&headers[next]);
                        }
                        Some(IncludeTarget::External(path)) => self.add(include, Some(path), id),
                        Some(IncludeTarget::Unresolved) if include.angled => {
                            self.add(include, None, id)
                        }
                        _ => {}
                    }
                    self.enclosures -= self.conditions.len() - before;
                    self.conditions.truncate(before);
                }
                _ => {}
            }
        }
        self.conditions.truncate(outer);
    }

    fn define(&mut self, name: &'a str) {
        if !self.is_forced {
            self.found.defined_after.entry(name).or_insert(self.found.list.len());
        }
    }

    fn push(&mut self, condition: &'a str) {
        let mut depends_on_place = false;
        for token in Lexer::within(condition.as_bytes(), 0..condition.len()) {
            let word = condition.get(token.range()).unwrap_or_default();
            depends_on_place |=
                token.kind == TokenKind::Literal || self.session.macros.contains(word.as_bytes());
            // Libraries define the compiler's own names only in branches for other compilers.
            if token.kind == TokenKind::Identifier && !word.starts_with('_') && !self.is_forced {
                self.found.tested_after.entry(word).or_insert(self.found.list.len());
            }
        }
        self.conditions.push((!depends_on_place).then(|| condition.to_owned()));
    }

    fn add(&mut self, include: &Include, path: Option<&Utf8PathBuf>, includer: HeaderId) {
        let sources = &self.session.sources;
        let name = path.map_or(include.name.as_str(), |path| path.as_str());
        if self.is_forced || self.placed.contains(name) || sources.is_generated(include) {
            return;
        }
        if self.conditions.is_empty() || self.enclosures > 0 {
            self.placed.insert(name.to_owned());
        }
        // A fragment must remain where it is included.
        let is_fragment = path.is_some() && include.is_named_like_a_fragment();
        let conditions = self.conditions.iter().cloned().collect::<Option<Vec<_>>>();
        let Some(conditions) = conditions.filter(|_| !is_fragment) else {
            if let Some(path) = path {
                self.found.left_after.entry(path.clone()).or_insert(self.found.list.len());
            }
            return;
        };
        // A quoted name that was found beside the including file needs its full path, because the
        // main file is elsewhere. Any other name is kept, or `#include_next` in the file would not
        // work.
        let beside = sources.headers[includer].path.with_file_name(&include.name);
        let include = match path {
            Some(path) if !include.angled && beside.is_file() => {
                Include { name: path.to_string(), angled: false }
            }
            _ => include.clone(),
        };
        self.found.list.push(HoistCandidate { include, conditions, path: path.cloned() });
    }
}

impl HoistCandidate {
    pub fn text(&self) -> String {
        let open: String =
            self.conditions.iter().map(|condition| format!("#if {condition}\n")).collect();
        format!("{open}#include {}\n{}", self.include, "#endif\n".repeat(self.conditions.len()))
    }
}
