//! Finds the calls that may run a script, which could then destroy an object that the call is
//! using.

use super::{AbiCall, AbiEntryKind, AbiTable, Action, Reentry};
use crate::{BoundClass, BoundMethod, Plan, Wire};
use mirrorc_model::{Receiver, Type, TypeDef, keys};

/// Fills in the `reentry` of each call.
pub fn fill(plan: &Plan, table: &mut AbiTable) {
    let class = table.class();
    let has_walker = |class: &BoundClass| {
        let is_walker =
            |it: &BoundMethod| it.function.receiver != Receiver::None && walks(Some(class), it);
        class.methods.iter().any(is_walker)
    };
    let may_be_walked = class.is_some_and(|it| plan.lineage(it.def).into_iter().any(has_walker));
    for entry in &mut table.entries {
        if let AbiEntryKind::Call(call) = &mut entry.kind {
            call.reentry = of_call(plan, class, may_be_walked, call);
        }
    }
}

fn of_call(
    plan: &Plan,
    class: Option<&BoundClass>,
    may_be_walked: bool,
    call: &AbiCall,
) -> Reentry {
    let receiver = class.filter(|_| call.receiver != Receiver::None);
    let is_possible = receiver.is_some_and(|it| plan.types.is_reentrant(it.def))
        || call.arguments.iter().any(|it| plan.types.may_call_script(it.crossing.ty));
    // Any script can access a component through its world, so a call that uses one is at risk from
    // every script.
    let is_component = |def: &TypeDef| def.metadata.has(keys::COMPONENT);
    let passes_component = call.arguments.iter().any(|it| {
        matches!(it.crossing.wire, Wire::Object(def) | Wire::Pointer { target: Some(def), .. } if is_component(def))
    });
    let uses_component = passes_component || receiver.is_some_and(|it| is_component(it.def));
    let is_possible = is_possible || (uses_component && !call.fast);
    let Some(method) = call.action.method() else {
        let has_accessor = match call.action {
            Action::Get(field) => field.property.getter.is_some(),
            Action::Set(field) => field.property.setter.is_some(),
            _ => false,
        };
        return Reentry { is_possible: is_possible && has_accessor, ..Reentry::default() };
    };

    let spoils_walks = is_possible
        && may_be_walked
        && call.receiver == Receiver::Mutable
        && !is_exempt(receiver, method);
    Reentry { is_possible, walks: walks(receiver, method), spoils_walks }
}

fn walks(class: Option<&BoundClass>, method: &BoundMethod) -> bool {
    method.parameters.iter().any(|it| matches!(it.crossing.ty, Type::Function { .. }))
        && !is_exempt(class, method)
}

fn is_exempt(class: Option<&BoundClass>, method: &BoundMethod) -> bool {
    method.function.metadata.has(keys::SCRIPT_REENTRANT)
        || class.is_some_and(|it| it.def.metadata.has(keys::SCRIPT_REENTRANT))
}
