//! The functions that scripts call in place of one whose own signature does not suit them.
//!
//! `float Sum(const float Values[], int Count)` has the form `Sum(const std::vector<float>&)`, and
//! `operator<=>` has a form for each comparison. Forms are not in the model's JSON, and run-time
//! reflection does not list them.

use crate::{Function, Overload, Parameter, Property, TypeDef, Value};
use borsh::{BorshDeserialize, BorshSerialize};

/// How a form calls the function that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub enum StandIn {
    /// It passes on each [`Elements::List`] as the function declares it.
    Lists,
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
    /// It belongs to a form, and takes the place of these parameters of the function.
    List(Vec<ListPart>),
}

#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum ListPart {
    Pointer(Value),
    Count(Value),
    Span(Value),
}

impl ListPart {
    pub fn declared(&self) -> &Value {
        let (Self::Pointer(value) | Self::Count(value) | Self::Span(value)) = self;
        value
    }
}

impl Parameter {
    /// How many of the declared parameters it takes the place of.
    pub fn width(&self) -> usize {
        match &self.elements {
            Elements::List(parts) => parts.len(),
            Elements::One | Elements::Unknown => 1,
        }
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
            let index = function.stand_in.and_then(|_| form_rows.next()).unwrap_or(position);
            all.push(ScriptFunction { function, declared, index, overload });
        }
    }
    all
}
