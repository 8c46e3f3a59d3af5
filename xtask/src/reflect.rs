//! `cargo xtask reflect`.

use crate::{
    cargo, conda, dotnet,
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

/// Reflects `project`, and returns mirrorc's exit status. mirrorc has printed any errors by then.
pub fn project(project: &Utf8Path, clang_args: &[String]) -> Result<ExitCode> {
    system::set_up(&[Purpose::Reflect])?;
    let mut generate = Command::new(cargo::mirrorc()?);
    generate.arg("generate").arg(project).arg("--out").arg(output()).arg("--").args(clang_args);
    let code = generate.status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

/// Builds the sample game as a user's project would be built: by CMake, from the SDK. Then it plays
/// the game's recording.
pub fn sample(clang_args: &[String]) -> Result<()> {
    // These come first, so that a missing micromamba is reported before the long build.
    let (entt, dotnet) = (conda::entt()?, dotnet::environment()?);
    system::set_up(&[Purpose::Reflect, Purpose::Sample])?;
    let mirrorc = cargo::mirrorc()?;
    let game = repository().join("examples/game");
    let (sdk, build) = (mirrorc.with_file_name("sdk"), mirrorc.with_file_name("game"));
    Command::new(&mirrorc).arg("sdk").arg(&sdk).exec()?;
    Command::new("cmake")
        .args(["-S", game.as_str(), "-B", build.as_str()])
        .arg(format!("-Dmirrorc_DIR={sdk}"))
        .arg(format!("-DEnTT_ROOT={entt}"))
        .arg(format!("-DLUAU_DIR={}", cargo::path_in_package("luau0-src", "luau")?))
        .arg(format!("-DMIRRORC_OUTPUT_DIR={}", output()))
        .arg(format!("-DMIRRORC_CLANG_ARGS={}", clang_args.join(";")))
        .envs(dotnet.clone())
        .exec()?;

    // Another project may have been reflected into the same folder since the last build.
    let stamp = output().join("mirrorc.stamp");
    if stamp.exists() {
        fs::remove_file(stamp)?;
    }
    let jobs = thread::available_parallelism()?.to_string();
    let mut make = Command::new("cmake");
    make.args(["--build", build.as_str(), "--parallel", &jobs]).envs(dotnet).exec()?;

    eprintln!("\nThe generated code is in {}. Playing the game's recording:\n", output());
    let recording = fs::File::open(game.join("assets/recording.jsonl"))?;
    print!("{}", Command::new(build.join("gems_replay")).stdin(recording).read()?);
    eprintln!("\nTo play it yourself, run {}", build.join("gems_window"));
    Ok(())
}
