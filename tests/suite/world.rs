//! Worlds of entities: the interface, EnTT, saving, duplicating and prefabs.

use mirrorc_tests::{CLANG, Runnable, Sandbox, conda};

const CHECKS: [&str; 5] = [
    "checks/main.cpp",
    "checks/editing.cpp",
    "checks/own_world.cpp",
    "checks/pools.cpp",
    "checks/saving.cpp",
];

#[test]
fn works_with_no_memory_error_or_undefined_behaviour() {
    let sandbox = Sandbox::copy_of("tests/fixtures/world");
    for file in ["main.cpp", "check.h"] {
        let shared = mirrorc_tests::repository().join("tests/fixtures/runtime/checks").join(file);
        sandbox.write(&format!("checks/{file}"), std::fs::read(shared).unwrap());
    }
    let entt = conda::environment(&["entt=3.16"]).join("include");
    std::os::unix::fs::symlink(entt, sandbox.path("entt")).unwrap();
    sandbox.generate().success();

    let flags = ["-Wpedantic", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
    let run = sandbox.cxx(CLANG).flags(flags).json().run(&CHECKS);
    let written: usize = CHECKS.iter().map(|it| sandbox.read(it).matches("\nTEST(").count()).sum();
    assert_eq!(run.success().stdout, format!("{written} tests\n"));
}

#[test]
fn the_command_prints_a_binary_world_as_its_json() {
    let sandbox = Sandbox::copy_of("tests/fixtures/world/saved");
    let run = sandbox.mirrorc(&["to-json", "world.v1.bin"]).run();
    assert_eq!(run.success().stdout, sandbox.read("world.v1.json"));
}
