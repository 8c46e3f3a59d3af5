//! A reload of many objects, and calls to and from Godot beside those of a hand-written extension.

use crate::{Bench, process, samples::Samples};
use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use include_dir::{Dir, include_dir};
use std::{env, fs, process::Command};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/game");

/// Builds the game. `godot` is the path of Godot's editor, or empty to build without calls into it.
fn build(bench: &Bench, godot: &str) -> Result<()> {
    SOURCES.extract(bench.folder)?;
    bench.write_sdk()?;
    let sdk = format!("-DCMAKE_PREFIX_PATH={}", bench.folder.join("sdk"));
    let no_json = "-DMIRRORC_JSON=OFF";
    let (flags, godot) = ("-DCMAKE_CXX_FLAGS=-O2 -DNDEBUG", format!("-DMIRRORC_GODOT={godot}"));
    bench.output("cmake", ["-B", "build", flags, &sdk, no_json, &godot])?;
    bench.output("cmake", ["--build", "build", "--parallel", "2"]).map(drop)
}

pub fn reload(bench: &Bench) -> Result<()> {
    build(bench, "")?;
    println!("\n| Live objects | Reload | Least, greatest |\n|--:|--:|--:|");
    for objects in ["1", "10000"] {
        let arguments = ["project/bin/libGame.so", objects, &bench.rounds.to_string()];
        let mut times = Samples::default();
        for line in bench.output(bench.folder.join("build/Reload"), arguments)?.lines() {
            times.push(line.parse()?);
        }
        let (median, (least, greatest)) = (times.median(), times.range());
        println!("| {objects} | {median:.1} ms | {least:.1}, {greatest:.1} |");
    }
    Ok(())
}

pub fn calls(bench: &Bench) -> Result<()> {
    let godot =
        env::var("GODOT").context("set GODOT to the path of Godot's editor, 4.5 or later")?;
    let godot = Utf8Path::new(&godot).canonicalize_utf8().map_or(godot, String::from);
    build(bench, &godot)?;
    let project = bench.folder.join("project");
    fs::create_dir(project.join(".godot"))?;
    let list = "res://bin/Game.gdextension\nres://ByHand.gdextension\n";
    fs::write(project.join(".godot/extension_list.cfg"), list)?;
    compare(bench, &godot, "calls.gd", "From GDScript")?;
    compare(bench, &godot, "typed.gd", "Into Godot")
}

/// Prints the table of one script's cases.
fn compare(bench: &Bench, godot: &str, script: &str, title: &str) -> Result<()> {
    let project = bench.folder.join("project");
    // Many short turns, so that both sides meet the same disturbances.
    let turns = (10 * bench.rounds).to_string();
    let mut command = Command::new(godot);
    command.current_dir(project).env("XDG_DATA_HOME", bench.folder);
    command.args(["--headless", "--quit-after", "2", "--script", script, "--", &turns]);
    let output = process::output(&mut command)?;
    let rows = output.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<[&str; 4]> = rows.filter_map(|row| row.try_into().ok()).collect();
    ensure!(!rows.is_empty(), "the script did not run:\n{output}");

    println!("\n| {title} | mirrorc | By hand | Ratio |\n|---|--:|--:|--:|");
    for case in rows.chunk_by(|left, right| left[0] == right[0]) {
        let [label, .., result] = case[0];
        ensure!(case.iter().all(|row| row[3] == result), "the two sides disagree on: {label}");
        let (mut ours, mut theirs) = (Samples::default(), Samples::default());
        for [_, type_name, time, _] in case {
            if *type_name == "ByHand" { &mut theirs } else { &mut ours }.push(time.parse()?);
        }
        let (ours, theirs) = (ours.median(), theirs.median());
        println!("| {label} | {ours:.1} ns | {theirs:.1} ns | {:.2} |", ours / theirs);
    }
    Ok(())
}
