//! Binds two kinds of parameter that the project describes: a `void*` to numbers of one type, and a
//! fixed argument, such as the tag that names that type.

use super::forms::FunctionToBind;
use super::groups::GroupResult;
use super::pointers::MAY_BE_ARRAY;
use crate::lists::{ParameterReplacement, counted, reference_to};
use crate::module::Checker;
use mirrorc_model::parsed::CppType;
use mirrorc_model::{
    Conversion, Elements, FormParameter, Formula, Function, Parameter, Scalar, Spelling, Type,
    Value,
};
use mirrorc_project::BindKey;

/// Returns the kind and spelling of the number that the parameter at `index` points to, according
/// to `typed`.
pub fn number_at<'a>(call: &FunctionToBind<'_, 'a>, index: usize) -> Option<(Scalar, &'a str)> {
    let name = call.rule(BindKey::Typed, index)?.parameters[1].as_str();
    let kind = match name {
        "float" => Scalar::F32,
        "double" => Scalar::F64,
        _ => Scalar::integer(if name.ends_with("long") { 8 } else { 4 }, !name.starts_with('u'))?,
    };
    Some((kind, name))
}

impl<'a> Checker<'a, '_> {
    /// Binds a `typed` parameter as a number, or as a list of numbers if `arrays` gives a length.
    pub(super) fn typed_at(
        &self,
        call: &FunctionToBind<'_, 'a>,
        function: &Function,
        index: usize,
        element: &CppType,
    ) -> GroupResult {
        let Some((kind, cpp)) = number_at(call, index) else { return Ok(None) };
        if !self.is_void(element) || call.rule(BindKey::Buffers, index).is_some() {
            return Err(MAY_BE_ARRAY.to_owned());
        }
        self.check_copy_is_enough(call, index, element)?;
        let passing = reference_to(element);
        let number = Type::Scalar { kind };
        let alone = |value, conversion| {
            ParameterReplacement::new(function, index, index, value, &[conversion])
        };
        let Some(length) = call.rule(BindKey::Arrays, index).map(|rule| &rule.parameters[1]) else {
            let number = Value::plain(number, cpp, passing);
            return Ok(Some(match element.is_const {
                true => alone(number, Conversion::ConstAddress),
                false => alone(number, Conversion::Address).required(),
            }));
        };
        let ty = Type::Vector { element: number.into() };
        let list = Value::instance(ty, "std::vector", Spelling::plain(cpp), passing);
        Ok(Some(match self.count_beside(call.method, index, |name| name == length) {
            Some(count) => counted(function, index, count, list, Conversion::Data),
            None => alone(list, Conversion::DataOfAtLeast(Formula(length.clone()))),
        }))
    }
}

fn parts_of(parameter: &Parameter) -> Vec<FormParameter> {
    match &parameter.elements {
        Elements::Parts(parts) => parts.clone(),
        _ => {
            vec![FormParameter { declared: parameter.value.clone(), conversion: Conversion::Same }]
        }
    }
}

/// Makes each fixed argument a part of the parameter beside it, so that scripts do not see it.
/// Returns false if all the arguments are fixed.
pub fn hide_fixed(form: &mut Function) -> bool {
    let is_fixed = |it: &Parameter| {
        parts_of(it).last().is_some_and(|part| matches!(part.conversion, Conversion::Fixed(_)))
    };
    let fixed: Vec<_> = form.parameters.iter().map(is_fixed).collect();
    let mut shown: Vec<Parameter> = Vec::new();
    let mut leading = Vec::new();
    for (mut parameter, is_fixed) in form.parameters.drain(..).zip(fixed) {
        let parts = parts_of(&parameter);
        match (is_fixed, shown.last_mut()) {
            (true, Some(last)) => last.elements = Elements::Parts([parts_of(last), parts].concat()),
            (true, None) => leading.extend(parts),
            (false, _) => {
                if !leading.is_empty() {
                    parameter.elements =
                        Elements::Parts([std::mem::take(&mut leading), parts].concat());
                }
                shown.push(parameter);
            }
        }
    }
    form.parameters = shown;
    leading.is_empty()
}
