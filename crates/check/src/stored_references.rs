//! Finds the references that a function could store, as `Follow(FSubject& S) { Followed = &S; }` does.

use crate::declare::TypeSource;
use crate::module::Checker;
use mirrorc_model::parsed::ParsedRecord;
use mirrorc_model::{Function, Parameter, Passing, Receiver, Type};

impl Checker<'_, '_> {
    pub fn mark_stored_references(
        &self,
        record: &ParsedRecord,
        is_constructor: bool,
        function: &mut Function,
    ) {
        if !is_constructor && function.receiver != Receiver::Mutable {
            return;
        }
        let mark = |parameter: &mut Parameter| {
            let value = &parameter.value;
            let is_const = value.passing == Passing::ConstReference;
            parameter.may_be_stored = matches!(value.ty, Type::Struct { .. })
                && (is_const || value.passing == Passing::Reference)
                // A constructor that takes `FWorld&` nearly always binds something to it.
                && ((is_constructor && !is_const) || self.points_to(record, value.cpp.as_str(), is_const));
        };
        function.parameters.iter_mut().for_each(mark);
        function.script_forms.iter_mut().flat_map(|form| &mut form.parameters).for_each(mark);
    }

    /// Whether a member of the record or of a base could point to an object of `class`.
    fn points_to(&self, record: &ParsedRecord, class: &str, is_const: bool) -> bool {
        let mut own = record.pointees.iter().filter(|pointee| pointee.is_const || !is_const);
        let mut bases = self.parsed.bases_of(record);
        own.any(|pointee| self.is_kind_of(class, &pointee.spelling))
            || bases.any(|base| self.points_to(base, class, is_const))
    }

    /// Whether the reflected `class` is `base`, or derives from it. Both are C++ spellings.
    fn is_kind_of(&self, class: &str, base: &str) -> bool {
        let derives = |index: usize| match self.state.known[index].form {
            TypeSource::Record(record) => self.derives_from(record, base),
            TypeSource::Checked(def) => {
                // A base is listed by its reflected name, which may differ from its spelling.
                let mut reflected = def.bases.iter().filter_map(|it| self.named(&it.name));
                def.unreflected_bases.iter().any(|it| it.as_str() == base)
                    || reflected.any(|it| self.is_kind_of(self.state.known[it].spelling, base))
            }
            TypeSource::Enum(_) => false,
        };
        class == base || self.find(class).is_some_and(derives)
    }

    fn derives_from(&self, record: &ParsedRecord, base: &str) -> bool {
        record.bases.iter().any(|it| self.is_kind_of(&it.ty.spelling, base))
            || self.unreflected_bases_of(record).any(|it| self.derives_from(it, base))
    }
}
