//! The rows that tell the binder what scripts see of one type or free function. They are members
//! of a specialisation of `MirrorcAccess`, which every reflected class befriends.

use crate::{helpers::Helpers, names};
use mirrorc_emit::cpp::{confirm, cpp_type, forms, offset};
use mirrorc_emit::{Writer, escape::c_string, position, put, unit::Unit};
use mirrorc_lower::luau::{Callable, Kind, Surface, override_names};
use mirrorc_lower::{Class, Export, Field, Override, Semantics, Types};
use mirrorc_model::{Function, Origin, Passing, Receiver, Scalar, Type, TypeDef, Value};

const LUAU: &str = "mirrorc::luau::";

/// Writes the struct, and gives the address of its `Binding`.
fn holder(out: &mut Writer, tag: &str, body: impl FnOnce(&mut Writer) -> Vec<String>) -> String {
    out.gap();
    put!(out, "namespace {{ struct {tag}; }}\ntemplate <>");
    out.block(format_args!("struct MirrorcAccess<{tag}> {{"), "};", |out| {
        let mut fields = body(out);
        while fields.last().is_some_and(|last| last == "{}" || last == "false") {
            fields.pop();
        }
        out.list("static constexpr mirrorc::luau::Binding binding = {", &fields, "};");
    });
    format!("&MirrorcAccess<{tag}>::binding")
}

/// Gives the initialiser of its span.
fn array(out: &mut Writer, row: &str, name: &str, rows: &[String]) -> String {
    if rows.is_empty() {
        return "{}".to_owned();
    }
    out.block(format_args!("static constexpr {LUAU}{row} {name}[] = {{"), "};", |out| {
        rows.iter().for_each(|row| put!(out, "{row},"));
    });
    name.to_owned()
}

pub fn of_type(
    out: &mut Writer,
    surface: &Surface,
    unit: &Unit,
    def: &TypeDef,
    number: usize,
) -> String {
    holder(out, &format!("MirrorcLuau{number}_{}", def.name.symbol()), |out| {
        put!(out, "using MirrorcType = {};", def.cpp);
        let path = c_string(&def.name.as_str().replace("::", "."));
        let mut fields = vec![path, "&mirrorc::detail::linked_type<MirrorcType>".to_owned()];
        if let Some(class) = surface.plan.class(&def.name) {
            fields.extend(members(out, unit, surface, class));
        }
        fields
    })
}

fn members(out: &mut Writer, unit: &Unit, surface: &Surface, class: &Class) -> [String; 7] {
    let callables = surface.callables(class);
    let def = class.def;
    let is_value = class.semantics != Semantics::Reference;
    let methods = callables.iter().map(|callable| {
        let shortcut = shortcut(out, def, callable, is_value);
        method(callable, shortcut, Some(def), None)
    });
    let methods: Vec<_> = methods.chain(crate::broma::absent_rows(def)).collect();
    let subclass = subclass(out, class);
    let fields: Vec<_> = class.fields.iter().map(|it| field(def, it, is_value)).collect();
    let mut helpers = Helpers::new(unit, &surface.plan.types);
    for Field { property, .. } in &class.fields {
        helpers.add(&|| cpp_type(property), &property.ty);
    }
    callables.iter().for_each(|callable| helpers.add_function(callable.function));
    let is_made_in_place = !is_value && def.constructible && !def.never_constructed();
    [
        array(out, "Field", "fields", &fields),
        array(out, "Method", "methods", &methods),
        array(out, "Maker", "makers", &helpers.makers),
        array(out, "Adapter", "adapters", &helpers.adapters),
        is_value.to_string(),
        subclass,
        if is_made_in_place {
            format!("{LUAU}constructor<MirrorcType>()")
        } else {
            "{}".to_owned()
        },
    ]
}

/// A Luau number holds every value of it.
fn is_plain(ty: &Type) -> bool {
    matches!(ty, Type::Scalar { kind } if !matches!(kind, Scalar::I64 | Scalar::U64))
}

/// A row, without the null pointers at its end.
fn row(start: String, pointers: &[Option<String>]) -> String {
    let used = pointers.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let pointers = pointers[..used].iter().map(|it| it.as_deref().unwrap_or("nullptr"));
    pointers.fold(format!("{{{start}"), |row, pointer| row + ", " + pointer) + "}"
}

