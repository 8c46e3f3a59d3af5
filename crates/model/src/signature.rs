//! Formats types and signatures for reports and the project's policy. A type is shown by its kind,
//! and not by its C++ name.

use crate::{Function, Ownership, Passing, Receiver, Scalar, Type, Value};
use std::fmt::{self, Display, Formatter};

/// With `{:#}`, every integer is shown as `integer`, since its width may depend on the platform.
impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let bits = self.size() * 8;
        match self {
            Self::Bool => f.write_str("bool"),
            Self::F32 | Self::F64 => write!(f, "f{bits}"),
            _ if f.alternate() => f.write_str("integer"),
            _ if self.is_signed_integer() => write!(f, "i{bits}"),
            _ => write!(f, "u{bits}"),
        }
    }
}

fn list<T: Display>(f: &mut Formatter<'_>, items: impl IntoIterator<Item = T>) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { ", " })?;
        item.fmt(f)
    })
}

fn generic(f: &mut Formatter<'_>, name: &str, arguments: &[&dyn Display]) -> fmt::Result {
    write!(f, "{name}<")?;
    list(f, arguments)?;
    f.write_str(">")
}

fn pointer(f: &mut Formatter<'_>, to: &dyn Display, how: Ownership, is_const: bool) -> fmt::Result {
    let (open, close) = match how {
        Ownership::Borrowed => ("", "*"),
        Ownership::Unique => ("unique<", ">"),
        Ownership::Shared => ("shared<", ">"),
        Ownership::Weak => ("weak<", ">"),
    };
    write!(f, "{open}{}", if is_const { "const " } else { "" })?;
    to.fmt(f)?;
    f.write_str(close)
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar { kind } => kind.fmt(f),
            Self::String { .. } => f.write_str("string"),
            Self::Enum { name } | Self::Struct { name } => name.fmt(f),
            Self::Opaque { cpp } => cpp.fmt(f),
            Self::Object { name, ownership, is_const } => pointer(f, name, *ownership, *is_const),
            Self::Pointer { element, ownership, is_const } => {
                pointer(f, element, *ownership, *is_const)
            }
            Self::Vector { element } => generic(f, "vector", &[element]),
            Self::Array { element, length } => generic(f, "array", &[element, length]),
            Self::Set { element } => generic(f, "set", &[element]),
            Self::Optional { element } => generic(f, "optional", &[element]),
            Self::Map { key, value } => generic(f, "map", &[key, value]),
            Self::Pair { first, second } => generic(f, "pair", &[first, second]),
            Self::Tuple { elements } => {
                generic(f, "tuple", &elements.iter().map(|it| it as _).collect::<Vec<_>>())
            }
            Self::Variant { alternatives } => {
                let each =
                    alternatives.iter().map(|it| it.as_ref().map_or(&"none" as _, |it| it as _));
                generic(f, "variant", &each.collect::<Vec<_>>())
            }
            Self::Converted { value, .. } => value.fmt(f),
            Self::Event { handler } => generic(
                f,
                "event",
                &handler.children().into_iter().map(|it| it as _).collect::<Vec<_>>(),
            ),
            Self::Function { parameters, result } => {
                f.write_str("function<")?;
                match result {
                    Some(result) => result.fmt(f)?,
                    None => f.write_str("void")?,
                }
                f.write_str("(")?;
                list(f, parameters)?;
                f.write_str(")>")
            }
        }
    }
}

/// A script cannot tell a copy from a `const` reference, so only `T&` gets a suffix.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.ty.fmt(f)?;
        f.write_str(if self.passing == Passing::Reference { "&" } else { "" })
    }
}

/// Shows enough to tell a function from its overloads, such as `Peek(i32, string) const`.
impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.name)?;
        list(f, self.parameters.iter().map(|parameter| &parameter.value))?;
        f.write_str(if self.receiver == Receiver::Const { ") const" } else { ")" })
    }
}
