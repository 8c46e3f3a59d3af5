//! A library that the test builds, called from Luau by address and hooked through real detours.

use camino::Utf8PathBuf;
use mirrorc_tests::{CLANG, GCC, Runnable, Sandbox, broma::fill_in, luau};

const SANITIZED: [&str; 3] =
    ["-Wpedantic", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// GCC builds the library and Clang its host, so the two agree on nothing but the ABI.
fn described() -> Sandbox {
    let sandbox = Sandbox::copy_of("tests/fixtures/broma");
    // That reorders the overloads, and each hook must still find its own address.
    let policy = "[policy]\nprefer = ['Player::onHit(float, float)']\n[luau]";
    sandbox.edit("mirrorc.toml", "[luau]", policy);
    // To the library the markers mean nothing.
    let markers = "#define REFLECT()\n#define PROPERTY()\n#define GENERATED_BODY()\n";
    sandbox.write("../plain/mirrorc/markers.h", markers).write("../plain/Stats.generated.h", "");
    let mut build = sandbox.command(GCC);
    build.args(["-shared", "-fPIC", "-fvisibility=hidden", "-fpatchable-function-entry=16"]);
    build.args(["-fcf-protection=none", "-I../plain", "-Ishared", "-o", "../libarena.so"]);
    build.args(["library/core.cpp", "library/ledger.cpp"]).run().success();

    let run = sandbox.command("nm").args(["--demangle", "--numeric-sort", "../libarena.so"]).run();
    let listing = run.success().stdout.replace("[abi:cxx11]", "");
    let symbols = listing.lines().filter_map(|line| line.split_once(" t "));
    let symbols: Vec<_> =
        symbols.map(|(at, name)| (u64::from_str_radix(at, 16).unwrap(), name)).collect();
    for file in ["bro/Core.bro", "bro/Ledger.bro"] {
        fill_in(&sandbox, file, "linux", &symbols);
    }
    sandbox.generate().success();
    sandbox
}

/// Scripts see the last of the `modules`.
pub fn build_host(sandbox: &Sandbox, modules: &[&str], sources: &[&str]) -> Utf8PathBuf {
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    let cxx = sandbox.cxx(CLANG).flags(SANITIZED);
    let bindings = format!("intermediates/Luau/{}", modules.last().unwrap());
    let includes = luau::include_dirs().into_iter().map(|dir| format!("-isystem{dir}"));
    let with_luau =
        cxx.clone().flags(includes).flags(["-I../sdk/include", &format!("-I{bindings}")]);
    let generated = ["../sdk/luau/binder.cpp", &format!("{bindings}/LuauUnity_0.gen.cpp")];
    let mut all: Vec<_> = generated.iter().chain(sources).map(|it| sandbox.path(it)).collect();
    all.extend(modules.iter().flat_map(|it| cxx.shards(it)));
    let mut link = cxx.command();
    link.args(with_luau.objects(&all)).args(cxx.runtime());
    link.args(luau::objects(&["-fsanitize=address"], false));
    link.args(["-rdynamic", "-o", "../host"]).run().success();
    sandbox.path("../host")
}

#[test]
fn luau_calls_and_hooks_a_library_by_address_and_the_checker_knows_its_types() {
    let sandbox = described();
    let mut host = sandbox.command(build_host(&sandbox, &["Shared", "Arena"], &["main.cpp"]));
    let run = host.arg(sandbox.path("../libarena.so")).arg("scripts/calls.luau").run();
    assert_eq!(run.success().stdout, "done\n0 detours are left\n");

    let lean = ["-std=c++17", "-fno-exceptions", "-fno-rtti", "-fsyntax-only", "-Wpedantic"];
    sandbox.cxx(GCC).flags(lean).command().args(sandbox.cxx(GCC).shards("Arena")).run().success();

    let mut checker = sandbox.command(luau::checker());
    let run = checker.args(["intermediates/Luau/Bindings.d.luau", "scripts/typed.luau"]).run();
    let mut rejected: Vec<_> = run.stdout.lines().filter_map(|it| it.split(':').nth(1)).collect();
    rejected.dedup();
    assert_eq!(rejected, ["6", "7", "8", "10", "11", "12"], "{}", run.stdout);
    let definitions = sandbox.read("intermediates/Luau/Bindings.d.luau");
    assert!(definitions.contains("    --- Gives the new health.\n    heal:"));
    let note = "-- `Player::elsewhere` is left out: it has no address on this platform\n";
    assert!(definitions.contains(note));
}
