//! Builds the definition of a known type.

use crate::declare::TypeSource;
use crate::enum_directives::EnumDirectives;
use crate::former_names::{add_former_cpp_names, former_names, saved_metadata};
use crate::module::Checker;
use mirrorc_diagnostics::Code;
use mirrorc_model::parsed::{InlineMembers, ParsedEnum, ParsedRecord};
use mirrorc_model::{
    Access, Base, CppSpelling, Enumerator, TypeDef, TypeKind, TypeOrigin, Unmarked, UnmarkedMember,
    UnmarkedPointers, VirtualFunction, keys,
};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::DeclarationKind;
use rustc_hash::FxHashSet;

impl<'a> Checker<'a, '_> {
    pub fn build(&mut self, index: usize) -> TypeDef {
        let known = &self.state.known[index];
        let header = known.header;
        self.current_header = header.map(|header| (header, known.depth));
        let (size, align) = known.layout();
        let bare = TypeDef::new(
            known.name.clone(),
            known.span.clone(),
            TypeKind::Enum,
            self.module.name.clone(),
            header.map(|header| self.input.relative(&header.path)).unwrap_or_default(),
            CppSpelling::new(known.spelling),
            known.origin,
        );
        let metadata = known.metadata.clone();
        let mut built = TypeDef { public: known.public, size, align, metadata, ..bare };
        match known.form {
            TypeSource::Record(record) => self.build_record(index, record, &mut built),
            TypeSource::Enum(read) => self.build_enum(read, &mut built),
            TypeSource::Checked(def) => return def.clone(),
        }
        built
    }

    fn build_enum(&mut self, read: &'a ParsedEnum, built: &mut TypeDef) {
        built.underlying = Some(read.underlying);
        built.trivial = true;
        built.trivially_copyable = true;
        let headers = self.input.headers;
        let header = headers.find(&built.span.file).map(|id| &headers[id]);
        let directives = header.map(|header| EnumDirectives::new(header, &read.spelling));
        for (declared, value) in &read.enumerators {
            let specifiers = self.specifiers(MarkerKind::Property, declared);
            if let Some(specifiers) = &specifiers {
                specifiers
                    .check_targets(&[DeclarationKind::Enumerator], &mut self.state.diagnostics);
            }
            let metadata = saved_metadata(declared, specifiers.as_ref());
            built.enumerators.push(Enumerator {
                name: declared.name.clone(),
                value: *value,
                metadata,
                nameable_before_line: directives.as_ref().map_or(0, |it| it.limit_for(declared)),
            });
        }
        let enumerators =
            built.enumerators.iter().zip(&read.enumerators).map(|(built, (declared, _))| {
                (built.name.clone(), former_names(&built.metadata), Some(&declared.span))
            });
        self.check_former_names(enumerators.collect());
    }

    fn build_record(&mut self, index: usize, record: &'a ParsedRecord, built: &mut TypeDef) {
        let span = &built.span.clone();
        let tainted = self.is_tainted(built.name.as_str(), &record.taints);
        if let (Err(cause), false) = (&record.layout, tainted) {
            let message = format!("`{}` cannot be reflected: {cause}", built.name);
            let help = "fix the clang errors that it depends on; `--strict-parse` shows them all";
            self.report(Code::ClangError, span, message, help);
        }
        let errors_before = self.state.diagnostics.len();
        built.kind = record.kind;
        built.polymorphic = self.is_polymorphic(record);
        built.is_abstract = record.is_abstract;
        built.virtuals = self.virtuals(record);
        built.is_final = record.is_final;
        built.cannot_be_a_base = record.cannot_be_a_base;
        built.constructible = record.constructible;
        built.lacks_default_constructor = record.lacks_default_constructor;
        built.non_public_bases = record.non_public_bases.iter().map(CppSpelling::new).collect();
        let mut bases = Vec::new();
        self.add_bases(index, record, false, &mut bases);
        built.repeated_bases = self.repeated_bases(record);
        built.bases = built.unambiguous_bases(&bases);
        self.add_unreflected_bases(record, &mut built.unreflected_bases);
        let library = self.state.known[index].header.and_then(|it| self.library_at(&it.path));
        let library = library.filter(|_| built.origin != TypeOrigin::Instance);
        if let Some(library) = &library {
            self.add_library_members(library, index, built);
        } else {
            built.properties = self.properties(index, record);
            built.statics = self.statics(index, record);
        }
        built.trivial = record.plainness.trivial;
        built.trivially_copyable = record.plainness.trivially_copyable;
        built.declares_special_members = record.plainness.declares_special_members;
        let fields = built.properties.iter().filter(|property| property.is_field());
        built.has_unreflected_fields = record.plainness.field_count > fields.count();
        built.unmarked_pointers = self.unmarked_pointers(record, built);
        built.is_range = record.is_range;
        built.unmarked_owners = unmarked_owners(record, built);
        if library.is_none() && built.origin != TypeOrigin::Stub {
            self.add_unmarked(record, &mut built.unmarked);
            let is_property = |name: &str| built.properties.iter().any(|it| it.cpp_name == name);
            built.unmarked.members.retain(|member| !is_property(&member.name));
        }
        if built.origin == TypeOrigin::Definition {
            built.forward_declaration = record.forward_declaration.clone();
        }
        let properties = built.properties.iter().map(|property| {
            let former = former_names(&property.metadata);
            let getters = record.getters.iter().map(|getter| &getter.declared);
            let mut fields = record.fields.iter().map(|field| &field.declared).chain(getters);
            let span = (!former.is_empty())
                .then(|| fields.find(|field| field.name == property.cpp_name))
                .flatten();
            (property.name.clone(), former, span.map(|field| &field.span))
        });
        self.check_former_names(properties.collect());
        add_former_cpp_names(&mut built.properties);
        if library.is_none() {
            self.state.diagnostics.extend(record.problems.iter().cloned());
            self.add_functions(index, record, built);
        }
        self.check_renamed_members(built);
        let found_bases = bases.iter().map(|(base, _)| base);
        let ambiguous: Vec<_> = found_bases.filter(|base| !built.bases.contains(base)).collect();
        built.hides_data = self.hides_data(record, built, &ambiguous);
        let compiles = |parts| !self.needs_incomplete(record, parts, &built.properties);
        let InlineMembers { constructs, copies, moves, destroys } = &record.inline_members;
        built.destructible = compiles(destroys);
        built.movable = compiles(moves);
        built.constructible &= built.destructible && compiles(constructs);
        if !compiles(copies) {
            self.uncopyable.insert(&record.key.spelling);
        }

        let is_empty = built.properties.is_empty()
            && built.statics.is_empty()
            && built.functions.is_empty()
            && built.constructors.is_empty();
        // An alias with `AllFields` and no public field is valid. Scripts can still pass such
        // objects around.
        let is_explained = tainted
            || library.is_some()
            || built.is_world()
            || built.metadata.has(keys::ALL_FIELDS)
            || self.state.diagnostics[errors_before..].iter().any(|d| d.is_error());
        if built.origin == TypeOrigin::Alias && is_empty && built.bases.is_empty() && !is_explained
        {
            let message = format!("`{}` reflects no member of `{}`", built.name, built.cpp);
            let help = "mark members with `PROPERTY()`, or ask for them with `AllFields`, `Fields` or `Methods`";
            self.report(Code::AliasWithoutMembers, span, message, help);
        }
    }

    /// Whether a record or one of its bases is polymorphic. The parser cannot always tell for a
    /// base that is a template instance until the end of the translation unit.
    pub fn is_polymorphic(&self, record: &ParsedRecord) -> bool {
        let mut bases = self.parsed.bases_of(record);
        record.polymorphic || bases.any(|base| self.is_polymorphic(base))
    }

    fn unmarked_pointers(&self, record: &ParsedRecord, built: &TypeDef) -> UnmarkedPointers {
        let is_property = |name: &str| built.properties.iter().any(|it| it.cpp_name == name);
        let holders = record.pointer_holders.iter().filter(|it| !is_property(&it.name));
        let mut names = Vec::new();
        for holder in holders {
            let is_accessible = holder.access == Access::Public || record.has_body;
            if !holder.can_be_read || !is_accessible || built.origin == TypeOrigin::Stub {
                return UnmarkedPointers::Unknown;
            }
            names.push(holder.name.clone());
        }
        match self.unreflected_base_holds_pointers(record) {
            true => UnmarkedPointers::Unknown,
            false => UnmarkedPointers::In(names),
        }
    }

    /// Returns the records of the direct public bases that are not reflected.
    pub fn unreflected_bases_of(
        &self,
        record: &ParsedRecord,
    ) -> impl Iterator<Item = &'a ParsedRecord> {
        let unreflected = record.bases.iter().filter(|base| self.find(&base.ty.spelling).is_none());
        unreflected.filter_map(|base| self.parsed.records.get(&base.key).copied())
    }

    fn add_unmarked(&self, record: &ParsedRecord, found: &mut Unmarked) {
        found.has_destructor |= record.unmarked.has_destructor;
        found.members.extend(record.unmarked.members.iter().map(|member| UnmarkedMember {
            access: if record.has_body { Access::Public } else { member.access },
            ..member.clone()
        }));
        for base in self.unreflected_bases_of(record) {
            self.add_unmarked(base, found);
        }
    }

    fn unreflected_base_holds_pointers(&self, record: &ParsedRecord) -> bool {
        self.unreflected_bases_of(record).any(|base| {
            !base.pointer_holders.is_empty() || self.unreflected_base_holds_pointers(base)
        })
    }

    fn virtuals(&self, record: &ParsedRecord) -> Vec<VirtualFunction> {
        let bases = self.parsed.bases_of(record);
        let is_hidden = |it: &VirtualFunction| {
            record.virtuals.iter().any(|own| own.name == it.name && own.parameters == it.parameters)
        };
        let inherited = bases.flat_map(|base| self.virtuals(base)).filter(|it| !is_hidden(it));
        let inherited = inherited.map(|it| VirtualFunction { is_inherited: true, ..it });
        record.virtuals.iter().cloned().chain(inherited).collect()
    }

    /// Adds the unreflected bases at any depth, even those above a reflected base. One list then
    /// says whether a class derives from an engine's root class.
    fn add_unreflected_bases(&self, record: &ParsedRecord, found: &mut Vec<CppSpelling>) {
        for base in &record.bases {
            let cpp = CppSpelling::new(&*base.ty.spelling);
            if found.contains(&cpp) {
                continue;
            }
            if self.find(cpp.as_str()).is_none() {
                found.push(cpp);
            }
            if let Some(base_record) = self.parsed.records.get(&base.key) {
                self.add_unreflected_bases(base_record, found);
            }
        }
    }

    /// Returns the public bases, reflected or not, that an object contains more than once.
    fn repeated_bases(&self, record: &ParsedRecord) -> Vec<CppSpelling> {
        let mut pending: Vec<_> = record.bases.iter().collect();
        let (mut seen, mut seen_virtual) = (FxHashSet::default(), FxHashSet::default());
        let mut repeated = Vec::new();
        while let Some(base) = pending.pop() {
            let spelling = &*base.ty.spelling;
            // An object contains each virtual base once, however many paths lead to it.
            if base.is_virtual && !seen_virtual.insert(spelling) {
                continue;
            }
            if !seen.insert(spelling) {
                repeated.push(spelling);
            }
            pending.extend(self.parsed.records.get(&base.key).into_iter().flat_map(|it| &it.bases));
        }
        repeated.sort_unstable();
        repeated.dedup();
        repeated.into_iter().map(CppSpelling::new).collect()
    }

    /// Adds the nearest reflected bases of `record`, which is the known type at `index` or one of
    /// its bases.
    fn add_bases(
        &mut self,
        index: usize,
        record: &'a ParsedRecord,
        is_virtual: bool,
        bases: &mut Vec<(Base, &'a str)>,
    ) {
        for base in &record.bases {
            let is_virtual = is_virtual || base.is_virtual;
            let problem = match self.reflected(&base.ty) {
                Ok(Some(found)) => {
                    let name = self.state.known[found].name.clone();
                    bases.push((Base { name, is_virtual }, &base.ty.spelling));
                    continue;
                }
                Ok(None) => self.marked_but_unavailable(&base.ty),
                Err(problem) => Some(problem),
            };
            if let Some(problem) = problem {
                let known = &self.state.known[index];
                let message =
                    format!("a base of `{}` cannot be reflected: {}", known.name, problem.message);
                self.report(problem.code, &known.span.clone(), message, problem.help);
            } else if let Some(&unreflected) = self.parsed.records.get(&base.key) {
                self.add_bases(index, unreflected, is_virtual, bases);
            }
        }
    }
}

fn unmarked_owners(record: &ParsedRecord, built: &TypeDef) -> Vec<String> {
    let is_property = |name: &str| built.properties.iter().any(|it| it.cpp_name == name);
    let can_be_read =
        |access| built.origin != TypeOrigin::Stub && (access == Access::Public || record.has_body);
    let owners =
        record.owning_fields.iter().filter(|it| can_be_read(it.access) && !is_property(&it.name));
    owners.map(|it| it.name.clone()).collect()
}
