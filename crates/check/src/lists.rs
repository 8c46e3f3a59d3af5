//! Finds the parameters that scripts pass as one list: an array with its length, or a span.

use crate::array_names as names;
use crate::declare::Form;
use crate::module::Checker;
use mirrorc_model::parsed::{ArraySyntax, CppType, Method, Shape, TemplateArgument};
use mirrorc_model::{
    CppSpelling, Elements, Function, ListPart, Parameter, Passing, Scalar, Spelling, StandIn, Type,
    Value, keys,
};
use std::ops::Range;

/// One parameter of a form, and the declared ones that it replaces.
pub struct List {
    pub replaces: Range<usize>,
    parameter: Parameter,
}

impl<'a> Checker<'a, '_> {
    /// Gives the lists among the parameters, and marks the pointers that may be arrays of unknown
    /// length.
    pub fn find_lists(&mut self, method: &'a Method, function: &mut Function) -> Vec<List> {
        let mut lists: Vec<List> = Vec::new();
        for index in 0..function.parameters.len() {
            let name = &function.parameters[index].name;
            if function.listed_names(keys::SCRIPT_SINGLE).any(|it| it == name) {
                continue;
            }
            let is_free =
                |list: &List| lists.iter().all(|it| it.replaces.end <= list.replaces.start);
            let list = self.span_at(method, function, index);
            match list.or_else(|| self.array_at(method, function, index)).filter(is_free) {
                Some(list) => lists.push(list),
                None if self.may_be_array(method, function, index) => {
                    function.parameters[index].elements = Elements::Unknown;
                }
                None => {}
            }
        }
        lists
    }

    fn span_at(&mut self, method: &'a Method, function: &Function, index: usize) -> Option<List> {
        let declared = &function.parameters[index];
        let (bare, passing) = self.passed(&method.parameters[index].ty);
        let Shape::Instance { template, arguments } = self.index.shape(bare) else { return None };
        let is_span = template == "std::span"
            && matches!(declared.value.ty, Type::Opaque { .. } | Type::Converted { .. });
        let [TemplateArgument::Type(element), TemplateArgument::Integer(extent)] = &arguments[..]
        else {
            return None;
        };
        if !is_span || passing == Passing::Reference {
            return None;
        }
        // `std::dynamic_extent` is the largest `size_t`.
        let length = u32::try_from(*extent).ok().filter(|&it| it != u32::MAX).map(u64::from);
        let value = self.list_value(element, length)?;
        let parts = vec![ListPart::Span(declared.value.clone())];
        Some(list(function, index, index..index + 1, value, parts))
    }

    fn array_at(&mut self, method: &'a Method, function: &Function, index: usize) -> Option<List> {
        let (parsed, declared) = (&method.parameters[index], &function.parameters[index]);
        let Shape::Pointer(element) = self.index.shape(&parsed.ty) else { return None };
        let is_listed = function.listed_names(keys::SCRIPT_LIST).any(|it| it == declared.name);
        let is_text = matches!(declared.value.ty, Type::String { .. });
        let pointer = ListPart::Pointer(declared.value.clone());

        if let (ArraySyntax::Bounded(length), false) = (parsed.array, is_text || is_listed) {
            let has_count = self.count_beside(method, index, names::suggests_count).is_some();
            let value = self.list_value(element, Some(length)).filter(|_| !has_count)?;
            return Some(list(function, index, index..index + 1, value, vec![pointer]));
        }
        // A pointer to a class or to text is most often one object or one string.
        let is_plain = matches!(declared.value.ty, Type::Opaque { .. });
        let count = if is_listed {
            let named = self.count_beside(method, index, names::counts_elements);
            named.or_else(|| self.count_beside(method, index, |_| true))
        } else if parsed.array == ArraySyntax::Unbounded && !is_text {
            self.count_beside(method, index, names::counts_elements)
        } else if is_plain && (element.is_const || names::suggests_array(&declared.name, "")) {
            self.count_beside(method, index, |it| {
                names::suggests_count(it) && names::counts_elements(it)
            })
        } else {
            None
        }?;

        let value = if is_text { text_value(element) } else { self.list_value(element, None)? };
        let counted = ListPart::Count(function.parameters[count].value.clone());
        let parts = if count < index { vec![counted, pointer] } else { vec![pointer, counted] };
        Some(list(function, index, count.min(index)..count.max(index) + 1, value, parts))
    }

    /// The integer after the parameter, or else before it, whose name passes the test.
    fn count_beside(
        &self,
        method: &Method,
        index: usize,
        test: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        let is_count = |at: &usize| {
            method.parameters.get(*at).is_some_and(|it| self.is_integer(&it.ty) && test(&it.name))
        };
        [Some(index + 1), index.checked_sub(1)].into_iter().flatten().find(is_count)
    }

    fn is_integer(&self, ty: &CppType) -> bool {
        matches!(self.index.shape(ty), Shape::Scalar(kind)
            if !matches!(kind, Scalar::Bool | Scalar::F32 | Scalar::F64))
    }

    fn may_be_array(&self, method: &'a Method, function: &Function, index: usize) -> bool {
        let (parsed, declared) = (&method.parameters[index], &function.parameters[index]);
        let Shape::Pointer(element) = self.index.shape(&parsed.ty) else { return false };
        let name = declared.name.as_str();
        if function.listed_names(keys::SCRIPT_LIST).any(|it| it == name) {
            return true;
        }
        let is_written_so = parsed.array != ArraySyntax::None;
        let mut integers = method.parameters.iter().filter(|it| self.is_integer(&it.ty));
        match declared.value.ty {
            Type::String { .. } => integers.any(|it| {
                names::measures_text(&it.name, name)
                    || (is_written_so && names::suggests_count(&it.name))
            }),
            Type::Object { .. } if is_written_so => true,
            // An array of a polymorphic class could hold none of its derived classes.
            Type::Object { .. } if !self.is_polymorphic_type(element) => {
                let is_range = |pair: &[_]| {
                    matches!(pair, [Parameter { name: first, value, .. }, second]
                        if first == name && *value == second.value
                            && names::suggests_range(first, &second.name))
                };
                names::suggests_array(name, &element.spelling)
                    || integers.any(|it| names::suggests_count(&it.name))
                    || function.parameters.windows(2).any(is_range)
            }
            _ => false,
        }
    }

    fn is_polymorphic_type(&self, ty: &CppType) -> bool {
        self.find(&ty.spelling).is_some_and(|index| match self.state.known[index].form {
            Form::Record(record) => self.is_polymorphic(record),
            Form::Checked(def) => def.polymorphic,
            Form::Enum(_) => false,
        })
    }

    /// A reference to a `std::vector`, or to a `std::array` if the length is fixed.
    fn list_value(&mut self, element: &'a CppType, length: Option<u64>) -> Option<Value> {
        let inner = Box::new(self.resolve(element).ok()?);
        let name = &element.spelling;
        let (ty, template, cpp) = match length {
            Some(length) => (
                Type::Array { element: inner, length },
                "std::array",
                format!("std::array<{name}, {length}>"),
            ),
            // The elements of a `std::vector<bool>` do not lie side by side.
            None if *inner == (Type::Scalar { kind: Scalar::Bool }) => return None,
            None => {
                (Type::Vector { element: inner }, "std::vector", format!("std::vector<{name}>"))
            }
        };
        let (template, parts) = (Some(template.to_owned()), vec![self.spelling(element)]);
        let spelling = Spelling { template, parts, ..Spelling::plain(&cpp) };
        let passing = if element.is_const { Passing::ConstReference } else { Passing::Reference };
        Some(Value { ty, cpp: CppSpelling::new(cpp), passing, spelling, is_move_only: false })
    }
}

