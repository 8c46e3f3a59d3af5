//! Other systems, as far as Linux can stand in for them.

use mirrorc_tests::cmake::{BUILD, Build, SDK, source};
use mirrorc_tests::{MINGW, Runnable, executable, repository};
use std::process::Command;

#[test]
fn the_sample_runs_under_wine_as_two_dlls_without_auto_import() {
    let build = Build::of("examples/engine");
    let sandbox = &build.0;
    // MinGW's own libstdc++ cannot be a DLL without auto-import.
    let link = "-Wl,--disable-auto-import -static-libstdc++ -static-libgcc";
    let toolchain = format!(
        "set(CMAKE_SYSTEM_NAME Windows)\nset(CMAKE_CXX_COMPILER {MINGW})\n\
         set(CMAKE_CXX_FLAGS_INIT \"-Wall -Wextra -Werror\")\n\
         set(CMAKE_EXE_LINKER_FLAGS_INIT \"{link}\")\n\
         set(CMAKE_SHARED_LINKER_FLAGS_INIT \"{link}\")\n"
    );
    sandbox.write("mingw.cmake", toolchain);
    let lists = source("CMakeLists.txt");
    sandbox.edit(&lists, "GAME_API", "GAME_API CSHARP");
    let disk = "#include <windows.h>\nREFLECT() struct FDisk { GENERATED_BODY() PROPERTY() long A; PROPERTY() WCHAR B; };";
    sandbox.header(&source("game/Disk.h"), disk);

    let mut configure = build.configure("Ninja");
    configure.args(["--toolchain", sandbox.path("mingw.cmake").as_str(), "-DBUILD_SHARED_LIBS=ON"]);
    configure.arg(format!("-Dmirrorc_DIR={}", sandbox.path(SDK))).arg("-DMIRRORC_JSON=ON");
    configure.arg("-DMIRRORC_ARGS=--deny-warnings;--strict-parse").run().success();
    build.make(&[]).success();

    let project = format!("{BUILD}/mirrorc-project/mirrorc.toml");
    let model = sandbox.mirrorc(&["model", &project]).run().model();
    assert_eq!(["A", "B"].map(|it| &model.property("FDisk", it)["type"]["kind"]), ["i32", "u16"]);
    let strings = build.strings("sample.exe");
    for library in ["libCore.dll", "libGame.dll", "libmirrorc_runtime_shared.dll"] {
        assert!(strings.lines().any(|line| line == library), "{library}");
    }
    let run = sandbox.wine(&format!("{BUILD}/sample.exe"), &[]);
    assert_eq!(run.success().stdout, include_str!("../fixtures/sample/expected.txt"));
}

/// With the oldest Rust that the crates allow. Linking would need each system's own libraries.
#[test]
fn the_rust_compiles_for_windows_and_macos() {
    let targets = ["x86_64-pc-windows-msvc", "x86_64-apple-darwin"];
    let version = env!("CARGO_PKG_RUST_VERSION");
    let folder = executable().ancestors().nth(2).unwrap().join(format!("tmp/rust-{version}"));
    let host = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    if !folder.join("bin/cargo").exists() {
        let libraries =
            targets.iter().copied().chain([&*host]).map(|it| format!("rust-std-{it}={version}"));
        let mut install = Command::new("micromamba");
        install.args([
            "create",
            "--yes",
            "--no-deps",
            "--override-channels",
            "--channel=conda-forge",
        ]);
        install.arg(format!("--prefix={folder}")).arg(format!("rust={version}")).args(libraries);
        install.run().success();
    }
    let mut check = Command::new(folder.join("bin/cargo"));
    check.args(["check", "--locked", "--package=mirrorc"]).current_dir(repository());
    check.env("RUSTC", folder.join("bin/rustc")).env("CARGO_TARGET_DIR", folder.join("target"));
    // BLAKE3 and mimalloc would build their C, for which there is no compiler here.
    check.env("CARGO_FEATURE_PURE", "1");
    for target in targets {
        check.args(["--target", target, &format!("--config=target.{target}.mimalloc.unbuilt=''")]);
    }
    let run = check.run();
    assert!(!run.success().stderr.contains("warning: `mirrorc"), "{}", run.stderr);
}
