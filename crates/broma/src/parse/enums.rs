//! Enums, and the constant expressions of their values.

use super::Parser;
use crate::syntax::{Alias, DeclarationHead, EnumSyntax, Platforms};
use mirrorc_diagnostics::Result;
use rustc_hash::FxHashMap;

/// The binary operators, from the lowest precedence to the highest.
const OPERATORS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*"]];

type Values = FxHashMap<String, i128>;

impl Parser<'_> {
    /// Parses an enum. An enum without a list becomes an alias of its integer type, and one without
    /// a name keeps the name in `head`.
    pub(super) fn enumeration(
        &mut self,
        scope: &str,
        mut head: DeclarationHead,
    ) -> Result<Option<EnumSyntax>> {
        self.next += 1;
        let is_scoped = self.eat_word("class") || self.eat_word("struct");
        if head.name.is_empty() || !self.word_at(0).is_empty() {
            self.declare(&mut head, scope, "the enum's name")?;
        }
        let underlying = self.eat(":").then(|| self.ty()).transpose()?;
        if self.eat(";") {
            self.file.aliases.extend(underlying.map(|ty| Alias { head, ty, is_enum: true }));
            return Ok(None);
        }
        let (mut enumerators, mut values, mut value) = (Vec::new(), Values::default(), 0);
        self.block(|parser| {
            let mut head = parser.head(Platforms::ALL)?;
            head.at = parser.here();
            head.name = parser.name("an enumerator")?;
            if parser.eat("=") {
                value = parser.expression(0, &values)?;
            }
            if values.insert(head.name.clone(), value).is_some() {
                return Err(parser.error(head.at, "the enum has this name already", "rename it"));
            }
            if !parser.is(b'}') {
                parser.expect(",", "put a comma between enumerators")?;
            }
            parser.document_after(&mut head);
            enumerators.push((head, value));
            value += 1;
            Ok(())
        })?;
        Ok(Some(EnumSyntax { head, is_scoped, underlying, enumerators }))
    }

    fn expression(&mut self, level: usize, values: &Values) -> Result<i128> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand(values) };
        let start = self.start();
        let mut left = self.expression(level + 1, values)?;
        while let Some(&operator) = operators.iter().find(|operator| self.eat(operator)) {
            let right = self.expression(level + 1, values)?;
            let shift = u32::try_from(right).ok().filter(|bits| *bits < u64::BITS);
            let result = match operator {
                "|" => Some(left | right),
                "^" => Some(left ^ right),
                "&" => Some(left & right),
                "<<" => shift.and_then(|bits| left.checked_mul(1 << bits)),
                ">>" => shift.map(|bits| left >> bits),
                "+" => left.checked_add(right),
                "-" => left.checked_sub(right),
                _ => left.checked_mul(right),
            };
            left = result.filter(|it| it.unsigned_abs() <= u64::MAX.into()).ok_or_else(|| {
                self.error(
                    start..self.end(),
                    "this does not fit in 64 bits",
                    "write a smaller value",
                )
            })?;
        }
        Ok(left)
    }

    fn operand(&mut self, values: &Values) -> Result<i128> {
        if self.eat("-") {
            return self.nested(|parser| Ok(-parser.operand(values)?));
        }
        if self.eat("(") {
            let value = self.nested(|parser| parser.expression(0, values))?;
            return self.expect(")", "close the parenthesis").map(|()| value);
        }
        let character = match self.text[self.here()] {
            [b'\'', letter @ b' '..=b'~', b'\''] => Some(letter.into()),
            _ => None,
        };
        match character.or_else(|| values.get(self.word_at(0)).copied()) {
            Some(value) => {
                self.next += 1;
                Ok(value)
            }
            None => self.number("a number or an earlier enumerator").map(i128::from),
        }
    }
}
