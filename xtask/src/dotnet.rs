//! The .NET SDK, which Debian does not package.

use crate::{
    process::{Exec, succeeds},
    repository,
};
use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use std::{env, process::Command};

const MAJOR: &str = "10";

/// The environment in which a program finds .NET, which is installed first if there is none.
pub fn environment() -> Result<[(&'static str, String); 4]> {
    Ok([
        ("DOTNET_ROOT", root()?.into()),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1".into()),
        ("DOTNET_NOLOGO", "1".into()),
        ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false".into()),
    ])
}

pub fn command() -> Result<Command> {
    let mut command = Command::new(root()?.join("dotnet"));
    command.envs(environment()?);
    Ok(command)
}

fn root() -> Result<Utf8PathBuf> {
    let prefix = repository().join("target/dotnet");
    let ours = prefix.join("lib/dotnet");
    // An empty folder stands for the path.
    let folders = [env::var("DOTNET_ROOT").unwrap_or_default().into(), "".into(), ours.clone()];
    if let Some(root) = folders.iter().find_map(|folder: &Utf8PathBuf| root_behind(folder)) {
        return Ok(root);
    }
    ensure!(
        succeeds(Command::new("micromamba").arg("--version")),
        "install one of these, then try again:\n  \
         the .NET {MAJOR} SDK, with `dotnet` on the path or its folder in DOTNET_ROOT\n  \
         micromamba, with which conda-forge's dotnet-sdk is installed for you"
    );
    eprintln!("Installing with micromamba, into {prefix}:\n  the .NET {MAJOR} SDK (conda-forge)");
    Command::new("micromamba")
        .args(["create", "--yes", "--quiet", "--prefix", prefix.as_str()])
        .args(["--override-channels", "--channel", "conda-forge", &format!("dotnet-sdk={MAJOR}")])
        .exec()?;
    root_behind(&ours).with_context(|| format!("the dotnet in {ours} does not run"))
}

/// Where the `dotnet` in `folder` is really installed, if it has the right SDK.
fn root_behind(folder: &Utf8Path) -> Option<Utf8PathBuf> {
    let listed = Command::new(folder.join("dotnet")).arg("--list-sdks").read().ok()?;
    // Each line is like `10.0.100 [/usr/lib/dotnet/sdk]`.
    let line = listed.lines().find(|line| line.split('.').next() == Some(MAJOR))?;
    let sdks = line.split_once('[')?.1.strip_suffix(']')?;
    Some(Utf8Path::new(sdks).parent()?.to_owned())
}
