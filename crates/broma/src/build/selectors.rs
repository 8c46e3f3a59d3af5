//! Parameters that are pointers to member functions, as Cocos takes its callbacks. The stand-in
//! takes a `std::function` there, which lives as long as the object that the library calls it on.

use super::LibraryBuilder;
use super::index::DeclaredType;
use super::types::PassedType;
use crate::MAX_NESTING;
use crate::syntax::{FunctionSyntax, TypeSyntax, TypeSyntaxKind, split};
use mirrorc_model::broma::COUNTED;

/// The template that declares a selector: `selector<void (Class*, Parameters...)>`.
pub const SELECTOR: &str = "selector";

/// The object that a selector is called on.
#[derive(Clone, Copy)]
pub enum SelectorTarget {
    Receiver,
    Parameter(usize),
}

impl<'a> LibraryBuilder<'a> {
    /// If `ty` is a selector, returns its class and its parameters, and the scope of their names.
    pub(super) fn selector<'t>(
        &'t self,
        mut ty: &'t TypeSyntax,
        mut scope: &'t str,
    ) -> Option<(&'t [TypeSyntax], &'t str)> {
        for _ in 0..MAX_NESTING {
            let TypeSyntaxKind::Named(name, arguments) = &ty.form else { return None };
            match (self.index.find(name, scope), &arguments[..]) {
                (Some(DeclaredType::Alias(alias)), []) => {
                    (ty, scope) = (&alias.ty, split(&alias.head.name).0)
                }
                (None, [TypeSyntax { form: TypeSyntaxKind::Function(result, parameters), .. }]) => {
                    let is_one = name == SELECTOR && result.to_string() == "void";
                    return (is_one && !parameters.is_empty()).then_some((parameters, scope));
                }
                _ => return None,
            }
        }
        None
    }

    /// If the parameter at `position` is a selector whose target is known, returns the type of the
    /// function that scripts pass for it. That function's first parameter is the target.
    pub(super) fn selector_parameter(
        &self,
        function: &FunctionSyntax,
        position: usize,
        scope: &str,
    ) -> Option<(PassedType, SelectorTarget)> {
        let written = &function.parameters[position].ty;
        let (parameters, their_scope) = self.selector(written, scope)?;
        let (target, class) = self.target(function, position, scope)?;
        let of = |form| TypeSyntax { form, is_const: false, at: written.at.clone() };
        let named = |name: &str| of(TypeSyntaxKind::Named(name.to_owned(), Vec::new()));
        let object = of(TypeSyntaxKind::Pointer(named(&format!("::{class}")).into()));
        let all = [object].into_iter().chain(parameters[1..].iter().cloned()).collect();
        let signature = of(TypeSyntaxKind::Function(named("void").into(), all));
        let callback = of(TypeSyntaxKind::Named("std::function".to_owned(), vec![signature]));
        let key = self.passed(written, scope).key;
        Some((PassedType { key, ..self.passed(&callback, their_scope) }, target))
    }

    /// Finds a selector's target and its class. The target is an adjacent parameter with the right
    /// name or type, or else `this`. The game's static helpers call the selector on their `parent`.
    fn target(
        &self,
        function: &FunctionSyntax,
        position: usize,
        scope: &str,
    ) -> Option<(SelectorTarget, &str)> {
        let counted = |at: usize| {
            let TypeSyntaxKind::Pointer(class) = &function.parameters.get(at)?.ty.form else {
                return None;
            };
            let TypeSyntaxKind::Named(name, _) = &class.form else { return None };
            Some((at, self.counted_class(name, scope).filter(|_| !class.is_const)?))
        };
        let is_named = |at: usize, name| function.parameters[at].name == name;
        let before = position.checked_sub(1).and_then(counted);
        let neighbour = before.into_iter().chain(counted(position + 1)).find(|&(at, id)| {
            is_named(at, "target") || self.index.classes[id].has_attribute(COUNTED)
        });
        let parameter = |(at, id)| (SelectorTarget::Parameter(at), id);
        let (target, id) = match neighbour {
            Some(found) => parameter(found),
            None if function.is_static => {
                let mut all = (0..function.parameters.len()).filter_map(counted);
                parameter(all.find(|it| is_named(it.0, "parent"))?)
            }
            None => (SelectorTarget::Receiver, self.counted_class(scope, "")?),
        };
        Some((target, &self.index.classes[id].class.head.name))
    }

    /// Finds a class that is `[[counted]]`, or that has such a base at offset zero.
    fn counted_class(&self, name: &str, scope: &str) -> Option<usize> {
        let DeclaredType::Class(found) = self.index.find(name, scope)? else { return None };
        let first_base = |&id: &usize| self.record(id).bases.iter().find(|it| it.1 == Ok(0))?.0;
        let mut lineage = std::iter::successors(Some(found), first_base);
        lineage.any(|id| self.index.classes[id].has_attribute(COUNTED)).then_some(found)
    }
}
