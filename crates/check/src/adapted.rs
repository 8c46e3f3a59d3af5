//! Resolves the kinds of `[[type]]` that remain opaque in the model: handles, scalars, results and
//! tasks. It records how the project describes each.

use crate::module::Checker;
use crate::properties::number_named;
use crate::resolve::Problem;
use mirrorc_model::parsed::{CppType, Shape};
use mirrorc_model::{Adapted, AdaptedKind, CppSpelling, Passing, Spelling, Type, Value};
use mirrorc_project::{RuleKind, TypeRule};

impl<'a> Checker<'a, '_> {
    pub fn is_handle(&self, class: &CppType) -> bool {
        self.rule(class).is_some_and(|rule| rule.kind == RuleKind::Handle)
    }

    /// Resolves a handle. `ty` is `class`, or a pointer to it.
    pub fn handle(&mut self, ty: &CppType, class: &CppType) -> Type {
        let class = class.spelling.to_string();
        self.adapt(ty, Adapted { kind: AdaptedKind::Handle, class, value: None })
    }

    pub fn wrapper(
        &mut self,
        ty: &'a CppType,
        rule: &TypeRule,
        argument: Option<&'a CppType>,
        depth: usize,
    ) -> Result<Type, Problem> {
        let kind = match rule.kind {
            RuleKind::Scalar => AdaptedKind::Scalar,
            RuleKind::Task => AdaptedKind::Task,
            _ => AdaptedKind::Result,
        };
        let wrong_rule = |wanted: &str| {
            Problem::unsupported(ty, format!("the `[[type]]` of `{}` needs {wanted}", rule.name))
        };
        let value = match (&rule.target, argument) {
            (Some(target), _) => number_named(target)
                .map(|(kind, cpp)| (Type::Scalar { kind }, Spelling::plain(cpp))),
            (None, Some(inner)) if self.is_void(inner) => None,
            (None, Some(inner)) => Some((self.nested(inner, depth + 1)?, self.spelling(inner))),
            (None, None) if matches!(self.parsed.shape(ty), Shape::Instance { .. }) => {
                return Err(wrong_rule("`arguments` that name a type, or a `target`"));
            }
            (None, None) => None,
        };
        let is_scalar = matches!(
            value,
            Some((Type::Scalar { .. } | Type::Enum { .. } | Type::String { view: false }, _))
        );
        if kind == AdaptedKind::Scalar && !is_scalar {
            return Err(wrong_rule(
                "a `target` such as \"int32_t\", or a number, enum or string as template argument",
            ));
        }
        let value = value.map(|(ty, spelling)| Value {
            is_move_only: false,
            ty,
            cpp: spelling.cpp.clone(),
            spelling,
            passing: Passing::Value,
        });
        Ok(self.adapt(ty, Adapted { kind, class: ty.spelling.to_string(), value }))
    }

    fn adapt(&mut self, ty: &CppType, adapted: Adapted) -> Type {
        self.adapted.insert(ty.spelling.to_string(), adapted);
        Type::Opaque { cpp: CppSpelling::new(&*ty.spelling) }
    }
}
