//! Godot's virtual functions, and the C++ functions that can override them.

use super::{GodotType, native};
use crate::host::values::{HOST_OBJECT, HOST_VALUE};
use crate::host::{HostSurface, Packing};
use mirrorc_model::{Function, Receiver, Scalar, Type, Value};
use mirrorc_specifiers::closest;

/// The extension calls these in any class, even one whose base is not known here.
const COMMON: [&str; 9] = [
    "_ready|0|void",
    "_enter_tree|0|void",
    "_exit_tree|0|void",
    "_draw|0|void",
    "_process|0|void|float delta",
    "_physics_process|0|void|float delta",
    "_input|0|void|InputEvent event",
    "_unhandled_input|0|void|InputEvent event",
    "_notification|0|void|int what",
];

/// The virtual functions of every object, which Godot's API description omits.
const OF_OBJECT: [&str; 7] = [
    "_get|0|Variant|StringName property",
    "_set|0|bool|StringName property|Variant value",
    "_get_property_list|0|Array",
    "_validate_property|0|Dictionary|Dictionary property",
    "_property_can_revert|0|bool|StringName property",
    "_property_get_revert|0|Variant|StringName property",
    "_to_string|0|String",
];

pub struct GodotVirtual {
    name: &'static str,
    hash: &'static str,
    result: Option<GodotType<'static>>,
    parameters: Vec<(GodotType<'static>, &'static str)>,
}

fn name_in(line: &'static str) -> &'static str {
    line.split('|').next().unwrap_or_default()
}

fn lines(class: &str) -> impl Iterator<Item = &'static str> {
    COMMON.into_iter().chain(OF_OBJECT).chain(native::virtuals(class))
}

/// Returns the virtual function of which `name` is very likely a misspelling.
pub fn misspelt_as(class: &str, name: &str) -> Option<&'static str> {
    if !name.starts_with('_') {
        return None;
    }
    let (meant, is_certain) = closest(name, lines(class).map(name_in))?;
    // Many ordinary words are one letter away from these two.
    (is_certain && meant != name && !matches!(meant, "_get" | "_set")).then_some(meant)
}

pub fn find(class: &str, name: &str) -> Option<GodotVirtual> {
    if !name.starts_with('_') {
        return None;
    }
    let mut fields = lines(class).find(|line| name_in(line) == name)?.split('|');
    let (name, hash, result) = (fields.next()?, fields.next()?, fields.next()?);
    let parameters = fields.filter_map(|it| it.rsplit_once(' '));
    Some(GodotVirtual {
        name,
        hash,
        result: (result != "void").then(|| GodotType::parse(result)),
        parameters: parameters.map(|(ty, name)| (GodotType::parse(ty), name)).collect(),
    })
}

/// Returns the names that can only be meant as overrides. Others, such as a private `_get`, may be
/// ordinary functions.
pub fn needing_markers(class: &str) -> Vec<&'static str> {
    let mut names: Vec<_> = COMMON.map(name_in).into();
    for name in native::virtuals(class).into_iter().map(name_in) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

impl GodotVirtual {
    /// Encodes the signature for the host, separated by spaces: the hash, the number of the
    /// result's type or -1, the numbers of the parameters' types, and last the result's class if it
    /// is an object.
    pub fn for_the_host(&self) -> String {
        let result = self.result.map_or("-1".to_owned(), |ty| ty.number().to_string());
        let mut words = vec![self.hash.to_owned(), result];
        words.extend(self.parameters.iter().map(|(ty, _)| ty.number().to_string()));
        if let Some(GodotType::Class(class)) = self.result {
            words.push(class.to_owned());
        }
        words.join(" ")
    }

    /// Returns a C++ declaration that would override it.
    pub fn in_cpp(&self) -> String {
        let parameters = self.parameters.iter().map(|(ty, name)| format!("{} {name}", in_cpp(*ty)));
        let result = self.result.map_or("void".to_owned(), in_cpp);
        format!("{result} {}({})", self.name, parameters.collect::<Vec<_>>().join(", "))
    }

    pub fn is_overridden_by(&self, function: &Function, surface: &HostSurface) -> bool {
        let results_agree = match (self.result, &function.result) {
            (Some(declared), Some(value)) => suits(declared, value, surface),
            (declared, value) => declared.is_none() && value.is_none(),
        };
        let mut pairs = self.parameters.iter().zip(&function.parameters);
        results_agree
            && function.receiver != Receiver::None
            && self.parameters.len() == function.parameters.len()
            && pairs.all(|((declared, _), parameter)| suits(*declared, &parameter.value, surface))
    }
}

fn in_cpp(ty: GodotType) -> String {
    match ty.passed_as() {
        _ if ty == GodotType::Address => "std::uintptr_t".to_owned(),
        same @ ("bool" | "int") => same.to_owned(),
        "float" => "double".to_owned(),
        "String" => "std::string".to_owned(),
        "Object" => "mirrorc::bridge::Object".to_owned(),
        own => format!("mirrorc::gd::{own}"),
    }
}

fn suits(declared: GodotType, value: &Value, surface: &HostSurface) -> bool {
    let wanted = declared.passed_as();
    let own = value.cpp.as_str().trim_start_matches("const ").strip_prefix("mirrorc::gd::");
    // The contents of a `Variant` are checked at each call.
    if wanted == "Variant" || own == Some("Variant") {
        return true;
    }
    if let Some(builtin) = GodotType::of_builtin(value.cpp.as_str()) {
        return builtin == declared;
    }
    if let Some(packing) = surface.packing(&value.ty) {
        return wanted == packed_name(packing);
    }
    let is_list = wanted.ends_with("Array");
    match &value.ty {
        Type::Scalar { kind: Scalar::Bool } => wanted == "bool",
        Type::Scalar { kind: Scalar::F32 | Scalar::F64 } => wanted == "float",
        Type::Scalar { kind } if declared == GodotType::Address => kind.size() == 8,
        Type::Scalar { .. } | Type::Enum { .. } => wanted == "int",
        Type::String { .. } => matches!(wanted, "String" | "StringName" | "NodePath"),
        Type::Object { name, .. } if name.as_str() == HOST_VALUE => own == Some(wanted),
        Type::Object { name, .. } if name.as_str() == HOST_OBJECT => wanted == "Object",
        Type::Object { name, .. } | Type::Struct { name } if surface.is_hosted(name) => {
            wanted == "Object"
        }
        Type::Struct { .. } | Type::Map { .. } => wanted == "Dictionary",
        Type::Vector { .. } | Type::Array { .. } | Type::Set { .. } => is_list,
        _ => false,
    }
}

fn packed_name(packing: Packing) -> String {
    match packing {
        Packing { is_color: true, .. } => "Color".to_owned(),
        Packing { scalar: Scalar::I32, count, .. } => format!("Vector{count}i"),
        Packing { count, .. } => format!("Vector{count}"),
    }
}
