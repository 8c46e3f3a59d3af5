//! `cargo xtask reflect`.

use crate::{
    cargo,
    process::Exec,
    repository,
    system::{self, Purpose},
};
use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use std::{
    fs,
    process::{Command, ExitCode},
    thread,
};

fn output() -> Utf8PathBuf {
    repository().join("intermediates")
}

/// Ends as mirrorc does, which has explained itself by then.
pub fn project(project: &Utf8Path, clang_args: &[String]) -> Result<ExitCode> {
    system::set_up(&[Purpose::Reflect])?;
    let mut generate = Command::new(cargo::mirrorc()?);
    generate.arg("generate").arg(project).arg("--out").arg(output()).arg("--").args(clang_args);
    let code = generate.status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

/// Builds the sample as a user's project would be built: by CMake, from the SDK.
pub fn sample(clang_args: &[String]) -> Result<()> {
    system::set_up(&[Purpose::Reflect, Purpose::Sample])?;
    let mirrorc = cargo::mirrorc()?;
    let (sdk, build) = (mirrorc.with_file_name("sdk"), mirrorc.with_file_name("sample"));
    Command::new(&mirrorc).arg("sdk").arg(&sdk).exec()?;
    Command::new("cmake")
        .args(["-S", repository().join("tests/fixtures/engine").as_str(), "-B", build.as_str()])
        .arg(format!("-Dmirrorc_DIR={sdk}"))
        .arg(format!("-DMIRRORC_OUTPUT_DIR={}", output()))
        .arg(format!("-DMIRRORC_CLANG_ARGS={}", clang_args.join(";")))
        .arg(format!("-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:{build}>"))
        .exec()?;
    // Another project may have been reflected into the same folder since the last build.
    let stamp = output().join("mirrorc.stamp");
    if stamp.exists() {
        fs::remove_file(stamp)?;
    }
    let jobs = thread::available_parallelism()?.to_string();
    Command::new("cmake").args(["--build", build.as_str(), "--parallel", &jobs]).exec()?;
    eprintln!("\nThe generated code is in {}. Running the sample:\n", output());
    Command::new(build.join("sample")).current_dir(&build).exec()
}
