//! The facts about the whole project that every file needs.

use crate::keeps::ClassesWithPointers;
use crate::members::{self, CsharpMember};
use crate::names::CsharpTypeSpeller;
use mirrorc_lower::abi::{AbiTable, AbiTableOwner, Action};
use mirrorc_lower::{BoundClass, Language, Plan, Semantics, Skip, SkipEffect, SkipReason};
use mirrorc_model::TypeDef;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct CSharpContext<'a> {
    pub plan: &'a Plan<'a>,
    pub types: CsharpTypeSpeller<'a>,
    pub with_pointers: ClassesWithPointers<'a>,
    /// The tables of the types, by name.
    tables: FxHashMap<&'a str, &'a AbiTable<'a>>,
    /// Each namespace or class that has a type inside it.
    scopes: FxHashSet<&'a str>,
    /// The free functions that C# can declare, by module and by the stem of the header.
    exports: FxHashMap<(&'a str, &'a str), Vec<CsharpMember<'a>>>,
}

impl<'a> CSharpContext<'a> {
    pub fn new(plan: &'a Plan<'a>, tables: &'a [AbiTable<'a>], skipped: &mut Vec<Skip>) -> Self {
        let (free, typed): (Vec<_>, Vec<_>) =
            tables.iter().partition(|table| matches!(table.subject, AbiTableOwner::Exports));
        let scopes = |table: &&'a AbiTable| {
            let name = table.name.as_str();
            name.match_indices("::").map(|(end, _)| &name[..end])
        };
        let mut context = Self {
            plan,
            types: CsharpTypeSpeller::new(plan),
            with_pointers: ClassesWithPointers::new(plan),
            scopes: typed.iter().flat_map(scopes).collect(),
            tables: typed.into_iter().map(|table| (table.name.as_str(), table)).collect(),
            exports: FxHashMap::default(),
        };
        let mut keys = FxHashMap::default();
        for table in free {
            let members = context.free_functions(table, &mut keys, skipped);
            context.exports.insert((table.module, table.stem), members);
        }
        context
    }

    pub fn table(&self, def: &TypeDef) -> Option<&'a AbiTable<'a>> {
        self.tables.get(def.name.as_str()).copied()
    }

    /// Returns `def`, and then each class that it inherits from in C#, nearest first.
    pub fn lineage(&self, def: &'a TypeDef) -> impl Iterator<Item = &'a TypeDef> {
        std::iter::successors(Some(def), |it| self.plan.class(&it.name)?.parent())
    }

    pub fn module_of(&self, name: &str) -> Option<&'a str> {
        self.tables.get(name).map(|table| table.module)
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.tables.contains_key(name)
    }

    /// The class of this name, if C# declares one that others can be nested in.
    pub fn declared(&self, name: &str) -> Option<&'a BoundClass<'a>> {
        let class = self.tables.get(name)?.class()?;
        (!matches!(class.semantics, Semantics::Mirror(name) if !name.is_empty())).then_some(class)
    }

    /// The free functions of the header that a table is from.
    pub fn exports_beside(&self, table: &AbiTable<'a>) -> &[CsharpMember<'a>] {
        self.exports.get(&(table.module, table.stem)).map_or(&[], Vec::as_slice)
    }

    /// Lists a table's free functions. `keys` has the signatures that each class has so far.
    fn free_functions(
        &self,
        table: &'a AbiTable<'a>,
        keys: &mut FxHashMap<String, FxHashSet<String>>,
        skipped: &mut Vec<Skip>,
    ) -> Vec<CsharpMember<'a>> {
        let mut members = Vec::new();
        for (entry, call) in table.calls().filter(|(_, call)| !members::is_setter(call)) {
            let Action::Free(export) = call.action else { continue };
            let (owner, function) = (export.class.join("::"), export.method.function);
            let declared = self.declared(&owner).and_then(|class| self.table(class.def));
            if declared.is_none() && (self.has_type(&owner) || self.scopes.contains(&*owner)) {
                let (effect, reason) =
                    (SkipEffect::LeftOut(Language::CSharp), SkipReason::ExportClassNotOpen);
                let skip = Skip::of_function(&owner, function, effect, reason);
                skipped.push(skip.help("name another class"));
                continue;
            }
            let member = members::method(self, &owner, entry, call);
            let taken = keys.entry(owner.clone()).or_insert_with(|| {
                let own = declared.map(|table| members::of_class(self, table, &mut Vec::new()));
                own.into_iter().flatten().map(|member| member.key).collect()
            });
            if !taken.contains(&member.name) && taken.insert(member.key.clone()) {
                members.push(member);
            } else {
                skipped.extend(members::merged(&owner, call));
            }
        }
        members
    }
}
