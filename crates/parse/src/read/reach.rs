//! Finds the clang errors that a declaration depends on.
//!
//! Clang's recovery does not show in its result: an unknown type behind a `typedef` is a valid
//! `int`. So this follows aliases, template arguments, bases, fields and constants, looking for a
//! declaration that an error has tainted.

use super::files::Files;
use super::structure::{bases, element, pattern};
use crate::clang::{Cursor, Type};
use clang_sys::*;
use mirrorc_model::parsed::{ClangError, Effect};
use mirrorc_scan::{Lexer, TokenKind};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Reach<'u> {
    /// Those that taint, each with the step of the file that it lies in.
    errors: Vec<(ClangError, usize)>,
    /// The step that is being read. What comes later does not exist yet.
    step: usize,
    /// Declarations that reach no error.
    clean: FxHashSet<Cursor<'u>>,
}

impl<'u> Reach<'u> {
    pub fn new<'e>(errors: impl Iterator<Item = &'e ClangError>, files: &Files) -> Self {
        let errors = errors.filter(|error| matches!(error.effect, Effect::Taints { .. }));
        let mut errors: Vec<_> = errors
            .filter_map(|error| Some((error.clone(), files.step(&error.span.as_ref()?.file))))
            .collect();
        errors.sort();
        errors.dedup();
        Self { errors, ..Self::default() }
    }

    pub fn begin_step(&mut self, step: usize) {
        self.step = step;
        self.clean.clear();
    }

    pub fn step(&self) -> usize {
        self.step
    }

    fn visible(&self) -> impl Iterator<Item = &(ClangError, usize)> {
        self.errors.iter().filter(|(error, _)| error.step <= self.step)
    }

    /// The errors that lie in a declaration itself.
    pub fn within(&self, declaration: Cursor<'u>, files: &Files<'u>) -> Vec<ClangError> {
        let Some(place) = declaration.place() else { return Vec::new() };
        let lies_here = |error: &&ClangError| {
            matches!(error.effect, Effect::Taints { owner, .. } if owner == place.offset)
                && error.span.as_ref().is_some_and(|span| span.file == files.get(place.file).path)
        };
        self.visible().map(|(error, _)| error).filter(lies_here).cloned().collect()
    }

    /// An error in something that `start` uses, however indirectly. `start` is a declaration or
    /// a base specifier.
    pub fn beyond(&mut self, start: Cursor<'u>, files: &Files<'u>) -> Option<ClangError> {
        let earliest = self.visible().map(|&(_, step)| step).min()?;
        let mut pending = Vec::new();
        uses(start, &mut pending);
        let mut found = self.names_broken_constant(start, files);
        while found.is_none()
            && let Some(next) = pending.pop()
        {
            let next = next.definition().unwrap_or(next);
            if !self.clean.insert(next) {
                continue;
            }
            // An instance is made of its arguments too, which may be declared after its template.
            let scopes = std::iter::successors(Some(next), |scope| scope.parent());
            let instance =
                scopes.take_while(|s| !s.is_namespace_like()).any(|s| s.template().is_some());
            if next.is_record() {
                next.ty().template_arguments().flatten().for_each(|ty| uses_type(ty, &mut pending));
            }
            let text = pattern(next);
            let Some(place) = text.place() else { continue };
            let step = files.step(&files.get(place.file).path);
            if step > self.step || (step < earliest && !instance) {
                continue;
            }
            found = self.within(text, files).into_iter().next();
            found = found.or_else(|| self.names_broken_constant(text, files));
            uses(next, &mut pending);
            if next.is_record() {
                pending.extend(next.ty().fields());
                for base in bases(next) {
                    uses(base.specifier, &mut pending);
                    base.ty.into_iter().for_each(|ty| uses_type(ty, &mut pending));
                }
            }
        }
        if found.is_some() {
            self.clean.clear();
        }
        found
    }

    /// Clang drops an array bound or an `alignas` that names a broken constant, without a word.
    fn names_broken_constant(&self, cursor: Cursor<'u>, files: &Files<'u>) -> Option<ClangError> {
        let mut constants = self.visible().filter_map(|(error, _)| match &error.effect {
            Effect::Taints { constant: Some(name), .. } => Some((error, name.as_bytes())),
            _ => None,
        });
        let first = constants.next()?;
        let (place, extent) = cursor.place().zip(cursor.extent())?;
        let text = files.text(&files.get(place.file));
        // The extent of a broken declaration may be just its name, so this takes its statement.
        let before = text.get(..extent.start.min(place.offset))?;
        let start = before.iter().rposition(|byte| b";{}\n".contains(byte)).map_or(0, |at| at + 1);
        let ends: &[u8] = match cursor.kind() {
            CXCursor_EnumConstantDecl => b",}",
            CXCursor_VarDecl | CXCursor_TypeAliasDecl => b";",
            _ => b";{=",
        };
        let tokens = Lexer::within(text, start..text.len()).code();
        let tokens =
            tokens.take_while(|t| t.start < place.offset || !ends.iter().any(|&end| t.is(end)));
        let words = tokens.filter(|t| t.kind == TokenKind::Identifier && t.start != place.offset);
        let words: Vec<_> = words.map(|token| token.text(text)).collect();
        let named = [first].into_iter().chain(constants).find(|(_, name)| words.contains(name));
        named.map(|(error, _)| error.clone())
    }
}

