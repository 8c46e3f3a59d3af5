//! The filters, tests and functions that mirrorc adds to Jinja's own.

use crate::view::{DeclarationView, View, text_of};
use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use minijinja::value::ValueKind;
use minijinja::{Environment, Error, ErrorKind, State, Value};
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_emit::{escape, hash::stable_id};
use mirrorc_model::ReflectedName;
use mirrorc_specifiers::suggestion;
use std::borrow::Cow;
use std::sync::Arc;

type HelperResult<T> = std::result::Result<T, Error>;

/// The diagnostics that one rendering has reported through `error` and `warning`.
#[derive(Default)]
pub struct PackDiagnostics(pub Vec<Diagnostic>);

/// The fuel that a diagnostic costs, so that a loop cannot fill the memory with them.
const FUEL_OF_DIAGNOSTIC: u64 = 200;

type TextFilter = fn(&str) -> String;

const TEXT_FILTERS: [(&str, TextFilter); 15] = [
    ("c_string", escape::c_string),
    ("csharp_string", escape::csharp_string),
    ("csharp_name", escape::csharp_name),
    ("luau_string", escape::luau_string),
    ("line_comment", escape::line_comment),
    ("markdown", escape::markdown),
    ("xml", escape::xml),
    ("symbol", |name| ReflectedName::new(name).symbol().to_string()),
    ("stable_id", |name| format!("{:#018x}", stable_id(name))),
    ("short_name", |name| name.rsplit("::").next().unwrap_or(name).to_owned()),
    ("snake_case", |name| lower_case_digit_suffixes(name).to_snake_case()),
    ("upper_snake_case", |name| lower_case_digit_suffixes(name).to_shouty_snake_case()),
    ("kebab_case", |name| lower_case_digit_suffixes(name).to_kebab_case()),
    ("camel_case", ToLowerCamelCase::to_lower_camel_case),
    ("pascal_case", ToUpperCamelCase::to_upper_camel_case),
];

/// Returns the names to suggest for a misspelling: our helpers, and the most used of Jinja's.
pub fn names() -> impl Iterator<Item = &'static str> {
    let others = "scopes cpp_type marked error warning find derived module_of header_of default \
        length join map select selectattr reject rejectattr sort items replace indent tojson";
    TEXT_FILTERS.iter().map(|(name, _)| *name).chain(others.split(' '))
}

/// Lower-cases a letter that only completes a number, so that it starts no word. The `D` of
/// `Size2D` is one, and the `M` of `Utf8Mode` is not.
fn lower_case_digit_suffixes(name: &str) -> String {
    let letters = name.char_indices().map(|(at, c)| {
        let is_suffix = name[..at].ends_with(|it: char| it.is_ascii_digit())
            && !name[at + c.len_utf8()..].starts_with(char::is_lowercase);
        if is_suffix { c.to_ascii_lowercase() } else { c }
    });
    letters.collect()
}

fn invalid(message: impl Into<Cow<'static, str>>) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}

/// Returns a value as generated code spells it. Jinja would write `None`, `True` and Python's
/// lists.
pub fn text(value: &Value) -> HelperResult<Cow<'_, str>> {
    match (value.as_str(), value.kind()) {
        (Some(text), _) => Ok(text.into()),
        (_, ValueKind::Bool) => Ok(if value.is_true() { "true" } else { "false" }.into()),
        (_, ValueKind::Number) => Ok(value.to_string().into()),
        (_, ValueKind::Undefined) => Err(ErrorKind::UndefinedError.into()),
        (_, ValueKind::None) => Err(invalid("this is `none`, which has no text")),
        (_, kind) => Err(invalid(format!("a {kind} has no text; `tojson` shows what it holds"))),
    }
}

