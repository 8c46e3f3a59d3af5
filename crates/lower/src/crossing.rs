//! Decides how one value is passed between C++ and a script. This crate calls that a crossing.

use crate::{LanguageTypes, Semantics, SkipReason};
use mirrorc_model::{
    AdaptedKind, CppSpelling, Function, LuauStack, Ownership, Passing, Scalar, Type, TypeDef, Value,
};

/// How a value of one type is passed between C++ and a script.
#[derive(Clone, Copy)]
pub struct Crossing<'a> {
    pub ty: &'a Type,
    pub wire: Wire<'a>,
    pub passing: Passing,
}

/// The representation in which a value is passed.
#[derive(Clone, Copy)]
pub enum Wire<'a> {
    /// A number, a `bool` or an enum, as this scalar.
    Number(Scalar),
    /// UTF-8, copied.
    Text,
    /// A value struct, copied.
    Plain(&'a TypeDef),
    /// An object of a class that scripts use by reference. It is never null.
    Object(&'a TypeDef),
    /// A raw pointer to any class, which may be null. `target` is `None` if scripts do not see the
    /// class.
    Pointer { target: Option<&'a TypeDef>, is_const: bool },
    /// Any other type. It remains a C++ value, which scripts use through its shape.
    Boxed,
}

/// The reason why a value cannot be passed.
pub(crate) struct PassingRefusal {
    pub reason: SkipReason,
    /// It is true if `check` has already warned of it, because no language can use the type.
    pub reported: bool,
}

impl From<SkipReason> for PassingRefusal {
    fn from(reason: SkipReason) -> Self {
        Self { reason, reported: false }
    }
}

impl Crossing<'_> {
    /// Returns true if scripts use the value by reference, and so change it in place.
    pub fn is_view(&self) -> bool {
        matches!(self.wire, Wire::Object(_))
            || matches!(
                self.ty,
                Type::Vector { .. } | Type::Array { .. } | Type::Set { .. } | Type::Map { .. }
            )
    }
}

/// Returns the vector that a C function returns in place of `result`, if that is a span.
pub fn copied_span(result: &Value) -> Option<&Type> {
    match (&result.ty, result.passing) {
        (Type::Converted { value, view: true }, Passing::Value) => Some(value),
        _ => None,
    }
}

impl<'a> LanguageTypes<'a> {
    /// Returns the crossing of a value inside a container, a smart pointer or a callback of a bound
    /// member.
    pub fn inner(&self, ty: &'a Type) -> Crossing<'a> {
        Crossing { ty, wire: self.wire(ty, false), passing: Passing::Value }
    }

    pub(crate) fn parameter(&self, value: &'a Value) -> Result<Crossing<'a>, PassingRefusal> {
        match value.luau_stack().filter(|_| self.language.adapts()) {
            Some(LuauStack::RawResults) => Err(only_as_result(&value.cpp)),
            Some(_) => Ok(boxed(value)),
            None => self.value(value),
        }
    }

    pub(crate) fn result(&self, value: &'a Value) -> Result<Crossing<'a>, PassingRefusal> {
        if let Some(list) = copied_span(value).filter(|_| self.language.calls_c_abi()) {
            return Ok(Crossing { ty: list, ..self.value(value)? });
        }
        if !self.language.adapts() || value.passing != Passing::Value {
            return self.value(value);
        }
        match value.luau_stack() {
            Some(LuauStack::Raw | LuauStack::RawResults) => return Ok(boxed(value)),
            Some(_) => return Err(SkipReason::OnlyForParameters { cpp: value.cpp.clone() }.into()),
            None => {}
        }
        let mut inner = Some(value);
        for kind in [AdaptedKind::Task, AdaptedKind::Result] {
            let adapted = inner.and_then(|it| self.adapted(&it.ty)).filter(|it| it.kind == kind);
            inner = adapted.map_or(inner, |it| it.value.as_ref());
        }
        match inner {
            Some(inner) if std::ptr::eq(inner, value) => self.value(value),
            _ => inner.and_then(|it| self.refusal(&it.ty)).map_or(Ok(boxed(value)), Err),
        }
    }

    /// Returns why C++ cannot forward a call of this function to a script, as an override or a hook
    /// must.
    pub(crate) fn only_from_scripts(&self, function: &Function) -> Option<SkipReason> {
        if function.uses_luau_stack() {
            return Some(SkipReason::UsesLuauStack);
        }
        let is_outcome = function.result.as_ref().is_some_and(|it| self.is_outcome(&it.ty));
        is_outcome.then_some(SkipReason::ReturnsOutcome)
    }

    fn is_outcome(&self, ty: &Type) -> bool {
        self.adapted(ty)
            .is_some_and(|it| matches!(it.kind, AdaptedKind::Result | AdaptedKind::Task))
    }

    fn value(&self, value: &'a Value) -> Result<Crossing<'a>, PassingRefusal> {
        self.refusal(&value.ty).map_or(Ok(()), Err)?;
        let raw = value.cpp.as_str().ends_with('*');
        let wire = match (self.wire(&value.ty, raw), value.passing) {
            // The function may assign to these, so it needs the C++ object itself.
            (Wire::Text | Wire::Pointer { .. }, Passing::Reference) => Wire::Boxed,
            (wire, _) => wire,
        };
        Ok(Crossing { ty: &value.ty, wire, passing: value.passing })
    }

    fn wire(&self, ty: &'a Type, is_raw_pointer: bool) -> Wire<'a> {
        match ty {
            Type::Scalar { kind } => Wire::Number(*kind),
            Type::Enum { name } => {
                self.bound(name).and_then(|def| def.underlying).map_or(Wire::Boxed, Wire::Number)
            }
            Type::String { .. } => Wire::Text,
            Type::Struct { name } => match self.bound(name) {
                Some(def) if self.semantics(def) == Semantics::Reference => Wire::Object(def),
                Some(def) => Wire::Plain(def),
                None => Wire::Boxed,
            },
            Type::Object { name, ownership: Ownership::Borrowed, is_const } if is_raw_pointer => {
                Wire::Pointer { target: self.bound(name), is_const: *is_const }
            }
            Type::Object { .. }
            | Type::Pointer { .. }
            | Type::Vector { .. }
            | Type::Array { .. }
            | Type::Set { .. }
            | Type::Map { .. }
            | Type::Optional { .. }
            | Type::Pair { .. }
            | Type::Tuple { .. }
            | Type::Variant { .. }
            | Type::Converted { .. }
            | Type::Function { .. }
            | Type::Event { .. }
            | Type::Opaque { .. } => Wire::Boxed,
        }
    }

    pub(crate) fn refusal(&self, ty: &'a Type) -> Option<PassingRefusal> {
        let own = match ty {
            // A host cannot pass a callback, but it receives an event as a signal.
            Type::Event { handler } if self.language.has_signals() => {
                return handler.children().into_iter().find_map(|child| self.refusal(child));
            }
            Type::Opaque { cpp } => {
                return match self.adapted(ty) {
                    None => {
                        let reason = SkipReason::Opaque { cpp: cpp.clone() };
                        Some(PassingRefusal { reason, reported: true })
                    }
                    Some(_) if !self.language.adapts() => {
                        Some(SkipReason::AdaptedOnlyInLuau { cpp: cpp.clone() }.into())
                    }
                    Some(_) if self.is_outcome(ty) => Some(only_as_result(cpp)),
                    Some(adapted) => self.refusal(&adapted.value.as_ref()?.ty),
                };
            }
            Type::Enum { name } | Type::Struct { name } => self.why_unbound(name),
            Type::Function { parameters, result } => {
                let changed = parameters.iter().filter(|it| it.passing == Passing::Reference);
                let is_copied = |value: &'a Value| !self.inner(&value.ty).is_view();
                match changed.clone().any(is_copied) {
                    true => Some(SkipReason::CallbackChangesCopy),
                    false => result.as_deref().and_then(cannot_return),
                }
            }
            _ => None,
        };
        let own = own.or_else(|| self.language.refuses(ty));
        // `check` warns only of a type that is opaque as a whole, so an inner refusal is not yet
        // reported.
        let inner = || ty.children().into_iter().find_map(|child| self.refusal(child));
        own.or_else(|| inner().map(|refusal| refusal.reason)).map(PassingRefusal::from)
    }
}

fn boxed(value: &Value) -> Crossing<'_> {
    Crossing { ty: &value.ty, wire: Wire::Boxed, passing: value.passing }
}

fn only_as_result(cpp: &CppSpelling) -> PassingRefusal {
    SkipReason::OnlyForResults { cpp: cpp.clone() }.into()
}

/// Returns why a script cannot return this result to C++.
pub(crate) fn cannot_return(result: &Value) -> Option<SkipReason> {
    (result.passing != Passing::Value || result.ty.borrows_text())
        .then_some(SkipReason::BorrowedResult)
}
