//! Handles the operators of a library that scripts get in another form: conversions and subscripts.

use super::forms::FunctionToBind;
use crate::module::Checker;
use mirrorc_model::parsed::{CppType, ParsedMethod, Shape};
use mirrorc_model::{Formula, Function, Receiver, Type};

/// Returns the text after `operator` in an operator's name. For a conversion or `new`, it starts
/// with a space.
pub fn operator_sign(name: &str) -> Option<&str> {
    name.strip_prefix("operator")
        .filter(|it| it.starts_with(|c: char| !c.is_alphanumeric() && c != '_'))
}

impl<'a> Checker<'a, '_> {
    /// Whether a method converts its object to a number, an enum or a value struct.
    pub(super) fn converts_to_value(&self, method: &ParsedMethod) -> bool {
        operator_sign(&method.declared.name)
            .is_some_and(|sign| sign.starts_with(' ') && sign != " co_await")
            && method.receiver != Receiver::None
            && method.parameters.is_empty()
            && self.is_copied(&method.result)
    }

    fn is_copied(&self, ty: &CppType) -> bool {
        matches!(self.parsed.shape(ty), Shape::Scalar(_) | Shape::Character(_) | Shape::Enum(_))
            || self.is_value(&ty.spelling)
    }

    /// Whether a function is `operator[]` or `operator()` with one integer parameter.
    pub(super) fn is_subscript(&self, call: &FunctionToBind) -> bool {
        matches!(operator_sign(call.name.split().1), Some("[]" | "()"))
            && matches!(&call.method.parameters[..], [one] if self.is_integer(&one.ty))
    }

    /// Returns the bound for a subscript's index. That is the number of fields of a struct such as
    /// a vector, or else the class's `size()`.
    pub(super) fn subscript_length(&self, call: &FunctionToBind<'_, 'a>) -> Option<Formula> {
        let class = call.class?;
        let element = self.passed(&call.method.result).0;
        if !self.is_copied(element) {
            return None;
        }
        let has_only_elements = self.is_value(&class.key.spelling)
            && class.fields.iter().all(|field| field.ty.spelling == element.spelling);
        if has_only_elements {
            return Some(Formula(class.fields.len().to_string()));
        }
        let is_size = |it: &&ParsedMethod| {
            it.declared.name.eq_ignore_ascii_case("size")
                && it.receiver == Receiver::Const
                && it.parameters.is_empty()
                && self.is_integer(&it.result)
        };
        let size = class.methods.iter().find(is_size)?;
        call.name
            .split()
            .1
            .ends_with(']')
            .then(|| Formula(format!("self.{}()", size.declared.name)))
    }
}

/// Makes `operator bool` the method `ToBool`.
pub fn name_conversion(method: &ParsedMethod, function: &mut Function) {
    let target = match function.result.as_ref().map(|result| &result.ty) {
        Some(Type::Scalar { kind }) => format!("{kind:?}"),
        Some(Type::Struct { name } | Type::Enum { name }) => {
            name.as_str().rsplit("::").next().unwrap_or_default().to_owned()
        }
        _ => "Value".to_owned(),
    };
    function.name = format!("To{target}");
    // libclang's name for the operator lacks the namespaces of the type.
    function.cpp_name = format!("operator {}", method.result.spelling);
}
