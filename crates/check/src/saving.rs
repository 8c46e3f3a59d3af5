//! Finds the types that a save would refuse, because it could not load them back completely.

use crate::module::Checker;
use mirrorc_diagnostics::{Code, Span};
use mirrorc_model::parsed::{HiddenBase, ParsedRecord};
use mirrorc_model::{Base, Ownership, ReflectedName, Type, TypeDef, TypeOrigin, keys};

impl<'a> Checker<'a, '_> {
    /// Whether the class has data that no property covers, and that nobody chose to leave out.
    /// `ambiguous` lists the reflected bases that were dropped because no cast can name them.
    pub fn hides_data(
        &mut self,
        record: &'a ParsedRecord,
        built: &TypeDef,
        ambiguous: &[&Base],
    ) -> bool {
        let repeated = ambiguous.iter().find(|base| self.may_have_properties(&base.name));
        let (cause, remedy) = match (self.hidden_base(record), repeated) {
            (Some(HiddenBase::NotPublic(base)), _) => {
                (format!("its base `{base}` has properties but is not public"), "make it public")
            }
            (Some(HiddenBase::Computed(base)), _) => (
                format!("mirrorc cannot tell which class its base `{base}` is"),
                "make the base a parameter of the template",
            ),
            (None, Some(base)) => (
                format!(
                    "it inherits `{}` more than once, and a save cannot name each copy",
                    base.name
                ),
                "inherit each copy through a reflected class of its own",
            ),
            // This gets no warning, because the alias may be only for scripts, or get a serializer
            // at run time.
            (None, None) => return is_opaque_alias(record, built),
        };
        let name = &built.name;
        if !built.functions.iter().any(|function| function.name == "ToSaved") {
            let message = format!("`{name}` cannot be saved: {cause}");
            let help = format!("{remedy}, or give `{name}` `ToSaved` and `FromSaved`");
            self.warn_of_saves(&built.span, message, help);
        }
        true
    }

    /// Whether the type or one of its bases has a property. A type that is not built yet may have one.
    fn may_have_properties(&self, name: &ReflectedName) -> bool {
        self.built(name).is_none_or(|def| {
            def.hides_data
                || !def.properties.is_empty()
                || def.bases.iter().any(|base| self.may_have_properties(&base.name))
        })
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

/// Whether the type is an alias of a third-party class that has data, and lists none of it.
fn is_opaque_alias(record: &ParsedRecord, built: &TypeDef) -> bool {
    let has_data = record.plainness.field_count > 0 || (built.size > 1 && !built.polymorphic);
    let lists_nothing = built.properties.is_empty() && built.bases.is_empty();
    built.origin == TypeOrigin::Alias && !record.has_body && lists_nothing && has_data
}
