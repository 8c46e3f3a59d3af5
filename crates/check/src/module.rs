//! Checks one module, after those that it depends on.

use crate::declare::{Known, Template};
use crate::{Input, Unit};
use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_model::parsed::{
    Class, CppType, Declared, ParsedHeader, Record, RecordKey, Shape, Taint,
};
use mirrorc_model::{Body, Export, Header, Module, ReflectedName, TypeDef};
use mirrorc_project::ModuleId;
use mirrorc_scan::{HeaderId, MarkerKind};
use mirrorc_specifiers::Specifiers;
use rustc_hash::{FxHashMap, FxHashSet};

/// What the modules so far have given.
#[derive(Default)]
pub struct State<'a> {
    pub modules: Vec<Module>,
    pub types: Vec<TypeDef>,
    pub exports: Vec<Export>,
    pub adapted: std::collections::BTreeMap<String, mirrorc_model::Adapted>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each with the name of what it spoils.
    pub taints: Vec<(String, &'a Taint)>,
    /// Every reflected type, from the moment that it has a name.
    pub known: Vec<Known<'a>>,
    /// Indices into `known`. Modules that cannot see each other may both have an instance.
    pub by_spelling: FxHashMap<&'a str, Vec<usize>>,
    pub by_name: FxHashMap<ReflectedName, usize>,
    pub templates: FxHashMap<&'a str, Vec<Template<'a>>>,
    /// Types, by spelling, that are known not to copy.
    pub uncopyable: FxHashSet<&'a str>,
    pub classes: Vec<&'a Class>,
    pub bodies: Vec<(Body, &'a Span)>,
    /// Classes and templates, by qualified name, whose members an alias reflects.
    pub aliased: FxHashSet<&'a str>,
}

/// The findings of a unit, for looking up.
pub struct Index<'a> {
    pub headers: FxHashMap<&'a str, &'a ParsedHeader>,
    pub records: FxHashMap<&'a RecordKey, &'a Record>,
    pub classes: FxHashMap<&'a str, &'a Class>,
    /// The header of each marked struct, class and enum, by its spelling.
    pub marked: FxHashMap<&'a str, &'a Utf8Path>,
    /// The groups of headers that include one another.
    pub cycles: Vec<Vec<HeaderId>>,
    shapes: FxHashMap<&'a str, &'a Shape>,
}

impl<'a> Index<'a> {
    pub fn new(unit: &Unit<'a>) -> Self {
        let declarations = unit.declarations;
        let headers = declarations.headers.iter();
        let classes = headers.clone().flat_map(|header| &header.classes);
        let types = headers.clone().flat_map(|header| &header.types);
        let marked = types.filter(|marked| !marked.is_alias);
        Self {
            marked: marked.map(|ty| (ty.qualified.as_str(), &*ty.declared.span.file)).collect(),
            headers: headers.map(|header| (header.path.as_str(), header)).collect(),
            records: declarations
                .records
                .iter()
                .rev()
                .map(|record| (&record.key, record))
                .collect(),
            classes: classes.map(|class| (class.qualified.as_str(), class)).collect(),
            cycles: unit.graph.cycles(),
            shapes: declarations.shapes.iter().map(|(name, shape)| (&**name, shape)).collect(),
        }
    }

    pub fn shape(&self, ty: &CppType) -> &'a Shape {
        self.shapes.get(&*ty.spelling).copied().unwrap_or(&Shape::Other)
    }
}

pub struct Checker<'a, 's> {
    pub input: &'a Input<'a>,
    pub id: ModuleId,
    pub module: &'a mirrorc_project::Module,
    pub unit: &'a Unit<'a>,
    pub index: &'a Index<'a>,
    pub state: &'s mut State<'a>,
    /// The header of what is being built, and how many instances lead to it.
    pub user: Option<(&'a ParsedHeader, usize)>,
    /// Each with the index of its type among the known ones.
    pub conditions: Vec<(usize, String, Span)>,
    /// The adaptors of the types that the module uses.
    pub adaptors: FxHashSet<&'a str>,
}

impl<'a, 's> Checker<'a, 's> {
    pub fn new(
        input: &'a Input<'a>,
        id: ModuleId,
        unit: &'a Unit<'a>,
        index: &'a Index<'a>,
        state: &'s mut State<'a>,
    ) -> Self {
        let module = &input.project.modules[id];
        Self {
            input,
            id,
            module,
            unit,
            index,
            state,
            user: None,
            conditions: Vec::new(),
            adaptors: FxHashSet::default(),
        }
    }

