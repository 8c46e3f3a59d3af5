//! Rejects a class that would cost libclang or a later stage exponential time or a deep stack.

use super::Reader;
use super::structure::{bases, element};
use crate::clang::Cursor;
use clang_sys::CXType_Record;
use mirrorc_diagnostics::{Code, Diagnostic};
use rustc_hash::FxHashMap;

/// The limit on the nesting of classes, as bases or as members.
const MOST_DEPTH: usize = 256;
/// The limit on bases and fields at any depth. Each counts once for every path to it.
const MOST_PARTS: usize = 1_000_000;
/// The limit on bases alone, counted in the same way.
const MOST_BASES: usize = 4096;

#[derive(Clone, Copy, Default)]
struct Bulk {
    depth: usize,
    parts: usize,
}

#[derive(Default)]
pub struct Limits {
    /// The results so far, by type and by whether fields are counted.
    known: FxHashMap<(usize, bool), Bulk>,
    pub refusal: Option<Box<Diagnostic>>,
}

impl Limits {
    fn bulk(&mut self, record: Cursor, with_fields: bool, above: usize) -> Bulk {
        let key = (record.ty().canonical().identity(), with_fields);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let mut bulk = Bulk::default();
        if above > MOST_DEPTH {
            return bulk;
        }
        // Finding the bases of a library's template would load all its members.
        let has_bases = !(with_fields && above > 0 && record.ty().is_instance());
        let bases = has_bases.then(|| bases(record)).into_iter().flatten();
        let fields = with_fields.then(|| record.ty().fields()).into_iter().flatten();
        let fields = fields.map(|field| element(field.ty().canonical()));
        for part in bases.filter_map(|base| base.ty).chain(fields) {
            let inner = Some(part).filter(|part| part.kind() == CXType_Record);
            let inner = inner.and_then(|part| part.declaration());
            let inner = inner.map(|inner| self.bulk(inner, with_fields, above + 1));
            bulk.depth = bulk.depth.max(inner.map_or(0, |inner| inner.depth + 1));
            bulk.parts =
                bulk.parts.saturating_add(inner.map_or(0, |it| it.parts)).saturating_add(1);
        }
        self.known.insert(key, bulk);
        bulk
    }
}

impl<'u> Reader<'u> {
    /// Records an exceeded limit. The first one fails the job, so nothing more need be read.
    pub(super) fn refuse(&mut self, at: Cursor<'u>, problem: &str, help: &str) {
        let message = format!("`{}` {problem}", at.name());
        let mut refusal = Diagnostic::new(Code::LimitExceeded, message).help(help);
        refusal.span = at.place().map(|place| self.files.span(place));
        self.limits.refusal.get_or_insert(refusal.into());
    }

    pub(super) fn may_read(&mut self, record: Cursor<'u>) -> bool {
        let whole = self.limits.bulk(record, true, 0);
        let lineage = self.limits.bulk(record, false, 0);
        let help = "hold some of its parts through pointers";
        if whole.depth.max(lineage.depth) > MOST_DEPTH {
            let problem = format!("has bases or members more than {MOST_DEPTH} classes deep");
            self.refuse(record, &problem, help);
        } else if lineage.parts > MOST_BASES {
            let problem = format!("has more than {MOST_BASES} ways to its bases");
            self.refuse(record, &problem, "inherit less");
        } else if whole.parts > MOST_PARTS {
            let problem = format!("has more than {MOST_PARTS} fields, with those of its members");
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
