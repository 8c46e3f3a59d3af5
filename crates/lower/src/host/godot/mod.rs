//! Godot's rules for a class, beyond those of every host.

mod native;
mod types;
mod virtuals;

pub use types::GodotType;

use super::{HostSurface, engine::HostRules};
use crate::{Skip, SkipEffect, SkipReason, members::is_class_name};
use mirrorc_model::{Function, Model, TypeDef, keys};
use mirrorc_specifiers::closest;
use rustc_hash::FxHashSet;

/// The class that is extended if there is no `GodotClass`.
pub const DEFAULT_GODOT_CLASS: &str = "RefCounted";

pub const ENGINE: HostRules = HostRules {
    marked_by: keys::GODOT_CLASS.name(),
    class_name,
    refuses_class,
    refuses_method,
    callbacks: |root| virtuals::needing_markers(base(root)),
    virtual_signature: |name, root| Some(virtuals::find(base(root), name)?.for_the_host()),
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

fn refuses_method(
    surface: &HostSurface,
    function: &Function,
    root: &TypeDef,
) -> Option<SkipReason> {
    if function.name == "_init" {
        return Some(SkipReason::GodotInit);
    }
    let declared = virtuals::find(base(root), &function.name)?;
    let expected = || SkipReason::CallbackSignature { expected: declared.in_cpp() };
    (!declared.is_overridden_by(function, surface)).then(expected)
}

/// Returns a warning for each name that looks like a typo. Its member is still bound, since the
/// name may be intended.
pub fn godot_doubts(model: &Model, surface: &HostSurface) -> Vec<Skip> {
    let functions = model.types.iter().flat_map(|def| misspelt_overrides(def, surface));
    // A base that several classes share is checked once for each, so duplicates are removed.
    let mut seen = FxHashSet::default();
    misspelt_classes(model).chain(functions).filter(|skip| seen.insert(skip.sentence())).collect()
}

fn misspelt_overrides(def: &TypeDef, surface: &HostSurface) -> Vec<Skip> {
    let Some(class) = surface.classes.get(&def.name) else {
        return Vec::new();
    };
    let parents = std::iter::successors(class.parent, |it| surface.classes[&it.name].parent);
    let root = parents.last().unwrap_or(def);

    let doubts = class.methods.iter().filter_map(|(owner, method)| {
        let meant = virtuals::misspelt_as(base(root), &method.function.name)?;
        if class.overrides.contains_key(meant) {
            return None;
        }
        let reason = SkipReason::MisspeltOverride { meant };
        let skip = Skip::of_function(&owner.name, method.function, SkipEffect::Doubtful, reason);
        Some(skip.help("correct its name, or remove the leading underscore if it is no override"))
    });
    doubts.collect()
}

fn misspelt_classes(model: &Model) -> impl Iterator<Item = Skip> {
    model.types.iter().filter_map(|def| {
        let given = def.metadata.value(keys::GODOT_CLASS)?;
        let (meant, _) = closest(given, native::names()).filter(|(meant, _)| *meant != given)?;
        let reason = SkipReason::MisspeltGodotClass { given: given.to_owned(), meant };
        Some(Skip::of_type(def, SkipEffect::Doubtful, reason).help("correct its `GodotClass`"))
    })
}
