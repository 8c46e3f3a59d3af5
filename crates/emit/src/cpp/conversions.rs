//! The expressions with which a script form passes its arguments to the declared function, and
//! converts the result.

use super::spelled;
use mirrorc_model::{
    Conversion, Elements, FormParameter, Formula, Function, Length, Receiver, Returned, Scalar,
    Type,
};

const LIBRARY: &str = "mirrorc::library::";

/// Returns the expression for the thunk's argument at `index`.
pub fn thunk_argument(index: usize) -> String {
    format!("argument_{index}::from(arguments[{index}])")
}

/// Returns the C++ arguments for one parameter of a script form, one for each declared parameter
/// that it replaces.
pub fn arguments(form: &Function, index: usize) -> Vec<String> {
    match &form.parameters[index].elements {
        Elements::Parts(parts) => parts.iter().map(|part| argument(form, index, part)).collect(),
        Elements::One | Elements::Unknown => vec![thunk_argument(index)],
    }
}

fn argument(
    form: &Function,
    index: usize,
    FormParameter { declared, conversion }: &FormParameter,
) -> String {
    let (own, cpp) = (thunk_argument(index), &declared.cpp);
    let count = |size: String| format!("mirrorc::tables::count_as<{cpp}>({size})");
    match conversion {
        Conversion::Same => own,
        Conversion::Null => format!("static_cast<{cpp}>(nullptr)"),
        Conversion::Fixed(value) => format!("static_cast<{cpp}>({value})"),
        Conversion::Index(length) => format!("{LIBRARY}below({own}, {})", length.0),
        Conversion::Data if cpp.as_str().ends_with("void *") => {
            format!("static_cast<{cpp}>({own}.data())")
        }
        Conversion::Data => format!("{own}.data()"),
        Conversion::DataOfAtLeast(length) => {
            format!("static_cast<{cpp}>({LIBRARY}at_least({own}, {}))", formula(form, length))
        }
        Conversion::TextCopy => format!("reinterpret_cast<{cpp}>(({own} + '\\0').data())"),
        Conversion::TerminatedCopy => format!("{LIBRARY}with_zeros({own}).data()"),
        Conversion::Received(length) => {
            let length = format!("[&] {{ return {}; }}", formula(form, length));
            format!("{LIBRARY}receive<{cpp}>({own}, {length}).address()")
        }
        Conversion::Count => count(format!("{own}.size()")),
        Conversion::End => format!("{own}.data() + {own}.size()"),
        Conversion::Span => format!("{cpp}({own})"),
        Conversion::Texts => format!("{LIBRARY}pointers_to({own}).data()"),
        Conversion::TextBuffer => {
            format!("{LIBRARY}TextBuffer({own}, {}).data()", thunk_argument(index + 1))
        }
        Conversion::BufferSize => {
            count(format!("{LIBRARY}TextBuffer::size_for({}, {own})", thunk_argument(index - 1)))
        }
        Conversion::Address | Conversion::ConstAddress => format!("&{own}"),
        Conversion::OptionalAddress => format!("{LIBRARY}address_or_null({own})"),
        Conversion::FormatAndText => format!("\"%s\", {own}"),
        Conversion::Format => "\"%s\"".to_owned(),
        Conversion::VaList => "list".to_owned(),
        Conversion::NumberFormat { is_integer } => {
            format!("{LIBRARY}number_format({own}, /*is_integer=*/{is_integer})")
        }
        Conversion::Cast => format!("{LIBRARY}cast<{cpp}>({own})"),
        Conversion::Released => {
            let owner = if form.receiver == Receiver::None { "" } else { ", object" };
            format!("{LIBRARY}cast<{cpp}>({LIBRARY}release({own}{owner}))")
        }
        Conversion::Taken => format!("std::exchange({own}, {{}})"),
        Conversion::Callback { user_position } => callback(form, index, *user_position),
        Conversion::UserPointer { is_stored: true } => format!("{LIBRARY}keep({own})"),
        Conversion::UserPointer { is_stored: false } => format!("{LIBRARY}lend({own})"),
    }
}

/// Returns a C callback that calls the `std::function` to which its user pointer points.
fn callback(form: &Function, index: usize, user_position: usize) -> String {
    let Type::Function { parameters, .. } = &form.parameters[index].value.ty else {
        unreachable!("the check gives this conversion only to a function");
    };
    let names: Vec<_> = (0..parameters.len()).map(|at| format!("value_{at}")).collect();
    let declared =
        parameters.iter().zip(&names).map(|(it, name)| format!("{} {name}", spelled(it)));
    let mut declared: Vec<_> = declared.collect();
    declared.insert(user_position, "void* user".to_owned());
    let function = format!("(*static_cast<const argument_{index}::Cpp*>(user))");
    format!("+[]({}) {{ return {function}({}); }}", declared.join(", "), names.join(", "))
}

/// Spells a length. Integers are widened, so that a script cannot make a product overflow to a
/// small length.
fn formula(form: &Function, length: &Formula) -> String {
    let piece = |(text, index): (&str, Option<usize>)| match index {
        None => text.to_owned(),
        Some(index) => match form.parameters[index].value.ty {
            Type::Scalar { kind: Scalar::I32 | Scalar::U32 } => {
                format!("static_cast<long long>({})", thunk_argument(index))
            }
            _ => thunk_argument(index),
        },
    };
    length.pieces(&form.parameters).into_iter().map(piece).collect()
}

/// Returns the text that goes before the call and the text that goes after it.
pub fn result(form: &Function, Returned { length, freed_by, .. }: &Returned) -> (String, String) {
    let length = match length {
        None => return (format!("{LIBRARY}cast<returned::Cpp>("), ")".to_owned()),
        Some(Length::One) => format!("{LIBRARY}One()"),
        Some(Length::Terminated) => format!("{LIBRARY}Terminated()"),
        Some(Length::Formula(length)) => format!("[&] {{ return {}; }}", formula(form, length)),
    };
    let free = match freed_by {
        Some(function) => format!("[](auto* given) {{ ::{function}(given); }}"),
        None => "[](const void*) {}".to_owned(),
    };
    (format!("{LIBRARY}copy_of<returned::Cpp>("), format!(", {length}, {free})"))
}
