//! Saving, loading and patching: the checks in `tests/fixtures/archive`.

use mirrorc_tests::{CLANG, GCC, Sandbox, repository};
use std::fs;

const CHECKS: [&str; 10] = [
    "checks/main.cpp",
    "checks/binary.cpp",
    "checks/format.cpp",
    "checks/graphs.cpp",
    "checks/numbers.cpp",
    "checks/objects.cpp",
    "checks/own_format.cpp",
    "checks/patches.cpp",
    "checks/random.cpp",
    "checks/whole.cpp",
];

fn check(compiler: &'static str, flags: &[&str]) {
    let sandbox = Sandbox::copy_of("tests/fixtures/archive");
    sandbox.copy("tests/fixtures/runtime/checks", "checks");
    for header in ["Engine.h", "EngineAdaptors.h"] {
        let shared = repository().join("tests/fixtures/runtime/game").join(header);
        sandbox.write(&format!("src/{header}"), fs::read(shared).unwrap());
    }
    sandbox.generate().success();
    let run = sandbox.cxx(compiler).flags(flags.iter().copied()).json().run(&CHECKS);

    let written: usize = CHECKS.iter().map(|it| sandbox.read(it).matches("\nTEST(").count()).sum();
    assert_eq!(run.success().stdout, format!("{written} tests\n"));
}

#[test]
fn works_under_gcc_as_cpp17_without_rtti_or_exceptions() {
    check(GCC, &["-std=c++17", "-fno-rtti", "-fno-exceptions"]);
}

#[test]
fn works_under_clang_as_cpp20_with_no_memory_error_or_undefined_behaviour() {
    check(CLANG, &["-Wpedantic", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]);
}

/// GCC finds most of its warnings only while it optimises.
#[test]
fn builds_without_warnings_under_gcc_as_cpp20_optimised() {
    let flags = ["-O2", "-Wpedantic", "-Wshadow", "-Wconversion"];
    let objects = Sandbox::new().cxx(GCC).flags(flags).json().runtime();
    assert!(objects.iter().any(|object| object.ends_with("json.o")));
}
