//! The hook point and the entry point of each `FUNCTION(Hookable)`.

use crate::{broma, header_group::HeaderGroup};
use mirrorc_emit::cpp::{fields::EMPTY, table_names};
use mirrorc_emit::{Writer, put};
use mirrorc_model::{Function, Receiver, TypeDef, broma::DETOUR};

pub fn include(out: &mut Writer, group: &HeaderGroup) {
    let mut functions = group.types.iter().flat_map(|def| &def.functions);
    if functions.any(|function| function.hookable_body().is_some()) {
        out.line("#include <mirrorc/hook.h>");
    }
}

/// Declares the function's hook point in the struct `scope`, and returns the initialiser of
/// `Function::hook`.
pub fn point(out: &mut Writer, function: &Function, index: usize, scope: &str) -> String {
    if function.metadata.value(mirrorc_model::HOOKED_THROUGH) == Some(DETOUR) {
        return broma::hook_point(function, index, scope);
    }
    if function.hookable_body().is_none() {
        return EMPTY.to_owned();
    }
    out.gap();
    out.line("static inline mirrorc::HookPoint hook;");
    format!("&{scope}::hook")
}

pub fn entry_points(out: &mut Writer, def: &TypeDef, holder: &str) {
    for (index, function) in def.functions.iter().enumerate() {
        let Some(body) = function.hookable_body() else { continue };
        let Function { name, cpp_name, parameters, receiver, result, .. } = function;
        // The definition names its types through this alias, since a member of the class could hide
        // their own names.
        let scope = format!("MirrorcHook{index}_{}", def.name.symbol());
        out.gap();
        put!(out, "using {scope} = {holder}::{};", table_names::method(name, index));
        let result =
            result.as_ref().map_or("void".into(), |_| format!("{scope}::returned::Spelled"));
        let (mut types, mut declared, mut passed) = (vec![result.clone()], Vec::new(), Vec::new());
        for at in 0..parameters.len() {
            let ty = format!("{scope}::argument_{at}::Spelled");
            declared.push(format!("{ty} mirrorc_{at}"));
            passed.push(format!("static_cast<decltype(mirrorc_{at})&&>(mirrorc_{at})"));
            types.push(ty);
        }
        let (capture, member, object) = match receiver {
            Receiver::None => ("", "", "nullptr"),
            Receiver::Const | Receiver::Mutable => ("this", "this->", "this"),
        };
        let qualifiers = mirrorc_emit::cpp::qualifiers(function);
        let close = format!("){qualifiers} -> {result} {{");
        out.list(&format!("auto {}::{cpp_name}(", def.cpp), &declared, &close);
        out.indented(|out| {
            put!(out, "if (MIRRORC_LIKELY(!{scope}::hook.is_hooked()))");
            out.indented(|out| out.list(&format!("return {body}("), &passed, ");"));
            let head = format!(
                "const auto mirrorc_body = [{capture}](auto&&... mirrorc_all) -> {result} {{"
            );
            out.block(head, "};", |out| {
                put!(
                    out,
                    "return {member}{body}(static_cast<decltype(mirrorc_all)>(mirrorc_all)...);"
                );
            });
            let arguments = [vec![object.to_owned(), "mirrorc_body".to_owned()], passed].concat();
            out.list(
                &format!("return {scope}::hook.call<{}>(", types.join(", ")),
                &arguments,
                ");",
            );
        });
        out.line("}");
    }
}
