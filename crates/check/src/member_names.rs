//! Gives members the names that they are reflected under, and checks that those do not clash.

use crate::module::Checker;
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_model::parsed::ParsedMethod;
use mirrorc_model::{Function, TypeDef, keys};
use mirrorc_scan::is_identifier;
use mirrorc_specifiers::{Specifiers, without_prefix};

impl Checker<'_, '_> {
    pub fn property_name(&mut self, cpp_name: &str, specifiers: Option<&Specifiers>) -> String {
        let prefixes = &self.input.project.settings.stripped_prefixes;
        let stripped = prefixes.iter().find_map(|prefix| without_prefix(cpp_name, prefix));
        self.given_name(specifiers).unwrap_or_else(|| stripped.unwrap_or(cpp_name).to_owned())
    }

    pub fn function_name(
        &mut self,
        method: &ParsedMethod,
        specifiers: Option<&Specifiers>,
    ) -> String {
        if let Some((_, span)) = specifiers.and_then(|it| it.get(keys::NAME))
            && method.is_constructor
        {
            let help = "delete `Name`, or mark a static function that makes the object";
            self.report(Code::WrongSpecifierForm, &span, "a constructor has no name".into(), help);
            return method.declared.name.clone();
        }
        let name = self.given_name(specifiers).unwrap_or_else(|| method.declared.name.clone());
        match method.template_argument.as_ref().and_then(|argument| self.argument_word(argument)) {
            Some(word) => format!("{name}_{word}"),
            None => name,
        }
    }

    pub fn given_name(&mut self, specifiers: Option<&Specifiers>) -> Option<String> {
        let (name, span) = specifiers?.get(keys::NAME)?;
        if !is_identifier(name) {
            let help = "write an identifier; `DisplayName` takes any text";
            self.report(Code::WrongSpecifierForm, &span, format!("`{name}` is not a name"), help);
            return None;
        }
        Some(name.to_owned())
    }

    /// Reports members with the same reflected name. C++ names are already distinct, so only a
    /// renamed member can clash.
    pub fn check_renamed_members(&mut self, built: &TypeDef) {
        let properties = built.properties.iter().chain(&built.statics).map(|it| MemberName {
            name: &it.name,
            cpp_name: &it.cpp_name,
            span: &it.span,
            function: None,
        });
        let functions = built.functions.iter().map(|it| MemberName {
            name: &it.name,
            cpp_name: &it.cpp_name,
            span: &it.span,
            function: Some(it),
        });
        let members = properties.chain(functions);
        for (place, renamed) in members.clone().enumerate().filter(|(_, it)| it.is_renamed()) {
            // A clash of two renamed members is reported at the later one.
            let mut others = members.clone().enumerate().filter(|(other_place, other)| {
                *other_place < place || (*other_place > place && !other.is_renamed())
            });
            let Some((_, other)) = others.find(|(_, other)| other.clashes_with(&renamed)) else {
                continue;
            };
            let message = format!(
                "`{}` and `{}` are both reflected as `{}::{}`",
                renamed.cpp_name, other.cpp_name, built.name, renamed.name
            );
            let clash = Diagnostic::new(Code::DuplicateName, message).at(renamed.span.clone());
            let clash = clash.note_at(other.span.clone(), "this is the other");
            self.state.diagnostics.push(clash.help("give one of them another `Name`"));
        }
    }

    /// Checks that an override has the same reflected name as its base's function, because scripts
    /// override by name. This runs after all types are built.
    pub fn check_renamed_overrides(&mut self) {
        let mut problems = Vec::new();
        for def in self.types.iter().filter(|def| !def.bases.is_empty()) {
            for function in def.functions.iter().filter(|function| function.is_virtual) {
                let Some(base) = self.overridden(def, function) else { continue };
                if base.name != function.name {
                    let message = format!(
                        "`{}::{}` overrides a function that is reflected as `{}`",
                        def.name, function.cpp_name, base.name
                    );
                    let help = format!("write `Name = \"{}\"` on it too", base.name);
                    problems.push((function.span.clone(), message, help));
                }
            }
        }
        for (span, message, help) in problems {
            self.report(Code::DuplicateName, &span, message, help);
        }
    }

    fn overridden(&self, def: &TypeDef, function: &Function) -> Option<&Function> {
        def.bases.iter().filter_map(|base| self.built(&base.name)).find_map(|base| {
            let own = base.functions.iter().find(|it| it.is_virtual && function.overrides(it));
            own.or_else(|| self.overridden(base, function))
        })
    }
}

#[derive(Clone, Copy)]
struct MemberName<'a> {
    name: &'a str,
    cpp_name: &'a str,
    span: &'a Span,
    function: Option<&'a Function>,
}

impl MemberName<'_> {
    fn is_renamed(&self) -> bool {
        self.name != self.cpp_name
    }

    /// Whether two members clash. Functions with different parameters do not, because they become
    /// overloads.
    fn clashes_with(&self, other: &Self) -> bool {
        let functions = self.function.zip(other.function);
        self.name == other.name && functions.is_none_or(|(one, other)| one.takes_the_same_as(other))
    }
}