fn text_value(unit: &CppType) -> Value {
    let cpp = match &*unit.spelling {
        "char" => "std::string".to_owned(),
        other => format!("std::basic_string<{other}>"),
    };
    Value {
        ty: Type::String { view: false },
        cpp: CppSpelling::new(&cpp),
        passing: Passing::ConstReference,
        spelling: Spelling::plain(cpp),
        is_move_only: false,
    }
}

fn list(
    function: &Function,
    index: usize,
    replaces: Range<usize>,
    value: Value,
    parts: Vec<ListPart>,
) -> List {
    let declared = &function.parameters[index];
    let has_defaults = function.parameters[replaces.clone()].iter().all(|it| it.default.is_some());
    let parameter = Parameter {
        name: declared.name.clone(),
        span: declared.span.clone(),
        value,
        default: declared.default.clone().filter(|_| has_defaults),
        elements: Elements::List(parts),
        may_be_stored: false,
    };
    List { replaces, parameter }
}

/// The form of `function` that takes these lists.
pub fn form_with(function: &Function, lists: Vec<List>) -> Function {
    let mut form = Function { stand_in: Some(StandIn::Lists), ..function.form() };
    for list in lists.into_iter().rev() {
        form.parameters.splice(list.replaces, [list.parameter]);
    }
    form
}
