//! The C# operators that call those of C++.

use crate::calls::Caller;
use crate::members::Member;
use mirrorc_emit::{Writer, put};
use mirrorc_lower::abi::{self, Action};
use mirrorc_lower::{Class, Semantics};
use mirrorc_model::Receiver;

/// An operator of C++ whose left operand is the class.
struct Operator<'m> {
    sign: &'m str,
    /// The type of the right operand, if there is one.
    right: Option<&'m str>,
    /// The right operand is of a type that C# holds by reference.
    right_may_be_null: bool,
    member: &'m Member<'m>,
}

impl Operator<'_> {
    fn call(&self, left: &str, right: &str) -> String {
        let name = &self.member.name;
        match (self.member.is_static(), self.right) {
            (true, Some(_)) => format!("{name}({left}, {right})"),
            (true, None) => format!("{name}({left})"),
            (false, Some(_)) => format!("{left}.{name}({right})"),
            (false, None) => format!("{left}.{name}()"),
        }
    }
}

pub fn write<'a>(out: &mut Writer, caller: &Caller<'a>, class: &Class, members: &[Member<'a>]) {
    let own = caller.context.types.named(class.def);
    let is_ours = |member: &&Member| matches!(member.call.action, Action::Free(export) if export.class.join("::") == class.def.name.as_str());
    let exports = caller.context.exports_beside(caller.table).iter().filter(is_ours);
    let mut all: Vec<Operator> = Vec::new();
    for found in members.iter().chain(exports).filter_map(|it| operator(caller, class, &own, it)) {
        if !all.iter().any(|it| (it.sign, it.right) == (found.sign, found.right)) {
            all.push(found);
        }
    }

    all.iter().for_each(|it| arithmetic(out, &own, it));
    all.retain(|it| it.member.ty == "bool" && it.right.is_some());
    equalities(out, &own, class.semantics == Semantics::Reference, &all);
    all.iter().for_each(|it| ordering(out, &own, it, &all));
}

fn operator<'m>(
    caller: &Caller,
    class: &Class,
    own: &str,
    member: &'m Member<'m>,
) -> Option<Operator<'m>> {
    let function = member.call.action.method()?.function;
    let sign = abi::names::operator(&function.name)?;
    let is_plain = member.parameters.iter().all(|it| it.modifier.is_empty());
    let operands = match function.receiver {
        Receiver::None if member.parameters.first()?.ty == own => &member.parameters[1..],
        Receiver::Const => &member.parameters[..],
        // Older code often leaves `const` off a comparison. A value struct would be a copy.
        Receiver::Mutable if is_comparison(sign) && class.semantics == Semantics::Reference => {
            &member.parameters[..]
        }
        Receiver::None | Receiver::Mutable => return None,
    };
    if !is_plain || member.shadowed || function.result.is_none() || operands.len() > 1 {
        return None;
    }
    let right = operands.first().map(|it| it.ty.as_str());
    let right_may_be_null = member
        .call
        .arguments
        .last()
        .is_some_and(|it| !caller.context.types.is_struct(it.crossing.ty));
    Some(Operator { sign, right, right_may_be_null, member })
}

fn is_comparison(sign: &str) -> bool {
    matches!(sign, "==" | "!=" | "<" | ">" | "<=" | ">=")
}

fn arithmetic(out: &mut Writer, own: &str, it: &Operator) {
    let more = match (it.right, it.sign) {
        (None, "-" | "+" | "~" | "!") => String::new(),
        (Some(right), "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^") => format!(", {right} right"),
        _ => return,
    };
    let (ty, sign, call) = (&it.member.ty, it.sign, it.call("left", "right"));
    it.member.document(out);
    put!(out, "public static {ty} operator {sign}({own} left{more}) => {call};");
}

/// C# wants `==` and `!=` together. A wrapper is still compared with null without a call.
fn equalities(out: &mut Writer, own: &str, is_wrapper: bool, all: &[Operator]) {
    let find = |sign: &str, right: Option<&str>| {
        all.iter().find(|it| (it.sign, it.right) == (sign, right))
    };
    let is_first =
        |it: &&Operator| it.sign == "==" || (it.sign == "!=" && find("==", it.right).is_none());
    let mut firsts: Vec<_> = all.iter().filter(is_first).collect();
    // Of those that null would suit, `x == null` takes the first.
    firsts.sort_by_key(|it| (!it.right_may_be_null, it.right != Some(own)));
    // C# cannot tell a pointer to a class from the class.
    let bare = |it: &Operator| it.right.unwrap_or_default().trim_end_matches('?').to_owned();
    let has_rivals = firsts.iter().filter(|it| it.right_may_be_null).count() > 1;

    for (index, first) in firsts.iter().enumerate() {
        let right = bare(first);
        if firsts[..index].iter().any(|it| bare(it) == right) {
            continue;
        }
        for (sign, when_null) in [
            ("==", "left is null && right is null"),
            ("!=", "left is not null || right is not null"),
        ] {
            let call = match find(sign, first.right) {
                Some(exact) => exact.call("left", "right"),
                None => format!("!{}", first.call("left", "right")),
            };
            let signature = |left, right| {
                format!("public static bool operator {sign}({left} left, {right} right)")
            };
            first.member.document(out);
            if index == 0 && has_rivals {
                out.line("[OverloadResolutionPriority(1)]");
            }
            match (is_wrapper, first.right_may_be_null) {
                (false, _) => {
                    let right = first.right.unwrap_or_default().to_owned();
                    put!(out, "{} => {call};", signature(own.to_owned(), right));
                }
                (true, false) => {
                    let guard =
                        if sign == "==" { "left is not null &&" } else { "left is null ||" };
                    put!(out, "{} => {guard} {call};", signature(format!("{own}?"), right.clone()));
                }
                (true, true) => {
                    put!(out, "{} =>", signature(format!("{own}?"), format!("{right}?")));
                    out.indented(|out| {
                        put!(out, "left is null || right is null ? {when_null} : {call};")
                    });
                }
            }
        }
    }
}

/// C# wants `<` with `>`, and `<=` with `>=`. One that C++ lacks is the other with its operands swapped.
fn ordering(out: &mut Writer, own: &str, it: &Operator, all: &[Operator]) {
    let opposite = match it.sign {
        "<" => ">",
        ">" => "<",
        "<=" => ">=",
        ">=" => "<=",
        _ => return,
    };
    let right = it.right.unwrap_or_default();
    let has_opposite = all.iter().any(|other| (other.sign, other.right) == (opposite, it.right));
    if !has_opposite && right != own {
        return;
    }
    let mut declare = |sign, call| {
        it.member.document(out);
        put!(out, "public static bool operator {sign}({own} left, {right} right) => {call};");
    };
    declare(it.sign, it.call("left", "right"));
    if !has_opposite {
        declare(opposite, it.call("right", "left"));
    }
}
