//! Checks the names in `[markers]` against the macros that the headers define and use. Otherwise, a
//! name that matches nothing would silently drop types or members.

use crate::CheckInput;
use crate::properties::suggestion;
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_scan::{DirectiveKind, Lexer, MarkerKind, MarkerName, ScannedHeader, Token, TokenKind};
use std::ops::Range;

/// A `#define` in a header of the project.
struct Macro<'a> {
    name: &'a str,
    header: &'a ScannedHeader,
    /// The range of the text after the name.
    rest: Range<usize>,
}

impl Macro<'_> {
    fn has_parameters(&self) -> bool {
        self.header.text.get(self.rest.start) == Some(&b'(')
    }

    fn is_empty(&self) -> bool {
        let mut tokens = Lexer::within(&self.header.text, self.rest.clone()).code();
        _ = self.has_parameters().then(|| tokens.find(|token| token.is(b')')));
        tokens.next().is_none()
    }

    fn span(&self) -> Span {
        self.header.span(self.rest.start - self.name.len()..self.rest.start)
    }
}

fn macros<'a>(input: &CheckInput<'a>) -> Vec<Macro<'a>> {
    let directives = input
        .headers
        .iter()
        .flat_map(|header| header.scan.directives.iter().map(move |it| (header, it)));
    let defined = directives.filter_map(|(header, directive)| match &directive.kind {
        DirectiveKind::Define { name, rest } => Some(Macro { name, header, rest: rest.clone() }),
        _ => None,
    });
    defined.collect()
}

/// Adds the problems with `[markers]` to `diagnostics`, whose messages must already use the
/// project's names for the markers.
pub fn check(input: &CheckInput, diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.extend(nothing_marked(input));
    let names = &input.headers.names;
    if names.own().is_empty() {
        return;
    }
    let macros = macros(input);
    diagnostics.iter_mut().for_each(|diagnostic| explain(diagnostic, input, &macros));
    let problems: Vec<_> =
        names.own().iter().filter_map(|own| name_problem(own, input, &macros)).collect();
    if problems.iter().any(Diagnostic::is_error) {
        // The other diagnostics may be consequences, and their fixes would then do harm.
        diagnostics.clear();
    }
    diagnostics.extend(problems);
}

fn nothing_marked(input: &CheckInput) -> Option<Diagnostic> {
    if input.headers.iter().any(ScannedHeader::is_marked) {
        return None;
    }
    let span = input.headers.iter().find_map(|header| {
        let (range, _) = header
            .scan
            .includes()
            .find(|(_, it)| it.generated_stem() == header.path.file_stem())?;
        Some(header.span(range.clone()))
    })?;
    let message = "this header includes its generated header, but no header has a marker";
    let help = "mark a type, or name your engine's own macros in `[markers]`";
    Some(Diagnostic::new(Code::IdleMarker, message).at(span).help(help))
}

fn name_problem(own: &MarkerName, input: &CheckInput, macros: &[Macro]) -> Option<Diagnostic> {
    let name = own.name.as_str();
    let uses = |header: &ScannedHeader| {
        header.scan.markers.iter().any(|it| it.kind == own.kind && it.name(&header.text) == name)
    };
    let is_used = input.headers.iter().any(uses);
    let defined: Vec<_> = macros.iter().filter(|it| it.name == name).collect();
    let all = |holds: fn(&Macro) -> bool| !defined.is_empty() && defined.iter().all(|it| holds(it));
    let (code, message, help) = if defined.is_empty() && !is_used {
        let help = suggestion(name, macros.iter().map(|it| it.name));
        (Code::IdleMarker, "is neither defined nor used in any header", help)
    } else if own.is_bare && all(|it| it.has_parameters()) {
        (Code::InvalidProject, "is a macro with parentheses", "take it out of `bare`".into())
    // A macro without parameters can still be used with parentheses, if it expands to another
    // macro's name.
    } else if !own.is_bare
        && !is_used
        && all(|it| !it.has_parameters())
        && input.headers.iter().any(|it| is_used_without_parentheses(it, name))
    {
        (
            Code::InvalidProject,
            "is a macro without parentheses",
            format!("add `bare = [\"{name}\"]`"),
        )
    } else if own.kind == MarkerKind::GeneratedBody
        && is_used
        && all(|it| it.is_empty())
        && !input.project.emit.is_empty()
    {
        (
            Code::IdleMarker,
            "expands to nothing, so no class gets its body",
            "let it expand to `MIRRORC_GENERATED_BODY()`, from `<mirrorc/generated_body.h>`".into(),
        )
    } else {
        return None;
    };
    let span = input.project.settings.marker_places.get(name).cloned();
    let problem =
        Diagnostic { span, ..Diagnostic::new(code, format!("`{name}` {message}")).help(help) };
    Some(
        defined
            .first()
            .into_iter()
            .fold(problem, |it, defined| it.note_at(defined.span(), "it is defined here")),
    )
}

/// Returns each identifier in a range, and whether a parenthesis follows it.
fn words(text: &[u8], range: Range<usize>) -> Vec<(&[u8], bool)> {
    let tokens: Vec<Token> = Lexer::within(text, range).code().collect();
    let words = tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Identifier);
    words
        .map(|(at, word)| (word.text(text), tokens.get(at + 1).is_some_and(|it| it.is(b'('))))
        .collect()
}

fn is_used_without_parentheses(header: &ScannedHeader, name: &str) -> bool {
    words(&header.text, 0..header.text.len()).contains(&(name.as_bytes(), false))
}

/// Improves a diagnostic's help if its cause is a wrongly written marker.
fn explain(diagnostic: &mut Diagnostic, input: &CheckInput, macros: &[Macro]) {
    let Some(span) = &diagnostic.span else { return };
    let Some(header) = input.headers.find(&span.file).map(|id| &input.headers[id]) else { return };
    let (text, names) = (&header.text, &input.headers.names);
    if diagnostic.code == Code::MissingBody {
        let mut bodies =
            names.own().iter().filter(|it| it.kind == MarkerKind::GeneratedBody && !it.is_bare);
        if let Some(MarkerName { name, .. }) =
            bodies.find(|own| is_used_without_parentheses(header, &own.name))
        {
            diagnostic.help = Some(format!(
                "`{name}` has no parentheses in this header: add it to `bare` in `[markers]`"
            ));
            diagnostic.fix.clear();
        }
    } else if diagnostic.code == Code::ClangError {
        let at = span.start.min(text.len());
        let start = text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let end =
            text[at..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |end| at + end);
        let remedy = words(text, start..end).into_iter().find_map(|(word, has_parentheses)| {
            let written = String::from_utf8_lossy(word);
            match names.find(word) {
                Some((_, true)) if has_parentheses => {
                    Some(format!("write `{written}` without parentheses"))
                }
                Some((_, false)) if !has_parentheses => Some(format!("write `{written}()`")),
                Some(_) => None,
                None => {
                    let kind = MarkerKind::named(word)
                        .filter(|_| macros.iter().all(|it| it.name != written))?;
                    let own = names.own().iter().find(|own| own.kind == kind)?;
                    Some(format!("this project writes `{}` in place of `{written}`", own.name))
                }
            }
        });
        diagnostic.help = remedy.or(diagnostic.help.take());
    }
}
