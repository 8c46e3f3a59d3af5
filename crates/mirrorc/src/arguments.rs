//! The command line.
//!
//! The doc comments of the commands and options are the text of `--help` and of
//! `docs/command-line.md`. `-h` shows only the first paragraph of each.

use camino::{Utf8Path, Utf8PathBuf};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use mirrorc_diagnostics::{Code, DiagnosticFormat};
use mirrorc_driver::RunOptions;
use mirrorc_project::{BackendName, Overrides, Profile};

/// A reflection compiler for C++ engines
///
/// Diagnostics and the progress display go to standard error. Set `NO_COLOR` to turn colours off.
///
/// mirrorc looks for libclang by itself, unless `LIBCLANG_PATH` names the library or its folder.
/// `MIRRORC_PARSE_TIMEOUT` sets how many seconds one parse may take. The default is 900, and 0
/// means no limit.
///
/// `mirrorc FILE.json`, without a command, takes the command line of Lumina's Reflector. It is
/// short for `mirrorc generate FILE.json --message-format=msbuild --no-depfile`.
#[derive(Parser)]
#[command(name = "mirrorc", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const EXIT_STATUS: &str = "\
Exit status:

- 0: The command succeeded, perhaps with warnings.
- 1: The input has errors, `--check` found stale output, or `report` found a breaking change.
- 2: The usage or set-up is wrong: no project file, no libclang, an unwritable output folder.";

