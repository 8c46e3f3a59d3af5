//! The Broma fixture under Microsoft's ABI, where `this`, results and virtual tables all differ.

use mirrorc_tests::{CLANG, Runnable, Sandbox, broma::fill_in, repository};

#[test]
fn calls_and_detours_follow_the_convention_of_member_functions_on_windows() {
    let sandbox = Sandbox::copy_of("tests/fixtures/broma");
    sandbox.remove("bro/Ledger.bro").edit("mirrorc.toml", "[broma]", "[broma]\nplatform = 'win'");
    let compile = |source: &str, object: &str| {
        let mut clang = sandbox.command(CLANG);
        clang.args(["--target=x86_64-pc-windows-msvc", "-std=c++17", "-ffreestanding", "-c"]);
        clang.args([
            "-fno-exceptions",
            "-Wall",
            "-Werror",
            "-Ibare",
            "-Iintermediates/Reflection/Arena",
        ]);
        clang.arg(format!("-I{}/runtime/reflect/include", repository()));
        clang.args([source, "-o", object]).run().success();
    };
    // The library's code comes first, so its addresses do not depend on the host's.
    let link = |host: &str| {
        let mut link = sandbox.command("lld-link-19");
        link.args(["/entry:start", "/subsystem:console", "/nodefaultlib", "/opt:noref,noicf"]);
        link.args(["/lldmap:../map", "/out:../arena.exe", "../library.obj", host]).run().success();
    };
    compile("library/windows.cpp", "../library.obj");
    sandbox.write("../empty.cpp", "extern \"C\" { int _fltused; int start() { return 0; } }");
    compile("../empty.cpp", "../empty.obj");
    link("../empty.obj");

    let map = sandbox.read("../map").replace("(class ", "(").replace("(struct ", "(");
    let symbols = map.lines().filter(|line| line.contains("__cdecl")).map(|line| {
        let (address, name) = line.split_once(' ').unwrap();
        (u64::from_str_radix(address, 16).unwrap(), name)
    });
    fill_in(&sandbox, "bro/Core.bro", "win", &symbols.collect::<Vec<_>>());
    sandbox.generate().success();
    compile("windows.cpp", "../host.obj");
    link("../host.obj");
    sandbox.wine("../arena.exe", &[]).exits(0);
}
