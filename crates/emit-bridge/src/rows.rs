//! The rows of one class, vector or colour. They are members of a specialisation of
//! `MirrorcAccess`, which every reflected class befriends.

use mirrorc_emit::cpp::{confirm, cpp_type, offset};
use mirrorc_emit::{Writer, position, put};
use mirrorc_lower::host::{GodotType, HostSurface, Hosted, Packing};
use mirrorc_lower::{BoundField, BoundMethod};
use mirrorc_model::{Function, Receiver, Scalar, Type, TypeDef, TypeOrigin, Value};
use mirrorc_specifiers::to_decimal;

/// The shard's alias of `mirrorc::bridge::rows`.
pub const ROWS: &str = "mirrorc_rows::";

fn resolver(def: &TypeDef) -> String {
    format!("{ROWS}type<{}>", def.cpp)
}

/// Removes the default initialisers at the end of a list.
fn trimmed(mut fields: Vec<String>) -> Vec<String> {
    while fields.last().is_some_and(|last| last == "{}") {
        fields.pop();
    }
    fields
}

/// Writes the struct with a type's rows, and returns the address of its `Binding`.
pub fn binding<'a>(
    out: &mut Writer,
    surface: &HostSurface<'a>,
    def: &'a TypeDef,
    packing: Option<Packing>,
) -> String {
    let tag = format!("MirrorcBridge_{}", def.name.symbol()).replace("__", "_4");
    out.gap();
    put!(out, "namespace {{ struct {tag}; }}\ntemplate <>");
    out.block(format_args!("struct MirrorcAccess<{tag}> {{"), "};", |out| {
        put!(out, "using MirrorcType = {};", def.cpp);
        let mut fields = vec![format!("{ROWS}type<MirrorcType>")];
        match packing {
            Some(packing) => {
                confirm::layout(out, def);
                fields.push(packing_row(packing));
            }
            None => {
                fields.extend(class(out, surface, def, &surface.classes[&def.name]));
                fields.push(crate::unmarked::row(out, surface, def));
            }
        }
        out.gap();
        out.list(&format!("static constexpr {ROWS}Binding binding = {{"), &trimmed(fields), "};");
    });
    format!("&MirrorcAccess<{tag}>::binding")
}

/// The initialiser of a `rows::Packing`.
fn packing_row(packing: Packing) -> String {
    let Packing { is_color, scalar, count } = packing;
    match (is_color, scalar) {
        (true, Scalar::U8) => format!("{{MCB_COLOR, {count}, true}}"),
        (true, _) => format!("{{MCB_COLOR, {count}}}"),
        (false, Scalar::I32) => format!("{{MCB_VECTOR{count}I, {count}}}"),
        (false, _) => format!("{{MCB_VECTOR{count}, {count}}}"),
    }
}

fn class(out: &mut Writer, surface: &HostSurface, def: &TypeDef, hosted: &Hosted) -> [String; 7] {
    hosted.unmarked.iter().for_each(|name| put!(out, "MIRRORC_REQUIRE_MARKER({name});"));
    let fields = hosted.fields.iter().map(|(owner, it)| field(out, surface, def, owner, it));
    let fields: Vec<_> = fields.collect();
    let methods = hosted.methods.iter().map(|(owner, it)| method(out, surface, def, owner, it));
    let methods: Vec<_> = methods.collect();
    let signals =
        hosted.signals.iter().map(|(owner, it)| vec![resolver(owner), it.index.to_string()]);
    let enums: Vec<_> = hosted.enums.iter().map(|it| resolver(it)).collect();
    let mut array = |row: &str, name: &str, rows: &[Vec<String>]| {
        if rows.is_empty() {
            return "{}".to_owned();
        }
        out.gap();
        out.block(format_args!("static constexpr {ROWS}{row} {name}[] = {{"), "};", |out| {
            rows.iter().for_each(|row| out.list("{", row, "},"));
        });
        name.to_owned()
    };
    let (fields, methods) =
        (array("Field", "fields", &fields), array("Method", "methods", &methods));
    let signals = array("Method", "signals", &signals.collect::<Vec<_>>());
    let events = hosted.events.iter().map(|(owner, it)| {
        let index = position(&owner.properties, it.property);
        vec![resolver(owner), index.to_string(), false.to_string()]
    });
    let events = array("Field", "events", &events.collect::<Vec<_>>());
    if !enums.is_empty() {
        out.list(&format!("static constexpr {ROWS}Resolver enums[] = {{"), &enums, "};");
    }
    let enums = if enums.is_empty() { "{}" } else { "enums" }.to_owned();
    [
        "{}".to_owned(),
        hosted.parent.map_or("{}".to_owned(), resolver),
        fields,
        methods,
        signals,
        enums,
        events,
    ]
}

/// Returns the C++ struct with which a direct call reads and writes this type, if there is one.
fn wire(surface: &HostSurface, ty: &Type, cpp: &str) -> Option<String> {
    match ty {
        Type::Scalar { .. } | Type::Enum { .. } => Some(format!("{ROWS}Number<{cpp}>")),
        Type::String { .. } => Some(format!("{ROWS}Text<{cpp}>")),
        Type::Array { length, .. } if GodotType::is_vector_in_cpp(cpp) => {
            Some(format!("{ROWS}Packed<{cpp}, {length}>"))
        }
        _ => {
            let packing = surface.packing(ty).filter(|packing| packing.is_exact())?;
            Some(format!("{ROWS}Packed<{cpp}, {}>", packing.count))
        }
    }
}

