//! Saves and loads in both formats, beside cereal, and patches beside a JSON save.

use crate::{Bench, reading, samples::Samples};
use anyhow::{Result, bail};
use include_dir::{Dir, include_dir};
use mirrorc_project::DEFAULT_SHARDS;

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/saving");

const GENERATED: &str = "intermediates/Reflection/Game";

/// One library and format on one scene.
#[derive(Default)]
struct Trial {
    scene: String,
    library: String,
    /// The times of a save and of a load. `spare_memory` has the same order.
    nanoseconds: [Samples; 2],
    spare_memory: [f64; 2],
    bytes: u64,
}

/// Prints the tables.
pub fn run(bench: &Bench) -> Result<()> {
    build(bench)?;
    let (patches, trials): (Vec<_>, Vec<_>) =
        measure(bench)?.into_iter().partition(|trial| trial.library == "patch");
    println!("\n| Scene | Library | Save | Load | Bytes | Spare memory: save, load |");
    println!("|---|---|--:|--:|--:|--:|");
    for Trial { scene, library, nanoseconds, spare_memory, bytes } in &trials {
        let [save, load] = nanoseconds.each_ref().map(|samples| duration(samples.median()));
        let [saving, loading] = spare_memory.map(|share| 100.0 * share);
        println!(
            "| {scene} | {library} | {save} | {load} | {bytes} | {saving:.0}%, {loading:.0}% |"
        );
    }
    print_patches(&patches, &trials)
}

/// A patch's trial has a diff as its save, and the number of changes as its bytes.
fn print_patches(patches: &[Trial], others: &[Trial]) -> Result<()> {
    println!("\n| Scene | Changes | Diff | x JSON save | Apply |");
    println!("|---|--:|--:|--:|--:|");
    for Trial { scene, nanoseconds, bytes, .. } in patches {
        let json = others.iter().find(|it| it.scene == *scene && it.library == "mirrorc, JSON");
        let Some(json) = json else { bail!("{scene} was not saved as JSON") };
        let ratio = nanoseconds[0].median() / json.nanoseconds[0].median();
        let [diff, apply] = nanoseconds.each_ref().map(|samples| duration(samples.median()));
        println!("| {scene} | {bytes} | {diff} | {ratio:.2} | {apply} |");
    }
    Ok(())
}

fn build(bench: &Bench) -> Result<()> {
    reading::write_runtime(bench.folder)?;
    SOURCES.extract(bench.folder)?;
    bench.output(bench.mirrorc, ["generate", "--no-cache"])?;
    let shards: String =
        (0..DEFAULT_SHARDS).map(|n| format!("{GENERATED}/ReflectionUnity_{n}.gen.cpp ")).collect();
    let arguments = format!(
        "-std=c++17 -O2 -DNDEBUG -Iinclude -Igame -I{GENERATED} main.cpp scenes.cpp mirrorc.cpp \
         patches.cpp cereal.cpp {shards} src/runtime.cpp src/archive.cpp src/json.cpp -o trials"
    );
    bench.output(bench.cxx, arguments.split_whitespace()).map(drop)
}

/// The trials, grouped by scene.
fn measure(bench: &Bench) -> Result<Vec<Trial>> {
    let output = bench.output(bench.folder.join("trials"), [bench.rounds.to_string().as_str()])?;
    let mut trials: Vec<Trial> = Vec::new();
    for line in output.lines() {
        let [scene, library, save, load, bytes, saving, loading] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            bail!("the trials printed `{line}`");
        };
        let known = trials.iter().position(|it| it.scene == scene && it.library == library);
        let index = known.unwrap_or_else(|| {
            let last = trials.iter().rposition(|it| it.scene == scene);
            let index = last.map_or(trials.len(), |last| last + 1);
            let (scene, library) = (scene.to_owned(), library.to_owned());
            trials.insert(index, Trial { scene, library, ..Trial::default() });
            index
        });
        let trial = &mut trials[index];
        trial.nanoseconds[0].push(save.parse()?);
        trial.nanoseconds[1].push(load.parse()?);
        trial.spare_memory = [saving.parse()?, loading.parse()?];
        trial.bytes = bytes.parse()?;
    }
    Ok(trials)
}

fn duration(nanoseconds: f64) -> String {
    match nanoseconds < 1e5 {
        true => format!("{nanoseconds:.0} ns"),
        false => format!("{:.1} ms", nanoseconds / 1e6),
    }
}