fn field(def: &TypeDef, field: &Field, is_value: bool) -> String {
    let property = field.property;
    let index = position(&def.properties, property);
    let access = match (field.mutable, field.assignable) {
        (true, _) => "Mutable",
        (false, true) => "Assignable",
        (false, false) => "ReadOnly",
    };
    let shortcut = (is_plain(&property.ty) && !property.is_indirect() && !is_value)
        .then(|| format!("{LUAU}plain_field<{}, {}>", cpp_type(property), offset(property)));
    let alias = names::alias(&property.name, Some(def)).map(|alias| c_string(&alias));
    let name = c_string(&property.name);
    row(format!("{name}, {index}, {LUAU}Field::{access}"), &[shortcut, alias])
}

fn method(
    callable: &Callable,
    shortcut: Option<String>,
    def: Option<&TypeDef>,
    signature: Option<String>,
) -> String {
    let Callable { name, kind, index, roles, .. } = callable;
    let roles: String = roles.iter().map(|role| char::from(*role as u8)).collect();
    let alias = names::alias(name, def).map(|alias| c_string(&alias));
    let start = format!("{}, {LUAU}Method::{kind:?}, {index}, \"{roles}\"", c_string(name));
    row(start, &[shortcut, alias, signature, callable.hook.as_deref().map(c_string)])
}

/// Writes the function that makes the whole call, if there is one, and gives its name.
fn shortcut(
    out: &mut Writer,
    def: &TypeDef,
    callable: &Callable,
    is_value: bool,
) -> Option<String> {
    let Function { name, parameters, result, receiver, .. } = callable.function;
    let constant = if *receiver == Receiver::Const { "const " } else { "" };
    let callee = || format!("static_cast<{constant}MirrorcType*>(object)->{name}");
    let values = || parameters.iter().map(|parameter| &parameter.value);
    let (object, call) = match callable.kind {
        Kind::Raw => (" object", format!("{}(L)", callee())),
        Kind::RawStatic => ("", format!("MirrorcType::{name}(L)")),
        Kind::Member => {
            let method = callable.method;
            let by_value =
                |it: &Value| matches!(it.passing, Passing::Value | Passing::ConstReference);
            let suits = values().chain(result).all(|it| is_plain(&it.ty) && by_value(it));
            if !suits || is_value || method.overload.has_rivals || def.origin == Origin::Stub {
                return None;
            }
            let types: Vec<_> = values().map(|value| value.cpp.as_str()).collect();
            let lambda =
                format!("[object](const auto&... values) {{ return {}(values...); }}", callee());
            (
                " object",
                format!("{LUAU}call_plain<{}>(\n            L, {lambda})", types.join(", ")),
            )
        }
        _ => return None,
    };
    let function = format!("call_{}_{name}", callable.index);
    out.block(format_args!("static int {function}(lua_State* L, void*{object}) {{"), "}", |out| {
        put!(out, "return {call};");
    });
    Some(function)
}

fn spelled(value: &Value) -> String {
    format!("mirrorc::luau::Same<{}>{}", value.cpp, value.passing.suffix())
}

/// Writes the class that stands for a script's table, and gives the initialiser of its `Subclass`.
fn subclass(out: &mut Writer, class: &Class) -> String {
    if !class.scriptable {
        return "{}".to_owned();
    }
    let base = virtuals_of(class.def, "MirrorcType");
    out.block(format_args!("struct MirrorcScript : {base} {{"), "};", |out| {
        put!(out, "{LUAU}Link mirrorc_link;");
        class.overrides.iter().for_each(|it| forwarder(out, it));
    });
    let names: Vec<_> = override_names(class).into_iter().map(c_string).collect();
    if !names.is_empty() {
        out.list("static constexpr const char* overrides[] = {", &names, "};");
    }
    let names = if names.is_empty() { "{}" } else { "overrides" };
    format!("{LUAU}subclass<MirrorcScript, {base}>({names})")
}

/// The stand-in for a Broma class has no virtual functions, but holds a class that has.
fn virtuals_of(def: &TypeDef, cpp: &str) -> String {
    if def.origin == Origin::Broma { format!("{cpp}::MirrorcVirtuals") } else { cpp.to_owned() }
}

