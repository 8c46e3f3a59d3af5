//! Entities from Luau, on EnTT and the real VM, and under the real type checker.

use mirrorc_tests::{Runnable, Sandbox, conda, luau, luau_cases};
use std::collections::BTreeSet;

fn generated() -> Sandbox {
    let sandbox = Sandbox::copy_of("tests/fixtures/entities-luau");
    let entt = conda::environment(&["entt=3.16"]).join("include");
    std::os::unix::fs::symlink(entt, sandbox.path("entt")).unwrap();
    sandbox.generate().success();
    sandbox
}

#[test]
fn scripts_work_on_entities_with_no_memory_error() {
    let sandbox = generated();
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    let sources = ["main.cpp", "intermediates/Luau/Game/LuauUnity_0.gen.cpp"];
    let objects = luau_cases::compile_sources(&sandbox, &luau::NEWEST, &sources, &["Game"]);
    let vm = luau::objects(&["-fsanitize=address"], true);
    let run = sandbox.command(luau_cases::link(&sandbox, &objects, &vm, "entities")).run();

    let written = sandbox.read("scripts/entities.luau").matches("\ntest(").count();
    assert_eq!(run.success().stdout, format!("{written} tests\n").repeat(3));
}

#[test]
fn the_checker_infers_the_types_of_components() {
    let sandbox = generated();
    let mut checker = sandbox.command(luau::checker());
    let run = checker.args(["intermediates/Luau/Bindings.d.luau", "scripts/typed.luau"]).run();

    let rejected = run.stdout.lines().map(|it| it.split(':').nth(1).unwrap().parse().unwrap());
    let script = sandbox.read("scripts/typed.luau");
    let marked = script.lines().zip(1..).filter(|(line, _)| line.ends_with("-- wrong"));
    let marked: BTreeSet<usize> = marked.map(|(_, number)| number).collect();
    assert_eq!(BTreeSet::from_iter(rejected), marked, "{}", run.stdout);
}
