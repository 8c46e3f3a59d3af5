//! Builds two versions of a game library, for the tests of reloading.

use crate::cmake::{BUILD, Build, source};
use crate::{Run, Runnable};
use std::fs;

/// Builds `tests/fixtures/bridge`, with `first` and `Game` as the two versions. `suffix` ends a
/// shared library's name.
pub fn with_own_engine(options: &[String], suffix: &str) -> Build {
    let build = Build::of("tests/fixtures/bridge");
    build.configure("Ninja").args(options).run().success();
    build.make(&[]).success();
    keep(&build, &format!("{BUILD}/Game{suffix}"), &format!("{BUILD}/first{suffix}"));
    build.0.edit(&source("game/Version.h"), "1", "2");
    build.make(&[]).success();
    build
}

/// Builds `tests/fixtures/godot`, with `first.so` and `second.so` in its project, and installs the
/// first.
pub fn for_godot() -> Build {
    let build = Build::of("tests/fixtures/godot");
    build.configure("Ninja").run().success();
    let [game, first, second] =
        ["bin/libGame.so", "first.so", "second.so"].map(|it| source(&format!("project/{it}")));
    let run = build.make(&[]);
    assert!(!run.success().stdout.contains("warning"), "{}", run.stdout);
    keep(&build, &game, &first);
    build.0.edit(&source("src/Version.h"), "1", "2");
    build.make(&[]).success();
    keep(&build, &game, &second);
    keep(&build, &first, &game);
    build
}

fn keep(build: &Build, from: &str, to: &str) {
    fs::copy(build.0.path(from), build.0.path(to)).unwrap();
}

/// The checks of `tests/fixtures/bridge/host` that run on any system without further set-up.
pub const CHECKS: [&str; 8] =
    ["state", "unmarked", "refusals", "copies", "shipped", "preload", "foreign", "threads"];

/// Asserts that a check passed. It prints only its failures, and whether its library remained
/// loaded after it was closed.
#[track_caller]
pub fn passed(run: &Run) {
    assert_eq!(run.success().stdout, "pinned\n");
}

/// Checks the report of the game in C, and returns the offset of its fault.
#[track_caller]
pub fn crash_offset(build: &Build, fault: &str) -> String {
    let report = build.0.read(&format!("{BUILD}/crash.txt"));
    let lines: Vec<_> = report.lines().collect();
    let module = lines[1].strip_prefix("module: ").unwrap();
    let offset = lines[2].strip_prefix("offset: ").unwrap();
    assert_eq!([lines[0], lines[3]], [&format!("fault: {fault}"), "backtrace:"]);
    assert!(module.contains("répé (old)") && module.contains(".shadow."), "{report}");
    let frame = lines.iter().position(|line| *line == format!("  {module}+{offset}"));
    assert!(lines[frame.expect(&report) + 1].contains("Checks."), "{report}");
    assert!(report.ends_with("\nthe host's note\nthe game's note\n"), "{report}");
    offset.to_owned()
}
