//! Reads the marked declarations from libclang's AST.
//!
//! A translation unit may be parsed whole or in several jobs, and the output must be the same.
//! While a section is read, the reader therefore ignores everything that a later section declares.
//! Anything that later sections can change, such as whether a template has been instantiated, is
//! deferred to the end of the translation unit.

mod constructible;
mod declared_members;
mod deferred;
mod error_owners;
mod files;
mod headers;
mod hidden_bases;
mod hookable;
mod instantiate;
mod library;
mod limits;
mod macros;
mod main_file;
mod members;
mod offsets;
mod owning_fields;
mod pointer_holders;
mod records;
mod shapes;
mod special_members;
mod structure;
mod taint;
mod tokens;
mod unbound_markers;
mod unmarked;
mod uses;
mod variables;

pub use deferred::DeferredRecord;
pub use files::FileTable;
pub use macros::MacroCandidates;
pub use main_file::{Epilogue, MainFile};

use crate::clang::{ClangType, Cursor, TranslationUnit};
use crate::pragma_stacks;
use crate::{EarlierSections, EnteredFile, InMemoryFile, ParseOutput};
use mirrorc_model::parsed::{Declarations, RecordKey};
use rustc_hash::{FxHashMap, FxHashSet};
use shapes::ShapeTable;
use taint::TaintAnalysis;

/// Converts the AST of one parse to a [`ParseOutput`].
pub struct AstReader<'u> {
    main: &'u MainFile,
    files: FileTable<'u>,
    entered: Vec<EnteredFile>,
    /// The declarations at the top level, by the path of their file.
    top_level: FxHashMap<String, Vec<Cursor<'u>>>,
    taint_analysis: TaintAnalysis<'u>,
    shapes: ShapeTable,
    limits: limits::ComplexityLimits,
    declared: declared_members::DeclaredByClass<'u>,
    found: Declarations,
    read: FxHashSet<RecordKey>,
    /// The qualified names of the marked class templates so far.
    templates: FxHashSet<String>,
    /// The types of the members that were read since the last search for template instances.
    used: Vec<ClangType<'u>>,
    deferred: deferred::DeferredRecords<'u>,
    /// Maps a function's first declaration to its last one in the header that is being read.
    redeclared: FxHashMap<Cursor<'u>, Cursor<'u>>,
}

impl<'u> AstReader<'u> {
    pub fn new(
        unit: &'u TranslationUnit,
        supplied: &'u [InMemoryFile<'u>],
        context: &'u EarlierSections,
        main: &'u MainFile,
    ) -> Self {
        let mut files = FileTable::new(unit, supplied, context);
        let entered = files.enter(main);
        let mut top_level: FxHashMap<String, Vec<_>> = FxHashMap::default();
        unit.root().visit(|cursor| {
            if let Some(location) = cursor.is_declaration().then(|| cursor.location()).flatten() {
                let file = files.get(location.file);
                match top_level.get_mut(file.path.as_str()) {
                    Some(cursors) => cursors.push(cursor),
                    None => _ = top_level.insert(file.path.to_string(), vec![cursor]),
                }
            }
            false
        });
        let mut reader = Self {
            main,
            files,
            entered,
            top_level,
            taint_analysis: TaintAnalysis::default(),
            shapes: ShapeTable::default(),
            limits: limits::ComplexityLimits::default(),
            declared: Default::default(),
            found: Declarations::default(),
            read: FxHashSet::default(),
            templates: context.templates.iter().cloned().collect(),
            used: Vec::new(),
            redeclared: FxHashMap::default(),
            deferred: deferred::DeferredRecords::new(&context.deferred),
        };
        reader.read_errors(unit);
        reader.taint_analysis =
            TaintAnalysis::new(context.errors.iter().chain(&reader.found.errors), &reader.files);
        reader
    }

    pub fn finish(mut self) -> mirrorc_diagnostics::Result<ParseOutput> {
        self.limits.refusal.take().map_or(Ok(()), Err)?;
        let last = self.top_level.get(&self.main.path).and_then(|cursors| cursors.last());
        let counter = last.and_then(|last| last.children().pop());
        let counter = counter.filter(|counter| counter.name().starts_with(main_file::COUNTER));
        self.found.shapes = self.shapes.into_table();
        Ok(ParseOutput {
            declarations: self.found,
            entered: self.entered,
            pops_an_empty_stack: pragma_stacks::may_pop_an_empty_stack(self.files.unit),
            deferred: self.deferred.into_list(),
            counter: counter.map_or(0, |counter| counter.enumerator_value(true) as usize),
        })
    }
}
