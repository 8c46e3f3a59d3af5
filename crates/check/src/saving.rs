//! Finds the types that a save would refuse, because it could not load them back completely.

use crate::module::Checker;
use mirrorc_diagnostics::{Code, Span};
use mirrorc_model::parsed::{HiddenBase, ParsedRecord};
use mirrorc_model::{Ownership, ReflectedName, Type, TypeDef, TypeOrigin, keys};

impl<'a> Checker<'a, '_> {
    /// Whether the class has data that no property covers, and that nobody chose to leave out.
    pub fn hides_data(&mut self, record: &'a ParsedRecord, built: &TypeDef) -> bool {
        let Some(hidden) = self.hidden_base(record) else {
            // This gets no warning, because the alias may be only for scripts, or get a serializer
            // at run time.
            let has_data =
                record.plainness.field_count > 0 || (built.size > 1 && !built.polymorphic);
            let lists_nothing = built.properties.is_empty() && built.bases.is_empty();
            return built.origin == TypeOrigin::Alias
                && !record.has_body
                && lists_nothing
                && has_data;
        };
        let name = &built.name;
        let (cause, remedy) = match hidden {
            HiddenBase::NotPublic(base) => {
                (format!("its base `{base}` has properties but is not public"), "make it public")
            }
            HiddenBase::Computed(base) => (
                format!("mirrorc cannot tell which class its base `{base}` is"),
                "make the base a parameter of the template",
            ),
        };
        if !built.functions.iter().any(|function| function.name == "ToSaved") {
            let message = format!("`{name}` cannot be saved: {cause}");
            let help = format!("{remedy}, or give `{name}` `ToSaved` and `FromSaved`");
            self.warn_of_saves(&built.span, message, help);
        }
        true
    }

    /// Returns a base whose data a save would miss. Reflected bases are not searched, because they
    /// are checked separately.
    fn hidden_base(&self, record: &'a ParsedRecord) -> Option<&'a HiddenBase> {
        let mut records = self.unreflected_bases_of(record);
        record.hidden_base.as_ref().or_else(|| records.find_map(|base| self.hidden_base(base)))
    }

    /// Warns of shared pointers to a base that is not polymorphic. A shared pointer deletes its
    /// object correctly without a virtual destructor, so it may point to a derived class that a
    /// save cannot detect.
    pub fn check_shared_pointers(&mut self) {
        let mut problems = Vec::new();
        for def in &self.types {
            for property in def.properties.iter().filter(|it| !it.metadata.has(keys::NO_SERIALIZE))
            {
                property.ty.walk(&mut |ty| {
                    if let Type::Object { name, ownership: Ownership::Shared, .. } = ty
                        && let Some(derived) = self.undetectable_derived_class(name)
                    {
                        let message = format!(
                            "`{}::{}` cannot be saved: nothing tells whether it points to a `{name}` or a `{}`",
                            def.name, property.name, derived.name
                        );
                        let help = format!(
                            "give `{name}` a virtual destructor, or mark the property `NoSerialize`"
                        );
                        problems.push((def.span.clone(), message, help));
                    }
                });
            }
        }
        for (span, message, help) in problems {
            self.warn_of_saves(&span, message, help);
        }
    }

    /// Reports a warning, unless a pack replaces the C++. Such an engine saves by its own rules.
    fn warn_of_saves(&mut self, span: &Span, message: String, help: String) {
        if self.input.project.packs.iter().all(|pack| pack.manifest.cpp.is_none()) {
            self.report(Code::CannotBeSaved, span, message, help);
        }
    }

    fn undetectable_derived_class(&self, name: &ReflectedName) -> Option<&TypeDef> {
        let base = self.built(name).filter(|base| !base.polymorphic)?;
        self.types.iter().find(|def| {
            def.bases.iter().any(|it| it.name == *name)
                && (def.size > base.size || !def.properties.is_empty())
        })
    }
}
