//! Decides what scripts get for the result of a library's function.

use super::forms::FunctionToBind;
use super::functions::{Reason, undescribed};
use super::pointers::id_value;
use super::rules::RESULT;
use super::{LibraryInProgress, guesses};
use crate::array_names::suggests_count;
use crate::lists::{is_integer_kind, text_value};
use crate::module::Checker;
use mirrorc_model::parsed::{LibraryName, ParsedMethod, Shape};
use mirrorc_model::{
    Formula, Function, Length, Parameter, Passing, Returned, StandIn, Type, Value,
};
use mirrorc_project::BindKey;

impl<'a> Checker<'a, '_> {
    /// Converts the result of a script form, if scripts cannot use the declared type.
    pub(super) fn convert_result(
        &mut self,
        call: &FunctionToBind<'_, 'a>,
        form: &mut Function,
    ) -> Result<(), Reason> {
        let FunctionToBind { library, name, method, .. } = *call;
        let Some(declared) = form.result.clone() else { return Ok(()) };
        let described = match self.value(&method.result).1 {
            None => Ok(()),
            Some(_) => Err(undescribed(&method.result)),
        };
        let Shape::Pointer(element) = self.parsed.shape(&method.result) else { return described };
        let rule = |key| library.rules.of_parameter(key, name, RESULT);
        let freed_by = library.rules.of(BindKey::FreeWith, name).map(|rule| rule.value.clone());
        let listed =
            rule(BindKey::Arrays).or(rule(BindKey::Buffers)).map(|rule| &rule.parameters[1]);

        let is_id = self.is_void(element) && rule(BindKey::Ids).is_some();
        let (value, length) = if let Some(cast) =
            self.opaque_pointer(element).or(is_id.then(id_value))
        {
            (cast, None)
        } else if self.is_number(element) && rule(BindKey::Single).is_some() {
            (self.value(element).0, Some(Length::One))
        } else if self.is_number(element) && rule(BindKey::Terminated).is_some() {
            (self.copied_list(element, None)?, Some(Length::Terminated))
        } else if freed_by.is_some() || listed.is_some() {
            let length = listed.map(String::as_str).or(given_count(form));
            let length = length.map(|text| Length::Formula(Formula(text.to_owned())));
            let shape = self.parsed.shape(element);
            let is_copy_whole = matches!(shape, Shape::Scalar(_) | Shape::Enum(_) | Shape::Void)
                || self.is_text(element)
                || self.is_value(&element.spelling);
            match length {
                _ if self.is_character(element) => {
                    (text_value("char"), length.or(Some(Length::Terminated)))
                }
                Some(_) if is_copy_whole => (self.copied_list(element, None)?, length),
                // The list takes over the elements' resources, because their array is freed.
                Some(_) if freed_by.is_some() && self.only_c_may_copy(call, element) => {
                    (self.list_value(element, None).ok_or_else(|| undescribed(element))?, length)
                }
                Some(_) => {
                    return Err(format!(
                        "it gives an array of `{}`, which is no value",
                        element.spelling
                    ));
                }
                None => return Err("it gives an array, whose length is not known".to_owned()),
            }
        } else if self.may_return_array(library, name, method) {
            return Err("it may give an array, and nothing says how long that is or who frees it"
                .to_owned());
        } else {
            return described;
        };
        form.result = Some(Value { passing: Passing::Value, ..value });
        let freed_by = freed_by.filter(|_| length.is_some());
        form.stand_in = Some(StandIn::Call(Some(Returned { declared, length, freed_by }.into())));
        Ok(())
    }

    pub(super) fn may_return_array(
        &self,
        library: &LibraryInProgress<'a>,
        name: &LibraryName,
        method: &ParsedMethod,
    ) -> bool {
        let Shape::Pointer(element) = self.parsed.shape(&method.result) else { return false };
        let rules = &library.rules;
        let returns_count = method.parameters.iter().any(|it| {
            matches!(self.parsed.shape(&it.ty), Shape::Pointer(count) if self.is_integer(count))
                && suggests_count(&it.name)
        });
        match self.parsed.shape(element) {
            Shape::Character(_) => !element.is_const,
            Shape::Scalar(_) | Shape::Enum(_) => true,
            Shape::Record | Shape::Instance { .. } => {
                let is_polymorphic =
                    library.class(&element.spelling).is_some_and(|it| it.1.polymorphic);
                let looks_like_array =
                    returns_count || guesses::returns_array(name.split().1, &element.spelling);
                rules.of(BindKey::FreeWith, name).is_some()
                    || rules.of_parameter(BindKey::Arrays, name, RESULT).is_some()
                    || (looks_like_array
                        && !is_polymorphic
                        && rules.of_parameter(BindKey::Single, name, RESULT).is_none())
            }
            _ => false,
        }
    }
}

/// Returns the name of the output parameter in which a form returns the length of its result.
fn given_count(form: &Function) -> Option<&str> {
    let is_count = |it: &&Parameter| {
        let is_integer = matches!(it.value.ty, Type::Scalar { kind }
            if is_integer_kind(kind));
        is_integer && it.value.passing == Passing::Reference && suggests_count(&it.name)
    };
    form.parameters.iter().find(is_count).map(|it| it.name.as_str())
}
