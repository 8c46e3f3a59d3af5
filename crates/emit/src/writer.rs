use std::fmt::{Display, Write};

const INDENT: &str = "    ";
const LINE_WIDTH: usize = 100;
const FIRST_CAPACITY: usize = 4096;

/// Writes one line, formatted as by `format!`.
#[macro_export]
macro_rules! put {
    ($writer:expr, $($format:tt)*) => {
        $writer.line(format_args!($($format)*))
    };
}

/// Source text, written line by line.
#[derive(Debug, Default)]
pub struct Writer {
    text: String,
    depth: usize,
    wants_gap: bool,
    /// It is true while nothing has been written in the innermost block.
    just_opened: bool,
}

impl Writer {
    pub fn line(&mut self, line: impl Display) {
        self.start_line();
        let _ = writeln!(self.text, "{line}");
    }

    fn start_line(&mut self) {
        if self.text.capacity() == 0 {
            self.text.reserve(FIRST_CAPACITY);
        }
        if self.wants_gap && !self.just_opened && !self.text.is_empty() {
            self.text.push('\n');
        }
        (self.wants_gap, self.just_opened) = (false, false);
        self.text.extend(std::iter::repeat_n(INDENT, self.depth));
    }

    /// Asks for one empty line, which is left out at either end of a block or file.
    pub fn gap(&mut self) {
        self.wants_gap = true;
    }

    /// Indents what `body` writes.
    pub fn indented(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        self.just_opened = true;
        body(self);
        self.depth -= 1;
        (self.wants_gap, self.just_opened) = (false, false);
    }

    pub fn block(&mut self, open: impl Display, close: &str, body: impl FnOnce(&mut Self)) {
        self.line(open);
        self.indented(body);
        self.line(close);
    }

    /// Writes a comma-separated list. It takes one line if it fits, and otherwise fills indented
    /// lines.
    pub fn list(&mut self, open: &str, items: &[impl AsRef<str>], close: &str) {
        let room = LINE_WIDTH.saturating_sub(self.depth * INDENT.len());
        let items = items.iter().map(AsRef::as_ref);
        let length: usize = items.clone().map(|item| item.len() + ", ".len()).sum();
        if open.len() + length + close.len() <= room + ", ".len() {
            self.start_line();
            self.text.push_str(open);
            for (index, item) in items.enumerate() {
                self.text.extend([if index == 0 { "" } else { ", " }, item]);
            }
            self.text.extend([close, "\n"]);
            return;
        }
        // After a short opening, such as a lone brace, the items start on the same line.
        let hanging = open.len() < INDENT.len();
        let margin = if hanging { &INDENT[..open.len()] } else { INDENT };
        if !hanging {
            self.line(open);
        }
        let mut line = String::with_capacity(LINE_WIDTH);
        line.push_str(if hanging { open } else { margin });
        for (index, item) in items.enumerate() {
            if index > 0 && line.len() + ", ".len() + item.len() + close.len() > room {
                put!(self, "{line},");
                margin.clone_into(&mut line);
            } else if index > 0 {
                line.push_str(", ");
            }
            line.push_str(item);
        }
        put!(self, "{line}{close}");
    }

    pub fn finish(self) -> String {
        self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_stand_only_between_lines() {
        let mut writer = Writer::default();
        writer.gap();
        writer.block("{", "}", |writer| {
            writer.gap();
            writer.line("a");
            writer.gap();
            writer.gap();
            writer.line("b");
            writer.gap();
        });
        writer.gap();
        assert_eq!(writer.finish(), "{\n    a\n\n    b\n}\n");
    }

    #[test]
    fn a_list_breaks_only_when_it_is_too_long() {
        let mut writer = Writer::default();
        let word = "x".repeat(40);
        writer.list("f(", &[&word, &word], ");");
        writer.list("call(", &[&word, &word, &word], ");");
        writer.list("{", &[&word, &word, &word], "}");
        let expected = format!(
            "f({word}, {word});\ncall(\n    {word}, {word},\n    {word});\n{{{word}, {word},\n {word}}}\n"
        );
        assert_eq!(writer.finish(), expected);
    }
}
