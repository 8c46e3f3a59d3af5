//! Checks one module, after those that it depends on.

use crate::checked_module::{CheckedModule, MarkedTemplate, ModelPart, ModuleFacts};
use crate::declare::{KnownType, TypeSource};
use crate::library::LibraryInProgress;
use crate::{CheckInput, ParsedUnit};
use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_model::parsed::{
    CppType, DeclarationInfo, ParsedClass, ParsedHeader, ParsedLibrary, ParsedRecord, RecordKey,
    Shape, Taint,
};
use mirrorc_model::{Adapted, Export, Header, Module, OwnCsharp, ReflectedName, TypeDef};
use mirrorc_project::ModuleId;
use mirrorc_scan::{DirectiveKind, HeaderId, MarkerKind};
use mirrorc_specifiers::Specifiers;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The types of all modules so far, and the diagnostics of the module that is being checked.
#[derive(Default)]
pub struct CheckState<'a> {
    /// Every reflected type, from the moment that it has a name.
    pub known: Vec<KnownType<'a>>,
    /// Indices into `known`. Modules that cannot see each other may both have an instance.
    pub by_spelling: FxHashMap<&'a str, Vec<usize>>,
    pub by_name: FxHashMap<ReflectedName, Vec<usize>>,
    /// By qualified name, each with its module.
    pub templates: FxHashMap<&'a str, Vec<(ModuleId, MarkedTemplate)>>,
    /// Each taint, with the name of the declaration that it affects.
    pub taints: Vec<(String, &'a Taint)>,
    /// Name clashes, which may involve a module that this one does not depend on. They are not
    /// cached, so every run finds them again.
    pub project_wide: Vec<Diagnostic>,
    /// The diagnostics of the module that is being checked.
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> CheckState<'a> {
    /// Makes the types of a module known without checking it.
    pub fn restore(&mut self, module: ModuleId, kept: &'a CheckedModule) {
        for template in &kept.facts.templates {
            self.templates.entry(&template.qualified).or_default().push((module, template.clone()));
        }
        for def in &kept.part.types {
            self.add(KnownType::checked(module, def));
        }
    }

    /// Replaces the types from `first` on with what [`Self::restore`] would add, so that later
    /// modules see the same whether or not this one came from the cache.
    pub fn finish_module(&mut self, first: usize, checked: &'a CheckedModule) {
        for (known, def) in self.known[first..].iter_mut().zip(&checked.part.types) {
            *known = KnownType::checked(known.module, def);
        }
    }
}

/// Returns the module's headers that have markers or include their generated header.
pub fn generated_headers<'a>(
    input: &CheckInput<'a>,
    module: &'a mirrorc_project::ProjectModule,
) -> impl Iterator<Item = HeaderId> + use<'a> {
    let headers = input.headers;
    module.headers.iter().filter_map(|path| headers.find(path)).filter(|&id| {
        let is_own = |stem| Some(stem) == headers[id].path.file_stem();
        let mut includes = headers[id].scan.includes();
        headers[id].is_reflected()
            || includes.any(|(_, name)| name.generated_stem().is_some_and(is_own))
    })
}

/// The declarations of a translation unit, indexed for lookup.
pub struct DeclarationLookup<'a> {
    pub headers: FxHashMap<&'a str, &'a ParsedHeader>,
    pub records: FxHashMap<&'a RecordKey, &'a ParsedRecord>,
    pub classes: FxHashMap<&'a str, &'a ParsedClass>,
    /// The header of each marked struct, class and enum, by its spelling.
    pub marked: FxHashMap<&'a str, &'a Utf8Path>,
    /// The groups of headers that include one another.
    pub cycles: Vec<Vec<HeaderId>>,
    /// The bound libraries, by the path of the virtual header of each `[[bind]]`.
    pub libraries: FxHashMap<&'a str, &'a ParsedLibrary>,
    shapes: FxHashMap<&'a str, &'a Shape>,
}

