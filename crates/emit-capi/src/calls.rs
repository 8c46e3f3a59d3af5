//! The statements of a C function that calls into C++.

use crate::{c, scripted};
use mirrorc_emit::cpp::{cpp_type, offset, spelled};
use mirrorc_emit::{Writer, put};
use mirrorc_lower::abi::{Action, Call, Outcome, names};
use mirrorc_lower::{Class, Crossing, Field, Method, Plan, Semantics, Wire};
use mirrorc_model::{Passing, Receiver, Storage};

const CAPI: &str = "mirrorc::capi::";

pub fn body(out: &mut Writer, plan: &Plan, class: Option<&Class>, call: &Call) {
    let by_value = class.is_some_and(|class| class.semantics != Semantics::Reference);
    let constant = match (call.action, call.receiver) {
        // A getter may lack `const`.
        (Action::Get(field), _) if field.property.getter.is_some() => "",
        (_, Receiver::Const) => "const ",
        _ => "",
    };
    let object = match by_value {
        true => format!("{CAPI}InPlace<{constant}MirrorcType>(self).get()"),
        false => format!("{CAPI}as<{constant}MirrorcType>(self)"),
    };
    let values = call.action.method().into_iter().flat_map(|it| &it.function.parameters);
    let arguments = call.arguments.iter().zip(values).enumerate();
    let arguments: Vec<_> = arguments
        .map(|(index, (it, declared))| {
            argument(plan, index, it.crossing, declared.value.cpp.as_str())
        })
        .collect();
    let mut invoke = |method: &Method, callee: String| {
        let cpp = method.function.result.as_ref().map_or("", |result| result.cpp.as_str());
        give(out, call.result, cpp, &format!("{callee}({})", arguments.join(", ")));
    };
    match (call.action, class) {
        (Action::Method(method), _) => {
            let name = format!("MirrorcType::{}", method.function.name);
            invoke(method, callee(method, arguments.len(), &object, &name));
        }
        (Action::Free(it), _) => {
            let name = format!("::{}", it.export.cpp);
            invoke(&it.method, callee(&it.method, arguments.len(), "", &name));
        }
        (Action::Virtual(it), Some(class)) => {
            let function = it.method.function;
            if it.private {
                refuse(out, call, "the function is private to a base");
            } else if it.scope.name == class.def.name {
                invoke(&it.method, format!("{object}.{}", function.name));
            } else {
                let base = format!("static_cast<{constant}{}&>({object})", it.scope.cpp);
                invoke(&it.method, format!("{base}.{}", function.name));
            }
        }
        (Action::Base(it), _) if it.pure => {
            let name = format!("{}::{}", it.owner.name, it.method.function.name);
            refuse(out, call, &format!("{name} is pure virtual, and the script must override it"));
        }
        (Action::Base(it), Some(class)) => {
            invoke(&it.method, format!("{object}.{}", scripted::own_version(class, it)));
        }
        (Action::Construct(marked), Some(class)) => construct(out, class, marked, &arguments),
        (Action::Copy, Some(class)) if class.def.may_copy() => {
            put!(out, "{CAPI}construct<MirrorcType>(result, {object});");
        }
        (Action::Delete, _) => put!(out, "{CAPI}destroy<MirrorcType>(self);"),
        (Action::DeleteScripted, _) => {
            put!(out, "{CAPI}destroy<MirrorcScripted>(");
            let whole = format!("static_cast<MirrorcScripted*>({CAPI}pointer<MirrorcType*>(self))");
            out.indented(|out| put!(out, "{whole});"));
        }
        (Action::Get(field), _) => get(out, call, field, &object),
        (Action::Set(field), _) => set(out, plan, call, field, &object),
        (Action::Copy | Action::Virtual(_) | Action::Base(_) | Action::Construct(_), _) => {
            refuse(out, call, "the class cannot be copied");
        }
    }
}

fn refuse(out: &mut Writer, call: &Call, reason: &str) {
    out.line("static_cast<void>(self);");
    (0..call.arguments.len()).for_each(|index| put!(out, "static_cast<void>(argument_{index});"));
    call.result.iter().for_each(|_| out.line("static_cast<void>(result);"));
    put!(out, "{CAPI}refuse({});", mirrorc_emit::escape::c_string(reason));
}

