//! The C# bindings, beside SWIG's for the same class.

use crate::{Bench, bench::dotnet, csharp_entities, samples::Samples};
use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use std::{collections::BTreeMap, fs};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/csharp");

pub(crate) const LIBRARY_FLAGS: &str =
    "-std=c++17 -O2 -DNDEBUG -fPIC -shared -fvisibility=hidden -Isdk/include";
pub(crate) const RUNTIME: &str = "sdk/src/runtime.cpp sdk/src/capi.cpp";
/// The compiler's arguments for the bound class. Each side is one shared library that contains it.
const CLASS: &str = "-Iapi -Iintermediates/Reflection/Api api/Actor.cpp";
const OURS: &str = "intermediates/Reflection/Api/ReflectionUnity_0.gen.cpp -o mirrorc/libApi.so";
const SWIG: &str = "-c++ -csharp -namespace Theirs -Iapi -outdir swig -o swig/wrap.cpp Actor.i";
const SIDES: [&str; 2] = ["mirrorc", "swig"];

/// A label, our loop, and SWIG's loop that does the same.
const ROWS: [(&str, &str, &str); 23] = [
    ("write a field and read one", "field", "field"),
    ("call with scalars", "scalars", "scalars"),
    ("pass and return a struct by value", "struct", "struct"),
    ("pass and return a string", "string", "string"),
    ("sum a vector, for each element", "vector", "vector"),
    ("C++ calls an override", "override", "override"),
    ("return an object, and dispose it", "object", "object"),
    ("return an object, and leave it to the collector", "collected", "collected"),
    ("return a pointer", "pointer", "pointer"),
    ("pass a pointer that C++ may keep", "kept", "kept"),
    ("read a member of a member of a member", "nested", "nested"),
    ("look up a number in a map", "map", "map"),
    ("look up a string in a map", "map of strings", "map of strings"),
    ("C++ calls a delegate", "delegate", "delegate"),
    ("pass a delegate, which C++ calls once", "passed delegate", "passed delegate"),
    ("read and write a static field", "static", "static"),
    ("read a constant", "constant", "constant"),
    ("call a setter and a getter", "accessors", "accessors"),
    ("call a function of a `[[bind]]` library", "library", "library"),
    ("call with scalars, not inline in C++", "out of line", "out of line"),
    ("call with scalars, on a class that cannot call back", "plain class", "plain class"),
    ("call with scalars, static, `SuppressGCTransition`", "fast", "scalars"),
    ("sum a vector through `AsSpan()`", "span", "vector"),
];
const MIXED: [&str; 5] = ["scalars", "struct", "string", "vector", "override"];

#[derive(Default)]
pub(crate) struct Figures {
    pub nanoseconds: Samples,
    bytes: f64,
    pub checksum: String,
}

impl Figures {
    pub fn rounded_bytes(&self) -> String {
        ((self.bytes * 100.0).ceil() / 100.0).to_string()
    }
}

/// The figures, by the program's folder and the name of the loop.
pub(crate) struct Measured(BTreeMap<(&'static str, String), Figures>);

impl Measured {
    pub fn of(&self, side: &'static str, name: &str) -> Result<&Figures> {
        self.0.get(&(side, name.to_owned())).with_context(|| format!("{side} did not run {name}"))
    }
}

/// Prints the table.
pub fn run(bench: &Bench) -> Result<()> {
    build(bench)?;
    let all = measure(bench, &SIDES)?;
    let time = |side, name| all.of(side, name).map(|it| it.nanoseconds.median());

    println!("\n| | mirrorc | SWIG | SWIG / mirrorc | Managed bytes: mirrorc, SWIG |");
    println!("|---|--:|--:|--:|--:|");
    for (label, ours, theirs) in ROWS {
        let (ours, theirs) = (all.of("mirrorc", ours)?, all.of("swig", theirs)?);
        ensure!(ours.checksum == theirs.checksum, "the two sides disagree on: {label}");
        let [a, b] = [ours, theirs].map(|it| it.nanoseconds.median());
        let bytes = [ours, theirs].map(Figures::rounded_bytes);
        println!("| {label} | {a:.1} ns | {b:.1} ns | {:.1} | {} |", b / a, bytes.join(", "));
    }
    let mut product = 1.0;
    for name in MIXED {
        product *= time("swig", name)? / time("mirrorc", name)?;
    }
    let mean = product.powf(1.0 / MIXED.len() as f64);
    println!("\nOver the five kinds of call, the geometric mean of the ratios is {mean:.2}.");
    let raw = time("mirrorc", "raw")?;
    let (inline, apart) = (time("mirrorc", "scalars")?, time("mirrorc", "out of line")?);
    println!(
        "A raw function pointer takes {raw:.1} ns. A call with scalars takes {:.2} times that, \
         {:.2} if it is not inline, and {:.2} on a class that cannot call back.",
        inline / raw,
        apart / raw,
        time("mirrorc", "plain class")? / raw
    );
    let callback = time("mirrorc", "raw callback")?;
    println!(
        "A raw function pointer into C# takes {callback:.1} ns, so no binding can call an override \
         more than {:.1} times as fast as SWIG does.",
        time("swig", "override")? / callback
    );
    csharp_entities::run(bench)
}

fn build(bench: &Bench) -> Result<()> {
    SIDES.iter().try_for_each(|side| fs::create_dir_all(bench.folder.join(side)))?;
    SOURCES.extract(bench.folder)?;
    eprintln!("building both bindings");
    bench.write_sdk()?;
    bench.output(bench.mirrorc, ["generate", "--no-cache"])?;
    bench.output("swig", SWIG.split_whitespace())?;
    bench.output(
        bench.cxx,
        format!("{LIBRARY_FLAGS} {CLASS} {RUNTIME} {OURS}").split_whitespace(),
    )?;
    bench.output(
        bench.cxx,
        format!("{LIBRARY_FLAGS} {CLASS} swig/wrap.cpp -o swig/libSwig.so").split_whitespace(),
    )?;
    SIDES.iter().try_for_each(|side| build_program(bench, "managed", side))
}

/// Builds the C# project into the folder `side`.
pub(crate) fn build_program(bench: &Bench, project: &str, side: &str) -> Result<()> {
    let folders = format!("--artifacts-path {side}/work -o {side}");
    let build = format!("build {project} -c Release --disable-build-servers");
    bench.output(dotnet(), format!("{build} {folders} -p:Side={side}").split_whitespace()).map(drop)
}

pub(crate) fn measure(bench: &Bench, sides: &[&'static str]) -> Result<Measured> {
    let mut all = BTreeMap::<_, Figures>::new();
    for round in 0..bench.rounds {
        eprintln!("round {} of {}", round + 1, bench.rounds);
        for &side in sides {
            for line in bench.output(dotnet(), [&*format!("{side}/Bench.dll")])?.lines() {
                let [name, time, bytes, checksum] = line.split('\t').collect::<Vec<_>>()[..] else {
                    bail!("the program of {side} printed `{line}`");
                };
                let figures = all.entry((side, name.to_owned())).or_default();
                figures.nanoseconds.push(time.parse()?);
                figures.bytes = figures.bytes.max(bytes.parse()?);
                figures.checksum = checksum.to_owned();
            }
        }
    }
    Ok(Measured(all))
}
