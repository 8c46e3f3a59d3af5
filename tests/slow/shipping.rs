//! The sample as a game ships: one program, with nothing in it that nothing uses.

use mirrorc_tests::cmake::{BUILD, Build, source};
use mirrorc_tests::{Runnable, luau};

/// The two hosts of the sample, in one program.
const BOTH: &str = r#"
target_sources(sample_csharp PRIVATE ../luau/main.cpp both.cpp)
set_property(SOURCE main.cpp PROPERTY COMPILE_DEFINITIONS main=run_csharp)
set_property(SOURCE ../luau/main.cpp PROPERTY COMPILE_DEFINITIONS main=run_luau
             "SCRIPT_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/../luau\"")
"#;

const MAIN: &str = r#"
int run_csharp(), run_luau();
__attribute__((visibility("default"))) const char* unused() {
    static const char text[] = "nothing calls this";
    return text;
}
int main() { return run_csharp() || run_luau(); }
"#;

#[test]
fn csharp_and_luau_run_against_one_static_dead_stripped_program() {
    let build = Build::of("tests/fixtures/engine");
    let sandbox = &build.0;
    let lists = source("scripting/csharp/CMakeLists.txt");
    sandbox
        .write(&lists, sandbox.read(&lists) + BOTH)
        .write(&source("scripting/csharp/both.cpp"), MAIN);
    for host in ["csharp", "luau"] {
        // Only `main` may end without one.
        sandbox.edit(
            &source(&format!("scripting/{host}/main.cpp")),
            "\n} catch",
            "\nreturn 0;\n} catch",
        );
    }
    let mut configure = build.configure("Ninja");
    configure.args(["-DSAMPLE_CSHARP=ON", "-DSAMPLE_LUAU=ON", "-DMIRRORC_PROFILE=shipping"]);
    configure.arg("-DCMAKE_CXX_FLAGS=-Os -ffunction-sections -fdata-sections -fvisibility=hidden");
    configure.arg("-DCMAKE_EXE_LINKER_FLAGS=-Wl,--gc-sections -s -static-libstdc++ -static-libgcc");
    configure.arg(format!("-DLUAU_INCLUDE_DIRS={}", luau::include_dirs().join(";")));
    configure.arg(format!("-DLUAU_LIBRARIES={}", luau::objects(&[], false).join(";")));
    configure.run().success();
    let mut make = sandbox.command_with_dotnet("cmake");
    make.args(["--build", BUILD, "--target", "sample_csharp"]).run().success();

    let program = "scripting/csharp/sample_csharp";
    assert_eq!(
        build.output(program),
        include_str!("../fixtures/engine/scripting/expected.txt").repeat(2)
    );
    let strings = build.strings(program);
    assert!(strings.contains("Game::FHealth"));
    // The names of the specifiers stay, since scripts declare classes with them.
    for text in ["nothing calls this", "Hit points when unharmed", "Combat", "libstdc++.so"] {
        assert!(!strings.contains(text), "{text}");
    }
    let symbols =
        sandbox.command("nm").args(["-D", "--defined-only", &format!("{BUILD}/{program}")]).run();
    let names = symbols.success().stdout.lines().filter_map(|line| line.rsplit(' ').next());
    let ours: Vec<_> = names.filter(|name| name.contains("mirrorc")).collect();
    assert_eq!(
        ours,
        ["mirrorc_bindings_Core", "mirrorc_bindings_Game", "mirrorc_bindings_Scripting"]
    );
}
