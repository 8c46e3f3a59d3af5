//! Walks each marked header, and binds its markers to declarations.

use super::AstReader;
use super::instantiate::listed_arguments;
use super::structure::is_polymorphic;
use super::tokens::{MarkerBinder, TokenizedFile};
use super::unbound_markers::{MarkerState, noun, unbound_markers};
use super::variables::{is_getter, is_unnamed_enum};
use crate::clang::Cursor;
use clang_sys::*;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_model::parsed::{
    ExportedVariable, MarkedType, ParsedClass, ParsedExport, ParsedHeader, Selection, TypeForm,
};
use mirrorc_model::{Access, GeneratedBody};
use mirrorc_scan::MarkerKind;

/// The state while one header is walked.
struct HeaderWalk<'s, 'u> {
    source: &'s TokenizedFile<'u>,
    header: ParsedHeader,
    /// The state of each marker in `source`.
    states: Vec<MarkerState>,
}

impl<'u> AstReader<'u> {
    pub fn read_headers(&mut self) {
        let entered = self.entered.clone();
        for section in entered.chunk_by(|a, b| a.section == b.section) {
            self.taint_analysis.begin_section(section[0].section);
            for entered in section {
                let file = self.files.unit.file(entered.path.as_str()).map(|f| self.files.get(f));
                if let Some(file) = file.filter(|file| file.is_marked()) {
                    let source = self.files.source(&file);
                    self.read_header(&source);
                }
            }
            self.defer_instances(0);
        }
    }

    fn read_header(&mut self, source: &TokenizedFile<'u>) {
        let header = ParsedHeader {
            path: source.path.clone(),
            inactive: source.inactive.clone(),
            ..ParsedHeader::default()
        };
        let mut walk = HeaderWalk {
            source,
            header,
            states: vec![MarkerState::Unclaimed; source.markers.len()],
        };
        let top_level = self.top_level.get(source.path.as_str()).cloned().unwrap_or_default();
        self.find_redeclarations(&top_level);
        self.walk_scope(&mut walk, top_level, None);
        self.redeclared.clear();
        walk.header.problems.extend(unbound_markers(source, &walk.states));
        self.found.headers.push(walk.header);
    }

