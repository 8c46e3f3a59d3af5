//! The tests that need the editor of Godot 4.5 or later, which `cargo xtask test godot` runs. GODOT
//! names it.

use mirrorc_tests::cmake::{Build, source};
use mirrorc_tests::{Run, Runnable, game};
use std::path::PathBuf;
use std::{env, fs};

const GAME: &str = "project/bin/libGame.so";

fn program() -> PathBuf {
    let program = env::var("GODOT").expect("set GODOT to the path of Godot's editor, 4.5 or later");
    let from_root = mirrorc_tests::repository().as_std_path().join(&program);
    if from_root.is_file() { from_root } else { program.into() }
}

/// Runs the project in the sources of `build`, as if the editor had opened it once.
fn godot(build: &Build, module: &str, args: &[&str]) -> Run {
    let list = format!("res://bin/{module}.gdextension\n");
    build.0.write(&source("project/.godot/extension_list.cfg"), list);
    build.0.write(&source("project/.godot/global_script_class_cache.cfg"), "list=[]\n");
    let mut godot = build.0.command(program());
    godot.current_dir(build.0.path(&source("project")));
    for folder in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
        godot.env(folder, build.0.cache_dir());
    }
    // A script that fails never quits.
    godot.args(["--headless", "--quit-after", "5000"]).args(args).run()
}

/// Builds a project that asks Godot for its classes.
fn built(folder: &str) -> Build {
    let build = Build::of(folder);
    let godot = format!("-DMIRRORC_GODOT={}", program().display());
    build.configure("Unix Makefiles").arg(godot).run().success();
    build.make(&[]).success();
    build
}

fn copy(build: &Build, from: &str, to: &str) {
    fs::copy(build.0.path(&source(from)), build.0.path(&source(to))).unwrap();
}

/// No check has failed, the output ends so, and Godot has logged the problems that the script
/// announced and no others.
#[track_caller]
fn passed(run: &Run, end: &str) {
    let said = format!("{}{}", run.success().stdout, run.stderr);
    assert!(!said.contains("FAILED"), "{said}");
    assert!(run.stdout.ends_with(end), "{said}");
    let starts = ["expect ", "ERROR", "WARNING", "SCRIPT"];
    let problems = run.stderr.lines().filter(|line| starts.iter().any(|it| line.starts_with(it)));
    let (expected, logged): (Vec<_>, Vec<_>) = problems.partition(|it| it.starts_with("expect "));
    assert_eq!(expected.len(), logged.len(), "{said}");
    for (expected, logged) in expected.iter().zip(logged) {
        assert!(logged.contains(&expected["expect ".len()..]), "{expected}\n{said}");
    }
}

#[test]
fn gdscript_uses_reflected_classes_and_they_keep_their_state_over_a_reload() {
    let build = game::for_godot();
    passed(&godot(&build, "Game", &["--script", "manual.gd"]), "\nArgh\n3\nstopped for good\n");

    let run = godot(&build, "Game", &["--script", "checks.gd"]);
    passed(&run, "\nstopped for a reload\ndone 80\nstopped for good\n");

    let crashed = godot(&build, "Game", &["--script", "crash.gd"]);
    let report = build.0.read(&source("project/crash.txt"));
    assert!(report.lines().nth(1).is_some_and(|line| line.ends_with(".shadow.so")), "{report}");
    assert!(crashed.stderr.contains("Program crashed with signal 11"), "{crashed:?}");
}

#[test]
fn godots_own_types_calls_and_virtual_functions_work_in_a_game_and_in_the_editor() {
    let build = built("tests/fixtures/godot-editor");
    copy(&build, GAME, "project/first.so");
    build.0.edit(&source("src/Version.h"), "1", "2");
    build.make(&[]).success();
    copy(&build, GAME, "project/second.so");

    copy(&build, "project/first.so", GAME);
    passed(&godot(&build, "Game", &["--script", "game.gd"]), "\ndone 98\n");

    copy(&build, "project/first.so", GAME);
    // The very first editor of a user shows no extension's descriptions in its help.
    godot(&build, "Game", &["--editor", "--", "start"]).success();
    let run = godot(&build, "Game", &["--editor", "--", "checks"]);
    passed(&run, "done 14\nplugin 1 exits\n");
    let own = |line: &&str| line.starts_with("plugin ") || line.contains("runner");
    let lives = ["plugin 1 enters", "plugin 1 exits", "plugin 2 enters", "plugin 1 exits"];
    assert_eq!(run.stdout.lines().filter(own).collect::<Vec<_>>(), lives);

    a_game_in_crystal_collects_its_garbage_and_reloads(&build);
}

/// The extension is the same for a game in any language.
fn a_game_in_crystal_collects_its_garbage_and_reloads(build: &Build) {
    let game = mirrorc_tests::repository().join("tests/fixtures/bridge/foreign/game.cr");
    let mut crystal = build.0.command("crystal");
    crystal.args(["build", "--no-debug", "--single-module", "--link-flags=-shared"]);
    crystal.args(["-o", &source("project/crystal.so"), game.as_str()]);
    crystal.env("CRYSTAL_CACHE_DIR", build.0.cache_dir().join("crystal")).run().success();
    copy(build, "project/crystal.so", GAME);
    passed(&godot(build, "Game", &["--script", "crystal.gd"]), "\ndone 17\n");
}

#[test]
fn the_sample_plays_its_recorded_input() {
    let build = built("examples/godot");
    let play = |file| godot(&build, "Dodge", &["--fixed-fps", "60", "--", "replay", file]);
    passed(&play("recording.txt"), "Press Enter\nDodge!\nGame over. Score: 10\n");

    // A player who starts a round and then stands still is hit sooner.
    build.0.write(&source("project/still.txt"), "30 ui_accept 1\n1800 quit 1\n");
    passed(&play("still.txt"), "Dodge!\nGame over. Score: 8\n");
}
