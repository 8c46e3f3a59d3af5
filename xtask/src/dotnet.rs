//! The .NET SDK, which Debian does not package.

use crate::{conda, process::Exec, repository};
use anyhow::{Context, Result};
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
    let ours = repository().join("target/dotnet/lib/dotnet");
    // An empty folder stands for the path.
    let folders = [env::var("DOTNET_ROOT").unwrap_or_default().into(), "".into(), ours.clone()];
    if let Some(root) = folders.iter().find_map(|folder: &Utf8PathBuf| root_behind(folder)) {
        return Ok(root);
    }
    conda::environment("dotnet", &[&format!("dotnet-sdk={MAJOR}")], "lib/dotnet/sdk")
        .with_context(|| {
            format!(
                "found no .NET {MAJOR} SDK on the path or in DOTNET_ROOT, and could not install one"
            )
        })?;
    root_behind(&ours).with_context(|| format!("the dotnet in {ours} does not run"))
}

/// Returns the real location of the `dotnet` in `folder`, if it has the right SDK.
fn root_behind(folder: &Utf8Path) -> Option<Utf8PathBuf> {
    let listed = Command::new(folder.join("dotnet")).arg("--list-sdks").read().ok()?;
    // Each line is like `10.0.100 [/usr/lib/dotnet/sdk]`.
    let line = listed.lines().find(|line| line.split('.').next() == Some(MAJOR))?;
    let sdks = line.split_once('[')?.1.strip_suffix(']')?;
    Some(Utf8Path::new(sdks).parent()?.to_owned())
}