    /// Records the last declaration of each function, which may add default arguments.
    pub(super) fn find_redeclarations(&mut self, scope: &[Cursor<'u>]) {
        for &cursor in scope {
            if cursor.is_namespace_like() {
                self.find_redeclarations(&cursor.children());
            } else if cursor.is_function_like() && cursor.first_declaration() != cursor {
                self.redeclared.insert(cursor.first_declaration(), cursor);
            }
        }
    }

    /// Binds the markers in one scope. If the scope is a class, `class` is its index in the header.
    fn walk_scope(
        &mut self,
        walk: &mut HeaderWalk<'_, 'u>,
        scope: Vec<Cursor<'u>>,
        class: Option<usize>,
    ) {
        let mut binder = MarkerBinder::default();
        for cursor in scope {
            if !cursor.is_declaration() || cursor.kind() == CXCursor_CXXAccessSpecifier {
                continue;
            }
            let Some((location, extent)) = cursor.location().zip(cursor.extent()) else { continue };
            let is_empty = walk.source.text.get(location.offset) == Some(&b';');
            if is_empty || self.files.get(location.file).path != walk.source.path {
                continue;
            }
            // `struct Foo* p;` also declares `Foo`, which must not take the marker of `p`.
            let is_type = cursor.is_class_like() || cursor.kind() == CXCursor_EnumDecl;
            let is_forward = is_type && !cursor.is_definition();
            let binder = if is_forward { &mut MarkerBinder::default() } else { &mut binder };
            let marker = binder.claim(walk.source, extent.start, location.offset);
            let bound = marker.filter(|&index| {
                let fits = !is_forward && fits(walk.source.markers[index].kind, cursor, class);
                if fits || walk.states[index] != MarkerState::Bound {
                    walk.states[index] =
                        if fits { MarkerState::Bound } else { MarkerState::Before(noun(cursor)) };
                }
                fits
            });
            if let Some(index) = bound {
                self.bind(walk, cursor, index, class);
                self.check_spellings(cursor);
            }
            if cursor.is_namespace_like() {
                self.walk_scope(walk, cursor.children(), None);
            } else if cursor.is_record() && cursor.is_anonymous_member() {
                self.walk_scope(walk, cursor.children(), class);
            } else if cursor.is_class_like() && !is_forward {
                self.walk_class(walk, cursor, bound.is_some());
            } else if cursor.kind() == CXCursor_EnumDecl {
                // The enumerators of an enum without a name are constants of the class around it.
                self.walk_scope(walk, cursor.children(), class.filter(|_| cursor.is_unnamed()));
            }
        }
    }

    fn walk_class(&mut self, walk: &mut HeaderWalk<'_, 'u>, cursor: Cursor<'u>, reflected: bool) {
        let Some((location, extent)) = cursor.location().zip(cursor.extent()) else { return };
        let members = cursor.children();
        let is_template =
            in_template(cursor) || cursor.is_class_template() || cursor.ty().is_instance();
        let open = walk.source.find_outside(location.offset..extent.end, b"{");
        let mut body = None;
        for index in walk.source.bodies_in(open) {
            let range = walk.source.markers[index].range.clone();
            if body.is_some() {
                walk.states[index] = MarkerState::Before("a class that already has one");
                continue;
            }
            walk.states[index] = MarkerState::Bound;
            let label = members.iter().rfind(|member| {
                member.kind() == CXCursor_CXXAccessSpecifier
                    && member.location().is_some_and(|label| label.offset < range.start)
            });
            let default = if cursor.has_class_keyword() { Access::Private } else { Access::Public };
            let found = GeneratedBody {
                line: walk.source.line(range.start),
                class: cursor.name(),
                reflected: None,
                bases: Vec::new(),
                access: label.map_or(default, |label| label.access()),
                polymorphic: is_polymorphic(cursor),
                is_template,
                is_c_struct: is_c_struct(cursor, &members),
            };
            body = Some((found, walk.source.span(range)));
        }
        walk.header.classes.push(ParsedClass {
            qualified: cursor.qualified_name(),
            span: self.files.span(location),
            reflected,
            is_template,
            body,
            body_offset: open.map(|brace| brace + 1),
            member_markers: Vec::new(),
            copies: if is_template { Some(Vec::new()) } else { self.copies(cursor) },
        });
        self.walk_scope(walk, members, Some(walk.header.classes.len() - 1));
    }

    fn bind(
        &mut self,
        walk: &mut HeaderWalk<'_, 'u>,
        cursor: Cursor<'u>,
        index: usize,
        class: Option<usize>,
    ) {
        let marker = &walk.source.markers[index];
        let span = walk.source.span(marker.range.clone());
        let mut problem = |code, message: String, help: &str| {
            walk.header.problems.push(Diagnostic::new(code, message).at(span.clone()).help(help));
        };
        let name = cursor.name();
        let is_instantiated =
            || class.is_some() && listed_arguments(&walk.source.marked(index)).is_some();
        if cursor.kind() == CXCursor_FunctionTemplate && !is_instantiated() {
            let help = match class {
                Some(_) => "list its instances, as in `Instantiate = \"int, float\"`",
                None => "mark an ordinary function that calls it",
            };
            let warning = Diagnostic::function_left_out(&name, "it is a template");
            return walk.header.problems.push(warning.at(span).help(help));
        }
        match marker.kind {
            MarkerKind::Reflect => match unreflectable(cursor) {
                Some((reason, help)) => {
                    problem(Code::NotReflectable, format!("cannot reflect {reason}"), help);
                }
                None => {
                    let marked = self.marked_type(cursor, index);
                    walk.header.types.extend(marked);
                }
            },
            MarkerKind::ScriptExport if in_unnamed_namespace(cursor) => {
                let message = format!("cannot export `{name}` from an unnamed namespace");
                problem(Code::NotReflectable, message, "give the namespace a name");
            }
            MarkerKind::ScriptExport if cursor.kind() != CXCursor_FunctionDecl => {
                let variables = self.variables(cursor, Some(index));
                let qualified = cursor.qualified_name();
                let scope = qualified.strip_suffix(&name).unwrap_or_default();
                walk.header.exported_variables.extend(variables.into_iter().map(|variable| {
                    ExportedVariable {
                        qualified: format!("{scope}{}", variable.declared.name),
                        variable,
                    }
                }));
            }
            MarkerKind::ScriptExport => {
                let method = self.method(cursor, cursor, Some(index));
                let qualified = cursor.qualified_name();
                walk.header.exports.extend(method.map(|method| ParsedExport { qualified, method }));
            }
            MarkerKind::Property | MarkerKind::Function | MarkerKind::GeneratedBody => {
                match class {
                    Some(class) => walk.header.classes[class].member_markers.push(span),
                    None => walk.header.enumerator_markers.push(span),
                }
            }
        }
    }

    fn marked_type(&mut self, cursor: Cursor<'u>, marker: usize) -> Option<MarkedType> {
        let mut declared = self.declared(cursor, Some(marker))?;
        let qualified = cursor.qualified_name();
        let ty = if cursor.is_alias() { cursor.aliased() } else { cursor.ty() }.canonical();
        if !cursor.is_class_like() {
            declared.taints = self.taints(cursor);
        }
        let form = if cursor.is_class_template() || (cursor.is_record() && ty.is_instance()) {
            self.templates.insert(qualified.clone());
            TypeForm::Template
        } else if ty.kind() == CXType_Record {
            let key = match cursor.is_alias() {
                true => self.defer_aliased(ty, declared.marker.as_ref()?),
                false if self.instantiates_functions(cursor) => {
                    self.defer(ty, Selection::MARKED, 0)
                }
                false => self.read_record(ty, Selection::MARKED),
            };
            TypeForm::Record { key, ty: self.shapes.describe(ty) }
        } else if let Some(read) = self.read_enum(ty) {
            TypeForm::Enum(read)
        } else {
            TypeForm::Unusable { spelling: ty.spelling() }
        };
        let public = cursor.is_publicly_accessible();
        Some(MarkedType { declared, qualified, public, is_alias: cursor.is_alias(), form })
    }
}

fn fits(marker: MarkerKind, cursor: Cursor, class: Option<usize>) -> bool {
    let kind = cursor.kind();
    let is_template = kind == CXCursor_FunctionTemplate;
    let is_variable = kind == CXCursor_VarDecl || is_unnamed_enum(cursor);
    match marker {
        MarkerKind::Reflect => {
            cursor.is_class_like() || cursor.is_alias() || kind == CXCursor_EnumDecl
        }
        MarkerKind::Property => {
            let is_field = kind == CXCursor_FieldDecl && !cursor.name().is_empty();
            kind == CXCursor_EnumConstantDecl
                || (class.is_some() && (is_field || is_variable || is_getter(cursor)))
        }
        MarkerKind::Function => class.is_some() && (cursor.is_method() || is_template),
        MarkerKind::ScriptExport => {
            class.is_none() && (kind == CXCursor_FunctionDecl || is_template || is_variable)
        }
        MarkerKind::GeneratedBody => false,
    }
}

fn in_template(cursor: Cursor) -> bool {
    let mut scopes = cursor.enclosing_scopes();
    scopes.any(|scope| scope.is_class_template() || (scope.is_record() && scope.ty().is_instance()))
}

fn in_unnamed_namespace(cursor: Cursor) -> bool {
    let mut scopes = cursor.enclosing_scopes();
    scopes.any(|scope| scope.kind() == CXCursor_Namespace && scope.is_unnamed())
}

/// If generated code cannot name a type, returns the reason and the remedy.
fn unreflectable(cursor: Cursor) -> Option<(&'static str, &'static str)> {
    let mut scopes = cursor.with_enclosing_scopes();
    if in_unnamed_namespace(cursor) {
        Some(("a type in an unnamed namespace", "give the namespace a name"))
    } else if is_unnamed_enum(cursor) {
        let help = "give it a name, or make constants of it: with `PROPERTY()` in a class, and `SCRIPT_EXPORT` outside";
        Some(("an enum without a name", help))
    } else if scopes.any(|scope| !scope.is_namespace_like() && scope.is_unnamed()) {
        Some(("a type without a name, or one inside such a type", "give it a name"))
    } else if in_template(cursor) {
        let help = "move it out of the template, or mark an alias of it in one instance";
        Some(("a type inside a class template", help))
    } else {
        None
    }
}

/// Computes the `is_c_struct` flag of a class's `GENERATED_BODY()`.
fn is_c_struct(class: Cursor, members: &[Cursor]) -> bool {
    let mut scopes = std::iter::successors(class.lexical_parent(), |it| it.lexical_parent());
    let mut declarations = members.iter().filter(|member| member.is_declaration());
    scopes.any(|scope| scope.kind() == CXCursor_LinkageSpec)
        && declarations.all(|member| member.access() == Access::Public)
}
