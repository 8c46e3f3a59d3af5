//! `cargo xtask runtime`: builds `runtime/` by itself, and lints it.

use crate::{
    cargo, dotnet,
    process::Exec,
    repository,
    system::{self, Purpose},
};
use anyhow::Result;
use std::{process::Command, thread};

pub fn run() -> Result<()> {
    system::set_up(&[Purpose::Runtime])?;
    build_cpp()?;
    let project = repository().join("runtime/csharp");
    dotnet::command()?.args(["build", project.as_str(), "-warnaserror"]).exec()
}

fn build_cpp() -> Result<()> {
    let luau = cargo::path_in_package("luau0-src", "luau/VM/include")?;
    let godot = cargo::path_in_package("gdextension-api", "versions/4.5/res")?;

    let (source, build) = (repository().join("runtime"), repository().join("target/runtime/cpp"));
    Command::new("cmake")
        .args(["-S", source.as_str(), "-B", build.as_str(), "-G", "Ninja"])
        .args(["-DCMAKE_CXX_COMPILER=clang++-19", "-DCMAKE_CXX_FLAGS=-Werror"])
        .arg("-DCLANG_TIDY=clang-tidy-19")
        .arg(format!("-DLUAU_INCLUDE_DIRS={luau}"))
        .arg(format!("-DGODOT_INCLUDE_DIR={godot}"))
        .exec()?;
    let jobs = thread::available_parallelism()?.to_string();
    Command::new("ninja").args(["-C", build.as_str(), "-j", &jobs, "-k", "0"]).exec()
}
