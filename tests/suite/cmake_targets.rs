//! Each kind of CMake target, in several configurations, and installed.

use mirrorc_tests::cmake::{BUILD, Build, SDK, SOURCE, source};
use mirrorc_tests::{Runnable, Sandbox};
use std::fs;

const TYPES: &str =
    "EBus:\nFBody: bSelected At\nFHero: Voice\nFPoint: X\nFSecret:\nFSound: Volume\n";

#[test]
fn editor_and_game_differ_in_members_and_metadata_and_never_rewrite_each_other() {
    let build = Build::of("tests/fixtures/kinds");
    let mut configure = build.configure("Ninja Multi-Config");
    configure.args(["-DCMAKE_CONFIGURATION_TYPES=Editor;Game", "-DCMAKE_UNITY_BUILD=ON"]);
    for flags in ["CXX", "EXE_LINKER", "SHARED_LINKER"] {
        configure.args(["EDITOR", "GAME"].map(|config| format!("-DCMAKE_{flags}_FLAGS_{config}=")));
    }
    configure.run().success();
    for config in ["Editor", "Game"] {
        build.make(&["--config", config]).success();
    }
    for config in ["Editor", "Game"] {
        assert_eq!(build.written(&["--config", config]), [""; 0], "{config}");
    }
    assert_eq!(build.output("game/Editor/Game"), TYPES);
    assert_eq!(build.output("game/Game/Game"), TYPES.replace(" bSelected", ""));

    let (editor, game) = (build.strings("game/Editor/Game"), build.strings("game/Game/Game"));
    // The runtime holds the names of the built-in specifiers, to check those of scripts' classes.
    let stripped = "A place in the plane.|Where it stands.|What plays all the time.|Makes it heard.|\
                    Geometry|Playback|Gizmo|speaker";
    let has = |strings: &str, text: &str| strings.lines().any(|line| line.ends_with(text));
    for text in stripped.split('|') {
        assert!(has(&editor, text) && !has(&game, text), "{text}");
    }
    assert!(has(&game, "metres"), "the project keeps `Units`");
}

#[test]
fn a_game_reflects_against_an_installed_engine_that_has_been_moved() {
    let build = Build::of("tests/fixtures/kinds");
    let sandbox = &build.0;
    build.configure("Ninja").arg("-DBUILD_SHARED_LIBS=ON").run().success();
    build.make(&["--target", "Core", "Audio"]).success();
    sandbox.command("cmake").args(["--install", BUILD, "--prefix", "staged"]).run().success();
    let rename = |from: &str, to: &str| fs::rename(sandbox.path(from), sandbox.path(to)).unwrap();
    rename("staged", "the engine");
    let needed = sandbox.command("ldd").arg("the engine/lib/libCore.so").run();
    assert!(needed.success().stdout.contains("the engine/lib/libmirrorc_runtime_shared.so"));
    rename(&source("game"), "game");
    for folder in [SOURCE, BUILD] {
        fs::remove_dir_all(sandbox.path(folder)).unwrap();
    }
    rename("game", SOURCE);

    let prefixes =
        format!("-DCMAKE_PREFIX_PATH={};{}", sandbox.path(SDK), sandbox.path("the engine"));
    let strict = "-DMIRRORC_ARGS=--deny-warnings";
    build.configure("Unix Makefiles").args([&prefixes, strict]).run().success();
    build.make(&[]).success();
    assert_eq!(build.output("Game"), TYPES);
    assert_eq!(build.written(&[]), [""; 0]);
}

#[test]
fn the_package_answers_only_to_its_own_minor_version() {
    let build = Build::with_lists("find_package(mirrorc ${WANTED} CONFIG REQUIRED)");
    let [major, minor] = [0, 1].map(|index| -> u32 {
        let printed = build.0.mirrorc(&["--version"]).run().stdout;
        printed["mirrorc ".len()..].split('.').nth(index).unwrap().parse().unwrap()
    });
    for (wanted, status) in [
        (format!("{major}.{minor}"), 0),
        (format!("0.0...{}", major + 1), 0),
        (format!("{major}.{}", minor + 1), 1),
        (format!("{major}.{minor}.999"), 1),
        ("0.0.1".to_owned(), 1),
    ] {
        build.configure("Ninja").arg(format!("-DWANTED={wanted}")).run().exits(status);
    }
}

#[test]
fn both_profiles_have_the_same_bindings() {
    let sandbox = Sandbox::copy_of("tests/fixtures/engine");
    let code = |profile: &str| -> Vec<String> {
        let generate = ["generate", "--emit", "csharp,luau", "--profile", profile];
        sandbox.mirrorc(&generate).run().success();
        let tree = sandbox.tree("intermediates");
        let is_binding =
            |name: &str| [".cs", ".thunks.cpp", ".d.luau"].iter().any(|it| name.ends_with(it));
        let texts = tree.files().filter(|(name, _)| is_binding(name));
        let lines = texts.flat_map(|(_, bytes)| str::from_utf8(bytes).unwrap().lines());
        let is_comment = |line: &&str| ["///", "--"].iter().any(|it| line.trim().starts_with(it));
        lines.filter(|line| !is_comment(line) && !line.is_empty()).map(str::to_owned).collect()
    };
    let editor = code("editor");
    assert!(editor.iter().any(|line| line.contains("class FHealth")));
    assert_eq!(code("shipping"), editor);
}

