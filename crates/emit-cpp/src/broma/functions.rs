//! Prints the signatures and bodies of a Broma class's functions.

use super::convention;
use crate::hash::stable_id;
use mirrorc_emit::{GeneratedFile, Writer, escape::c_string, put};
use mirrorc_model::Receiver;
use mirrorc_model::broma::{
    BromaCall, BromaLibrary, BromaMethod, BromaParameter, DEFAULTED, MethodRole,
};

#[derive(Clone, Copy, PartialEq)]
pub enum SignatureUse {
    /// A declaration, which has the default arguments.
    Declaration,
    Definition,
    /// A definition whose body may not use every parameter.
    UserBody,
}

/// Writes a function's signature. It uses a trailing return type, so that the type cannot merge
/// with a qualified name after it.
pub fn head(out: &mut Writer, start: &str, method: &BromaMethod, sort: SignatureUse, end: &str) {
    let parameters = method.parameters.iter().map(|it| match (sort, &it.default) {
        (SignatureUse::Declaration, Some(default)) => format!("{} {} = {default}", it.cpp, it.name),
        (SignatureUse::UserBody, _) => format!("[[maybe_unused]] {} {}", it.cpp, it.name),
        _ => format!("{} {}", it.cpp, it.name),
    });
    let constant = if method.receiver == Receiver::Const { " const" } else { "" };
    let close = match method.role {
        MethodRole::Function => format!("){constant} -> {}{end}", method.result),
        MethodRole::Constructor | MethodRole::CopyConstructor | MethodRole::Destructor => {
            format!("){end}")
        }
    };
    out.list(&format!("{start}{}(", method.name), &parameters.collect::<Vec<_>>(), &close);
}

const BODY_BEGINS: &str = "#mirrorc body";
const BODY_ENDS: &str = "#mirrorc end";

/// Adds `#line` directives, so that the compiler reports an error in a body at its place in the
/// Broma file. It works on the finished text, because the directive after a body needs the
/// generated file's own line number.
pub fn locate_bodies(library: &BromaLibrary, file: &mut GeneratedFile) {
    if !file.text.contains(BODY_BEGINS) {
        return;
    }
    let mut text = String::with_capacity(file.text.len());
    for (line, next) in file.text.lines().zip(2..) {
        let place = line.strip_prefix(BODY_BEGINS).and_then(|rest| {
            let (index, line) = rest.trim().split_once(' ')?;
            Some((line.to_owned(), library.files.get(index.parse::<usize>().ok()?)?))
        });
        match place.or((line == BODY_ENDS).then(|| (next.to_string(), &file.path))) {
            Some((line, path)) => text += &format!("#line {line} {}\n", c_string(path.as_str())),
            None => text.extend([line, "\n"]),
        }
    }
    file.text = text;
}

/// Returns the symbols as one string literal, with a space between them.
pub fn symbols(symbols: &[String]) -> String {
    c_string(&symbols.join(" "))
}

/// Writes a function's definition, unless the host or the declaration defines it. `start` is the
/// text before its name.
pub fn define(out: &mut Writer, start: &str, method: &BromaMethod, class: &str) {
    let file = format!("mirrorc_files[{}]", method.file);
    let shift =
        if method.this_offset == 0 { String::new() } else { format!(", {}", method.this_offset) };
    let place = method.address.map_or_else(|| symbols(&method.symbols), |it| format!("{it:#x}"));
    let is_static = method.receiver == Receiver::None && method.role == MethodRole::Function;
    let target = match (&method.call, &method.body) {
        (BromaCall::Body, Some(body)) if body != DEFAULTED => {
            out.gap();
            let (file, line) = method.body_place;
            let body = format!("\n{BODY_BEGINS} {file} {line}\n{body}\n{BODY_ENDS}");
            return head(out, start, method, SignatureUse::UserBody, &body);
        }
        (BromaCall::Direct, _) if is_static => format!("{file}.at({place})"),
        (BromaCall::Direct, _) => format!("{file}.at({place}, this{shift})"),
        (BromaCall::Slot { slot }, ..) => format!("mirrorc::broma::slot({slot}, this{shift})"),
        (BromaCall::RealClass { signature }, ..) => {
            let (call, result) = (stable_id(&signature.call), stable_id(&signature.result));
            format!(
                "mirrorc_class.dispatch(this, {}, {call:#x}, {result:#x})",
                c_string(&method.name)
            )
        }
        (BromaCall::Body | BromaCall::Host, ..) => return,
    };
    out.gap();
    head(out, start, method, SignatureUse::Definition, " {");
    out.indented(|out| {
        if method.role == MethodRole::Function {
            return call(out, "return ", method, method.receiver, target);
        }
        put!(out, "const mirrorc::broma::Target mirrorc_target = {target};");
        out.line("// The library's constructor creates the members again.");
        put!(out, "this->~{class}();");
        call(out, "", method, Receiver::Mutable, "mirrorc_target".to_owned());
    });
    out.line("}");
}

fn call(out: &mut Writer, start: &str, method: &BromaMethod, receiver: Receiver, target: String) {
    let (mut types, mut names) = (String::new(), Vec::new());
    for BromaParameter { name, cpp, selector_target, .. } in &method.parameters {
        let Some(object) = selector_target else {
            types += &format!(", {cpp}");
            names.push(name.clone());
            continue;
        };
        put!(out, "auto mirrorc_{name} = mirrorc_selectors.select({object}, {name});");
        types += ", mirrorc::broma::Selector";
        names.push(format!("mirrorc_{name}"));
    }
    let open = format!("{start}{}<{}{types}>::call(", convention(receiver), method.result);
    out.list(&open, &[target].into_iter().chain(names).collect::<Vec<_>>(), ");");
}
