//! Binds the public declarations of a library that a `[[bind]]` names.
//!
//! Nobody has marked these individually, so a declaration that cannot be bound safely gets no
//! warning. It goes on a list that `mirrorc report` shows.

mod callbacks;
mod classes;
mod constants;
mod fields;
mod forms;
mod functions;
mod groups;
mod guesses;
mod operators;
mod pointers;
mod results;
mod rules;
mod selection;
mod typed;

use crate::declare::{KnownType, TypeSource};
use crate::module::Checker;
use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_model::library::{LeftOutKind, LibraryOmission};
use mirrorc_model::parsed::{
    LibraryForm, LibraryName, LibraryType, ParsedHeader, ParsedLibrary, ParsedRecord,
};
use mirrorc_model::{Metadata, ReflectedName, TypeDef, TypeOrigin, keys};
use mirrorc_project::{Bind, BindKey, Project};
use rules::Rules;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// One `[[bind]]` of the module that is being checked.
pub struct LibraryInProgress<'a> {
    bind: &'a Bind,
    parsed: &'a ParsedLibrary,
    header: &'a ParsedHeader,
    rules: Rules<'a>,
    /// The types to bind, by their C++ spelling.
    types: FxHashMap<&'a str, &'a LibraryType>,
    /// The names of the macros that have been bound.
    macros: RefCell<Vec<String>>,
    left_out: RefCell<Vec<LibraryOmission>>,
}

const EXCLUDED: &str = "the project leaves it out";
const TEMPLATE: &str = "it is a template";
const TAINTED: &str = "it depends on a clang error";

impl<'a> LibraryInProgress<'a> {
    fn leave_out(&self, kind: LeftOutKind, name: &LibraryName, reason: impl Into<String>) {
        let (name, span, reason) = (name.qualified.clone(), name.span.clone(), reason.into());
        self.left_out.borrow_mut().push(LibraryOmission { name, kind, span, reason });
    }

    /// Returns a class that is to be bound, with its record.
    fn class(&self, spelling: &str) -> Option<(&'a LibraryType, &'a ParsedRecord)> {
        let ty = *self.types.get(spelling)?;
        let LibraryForm::Class { record, .. } = &ty.form else { return None };
        Some((ty, record))
    }

    /// Returns a name with its qualifiers: the `[[bind]]`'s scope, and then the enclosing classes.
    fn reflected_name(&self, name: &LibraryName) -> String {
        let is_outer = |it: &&LibraryType| {
            name.qualified.strip_prefix(&it.name.qualified)
                == Some(&format!("::{}", name.split().1))
        };
        let outer = name.split().0.and_then(|_| self.parsed.types.iter().find(is_outer));
        let scope = outer.map_or(self.bind.scope.clone(), |it| self.reflected_name(&it.name));
        format!("{scope}::{}", self.rules.own_name(name))
    }
}

