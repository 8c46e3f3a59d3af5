//! The expressions that create codecs, which are the support code's converters between C# and C++
//! values.

use crate::dispatch;
use crate::names::{CsharpTypeSpeller, UNSAFE};
use mirrorc_emit::{Writer, put};
use mirrorc_model::{Ownership, Passing, Type, Value};

/// Returns the type of the field that stores the codec of `ty`.
pub fn declared(types: CsharpTypeSpeller, ty: &Type) -> String {
    if let Type::Event { handler } = ty {
        return format!("mc::EventCodec<{}>", types.delegate(handler));
    }
    let class = if let Type::Object { name, .. } = ty { types.class(name) } else { None };
    match class {
        Some(def) => format!("mc::PointerCodec<{}>", types.named(def)),
        None => format!("mc::Codec<{}>", types.general(ty)),
    }
}

/// Returns the expression that creates a codec. `shape` is an expression for the C++ type's shape.
pub fn new(types: CsharpTypeSpeller, ty: &Type, shape: &str) -> String {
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
        Type::Tuple { elements } => {
            let items =
                elements.iter().enumerate().map(|(at, it)| format!("({})items[{at}]!", of(it)));
            let items = items.collect::<Vec<_>>().join(", ");
            let new = if elements.len() == 1 { "new" } else { "" };
            let parts: String = elements.iter().map(part).collect();
            (format!("TupleCodec<{}>", of(ty)), format!(", static items => {new}({items}){parts}"))
        }
        Type::Variant { alternatives } => {
            let parts = alternatives.iter().map(|it| it.as_ref().map_or(", null".to_owned(), part));
            (format!("VariantCodec<{}>", of(ty)), parts.collect())
        }
        Type::Converted { value, .. } => (format!("ConvertedCodec<{}>", of(ty)), part(value)),
        Type::Function { .. } => {
            (format!("FunctionCodec<{}>", types.delegate(ty)), directions(types, ty, true))
        }
        Type::Event { handler } => {
            (format!("EventCodec<{}>", types.delegate(handler)), directions(types, handler, false))
        }
    };
    format!("new mc::{class}({shape}{parts})")
}

/// Whether reading this type may return a view, which must not outlast a call from C++.
pub fn may_be_view(types: CsharpTypeSpeller, ty: &Type) -> bool {
    match ty {
        Type::Struct { .. } => !types.is_struct(ty),
        _ => !matches!(ty, Type::Scalar { .. } | Type::Enum { .. } | Type::String { .. }),
    }
}

/// Returns the lambda that sets up how C++ calls a delegate and, if `both_ways`, how a delegate
/// calls C++.
fn directions(types: CsharpTypeSpeller, function: &Type, both_ways: bool) -> String {
    let Type::Function { parameters, result } = function else { return String::new() };
    let result = result.as_ref().map(|it| &it.ty);
    let mut out = Writer::default();
    out.line(", static shape =>");
    out.block("{", "}", |out| {
        let mut invoker = vec!["&Invoke".to_owned()];
        for (index, ty) in function.children().into_iter().enumerate() {
            let made = new(types, ty, &format!("mc::Api.Parameter(shape, {index})"));
            format!("var codec{index} = {made};").lines().for_each(|line| out.line(line));
            invoker.push(format!("codec{index}"));
        }
        let names: Vec<_> = (0..parameters.len()).map(|index| format!("given{index}")).collect();
        if both_ways {
            put!(out, "return (new({}), function => ({}) =>", invoker.join(", "), names.join(", "));
            out.block("{", "});", |out| call_cpp(out, parameters, result.is_some()));
        } else {
            put!(out, "return new({});", invoker.join(", "));
        }
        dispatch::entry(out, "static mc::Error* Invoke", |out| {
            call_delegate(out, types, function, parameters, result)
        });
    });
    out.finish().trim_end().to_owned()
}

fn has_raw_pointer(ty: &Type) -> bool {
    match ty {
        Type::Object { ownership, .. } => *ownership == Ownership::Borrowed,
        Type::Function { .. } => false,
        _ => ty.children().into_iter().any(has_raw_pointer),
    }
}

fn call_cpp(out: &mut Writer, parameters: &[Value], has_result: bool) {
    if has_result {
        out.line("mc::Reaper.Poll();");
    }
    let mut addresses = String::new();
    for (index, Value { ty, passing, .. }) in parameters.iter().enumerate() {
        let made = match passing {
            Passing::Value | Passing::RvalueReference => format!("Make(given{index})"),
            _ => format!("Lend(given{index}, {})", *passing == Passing::Reference),
        };
        put!(out, "using var made{index} = codec{index}.{made};");
        if has_raw_pointer(ty) {
            // The function may store the pointer, and has no receiver to keep it, so it is kept
            // forever.
            put!(out, "codec{index}.Keep(given{index}, new(null, null));");
        }
        addresses += &format!(", (nint)made{index}.Address");
    }
    let keep = if has_result { "byte* returned = " } else { "" };
    put!(out, "{keep}mc::Api.Call(function.Value{addresses});");

    for (index, _) in parameters.iter().enumerate().filter(|it| it.1.passing == Passing::Reference)
    {
        put!(out, "codec{index}.Update(given{index}, made{index});");
    }
    out.line("global::System.GC.KeepAlive(function);");
    if has_result {
        put!(out, "return codec{}.Take(returned);", parameters.len());
    }
}

fn call_delegate(
    out: &mut Writer,
    types: CsharpTypeSpeller,
    function: &Type,
    parameters: &[Value],
    result: Option<&Type>,
) {
    let is_plain = |ty: &Type| ty.children().is_empty() && types.is_struct(ty);
    let codec = |index, ty| format!("__callback.Codec<{}>({index})", types.general(ty));
    let is_scoped = parameters.iter().any(|it| may_be_view(types, &it.ty));
    let scope = if is_scoped { "__scope" } else { "null" };
    let given = parameters.iter().enumerate().map(|(index, Value { ty, passing, .. })| {
        if is_plain(ty) {
            return format!("*({}*)__arguments[{index}]", types.general(ty));
        }
        let read_only = *passing == Passing::ConstReference;
        format!("{}.Argument(__arguments[{index}], {scope}, {read_only})", codec(index, ty))
    });
    let given: Vec<_> = given.collect();

    out.line("var __callback = mc::Scripts.CalleeOf<mc::Callback>(__context);");
    put!(out, "var __delegate = {UNSAFE}.As<{}>(__callback.Delegate)!;", types.delegate(function));
    if is_scoped {
        out.line("mc::Reaper.Poll();");
        out.line("using var __scope = new mc::Scope();");
    }
    let (open, close) = match result {
        Some(ty) if is_plain(ty) => (format!("*({}*)__result = ", types.general(ty)), ");"),
        Some(ty) => (format!("{}.Return(__result, ", codec(given.len(), ty)), "), null);"),
        None => (String::new(), ");"),
    };
    out.list(&format!("{open}__delegate("), &given, close);
}
