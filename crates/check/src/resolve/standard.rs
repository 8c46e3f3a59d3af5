//! Resolves `mirrorc::Event`, and the standard templates that no kind of `[[type]]` describes. A
//! project's own `[[type]]` or alias for one of them takes precedence.

use super::Problem;
use crate::module::Checker;
use mirrorc_model::parsed::{CppType, Shape, TemplateArgument};
use mirrorc_model::{Passing, Scalar, Type};

#[derive(Clone, Copy, PartialEq)]
enum Standard {
    Atomic,
    Bitset,
    Duration,
    Event,
    MultiMap,
    MultiSet,
    Span,
    Tuple,
    Variant,
}

impl<'a> Checker<'a, '_> {
    fn as_standard(&self, ty: &CppType) -> Option<(Standard, &'a [TemplateArgument])> {
        let Shape::Instance { template, arguments } = self.parsed.shape(ty) else { return None };
        let standard = match template.as_str() {
            "std::atomic" => Standard::Atomic,
            "std::bitset" => Standard::Bitset,
            "std::chrono::duration" => Standard::Duration,
            "mirrorc::Event" => Standard::Event,
            "std::multimap" | "std::unordered_multimap" => Standard::MultiMap,
            "std::multiset" | "std::unordered_multiset" => Standard::MultiSet,
            "std::span" => Standard::Span,
            "std::tuple" => Standard::Tuple,
            "std::variant" => Standard::Variant,
            _ => return None,
        };
        let is_claimed = self.rule(ty).is_some() || self.find(&ty.spelling).is_some();
        (!is_claimed).then_some((standard, arguments))
    }

    /// Returns the types of the values that such a template stores or refers to.
    pub(super) fn standard_parts(&self, ty: &CppType) -> Vec<&'a CppType> {
        let Some((standard, arguments)) = self.as_standard(ty) else { return Vec::new() };
        let count = match standard {
            Standard::Bitset => 0,
            Standard::Atomic | Standard::Duration | Standard::MultiSet | Standard::Span => 1,
            Standard::MultiMap => 2,
            Standard::Event | Standard::Tuple | Standard::Variant => arguments.len(),
        };
        let types = arguments.iter().take(count).filter_map(|argument| match argument {
            TemplateArgument::Type(ty) => Some(ty),
            _ => None,
        });
        types.collect()
    }

    /// Returns those of [`Self::standard_parts`] that are copied along with the template.
    pub fn standard_contents(&self, ty: &CppType) -> Vec<&'a CppType> {
        match self.as_standard(ty) {
            Some((Standard::Span | Standard::Event, _)) => Vec::new(),
            _ => self.standard_parts(ty),
        }
    }

    pub fn is_atomic(&self, ty: &CppType) -> bool {
        matches!(self.as_standard(ty), Some((Standard::Atomic, _)))
    }

    /// Refuses an atomic as an element, because most containers move their elements.
    pub(super) fn require_movable(&self, element: &CppType) -> Result<(), Problem> {
        let help =
            "an atomic cannot be moved, so hold it directly, in an array or in a smart pointer";
        if self.is_atomic(element) { Err(Problem::unsupported(element, help)) } else { Ok(()) }
    }

    /// Resolves an instance of one of these templates, or returns `None` for any other type.
    pub(super) fn standard(
        &mut self,
        ty: &'a CppType,
        depth: usize,
    ) -> Option<Result<Type, Problem>> {
        let (standard, arguments) = self.as_standard(ty)?;
        let parts = self.standard_parts(ty);
        Some(match (standard, &parts[..], arguments) {
            (Standard::Bitset, _, &[TemplateArgument::Integer(length @ 0..)]) => {
                let element = Type::Scalar { kind: Scalar::Bool }.into();
                Ok(Type::Array { element, length: length as u64 })
            }
            (Standard::Duration, &[count], _) => match self.parsed.shape(count) {
                Shape::Scalar(kind) => Ok(Type::Scalar { kind: *kind }),
                _ => {
                    Err(Problem::unsupported(ty, "count it in an integer, a `float` or a `double`"))
                }
            },
            (Standard::Atomic, &[value], _) => match self.nested(value, depth + 1) {
                Ok(number @ (Type::Scalar { .. } | Type::Enum { .. })) => {
                    Ok(Type::Converted { value: number.into(), view: false })
                }
                _ => Err(Problem::unsupported(
                    ty,
                    "an atomic must hold a number, a `bool` or an enum",
                )),
            },
            (Standard::MultiMap | Standard::MultiSet | Standard::Span, [_, ..], _) => {
                self.copied(ty, &parts, standard == Standard::Span, depth)
            }
            (Standard::Tuple, [_, ..], _) => {
                let elements = parts.iter().map(|part| self.element(part, depth).map(|it| *it));
                elements.collect::<Result<_, _>>().map(|elements| Type::Tuple { elements })
            }
            (Standard::Event, ..) => self.event(ty, &parts, depth),
            (Standard::Variant, [_, ..], _) => self.variant(ty, &parts, depth),
            _ => Err(Problem::unsupported(ty, "use another type, or leave the member unmarked")),
        })
    }

    fn event(
        &mut self,
        ty: &CppType,
        parts: &[&'a CppType],
        depth: usize,
    ) -> Result<Type, Problem> {
        if depth != 0 {
            return Err(Problem::lone_event(ty));
        }
        let mut parameters = Vec::new();
        for part in parts {
            let (value, _) = self.nested_value(part, depth + 1);
            if value.passing == Passing::RvalueReference
                || (value.passing == Passing::Value && !self.can_copy(part))
            {
                let help = format!("each subscriber gets `{}`, so pass it by `const&`", value.cpp);
                return Err(Problem::unsupported(ty, help));
            }
            parameters.push(value);
        }
        Ok(Type::Event { handler: Type::Function { parameters, result: None }.into() })
    }

    /// Resolves a container that is read as a copy. `parts` are its key, if it has one, and its
    /// element.
    fn copied(
        &mut self,
        ty: &CppType,
        parts: &[&'a CppType],
        view: bool,
        depth: usize,
    ) -> Result<Type, Problem> {
        let mut value = None;
        for part in parts.iter().rev() {
            let inner = self.element(part, depth)?;
            if !self.can_copy(part) || matches!(self.parsed.shape(part), Shape::Array(..)) {
                let help = format!(
                    "it is read as a copy, and `{}` cannot be copied; use a `std::vector`, or a `std::map` of them",
                    part.spelling
                );
                return Err(Problem::unsupported(ty, help));
            }
            value = Some(match value {
                None => Type::Vector { element: inner },
                Some(list) => Type::Map { key: inner, value: Box::new(list) },
            });
        }
        let value = value.ok_or_else(|| Problem::unsupported(ty, "give it an element"))?;
        Ok(Type::Converted { value: value.into(), view })
    }

    /// Resolves a variant. Saves and scripts identify an alternative by its model type, so those
    /// must all differ.
    fn variant(
        &mut self,
        ty: &CppType,
        parts: &[&'a CppType],
        depth: usize,
    ) -> Result<Type, Problem> {
        let mut alternatives = Vec::new();
        let mut names = Vec::new();
        for part in parts {
            let alternative = match &*part.spelling {
                "std::monostate" => None,
                _ => Some(*self.element(part, depth)?),
            };
            let name = alternative.as_ref().map(Type::to_string);
            if let Some(twin) = names.iter().position(|other| *other == name) {
                let help = format!(
                    "neither a save nor a script could tell `{}` from `{}`; put one of them in a reflected struct",
                    parts[twin].spelling, part.spelling
                );
                return Err(Problem::unsupported(ty, help));
            }
            names.push(name);
            alternatives.push(alternative);
        }
        Ok(Type::Variant { alternatives })
    }
}
