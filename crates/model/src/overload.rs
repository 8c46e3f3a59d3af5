//! Decides how generated C++ can call one overload of a function without ambiguity.

use crate::{CppSpelling, Function, Passing, Receiver};
use borsh::{BorshDeserialize, BorshSerialize};

/// The parts of a function that overload resolution looks at.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Candidate {
    pub receiver: Receiver,
    pub parameters: Vec<(CppSpelling, Passing)>,
    /// The number of parameters that have no default argument.
    pub required: usize,
}

/// The way in which generated C++ must call one function among its overloads.
#[derive(Clone, Copy, Debug)]
pub struct Overload {
    /// Another function is reflected under the same name.
    pub has_rivals: bool,
    /// The fewest arguments that C++ can call the function with.
    pub required: usize,
    /// A call by name is ambiguous even with all the arguments.
    pub needs_cast: bool,
}

impl Overload {
    /// Analyses `function`. `siblings` are the functions in its scope, and may include `function`
    /// itself.
    pub fn new<'a>(function: &Function, siblings: impl IntoIterator<Item = &'a Function>) -> Self {
        let mut has_rivals = false;
        let mut rivals = Vec::new();
        for other in siblings.into_iter().filter(|other| !std::ptr::eq(*other, function)) {
            has_rivals |= other.name == function.name;
            rivals.extend((other.cpp_name == function.cpp_name).then(|| other.candidate()));
        }
        let ambiguous = |count: &usize| {
            let mut all = rivals.iter().chain(&function.unmarked_overloads);
            all.any(|rival| ties(function, rival, *count))
        };
        let (least, most) = (function.required(), function.parameters.len());
        Self {
            has_rivals,
            required: (least..most).rfind(ambiguous).map_or(least, |count| count + 1),
            needs_cast: ambiguous(&most),
        }
    }
}

impl Function {
    /// Returns the number of parameters that have no default argument.
    pub fn required(&self) -> usize {
        let last = self.parameters.iter().rposition(|parameter| parameter.default.is_none());
        last.map_or(0, |last| last + 1)
    }

    pub fn candidate(&self) -> Candidate {
        let values = self.parameters.iter().map(|parameter| &parameter.value);
        let parameters = values.map(|value| (value.cpp.clone(), value.passing)).collect();
        Candidate { receiver: self.receiver, parameters, required: self.required() }
    }
}

/// Returns whether `rival` matches the first `count` arguments of `function` at least as well as
/// `function` does.
fn ties(function: &Function, rival: &Candidate, count: usize) -> bool {
    let mut pairs = function.parameters.iter().zip(&rival.parameters).take(count);
    let receivers = [function.receiver, rival.receiver];
    (receivers[0] == receivers[1] || receivers.contains(&Receiver::None))
        && (rival.required..=rival.parameters.len()).contains(&count)
        && pairs.all(|(own, (cpp, passing))| {
            let passing = [own.value.passing, *passing];
            own.value.cpp == *cpp && (passing[0] == passing[1] || passing.contains(&Passing::Value))
        })
}
