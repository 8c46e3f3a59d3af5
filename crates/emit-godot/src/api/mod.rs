//! The header of typed calls into Godot, from its `extension_api.json`.
//!
//! Each class is a `Class<tags::Name>`, so that one rule makes them all reflectable. The classes
//! that a project names, and their ancestors, get a specialisation with their methods. The classes
//! that those methods only mention get just a tag.

mod description;
mod methods;

use description::{ApiClass, ApiEnum, GodotApi};
use mirrorc_emit::{Writer, put, start_from};
use mirrorc_lower::host::GodotType;
use mirrorc_specifiers::closest;

/// The names in Godot's classes that `windows.h` defines as macros.
const MACROS: [&str; 2] = ["CONNECT_DEFERRED", "SEVERITY_ERROR"];

/// Returns the header for the classes in `wanted`, or an error message.
pub fn typed_calls(json: &str, wanted: &[String]) -> Result<String, String> {
    let api: GodotApi = serde_json::from_str(json.trim_start_matches('\u{feff}'))
        .map_err(|error| format!("it is not what `godot --dump-extension-api` writes: {error}"))?;
    if api.header.precision.as_deref().is_some_and(|it| it != "single") {
        return Err("it describes a Godot with double precision, and mirrorc needs single".into());
    }
    let mut classes = Vec::new();
    for name in wanted {
        add_with_ancestors(&api, name, &mut classes)?;
    }
    let named = classes.len();
    let values = classes.iter().flat_map(|it| &it.methods).flat_map(|it| it.values());
    let mentioned: Vec<_> = values.filter_map(|it| class_in(&it.r#type)).collect();
    for name in mentioned.into_iter().filter(|name| api.class(name).is_some()) {
        add_with_ancestors(&api, name, &mut classes)?;
    }
    // `Variant.Type` belongs to no class, and has no name that C++ could spell.
    let globals: Vec<_> = api.global_enums.iter().filter(|it| !it.name.contains('.')).collect();
    let names = classes.iter().flat_map(|it| it.names());
    let mut names = names.chain(globals.iter().flat_map(|it| it.names()));
    if let Some(odd) = names.find(|name| !mirrorc_scan::is_identifier(name)) {
        return Err(format!("{odd:?} cannot be a name in C++"));
    }

    let mut out = start_from(&api.header.version_full_name);
    out.line("#pragma once\n\n#include <mirrorc/gd.h>\n\n#include <mirrorc/detail/hide_macros.h>");
    MACROS.iter().for_each(|name| put!(out, "#pragma push_macro(\"{name}\")\n#undef {name}"));
    out.line("\nnamespace mirrorc::gd {");
    globals.iter().for_each(|group| write_enum(&mut out, group));
    out.gap();
    out.line("namespace tags {");
    classes.iter().for_each(|class| write_tag(&mut out, &api, class));
    out.line("\n} // namespace tags");
    classes[..named].iter().for_each(|class| write_class(&mut out, &api, class));
    out.gap();
    for class in &classes {
        put!(out, "using {} = Class<tags::{}>;", alias(class), class.name);
    }
    out.gap();
    out.line("/// Tells the runtime which class each of these types stands for.");
    let aliases: Vec<_> = classes.iter().copied().map(alias).collect();
    out.list("static const detail::Classes<", &aliases, "> known_classes;");
    out.line("\n} // namespace mirrorc::gd");
    out.gap();
    MACROS.iter().for_each(|name| put!(out, "#pragma pop_macro(\"{name}\")"));
    out.line("#include <mirrorc/detail/restore_macros.h>");
    Ok(out.finish())
}

/// Adds a class and its ancestors to `all`, with each parent before its child.
fn add_with_ancestors<'a>(
    api: &'a GodotApi,
    name: &str,
    all: &mut Vec<&'a ApiClass>,
) -> Result<(), String> {
    let (start, mut next) = (all.len(), Some(name));
    while let Some(name) = next.filter(|name| all.iter().all(|known| known.name != *name)) {
        let class = api.class(name).ok_or_else(|| {
            let meant = closest(name, api.classes.iter().map(|it| it.name.as_str()));
            let hint = meant.map(|(meant, _)| format!("; it has `{meant}`")).unwrap_or_default();
            format!("this Godot has no class `{name}`{hint}")
        })?;
        all.insert(start, class);
        next = class.inherits.as_deref();
    }
    Ok(())
}

/// Returns the class that a type names, contains, or is an enum of.
fn class_in(ty: &str) -> Option<&str> {
    match GodotType::parse(ty) {
        GodotType::Class(name) => Some(name),
        GodotType::TypedArray(element) => class_in(element),
        GodotType::Enum(name) => Some(name.split_once('.')?.0),
        GodotType::BuiltIn(_) | GodotType::BitField | GodotType::Address => None,
    }
}

/// Returns the C++ name of a class. `Object` is taken by the bridge's handle, from which all of
/// these derive.
fn alias(class: &ApiClass) -> &str {
    if class.name == "Object" { "GodotObject" } else { &class.name }
}

fn write_enum(out: &mut Writer, group: &ApiEnum) {
    out.gap();
    out.block(format_args!("enum {} : std::int64_t {{", group.name), "};", |out| {
        group.values.iter().for_each(|it| put!(out, "{} = {},", it.name, it.value));
    });
}

fn write_tag(out: &mut Writer, api: &GodotApi, class: &ApiClass) {
    out.gap();
    out.block(format_args!("struct {} {{", class.name), "};", |out| {
        put!(out, "using Parent = {};", class.inherits.as_deref().unwrap_or("void"));
        put!(out, "static constexpr const char* name = \"{}\";", class.name);
        put!(out, "static constexpr bool is_counted = {};", class.is_refcounted);
        put!(out, "static constexpr bool can_create = {};", class.is_instantiable);
        let is_singleton = api.singletons.iter().any(|it| it.name == class.name);
        put!(out, "static constexpr bool is_singleton = {is_singleton};");
        class.enums.iter().for_each(|group| write_enum(out, group));
    });
}

fn write_class(out: &mut Writer, api: &GodotApi, class: &ApiClass) {
    let tag = format!("tags::{}", class.name);
    let parent = class.inherits.as_ref().map_or("void".to_owned(), |it| format!("tags::{it}"));
    out.gap();
    out.line("template <class Lazy>");
    out.block(format_args!("struct Class<{tag}, Lazy> : Class<{parent}, Lazy> {{"), "};", |out| {
        put!(out, "using Tag = {tag};");
        for constant in &class.constants {
            put!(out, "static constexpr std::int64_t {} = {};", constant.name, constant.value);
        }
        for group in &class.enums {
            out.gap();
            put!(out, "using {0} = Tag::{0};", group.name);
            for constant in &group.values {
                put!(out, "static constexpr auto {0} = Tag::{0};", constant.name);
            }
        }
        class.signals.iter().for_each(|signal| methods::write_signal(out, api, signal));
        class.methods.iter().for_each(|method| methods::write(out, api, class, method));
    });
}
