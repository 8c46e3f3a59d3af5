//! How the result of a C function becomes that of a member.

use crate::calls::{Caller, Steps};
use crate::natives;
use mirrorc_lower::abi::{AbiCall, AbiResult, Action};
use mirrorc_lower::{Crossing, Wire};
use mirrorc_model::Passing;

impl Caller<'_> {
    /// Whether the call may leave C# with something that it has to give back later.
    pub fn gives_wrapper(&self, call: &AbiCall) -> bool {
        let Some(AbiResult::Made(wire) | AbiResult::Value(Crossing { wire, .. })) = call.result
        else {
            return false;
        };
        match wire {
            Wire::Object(_) | Wire::Boxed => true,
            Wire::Pointer { target, .. } => {
                target.is_some_and(|it| self.context.types.is_class(it))
            }
            Wire::Number(_) | Wire::Text | Wire::Plain(_) => false,
        }
    }

    /// Gives what to return, if anything. `ty` is its type.
    pub fn result(
        &self,
        steps: &mut Steps,
        call: &AbiCall,
        this: &str,
        ty: &str,
    ) -> Option<String> {
        let (types, outcome) = (self.context.types, call.result?);
        let (AbiResult::Made(wire) | AbiResult::Value(Crossing { wire, .. })) = outcome;
        let stored = match wire {
            Wire::Plain(def) => &types.named(def),
            Wire::Number(_) => ty,
            Wire::Text => "mc::Text",
            Wire::Object(_) | Wire::Pointer { .. } | Wire::Boxed => "byte*",
        };
        steps.before.push(format!("{stored} __result;"));
        steps.arguments.push("&__result".to_owned());
        let AbiResult::Value(Crossing { passing, .. }) = outcome else {
            match wire {
                Wire::Plain(_) if this.is_empty() => return Some("__result".to_owned()),
                Wire::Plain(_) => steps.after.push("this = __result;".to_owned()),
                _ => {}
            }
            return None;
        };

        let lender = if self.has_wrapper(call) { "this" } else { "null" };
        // A change to a getter's copy would be lost.
        let frozen = passing == Passing::ConstReference || matches!(call.action, Action::Get(_));
        // It may refer to an argument that was made for this call alone.
        let fleeting = passing == Passing::ConstReference
            && call
                .arguments
                .iter()
                .any(|it| matches!(it.crossing.wire, Wire::Boxed) && it.crossing.is_view());
        let converted = match wire {
            Wire::Number(_) | Wire::Plain(_) => return Some("__result".to_owned()),
            Wire::Text => return Some("__result.ToString()".to_owned()),
            Wire::Pointer { target: None, .. } => "__result".to_owned(),
            Wire::Pointer { target: Some(def), .. } if !types.is_class(def) => {
                format!("(__result == null ? null : *({}*)__result)", types.named(def))
            }
            Wire::Pointer { target: Some(def), is_const } => {
                format!("{}.Borrow(__result, {is_const}, {lender})", natives::class_of(def))
            }
            Wire::Object(def) => match (natives::class_of(def), passing) {
                (class, Passing::Value) => format!("{class}.Own(__result, {frozen})"),
                (class, _) if fleeting && def.may_copy() && !def.polymorphic => {
                    format!("{class}.At(mc::Box.CopyOf({class}.Shape, __result), true)")
                }
                (class, _) => format!("{class}.Borrow(__result, {frozen}, {lender})!"),
            },
            Wire::Boxed => match (self.codec(call, None), passing) {
                (codec, Passing::Value) => format!("{codec}.Take(__result, {frozen})"),
                (codec, _) if fleeting => format!("{codec}.Copy(__result, true)"),
                (codec, _) => format!("{codec}.Borrow(__result, {frozen}, {lender})"),
            },
        };
        Some(format!("({ty}){converted}"))
    }
}
