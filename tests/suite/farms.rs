//! What a compiler cache and a remote executor rely on.

use mirrorc_tests::{Runnable, Sandbox};
use std::{fs, os::unix::fs::symlink};

#[test]
fn ccache_serves_a_second_checkout_from_the_first() {
    let sandbox = Sandbox::empty();
    let build = |checkout: &str| {
        sandbox.mirrorc(&["init", checkout]).run().success();
        let tool = |program: &str, args: &[&str]| {
            let mut command = sandbox.command(program);
            command.current_dir(sandbox.path(checkout)).env("CCACHE_DIR", sandbox.path("ccache"));
            command
                .env("CCACHE_NOHASHDIR", "1")
                .env("CCACHE_BASEDIR", sandbox.path(checkout))
                .args(args)
                .run()
                .success()
                .stdout
                .clone()
        };
        let options = [
            "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
            "-DMIRRORC_JSON=OFF",
            "-DCMAKE_BUILD_TYPE=Debug",
        ];
        tool("cmake", &[&["-B", "build", "-G", "Ninja"][..], &options].concat());
        tool("ccache", &["--zero-stats"]);
        tool("cmake", &["--build", "build"]);
        assert!(tool(sandbox.path(checkout).join("build/Game").as_str(), &[]).ends_with("-> 75\n"));
        let statistics = tool("ccache", &["--print-stats"]);
        ["direct_cache_hit", "preprocessed_cache_hit", "cache_miss"].map(|name| -> usize {
            let count = statistics.lines().find_map(|line| line.strip_prefix(name));
            count.unwrap().trim().parse().unwrap()
        })
    };
    let [.., compiled] = build("one");
    let [direct, preprocessed, missed] = build("some/other place");
    assert!(compiled >= 3, "a shard, the runtime and main.cpp");
    assert_eq!((direct + preprocessed, missed), (compiled, 0));
}

#[test]
fn without_the_cache_a_run_depends_on_its_inputs_alone_and_writes_only_its_output() {
    let sandbox = Sandbox::empty();
    let inputs = ["mirrorc.toml", "src/Door.h", "src/Units.h"];
    let project = "emit = ['csharp', 'luau']\n[[module]]\nname = 'Game'\n\
                   headers = ['src/Door.h', 'src/Units.h']\ninclude_dirs = ['src']";
    for folder in ["first", "deep/er/sécond"] {
        sandbox.write(&format!("{folder}/mirrorc.toml"), project);
        sandbox.write(&format!("{folder}/src/Units.h"), "#pragma once\nusing FAngle = float;");
        let door = "#include \"Units.h\"\nREFLECT() struct FDoor { GENERATED_BODY() PROPERTY() FAngle A; };";
        sandbox.header(&format!("{folder}/src/Door.h"), door);
    }
    sandbox.header("first/src/Undeclared.h", "REFLECT() struct FUndeclared { GENERATED_BODY() };");
    // Bazel's sandbox holds a link to each input.
    fs::create_dir_all(sandbox.path("links/src")).unwrap();
    for input in inputs {
        symlink(sandbox.path("first").join(input), sandbox.path("links").join(input)).unwrap();
    }

    let outputs = ["first", "deep/er/sécond", "links"].map(|folder| {
        let before = sandbox.tree("..");
        let mut run = sandbox.mirrorc(&["generate", "--no-cache", "--no-depfile", "--out", "out"]);
        run.current_dir(sandbox.path(folder)).env_clear().env("HOME", sandbox.path("home"));
        run.env("TMPDIR", sandbox.root()).run().success();
        let (after, out) = (sandbox.tree(".."), format!("project/{folder}/out/"));
        assert!(after.touched(&before).iter().all(|path| path.starts_with(&out)));
        sandbox.tree(&format!("{folder}/out"))
    });
    assert!(outputs[0].files().any(|(name, _)| name.ends_with("Door.generated.cpp")));
    assert!(outputs[0].files().all(|(name, _)| !name.contains("Undeclared")));
    for other in &outputs[1..] {
        assert_eq!(other.changed(&outputs[0]), [""; 0]);
    }
}
