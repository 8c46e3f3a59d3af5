//! Prefab overrides, replication and the fuzzers of all readers: `tests/fixtures/patches`.

use mirrorc_tests::{CLANG, Runnable, readers};

const CHECKS: [&str; 4] =
    ["checks/listings.cpp", "checks/pointers.cpp", "checks/prefabs.cpp", "checks/replication.cpp"];

/// One test, so that the generated code is compiled once.
#[test]
fn overrides_and_deltas_work_and_damaged_input_does_no_harm() {
    let sandbox = readers::project();
    // The checks of the archives build the runtime with these flags too.
    let cxx = sandbox.cxx(CLANG).flags(readers::SANITIZED).json();
    let generated = cxx.objects(&cxx.shards("Game"));

    let includes =
        CHECKS.iter().chain(&["checks/main.cpp"]).map(|it| format!("#include \"{it}\"\n"));
    sandbox.write("all.cpp", includes.collect::<String>());
    let mut build = cxx.command();
    build.arg("all.cpp").args(&generated).args(cxx.runtime()).args(["-o", "../checks"]);
    build.run().success();
    let written: usize = CHECKS.iter().map(|it| sandbox.read(it).matches("\nTEST(").count()).sum();
    let run = sandbox.command(sandbox.path("../checks")).run();
    assert_eq!(run.success().stdout, format!("{written} tests\n"));

    readers::fuzz(&sandbox, &cxx, &generated, 1, 2000);
}

#[test]
fn random_values_of_random_types_survive_both_formats_and_a_change_of_the_types() {
    mirrorc_tests::random::saves::trial(1, 7, 15);
}
