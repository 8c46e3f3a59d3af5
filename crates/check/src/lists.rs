//! Finds the parameters that scripts pass as one list: an array with its length, or a span.

use crate::array_names as names;
use crate::declare::TypeSource;
use crate::module::Checker;
use mirrorc_model::parsed::{ArraySyntax, CppType, ParsedMethod, Shape, TemplateArgument};
use mirrorc_model::{
    Conversion, CppSpelling, Elements, FormParameter, Function, Parameter, Passing, Scalar,
    Spelling, StandIn, Type, Value, keys,
};
use std::ops::Range;

/// The parameters that a script form has instead of a range of declared parameters.
pub struct ParameterReplacement {
    pub replaces: Range<usize>,
    pub parameters: Vec<Parameter>,
}

impl ParameterReplacement {
    /// Makes one parameter, named after the one at `index`. Starting at `first`, it replaces one
    /// declared parameter for each of `conversions`.
    pub fn new(
        function: &Function,
        index: usize,
        first: usize,
        value: Value,
        conversions: &[Conversion],
    ) -> Self {
        let (named, replaces) = (&function.parameters[index], first..first + conversions.len());
        let replaced = function.parameters[replaces.clone()].iter();
        let has_defaults = replaced.clone().all(|it| it.default.is_some());
        let part = |(it, conversion): (&Parameter, Conversion)| FormParameter {
            declared: it.value.clone(),
            conversion,
        };
        let parameter = Parameter {
            name: named.name.clone(),
            span: named.span.clone(),
            value,
            default: named.default.clone().filter(|_| has_defaults),
            elements: Elements::Parts(
                replaced.zip(conversions.iter().cloned()).map(part).collect(),
            ),
            may_be_stored: false,
        };
        Self { replaces, parameters: vec![parameter] }
    }

    /// Appends the replacement for the parameters that follow.
    pub fn join(mut self, next: Self) -> Self {
        self.replaces.end = next.replaces.end;
        self.parameters.extend(next.parameters);
        self
    }

    /// Makes scripts pass these parameters, even if C++ has default arguments for them.
    pub fn required(mut self) -> Self {
        self.parameters.iter_mut().for_each(|parameter| parameter.default = None);
        self
    }
}

