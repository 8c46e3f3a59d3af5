//! The tokens of a file. They show which marker and which comment belong to a declaration, which
//! libclang does not.

use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Span, line_starts};
use mirrorc_model::parsed::Marked;
use mirrorc_scan::{
    Directive, DirectiveKind, DocComment, Lexer, Marker, MarkerKind, MarkerNames, Token, TokenKind,
    doc_comment, doc_text, on_one_line,
};
use std::cell::OnceCell;
use std::ops::Range;

pub struct TokenizedFile<'t> {
    pub path: Utf8PathBuf,
    pub text: &'t [u8],
    pub inactive: Vec<Range<usize>>,
    /// The tokens outside skipped branches. A marker with its arguments is one identifier token.
    tokens: Vec<Token>,
    /// The markers outside skipped branches.
    pub markers: Vec<Marker>,
    /// For each marker, the offset of the opening brace around it.
    enclosing: Vec<Option<usize>>,
    line_starts: OnceCell<Vec<usize>>,
}

pub fn is_separator(token: &Token) -> bool {
    token.is(b';') || token.is(b'{') || token.is(b'}')
}

impl<'t> TokenizedFile<'t> {
    /// Lexes a file. It looks for markers only if `names` is given.
    pub fn new(
        path: Utf8PathBuf,
        text: &'t [u8],
        inactive: Vec<Range<usize>>,
        names: Option<&MarkerNames>,
    ) -> Self {
        let (mut tokens, mut markers, mut enclosing) = (Vec::new(), Vec::new(), Vec::new());
        let mut braces = Vec::new();
        let mut skipped = inactive.iter().peekable();
        let mut lexer = Lexer::new(text);
        while let Some(mut token) = lexer.next() {
            while skipped.next_if(|range| range.end <= token.start).is_some() {}
            let is_skipped = skipped.peek().is_some_and(|range| range.contains(&token.start));
            match token.kind {
                // Directives are always kept, since they separate a comment from the declaration
                // after them.
                TokenKind::Directive => {}
                _ if is_skipped => continue,
                TokenKind::Punctuation(b'{') => braces.push(token.start),
                TokenKind::Punctuation(b'}') => _ = braces.pop(),
                TokenKind::Identifier => {
                    if let Some(marker) =
                        names.and_then(|it| Marker::read(token, text, &mut lexer, it))
                    {
                        token.end = marker.range.end;
                        markers.push(marker);
                        enclosing.push(braces.last().copied());
                    }
                }
                _ => {}
            }
            tokens.push(token);
        }
        Self { path, text, inactive, tokens, markers, enclosing, line_starts: OnceCell::new() }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(&self.path, range)
    }

    pub fn line(&self, offset: usize) -> u32 {
        let starts = self.line_starts.get_or_init(|| line_starts(self.text));
        starts.partition_point(|&start| start <= offset) as u32
    }

    /// Returns the tokens that start in a range.
    fn tokens(&self, range: Range<usize>) -> &[Token] {
        let index = |offset| self.tokens.partition_point(|token| token.start < offset);
        self.tokens.get(index(range.start)..index(range.end)).unwrap_or_default()
    }

