//! Compares types, their properties and their enumerators.

use super::ApiDiff;
use super::functions::ScopeFunctions;
use super::loading::{loads, number_fits};
use super::model_index::{ModelIndex, seen};
use super::saved::{SavedModel, SavedProperty, SavedTypeDef, former_names};
use mirrorc_model::{Metadata, Type, TypeKind, keys};
use std::collections::{HashMap, HashSet};

/// Returns the type that it is saved as, if it has a `ToSaved`.
fn serializer(def: &SavedTypeDef) -> Option<&Type> {
    let function = def.functions.iter().find(|function| function.name == "ToSaved")?;
    function.result.as_ref().map(|result| &result.ty)
}

fn is_saved(def: &SavedTypeDef, property: &SavedProperty) -> bool {
    serializer(def).is_none()
        && !def.statics.iter().any(|it| std::ptr::eq(it, property))
        && !property.metadata.has(keys::NO_SERIALIZE)
        && !matches!(property.ty, Type::Function { .. } | Type::Event { .. })
}

fn is_constant(property: &SavedProperty) -> bool {
    property.is_const && property.setter.is_none()
}

fn scripts_write(property: &SavedProperty) -> bool {
    !is_constant(property) && !property.metadata.forbids_script_writes()
}

/// Finds the item in `now` that has `name`, or else the one that has it as a former name.
fn successor<'a, T>(
    name: &str,
    mut now: impl Iterator<Item = T> + Clone,
    named: impl Fn(&T) -> (&'a str, &'a Metadata),
) -> Option<T> {
    let same = now.clone().find(|it| named(it).0 == name);
    same.or_else(|| now.find(|it| former_names(named(it).1).any(|former| former == name)))
}

pub fn compare<'a>(
    diff: &mut ApiDiff,
    [before, after]: [&'a ModelIndex<'a>; 2],
    old: &'a SavedModel,
    new: &SavedModel,
) {
    let (mut compared, mut kept) = (HashSet::new(), HashSet::new());
    for old in old.types.iter().filter(|def| compared.insert(&def.name)) {
        let is_seen = seen(old).at_all();
        let is_enum = |def: &SavedTypeDef| def.kind == TypeKind::Enum;
        let Some(&new) = after.types.get(&old.name) else {
            // An enum is in saved data only through a property, which is compared separately.
            let lineage = before.lineage(old);
            let saves = |def: &&SavedTypeDef| {
                serializer(def).is_some() || def.properties.iter().any(|it| is_saved(def, it))
            };
            let is_in_data = lineage.iter().any(saves) || !old.bases.is_empty();
            diff.add(&old.name, "removed", is_seen, is_in_data);
            continue;
        };
        kept.insert(&new.name);
        if is_enum(old) != is_enum(new) {
            let change = if is_enum(new) { "became an enum" } else { "no longer an enum" };
            diff.add(&old.name, change, is_seen, true);
            continue;
        }
        let pair = TypePair { before, after, old, new };
        pair.type_itself(diff);
        pair.properties(diff, |def| &def.properties);
        pair.properties(diff, |def| &def.statics);
        pair.functions(diff);
        pair.enumerators(diff);
    }
    for added in new.types.iter().filter(|def| kept.insert(&def.name)) {
        diff.add(&added.name, "added", false, false);
    }
}

struct TypePair<'a> {
    before: &'a ModelIndex<'a>,
    after: &'a ModelIndex<'a>,
    old: &'a SavedTypeDef,
    new: &'a SavedTypeDef,
}

