//! The member functions of one of Godot's classes.

use super::description::{ApiClass, ApiMethod, ApiValue, GodotApi, Signal};
use mirrorc_emit::{Writer, escape::c_string, put};
use mirrorc_lower::host::GodotType;

/// The C++ keywords and macros that one of Godot's lower-case names could collide with, and the
/// generated header's own names.
const RESERVED: &str = "and asm auto bool break case catch char class concept const continue \
    default delete do double else enum errno explicit export extern false far float for friend \
    goto if inline int interface linux long mutable namespace near new not operator or private \
    protected public register requires return short signed sizeof small static struct switch \
    template this throw true try typedef typeid typename typeof union unix unsigned using virtual \
    void volatile while xor callee";

fn identifier(name: &str) -> String {
    let is_reserved = RESERVED.split(' ').any(|word| word == name);
    format!("{name}{}", if is_reserved { "_" } else { "" })
}

pub fn write_signal(out: &mut Writer, api: &GodotApi, signal: &Signal) {
    let name = &signal.name;
    let mut checked = vec!["Listener".to_owned()];
    checked.extend(signal.arguments.iter().map(|it| match GodotType::parse(&it.r#type) {
        GodotType::Class(_) => "bridge::Object".to_owned(),
        other => in_cpp(api, other.passed_as()).unwrap_or("gd::Variant".to_owned()),
    }));
    out.gap();
    out.line("template <class Listener>");
    let head = format!("Connection on_{name}(const void* receiver, Listener listener) const {{");
    out.block(head, "}", |out| {
        out.list("detail::check_listener<", &checked, ">();");
        put!(out, "return this->connect({{\"{name}\", nullptr}}, receiver, std::move(listener));");
    });
}

pub fn write(out: &mut Writer, api: &GodotApi, class: &ApiClass, method: &ApiMethod) {
    // `bridge::Object` already has these two methods. Only Godot calls a virtual function.
    let is_the_handles = class.name == "Object" && matches!(&*method.name, "call" | "connect");
    if method.is_virtual || is_the_handles || (method.is_vararg && method.is_static) {
        return;
    }
    let name = identifier(&method.name);
    if method.is_vararg {
        out.gap();
        out.line("template <class... A>");
        return out.block(format_args!("Answer {name}(const A&... given) const {{"), "}", |out| {
            put!(out, "return this->call({{\"{}\", nullptr}}, given...);", method.name);
        });
    }
    let result = method.return_value.as_ref().map_or(Some("void".into()), |it| type_of(api, it));
    let (Some(result), Some((declared, mut passed))) = (result, parameters(api, method)) else {
        return;
    };
    let (prefix, suffix, object) =
        if method.is_static { ("static ", "", "nullptr") } else { ("", " const", "this") };
    passed.splice(0..0, ["callee".to_owned(), object.to_owned()]);
    out.gap();
    out.list(&format!("{prefix}{result} {name}("), &declared, &format!("){suffix} {{"));
    out.indented(|out| {
        let (own, hash) = (&method.name, method.hash);
        put!(out, "static detail::Method callee = {{Tag::name, \"{own}\", {hash}u}};");
        let is_dictionary = method.return_value.as_ref().is_some_and(is_dictionary);
        let returned = if is_dictionary { "detail::AsDictionary" } else { &result };
        out.list(&format!("return detail::call<{returned}>("), &passed, ");");
    });
    out.line("}");
}

