//! C# classes with fields, and their reloading: `tests/fixtures/script-classes-csharp`.

use mirrorc_tests::cmake::{BUILD, Build, source};
use mirrorc_tests::{Runnable, repository};
use std::fs;

/// Builds a target with the environment that .NET needs, and keeps the scripts as `<version>.dll`.
fn build_version(build: &Build, target: &str, version: &str) {
    let sandbox = &build.0;
    let mut make = sandbox.command_with_dotnet("cmake");
    make.args(["--build", BUILD, "--target", target]).run().success();
    let assembly = fs::read(sandbox.path(BUILD).join("Scripts/bin/Scripts.dll")).unwrap();
    sandbox.write(&format!("{version}.dll"), assembly);
}

#[test]
fn classes_are_types_and_reload_with_their_fields() {
    let build = Build::of("tests/fixtures/script-classes-csharp");
    let sandbox = &build.0;
    for file in ["main.cpp", "check.h"] {
        let shared = repository().join("tests/fixtures/runtime/checks").join(file);
        sandbox.write(&source(file), fs::read(shared).unwrap());
    }
    let mut configure = build.configure("Ninja");
    configure.args(["-DMIRRORC_JSON=ON", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"]);
    configure.run().success();

    build_version(&build, "Game", "first");
    for version in ["second", "mistakes"] {
        let scripts = sandbox.read(&source(&format!("{version}/Scripts.cs")));
        sandbox.write(&source("scripts/Scripts.cs"), scripts);
        build_version(&build, "Scripts", version);
    }

    let written = sandbox.read(&source("checks.cpp")).matches("\nTEST(").count();
    // The JIT's later tiers would take more memory for the first few hundred reloads.
    let mut game = sandbox.command(sandbox.path(BUILD).join("Game"));
    let run = game.env("DOTNET_TieredCompilation", "0").run();
    assert_eq!(run.success().stdout, format!("{written} tests\n"));
}
