//! Other compilers and macOS, as far as Linux can stand in for them.

use mirrorc_tests::cmake::{BUILD, Build, SDK, source};
use mirrorc_tests::{Runnable, conda, luau, repository};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const WARNINGS: &str = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror";

/// Luau's bindings and the binder are compiled too, but not linked.
fn builds_and_runs_in_each_standard(compiler: &str) {
    for standard in [17, 20, 23, 26] {
        let build = Build::of("tests/fixtures/engine");
        // Debian's CMake knows no C++26.
        let cmake = conda::environment(&["cmake=4"]).join("bin/cmake");
        let mut configure = build.0.command(&cmake);
        configure.args(build.configure("Ninja").get_args());
        configure.args([WARNINGS, "-DMIRRORC_JSON=ON", "-DMIRRORC_ARGS=--deny-warnings"]);
        configure.arg(format!("-DCMAKE_CXX_COMPILER={compiler}"));
        configure.arg(format!("-DCMAKE_CXX_STANDARD={standard}"));
        configure.args([
            "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
            "-DSAMPLE_LUAU=ON",
            "-DLUAU_LIBRARIES=m",
        ]);
        configure.arg(format!("-DLUAU_INCLUDE_DIRS={}", luau::include_dirs().join(";")));
        configure.run().success();
        build.make(&["--target", "sample", "Scripting"]).success();
        let expected = include_str!("../fixtures/engine/expected.txt");
        assert_eq!(build.output("sample"), expected, "C++{standard}");
    }
}

#[test]
fn the_sample_runs_from_the_newest_gcc_as_cpp17_to_cpp26() {
    builds_and_runs_in_each_standard(conda::environment(&["gxx=16"]).join("bin/g++").as_str());
}

#[test]
fn the_sample_runs_from_the_newest_clang_as_cpp17_to_cpp26() {
    let folder = conda::environment(&["clangxx=23"]);
    builds_and_runs_in_each_standard(folder.join("bin/clang++").as_str());
}

/// Zig's linker lacks two of Apple's options: for a bundle, and to hide all but a game's table.
const ADAPT_OPTIONS: &str = r#"for word; do
    shift
    case $word in
        -Xlinker | -exported_symbol | _mirrorc_game_table) ;;
        -bundle) set -- "$@" -shared ;;
        *) set -- "$@" "$word" ;;
    esac
done"#;

/// Configures and builds for macOS 11 with zig, which has Apple's C headers and libc++.
fn link_for_mac(build: &Build, machine: &str, options: &[&str]) {
    let zig = conda::environment(&["zig=0.15"]).join("bin/zig");
    let mut configure = build.configure("Ninja");
    for (language, command) in [("C", "cc"), ("CXX", "c++")] {
        let wrapper = format!("zig-{command}");
        build.0.write(
            &wrapper,
            format!("#!/bin/sh\n{ADAPT_OPTIONS}\nexec '{zig}' {command} \"$@\"\n"),
        );
        fs::set_permissions(build.0.path(&wrapper), Permissions::from_mode(0o755)).unwrap();
        configure.arg(format!("-DCMAKE_{language}_COMPILER={}", build.0.path(&wrapper)));
        configure.arg(format!("-DCMAKE_{language}_COMPILER_TARGET={machine}-macos.11.0"));
    }
    // CMake cannot tell zig's own folders and macros, so the parse is told of them.
    let mut ask = build.0.write("empty.cpp", "").command(&zig);
    let asked =
        ask.args(["c++", "-v", "-E", "empty.cpp", &format!("--target={machine}-macos")]).run();
    let words: Vec<_> = asked.success().stderr.split_whitespace().collect();
    let pairs = words.windows(2).filter(|pair| ["-isystem", "-D"].contains(&pair[0]));
    let flags: Vec<_> = pairs.map(|pair| pair.concat()).collect();
    configure.arg(format!("-DMIRRORC_CLANG_ARGS={}", flags.join(";")));
    configure.arg("-DCMAKE_SYSTEM_NAME=Darwin").arg(format!("-Dmirrorc_DIR={}", build.0.path(SDK)));
    configure
        .args([WARNINGS, "-DMIRRORC_JSON=ON", "-DMIRRORC_ARGS=--strict-parse"])
        .args(options)
        .run()
        .success();
    build.make(&[]).success();
}

#[test]
fn the_sample_a_game_library_and_the_loader_link_for_both_kinds_of_mac() {
    for (machine, processor) in [("aarch64", 0x0100_000c_u32), ("x86_64", 0x0100_0007)] {
        let assert_is_for_machine = |build: &Build, file: &str| {
            let bytes = fs::read(build.0.path(BUILD).join(file)).unwrap();
            assert_eq!(bytes[..8], [0xfeed_facf, processor].map(u32::to_le_bytes).concat());
        };
        let sample = Build::of("tests/fixtures/engine");
        link_for_mac(&sample, machine, &["-DBUILD_SHARED_LIBS=ON"]);
        assert_is_for_machine(&sample, "sample");

        let game = Build::with_lists(
            "add_library(Game MODULE game/Units.h)\nmirrorc_reflect(Game BRIDGE)\n\
             add_executable(Host host.cpp)\ntarget_link_libraries(Host mirrorc::loader)",
        );
        game.0.copy("tests/fixtures/bridge/game", &source("game"));
        let host = "#include <mirrorc/loader.h>\n\
                    int main() { return mirrorc::loader::own_file().empty(); }";
        game.0.write(&source("host.cpp"), host);
        link_for_mac(&game, machine, &["-DCMAKE_CXX_STANDARD=20"]);
        assert_is_for_machine(&game, "libGame.so");
        assert_is_for_machine(&game, "Host");
    }
}

/// With the oldest Rust that the crates allow. Linking would need each system's own libraries.
#[test]
fn the_rust_compiles_for_windows_and_macos() {
    let targets = ["x86_64-pc-windows-msvc", "x86_64-apple-darwin"];
    let version = env!("CARGO_PKG_RUST_VERSION");
    let host = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    let libraries = targets.into_iter().chain([host.as_str()]).map(|it| format!("rust-std-{it}"));
    let packages = libraries.chain(["rust".into()]).map(|it| format!("{it}={version}"));
    let packages: Vec<_> = ["--no-deps".to_owned()].into_iter().chain(packages).collect();
    let folder = conda::environment(&packages.iter().map(String::as_str).collect::<Vec<_>>());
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
