//! Finds the parameters of a library's function that belong together, such as an array and its
//! length.

use super::forms::FunctionToBind;
use super::functions::{Reason, undescribed};
use super::guesses;
use super::pointers::MAY_BE_ARRAY;
use crate::array_names::{counts_elements, suggests_array, suggests_count};
use crate::lists::{ParameterReplacement, counted, reference_to, text_value};
use crate::module::Checker;
use mirrorc_model::parsed::{ArraySyntax, CppType, ParsedMethod, Shape};
use mirrorc_model::{
    Conversion, Elements, FormParameter, Formula, Function, Passing, Receiver, Scalar, Spelling,
    Type, Value,
};
use mirrorc_project::BindKey;

pub type GroupResult = Result<Option<ParameterReplacement>, Reason>;

impl<'a> Checker<'a, '_> {
    /// Makes a `printf`-like function receive its text as the argument of a fixed format. No other
    /// call of such a function is safe, so this applies to reflection too.
    pub(super) fn mark_format(
        &self,
        call: &FunctionToBind,
        function: &mut Function,
    ) -> Result<(), Reason> {
        if call.method.uncallable.as_deref() != Some(ParsedMethod::VARIADIC) {
            return Ok(());
        }
        let last = function.parameters.last_mut().filter(|last| {
            last.value.cpp.as_str() == "const char *"
                && guesses::prints(call.name.split().1, &last.name)
        });
        let last = last.ok_or("it takes `...`, and not as `printf` does")?;
        let part =
            FormParameter { declared: last.value.clone(), conversion: Conversion::FormatAndText };
        last.elements = Elements::Parts(vec![part]);
        Ok(())
    }

    /// Returns the group that the parameter at `index` forms, alone or with its neighbours.
    pub(super) fn group_at(
        &mut self,
        call: &FunctionToBind<'_, 'a>,
        function: &Function,
        index: usize,
    ) -> GroupResult {
        let parsed = &call.method.parameters[index];
        let alone = |value, conversion| {
            ParameterReplacement::new(function, index, index, value, &[conversion])
        };
        let declared = &function.parameters[index].value;
        if let Some(rule) = call.rule(BindKey::Fixed, index) {
            return Ok(Some(alone(
                declared.clone(),
                Conversion::Fixed(rule.parameters[1].clone()),
            )));
        }
        if self.is_subscript(call) {
            let length = self.subscript_length(call);
            return Ok(length.map(|length| alone(declared.clone(), Conversion::Index(length))));
        }
        let Shape::Pointer(element) = self.parsed.shape(&parsed.ty) else {
            return Ok(self.span_at(call.method, function, index));
        };
        if parsed.array == ArraySyntax::VaList
            || function.parameters[index].elements != Elements::One
        {
            return Ok(None);
        }
        if let Shape::Function { result, parameters } = self.parsed.shape(element) {
            return self.callback_at(call, function, index, result, parameters).map(Some);
        }
        if let Some(numbers) = self.typed_at(call, function, index, element)? {
            return Ok(Some(numbers));
        }
        let found = match [BindKey::Arrays, BindKey::Buffers].map(|key| call.rule(key, index)) {
            [Some(rule), _] | [_, Some(rule)] => {
                self.described_array(call, function, index, element, &rule.parameters[1])?
            }
            _ if self.is_byte(element) && call.rule(BindKey::Texts, index).is_some() => {
                alone(text_value("char"), Conversion::TextCopy)
            }
            _ if self.is_number(element) && call.rule(BindKey::Terminated, index).is_some() => {
                let list = self.copied_list(element, None)?;
                alone(
                    Value { passing: Passing::ConstReference, ..list },
                    Conversion::TerminatedCopy,
                )
            }
            _ if call.rule(BindKey::Single, index).is_some() => return Ok(None),
            _ if self.is_character(element) => match self.text_at(call, function, index, element) {
                Some(text) => text,
                None => return Ok(None),
            },
            _ => match self.evident_array(call, function, index, element)? {
                Some(array) => array,
                None => return Ok(None),
            },
        };
        self.check_copy_is_enough(call, index, element)?;
        Ok(Some(found))
    }

    /// Checks that the function can be given a temporary copy, which it must neither free nor
    /// store.
    pub(super) fn check_copy_is_enough(
        &self,
        call: &FunctionToBind<'_, 'a>,
        index: usize,
        element: &CppType,
    ) -> Result<(), Reason> {
        let FunctionToBind { library, name, method, class, .. } = *call;
        if self.is_freed(library, name, method, index) {
            return Err("it may free what scripts hold a copy of".to_owned());
        }
        let could_store_it = |ty: &CppType| {
            matches!(self.parsed.shape(ty), Shape::Pointer(target)
                if target.spelling == element.spelling && (target.is_const || !element.is_const))
        };
        // Strings are exempt for methods. Otherwise nearly every class with a name field would lose
        // its methods that take a string.
        let may_store = method.is_constructor
            || (method.receiver == Receiver::Mutable && !self.is_character(element));
        let mut fields = class.iter().flat_map(|class| &class.fields);
        if may_store
            && fields.any(|it| could_store_it(&it.ty))
            && call.rule(BindKey::Borrowed, index).is_none()
        {
            return Err("its class may store a pointer to what lasts only for the call".to_owned());
        }
        Ok(())
    }

    pub(super) fn is_character(&self, ty: &CppType) -> bool {
        *ty.spelling == *"char"
    }

    pub(super) fn is_number(&self, ty: &CppType) -> bool {
        matches!(self.parsed.shape(ty), Shape::Scalar(_) | Shape::Enum(_))
    }

    fn is_byte(&self, ty: &CppType) -> bool {
        matches!(self.parsed.shape(ty), Shape::Scalar(kind) | Shape::Character(kind) if kind.size() == 1)
    }

    pub(super) fn is_text(&self, ty: &CppType) -> bool {
        *ty.spelling == *"const char *"
    }

    fn text_at(
        &self,
        call: &FunctionToBind<'_, 'a>,
        function: &Function,
        index: usize,
        element: &CppType,
    ) -> Option<ParameterReplacement> {
        let (text, next) = (&call.method.parameters[index], call.method.parameters.get(index + 1)?);
        let is_length = self.is_integer(&next.ty) && guesses::measures(&next.name, &text.name);
        let conversions = match element.is_const {
            false if is_length => return Some(text_buffer(function, index)),
            false => return None,
            true if is_length => [Conversion::Data, Conversion::Count],
            true if self.is_text(&next.ty) && guesses::is_end(&next.name) => {
                [Conversion::Data, Conversion::End]
            }
            true if next.array == ArraySyntax::VaList
                && guesses::prints(call.name.split().1, &text.name) =>
            {
                [Conversion::Format, Conversion::VaList]
            }
            true => return None,
        };
        Some(ParameterReplacement::new(function, index, index, text_value("char"), &conversions))
    }

    /// Binds an array whose length the project gives, as the integer beside it or as any other
    /// expression.
    fn described_array(
        &mut self,
        call: &FunctionToBind<'_, 'a>,
        function: &Function,
        index: usize,
        element: &'a CppType,
        length: &str,
    ) -> Result<ParameterReplacement, Reason> {
        if let Shape::Pointer(number) = self.parsed.shape(element)
            && self.is_number(number)
            && !element.is_const
            && guesses::is_output(&call.method.parameters[index].name)
        {
            let list = Value { passing: Passing::Reference, ..self.copied_list(number, None)? };
            let conversion = Conversion::Received(Formula(length.to_owned()));
            return Ok(
                ParameterReplacement::new(function, index, index, list, &[conversion]).required()
            );
        }
        let Some(count) = self.count_beside(call.method, index, |name| name == length) else {
            let list =
                self.copied_list(element, None).and_then(|list| match self.is_text(element) {
                    true => Err(MAY_BE_ARRAY.to_owned()),
                    false => Ok(list),
                })?;
            let conversion = Conversion::DataOfAtLeast(Formula(length.to_owned()));
            return Ok(ParameterReplacement::new(function, index, index, list, &[conversion]));
        };
        match (self.is_character(element), element.is_const) {
            (true, false) if count > index => Ok(text_buffer(function, index)),
            (true, true) => {
                Ok(counted(function, index, count, text_value("char"), Conversion::Data))
            }
            _ => self.counted_array(function, index, count, element),
        }
    }

    /// Binds a pointer whose declaration or name shows that it is an array, if its length is known.
    fn evident_array(
        &mut self,
        call: &FunctionToBind<'_, 'a>,
        function: &Function,
        index: usize,
        element: &'a CppType,
    ) -> GroupResult {
        let parsed = &call.method.parameters[index];
        let is_plural = suggests_array(&parsed.name, &element.spelling);
        let is_array = match self.parsed.shape(element) {
            _ if parsed.array != ArraySyntax::None => true,
            Shape::Scalar(kind) => element.is_const || is_plural || *kind == Scalar::U8,
            Shape::Pointer(_) => self.is_text(element) && (element.is_const || is_plural),
            Shape::Enum(_) => is_plural,
            _ => is_plural && self.is_value(&element.spelling),
        };
        let count = call.method.parameters.get(index + 1).filter(|next| {
            self.is_integer(&next.ty)
                && suggests_count(&next.name)
                && (self.is_byte(element) || counts_elements(&next.name))
        });
        match (parsed.array, count) {
            (ArraySyntax::Bounded(_), Some(_)) => Err(MAY_BE_ARRAY.to_owned()),
            (ArraySyntax::Bounded(length), None) => {
                let list = self.copied_list(element, Some(length))?;
                Ok(Some(ParameterReplacement::new(
                    function,
                    index,
                    index,
                    list,
                    &[Conversion::Data],
                )))
            }
            (_, Some(_)) if is_array => {
                self.counted_array(function, index, index + 1, element).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn counted_array(
        &mut self,
        function: &Function,
        index: usize,
        count: usize,
        element: &'a CppType,
    ) -> Result<ParameterReplacement, Reason> {
        let mut list = self.copied_list(element, None)?;
        if !self.is_text(element) {
            return Ok(counted(function, index, count, list, Conversion::Data));
        }
        list.passing = Passing::ConstReference;
        Ok(counted(function, index, count, list, Conversion::Texts))
    }

    /// Returns a list that owns all its elements. `void` becomes bytes, and `const char*` becomes
    /// strings.
    pub(super) fn copied_list(
        &mut self,
        element: &'a CppType,
        length: Option<u64>,
    ) -> Result<Value, Reason> {
        let passing = reference_to(element);
        let vector_of = |ty: Type, cpp: &str| {
            let ty = Type::Vector { element: ty.into() };
            Value::instance(ty, "std::vector", Spelling::plain(cpp), passing)
        };
        match self.parsed.shape(element) {
            Shape::Void if length.is_none() => {
                Ok(vector_of(Type::Scalar { kind: Scalar::U8 }, "unsigned char"))
            }
            _ if self.is_text(element) && length.is_none() => {
                Ok(vector_of(Type::String { view: false }, "std::string"))
            }
            _ if !self.can_copy(element) => {
                Err(format!("it has an array of `{}`, which cannot be copied", element.spelling))
            }
            _ => self.list_value(element, length).ok_or_else(|| undescribed(element)),
        }
    }
}

/// Binds a writable character buffer. The size remains a parameter, because it limits how much the
/// function may write.
fn text_buffer(function: &Function, index: usize) -> ParameterReplacement {
    let text = Value { passing: Passing::Reference, ..text_value("char") };
    let size = function.parameters[index + 1].value.clone();
    let size =
        ParameterReplacement::new(function, index + 1, index + 1, size, &[Conversion::BufferSize]);
    ParameterReplacement::new(function, index, index, text, &[Conversion::TextBuffer])
        .join(size)
        .required()
}
