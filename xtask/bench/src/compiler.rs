//! How long `mirrorc generate` takes in each situation, beside the floor.

use crate::{Bench, edits, input::Input, process, samples::Samples};
use anyhow::{Context, Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_parse::Libclang;
use std::io::{BufRead, BufReader};
use std::process::{ChildStdout, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};
use std::{collections::BTreeMap, env, fs, thread};
use walkdir::WalkDir;

const EDITED_HEADERS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Row {
    Floor,
    First,
    Clean,
    SecondCheckout,
    Edited,
    EditedAgain,
    TypeAdded,
    LaterEdited,
    LaterEditedAgain,
    CommonEdited,
    ForcedEdited,
    Touched,
    Unchanged,
    Command(usize),
    Pack,
    Watch,
}

/// The commands that are timed when the output is up to date.
const COMMANDS: &[&str] = &["generate --check", "model", "includes", "report"];

impl Row {
    fn label(self) -> String {
        let label = match self {
            Self::Floor => "the floor: one bare parse",
            Self::First => "first ever, empty cache",
            Self::Clean => "clean build, per-user cache warm",
            Self::SecondCheckout => "the same, in a second checkout",
            Self::Edited => "a property added to one header",
            Self::TypeAdded => "a type added to one header",
            Self::EditedAgain => "the same header edited again",
            Self::LaterEdited => "a property added, after 20 other edits",
            Self::LaterEditedAgain => "that header edited again",
            Self::ForcedEdited => "a header of a forced include edited",
            Self::CommonEdited => "the most included header edited",
            Self::Touched => "only file times changed",
            Self::Unchanged => "nothing changed",
            Self::Pack => "a clean build, with the Markdown pack too",
            Self::Watch => "`mirrorc watch`, from a save to its output",
            Self::Command(index) => return format!("`mirrorc {}`", COMMANDS[index]),
        };
        label.into()
    }
}

#[derive(Default)]
struct Figures {
    seconds: Samples,
    /// Each time divided by the floor of its own round, so that drift in the machine's speed
    /// cancels.
    ratios: Samples,
    peak_bytes: u64,
}

struct Runs<'a> {
    input: &'a Input,
    /// The value of `--emit`. If it is empty, the option is not passed.
    emit: &'a str,
    mirrorc: &'a Utf8Path,
    scratch: &'a Utf8Path,
    most_included: Vec<(Utf8PathBuf, Row)>,
    libclang: Utf8PathBuf,
    /// The floor of the present round. There is none in the round that measures memory.
    floor: Option<f64>,
    edits: usize,
    figures: BTreeMap<Row, Figures>,
}

/// Prints the table, and returns the ratio of each row. It edits the headers of `input`.
pub fn run(bench: &Bench, input: &Input, emit: &str) -> Result<Vec<(String, f64)>> {
    let &Bench { folder: scratch, mirrorc, rounds, .. } = bench;
    let libclang = Libclang::find().map_err(|problem| anyhow!(problem.message))?.path;
    let (all, marked) = (input.headers().count(), input.marked.len());
    println!("{all} headers, {marked} with markers; {libclang}");
    let mut most_included = Vec::new();
    let rows = [Row::CommonEdited, Row::ForcedEdited];
    for (found, row) in edits::most_included(input)?.into_iter().zip(rows) {
        let Some((path, users)) = found else { continue };
        let name = path.file_name().unwrap_or_default();
        println!("{}: {name}, which {users} marked headers include", row.label());
        most_included.push((path, row));
    }

    let edited = edits::spread(input, EDITED_HEADERS)?;
    let (floor, figures) = (None, BTreeMap::new());
    let mut runs =
        Runs { input, emit, mirrorc, scratch, most_included, libclang, floor, edits: 0, figures };
    eprintln!("measuring memory, and warming the file cache");
    runs.measure(Row::Floor, runs.floor_command()?)?;
    runs.round(edited.iter().step_by(4))?;
    for round in 0..rounds {
        eprintln!("round {} of {rounds}", round + 1);
        let floor = process::output(&mut runs.floor_command()?)?.trim().parse()?;
        runs.floor = Some(floor);
        runs.record(Row::Floor, floor, floor);
        runs.round(edited.iter().skip(round).step_by(rounds))?;
    }
    runs.long_session()?;

    println!("\n| Run | Runs | Median | x floor | Range, x floor | Peak memory |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (row, Figures { seconds, ratios, peak_bytes }) in &runs.figures {
        let (label, runs, milliseconds) = (row.label(), seconds.count(), seconds.median() * 1e3);
        let (ratio, (least, most), mebibytes) = (ratios.median(), ratios.range(), peak_bytes >> 20);
        let memory = if mebibytes > 0 { format!("{mebibytes} MiB") } else { String::new() };
        println!(
            "| {label} | {runs} | {milliseconds:.1} ms | {ratio:.3} | {least:.3} to {most:.3} | \
             {memory} |"
        );
    }
    println!("\nNo run left a process behind.");
    Ok(runs.figures.iter().map(|(row, it)| (row.label(), it.ratios.median())).collect())
}

