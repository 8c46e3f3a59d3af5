//! The whole loop, from a saved header to a linked library, with C++, C# and Luau on.

use crate::samples::Samples;
use crate::synthetic::{
    self,
    library::{self, BODY, Header},
};
use crate::{Bench, luau, process};
use anyhow::{Context, Result, ensure};
use std::fs;

/// The second kind of edit is to the headers whose count of includers is nearest to this.
const INCLUDERS: usize = 7;

/// Prints the table. `flags` are the compiler's.
pub fn run(bench: &Bench, size: usize, seed: u64, flags: &str) -> Result<()> {
    let headers = library::headers(size, seed);
    synthetic::write_files(bench.folder, library::files(&headers))?;
    bench.write_sdk()?;
    let options = [
        format!("-Dmirrorc_DIR={}/sdk", bench.folder),
        format!("-DLUAU_HEADERS={}", luau::headers()?),
        format!("-DCMAKE_CXX_FLAGS={flags}"),
    ];
    let options = options.iter().map(String::as_str);
    bench.output("cmake", ["-S.", "-Bbuild", "-GNinja"].into_iter().chain(options))?;

    let clean = build(bench)?;
    let objects = object_bytes(bench)? as f64 / f64::from(1 << 20);
    let unit = ordinary_source(bench, &headers, flags)?;
    let alone = edits(bench, &headers, 0)?;
    let included = edits(bench, &headers, INCLUDERS)?;

    println!("\nOne ordinary source takes {unit:.2} s. The objects take {objects:.1} MiB.\n");
    println!("| | Processor seconds | Units | Range, units |\n|---|--:|--:|--:|");
    for (label, samples) in [
        ("a property added to a header that no other includes", alone),
        ("the same, in a header that about seven include", included),
    ] {
        let (median, (least, most)) = (samples.median(), samples.range());
        let range = format!("{:.1} to {:.1}", least / unit, most / unit);
        println!("| {label} | {median:.2} | {:.1} | {range} |", median / unit);
    }
    println!(
        "| a clean build of the generated code and the runtime | {clean:.1} | {:.0} | |",
        clean / unit
    );
    Ok(())
}

fn build(bench: &Bench) -> Result<f64> {
    process::processor_time(bench.command("sh"), &["ninja", "-C", "build"])
}

/// Precompiled headers are not counted, since they are not objects.
fn object_bytes(bench: &Bench) -> Result<u64> {
    let mut bytes = 0;
    for entry in walkdir::WalkDir::new(bench.folder.join("build")) {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "o") {
            bytes += entry.metadata()?.len();
        }
    }
    Ok(bytes)
}

/// The median processor time of a source that includes one header and makes and copies
/// an object of its first type.
fn ordinary_source(bench: &Bench, headers: &[Header], flags: &str) -> Result<f64> {
    let mut samples = Samples::default();
    for Header { name, .. } in spread(headers.iter().collect(), 2 * bench.rounds) {
        let ty = format!("F{name}Type0");
        let function = format!("{ty} Make() {{ const {ty} First; return {ty}(First); }}");
        let text = format!("#include \"{name}.h\"\n{function}\n");
        fs::write(bench.folder.join("ordinary.cpp"), text)?;

        let mut words = vec![bench.cxx, "-std=gnu++17", "-fPIC", "-Isdk/include", "-Isrc"];
        words.extend(["-Ibuild/intermediates/Reflection/Engine", "-c", "ordinary.cpp"]);
        words.extend(flags.split_whitespace());
        samples.push(process::processor_time(bench.command("sh"), &words)?);
    }
    Ok(samples.median())
}

/// Adds a property to one header in each round, and builds.
fn edits(bench: &Bench, headers: &[Header], includers: usize) -> Result<Samples> {
    let distance = |header: &Header| header.includers.abs_diff(includers);
    let nearest = headers.iter().map(distance).min().context("the library has no headers")?;
    let tolerance = nearest.max(includers / 4);
    let fitting = headers.iter().filter(|header| distance(header) <= tolerance).collect();

    let mut samples = Samples::default();
    for header in spread(fitting, bench.rounds) {
        let property = format!("Added{includers}To{}", header.name);
        let text =
            header.text.replacen(BODY, &format!("{BODY}    PROPERTY() int {property} = 0;\n"), 1);
        fs::write(bench.folder.join(format!("src/{}.h", header.name)), text)?;
        samples.push(build(bench)?);

        let library = fs::read(bench.folder.join("build/libEngine.so"))?;
        let has_it = library.windows(property.len()).any(|bytes| bytes == property.as_bytes());
        ensure!(has_it, "{property} did not reach the library");
    }
    Ok(samples)
}

/// At most `count` of them, evenly spaced.
fn spread(all: Vec<&Header>, count: usize) -> impl Iterator<Item = &Header> {
    let step = (all.len() / count).max(1);
    all.into_iter().skip(step / 2).step_by(step).take(count)
}