fn callee(method: &Method, count: usize, object: &str, qualified: &str) -> String {
    let function = method.function;
    if !method.overload.needs_cast || count < function.parameters.len() {
        return match function.receiver {
            Receiver::None => qualified.to_owned(),
            Receiver::Const | Receiver::Mutable => format!("{object}.{}", function.name),
        };
    }
    let result = function.result.as_ref().map_or("void".to_owned(), spelled);
    let types: Vec<_> = function.parameters.iter().map(|it| spelled(&it.value)).collect();
    mirrorc_emit::cpp::exact_callee(function, (&result, &types), qualified, object)
}

/// An expression of the exact type and value category that picks the intended overload.
fn argument(plan: &Plan, index: usize, crossing: Crossing, cpp: &str) -> String {
    let name = format!("argument_{index}");
    let made = match (crossing.wire, crossing.passing) {
        (Wire::Number(_) | Wire::Plain(_), Passing::Reference) => {
            return format!("{CAPI}InPlace<{cpp}>({name}).get()");
        }
        (Wire::Number(_), _) => format!("static_cast<{cpp}>({name})"),
        (Wire::Text, _) => format!("{CAPI}text<{cpp}>({name})"),
        (Wire::Plain(_), _) => format!("std::move({CAPI}Copy<{cpp}>({name}).get())"),
        (Wire::Pointer { target: Some(def), is_const }, _)
            if plan.types.semantics(def) != Semantics::Reference =>
        {
            let constant = if is_const { "const " } else { "" };
            format!("{CAPI}InPlace<{constant}{}>({name}).pointer()", def.cpp)
        }
        (Wire::Pointer { .. }, _) => format!("{CAPI}pointer<{cpp}>({name})"),
        (Wire::Object(_) | Wire::Boxed, _) if crossing.is_moved() => {
            return format!("std::move({CAPI}as<{cpp}>({name}))");
        }
        (Wire::Object(_) | Wire::Boxed, Passing::Reference) => {
            return format!("{CAPI}as<{cpp}>({name})");
        }
        (Wire::Object(_) | Wire::Boxed, _) => {
            return format!("{CAPI}as<std::add_const_t<{cpp}>>({name})");
        }
    };
    match crossing.passing {
        Passing::ConstReference => format!("{CAPI}constant({made})"),
        Passing::Value | Passing::Reference | Passing::RvalueReference => made,
    }
}

/// Stores `value`, of the type `cpp`, through the result's pointer.
fn give(out: &mut Writer, outcome: Option<Outcome>, cpp: &str, value: &str) {
    let Some(Outcome::Value(Crossing { wire, passing, .. })) = outcome else {
        return put!(out, "{value};");
    };
    let make = || format!("[&]() -> MirrorcResult {{ return {value}; }}");
    match (wire, passing) {
        (Wire::Number(kind), _) => {
            put!(out, "*result = static_cast<{}>({value});", c::scalar(kind))
        }
        (Wire::Text, _) => put!(out, "{CAPI}give_text(result, {value});"),
        (Wire::Plain(_), _) => put!(out, "{CAPI}give_bytes(result, {value});"),
        (Wire::Pointer { .. }, _) => {
            put!(out, "*result = {CAPI}pointer<std::decay_t<decltype(*result)>>({value});");
        }
        (Wire::Object(_) | Wire::Boxed, Passing::Value) => {
            let function = if matches!(wire, Wire::Boxed) { "give_box" } else { "give_object" };
            put!(out, "using MirrorcResult = {cpp};");
            put!(out, "{CAPI}{function}<MirrorcResult>(result, {});", make());
        }
        (Wire::Object(_) | Wire::Boxed, _) => put!(out, "{CAPI}give_address(result, {value});"),
    }
}

