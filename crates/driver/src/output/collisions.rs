//! Finds each output of a template pack whose path collides with another file, or with a folder.

use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_emit::{ChosenPath, OutputFile};
use rustc_hash::FxHashMap;

pub fn collisions(files: &[OutputFile]) -> Vec<Diagnostic> {
    let built_in = files.iter().filter(|file| file.chosen.is_none());
    let mut chosen = files.iter().filter(|file| file.chosen.is_some()).peekable();
    if chosen.peek().is_none() {
        return Vec::new();
    }

    // For each path, this has whether it is a file, and the pack's output that first used it or a
    // path below it.
    let mut taken: FxHashMap<String, (bool, Option<&ChosenPath>)> = FxHashMap::default();
    let mut problems: Vec<Diagnostic> = Vec::new();
    for (path, file) in built_in.chain(chosen).map(|it| (it.path.as_str(), it.chosen.as_ref())) {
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
        // One error for each `[[output]]` is enough.
        let is_new =
            |file: &&ChosenPath| problems.iter().all(|it| it.span.as_ref() != Some(&file.origin));
        if let Some((rival, file)) = rival.zip(file.filter(is_new)) {
            problems.push(collision(file, rival));
        }
    }
    problems
}

fn collision(file: &ChosenPath, rival: Option<&ChosenPath>) -> Diagnostic {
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
