//! Groups the model by header stem, as the output files are grouped.

use mirrorc_model::{Header, Model, Module, ReflectedName, TypeDef, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Indexes of the model's modules, headers and types.
pub struct Catalog<'a> {
    modules: FxHashMap<&'a str, &'a Module>,
    /// A template instance may have several definitions.
    types: FxHashMap<&'a ReflectedName, Vec<&'a TypeDef>>,
    by_header: FxHashMap<(&'a str, &'a str), Vec<&'a TypeDef>>,
    by_stem: FxHashMap<&'a str, Vec<(&'a Module, &'a Header)>>,
    headers: FxHashMap<(&'a str, &'a str), &'a Header>,
    /// The classes that have a property with the class's own name, which hides that name inside the
    /// class.
    hidden_classes: FxHashSet<&'a str>,
}

/// The headers of one module that share a stem, and so share their outputs.
pub struct HeaderGroup<'a> {
    pub catalog: &'a Catalog<'a>,
    pub module: &'a Module,
    pub stem: &'a str,
    pub headers: Vec<&'a Header>,
    pub types: Vec<&'a TypeDef>,
}

/// Returns the class's unqualified name, if one of its properties has that name too.
pub fn hides_own_name(def: &TypeDef) -> Option<&str> {
    let class = def.cpp.as_str().split('<').next().and_then(|it| it.rsplit("::").next());
    class.filter(|class| def.properties.iter().any(|it| it.cpp_name == *class))
}

impl<'a> Catalog<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut catalog = Self {
            modules: model.modules.iter().map(|module| (module.name.as_str(), module)).collect(),
            types: FxHashMap::default(),
            by_header: FxHashMap::default(),
            by_stem: FxHashMap::default(),
            headers: FxHashMap::default(),
            hidden_classes: FxHashSet::default(),
        };
        for module in &model.modules {
            for header in &module.headers {
                catalog.by_stem.entry(header.stem()).or_default().push((module, header));
                catalog.headers.insert((&module.name, header.path.as_str()), header);
            }
        }
        for def in &model.types {
            catalog.types.entry(&def.name).or_default().push(def);
            catalog.by_header.entry((&def.module, def.header.as_str())).or_default().push(def);
            catalog.hidden_classes.extend(hides_own_name(def));
        }
        catalog
    }

    /// Returns a module's header groups, sorted by stem.
    pub fn header_groups(&'a self, module: &'a Module) -> Vec<HeaderGroup<'a>> {
        let mut groups = BTreeMap::new();
        for header in &module.headers {
            let stem = header.stem();
            let group = groups.entry(stem).or_insert_with(|| HeaderGroup {
                catalog: self,
                module,
                stem,
                headers: Vec::new(),
                types: Vec::new(),
            });
            group.headers.push(header);
            group.types.extend(self.types_in(module, header));
        }
        groups.into_values().collect()
    }

    /// Returns the types that the generated source of `header` describes.
    pub fn types_in(&self, module: &'a Module, header: &'a Header) -> &[&'a TypeDef] {
        let types = self.by_header.get(&(module.name.as_str(), header.path.as_str()));
        types.map_or(&[], Vec::as_slice)
    }

    pub fn has_code(&self, module: &str) -> bool {
        self.modules.get(module).is_some_and(|module| !module.reference_only)
    }

    /// Returns every header with this stem, in any module.
    pub fn namesakes(&self, stem: &str) -> &[(&'a Module, &'a Header)] {
        self.by_stem.get(stem).map_or(&[], Vec::as_slice)
    }

    pub fn header_of(&self, def: &'a TypeDef) -> Option<&'a Header> {
        self.headers.get(&(def.module.as_str(), def.header.as_str())).copied()
    }

    pub fn hides_own_name(&self, class: &str) -> bool {
        self.hidden_classes.contains(class)
    }
}

impl<'a> HeaderGroup<'a> {
    pub fn shard(&self) -> u32 {
        crate::hash::shard(self.stem, self.module.shards)
    }

    /// Returns the definition of `name`, and prefers one that this module can link to.
    pub fn find(&self, name: &ReflectedName) -> Option<&'a TypeDef> {
        let all = self.catalog.types.get(name)?;
        all.iter().find(|def| self.links_to(def)).or(all.first()).copied()
    }

    /// Returns true if every program that links this module's tables also links those of `def`.
    pub fn links_to(&self, def: &TypeDef) -> bool {
        def.module == self.module.name
            || (self.module.depends.contains(&def.module) && self.catalog.has_code(&def.module))
    }

    /// Returns the structs and classes that are not private nested types.
    pub fn public_records(&self) -> impl Iterator<Item = &'a TypeDef> {
        self.types.iter().copied().filter(|def| def.public && def.kind != TypeKind::Enum)
    }
}
