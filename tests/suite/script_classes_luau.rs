//! Classes that scripts declare, and their reloading: `tests/fixtures/script-classes`.

use mirrorc_tests::{CLANG, Sandbox, readers};

const CHECKS: [&str; 1] = ["checks/classes.cpp"];

fn project() -> Sandbox {
    let sandbox = Sandbox::copy_of("tests/fixtures/script-classes");
    sandbox.copy("tests/fixtures/runtime/checks", "checks").generate().success();
    sandbox
}

#[test]
fn script_classes_are_saved_patched_replicated_and_reloaded() {
    let sandbox = project();
    let includes =
        CHECKS.iter().chain(&["checks/main.cpp"]).map(|it| format!("#include \"{it}\"\n"));
    sandbox.write("all.cpp", includes.collect::<String>());
    let run = sandbox.cxx(CLANG).flags(readers::SANITIZED).json().run(&["all.cpp"]);
    let written: usize = CHECKS.iter().map(|it| sandbox.read(it).matches("\nTEST(").count()).sum();
    assert_eq!(run.success().stdout, format!("{written} tests\n"));
}
