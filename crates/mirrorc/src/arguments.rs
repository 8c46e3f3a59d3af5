//! The command line.

use camino::{Utf8Path, Utf8PathBuf};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use mirrorc_diagnostics::{Code, DiagnosticFormat};
use mirrorc_driver::RunOptions;
use mirrorc_project::{BackendName, Overrides, Profile};

/// A reflection compiler for C++ engines.
#[derive(Parser)]
#[command(name = "mirrorc", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

const EXIT_STATUS: &str =
    "Exit status: 0 done, 1 errors in the input or stale output, 2 bad usage or set-up.";

#[derive(Subcommand)]
pub enum Command {
    /// Generate the reflection code of a project
    Generate(BuildArguments),
    /// Generate, and again whenever an input is saved
    #[command(mut_args(|it| match it.get_id().as_str() { "check" | "fix" | "trace" => it.hide(true), _ => it }))]
    Watch(BuildArguments),
    /// Print the model of a project as JSON
    Model(BuildArguments),
    /// Write the C++ runtime and the CMake package
    Sdk {
        #[arg(value_name = "DIR")]
        folder: Utf8PathBuf,
    },
    /// Report what includes what: fan-in, weight, cycles and precompiled-header candidates
    Includes(IncludesArguments),
    /// Report what scripts can reach, how targets differ, or what changed between two models
    Report(crate::report::ReportArguments),
    /// Print a binary save as JSON, with none of the game's code
    ToJson {
        /// What `mirrorc::to_binary` wrote
        file: Utf8PathBuf,
    },
    /// Write a C++ header with typed calls into the Godot classes that are named
    GodotApi(crate::godot_api::GodotApiArguments),
    /// Explain a diagnostic code, or list them all
    Explain {
        /// Such as LRT1009
        code: Option<Code>,
    },
    /// List the specifiers that the markers take
    Specifiers(SpecifiersArguments),
    /// Show which libclang and headers a parse would use, and try them
    Doctor {
        #[arg(last = true)]
        clang_args: Vec<String>,
    },
    /// Write a small project that builds
    Init(crate::setup::InitArguments),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct ProjectArguments {
    /// A mirrorc.toml, the folder that holds one, or a Reflection_Files.json
    #[arg(default_value = "mirrorc.toml")]
    pub project: Utf8PathBuf,
    /// Where output goes [default: `intermediates` beside the project file]
    #[arg(long, value_name = "DIR")]
    pub out: Option<Utf8PathBuf>,
    /// Also generate this, as `emit` names it; for a JSON project, in place of the `lumina` pack
    #[arg(long, value_name = "BACKEND", value_delimiter = ',')]
    pub emit: Vec<BackendName>,
    /// Parse for this `[[target]]` of the project, or for one given as NAME=FLAGS
    #[arg(long)]
    pub target: Option<String>,
    /// `shipping` leaves out doc comments and editor specifiers [default: the project's, or `editor`]
    #[arg(long, value_parser = profiles())]
    pub profile: Option<Profile>,
    /// Take each module's flags from this compile_commands.json
    #[arg(long, value_name = "FILE")]
    pub compile_commands: Option<Utf8PathBuf>,
    /// Also render this template pack: a folder with a pack.toml, `markdown` or `lumina`
    #[arg(long = "pack", value_name = "PACK")]
    pub packs: Vec<String>,
    /// Where to keep precompiled headers and results [default: the user's cache folder]
    #[arg(long, value_name = "DIR", env = "MIRRORC_CACHE_DIR")]
    pub cache_dir: Option<Utf8PathBuf>,
    /// The size, in MiB, beyond which the cache drops what was used longest ago
    #[arg(long, value_name = "MIB", env = "MIRRORC_CACHE_SIZE", default_value = "2048")]
    pub cache_size: u64,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// How to print diagnostics
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
    /// Flags for every module: Clang's, MSVC's, or a compiler and its own; `@FILE` reads them
    #[arg(last = true)]
    pub clang_args: Vec<String>,
}

#[derive(Args)]
pub struct BuildArguments {
    #[command(flatten)]
    pub project: ProjectArguments,
    /// Write nothing, and name each output that is missing, outdated, edited or orphaned
    #[arg(long, conflicts_with = "fix")]
    pub check: bool,
    /// Fail on any clang error, even where nothing reflected depends on it
    #[arg(long)]
    pub strict_parse: bool,
    /// Treat warnings as errors
    #[arg(long)]
    pub deny_warnings: bool,
    /// Edit headers to fix what can be fixed safely
    #[arg(long)]
    pub fix: bool,
    /// Say why each header was parsed again
    #[arg(long)]
    pub explain: bool,
    /// Write a timeline of the run, for Perfetto or chrome://tracing
    #[arg(long, value_name = "FILE")]
    pub trace: Option<Utf8PathBuf>,
    /// Touch this file after every successful run, and make it the target in the depfile
    #[arg(long, value_name = "FILE")]
    pub stamp: Option<Utf8PathBuf>,
    /// Write no depfile, which is the only output that names this machine's paths
    #[arg(long)]
    pub no_depfile: bool,
    /// Name only files in the depfile, for a build system that cannot watch a folder
    #[arg(long, conflicts_with = "no_depfile")]
    pub depfile_without_folders: bool,
    /// Write the paths in the depfile relative to the current folder
    #[arg(long, conflicts_with = "no_depfile")]
    pub relative_depfile: bool,
    /// Write the logs of Visual Studio's up-to-date check in this folder
    #[arg(long, value_name = "DIR", requires = "stamp")]
    pub tracking_logs: Option<Utf8PathBuf>,
}

#[derive(Args)]
pub struct IncludesArguments {
    #[command(flatten)]
    pub project: ProjectArguments,
    /// How to print the report
    #[arg(long, default_value = "table")]
    pub format: IncludesFormat,
    /// The fan-in from which a header is a candidate for the precompiled header
    #[arg(long, value_name = "PERCENT", default_value = "85", value_parser = percentage)]
    pub threshold: f64,
    /// How many headers the table ranks
    #[arg(long, value_name = "COUNT", default_value = "25")]
    pub top: usize,
    /// Print only the shortest chain of includes from one header to another
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], action = clap::ArgAction::Set)]
    pub why: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum IncludesFormat {
    Table,
    Json,
    Html,
}

/// As a list, so that a shell can offer them.
fn profiles() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(["editor", "shipping"]).try_map(|name| name.parse::<Profile>())
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("give a number from 0 to 100")
}

#[derive(Args)]
pub struct SpecifiersArguments {
    /// A project whose own specifiers to add [default: the mirrorc.toml here, if there is one]
    pub project: Option<Utf8PathBuf>,
    /// Print them as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MessageFormat {
    Human,
    Gcc,
    Msbuild,
    Json,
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

/// The project file that a path on the command line means.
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
