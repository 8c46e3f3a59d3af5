//! The statements of a C function that calls into C++. Each hands its arguments to a function of
//! `<mirrorc/thunks.h>`, along with a thunk or a row of the reflection tables.

use crate::holder::{self, Holder};
use crate::properties;
use mirrorc_emit::cpp::table_names;
use mirrorc_emit::cpp::thunk::{Callee, Thunk};
use mirrorc_emit::{Writer, escape::c_string, put};
use mirrorc_lower::abi::{AbiCall, AbiResult, Action, copied_span};
use mirrorc_lower::{BoundClass, BoundMethod, Crossing, Plan, Semantics, Wire};
use mirrorc_model::{Passing, Receiver};

pub const CAPI: &str = "mirrorc::capi::";

/// Returns the reason if the function can only fail. Its parameters then need no names.
pub fn refusal(class: Option<&BoundClass>, call: &AbiCall) -> Option<String> {
    let reason = match call.action {
        Action::Virtual(it) if it.private => "the function is private to a base",
        Action::Base(it) if it.pure => {
            let name = format!("{}::{}", it.owner.name, it.method.function.name);
            return Some(format!("{name} is pure virtual, and the script must override it"));
        }
        Action::Copy if !class?.def.may_copy() => "the class cannot be copied",
        Action::Delete if !class?.def.destructible => "the class's destructor needs a hidden class",
        Action::Get(field) if !field.property.is_indirect() => return None,
        Action::Get(field) | Action::Set(field) => match field.crossing.wire {
            Wire::Object(def) if !def.may_copy() => "its class cannot be copied",
            _ => return None,
        },
        _ => return None,
    };
    Some(reason.to_owned())
}

pub fn refuse(out: &mut Writer, reason: &str) {
    put!(out, "return {CAPI}unsupported({});", c_string(reason));
}

pub fn body(out: &mut Writer, plan: &Plan, holder: &Holder, call: &AbiCall) {
    let name = &holder.name;
    let ty = format!("{name}::MirrorcType");
    let mut call_thunk = |scope: &str, method: &BoundMethod| {
        let result = call.result.map_or("Nothing".to_owned(), |it| result(call, method, it));
        through_thunk(out, plan, holder, call, scope, &result, &object(holder, call));
    };
    match (call.action, holder.class) {
        (Action::Method(method), Some(_)) => {
            call_thunk(&table_names::method(&method.function.name, method.index), method);
        }
        (Action::Free(export), _) => call_thunk(&holder.export_scope(export), &export.method),
        (Action::Virtual(it), Some(class)) => {
            call_thunk(&holder::override_scope("virtual", class, it), &it.method);
        }
        (Action::Base(it), Some(class)) => {
            call_thunk(&holder::override_scope("base", class, it), &it.method);
        }
        (Action::Construct(marked), Some(class)) => {
            construct(out, plan, holder, class, call, marked)
        }
        (Action::Copy, _) => create(out, holder, "self"),
        (Action::Delete, _) => put!(out, "return {CAPI}destroy<{ty}>({name}::type_table, self);"),
        (Action::DeleteScripted, _) => {
            put!(out, "using Scripted = {name}::MirrorcScripted;");
            put!(out, "auto* const whole = static_cast<Scripted*>({CAPI}pointer<{ty}*>(self));");
            put!(out, "return {CAPI}delete_as<Scripted>(whole);");
        }
        (Action::Get(field), Some(class)) => properties::get(out, holder, class, field),
        (Action::Set(field), Some(class)) => properties::set(out, plan, holder, class, field, call),
        (_, None) => unreachable!("a table without a class has only free functions"),
    }
}

/// Writes the body of a function that returns the address of the variable which `reader` reads.
pub fn address(out: &mut Writer, holder: &Holder, reader: Action) {
    let scope = match (reader, reader.method()) {
        (Action::Free(export), _) => holder.export_scope(export),
        (_, Some(method)) => table_names::method(&method.function.name, method.index),
        (_, None) => unreachable!("a variable is read by a function"),
    };
    put!(out, "return {CAPI}variable_of({}::{scope}::thunk);", holder.name);
}

/// Returns the expression for the object's address. A script's value struct may be unaligned, so
/// C++ may get an aligned copy.
pub fn aligned_self(holder: &Holder, is_const: bool) -> String {
    if holder.class.is_some_and(|class| class.semantics == Semantics::Reference) {
        return "self".to_owned();
    }
    let constant = if is_const { "const " } else { "" };
    format!("{CAPI}in::InPlace<{constant}{}::MirrorcType>(self).address()", holder.name)
}

