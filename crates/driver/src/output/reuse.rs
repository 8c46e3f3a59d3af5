//! Finds the headers whose output an edit can have changed, so that the rest is not generated
//! again.
//!
//! A header's output depends on the *skeleton* of the whole model, which is everything but the
//! members of its types. It also depends on the members of its own types, and of the types that
//! these use, directly or indirectly. Headers that share a file stem count as one. A template pack
//! may read the members of any type, so the types that it did read are recorded.

use mirrorc_cache::CacheKey;
use mirrorc_diagnostics::Span;
use mirrorc_emit::{Due, RenderMemo, header_group::hides_own_name};
use mirrorc_lower::Skip;
use mirrorc_model::{Export, Header, Model, Module, ReflectedName, Type, TypeDef};
use mirrorc_project::Project;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::hash::Hash;

/// The hashes of a model whose output has been written.
#[derive(Serialize, Deserialize)]
pub struct WrittenModel {
    skeleton: CacheKey,
    stems: FxHashMap<String, CacheKey>,
    /// The stems that had warnings. They are always generated again, so that the warnings are
    /// repeated.
    warned: Vec<String>,
    pub(super) memo: RenderMemo,
}

fn stem(def: &TypeDef) -> &str {
    def.header.file_stem().unwrap_or_default()
}

impl WrittenModel {
    /// Returns `None` if some output may depend on any part of the model.
    pub fn new(project: &Project, model: &Model) -> Option<Self> {
        if !model.broma.is_empty() {
            return None;
        }
        let mut stems: FxHashMap<_, (Vec<_>, Vec<_>)> = FxHashMap::default();
        for header in model.modules.iter().flat_map(|module| &module.headers) {
            stems.entry(header.stem()).or_default().0.push(header);
        }
        model.types.iter().for_each(|def| stems.entry(stem(def)).or_default().1.push(def));
        let stems = stems.par_iter().map(|(&stem, all)| (stem.to_owned(), CacheKey::hashing(all)));
        let (skeleton, stems) = rayon::join(|| skeleton(project, model), || stems.collect());
        Some(Self { skeleton, stems, warned: Vec::new(), memo: RenderMemo::default() })
    }

    pub fn note_warnings(&mut self, skipped: &[Skip], model: &Model) {
        let owners: FxHashSet<_> = skipped.iter().map(|skip| skip.owner.as_str()).collect();
        let types = model.types.iter().filter(|def| owners.contains(def.name.as_str()));
        self.warned = types.map(|def| stem(def).to_owned()).collect();
    }

    /// Returns the headers to generate again, or `None` if all of them must be.
    pub fn due<'a>(&self, last: &'a Self, model: &'a Model) -> Option<Due<'a>> {
        if self.skeleton != last.skeleton {
            return None;
        }
        let changed = last.stems.iter().filter(|(stem, key)| self.stems.get(*stem) != Some(key));
        let mut due: FxHashSet<_> = changed.map(|(stem, _)| stem.as_str()).collect();
        let read_by_packs = last.memo.stale(&due);

        let mut users: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut named: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for def in &model.types {
            named.entry(stem(def)).or_default().push(&def.name);
            uses(model, def, &mut |name| users.entry(name).or_default().push(def));
        }
        let mut pending: Vec<_> =
            due.iter().filter_map(|it| named.get(it)).flatten().copied().collect();
        while let Some(name) = pending.pop() {
            for def in users.remove(name).into_iter().flatten() {
                due.insert(stem(def));
                pending.push(&def.name);
            }
        }
        // A free function may be added to any class in C#, and its signature may use any type.
        due.extend(model.exports.iter().filter_map(|export| export.header.file_stem()));
        due.extend(read_by_packs);
        due.extend(last.warned.iter().map(String::as_str));
        Some(Due::Stems(due))
    }
}

