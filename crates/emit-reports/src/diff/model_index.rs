//! Look-ups in one of the two models.

use super::LanguageVisibility;
use super::saved::{SavedModel, SavedTypeDef, former_names};
use mirrorc_model::{Type, keys};
use std::collections::HashMap;

pub struct ModelIndex<'a> {
    /// The types by name, and also by each of their former names.
    pub types: HashMap<String, &'a SavedTypeDef>,
}

impl<'a> ModelIndex<'a> {
    pub fn new(model: &'a SavedModel) -> Self {
        let former = model.types.iter().flat_map(|def| {
            former_names(&def.metadata).map(move |name| match def.name.rsplit_once("::") {
                Some((scope, _)) if !name.contains("::") => (format!("{scope}::{name}"), def),
                _ => (name.trim_start_matches("::").to_owned(), def),
            })
        });
        let present = model.types.iter().map(|def| (def.name.clone(), def));
        Self { types: former.chain(present).collect() }
    }

    /// Returns `def`, and then its direct and indirect bases, each once.
    pub fn lineage(&self, def: &'a SavedTypeDef) -> Vec<&'a SavedTypeDef> {
        let (mut all, mut next) = (vec![def], 0);
        while let Some(&current) = all.get(next) {
            for base in current.bases.iter().filter_map(|base| self.types.get(&base.name)) {
                if all.iter().all(|known| known.name != base.name) {
                    all.push(base);
                }
            }
            next += 1;
        }
        all
    }

    pub fn present_name(&self, old: &str) -> String {
        self.types.get(old).map_or(old, |def| &def.name).to_owned()
    }

    /// Narrows `seen` to the languages that also see the types which a member stores or passes by
    /// value. The target of a pointer need not be visible.
    pub fn seen_with<'t>(
        &self,
        mut seen: LanguageVisibility,
        types: impl IntoIterator<Item = &'t Type>,
    ) -> LanguageVisibility {
        for ty in types {
            ty.walk(&mut |part| {
                if let Type::Struct { name } | Type::Enum { name } = part
                    && let Some(def) = self.types.get(name.as_str())
                {
                    seen = seen.member(&def.metadata);
                }
            });
        }
        seen
    }

    /// Returns the Godot class that it extends, if an engine creates its objects.
    pub fn engine_base(&self, def: &'a SavedTypeDef) -> Option<&'a str> {
        let lineage = self.lineage(def);
        let given = lineage.iter().find_map(|it| it.metadata.value(keys::GODOT_CLASS));
        let is_hosted = lineage.iter().any(|it| it.metadata.has(keys::HOSTED));
        given.or(is_hosted.then_some(mirrorc_lower::host::DEFAULT_GODOT_CLASS))
    }

    pub fn is_scriptable(&self, def: &'a SavedTypeDef) -> bool {
        !def.is_final && self.lineage(def).iter().any(|it| it.metadata.has(keys::SCRIPTABLE))
    }
}

pub fn seen(def: &SavedTypeDef) -> LanguageVisibility {
    if def.public {
        LanguageVisibility::BY_ALL.member(&def.metadata)
    } else {
        LanguageVisibility::BY_NONE
    }
}