#[test]
fn a_toolchain_file_for_clang_cl_gives_the_parse_its_machine_and_options() {
    let build = Build::with_lists(
        "add_library(A OBJECT a.cpp)\nmirrorc_reflect(A SHARDS 1)\n\
         target_compile_options(A PRIVATE /Zp2 /DWIDE=long)\ntarget_compile_features(A PRIVATE cxx_std_20)",
    );
    let sandbox = &build.0;
    // There is no Windows SDK here, so only libraries can be linked.
    sandbox.write("lib", "#!/bin/sh\nexec lld-link-19 /lib \"$@\"\n");
    sandbox.command("chmod").args(["+x", "lib"]).run().success();
    sandbox.write(
        "msvc.cmake",
        "set(CMAKE_SYSTEM_NAME Windows)\nset(CMAKE_CXX_COMPILER clang-cl-19)\n\
         set(CMAKE_CXX_COMPILER_TARGET i686-pc-windows-msvc)\nset(CMAKE_AR ${CMAKE_CURRENT_LIST_DIR}/lib)\n\
         set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)",
    );
    let checked = "static_assert(_DEBUG && _DLL && __cplusplus == 202002 && sizeof(FA) == 10);";
    let header = "#pragma once\n#include <mirrorc/markers.h>\n#include \"A.generated.h\"\n\
                  REFLECT() struct FA { GENERATED_BODY() char A; PROPERTY() WIDE B; void* C; };";
    sandbox.write(&source("A.h"), format!("{header}\n{checked}"));
    sandbox.write(&source("a.cpp"), "#include \"A.h\"");
    let mut configure = build.configure("Ninja");
    configure.args([
        "--toolchain",
        sandbox.path("msvc.cmake").as_str(),
        "-DCMAKE_BUILD_TYPE=Debug",
    ]);
    configure.arg("-DMIRRORC_ARGS=--strict-parse").run().success();
    build.make(&["--target", "CMakeFiles/A.dir/a.cpp.obj"]).success();
    let project = format!("{BUILD}/mirrorc-project/mirrorc.toml");
    assert_eq!(
        sandbox.mirrorc(&["model", &project]).run().model().property("FA", "B")["offset"],
        2
    );
}

#[test]
fn the_count_of_shards_follows_the_marked_headers_of_a_target() {
    let build = Build::with_lists(
        "add_library(A STATIC a.cpp)\nmirrorc_reflect(A EXCLUDE old)\n\
         target_include_directories(A PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)",
    );
    let sandbox = &build.0;
    sandbox.write(&source("a.cpp"), "");
    let shards_with = |marked: usize| {
        for number in 0..marked {
            for folder in ["include/deep", "old"] {
                sandbox.bare_header(&source(&format!("{folder}/Marked{number}.h")), "");
            }
            sandbox.write(&source(&format!("include/Plain{number}.h")), "#pragma once\n");
        }
        build.configure("Ninja").run().success();
        let rules = sandbox.read(&format!("{BUILD}/build.ninja"));
        (0..).take_while(|index| rules.contains(&format!("ReflectionUnity_{index}.gen"))).count()
    };
    assert_eq!([3, 17, 40].map(shards_with), [1, 2, 4]);
}

#[test]
fn one_ninja_build_brings_the_users_of_a_modules_own_headers_up_to_date() {
    let build = Build::with_lists(
        "add_library(A STATIC a.cpp)\nmirrorc_reflect(A CSHARP)\n\
         add_library(Users OBJECT types.cpp functions.cpp)\ntarget_link_libraries(Users A)\n\
         target_include_directories(A PUBLIC .)\nset(MIRRORC_JSON OFF)",
    );
    let sandbox = &build.0;
    sandbox.write(&source("a.cpp"), "").write(&source("types.cpp"), "#include \"A.types.h\"\n");
    sandbox.write(&source("functions.cpp"), "#include \"A.capi.h\"\n");
    sandbox.bare_header(&source("First.h"), "REFLECT() struct FFirst { GENERATED_BODY() };");
    build.configure("Ninja").run().success();
    let make_users = || build.make(&["--target", "Users"]).success().stdout.clone();
    make_users();

    sandbox.bare_header(&source("Second.h"), "REFLECT() struct FSecond { GENERATED_BODY() };");
    let steps = make_users();
    assert!(steps.contains("types.cpp.o") && steps.contains("functions.cpp.o"), "{steps}");
    assert!(make_users().contains("no work to do"));
}
