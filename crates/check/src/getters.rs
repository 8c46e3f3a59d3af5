//! Turns a getter that `PROPERTY()` marks into a property that has no field.

use crate::former_names::saved_metadata;
use crate::module::Checker;
use crate::resolve::Problem;
use mirrorc_diagnostics::Code;
use mirrorc_model::parsed::{ParsedMethod, ParsedRecord};
use mirrorc_model::{CppSpelling, Property, Storage, keys};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::{accessor_names, without_prefix};

impl<'a> Checker<'a, '_> {
    pub fn computed_property(
        &mut self,
        index: usize,
        record: &'a ParsedRecord,
        getter: &'a ParsedMethod,
    ) -> Option<Property> {
        let declared = &getter.declared;
        let specifiers = self.specifiers(MarkerKind::Property, declared)?;
        let label = format!("{}::{}", self.state.known[index].name, declared.name);
        if self.is_tainted(&label, &declared.taints) {
            return None;
        }
        self.check_access(index, record, declared, getter.access);
        for key in [keys::GETTER, keys::REFLECT_AS] {
            if let Some((_, span)) = specifiers.get(key) {
                let message = format!("a property without a field cannot have `{}`", key.name());
                self.report(Code::ConflictingSpecifiers, &span, message, "delete it");
            }
        }
        let is_operator = !mirrorc_scan::is_identifier(&declared.name);
        if let Some(reason) =
            getter.uncallable.as_deref().or(is_operator.then_some("is an operator"))
        {
            let message = format!("`{label}` cannot be a property: it {reason}");
            self.report(
                Code::NotReflectable,
                &declared.span,
                message,
                "mark a method that calls it",
            );
            return None;
        }
        let (result, _) = self.passed(&getter.result);
        let ty = match self.resolve(result) {
            Ok(ty) => ty,
            Err(Problem { code, message, help }) => {
                self.report(
                    code,
                    &declared.span,
                    format!("`{label}` cannot be a property: {message}"),
                    help,
                );
                return None;
            }
        };
        self.check_editor_specifiers(index, Some(&specifiers), &ty);

        let plain = ["Get", "get_", "get"].iter().find_map(|it| without_prefix(&declared.name, it));
        let name = self.given_name(Some(&specifiers));
        let name = name.unwrap_or_else(|| plain.unwrap_or(&declared.name).to_owned());
        let setter = specifiers.get(keys::SETTER).and_then(|(value, span)| {
            let methods = accessor_names(keys::SETTER, value, &name);
            self.accessor(record, keys::SETTER, methods, &result.spelling, &span)
        });
        let mut metadata = saved_metadata(declared, Some(&specifiers));
        if setter.is_none() {
            // Without a setter, a load could not restore the value.
            metadata.set_flag(keys::NO_SERIALIZE);
        }
        Some(Property {
            name,
            cpp_name: declared.name.clone(),
            span: declared.span.clone(),
            offset: 0,
            ty,
            spelling: self.spelling(result),
            access: getter.access,
            storage: Storage::Computed { cpp: CppSpelling::new(&*result.spelling) },
            is_const: setter.is_none(),
            getter: Some(declared.name.clone()),
            setter,
            metadata,
            static_accessors: Vec::new(),
        })
    }
}
