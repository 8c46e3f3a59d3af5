//! Windows, as far as MinGW, Wine and `clang-cl` can stand in for it.

use mirrorc_tests::cmake::{BUILD, Build, SDK, source};
use mirrorc_tests::{MINGW, Runnable, Sandbox, conda, luau};
use rayon::prelude::*;
use std::env;

#[test]
fn the_sample_runs_under_wine_as_two_dlls_without_auto_import() {
    let build = Build::of("tests/fixtures/engine");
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
    assert_eq!(run.success().stdout, include_str!("../fixtures/engine/expected.txt"));
}

#[test]
fn the_sample_runs_its_luau_and_its_csharp_under_wine() {
    let dotnet = conda::environment(&[
        "--no-deps",
        "--platform=win-64",
        "dotnet=10",
        "dotnet-runtime=10",
        "dotnet-sdk=10",
    ]);
    let build = Build::of("tests/fixtures/engine");
    let mut configure = build.configure("Ninja");
    configure.args(["-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"]);
    configure.arg(format!("-DCMAKE_CXX_COMPILER={MINGW}"));
    configure.args(["-DSAMPLE_CSHARP=ON", "-DSAMPLE_LUAU=ON", "-DMIRRORC_JSON=ON"]);
    configure.arg(format!("-DMIRRORC_DOTNET={}/dotnet", env::var("DOTNET_ROOT").unwrap()));
    configure.arg(format!("-DMIRRORC_DOTNET_ROOT={dotnet}/dotnet"));
    configure.arg(format!("-DLUAU_INCLUDE_DIRS={}", luau::include_dirs().join(";")));
    configure.arg(format!("-DLUAU_LIBRARIES={}", luau::objects_by(MINGW, &[], false).join(";")));
    configure.run().success();

    let mut make = build.0.command_with_dotnet("cmake");
    make.args(["--build", BUILD, "--target", "sample_luau", "sample_csharp"]).run().success();
    for language in ["luau", "csharp"] {
        let run = build.0.wine(&format!("{BUILD}/scripting/{language}/sample_{language}.exe"), &[]);
        assert_eq!(run.success().stdout, include_str!("../fixtures/engine/scripting/expected.txt"));
    }
}

/// Microsoft's own headers are in no registry, so MinGW's stand in. The definitions lead those past
/// their tests for Microsoft's compiler.
fn mingw_headers_for_msvc_abi(sandbox: &Sandbox) -> Vec<String> {
    let asked = sandbox.command(MINGW).arg("-print-file-name=include/c++").run();
    let library = asked.success().stdout.trim();
    let folders =
        [library, &format!("{library}/x86_64-w64-mingw32"), "/usr/x86_64-w64-mingw32/include"];
    let definitions = "-Xclang -fgnuc-version=12 -Xclang -U__SIZEOF_INT128__ -D_INT128_DEFINED \
                       -D__STRICT_ANSI__ -D__declspec=__declspec";
    let folders = folders.map(|folder| format!("-imsvc{folder}"));
    folders.into_iter().chain(definitions.split(' ').map(str::to_owned)).collect()
}

/// A marked header is included first, as it is where a precompiled header holds it.
#[test]
fn all_generated_code_and_the_runtime_compile_for_msvcs_abi_without_a_warning() {
    let sandbox = Sandbox::copy_of("tests/fixtures/golden");
    sandbox.edit("mirrorc.toml", "path = \"src\"", "path = \"src\"\nexport_macro = \"ARENA_API\"");
    let precompiled = "#include \"Fighter.h\"\n#include <mirrorc/runtime.h>\n\
        inline auto* Start() { return mirrorc_register_Arena(), Arena::FPoint::StaticStruct(); }";
    sandbox.write("precompiled.h", precompiled).mirrorc(&["sdk", "sdk"]).run().success();
    let system = mingw_headers_for_msvc_abi(&sandbox);
    let mut generate = sandbox.mirrorc(&["generate", "--strict-parse", "--"]);
    generate.args(["--target=x86_64-pc-windows-msvc", "-std=c++20"]).args(&system).run().success();

    let tree = sandbox.tree(".");
    let is_compiled = |path: &&str| {
        let unity = ["game.cpp", "loader.cpp", "binder.cpp", "extension.cpp", ".gen.cpp"];
        let is_runtime = path.strip_prefix("sdk/src/").is_some_and(|name| !name.contains('/'));
        !path.starts_with("expected/") && (is_runtime || unity.iter().any(|it| path.ends_with(it)))
    };
    let sources: Vec<_> = tree.files().map(|(path, _)| path).filter(is_compiled).collect();
    assert!(sources.len() >= 12, "{sources:?}");
    let libraries: Vec<_> = luau::include_dirs().iter().map(|it| format!("-imsvc{it}")).collect();
    sources.par_iter().for_each(|path| {
        let mut compile = sandbox.command("clang-cl-19");
        compile.args(["/W4", "/WX", "/EHsc", "/std:c++20", "/Zs", "/DARENA_API="]);
        compile.args(["/Isrc", "/Isdk/include", "/Isdk/godot", "/Iintermediates/Reflection/Arena"]);
        compile.args(path.ends_with(".gen.cpp").then_some("/FIprecompiled.h"));
        compile.args(&system).args(&libraries);
        compile.args(["--", path]).run().success();
    });
}

#[test]
fn a_static_library_with_an_empty_export_macro_keeps_the_types_of_its_aliases() {
    let build = Build::with_lists(
        "add_library(Game STATIC Types.h)\nmirrorc_reflect(Game EXPORT_MACRO GAME_API)\n\
         target_compile_definitions(Game PUBLIC GAME_API=)\n\
         target_precompile_headers(Game PRIVATE Types.h)\n\
         add_executable(Main main.cpp)\ntarget_link_libraries(Main Game)",
    );
    let types = "struct Foreign { int X; };\nREFLECT(Fields = \"X\") using FForeign = Foreign;";
    let main = "#include \"Types.h\"\n#include <mirrorc/runtime.h>\n\
                int main() { return int(mirrorc::type_of<Foreign>().properties.size()) + 6; }";
    build.0.header(&source("Types.h"), types).write(&source("main.cpp"), main);
    let mut configure = build.configure("Ninja");
    configure.args(["-DCMAKE_SYSTEM_NAME=Windows", "-DCMAKE_CXX_FLAGS=-O1 -Wall -Werror"]);
    configure.arg(format!("-DCMAKE_CXX_COMPILER={MINGW}")).run().success();
    build.make(&[]).success();
    build.0.wine(&format!("{BUILD}/Main.exe"), &[]).exits(7);
}
