//! What Godot asks of a class, beyond what every host does.

use crate::native;
use mirrorc_emit_bridge::{Engine, HOST_OBJECT, LANGUAGE};
use mirrorc_lower::{Language, Skip};
use mirrorc_model::{Function, Model, Receiver, Scalar, Type, TypeDef, keys};
use mirrorc_specifiers::closest;

pub const ENGINE: Engine = Engine {
    language: Language { name: "Godot", hidden_by: keys::NO_GODOT, ..LANGUAGE },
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
    root.metadata.value(keys::GODOT_CLASS).unwrap_or("RefCounted")
}

fn refuses_class(def: &TypeDef, root: &TypeDef) -> Option<String> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| !c.is_numeric())
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let (name, inherited) = (class_name(def), base(root));
    if let Some(odd) = [name, inherited].into_iter().find(|name| !is_name(name)) {
        return Some(format!("`{odd}` is not the name of a class"));
    }
    if native::names().any(|native| native == name) {
        return Some(format!("Godot has a class `{name}`, so it needs another `GodotName`"));
    }
    let own = def.metadata.value(keys::GODOT_CLASS).filter(|own| *own != inherited)?;
    Some(format!("it cannot be a `{own}`, since its base `{}` is a `{inherited}`", root.name))
}

fn refuses_method(function: &Function, root: &TypeDef) -> Option<String> {
    let name = function.name.as_str();
    let types: Vec<_> = function.parameters.iter().map(|it| &it.value.ty).collect();
    let (parameter, suits) = match name {
        _ if !ENGINE.callbacks.contains(&name) => {
            let overrides = name.starts_with('_') && native::has_virtual(base(root), name);
            return overrides.then(|| "that virtual function of Godot's is not routed".to_owned());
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
    (!suits).then(|| format!("Godot calls it as the method `void {name}({parameter})`"))
}

/// Each `GodotClass` that looks like a slip. It is bound all the same, since this Godot may have it.
pub fn doubts(model: &Model) -> impl Iterator<Item = Skip> {
    model.types.iter().filter_map(|def| {
        let given = def.metadata.value(keys::GODOT_CLASS)?;
        let (meant, _) = closest(given, native::names()).filter(|(meant, _)| *meant != given)?;
        let message = format!("extends `{given}`, which Godot does not have; it has `{meant}`");
        let help = "correct its `GodotClass`";
        Some(Skip { help, ..Skip::new(&def.name, "", &def.span, message) })
    })
}
