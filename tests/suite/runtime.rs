//! The checks in `tests/fixtures/runtime`, under each compiler, standard and sanitizer.

use mirrorc_tests::{CLANG, GCC, Runnable, Sandbox};
use serde_json::Value;

const CHECKS: [&str; 6] = [
    "checks/main.cpp",
    "checks/calls.cpp",
    "checks/containers.cpp",
    "checks/manual.cpp",
    "checks/properties.cpp",
    "checks/types.cpp",
];

fn check(compiler: &'static str, flags: &[&str]) {
    let sandbox = Sandbox::copy_of("tests/fixtures/runtime");
    // The standard library decides the layout, so mirrorc must see the same one.
    let library = flags.iter().filter(|flag| flag.starts_with("-stdlib"));
    let mirrorc = |command| sandbox.mirrorc(&[command, "--"]).args(library.clone()).run();
    mirrorc("generate").success();
    let program = sandbox.cxx(compiler).flags(flags.iter().copied()).build(&CHECKS);

    let written: usize = CHECKS.iter().map(|it| sandbox.read(it).matches("\nTEST(").count()).sum();
    let needing_exceptions = usize::from(flags.contains(&"-fno-exceptions"));
    let run = sandbox.command(&program).run();
    assert_eq!(run.success().stdout, format!("{} tests\n", written - needing_exceptions));

    let compiled = sandbox.command(&program).arg("layout").run();
    let mut compiled: Vec<_> = compiled.success().stdout.lines().collect();
    compiled.sort_unstable();
    assert_eq!(compiled, layout_of(&mirrorc("model").model().0));
}

/// The sorted lines that the program prints, as the model predicts them.
fn layout_of(model: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let mut lines = Vec::new();
    for ty in model["types"].as_array().unwrap() {
        let owner = text(&ty["name"]);
        lines.push(format!("{owner} {} {}", ty["size"], ty["align"]));
        for property in ty["properties"].as_array().unwrap() {
            let (name, kind) = (text(&property["name"]), text(&property["type"]["kind"]));
            let first_bit = property["first_bit"].as_u64().unwrap_or(0);
            let bit = 8 * property["offset"].as_u64().unwrap() + first_bit;
            lines.push(format!("{owner}.{name} {bit} {kind}"));
        }
    }
    lines.sort_unstable();
    lines
}

#[test]
fn works_under_gcc_as_cpp17_without_rtti_or_exceptions() {
    check(GCC, &["-std=c++17", "-fno-rtti", "-fno-exceptions"]);
}

/// GCC finds most of its warnings only while it optimises.
#[test]
fn works_under_gcc_as_cpp20_optimised() {
    check(GCC, &["-O2", "-Wpedantic", "-Wshadow", "-Wconversion"]);
}

#[test]
fn works_under_clang_as_cpp17_without_rtti_or_exceptions_and_has_no_data_race() {
    check(CLANG, &["-std=c++17", "-fno-rtti", "-fno-exceptions", "-fsanitize=thread"]);
}

#[test]
fn works_under_clang_as_cpp20_on_libcxx_with_no_memory_error_or_undefined_behaviour() {
    check(
        CLANG,
        &[
            "-stdlib=libc++",
            "-Wpedantic",
            "-fsanitize=address,undefined",
            "-fno-sanitize-recover=all",
        ],
    );
}
