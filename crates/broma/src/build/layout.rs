//! Computes the offsets of bases and fields, by the rules of the platform's ABI. After the first
//! one whose size is unknown, all offsets are unknown.

use super::LibraryBuilder;
use super::index::{DeclaredType, IndexedClass};
use super::reasons::{self, OmissionReason};
use super::types::{ResolvedType, TypeLayout};
use crate::syntax::{
    BaseSyntax, Binding, FieldContent, FieldSyntax, FunctionSyntax, TypeSyntaxKind, split,
};
use crate::{MAX_BASES, MAX_CLASS_SIZE, platform};
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_model::broma::{DEFAULTED, MethodRole, Platform};
use mirrorc_model::{Passing, Type};

/// The reason why an offset is unknown, as words that follow "its offset is not known:".
pub type UnknownOffset = String;

pub struct ClassLayout {
    pub layout: std::result::Result<TypeLayout, UnknownOffset>,
    /// The lowest and the highest offset at which a derived class may place its first field.
    data_size: (u64, u64),
    pub is_polymorphic: Option<bool>,
    pub has_own_table: bool,
    pub is_empty: bool,
    has_fields: bool,
    /// The number of its bases, including indirect ones.
    base_count: usize,
    /// The class and the offset of each base, in the order of declaration. An undeclared base has
    /// no class.
    pub bases: Vec<(Option<usize>, std::result::Result<u64, UnknownOffset>)>,
    /// The place of each field of the class, or the reason why it has none on this platform.
    pub fields: Vec<std::result::Result<PlacedField, OmissionReason>>,
    pub has_constructors: bool,
    /// Its bases and fields can be constructed without arguments.
    pub has_constructible_parts: bool,
    /// The offset and the size of the padding at its end, if a derived class must not reuse that.
    pub tail: Option<(u64, u64)>,
}

pub struct PlacedField {
    pub offset: u64,
    pub layout: TypeLayout,
    /// The field's type, or `None` for padding.
    pub ty: Option<ResolvedType>,
}

/// A class as far as it has been laid out. Its size is the first free offset.
struct PartialLayout {
    so_far: TypeLayout,
    unknown_offset: Option<UnknownOffset>,
    /// It is not known whether the last base's padding can be reused. This is the first free offset
    /// if it cannot.
    if_padding_is_kept: Option<(u64, UnknownOffset)>,
}

impl PartialLayout {
    fn stop(&mut self, unknown_offset: impl FnOnce() -> UnknownOffset) {
        self.unknown_offset.get_or_insert_with(unknown_offset);
    }

    fn offset_for(&mut self, align: u64) -> std::result::Result<u64, UnknownOffset> {
        let offset = self.so_far.size.next_multiple_of(align);
        if let Some((_, unknown_offset)) =
            self.if_padding_is_kept.take_if(|it| it.0.next_multiple_of(align) != offset)
        {
            self.stop(|| unknown_offset);
        }
        self.unknown_offset.clone().map_or(Ok(offset), Err)
    }

    fn take(&mut self, end: u64, part: TypeLayout) {
        let whole = &mut self.so_far;
        self.if_padding_is_kept.take_if(|_| end > whole.size);
        (whole.size, whole.align) = (whole.size.max(end), whole.align.max(part.align));
        whole.is_pod = match (whole.is_pod, part.is_pod) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (own, theirs) => own.and(theirs),
        };
        whole.is_value &= part.is_value;
        whole.is_constructible &= part.is_constructible;
        whole.holds_empty |= part.holds_empty;
    }
}