fn forwarder(out: &mut Writer, Override { owner, scope, method, pure, .. }: &Override) {
    let function = method.function;
    let Function { name, parameters, result, .. } = function;
    let index = position(&owner.functions, function);
    let result = result.as_ref().map_or("void", |result| result.cpp.as_str());
    let each = |text: &dyn Fn(usize, &Value) -> String| -> Vec<_> {
        parameters.iter().enumerate().map(|(at, it)| text(at, &it.value)).collect()
    };
    let qualifiers = mirrorc_emit::cpp::qualifiers(function);
    let declared = each(&|at, value| format!("{} a{at}", spelled(value))).join(", ");
    let (key, cpp) = (c_string(name), &owner.cpp);
    let head = format!("{result} {name}({declared}){qualifiers} override {{");
    out.block(head, "}", |out| {
        if !pure {
            let forwarded = each(&|at, _| format!("static_cast<decltype(a{at})&&>(a{at})"));
            put!(out, "if (!mirrorc_link.has({key}))");
            out.indented(|out| {
                let scope = virtuals_of(scope, scope.cpp.as_str());
                out.list(&format!("return {scope}::{name}("), &forwarded, ");")
            });
        }
        let mut arguments =
            vec![key.clone(), format!("mirrorc::type_of<{cpp}>().functions[{index}]")];
        arguments.extend(each(&|at, _| format!("a{at}")));
        out.list(&format!("return mirrorc_link.call<{result}>("), &arguments, ");");
    });
}

pub fn of_export(
    out: &mut Writer,
    unit: &Unit,
    types: &Types,
    Export { export, class, method: lowered }: &Export,
    callable: &Callable,
    number: usize,
) -> String {
    let function = callable.function;
    let values = || function.parameters.iter().map(|parameter| &parameter.value);
    let mut callee = format!("::{}", export.cpp);
    let mut required = lowered.overload.required;
    if lowered.overload.needs_cast {
        let result = function.result.as_ref().map_or("void".to_owned(), spelled);
        let taken: Vec<_> = values().map(spelled).collect();
        callee = mirrorc_emit::cpp::exact_callee(function, (&result, &taken), &callee, "");
        required = taken.len();
    }
    let path = c_string(&class.join("."));
    holder(out, &format!("MirrorcLuau{number}"), |out| {
        confirm::export(out, export);
        if callable.kind == Kind::RawStatic {
            put!(out, "static int call(lua_State* L, void*) {{ return {callee}(L); }}");
            let row = method(callable, Some("call".to_owned()), None, None);
            let methods = array(out, "Method", "methods", &[row]);
            return vec![path, "nullptr".to_owned(), "{}".to_owned(), methods];
        }
        out.block("struct Callee {", "};", |out| {
            out.line("template <class... MirrorcArguments>");
            let call = format!("{callee}(static_cast<MirrorcArguments&&>(arguments)...)");
            let (room, stored) = match &function.result {
                None => ("void*", call),
                Some(it) if it.passing == Passing::Value => {
                    ("void* result", format!("::new (result) {LUAU}Same<{}>({call})", it.cpp))
                }
                Some(_) => ("void* result", format!("mirrorc::tables::refer(result, {call})")),
            };
            let head = format!(
                "static void call({room}, void* rescue, MirrorcArguments&&... arguments) {{"
            );
            out.block(head, "}", |out| {
                put!(out, "void({stored}),");
                out.indented(|out| out.line("mirrorc::tables::before_defaults_die(rescue);"));
            });
        });
        let returned = function.result.as_ref().map(|result| forms::pass(unit, result));
        let mut arguments = vec!["Callee".to_owned(), required.to_string()];
        arguments.push(returned.unwrap_or_else(|| "mirrorc::form::Nothing".to_owned()));
        arguments.extend(values().map(|value| forms::pass(unit, value)));
        out.list("using Described = mirrorc::luau::Free<", &arguments, ">;");
        let row = method(callable, None, None, Some("&Described::signature".to_owned()));
        let mut helpers = Helpers::new(unit, types);
        helpers.add_function(function);
        let methods = array(out, "Method", "methods", &[row]);
        let makers = array(out, "Maker", "makers", &helpers.makers);
        let adapters = array(out, "Adapter", "adapters", &helpers.adapters);
        vec![path, "nullptr".to_owned(), "{}".to_owned(), methods, makers, adapters]
    })
}
