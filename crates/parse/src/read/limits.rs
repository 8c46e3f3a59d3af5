//! Rejects a class that would cost libclang or a later stage exponential time or a deep stack.

use super::AstReader;
use super::structure::{bases, element};
use crate::clang::Cursor;
use clang_sys::CXType_Record;
use mirrorc_diagnostics::{Code, Diagnostic};
use rustc_hash::FxHashMap;

/// The limit on the nesting of classes, as bases or as members.
const MAX_DEPTH: usize = 256;
/// The limit on bases and fields at any depth. Each counts once for every path to it.
const MAX_PARTS: usize = 1_000_000;
/// The limit on bases alone, counted in the same way.
const MAX_BASES: usize = 4096;

/// How deeply a class nests, and how many bases and fields it has at any depth.
#[derive(Clone, Copy, Default)]
struct ClassComplexity {
    depth: usize,
    parts: usize,
}

#[derive(Default)]
pub struct ComplexityLimits {
    /// The results so far, by type and by whether fields are counted.
    known: FxHashMap<(usize, bool), ClassComplexity>,
    pub refusal: Option<Box<Diagnostic>>,
}

impl ComplexityLimits {
    fn complexity(&mut self, record: Cursor, with_fields: bool, above: usize) -> ClassComplexity {
        let key = (record.ty().canonical().identity(), with_fields);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let mut complexity = ClassComplexity::default();
        if above > MAX_DEPTH {
            return complexity;
        }
        // Finding the bases of a library's template would load all its members.
        let has_bases = !(with_fields && above > 0 && record.ty().is_instance());
        let bases = has_bases.then(|| bases(record)).into_iter().flatten();
        let fields = with_fields.then(|| record.ty().fields()).into_iter().flatten();
        let fields = fields.map(|field| element(field.ty().canonical()));
        for part in bases.filter_map(|base| base.ty).chain(fields) {
            let inner = Some(part).filter(|part| part.kind() == CXType_Record);
            let inner = inner.and_then(|part| part.declaration());
            let inner = inner.map(|inner| self.complexity(inner, with_fields, above + 1));
            complexity.depth = complexity.depth.max(inner.map_or(0, |inner| inner.depth + 1));
            complexity.parts =
                complexity.parts.saturating_add(inner.map_or(0, |it| it.parts)).saturating_add(1);
        }
        self.known.insert(key, complexity);
        complexity
    }
}

impl<'u> AstReader<'u> {
    /// Records an exceeded limit. The first one fails the job, so nothing more need be read.
    pub(super) fn refuse(&mut self, at: Cursor<'u>, problem: &str, help: &str) {
        let message = format!("`{}` {problem}", at.name());
        let mut refusal = Diagnostic::new(Code::LimitExceeded, message).help(help);
        refusal.span = at.location().map(|location| self.files.span(location));
        self.limits.refusal.get_or_insert(refusal.into());
    }

    pub(super) fn may_read(&mut self, record: Cursor<'u>) -> bool {
        let whole = self.limits.complexity(record, true, 0);
        let lineage = self.limits.complexity(record, false, 0);
        let help = "hold some of its parts through pointers";
        if whole.depth.max(lineage.depth) > MAX_DEPTH {
            let problem = format!("has bases or members more than {MAX_DEPTH} classes deep");
            self.refuse(record, &problem, help);
        } else if lineage.parts > MAX_BASES {
            let problem = format!("has more than {MAX_BASES} ways to its bases");
            self.refuse(record, &problem, "inherit less");
        } else if whole.parts > MAX_PARTS {
            let problem = format!("has more than {MAX_PARTS} fields, with those of its members");
            self.refuse(record, &problem, "make arrays of them, or hold some through pointers");
        }
        self.limits.refusal.is_none()
    }

    /// Reports an error at `at` if any type since the last call was too large to spell.
    pub(super) fn check_spellings(&mut self, at: Cursor<'u>) {
        if let Some(problem) = self.shapes.excess.take() {
            self.refuse(at, &format!("uses a type {problem}"), "wrap a part of it in a struct");
        }
    }
}
