//! The class through which a script derives from a scriptable one.

use mirrorc_emit::{Writer, cpp::spelled, put};
use mirrorc_lower::{BoundClass, BoundOverride};
use mirrorc_model::{Passing, Value};

pub fn class(out: &mut Writer, class: &BoundClass) {
    out.gap();
    out.block("struct MirrorcScripted : MirrorcType {", "};", |out| {
        out.line("MirrorcScripted() = default;");
        out.line("template <class... MirrorcArguments>");
        out.line("MirrorcScripted(mirrorc::capi::Marked, MirrorcArguments&&... arguments)");
        out.indented(|out| {
            out.line(": MirrorcType(std::forward<MirrorcArguments>(arguments)...) {}")
        });
        class.overrides.iter().enumerate().for_each(|(slot, it)| forward(out, class, slot, it));
        out.gap();
        out.line("mirrorc::capi::Link mirrorc_link;");
    });
    out.gap();
}

/// The header that a scriptable class's `subclass` needs.
pub const HEADER: &str = "#include <mirrorc/capi/subclass.h>";

/// The value of `mirrorc_table::subclass`. `holder` names the struct in which `class` was written.
pub fn subclass(class: Option<&BoundClass>, holder: &str) -> String {
    match class.filter(|class| class.scriptable) {
        Some(_) => {
            format!(
                "mirrorc::capi::subclass_of<{holder}::MirrorcScripted, {holder}::MirrorcType>()"
            )
        }
        None => "nullptr".to_owned(),
    }
}

/// The function's name, qualified so that a call is not virtual.
pub fn own_version(class: &BoundClass, it: &BoundOverride) -> String {
    let scope = if it.scope.name == class.def.name { "MirrorcType" } else { it.scope.cpp.as_str() };
    format!("{scope}::{}", it.method.function.cpp_name)
}

fn forward(out: &mut Writer, class: &BoundClass, slot: usize, it: &BoundOverride) {
    let function = it.method.function;
    let result = function.result.as_ref().map_or("void".to_owned(), spelled);
    let names: Vec<_> = (0..function.parameters.len()).map(|it| format!("argument_{it}")).collect();
    let values = || function.parameters.iter().map(|it| &it.value).zip(&names);
    let parameters: Vec<_> = values().map(|(it, name)| format!("{} {name}", spelled(it))).collect();
    let qualifiers = mirrorc_emit::cpp::qualifiers(function);
    out.gap();
    let close = format!("){qualifiers} -> {result} override {{");
    out.list(&format!("auto {}(", function.cpp_name), &parameters, &close);
    out.indented(|out| {
        if !it.pure {
            let pass = |(value, name): (&Value, &String)| match value.passing {
                Passing::Value | Passing::RvalueReference => format!("std::move({name})"),
                Passing::ConstReference | Passing::Reference => name.clone(),
            };
            let passed: Vec<_> = values().map(pass).collect();
            put!(out, "if (!mirrorc_link.is_loaded())");
            out.indented(|out| {
                out.list(&format!("return {}(", own_version(class, it)), &passed, ");")
            });
        }
        let arguments: Vec<_> = [slot.to_string()].into_iter().chain(names.clone()).collect();
        let open = format!("return mirrorc_link.call<{result}, {}>(", !function.is_noexcept);
        out.list(&open, &arguments, ");");
    });
    out.line("}");
}