#[derive(Subcommand)]
pub enum Command {
    /// Bring the generated code of a project up to date
    ///
    /// It writes only the files that differ, and ends with a summary line on standard output. After
    /// an error in the input, the earlier output stays as it was.
    Generate(BuildArguments),
    /// Generate, and generate again whenever an input is saved
    ///
    /// It takes neither `--check`, `--fix` nor `--trace`. If a save breaks a header, it prints the
    /// errors and keeps the last good output. A save that changes neither the output nor the
    /// diagnostics prints nothing. A deleted output is written again at once, but an edited one
    /// only by the next run.
    ///
    /// It relies on the system's notifications, so it can miss changes in a network folder or in a
    /// folder that is shared with a virtual machine. With `--no-depfile`, it can also miss changes
    /// to third-party headers.
    ///
    /// It exits with status 2 if it has no project file, no libclang or no room for the output.
    #[command(mut_args(|it| match it.get_id().as_str() { "check" | "fix" | "trace" => it.hide(true), _ => it }))]
    Watch(BuildArguments),
    /// Print the model of a project as JSON
    ///
    /// It generates no code, so `--check`, `--stamp` and the options of the depfile have no effect.
    Model(BuildArguments),
    /// Write the SDK, which has everything that a build needs
    ///
    /// The SDK contains the runtime's headers and sources, the files for CMake, Make and MSBuild,
    /// the built-in template packs, the JSON Schemas, and a copy of mirrorc itself. Run the command
    /// again after an upgrade. It rewrites only the files that differ. In a folder that is not yet
    /// an SDK, it replaces no file.
    Sdk {
        /// The folder to write it to
        #[arg(value_name = "DIR")]
        folder: Utf8PathBuf,
    },
    /// Report which headers slow the build most, and which belong in a precompiled header
    ///
    /// It needs no earlier run and writes no file. It reads headers only, with each module's flags,
    /// and leaves out generated headers and mirrorc's runtime. A guarded header is read once per
    /// module, so a conditional include counts as it did that first time.
    ///
    /// The fan-in of a header is how many of your other headers include it, directly or indirectly.
    /// The column `direct` counts only the direct includes. The weight of a header is its lines and
    /// files together with those of everything that it includes, each counted once. Third-party and
    /// standard headers count too. The table is sorted by fan-in times weight.
    ///
    /// The report also lists missing files, and one cycle for each group of headers that include
    /// one another.
    Includes(IncludesArguments),
    /// Report what scripts get, how targets differ, or what changed between two models
    ///
    /// Without `--diff` or `--since`, it prints the audit, and then the parity report if there are
    /// several targets to compare. Errors in headers stop a report. Warnings are not printed, and
    /// `[warnings]` has no effect.
    ///
    /// The audit describes the build that `--target` names, or else the first `--parity`, or else
    /// the project without a target. Each overload, constructor and free function counts as a
    /// function, and `reference_only` modules do not count. For a `Reflection_Files.json`, name the
    /// back ends with `--emit`, because the `lumina` pack is not a back end.
    ///
    /// The parity report compares these aspects: the `size`, `align`, `bases` and `underlying` of a
    /// type, the `offset` and `type` of a property, the `signature` and `required arguments` of a
    /// function, the `value` of an enumerator, and the `specifiers` of each. A missing type stands
    /// for its members too. Differences do not affect the exit status.
    Report(crate::report::ReportArguments),
    /// Print a binary save as JSON
    ///
    /// The output is what `mirrorc::to_json` returns for the saved object, so `from_json` can load
    /// it. A save contains its own schema, so you need neither the game nor a project.
    ///
    /// The command checks the whole file before it prints anything. It exits with status 2 if it
    /// cannot open the file. It exits with status 1 if the file is not a binary save, comes from a
    /// later mirrorc, is cut short or damaged, or breaks the format.
    ToJson {
        /// A file with the bytes that `mirrorc::to_binary` returned
        file: Utf8PathBuf,
    },
    /// Write a C++ header with typed calls into Godot's classes
    GodotApi(crate::godot_api::GodotApiArguments),
    /// Explain a diagnostic, with its cause, its remedy and an example
    Explain {
        /// A code such as LRT1009. Without one, the command lists all the codes
        code: Option<Code>,
    },
    /// List the specifiers that the markers take, including your own
    Specifiers(SpecifiersArguments),
    /// Show which libclang and standard library mirrorc would use, and run a test parse
    Doctor {
        /// The flags, or a compiler and its flags, to run the test with
        #[arg(last = true)]
        clang_args: Vec<String>,
    },
    /// Write a small project that builds as it is
    ///
    /// The project has a marked header, a program, the build files and the SDK.
    Init(crate::setup::InitArguments),
    /// Print a script that completes mirrorc's commands and options in a shell
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct ProjectArguments {
    /// A `mirrorc.toml`, the folder that contains one, or a `Reflection_Files.json`
    #[arg(default_value = "mirrorc.toml")]
    pub project: Utf8PathBuf,
    /// The output folder, in place of the project's `out`
    #[arg(long, value_name = "DIR")]
    pub out: Option<Utf8PathBuf>,
    /// Run these back ends too, as in `--emit luau,csharp`
    ///
    /// The names are those of the project key `emit`. For a `Reflection_Files.json`, they replace
    /// the `lumina` pack.
    #[arg(long, value_name = "BACKEND", value_delimiter = ',')]
    pub emit: Vec<BackendName>,
    /// Parse for this `[[target]]` of the project
    ///
    /// No target applies by default. `--target "NAME=FLAGS"` defines one in place, and its flags
    /// are split at spaces.
    #[arg(long)]
    pub target: Option<String>,
    /// The profile, in place of the project's `profile`
    ///
    /// `shipping` leaves doc comments and editor specifiers out of the generated code.
    #[arg(long, value_parser = profiles())]
    pub profile: Option<Profile>,
    /// Take each module's flags from this `compile_commands.json`, or from the one in this folder
    #[arg(long, value_name = "FILE")]
    pub compile_commands: Option<Utf8PathBuf>,
    /// Render this template pack too: `markdown`, `lumina`, or a folder with a `pack.toml`
    #[arg(long = "pack", value_name = "PACK")]
    pub packs: Vec<String>,
    /// The folder of the cache
    ///
    /// The default is the folder `mirrorc` in `~/.cache`, `~/Library/Caches` or `%LOCALAPPDATA%`.
    #[arg(long, value_name = "DIR", env = "MIRRORC_CACHE_DIR")]
    pub cache_dir: Option<Utf8PathBuf>,
    /// The size limit of the cache, in MiB
    ///
    /// The cache keeps the most recently used entries that fit, and at most 2,000 of them.
    #[arg(long, value_name = "MIB", env = "MIRRORC_CACHE_SIZE", default_value = "2048")]
    pub cache_size: u64,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// How to print diagnostics
    ///
    /// Lines and columns count from 1, and columns count characters. Every format but `human` uses
    /// absolute paths. In `gcc` and `msbuild`, each note follows on its own line. To save a log,
    /// redirect standard error, as in `--message-format sarif 2> mirrorc.sarif`.
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
    /// Compiler flags for every module, as in `-- -DWITH_EDITOR=1`
    ///
    /// They can be Clang's flags, MSVC's flags, or a compiler and its flags. `@FILE` reads more of
    /// them from a response file.
    #[arg(last = true)]
    pub clang_args: Vec<String>,
}

#[derive(Args)]
pub struct BuildArguments {
    #[command(flatten)]
    pub project: ProjectArguments,
    /// Write nothing, and fail if an output is missing, outdated, edited or orphaned
    #[arg(long, conflicts_with = "fix")]
    pub check: bool,
    /// Fail on any clang error, even if nothing that is reflected depends on it
    #[arg(long)]
    pub strict_parse: bool,
    /// Treat every warning as an error, unless `[warnings]` allows it
    #[arg(long)]
    pub deny_warnings: bool,
    /// Correct simple mistakes in your headers, and then generate
    ///
    /// It edits a header only where one correction is possible, and corrects a typo only if one
    /// specifier is much closer than any other. It preserves encodings, line endings and
    /// permissions, and does not fix warnings that you allow. If a header that needs a fix is
    /// read-only, the run stops and names it.
    #[arg(long)]
    pub fix: bool,
    /// Say why each header was parsed again, on standard output before the summary line
    #[arg(long)]
    pub explain: bool,
    /// Write a timeline of the run, for Perfetto or `chrome://tracing`
    #[arg(long, value_name = "FILE")]
    pub trace: Option<Utf8PathBuf>,
    /// Touch this file after every successful run, and make it the target of the depfile
    ///
    /// In a Makefile of your own, give the stamp's absolute path a rule that runs `mirrorc generate
    /// --stamp $@`, and add `-include intermediates/mirrorc.d`. With a stamp, the depfile also
    /// lists the generated folders, so that a deleted output is written again.
    ///
    /// Without a stamp, the depfile's targets are the shards. Ninja then needs `restat = 1`, and
    /// Make runs mirrorc in every build.
    #[arg(long, value_name = "FILE")]
    pub stamp: Option<Utf8PathBuf>,
    /// Write no depfile, which is the only output that contains this machine's paths
    #[arg(long)]
    pub no_depfile: bool,
    /// List only files in the depfile, for a build system that cannot depend on a folder
    #[arg(long, conflicts_with = "no_depfile")]
    pub depfile_without_folders: bool,
    /// Make the paths in the depfile relative to the current folder, instead of absolute
    #[arg(long, conflicts_with = "no_depfile")]
    pub relative_depfile: bool,
    /// Write the logs for Visual Studio's up-to-date check in this folder. It needs `--stamp`
    #[arg(long, value_name = "DIR", requires = "stamp")]
    pub tracking_logs: Option<Utf8PathBuf>,
}

#[derive(Args)]
pub struct IncludesArguments {
    #[command(flatten)]
    pub project: ProjectArguments,
    /// How to print the report
    ///
    /// `html` is one page with a graph. Click a header to see its includers on the left and its
    /// includes on the right. Thicker lines mean more weight, and blue boxes are your own headers.
    ///
    /// `json` is an object with `threshold` (in percent), `headers`, `project_headers`, `cycles`
    /// and `missing`. `project_headers` says how many entries at the start of `headers` belong to a
    /// module.
    ///
    /// Each of the `headers` has `path`, `module` (`null` outside the project), `written` (its
    /// spelling in an `#include`), `size` and `weight` (each with `files`, `lines` and `bytes`),
    /// `included_by`, `fan_in`, `fan_in_percent`, `candidate` and `includes`. An include has a
    /// `line`, and a `header`, which is an index into `headers`.
    ///
    /// Each of the `cycles` is a list of objects with `file`, `line` and `includes`. `--why` prints
    /// one such list, or `null`. Each entry of `missing` has `from` (an index), `line` and
    /// `written`.
    #[arg(long, default_value = "table")]
    pub format: IncludesFormat,
    /// The least fan-in of a candidate for the precompiled header
    ///
    /// A candidate must also be included directly by one of your headers.
    #[arg(long, value_name = "PERCENT", default_value = "85", value_parser = percentage)]
    pub threshold: f64,
    /// How many headers the table shows
    #[arg(long, value_name = "COUNT", default_value = "25")]
    pub top: usize,
    /// Print only the shortest chain of includes from one header to another
    ///
    /// Name a header by its path, by the end of its path, or as `<name>`. If there is no chain, the
    /// command says so and exits with status 0.
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], action = clap::ArgAction::Set)]
    pub why: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum IncludesFormat {
    Table,
    Json,
    Html,
}

