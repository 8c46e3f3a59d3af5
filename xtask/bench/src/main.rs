use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use clap::{Parser, ValueEnum, value_parser};
use mirrorc_bench::{compiler, input::Input, reading, runtime, synthetic};
use mirrorc_project::real_path;

/// Measures mirrorc beside one bare libclang parse, and its C++ runtime beside RTTR.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// A mirrorc.toml or a Reflection_Files.json, of which a copy is edited [default: a synthetic
    /// engine]
    project: Option<Utf8PathBuf>,
    /// Run one half [default: both, or the compiler's if there is a project]
    #[arg(long)]
    only: Option<Half>,
    /// How often each figure is measured
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u8).range(1..))]
    rounds: u8,
    /// How many marked headers the synthetic engine has
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u16).range(2..))]
    size: u16,
    /// The seed of the synthetic engine
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many types the runtime's half registers
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u16).range(2..))]
    types: u16,
    /// The C++ compiler for the runtime's half
    #[arg(long, env = "CXX", default_value = "c++")]
    cxx: String,
    /// The mirrorc to measure
    #[arg(long, env = "MIRRORC_EXECUTABLE", hide_env_values = true)]
    mirrorc: Option<Utf8PathBuf>,
    /// Parse the project once, and print the seconds that this took
    #[arg(long, hide = true)]
    floor: bool,
    /// Further arguments for the parse
    #[arg(last = true)]
    clang_args: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Half {
    Compiler,
    Runtime,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let project =
        options.project.map(|file| Input::load(&file, &options.clang_args)).transpose()?;
    if let Some(input) = project.as_ref().filter(|_| options.floor) {
        return reading::read(input, |_, seconds| println!("{seconds}"));
    }
    let mirrorc = options.mirrorc.context("name the mirrorc to measure with --mirrorc")?;
    let mirrorc = mirrorc.canonicalize_utf8().with_context(|| format!("cannot find {mirrorc}"))?;
    let folder = tempfile::Builder::new().prefix("mirrorc-bench-").tempdir()?;
    let scratch = real_path(folder.path().try_into()?, ".");
    let only = options.only.or(project.as_ref().map(|_| Half::Compiler));
    let rounds = options.rounds.into();

    if only != Some(Half::Runtime) {
        let engine = scratch.join("engine");
        let input = match project {
            Some(input) => input.copy_to(&engine)?,
            None => {
                let file = synthetic::write(&engine, options.size.into(), options.seed)?;
                Input::load(&file, &options.clang_args)?
            }
        };
        compiler::run(&input, &mirrorc, &scratch.join("cache"), rounds)?;
    }
    if only != Some(Half::Compiler) {
        let (folder, types) = (&scratch.join("runtime"), options.types.into());
        runtime::Bench { folder, mirrorc: &mirrorc, cxx: &options.cxx, types, rounds }.run()?;
    }
    Ok(())
}
