//! The loader, in an engine of its own and with real shared libraries.

use mirrorc_tests::cmake::{BUILD, Build, source};
use mirrorc_tests::game::{CHECKS, crash_offset, passed, with_own_engine};
use mirrorc_tests::{Run, Runnable};

fn check(build: &Build, name: &str) -> Run {
    build.0.command(build.0.path(BUILD).join("Host")).args([BUILD, name]).run()
}

/// One test, since the build takes most of the time.
#[test]
fn a_game_library_reloads_with_its_state_or_is_refused() {
    let build = with_own_engine(&[], ".so");
    for name in CHECKS.into_iter().chain(["reloads"]) {
        passed(&check(&build, name));
    }
    assert_eq!(check(&build, "nothing").success().stdout, "unloaded\n");
    the_manuals_engine_keeps_its_enemy_over_a_reload(&build);
    a_game_in_crystal_is_called_from_several_threads(&build);
    a_crash_is_reported_on_request_and_handed_on(&build);
}

fn the_manuals_engine_keeps_its_enemy_over_a_reload(build: &Build) {
    let folder = build.0.path(BUILD);
    let run = build.0.command(folder.join("Manual")).current_dir(&folder).run();
    // Ten hits of 10 use up a health of 100 only if the reload has kept it.
    assert_eq!(run.success().stdout, "1 plays ouch\n10 hits, 2 versions\n");
}

fn a_game_in_crystal_is_called_from_several_threads(build: &Build) {
    let mut crystal = build.0.command("crystal");
    crystal.args(["build", "--no-debug", "--single-module", "--link-flags=-shared"]);
    crystal.args(["-o", &format!("{BUILD}/crystal.so"), &source("foreign/game.cr")]);
    crystal.env("CRYSTAL_CACHE_DIR", build.0.cache_dir().join("crystal")).run().success();
    passed(&check(build, "crystal"));
}

fn a_crash_is_reported_on_request_and_handed_on(build: &Build) {
    let report = format!("{BUILD}/crash.txt");
    assert_eq!(check(build, "crash unreported").exits(9).stdout, "the earlier handler ran\n");
    assert!(!build.0.path(&report).exists());

    assert_eq!(check(build, "crash").exits(9).stdout, "the earlier handler ran\n");
    let offset = crash_offset(build, "SIGSEGV");
    let library = format!("{BUILD}/PLAIN.so");
    let found = build.0.command("addr2line").args(["-f", "-e", &library, &offset]).run();
    assert_eq!(found.success().stdout.lines().next(), Some("crash"));

    build.0.remove(&report);
    assert_eq!(check(build, "crash alone").status, None);
    assert_eq!(crash_offset(build, "SIGSEGV"), offset);
}
