//! Expressions that make the support code's converters.

use crate::names::Speller;
use mirrorc_model::{Passing, Type, Value};

/// The type of the field that holds it.
pub fn declared(types: Speller, ty: &Type) -> String {
    let class = if let Type::Object { name, .. } = ty { types.class(name) } else { None };
    match class {
        Some(def) => format!("mc::PointerCodec<{}>", types.named(def)),
        None => format!("mc::Codec<{}>", types.general(ty)),
    }
}

/// `shape` is an expression for the C++ type's shape.
pub fn new(types: Speller, ty: &Type, shape: &str) -> String {
    let of = |inner: &Type| types.general(inner);
    let part = |inner: &Type| format!(", static shape => {}", new(types, inner, "shape"));
    let maybe = |element: &Type| {
        let kind = if types.is_struct(element) { "Value" } else { "Reference" };
        (format!("Maybe{kind}Codec<{}>", of(element)), part(element))
    };
    let (class, parts) = match ty {
        Type::Struct { name } if types.class(name).is_some() => {
            (format!("ObjectCodec<{}>", of(ty)), String::new())
        }
        Type::Scalar { .. } | Type::Enum { .. } | Type::Struct { .. } | Type::Opaque { .. } => {
            (format!("PlainCodec<{}>", of(ty)), String::new())
        }
        Type::String { view: true } => ("TextViewCodec".to_owned(), String::new()),
        Type::String { view: false } => ("TextCodec".to_owned(), String::new()),
        Type::Object { name, .. } => match types.plan.types.bound(name) {
            None => ("AddressCodec".to_owned(), String::new()),
            Some(def) if types.is_class(def) => {
                (format!("PointerCodec<{}>", types.named(def)), String::new())
            }
            Some(_) => maybe(&Type::Struct { name: name.clone() }),
        },
        Type::Pointer { element, .. } | Type::Optional { element } => maybe(element),
        Type::Vector { element } | Type::Array { element, .. } => {
            (format!("ListCodec<{}>", of(element)), part(element))
        }
        Type::Set { element } => (format!("SetCodec<{}>", of(element)), part(element)),
        Type::Map { key: a, value: b } => {
            (format!("MapCodec<{}, {}>", of(a), of(b)), part(a) + &part(b))
        }
        Type::Pair { first: a, second: b } => {
            (format!("PairCodec<{}, {}>", of(a), of(b)), part(a) + &part(b))
        }
        Type::Function { parameters, result } => {
            let directions = directions(types, ty, parameters, result.is_some());
            (format!("FunctionCodec<{}>", types.delegate(ty)), directions)
        }
    };
    format!("new mc::{class}({shape}{parts})")
}

/// Whether reading one may give a view, which must not outlast a call from C++.
pub fn may_be_view(types: Speller, ty: &Type) -> bool {
    match ty {
        Type::Struct { .. } => !types.is_struct(ty),
        _ => !matches!(ty, Type::Scalar { .. } | Type::Enum { .. } | Type::String { .. }),
    }
}

/// How C++ calls a delegate, and how a delegate calls C++.
fn directions(types: Speller, function: &Type, parameters: &[Value], has_result: bool) -> String {
    let mut lines = Vec::new();
    for (index, ty) in function.children().into_iter().enumerate() {
        let shape = format!("mc::Api.Parameter(shape, {index})");
        lines.push(format!("var codec{index} = {};", new(types, ty, &shape)));
    }
    let each = |item: &dyn Fn(usize, Passing) -> String| -> Vec<_> {
        parameters.iter().enumerate().map(|(index, it)| item(index, it.passing)).collect()
    };
    let scoped = parameters.iter().any(|it| may_be_view(types, &it.ty));
    let scope = if scoped { "scope" } else { "null" };
    let given = each(&|index, passing| {
        let read_only = passing == Passing::ConstReference;
        format!("codec{index}.Argument(arguments[{index}], {scope}, {read_only})")
    });
    let (call, result) =
        (format!("callback({})", given.join(", ")), format!("codec{}", given.len()));

    lines.extend(["return ((callback, arguments, result) =>".to_owned(), "{".to_owned()]);
    lines.extend(scoped.then(|| "    using var scope = new mc::Scope();".to_owned()));
    lines.push(if has_result {
        format!("    {result}.Write(result, {call}, null);")
    } else {
        format!("    {call};")
    });
    let names = each(&|index, _| format!("given{index}"));
    lines.extend([format!("}}, function => ({}) =>", names.join(", ")), "{".to_owned()]);
    lines.extend(each(&|index, passing| {
        let made = match passing {
            Passing::Value | Passing::RvalueReference => format!("Make(given{index})"),
            _ => format!("Lend(given{index}, {})", passing == Passing::Reference),
        };
        format!("    using var made{index} = codec{index}.{made};")
    }));
    let addresses = each(&|index, _| format!(", (nint)made{index}.Address")).concat();
    let keep = if has_result { "byte* returned = " } else { "" };
    lines.push(format!("    {keep}mc::Api.Call(function.Value{addresses});"));
    let changed = parameters.iter().enumerate().filter(|(_, it)| it.passing == Passing::Reference);
    lines.extend(
        changed.map(|(index, _)| format!("    codec{index}.Update(given{index}, made{index});")),
    );
    lines.push("    global::System.GC.KeepAlive(function);".to_owned());
    lines.extend(has_result.then(|| format!("    return {result}.Take(returned);")));
    lines.push("});".to_owned());
    let body: String =
        lines.iter().flat_map(|it| it.lines()).map(|it| format!("\n    {it}")).collect();
    format!(", static shape =>\n{{{body}\n}}")
}
