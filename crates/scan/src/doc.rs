//! Extracts the text of documentation comments.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocComment {
    /// A comment that starts with `/**`, `/*!`, `///` or `//!`, and describes what follows it.
    Leading,
    /// A comment such as `///<`, which describes what precedes it.
    Trailing,
}

/// Classifies a comment. Returns `None` if it is not a documentation comment.
pub fn doc_comment(comment: &[u8]) -> Option<DocComment> {
    match comment {
        b"/**/" | [_, b'/', b'/', b'/', ..] | [_, b'*', b'*', b'*', ..] => None,
        [_, b'/', b'/' | b'!', rest @ ..] | [_, b'*', b'*' | b'!', rest @ ..] => {
            Some(if rest.starts_with(b"<") { DocComment::Trailing } else { DocComment::Leading })
        }
        _ => None,
    }
}

/// Returns the description in consecutive documentation comments. It joins their lines, keeps their
/// paragraphs, and drops Doxygen commands such as `@param` and `@return`.
pub fn doc_text<'a>(comments: impl IntoIterator<Item = &'a [u8]>) -> Option<String> {
    let mut text = String::new();
    let mut separator = "";
    let mut in_command = false;
    for comment in comments {
        let comment = String::from_utf8_lossy(comment).replace("\r\n", "\n");
        let is_block = comment.starts_with("/*");
        let body = comment.get(3..).unwrap_or_default();
        let body = body.strip_prefix('<').unwrap_or(body);
        let body = if is_block { body.trim_end_matches('/').trim_end_matches('*') } else { body };
        for (index, line) in body.split(['\n', '\r']).enumerate() {
            let mut line = line.trim();
            if is_block && index > 0 {
                line = line.strip_prefix('*').unwrap_or(line).trim_start();
            } else if index > 0 {
                // A backslash has joined the next comment to this one.
                line = line
                    .strip_prefix("///")
                    .or(line.strip_prefix("//!"))
                    .unwrap_or(line)
                    .trim_start();
            }
            match command(line) {
                Some(("brief" | "short" | "details", rest)) => (line, in_command) = (rest, false),
                Some((name, _)) => in_command |= BLOCK_COMMANDS.contains(&name),
                None => in_command &= !line.is_empty(),
            }
            if line.is_empty() && !text.is_empty() {
                separator = "\n\n";
            } else if !line.is_empty() && !in_command {
                text.extend([separator, line]);
                separator = " ";
            }
        }
    }
    (!text.is_empty()).then_some(text)
}

const BLOCK_COMMANDS: [&str; 12] = [
    "param", "tparam", "return", "returns", "retval", "throw", "throws", "see", "sa", "since",
    "author", "ingroup",
];

fn command(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix(['@', '\\'])?;
    let (name, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
    Some((name, rest.trim_start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(comments: &[&str]) -> Option<String> {
        doc_text(comments.iter().map(|comment| comment.as_bytes()))
    }

    #[test]
    fn lines_join_and_paragraphs_stay() {
        let block = "/**\r\n * One\r\n * two.\r\n *\r\n * Three.\r\n */";
        assert_eq!(text(&[block]).unwrap(), "One two.\n\nThree.");
        assert_eq!(text(&["/// In D:\\\n  /// or E:"]).unwrap(), "In D:\\ or E:");
        assert_eq!(text(&["/// One", "/// two.", "///", "/// Three."]), text(&[block]));
    }

    #[test]
    fn block_commands_are_left_out() {
        let comment = "/** @brief Heals.\n @param Amount how\n much\n @return what is left */";
        assert_eq!(text(&[comment]).unwrap(), "Heals.");
    }

    #[test]
    fn rulers_and_empty_comments_are_not_documentation() {
        for comment in ["////////", "/********/", "/**/", "// a", "/* a */"] {
            assert_eq!(doc_comment(comment.as_bytes()), None, "{comment}");
        }
        assert_eq!(text(&["/** */"]), None);
    }
}
