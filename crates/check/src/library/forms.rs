//! Builds the script forms of a library's function. A script form is a signature that scripts can
//! call, with the conversions to the declared one.

use super::LibraryInProgress;
use super::functions::Reason;
use crate::comparisons;
use crate::lists::{ParameterReplacement, form_with};
use crate::module::Checker;
use mirrorc_model::library::LeftOutKind;
use mirrorc_model::parsed::{LibraryName, ParsedMethod, ParsedRecord};
use mirrorc_model::{
    Conversion, Elements, FormParameter, Function, Length, Overload, Parameter, Passing, StandIn,
    Type, Value, keys,
};
use mirrorc_project::{BindKey, BindRule};

/// A function that is being bound.
pub struct FunctionToBind<'c, 'a> {
    pub library: &'c LibraryInProgress<'a>,
    pub name: &'c LibraryName,
    pub method: &'a ParsedMethod,
    pub class: Option<&'a ParsedRecord>,
    /// See [`LibraryFunction::has_macro`](mirrorc_model::parsed::LibraryFunction::has_macro).
    pub has_macro: bool,
}

impl<'a> FunctionToBind<'_, 'a> {
    /// Returns the project's rule with this key for the parameter at `index`.
    pub fn rule(&self, key: BindKey, index: usize) -> Option<&'a BindRule> {
        self.library.rules.of_parameter(key, self.name, &self.method.parameters[index].name)
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn add_forms(
        &mut self,
        call: &FunctionToBind<'_, 'a>,
        function: &mut Function,
    ) -> Result<(), Reason> {
        let borrowed = (0..function.parameters.len()).filter(|&index| {
            matches!(function.parameters[index].value.ty, Type::Object { .. } | Type::Struct { .. })
                && call.rule(BindKey::Borrowed, index).is_some()
        });
        let borrowed: Vec<_> = borrowed.map(|index| &*function.parameters[index].name).collect();
        if !borrowed.is_empty() {
            function.metadata.set(keys::SCRIPT_NO_KEEP, borrowed.join(", "));
        }
        self.mark_format(call, function)?;

        let (mut replacements, refusal) = self.replacements(call, function);
        let mut kept = function.parameters.len();
        if let Some((index, reason)) = &refusal {
            // Scripts can omit this parameter and the rest, if they all have default arguments.
            let overload = Overload::new(function, []);
            if *index < overload.required || overload.needs_cast {
                return Err(reason.clone());
            }
            kept = *index;
            replacements.retain(|it| it.replaces.end <= kept);
        }
        if function.name == comparisons::THREE_WAY && refusal.is_none() {
            function.script_forms = comparisons::forms(function, call.method.is_defaulted);
            return Ok(());
        }

        let is_declared_form = replacements.is_empty() && refusal.is_none();
        let mut shortened = function.clone();
        shortened.parameters.truncate(kept);
        let mut form = form_with(&shortened, replacements);
        self.convert_result(call, &mut form)?;
        require_named_parameters(function, &mut form)?;
        if let Some((index, reason)) = refusal {
            let name = &function.parameters[index].name;
            let reason = format!("scripts cannot pass `{name}` or what follows it: {reason}");
            call.library.leave_out(LeftOutKind::Parameters, call.name, reason);
        }
        if !is_declared_form || form.stand_in != Some(StandIn::Call(None)) {
            function.script_forms = with_null_pointers(form);
            if !function.script_forms.iter_mut().all(super::typed::hide_fixed) {
                return Err("the project fixes all of its arguments".to_owned());
            }
        }
        Ok(())
    }

    /// Returns the replacements for the parameters. It also returns the first parameter that
    /// scripts cannot pass, with the reason.
    fn replacements(
        &mut self,
        call: &FunctionToBind<'_, 'a>,
        function: &Function,
    ) -> (Vec<ParameterReplacement>, Option<(usize, Reason)>) {
        let mut found: Vec<ParameterReplacement> = Vec::new();
        let mut refusals = Vec::new();
        let count = function.parameters.len();
        let is_free =
            |found: &[ParameterReplacement], at| found.iter().all(|it| !it.replaces.contains(&at));

        // Groups go first, because an integer that is in a group cannot be the count of another
        // pointer.
        for index in 0..count {
            match is_free(&found, index).then(|| self.group_at(call, function, index)) {
                Some(Ok(Some(group))) if group.replaces.clone().all(|at| is_free(&found, at)) => {
                    found.push(group);
                }
                Some(Ok(Some(_))) => refusals.push((index, super::pointers::MAY_BE_ARRAY.into())),
                Some(Err(reason)) => refusals.push((index, reason)),
                Some(Ok(None)) | None => {}
            }
        }
        let free: Vec<_> = (0..count).filter(|&index| is_free(&found, index)).collect();
        for &index in &free {
            match self.single_at(call, function, index, &free) {
                Ok(replacement) => found.extend(replacement),
                Err(reason) => refusals.push((index, reason)),
            }
        }
        found.sort_by_key(|it| it.replaces.start);
        (found, refusals.into_iter().min_by_key(|(index, _)| *index))
    }
}

