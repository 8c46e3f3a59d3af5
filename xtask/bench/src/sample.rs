//! Where the time goes in a clean build of the sample engine.

use crate::Bench;
use anyhow::Result;
use std::fs;

/// A label, and what the outputs of its steps have in their paths. The first that fits counts.
const PARTS: [(&str, &str); 4] = [
    ("generated code", ".gen.cpp.o"),
    ("the runtime", "mirrorc_runtime"),
    ("mirrorc, with an empty cache", "mirrorc.stamp"),
    ("the sample's own sources, and linking", ""),
];

/// Prints the table.
pub fn run(bench: &Bench) -> Result<()> {
    bench.write_sdk()?;
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/engine");
    let sdk = format!("-Dmirrorc_DIR={}/sdk", bench.folder);
    bench.output("cmake", ["-S", sample, "-B", "build", "-GNinja", &sdk])?;
    bench.output("ninja", ["-C", "build", "-j1"])?;

    let log = fs::read_to_string(bench.folder.join("build/.ninja_log"))?;
    let mut steps: Vec<Vec<_>> =
        log.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    // A step has a line for each of its outputs, which all end in the hash of its command.
    steps.dedup_by_key(|fields| fields[4]);
    let mut seconds = [0.0; PARTS.len()];
    for fields in steps {
        let part = PARTS.iter().position(|(_, mark)| fields[3].contains(mark)).unwrap_or_default();
        seconds[part] += (fields[1].parse::<f64>()? - fields[0].parse::<f64>()?) / 1000.0;
    }
    println!("\n| | Seconds | Share |\n|---|--:|--:|");
    for ((label, _), part) in PARTS.iter().zip(seconds) {
        println!("| {label} | {part:.1} | {:.0}% |", 100.0 * part / seconds.iter().sum::<f64>());
    }
    Ok(())
}
