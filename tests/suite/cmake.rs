//! The CMake package, from `mirrorc sdk` to a running program.

use mirrorc_tests::Runnable;
use mirrorc_tests::cmake::{BUILD, Build, source};
use std::fs;

#[track_caller]
fn assert_idle(build: &Build) {
    assert_eq!(build.written(&[]), [""; 0]);
}

fn rebuilds_only_what_changed(generator: &str, args: &[&str]) {
    let build = Build::of("tests/fixtures/cmake");
    let sandbox = &build.0;
    build.configure(generator).args(args).run().success();
    build.make(&[]).success();
    let types = "FFog: Density\nFSeed: Value Trace\nFWorld: Seed\n";
    assert_eq!(build.output("program"), types);
    assert_idle(&build);

    let fog = source("game/src/Fog.h");
    sandbox.edit(&fog, "float Density;", "float Density;\n    PROPERTY() float Height;");
    let written = build.written(&[]);
    let count = |part: &str| written.iter().filter(|name| name.contains(part)).count();
    assert_eq!((count("ReflectionUnity"), count(".o")), (1, 1), "{written:?}");
    assert_eq!(count("Fog.generated"), count(".generated"), "{written:?}");
    let types = types.replace("Density", "Density Height");
    assert_eq!(build.output("program"), types);
    assert_idle(&build);

    let rain = source("game/src/weather/Rain.h");
    sandbox.header(&rain, "REFLECT() struct FRain { GENERATED_BODY() };");
    build.make(&[]).success();
    assert_eq!(build.output("program"), types.replace("FSeed:", "FRain:\nFSeed:"));
    assert_idle(&build);

    fs::remove_dir_all(sandbox.path(&rain).parent().unwrap()).unwrap();
    sandbox.remove(&format!("{BUILD}/intermediates/Reflection/Game/Fog.generated.h"));
    build.make(&[]).success();
    assert_eq!(build.output("program"), types);
    assert_idle(&build);

    sandbox.edit(&fog, "float Height", "FUnknown Height");
    for _ in 0..2 {
        let run = build.make(&[]);
        assert_ne!(run.status, Some(0));
        assert!((run.stdout + &run.stderr).contains("error[LRT"));
    }
}

#[test]
fn ninja_builds_static_modules_first_time_and_then_only_what_changed() {
    rebuilds_only_what_changed("Ninja", &[]);
}

#[test]
fn make_builds_shared_modules_first_time_and_then_only_what_changed() {
    let shared = ["-DBUILD_SHARED_LIBS=ON", "-DCMAKE_CXX_VISIBILITY_PRESET=hidden"];
    rebuilds_only_what_changed("Unix Makefiles", &shared);
}

#[test]
fn only_the_headers_of_a_target_are_its_own() {
    let build = Build::with_lists(
        "add_library(A a.cpp ../outside/Listed.h)\nmirrorc_reflect(A EXCLUDE win)\n\
         add_library(my-b a.cpp)\nmirrorc_reflect(my-b EXCLUDE win)\n\
         target_sources(my-b PUBLIC FILE_SET HEADERS FILES Taken.h)\n\
         target_link_libraries(my-b A)\n\
         target_include_directories(A SYSTEM PUBLIC vendor)\nadd_subdirectory(tool)",
    );
    let sandbox = &build.0;
    sandbox.write(&source("a.cpp"), "");
    sandbox.write(&source("tool/CMakeLists.txt"), "add_library(Tool ../a.cpp)");
    sandbox.write(&source("old build/CMakeCache.txt"), "");
    let own = ["../outside/Listed", "deep/Found", "Taken"];
    for path in
        own.iter().chain(&["../outside/No1", "vendor/No2", "tool/No3", "old build/No4", "win/No5"])
    {
        let name = path.rsplit('/').next().unwrap();
        let snippet = format!("REFLECT() struct {name} {{ GENERATED_BODY() }};");
        sandbox.header(&source(&format!("{path}.h")), &snippet);
    }
    build.configure("Ninja").run().success();
    build.make(&["--target", "mirrorc_generate"]).success();

    let project = format!("{BUILD}/mirrorc-project/mirrorc.toml");
    sandbox.mirrorc(&["generate", &project, "--check"]).run().success();
    let model = sandbox.mirrorc(&["model", &project]).run().model();
    let mut names = model.type_names();
    names.sort_unstable();
    assert_eq!(names, ["Found", "Listed", "Taken"]);
    let modules: Vec<_> = names.iter().map(|name| &model.ty(name)["module"]).collect();
    assert_eq!(modules, ["A", "A", "my_b"]);
}

#[test]
fn a_wrong_call_stops_cmake_with_the_cause() {
    let build = Build::with_lists(
        "add_library(A a.cpp)\nadd_library(N::A ALIAS A)\nadd_library(I INTERFACE IMPORTED)\nadd_custom_target(U)\n\
         add_library(B a.cpp)\nmirrorc_reflect(B)\nmirrorc_reflect(${CALL})",
    );
    build.0.write(&source("a.cpp"), "").write(&source("ship.toml"), "profile = 'shipping'");
    for (call, cause) in [
        ("Missing", "no such target"),
        ("N::A", "Reflect A."),
        ("I", "is imported"),
        ("U", "compiles nothing"),
        ("B", "reflected already"),
        ("A;SHARDS;0", "positive number"),
        ("A;SHARDS", "SHARDS needs a value"),
        ("A;SHRADS;2", "unknown arguments: SHRADS"),
        ("A;CONFIG;none.toml", "none.toml does not exist"),
        ("A;CONFIG;ship.toml", "Set MIRRORC_PROFILE"),
        ("A;PACKS;markdwn", "Those are: lumina, markdown"),
        ("Missing;EXCLUDE;Helth.h", "Helth.h, which does not exist"),
    ] {
        let run = build.configure("Ninja").arg(format!("-DCALL={call}")).run();
        let unwrapped = run.exits(1).stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(unwrapped.contains(cause), "{call}: {unwrapped}");
    }
}

#[test]
fn variables_count_after_the_call_too() {
    let build = Build::with_lists(
        "add_library(A a.cpp)\nmirrorc_reflect(A)\nset(MIRRORC_PROFILE shipping)\n\
         set(MIRRORC_ARGS \"--deny-warnings --explain\")\nset(MIRRORC_OUTPUT_DIR ${LATE})",
    );
    build.0.write(&source("a.cpp"), "");
    build.0.header(&source("A.h"), "/// A tooltip.\nREFLECT() struct FA { GENERATED_BODY() };");
    build.configure("Ninja").run().success();
    assert!(build.make(&["--target", "mirrorc_generate"]).success().stdout.contains("A.h: "));
    let tables = build.0.read(&format!("{BUILD}/intermediates/Reflection/A/A.generated.cpp"));
    assert!(!tables.contains("A tooltip."));
    let run = build.configure("Ninja").arg("-DLATE=elsewhere").run();
    assert!(run.exits(1).stderr.contains("before the first mirrorc_reflect"));
}
