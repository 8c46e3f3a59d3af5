//! The `mirrorc` command.

mod arguments;
mod backends;
mod build;
mod console;
mod explain;
mod godot_api;
mod includes;
mod reflector;
mod report;
mod setup;
mod specifiers;
mod to_json;
mod watch;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use console::{Console, Exit};
use std::process::ExitCode;

/// A run after an edit spends much of its time in small allocations, on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub fn main() -> ExitCode {
    mirrorc_driver::serve_if_worker();
    let command =
        Arguments::parse_from(reflector::translate(std::env::args_os().collect())).command;
    let exit = Console::new(command.message_format())
        .map_or_else(|exit| exit, |console| run(command, &console));
    ExitCode::from(exit as u8)
}

/// Returns the definition of every command and option, with its help.
pub fn command_line() -> clap::Command {
    Arguments::command()
}

fn run(command: Command, console: &Console) -> Exit {
    match command {
        Command::Generate(arguments) => build::generate(&arguments, console),
        Command::Watch(arguments) => watch::watch(&arguments, console),
        Command::Model(arguments) => build::model(&arguments, console),
        Command::Sdk { folder } => {
            match mirrorc_driver::write_sdk(&console.here.join(folder), backends::ALL) {
                Ok(()) => Exit::Done,
                Err(failure) => console.report(&failure),
            }
        }
        Command::Includes(arguments) => includes::report(&arguments, console),
        Command::Report(arguments) => report::report(&arguments, console),
        Command::ToJson { file } => to_json::to_json(&file, console),
        Command::GodotApi(arguments) => godot_api::write(&arguments, console),
        Command::Explain { code } => explain::explain(code, console),
        Command::Specifiers(arguments) => specifiers::list(&arguments, console),
        Command::Doctor { clang_args } => setup::doctor(&clang_args, console),
        Command::Init(arguments) => setup::init(&arguments, console),
        Command::Completions { shell } => setup::completions(shell, console),
    }
}
