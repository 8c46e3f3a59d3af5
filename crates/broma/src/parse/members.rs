//! Fields, padding and functions.

use super::Parser;
use crate::syntax::{
    Binding, ClassSyntax, DeclarationHead, FieldContent, FieldSyntax, FunctionSyntax,
    ParameterSyntax, PlatformValues, Platforms, TypeSyntax, TypeSyntaxKind, split,
};
use mirrorc_diagnostics::Result;
use mirrorc_model::broma::{DEFAULTED, MethodRole};
use mirrorc_scan::TokenKind;

const MODIFIERS: [&str; 10] = [
    "static",
    "virtual",
    "inline",
    "callback",
    "explicit",
    "constexpr",
    "mutable",
    "public",
    "protected",
    "private",
];

impl Parser<'_> {
    pub(super) fn member(&mut self, class: &mut ClassSyntax, platforms: Platforms) -> Result<()> {
        if self.directive()? || self.eat(";") {
            return Ok(());
        }
        if matches!(self.word_at(0), "public" | "protected" | "private") && self.is_at(1, b':') {
            self.is_private = self.word_at(0) != "public";
            self.next += 2;
            return Ok(());
        }
        if let Some(chosen) = self.platform_block()? {
            return self.block(|parser| parser.member(class, platforms.within(chosen)));
        }
        let head = self.head(platforms)?;
        let Some(mut head) = self.type_definition(&class.head.name, head)? else { return Ok(()) };
        head.linked = head.linked.with(class.head.linked);
        if self.word_at(0) == "PAD" {
            (head.name, head.at) = ("PAD".to_owned(), self.here());
            self.next += 1;
            let sizes =
                if self.eat("=") { self.bindings(false)? } else { PlatformValues::default() };
            class.fields.push(FieldSyntax { head, content: FieldContent::Padding(sizes) });
            return self.expect(";", "write `PAD = win 0x10, mac 0x8;`");
        }

        let is_private = self.is_private || matches!(self.word_at(0), "private" | "protected");
        let mut function = self.modifiers(head);
        let own = split(&class.head.name).1;
        let is_destructor = self.eat("~");
        if is_destructor || (self.word_at(0) == own && self.is_at(1, b'(')) {
            function.role =
                if is_destructor { MethodRole::Destructor } else { MethodRole::Constructor };
            function.head.name = format!("{}{own}", if is_destructor { "~" } else { "" });
            function.head.at = self.here();
            if !self.eat_word(own) {
                return Err(self.expected(&format!("`{own}`"), "a destructor has its class's name"));
            }
        } else {
            let ty = self.type_and_name(&mut function.head, false)?;
            if !self.is(b'(') && !function.is_virtual {
                class.has_private_field |= is_private && !function.is_static;
                class.fields.push(self.field(function, ty)?);
                return Ok(());
            }
            function.result = Some(ty);
        }
        class.methods.push(self.rest_of(function)?);
        Ok(())
    }

    pub(super) fn free_function(&mut self, head: DeclarationHead) -> Result<FunctionSyntax> {
        let mut function = self.modifiers(head);
        function.result = Some(self.type_and_name(&mut function.head, true)?);
        self.rest_of(FunctionSyntax { is_static: true, is_virtual: false, ..function })
    }

    fn modifiers(&mut self, head: DeclarationHead) -> FunctionSyntax {
        let count = (0..).take_while(|&at| MODIFIERS.contains(&self.word_at(at))).count();
        let has = |word| (0..count).any(|at| self.word_at(at) == word);
        let function = FunctionSyntax {
            head,
            role: MethodRole::Function,
            is_static: has("static"),
            is_virtual: has("virtual"),
            is_const: false,
            is_override: false,
            is_variadic: false,
            result: None,
            parameters: Vec::new(),
            bindings: PlatformValues::default(),
            body: None,
            body_line: 0,
        };
        self.next += count;
        function
    }

    fn type_and_name(
        &mut self,
        head: &mut DeclarationHead,
        may_qualify: bool,
    ) -> Result<TypeSyntax> {
        let ty = self.ty()?;
        let start = self.start();
        if self.is(b'(') {
            let help = "give a function its result's type, and write a pointer to one as `void*`";
            return Err(self.expected("a name", help));
        }
        head.name = if self.eat_word("operator") {
            let sign = self.start();
            if !self.eat("()") {
                self.skip_until(b"(;")?;
            }
            let sign = self.slice(sign..self.end().max(sign));
            let space = if sign.starts_with(char::is_alphabetic) { " " } else { "" };
            format!("operator{space}{sign}")
        } else if may_qualify {
            self.qualified_name("a name")?
        } else {
            self.name("a name")?
        };
        head.at = start..self.end();
        Ok(ty)
    }

    fn field(
        &mut self,
        FunctionSyntax { mut head, is_static, .. }: FunctionSyntax,
        ty: TypeSyntax,
    ) -> Result<FieldSyntax> {
        let ty = self.dimensions(ty)?;
        let has_initialiser = self.is(b'=') || self.is(b'{');
        if has_initialiser {
            self.skip_until(b";,}")?;
        }
        let help = match () {
            () if self.is(b':') => "Broma has no bit-fields: declare the integer that holds them",
            () if self.is(b',') => "declare each field on its own",
            () => "end the field with `;`",
        };
        self.expect(";", help)?;
        self.document_after(&mut head);
        let content = if is_static {
            FieldContent::Static
        } else {
            FieldContent::Member { ty, has_initialiser }
        };
        Ok(FieldSyntax { head, content })
    }

    /// Parses the rest of a function, starting at its parameters.
    fn rest_of(&mut self, mut function: FunctionSyntax) -> Result<FunctionSyntax> {
        (function.parameters, function.is_variadic) = self.parameters()?;
        while let word @ ("const" | "noexcept" | "override" | "final") = self.word_at(0) {
            function.is_const |= word == "const";
            function.is_override |= word == "override";
            function.is_virtual |= word == "override" || word == "final";
            self.next += 1;
        }
        if function.is_static && (function.is_virtual || function.is_const) {
            let message = "a function without an object cannot be `virtual` or `const`";
            return Err(self.error(function.head.at, message, "delete that word"));
        }
        if self.eat("=") {
            if function.role != MethodRole::Function && self.eat_word("default") {
                function.body = Some(DEFAULTED.to_owned());
            } else if self.eat_word("delete") {
            } else if self.slice(self.here()) == "0" {
                self.next += 1;
            } else {
                function.bindings = self.bindings(true)?;
                // No function is at the very start of its binary, so an address of zero is a
                // placeholder.
                function.bindings.0.retain(|(_, binding)| *binding != Binding::Number(0));
            }
        }
        let start = self.start();
        if function.role == MethodRole::Constructor && self.is(b':') {
            // A brace after a name belongs to an initialiser.
            while self.eat(":") || self.eat(",") {
                self.qualified_name("a member or a base")?;
                let (open, close) = if self.is(b'{') { (b'{', b'}') } else { (b'(', b')') };
                self.skip_brackets(open, close)?;
            }
        }
        if self.is(b'{') {
            self.skip_brackets(b'{', b'}')?;
            function.body_line = self.line_of(start);
            let body = self.slice(start..self.end());
            function.body = Some(body.replace("\r\n", "\n").replace('\r', "\n"));
        } else {
            let help = "end it with `;` or a body, and write addresses as `= win 0x10, m1 0x20`";
            self.expect(";", help)?;
        }
        self.document_after(&mut function.head);
        Ok(function)
    }

    /// Parses a list of parameters. Also returns whether it ends with `...`.
    pub(super) fn parameters(&mut self) -> Result<(Vec<ParameterSyntax>, bool)> {
        self.expect("(", "list the function's parameters")?;
        let (mut parameters, mut is_variadic) = (Vec::new(), false);
        while !is_variadic && !self.is(b')') {
            if !parameters.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`", "close the list of parameters"));
            }
            is_variadic = self.eat("...");
            if !is_variadic {
                parameters.push(self.parameter()?);
            }
        }
        self.expect(")", "close the list of parameters")?;
        if let [ParameterSyntax { ty: TypeSyntax { form: TypeSyntaxKind::Named(name, _), .. }, .. }] =
            &parameters[..]
            && name == "void"
        {
            parameters.clear();
        }
        Ok((parameters, is_variadic))
    }

    fn parameter(&mut self) -> Result<ParameterSyntax> {
        let ty = self.ty()?;
        let is_named = self.is_kind(TokenKind::Identifier);
        let name = if is_named { self.name("a parameter's name")? } else { String::new() };
        let mut default = None;
        if self.eat("=") {
            let start = self.start();
            self.eat("-");
            let is_literal = self.is_kind(TokenKind::Number)
                || self.is_kind(TokenKind::Literal)
                || matches!(self.word_at(0), "true" | "false" | "nullptr");
            let first = self.next;
            self.skip_until(b",);")?;
            default = (is_literal && self.next == first + 1).then(|| self.slice(start..self.end()));
        }
        Ok(ParameterSyntax { name, ty, default })
    }

    fn bindings(&mut self, are_addresses: bool) -> Result<PlatformValues> {
        let mut bindings = PlatformValues::default();
        while bindings.0.is_empty() || (self.eat(",") && !self.is(b';')) {
            let at = self.here();
            let is_bare = self.is_kind(TokenKind::Number) || self.word_at(0) == "inline";
            let platforms = if is_bare { Platforms::ALL } else { self.platform()? };
            if bindings.0.iter().any(|(earlier, _)| *earlier == platforms) {
                return Err(self.error(at, "this platform has a value already", "delete one"));
            }
            let binding = match self.eat_word("inline") {
                true => Binding::Inline,
                false => Binding::Number(self.place(are_addresses)?),
            };
            bindings.0.push((platforms, binding));
        }
        if Platforms::named(self.word_at(0)).is_some()
            && self.ahead(1).is_some_and(|it| it.kind == TokenKind::Number)
        {
            return Err(self.expected("`,`", "put a comma between platforms"));
        }
        Ok(bindings)
    }

    /// Parses an address or a size. It requires `0x` where the base is unclear, because tools print
    /// addresses in hexadecimal without a prefix, and C would read some as octal.
    fn place(&mut self, is_address: bool) -> Result<u64> {
        let written = self.slice(self.here());
        let is_clear = written == "0"
            || written.to_ascii_lowercase().starts_with("0x")
            || !(is_address || written.starts_with('0'));
        if self.is_kind(TokenKind::Number) && !is_clear {
            let help =
                format!("if it is hexadecimal, write `0x{}`", written.trim_start_matches('0'));
            return Err(self.expected("a number that begins with `0x`", &help));
        }
        self.number("a number or `inline`")
    }
}
