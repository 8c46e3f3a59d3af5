//! What a header declares at namespace scope, and what each declaration mentions. It tells how far
//! an edit can reach. Wherever the tokens leave a doubt, it errs towards further.

use crate::{Digest, Lexer, Marker, MarkerNames, Token, TokenKind, digest};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// The hash of an identifier.
pub type Word = u32;

pub fn word(text: &[u8]) -> Word {
    text.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ Word::from(byte)).wrapping_mul(0x0100_0193))
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outline {
    /// Stands for all that can bear on code which mentions none of the header's names: those names
    /// themselves, its directives, its uses of macros, its friends and its operators.
    pub frame: Digest,
    pub declarations: Vec<Declaration>,
    /// Each class, enum or inline namespace that it declares: its namespace, and its name.
    pub announced: Vec<(Word, Word)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Declaration {
    pub role: Role,
    pub names: Vec<String>,
    /// Sorted.
    pub words: Vec<Word>,
    /// What is passed to macros, which may paste it into other names, each with its macro. A
    /// parameter of the macro that is being defined is empty.
    pub arguments: Vec<(Word, String)>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// Other code can use it only by one of its names.
    Named,
    /// The same, for a class or an enum.
    Class,
    /// The same, for a specialisation, with the words in its template arguments.
    Specialises(Vec<Word>),
    /// Only code that has its operands can use it. These are the words of its parameters.
    Operator(Vec<Word>),
    /// The result of a function, which a library may find through these words of its parameters.
    Hook(Vec<Word>),
    /// An assertion, the head of a namespace, or an operator that gives no more than `bool` or the
    /// type of an operand.
    Inert,
    Macro {
        has_parameters: bool,
        pastes: bool,
        /// It leaves the braces of a class open.
        opens_class: bool,
    },
    /// It may declare anything.
    #[default]
    Unknown,
}

const ATTRIBUTES: &[&str] = &["alignas", "__attribute__", "__declspec"];

struct Reader<'t> {
    text: &'t [u8],
    odd_macros: &'t FxHashSet<&'t [u8]>,
    names: &'t MarkerNames,
    frame: Vec<u8>,
    declarations: Vec<Declaration>,
    announced: Vec<(Word, Word)>,
    /// One word for each namespace that is open, which stands for those around it too.
    namespaces: Vec<Word>,
}

/// A name that passes for a macro's wherever it is defined.
pub fn looks_like_macro(name: &[u8]) -> bool {
    name.len() > 2 && !name.iter().any(u8::is_ascii_lowercase)
}

impl Outline {
    /// `odd_macros` are the project's that do not look like one.
    pub fn new(text: &[u8], odd_macros: &FxHashSet<&[u8]>, names: &MarkerNames) -> Self {
        let (frame, declarations, announced, namespaces) = Default::default();
        let mut reader =
            Reader { text, odd_macros, names, frame, declarations, announced, namespaces };
        if reader.read().is_none() {
            // Its brackets do not match, as where two branches of an `#if` each open one.
            reader.frame = text.to_vec();
            let tokens: Vec<_> = Lexer::new(text).code().collect();
            reader.declare(Role::Unknown, &[], &tokens);
        }
        let Reader { frame, declarations, announced, .. } = reader;
        Self { frame: digest(&frame), declarations, announced }
    }

    /// Takes out of `names` one for each time that it has that name, and leaves the rest once each.
    pub fn drop_listed(&self, names: &mut Vec<String>) {
        let code = self.declarations.iter().filter(|it| !matches!(it.role, Role::Macro { .. }));
        let mut listed = FxHashMap::<_, isize>::default();
        code.flat_map(|it| &it.names).for_each(|name| *listed.entry(name).or_default() += 1);
        names.retain(|name| {
            listed.get_mut(name).is_none_or(|left| {
                *left -= 1;
                *left < 0
            })
        });
        names.sort_unstable();
        names.dedup();
    }
}

fn bracket(token: &Token) -> i32 {
    match token.kind {
        TokenKind::Punctuation(b'(' | b'[' | b'{') => 1,
        TokenKind::Punctuation(b')' | b']' | b'}') => -1,
        _ => 0,
    }
}

/// The length of the brackets that `tokens` starts with, or 0.
fn group(tokens: &[Token], depth_of: fn(&Token) -> i32) -> usize {
    if tokens.first().is_none_or(|first| depth_of(first) != 1) {
        return 0;
    }
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += depth_of(token);
        depth == 0
    });
    close.map_or(tokens.len(), |close| close + 1)
}