/// Parses a profile from a list of names, so that shell completion can offer them.
fn profiles() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(["editor", "shipping"]).try_map(|name| name.parse::<Profile>())
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("give a number from 0 to 100")
}

#[derive(Args)]
pub struct SpecifiersArguments {
    /// The project whose own specifiers to add. The default is the `mirrorc.toml` in this folder,
    /// if there is one
    pub project: Option<Utf8PathBuf>,
    /// Print the specifiers as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MessageFormat {
    /// For people, with the source line and the fault underlined
    Human,
    /// `/src/Door.h:7:14: warning: message; remedy [LRT1009]`
    Gcc,
    /// `/src/Door.h(7,14): warning LRT1009: message; remedy`
    Msbuild,
    /// One object per line, with `code`, `severity`, `file`, `line`, `column`, `message`, `help`,
    /// `notes` and `fixable`. The location may be `null`
    Json,
    /// One SARIF 2.1.0 log, even if it is empty
    Sarif,
}

impl Command {
    pub fn message_format(&self) -> DiagnosticFormat {
        let project = match self {
            Self::Generate(build) | Self::Watch(build) | Self::Model(build) => &build.project,
            Self::Includes(includes) => &includes.project,
            Self::Report(report) => &report.project,
            _ => return DiagnosticFormat::Human,
        };
        match project.message_format {
            MessageFormat::Human => DiagnosticFormat::Human,
            MessageFormat::Gcc => DiagnosticFormat::Gcc,
            MessageFormat::Msbuild => DiagnosticFormat::Msbuild,
            MessageFormat::Json => DiagnosticFormat::Json,
            MessageFormat::Sarif => DiagnosticFormat::Sarif,
        }
    }
}