fn object(holder: &Holder, call: &AbiCall) -> String {
    match call.receiver {
        Receiver::None => "nullptr".to_owned(),
        receiver => aligned_self(holder, receiver == Receiver::Const),
    }
}

/// Writes a call of the thunk in `scope`. `result` names a class of `mirrorc::capi::out`.
fn through_thunk(
    out: &mut Writer,
    plan: &Plan,
    holder: &Holder,
    call: &AbiCall,
    scope: &str,
    result: &str,
    object: &str,
) {
    put!(out, "using Function = {}::{scope};", holder.name);
    let mut converters = vec![format!("{CAPI}out::{result}")];
    let room = if call.result.is_some() { "result" } else { "nullptr" };
    let mut values = vec!["Function::thunk".to_owned(), object.to_owned(), room.to_owned()];
    for (index, argument) in call.arguments.iter().enumerate() {
        let cpp = format!("Function::argument_{index}::Cpp");
        converters.push(converter(plan, argument.crossing, &cpp));
        values.push(format!("argument_{index}"));
    }
    out.list(&format!("return {CAPI}call<"), &converters, ">(");
    out.indented(|out| put!(out, "{});", values.join(", ")));
}

/// Returns the class of `mirrorc::capi::in` that converts a C argument to the type `cpp`.
pub fn converter(plan: &Plan, crossing: Crossing, cpp: &str) -> String {
    let class = match (crossing.wire, crossing.passing) {
        (Wire::Object(_) | Wire::Boxed, _) => return format!("{CAPI}in::Address"),
        (Wire::Number(_) | Wire::Plain(_), Passing::Reference) => "InPlace",
        (Wire::Number(_), _) => "Number",
        (Wire::Text, _) => "Text",
        (Wire::Plain(_), _) => "Bytes",
        (Wire::Pointer { target: Some(def), .. }, _)
            if plan.types.semantics(def) != Semantics::Reference =>
        {
            "PointerToValue"
        }
        (Wire::Pointer { .. }, _) => "Pointer",
    };
    format!("{CAPI}in::{class}<{cpp}>")
}

/// The class of `mirrorc::capi::out` that takes the result of a function that is no constructor.
fn result(call: &AbiCall, method: &BoundMethod, outcome: AbiResult) -> String {
    let (wire, passing) = match outcome {
        AbiResult::Value(crossing) => (crossing.wire, crossing.passing),
        AbiResult::Made(wire) => (wire, Passing::Value),
    };
    let cpp = "Function::returned::Cpp";
    let class = match (wire, passing) {
        (Wire::Object(_), Passing::Value) => format!("Object<{cpp}>"),
        _ if method.function.result.as_ref().and_then(copied_span).is_some() => {
            format!("Elements<{cpp}>")
        }
        (Wire::Boxed, Passing::Value) => format!("Box<{cpp}>"),
        (Wire::Object(_) | Wire::Boxed, _) => "Address".to_owned(),
        (_, Passing::Value) => format!("Value<{cpp}>"),
        (_, _) => format!("Referent<{cpp}>"),
    };
    let BoundMethod { function, overload, .. } = *method;
    match (Thunk { function, callee: Callee::Method, overload })
        .may_refer_to_defaults(call.arguments.len())
    {
        true => format!("BeforeDefaultsDie<{CAPI}out::{class}>"),
        false => class,
    }
}

fn construct(
    out: &mut Writer,
    plan: &Plan,
    holder: &Holder,
    class: &BoundClass,
    call: &AbiCall,
    marked: Option<&BoundMethod>,
) {
    let index = marked.map(|method| method.index);
    if class.scriptable {
        out.block("if (script) {", "}", |out| {
            let scope = holder::scripted_scope(index);
            through_thunk(out, plan, holder, call, &scope, "Address", "script");
        });
    }
    if class.def.never_constructed() {
        return refuse(out, "only a script can derive from an abstract class");
    }

    let ty = format!("{}::MirrorcType", holder.name);
    let by_reference = class.semantics == Semantics::Reference;
    match index {
        None if by_reference => create(out, holder, "nullptr"),
        None => put!(out, "return {CAPI}create_bytes({}::type_table, result);", holder.name),
        Some(index) => {
            let result = format!("{}<{ty}>", if by_reference { "Object" } else { "Value" });
            let scope = table_names::constructor(index);
            through_thunk(out, plan, holder, call, &scope, &result, "nullptr");
        }
    }
}

/// Makes a copy of `source`, or a default object if that is null.
fn create(out: &mut Writer, Holder { name, .. }: &Holder, source: &str) {
    let (ty, heap) = (format!("{name}::type_table"), format!("{CAPI}heap<{name}::MirrorcType>"));
    out.list(&format!("return {CAPI}create("), &[ty.as_str(), &heap, source, "result"], ");");
}
