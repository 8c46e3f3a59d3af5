//! Script forms, which are the wrappers that scripts call instead of a function whose signature
//! does not suit them.
//!
//! `float Sum(const float Values[], int Count)` has the form `Sum(const std::vector<float>&)`, and
//! `operator<=>` has a form for each comparison. Forms are not in the model's JSON, and run-time
//! reflection does not list them.

use crate::{Function, Overload, Parameter, Property, TypeDef, Value};
use borsh::{BorshDeserialize, BorshSerialize};

/// How a script form calls the declared function.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum StandIn {
    /// The form converts each [`Elements::Parts`] to the declared parameters, and may convert the
    /// result.
    Call(Option<Box<Returned>>),
    /// The form compares the result of `operator<=>` with zero, using the operator in its own name.
    Ordering,
    /// The form calls the `operator==` that a defaulted `operator<=>` implies.
    Equality,
}

/// Says whether a parameter is a single value, or replaces some of the declared parameters.
#[derive(Clone, Debug, Default, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum Elements {
    #[default]
    One,
    /// The parameter is a pointer that may be an array of unknown length.
    Unknown,
    /// The parameter replaces these parameters of the declared function.
    Parts(Vec<FormParameter>),
}

/// A parameter of the declared function, and how its argument is derived from the form's argument.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct FormParameter {
    pub declared: Value,
    pub conversion: Conversion,
}

/// How a script form derives one argument of the declared function.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum Conversion {
    Same,
    /// The argument is always a null pointer.
    Null,
    /// The argument is always this C++ expression.
    Fixed(String),
    /// The integer, after a check that it is below this length. In the formula, `self` is the
    /// object.
    Index(Formula),

    // These convert a list or a string.
    Data,
    /// The data, after a check that there are at least this many elements.
    DataOfAtLeast(Formula),
    /// A copy of the string, in the character type that the function takes. It ends in two zeros,
    /// as a list of zero-terminated strings does.
    TextCopy,
    /// A copy of the list, with two zeros after it.
    TerminatedCopy,
    /// A place where the function stores a pointer. The list receives this many elements from
    /// there.
    Received(Formula),
    Count,
    End,
    Span,
    /// An array of pointers to the list's strings.
    Texts,
    /// A copy of the string, with room for as many bytes as the next parameter says. The string
    /// receives what the function writes there.
    TextBuffer,
    /// The size of the buffer in the previous parameter.
    BufferSize,

    // These convert a reference to a number, or to an optional number.
    Address,
    OptionalAddress,
    /// The address of a number that is only read, so that no form is needed for a null pointer.
    ConstAddress,

    // These convert the text for a function like `printf`.
    /// `"%s"`, and then the text in place of the `...`.
    FormatAndText,
    /// `"%s"`, for a function that takes a `va_list`.
    Format,
    /// A `va_list` that contains the text.
    VaList,
    /// The text, after a check that it is a format which prints at most one number of this kind.
    NumberFormat {
        is_integer: bool,
    },

    /// The pointer that a number or an opaque class represents.
    Cast,
    /// Like `Cast`, or the pointer itself. Scripts lose their references to the object, and to the
    /// objects that are destroyed with it.
    Released,
    /// The value of a struct, which is left empty.
    Taken,

    // These convert a `std::function`.
    /// A plain function that calls it. The parameter at this position is the user-data pointer.
    Callback {
        user_position: usize,
    },
    /// The user-data pointer. If the function may store it, it points to a copy that is never
    /// destroyed.
    UserPointer {
        is_stored: bool,
    },
}

/// A result that a form converts.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Returned {
    pub declared: Value,
    /// If this is set, the form copies that many elements from the pointer. Otherwise it casts the
    /// pointer.
    pub length: Option<Length>,
    /// The function that frees the pointer afterwards.
    pub freed_by: Option<String>,
}

