//! The symbols of a function that the library exports, and that has no address.

use super::LibraryBuilder;
use super::index::DeclaredType;
use crate::mangle::{self, Declaration, Keyword, MangledFunctionKind, MangledType};
use crate::syntax::{FunctionSyntax, TypeSyntax, TypeSyntaxKind, join, split};
use crate::{MAX_NESTING, platform};
use mirrorc_model::broma::MethodRole;
use mirrorc_model::{Passing, TypeKind, TypeOrigin};

impl LibraryBuilder<'_> {
    /// Returns the symbols that a function may have, or none if its types cannot be mangled.
    /// `scope` is its class or its namespace.
    pub(super) fn symbols(
        &self,
        function: &FunctionSyntax,
        scope: &str,
        kind: MangledFunctionKind,
    ) -> Vec<String> {
        let (platform, name) = (self.input.platform, split(&function.head.name).1);
        let is_exported = function.head.linked.has(platform)
            && function.bindings.on(platform).is_none()
            && function.role == MethodRole::Function
            && !function.is_variadic
            && mirrorc_scan::is_identifier(name);
        let declaration = || {
            let parameters = function.parameters.iter().map(|it| self.node(&it.ty, scope, 0));
            Some(Declaration {
                path: scope.split("::").filter(|it| !it.is_empty()).chain([name]).collect(),
                kind,
                result: self.node(function.result.as_ref()?, scope, 0)?,
                parameters: parameters.collect::<Option<_>>()?,
            })
        };
        let declaration = is_exported.then(declaration).flatten();
        declaration.map(|it| mangle::symbols(platform, &it)).unwrap_or_default()
    }

    fn node(&self, ty: &TypeSyntax, scope: &str, depth: usize) -> Option<MangledType> {
        let inner = |target| self.node(target, scope, depth + 1).map(Box::new);
        let node = match &ty.form {
            _ if depth > MAX_NESTING => return None,
            TypeSyntaxKind::Pointer(target) => MangledType::Pointer(inner(target)?),
            TypeSyntaxKind::Reference(target, Passing::RvalueReference) => {
                MangledType::RvalueReference(inner(target)?)
            }
            TypeSyntaxKind::Reference(target, _) => MangledType::Reference(inner(target)?),
            TypeSyntaxKind::Named(name, arguments) => match self.selector(ty, scope) {
                Some((parameters, scope)) => {
                    let mut nodes = parameters.iter().map(|it| self.node(it, scope, depth + 1));
                    let MangledType::Pointer(class) = nodes.next()?? else { return None };
                    MangledType::Selector(class, nodes.collect::<Option<_>>()?)
                }
                None => self.named_node(name, arguments, scope, depth)?,
            },
            TypeSyntaxKind::Array(..)
            | TypeSyntaxKind::Function(..)
            | TypeSyntaxKind::Number(_) => return None,
        };
        Some(if ty.is_const { MangledType::Const(node.into()) } else { node })
    }

    fn named_node(
        &self,
        written: &str,
        arguments: &[TypeSyntax],
        scope: &str,
        depth: usize,
    ) -> Option<MangledType> {
        let (platform, name) = (self.input.platform, written.trim_start_matches("::"));
        let scalar = platform::scalar(platform, name).map(|it| it.1);
        if let Some(built_in) = scalar.or((name == "void").then_some("void")) {
            return Some(MangledType::BuiltIn(built_in));
        }
        let own;
        let (keyword, name) = match (self.index.find(written, scope), name.split_once("::")) {
            (None, Some((library @ ("std" | "gd"), name))) => {
                // The allocator repeats the element, so nesting would double the name each time.
                let arguments =
                    arguments.iter().map(|it| self.node(it, scope, depth + MAX_NESTING / 4));
                // Geode has no `gd::pair` on Android, but the game's pairs are as old as its maps.
                let is_games = library == "gd" || (self.input.is_geode && name == "pair");
                let is_gnu = is_games && !platform::gd_is_std(platform);
                return MangledType::standard(
                    platform,
                    is_gnu,
                    name,
                    arguments.collect::<Option<_>>()?,
                );
            }
            _ if !arguments.is_empty() => return None,
            (None, _) => (Keyword::Unknown, name),
            (Some(DeclaredType::Alias(alias)), _) if alias.is_enum => {
                (Keyword::Enum, &*alias.head.name)
            }
            (Some(DeclaredType::Alias(alias)), _) => {
                return self.node(&alias.ty, split(&alias.head.name).0, depth + 1);
            }
            (Some(DeclaredType::Enum(id)), _) => {
                (Keyword::Enum, &*self.index.enums[id].0.head.name)
            }
            (Some(DeclaredType::Class(id)), _) => {
                let entry = &self.index.classes[id];
                let (outer, name) = split(&entry.class.head.name);
                own = join(outer, entry.attribute("symbol").unwrap_or(name));
                (if entry.class.is_struct { Keyword::Struct } else { Keyword::Class }, &*own)
            }
            (Some(DeclaredType::Known(id)), _) => {
                let def = self.input.known[id].0;
                let keyword = match def.kind {
                    TypeKind::Struct => Keyword::Struct,
                    TypeKind::Class => Keyword::Class,
                    TypeKind::Enum => Keyword::Enum,
                };
                let name = if def.origin == TypeOrigin::Broma {
                    def.name.as_str()
                } else {
                    def.cpp.as_str()
                };
                (keyword, Some(name).filter(|name| !name.contains('<'))?)
            }
        };
        Some(MangledType::named(keyword, name, Vec::new()))
    }
}
