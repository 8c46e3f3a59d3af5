//! Decides what scripts pass for a parameter of a library's function that is in no group.

use super::forms::FunctionToBind;
use super::functions::undescribed;
use super::groups::GroupResult;
use super::guesses;
use crate::array_names::{measures_text, suggests_array, suggests_count, suggests_range};
use crate::lists::{ParameterReplacement, is_integer_kind, reference_to};
use crate::module::Checker;
use mirrorc_model::parsed::{ArraySyntax, CppType, LibraryForm, Shape};
use mirrorc_model::{Conversion, Elements, Function, Ownership, Passing, Scalar, Type, Value};
use mirrorc_project::BindKey;

pub const MAY_BE_ARRAY: &str = "it may be an array, whose length is not known";

/// Returns the type that scripts see for a `void*` that is only an id.
pub fn id_value() -> Value {
    Value::plain(Type::Scalar { kind: Scalar::U64 }, "unsigned long long", Passing::Value)
}

impl<'a> Checker<'a, '_> {
    /// Decides how the parameter at `index` is passed. `free` has the index of each parameter that
    /// is in no group.
    pub(super) fn single_at(
        &mut self,
        call: &FunctionToBind<'_, 'a>,
        function: &Function,
        index: usize,
        free: &[usize],
    ) -> GroupResult {
        let (parsed, declared) = (&call.method.parameters[index], &function.parameters[index]);
        let replaced = |value, conversion| {
            ParameterReplacement::new(function, index, index, value, &[conversion])
        };
        let is_freed = self.is_freed(call.library, call.name, call.method, index);
        let Shape::Pointer(element) = self.parsed.shape(&parsed.ty) else {
            let has_list = free.len() < function.parameters.len();
            let by_reference = |passing| Value { passing, ..declared.value.clone() };
            return match &declared.value.ty {
                Type::Opaque { .. } if self.value(&parsed.ty).1.is_some() => {
                    Err(undescribed(&parsed.ty))
                }
                Type::Scalar { .. } if has_list && guesses::is_stride(&parsed.name) => {
                    Err("it could lead past the end of a list".to_owned())
                }
                Type::Struct { .. } if declared.value.passing != Passing::Value => Ok(None),
                Type::Struct { .. } if is_freed && !self.is_value(&parsed.ty.spelling) => Ok(Some(
                    replaced(by_reference(Passing::Reference), Conversion::Taken).required(),
                )),
                // C passes a struct by value without transferring ownership, even if scripts may
                // not copy it.
                Type::Struct { .. } if self.only_c_may_copy(call, &parsed.ty) => {
                    Ok(Some(replaced(by_reference(Passing::ConstReference), Conversion::Same)))
                }
                _ => Ok(None),
            };
        };

        if declared.elements != Elements::One {
            return Ok(None);
        }
        if call.rule(BindKey::Single, index).is_none()
            && self.may_be_several(call, index, element, free)
        {
            return Err(MAY_BE_ARRAY.to_owned());
        }
        let opaque = self.opaque_pointer(element);
        let is_object =
            matches!(declared.value.ty, Type::Object { .. }) && !self.is_value(&element.spelling);
        if is_object || opaque.is_some() {
            let value = opaque.clone().unwrap_or(declared.value.clone());
            return Ok(match is_freed {
                // Scripts must pass it, because a null pointer may mean some default object that
                // they also use.
                true => Some(replaced(value, Conversion::Released).required()),
                false => opaque.map(|_| replaced(value, Conversion::Cast)),
            });
        }
        if self.is_void(element) && call.rule(BindKey::Ids, index).is_some() {
            return Ok(Some(replaced(id_value(), Conversion::Cast)));
        }

        let is_number = self.is_number(element);
        if !is_number && self.value(&parsed.ty).1.is_some() {
            return Err(undescribed(&parsed.ty));
        }
        self.check_copy_is_enough(call, index, element)?;
        if is_number {
            let passing = reference_to(element);
            let number = replaced(Value { passing, ..self.value(element).0 }, Conversion::Address);
            let may_be_null = matches!(parsed.default.as_deref(), Some("nullptr" | "NULL" | "0"));
            let is_optional = may_be_null && !element.is_const && !guesses::is_output(&parsed.name);
            return Ok(Some(if is_optional { number } else { number.required() }));
        }
        let is_format = self.is_text(&parsed.ty) && guesses::is_format(&parsed.name);
        let conversion = Conversion::NumberFormat { is_integer: self.prints_integer(call) };
        Ok(is_format.then(|| replaced(declared.value.clone(), conversion)))
    }

    /// Whether C may copy such a struct, though scripts may not.
    pub(super) fn only_c_may_copy(&self, call: &FunctionToBind<'_, 'a>, ty: &'a CppType) -> bool {
        let class = call.library.class(&ty.spelling);
        class.is_some_and(|(_, record)| record.plainness.trivially_copyable) && !self.can_copy(ty)
    }

    /// If `class` is only declared, returns a pointer to the placeholder class that scripts see
    /// instead.
    pub(super) fn opaque_pointer(&self, class: &CppType) -> Option<Value> {
        let cpp = mirrorc_model::library::opaque_class(&class.spelling);
        let name = self.state.known[self.find(&cpp)?].name.clone();
        let ty = Type::Object { name, ownership: Ownership::Borrowed, is_const: class.is_const };
        let constant = if class.is_const { "const " } else { "" };
        Some(Value::plain(ty, format!("{constant}{cpp} *"), Passing::Value))
    }

    /// Whether a format such as `"%.3f"` prints an integer. It is assumed to print the function's
    /// first numeric parameter.
    fn prints_integer(&self, call: &FunctionToBind<'_, 'a>) -> bool {
        let target = |ty| match self.parsed.shape(ty) {
            Shape::Pointer(target) | Shape::Reference(target) => target,
            _ => ty,
        };
        let number =
            |index: usize| match self.parsed.shape(target(&call.method.parameters[index].ty)) {
                _ if call.rule(BindKey::Fixed, index).is_some() => None,
                Shape::Scalar(kind) => Some(*kind),
                _ => super::typed::number_at(call, index).map(|(kind, _)| kind),
            };
        (0..call.method.parameters.len()).find_map(number).is_some_and(is_integer_kind)
    }

    fn may_be_several(
        &self,
        call: &FunctionToBind<'_, 'a>,
        index: usize,
        element: &CppType,
        free: &[usize],
    ) -> bool {
        let parameters = &call.method.parameters;
        let (name, has_array_syntax) =
            (&parameters[index].name, parameters[index].array != ArraySyntax::None);
        let integers = free.iter().filter(|&&at| self.is_integer(&parameters[at].ty));
        let mut counts = integers.clone().filter(|&&at| guesses::may_count(&parameters[at].name));
        let is_declared = call
            .library
            .types
            .get(&*element.spelling)
            .is_some_and(|ty| matches!(ty.form, LibraryForm::Declared { .. }));
        match self.parsed.shape(element) {
            Shape::Character(_) if element.is_const => {
                let mut next =
                    integers.clone().filter(|&&at| at == index + 1).map(|&at| &parameters[at]);
                let is_size =
                    |ty: &CppType| matches!(self.parsed.shape(ty), Shape::Scalar(Scalar::U64));
                guesses::is_end(name)
                    || next.any(|it| {
                        guesses::may_measure(&it.name)
                            || (is_size(&it.ty) && suggests_count(&it.name))
                    })
                    || integers.clone().any(|&at| measures_text(&parameters[at].name, name))
            }
            Shape::Character(_) | Shape::Scalar(Scalar::I8 | Scalar::U8) => true,
            shape @ (Shape::Scalar(_) | Shape::Enum(_)) => {
                let is_floating = matches!(shape, Shape::Scalar(Scalar::F32 | Scalar::F64));
                // A pointer to a `const` number is an array, because a single number would be
                // passed by value.
                has_array_syntax
                    || element.is_const
                    || guesses::is_several_numbers(name, is_floating)
                    || (counts.next().is_some() && !suggests_count(name))
            }
            Shape::Record | Shape::Instance { .. } if !is_declared => {
                let starts_range =
                    parameters.get(index + 1).is_some_and(|it| suggests_range(name, &it.name));
                let is_counted = match self.is_value(&element.spelling) {
                    true => counts.next().is_some(),
                    false => counts.any(|&at| at.abs_diff(index) == 1),
                };
                let has_array_name = suggests_array(name, &element.spelling) || starts_range;
                has_array_syntax
                    || (!self.is_polymorphic_type(element) && (has_array_name || is_counted))
            }
            _ => false,
        }
    }
}
