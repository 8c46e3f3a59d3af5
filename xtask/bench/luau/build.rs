//! Generates the bindings with `MIRRORC_EXECUTABLE`, and compiles them for the Luau that mlua has.

use std::{env, error::Error, path::Path, process::Command};

fn output(command: &mut Command) -> Result<Vec<u8>, Box<dyn Error>> {
    let output = command.output()?;
    let problem = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() { Ok(output.stdout) } else { Err(problem.into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mirrorc, out) = (env::var("MIRRORC_EXECUTABLE")?, env::var("OUT_DIR")?);
    println!("cargo:rerun-if-changed={mirrorc}\ncargo:rerun-if-changed=cpp");
    println!("cargo:rerun-if-env-changed=MIRRORC_EXECUTABLE");
    output(Command::new(&mirrorc).args(["sdk", &out]))?;
    output(Command::new(&mirrorc).args([
        "generate",
        "cpp/mirrorc.toml",
        "--no-cache",
        "--out",
        &out,
    ]))?;

    let metadata =
        output(Command::new(env::var("CARGO")?).args(["metadata", "--format-version=1"]))?;
    let metadata: serde_json::Value = serde_json::from_slice(&metadata)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let manifest =
        packages.find(|it| it["name"] == "luau0-src").and_then(|it| it["manifest_path"].as_str());
    let luau = Path::new(manifest.ok_or("mlua does not use luau0-src")?).with_file_name("luau");

    let sources = [
        "src/runtime.cpp",
        "src/archive.cpp",
        "luau/binder.cpp",
        "Reflection/Bench/ReflectionUnity_0.gen.cpp",
        "Luau/Bench/LuauUnity_0.gen.cpp",
    ];
    let mut build = cc::Build::new();
    build.cpp(true).std("c++20").include("cpp").files([
        "cpp/hosts.cpp",
        "cpp/hooks.cpp",
        "cpp/gameplay.cpp",
        "cpp/gameplay_by_hand.cpp",
        "cpp/entities.cpp",
        "cpp/reload.cpp",
        "cpp/Counter.cpp",
    ]);
    build.include(env::var("MIRRORC_ENTT_INCLUDE")?);
    build.files(sources.map(|source| Path::new(&out).join(source)));
    build
        .includes(["include", "Reflection/Bench", "Luau/Bench"].map(|it| Path::new(&out).join(it)));
    build.includes(["VM", "Compiler", "CodeGen"].map(|it| luau.join(it).join("include")));
    for api in ["LUA_API", "LUACODE_API", "LUACODEGEN_API"] {
        build.define(api, "extern \"C\"");
    }
    // mlua builds Luau with this value, and the index of the registry depends on it.
    build.define("LUAI_MAXCSTACK", "1000000").compile("hosts");
    Ok(())
}
