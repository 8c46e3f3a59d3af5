//! The C++ runtime and the generated code, beside RTTR on the same types.

mod sources;

use crate::{Bench, process, reading, samples::Samples};
use anyhow::{Result, bail, ensure};
use mirrorc_project::DEFAULT_SHARDS;
use std::fs;

/// The compiler's flags for both sides. Each side's registrations are a shared library, as is its
/// runtime.
const FLAGS: &str = "-std=c++17 -O2 -DNDEBUG -fPIC -Iinclude";

struct Side {
    name: &'static str,
    flags: &'static str,
    source: fn(u32) -> String,
    runtime: &'static str,
}

const SIDES: [Side; 2] = [
    Side {
        name: "mirrorc",
        flags: "-Imarked/Game -Iintermediates/Reflection/Game",
        source: |n| format!("intermediates/Reflection/Game/ReflectionUnity_{n}.gen.cpp"),
        runtime: "./runtime.so",
    },
    Side {
        name: "rttr",
        flags: "-Iplain/Game",
        source: |n| format!("plain/Game/Register{n}.cpp"),
        runtime: "-lrttr_core",
    },
];

/// One operation, on each side.
#[derive(Default)]
struct Operation {
    name: String,
    nanoseconds: [Samples; 2],
    allocations: [u64; 2],
    checksum: String,
}

/// Prints the table.
pub fn run(bench: &Bench, types: usize) -> Result<()> {
    sources::write(bench.folder, types)?;
    reading::write_runtime(bench.folder)?;
    bench.output(bench.mirrorc, ["generate", "--no-cache"])?;
    let version = bench.output(bench.cxx, ["--version"])?;
    compile(bench, "-shared -s -fvisibility=hidden src/runtime.cpp -o runtime.so")?;

    let seconds = build(bench)?;
    let operations = operations(bench)?;
    let kibibytes = |name| anyhow::Ok(fs::metadata(bench.folder.join(name))?.len() as f64 / 1024.0);

    println!("\n{types} types; {}\n", version.lines().next().unwrap_or(bench.cxx));
    println!("| | mirrorc | RTTR | RTTR / mirrorc | Allocations: mirrorc, RTTR |");
    println!("|---|--:|--:|--:|--:|");
    for Operation { name, nanoseconds, allocations: [ours, theirs], .. } in &operations {
        row(name, nanoseconds.each_ref().map(Samples::median), "ns", &format!("{ours}, {theirs}"));
    }
    row("compile the registrations", seconds, "s", "");
    row("their stripped size", [kibibytes("mirrorc.so")?, kibibytes("rttr.so")?], "KiB", "");
    println!("\nmirrorc's runtime library is another {:.0} KiB.", kibibytes("runtime.so")?);
    println!(
        "The marker header and a generated header add {:.1} ms to a translation unit.",
        include_cost(bench)? * 1e3
    );
    Ok(())
}

/// Builds both programs, and returns the seconds that each side's registrations took.
fn build(bench: &Bench) -> Result<[f64; 2]> {
    let mut seconds = [0.0; 2];
    for shard in 0..DEFAULT_SHARDS {
        eprintln!("compiling registrations, part {} of {DEFAULT_SHARDS}", shard + 1);
        for (Side { name, flags, source, .. }, total) in SIDES.iter().zip(&mut seconds) {
            let source = source(shard);
            *total += compile(
                bench,
                &format!("-fvisibility=hidden {flags} -c {source} -o {name}{shard}.o"),
            )?;
        }
    }
    for Side { name, runtime, .. } in SIDES {
        let objects: String = (0..DEFAULT_SHARDS).map(|n| format!("{name}{n}.o ")).collect();
        compile(bench, &format!("-shared -s {objects} {runtime} -o {name}.so"))?;
        compile(bench, &format!("{name}.cpp -Wl,--no-as-needed ./{name}.so {runtime} -o {name}"))?;
    }
    Ok(seconds)
}

fn operations(bench: &Bench) -> Result<Vec<Operation>> {
    let mut operations: Vec<Operation> = Vec::new();
    for side in (0..bench.rounds).flat_map(|_| [0, 1]) {
        let program = bench.folder.join(SIDES[side].name);
        let output = bench.output(&program, [])?;
        for (index, line) in output.lines().enumerate() {
            let [name, time, allocations, checksum] = line.split('\t').collect::<Vec<_>>()[..]
            else {
                bail!("{program} printed `{line}`");
            };
            if index == operations.len() {
                let (name, checksum) = (name.into(), checksum.into());
                operations.push(Operation { name, checksum, ..Operation::default() });
            }
            let operation = &mut operations[index];
            let same = operation.name == name && operation.checksum == checksum;
            ensure!(same && checksum != "0", "the two sides disagree on the results of {name}");
            operation.nanoseconds[side].push(time.parse()?);
            operation.allocations[side] = allocations.parse()?;
        }
    }
    Ok(operations)
}

fn include_cost(bench: &Bench) -> Result<f64> {
    fs::write(bench.folder.join("probe.cpp"), "#include \"Probe.h\"\n")?;
    let compile = |variant| {
        let folders = format!("-I{variant}/Probe -Iintermediates/Reflection/Probe");
        compile(bench, &format!("{folders} -c probe.cpp -o probe.o"))
    };
    let mut added = Samples::default();
    for _ in 0..bench.rounds * 4 {
        added.push(compile("marked")? - compile("plain")?);
    }
    Ok(added.median())
}

fn compile(bench: &Bench, arguments: &str) -> Result<f64> {
    let arguments = FLAGS.split_whitespace().chain(arguments.split_whitespace());
    process::time(bench.command(bench.cxx).args(arguments))
}

fn row(name: &str, [ours, theirs]: [f64; 2], unit: &str, allocations: &str) {
    let ratio = theirs / ours;
    println!("| {name} | {ours:.1} {unit} | {theirs:.1} {unit} | {ratio:.1} | {allocations} |");
}
