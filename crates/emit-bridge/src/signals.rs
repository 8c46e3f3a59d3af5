//! A `FUNCTION(Signal)` is only declared. Its definition is generated, and emits the signal.

use crate::rows::ROWS;
use mirrorc_emit::{Writer, position, put};
use mirrorc_lower::host::HostSurface;
use mirrorc_model::{Function, TypeDef};

pub fn define(out: &mut Writer, surface: &HostSurface, def: &TypeDef, function: &Function) {
    let mut bound = surface.classes.values().flat_map(|class| &class.signals);
    let is_bound = bound.any(|(_, signal)| std::ptr::eq(signal.function, function));
    let parameters = function.parameters.iter().enumerate().map(|(index, parameter)| {
        let reference = parameter.value.passing.suffix();
        let name = if is_bound { format!(" a{index}") } else { String::new() };
        format!("{ROWS}Same<{}>{reference}{name}", parameter.value.cpp)
    });
    let qualifiers = mirrorc_emit::cpp::qualifiers(function);
    let (cpp, close) = (&def.cpp, format!("){qualifiers} {{"));
    out.gap();
    out.list(
        &format!("void {cpp}::{}(", function.cpp_name),
        &parameters.collect::<Vec<_>>(),
        &close,
    );
    out.indented(|out| {
        if !is_bound {
            return out.line("// The host does not see this signal.");
        }
        let index = position(&def.functions, function);
        put!(out, "const auto& signal = mirrorc::type_of<::{cpp}>().functions[{index}];");
        let address = |index| format!("std::addressof(a{index})");
        let addresses: Vec<_> = (0..function.parameters.len()).map(address).collect();
        out.list(&format!("{ROWS}emit(this, signal, {{"), &addresses, "});");
    });
    out.line("}");
}
