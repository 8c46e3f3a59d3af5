//! How the result of a C function becomes that of a member.

use crate::calls::{BodyParts, MemberWriter};
use crate::natives;
use mirrorc_lower::abi::{AbiCall, AbiResult, Action};
use mirrorc_lower::{Crossing, Wire};
use mirrorc_model::Passing;

impl MemberWriter<'_> {
    /// Whether the call may return a wrapper, whose resource C# has to free later.
    pub fn returns_wrapper(&self, call: &AbiCall) -> bool {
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

    /// Adds the statements that receive the result, and returns the expression to return, if any.
    /// `ty` is its type.
    pub fn result(
        &self,
        parts: &mut BodyParts,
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
        parts.before.push(format!("{stored} __result;"));
        parts.arguments.push("&__result".to_owned());
        let AbiResult::Value(Crossing { passing, .. }) = outcome else {
            match wire {
                Wire::Plain(_) if this.is_empty() => return Some("__result".to_owned()),
                Wire::Plain(_) => parts.after.push("this = __result;".to_owned()),
                _ => {}
            }
            return None;
        };

        let source = if self.has_wrapper(call) { "this" } else { "null" };
        // A getter's copy is read-only, because a change to it would be lost.
        let read_only = passing == Passing::ConstReference || matches!(call.action, Action::Get(_));
        // The result may refer to an argument that was created for this call alone.
        let may_dangle = passing == Passing::ConstReference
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
                format!("{}.Borrow(__result, {is_const}, {source})", natives::class_of(def))
            }
            Wire::Object(def) => match (natives::class_of(def), passing) {
                (class, Passing::Value) => format!("{class}.Own(__result, {read_only})"),
                (class, _) if may_dangle && def.may_copy() && !def.polymorphic => {
                    format!("{class}.At(mc::Box.CopyOf({class}.Shape, __result), true)")
                }
                (class, _) => format!("{class}.Borrow(__result, {read_only}, {source})!"),
            },
            Wire::Boxed => match (self.codec(call, None), passing) {
                (codec, Passing::Value) => format!("{codec}.Take(__result, {read_only})"),
                (codec, _) if may_dangle => format!("{codec}.Copy(__result, true)"),
                (codec, _) => format!("{codec}.Borrow(__result, {read_only}, {source})"),
            },
        };
        Some(format!("({ty}){converted}"))
    }
}
