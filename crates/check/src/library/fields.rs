//! Turns the public fields of a library's class into properties.

use super::{EXCLUDED, LibraryInProgress, guesses};
use crate::array_names::suggests_array;
use crate::module::Checker;
use mirrorc_model::library::LeftOutKind;
use mirrorc_model::parsed::{
    LibraryForm, LibraryName, LibraryType, ParsedField, ParsedRecord, Shape,
};
use mirrorc_model::{Access, Property, keys};
use mirrorc_project::BindKey;

impl<'a> Checker<'a, '_> {
    pub(super) fn library_properties(
        &mut self,
        library: &LibraryInProgress<'a>,
        index: usize,
        ty: &'a LibraryType,
        record: &'a ParsedRecord,
    ) -> Vec<Property> {
        let mut properties = Vec::new();
        for field in record.fields.iter().filter(|field| field.access == Access::Public) {
            let name = ty.name.member(&field.declared.name, &field.declared.span);
            if let Some(reason) = self.why_no_property(library, ty, &name, field) {
                library.leave_out(LeftOutKind::Property, &name, reason);
                continue;
            }
            let Some(mut property) = self.property(index, record, field, false) else { continue };
            let own_name = library.rules.own_name(&name);
            if own_name != field.declared.name {
                property.name = own_name;
            }
            let [is_read_only, is_writable] = [BindKey::ReadOnly, BindKey::Writable]
                .map(|key| library.rules.of(key, &name).is_some());
            if is_read_only || (!is_writable && self.may_describe_memory(library, record, field)) {
                property.metadata.set_flag(keys::SCRIPT_READ_ONLY);
            }
            properties.push(property);
        }
        properties
    }

    fn why_no_property(
        &mut self,
        library: &LibraryInProgress<'a>,
        ty: &'a LibraryType,
        name: &LibraryName,
        field: &'a ParsedField,
    ) -> Option<String> {
        let element = self.element_of(&field.ty);
        let shape = self.parsed.shape(element);
        let is_bytes = matches!(shape, Shape::Scalar(_) | Shape::Character(_) | Shape::Enum(_))
            || self.is_value(&element.spelling);
        let points_to_class = matches!(shape, Shape::Pointer(target)
            if matches!(self.parsed.shape(target), Shape::Record | Shape::Instance { .. }));
        if library.rules.excludes(name) {
            Some(EXCLUDED.to_owned())
        } else if self.resolve(&field.ty).is_err() {
            Some(super::functions::undescribed(&field.ty))
        } else if points_to_class && !self.points_to_one_object(library, &ty.name, field) {
            Some(super::pointers::MAY_BE_ARRAY.to_owned())
        } else if matches!(ty.form, LibraryForm::Class { has_union: true, .. }) && !is_bytes {
            Some("another member of a union may overwrite it".to_owned())
        } else {
            None
        }
    }

    /// Whether a field is a public pointer to one object.
    pub(super) fn points_to_one_object(
        &self,
        library: &LibraryInProgress<'a>,
        owner: &LibraryName,
        field: &ParsedField,
    ) -> bool {
        let Shape::Pointer(target) = self.parsed.shape(&field.ty) else { return false };
        let class = library.class(&target.spelling);
        let name = owner.member(&field.declared.name, &field.declared.span);
        // A pointer to plain data is more often an array than a single object.
        let is_data = class.is_some_and(|(_, it)| it.plainness.trivial && it.pointees.is_empty());
        field.access == Access::Public
            && (class.is_some() || self.find(&target.spelling).is_some())
            && (library.rules.of(BindKey::Single, &name).is_some()
                || !(is_data || suggests_array(&field.declared.name, &target.spelling)))
    }

    /// Whether a wrong value in a field could make the library access invalid memory.
    fn may_describe_memory(
        &self,
        library: &LibraryInProgress<'a>,
        record: &'a ParsedRecord,
        field: &'a ParsedField,
    ) -> bool {
        let element = self.element_of(&field.ty);
        let is_tag = library.is_base(&record.key.spelling) && guesses::is_tag(&field.declared.name);
        match self.parsed.shape(element) {
            // A character array must end in a zero.
            Shape::Character(_) => element.spelling != field.ty.spelling,
            Shape::Pointer(_) => {
                let points_to_own_class = |it: &ParsedField| {
                    matches!(self.parsed.shape(&it.ty), Shape::Pointer(target)
                        if *target.spelling == *record.key.spelling)
                };
                self.hides_memory(library, record) || record.fields.iter().any(points_to_own_class)
            }
            shape if self.is_integer(element) || matches!(shape, Shape::Enum(_)) => {
                is_tag || self.counts_an_array(record, field) || self.hides_memory(library, record)
            }
            _ => {
                library.class(&element.spelling).is_some_and(|it| self.hides_memory(library, it.1))
            }
        }
    }
}