impl<'a> Checker<'a, '_> {
    /// Declares the types of the module's libraries. This runs after the marked types are declared,
    /// so that a library does not replace them.
    pub fn declare_libraries(&mut self) {
        for bind in &self.module.binds {
            let path = bind.path.as_str();
            let found = self.parsed.libraries.get(path).zip(self.parsed.headers.get(path));
            let Some((&parsed, &header)) = found else { continue };
            let (types, macros, left_out) = Default::default();
            let mut library = LibraryInProgress {
                bind,
                parsed,
                header,
                rules: Rules::new(bind),
                types,
                macros,
                left_out,
            };
            self.select_types(&mut library);

            let mut scope = Metadata::default();
            [keys::ABSTRACT, keys::NO_COPY].into_iter().for_each(|flag| scope.set_flag(flag));
            let form = TypeSource::Record(&parsed.scope);
            self.declare_from(&library, &bind.scope, &bind.span, form, TypeOrigin::Alias, scope);
            let uses = self.uses_of_classes(&library);
            for ty in &parsed.types {
                self.declare_library_type(&library, ty, &uses);
            }
            self.libraries.push(Rc::new(library));
        }
    }

    fn declare_library_type(
        &mut self,
        library: &LibraryInProgress<'a>,
        ty: &'a LibraryType,
        uses: &classes::ClassUses,
    ) {
        if !ty.spelling().is_some_and(|spelling| library.types.contains_key(spelling)) {
            return;
        }
        let mut metadata = mirrorc_specifiers::metadata(ty.doc.as_deref(), None);
        let form = match &ty.form {
            LibraryForm::Class { record, .. } => {
                self.add_class_specifiers(library, &record.key.spelling, uses, &mut metadata);
                TypeSource::Record(record)
            }
            LibraryForm::Declared { stand_in, .. } => {
                [keys::ABSTRACT, keys::NO_COPY].into_iter().for_each(|it| metadata.set_flag(it));
                TypeSource::Record(stand_in)
            }
            LibraryForm::Enum(read) => {
                if guesses::is_flags(ty.name.split().1) {
                    metadata.set_flag(keys::BIT_MASK);
                }
                TypeSource::Enum(read)
            }
            LibraryForm::Template => return,
        };
        let name = library.reflected_name(&ty.name);
        let is_stand_in = matches!(ty.form, LibraryForm::Class { is_stand_in: true, .. });
        let origin = if is_stand_in { TypeOrigin::Stub } else { TypeOrigin::Alias };
        self.declare_from(library, &name, &ty.name.span, form, origin, metadata);
    }

    fn declare_from(
        &mut self,
        library: &LibraryInProgress<'a>,
        name: &str,
        span: &Span,
        form: TypeSource<'a>,
        origin: TypeOrigin,
        metadata: Metadata,
    ) {
        self.state.add(KnownType {
            name: ReflectedName::new(name),
            spelling: match form {
                TypeSource::Record(record) => &record.key.spelling,
                TypeSource::Enum(read) => &read.spelling,
                TypeSource::Checked(def) => def.cpp.as_str(),
            },
            module: self.id,
            header: Some(library.header),
            span: span.clone(),
            origin,
            public: true,
            metadata,
            form,
            depth: 0,
            listed: [None, None],
        });
    }

    /// Returns the library whose `[[bind]]` has this virtual header.
    pub fn library_at(&self, header: &Utf8Path) -> Option<Rc<LibraryInProgress<'a>>> {
        self.libraries.iter().find(|library| library.bind.path == header).cloned()
    }

    /// Gives a known type of a library its properties and its functions.
    pub fn add_library_members(
        &mut self,
        library: &LibraryInProgress<'a>,
        index: usize,
        built: &mut TypeDef,
    ) {
        let Some((ty, record)) = library.class(built.cpp.as_str()) else { return };
        built.properties = self.library_properties(library, index, ty, record);
        built.statics = self.library_statics(library, ty, record);
        self.add_library_methods(library, ty, record, built);
    }

    /// Warns of patterns that matched nothing. This must run after everything that uses the
    /// patterns.
    pub fn check_bind_rules(&mut self) {
        for library in self.libraries.clone() {
            for rule in library.rules.unused() {
                let what = match rule.key {
                    BindKey::Scriptable => "no class with a virtual function",
                    BindKey::LuauVectors => "no struct of two or three floats",
                    BindKey::ReadOnly | BindKey::Writable => "no field that is bound",
                    _ if rule.parameters.is_empty() => "nothing",
                    _ => "no function with such a parameter",
                };
                let message =
                    format!("this pattern matches {what} in `{}`", library.bind.headers[0]);
                let names = library.parsed.functions.iter().map(|it| &it.name);
                let names = names.chain(library.parsed.types.iter().map(|it| &it.name));
                let help = crate::properties::suggestion(&rule.name, names.map(|it| &*it.local));
                self.report(Code::IdlePattern, &rule.span, message, help);
            }
        }
    }
}

impl LibraryInProgress<'_> {
    pub fn describe(&self) -> mirrorc_model::library::Library {
        mirrorc_model::library::Library {
            includes: self.bind.headers.clone(),
            files: self.parsed.files.iter().map(|path| path.to_string()).collect(),
            macros: self.macros.take(),
            left_out: self.left_out.take(),
        }
    }
}

/// Moves diagnostics from the virtual header of a `[[bind]]`, which is not a file, to that table in
/// the project file.
pub fn place_in_project(project: &Project, diagnostics: &mut [Diagnostic]) {
    for bind in project.modules.iter().flat_map(|module| &module.binds) {
        let spans = diagnostics.iter_mut().filter_map(|it| it.span.as_mut());
        spans.filter(|span| span.file == bind.path).for_each(|span| span.clone_from(&bind.span));
    }
}