/// The number of elements that a returned pointer points to.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum Length {
    /// The pointer points to one number.
    One,
    /// The pointer points to text or a list that ends in a zero.
    Terminated,
    /// The formula is evaluated after the call, which may set a parameter that the formula names.
    Formula(Formula),
}

/// A C++ expression for a length, which may name the form's parameters.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Formula(pub String);

impl Formula {
    /// Splits the text into pieces. A piece that names a parameter comes with that parameter's
    /// index.
    pub fn pieces<'f>(&'f self, parameters: &[Parameter]) -> Vec<(&'f str, Option<usize>)> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut pieces = Vec::new();
        let mut rest = self.0.as_str();
        while let Some(first) = rest.chars().next() {
            let is_member = self.0[..self.0.len() - rest.len()].trim_end().ends_with(['.', ':']);
            let end = rest.find(|c| is_word(c) != is_word(first)).unwrap_or(rest.len());
            let (piece, after) = rest.split_at(end);
            pieces.push((piece, parameters.iter().position(|it| it.name == piece && !is_member)));
            rest = after;
        }
        pieces
    }
}

impl Parameter {
    /// Returns the number of declared parameters that this one replaces.
    pub fn width(&self) -> usize {
        match &self.elements {
            Elements::Parts(parts) => parts.len(),
            Elements::One | Elements::Unknown => 1,
        }
    }

    pub fn has_conversion(&self, conversion: &Conversion) -> bool {
        matches!(&self.elements, Elements::Parts(parts)
            if parts.iter().any(|part| part.conversion == *conversion))
    }
}

/// A function as scripts call it.
#[derive(Clone, Copy)]
pub struct ScriptFunction<'a> {
    /// The declared function, or one of its forms.
    pub function: &'a Function,
    pub declared: &'a Function,
    /// The function's row in the C++ table. The rows of forms follow those of all declared
    /// functions.
    pub index: usize,
    pub overload: Overload,
}

impl Function {
    /// Returns whether C++ declares the function with `...`.
    pub fn is_variadic(&self) -> bool {
        self.parameters.last().is_some_and(|last| last.has_conversion(&Conversion::FormatAndText))
    }

    /// Returns the function's script forms, or the function itself if it has none. `overload`
    /// describes the declared function.
    pub fn for_scripts(&self, overload: Overload) -> impl Iterator<Item = (&Function, Overload)> {
        let itself = self.script_forms.is_empty().then_some((self, overload));
        let forms = self.script_forms.iter().map(move |form| {
            let covered =
                |count| form.parameters[..count].iter().map(Parameter::width).sum::<usize>();
            let most = form.parameters.len();
            let required = (form.required()..most).find(|&it| covered(it) >= overload.required);
            (form, Overload { required: required.unwrap_or(most), ..overload })
        });
        itself.into_iter().chain(forms)
    }
}

impl TypeDef {
    /// Returns each accessor of a static field, with that field. Their rows come last in the C++
    /// table of functions.
    pub fn static_accessors(&self) -> impl Iterator<Item = (&Property, ScriptFunction<'_>)> {
        let first_row = self.functions.iter().flat_map(Function::with_forms).count();
        let all = self.statics.iter().flat_map(|property| {
            property.static_accessors.iter().map(move |function| (property, function))
        });
        all.zip(first_row..).map(|((property, function), index)| {
            let overload = Overload::new(function, []);
            (property, ScriptFunction { function, declared: function, index, overload })
        })
    }
}

/// Returns the functions that scripts call for one class's methods or constructors, in order of
/// declaration.
pub fn script_functions(functions: &[Function]) -> Vec<ScriptFunction<'_>> {
    let mut all = Vec::with_capacity(functions.len());
    let mut form_rows = functions.len()..;
    for (position, declared) in functions.iter().enumerate() {
        for (function, overload) in declared.for_scripts(Overload::new(declared, functions)) {
            let index = function.stand_in.as_ref().and_then(|_| form_rows.next());
            let index = index.unwrap_or(position);
            all.push(ScriptFunction { function, declared, index, overload });
        }
    }
    all
}
