//! The options of the command, its exit status, and what it prints.

use crate::diagnostics::{DOOR, brief, door, generate};
use mirrorc_tests::{Runnable, Sandbox, executable};
use serde_json::Value;

const GAME: &str = "intermediates/Reflection/Game";

#[test]
fn check_names_each_stale_file_and_writes_nothing() {
    let sandbox = door();
    assert!(brief(generate(&sandbox, &["--check"]).exits(1)).len() > 8);
    assert!(!sandbox.path("intermediates").exists());

    sandbox.header("src/Lamp.h", &DOOR.replace("FDoor", "FLamp"));
    sandbox.header("src/Gate.h", &DOOR.replace("FDoor", "FGate")).generate().success();
    assert_eq!(generate(&sandbox, &["--check"]).success().stderr, "");
    let edited = format!("{GAME}/Gate.generated.h");
    sandbox
        .write(&edited, sandbox.read(&edited) + "// mine\n")
        .remove(&format!("{GAME}/Door.generated.h"))
        .edit("src/Door.h", "Angle", "Swing")
        .remove("src/Lamp.h");
    let before = sandbox.tree(".");
    let found = generate(&sandbox, &["--check"]).exits(1).diagnostics();
    for expected in [
        "Gate.generated.h` was edited",
        "Door.generated.h` is missing",
        "Door.generated.cpp` is outdated",
        "Lamp.generated.h` is orphaned",
        "Lamp.generated.cpp` is orphaned",
    ] {
        assert!(found.iter().any(|d| d.message.ends_with(expected)), "{expected}: {found:#?}");
    }
    assert!(!found.iter().any(|d| d.message.contains("Gate.generated.cpp")));
    assert_eq!(sandbox.tree(".").touched(&before), [""; 0]);

    sandbox.generate().success();
    generate(&sandbox, &["--check", "--no-cache"]).success();
    assert!(!sandbox.path(&format!("{GAME}/Lamp.generated.h")).exists());
}

#[test]
fn explain_says_why_a_header_was_parsed() {
    let sandbox = door();
    sandbox.write("src/Units.h", "#pragma once\n").edit("src/Door.h", "<cstdint>", "\"Units.h\"");
    let explain = |args: &[&str]| {
        let run = sandbox.mirrorc(&["generate", "--explain"]).args(args).run();
        run.success().stdout.lines().next().unwrap().replace("parsed src/Door.h: ", "")
    };
    assert_eq!(explain(&[]), "the cache has no earlier run of this project");
    assert!(explain(&[]).starts_with("No header was parsed"));
    sandbox.edit("src/Door.h", "Angle", "Swing");
    assert_eq!(explain(&[]), "it changed");
    sandbox.write("src/Units.h", "#pragma once\nusing FTicks = int;\n");
    assert_eq!(explain(&[]), "it includes src/Units.h, which changed");
    assert_eq!(explain(&["--", "-DX"]), "the flags, libclang or mirrorc changed");
    assert_eq!(explain(&["--no-cache"]), "the cache is off");
}

#[test]
fn bad_usage_exits_with_2() {
    let sandbox = door();
    for (args, cause) in [
        (&[][..], "Usage"),
        (&["generate", "--chek"], "--check"),
        (&["generate", "--check", "--fix"], "cannot be used with"),
        (&["generate", "--message-format", "xml"], "sarif"),
        (&["generate", "--cache-size", "2G"], "--cache-size <MIB>"),
        (&["generate", "other.toml"], "other.toml` does not exist"),
        (&["includes", "src"], "mirrorc.toml` does not exist"),
        (&["specifiers", "other.toml"], "other.toml` does not exist"),
        (&["generate", "--trace", "no/trace.json"], "cannot write `no/trace.json`"),
        (&["generate", "--", "-std=c++99"], "-std=c++99"),
    ] {
        let run = sandbox.mirrorc(args).run();
        assert!(run.exits(2).stderr.contains(cause), "{args:?}: {}", run.stderr);
    }
    assert!(!sandbox.path("intermediates").exists());
}

#[test]
fn a_trace_has_a_closed_span_for_each_stage() {
    let sandbox = door();
    generate(&sandbox, &["--trace", "trace.json"]).success();
    let events: Vec<Value> = serde_json::from_str(&sandbox.read("trace.json")).unwrap();
    for stage in ["project", "scan", "parse", "check", "emit", "write"] {
        let count =
            |phase| events.iter().filter(|e| e["name"] == stage && e["ph"] == phase).count();
        assert!(count("B") > 0 && count("B") == count("E"), "{stage}");
    }
}

#[test]
fn a_pipe_gets_one_line_and_a_terminal_gets_progress_and_colours() {
    let sandbox = door();
    let piped = sandbox.mirrorc(&["generate"]).run();
    assert!(
        piped.success().stdout.starts_with("mirrorc: 1 type, 1 property, 0 functions in 1 module")
    );
    assert_eq!((piped.stdout.lines().count(), &*piped.stderr), (1, ""));

    sandbox.edit("src/Door.h", "PROPERTY()", "PROPERTY(Shiny)");
    let mut terminal = sandbox.command("script");
    terminal.args(["-qec", "\"$MIRRORC\" generate", "/dev/null"]).env("MIRRORC", executable());
    let run = terminal.env("TERM", "xterm").env_remove("NO_COLOR").run();
    let (progress, rest) = run.success().stdout.rsplit_once("\x1b[2K").expect(&run.stdout);
    assert!(progress.contains("reading headers"), "{progress:?}");
    assert!(rest.starts_with("\x1b[") && rest.contains("warning[LRT1009]"), "{rest:?}");
}

#[test]
fn libclang_absent_or_too_old_is_one_error_with_what_was_tried_and_the_remedy() {
    let (sandbox, empty) = (door(), Sandbox::empty());
    for (path, cause) in [
        (empty.root().as_str(), "found no libclang"),
        ("/usr/lib/llvm-14/lib", "too old"),
        ("/usr/lib/llvm-14/lib/libclang-14.so.1", "too old"),
        ("mirrorc.toml", "cannot load"),
    ] {
        for command in ["generate", "includes", "doctor"] {
            let run = sandbox.mirrorc(&[command]).env("LIBCLANG_PATH", path).run();
            let said = &run.exits(2).stderr;
            assert_eq!(said.matches("error[LRT9003]").count(), 1, "{said}");
            let tried = path.trim_start_matches("/usr/lib/llvm-14/lib/").trim_end_matches(".1");
            for part in [cause, tried, "apt install libclang1-19", "LIBCLANG_PATH"] {
                assert!(said.contains(part), "`{part}` in {said}");
            }
        }
    }
    assert!(!sandbox.path("intermediates").exists());
}
