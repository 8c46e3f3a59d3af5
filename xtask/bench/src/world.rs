//! Saves and loads of a world, beside EnTT's snapshot through cereal.

use crate::{Bench, reading, samples::Samples};
use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use std::{collections::BTreeMap, env, fs};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/world");

const GENERATED: &str = "intermediates/Reflection/Game";

/// Prints the table.
pub fn run(bench: &Bench) -> Result<()> {
    build(bench)?;
    let output = bench.output(bench.folder.join("trials"), [bench.rounds.to_string().as_str()])?;
    let mut trials: BTreeMap<_, [Samples; 3]> = BTreeMap::new();
    for line in output.lines() {
        let [scene, library, save, load, remap, bytes] = line.split('\t').collect::<Vec<_>>()[..]
        else {
            bail!("the trials printed `{line}`");
        };
        let samples = trials.entry((scene, library, bytes)).or_default();
        for (samples, nanoseconds) in samples.iter_mut().zip([save, load, remap]) {
            samples.push(nanoseconds.parse()?);
        }
    }

    println!("\n| 100,000 entities | Library | Save | Load | Load and remap | Bytes |");
    println!("|---|---|--:|--:|--:|--:|");
    for ((scene, library, bytes), samples) in &trials {
        let [save, load, remap] = samples.each_ref().map(|it| it.median() / 1e6);
        println!("| {scene} | {library} | {save:.1} ms | {load:.1} ms | {remap:.1} ms | {bytes} |");
    }
    Ok(())
}

fn build(bench: &Bench) -> Result<()> {
    let entt =
        env::var("MIRRORC_ENTT_INCLUDE").context("set MIRRORC_ENTT_INCLUDE to EnTT's headers")?;
    reading::write_runtime(bench.folder)?;
    SOURCES.extract(bench.folder)?;
    fs::write(bench.folder.join("streams.h"), include_str!("../saving/streams.h"))?;
    let project = include_str!("../world/mirrorc.toml");
    fs::write(bench.folder.join("mirrorc.toml"), format!("{project}include_dirs = [{entt:?}]\n"))?;
    bench.output(bench.mirrorc, ["generate", "--no-cache"])?;
    let arguments = format!(
        "-std=c++17 -O2 -DNDEBUG -Iinclude -Igame -I{GENERATED} main.cpp \
         {GENERATED}/ReflectionUnity_0.gen.cpp src/runtime.cpp src/archive.cpp src/json.cpp -o trials"
    );
    bench.output(bench.cxx, arguments.split_whitespace().chain(["-isystem", &entt])).map(drop)
}