impl LibraryBuilder<'_> {
    pub(super) fn record(&self, id: usize) -> &ClassLayout {
        self.records[id].as_ref().expect("a class is laid out after its parts")
    }

    fn base_class(&self, base: &BaseSyntax, scope: &str) -> Option<usize> {
        let Ok(Type::Struct { name }) = self.resolve(&base.ty, scope).shape else { return None };
        match self.index.find(name.as_str(), "")? {
            DeclaredType::Class(id) => self.records[id].is_some().then_some(id),
            _ => None,
        }
    }

    pub(super) fn lay_out(&self, id: usize) -> Result<ClassLayout> {
        let (entry, platform) = (&self.index.classes[id], self.input.platform);
        let name = &entry.class.head.name;
        let limit = |message: String| {
            let span = self.index.files[entry.file].span(&entry.class.head.at);
            Diagnostic::new(Code::LimitExceeded, message).at(span).help("correct its declaration")
        };
        let mut cursor = PartialLayout {
            so_far: TypeLayout { size: 0, ..TypeLayout::plain(1) },
            unknown_offset: None,
            if_padding_is_kept: None,
        };
        let mut record = self.with_bases(entry, &mut cursor);
        if record.base_count > MAX_BASES {
            return Err(limit(format!("`{name}` has more than {MAX_BASES} bases in all")).into());
        }
        let fields = &entry.structure.0.fields;
        if entry.is_partial && fields.is_empty() {
            cursor.stop(|| format!("the fields of `{name}` are not listed"));
        }
        let (bases_end, bases_hold_empty) = (cursor.so_far.size, cursor.so_far.holds_empty);
        for field in fields {
            record.fields.push(self.place(name, field, &mut cursor, bases_hold_empty));
            if cursor.so_far.size > MAX_CLASS_SIZE {
                return Err(limit(format!("`{name}` is larger than 1 GiB")).into());
            }
        }
        let has_own_fields = cursor.so_far.size > bases_end;
        // Apple's ARM platforms use C++11's definition of POD, which allows a base and private
        // fields.
        let is_lenient = matches!(platform, Platform::M1 | Platform::Ios);
        let allows_base = is_lenient && !(has_own_fields && record.has_fields);
        record.has_fields |= has_own_fields;
        record.has_constructible_parts = cursor.so_far.is_constructible;

        let PartialLayout { so_far: mut layout, unknown_offset, if_padding_is_kept } = cursor;
        self.apply_special_members(entry, &mut record, &mut layout);
        let is_guarded = entry.structure.0.has_private_field
            || entry.methods.iter().any(|it| it.0.head.name == "operator=");
        layout.is_pod = match layout.is_pod {
            _ if record.has_constructors || (is_guarded && !is_lenient) => Some(false),
            _ if !record.bases.is_empty() && !allows_base => Some(false),
            // Files write `class` even if all the fields are public, and often omit constructors.
            Some(true) if is_guarded || !entry.class.is_struct => None,
            pod => pod,
        };
        record.has_constructors |= is_guarded;
        let end = layout.size;
        layout.size = end.max(1).next_multiple_of(layout.align);
        record.is_empty = end == 0;
        layout.holds_empty |= record.is_empty;
        record.data_size = match layout.is_pod {
            _ if record.is_empty => (0, 0),
            pod if pod == Some(true) || platform.is_microsoft() => (layout.size, layout.size),
            Some(_) => (end, if_padding_is_kept.map_or(end, |(most, _)| most)),
            None => (end, layout.size),
        };
        let is_kept = unknown_offset.is_none() && record.data_size.0 > end;
        record.tail = (is_kept && !layout.is_value).then_some((end, layout.size - end));
        record.layout = unknown_offset.map_or(Ok(layout), Err);
        Ok(record)
    }

    fn with_bases(&self, entry: &IndexedClass, cursor: &mut PartialLayout) -> ClassLayout {
        let (platform, written) = (self.input.platform, &entry.class.bases);
        let scope = split(&entry.class.head.name).0;
        let ids: Vec<_> = written.iter().map(|base| self.base_class(base, scope)).collect();
        let records: Vec<_> = ids.iter().map(|id| id.map(|id| self.record(id))).collect();
        let dynamic: Vec<_> =
            records.iter().map(|it| it.and_then(|it| it.is_polymorphic)).collect();
        let methods = entry.methods.iter().filter(|it| it.0.head.platforms.has(platform));
        let declares_virtual = methods.clone().any(|it| entry.is_marked_virtual(it.0));
        let is_polymorphic = match () {
            () if declares_virtual || dynamic.contains(&Some(true)) => Some(true),
            () if entry.is_partial || dynamic.contains(&None) => None,
            () => Some(false),
        };

        // Bases with a virtual table go first: all of them in Microsoft's ABI, and otherwise only
        // one.
        let mut order: Vec<_> = (0..written.len()).collect();
        let leader = dynamic.iter().position(|it| *it != Some(false));
        order.sort_by_key(|&at| match platform.is_microsoft() {
            true => dynamic[at] == Some(false),
            false => Some(at) != leader,
        });
        let has_own_table = is_polymorphic == Some(true) && leader.is_none();
        if has_own_table {
            let table = TypeLayout::plain(platform::pointer_size(platform));
            cursor.take(table.size, TypeLayout { is_pod: Some(false), is_value: false, ..table });
        } else if entry.is_partial && is_polymorphic.is_none() {
            cursor.stop(|| format!("`{}` may have virtual functions", entry.class.head.name));
        }
        let mut bases: Vec<_> = ids.iter().map(|id| (*id, Err(UnknownOffset::new()))).collect();
        let is_alone = written.len() == 1 && !declares_virtual;
        for at in order {
            bases[at].1 = self.place_base(&written[at], records[at], cursor, is_alone);
        }
        if let Some(base) = written.iter().find(|base| base.is_virtual) {
            cursor.unknown_offset = Some(format!("`{}` is a virtual base", base.ty));
            bases.iter_mut().for_each(|base| base.1 = cursor.offset_for(1));
        }
        ClassLayout {
            layout: Err(UnknownOffset::new()),
            data_size: (0, 0),
            is_polymorphic,
            has_own_table,
            is_empty: false,
            has_fields: records.iter().flatten().any(|it| it.has_fields),
            base_count: records.iter().map(|it| 1 + it.map_or(0, |it| it.base_count)).sum(),
            bases,
            fields: Vec::new(),
            has_constructors: false,
            has_constructible_parts: false,
            tail: None,
        }
    }

    fn place_base(
        &self,
        BaseSyntax { ty, .. }: &BaseSyntax,
        record: Option<&ClassLayout>,
        cursor: &mut PartialLayout,
        is_alone: bool,
    ) -> std::result::Result<u64, UnknownOffset> {
        let Some(record) = record else {
            cursor.stop(|| format!("`{ty}` is no class of this module"));
            return cursor.offset_for(1);
        };
        if record.is_polymorphic.is_none() && !is_alone {
            cursor.stop(|| format!("`{ty}` may have virtual functions"));
        }
        let layout = match &record.layout {
            Ok(layout) => *layout,
            Err(unknown_offset) => {
                // The base's alignment is unknown, so its offset is known only if it comes first.
                let offset = cursor
                    .offset_for(1)
                    .and_then(|at| if at == 0 { Ok(0) } else { Err(unknown_offset.clone()) });
                cursor.stop(|| unknown_offset.clone());
                return offset;
            }
        };
        if layout.holds_empty && cursor.so_far.holds_empty {
            cursor.stop(|| format!("`{ty}` and an earlier base both hold an empty class"));
        }
        let offset = cursor.offset_for(layout.align)?;
        let offset =
            if record.is_empty && !self.input.platform.is_microsoft() { 0 } else { offset };
        let (least, most) = record.data_size;
        cursor.take(offset + least, layout);
        if least < most {
            cursor.if_padding_is_kept =
                Some((offset + most, format!("the padding at the end of `{ty}` may be in use")));
        }
        Ok(offset)
    }

    fn place(
        &self,
        class: &str,
        FieldSyntax { head, content }: &FieldSyntax,
        cursor: &mut PartialLayout,
        bases_hold_empty: bool,
    ) -> std::result::Result<PlacedField, OmissionReason> {
        let (platform, unknown) =
            (self.input.platform, |unknown_offset| OmissionReason(reasons::OFFSET, unknown_offset));
        let (layout, ty) = match content {
            _ if !head.platforms.has(platform) => {
                return Err(OmissionReason::plain(reasons::MISSING));
            }
            FieldContent::Static => return Err(OmissionReason::plain(reasons::STATIC)),
            FieldContent::Padding(sizes) => {
                let size = sizes.number(platform).map(|size| size.min(MAX_CLASS_SIZE + 1));
                (
                    size.map(|size| TypeLayout {
                        size,
                        is_value: size == 0,
                        ..TypeLayout::plain(1)
                    }),
                    None,
                )
            }
            FieldContent::Member { ty, .. } => {
                let resolved = self.resolve(ty, class);
                (resolved.layout, Some(resolved))
            }
        };
        let Some(layout) = layout else {
            let before = cursor.unknown_offset.clone();
            cursor.stop(|| match content {
                FieldContent::Member { ty, .. } => format!("the size of `{ty}` is not known"),
                _ => format!("a `PAD` of `{class}` has no size for {}", platform.name()),
            });
            let own = ty.and_then(|ty| ty.shape.err()).filter(|_| before.is_none());
            return Err(
                own.unwrap_or_else(|| unknown(cursor.unknown_offset.clone().unwrap_or_default()))
            );
        };
        if layout.holds_empty && bases_hold_empty {
            cursor.stop(|| format!("`{}` and a base both hold an empty class", head.name));
        }
        let offset = cursor.offset_for(layout.align).map_err(unknown)?;
        cursor.take(offset + layout.size, layout);
        Ok(PlacedField { offset, layout, ty })
    }

    /// If `function` is a copy or move constructor, returns how it takes its argument. `class` is
    /// the qualified name of its class.
    pub(super) fn copies(&self, function: &FunctionSyntax, class: &str) -> Option<Passing> {
        let [only] = &function.parameters[..] else { return None };
        let TypeSyntaxKind::Reference(target, passing) = &only.ty.form else { return None };
        let is_own = matches!(self.resolve(target, class).shape, Ok(Type::Struct { name }) if name.as_str() == class);
        (function.role == MethodRole::Constructor && is_own).then_some(*passing)
    }

    /// Whether a stand-in can do what this constructor or destructor does.
    pub(super) fn can_run(
        &self,
        entry: &IndexedClass,
        record: &ClassLayout,
        function: &FunctionSyntax,
    ) -> bool {
        let platform = self.input.platform;
        let is_inline = function.bindings.on(platform) == Some(Binding::Inline);
        let has_source = function.body.is_some() || (is_inline && self.input.inline_definitions);
        // The library's constructor runs on the object after the stand-in has destroyed its own
        // members.
        let has_destructor = entry.methods.iter().any(|it| it.0.role == MethodRole::Destructor);
        let is_called = function.bindings.number(platform).is_some() && !has_destructor;
        match function.role {
            MethodRole::Constructor => (has_source || is_called) && record.has_constructible_parts,
            _ => has_source,
        }
    }

    fn apply_special_members(
        &self,
        entry: &IndexedClass,
        record: &mut ClassLayout,
        layout: &mut TypeLayout,
    ) {
        let is_initialised = |field: &FieldSyntax| {
            matches!(field.content, FieldContent::Member { has_initialiser: true, .. })
        };
        let mut declares_constructor = entry.structure.0.fields.iter().any(is_initialised);
        record.has_constructible_parts &= !declares_constructor;
        record.has_constructors = declares_constructor;
        let mut has_default = false;
        for &(function, _) in
            entry.methods.iter().filter(|it| it.0.head.platforms.has(self.input.platform))
        {
            if function.role == MethodRole::Function {
                continue;
            }
            let can_run = self.can_run(entry, record, function);
            record.has_constructors |= function.body.as_deref() != Some(DEFAULTED);
            declares_constructor |= function.role == MethodRole::Constructor;
            match (function.role, self.copies(function, &entry.class.head.name)) {
                (MethodRole::Destructor, _) | (_, Some(Passing::ConstReference)) => {
                    layout.is_value &= can_run
                }
                (_, Some(_)) => layout.is_value = false,
                (_, None) => has_default |= can_run && function.parameters.is_empty(),
            }
        }
        layout.is_constructible &= layout.is_value && (has_default || !declares_constructor);
    }
}
