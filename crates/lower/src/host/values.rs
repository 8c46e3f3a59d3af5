//! Decides which values can be passed through a game's table. All except the engine's objects are
//! copied.

use super::{HostSurface, Packing};
use crate::{Culprit, SkipReason};
use mirrorc_model::{Function, Ownership, Passing, ReflectedName, Type, TypeDef, Value};

/// The class that a `mirrorc::bridge::Object` points to, as far as reflection is concerned.
pub const HOST_OBJECT: &str = "mirrorc::bridge::HostObject";
/// That class for a handle to one of the engine's own values, such as a `mirrorc::gd::Variant`.
pub const HOST_VALUE: &str = "mirrorc::bridge::HostValue";

#[derive(Clone, Copy, PartialEq)]
pub enum ValueLifetime {
    /// The value is used only for the length of a call.
    Passed,
    Stored,
}

impl<'a> HostSurface<'a> {
    pub fn packing(&self, ty: &Type) -> Option<Packing> {
        self.struct_of(ty).filter(|def| !self.is_hosted(&def.name)).and_then(Packing::of_struct)
    }

    pub fn struct_of(&self, ty: &Type) -> Option<&'a TypeDef> {
        let Type::Struct { name } = ty else { return None };
        self.defs.get(name).copied()
    }

    /// Returns the first parameter that cannot be passed, or else the result if that cannot.
    pub(super) fn why_not_called(&self, function: &Function) -> Option<(Culprit, SkipReason)> {
        let passed = function.parameters.iter().enumerate().find_map(|(index, parameter)| {
            let reason = self.why_no_argument(&parameter.value)?;
            Some((Culprit::parameter(index, parameter), reason))
        });
        let returned = || self.why_not_passed(function.result.as_ref()?);
        passed.or_else(|| Some((Culprit::Result, returned()?)))
    }

    /// Returns why an event with this handler cannot be a signal.
    pub(super) fn why_not_emitted(&self, handler: &Type) -> Option<SkipReason> {
        let Type::Function { parameters, .. } = handler else { return None };
        parameters.iter().find_map(|value| self.why_no_argument(value))
    }

    fn why_no_argument(&self, value: &Value) -> Option<SkipReason> {
        let changes = value.passing == Passing::Reference && !self.is_object(value);
        changes.then_some(SkipReason::ChangesCopy).or_else(|| self.why_not_passed(value))
    }

    /// Returns true if the value is a reference to one of the engine's objects.
    fn is_object(&self, value: &Value) -> bool {
        matches!(value.passing, Passing::Reference | Passing::ConstReference)
            && matches!(&value.ty, Type::Struct { name } if self.is_hosted(name))
    }

    fn why_not_passed(&self, value: &Value) -> Option<SkipReason> {
        self.why_not(&value.ty, ValueLifetime::Passed, &mut Vec::new())
            .filter(|_| !self.is_object(value))
    }

    /// Returns why a type cannot be passed. `inside` lists the structs that have been entered,
    /// which ends the recursion.
    pub(super) fn why_not(
        &self,
        ty: &Type,
        lifetime: ValueLifetime,
        inside: &mut Vec<ReflectedName>,
    ) -> Option<SkipReason> {
        match ty {
            Type::Object { name, .. } if [HOST_OBJECT, HOST_VALUE].contains(&name.as_str()) => None,
            Type::Object { name, .. } if !self.is_hosted(name) => {
                let specifier = self.engine.marked_by;
                Some(SkipReason::PointerToUnhosted { name: name.clone(), specifier })
            }
            Type::Object { name, ownership, .. } => match (ownership, lifetime) {
                (Ownership::Weak, _) | (Ownership::Borrowed, ValueLifetime::Passed) => None,
                (Ownership::Borrowed, ValueLifetime::Stored) => {
                    Some(SkipReason::MayDangle { name: name.clone() })
                }
                (Ownership::Unique | Ownership::Shared, _) => {
                    Some(SkipReason::OwnedByEngine { name: name.clone() })
                }
            },
            Type::Struct { name } if self.is_hosted(name) => {
                Some(SkipReason::ObjectCopied { name: name.clone() })
            }
            Type::Struct { name } => self.why_no_dictionary(name, inside),
            // The dictionary of a struct leaves its events out.
            Type::Event { .. } => None,
            _ => self.language.refuses(ty).or_else(|| {
                ty.children().into_iter().find_map(|child| self.why_not(child, lifetime, inside))
            }),
        }
    }

    fn why_no_dictionary(
        &self,
        name: &ReflectedName,
        inside: &mut Vec<ReflectedName>,
    ) -> Option<SkipReason> {
        let Some(def) = self.defs.get(name) else {
            return Some(SkipReason::NoGeneratedCode { name: name.clone() });
        };
        if inside.contains(name) {
            return None;
        }
        inside.push(name.clone());
        let mut shown = def.properties.iter().filter(|it| !self.language.hides(&it.metadata));
        let own = shown.find_map(|property| {
            let reason = self.why_not(&property.ty, ValueLifetime::Stored, inside)?;
            let property = format!("{name}::{}", property.name);
            Some(SkipReason::InProperty { property, reason: Box::new(reason) })
        });
        own.or_else(|| def.bases.iter().find_map(|it| self.why_no_dictionary(&it.name, inside)))
    }
}
