//! Decides whether each class of a library is a value or an object to scripts, and whether they may
//! create and copy it.

use super::{LibraryInProgress, guesses};
use crate::array_names::suggests_count;
use crate::declare::TypeSource;
use crate::module::Checker;
use mirrorc_model::parsed::{
    CppType, LibraryForm, LibraryName, ParsedField, ParsedMethod, ParsedRecord, Shape,
};
use mirrorc_model::{Access, Metadata, keys};
use mirrorc_project::BindKey;
use rustc_hash::FxHashSet;

/// How the library's functions use its classes. Each set contains C++ spellings.
#[derive(Default)]
pub struct ClassUses<'a> {
    /// The classes that a function returns by non-const pointer or reference, so a copy would not
    /// do.
    returned_mutable: FxHashSet<&'a str>,
    /// The classes that a function frees, so only the library may create them.
    freed: FxHashSet<&'a str>,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn uses_of_classes(&self, library: &LibraryInProgress<'a>) -> ClassUses<'a> {
        let mut uses = ClassUses::default();
        for (name, method) in library.chosen_functions() {
            self.note_uses(library, name, method, &mut uses);
        }
        for (name, method) in
            library.types.values().flat_map(|ty| LibraryInProgress::methods_of(ty))
        {
            if !library.rules.excludes_function(&name, method) {
                self.note_uses(library, &name, method, &mut uses);
            }
        }
        uses
    }

    fn note_uses(
        &self,
        library: &LibraryInProgress<'a>,
        name: &LibraryName,
        method: &'a ParsedMethod,
        uses: &mut ClassUses<'a>,
    ) {
        let returned_mutable = match self.parsed.shape(&method.result) {
            // An operator or a chained setter returns its own object.
            Shape::Reference(class)
                if name.qualified.starts_with(&format!("{}::", class.spelling)) =>
            {
                None
            }
            Shape::Reference(_) if name.split().1.starts_with("operator") => None,
            Shape::Reference(class) => Some(class),
            Shape::Pointer(class) if !self.may_return_array(library, name, method) => Some(class),
            _ => None,
        };
        uses.returned_mutable
            .extend(returned_mutable.filter(|class| !class.is_const).map(|class| &*class.spelling));
        for (index, parameter) in method.parameters.iter().enumerate() {
            if let Shape::Pointer(class) = self.parsed.shape(&parameter.ty)
                && self.is_freed(library, name, method, index)
            {
                uses.freed.insert(&class.spelling);
            }
        }
    }

    /// Whether a function destroys the argument at `index`, or takes ownership of it.
    pub(super) fn is_freed(
        &self,
        library: &LibraryInProgress<'a>,
        name: &LibraryName,
        method: &'a ParsedMethod,
        index: usize,
    ) -> bool {
        let parameter = &method.parameters[index].name;
        if library.rules.of_parameter(BindKey::Owned, name, parameter).is_some() {
            return true;
        }
        let can_be_freed = |ty: &'a CppType| match self.parsed.shape(ty) {
            Shape::Pointer(target) => !target.is_const,
            _ => library.class(&ty.spelling).is_some_and(|it| self.hides_memory(library, it.1)),
        };
        // If several parameters qualify, we cannot tell which is freed, so all count as freed.
        can_be_freed(&method.parameters[index].ty)
            && guesses::frees(name.split().1)
            && library.rules.of_parameter(BindKey::Borrowed, name, parameter).is_none()
    }

    pub(super) fn add_class_specifiers(
        &self,
        library: &LibraryInProgress<'a>,
        spelling: &str,
        uses: &ClassUses,
        metadata: &mut Metadata,
    ) {
        let Some((ty, record)) = library.class(spelling) else { return };
        if self.is_value_class(library, spelling, uses) {
            let is_vector = (2..=3).contains(&record.fields.len())
                && record.fields.iter().all(|field| *field.ty.spelling == *"float");
            let is_stand_in = matches!(ty.form, LibraryForm::Class { is_stand_in: true, .. });
            if is_vector
                && (library.rules.of(BindKey::LuauVectors, &ty.name).is_some() || is_stand_in)
            {
                metadata.set_flag(keys::LUAU_VECTOR);
            }
            return metadata.set_flag(keys::SCRIPT_VALUE);
        }
        let is_freed =
            self.with_bases(record).iter().any(|it| uses.freed.contains(&*it.key.spelling));
        if is_freed {
            metadata.set_flag(keys::ABSTRACT);
        }
        // The implicit copy of such a class would free the same resource twice.
        let has_destructor = matches!(ty.form, LibraryForm::Class { has_destructor: true, .. });
        if is_freed || (has_destructor && !record.polymorphic) || self.hides_memory(library, record)
        {
            metadata.set_flag(keys::NO_COPY);
        }
        if record.polymorphic && library.rules.of(BindKey::Scriptable, &ty.name).is_some() {
            metadata.set_flag(keys::SCRIPTABLE);
        }
    }

    /// Returns the record, followed by its public bases at any depth.
    fn with_bases(&self, record: &'a ParsedRecord) -> Vec<&'a ParsedRecord> {
        let bases = self.parsed.bases_of(record);
        [record].into_iter().chain(bases.flat_map(|base| self.with_bases(base))).collect()
    }

    /// Whether a class is plain data that its fields describe completely, so that scripts can copy
    /// it.
    fn is_value_class(
        &self,
        library: &LibraryInProgress<'a>,
        spelling: &str,
        uses: &ClassUses,
    ) -> bool {
        let Some((ty, record)) = library.class(spelling) else { return self.is_value(spelling) };
        let is_plain = |field: &'a ParsedField| {
            let name = ty.name.member(&field.declared.name, &field.declared.span);
            let element = self.element_of(&field.ty);
            let is_number = match self.parsed.shape(element) {
                Shape::Scalar(_) | Shape::Enum(_) => true,
                Shape::Character(_) => element.spelling == field.ty.spelling,
                _ => false,
            };
            (is_number || self.is_value_class(library, &element.spelling, uses))
                && field.access == Access::Public
                && field.bit_width.is_none()
                && !field.ty.is_const
                && !library.rules.excludes(&name)
                && library.rules.of(BindKey::ReadOnly, &name).is_none()
        };
        matches!(ty.form, LibraryForm::Class { has_union: false, .. })
            && record.plainness.trivially_copyable
            && record.constructible
            && record.bases.is_empty()
            && record.non_public_bases.is_empty()
            && !record.fields.is_empty()
            && record.fields.len() == record.plainness.field_count
            && !uses.returned_mutable.contains(spelling)
            && !library.is_base(spelling)
            && !record.fields.iter().any(|field| self.counts_an_array(record, field))
            && record.fields.iter().all(is_plain)
    }

    /// Whether an already declared type is a value to scripts.
    pub(super) fn is_value(&self, spelling: &str) -> bool {
        self.find(spelling).map(|index| &self.state.known[index]).is_some_and(|known| {
            let metadata = match known.form {
                TypeSource::Checked(def) => &def.metadata,
                TypeSource::Record(_) | TypeSource::Enum(_) => &known.metadata,
            };
            metadata.has(keys::SCRIPT_VALUE)
        })
    }

    /// Returns a type without its array bounds.
    pub(super) fn element_of(&self, ty: &'a CppType) -> &'a CppType {
        match self.parsed.shape(ty) {
            Shape::Array(element, _) => self.element_of(element),
            _ => ty,
        }
    }

    /// Whether a field may say how much of an array beside it is in use.
    pub(super) fn counts_an_array(&self, record: &ParsedRecord, field: &ParsedField) -> bool {
        let is_array = |it: &ParsedField| matches!(self.parsed.shape(&it.ty), Shape::Array(..));
        self.is_integer(&field.ty)
            && suggests_count(&field.declared.name)
            && record.fields.iter().any(is_array)
    }

    /// Whether a record may point to memory that scripts cannot see. It may then own that memory,
    /// and its integers may be the size.
    pub(super) fn hides_memory(
        &self,
        library: &LibraryInProgress<'a>,
        record: &'a ParsedRecord,
    ) -> bool {
        let Some((ty, record)) = library.class(&record.key.spelling) else {
            return record.plainness.field_count > 0 || !record.pointees.is_empty();
        };
        let hides = |field: &'a ParsedField| {
            let element = self.element_of(&field.ty);
            match self.parsed.shape(element) {
                Shape::Pointer(target) => match self.parsed.shape(target) {
                    Shape::Function { .. } => false,
                    Shape::Character(_) => !target.is_const,
                    _ => !self.points_to_one_object(library, &ty.name, field),
                },
                Shape::Record | Shape::Instance { .. } => match library.class(&element.spelling) {
                    Some((_, held)) => self.hides_memory(library, held),
                    None => self.rule(element).is_none() && self.find(&element.spelling).is_none(),
                },
                _ => false,
            }
        };
        let mut bases = self.parsed.bases_of(record);
        record.fields.iter().any(hides) || bases.any(|base| self.hides_memory(library, base))
    }
}

impl LibraryInProgress<'_> {
    pub(super) fn is_base(&self, spelling: &str) -> bool {
        let records = self.types.keys().filter_map(|it| self.class(it));
        records.flat_map(|(_, record)| &record.bases).any(|base| *base.ty.spelling == *spelling)
    }
}