impl TypePair<'_> {
    fn loads(&self, old: &Type, new: &Type) -> bool {
        loads(old, new, &|name| self.after.present_name(name))
    }

    fn type_itself(&self, diff: &mut ApiDiff) {
        let Self { before, after, old, new } = *self;
        diff.visibility(&old.name, seen(old), seen(new));
        diff.former_names(&old.name, &old.metadata, (new.own_name(), &new.metadata));
        let mut note = |change: &str, scripts, data| {
            diff.add(&old.name, change, scripts && seen(old).at_all(), data);
        };
        if old.name != new.name {
            note(&format!("renamed to {}", new.name), true, false);
        }
        let lineage = after.lineage(new);
        for base in &old.bases {
            if lineage.iter().all(|it| it.name != after.present_name(&base.name)) {
                let lost = before.types.get(&base.name).map(|base| before.lineage(base));
                let is_lost = |property: &SavedProperty| {
                    let now = lineage.iter().flat_map(|def| &def.properties);
                    successor(&property.name, now, |it| (&it.name, &it.metadata)).is_none()
                };
                let loses = |def: &&SavedTypeDef| {
                    def.properties.iter().any(|it| is_saved(def, it) && is_lost(it))
                };
                let data = lost.is_some_and(|lost| lost.iter().any(loses));
                note(&format!("no longer derives from {}", base.name), true, data);
            } else if let Some((was, is)) =
                before.types.get(&base.name).zip(after.types.get(&base.name))
                && seen(was).exceeds(seen(is))
            {
                note(&format!("loses the members of {}, which is hidden", base.name), true, false);
            }
        }
        let is_abstract = |def: &SavedTypeDef| def.is_abstract || def.metadata.has(keys::ABSTRACT);
        if is_abstract(new) && !is_abstract(old) {
            note("became abstract", true, true);
        }
        if before.is_scriptable(old) && !after.is_scriptable(new) {
            note(if new.is_final { "became final" } else { "lost Scriptable" }, true, false);
        }
        if let Some(was) = before.engine_base(old) {
            match after.engine_base(new) {
                None => note("is no longer a class of the engine", true, false),
                Some(is) if is != was => note(&format!("extends {is}, not {was}"), true, false),
                Some(_) => {}
            }
            let (was, is) = (old.godot_name(), new.godot_name());
            if was != is && [old, new].iter().any(|it| it.metadata.has(keys::GODOT_NAME)) {
                note(&format!("is {is} in Godot, not {was}"), true, false);
            }
        }
        for is in new.virtuals.iter().filter(|it| it.is_final) {
            let mut before_now = old.virtuals.iter().filter(|was| !was.is_final);
            if before_now.any(|was| (&was.name, was.parameters) == (&is.name, is.parameters)) {
                note(&format!("made {} final", is.name), before.is_scriptable(old), false);
            }
        }
        if (old.constructible, new.constructible) == (Some(true), Some(false)) {
            note("lost its default constructor", true, true);
        }
        let copies = |def: &SavedTypeDef| def.copyable && !def.metadata.has(keys::NO_COPY);
        if copies(old) && !copies(new) {
            note("can no longer be copied", true, false);
        }
        let bit_mask = keys::BIT_MASK.name();
        for key in [keys::SCRIPT_VALUE.name(), keys::C_SHARP_VALUE_MIRROR.name(), bit_mask] {
            match (old.metadata.named(key), new.metadata.named(key)) {
                (Some(_), None) => note(&format!("lost {key}"), true, key == bit_mask),
                (None, Some(_)) => note(&format!("gained {key}"), key != bit_mask, false),
                (was, is) if was != is => note(&format!("has another {key}"), true, false),
                _ => {}
            }
        }
        if let Some((was, is)) = old.underlying.zip(new.underlying).filter(|(a, b)| a != b) {
            // A value that no enumerator has is saved as a number.
            let fits = number_fits((was, None), (is, None));
            note(&format!("is {is} underneath, not {was}"), false, !fits);
        }
        match (serializer(old), serializer(new)) {
            (None, Some(_)) => note("is now saved through ToSaved", false, true),
            (Some(_), None) => note("is no longer saved through ToSaved", false, true),
            (Some(was), Some(is)) if was != is && !self.loads(was, is) => {
                note(&format!("is saved as {is}, not {was}"), false, true);
            }
            _ => {}
        }
    }

    /// Compares properties. `list` selects either the instance properties or the static ones.
    fn properties(&self, diff: &mut ApiDiff, list: fn(&SavedTypeDef) -> &[SavedProperty]) {
        let lineage = self.after.lineage(self.new);
        let now = lineage.iter().flat_map(|&def| list(def).iter().map(move |it| (def, it)));
        let mut kept = HashSet::new();
        for old in list(self.old) {
            let name = format!("{}::{}", self.old.name, old.name);
            let seen_in = |side: &ModelIndex, it: &SavedProperty| {
                side.seen_with(seen(self.old).member(&it.metadata), [&it.ty])
            };
            let (seen, saved) = (seen_in(self.before, old), is_saved(self.old, old));
            let found = successor(&old.name, now.clone(), |(_, it)| (&it.name, &it.metadata));
            let Some((owner, new)) = found else {
                diff.add(&name, "removed", seen.at_all(), saved);
                continue;
            };
            kept.insert(&new.name);
            diff.visibility(&name, seen, seen_in(self.after, new));
            if saved {
                diff.former_names(&name, &old.metadata, (&new.name, &new.metadata));
            }
            let mut note = |change: &str, scripts, data| {
                diff.add(&name, change, scripts && seen.at_all(), data && saved);
            };
            if owner.name != self.new.name {
                note(&format!("moved to {}", owner.name), false, false);
            }
            if old.name != new.name {
                note(&format!("renamed to {}", new.name), true, false);
            }
            let spelled = |it: &SavedProperty| match it.bits {
                Some(bits) => format!("{} : {bits}", it.ty),
                None => it.ty.to_string(),
            };
            let loads = match (&old.ty, &new.ty) {
                (Type::Scalar { kind: was }, Type::Scalar { kind: is }) => {
                    number_fits((*was, old.bits), (*is, new.bits))
                }
                (was, is) => self.loads(was, is),
            };
            if spelled(old) != spelled(new) {
                let scripts = old.ty.to_string() != new.ty.to_string() || !loads;
                note(&format!("is {}, not {}", spelled(new), spelled(old)), scripts, !loads);
            } else if !loads && old.ty != new.ty {
                note("no longer owns its text", true, true);
            }
            let frozen = is_constant(new) && !is_constant(old);
            if frozen || (scripts_write(old) && !scripts_write(new)) {
                note("became read-only", scripts_write(old), frozen);
            }
            if new.metadata.has(keys::EDITOR_ONLY) && !old.metadata.has(keys::EDITOR_ONLY) {
                note("became EditorOnly", false, false);
            }
            if saved && new.metadata.has(keys::NO_SERIALIZE) {
                note("is no longer saved", false, true);
            }
        }
        for added in list(self.new).iter().filter(|it| !kept.contains(&it.name)) {
            diff.add(&format!("{}::{}", self.new.name, added.name), "added", false, false);
        }
    }

    fn functions(&self, diff: &mut ApiDiff) {
        let Self { before, after, old, new } = *self;
        let lineage = after.lineage(new);
        let (name, scriptable) = (&old.name, before.is_scriptable(old));
        let inherited = lineage[1..].iter().flat_map(|def| &def.functions).collect();
        let scope = ScopeFunctions {
            name,
            sides: [before, after],
            seen: seen(old),
            scriptable,
            old: old.functions.iter().chain(&old.constructors).collect(),
            new: new.functions.iter().chain(&new.constructors).collect(),
            inherited,
        };
        scope.compare(diff);
    }

    fn enumerators(&self, diff: &mut ApiDiff) {
        let now = self.new.enumerators.iter();
        let by_name: HashMap<_, _> = now.clone().map(|it| (&it.name, it)).collect();
        let mut kept = HashSet::new();
        for old in &self.old.enumerators {
            let name = format!("{}::{}", self.old.name, old.name);
            let seen = seen(self.old).member(&old.metadata);
            let renamed = || successor(&old.name, now.clone(), |it| (&it.name, &it.metadata));
            let Some(new) = by_name.get(&old.name).copied().or_else(renamed) else {
                diff.add(&name, "removed", seen.at_all(), true);
                continue;
            };
            kept.insert(&new.name);
            diff.visibility(&name, seen, self::seen(self.old).member(&new.metadata));
            diff.former_names(&name, &old.metadata, (&new.name, &new.metadata));
            if old.name != new.name {
                diff.add(&name, format!("renamed to {}", new.name), seen.at_all(), false);
            }
            // Saved data stores the enumerator's name, but compiled C# stores its value.
            if old.value != new.value {
                diff.add(
                    &name,
                    format!("is {}, not {}", new.value, old.value),
                    seen.at_all(),
                    false,
                );
            }
        }
        for added in now.filter(|it| !kept.contains(&it.name)) {
            diff.add(&format!("{}::{}", self.new.name, added.name), "added", false, false);
        }
    }
}
