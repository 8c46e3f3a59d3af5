//! Names and types.

use super::Parser;
use crate::MAX_NESTING;
use crate::syntax::{TypeSyntax, TypeSyntaxKind};
use mirrorc_diagnostics::Result;
use mirrorc_model::Passing;
use mirrorc_scan::TokenKind;

const INTEGER_WORDS: [&str; 6] = ["unsigned", "signed", "char", "short", "int", "long"];

const OTHER_BUILT_IN: [&str; 8] =
    ["auto", "void", "bool", "float", "double", "wchar_t", "char16_t", "char32_t"];

/// The keywords of C++, apart from the built-in types.
const KEYWORDS: &str = "alignas alignof and and_eq asm bitand bitor break case catch class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue decltype default delete do dynamic_cast else enum explicit export extern false for \
    friend goto if inline mutable namespace new noexcept not not_eq nullptr operator or or_eq \
    private protected public register reinterpret_cast requires return sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    union using virtual volatile while xor xor_eq";

fn is_name(word: &str) -> bool {
    static RESERVED: std::sync::LazyLock<rustc_hash::FxHashSet<&str>> =
        std::sync::LazyLock::new(|| {
            KEYWORDS.split(' ').chain(INTEGER_WORDS).chain(OTHER_BUILT_IN).chain([""]).collect()
        });
    !RESERVED.contains(word)
}

impl Parser<'_> {
    pub(super) fn name(&mut self, what: &str) -> Result<String> {
        let word = self.word_at(0);
        if word == "alignas" {
            return Err(self.error(
                self.here(),
                "`alignas` is not supported",
                super::items::ABI_HELP,
            ));
        }
        if !is_name(word) {
            return Err(self.expected(what, "write a name that is no keyword of C++"));
        }
        self.next += 1;
        Ok(word.to_owned())
    }

    pub(super) fn qualified_name(&mut self, what: &str) -> Result<String> {
        let mut name = self.name(what)?;
        for _ in 0..MAX_NESTING {
            if !self.eat("::") {
                return Ok(name);
            }
            name = name + "::" + &self.name("a name after `::`")?;
        }
        Err(self.too_deep())
    }

    pub(super) fn ty(&mut self) -> Result<TypeSyntax> {
        let start = self.start();
        let mut is_const = self.qualifiers();
        let _ = ["struct", "class", "enum", "typename"].iter().any(|word| self.eat_word(word));
        let form = match self.built_in()? {
            Some(name) => TypeSyntaxKind::Named(name, Vec::new()),
            None => {
                let root = if self.eat("::") { "::" } else { "" };
                TypeSyntaxKind::Named(
                    root.to_owned() + &self.qualified_name("a type")?,
                    self.arguments()?,
                )
            }
        };
        is_const |= self.qualifiers();
        let mut ty = TypeSyntax { form, is_const, at: start..self.end() };
        for _ in 0..MAX_NESTING {
            if !self.eat("*") {
                return Ok(self.reference_to(ty));
            }
            let is_const = self.qualifiers();
            ty = TypeSyntax {
                form: TypeSyntaxKind::Pointer(ty.into()),
                is_const,
                at: start..self.end(),
            };
        }
        Err(self.too_deep())
    }

    fn reference_to(&mut self, target: TypeSyntax) -> TypeSyntax {
        let passing = match () {
            () if self.eat("&&") => Passing::RvalueReference,
            () if !self.eat("&") => return target,
            () if target.is_const => Passing::ConstReference,
            () => Passing::Reference,
        };
        let at = target.at.start..self.end();
        TypeSyntax { form: TypeSyntaxKind::Reference(target.into(), passing), is_const: false, at }
    }

    /// Skips `const` and `volatile`, and returns whether there was a `const`.
    fn qualifiers(&mut self) -> bool {
        let mut is_const = false;
        while let word @ ("const" | "volatile") = self.word_at(0) {
            is_const |= word == "const";
            self.next += 1;
        }
        is_const
    }

    fn built_in(&mut self) -> Result<Option<String>> {
        let start = self.start();
        let count = (0..).take_while(|&at| INTEGER_WORDS.contains(&self.word_at(at))).count();
        let mut words: Vec<_> = (0..count).map(|at| self.word_at(at)).collect();
        let other = self.word_at(count);
        if OTHER_BUILT_IN.contains(&other) && (count == 0 || words == ["long"]) {
            self.next += count + 1;
            words.push(other);
            return Ok(Some(words.join(" ")));
        }
        self.next += count;
        words.sort_unstable();
        let sign =
            words.iter().position(|word| word.ends_with("signed")).map(|at| words.remove(at));
        let size = match words[..] {
            [] if sign.is_none() => return Ok(None),
            ["char"] if sign == Some("signed") => "signed char",
            ["char"] => "char",
            ["short"] | ["int", "short"] => "short",
            [] | ["int"] => "int",
            ["long"] | ["int", "long"] => "long",
            ["long", "long"] | ["int", "long", "long"] => "long long",
            _ => return Err(self.error(start..self.end(), "this is no type", "delete a word")),
        };
        Ok(Some(if sign == Some("unsigned") {
            format!("unsigned {size}")
        } else {
            size.to_owned()
        }))
    }

    fn arguments(&mut self) -> Result<Vec<TypeSyntax>> {
        if !self.eat("<") {
            return Ok(Vec::new());
        }
        self.nested(|parser| {
            let mut arguments = vec![parser.argument()?];
            while parser.eat(",") {
                arguments.push(parser.argument()?);
            }
            parser.expect(">", "close the template's arguments")?;
            Ok(arguments)
        })
    }

    fn argument(&mut self) -> Result<TypeSyntax> {
        let start = self.start();
        let form = if self.is_kind(TokenKind::Number) {
            TypeSyntaxKind::Number(self.number("a length")?)
        } else {
            let ty = self.ty()?;
            if !self.is(b'(') {
                return Ok(ty);
            }
            let (parameters, _) = self.parameters()?;
            TypeSyntaxKind::Function(ty.into(), parameters.into_iter().map(|it| it.ty).collect())
        };
        Ok(TypeSyntax { form, is_const: false, at: start..self.end() })
    }

    /// Applies the lengths that follow a declared name.
    pub(super) fn dimensions(&mut self, element: TypeSyntax) -> Result<TypeSyntax> {
        if !self.eat("[") {
            return Ok(element);
        }
        let length = self.number("a length")?;
        self.expect("]", "close the array's length")?;
        let element = self.nested(|parser| parser.dimensions(element))?;
        let (is_const, at) = (element.is_const, element.at.clone());
        Ok(TypeSyntax { form: TypeSyntaxKind::Array(element.into(), length), is_const, at })
    }
}
