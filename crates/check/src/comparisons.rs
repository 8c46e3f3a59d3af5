//! Gives scripts the comparisons that C++ derives from `operator<=>`.

use mirrorc_model::{Function, Passing, Scalar, StandIn, Type, Value};

pub const THREE_WAY: &str = "operator<=>";

/// Returns a script form of `operator<=>` for each comparison operator that it provides.
pub fn forms(function: &Function, is_defaulted: bool) -> Vec<Function> {
    let orderings = ["<", "<=", ">", ">="].map(|sign| (sign, StandIn::Ordering));
    let equality = is_defaulted.then_some(("==", StandIn::Equality));
    let form = |(sign, stand_in)| Function {
        name: format!("operator{sign}"),
        cpp_name: format!("operator{sign}"),
        result: Some(Value::plain(Type::Scalar { kind: Scalar::Bool }, "bool", Passing::Value)),
        stand_in: Some(stand_in),
        ..function.form()
    };
    orderings.into_iter().chain(equality).map(form).collect()
}

/// Drops the derived comparisons that the class also declares explicitly, because C++ prefers
/// those.
pub fn prefer_declared(functions: &mut [Function]) {
    let signature = |function: &Function| {
        let types = function.parameters.iter().map(|it| it.value.cpp.clone());
        (function.name.clone(), types.collect::<Vec<_>>())
    };
    if functions.iter().all(|function| function.name != THREE_WAY) {
        return;
    }
    let declared: Vec<_> = functions.iter().map(signature).collect();
    for function in functions.iter_mut().filter(|function| function.name == THREE_WAY) {
        function.script_forms.retain(|form| !declared.contains(&signature(form)));
    }
}