/// Adds what a declaration names. For a class, that leaves out its members and bases.
fn uses<'u>(cursor: Cursor<'u>, to: &mut Vec<Cursor<'u>>) {
    match cursor.kind() {
        _ if cursor.is_record() => {}
        _ if cursor.is_class_template() => {
            let is_parameter = |child: &Cursor| {
                [CXCursor_TemplateTypeParameter, CXCursor_NonTypeTemplateParameter]
                    .contains(&child.kind())
            };
            cursor
                .children()
                .into_iter()
                .filter(is_parameter)
                .for_each(|c| references(c, true, to));
        }
        CXCursor_EnumDecl => {
            uses_type(cursor.enum_integer(), to);
            to.extend(cursor.children().into_iter().filter(|child| child.is_declaration()));
        }
        CXCursor_EnumConstantDecl => {
            to.extend(cursor.parent());
            references(cursor, true, to);
        }
        _ if cursor.is_function_like() => {
            uses_type(cursor.ty().result(), to);
            cursor.parameters().for_each(|parameter| uses(parameter, to));
        }
        _ => {
            let ty = if cursor.is_alias() { cursor.aliased() } else { cursor.ty() };
            uses_type(ty, to);
            references(cursor, element(ty.canonical()).pointee().is_none(), to);
        }
    }
}

/// What a pointer points to has no bearing on it, unless that is named through an alias.
fn uses_type<'u>(ty: Type<'u>, to: &mut Vec<Cursor<'u>>) {
    let pointee = std::iter::successors(element(ty).pointee(), |ty| ty.pointee()).last();
    to.extend(pointee.and_then(Type::declaration).filter(|named| named.is_alias()));
    to.extend(element(ty).declaration());
    to.extend(element(ty.canonical()).declaration());
}

fn references<'u>(cursor: Cursor<'u>, by_value: bool, to: &mut Vec<Cursor<'u>>) {
    // libclang shows an initialiser or a default argument as the last child. Array bounds and
    // template arguments come before it, and a bit-field's width in its place.
    let has_initialiser = [CXCursor_FieldDecl, CXCursor_ParmDecl].contains(&cursor.kind())
        && cursor.bit_width().is_none()
        && cursor.ty().array().is_none();
    let name = cursor.place().map_or(usize::MAX, |place| place.offset);
    cursor.visit(|child| {
        if has_initialiser
            && child.is_expression()
            && child.place().is_some_and(|p| p.offset >= name)
        {
            return false;
        }
        let is_reference =
            [CXCursor_TypeRef, CXCursor_TemplateRef, CXCursor_DeclRefExpr].contains(&child.kind());
        let named = is_reference.then(|| child.referenced()).flatten();
        to.extend(
            named.filter(|named| named.is_declaration() && (by_value || !named.is_class_like())),
        );
        true
    });
}
