//! The sample that has an object system of its own.

use mirrorc_tests::cmake::{BUILD, Build, source};
use mirrorc_tests::{Runnable, Sandbox, luau};
use std::fs::File;

/// The knight hits for 35, and the goblin, once it is hurt, for twice 10.
const DUEL: &str =
    "Arena::Goblin Temper=Angry Name=Snag Health=65\nArena::Fighter Name=Nobody Health=80\n";

#[test]
fn cpp_luau_and_csharp_fight_one_duel_on_the_engines_own_classes() {
    let sandbox = Sandbox::copy_of("examples/own-runtime");
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    sandbox.write_nuget_config("nuget.config");
    let mut configure = sandbox.command("cmake");
    configure.args(["-B", "build", "-G", "Ninja", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"]);
    configure.args(["-DSAMPLE_CSHARP=ON", "-DSAMPLE_LUAU=ON"]);
    configure.arg(format!("-Dmirrorc_DIR={}", sandbox.path("../sdk")));
    configure.arg(format!("-DLUAU_INCLUDE_DIRS={}", luau::include_dirs().join(";")));
    configure.arg(format!("-DLUAU_LIBRARIES={}", luau::objects(&[], false).join(";")));
    configure.arg("-DMIRRORC_ARGS=--deny-warnings;--strict-parse").run().success();
    let mut build = sandbox.command_with_dotnet("cmake");
    build.args(["--build", "build"]).run().success();

    let cpp = sandbox.command(sandbox.path("build/duel")).run();
    let class = "Arena::Goblin < Arena::Fighter: Hits \"twice as hard\" once it is hurt.";
    assert_eq!(cpp.success().stdout, format!("{class}\n{DUEL}"));
    let script = File::open(sandbox.path("luau/duel.luau")).unwrap();
    assert_eq!(
        sandbox.command(sandbox.path("build/duel_luau")).stdin(script).run().success().stdout,
        DUEL
    );
    assert_eq!(sandbox.dotnet().arg("build/Duel.dll").run().success().stdout, DUEL);
    assert!(sandbox.read("build/intermediates/Reference/README.md").contains("# Ember"));
}

#[test]
fn without_bindings_no_runtime_is_built_and_a_build_follows_the_templates() {
    let build = Build::of("examples/own-runtime");
    build.0.edit(&source("mirrorc.toml"), "\"pack\", ", "");
    build.0.edit(
        &source("CMakeLists.txt"),
        "CONFIG mirrorc.toml",
        "CONFIG mirrorc.toml PACKS pack",
    );
    build.configure("Ninja").run().success();
    assert!(!build.written(&[]).contains(&"runtime.cpp.o".to_owned()));
    assert!(build.output("duel").ends_with(DUEL));
    assert!(!build.strings("libArena.so").contains("mirrorc_"));

    build.0.edit(
        &source("pack/classes.cpp.jinja"),
        "enumerator.name | c_string",
        "enumerator.name | upper | c_string",
    );
    let objects: Vec<_> = build.written(&[]).into_iter().filter(|it| it.ends_with(".o")).collect();
    assert_eq!(objects, ["ReflectionUnity_0.gen.cpp.o"]);
    assert!(build.output("duel").contains("Temper=ANGRY"));
    assert_eq!(build.written(&[]), [""; 0]);
    assert!(build.0.path(BUILD).join("intermediates/Reference/README.md").exists());
}
