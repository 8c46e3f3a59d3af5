use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use clap::{Parser, ValueEnum, value_parser};
use mirrorc_bench::{
    Bench, broma, build_loop, chart, compiler, csharp, game, input::Input, luau, reading, runtime,
    saving, size, synthetic::Synthetic, world,
};
use mirrorc_project::real_path;
use std::fs;

/// Measures mirrorc and the code that it generates.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Options {
    /// A mirrorc.toml or a Reflection_Files.json, of which a copy is edited [default: a synthetic
    /// engine]
    project: Option<Utf8PathBuf>,
    /// Run one part [default: the compiler's and, without a project, the runtime's and saving]
    #[arg(long)]
    only: Option<Part>,
    /// How often each figure is measured
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u8).range(1..))]
    rounds: u8,
    #[command(flatten)]
    synthetic: Synthetic,
    /// The back ends for the compiler's part. With `--emit=`, the project's own settings decide, so
    /// a Reflection_Files.json gets the `lumina` pack
    #[arg(long, value_name = "BACKENDS", default_value = "cpp,csharp,luau")]
    emit: String,
    /// Draw the compiler's figures there, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<Utf8PathBuf>,
    /// Write the synthetic project there, and measure nothing
    #[arg(long, value_name = "DIR")]
    write: Option<Utf8PathBuf>,
    /// How many types the runtime's part registers
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u16).range(2..))]
    types: u16,
    /// The C++ compiler for the runtime and the bindings
    #[arg(long, env = "CXX", default_value = "c++")]
    cxx: String,
    /// That compiler's flags, for the whole loop
    #[arg(long, default_value = "-O0 -g", allow_hyphen_values = true)]
    cxx_flags: String,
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
enum Part {
    /// mirrorc's runs, beside one bare libclang parse
    Compiler,
    /// The whole loop, from a saved header to a linked library
    Loop,
    /// The C++ runtime, beside RTTR
    Runtime,
    /// Saves and loads, beside cereal's
    Saving,
    /// Saves and loads of a world, beside EnTT's snapshot through cereal
    World,
    /// The C# bindings, beside SWIG's
    Csharp,
    /// The Luau bindings, beside mlua's
    Luau,
    /// The runs for a PROJECT of Broma files, and the share of its methods that is bound
    Broma,
    /// The bytes that a type, a property and a function add to a program
    Size,
    /// A reload of 10,000 objects
    Reload,
    /// Calls from GDScript, in the Godot that GODOT names
    Godot,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let headers = options.project.as_ref().filter(|_| options.only != Some(Part::Broma));
    let project = headers.map(|file| Input::load(file, &options.clang_args)).transpose()?;
    if let Some(input) = project.as_ref().filter(|_| options.floor) {
        return reading::read(input, |_, seconds| println!("{seconds}"));
    }
    if let Some(folder) = &options.write {
        return match options.only {
            Some(Part::Loop) => options.synthetic.write_library(folder),
            _ => options.synthetic.write(folder).map(drop),
        };
    }
    let mirrorc = options.mirrorc.context("name the mirrorc to measure with --mirrorc")?;
    let mirrorc = mirrorc.canonicalize_utf8().with_context(|| format!("cannot find {mirrorc}"))?;
    let folder = tempfile::Builder::new().prefix("mirrorc-bench-").tempdir()?;
    let scratch = real_path(folder.path().try_into()?, ".");
    let (cxx, rounds) = (&options.cxx, options.rounds.into());
    let bench = Bench { folder: &scratch, mirrorc: &mirrorc, cxx, rounds };
    let measure = |part| match part {
        Part::Compiler => {
            let engine = scratch.join("engine");
            let input = match &project {
                Some(input) => input.copy_to(&engine)?,
                None => Input::load(&options.synthetic.write(&engine)?, &options.clang_args)?,
            };
            let ratios = compiler::run(&bench, &input, &options.emit)?;
            let chart = chart::svg("Time, as a multiple of one bare parse", &ratios);
            Ok(options.chart.iter().try_for_each(|file| fs::write(file, &chart))?)
        }
        Part::Runtime => {
            runtime::run(&Bench { folder: &scratch.join("runtime"), ..bench }, options.types.into())
        }
        Part::Loop => {
            let Synthetic { size, seed, .. } = options.synthetic;
            build_loop::run(&bench, size as usize, seed, &options.cxx_flags)
        }
        Part::Saving => saving::run(&Bench { folder: &scratch.join("saving"), ..bench }),
        Part::World => world::run(&Bench { folder: &scratch.join("world"), ..bench }),
        Part::Csharp => csharp::run(&bench),
        Part::Luau => luau::run(&bench),
        Part::Broma => {
            let project = options.project.as_ref();
            broma::run(&bench, project.context("name a project that has Broma files")?)
        }
        Part::Size => size::run(&bench),
        Part::Reload => game::reload(&bench),
        Part::Godot => game::calls(&bench),
    };
    match options.only {
        Some(part) => measure(part),
        None if project.is_some() => measure(Part::Compiler),
        None => [Part::Compiler, Part::Runtime, Part::Saving].into_iter().try_for_each(measure),
    }
}
