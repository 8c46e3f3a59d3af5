//! Finds the items that scripts would see differently in some target.

use crate::Checked;
use mirrorc_model::{Flag, Item, Model, Receiver, ReflectedName, SpecifierKey, keys};
use rustc_hash::FxHashSet;

/// The specifiers that change what a script can do with an item, besides those named `Script...`.
const FOR_SCRIPTS: [SpecifierKey<Flag>; 7] = [
    keys::ABSTRACT,
    keys::HOOKABLE,
    keys::NO_C_SHARP,
    keys::NO_COPY,
    keys::NO_GODOT,
    keys::NO_LUA,
    keys::READ_ONLY,
];

/// Returns the indices of those items of `model` that are missing or different in one of `targets`.
pub fn uncommon(model: &Model, targets: &[Checked]) -> Vec<usize> {
    let mut types: FxHashSet<_> = model.types.iter().map(|def| &def.name).collect();
    for target in targets {
        let own: FxHashSet<_> = target.types.iter().map(|def| &def.name).collect();
        types.retain(|name| own.contains(name));
    }
    let signatures =
        |target: &Checked| target.items().map(|item| script_signature(item, &types)).collect();
    let all: Vec<FxHashSet<_>> = targets.iter().map(signatures).collect();
    let is_lacking =
        |item| all.iter().any(|signatures| !signatures.contains(&script_signature(item, &types)));
    model.items().enumerate().filter(|&(_, item)| is_lacking(item)).map(|it| it.0).collect()
}

/// Describes everything about an item that a script relies on. Bases outside `common` are ignored.
fn script_signature(item: Item, common: &FxHashSet<&ReflectedName>) -> String {
    let own = match (item, item.function()) {
        (Item::Type(def), _) => {
            let bases = def.bases.iter().map(|base| &base.name).filter(|it| common.contains(it));
            format!("{:?} {}", bases.collect::<Vec<_>>(), def.is_abstract)
        }
        (Item::Property(_, property), _) => {
            format!("{:#} {}", property.ty, property.is_const && property.setter.is_none())
        }
        (_, Some(function)) => {
            let result = function.result.as_ref().map(|result| format!("{:#}", result.ty));
            let is_static = function.receiver == Receiver::None;
            format!("{:?}", (result, is_static, function.is_virtual, function.required()))
        }
        (_, None) => String::new(),
    };
    let relevant = item.metadata().iter().filter(|(key, _)| {
        (key.starts_with("Script") && *key != keys::SCRIPT_FAST_CALLS.name())
            || FOR_SCRIPTS.iter().any(|it| it.name() == *key)
    });
    format!("{}: {own} {:?}", item.identity(), relevant.collect::<Vec<_>>())
}