impl<'a> DeclarationLookup<'a> {
    /// Indexes `unit`, together with those of `units` that contain the libraries which its modules
    /// bind.
    pub fn new(unit: &ParsedUnit<'a>, units: &[ParsedUnit<'a>]) -> Self {
        let is_its_library = |other: &&ParsedUnit| {
            !other.declarations.libraries.is_empty()
                && other.modules.iter().all(|id| unit.modules.contains(id))
        };
        let libraries = units.iter().filter(is_its_library).map(|other| other.declarations);
        // If two declarations have the same key, the later one wins.
        let all: Vec<_> = libraries.chain([unit.declarations]).collect();
        let headers = all.iter().flat_map(|it| &it.headers);
        let classes = headers.clone().flat_map(|header| &header.classes);
        let types = headers.clone().flat_map(|header| &header.types);
        let marked = types.filter(|marked| !marked.is_alias);
        let records = all.iter().flat_map(|it| it.records.iter().rev());
        let shapes = all.iter().flat_map(|it| &it.shapes);
        let libraries = all.iter().flat_map(|it| &it.libraries);
        Self {
            marked: marked.map(|ty| (ty.qualified.as_str(), &*ty.declared.span.file)).collect(),
            headers: headers.map(|header| (header.path.as_str(), header)).collect(),
            records: records.map(|record| (&record.key, record)).collect(),
            classes: classes.map(|class| (class.qualified.as_str(), class)).collect(),
            cycles: unit.graph.cycles(),
            libraries: libraries.map(|library| (library.path.as_str(), library)).collect(),
            shapes: shapes.map(|(name, shape)| (&**name, shape)).collect(),
        }
    }

    /// Returns the records of the direct public bases.
    pub fn bases_of(&self, record: &ParsedRecord) -> impl Iterator<Item = &'a ParsedRecord> {
        record.bases.iter().filter_map(|base| self.records.get(&base.key).copied())
    }

    pub fn shape(&self, ty: &CppType) -> &'a Shape {
        self.shapes.get(&*ty.spelling).copied().unwrap_or(&Shape::Other)
    }
}

pub struct Checker<'a, 's> {
    pub input: &'a CheckInput<'a>,
    pub id: ModuleId,
    pub module: &'a mirrorc_project::ProjectModule,
    pub unit: &'a ParsedUnit<'a>,
    pub parsed: &'a DeclarationLookup<'a>,
    pub state: &'s mut CheckState<'a>,
    /// The header of the declaration that is being built, and that declaration's
    /// [`KnownType::depth`].
    pub current_header: Option<(&'a ParsedHeader, usize)>,
    /// The `EditCondition`s to check, each with the index of its known type.
    pub conditions: Vec<(usize, String, Span)>,
    /// The adaptors of the types that the module uses.
    pub adaptors: FxHashSet<&'a str>,
    /// The index of the module's first type among the known ones.
    first_type: usize,
    /// The module's types that have been built so far.
    pub types: Vec<TypeDef>,
    pub exports: Vec<Export>,
    pub adapted: BTreeMap<String, Adapted>,
    pub facts: ModuleFacts,
    /// The spellings of the module's types that cannot be copied.
    pub uncopyable: FxHashSet<&'a str>,
    pub libraries: Vec<Rc<LibraryInProgress<'a>>>,
}

impl<'a, 's> Checker<'a, 's> {
    pub fn new(
        input: &'a CheckInput<'a>,
        id: ModuleId,
        unit: &'a ParsedUnit<'a>,
        parsed: &'a DeclarationLookup<'a>,
        state: &'s mut CheckState<'a>,
    ) -> Self {
        let module = &input.project.modules[id];
        Self {
            input,
            id,
            module,
            unit,
            parsed,
            first_type: state.known.len(),
            state,
            current_header: None,
            conditions: Vec::new(),
            adaptors: FxHashSet::default(),
            types: Vec::new(),
            exports: Vec::new(),
            adapted: BTreeMap::new(),
            facts: ModuleFacts::default(),
            uncopyable: FxHashSet::default(),
            libraries: Vec::new(),
        }
    }

