//! What the C ABI and C# can express. C# calls the C functions, so the two have one plan.

use crate::{Coverage, Language, Plan};
use mirrorc_model::{Item, Model, Type, keys};

pub const LANGUAGE: Language = Language {
    name: "C#",
    hidden_by: keys::NO_C_SHARP,
    mirrored_by: Some(keys::C_SHARP_VALUE_MIRROR),
    adapts: false,
    calls_c_abi: true,
    refuses,
};

fn refuses(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Optional { element } | Type::Pointer { element, .. } => {
            is_nullable(element).then_some("one null cannot stand for two kinds of nothing")
        }
        Type::Function { parameters, .. } => {
            (parameters.len() > 16).then_some("a delegate has at most 16 parameters")
        }
        _ => None,
    }
}

fn is_nullable(ty: &Type) -> bool {
    matches!(
        ty,
        Type::Object { .. } | Type::Pointer { .. } | Type::Optional { .. } | Type::Function { .. }
    )
}

/// What the C functions of `plan` leave out.
pub fn coverage(model: &Model, plan: &Plan) -> Coverage {
    Coverage::new(model, plan.skipped.clone(), |item| {
        let Item::Constructor(def, _) = item else { return None };
        let scriptable = plan.class(&def.name).is_some_and(|class| class.scriptable);
        (def.never_constructed() && !scriptable).then_some("its class is abstract")
    })
}
