//! Replaces a function pointer and the `void*` of user data beside it with one `std::function`.

use super::forms::FunctionToBind;
use super::functions::{Reason, undescribed};
use crate::lists::ParameterReplacement;
use crate::module::Checker;
use mirrorc_model::parsed::{CppType, Shape};
use mirrorc_model::{Conversion, Function, Passing, Spelling, Type, Value};
use mirrorc_project::BindKey;

impl<'a> Checker<'a, '_> {
    pub(super) fn callback_at(
        &mut self,
        call: &FunctionToBind<'_, 'a>,
        function: &Function,
        index: usize,
        result: &'a CppType,
        parameters: &'a [CppType],
    ) -> Result<ParameterReplacement, Reason> {
        let declared = &call.method.parameters;
        let is_user = |ty: &CppType| *ty.spelling == *"void *";
        let users: Vec<_> = (0..parameters.len()).filter(|&at| is_user(&parameters[at])).collect();
        let beside = [Some(index + 1), index.checked_sub(1)].into_iter().flatten();
        let user =
            beside.into_iter().find(|&at| declared.get(at).is_some_and(|it| is_user(&it.ty)));
        let (&[user_position], Some(user)) = (&users[..], user) else {
            return Err("its callback has no pointer for the user's data".to_owned());
        };
        if declared[index].ty.spelling.contains("...") {
            return Err(undescribed(&declared[index].ty));
        }

        // A callback's parameters have no names, so a length cannot be told from another number.
        let is_counted = |pair: &[CppType]| {
            let is_size = matches!(&*pair[1].spelling, "unsigned long" | "unsigned long long");
            is_size
                && !is_user(&pair[0])
                && matches!(self.parsed.shape(&pair[0]), Shape::Pointer(_))
        };
        if parameters.windows(2).any(is_counted) {
            return Err("its callback may be given an array".to_owned());
        }
        let result = Some(result).filter(|result| !self.is_void(result));
        let mut described = |ty: &'a CppType| match self.value(ty) {
            (value, None) => Ok(value),
            (_, Some(_)) => Err(undescribed(ty)),
        };
        let passed = parameters.iter().filter(|ty| !is_user(ty));
        let passed = passed.map(&mut described).collect::<Result<Vec<_>, _>>()?;
        let result = result.map(described).transpose()?;

        let spelled = |it: &Value| format!("{}{}", it.cpp, it.passing.suffix());
        let list = passed.iter().map(spelled).collect::<Vec<_>>().join(", ");
        let signature = format!("{}({list})", result.as_ref().map_or("void".to_owned(), spelled));
        let ty = Type::Function { parameters: passed, result: result.map(Box::new) };
        let value = Value::instance(
            ty,
            "std::function",
            Spelling::plain(signature),
            Passing::ConstReference,
        );

        let is_stored = call.rule(BindKey::Borrowed, index).is_none();
        let mut conversions =
            [Conversion::Callback { user_position }, Conversion::UserPointer { is_stored }];
        if user < index {
            conversions.reverse();
        }
        Ok(ParameterReplacement::new(function, index, index.min(user), value, &conversions))
    }
}
