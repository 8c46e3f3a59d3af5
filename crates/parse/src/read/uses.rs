//! Finds the declarations that one declaration uses directly.

use super::files::FileTable;
use super::structure::{bases, element, fields};
use super::tokens::is_separator;
use crate::clang::{ClangType, Cursor};
use clang_sys::*;
use mirrorc_scan::TokenKind;

const KEYWORDS: &str = "alignas alignof auto bool char class const constexpr consteval decltype double enum \
    explicit extern final float inline int long mutable noexcept operator override private protected public \
    short signed sizeof static struct template typedef typename union unsigned using virtual void volatile";

#[derive(Default)]
pub struct DeclarationUses<'u> {
    pub declarations: Vec<Cursor<'u>>,
    /// The offsets of the names for which libclang has shown a reference.
    explained: Vec<usize>,
}

impl<'u> DeclarationUses<'u> {
    /// Adds the declarations that a declaration or a base specifier names. It leaves out a class's
    /// members and bases, and a function's body.
    pub fn of_head(&mut self, cursor: Cursor<'u>) {
        self.explained.extend(cursor.location().map(|location| location.offset));
        match cursor.kind() {
            _ if cursor.is_record() => {}
            _ if cursor.is_class_template() => {
                cursor.template_parameters().into_iter().for_each(|it| self.of_head(it));
            }
            CXCursor_EnumDecl => {
                self.of_type(cursor.enum_integer());
                self.declarations
                    .extend(cursor.children().into_iter().filter(|c| c.is_declaration()));
            }
            CXCursor_EnumConstantDecl => {
                self.declarations.extend(cursor.parent());
                self.references(cursor, true);
            }
            _ if cursor.is_function_like() => {
                self.of_type(cursor.ty().result());
                cursor.visit(|child| {
                    match child.kind() {
                        CXCursor_ParmDecl => self.declarations.push(child),
                        _ => self.reference(child, false),
                    }
                    false
                });
            }
            _ => {
                let ty = if cursor.is_alias() { cursor.aliased() } else { cursor.ty() };
                self.of_type(ty);
                self.references(cursor, element(ty.canonical()).pointee().is_none());
            }
        }
    }

    /// Adds the fields and bases of a class, or the uses in a function's body. Clang keeps a body
    /// only if it can run at compile time.
    pub fn of_body(&mut self, cursor: Cursor<'u>) {
        if cursor.is_record() {
            self.declarations.extend(fields(cursor));
            for base in bases(cursor) {
                self.of_head(base.specifier);
                base.ty.into_iter().for_each(|ty| self.of_type(ty));
            }
        } else if cursor.is_function_like() {
            self.references(cursor, true);
        }
    }

    /// Adds the declarations of a type. A pointer does not depend on its target, unless it names
    /// the target through an alias.
    pub fn of_type(&mut self, ty: ClangType<'u>) {
        let pointee = std::iter::successors(element(ty).pointee(), |ty| ty.pointee()).last();
        self.declarations
            .extend(pointee.and_then(ClangType::declaration).filter(|named| named.is_alias()));
        self.declarations.extend(element(ty).declaration());
        self.declarations.extend(element(ty.canonical()).declaration());
    }

    fn references(&mut self, cursor: Cursor<'u>, by_value: bool) {
        // libclang shows an initialiser or a default argument as the last child. Array bounds and
        // template arguments come before it, and a bit-field's width takes its place.
        let has_initialiser = [CXCursor_FieldDecl, CXCursor_ParmDecl].contains(&cursor.kind())
            && cursor.bit_width().is_none()
            && cursor.ty().array().is_none();
        let name = cursor.location().map_or(usize::MAX, |location| location.offset);
        cursor.visit(|child| {
            let is_initialiser = has_initialiser
                && child.is_expression()
                && child.location().is_some_and(|at| at.offset >= name);
            if !is_initialiser {
                self.reference(child, by_value);
            }
            !is_initialiser
        });
    }

    fn reference(&mut self, cursor: Cursor<'u>, by_value: bool) {
        if [CXCursor_TypeRef, CXCursor_TemplateRef, CXCursor_DeclRefExpr].contains(&cursor.kind()) {
            let named = cursor.referenced().filter(|named| named.is_declaration());
            self.declarations.extend(named.filter(|named| by_value || !named.is_class_like()));
        } else if cursor.kind() == CXCursor_NamespaceRef {
            let named = cursor.referenced();
            self.declarations.extend(named.filter(|named| named.kind() == CXCursor_NamespaceAlias));
        } else if cursor.is_expression() {
            return;
        }
        self.explained.extend(cursor.location().map(|location| location.offset));
    }

    pub fn forget_names(&mut self) {
        self.explained.clear();
    }

    /// Returns the names in the head of a declaration for which libclang has shown no reference. It
    /// shows none in an `alignas`, through a using-declaration, or in code that it has dropped.
    pub fn unexplained(&self, cursor: Cursor<'u>, files: &FileTable<'u>) -> Vec<&'u [u8]> {
        let Some((source, name)) = files.source_of(cursor) else { return Vec::new() };
        let (starts, ends): (&[u8], &[u8]) = match cursor.kind() {
            CXCursor_CXXBaseSpecifier => (b":,", b",{"),
            CXCursor_EnumConstantDecl => (b",", b",}"),
            CXCursor_VarDecl | CXCursor_TypeAliasDecl | CXCursor_TypedefDecl => (b"", b";"),
            CXCursor_ParmDecl => (b"(,", b",="),
            _ if cursor.is_class_like() || cursor.is_function_like() => (b"", b";{=:"),
            _ => (b"", b";{="),
        };
        // The extent of an invalid declaration may be just its name.
        let mut earlier =
            source.code(0..cursor.extent().map_or(name, |extent| extent.start.min(name))).rev();
        let start =
            earlier.find(|token| is_separator(token) || starts.iter().any(|&byte| token.is(byte)));
        let head = source.nested(start.map_or(0, |token| token.end)..usize::MAX);
        let head = head.take_while(|&(token, depth)| {
            token.start <= name
                || !cursor.is_function_like()
                    && (depth >= 0 && (depth > 0 || !ends.iter().any(|&byte| token.is(byte))))
        });
        let words = head.filter(|(token, _)| {
            token.kind == TokenKind::Identifier && !self.explained.contains(&token.start)
        });
        // In a valid declaration, an alignment can only be inside parentheses.
        let is_sound = !cursor.is_invalid() && cursor.has_attributes();
        let words = words
            .filter(|&(_, depth)| !is_sound || depth > 0)
            .map(|(token, _)| token.text(source.text));
        words
            .filter(|word| {
                !word.ends_with(b")") && !KEYWORDS.split(' ').any(|key| key.as_bytes() == *word)
            })
            .collect()
    }
}

/// Returns whether libclang may hide references in a declaration. That happens if clang has dropped
/// a part of it, or if it has an alignment expression.
pub fn hides_references(cursor: Cursor) -> bool {
    let has = |test: fn(&Cursor) -> bool| cursor.children().iter().any(test);
    cursor.is_invalid()
        || (cursor.kind() == CXCursor_EnumConstantDecl && !has(|child| child.is_expression()))
        || (cursor.has_attributes() && has(|child| child.kind() == CXCursor_AlignedAttr))
}
