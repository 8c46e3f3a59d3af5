//! The C# operators that call those of C++.

use crate::calls::MemberWriter;
use crate::members::CsharpMember;
use mirrorc_emit::{Writer, put};
use mirrorc_lower::abi::{self, Action};
use mirrorc_lower::{Argument, BoundClass, Semantics};
use mirrorc_model::Receiver;

/// An operator of C++ whose left operand is the class.
struct ClassOperator<'m> {
    sign: &'m str,
    /// The type of the right operand, if there is one.
    right: Option<&'m str>,
    /// The right operand is of a reference type.
    right_may_be_null: bool,
    member: &'m CsharpMember<'m>,
}

impl ClassOperator<'_> {
    /// The right operand's type without its `?`, since C# cannot tell a pointer to a class from the
    /// class.
    fn bare_right(&self) -> Option<&str> {
        self.right.map(|ty| ty.trim_end_matches('?'))
    }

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

/// Writes a class's operators. `members` are its own, and those that it forwards to its other
/// bases.
pub fn write<'a: 'm, 'm>(
    out: &mut Writer,
    writer: &MemberWriter<'a>,
    class: &BoundClass,
    members: impl Iterator<Item = &'m CsharpMember<'a>>,
) {
    let own = writer.context.types.named(class.def);
    let is_ours = |member: &&CsharpMember| matches!(member.call.action, Action::Free(export) if export.class.join("::") == class.def.name.as_str());
    let exports = writer.context.exports_beside(writer.table).iter().filter(is_ours);
    let mut all: Vec<ClassOperator> = Vec::new();
    for found in members.chain(exports).filter_map(|it| operator(writer, class, &own, it)) {
        if !all.iter().any(|it| (it.sign, it.bare_right()) == (found.sign, found.bare_right())) {
            all.push(found);
        }
    }

    all.iter().for_each(|it| arithmetic(out, &own, it));
    all.retain(|it| it.member.ty == "bool" && it.right.is_some());
    equalities(out, &own, class.semantics == Semantics::Reference, &all);
    all.iter().for_each(|it| ordering(out, &own, it, &all));
}

fn operator<'m>(
    writer: &MemberWriter,
    class: &BoundClass,
    own: &str,
    member: &'m CsharpMember<'m>,
) -> Option<ClassOperator<'m>> {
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
    let is_struct = |it: &Argument| writer.context.types.is_struct(it.crossing.ty);
    let right_may_be_null =
        right != Some("nint") && !member.call.arguments.last().is_some_and(is_struct);
    Some(ClassOperator { sign, right, right_may_be_null, member })
}

fn is_comparison(sign: &str) -> bool {
    matches!(sign, "==" | "!=" | "<" | ">" | "<=" | ">=")
}

fn arithmetic(out: &mut Writer, own: &str, it: &ClassOperator) {
    let more = match (it.right, it.sign) {
        (None, "-" | "+" | "~" | "!") => String::new(),
        (Some(right), "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^") => format!(", {right} right"),
        _ => return,
    };
    let (ty, sign, call) = (&it.member.ty, it.sign, it.call("left", "right"));
    it.member.document(out);
    put!(out, "public static {ty} operator {sign}({own} left{more}) => {call};");
}

/// Writes `==` and `!=`, which C# requires together. One that C++ lacks is the negation of the
/// other.
fn equalities(out: &mut Writer, own: &str, is_wrapper: bool, all: &[ClassOperator]) {
    let find = |sign: &str, like: &ClassOperator| {
        all.iter().find(|it| it.sign == sign && it.bare_right() == like.bare_right())
    };
    let leads_pair =
        |it: &&ClassOperator| it.sign == "==" || (it.sign == "!=" && find("==", it).is_none());
    let mut pairs: Vec<_> = all.iter().filter(leads_pair).collect();
    // `x == null` uses the first of the overloads that accept null.
    pairs.sort_by_key(|it| (!it.right_may_be_null, it.bare_right() != Some(own)));
    let has_rivals = pairs.iter().filter(|it| it.right_may_be_null).count() > 1;

    for (index, pair) in pairs.iter().enumerate() {
        for sign in ["==", "!="] {
            let call = match find(sign, pair).filter(|it| it.right == pair.right) {
                Some(exact) => exact.call("left", "right"),
                None => format!("!{}", pair.call("left", "right")),
            };
            pair.member.document(out);
            if index == 0 && has_rivals {
                out.line("[OverloadResolutionPriority(1)]");
            }
            if is_wrapper {
                equality_of_wrapper(out, own, sign, pair, &call);
            } else {
                let right = pair.right.unwrap_or_default();
                put!(
                    out,
                    "public static bool operator {sign}({own} left, {right} right) => {call};"
                );
            }
        }
    }
}

/// Writes a wrapper's `==` or `!=`, which compares with null without a call.
fn equality_of_wrapper(out: &mut Writer, own: &str, sign: &str, pair: &ClassOperator, call: &str) {
    let body = match (pair.right_may_be_null, sign) {
        (false, "==") => format!("left is not null && {call}"),
        (false, _) => format!("left is null || {call}"),
        (true, "==") => {
            format!("left is null || right is null ? left is null && right is null : {call}")
        }
        (true, _) => format!(
            "left is null || right is null ? left is not null || right is not null : {call}"
        ),
    };
    let right = pair.bare_right().unwrap_or_default();
    let null = if pair.right_may_be_null { "?" } else { "" };
    put!(out, "public static bool operator {sign}({own}? left, {right}{null} right) =>");
    out.indented(|out| put!(out, "{body};"));
}

/// Writes an ordering. C# requires `<` with `>`, and `<=` with `>=`. One that C++ lacks is the
/// other with its operands swapped.
fn ordering(out: &mut Writer, own: &str, it: &ClassOperator, all: &[ClassOperator]) {
    let opposite = match it.sign {
        "<" => ">",
        ">" => "<",
        "<=" => ">=",
        ">=" => "<=",
        _ => return,
    };
    let right = it.right.unwrap_or_default();
    let has_opposite =
        all.iter().any(|other| other.sign == opposite && other.bare_right() == it.bare_right());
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