/// Returns `path`, or the `mirrorc.toml` in it if it is a folder.
pub fn project_file(path: &Utf8Path) -> Utf8PathBuf {
    if path.is_dir() { path.join("mirrorc.toml") } else { path.to_owned() }
}

impl ProjectArguments {
    pub fn options(&self, here: &Utf8Path) -> RunOptions {
        let cache_dir = self.cache_dir.as_ref().map(|folder| here.join(folder));
        RunOptions {
            project: project_file(&self.project),
            overrides: Overrides {
                current_dir: here.to_owned(),
                out: self.out.clone(),
                emit: self.emit.clone(),
                profile: self.profile,
                compile_commands: self.compile_commands.clone(),
                packs: self.packs.clone(),
                clang_args: self.clang_args.clone(),
                target: self.target.clone(),
                default_levels: false,
            },
            strict_parse: false,
            deny_warnings: false,
            stamp: None,
            no_depfile: false,
            depfile_without_folders: false,
            relative_depfile: false,
            tracking_logs: None,
            backends: crate::backends::ALL,
            cache_dir: cache_dir
                .or_else(mirrorc_driver::default_cache_dir)
                .filter(|_| !self.no_cache),
            cache_size: self.cache_size,
            check: false,
            fix: false,
        }
    }
}

impl BuildArguments {
    pub fn options(&self, here: &Utf8Path) -> RunOptions {
        RunOptions {
            strict_parse: self.strict_parse,
            deny_warnings: self.deny_warnings,
            stamp: self.stamp.as_ref().map(|stamp| here.join(stamp)),
            no_depfile: self.no_depfile,
            depfile_without_folders: self.depfile_without_folders,
            relative_depfile: self.relative_depfile,
            tracking_logs: self.tracking_logs.as_ref().map(|folder| here.join(folder)),
            check: self.check,
            fix: self.fix,
            ..self.project.options(here)
        }
    }
}