/// Returns the declarations of the parameters and the arguments that pass them on, or `None` if a
/// type has no C++ counterpart.
fn parameters(api: &GodotApi, method: &ApiMethod) -> Option<(Vec<String>, Vec<String>)> {
    let (mut declared, mut names) = (Vec::new(), Vec::new());
    // This goes backwards, since a parameter has a default only if all later ones do.
    let mut may_default = true;
    for (index, value) in method.arguments.iter().enumerate().rev() {
        let ty = type_of(api, value)?;
        let name = match mirrorc_scan::is_identifier(&value.name) {
            true => identifier(&value.name),
            false => format!("argument_{index}"),
        };
        let default = default_of(value, &ty).filter(|_| may_default);
        may_default = default.is_some();
        let default = default.map(|it| format!(" = {it}")).unwrap_or_default();
        let parameter = match GodotType::parse(&value.r#type).passed_as() {
            "bool" | "int" | "float" => ty,
            "String" => "std::string_view".to_owned(),
            _ => format!("const {ty}&"),
        };
        declared.insert(0, format!("{parameter} {name}{default}"));
        let wrapped = is_dictionary(value).then(|| format!("detail::AsDictionary{{{name}}}"));
        names.insert(0, wrapped.unwrap_or(name));
    }
    Some((declared, names))
}

fn is_dictionary(value: &ApiValue) -> bool {
    GodotType::parse(&value.r#type).passed_as() == "Dictionary"
}

fn type_of(api: &GodotApi, value: &ApiValue) -> Option<String> {
    Some(match (value.r#type.as_str(), value.meta.as_deref()) {
        ("float", Some("float")) => "float".to_owned(),
        ("int", Some("char32")) => "char32_t".to_owned(),
        (
            "int",
            Some(width @ ("int8" | "int16" | "int32" | "uint8" | "uint16" | "uint32" | "uint64")),
        ) => format!("std::{width}_t"),
        (other, _) => return in_cpp(api, other),
    })
}

fn in_cpp(api: &GodotApi, ty: &str) -> Option<String> {
    Some(match GodotType::parse(ty) {
        GodotType::BuiltIn("bool") => "bool".to_owned(),
        GodotType::BuiltIn("int") | GodotType::BitField => "std::int64_t".to_owned(),
        GodotType::BuiltIn("float") => "double".to_owned(),
        GodotType::BuiltIn("String") => "std::string".to_owned(),
        GodotType::BuiltIn(own) => format!("gd::{own}"),
        GodotType::TypedArray(element) => format!("std::vector<{}>", in_cpp(api, element)?),
        GodotType::Class(name) => format!("Class<tags::{}, Lazy>", api.class(name)?.name),
        GodotType::Enum(name) => enum_in_cpp(api, name).unwrap_or("std::int64_t".to_owned()),
        GodotType::Address => return None,
    })
}

fn enum_in_cpp(api: &GodotApi, name: &str) -> Option<String> {
    let (scope, enums, own) = match name.split_once('.') {
        Some((class, own)) => (format!("tags::{class}"), &api.class(class)?.enums, own),
        None => ("gd".to_owned(), &api.global_enums, name),
    };
    enums.iter().any(|it| it.name == own).then(|| format!("{scope}::{own}"))
}

/// Converts a default argument from GDScript's syntax to C++. If that fails, the caller must pass
/// the argument.
fn default_of(value: &ApiValue, cpp: &str) -> Option<String> {
    let (text, ty) = (value.default_value.as_deref()?, GodotType::parse(&value.r#type));
    let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
    let inside = text.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
    let quoted = inside.filter(|_| ty.passed_as() == "NodePath").unwrap_or(text);
    if let Ok(text) = serde_json::from_str::<String>(quoted.trim_start_matches('&')) {
        return Some(c_string(&text));
    }
    match (text, inside) {
        ("true" | "false", _) => Some(text.to_owned()),
        ("null" | "[]" | "{}", _) | (_, Some("" | "[]")) => Some("{}".to_owned()),
        _ if is_number(text) => Some(match ty {
            GodotType::BuiltIn("int" | "Variant") if !text.starts_with('-') => text.to_owned(),
            _ => format!("static_cast<{cpp}>({text})"),
        }),
        (_, Some(parts)) if ty.is_plain_struct() && parts.split(", ").all(is_number) => {
            Some(format!("detail::from_numbers<{cpp}>({{{parts}}})"))
        }
        _ => None,
    }
}
