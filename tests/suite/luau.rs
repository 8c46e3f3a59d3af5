//! The Luau bindings, on the real VM and under the real type checker.

use mirrorc_tests::{CLANG, GCC, Runnable, Sandbox, luau};
use rayon::prelude::*;
use std::fmt::Write;

const SANITIZED: [&str; 3] =
    ["-Wpedantic", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

const SAMPLE_SOURCES: [&str; 4] =
    ["core/World.cpp", "game/Health.cpp", "game/Level.cpp", "scripting/Stage.cpp"];

/// The fixture beside the sample engine.
fn generated() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::copy_of("examples/engine");
    sandbox.copy("tests/fixtures/luau", ".").mirrorc(&["sdk", "../sdk"]).run().success();
    let run = sandbox.generate();
    let warnings = run.success().diagnostics().into_iter().map(|it| it.message).collect();
    (sandbox, warnings)
}

/// Luau that gives the path and the members' names of each class that needs no care from a caller.
fn fuzz_targets(sandbox: &Sandbox) -> String {
    let run = sandbox.mirrorc(&["model"]).run();
    let model: serde_json::Value = serde_json::from_str(&run.success().stdout).unwrap();
    let mut text = "return {\n".to_owned();
    let types = model["types"].as_array().unwrap().iter();
    for def in types.filter(|it| it["kind"] != "enum" && it["metadata"]["Category"] != "Unsafe") {
        let members = ["properties", "functions"].map(|key| def[key].as_array().unwrap());
        let names: String =
            members.into_iter().flatten().map(|it| format!("{}, ", it["name"])).collect();
        writeln!(text, "{{ path = {}, {names}\"Dispose\" }},", def["name"]).unwrap();
    }
    text + "}\n"
}

#[test]
fn scripts_run_interpreted_and_native_with_either_way_of_unwinding() {
    let (sandbox, _) = generated();
    sandbox.write("scripts/targets.luau", fuzz_targets(&sandbox));
    let cxx = sandbox.cxx(CLANG).flags(SANITIZED);
    let includes = luau::include_dirs().into_iter().map(|dir| format!("-isystem{dir}"));
    let with_luau = cxx.clone().flags(includes).flags(["-I../sdk/include"]);

    let bindings = ["Scripting/LuauUnity_0", "Cases/LuauUnity_0"];
    let bindings = bindings.map(|name| format!("intermediates/Luau/{name}.gen.cpp"));
    let sources = ["../sdk/luau/binder.cpp", "main.cpp", &bindings[0], &bindings[1]];
    let mut sources: Vec<_> =
        sources.iter().chain(&SAMPLE_SOURCES).map(|it| sandbox.path(it)).collect();
    sources.extend(["Core", "Game", "Scripting", "Cases"].iter().flat_map(|it| cxx.shards(it)));
    let objects = with_luau.objects(&sources);

    [false, true].into_par_iter().for_each(|longjmp| {
        let program = sandbox.path(if longjmp { "../longjmp" } else { "../exceptions" });
        let mut link = cxx.command();
        link.args(&objects)
            .args(cxx.runtime())
            .args(luau::objects(&["-fsanitize=address"], longjmp));
        link.arg("-o").arg(&program).run().success();
        let run = sandbox.command(program).run();
        assert_eq!(run.success().stdout, "interpreted\nnative\nno tags\none tag, host's atoms\n");
    });

    let lean = ["-std=c++17", "-fno-exceptions", "-fno-rtti", "-fsyntax-only", "-I../sdk/include"];
    let mut gcc = sandbox.cxx(GCC).flags(lean).command();
    gcc.args(luau::include_dirs().iter().map(|dir| format!("-isystem{dir}")));
    gcc.args(["../sdk/luau/binder.cpp", &bindings[1]]).run().success();
}

#[test]
fn the_checker_accepts_right_scripts_and_rejects_each_wrong_line() {
    let (sandbox, _) = generated();
    let check = |script| {
        let mut checker = sandbox.command(luau::checker());
        checker.args(["intermediates/Luau/Bindings.d.luau", script]).run()
    };
    check("scripting/luau/FireWalker.luau").success();
    check("scripts/typed.luau").success();

    let run = check("scripts/wrong.luau");
    let mut rejected: Vec<usize> =
        run.stdout.lines().map(|line| line.split(':').nth(1).unwrap().parse().unwrap()).collect();
    rejected.sort_unstable();
    rejected.dedup();
    let wrong = sandbox.read("scripts/wrong.luau");
    let marked = wrong.lines().zip(1..).filter(|(line, _)| line.ends_with("-- wrong"));
    assert_eq!(rejected, marked.map(|(_, number)| number).collect::<Vec<_>>(), "{}", run.stdout);
}

#[test]
fn what_is_left_out_is_warned_of_and_noted_in_the_definitions() {
    let (sandbox, warnings) = generated();
    let definitions = sandbox.read("intermediates/Luau/Bindings.d.luau");
    let expected = [
        "`Cases::FOdd::operator[]` is left out of Luau: Luau has no such operator",
        "`Cases::FOdd::Typo` is left out of Luau: `ScriptNullable` names `Wheal`, which is no \
         pointer that it takes",
    ];
    assert_eq!(warnings, expected);
    assert!(expected.iter().all(|it| definitions.contains(&format!("-- {it}\n"))));
    assert!(definitions.contains("    --- Hit points when unharmed.\n    Max: number\n"));
    assert!(!definitions.contains("Secret"));

    sandbox.edit("mirrorc.toml", "\"Scripting\", \"Cases\"", "\"Scripts\"");
    assert_eq!(sandbox.generate().diagnostics()[0].message, "there is no module `Scripts`");
}

#[test]
fn the_command_line_can_ask_for_luau_and_a_run_without_it_sweeps_it_away() {
    let sandbox = Sandbox::new();
    sandbox.header("src/Door.h", "REFLECT() struct FDoor { GENERATED_BODY() };");
    sandbox.mirrorc(&["generate", "--emit", "luau"]).run().success();
    assert!(sandbox.read("intermediates/Luau/Bindings.d.luau").contains("extern type FDoor"));
    sandbox.generate().success();
    for file in ["Bindings.d.luau", "luau-lsp.jsonc", "Game/LuauUnity_0.gen.cpp"] {
        assert!(!sandbox.path("intermediates/Luau").join(file).exists(), "{file}");
    }
}