impl Runs<'_> {
    fn round<'a>(&mut self, edited: impl Iterator<Item = &'a &'a Utf8Path> + Clone) -> Result<()> {
        remove(&self.scratch.join("cache"))?;
        for row in [Row::First, Row::Clean] {
            self.input.outputs().try_for_each(|folder| remove(folder))?;
            self.generate(row)?;
        }
        let checkout = self.scratch.join("second checkout");
        remove(&checkout)?;
        let second = self.input.copy_to(&checkout)?;
        self.measure(Row::SecondCheckout, self.command(&second, "generate"))?;
        second.outputs().try_for_each(|folder| remove(folder))?;
        self.measure(Row::Pack, self.command(&second, "generate --pack=markdown"))?;
        for _ in 0..3 {
            self.generate(Row::Unchanged)?;
        }
        for (index, words) in COMMANDS.iter().enumerate() {
            self.measure(Row::Command(index), self.command(self.input, words))?;
        }
        for header in self.input.headers() {
            fs::File::options().append(true).open(header)?.set_modified(SystemTime::now())?;
        }
        self.generate(Row::Touched)?;
        for header in edited.clone() {
            self.edit(header, Row::Edited)?;
            self.edit(header, Row::EditedAgain)?;
        }
        for (header, row) in self.most_included.clone() {
            self.edits += 1;
            edits::add_macro(&header, &format!("BENCHMARK_EDIT_{}", self.edits))?;
            self.generate(row)?;
        }
        // Those edits have invalidated the checkpoints that the earlier ones left.
        for header in edited {
            let name = self.new_name();
            edits::add_type(header, &name)?;
            self.generate_with(&name, header, Row::TypeAdded)?;
        }
        Ok(())
    }

    /// Edits headers in random order on one cache, as a day's work does.
    fn long_session(&mut self) -> Result<()> {
        eprintln!("editing on one cache");
        let mut headers = edits::spread(self.input, 2 * EDITED_HEADERS)?;
        fastrand::Rng::with_seed(1).shuffle(&mut headers);
        let (earlier, later) = headers.split_at(EDITED_HEADERS);
        for header in earlier {
            self.add_property(header)?;
            process::output(&mut self.command(self.input, "generate"))?;
        }
        for header in later {
            self.edit(header, Row::LaterEdited)?;
            self.edit(header, Row::LaterEditedAgain)?;
        }
        let mut watch = self.command(self.input, "watch");
        let mut watch = watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let output = watch.stdout.take().context("`watch` has no output");
        let watched = output.and_then(|output| self.watch(output, earlier));
        watch.kill()?;
        watch.wait()?;
        watched
    }

    fn watch(&mut self, output: ChildStdout, headers: &[&Utf8Path]) -> Result<()> {
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        let mut expect = |word| lines.find(|it| it.contains(word)).context("`watch` has ended");
        expect("watching")?;
        for header in headers {
            // It looks for changes once more after it has begun to watch.
            thread::sleep(Duration::from_millis(300));
            self.add_property(header)?;
            let start = Instant::now();
            let line = expect("written")?;
            ensure!(!line.contains("nothing written"), "{line}");
            self.record(Row::Watch, start.elapsed().as_secs_f64(), self.floor.unwrap_or(f64::NAN));
        }
        Ok(())
    }

    fn new_name(&mut self) -> String {
        self.edits += 1;
        format!("Benchmark{}Edit", self.edits)
    }

    /// Adds a property to `header`, and returns its name.
    fn add_property(&mut self, header: &Utf8Path) -> Result<String> {
        let name = self.new_name();
        edits::add_property(header, &name).map(|()| name)
    }

    fn edit(&mut self, header: &Utf8Path, row: Row) -> Result<()> {
        let name = self.add_property(header)?;
        self.generate_with(&name, header, row)
    }

    /// Checks that the `name` which was added to `header` reaches the generated code.
    fn generate_with(&mut self, name: &str, header: &Utf8Path, row: Row) -> Result<()> {
        self.generate(row)?;

        let folders = self.input.project.modules.iter().map(|module| &module.generated_dir);
        let mut files = folders.flat_map(WalkDir::new).flatten();
        let holds = |path: &_| fs::read_to_string(path).is_ok_and(|text| text.contains(name));
        ensure!(files.any(|file| holds(file.path())), "the edit of {header} changed no output");
        Ok(())
    }

    fn generate(&mut self, row: Row) -> Result<()> {
        self.measure(row, self.command(self.input, "generate"))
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

    fn command(&self, input: &Input, words: &str) -> Command {
        let mut command = Command::new(self.mirrorc);
        command.args(words.split(' ')).arg(input.file());
        if words != "includes" && !self.emit.is_empty() {
            command.arg(format!("--emit={}", self.emit));
        }
        command.arg("--").args(&input.clang_args);
        command.env("MIRRORC_CACHE_DIR", self.scratch.join("cache"));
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
