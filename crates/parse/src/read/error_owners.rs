//! Finds the declaration that each clang error may have corrupted.
//!
//! An error in a function body, a member initialiser, an assertion, or an unmarked function that is
//! not virtual is only counted. Warnings are ignored, including those that clang treats as errors
//! by default, such as `-Wregister`.

use super::AstReader;
use super::tokens::{MarkerBinder, TokenizedFile, is_separator};
use crate::clang::{ClangDiagnostic, Cursor, FileLocation, TranslationUnit};
use crate::pragma_stacks;
use camino::Utf8PathBuf;
use clang_sys::*;
use mirrorc_diagnostics::Note;
use mirrorc_model::parsed::{ClangError, ErrorEffect};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::parse;
use std::ops::Range;

const PREPROCESSOR: [&str; 2] = ["Lexical or Preprocessor Issue", "User-Defined Issue"];
const SYNTAX: &str = "Parse Issue";

/// The first words of the notes in which clang points to an earlier, conflicting declaration.
const EARLIER: [&str; 4] =
    ["previous", "conflicting declaration", "target of using declaration", "using declaration"];

impl<'u> AstReader<'u> {
    pub(super) fn read_errors(&mut self, unit: &'u TranslationUnit) {
        for error in pragma_stacks::real_errors(unit) {
            match error.location.and_then(|location| self.probe_at(location)) {
                Some(probe) => self.deferred.failed(probe, error.message),
                None => {
                    let error = self.describe_error(error);
                    self.found.errors.push(error);
                }
            }
        }
    }

    fn in_main(&self, location: FileLocation<'u>) -> bool {
        self.files.get(location.file).path == self.main.path
    }

    fn probe_at(&self, location: FileLocation<'u>) -> Option<usize> {
        self.in_main(location).then(|| self.main.probe_at(location.offset)).flatten()
    }

    fn describe_error(&self, error: ClangDiagnostic<'u>) -> ClangError {
        let noted = || error.notes.iter().filter_map(|(location, _)| *location);
        // An error in a template belongs to the section that instantiates it, which a note points
        // to.
        let sections = error.location.into_iter().chain(noted()).map(|location| {
            match self.in_main(location) {
                true => self.main.section_at(location.offset).0,
                false => self.files.section(&self.files.get(location.file).path),
            }
        });
        let section = sections.max().unwrap_or(0);
        let location = error.location.filter(|&location| !self.in_main(location));
        let effect = match location {
            Some(location) if !PREPROCESSOR.contains(&&*error.category) => {
                self.effect(location, error.category == SYNTAX)
            }
            _ => ErrorEffect::Unknown,
        };
        let span = |location: FileLocation<'u>| {
            (!self.in_main(location)).then(|| self.files.span(location))
        };
        // The notes from a probe to its error depend on the order of the probes, so they are
        // dropped.
        let probed = noted().any(|location| self.probe_at(location).is_some());
        let notes = error.notes.iter().filter(|_| !probed).filter_map(|(location, message)| {
            Some(Note { span: Some(span((*location)?)?), message: message.clone() })
        });
        let notes: Vec<_> = notes.collect();
        let span = location.and_then(span).or_else(|| notes.first()?.span.clone());
        let clashes_with = self.clashes(&error);
        ClangError { span, message: error.message, notes, effect, clashes_with, section }
    }

    fn clashes(&self, error: &ClangDiagnostic<'u>) -> Vec<(Utf8PathBuf, usize)> {
        let is_earlier = |message: &str| EARLIER.iter().any(|start| message.starts_with(start));
        let notes = error.notes.iter().filter(|(_, message)| is_earlier(message));
        let locations =
            notes.filter_map(|(location, _)| location.filter(|&location| !self.in_main(location)));
        let locations = locations.filter(|&location| !self.is_stub(location));
        let owners = locations.filter_map(|location| match self.effect(location, false) {
            ErrorEffect::Taints(name) => Some((self.files.get(location.file).path.clone(), name)),
            ErrorEffect::None | ErrorEffect::Unknown => None,
        });
        owners.collect()
    }

    /// Returns whether a declaration is a stub. A stub takes the name of a real type on purpose, so
    /// a second declaration of that name is not a conflict.
    fn is_stub(&self, name: FileLocation<'u>) -> bool {
        let file = self.files.get(name.file);
        let Some(stub) = file.supplied.and_then(|it| it.names.stub_specifier.as_ref()) else {
            return false;
        };
        // Asking clang for the declaration would load much of a precompiled header.
        let source = self.files.source(&file);
        let marker = MarkerBinder::default().claim(&source, name.offset, name.offset);
        marker.filter(|&index| source.markers[index].kind == MarkerKind::Reflect).is_some_and(
            |index| {
                let specifiers = parse(&source.marked(index).arguments);
                specifiers.is_ok_and(|all| all.iter().any(|specifier| specifier.name == *stub))
            },
        )
    }

    /// Returns the top-level declarations of a file that may contain a location.
    fn outermost(&self, location: FileLocation<'u>, source: &TokenizedFile) -> Vec<Cursor<'u>> {
        if let Some(cursors) = self.top_level.get(source.path.as_str()) {
            return cursors.clone();
        }
        // The file is in a precompiled header. Inside a macro's use libclang finds only the macro,
        // so this also tries the tokens before the location.
        let earlier: Vec<_> =
            source.code(location.offset.saturating_sub(4096)..location.offset + 1).collect();
        let mut cursors = earlier.iter().rev().map(|token| {
            self.files.unit.cursor_at(FileLocation { offset: token.start, ..location })
        });
        let inner = cursors.find_map(|cursor| match cursor.is_declaration() {
            true => Some(cursor),
            false => cursor.is_expression().then(|| cursor.parent()).flatten(),
        });
        std::iter::successors(inner, |cursor| cursor.lexical_parent()).last().into_iter().collect()
    }

    fn effect(&self, location: FileLocation<'u>, is_syntax: bool) -> ErrorEffect {
        let file = self.files.get(location.file);
        let source = self.files.source(&file);
        let name = |cursor: Cursor<'u>| {
            cursor
                .location()
                .filter(|at| self.files.get(at.file).path == file.path)
                .map(|at| at.offset)
        };
        let taints = |cursor| name(cursor).map_or(ErrorEffect::Unknown, ErrorEffect::Taints);
        let mut class = None;
        let mut candidates = self.outermost(location, &source);
        loop {
            let located = candidates.into_iter().filter(|&cursor| can_own(cursor));
            let located =
                located.filter_map(|cursor| Some((cursor, name(cursor)?, cursor.extent()?)));
            let whole_class = class.map_or(ErrorEffect::Unknown, taints);
            let Some((owner, name, extent)) = owner(located.collect(), location.offset, &source)
            else {
                return whole_class;
            };
            let before_error = name..location.offset + 1;
            if owner.is_namespace_like() || owner.is_class_like() {
                class = owner.is_class_like().then_some(owner);
                candidates = owner.children();
            } else if owner.kind() == CXCursor_StaticAssert {
                return ErrorEffect::None;
            } else if owner.kind() == CXCursor_FieldDecl {
                // Clang drops an initialiser that has an error, so only the tokens show it.
                let in_initialiser = source.find_outside(name..location.offset, b"={").is_some();
                let is_whole =
                    !is_syntax || source.nested(before_error).last().is_some_and(|t| t.1 > 0);
                return if in_initialiser && is_whole { ErrorEffect::None } else { whole_class };
            } else if !owner.is_function_like() {
                return taints(owner);
            } else if source.find_outside(name..location.offset, b"{:").is_some() {
                return ErrorEffect::None;
            } else if class.is_some()
                && affects_layout(owner, extent, before_error, is_syntax, &source)
            {
                return whole_class;
            } else {
                return taints(owner);
            }
        }
    }
}

