//! The functions that scripts call in place of one whose own signature does not suit them.
//!
//! `float Sum(const float Values[], int Count)` has the form `Sum(const std::vector<float>&)`, and
//! `operator<=>` has a form for each comparison. Forms are not in the model's JSON, and run-time
//! reflection does not list them.

use crate::{Function, Overload, Parameter, Property, TypeDef, Value};
use borsh::{BorshDeserialize, BorshSerialize};

/// How a form calls the function that it stands for.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum StandIn {
    /// It passes on each [`Elements::Parts`] as the function declares it, and may convert the result.
    Call(Option<Box<Returned>>),
    /// It compares the result of `operator<=>` with zero, by the sign in its own name.
    Ordering,
    /// It calls the `operator==` that a defaulted `operator<=>` brings with it.
    Equality,
}

/// How many elements a parameter stands for.
#[derive(Clone, Debug, Default, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum Elements {
    #[default]
    One,
    /// It is a pointer that may be an array, and nothing says how long that is.
    Unknown,
    /// It takes the place of these parameters of the function.
    Parts(Vec<FormParameter>),
}

/// A parameter of the function, and how its argument is made of the one that the form is given.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct FormParameter {
    pub declared: Value,
    pub conversion: Conversion,
}

#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum Conversion {
    Same,
    /// It is always a null pointer.
    Null,
    /// It is always this C++ expression.
    Fixed(String),
    /// The integer, once it is known to be below this length, in which `self` is the object.
    Index(Formula),

    // Of a list or a string.
    Data,
    /// The same, once it is known to have so many elements.
    DataOfAtLeast(Formula),
    /// A copy of the string, as the kind of character that the function takes. It ends in two
    /// zeros, as a list of texts with zeros between them does.
    TextCopy,
    /// A copy of the list, with two zeros after it.
    TerminatedCopy,
    /// Room for the function to leave a pointer in. The list gets so many of the elements there.
    Received(Formula),
    Count,
    End,
    Span,
    /// An array of pointers to its strings.
    Texts,
    /// A copy of the string with room for as many bytes as the next parameter says. The string gets
    /// what the function leaves there.
    TextBuffer,
    /// The size of the buffer that the parameter before gives.
    BufferSize,

    // Of a reference to a number, or to an optional one.
    Address,
    OptionalAddress,
    /// The same for a number that is only read, so that no form is needed for a null pointer.
    ConstAddress,

    // Of the text for a function like `printf`.
    /// `"%s"`, and then the text in place of the `...`.
    FormatAndText,
    /// `"%s"`, for a function that takes a `va_list`.
    Format,
    /// A `va_list` that holds the text.
    VaList,
    /// The text, once it is known to be a format that prints one number of this kind at most.
    NumberFormat {
        is_integer: bool,
    },

    /// The pointer that a number or an opaque class stands for.
    Cast,
    /// The same, or the pointer itself. Scripts lose their references to the object, and to those
    /// that go with it.
    Released,
    /// The value of a struct, which is left empty.
    Taken,

    // Of a `std::function`.
    /// A function that calls it. Its parameter at this position is the user's pointer.
    Callback {
        user_position: usize,
    },
    /// That pointer. It leads to a copy that is never destroyed, if the function may store it.
    UserPointer {
        is_stored: bool,
    },
}

/// A result that a form converts.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Returned {
    pub declared: Value,
    /// It is set if the form copies what the pointer leads to. Otherwise it casts the pointer.
    pub length: Option<Length>,
    /// The function that the pointer is then passed to.
    pub freed_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum Length {
    /// It is one number.
    One,
    /// It is text or a list that ends in a zero.
    Terminated,
    /// It is worked out after the call, which may set a parameter that it names.
    Formula(Formula),
}

/// A C++ expression for a length, in which names may be those of the form's parameters.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Formula(pub String);

impl Formula {
    /// Its text in pieces, each with the index of the parameter that it names, if it names one.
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
    /// How many of the declared parameters it takes the place of.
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
    /// Its row in the C++ table. Those of the forms follow those of all the declared functions.
    pub index: usize,
    pub overload: Overload,
}

impl Function {
    /// Whether C++ declares it with `...`.
    pub fn is_variadic(&self) -> bool {
        self.parameters.last().is_some_and(|last| last.has_conversion(&Conversion::FormatAndText))
    }

    /// Its forms, or else itself. `overload` says how C++ can call it among its namesakes.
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
    /// Each accessor of a static field, with that field. Their rows in the C++ table of functions
    /// follow all the others.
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

/// What scripts call, of the methods or the constructors of one class, in order of declaration.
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
