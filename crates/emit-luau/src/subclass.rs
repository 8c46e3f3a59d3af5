//! The class through which a script's table overrides the virtual functions of a scriptable class.

use mirrorc_emit::cpp::{fields::EMPTY, spelled};
use mirrorc_emit::{Writer, escape::c_string, put};
use mirrorc_lower::{BoundClass, BoundOverride, luau::override_names};
use mirrorc_model::{Function, TypeDef, TypeOrigin, Value};

/// Writes the class that forwards to a script's table, and returns the initialiser of its
/// `Subclass`.
pub fn write(out: &mut Writer, class: &BoundClass) -> String {
    if !class.scriptable {
        return EMPTY.to_owned();
    }
    let base = virtuals_of(class.def, "MirrorcType");
    out.block(format_args!("struct MirrorcScript : {base} {{"), "};", |out| {
        put!(out, "mirrorc::luau::Link mirrorc_link;");
        class.overrides.iter().for_each(|it| forwarder(out, it));
    });
    let names: Vec<_> = override_names(class).into_iter().map(c_string).collect();
    if !names.is_empty() {
        out.list("static constexpr const char* overrides[] = {", &names, "};");
    }
    let names = if names.is_empty() { EMPTY } else { "overrides" };
    format!("mirrorc::luau::subclass<MirrorcScript, {base}>({names})")
}

/// Names the class to derive from. The stand-in for a Broma class has its virtual functions in a
/// nested class.
fn virtuals_of(def: &TypeDef, cpp: &str) -> String {
    if def.origin == TypeOrigin::Broma { format!("{cpp}::MirrorcVirtuals") } else { cpp.to_owned() }
}

fn forwarder(out: &mut Writer, BoundOverride { owner, scope, method, pure, .. }: &BoundOverride) {
    let function = method.function;
    let Function { name, cpp_name, parameters, result, .. } = function;
    let index = method.index;
    let result = result.as_ref().map_or("void", |result| result.cpp.as_str());
    let each = |text: &dyn Fn(usize, &Value) -> String| -> Vec<_> {
        parameters.iter().enumerate().map(|(at, it)| text(at, &it.value)).collect()
    };
    let qualifiers = mirrorc_emit::cpp::qualifiers(function);
    let declared = each(&|at, value| format!("{} a{at}", spelled(value))).join(", ");
    let (key, cpp) = (c_string(name), &owner.cpp);
    let head = format!("{result} {cpp_name}({declared}){qualifiers} override {{");
    out.block(head, "}", |out| {
        if !pure {
            let forwarded = each(&|at, _| format!("static_cast<decltype(a{at})&&>(a{at})"));
            put!(out, "if (!mirrorc_link.has({key}))");
            out.indented(|out| {
                let scope = virtuals_of(scope, scope.cpp.as_str());
                out.list(&format!("return {scope}::{cpp_name}("), &forwarded, ");")
            });
        }
        let mut arguments =
            vec![key.clone(), format!("mirrorc::type_of<{cpp}>().functions[{index}]")];
        arguments.extend(each(&|at, _| format!("a{at}")));
        out.list(&format!("return mirrorc_link.call<{result}>("), &arguments, ");");
    });
}
