//! Reads every public declaration of the library that a `[[bind]]` names.
//!
//! Such a library has its own translation unit, and is read after the last section.

use super::deferred::undefined;
use super::variables::is_unnamed_enum;
use super::{AstReader, MacroCandidates};
use crate::clang::Cursor;
use camino::{Utf8Path, Utf8PathBuf};
use clang_sys::*;
use mirrorc_model::library::{opaque_class, scope_tag};
use mirrorc_model::parsed::{
    LibraryForm, LibraryFunction, LibraryName, LibraryType, LibraryVariable, ParsedLibrary,
    ParsedRecord, RecordKey, Selection,
};
use mirrorc_scan::{Scan, normalize};
use rustc_hash::FxHashSet;

/// The name of a special alias. A struct that has it describes the fields and constructors of the
/// aliased class.
const STANDS_FOR: &str = "MirrorcStandsFor";

/// The state while one library is walked.
struct LibraryWalk<'u> {
    /// The normalised paths of the library's headers.
    files: Vec<Utf8PathBuf>,
    /// The first declaration of everything that has been read.
    seen: FxHashSet<Cursor<'u>>,
    macros: MacroCandidates,
    found: ParsedLibrary,
}

impl<'u> AstReader<'u> {
    /// Reads the library that the header at `path` includes. Returns the macros that may be
    /// constants, which only another parse can confirm.
    pub fn read_library(&mut self, path: &Utf8Path) -> MacroCandidates {
        self.taint_analysis.begin_section(usize::MAX);
        let top_level = self.files.unit.root().children();
        let scope = opaque_record(&scope_tag(path.file_stem().unwrap_or_default()));
        let mut macros = MacroCandidates::default();
        let mut walk = LibraryWalk {
            files: self.library_files(path, &top_level, &mut macros),
            seen: FxHashSet::default(),
            macros,
            found: ParsedLibrary::new(path.to_owned(), scope),
        };
        self.find_redeclarations(&top_level);
        self.walk_library(&mut walk, top_level);
        self.redeclared.clear();
        self.found.libraries.push(walk.found);
        walk.macros
    }

    /// Returns the library's headers. They are those that the project names, and those that these
    /// include in quotes or by a name that starts with the library's own folder.
    fn library_files(
        &self,
        path: &Utf8Path,
        top_level: &[Cursor<'u>],
        macros: &mut MacroCandidates,
    ) -> Vec<Utf8PathBuf> {
        let is_named = |it: &&Cursor<'u>| {
            it.kind() == CXCursor_InclusionDirective
                && it.location().is_some_and(|location| self.files.get(location.file).path == path)
        };
        let mut files = Vec::new();
        for directive in top_level.iter().filter(is_named) {
            let Some(header) = directive.included_file() else { continue };
            let (name, header) = (directive.name(), self.files.get(header));
            let folder = name.split_once('/').map(|(folder, _)| format!("{folder}/"));
            let base = header.path.ancestors().nth(name.split('/').count()).map(Utf8Path::to_owned);

            let mut pending = vec![header];
            while let Some(file) = pending.pop() {
                let path = normalize(&file.path);
                if files.contains(&path) {
                    continue;
                }
                files.push(path);
                let text = self.files.text(&file);
                let scan = Scan::new(text);
                macros.add_defined(&file.path, text, &scan);
                for (_, include) in scan.includes() {
                    let beside = (!include.angled).then(|| file.path.with_file_name(&include.name));
                    let is_own = folder.as_ref().is_some_and(|it| include.name.starts_with(it));
                    let below = base.as_ref().filter(|_| is_own).map(|it| it.join(&include.name));
                    let mut locations = beside.into_iter().chain(below);
                    let found =
                        locations.find_map(|location| self.files.unit.file(location.as_str()));
                    pending.extend(found.map(|found| self.files.get(found)));
                }
            }
        }
        files
    }

    fn walk_library(&mut self, walk: &mut LibraryWalk<'u>, scope: Vec<Cursor<'u>>) {
        for cursor in scope.into_iter().filter(|cursor| cursor.is_declaration()) {
            if cursor.is_namespace_like() {
                if cursor.kind() == CXCursor_LinkageSpec || !cursor.is_unnamed() {
                    self.walk_library(walk, cursor.children());
                }
                continue;
            }
            let Some(file) = cursor.location().map(|location| self.files.get(location.file)) else {
                continue;
            };
            if !walk.found.files.contains(&file.path) {
                if !walk.files.contains(&normalize(&file.path)) {
                    continue;
                }
                walk.found.files.push(file.path.clone());
            }
            // A class that is defined is read at its definition.
            let is_type = cursor.is_class_like() || cursor.kind() == CXCursor_EnumDecl;
            let is_forward = is_type && cursor.definition().is_some_and(|it| it != cursor);
            if !is_forward && is_public(cursor) && walk.seen.insert(cursor.first_declaration()) {
                self.read_declaration(walk, cursor);
            }
        }
    }