fn construct(out: &mut Writer, class: &Class, marked: Option<&Method>, arguments: &[String]) {
    let made = format!("MirrorcType({})", arguments.join(", "));
    let plain = |out: &mut Writer| match (class.semantics, marked) {
        _ if class.def.never_constructed() => {
            put!(out, "{CAPI}refuse(\"only a script can derive from an abstract class\");");
        }
        (Semantics::Reference, None) => put!(out, "{CAPI}construct<MirrorcType>(result);"),
        (Semantics::Reference, Some(_)) => {
            put!(out, "{CAPI}give_object<MirrorcType>(result, [&] {{ return {made}; }});");
        }
        (_, None) => put!(out, "{CAPI}construct_bytes<MirrorcType>(result);"),
        (_, Some(_)) => put!(out, "{CAPI}give_bytes(result, {made});"),
    };
    if !class.scriptable {
        return plain(out);
    }
    let mut all = vec!["result".to_owned(), "*script".to_owned()];
    all.extend(
        marked.map(|_| format!("{CAPI}Marked()")).into_iter().chain(arguments.iter().cloned()),
    );
    let open = format!("{CAPI}construct_scripted<MirrorcType, MirrorcScripted>(");
    out.line("if (script)");
    out.indented(|out| out.list(&open, &all, ");"));
    out.line("else");
    out.indented(plain);
}

/// The member as an lvalue, unless it is unaligned.
fn member(field: &Field, object: &str) -> String {
    let property = field.property;
    match property.storage {
        Storage::Reinterpreted { .. } | Storage::Stub { .. } => {
            format!("{CAPI}member<{}>(self, {})", cpp_type(property), offset(property))
        }
        Storage::Field | Storage::Unaligned | Storage::BitField { .. } => {
            format!("{object}.{}", property.name)
        }
    }
}

fn whole_type(field: &Field) -> String {
    format!("{CAPI}Own<{}>", cpp_type(field.property))
}

fn get(out: &mut Writer, call: &Call, field: &Field, object: &str) {
    let (property, cpp) = (field.property, whole_type(field));
    let value = match (&property.getter, &property.storage) {
        (Some(getter), _) => format!("{object}.{getter}()"),
        (None, Storage::Unaligned) => {
            format!("{CAPI}Copy<{cpp}>(self, {}).get()", offset(property))
        }
        (None, _) => member(field, object),
    };
    let is_copy =
        matches!(field.crossing.wire, Wire::Object(_) | Wire::Boxed) && property.is_indirect();
    if !is_copy {
        return give(out, call.result, &cpp, &value);
    }
    // Only the shape knows whether the type can be copied.
    let name = names::of_property("shape", &property.name);
    match field.crossing.wire {
        Wire::Object(def) if def.may_copy() => {
            put!(out, "{CAPI}construct<{cpp}>(result, {value});")
        }
        Wire::Object(_) => refuse(out, call, "its class cannot be copied"),
        _ => put!(out, "{CAPI}give_copy(result, thunk_{name}(), {value});"),
    }
}

fn set(out: &mut Writer, plan: &Plan, call: &Call, field: &Field, object: &str) {
    let (property, crossing) = (field.property, call.arguments[0].crossing);
    if matches!(crossing.wire, Wire::Object(def) if !def.may_copy()) {
        return refuse(out, call, "its class cannot be copied");
    }
    let cpp = whole_type(field);
    let value = argument(plan, 0, crossing, &cpp);
    match (&property.setter, &property.storage, crossing.wire) {
        (Some(setter), _, wire) => {
            let cpp = cpp_type(property);
            let address = match wire {
                Wire::Boxed => "argument_0",
                _ => {
                    put!(out, "{} value = {value};", whole_type(field));
                    "std::addressof(value)"
                }
            };
            let call = format!("void({object}.{setter}(std::forward<decltype(given)>(given)))");
            put!(out, "mirrorc::tables::give<{cpp}>({address}, [&](auto&& given)");
            out.indented(|out| put!(out, "-> decltype({call}) {{ {call}; }});"));
        }
        (None, Storage::Unaligned, _) => {
            put!(out, "{CAPI}give_bytes(self, {value}, {});", offset(property));
        }
        (None, Storage::Field, Wire::Number(_)) => {
            put!(out, "{CAPI}assign_number({}, argument_0);", member(field, object));
        }
        (None, _, Wire::Number(_)) => {
            let value = argument(plan, 0, Crossing { passing: Passing::Value, ..crossing }, &cpp);
            put!(out, "{} = {value};", member(field, object));
        }
        (None, _, Wire::Text) => {
            put!(out, "{CAPI}assign_text({}, argument_0);", member(field, object))
        }
        (None, _, Wire::Boxed) => {
            let name = names::of_property("shape", &property.name);
            put!(out, "{CAPI}assign_box({}, thunk_{name}(), argument_0);", member(field, object));
        }
        (None, _, _) => put!(out, "{CAPI}assign({}, {value});", member(field, object)),
    }
}