pub fn add(env: &mut Environment, view: &Arc<View>) {
    for (name, filter) in TEXT_FILTERS {
        env.add_filter(name, move |value: &Value| {
            let text = filter(&text(value)?);
            // An HTML template would escape it a second time.
            Ok(if name == "xml" { Value::from_safe_string(text) } else { text.into() })
        });
    }
    env.add_filter("scopes", |name: &str| {
        name.rsplit_once("::").iter().flat_map(|it| it.0.split("::")).collect::<Value>()
    });
    env.add_filter("cpp_type", cpp_type);
    let seen = view.clone();
    env.add_test("marked", move |it: &Value, specifier: &str| -> HelperResult<bool> {
        if !seen.specifiers.contains_key(specifier) {
            let meant = suggestion(specifier, seen.specifiers.keys().map(String::as_str));
            let help = meant.unwrap_or("declare it with `[[specifier]]`".to_owned());
            return Err(invalid(format!("the project has no specifier `{specifier}`; {help}")));
        }
        Ok(!it.get_attr("metadata")?.get_attr(specifier)?.is_undefined())
    });
    for (name, code) in [("error", Code::PackError), ("warning", Code::PackWarning)] {
        env.add_function(
            name,
            move |state: &mut State, at: &Value, message: &str, help: Option<&str>| {
                report(state, Diagnostic::new(code, message), at, help)
            },
        );
    }

    let seen = view.clone();
    env.add_function("find", move |state: &State, name: &str| {
        let module = state.lookup("module").and_then(|it| text_of(&it, "name", "").ok());
        seen.find(name, module.as_deref().unwrap_or_default()).unwrap_or(Value::from(()))
    });
    let seen = view.clone();
    env.add_function("derived", move |ty: &Value| -> HelperResult<Vec<Value>> {
        Ok(seen.derived(&text_of(ty, "name", "a type")?))
    });
    let seen = view.clone();
    env.add_function("module_of", move |ty: &Value| -> HelperResult<Value> {
        Ok(seen.module(&text_of(ty, "module", "a type")?))
    });
    let seen = view.clone();
    env.add_function("header_of", move |ty: &Value| -> HelperResult<Value> {
        let path = text_of(ty, "header", "a type")?;
        let stem = std::path::Path::new(&*path).file_stem().unwrap_or_default();
        Ok(seen.header(&text_of(ty, "module", "a type")?, &stem.to_string_lossy()))
    });
}

/// Returns the declared C++ type of a parameter or a result.
fn cpp_type(value: &Value) -> HelperResult<String> {
    const NOUN: &str = "a parameter or a result";
    if value.is_none() {
        return Ok("void".to_owned());
    }
    let passing = text_of(value, "passing", NOUN).map_err(|_| {
        invalid(format!("this needs {NOUN}; a property's type is `property.spelling.cpp`"))
    })?;
    let cpp = text_of(value, "cpp", NOUN)?.replace(" *", "*");
    let cpp = cpp.replace("std::basic_string<char>", "std::string");
    let cpp = cpp.replace("std::basic_string_view<char>", "std::string_view");
    // The alias makes array and function types valid in front of a name.
    let cpp = match cpp.contains(['(', '[']) && !cpp.ends_with('>') {
        true => format!("std::enable_if_t<true, {cpp}>"),
        false => cpp,
    };
    Ok(match &*passing {
        "const_reference" if cpp.ends_with('*') || cpp.starts_with("const ") => cpp + " const&",
        "const_reference" => format!("const {cpp}&"),
        "reference" => cpp + "&",
        "rvalue_reference" => cpp + "&&",
        _ => cpp,
    })
}

/// Records a diagnostic. The template continues, so that one run reports all of a pack's errors.
fn report(
    state: &mut State,
    reported: Diagnostic,
    at: &Value,
    help: Option<&str>,
) -> HelperResult<&'static str> {
    let at = at.downcast_object_ref::<DeclarationView>().ok_or_else(|| {
        invalid("the first argument must be the type, property or function that it is about")
    })?;
    let length = reported.message.len() + help.map_or(0, str::len);
    state.consume_fuel(FUEL_OF_DIAGNOSTIC + length as u64)?;
    let reported = Diagnostic { help: help.map(str::to_owned), ..reported.at(at.span.clone()) };
    state.get_or_insert_extension_with(PackDiagnostics::default).0.push(reported);
    Ok("")
}