/// Makes the parameters that a length formula names required, because the length is computed from
/// the script's arguments.
fn require_named_parameters(declared: &Function, form: &mut Function) -> Result<(), Reason> {
    let mut formulas = Vec::new();
    for parameter in &form.parameters {
        let Elements::Parts(parts) = &parameter.elements else { continue };
        for part in parts {
            if let Conversion::DataOfAtLeast(formula) | Conversion::Received(formula) =
                &part.conversion
            {
                formulas.push(formula.clone());
            }
        }
    }
    if let Some(StandIn::Call(Some(returned))) = &form.stand_in
        && let Some(Length::Formula(formula)) = &returned.length
    {
        formulas.push(formula.clone());
    }
    for formula in formulas {
        let [before, after] = [declared, &*form].map(|it| formula.pieces(&it.parameters));
        for ((name, declared), index) in before.into_iter().zip(after.into_iter().map(|it| it.1)) {
            match (declared, index) {
                (_, Some(index)) => form.parameters[index].default = None,
                (Some(_), None) => {
                    return Err(format!("a length names `{name}`, which scripts do not pass"));
                }
                (None, None) => {}
            }
        }
    }
    Ok(())
}

/// Returns the forms of a function whose pointers to numbers may be null, as with `bool* open =
/// nullptr`. Luau passes nil for those. C# gets one overload without them, and one that takes each
/// by `ref`.
fn with_null_pointers(mut form: Function) -> Vec<Function> {
    let may_be_null =
        |it: &Parameter| it.default.is_some() && it.has_conversion(&Conversion::Address);
    if !form.parameters.iter().any(may_be_null) {
        return vec![form];
    }
    let part = |it: &Parameter, conversion| match &it.elements {
        Elements::Parts(parts) => FormParameter { conversion, ..parts[0].clone() },
        _ => FormParameter { declared: it.value.clone(), conversion },
    };

    let mut with_nil = form.clone();
    with_nil.metadata.set_flag(keys::NO_C_SHARP);
    for parameter in with_nil.parameters.iter_mut().filter(|it| may_be_null(it)) {
        parameter.elements = Elements::Parts(vec![part(parameter, Conversion::OptionalAddress)]);
        let element = parameter.value.clone();
        let ty = Type::Optional { element: element.ty.into() };
        parameter.value =
            Value::instance(ty, "std::optional", element.spelling, Passing::Reference);
    }

    form.metadata.set_flag(keys::NO_LUA);
    let mut without = Function { parameters: Vec::new(), ..form.clone() };
    let mut nulls = Vec::new();
    for parameter in &form.parameters {
        if may_be_null(parameter) {
            nulls.push(part(parameter, Conversion::Null));
            continue;
        }
        match &parameter.elements {
            Elements::Parts(parts) => nulls.extend_from_slice(parts),
            _ => nulls.push(part(parameter, Conversion::Same)),
        }
        let elements = Elements::Parts(std::mem::take(&mut nulls));
        without.parameters.push(Parameter { elements, ..parameter.clone() });
    }
    form.parameters.iter_mut().filter(|it| may_be_null(it)).for_each(|it| it.default = None);
    vec![without, form, with_nil]
}
