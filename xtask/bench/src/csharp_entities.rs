//! Entities from C#, beside bindings of EnTT that are written by hand, and beside C++.

use crate::Bench;
use crate::csharp::{LIBRARY_FLAGS, RUNTIME, build_program, measure};
use anyhow::{Context, Result, ensure};
use std::{env, fs};

const SOURCES: &str = "-Ientities/game -Ientities/intermediates/Reflection/Game \
    entities/game/Game.cpp entities/intermediates/Reflection/Game/ReflectionUnity_0.gen.cpp \
    -o game/libGame.so";
/// The folder of the program and its library.
const SIDE: &str = "game";

/// A label, our loop, and the loop that it is compared with.
const ROWS: [(&str, &str, &str); 4] = [
    (
        "get a `Ref` and change a field, beside one P/Invoke that gives an address",
        "get ref",
        "get address by hand",
    ),
    (
        "get a wrapper and change a field, beside a P/Invoke each to test, get and set",
        "get wrapper",
        "get accessors by hand",
    ),
    ("a loop over 100,000 entities, for each, beside C++", "loop in order", "loop in order in C++"),
    ("the same, with the two pools in different orders", "loop shuffled", "loop shuffled in C++"),
];

/// Prints the table. The sources and the SDK are in the folder already.
pub fn run(bench: &Bench) -> Result<()> {
    eprintln!("building the game with entities");
    let entt = env::var("MIRRORC_ENTT_INCLUDE").context("MIRRORC_ENTT_INCLUDE must name EnTT")?;
    Bench { folder: &bench.folder.join("entities"), ..*bench }
        .output(bench.mirrorc, ["generate", "--no-cache"])?;
    fs::create_dir_all(bench.folder.join(SIDE))?;
    let flags = format!("{LIBRARY_FLAGS} {RUNTIME} {SOURCES}");
    bench.output(bench.cxx, flags.split_whitespace().chain(["-isystem", &entt]))?;
    build_program(bench, "entities/managed", SIDE)?;
    let all = measure(bench, &[SIDE])?;

    println!("\n| | mirrorc | By hand | mirrorc / by hand | Managed bytes |");
    println!("|---|--:|--:|--:|--:|");
    for (label, ours, theirs) in ROWS {
        let (ours, theirs) = (all.of(SIDE, ours)?, all.of(SIDE, theirs)?);
        ensure!(ours.checksum == theirs.checksum, "the two sides disagree on: {label}");
        let [a, b] = [ours, theirs].map(|it| it.nanoseconds.median());
        println!("| {label} | {a:.1} ns | {b:.1} ns | {:.1} | {} |", a / b, ours.rounded_bytes());
    }
    Ok(())
}
