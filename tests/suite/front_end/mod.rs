//! What the front end makes of a header, under the oldest libclang and the newest.

mod cpp_facts;
mod markers;
mod members;
mod recovery;
mod saving;
mod templates;
mod types;

use mirrorc_tests::{Diagnostic, Model, Run, Runnable, Sandbox};

const LIBCLANGS: [&str; 2] =
    ["/usr/lib/llvm-19/lib/libclang-19.so.1", "/usr/lib/llvm-22/lib/libclang-22.so.1"];

const HEADER: &str = "src/Case.h";

fn project(snippet: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.header(HEADER, snippet);
    sandbox
}

fn runs(sandbox: &Sandbox) -> [Run; 2] {
    let arguments = ["model", "--no-cache", "--message-format", "json"];
    LIBCLANGS.map(|library| sandbox.mirrorc(&arguments).env("LIBCLANG_PATH", library).run())
}

/// The model, on which both versions must agree, and the codes of the warnings.
#[track_caller]
fn accepted(sandbox: &Sandbox) -> (Model, Vec<String>) {
    let [old, new] = runs(sandbox).map(|run| {
        (run.model(), run.diagnostics().into_iter().map(|warning| warning.code).collect::<Vec<_>>())
    });
    assert_eq!(old, new);
    old
}

#[track_caller]
fn model(snippet: &str) -> Model {
    let (model, warnings) = accepted(&project(snippet));
    assert_eq!(warnings, [""; 0]);
    model
}

/// What is wrong, unless each version refuses the header with `code` on the line that has
/// `// here`, in a message that holds `naming`.
fn refusal(sandbox: &Sandbox, code: &str, naming: &str) -> Option<String> {
    let line = Some(sandbox.line_of(HEADER, "// here"));
    let fits = |d: &Diagnostic| d.code == code && d.line == line && d.message.contains(naming);
    let is_refused = |run: &Run| run.status == Some(1) && run.diagnostics().iter().any(fits);
    let wrong = runs(sandbox).into_iter().zip(LIBCLANGS).find(|(run, _)| !is_refused(run));
    wrong.map(|(run, library)| {
        format!("{}{library}: {:?}\n{}", sandbox.read(HEADER), run.status, run.stderr)
    })
}

/// Each case is a code, a part of the message and a snippet.
#[track_caller]
fn assert_refused(cases: &[(&str, &str, &str)]) {
    let wrong =
        cases.iter().filter_map(|(code, naming, snippet)| refusal(&project(snippet), code, naming));
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
