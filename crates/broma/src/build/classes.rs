//! Makes a type of the model, and its stand-in, from a class that has been laid out.

use super::LibraryBuilder;
use super::bodies::UnusableNames;
use super::index::IndexedClass;
use super::layout::{ClassLayout, PlacedField};
use super::reasons::{self, OmissionReason};
use crate::syntax::{DeclarationHead, split};
use mirrorc_diagnostics::Diagnostic;
use mirrorc_model::broma::{self, BromaFieldContent, MemberKind, MethodRole};
use mirrorc_model::{
    Base, Function, Property, ReflectedName, Storage, Type, TypeDef, TypeKind, Value, keys,
};
use rustc_hash::FxHashSet;

/// The results for one class, while they are being built.
pub struct ClassDraft<'a> {
    pub entry: &'a IndexedClass<'a>,
    pub def: TypeDef,
    pub class: broma::BromaClass,
    /// The members that are left out, each with the index of the file that declares it.
    pub left_out: Vec<(MemberKind, usize, DeclarationHead, OmissionReason)>,
    pub unhooked: Vec<broma::BromaOmission>,
    pub problems: Vec<Diagnostic>,
}

impl<'a> LibraryBuilder<'a> {
    pub(super) fn add_classes(&mut self, order: &[usize]) -> Result<(), Vec<Diagnostic>> {
        let mut problems = Vec::new();
        let mut tables: Vec<_> = order.iter().map(|_| None).collect();
        let mut names = vec![UnusableNames::default(); order.len()];
        let has_body = |entry: &IndexedClass| {
            entry.methods.iter().any(|it| it.0.role == MethodRole::Function && it.0.body.is_some())
        };
        let any_body = self.index.classes.iter().any(has_body);
        for &id in order {
            let (entry, record) = (&self.index.classes[id], self.record(id));
            let mut draft = self.draft(entry, record);
            self.add_bases(&mut draft, record);
            self.add_fields(&mut draft, record);
            let mut own = UnusableNames::default();
            for base in record.bases.iter().filter_map(|it| it.0).filter(|_| any_body) {
                own.absent.extend(&names[base].absent);
                own.virtuals.extend(&names[base].virtuals);
            }
            tables[id] = Some(self.add_methods(&mut draft, record, &tables, &mut own));
            names[id] = own;
            self.check_counting(&mut draft);
            for (kind, file, head, why) in draft.left_out {
                self.leave_out(kind, &entry.class.head.name, (self.index.files[file], &head), why);
            }
            self.built.library.left_out.extend(draft.unhooked);
            self.built.types.push(draft.def);
            self.built.library.classes.push(draft.class);
            problems.extend(draft.problems);
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    fn draft(&self, entry: &'a IndexedClass<'a>, record: &ClassLayout) -> ClassDraft<'a> {
        let (head, layout) = (&entry.class.head, record.layout.as_ref().ok());
        let kind = if entry.class.is_struct { TypeKind::Struct } else { TypeKind::Class };
        let mut def = TypeDef {
            size: layout.map_or(0, |layout| layout.size),
            align: layout.map_or(0, |layout| layout.align),
            polymorphic: record.is_polymorphic == Some(true),
            // Scripts cannot derive from it, unless it turns out to be an interface.
            is_final: true,
            constructible: layout.is_some_and(|layout| layout.is_constructible),
            copyable: layout.is_some_and(|layout| layout.is_value),
            ..self.type_def(entry.file, head, kind)
        };
        if let Some(whole) = entry.completion {
            def.metadata.inherit(&whole.head.metadata);
        }
        def.is_abstract = !def.copyable;
        def.metadata.remove(keys::SCRIPTABLE);
        let class = broma::BromaClass {
            name: def.name.clone(),
            file: self.binary_of(entry),
            bases: Vec::new(),
            methods: Vec::new(),
            path: self.index.path(&head.name),
            mangled: crate::mangle::class(self.input.platform, &head.name),
            part: def.header.file_stem().unwrap_or_default().to_owned(),
            size: layout.map(|layout| layout.size),
            is_polymorphic: def.polymorphic,
            has_own_table: record.has_own_table,
            is_borrowed: !def.copyable,
            has_constructors: record.has_constructors,
            is_constructible: layout.is_some_and(|layout| layout.is_constructible),
            is_interface: false,
            fields: Vec::new(),
            overrides: Vec::new(),
        };
        ClassDraft {
            entry,
            def,
            class,
            left_out: Vec::new(),
            unhooked: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Returns the file whose base address the class's functions are relative to.
    fn binary_of(&self, entry: &IndexedClass) -> usize {
        let named = entry.attribute("binary").and_then(|name| {
            self.index.files.iter().position(|file| file.path.file_name() == Some(name))
        });
        named.unwrap_or(entry.file)
    }

    /// Checks that a `[[counted]]` class has the three functions that the runtime calls without
    /// arguments.
    fn check_counting(&self, draft: &mut ClassDraft) {
        let has = |name: &str| {
            let is_small = |result: &Value| match result.ty {
                Type::Scalar { kind } => kind.size() == 4,
                _ => name != "retainCount" && matches!(result.ty, Type::Object { .. }),
            };
            let mut named = draft.def.functions.iter().filter(|it| it.name == name);
            let is_plain = |it: &Function| {
                it.parameters.is_empty()
                    && it.result.as_ref().map_or(name != "retainCount", is_small)
            };
            named.next().is_some_and(is_plain)
        };
        let missing = ["retain", "autorelease", "retainCount"].into_iter().find(|name| !has(name));
        if let Some(name) = missing.filter(|_| draft.entry.has_attribute(broma::COUNTED)) {
            let (head, file) = (&draft.entry.class.head, self.index.files[draft.entry.file]);
            let message =
                format!("`{}` counts references, but `{name}()` cannot be called", head.name);
            let help = "it needs `void retain()`, `autorelease()` and `unsigned retainCount()`, \
                        each with an address or a body";
            draft.problems.push(super::invalid(file, head, message, help));
        }
    }

    fn add_bases(&self, draft: &mut ClassDraft, record: &ClassLayout) {
        let mut bases = Vec::new();
        for (written, placed) in draft.entry.class.bases.iter().zip(&record.bases) {
            let why = match placed {
                (None, _) => OmissionReason::about(reasons::UNDECLARED, &written.ty),
                (_, Err(unknown_offset)) => OmissionReason(reasons::OFFSET, unknown_offset.clone()),
                (Some(id), Ok(offset)) => {
                    bases.push((*offset, !self.record(*id).is_empty, *id));
                    if self.count_base(record, *id) == 1 {
                        let name = ReflectedName::new(&self.index.classes[*id].class.head.name);
                        draft.def.bases.push(Base { name, is_virtual: false });
                        continue;
                    }
                    OmissionReason::plain(reasons::TWICE)
                }
            };
            let (name, at) = (written.ty.to_string(), written.ty.at.clone());
            let head = DeclarationHead { name, at, ..draft.entry.class.head.clone() };
            draft.left_out.push((MemberKind::Base, draft.entry.file, head, why));
        }
        // An empty base shares its offset with the next base, and must come before it.
        bases.sort_by_key(|&(offset, takes_room, _)| (offset, takes_room));
        for (offset, _, id) in bases {
            let name = &self.index.classes[id].class.head.name;
            let (name, path) = (ReflectedName::new(name), self.index.path(name));
            draft.class.bases.push(broma::BromaBase { name, offset, path });
        }
    }

    fn count_base(&self, record: &ClassLayout, base: usize) -> usize {
        let direct = record.bases.iter().filter_map(|it| it.0);
        direct.map(|id| usize::from(id == base) + self.count_base(self.record(id), base)).sum()
    }

    fn add_fields(&self, draft: &mut ClassDraft, record: &ClassLayout) {
        let (structure, file) = draft.entry.structure;
        let mut names = FxHashSet::from_iter([split(&structure.head.name).1]);
        for (field, placed) in structure.fields.iter().zip(&record.fields) {
            let head = &field.head;
            let mut leave_out = |why: &OmissionReason| {
                draft.left_out.push((MemberKind::Field, file, head.clone(), why.clone()))
            };
            let PlacedField { offset, layout, ty } = match placed {
                Ok(placed) if placed.layout.size > 0 => placed,
                Err(why) if !field.is_padding() => {
                    leave_out(why);
                    continue;
                }
                _ => continue,
            };
            let mut content = BromaFieldContent::Bytes { size: layout.size, align: layout.align };
            if let Some(ty) = ty {
                let is_free = names.insert(&head.name);
                if ty.shape.is_ok() || layout.is_value {
                    let name =
                        if is_free { head.name.clone() } else { format!("mirrorc_at_{offset}") };
                    content = BromaFieldContent::Member { name, cpp: ty.cpp.clone() };
                }
                match &ty.shape {
                    Err(why) => leave_out(why),
                    Ok(_) if !is_free => leave_out(&OmissionReason::plain(reasons::CLASH)),
                    Ok(shape) => draft.def.properties.push(Property {
                        name: head.name.clone(),
                        cpp_name: head.name.clone(),
                        span: self.index.files[file].span(&head.at),
                        offset: *offset,
                        ty: shape.clone(),
                        spelling: mirrorc_model::Spelling::plain(&ty.cpp),
                        access: mirrorc_model::Access::Public,
                        storage: Storage::Field,
                        is_const: ty.is_const,
                        getter: None,
                        setter: None,
                        static_accessors: Vec::new(),
                        metadata: head.metadata.clone(),
                    }),
                }
            }
            draft.class.fields.push(broma::BromaField { offset: *offset, content });
        }
        let tail = record.tail.map(|(offset, size)| broma::BromaField {
            offset,
            content: BromaFieldContent::Bytes { size, align: 1 },
        });
        draft.class.fields.extend(tail);
    }
}
