//! The statements that tell the runtime which raw pointers C++ was given, and which it has copied.

use crate::arguments::{boxed_value, hands_over};
use crate::calls::{BodyParts, MemberWriter, constructs_wrapper};
use crate::natives;
use mirrorc_lower::abi::{AbiCall, AbiResult, Action};
use mirrorc_lower::{Argument, BoundClass, Crossing, Keep, Plan, Wire};
use mirrorc_model::{Ownership, Passing, Receiver, ReflectedName, Type};
use rustc_hash::FxHashSet;

/// The classes that may store a raw pointer from a script. Copying any other needs no bookkeeping.
pub struct ClassesWithPointers<'a>(FxHashSet<&'a ReflectedName>);

impl<'a> ClassesWithPointers<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let mut found = Self(FxHashSet::default());
        let mut waiting: Vec<_> = plan.classes.iter().collect();
        loop {
            let before = waiting.len();
            waiting.retain(|it| !(found.may_store_pointer(it) && found.0.insert(&it.def.name)));
            if waiting.len() == before {
                return found;
            }
        }
    }

    pub fn has(&self, class: &ReflectedName) -> bool {
        self.0.contains(class)
    }

    /// Whether a value of this type may contain such a pointer.
    pub fn is_in(&self, ty: &Type) -> bool {
        match ty {
            Type::Object { ownership, .. } => *ownership == Ownership::Borrowed,
            Type::Struct { name } => self.has(name),
            Type::Function { .. } => false,
            _ => ty.children().into_iter().any(|child| self.is_in(child)),
        }
    }

    fn may_store_pointer(&self, class: &BoundClass) -> bool {
        let functions = class.methods.iter().chain(&class.constructors);
        let mut arguments = functions.flat_map(|it| &it.parameters);
        class.bases.iter().any(|base| self.has(&base.name))
            || class.def.properties.iter().any(|it| self.is_in(&it.ty))
            || arguments.any(|it| it.keep != Keep::No || self.is_copied_with(it))
    }

    /// Whether the function may copy an object that contains such a pointer.
    fn is_copied_with(&self, argument: &Argument) -> bool {
        let mut has_object = false;
        argument.crossing.ty.walk(&mut |part| {
            has_object |= matches!(part, Type::Struct { name } if self.has(name));
        });
        has_object && self.is_in(argument.crossing.ty)
    }
}

impl MemberWriter<'_> {
    /// Adds the statements that report kept pointers. `pointer` is the C function, whose address
    /// identifies its parameters.
    pub fn keeps(&self, parts: &mut BodyParts, call: &AbiCall, pointer: &str, names: &[&str]) {
        let with_pointers = &self.context.with_pointers;
        let constructs = constructs_wrapper(call);
        let receiver = if constructs || self.has_wrapper(call) { "this" } else { "null" };
        let may_store_copies =
            constructs || (receiver == "this" && call.receiver != Receiver::Const);

        for (index, (argument, name)) in call.arguments.iter().zip(names).enumerate() {
            let site = format!("new mc::Site({receiver}, (byte*){pointer} + {index})");
            let is_setter = matches!(call.action, Action::Set(_));
            let is_kept = argument.keep != Keep::No
                && (!is_setter || with_pointers.is_in(argument.crossing.ty));
            let is_copied = may_store_copies && with_pointers.is_copied_with(argument);
            let replaces = argument.keep == Keep::Replaces;
            match argument.crossing.wire {
                Wire::Object(def) | Wire::Pointer { target: Some(def), .. }
                    if is_kept && !is_setter =>
                {
                    let class = natives::class_of(def);
                    parts.keeps.push(format!("{site}.Keep({class}, {name}, {replaces});"));
                }
                Wire::Object(_) if is_copied => {
                    parts.keeps.push(format!("{site}.Inherit({name});"))
                }
                Wire::Boxed if is_kept || is_copied => {
                    let (codec, value) =
                        (self.codec(call, Some(index)), boxed_value(argument, index, name));
                    parts.keeps.extend(replaces.then(|| format!("{site}.Review(true);")));
                    parts.keeps.push(format!("{codec}.Keep({value}, {site});"));
                    parts.keeps.extend(is_setter.then(|| format!("{site}.Review();")));
                }
                _ => {}
            }
        }
    }

    /// Adds the statements that make the keepers of an object which the call takes over keep its
    /// new owner.
    pub fn name_heirs(&self, parts: &mut BodyParts, call: &AbiCall, names: &[&str]) {
        if parts.handovers.is_empty() {
            return;
        }
        let may_own = |crossing: &Crossing| match crossing.wire {
            Wire::Object(def) | Wire::Pointer { target: Some(def), .. } => {
                self.context.types.is_class(def) && !def.trivially_copyable
            }
            _ => matches!(crossing.ty, Type::Object { .. }) && matches!(crossing.wire, Wire::Boxed),
        };

        let constructs = constructs_wrapper(call);
        let mut heirs = Vec::from_iter((constructs || self.has_wrapper(call)).then_some("this"));
        let arguments = call.arguments.iter().zip(names);
        let others =
            arguments.filter(|(it, _)| may_own(&it.crossing) && !hands_over(it.crossing.ty));
        heirs.extend(others.map(|(_, name)| *name));
        if matches!(call.result, Some(AbiResult::Value(result)) if may_own(&result)) {
            heirs.push("__value");
        }
        parts.handovers.insert(0, "mc::Handover.Begin();".to_owned());
        parts.after.push(format!("mc::Handover.End([{}]);", heirs.join(", ")));
    }

    /// Returns the statements that make a returned object keep what `this` and the arguments keep,
    /// since it may be a copy of one of them.
    pub fn inheritances(&self, call: &AbiCall, names: &[&str]) -> Vec<String> {
        let with_pointers = &self.context.with_pointers;
        let Some(AbiResult::Value(result)) = call.result else { return Vec::new() };
        let may_point = match result.ty {
            Type::Object { name, ownership: Ownership::Unique | Ownership::Shared, .. } => {
                with_pointers.has(name)
            }
            Type::Object { .. } => false,
            other => with_pointers.is_in(other),
        };
        if !may_point || result.passing != Passing::Value {
            return Vec::new();
        }

        let is_own_source = self.has_wrapper(call)
            && self.table.class().is_some_and(|class| with_pointers.has(&class.def.name));
        let arguments = call.arguments.iter().zip(names).filter_map(|(it, name)| {
            matches!(it.crossing.wire, Wire::Object(def) if with_pointers.has(&def.name))
                .then_some(*name)
        });
        let sources = is_own_source.then_some("this").into_iter().chain(arguments);
        let inherit = |source| match result.wire {
            Wire::Object(_) => Some(format!("new mc::Site(__value, null).Inherit({source});")),
            Wire::Boxed => Some(format!("{}.Inherit(__value, {source});", self.codec(call, None))),
            Wire::Number(_) | Wire::Text | Wire::Plain(_) | Wire::Pointer { .. } => None,
        };
        sources.filter_map(inherit).collect()
    }
}
