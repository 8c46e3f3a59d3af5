//! Picks the external includes that can move to the front of a unit, where one precompiled header
//! serves every later edit. What only a parse can tell is left to [`verify`](super::verify).

use super::{Context, Unit};
use camino::Utf8PathBuf;
use mirrorc_scan::{DirectiveKind, Edge, HeaderId, Include, Lexer, TokenKind};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Hoisted {
    /// As the main file spells it.
    pub include: Include,
    /// The `#if` conditions that it stands under.
    pub conditions: Vec<String>,
    /// The file, if it is in one of the project's include folders.
    pub path: Option<Utf8PathBuf>,
}

pub struct Candidates<'a> {
    /// In the order in which the unit meets them.
    pub list: Vec<Hoisted>,
    /// For each macro of the project, how many candidates come before its first definition.
    pub defined_after: FxHashMap<&'a str, usize>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Visit {
    Never,
    Perhaps,
    Surely,
}

struct Walk<'a, 'u> {
    context: &'a Context<'a>,
    unit: &'u Unit<'u>,
    visits: Vec<Visit>,
    /// `None` stands for one that cannot be evaluated at the front of the unit.
    conditions: Vec<Option<String>>,
    /// What the forced includes include is at the front already.
    is_forced: bool,
    unconditional: FxHashSet<String>,
    found: Candidates<'a>,
}

pub fn candidates<'a>(unit: &Unit, context: &'a Context<'a>) -> Candidates<'a> {
    let mut walk = Walk {
        context,
        unit,
        visits: vec![Visit::Never; context.sources.headers.len()],
        conditions: Vec::new(),
        is_forced: true,
        unconditional: FxHashSet::default(),
        found: Candidates { list: Vec::new(), defined_after: FxHashMap::default() },
    };
    unit.forced.iter().for_each(|&id| walk.enter(id, 0));
    walk.is_forced = false;
    unit.roots.iter().for_each(|&id| walk.enter(id, 0));
    walk.found
}

impl Walk<'_, '_> {
    fn enter(&mut self, id: HeaderId, depth: usize) {
        /// Clang refuses to go deeper.
        const DEEPEST: usize = 200;
        let visit = if self.conditions.is_empty() { Visit::Surely } else { Visit::Perhaps };
        if self.visits[id] >= visit || depth > DEEPEST {
            return;
        }
        self.visits[id] = visit;
        let scan = &self.context.sources.headers[id].scan;
        let mut edges = self.unit.graph.edges(id).iter();
        let outer = self.conditions.len();
        // For each open `#if`, how many conditions there were before it.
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
                DirectiveKind::Define { name, .. } | DirectiveKind::Undefine { name }
                    if !self.is_forced =>
                {
                    self.found.defined_after.entry(name).or_insert(self.found.list.len());
                }
                DirectiveKind::StatePragma => after_pragma = true,
                DirectiveKind::Include(include) => {
                    let before = self.conditions.len();
                    if after_pragma || scan.nested_includes.contains(&directive.range.start) {
                        self.conditions.push(None);
                    }
                    match edges.next() {
                        Some(&Edge::Header(next)) => self.enter(next, depth + 1),
                        Some(Edge::External(path)) => self.add(include, Some(path)),
                        Some(Edge::Unresolved) if include.angled => self.add(include, None),
                        _ => {}
                    }
                    self.conditions.truncate(before);
                }
                _ => {}
            }
        }
        self.conditions.truncate(outer);
    }

    fn push(&mut self, condition: &str) {
        let text = condition.as_bytes();
        let depends_on_place = Lexer::within(text, 0..text.len()).any(|token| {
            token.kind == TokenKind::Literal || self.context.macros.contains(token.text(text))
        });
        self.conditions.push((!depends_on_place).then(|| condition.to_owned()));
    }

    fn add(&mut self, include: &Include, path: Option<&Utf8PathBuf>) {
        let sources = self.context.sources;
        // A fragment belongs where it is included.
        let is_fragment =
            |path: &Utf8PathBuf| path.extension().is_some_and(|end| !end.starts_with(['h', 'H']));
        let name = path.map_or(include.name.as_str(), |path| path.as_str());
        if self.is_forced
            || self.unconditional.contains(name)
            || sources.is_generated(include)
            || path.is_some_and(is_fragment)
        {
            return;
        }
        let Some(conditions) = self.conditions.iter().cloned().collect::<Option<Vec<_>>>() else {
            return;
        };
        if conditions.is_empty() {
            self.unconditional.insert(name.to_owned());
        }
        // A quoted name may have been found beside its includer, where the main file is not.
        let by_path = path
            .filter(|_| !include.angled)
            .map(|path| Include { name: path.to_string(), angled: false });
        let include = by_path.unwrap_or_else(|| include.clone());
        self.found.list.push(Hoisted { include, conditions, path: path.cloned() });
    }
}

impl Hoisted {
    pub fn text(&self) -> String {
        let open: String =
            self.conditions.iter().map(|condition| format!("#if {condition}\n")).collect();
        format!("{open}#include {}\n{}", self.include, "#endif\n".repeat(self.conditions.len()))
    }
}
