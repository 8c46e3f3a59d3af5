//! Reads a struct or a class.

use super::AstReader;
use super::constructible::{may_construct, may_construct_itself};
use super::pointer_holders::pointees;
use super::structure::{self, bases, forward_declaration, is_polymorphic, pattern, plainness};
use super::tokens::MarkerBinder;
use crate::clang::{ClangType, Cursor};
use mirrorc_model::parsed::{
    BaseClass, DeclarationInfo, HiddenBase, ParsedField, ParsedMethod, ParsedRecord, Plainness,
    RecordKey, Selection, Taint,
};
use mirrorc_model::{Access, SpecifierKey, TypeKind, Valued, VirtualFunction, keys};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::{accessor_names, parse, without_prefix};

impl<'u> AstReader<'u> {
    pub(super) fn key(&mut self, ty: ClangType<'u>, selection: Selection) -> RecordKey {
        RecordKey { spelling: self.shapes.describe(ty).spelling.to_string(), selection }
    }

    /// Reads a record that is complete in the current section, unless it has already been read.
    pub(super) fn read_record(&mut self, ty: ClangType<'u>, selection: Selection) -> RecordKey {
        let key = self.key(ty, selection);
        if let Some(record) = ty.declaration().filter(|_| self.read.insert(key.clone())) {
            let record = self.record(record, key.clone(), None);
            self.found.records.push(record);
        }
        key
    }

    /// Reads a record. If it was deferred, `deferred` is its index among the deferred records.
    pub(super) fn record(
        &mut self,
        record: Cursor<'u>,
        key: RecordKey,
        deferred: Option<usize>,
    ) -> ParsedRecord {
        if !self.may_read(record) {
            return super::deferred::undefined(key, None);
        }
        let text = pattern(record);
        let mut selection = key.selection.clone();
        selection.all_fields |= selection.marked && self.asks_for_all_fields(text);
        let selection = &selection;
        let mut taints = Vec::new();
        let mut fields = Vec::new();
        let (mut statics, mut getters) = Default::default();
        if selection.marked {
            (statics, getters) = self.read_statics_and_getters(record, selection, deferred);
            taints = self.taints(text);
            self.read_fields(record, (0, Access::Public), selection, &mut fields, &mut taints);
        }
        let mut names = selection.methods.clone();
        let properties = fields.iter().map(|it| &it.declared);
        names.extend(
            properties
                .chain(getters.iter().map(|it: &ParsedMethod| &it.declared))
                .flat_map(accessors),
        );
        names.sort();
        names.dedup();

        let mut public_bases = Vec::new();
        let mut non_public_bases = Vec::new();
        let mut hidden_base = None;
        for base in bases(record) {
            let ty = base.ty.or_else(|| self.probed_base(deferred?, text, base.specifier));
            if selection.marked {
                taints.extend(self.taint_through(base.specifier));
                let resolved = ty.and_then(ClangType::declaration).filter(|_| text != record);
                taints.extend(resolved.and_then(|resolved| self.taint_through(resolved)));
            }
            let Some(ty) = ty else {
                if self.unknown_base_may_have_data(record, text) {
                    hidden_base.get_or_insert(HiddenBase::Computed(base.specifier.ty().spelling()));
                }
                continue;
            };
            if base.specifier.access() != Access::Public {
                if self.has_properties(ty) {
                    hidden_base.get_or_insert(HiddenBase::NotPublic(ty.canonical().spelling()));
                }
                non_public_bases.extend(selection.marked.then(|| ty.canonical().spelling()));
                continue;
            }
            self.used.push(ty);
            let selection = Selection { methods: names.clone(), ..Selection::default() };
            let key = match ty.is_instance() {
                true => self.defer(ty, selection, self.deferred.depth(deferred)),
                false => self.read_record(ty, selection),
            };
            let is_virtual = base.specifier.is_virtual_base();
            public_bases.push(BaseClass { ty: self.shapes.describe(ty), is_virtual, key });
        }

        let source = self.files.source_of(text).filter(|_| selection.marked || !names.is_empty());
        let open = source
            .as_ref()
            .and_then(|(source, name)| source.find_outside(*name..text.extent()?.end, b"{"));
        let (inline_members, mut instances) =
            if selection.marked { self.inline_members(record) } else { Default::default() };
        let held = structure::fields(record).into_iter().filter(|_| selection.marked);
        let held = held.map(|field| structure::element(field.ty().canonical()));
        instances.extend(held.filter(|ty| ty.is_instance()));
        // Clang lays out an invalid record as an empty one.
        let layout = record.ty().layout().filter(|_| !record.is_invalid());
        let polymorphic = is_polymorphic(record) || self.deferred.has_polymorphic_base(deferred);
        let constructible = !selection.marked || may_construct(record);
        let is_reflected = |field: &&ParsedField| field.declared.marker.is_some();
        let marked = fields.iter().filter(is_reflected).map(|it| it.declared.name.as_str());
        let marked: Vec<_> = marked.collect();
        let pointer_holders = self.pointer_holders(record, &marked);
        let owning_fields = self.owning_fields(record, &marked);
        let unmarked = self.unmarked(record, &marked);
        let mut read = ParsedRecord {
            kind: if text.has_class_keyword() { TypeKind::Class } else { TypeKind::Struct },
            definition: text.location().map(|location| self.files.span(location)),
            layout: layout.ok_or_else(|| "clang has given up on it".to_owned()),
            polymorphic,
            virtuals: if polymorphic { self.virtuals(text) } else { Vec::new() },
            is_final: polymorphic && text.is_final(),
            cannot_be_a_base: false,
            is_abstract: record.is_abstract(),
            constructible,
            lacks_default_constructor: !constructible && !may_construct_itself(record),
            plainness: if selection.marked { plainness(record) } else { Plainness::default() },
            forward_declaration: selection.marked.then(|| forward_declaration(record)).flatten(),
            has_body: source.is_some_and(|(source, _)| source.bodies_in(open).next().is_some()),
            copies: if selection.marked { self.copies(record) } else { None },
            definitions: self.definitions(instances),
            inline_members,
            is_range: selection.marked && structure::is_range(record),
            bases: public_bases,
            non_public_bases,
            hidden_base,
            methods: self.read_methods_and_bodies(record, selection.marked, &names, deferred),
            problems: Vec::new(),
            fields,
            statics,
            getters,
            pointer_holders,
            owning_fields,
            unmarked,
            pointees: pointees(record),
            taints,
            key,
        };
        if let Some(deferred) =
            deferred.filter(|_| selection.marked && self.instantiates_functions(text))
        {
            let (instances, problems) = self.read_instances(record, deferred);
            read.methods.extend(instances);
            read.problems = problems;
        }
        let has_constructor = read.methods.iter().any(|method| method.is_constructor);
        read.cannot_be_a_base = has_constructor && structure::cannot_be_a_base(record);
        read
    }

