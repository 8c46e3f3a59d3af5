//! Finds out whether a parse has popped a state that was pushed inside its precompiled header.
//!
//! A precompiled header forgets the stacks of `#pragma push_macro`, `#pragma GCC visibility push`
//! and `#pragma clang attribute push`. To pop an empty stack is an error for the last two. For the
//! first it is only a warning, which a header can turn off. So the names of both macro pragmas are
//! poisoned, and clang then reports each use as an error, and still carries it out.

use crate::clang::{ClangDiagnostic, TranslationUnit};

/// The start of every translation unit. It turns MSVC's `__pragma` into `_Pragma`, because clang
/// reports a poisoned name only in the latter.
pub const ROUTE_PRAGMAS: &str = "#ifdef __pragma
#undef __pragma
#define __pragma(...) MIRRORC_PARSED_PRAGMA(__VA_ARGS__)
#define MIRRORC_PARSED_PRAGMA(...) _Pragma(#__VA_ARGS__)
#endif
";

/// The start of every main file that is parsed on a precompiled header.
pub const REPORT_MACRO_PRAGMAS: &str = "#pragma GCC poison push_macro pop_macro\n";

enum MacroPragma {
    Push,
    Pop,
}

fn macro_pragma<'u>(unit: &'u TranslationUnit, error: &ClangDiagnostic<'u>) -> Option<MacroPragma> {
    if error.message != "attempt to use a poisoned identifier" {
        return None;
    }
    match unit.tokens_from(error).next()?.as_str() {
        "push_macro" => Some(MacroPragma::Push),
        "pop_macro" => Some(MacroPragma::Pop),
        _ => None,
    }
}

/// Returns the errors in the user's code, without those that [`REPORT_MACRO_PRAGMAS`] causes.
pub fn real_errors(unit: &TranslationUnit) -> Vec<ClangDiagnostic<'_>> {
    let mut errors = unit.errors();
    errors.retain(|error| macro_pragma(unit, error).is_none());
    errors
}

/// Returns whether a pragma may have popped a state that nothing in this parse had pushed.
pub fn may_pop_an_empty_stack(unit: &TranslationUnit) -> bool {
    let mut pushed = Vec::new();
    for error in unit.errors() {
        // The tokens are `pop_macro`, `(` and the macro's name in quotes.
        let name = || unit.tokens_from(&error).nth(2);
        match macro_pragma(unit, &error) {
            Some(MacroPragma::Push) if is_surely_a_pragma(unit, &error) => pushed.extend(name()),
            Some(MacroPragma::Push) => {}
            Some(MacroPragma::Pop) => {
                let push = name().and_then(|name| pushed.iter().rposition(|it| *it == name));
                let Some(push) = push else { return true };
                pushed.remove(push);
            }
            None => {
                let says = |words| error.message.contains(words);
                if says("pragma") && says("pop") && says("no matching") {
                    return true;
                }
            }
        }
    }
    false
}

/// Returns whether a reported `push_macro` is really a pragma. Clang also reports the name in other
/// places, such as a `#define` or a macro's argument.
fn is_surely_a_pragma<'u>(unit: &'u TranslationUnit, error: &ClangDiagnostic<'u>) -> bool {
    let Some(location) = error.location else { return false };
    let Some((before, after)) = unit.contents(location.file).split_at_checked(location.offset)
    else {
        return false;
    };
    // Clang reports a name in the string of a `_Pragma` at that operator, or at the macro that has
    // it.
    let line = before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let directive = line.trim_ascii().strip_prefix(b"#").map(<[u8]>::trim_ascii);
    !after.starts_with(b"push_macro") || directive == Some(b"pragma")
}
