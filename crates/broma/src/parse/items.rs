//! Parses the declarations outside classes, and the attributes and comments before any declaration.

use super::Parser;
use crate::platform::NAMES;
use crate::syntax::{Alias, BaseSyntax, ClassSyntax, DeclarationHead, Platforms, join, split};
use mirrorc_diagnostics::{Diagnostic, Result};
use mirrorc_model::{Metadata, keys};
use mirrorc_scan::{DirectiveKind, DocComment, Scan, TokenKind, doc_comment, doc_text};

/// These attributes change a layout or a calling convention, so they must not be treated as
/// metadata.
const ABI_ATTRIBUTES: &str = "align aligned alignas packed no_unique_address empty_bases ms_struct \
    vector_size trivial_abi ms_abi sysv_abi stdcall fastcall vectorcall regparm";

pub const ABI_HELP: &str = "give its effect with `PAD`, and leave out a member that is not aligned";

impl Parser<'_> {
    pub(super) fn item(&mut self, scope: &str, platforms: Platforms) -> Result<()> {
        if self.directive()? || self.eat(";") {
            return Ok(());
        }
        if let Some(chosen) = self.platform_block()? {
            return self.block(|parser| parser.item(scope, platforms.within(chosen)));
        }
        let head = self.head(platforms)?;
        if self.eat_word("namespace") {
            let scope = join(scope, &self.qualified_name("the namespace's name")?);
            return self.block(|parser| parser.item(&scope, head.platforms));
        }
        if let Some(head) = self.type_definition(scope, head)? {
            let mut function = self.free_function(head)?;
            function.head.name = join(scope, &function.head.name);
            self.file.functions.push(function);
        }
        Ok(())
    }

    /// Parses a preprocessor directive, and returns whether one came next.
    pub(super) fn directive(&mut self) -> Result<bool> {
        let Some(token) = self.peek().filter(|token| token.kind == TokenKind::Directive) else {
            return Ok(false);
        };
        self.next += 1;
        let line = self.slice(token.start + 1..token.end);
        match Scan::new(token.text(self.text)).directives.pop().map(|directive| directive.kind) {
            Some(DirectiveKind::Include(include)) if line.trim_start().starts_with("include") => {
                self.file.includes.push((include.name, token.range()));
            }
            Some(DirectiveKind::PragmaOnce) => {}
            // `#import` names a header for another generator's output.
            _ if line.trim_start().starts_with("import") => {}
            _ => {
                let help = "Broma has only `#include <File.bro>` and `#import`; for what differs \
                            between platforms, write `win, mac { ... }`";
                return Err(self.error(token.range(), "Broma has no such directive", help));
            }
        }
        Ok(true)
    }

    /// Reads a class, an enum or an alias. If none comes next, this returns `head` to the caller.
    pub(super) fn type_definition(
        &mut self,
        scope: &str,
        mut head: DeclarationHead,
    ) -> Result<Option<DeclarationHead>> {
        match self.word_at(0) {
            "class" | "struct" => self.class(scope, head)?,
            "enum" => {
                let definition = self.enumeration(scope, head)?;
                self.file.enums.extend(definition);
            }
            "using" => {
                self.next += 1;
                self.declare(&mut head, scope, "the alias's name")?;
                self.expect("=", "write `using Name = Type;`")?;
                let ty = self.ty().and_then(|ty| self.dimensions(ty))?;
                self.expect(";", "end the alias with `;`")?;
                self.file.aliases.push(Alias { head, ty, is_enum: false });
            }
            _ => return Ok(Some(head)),
        }
        Ok(None)
    }

    pub(super) fn declare(
        &mut self,
        head: &mut DeclarationHead,
        scope: &str,
        what: &str,
    ) -> Result<()> {
        let start = self.start();
        head.name = join(scope, &self.qualified_name(what)?);
        head.at = start..self.end();
        Ok(())
    }

    fn class(&mut self, scope: &str, mut head: DeclarationHead) -> Result<()> {
        let is_struct = self.word_at(0) == "struct";
        self.next += 1;
        self.declare(&mut head, scope, "the class's name")?;
        if self.eat(";") {
            return Ok(());
        }
        self.eat_word("final");
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { ":" } else { "," }) {
            let mut is_virtual = false;
            while let word @ ("public" | "protected" | "private" | "virtual") = self.word_at(0) {
                is_virtual |= word == "virtual";
                self.next += 1;
            }
            bases.push(BaseSyntax { ty: self.ty()?, is_virtual });
        }
        let mut class = ClassSyntax {
            head,
            is_struct,
            has_private_field: false,
            bases,
            fields: Vec::new(),
            methods: Vec::new(),
        };
        let platforms = class.head.platforms;
        let outer = std::mem::take(&mut self.is_private);
        self.block(|parser| parser.member(&mut class, platforms))?;
        self.is_private = outer;
        self.file.classes.push(class);
        Ok(())
    }

    /// The platforms of a block such as `android, ios { ... }`, if one comes next.
    pub(super) fn platform_block(&mut self) -> Result<Option<Platforms>> {
        let opens = !self.word_at(0).is_empty() && (self.is_at(1, b',') || self.is_at(1, b'{'));
        let is_keyword =
            matches!(self.word_at(0), "enum" | "class" | "struct" | "union" | "namespace");
        (opens && !is_keyword).then(|| self.platforms()).transpose()
    }

    fn platforms(&mut self) -> Result<Platforms> {
        let mut all = self.platform()?;
        while self.eat(",") {
            all = all.with(self.platform()?);
        }
        Ok(all)
    }

    pub(super) fn platform(&mut self) -> Result<Platforms> {
        let platforms = Platforms::named(self.word_at(0)).ok_or_else(|| self.no_platform())?;
        self.next += 1;
        Ok(platforms)
    }

    fn no_platform(&self) -> Box<Diagnostic> {
        let help = mirrorc_specifiers::suggestion(self.word_at(0), NAMES)
            .unwrap_or_else(|| format!("write one of {}", NAMES.join(", ")));
        self.expected("a platform", &help)
    }

    /// Reads doc comments and attributes. The name is left to the caller.
    pub(super) fn head(&mut self, platforms: Platforms) -> Result<DeclarationHead> {
        let (name, metadata, linked) = (String::new(), Metadata::default(), Platforms::NONE);
        let mut head = DeclarationHead { name, at: self.here(), platforms, linked, metadata };
        let after = self.end();
        while self.eat("[[") {
            while !self.eat("]]") {
                self.attribute(&mut head)?;
                if !self.sees("]]") {
                    self.expect(",", "close the attributes with `]]`")?;
                }
            }
        }
        self.document(&mut head, after..self.start(), DocComment::Leading);
        Ok(head)
    }

    /// Adds a `///<` comment that follows the declaration.
    pub(super) fn document_after(&self, head: &mut DeclarationHead) {
        let end = self.peek().map_or(self.text.len(), |token| token.start);
        self.document(head, self.end()..end, DocComment::Trailing);
    }

    fn document(
        &self,
        head: &mut DeclarationHead,
        within: std::ops::Range<usize>,
        sort: DocComment,
    ) {
        let first = self.comments.partition_point(|comment| comment.start < within.start);
        let comments = self.comments[first..].iter().take_while(|it| it.start < within.end);
        let comments = comments.map(|comment| comment.text(self.text));
        if let Some(text) = doc_text(comments.filter(|text| doc_comment(text) == Some(sort))) {
            head.metadata.set(keys::TOOL_TIP, text);
        }
    }

    fn attribute(&mut self, head: &mut DeclarationHead) -> Result<()> {
        let start = self.start();
        while !self.word_at(0).is_empty() {
            self.next += 1;
            if !self.eat("::") {
                break;
            }
        }
        if self.start() == start {
            return Err(self.expected("an attribute", "write `[[name]]` or `[[name(...)]]`"));
        }
        let name = self.slice(start..self.end());
        if ABI_ATTRIBUTES.split(' ').any(|it| it == split(&name).1.trim_matches('_')) {
            return Err(self.error(
                start..self.end(),
                format!("`{name}` is not supported"),
                ABI_HELP,
            ));
        }
        let at = start..self.end();
        if name == "link" || name == "missing" {
            self.expect("(", "list its platforms in parentheses")?;
            let listed = if self.is(b')') { Platforms::NONE } else { self.platforms()? };
            match name.as_str() {
                "link" => head.linked = head.linked.with(listed),
                _ => head.platforms = head.platforms.without(listed),
            }
            return self.expect(")", "close the list of platforms");
        }
        let mut value = String::new();
        if self.is(b'(') {
            let (start, is_one_token) = (self.start(), self.is_at(2, b')'));
            self.skip_brackets(b'(', b')')?;
            value = self.slice(start + 1..self.end() - 1).trim().to_owned();
            let quoted = value.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            if let Some(text) = quoted.filter(|_| is_one_token) {
                let parts =
                    text.split("\\\\").map(|it| it.replace("\\\"", "\"").replace("\\n", "\n"));
                value = parts.collect::<Vec<_>>().join("\\");
            }
        }
        let key = match name.as_str() {
            // mirrorc orders classes by what they contain, so it ignores this attribute.
            "depends" => return Ok(()),
            "docs" => keys::TOOL_TIP.to_string(),
            "renamed_from" => "FormerName".to_owned(),
            _ => {
                self.file.attributes.push((name.clone(), at));
                name
            }
        };
        head.metadata.set_named(key, value);
        Ok(())
    }
}
