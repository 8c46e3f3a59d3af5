//! Macros, as far as the condition of an `#if` needs them.

use super::compiler::{Compiler, is_operator};
use super::expression;
use mirrorc_scan::{Include, Lexer};
use rustc_hash::FxHashMap;

/// How many tokens one condition may go through, which ends a macro that names itself.
const MOST_TOKENS: usize = 10_000;

pub struct Macros<'a, 'c> {
    /// What follows each name in its `#define`. `None` after `#undef`.
    pub defined: FxHashMap<&'a str, Option<&'a [u8]>>,
    pub compiler: &'c mut Compiler<'a>,
}

fn tokens(text: &[u8]) -> Vec<&str> {
    let tokens = Lexer::within(text, 0..text.len()).code();
    tokens.map(|token| str::from_utf8(token.text(text)).unwrap_or_default()).collect()
}

/// Takes a list in parentheses off the end of `pending`, which holds tokens in reverse.
fn arguments<'a>(pending: &mut Vec<&'a str>) -> Option<Vec<Vec<&'a str>>> {
    pending.pop_if(|token| *token == "(")?;
    let (mut arguments, mut depth) = (vec![Vec::new()], 0);
    loop {
        match pending.pop()? {
            ")" if depth == 0 => return Some(arguments),
            "," if depth == 0 => arguments.push(Vec::new()),
            token => {
                depth += i32::from(token == "(") - i32::from(token == ")");
                arguments.last_mut()?.push(token);
            }
        }
    }
}

impl<'a> Macros<'a, '_> {
    /// `None` if the condition is malformed. `exists` is told whether to search as
    /// `#include_next` does.
    pub fn holds(
        &mut self,
        condition: &'a str,
        mut exists: impl FnMut(&Include, bool) -> bool,
    ) -> Option<bool> {
        let truth = |holds| if holds { "1" } else { "0" };
        // Most conditions are `#ifdef` and `#ifndef`.
        let tested = condition.strip_prefix('!').unwrap_or(condition).strip_prefix("defined(");
        if let Some(name) = tested.and_then(|rest| rest.strip_suffix(')'))
            && name.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphanumeric())
        {
            return Some(self.definition(name).is_some() != condition.starts_with('!'));
        }
        let mut pending = tokens(condition.as_bytes());
        pending.reverse();
        let mut expanded = Vec::new();
        for _ in 0..MOST_TOKENS {
            let Some(token) = pending.pop() else {
                return Some(expression::evaluate(&expanded)? != 0);
            };
            if !token.starts_with(|first: char| first == '_' || first.is_alphabetic()) {
                expanded.push(token);
                continue;
            }
            let is_call = pending.last() == Some(&"(");
            if token == "defined" {
                let name =
                    if is_call { *arguments(&mut pending)?[0].first()? } else { pending.pop()? };
                expanded.push(truth(self.definition(name).is_some()));
            } else if token.starts_with("__has_include") && is_call {
                let written = arguments(&mut pending)?.concat().concat();
                let name = written.get(1..written.len().checked_sub(1)?)?.to_owned();
                let include = Include { name, angled: written.starts_with('<') };
                expanded.push(truth(exists(&include, token.ends_with("_next"))));
            } else if is_operator(token) && is_call && !self.defined.contains_key(token) {
                let question = format!("{token}({})", arguments(&mut pending)?.concat().concat());
                let answer = self.compiler.expansion(self.compiler.texts.alloc_str(&question));
                expanded.push(answer.map_or("0", str::trim));
            } else {
                match self.definition(token).filter(|text| is_call || !text.starts_with(b"(")) {
                    Some(definition) => self.expand(definition, &mut pending)?,
                    None => expanded.push(token),
                }
            }
        }
        None
    }

    fn definition(&mut self, name: &'a str) -> Option<&'a [u8]> {
        match self.defined.get(name) {
            Some(definition) => *definition,
            None if name.starts_with('_') => self.compiler.expansion(name).map(str::as_bytes),
            None => None,
        }
    }

    fn expand(&self, definition: &'a [u8], pending: &mut Vec<&'a str>) -> Option<()> {
        let mut body = tokens(definition);
        body.reverse();
        let (parameters, arguments) = match definition.starts_with(b"(") {
            true => (arguments(&mut body)?, arguments(pending)?),
            false => Default::default(),
        };
        let mut replaced: Vec<&str> = Vec::new();
        while let Some(token) = body.pop() {
            let pastes = token == "#" && body.pop_if(|next| *next == "#").is_some();
            let token = if pastes { body.pop()? } else { token };
            let start = replaced.len();
            match parameters.iter().position(|parameter| *parameter == [token]) {
                Some(index) => replaced.extend(arguments.get(index)?),
                None if token == "__VA_ARGS__" => {
                    replaced.extend(arguments.get(parameters.len().checked_sub(1)?..)?.join(&","));
                }
                None => replaced.push(token),
            }
            if pastes && (1..replaced.len()).contains(&start) {
                let joined = [replaced[start - 1], replaced.remove(start)].concat();
                replaced[start - 1] = self.compiler.texts.alloc_str(&joined);
            }
        }
        pending.extend(replaced.iter().rev());
        Some(())
    }
}
