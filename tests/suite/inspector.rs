//! The inspector, worked without a window: `tests/fixtures/inspector`.

use mirrorc_tests::{CLANG, Runnable, Sandbox, conda, readers};

#[test]
fn a_mouse_and_a_keyboard_edit_every_kind_of_value() {
    let sandbox = Sandbox::copy_of("tests/fixtures/inspector");
    let entt = conda::environment(&["entt=3.16"]).join("include");
    std::os::unix::fs::symlink(entt, sandbox.path("entt")).unwrap();
    sandbox.copy("tests/fixtures/runtime/checks", "../checks").generate().success();
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    let sources = ["../sdk/inspector/inspector.cpp", "checks.cpp", "../checks/main.cpp"];
    sandbox.write("all.cpp", sources.map(|it| format!("#include \"{it}\"\n")).concat());

    // The checks of the archives build the runtime with these flags too.
    let cxx = sandbox.cxx(CLANG).flags(readers::SANITIZED).json();
    let mut build = cxx.command();
    build.args([
        "-isystem/usr/include/imgui",
        "-isystem/usr/include/stb",
        "-I../checks",
        "all.cpp",
    ]);
    build.args(cxx.objects(&cxx.shards("Game"))).args(cxx.runtime());
    build.args(["-limgui", "-lstb", "-o", "../gestures"]).run().success();

    let written = sandbox.read("checks.cpp").matches("\nTEST(").count();
    let run = sandbox.command(sandbox.path("../gestures")).run();
    assert_eq!(run.success().stdout, format!("{written} tests\n"));
}
