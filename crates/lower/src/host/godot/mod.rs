//! What Godot asks of a class, beyond what every host does.

mod native;

use super::{engine::Engine, values::HOST_OBJECT};
use crate::{Effect, Skip, SkipReason, members::is_class_name};
use mirrorc_model::{Function, Model, Receiver, Scalar, Type, TypeDef, keys};
use mirrorc_specifiers::closest;

/// What a class extends if no `GodotClass` says.
pub const DEFAULT_GODOT_CLASS: &str = "RefCounted";

pub const ENGINE: Engine = Engine {
    marked_by: keys::GODOT_CLASS.name(),
    class_name,
    refuses_class,
    refuses_method,
    callbacks: &[
        "_ready",
        "_enter_tree",
        "_exit_tree",
        "_draw",
        "_process",
        "_physics_process",
        "_input",
        "_unhandled_input",
        "_notification",
    ],
};

fn class_name(def: &TypeDef) -> &str {
    let given = def.metadata.value(keys::GODOT_NAME);
    given.or(def.name.segments().last()).unwrap_or_default()
}

fn base(root: &TypeDef) -> &str {
    root.metadata.value(keys::GODOT_CLASS).unwrap_or(DEFAULT_GODOT_CLASS)
}

fn refuses_class(def: &TypeDef, root: &TypeDef) -> Option<SkipReason> {
    let (name, inherited) = (class_name(def), base(root));
    if let Some(odd) = [name, inherited].into_iter().find(|name| !is_class_name(name)) {
        return Some(SkipReason::BadGodotName { name: odd.to_owned() });
    }
    if native::names().any(|native| native == name) {
        return Some(SkipReason::GodotHasClass { name: name.to_owned() });
    }
    let own = def.metadata.value(keys::GODOT_CLASS).filter(|own| *own != inherited)?;
    Some(SkipReason::GodotBaseDiffers {
        own: own.to_owned(),
        base: root.name.clone(),
        inherited: inherited.to_owned(),
    })
}

fn refuses_method(function: &Function, root: &TypeDef) -> Option<SkipReason> {
    let name = function.name.as_str();
    let types: Vec<_> = function.parameters.iter().map(|it| &it.value.ty).collect();
    let (parameter, suits) = match name {
        _ if !ENGINE.callbacks.contains(&name) => {
            let overrides = name.starts_with('_') && native::has_virtual(base(root), name);
            return overrides.then_some(SkipReason::UnroutedVirtual);
        }
        "_process" | "_physics_process" => {
            ("double", matches!(types[..], [Type::Scalar { kind: Scalar::F32 | Scalar::F64 }]))
        }
        "_input" | "_unhandled_input" => (
            "mirrorc::bridge::Object",
            matches!(types[..], [Type::Object { name, .. }] if name.as_str() == HOST_OBJECT),
        ),
        "_notification" => {
            ("int", matches!(types[..], [Type::Scalar { kind: Scalar::I32 | Scalar::I64 }]))
        }
        _ => ("", types.is_empty()),
    };
    let suits = suits && function.result.is_none() && function.receiver != Receiver::None;
    (!suits)
        .then(|| SkipReason::CallbackSignature { expected: format!("void {name}({parameter})") })
}

/// Each `GodotClass` that looks like a slip. It is bound all the same, since this Godot may have it.
pub fn godot_doubts(model: &Model) -> impl Iterator<Item = Skip> {
    model.types.iter().filter_map(|def| {
        let given = def.metadata.value(keys::GODOT_CLASS)?;
        let (meant, _) = closest(given, native::names()).filter(|(meant, _)| *meant != given)?;
        let reason = SkipReason::MisspeltGodotClass { given: given.to_owned(), meant };
        Some(Skip::of_type(def, Effect::Doubtful, reason).help("correct its `GodotClass`"))
    })
}
