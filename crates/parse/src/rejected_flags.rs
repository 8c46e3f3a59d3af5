//! Finds out why libclang rejected a command line, which it does not report.

use crate::VIRTUAL_ROOT;
use crate::clang::{ParseOptions, TranslationUnit};
use crate::protocol::WorkerFailure;

/// Returns an error that names the flag without which an empty file parses, if there is just one.
pub fn explain(arguments: &[String]) -> WorkerFailure {
    let main = format!("{VIRTUAL_ROOT}/empty.cpp");
    let is_harmless =
        |flag: &str| ["-D", "-U", "-I", "-isystem", "-imsvc"].iter().any(|it| flag.starts_with(it));
    let suspects: Vec<_> = arguments.iter().filter(|flag| !is_harmless(flag)).cloned().collect();
    let parses_without = |index: &usize| {
        let mut arguments = suspects.clone();
        arguments.remove(*index);
        let files = vec![(main.as_str(), &b"\n"[..])];
        TranslationUnit::parse(&ParseOptions {
            main: &main,
            arguments: &arguments,
            files,
            preprocessing_record: false,
            shows_precompiled: false,
        })
        .is_ok()
    };
    let blamed: Vec<_> =
        (0..suspects.len()).filter(parses_without).map(|it| &*suspects[it]).collect();
    let message = match blamed[..] {
        [flag] => format!("libclang refuses the flag `{flag}`"),
        _ => format!("libclang refuses the flags `{}`", suspects.join(" ")),
    };
    WorkerFailure::of_setup(
        message,
        "correct that; if they are another compiler's flags, put its name before them",
    )
}