fn field(
    out: &mut Writer,
    surface: &HostSurface,
    def: &TypeDef,
    owner: &TypeDef,
    field: &BoundField,
) -> Vec<String> {
    let property = field.property;
    let index = position(&owner.properties, property);
    let mut row = vec![resolver(owner), index.to_string(), field.assignable.to_string()];
    let inner = surface.struct_of(&property.ty);
    if let Some(color) = Packing::of_color(property, inner) {
        if let Some(inner) = inner {
            let scope = format!("color_{index}_of_{}", owner.name.symbol());
            out.block(format_args!("struct {scope} {{"), "};", |out| {
                put!(out, "using MirrorcType = {};", inner.cpp);
                confirm::layout(out, inner);
            });
        }
        row.push(packing_row(color));
    } else if owner.name == def.name
        && !property.is_indirect()
        && let Some(wire) = wire(surface, &property.ty, &cpp_type(property))
    {
        let place = format!("<{wire}, {}>", offset(property));
        row.extend(["{}".to_owned(), format!("{ROWS}get{place}")]);
        row.extend(field.assignable.then(|| format!("{ROWS}set{place}")));
    }
    row
}

fn method(
    out: &mut Writer,
    surface: &HostSurface,
    def: &TypeDef,
    owner: &TypeDef,
    method: &BoundMethod,
) -> Vec<String> {
    let Function { name, parameters, .. } = method.function;
    let direct = direct(out, surface, def, owner, method).unwrap_or_else(|| "{}".to_owned());
    let literals = parameters.iter().enumerate().filter_map(|(index, parameter)| {
        let fields = literal(surface, &parameter.value, parameter.default.as_ref()?.trim())?;
        Some(format!("{{{index}, {fields}}}"))
    });
    let (literals, mut defaults) = (literals.collect::<Vec<_>>(), "{}".to_owned());
    if !literals.is_empty() {
        defaults = format!("defaults_of_{name}");
        out.list(&format!("static constexpr {ROWS}Literal {defaults}[] = {{"), &literals, "};");
    }
    let overridden = surface.classes[&def.name].overrides.get(name.as_str());
    let overridden = overridden.map_or("{}".to_owned(), |signature| format!("\"{signature}\""));
    trimmed(vec![resolver(owner), method.index.to_string(), direct, defaults, overridden])
}

/// Writes the callee of a direct call, and returns the expression for its `mcb_direct`.
fn direct(
    out: &mut Writer,
    surface: &HostSurface,
    def: &TypeDef,
    owner: &TypeDef,
    method: &BoundMethod,
) -> Option<String> {
    let Function { name, cpp_name, parameters, result, receiver, .. } = method.function;
    let wired = |value: &Value| wire(surface, &value.ty, value.cpp.as_str());
    let is_form = method.function.stand_in.is_some();
    let may_be_ambiguous = method.overload.has_rivals || method.overload.needs_cast;
    if is_form || may_be_ambiguous || owner.origin == TypeOrigin::Stub {
        return None;
    }
    let mut types = vec![
        format!("call_{name}"),
        result.as_ref().map_or(Some(format!("{ROWS}Nothing")), wired)?,
    ];
    for parameter in parameters {
        types.push(wired(&parameter.value)?);
    }
    let own = "static_cast<MirrorcType*>(object)";
    let (object, callee) = match receiver {
        Receiver::None => ("", format!("::{}::{cpp_name}", owner.cpp)),
        _ if owner.name == def.name => (" object", format!("{own}->{cpp_name}")),
        _ => (" object", format!("static_cast<{}*>({own})->{cpp_name}", owner.cpp)),
    };
    out.gap();
    out.block(format_args!("struct call_{name} {{"), "};", |out| {
        out.line("template <class... MirrorcValues>");
        let head =
            format!("static decltype(auto) call(void*{object}, MirrorcValues&&... values) {{");
        out.block(head, "}", |out| put!(out, "return {callee}(std::move(values)...);"));
    });
    Some(format!("{ROWS}direct<{}>()", types.join(", ")))
}

/// Returns the fields of a `Literal`, if the default argument means the same in every scope.
fn literal(surface: &HostSurface, value: &Value, text: &str) -> Option<String> {
    match &value.ty {
        Type::Scalar { kind } => {
            let text = if text == "{}" { "0" } else { text };
            let is_literal = to_decimal(text).is_some() || matches!(text, "true" | "false");
            let typed = is_literal.then(|| format!("static_cast<{}>({text})", value.cpp))?;
            Some(match kind {
                Scalar::F32 | Scalar::F64 => format!("0, {typed}"),
                _ => format!("static_cast<std::int64_t>({typed})"),
            })
        }
        Type::Enum { name } => {
            let is_path = text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | ':'));
            let last = text.rsplit("::").next().filter(|_| is_path)?;
            let found = surface.defs.get(name)?.enumerators.iter().find(|it| it.name == last)?;
            Some(match found.value {
                small @ -999_999_999..=999_999_999 => small.to_string(),
                large => format!("static_cast<std::int64_t>({:#x}u)", large as u64),
            })
        }
        Type::String { .. } => {
            let text = if text == "{}" { "\"\"" } else { text };
            let inner = text.strip_prefix('"')?.strip_suffix('"')?;
            (!inner.replace("\\\\", "").replace("\\\"", "").contains('"'))
                .then(|| format!("0, 0, {text}"))
        }
        _ => None,
    }
}
