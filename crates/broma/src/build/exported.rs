//! The symbols of a function that the library exports, and that has no address.

use super::SettledTypes;
use super::index::Declared;
use crate::mangle::{self, Declaration, Keyword, Node, Sort};
use crate::syntax::{Form, Function, Type, join, split};
use crate::{MAX_NESTING, platform};
use mirrorc_model::broma::MethodRole;
use mirrorc_model::{Origin, Passing, TypeKind};

impl SettledTypes<'_> {
    /// `scope` is its class or its namespace. There are none if its types cannot be mangled.
    pub(super) fn symbols(&self, function: &Function, scope: &str, sort: Sort) -> Vec<String> {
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
                sort,
                result: self.node(function.result.as_ref()?, scope, 0)?,
                parameters: parameters.collect::<Option<_>>()?,
            })
        };
        let declaration = is_exported.then(declaration).flatten();
        declaration.map(|it| mangle::symbols(platform, &it)).unwrap_or_default()
    }

    fn node(&self, ty: &Type, scope: &str, depth: usize) -> Option<Node> {
        let inner = |target| self.node(target, scope, depth + 1).map(Box::new);
        let node = match &ty.form {
            _ if depth > MAX_NESTING => return None,
            Form::Pointer(target) => Node::Pointer(inner(target)?),
            Form::Reference(target, Passing::RvalueReference) => {
                Node::RvalueReference(inner(target)?)
            }
            Form::Reference(target, _) => Node::Reference(inner(target)?),
            Form::Named(name, arguments) => match self.selector(ty, scope) {
                Some((parameters, scope)) => {
                    let mut nodes = parameters.iter().map(|it| self.node(it, scope, depth + 1));
                    let Node::Pointer(class) = nodes.next()?? else { return None };
                    Node::Selector(class, nodes.collect::<Option<_>>()?)
                }
                None => self.named_node(name, arguments, scope, depth)?,
            },
            Form::Array(..) | Form::Function(..) | Form::Number(_) => return None,
        };
        Some(if ty.is_const { Node::Const(node.into()) } else { node })
    }

    fn named_node(
        &self,
        written: &str,
        arguments: &[Type],
        scope: &str,
        depth: usize,
    ) -> Option<Node> {
        let (platform, name) = (self.input.platform, written.trim_start_matches("::"));
        let scalar = platform::scalar(platform, name).map(|it| it.1);
        if let Some(built_in) = scalar.or((name == "void").then_some("void")) {
            return Some(Node::BuiltIn(built_in));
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
                return Node::standard(platform, is_gnu, name, arguments.collect::<Option<_>>()?);
            }
            _ if !arguments.is_empty() => return None,
            (None, _) => (Keyword::Unknown, name),
            (Some(Declared::Alias(alias)), _) if alias.is_enum => {
                (Keyword::Enum, &*alias.head.name)
            }
            (Some(Declared::Alias(alias)), _) => {
                return self.node(&alias.ty, split(&alias.head.name).0, depth + 1);
            }
            (Some(Declared::Enum(id)), _) => (Keyword::Enum, &*self.index.enums[id].0.head.name),
            (Some(Declared::Class(id)), _) => {
                let entry = &self.index.classes[id];
                let (outer, name) = split(&entry.class.head.name);
                own = join(outer, entry.attribute("symbol").unwrap_or(name));
                (if entry.class.is_struct { Keyword::Struct } else { Keyword::Class }, &*own)
            }
            (Some(Declared::Known(id)), _) => {
                let def = self.input.known[id].0;
                let keyword = match def.kind {
                    TypeKind::Struct => Keyword::Struct,
                    TypeKind::Class => Keyword::Class,
                    TypeKind::Enum => Keyword::Enum,
                };
                let name =
                    if def.origin == Origin::Broma { def.name.as_str() } else { def.cpp.as_str() };
                (keyword, Some(name).filter(|name| !name.contains('<'))?)
            }
        };
        Some(Node::named(keyword, name, Vec::new()))
    }
}