    fn read_declaration(&mut self, walk: &mut LibraryWalk<'u>, cursor: Cursor<'u>) {
        let Some(name) = self.library_name(cursor) else { return };
        let ty = cursor.ty().canonical();
        let form = match cursor.kind() {
            CXCursor_FunctionDecl => {
                let method = self.method(cursor, cursor, None);
                let has_macro = walk.macros.with_parameters.contains(&name.local);
                let function = method.map(|method| LibraryFunction { name, method, has_macro });
                return walk.found.functions.extend(function);
            }
            CXCursor_FunctionTemplate => return walk.found.function_templates.push(name),
            CXCursor_ClassTemplate => LibraryForm::Template,
            _ if cursor.kind() == CXCursor_VarDecl || is_unnamed_enum(cursor) => {
                return self.read_variables(walk, cursor);
            }
            _ if cursor.is_unnamed() || ty.is_instance() => return,
            CXCursor_EnumDecl => match self.read_enum(ty) {
                Some(read) => LibraryForm::Enum(read),
                None => return,
            },
            _ if !cursor.is_record() => return,
            _ if cursor.is_definition() => self.library_class(cursor),
            _ => LibraryForm::Declared {
                spelling: ty.spelling(),
                stand_in: opaque_record(&ty.spelling()).into(),
            },
        };
        let has_members = matches!(form, LibraryForm::Class { .. });
        let doc = self.declared(cursor, None).and_then(|declared| declared.doc);
        walk.found.types.push(LibraryType { name, doc, form });
        if has_members {
            self.walk_library(walk, cursor.children());
        }
    }

    /// Reads variables at namespace scope. Static fields are read with their class.
    fn read_variables(&mut self, walk: &mut LibraryWalk<'u>, cursor: Cursor<'u>) {
        if cursor.parent().is_some_and(|parent| parent.is_record()) {
            return;
        }
        let variables = self.variables(cursor, None);
        let qualified = cursor.qualified_name();
        let scopes = qualified.strip_suffix(&cursor.name()).unwrap_or_default();
        for mut variable in variables {
            variable.declared.taints = self.taints(cursor);
            let (local, span) = (variable.declared.name.clone(), variable.declared.span.clone());
            let name = LibraryName { qualified: format!("{scopes}{local}"), local, span };
            walk.found.variables.push(LibraryVariable { name, variable, is_macro: false });
        }
    }

    fn library_class(&mut self, class: Cursor<'u>) -> LibraryForm {
        let key = self.key(class.ty(), Selection { all_fields: true, ..Selection::MARKED });
        let mut record = self.record(class, key, None);

        let members = class.children();
        let described = members.iter().find(|it| it.is_alias() && it.name() == STANDS_FOR);
        if let Some(alias) = described {
            record.key = self.key(alias.aliased(), record.key.selection);
        }

        // Scripts copy an object with `Clone`, and never move or assign one through a function.
        let copies_or_moves = |it: &&Cursor| {
            it.is_copy_constructor()
                || it.is_move_constructor()
                || it.is_copy_assignment()
                || it.is_move_assignment()
        };
        let special: Vec<_> =
            members.iter().filter(copies_or_moves).map(|it| it.location()).collect();
        let methods =
            members.iter().filter(|it| it.is_method() && !special.contains(&it.location()));
        record.methods = methods.filter_map(|&it| self.method(it, it, None)).collect();
        record.cannot_be_a_base = super::structure::cannot_be_a_base(class);

        let is_union = |it: &Cursor| it.kind() == CXCursor_UnionDecl;
        let has_union =
            is_union(&class) || members.iter().any(|it| is_union(it) && it.is_anonymous_member());
        let has_destructor =
            members.iter().any(|it| it.kind() == CXCursor_Destructor && !it.is_defaulted());
        LibraryForm::Class {
            record: record.into(),
            has_union,
            has_destructor,
            is_stand_in: described.is_some(),
        }
    }

    fn library_name(&self, cursor: Cursor<'u>) -> Option<LibraryName> {
        let scopes = cursor.enclosing_scopes();
        let classes = scopes.take_while(|scope| scope.is_record());
        let own = self.name_in_source(cursor);
        let local = classes.fold(own.clone(), |name, class| format!("{}::{name}", class.name()));
        let compiled = cursor.qualified_name();
        let scopes = compiled.strip_suffix(&cursor.name())?;
        let span = self.files.span(cursor.location()?);
        Some(LibraryName { qualified: format!("{scopes}{own}"), local, span })
    }
}

/// Returns whether a declaration and its enclosing classes are public. A definition outside its
/// class has the access level of its declaration.
fn is_public(cursor: Cursor) -> bool {
    cursor.is_publicly_accessible()
        && cursor.parent().is_none_or(|parent| !parent.is_class_template())
}

fn opaque_record(spelling: &str) -> ParsedRecord {
    let key = RecordKey { spelling: opaque_class(spelling), selection: Selection::default() };
    ParsedRecord { layout: Ok((1, 1)), constructible: false, ..undefined(key, None) }
}
