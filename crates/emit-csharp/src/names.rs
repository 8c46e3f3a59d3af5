//! C#'s names for C++'s names and types. `mc` is an alias of the support code's namespace.

use mirrorc_emit::{Writer, put};
use mirrorc_lower::{Argument, Crossing, Direction, Plan, Semantics, Wire};
use mirrorc_model::{Metadata, Passing, ReflectedName, Scalar, Type, TypeDef, keys};

pub use mirrorc_emit::escape::csharp_name as identifier;

const GENERIC: &str = "global::System.Collections.Generic";
pub const INTEROP: &str = "global::System.Runtime.InteropServices";
pub const UNSAFE: &str = "global::System.Runtime.CompilerServices.Unsafe";

pub fn path<'a>(segments: impl IntoIterator<Item = &'a str>) -> String {
    segments.into_iter().map(identifier).collect::<Vec<_>>().join(".")
}

pub fn simple(def: &TypeDef) -> &str {
    def.name.segments().last().unwrap_or_default()
}

pub fn scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "sbyte",
        Scalar::I16 => "short",
        Scalar::I32 => "int",
        Scalar::I64 => "long",
        Scalar::U8 => "byte",
        Scalar::U16 => "ushort",
        Scalar::U32 => "uint",
        Scalar::U64 => "ulong",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

/// Returns a scalar's type in a native signature, where a `bool` would be marshalled as four bytes.
pub fn blittable(kind: Scalar) -> &'static str {
    scalar(if kind == Scalar::Bool { Scalar::U8 } else { kind })
}

pub fn document(out: &mut Writer, tag: &str, text: &str) {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let illegal =
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}'..='\u{ffff}');
    match &escaped.lines().map(|line| line.replace(illegal, " ")).collect::<Vec<_>>()[..] {
        [] => {}
        [line] => put!(out, "/// <{tag}>{line}</{tag}>"),
        lines => {
            put!(out, "/// <{tag}>");
            lines.iter().for_each(|line| out.line(format!("/// {line}").trim_end()));
            put!(out, "/// </{tag}>");
        }
    }
}

pub fn summary(out: &mut Writer, metadata: &Metadata) {
    metadata.value(keys::TOOL_TIP).into_iter().for_each(|text| document(out, "summary", text));
}

/// Spells types.
#[derive(Clone, Copy)]
pub struct CsharpTypeSpeller<'a> {
    pub plan: &'a Plan<'a>,
    /// The suffix of a reference type that may be null. It makes no difference to an overload.
    null: &'static str,
}

impl<'a> CsharpTypeSpeller<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        Self { plan, null: "?" }
    }

    pub fn unannotated(self) -> Self {
        Self { null: "", ..self }
    }

    pub fn named(&self, def: &TypeDef) -> String {
        match self.plan.types.semantics(def) {
            Semantics::Mirror(name) if !name.is_empty() => {
                format!("global::{}", name.trim_start_matches("global::").replace("::", "."))
            }
            _ => format!("global::{}", path(def.name.segments())),
        }
    }

    pub fn is_class(&self, def: &TypeDef) -> bool {
        self.plan.types.semantics(def) == Semantics::Reference
    }

    pub fn class(&self, name: &ReflectedName) -> Option<&'a TypeDef> {
        self.plan.types.bound(name).filter(|def| self.is_class(def))
    }

    pub fn is_struct(&self, ty: &Type) -> bool {
        match ty {
            Type::Struct { name } => self.class(name).is_none(),
            Type::Converted { value, .. } => self.is_struct(value),
            _ => matches!(
                ty,
                Type::Scalar { .. } | Type::Enum { .. } | Type::Pair { .. } | Type::Tuple { .. }
            ),
        }
    }

    /// Spells a type with an interface for each container, so that a caller may pass any
    /// collection.
    pub fn general(&self, ty: &Type) -> String {
        let of = |inner| self.general(inner);
        match ty {
            Type::Scalar { kind } => scalar(*kind).to_owned(),
            Type::String { .. } => "string".to_owned(),
            Type::Enum { name } | Type::Struct { name } | Type::Object { name, .. } => {
                let Some(def) = self.plan.types.bound(name) else { return "nint".to_owned() };
                let null = match ty {
                    Type::Object { .. } if self.is_class(def) => self.null,
                    Type::Object { .. } => "?",
                    _ => "",
                };
                self.named(def) + null
            }
            Type::Pointer { element, .. } | Type::Optional { element } => {
                of(element) + if self.is_struct(element) { "?" } else { self.null }
            }
            Type::Vector { element } | Type::Array { element, .. } => {
                format!("{GENERIC}.IList<{}>", of(element))
            }
            Type::Set { element } => format!("{GENERIC}.ISet<{}>", of(element)),
            Type::Map { key, value } => {
                format!("{GENERIC}.IDictionary<{}, {}>", of(key), of(value))
            }
            Type::Pair { first, second } => format!("({}, {})", of(first), of(second)),
            Type::Tuple { elements } => match &elements.iter().map(of).collect::<Vec<_>>()[..] {
                [only] => format!("global::System.ValueTuple<{only}>"),
                all => format!("({})", all.join(", ")),
            },
            Type::Variant { .. } => {
                format!("object{}", if ty.is_nullable() { self.null } else { "" })
            }
            Type::Converted { value, .. } | Type::Event { handler: value } => of(value),
            Type::Function { .. } => self.delegate(ty) + self.null,
            Type::Opaque { .. } => "nint".to_owned(),
        }
    }

    pub fn delegate(&self, function: &Type) -> String {
        let parts: Vec<_> = function.children().into_iter().map(|it| self.general(it)).collect();
        match function {
            _ if parts.is_empty() => "global::System.Action".to_owned(),
            Type::Function { result: None, .. } => {
                format!("global::System.Action<{}>", parts.join(", "))
            }
            _ => format!("global::System.Func<{}>", parts.join(", ")),
        }
    }

    /// Spells a type with the class of its view, if it is a container.
    pub fn exact(&self, ty: &Type) -> String {
        let of = |inner| self.general(inner);
        match ty {
            Type::Vector { element } | Type::Array { element, .. } => {
                format!("mc::NativeList<{}>", of(element))
            }
            Type::Set { element } => format!("mc::NativeSet<{}>", of(element)),
            Type::Map { key, value } => format!("mc::NativeDictionary<{}, {}>", of(key), of(value)),
            _ => of(ty),
        }
    }

    /// Returns a parameter's modifier, with a space after it, and its type. An override gets an
    /// `IList`, so that it can index a list.
    pub fn parameter(&self, argument: &Argument, overridable: bool) -> (&'static str, String) {
        let Crossing { ty, wire, .. } = argument.crossing;
        match (wire, argument.direction, sequence_of(argument.crossing)) {
            (Wire::Pointer { target: Some(def), is_const }, ..) if !self.is_class(def) => {
                (if is_const { "in " } else { "ref " }, self.named(def))
            }
            (_, Direction::InOut, _) => ("ref ", self.general(ty)),
            (_, Direction::Out, _) => ("out ", self.general(ty)),
            (_, _, Some(element)) if !overridable => {
                ("", format!("{GENERIC}.IEnumerable<{}>", self.general(element)))
            }
            _ => ("", self.general(ty)),
        }
    }
}

/// Returns the element type of a list that a function only reads.
pub fn sequence_of(crossing: Crossing<'_>) -> Option<&Type> {
    match crossing.ty {
        Type::Vector { element } | Type::Array { element, .. } => {
            (crossing.passing != Passing::Reference).then_some(element)
        }
        _ => None,
    }
}
