//! The repository's tasks, run as `cargo xtask`.
//!
//! It links no crate of mirrorc, so that it starts quickly and works while they do not build.

mod cargo;
mod codegen;
mod conda;
mod cross;
mod dist;
mod docs;
mod dotnet;
mod process;
mod reflect;
mod runtime;
mod system;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use clap::Parser;
use process::Exec;
use std::{
    env,
    process::{Command, ExitCode},
};
use system::Purpose;

/// The tasks of the mirrorc repository. Each first installs the system packages that it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Reflect the sample game into intermediates/, build it and run it; or reflect PROJECT there
    Reflect {
        /// A mirrorc.toml or a Reflection_Files.json
        project: Option<Utf8PathBuf>,
        /// Further arguments for the parse
        #[arg(last = true)]
        clang_args: Vec<String>,
    },
    /// Run the tests
    Test {
        /// Run the slow suites too
        #[arg(long)]
        all: bool,
        /// Arguments for `cargo test`, such as part of a test's name; or `godot`, for the suite
        /// that runs in the Godot which GODOT names
        #[arg(allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Measure mirrorc and the code that it generates; `--help` lists the parts
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Turn specifiers/*.toml into typed Rust and the reference page
    Codegen {
        /// Write nothing, and fail if a file is stale
        #[arg(long)]
        check: bool,
    },
    /// Build each source in runtime/ by itself, and run clang-tidy
    Runtime,
    /// Build the manual and the API reference, in target/book
    Docs,
    /// Make release archives, in target/dist
    Dist(dist::Options),
    /// Run the `dotnet` that the tests use
    #[command(disable_help_flag = true)]
    Dotnet {
        #[arg(allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Only install the missing system packages
    Setup {
        #[arg(required = true)]
        purposes: Vec<Purpose>,
    },
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Reflect { project: Some(project), clang_args } => {
            return reflect::project(&project, &clang_args);
        }
        Task::Reflect { project: None, clang_args } => reflect::sample(&clang_args)?,
        Task::Test { args, .. } if args.first().is_some_and(|first| first == "godot") => {
            test(Purpose::Test, &["--test", "godot"], &args[1..])?;
        }
        Task::Test { all, args } => {
            test(Purpose::Test, &[], &args)?;
            if all {
                test(Purpose::Slow, &["--test", "slow"], &args)?;
            }
        }
        // The arguments are passed on as typed, since clap drops a leading `--`.
        Task::Bench { .. } => bench(&env::args().skip(2).collect::<Vec<_>>())?,
        Task::Codegen { check } => codegen::run(check)?,
        Task::Runtime => runtime::run()?,
        Task::Docs => docs::run()?,
        Task::Dist(options) => dist::run(&options)?,
        Task::Dotnet { args } => dotnet::command()?.args(args).exec()?,
        Task::Setup { purposes } => system::set_up(&purposes)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn test(purpose: Purpose, targets: &[&str], args: &[String]) -> Result<()> {
    system::set_up(&[purpose])?;
    let mut test = cargo::command("test");
    test.envs(dotnet::environment()?);
    test.args(["--workspace", "--no-fail-fast"]).args(targets).args(args).exec()
}

/// The benchmarks are a package of their own, since they need mirrorc's crates and optimisation.
fn bench(args: &[String]) -> Result<()> {
    system::set_up(&[Purpose::Reflect, Purpose::Bench])?;
    let mut bench = Command::new(cargo::release("mirrorc-bench")?);
    if args.iter().any(|arg| ["csharp", "--only=csharp"].contains(&arg.as_str())) {
        system::set_up(&[Purpose::Swig])?;
        bench.envs(dotnet::environment()?);
    } else if args.iter().any(|arg| arg.trim_start_matches("--only=") == "size") {
        system::set_up(&[Purpose::Test])?;
        bench.envs(dotnet::environment()?);
    }
    bench.env("MIRRORC_ENTT_INCLUDE", conda::entt()?.join("include"));
    bench.env("MIRRORC_EXECUTABLE", cargo::mirrorc()?).args(args).exec()
}

fn repository() -> &'static Utf8Path {
    Utf8Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the repository")
}
