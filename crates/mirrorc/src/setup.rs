//! `mirrorc init`, `mirrorc doctor` and `mirrorc completions`.

use crate::console::{Console, Exit};
use camino::Utf8PathBuf;
use clap::Args;
use clap_complete::Shell;
use mirrorc_driver::BuildSystem;

#[derive(Args)]
pub struct InitArguments {
    /// The folder to write it to. No existing file is replaced
    #[arg(value_name = "DIR", default_value = ".")]
    folder: Utf8PathBuf,
    /// Write a `Makefile` instead of a `CMakeLists.txt`
    #[arg(long)]
    make: bool,
}

pub fn init(InitArguments { folder, make }: &InitArguments, console: &Console) -> Exit {
    let (system, build) = match make {
        true => (BuildSystem::Make, "make"),
        false => (BuildSystem::CMake, "cmake -B build\n    cmake --build build --parallel"),
    };
    // Visual Studio, which CMake picks on Windows, has a folder for each configuration.
    let program = if cfg!(windows) && !make { r"build\Debug\Game" } else { "build/Game" };
    let enter = match folder.as_str() {
        "." => String::new(),
        name if name.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) => {
            format!("cd {name}\n    ")
        }
        name => format!("cd \"{name}\"\n    "),
    };
    let place = mirrorc_project::real_path(&console.here, folder.as_str());
    match mirrorc_driver::init(&place, system, crate::backends::ALL) {
        Ok(written) => {
            let ignore = match written.contains(&".gitignore") {
                true => "",
                false => "Add /sdk/, /build/ and /intermediates/ to your .gitignore.\n",
            };
            let written = written.join(", ");
            console.print(&format!(
                "Wrote {written}.\n{ignore}To build and run it:\n\n    {enter}{build}\n    {program}\n"
            ))
        }
        Err(failure) => console.report(&failure).max(Exit::BadSetup),
    }
}

pub fn doctor(clang_args: &[String], console: &Console) -> Exit {
    match mirrorc_driver::doctor(&console.here, clang_args) {
        Ok(found) => {
            let lines: String =
                found.iter().map(|(label, fact)| format!("{label:18}{fact}\n")).collect();
            console.print(&(lines + "A test parse passed.\n"))
        }
        Err(failure) => console.report(&[*failure]).max(Exit::BadSetup),
    }
}

pub fn completions(shell: Shell, console: &Console) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::command_line(), "mirrorc", &mut script);
    console.print(&String::from_utf8_lossy(&script))
}