fn can_own(cursor: Cursor) -> bool {
    let parts_of_class = [
        CXCursor_CXXAccessSpecifier,
        CXCursor_TemplateTypeParameter,
        CXCursor_NonTypeTemplateParameter,
        CXCursor_TemplateTemplateParameter,
    ];
    // `struct Foo* p;` also declares `Foo`, but an error there belongs to `p`.
    let in_passing = cursor.is_record() && !cursor.is_definition();
    cursor.is_declaration() && !parts_of_class.contains(&cursor.kind()) && !in_passing
}

type LocatedDeclaration<'u> = (Cursor<'u>, usize, Range<usize>);

/// Returns the declaration whose statement contains an offset. Its extent may not contain the
/// offset, because clang leaves out the part that it could not parse.
fn owner<'u>(
    declarations: Vec<LocatedDeclaration<'u>>,
    offset: usize,
    source: &TokenizedFile,
) -> Option<LocatedDeclaration<'u>> {
    let holding = declarations.iter().find(|(.., extent)| extent.contains(&offset));
    let next = || {
        let next = declarations.iter().find(|(.., extent)| offset < extent.start)?;
        (!source.code(offset..next.2.start).any(|token| is_separator(&token))).then_some(next)
    };
    let previous = || {
        let previous = declarations.iter().rfind(|(.., extent)| extent.end <= offset)?;
        let (cursor, _, extent) = previous;
        let has_body = cursor.is_function_like() || cursor.is_namespace_like();
        let ends: &[u8] = if has_body { b";}" } else { b";" };
        let from = if has_body { extent.end.saturating_sub(1) } else { extent.end };
        let closed = has_body && source.text.get(from) == Some(&b'}');
        (!closed && source.find_outside(extent.end..offset, ends).is_none()).then_some(previous)
    };
    holding.or_else(previous).or_else(next).cloned()
}

/// Returns whether an error in the signature of a member function can change the layout of its
/// class.
fn affects_layout(
    function: Cursor,
    extent: Range<usize>,
    before_error: Range<usize>,
    is_syntax: bool,
    source: &TokenizedFile,
) -> bool {
    if function.kind() == CXCursor_FunctionTemplate {
        return false;
    }
    let name = before_error.start;
    let statement = source.code(name.saturating_sub(1024)..name).collect::<Vec<_>>();
    let start =
        statement.iter().rposition(|t| is_separator(t) || t.start < extent.start && t.is(b':'));
    let head = &statement[start.map_or(0, |separator| separator + 1)..];
    let says_virtual = head.iter().any(|token| token.text(source.text) == b"virtual");
    // A method without a return type is a use of an unknown macro, which may declare anything.
    let is_macro = function.kind() == CXCursor_CXXMethod && extent.start >= name;
    // After a syntax error outside the parameters, clang skips to the next semicolon.
    let skips = is_syntax && source.nested(before_error).last().is_none_or(|(_, depth)| depth <= 0);
    says_virtual || function.is_virtual() || is_macro || skips
}