    /// Returns whether the class's own `REFLECT` has `AllFields`.
    fn asks_for_all_fields(&self, class: Cursor<'u>) -> bool {
        let marker = self.claim(&mut MarkerBinder::default(), class, MarkerKind::Reflect);
        marker.zip(self.files.source_of(class)).is_some_and(|(index, (source, _))| {
            let specifiers = parse(&source.marked(index).arguments).unwrap_or_default();
            specifiers.iter().any(|specifier| specifier.name == keys::ALL_FIELDS.name())
        })
    }

    /// Reads the selected fields. If `record` is an anonymous member, `outer` is its bit offset and
    /// access level in its owner.
    fn read_fields(
        &mut self,
        record: Cursor<'u>,
        outer: (u64, Access),
        selection: &Selection,
        fields: &mut Vec<ParsedField>,
        taints: &mut Vec<Taint>,
    ) {
        let mut binder = MarkerBinder::default();
        let own = structure::fields(record);
        for (&field, offset) in own.iter().zip(super::offsets::of(record, &own)) {
            let bit_offset = outer.0 + offset;
            let access = if outer.1 == Access::Public { field.access() } else { outer.1 };
            let ty = field.ty();
            // The fields of a record do not include those of an anonymous union in it.
            if let Some(inner) = ty.declaration().filter(|inner| inner.is_anonymous_member()) {
                taints.extend(self.taints(inner));
                self.read_fields(inner, (bit_offset, access), selection, fields, taints);
                continue;
            }
            taints.extend(self.taint_through(field));
            let marker = self.claim(&mut binder, field, MarkerKind::Property);
            if (marker.is_some() || selection.all_fields)
                && let Some(declared) = self.declared(field, marker).filter(|d| !d.name.is_empty())
            {
                let (size, align) = ty.layout().unwrap_or((0, 1));
                self.used.push(ty);
                fields.push(ParsedField {
                    declared,
                    access,
                    ty: self.shapes.describe(ty),
                    bit_offset,
                    bit_width: field.bit_width(),
                    size,
                    align,
                });
            }
        }
    }

    fn virtuals(&self, record: Cursor<'u>) -> Vec<VirtualFunction> {
        let methods = record.children().into_iter().filter(|it| it.is_method() && it.is_virtual());
        let describe = |method: Cursor<'u>| VirtualFunction {
            name: self.name_in_source(method),
            parameters: method.parameters().count(),
            is_pure: method.is_pure(),
            is_final: method.is_final(),
            is_private: method.access() == Access::Private,
            is_inherited: false,
        };
        methods.map(describe).collect()
    }

    /// Returns the errors in a declaration, or else one error that it depends on.
    pub(super) fn taints(&mut self, declaration: Cursor<'u>) -> Vec<Taint> {
        let errors = self.taint_analysis.within(declaration, &self.files);
        if errors.is_empty() {
            return self.taint_through(declaration).into_iter().collect();
        }
        errors.into_iter().map(|error| Taint { error, through: None }).collect()
    }

    fn taint_through(&mut self, member: Cursor<'u>) -> Option<Taint> {
        let error = self.taint_analysis.in_dependencies(member, &self.files)?;
        Some(Taint {
            error,
            through: member.location().map(|at| (member.name(), self.files.span(at))),
        })
    }
}

/// Returns the methods that a property's `Getter` and `Setter` may name. The parse does not know
/// which prefixes the project strips, so it allows for any.
fn accessors(DeclarationInfo { name, marker, .. }: &DeclarationInfo) -> Vec<String> {
    let specifiers = marker.as_ref().and_then(|marked| parse(&marked.arguments).ok());
    let specifiers = specifiers.unwrap_or_default();
    let value_of = |key: SpecifierKey<Valued>| {
        let specifier = specifiers.iter().find(|specifier| specifier.name == key.name())?;
        Some(specifier.value.as_deref().unwrap_or_default())
    };
    let mut methods = Vec::new();
    for key in [keys::GETTER, keys::SETTER] {
        let Some(value) = value_of(key) else { continue };
        let stripped = name.char_indices().filter_map(|(at, _)| without_prefix(name, &name[..at]));
        let reflected = stripped.chain([name.as_str()]).chain(value_of(keys::NAME));
        methods.extend(reflected.flat_map(|reflected| accessor_names(key, value, reflected)));
    }
    methods
}
