//! The sample's inspector, built by its own CMake files and worked without a window.

use mirrorc_tests::{Runnable, Sandbox};

const GESTURES: &str = "
add_executable(gestures ../checks/main.cpp ../checks/gestures.cpp)
target_link_libraries(gestures PRIVATE Inspector)
";

#[test]
fn edits_clamps_undoes_saves_and_loads() {
    let sandbox = Sandbox::copy_of("examples/engine");
    sandbox.copy("tests/fixtures/runtime/checks", "../checks");
    sandbox.copy("tests/fixtures/inspector", "../checks");
    sandbox.write("CMakeLists.txt", sandbox.read("CMakeLists.txt") + GESTURES);
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();

    let mut configure = sandbox.command("cmake");
    configure.args(["-B", "build", "-G", "Ninja", "-DSAMPLE_INSPECTOR=ON"]);
    configure.arg("-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror -fsanitize=address");
    configure.arg(format!("-Dmirrorc_DIR={}", sandbox.path("../sdk")));
    configure.arg("-DMIRRORC_ARGS=--deny-warnings").run().success();
    let mut build = sandbox.command("cmake");
    build.args(["--build", "build", "--target", "gestures", "sample_inspector"]).run().success();

    let written = sandbox.read("../checks/gestures.cpp").matches("\nTEST(").count();
    let run = sandbox.command(sandbox.path("build/gestures")).run();
    assert_eq!(run.success().stdout, format!("{written} tests\n"));
}
