//! How long `mirrorc generate` takes in each situation, beside the floor.

use crate::{input::Input, process, samples::Samples};
use anyhow::{Context, Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_parse::Library;
use std::{collections::BTreeMap, env, fs, process::Command, time::SystemTime};
use walkdir::WalkDir;

const EDITED_HEADERS: usize = 20;
const BODY: &str = "GENERATED_BODY()";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Row {
    Floor,
    First,
    Clean,
    Edited,
    EditedAgain,
    Touched,
    Unchanged,
    Includes,
}

impl Row {
    fn label(self) -> &'static str {
        match self {
            Self::Floor => "the floor: one bare parse",
            Self::First => "first ever, empty cache",
            Self::Clean => "clean build, per-user cache warm",
            Self::Edited => "one header edited",
            Self::EditedAgain => "the same header edited again",
            Self::Touched => "only file times changed",
            Self::Unchanged => "nothing changed",
            Self::Includes => "`mirrorc includes`",
        }
    }
}

#[derive(Default)]
struct Figures {
    seconds: Samples,
    /// Each time over the floor of its own round, so that drift in the machine's speed cancels.
    ratios: Samples,
    peak_bytes: u64,
}

struct Bench<'a> {
    input: &'a Input,
    mirrorc: &'a Utf8Path,
    cache: &'a Utf8Path,
    libclang: Utf8PathBuf,
    /// Of the present round. There is none in the round that measures memory.
    floor: Option<f64>,
    edits: usize,
    figures: BTreeMap<Row, Figures>,
}

/// Prints the table. It edits the headers of `input`.
pub fn run(input: &Input, mirrorc: &Utf8Path, cache: &Utf8Path, rounds: usize) -> Result<()> {
    let libclang = Library::find().map_err(|problem| anyhow!(problem.message))?.path;
    let (all, marked) = (input.headers().count(), input.marked.len());
    println!("{all} headers, {marked} with markers; {libclang}\n");

    let edited = headers_to_edit(input)?;
    let figures = BTreeMap::new();
    let mut bench = Bench { input, mirrorc, cache, libclang, floor: None, edits: 0, figures };
    eprintln!("measuring memory, and warming the file cache");
    bench.measure(Row::Floor, bench.floor_command()?)?;
    bench.round(edited.iter().step_by(4))?;
    for round in 0..rounds {
        eprintln!("round {} of {rounds}", round + 1);
        let floor = process::output(&mut bench.floor_command()?)?.trim().parse()?;
        bench.floor = Some(floor);
        bench.record(Row::Floor, floor, floor);
        bench.round(edited.iter().skip(round).step_by(rounds))?;
    }

    println!("| Run | Runs | Median | x floor | Range, x floor | Peak memory |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (row, Figures { seconds, ratios, peak_bytes }) in &bench.figures {
        let (label, runs, milliseconds) = (row.label(), seconds.count(), seconds.median() * 1e3);
        let (ratio, (least, most), mebibytes) = (ratios.median(), ratios.range(), peak_bytes >> 20);
        println!(
            "| {label} | {runs} | {milliseconds:.1} ms | {ratio:.3} | {least:.3} to {most:.3} | \
             {mebibytes} MiB |"
        );
    }
    println!("\nNo run left a process behind.");
    Ok(())
}

/// Spread evenly from the first to the last, since the cost of an edit may depend on its place.
fn headers_to_edit(input: &Input) -> Result<Vec<&Utf8Path>> {
    let generated = input.project.modules.iter().filter(|module| !module.reference_only);
    let mut suitable = Vec::new();
    for path in generated.flat_map(|module| &module.headers) {
        let text = fs::read(path)?;
        // A new member would break an assertion about the type's size.
        let text = String::from_utf8(text).ok().filter(|text| !text.contains("static_assert"));
        if input.marked.contains(path) && text.as_deref().and_then(after_body).is_some() {
            suitable.push(path.as_path());
        }
    }
    ensure!(!suitable.is_empty(), "no header has a {BODY} on a line of its own to edit below");
    let count = EDITED_HEADERS.min(suitable.len());
    Ok((0..count).map(|n| suitable[(2 * n + 1) * suitable.len() / (2 * count)]).collect())
}

/// The start of the line after the first that holds only `GENERATED_BODY()`.
fn after_body(text: &str) -> Option<usize> {
    let mut end = 0;
    text.split_inclusive('\n').find_map(|line| {
        end += line.len();
        (line.trim().trim_end_matches(';') == BODY).then_some(end)
    })
}

impl Bench<'_> {
    fn round<'a>(&mut self, edited: impl Iterator<Item = &'a &'a Utf8Path>) -> Result<()> {
        remove(self.cache)?;
        for row in [Row::First, Row::Clean] {
            self.input.outputs().try_for_each(|folder| remove(folder))?;
            self.generate(row)?;
        }
        for _ in 0..3 {
            self.generate(Row::Unchanged)?;
        }
        self.measure(Row::Includes, self.command("includes"))?;
        for header in self.input.headers() {
            fs::File::options().append(true).open(header)?.set_modified(SystemTime::now())?;
        }
        self.generate(Row::Touched)?;
        for header in edited {
            self.edit(header, Row::Edited)?;
            self.edit(header, Row::EditedAgain)?;
        }
        Ok(())
    }

    /// Adds a property, and checks that it reaches the generated code.
    fn edit(&mut self, header: &Utf8Path, row: Row) -> Result<()> {
        self.edits += 1;
        let name = format!("Benchmark{}Edit", self.edits);
        let mut text = fs::read_to_string(header)?;
        let place = after_body(&text).with_context(|| format!("{header} lost its {BODY}"))?;
        text.insert_str(place, &format!("    PROPERTY()\n    float {name};\n"));
        fs::write(header, text)?;
        self.generate(row)?;

        let folders = self.input.project.modules.iter().map(|module| &module.generated_dir);
        let mut files = folders.flat_map(WalkDir::new).flatten();
        let holds = |path: &_| fs::read_to_string(path).is_ok_and(|text| text.contains(&name));
        ensure!(files.any(|file| holds(file.path())), "the edit of {header} changed no output");
        Ok(())
    }

    fn generate(&mut self, row: Row) -> Result<()> {
        self.measure(row, self.command("generate"))
    }

    fn measure(&mut self, row: Row, mut command: Command) -> Result<()> {
        match self.floor {
            Some(floor) => self.record(row, process::time(&mut command)?, floor),
            None => {
                let peak = &mut self.figures.entry(row).or_default().peak_bytes;
                *peak = process::peak_bytes(&mut command)?.max(*peak);
            }
        }
        Ok(())
    }

    fn record(&mut self, row: Row, seconds: f64, floor: f64) {
        let figures = self.figures.entry(row).or_default();
        figures.seconds.push(seconds);
        figures.ratios.push(seconds / floor);
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(self.mirrorc);
        command.arg(subcommand).arg(self.input.file()).arg("--").args(&self.input.clang_args);
        command.env("MIRRORC_CACHE_DIR", self.cache);
        command
    }

    fn floor_command(&self) -> Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.arg("--floor").arg(self.input.file()).arg("--").args(&self.input.clang_args);
        command.env("LIBCLANG_PATH", &self.libclang);
        Ok(command)
    }
}

fn remove(folder: &Utf8Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
