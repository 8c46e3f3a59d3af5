//! `mirrorc.targets` under the real MSBuild, with GCC in the place of `cl`.

use mirrorc_tests::{Runnable, Sandbox};
use std::path::Path;

#[test]
fn msbuild_parses_with_the_settings_of_each_configuration_and_compiles_the_result() {
    let sandbox = Sandbox::copy_of("tests/fixtures/msbuild");
    sandbox.mirrorc(&["sdk", "the sdk"]).run().success();
    let msbuild = |args: &[&str]| {
        sandbox
            .dotnet()
            .args(["msbuild", "Game.vcxproj", "-nodeReuse:false", "-tl:off"])
            .args(args)
            .run()
    };
    let for_gcc = format!("-p:MirrorcTarget={}-linux-gnu", std::env::consts::ARCH);
    msbuild(&["-p:Configuration=Editor", &for_gcc, "-warnaserror"]).success();
    let run = sandbox.command(sandbox.path("build/Editor/Game")).run();
    assert_eq!(run.success().stdout, "Tag Uses bSelected ");

    // Visual Studio compares the times of the files that these two name.
    let logged = |name: &str| -> Vec<_> {
        let log = sandbox.read(&format!("build/Editor/Game.tlog/mirrorc.{name}.1.tlog"));
        log.lines().map(str::to_owned).collect()
    };
    let source = format!("^{}", sandbox.path("mirrorc.toml"));
    let stamp = sandbox.path("build/Editor/intermediates/mirrorc.stamp");
    assert_eq!(logged("write"), [source.as_str(), stamp.as_str()]);
    let read = logged("read");
    assert!(read[0] == source && read.contains(&sandbox.path("src/Door.h").into()), "{read:?}");
    assert!(stamp.is_file() && read[1..].iter().all(|path| Path::new(path).is_file()), "{read:?}");

    // On Windows a `long` has four bytes, which this packing puts at offset 2.
    let editor = sandbox.tree("build/Editor");
    let generate = ["-p:Configuration=Packed", "-p:Platform=Win32", "-t:MirrorcGenerate"];
    msbuild(&generate).success();
    assert_eq!(sandbox.tree("build/Editor").touched(&editor), [""; 0]);
    let model = sandbox.mirrorc(&["model", "--", "cl", "@build/Packed/mirrorc.rsp"]).run().model();
    assert_eq!(model.names("FDoor", "properties"), ["Tag", "Uses", "Guard"]);
    assert_eq!(model.property("FDoor", "Guard")["offset"], 6);

    // MSBuild repeats, with the project's name, only what it takes for an error.
    sandbox.edit("src/Door.h", "FCount Uses", "FUnknown Uses");
    let run = msbuild(&generate);
    let place = format!("Door.h({},", sandbox.line_of("src/Door.h", "FUnknown"));
    let is_error =
        |line: &str| [&place, "error LRT", "Game.vcxproj]"].iter().all(|it| line.contains(it));
    assert!(run.exits(1).stdout.lines().any(is_error), "{}", run.stdout);
}