    pub fn run(mut self) -> CheckedModule {
        let paths = self.module.headers.iter();
        let parsed: Vec<_> =
            paths.filter_map(|path| self.parsed.headers.get(path.as_str()).copied()).collect();
        self.declare(&parsed);
        self.declare_libraries();
        for &header in &parsed {
            self.state.diagnostics.extend_from_slice(&header.problems);
            self.check_classes(header);
            self.check_includes(header);
        }
        self.check_macros();
        self.check_assumed_macro();
        self.check_fragments();
        self.check_cycles();
        self.check_shared_types();

        // Building a type or an export registers the template instances that it uses. The loop then
        // builds those too.
        let mut next = self.first_type;
        let mut exporting = parsed.iter();
        loop {
            if next < self.state.known.len() {
                let built = self.build(next);
                self.types.push(built);
                next += 1;
            } else if let Some(header) = exporting.next() {
                self.exports(header);
                self.export_variables(header);
                self.library_exports(header);
            } else {
                break;
            }
        }
        // This needs a second pass, because a type may contain one that was built after it.
        for place in 0..self.types.len() {
            let spelling = self.state.known[self.first_type + place].spelling;
            let copyable = self.is_copyable(spelling);
            self.types[place].copyable = copyable;
            self.uncopyable.extend((!copyable).then_some(spelling));
        }
        self.check_conditions();
        self.check_renamed_overrides();
        self.check_shared_pointers();
        self.check_bind_rules();

        let module = self.describe();
        let Self { types, exports, adapted, mut facts, state, .. } = self;
        facts.diagnostics = std::mem::take(&mut state.diagnostics);
        CheckedModule { part: ModelPart { module, types, exports, adapted }, facts }
    }

    /// Returns the definition of a type that this module can see, if it has been built.
    pub fn built(&self, name: &ReflectedName) -> Option<&TypeDef> {
        let index = self.named(name)?;
        match self.state.known[index].form {
            TypeSource::Checked(def) => Some(def),
            TypeSource::Record(_) | TypeSource::Enum(_) => self.types.get(index - self.first_type),
        }
    }

    fn describe(&self) -> Module {
        let CheckInput { project, headers, .. } = self.input;
        let generated = generated_headers(self.input, self.module).map(|id| {
            let parsed = self.parsed.headers.get(headers[id].path.as_str());
            let classes = parsed.iter().flat_map(|parsed| &parsed.classes);
            let mut bodies: Vec<_> =
                classes.filter_map(|class| Some(self.body_of(class)?.0)).collect();
            bodies.sort_by_key(|body| body.line);
            let directives = headers[id].scan.directives.iter();
            let undefined_macros = directives.filter_map(|directive| match &directive.kind {
                DirectiveKind::Undefine { name } => Some(name.to_string()),
                _ => None,
            });
            Header {
                path: self.input.relative(&headers[id].path),
                include: String::new(),
                bodies,
                undefined_macros: undefined_macros.collect(),
                library: self.library_at(&headers[id].path).map(|library| library.describe()),
            }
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
            own_csharp: self.own_csharp(),
            unspelled: Vec::new(),
            headers: generated.collect(),
        }
    }

    fn own_csharp(&self) -> Option<OwnCsharp> {
        let shared = self.input.project.out.join("CSharpBindings");
        if !self.module.csharp_types_dir.starts_with(&shared) {
            return Some(OwnCsharp::All);
        }
        (!self.module.csharp_dir.starts_with(&shared)).then_some(OwnCsharp::Exports)
    }

    pub fn sees(&self, module: ModuleId) -> bool {
        module == self.id || self.module.depends.contains(&module)
    }

    pub fn report(&mut self, code: Code, span: &Span, message: String, help: impl Into<String>) {
        self.state.diagnostics.push(Diagnostic::new(code, message).at(span.clone()).help(help));
    }

    /// Records the clang errors that taint the declaration `name`, and returns whether there are
    /// any.
    pub fn is_tainted(&mut self, name: &str, taints: &'a [Taint]) -> bool {
        if !self.module.reference_only {
            self.state.taints.extend(taints.iter().map(|taint| (name.to_owned(), taint)));
        }
        !taints.is_empty()
    }

    pub fn specifiers(
        &mut self,
        marker: MarkerKind,
        declared: &'a DeclarationInfo,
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
