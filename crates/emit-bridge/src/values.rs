//! Which values can cross the table. All but the engine's objects are copied.

use crate::{Surface, packing::Packing};
use mirrorc_model::{Function, Ownership, Passing, ReflectedName, Type, TypeDef, Value, keys};

/// What reflection takes a `mirrorc::bridge::Object` to point to.
pub const HOST_OBJECT: &str = "mirrorc::bridge::HostObject";

#[derive(Clone, Copy, PartialEq)]
pub enum Life {
    /// For the length of a call.
    Passed,
    Stored,
}

impl<'a> Surface<'a> {
    pub(crate) fn packing(&self, ty: &Type) -> Option<Packing> {
        self.struct_of(ty).filter(|def| !self.is_hosted(&def.name)).and_then(Packing::of_struct)
    }

    pub(crate) fn struct_of(&self, ty: &Type) -> Option<&'a TypeDef> {
        let Type::Struct { name } = ty else { return None };
        self.defs.get(name).copied()
    }

    /// Words that follow "is left out", if a parameter or the result cannot cross.
    pub(crate) fn why_not_called(&self, function: &Function) -> Option<String> {
        let passed = function.parameters.iter().enumerate().find_map(|(index, parameter)| {
            let value = &parameter.value;
            let changes = value.passing == Passing::Reference && !self.is_object(value);
            let changes = changes.then(|| "a change to a copy would be lost".to_owned());
            let reason = changes.or_else(|| self.why_not_passed(value))?;
            Some(match parameter.name.as_str() {
                "" => format!(", because of parameter {}: {reason}", index + 1),
                name => format!(", because of parameter `{name}`: {reason}"),
            })
        });
        let returned = || self.why_not_passed(function.result.as_ref()?);
        passed.or_else(|| Some(format!(", because of its result: {}", returned()?)))
    }

    /// It is a reference to one of the engine's objects.
    fn is_object(&self, value: &Value) -> bool {
        matches!(value.passing, Passing::Reference | Passing::ConstReference)
            && matches!(&value.ty, Type::Struct { name } if self.is_hosted(name))
    }

    fn why_not_passed(&self, value: &Value) -> Option<String> {
        self.why_not(&value.ty, Life::Passed, &mut Vec::new()).filter(|_| !self.is_object(value))
    }

    /// `inside` lists the structs that are being looked into.
    pub(crate) fn why_not(
        &self,
        ty: &Type,
        life: Life,
        inside: &mut Vec<ReflectedName>,
    ) -> Option<String> {
        let handle = |name| format!("hold it in a `mirrorc::bridge::Handle<{name}>`");
        match ty {
            Type::Object { name, .. } if name.as_str() == HOST_OBJECT => None,
            Type::Object { name, .. } if !self.is_hosted(name) => Some(format!(
                "it points to `{name}`, which has no `{}`; a struct crosses only by value",
                self.engine.marked_by
            )),
            Type::Object { name, ownership, .. } => match (ownership, life) {
                (Ownership::Weak, _) | (Ownership::Borrowed, Life::Passed) => None,
                (Ownership::Borrowed, Life::Stored) => {
                    Some(format!("the engine may free what it points to; {}", handle(name)))
                }
                (Ownership::Unique | Ownership::Shared, _) => {
                    Some(format!("the engine owns each `{name}`; {}", handle(name)))
                }
            },
            Type::Struct { name } if self.is_hosted(name) => {
                Some(format!("the engine's objects are not copied; {}", handle(name)))
            }
            Type::Struct { name } => self.why_no_dictionary(name, inside),
            _ => (self.engine.language.refuses)(ty).map(str::to_owned).or_else(|| {
                ty.children().into_iter().find_map(|child| self.why_not(child, life, inside))
            }),
        }
    }

    fn why_no_dictionary(
        &self,
        name: &ReflectedName,
        inside: &mut Vec<ReflectedName>,
    ) -> Option<String> {
        let Some(def) = self.defs.get(name) else {
            return Some(format!("no code is generated for `{name}`"));
        };
        if inside.contains(name) {
            return None;
        }
        inside.push(name.clone());
        let hiding = [keys::SCRIPT_HIDDEN, self.engine.language.hidden_by];
        let mut shown =
            def.properties.iter().filter(|it| hiding.iter().all(|key| !it.metadata.has(*key)));
        let own = shown.find_map(|property| {
            let reason = self.why_not(&property.ty, Life::Stored, inside)?;
            Some(format!("in `{name}::{}`, {reason}", property.name))
        });
        own.or_else(|| def.bases.iter().find_map(|it| self.why_no_dictionary(&it.name, inside)))
    }
}
