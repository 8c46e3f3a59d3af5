//! The graphs of `tests/fixtures/archive` with a million nodes each, in an optimised build.

use mirrorc_tests::{GCC, Runnable, Sandbox, repository};
use std::fs;

#[test]
fn a_million_nodes_are_saved_and_loaded_on_a_small_stack() {
    let sandbox = Sandbox::copy_of("tests/fixtures/archive");
    sandbox.copy("tests/fixtures/runtime/checks", "checks");
    for header in ["Engine.h", "EngineAdaptors.h"] {
        let shared = repository().join("tests/fixtures/runtime/game").join(header);
        sandbox.write(&format!("src/{header}"), fs::read(shared).unwrap());
    }
    sandbox.generate().success();
    let sources = ["checks/main.cpp", "checks/graphs.cpp"];
    let program = sandbox.cxx(GCC).flags(["-O2"]).json().build(&sources);
    let run = sandbox.command(program).env("NODE_COUNT", "1000000").run();
    let written = sandbox.read(sources[1]).matches("\nTEST(").count();
    assert_eq!(run.success().stdout, format!("{written} tests\n"));
}