/// Visits the names of the types that `def` uses. Its own name is among them, because several
/// modules may each have a template instance of that name.
fn uses<'a>(model: &'a Model, def: &'a TypeDef, visit: &mut impl FnMut(&'a ReflectedName)) {
    def.bases.iter().map(|base| &base.name).chain([&def.name]).for_each(&mut *visit);
    let in_signatures = def.all_functions().flat_map(|function| {
        let values = function.parameters.iter().map(|it| &it.value).chain(&function.result);
        values.map(|value| &value.ty).chain(&function.template_argument)
    });
    let types = def.properties.iter().map(|it| &it.ty).chain(in_signatures);
    types.for_each(|ty| names_in(model, ty, visit));
}

fn names_in<'a>(model: &'a Model, ty: &'a Type, visit: &mut dyn FnMut(&'a ReflectedName)) {
    ty.walk(&mut |ty| match ty {
        Type::Enum { name } | Type::Struct { name } | Type::Object { name, .. } => visit(name),
        Type::Opaque { cpp } => {
            let value = model.adapted.get(cpp.as_str()).and_then(|it| it.value.as_ref());
            value.inspect(|value| names_in(model, &value.ty, visit));
        }
        _ => {}
    });
}

/// Hashes the skeleton. The patterns name every field, so a new field does not compile until it is
/// either hashed or ignored here.
fn skeleton(project: &Project, model: &Model) -> CacheKey {
    let Model { version: _, modules, types, exports, adapted, broma: _ } = model;
    fn of_module(module: &Module) -> impl Hash {
        let Module {
            name,
            depends,
            reference_only,
            shards,
            export_macro,
            precompiled_header,
            adaptors,
            own_csharp,
            unspelled,
            headers,
        } = module;
        let headers = headers.iter().map(|header| {
            let Header { path, include, bodies: _, undefined_macros: _, library } = header;
            (path.as_str(), include, library.as_ref().map(|library| &library.includes))
        });
        let settings = (reference_only, shards, export_macro, precompiled_header, unspelled);
        (name, depends, settings, adaptors, own_csharp, headers.collect::<Vec<_>>())
    }
    fn of_type(def: &TypeDef) -> impl Hash {
        let TypeDef {
            name,
            kind,
            module,
            header,
            cpp,
            origin,
            public,
            polymorphic,
            is_abstract,
            is_final,
            metadata,
            bases,
            repeated_bases,
            span: _,
            size: _,
            align: _,
            cannot_be_a_base: _,
            copyable: _,
            movable: _,
            destructible: _,
            constructible: _,
            lacks_default_constructor: _,
            trivial: _,
            trivially_copyable: _,
            declares_special_members: _,
            has_unreflected_fields: _,
            unmarked_pointers: _,
            unmarked_owners: _,
            unmarked: _,
            is_range: _,
            hides_data: _,
            forward_declaration: _,
            unreflected_bases: _,
            non_public_bases: _,
            properties: _,
            functions: _,
            virtuals: _,
            constructors: _,
            underlying: _,
            statics: _,
            enumerators: _,
        } = def;
        let traits = (kind, origin, public, polymorphic, is_abstract, is_final);
        let bases = (bases, repeated_bases);
        (name, module, header.as_str(), cpp, traits, metadata, bases, hides_own_name(def))
    }
    // Any edit above a free function moves it, but no output depends on its position.
    fn of_export(export: &Export) -> impl Hash {
        let mut export = export.clone();
        forget_places(&mut export.function);
        export
    }
    fn forget_places(function: &mut mirrorc_model::Function) {
        function.span = Span::file("");
        function.parameters.iter_mut().for_each(|it| it.span = Span::file(""));
        function.script_forms.iter_mut().for_each(forget_places);
    }
    let exports: Vec<_> = exports.iter().map(of_export).collect();
    let modules: Vec<_> = modules.iter().map(of_module).collect();
    let types: Vec<_> = types.iter().map(of_type).collect();
    let folders = project.modules.iter().map(|it| it.output_dirs().map(|folder| folder.as_str()));
    let place = (project.out.as_str(), folders.collect::<Vec<_>>());
    let files: Vec<_> = project.files.iter().map(|(_, digest)| digest).collect();
    CacheKey::hashing(&(
        files,
        place,
        modules,
        types,
        exports,
        adapted,
        model.has_hookable_function(),
    ))
}