fn angle(token: &Token) -> i32 {
    i32::from(token.is(b'<')) - i32::from(token.is(b'>'))
}

impl Reader<'_> {
    fn says(&self, token: &Token, words: &[&str]) -> bool {
        words.iter().any(|word| word.as_bytes() == token.text(self.text))
    }

    fn is_class_key(&self, token: &Token) -> bool {
        self.says(token, &["class", "struct", "union", "enum"])
    }

    fn is_macro(&self, token: &Token) -> bool {
        let name = token.text(self.text);
        token.kind == TokenKind::Identifier
            && (looks_like_macro(name)
                || self.odd_macros.contains(name)
                || self.says(token, &["_Pragma", "__pragma"]))
    }

    /// A function has a result before its name, so nearly any other call that begins a statement
    /// is a macro's.
    fn may_begin_macro_call(&self, token: &Token) -> bool {
        const TYPES: &[&str] = &["static_assert", "decltype", "void", "int", "bool", "auto"];
        token.kind == TokenKind::Identifier
            && !self.says(token, TYPES)
            && !self.says(token, ATTRIBUTES)
    }

    fn scope(&self) -> Word {
        self.namespaces.last().copied().unwrap_or_default()
    }

    fn note(&mut self, tokens: &[Token]) {
        for token in tokens {
            self.frame.extend(token.text(self.text));
            self.frame.push(0);
        }
    }

    fn read(&mut self) -> Option<()> {
        let mut lexer = Lexer::new(self.text);
        let mut statement: Vec<Token> = Vec::new();
        let mut depth = 0;
        while let Some(token) = lexer.next() {
            match token.kind {
                TokenKind::Comment => continue,
                TokenKind::Directive => {
                    self.directive(token);
                    continue;
                }
                TokenKind::Identifier
                    if Marker::read(token, self.text, &mut lexer, self.names).is_some() =>
                {
                    continue;
                }
                _ => statement.push(token),
            }
            let opens_scope = |t: &Token| self.says(t, &["namespace", "\"C\"", "\"C++\""]);
            let ends = match token.kind {
                TokenKind::Punctuation(b'{')
                    if depth == 0
                        && statement.iter().any(opens_scope)
                        && !statement.iter().any(|t| t.is(b'(')) =>
                {
                    let words = statement.iter().map(|token| word(token.text(self.text)));
                    let inner = words.fold(self.scope(), |scope, it| scope.rotate_left(5) ^ it);
                    // A namespace stays inline where it is opened again without that word.
                    let inlined = statement.iter().skip_while(|it| !self.says(it, &["inline"]));
                    let inlined = inlined.filter(|it| it.kind == TokenKind::Identifier);
                    let inlined = inlined.filter(|it| !self.says(it, &["inline", "namespace"]));
                    let inlined: Vec<_> =
                        inlined.map(|it| (inner, word(it.text(self.text)))).collect();
                    self.announced.extend(inlined);
                    self.declare(Role::Inert, &[], &std::mem::take(&mut statement));
                    self.namespaces.push(inner);
                    continue;
                }
                TokenKind::Punctuation(b'}') if depth == 0 => {
                    self.namespaces.pop()?;
                    self.declare(Role::Unknown, &[], &statement);
                    statement.clear();
                    continue;
                }
                TokenKind::Punctuation(b';') => depth == 0,
                // The braces may be those of a value, in an expression that goes on.
                TokenKind::Punctuation(b'}') => {
                    let goes_on = |next: Token| match next.kind {
                        TokenKind::Punctuation(byte) => !b"}[:".contains(&byte),
                        _ => false,
                    };
                    depth == 1
                        && self.class_head(&statement).is_none()
                        && !lexer.clone().code().next().is_some_and(goes_on)
                }
                // The use of a macro needs no semicolon.
                TokenKind::Punctuation(b')') => {
                    depth == 1
                        && self.may_begin_macro_call(&statement[0])
                        && statement[1].is(b'(')
                        && group(&statement[1..], bracket) + 1 == statement.len()
                }
                _ => false,
            };
            depth += bracket(&token);
            if depth < 0 {
                return None;
            } else if ends {
                self.statement(&statement);
                statement.clear();
            }
        }
        self.declare(Role::Unknown, &[], &statement);
        (depth == 0 && self.namespaces.is_empty()).then_some(())
    }

    fn directive(&mut self, line: Token) {
        self.note(&[line]);
        let tokens: Vec<_> = Lexer::within(self.text, line.start + 1..line.end).code().collect();
        if let [keyword, name, body @ ..] = &tokens[..]
            && self.says(keyword, &["define"])
        {
            let pastes = body.windows(3).any(|t| !t[0].is(b',') && t[1].is(b'#') && t[2].is(b'#'));
            let has_parameters = body.first().is_some_and(|open| open.start == name.end);
            let opens_class = body.iter().map(bracket).sum::<i32>() > 0
                && body.iter().any(|token| self.is_class_key(token));
            self.declare(Role::Macro { has_parameters, pastes, opens_class }, &[*name], body);
            let parameters = &body[..if has_parameters { group(body, bracket) } else { 0 }];
            let is_parameter =
                |part: &str| parameters.iter().any(|it| it.text(self.text) == part.as_bytes());
            let arguments =
                self.declarations.last_mut().into_iter().flat_map(|last| &mut last.arguments);
            arguments.filter(|(_, part)| is_parameter(part)).for_each(|(_, part)| part.clear());
        }
    }

    /// What follows any `template <...>`.
    fn after_template<'s>(&self, mut tokens: &'s [Token]) -> &'s [Token] {
        while let [first, rest @ ..] = tokens
            && self.says(first, &["template"])
        {
            tokens = &rest[group(rest, angle)..];
        }
        tokens
    }

    /// From the class key to before the brace or semicolon, if a statement declares a class or enum.
    fn class_head<'s>(&self, statement: &'s [Token]) -> Option<&'s [Token]> {
        let tokens = self.after_template(statement);
        let key = tokens.iter().position(|t| !self.is_macro(t) && !self.says(t, &["typedef"]))?;
        let head = tokens[key..].split(|token| token.is(b'{') || token.is(b';')).next()?;
        let is_call = |(token, rest): (Token, &[Token])| {
            rest.first().is_some_and(|next| next.is(b'('))
                && !self.is_macro(&token)
                && !self.says(&token, ATTRIBUTES)
        };
        (self.is_class_key(head.first()?) && !Self::outermost(self.title(head)).any(is_call))
            .then_some(head)
    }

    /// The head of a class, less its bases.
    fn title<'s>(&self, head: &'s [Token]) -> &'s [Token] {
        head.split(|token| token.is(b':') && !token.is_in_scope_operator(self.text))
            .next()
            .unwrap_or(head)
    }

    /// The identifiers that are in no brackets, each with what follows it.
    fn outermost(mut tokens: &[Token]) -> impl Iterator<Item = (Token, &[Token])> {
        let each = std::iter::from_fn(move || {
            let first = *tokens.first()?;
            tokens = &tokens[group(tokens, bracket).max(group(tokens, angle)).max(1)..];
            Some((first, tokens))
        });
        each.filter(|(token, _)| token.kind == TokenKind::Identifier)
    }

    fn statement(&mut self, statement: &[Token]) {
        let (role, names) = match self.class_head(statement) {
            None if statement.last().is_some_and(|last| last.is(b')')) => (Role::Unknown, vec![]),
            // A forward declaration makes nothing depend on the class.
            Some([_, name]) if statement.len() == 3 => {
                self.announced.push((self.scope(), word(name.text(self.text))));
                return self.note(statement);
            }
            Some(head) => self.class(head, statement),
            None => self.other(self.after_template(statement)),
        };
        // A forward declaration elsewhere must agree on whether it is a template.
        self.frame.push(self.says(&statement[0], &["template"]).into());
        let is_nameless = matches!(role, Role::Inert | Role::Operator(_));
        let role = if names.is_empty() && !is_nameless { Role::Unknown } else { role };
        if let (Role::Named, [name]) = (&role, &names[..]) {
            self.hook(statement, name);
        }
        self.declare(role, &names, statement);
    }

    /// Argument-dependent lookup finds a function for code that does not name it.
    fn hook(&mut self, statement: &[Token], name: &Token) {
        let (before, rest) =
            statement.split_at(statement.partition_point(|it| it.start <= name.start));
        if !rest.first().is_some_and(|open| open.is(b'(')) {
            return;
        }
        let (parameters, after) = rest.split_at(group(rest, bracket));
        let body_counts =
            before.iter().any(|it| self.says(it, &["constexpr", "consteval", "auto"]));
        let after = after.iter().take_while(|token| body_counts || !token.is(b'{'));
        let result: Vec<_> = before[..before.len() - 1].iter().chain(after).copied().collect();
        let operands = parameters.iter().map(|it| word(it.text(self.text))).collect();
        self.note(parameters);
        self.declare(Role::Hook(operands), &[], &result);
    }

    fn class(&self, head: &[Token], statement: &[Token]) -> (Role, Vec<Token>) {
        let words = Self::outermost(self.title(head)).filter(|(token, _)| {
            !self.is_class_key(token)
                && !self.says(token, &["final"])
                && !self.says(token, ATTRIBUTES)
        });
        let words: Vec<_> = words.collect();
        let is_name = |index: usize| index + 1 == words.len() || !self.is_macro(&words[index].0);
        let mut names: Vec<_> =
            (0..words.len()).filter(|&index| is_name(index)).map(|index| words[index].0).collect();
        let arguments = words.iter().flat_map(|(_, rest)| &rest[..group(rest, angle)]);
        let arguments: Vec<_> = arguments.map(|token| word(token.text(self.text))).collect();

        let body = &statement
            [statement.iter().position(|token| token.is(b'{')).unwrap_or(statement.len())..];
        let (body, declarators) = body.split_at(group(body, bracket));
        names.extend(declarators.iter().filter(|token| token.kind == TokenKind::Identifier));
        if self.says(&head[0], &["enum"]) && !head.get(1).is_some_and(|key| self.is_class_key(key))
        {
            let enumerators = body.windows(2).filter(|pair| pair[0].is(b'{') || pair[0].is(b','));
            names.extend(
                enumerators.map(|pair| pair[1]).filter(|name| name.kind == TokenKind::Identifier),
            );
        }
        (if arguments.is_empty() { Role::Class } else { Role::Specialises(arguments) }, names)
    }

    /// An alias, a variable or a function.
    fn other(&self, tokens: &[Token]) -> (Role, Vec<Token>) {
        let mut names = Vec::new();
        let mut qualifier = None;
        for (token, rest) in Self::outermost(tokens) {
            let after = &rest[group(rest, angle)..];
            match after {
                _ if self.says(&token, &["static_assert"]) => return (Role::Inert, names),
                _ if self.says(&token, &["operator"]) => {
                    return match qualifier {
                        Some(class) => (Role::Named, vec![class]),
                        None => (self.operator(tokens, rest), names),
                    };
                }
                _ if self.says(&token, &["decltype", "requires"])
                    || self.says(&token, ATTRIBUTES) => {}
                _ if self.says(&token, &["namespace"]) => break,
                // `using enum`, or a class behind something such as a `requires` clause.
                _ if self.is_class_key(&token)
                    && (self.says(&tokens[0], &["using", "requires"])
                        || self.class_head(&tokens[tokens.len() - rest.len() - 1..]).is_some()) =>
                {
                    return (Role::Unknown, Vec::new());
                }
                [a, b, ..] if a.is(b':') && b.is(b':') => {
                    qualifier = Some(token);
                    continue;
                }
                // The name of a pointer to a function stands inside these.
                [open, inner, ..] if open.is(b'(') && (inner.is(b'*') || inner.is(b'&')) => {
                    return (Role::Unknown, Vec::new());
                }
                [open, ..] if open.is(b'(') && self.is_macro(&token) => {
                    return (Role::Unknown, Vec::new());
                }
                [next, ..] if b"(=;,[{".iter().any(|&byte| next.is(byte)) => {
                    // A member that is defined outside its class is used through the class.
                    let is_using = self.says(&tokens[0], &["using"]);
                    names.extend(qualifier.filter(|_| !is_using));
                    names.push(token);
                    if next.is(b'(') || next.is(b'=') {
                        let has_more = next.is(b'=') && Self::declares_more(after);
                        return if has_more {
                            (Role::Unknown, Vec::new())
                        } else {
                            (Role::Named, names)
                        };
                    }
                }
                _ => {}
            }
            qualifier = None;
        }
        (Role::Named, names)
    }

    /// `rest` follows the keyword.
    fn operator(&self, tokens: &[Token], rest: &[Token]) -> Role {
        let parameters = &rest[rest.iter().position(|token| token.is(b'(')).unwrap_or(0)..];
        let (parameters, after) = parameters.split_at(group(parameters, bracket));
        let before = &tokens[..tokens.len() - rest.len()];
        let mut returned = before.iter().chain(after.iter().take_while(|token| !token.is(b'{')));
        let is_known = |token: &Token| {
            token.kind != TokenKind::Identifier
                || self.says(
                    token,
                    &["inline", "static", "const", "noexcept", "bool", "void", "operator"],
                )
                || parameters.iter().any(|it| it.text(self.text) == token.text(self.text))
        };
        match returned.all(is_known) {
            true => Role::Inert,
            false => Role::Operator(parameters.iter().map(|it| word(it.text(self.text))).collect()),
        }
    }

    /// As in `int A = 1, B = 2;`.
    fn declares_more(initialiser: &[Token]) -> bool {
        Self::outermost(initialiser).any(|(_, rest)| rest.first().is_some_and(|next| next.is(b'=')))
    }

    fn declare(&mut self, role: Role, names: &[Token], tokens: &[Token]) {
        let text = self.text;
        let owned = |token: &Token| String::from_utf8_lossy(token.text(text)).into_owned();
        let mut arguments = Vec::new();
        self.note(if matches!(role, Role::Named | Role::Class | Role::Specialises(_)) {
            names
        } else {
            tokens
        });
        for (index, token) in
            tokens.iter().enumerate().filter(|(_, t)| t.kind == TokenKind::Identifier)
        {
            let rest = &tokens[index + 1..];
            if self.is_macro(token) {
                let call = &rest[..if rest.first().is_some_and(|next| next.is(b'(')) {
                    group(rest, bracket)
                } else {
                    0
                }];
                self.note(&tokens[index..=index + call.len()]);
                let parts = call
                    .iter()
                    .filter(|part| matches!(part.kind, TokenKind::Identifier | TokenKind::Number));
                arguments.extend(parts.map(|part| (word(token.text(text)), owned(part))));
            } else if self.says(token, &["friend"]) {
                self.note(
                    rest.split(|token| token.is(b';') || token.is(b'{')).next().unwrap_or(rest),
                );
            } else if self.is_class_key(token) {
                // `struct FLater* Next;` declares `FLater` in the namespace.
                self.note(&tokens[index..tokens.len().min(index + 2)]);
                let name = rest.first().filter(|name| !self.is_class_key(name));
                let name = name.map(|name| (self.scope(), word(name.text(text))));
                self.announced.extend(name);
            }
        }
        let words = tokens.iter().filter(|token| token.kind == TokenKind::Identifier);
        let mut words: Vec<_> = words.map(|token| word(token.text(text))).collect();
        words.sort_unstable();
        words.dedup();
        if !words.is_empty() || !names.is_empty() {
            self.declarations.push(Declaration {
                role,
                names: names.iter().map(owned).collect(),
                words,
                arguments,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_declaration_has_its_names_or_is_unknown() {
        for (text, expected) in [
            (
                "namespace A { REFLECT() class GAME_API CFoo final : public B::C<int> { int X; } Foo; }",
                "CFoo Foo",
            ),
            ("template <class T = D> struct TBox; struct FLater;", "TBox"),
            ("enum E : int { A = 1, B }; enum class F { C };", "E A B F"),
            ("using A = B<C>; using N::D; typedef B<C, D> E[2], F;", "A D E F"),
            (
                "constexpr std::size_t N = sizeof(C); inline struct P* Get(int A) { return {}; }",
                "N Get",
            ),
            ("constexpr int C::Size() { return 1; } bool operator==(A, B) {}", "C Size"),
            ("struct A : B<void(int)> {}; int N = C{} + D; using enum E;", "A N ?"),
            ("int A = 1, B = 2; typedef void (*F)(C); DECLARE(C) using namespace N;", "? ? ? ?"),
            ("#if A\nnamespace B {\n#else\nnamespace C {\n#endif\n}", "?"),
        ] {
            let declarations =
                Outline::new(text.as_bytes(), &FxHashSet::default(), &MarkerNames::default())
                    .declarations;
            let names = declarations
                .into_iter()
                .flat_map(|d| if d.role == Role::Unknown { vec!["?".into()] } else { d.names });
            assert_eq!(names.collect::<Vec<_>>().join(" "), expected, "{text}");
        }
    }

    #[test]
    fn the_frame_holds_what_reaches_code_that_names_nothing() {
        let frame = |member: &str| {
            Outline::new(
                format!("struct FA {{ int X;\n{member}\n}};").as_bytes(),
                &FxHashSet::default(),
                &MarkerNames::default(),
            )
            .frame
        };
        for inside in
            ["// a", "PROPERTY(Editable) float Y = 1;", "virtual void Run(FOther* Other);"]
        {
            assert_eq!(frame(inside), frame(""), "{inside}");
        }
        for outside in
            ["struct FB* Next;", "friend void Run();", "#define A", "PACK(1)", "}; struct FB {"]
        {
            assert_ne!(frame(outside), frame(""), "{outside}");
        }
    }
}