impl<'a> Checker<'a, '_> {
    /// Returns the lists among the parameters, and marks the pointers that may be arrays of unknown
    /// length.
    pub fn find_lists(
        &mut self,
        method: &'a ParsedMethod,
        function: &mut Function,
    ) -> Vec<ParameterReplacement> {
        let mut lists: Vec<ParameterReplacement> = Vec::new();
        for index in 0..function.parameters.len() {
            let name = &function.parameters[index].name;
            if function.listed_names(keys::SCRIPT_SINGLE).any(|it| it == name) {
                continue;
            }
            let is_free = |list: &ParameterReplacement| {
                lists.iter().all(|it| it.replaces.end <= list.replaces.start)
            };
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

    pub fn span_at(
        &mut self,
        method: &'a ParsedMethod,
        function: &Function,
        index: usize,
    ) -> Option<ParameterReplacement> {
        let declared = &function.parameters[index];
        let (bare, passing) = self.passed(&method.parameters[index].ty);
        let Shape::Instance { template, arguments } = self.parsed.shape(bare) else { return None };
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
        Some(ParameterReplacement::new(function, index, index, value, &[Conversion::Span]))
    }

    fn array_at(
        &mut self,
        method: &'a ParsedMethod,
        function: &Function,
        index: usize,
    ) -> Option<ParameterReplacement> {
        let (parsed, declared) = (&method.parameters[index], &function.parameters[index]);
        let Shape::Pointer(element) = self.parsed.shape(&parsed.ty) else { return None };
        let is_listed = function.listed_names(keys::SCRIPT_LIST).any(|it| it == declared.name);
        let is_text = matches!(declared.value.ty, Type::String { .. });

        if let (ArraySyntax::Bounded(length), false) = (parsed.array, is_text || is_listed) {
            let has_count = self.count_beside(method, index, names::suggests_count).is_some();
            let value = self.list_value(element, Some(length)).filter(|_| !has_count)?;
            return Some(ParameterReplacement::new(
                function,
                index,
                index,
                value,
                &[Conversion::Data],
            ));
        }
        // A pointer to a class or to characters is most often one object or one string.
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

        let value =
            if is_text { text_value(&element.spelling) } else { self.list_value(element, None)? };
        Some(counted(function, index, count, value, Conversion::Data))
    }

    /// Returns the index of the integer after the parameter, or else before it, whose name passes
    /// `test`.
    pub fn count_beside(
        &self,
        method: &ParsedMethod,
        index: usize,
        test: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        let is_count = |at: &usize| {
            method.parameters.get(*at).is_some_and(|it| self.is_integer(&it.ty) && test(&it.name))
        };
        [Some(index + 1), index.checked_sub(1)].into_iter().flatten().find(is_count)
    }

    pub fn is_integer(&self, ty: &CppType) -> bool {
        matches!(self.parsed.shape(ty), Shape::Scalar(kind)
            if is_integer_kind(*kind))
    }

    fn may_be_array(&self, method: &'a ParsedMethod, function: &Function, index: usize) -> bool {
        let (parsed, declared) = (&method.parameters[index], &function.parameters[index]);
        let Shape::Pointer(element) = self.parsed.shape(&parsed.ty) else { return false };
        let name = declared.name.as_str();
        if function.listed_names(keys::SCRIPT_LIST).any(|it| it == name) {
            return true;
        }
        let has_array_syntax = parsed.array != ArraySyntax::None;
        let mut integers = method.parameters.iter().filter(|it| self.is_integer(&it.ty));
        match declared.value.ty {
            Type::String { .. } => integers.any(|it| {
                names::measures_text(&it.name, name)
                    || (has_array_syntax && names::suggests_count(&it.name))
            }),
            Type::Object { .. } if has_array_syntax => true,
            // A pointer to a polymorphic class is rarely an array, which could not contain derived
            // objects.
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

    pub fn is_polymorphic_type(&self, ty: &CppType) -> bool {
        self.find(&ty.spelling).is_some_and(|index| match self.state.known[index].form {
            TypeSource::Record(record) => self.is_polymorphic(record),
            TypeSource::Checked(def) => def.polymorphic,
            TypeSource::Enum(_) => false,
        })
    }

    /// Returns a reference to a `std::vector`, or to a `std::array` if the length is fixed.
    pub fn list_value(&mut self, element: &'a CppType, length: Option<u64>) -> Option<Value> {
        let inner = Box::new(self.resolve(element).ok()?);
        let name = &element.spelling;
        let (ty, template, cpp) = match length {
            Some(length) => (
                Type::Array { element: inner, length },
                "std::array",
                format!("std::array<{name}, {length}>"),
            ),
            // The elements of a `std::vector<bool>` are not contiguous.
            None if *inner == (Type::Scalar { kind: Scalar::Bool }) => return None,
            None => {
                (Type::Vector { element: inner }, "std::vector", format!("std::vector<{name}>"))
            }
        };
        let (template, parts) = (Some(template.to_owned()), vec![self.spelling(element)]);
        let spelling = Spelling { template, parts, ..Spelling::plain(&cpp) };
        let passing = reference_to(element);
        Some(Value { ty, cpp: CppSpelling::new(cpp), passing, spelling, is_move_only: false })
    }
}

/// Returns the kind of reference that replaces a pointer to `element`.
pub fn reference_to(element: &CppType) -> Passing {
    if element.is_const { Passing::ConstReference } else { Passing::Reference }
}

pub fn is_integer_kind(kind: Scalar) -> bool {
    !matches!(kind, Scalar::Bool | Scalar::F32 | Scalar::F64)
}

/// Returns a `const` reference to a string of the type `character`.
pub fn text_value(character: &str) -> Value {
    let cpp = match character {
        "char" => "std::string".to_owned(),
        other => format!("std::basic_string<{other}>"),
    };
    Value::plain(Type::String { view: false }, cpp, Passing::ConstReference)
}

/// Replaces the pointer at `index` and the integer at `count` with one list. `data` converts the
/// list to the pointer.
pub fn counted(
    function: &Function,
    index: usize,
    count: usize,
    list: Value,
    data: Conversion,
) -> ParameterReplacement {
    match count < index {
        true => ParameterReplacement::new(function, index, count, list, &[Conversion::Count, data]),
        false => {
            ParameterReplacement::new(function, index, index, list, &[data, Conversion::Count])
        }
    }
}

/// Returns the script form of `function` with these replacements, which must be in parameter order.
pub fn form_with(function: &Function, lists: Vec<ParameterReplacement>) -> Function {
    let mut form = Function { stand_in: Some(StandIn::Call(None)), ..function.form() };
    for list in lists.into_iter().rev() {
        form.parameters.splice(list.replaces, list.parameters);
    }
    form
}
