//! Reads the marked declarations from libclang's AST.
//!
//! A translation unit may be parsed whole or in several jobs, and the output must be the same.
//! While a section is read, the reader therefore ignores everything that a later section declares.
//! Anything that later sections can change, such as whether a template has been instantiated, is
//! deferred to the end of the translation unit.

mod blame;
mod constructible;
mod declared_members;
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
mod reach;
mod records;
mod shapes;
mod source;
mod special_members;
mod strays;
mod structure;
mod unmarked;
mod uses;
mod variables;
mod wanted;

pub use files::Files;
pub use macros::Macros;
pub use main_file::{Ending, MainFile};
pub use wanted::Want;

use crate::clang::{Cursor, TranslationUnit, Type};
use crate::pushed_state;
use crate::{EarlierSteps, Entered, Findings, Supplied};
use mirrorc_model::parsed::{Declarations, RecordKey};
use reach::Reach;
use rustc_hash::{FxHashMap, FxHashSet};
use shapes::Shapes;

pub struct Reader<'u> {
    main: &'u MainFile,
    files: Files<'u>,
    entered: Vec<Entered>,
    /// The declarations at the top level, by the path of their file.
    top_level: FxHashMap<String, Vec<Cursor<'u>>>,
    reach: Reach<'u>,
    shapes: Shapes,
    limits: limits::Limits,
    declared: declared_members::DeclaredByClass<'u>,
    found: Declarations,
    read: FxHashSet<RecordKey>,
    /// The qualified names of the marked class templates so far.
    templates: FxHashSet<String>,
    /// The types of the members that were read since the last search for template instances.
    used: Vec<Type<'u>>,
    wanted: wanted::Wanted<'u>,
    /// Maps a function's first declaration to its last one in the header that is being read.
    redeclared: FxHashMap<Cursor<'u>, Cursor<'u>>,
}

impl<'u> Reader<'u> {
    pub fn new(
        unit: &'u TranslationUnit,
        supplied: &'u [Supplied<'u>],
        context: &'u EarlierSteps,
        main: &'u MainFile,
    ) -> Self {
        let mut files = Files::new(unit, supplied, context);
        let entered = files.enter(main);
        let mut top_level: FxHashMap<String, Vec<_>> = FxHashMap::default();
        unit.root().visit(|cursor| {
            if let Some(place) = cursor.is_declaration().then(|| cursor.place()).flatten() {
                let file = files.get(place.file);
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
            reach: Reach::default(),
            shapes: Shapes::default(),
            limits: limits::Limits::default(),
            declared: Default::default(),
            found: Declarations::default(),
            read: FxHashSet::default(),
            templates: context.templates.iter().cloned().collect(),
            used: Vec::new(),
            redeclared: FxHashMap::default(),
            wanted: wanted::Wanted::new(&context.wanted),
        };
        reader.read_errors(unit);
        reader.reach = Reach::new(context.errors.iter().chain(&reader.found.errors), &reader.files);
        reader
    }

    pub fn finish(mut self) -> mirrorc_diagnostics::Result<Findings> {
        self.limits.refusal.take().map_or(Ok(()), Err)?;
        let last = self.top_level.get(&self.main.path).and_then(|cursors| cursors.last());
        let counter = last.and_then(|last| last.children().pop());
        let counter = counter.filter(|counter| counter.name().starts_with(main_file::COUNTER));
        self.found.shapes = self.shapes.into_table();
        Ok(Findings {
            declarations: self.found,
            entered: self.entered,
            pops_an_empty_stack: pushed_state::may_pop_an_empty_stack(self.files.unit),
            wanted: self.wanted.into_list(),
            counter: counter.map_or(0, |counter| counter.enumerator_value(true) as usize),
        })
    }
}
