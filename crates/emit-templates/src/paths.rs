//! Checks the paths that a pack writes to. The rules are those of the strictest operating system,
//! so that a pack which works on one works on all.

use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_project::pack::FileRole;

/// The most bytes in one name, and in a whole path.
const LONGEST: (usize, usize) = (255, 1024);

/// Some builds compile this one file in place of the shards, so a pack may write it.
const WHOLE_UNITY: &str = "ReflectionUnity.gen.cpp";

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    )
}

pub fn check(path: &str, role: FileRole) -> Result<()> {
    const INSIDE: &str = "write a path from the output folder, with `/` and without `..`";
    const SYMBOL: &str = "the filter `symbol` makes a safe name of any text";
    let names = || path.split('/');
    let lower = path.to_lowercase();
    let forbidden = path.chars().find(|&c| c.is_control() || "<>:\"|?*\\".contains(c));
    let (problem, help) = if path.starts_with('/') || names().any(|name| name == "..") {
        ("leaves the output folder".to_owned(), INSIDE)
    } else if let Some(character) = forbidden {
        let help = if character == '\\' { INSIDE } else { SYMBOL };
        (format!("has a {character:?}, which a file's name cannot hold"), help)
    } else if names().any(|name| name.is_empty() || name.ends_with(['.', ' '])) {
        ("has a name that is empty, or ends in a dot or a space".to_owned(), INSIDE)
    } else if names().any(is_device) {
        ("names a device on Windows".to_owned(), "put a prefix before the name")
    } else if path.len() > LONGEST.1 || names().any(|name| name.len() > LONGEST.0) {
        ("is too long".to_owned(), "the filter `stable_id` makes a short name of any text")
    } else if lower.starts_with(".mirrorc")
        || (role == FileRole::File && lower.starts_with("mirrorc."))
    {
        ("is kept for mirrorc's own records".to_owned(), "choose another name")
    } else if lower.ends_with(".gen.cpp") && path != WHOLE_UNITY {
        (
            "would be taken for a unity shard".to_owned(),
            "choose another ending, such as `.pack.cpp`",
        )
    } else {
        return Ok(());
    };
    let shown: String = path.chars().take(LONGEST.0).collect();
    let message = format!("the output path `{}` {problem}", shown.replace(char::is_control, " "));
    Err(Diagnostic::new(Code::BadOutputPath, message).help(help).into())
}
