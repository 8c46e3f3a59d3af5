//! Variants, wide strings, events and the like, in C++, Luau and C# under AddressSanitizer.

use mirrorc_tests::{CLANG, Runnable, Sandbox, luau, scripts};

#[test]
fn the_standard_types_work_in_saves_and_in_both_languages() {
    let sandbox = Sandbox::copy_of("tests/fixtures/standard-types");
    sandbox.copy("tests/fixtures/runtime/checks", "../checks");
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    assert_eq!(sandbox.generate().success().stderr.matches("warning[").count(), 0);

    let cxx = sandbox.cxx(CLANG).flags(scripts::FLAGS).capi().json();
    let mut module = cxx.objects(&cxx.shards("Game"));
    module.extend(cxx.runtime());
    let includes = luau::include_dirs().into_iter().map(|dir| format!("-isystem{dir}"));
    let host = cxx.clone().flags(includes).flags(["-Iintermediates/Luau/Game", "-I../checks"]);
    let sources = [
        "../sdk/luau/binder.cpp",
        "intermediates/Luau/Game/LuauUnity_0.gen.cpp",
        "../checks/main.cpp",
        "checks/saving.cpp",
        "checks/events.cpp",
        "checks/luau.cpp",
        "checks/manual.cpp",
    ];
    let objects = host.objects(&sources.map(|it| sandbox.path(it)));
    let vm = luau::objects(&["-fsanitize=address"], false);
    cxx.command().args(objects).args(&module).args(vm).args(["-o", "../run"]).run().success();

    let tests = sources.map(|it| sandbox.read(it).matches("\nTEST(").count());
    let run = sandbox.command(sandbox.path("../run")).run();
    assert_eq!(run.success().stdout, format!("{} tests\n", tests.iter().sum::<usize>()));
    let converted = sandbox.mirrorc(&["to-json", "choices.sav"]).run();
    assert_eq!(converted.success().stdout, sandbox.read("choices.json"));

    scripts::build_csharp(&sandbox, &cxx, &module);
    assert_eq!(scripts::csharp(&sandbox).run().success().stdout, "done\n");
}
