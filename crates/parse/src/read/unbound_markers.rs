//! Reports the markers that are not bound to a declaration.

use super::tokens::TokenizedFile;
use crate::clang::Cursor;
use clang_sys::*;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_scan::{Marker, MarkerKind, TokenKind};

const FIELD: &str = "a field";
const METHOD: &str = "a member function";
const FREE_FUNCTION: &str = "a free function";

#[derive(Clone, Copy, PartialEq)]
pub enum MarkerState {
    Unclaimed,
    /// The marker precedes a declaration that it cannot mark, which this phrase describes.
    Before(&'static str),
    Bound,
}

/// Returns a diagnostic for each unbound marker. `states` has an entry for each marker of `source`.
pub fn unbound_markers(source: &TokenizedFile, states: &[MarkerState]) -> Vec<Diagnostic> {
    let markers = source.markers.iter().zip(states.iter().copied());
    let unbound = markers.filter(|&(_, state)| state != MarkerState::Bound);
    // An undefined export macro leaves every marker in its class unbound, so only it is reported.
    let undefined: Vec<_> =
        unbound.clone().filter_map(|(marker, _)| undefined_macro(source, marker)).collect();
    if !undefined.is_empty() {
        return undefined;
    }
    unbound
        .filter_map(|(marker, state)| {
            Some(explain_unbound(marker.kind, state)?.at(source.span(marker.range.clone())))
        })
        .collect()
}

/// Detects an undefined export macro. To clang, `class GAME_API CActor {` declares a variable
/// unless `GAME_API` is a macro.
fn undefined_macro(source: &TokenizedFile, marker: &Marker) -> Option<Diagnostic> {
    let next: Vec<_> = source.code(marker.range.end..usize::MAX).take(4).collect();
    let [keyword, word, name, after] = next[..] else { return None };
    let text = |token: mirrorc_scan::Token| String::from_utf8_lossy(token.text(source.text));
    let is_class_head = marker.kind == MarkerKind::Reflect
        && ["class", "struct"].contains(&&*text(keyword))
        && [word, name].iter().all(|token| token.kind == TokenKind::Identifier)
        && text(name) != "final"
        && !after.is(b';');
    let (word_text, name) = (text(word), text(name));
    is_class_head.then(|| {
        Diagnostic::new(Code::ClangError, format!("`{word_text}` is not defined, so `{name}` is not read as a class"))
            .at(source.span(word.range()))
            .help(format!("include the header that defines it, or add `export_macro = \"{word_text}\"` to the module"))
    })
}

pub fn noun(cursor: Cursor) -> &'static str {
    match cursor.kind() {
        CXCursor_FieldDecl if cursor.name().is_empty() => "a field without a name",
        CXCursor_FieldDecl => FIELD,
        CXCursor_VarDecl if cursor.parent().is_some_and(Cursor::is_class_like) => "a static member",
        CXCursor_VarDecl => "a variable",
        CXCursor_FunctionDecl | CXCursor_FunctionTemplate => FREE_FUNCTION,
        CXCursor_Destructor => "a destructor",
        CXCursor_EnumConstantDecl => "an enumerator",
        CXCursor_Namespace => "a namespace",
        CXCursor_FriendDecl => "a friend",
        CXCursor_TypeAliasTemplateDecl => "an alias template",
        _ if cursor.is_method() && cursor.parent() != cursor.lexical_parent() => {
            "a definition outside its class"
        }
        _ if cursor.is_method() => METHOD,
        _ if cursor.is_alias() => "an alias",
        CXCursor_EnumDecl if cursor.is_definition() => "an enum",
        _ if cursor.is_class_like() && cursor.is_definition() => "a class",
        _ if cursor.is_class_like() || cursor.kind() == CXCursor_EnumDecl => {
            "a forward declaration"
        }
        _ => "another kind of declaration",
    }
}

fn explain_unbound(marker: MarkerKind, state: MarkerState) -> Option<Diagnostic> {
    let message = match state {
        MarkerState::Bound => return None,
        MarkerState::Before(noun) if marker == MarkerKind::GeneratedBody => {
            format!("`{marker}()` is in {noun}")
        }
        MarkerState::Before(noun) => {
            format!("`{marker}()` stands before {noun}, which it cannot mark")
        }
        MarkerState::Unclaimed if marker == MarkerKind::GeneratedBody => {
            format!("`{marker}()` is in no class")
        }
        MarkerState::Unclaimed => format!("`{marker}()` marks nothing"),
    };
    let meant = match (marker, state) {
        (MarkerKind::Property, MarkerState::Before(METHOD)) => Some(MarkerKind::Function),
        (MarkerKind::Function, MarkerState::Before(FIELD)) => Some(MarkerKind::Property),
        (MarkerKind::Function, MarkerState::Before(FREE_FUNCTION)) => {
            Some(MarkerKind::ScriptExport)
        }
        _ => None,
    };
    let location = match marker {
        MarkerKind::Reflect => {
            "before the definition of a struct, class, enum, class template or alias"
        }
        MarkerKind::Property => "before a field, a getter or an enumerator",
        MarkerKind::Function => "before a member function or constructor, inside its class",
        MarkerKind::ScriptExport => "before a free function, or a variable outside any class",
        MarkerKind::GeneratedBody => "once, directly inside a reflected struct or class",
    };
    let help = meant.map_or(format!("put it {location}, or delete it"), |meant| {
        format!("did you mean `{meant}()`?")
    });
    Some(Diagnostic::new(Code::StrayMarker, message).help(help))
}
