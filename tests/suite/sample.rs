//! The sample game, built as `cargo xtask reflect` builds it, and played without a window.
//!
//! The positions follow from the level: the player starts at (2, 6) and walks 5 m/s, the enemy
//! starts at (14, 6) and walks 2 m/s, and 60 frames are a second.

use mirrorc_tests::{Runnable, Sandbox, conda, luau};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::{thread, time::Duration};

#[test]
fn the_game_is_played_edited_saved_and_reloaded() {
    let sandbox = Sandbox::copy_of("examples/game");
    build(&sandbox);
    the_checker_accepts_the_enemy(&sandbox);

    let mut game = Game::start(&sandbox);
    the_recording_plays(&sandbox, &mut game);
    edits_are_undone_saved_and_loaded(&sandbox, &mut game);
    scripts_are_reloaded_during_play(&sandbox, &mut game);
    game.finish();
}

fn build(sandbox: &Sandbox) {
    sandbox.write_nuget_config("../nuget.config");
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    let mut configure = sandbox.command_with_dotnet("cmake");
    configure.args(["-B", "build", "-G", "Ninja", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"]);
    configure.arg(format!("-Dmirrorc_DIR={}", sandbox.path("../sdk")));
    configure.arg(format!("-DEnTT_ROOT={}", conda::environment(&["entt=3.16"])));
    configure.arg(format!("-DLUAU_DIR={}", luau::NEWEST.sources()));
    configure.arg(format!("-DLUAU_LIBRARIES={}", luau::objects(&[], false).join(";")));
    configure.arg("-DMIRRORC_ARGS=--deny-warnings;--strict-parse").run().success();
    sandbox.command_with_dotnet("cmake").args(["--build", "build"]).run().success();
}

fn the_checker_accepts_the_enemy(sandbox: &Sandbox) {
    let files = ["build/intermediates/Luau/Bindings.d.luau", "assets/scripts/Enemy.luau"];
    assert_eq!(sandbox.command(luau::checker()).args(files).run().success().stdout, "");
}

fn the_recording_plays(sandbox: &Sandbox, game: &mut Game) {
    let recording = sandbox.read("assets/recording.jsonl");
    let states: Vec<_> = recording.lines().map(|line| game.send(line)).collect();
    assert_has(&states[0], &["entities: 9, gems: 6", "Player at 2.0, 6.0, lives: 3"]);
    assert_has(&states[1], &["gems: 4", "Player at 7.0, 6.0", r#""Score":20"#]);
    assert_has(&states[2], &["gems: 3", "Player at 7.0, 3.0", r#""Score":30"#]);
    // The nest makes an enemy each three seconds, and three enemies are the end of the player.
    assert!(!states[4].contains("Player"), "{}", states[4]);
    assert_eq!(states[5].replace("Stop", "Play"), states[0]);
}

fn edits_are_undone_saved_and_loaded(sandbox: &Sandbox, game: &mut Game) {
    let with_target = r#""Target":0"#;
    game.expect(r#"{"Select": "Enemy", "Command": "Duplicate"}"#, &["entities: 10", with_target]);
    game.expect(r#"{"Command": "Spawn"}"#, &["entities: 11", "Enemy at 8.0, 6.0"]);
    game.expect(r#"{"Select": "Player", "Command": "Delete"}"#, &["entities: 10"]);
    game.expect(r#"{"Command": "Undo"}"#, &["entities: 11", "Player at 2.0, 6.0", r#""Speed":5"#]);
    game.expect(r#"{"Command": "Undo"}"#, &["entities: 10"]);
    game.expect(r#"{"Command": "Undo"}"#, &["entities: 9"]);
    game.expect(r#"{"Command": "Redo"}"#, &["entities: 10"]);

    let original = sandbox.read("assets/level.json");
    game.expect(r#"{"Command": "Save"}"#, &["Save |"]);
    game.expect(r#"{"Command": "Undo"}"#, &["entities: 9"]);
    game.expect(r#"{"Command": "Load", "Select": "Player"}"#, &["Load | entities: 10"]);

    sandbox.write("assets/level.json", original.replace(r#""Lives": 3"#, r#""Lives": "many""#));
    game.expect(r#"{"Command": "Load"}"#, &["Lives", "entities: 10"]);
    sandbox.write("assets/level.json", original);
    game.expect(r#"{"Command": "Load"}"#, &["Load | entities: 9"]);
}

fn scripts_are_reloaded_during_play(sandbox: &Sandbox, game: &mut Game) {
    let (enemy, player) = ("assets/scripts/Enemy.luau", "assets/scripts/Player.cs");
    let half_a_second = r#"{"Select": "Enemy", "Frames": 30}"#;
    game.expect(r#"{"Command": "Play", "Frames": 30, "Steer": {"X": 1}}"#, &["gems: 5"]);

    sandbox.edit(enemy, "* self.Speed", "* * self.Speed");
    game.wait_for("Enemy.luau");
    game.expect(half_a_second, &["Enemy at 12.0, 6.0"]);
    sandbox.edit(enemy, "* * self.Speed", "* -self.Speed");
    game.wait_for("Reloaded the Luau");
    game.expect(half_a_second, &["Enemy at 13.0, 6.0"]);

    sandbox.edit(player, "Score += gem.Points", "Score += 100 * gem.Points");
    sandbox
        .command_with_dotnet("cmake")
        .args(["--build", "build", "--target", "Scripts"])
        .run()
        .success();
    game.wait_for("Reloaded the C#");
    let walk = r#"{"Select": "Player", "Frames": 30, "Steer": {"X": 1}}"#;
    game.expect(walk, &["Player at 7.0, 6.0", r#""Score":1010"#]);
}

#[track_caller]
fn assert_has(state: &str, parts: &[&str]) {
    for part in parts {
        assert!(state.contains(part), "no `{part}` in `{state}`");
    }
}

/// The running `gems_replay`.
struct Game {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Game {
    fn start(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(sandbox.path("build/gems_replay"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        Self { process, output }
    }

    /// Gives it one line of input, and returns the state that it prints.
    fn send(&mut self, input: &str) -> String {
        writeln!(self.process.stdin.as_ref().unwrap(), "{input}").unwrap();
        let mut state = String::new();
        assert_ne!(self.output.read_line(&mut state).unwrap(), 0, "the game has ended");
        state
    }

    #[track_caller]
    fn expect(&mut self, input: &str, parts: &[&str]) {
        assert_has(&self.send(input), parts);
    }

    /// The game looks at its scripts' files only a few times a second.
    #[track_caller]
    fn wait_for(&mut self, status: &str) {
        let no_time = r#"{"Frames": 0}"#;
        for _ in 0..200 {
            if self.send(no_time).contains(status) {
                return;
            }
            thread::sleep(Duration::from_millis(50));
        }
        self.expect(no_time, &[status]);
    }

    fn finish(mut self) {
        drop(self.process.stdin.take());
        assert!(self.process.wait().unwrap().success());
    }
}
