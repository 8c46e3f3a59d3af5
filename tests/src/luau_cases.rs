//! Builds `tests/fixtures/luau`, whose program runs the scripts beside it.

use crate::luau::Release;
use crate::{CLANG, Runnable, Sandbox};
use camino::Utf8PathBuf;
use std::fmt::Write;

/// What the program prints if every script passes in every kind of VM.
pub const PASSED: &str = "interpreted\nnative\nno tags\nfew tags, host's atoms\n";

pub const BINDINGS: &str = "intermediates/Luau/Cases/LuauUnity_0.gen.cpp";

const SANITIZED: [&str; 3] =
    ["-Wpedantic", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

const SAMPLE_SOURCES: [&str; 4] =
    ["core/World.cpp", "game/Health.cpp", "game/Level.cpp", "scripting/Stage.cpp"];

/// Copies the fixture beside the sample engine, generates, and returns the warnings too.
pub fn generated() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::copy_of("tests/fixtures/engine");
    sandbox.copy("tests/fixtures/luau", ".").mirrorc(&["sdk", "../sdk"]).run().success();
    let run = sandbox.generate();
    let warnings = run.success().diagnostics().into_iter().map(|it| it.message).collect();
    (sandbox, warnings)
}

/// Returns Luau that lists the path and the members' names of each class, except for the classes
/// in the category `Unsafe`.
fn fuzz_targets(sandbox: &Sandbox) -> String {
    let run = sandbox.mirrorc(&["model"]).run();
    let model: serde_json::Value = serde_json::from_str(&run.success().stdout).unwrap();
    let mut text = "return {\n".to_owned();
    let types = model["types"].as_array().unwrap().iter();
    for def in types.filter(|it| it["kind"] != "enum" && it["metadata"]["Category"] != "Unsafe") {
        let members = ["properties", "functions"].map(|key| def[key].as_array().unwrap());
        let names: String =
            members.into_iter().flatten().map(|it| format!("{}, ", it["name"])).collect();
        writeln!(text, "{{ path = {}, {names}\"Clone\", \"Dispose\" }},", def["name"]).unwrap();
    }
    for export in model["exports"].as_array().unwrap() {
        writeln!(text, "{{ path = {}, {} }},", export["metadata"]["Class"], export["name"])
            .unwrap();
    }
    text + "}\n"
}

/// Compiles the program with the sanitizers, and returns its objects but for Luau's.
pub fn compile(sandbox: &Sandbox, luau: &Release) -> Vec<Utf8PathBuf> {
    sandbox.write("scripts/targets.luau", fuzz_targets(sandbox));
    let sample = "intermediates/Luau/Scripting/LuauUnity_0.gen.cpp";
    let sources = [&["main.cpp", sample, BINDINGS][..], &SAMPLE_SOURCES].concat();
    compile_sources(sandbox, luau, &sources, &["Core", "Game", "Scripting", "Cases"])
}

/// Does the same for any sources, with the binder, the runtime and the tables of these modules.
pub fn compile_sources(
    sandbox: &Sandbox,
    luau: &Release,
    sources: &[&str],
    modules: &[&str],
) -> Vec<Utf8PathBuf> {
    let cxx = sandbox.cxx(CLANG).flags(SANITIZED);
    let includes = luau.include_dirs().into_iter().map(|dir| format!("-isystem{dir}"));
    let with_luau = cxx.clone().flags(includes).flags(["-I../sdk/include"]);

    let mut sources: Vec<_> =
        ["../sdk/luau/binder.cpp"].iter().chain(sources).map(|it| sandbox.path(it)).collect();
    sources.extend(modules.iter().flat_map(|it| cxx.shards(it)));
    [with_luau.objects(&sources), cxx.runtime()].concat()
}

pub fn link(
    sandbox: &Sandbox,
    objects: &[Utf8PathBuf],
    luau: &[String],
    name: &str,
) -> Utf8PathBuf {
    let program = sandbox.path(&format!("../{name}"));
    let mut link = sandbox.cxx(CLANG).flags(SANITIZED).command();
    link.args(objects).args(luau).arg("-o").arg(&program).run().success();
    program
}
