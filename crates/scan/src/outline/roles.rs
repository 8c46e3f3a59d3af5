//! Tells what kind of declaration a statement is, and which names it declares.

use super::Role;
use super::reader::{Reader, angle, bracket, group};
use crate::{Token, TokenKind, word};

pub const ATTRIBUTES: &[&str] = &["alignas", "__attribute__", "__declspec"];

/// Other code can tell the body of a function that is declared with one of these.
const BODY_COUNTS: &[&str] = &["constexpr", "consteval", "auto"];

impl Reader<'_> {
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
    pub(super) fn class_head<'s>(&self, statement: &'s [Token]) -> Option<&'s [Token]> {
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

    pub(super) fn statement(&mut self, statement: &[Token]) {
        let (role, names) = match self.class_head(statement) {
            None if statement.last().is_some_and(|last| last.is(b')')) => (Role::Unknown, vec![]),
            // A forward declaration makes nothing depend on the class.
            Some([_, name]) if statement.len() == 3 => {
                self.announced.push((self.scope(), word(name.text(self.text))));
                return self.note(statement);
            }
            Some(head) => self.class(head, statement),
            None => match self.other(self.after_template(statement)) {
                // A member of a template, defined outside it: `template <class T> int TBox<T>::Size()`.
                (Role::Specialises(_), names) if names.len() > 1 && !statement[2].is(b'>') => {
                    (Role::Named, names)
                }
                other => other,
            },
        };
        // A forward declaration elsewhere must agree on whether it is a template.
        self.frame.push(self.says(&statement[0], &["template"]).into());
        let is_nameless = matches!(role, Role::Inert | Role::Operator(_));
        let role = if names.is_empty() && !is_nameless { Role::Unknown } else { role };
        if let (Role::Named, [name]) = (&role, &names[..]) {
            self.hook(statement, name);
        }
        self.declare(role, &names, statement);
        self.friends(statement);
    }

    /// A friend that is defined in a class is a free function, of whose body other code can tell only
    /// if it runs at compile time or gives the result its type.
    fn friends(&mut self, class: &[Token]) {
        for at in 0..class.len() {
            let rest = &class[at + 1..];
            if !self.says(&class[at], &["friend"]) {
                continue;
            }
            let head = rest.split(|it| it.is(b';') || it.is(b'{')).next().unwrap_or(rest);
            let before = class[..at].iter().rev().take_while(|it| it.kind == TokenKind::Identifier);
            let body = group(&rest[head.len()..], bracket);
            if body > 0 && head.iter().chain(before).any(|it| self.says(it, BODY_COUNTS)) {
                self.statement(&rest[..head.len() + body]);
            }
        }
    }

    /// Argument-dependent lookup finds a function for code that does not name it.
    fn hook(&mut self, statement: &[Token], name: &Token) {
        let (before, rest) =
            statement.split_at(statement.partition_point(|it| it.start <= name.start));
        if !rest.first().is_some_and(|open| open.is(b'(')) {
            return;
        }
        let (parameters, after) = rest.split_at(group(rest, bracket));
        let body_counts = before.iter().any(|it| self.says(it, BODY_COUNTS));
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
        // The words in the template arguments of the name, and of the classes that qualify it.
        let (mut qualifier, mut arguments) = (None, Vec::new());
        for (token, rest) in Self::outermost(tokens) {
            let (angled, after) = rest.split_at(group(rest, angle));
            arguments.extend(angled.iter().map(|it| word(it.text(self.text))));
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
                        return match next.is(b'=') && Self::declares_more(after) {
                            true => (Role::Unknown, Vec::new()),
                            false if arguments.is_empty() => (Role::Named, names),
                            false => (Role::Specialises(arguments), names),
                        };
                    } else if !arguments.is_empty() {
                        return (Role::Specialises(arguments), names);
                    }
                }
                _ => {}
            }
            qualifier = None;
            arguments.clear();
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
}