    pub fn code(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Token> + Clone {
        self.tokens(range).iter().copied().filter(|token| token.is_code())
    }

    /// Returns the code tokens in a range, each with its depth in brackets of any kind. A bracket
    /// itself has the depth outside it.
    pub fn nested(&self, range: Range<usize>) -> impl Iterator<Item = (Token, i32)> {
        self.code(range).scan(0, |depth, token| {
            *depth -= i32::from(token.is(b')') || token.is(b']') || token.is(b'}'));
            let before = *depth;
            *depth += i32::from(token.is(b'(') || token.is(b'[') || token.is(b'{'));
            Some((token, before))
        })
    }

    /// Returns the offset of the first token in a range that is one of `punctuation` and is outside
    /// all brackets. Half of a `::` does not count. The range may start inside brackets, as the
    /// name in `CLASS(FDoor) {` does.
    pub fn find_outside(&self, range: Range<usize>, punctuation: &[u8]) -> Option<usize> {
        let mut outermost = 0;
        let mut outside = self.nested(range).filter(|&(_, depth)| {
            outermost = depth.min(outermost);
            depth == outermost
        });
        let wanted = |token: Token| punctuation.iter().any(|&byte| token.is(byte));
        let found =
            outside.find(|&(token, _)| wanted(token) && !token.is_in_scope_operator(self.text));
        found.map(|(token, _)| token.start)
    }

    /// Returns the index of the marker of a declaration that starts at `start` and has its name at
    /// `name`.
    fn marker_of(&self, start: usize, name: usize) -> Option<usize> {
        let index =
            self.markers.partition_point(|marker| marker.range.end <= name).checked_sub(1)?;
        let before = self.markers.partition_point(|marker| marker.range.end <= start);
        let unbroken = |range| !self.code(range).any(|token| is_separator(&token));
        let index = match index >= before && unbroken(start..name) {
            true => index,
            false => before.checked_sub(1).filter(|&i| unbroken(self.end_of_marker(i)..start))?,
        };
        (self.markers[index].kind != MarkerKind::GeneratedBody).then_some(index)
    }

    /// Returns the indices of the `GENERATED_BODY()` markers directly inside the brace at `open`.
    pub fn bodies_in(&self, open: Option<usize>) -> impl Iterator<Item = usize> {
        let first = self.markers.partition_point(|marker| Some(marker.range.start) < open);
        (first..self.markers.len())
            .take_while(move |&index| open.is_some() && self.enclosing[index] >= open)
            .filter(move |&index| self.enclosing[index] == open)
            .filter(|&index| self.markers[index].kind == MarkerKind::GeneratedBody)
    }

    /// Returns the end of a marker, including a semicolon that directly follows it.
    fn end_of_marker(&self, index: usize) -> usize {
        let end = self.markers[index].range.end;
        self.code(end..usize::MAX).next().filter(|next| next.is(b';')).map_or(end, |next| next.end)
    }

    pub fn marked(&self, index: usize) -> Marked {
        let Marker { range, arguments, .. } = &self.markers[index];
        Marked {
            span: self.span(range.clone()),
            arguments: self.text[arguments.clone()].to_vec(),
            arguments_start: arguments.start,
        }
    }

    /// Returns the doc comment of a declaration. It looks between the marker and the declaration,
    /// then before both, and then after the declaration.
    pub fn doc(&self, marker: Option<usize>, extent: &Range<usize>) -> Option<String> {
        let marker = marker.map(|index| self.markers[index].range.start);
        let start = self.before_attributes(extent.start);
        let after_marker = marker.and_then(|marker| {
            let between = self.tokens(marker..extent.start);
            let last = between.iter().rfind(|token| self.is_doc(token, DocComment::Leading))?;
            self.doc_before(last.end)
        });
        let first = marker.map_or(start, |marker| self.before_attributes(marker).min(start));
        after_marker.or_else(|| self.doc_before(first)).or_else(|| self.doc_behind(extent.end))
    }

    fn is_doc(&self, token: &Token, sort: DocComment) -> bool {
        token.kind == TokenKind::Comment && doc_comment(token.text(self.text)) == Some(sort)
    }

    fn before_attributes(&self, mut offset: usize) -> usize {
        while let [earlier @ .., a, b] = self.tokens(0..offset)
            && a.is(b']')
            && b.is(b']')
            && let Some(open) = earlier.windows(2).rfind(|pair| pair.iter().all(|t| t.is(b'[')))
        {
            offset = open[0].start;
        }
        offset
    }

    /// Returns the last block doc comment, or run of line doc comments, before `offset` with no
    /// code in between.
    fn doc_before(&self, offset: usize) -> Option<String> {
        let comments = self.tokens(0..offset).iter().rev();
        let mut comments = comments
            .take_while(|token| token.kind == TokenKind::Comment)
            .skip_while(|token| !self.is_doc(token, DocComment::Leading));
        let mut run = vec![comments.next()?];
        let is_line = |token: &Token| token.text(self.text).starts_with(b"//");
        for earlier in comments {
            let later = run[run.len() - 1];
            let adjacent = self.line(earlier.end) + 1 == self.line(later.start);
            if !(is_line(earlier)
                && is_line(later)
                && adjacent
                && self.is_doc(earlier, DocComment::Leading))
            {
                break;
            }
            run.push(earlier);
        }
        doc_text(run.iter().rev().map(|token| token.text(self.text)))
    }

    fn doc_behind(&self, offset: usize) -> Option<String> {
        let behind = self.tokens(offset..usize::MAX);
        let ends = behind.first().is_some_and(|token| token.is(b';') || token.is(b','));
        let comments = behind[usize::from(ends)..].iter();
        let comments = comments.take_while(|token| self.is_doc(token, DocComment::Trailing));
        doc_text(comments.map(|token| token.text(self.text)))
    }

    /// Returns the default argument in the extent of a parameter.
    pub fn default_argument(&self, extent: Range<usize>) -> Option<String> {
        let equals = self.find_outside(extent.clone(), b"=")?;
        Some(self.one_line(equals + 1..extent.end))
    }

    /// Returns whether the file has an `#undef` of this name.
    pub fn undefines(&self, name: &str) -> bool {
        let directives = self.tokens.iter().filter(|token| token.kind == TokenKind::Directive);
        directives.filter_map(|token| Directive::read(*token, self.text)).any(|directive| {
            matches!(&directive.kind, DirectiveKind::Undefine { name: it } if **it == *name)
        })
    }

    pub fn one_line(&self, range: Range<usize>) -> String {
        on_one_line(self.code(range), self.text)
    }
}

/// Assigns each marker to the first declaration after it. Declarators that share one declaration,
/// as in `float X, Y;`, share its marker.
#[derive(Default)]
pub struct MarkerBinder {
    /// The last marker that was assigned, and the start of the declaration that got it.
    last: Option<(usize, usize)>,
}

impl MarkerBinder {
    /// Returns the index of a declaration's marker. The caller must pass the declarations of one
    /// scope in order.
    pub fn claim(&mut self, source: &TokenizedFile, start: usize, name: usize) -> Option<usize> {
        let start = start.min(name);
        let index = source.marker_of(start, name)?;
        match self.last {
            Some((last, first)) if last == index && first != start => None,
            _ => Some(self.last.insert((index, start)).0),
        }
    }
}

/// Returns whether a marker's text contains this word. That is cheaper than parsing its specifiers.
pub fn mentions(marker: &[u8], word: &str) -> bool {
    marker.windows(word.len()).any(|window| window == word.as_bytes())
}
