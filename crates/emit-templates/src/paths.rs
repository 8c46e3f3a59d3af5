//! Which paths a pack may write to. The rules are those of the strictest system, so that a pack
//! which works on one works on all.

use crate::Rendered;
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_project::pack::Role;
use rustc_hash::FxHashMap;

/// In bytes, of one name and of a whole path.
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

pub fn check(path: &str, role: Role) -> Result<()> {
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
    } else if lower.starts_with(".mirrorc") || (role == Role::File && lower.starts_with("mirrorc."))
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

/// Finds each pack's file that would take the place of another file, or of a folder. `placed` gives
/// their whole paths, and `others` those of the built-in emitters.
pub fn collisions<'a>(
    placed: impl Iterator<Item = (&'a str, &'a Rendered)>,
    others: impl Iterator<Item = &'a str>,
) -> Vec<Diagnostic> {
    // Whether each path is a file, and the pack's file that first had it or lay below it.
    let mut taken: FxHashMap<String, (bool, Option<&Rendered>)> = FxHashMap::default();
    let mut problems: Vec<Diagnostic> = Vec::new();
    for (path, file) in others.map(|path| (path, None)).chain(placed.map(|it| (it.0, Some(it.1)))) {
        let path = path.to_lowercase().replace('\\', "/");
        let mut rival = taken.get(&path).map(|(_, owner)| *owner);
        for (end, _) in path.rmatch_indices('/') {
            if let Some(&(is_file, owner)) = taken.get(&path[..end]) {
                rival = rival.or(is_file.then_some(owner));
                break;
            }
            taken.insert(path[..end].to_owned(), (false, file));
        }
        taken.entry(path).or_insert((true, file));
        // One for each output says enough.
        let is_new =
            |file: &&Rendered| problems.iter().all(|it| it.span.as_ref() != Some(&file.origin));
        if let Some((rival, file)) = rival.zip(file.filter(is_new)) {
            problems.push(collision(file, rival));
        }
    }
    problems
}

fn collision(file: &Rendered, rival: Option<&Rendered>) -> Diagnostic {
    let message = format!("the output path `{}` is taken", file.path);
    let problem = Diagnostic::new(Code::BadOutputPath, message).at(file.origin.clone());
    let problem = problem.note(format!("it was rendered for {}", file.subject));
    let Some(rival) = rival else {
        return problem.help(
            "a built-in emitter writes there; choose another name, or replace the C++ with `[cpp]`",
        );
    };
    let other = format!("`{}` is written for {}", rival.path, rival.subject);
    let problem = match rival.origin == file.origin {
        true => problem.note(other),
        false => problem.note_at(rival.origin.clone(), other),
    };
    problem.help("make the paths differ by more than letter case, as with `{{ module.name }}` or `{{ type.name | stable_id }}`")
}
