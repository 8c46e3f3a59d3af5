//! Classes that scripts declare, and their reloading: `tests/fixtures/script-classes`.

use mirrorc_tests::{CLANG, Runnable, Sandbox, conda, luau, luau_cases, readers};
use std::collections::BTreeSet;

const CHECKS: [&str; 4] = [
    "checks/classes.cpp",
    "checks/luau_classes.cpp",
    "checks/luau_reload.cpp",
    "checks/luau_world.cpp",
];

fn project() -> Sandbox {
    let sandbox = Sandbox::copy_of("tests/fixtures/script-classes");
    let entt = conda::environment(&["entt=3.16"]).join("include");
    std::os::unix::fs::symlink(entt, sandbox.path("entt")).unwrap();
    sandbox.copy("tests/fixtures/runtime/checks", "checks").generate().success();
    sandbox
}

/// Luau unwinds by `longjmp` here, so an error that skips a destructor shows as a leak.
#[test]
fn script_classes_are_saved_patched_replicated_and_reloaded() {
    let sandbox = project();
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    let bindings = "intermediates/Luau/Game/LuauUnity_0.gen.cpp";
    let sources = CHECKS.iter().chain(&["checks/main.cpp"]);
    let includes = sources.map(|it| format!("#include \"{it}\"\n"));
    sandbox.write("all.cpp", includes.collect::<String>());
    let mut objects =
        luau_cases::compile_sources(&sandbox, &luau::NEWEST, &["all.cpp", bindings], &["Game"]);
    objects.extend(sandbox.cxx(CLANG).flags(readers::SANITIZED).json().runtime().split_off(1));
    let luau = luau::objects(&["-fsanitize=address"], true);

    let run = sandbox.command(luau_cases::link(&sandbox, &objects, &luau, "checks")).run();
    let written: usize = CHECKS.iter().map(|it| sandbox.read(it).matches("\nTEST(").count()).sum();
    assert_eq!(run.success().stdout, format!("{written} tests\n"));
}

#[test]
fn the_checker_knows_the_fields_of_a_class_and_checks_its_overrides() {
    let sandbox = project();
    let check = |script| {
        sandbox.command(luau::checker()).args(["intermediates/Luau/Bindings.d.luau", script]).run()
    };
    check("scripts/Enemy.luau").success();
    let run = check("wrong.luau");
    let numbers = run.stdout.lines().map(|it| it.split(':').nth(1).unwrap().parse().unwrap());
    let wrong = sandbox.read("wrong.luau");
    let marked = wrong.lines().zip(1..).filter(|(line, _)| line.ends_with("-- wrong"));
    let marked: BTreeSet<usize> = marked.map(|(_, number)| number).collect();
    assert_eq!(BTreeSet::from_iter(numbers), marked, "{}", run.stdout);
}