    pub fn run(mut self) {
        let (index, first_known, first_type) =
            (self.index, self.state.known.len(), self.state.types.len());
        let paths = self.module.headers.iter();
        let parsed: Vec<_> =
            paths.filter_map(|path| index.headers.get(path.as_str()).copied()).collect();
        self.declare(&parsed);
        for &header in &parsed {
            self.state.diagnostics.extend_from_slice(&header.problems);
            self.check_classes(header);
            self.check_includes(header);
        }
        self.check_macros();
        self.check_fragments();
        self.check_cycles();

        // Building a type or an export makes the instances that it uses known, to be built in turn.
        let mut next = first_known;
        let mut exporting = parsed.iter();
        loop {
            if next < self.state.known.len() {
                let built = self.build(next);
                self.state.types.push(built);
                next += 1;
            } else if let Some(header) = exporting.next() {
                self.exports(header);
            } else {
                break;
            }
        }
        // One type may hold another that was built after it.
        for (offset, index) in (first_known..next).enumerate() {
            let spelling = self.state.known[index].spelling;
            let copyable = self.is_copyable(spelling);
            self.state.types[first_type + offset].copyable = copyable;
            self.state.uncopyable.extend((!copyable).then_some(spelling));
        }
        self.check_conditions();
        self.check_former_type_names();
        self.state.types[first_type..].sort_by(|a, b| a.header.as_str().cmp(b.header.as_str()));
        let module = self.describe();
        self.state.modules.push(module);
    }

    fn describe(&self) -> Module {
        let Input { project, headers, .. } = self.input;
        let ids = self.module.headers.iter().filter_map(|path| headers.find(path));
        let generated = ids.filter(|&id| {
            let is_own = |stem| Some(stem) == headers[id].path.file_stem();
            let mut includes = headers[id].scan.includes();
            headers[id].is_marked()
                || includes.any(|(_, name)| name.generated_stem().is_some_and(is_own))
        });
        let generated = generated.map(|id| {
            let parsed = self.index.headers.get(headers[id].path.as_str());
            let classes = parsed.iter().flat_map(|parsed| &parsed.classes);
            let mut bodies: Vec<_> =
                classes.filter_map(|class| Some(self.body_of(class)?.0)).collect();
            bodies.sort_by_key(|body| body.line);
            let include = (self.input.include_names)(id);
            Header { path: self.input.relative(&headers[id].path), include, bodies }
        });
        let mut adaptors: Vec<_> = self.adaptors.iter().map(|&name| name.to_owned()).collect();
        adaptors.sort();
        Module {
            name: self.module.name.clone(),
            depends: self
                .module
                .depends
                .iter()
                .map(|&id| project.modules[id].name.clone())
                .collect(),
            reference_only: self.module.reference_only,
            shards: self.module.shards,
            export_macro: self.module.export_macro.clone(),
            precompiled_header: self.module.precompiled_header.clone(),
            adaptors,
            unspelled: Vec::new(),
            headers: generated.collect(),
        }
    }

    pub fn sees(&self, module: ModuleId) -> bool {
        module == self.id || self.module.depends.contains(&module)
    }

    pub fn report(&mut self, code: Code, span: &Span, message: String, help: impl Into<String>) {
        self.state.diagnostics.push(Diagnostic::new(code, message).at(span.clone()).help(help));
    }

    /// Notes the clang errors that spoil something, and says whether there are any.
    pub fn is_tainted(&mut self, name: &str, taints: &'a [Taint]) -> bool {
        if !self.module.reference_only {
            self.state.taints.extend(taints.iter().map(|taint| (name.to_owned(), taint)));
        }
        !taints.is_empty()
    }

    pub fn specifiers(
        &mut self,
        marker: MarkerKind,
        declared: &'a Declared,
    ) -> Option<Specifiers<'a>> {
        if declared.doc.as_ref().is_some_and(|doc| doc.contains(char::REPLACEMENT_CHARACTER)) {
            let message = format!(
                "the comment on `{}` is not UTF-8, so its tooltip lacks letters",
                declared.name
            );
            self.report(Code::CommentEncoding, &declared.span, message, "save the header as UTF-8");
        }
        let registry = &self.input.project.settings.specifiers;
        Some(Specifiers::read(
            registry,
            marker,
            declared.marker.as_ref()?,
            &mut self.state.diagnostics,
        ))
    }
}
