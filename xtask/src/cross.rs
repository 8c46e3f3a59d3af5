//! Builds mirrorc on Linux for each system that it is released for.

use crate::system::{self, Purpose};
use crate::{cargo, conda, process::Exec, repository};
use anyhow::Result;
use camino::Utf8PathBuf;
use clap::ValueEnum;
use std::{env, process::Command};

/// Rust's own installer may not be there to add targets, so the toolchain is conda-forge's.
const RUST: &str = "1.94.0";
const RUST_PARTS: [&str; 5] = [
    "rust",
    "rust-src",
    "rust-std-x86_64-unknown-linux-gnu",
    "rust-std-x86_64-apple-darwin",
    "rust-std-aarch64-apple-darwin",
];

const ZIG: [&str; 2] = ["ziglang==0.17.1", "cargo-zigbuild==0.24.1"];

/// The systems, with the names that conda has for them.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum System {
    #[value(name = "linux-64")]
    Linux,
    #[value(name = "win-64")]
    Windows,
    #[value(name = "osx-64")]
    IntelMac,
    #[value(name = "osx-arm64")]
    ArmMac,
}

impl System {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn triple(self) -> &'static str {
        match self {
            Self::Linux => "x86_64-unknown-linux-gnu",
            Self::Windows => "x86_64-pc-windows-gnu",
            Self::IntelMac => "x86_64-apple-darwin",
            Self::ArmMac => "aarch64-apple-darwin",
        }
    }
}

/// Builds the program, and returns its path.
pub fn build(system: System, profile: &str) -> Result<Utf8PathBuf> {
    system::set_up(&[Purpose::Cross])?;
    let parts = RUST_PARTS.map(|part| format!("{part}={RUST}"));
    let packages: Vec<_> = ["--no-deps"].into_iter().chain(parts.iter().map(|it| &**it)).collect();
    let rust = conda::environment("cross", &packages, "bin/cargo")?;
    let zig = install_zig()?;
    let folders = [rust.join("bin"), zig.join("bin")].map(Utf8PathBuf::into_std_path_buf);
    let inherited = env::var_os("PATH").unwrap_or_default();

    let mut build = match system {
        System::Windows => Command::new(rust.join("bin/cargo")),
        _ => Command::new(zig.join("bin/cargo-zigbuild")),
    };
    build.arg("build");
    let triple = system.triple();
    match system {
        // No registry has this target's standard library, so that is compiled too.
        System::Windows => {
            build.args(["-Zbuild-std", "--target", triple]).env("RUSTC_BOOTSTRAP", "1")
        }
        // The suffix is the oldest glibc that the program runs with.
        System::Linux => build.arg(format!("--target={triple}.2.28")),
        System::IntelMac | System::ArmMac => {
            let frameworks = repository().join("xtask/dist/frameworks");
            build.env("CARGO_ENCODED_RUSTFLAGS", format!("-Lframework={frameworks}"));
            build.args(["--target", triple])
        }
    };
    build.env("PATH", env::join_paths(folders.into_iter().chain(env::split_paths(&inherited)))?);
    build.env("CARGO", rust.join("bin/cargo")).env("CARGO_TARGET_DIR", rust.join("build"));
    build.current_dir(repository()).arg("--locked");
    cargo::executable_of(&mut build, "mirrorc", profile)
}

/// Returns a Python environment with zig, which compiles and links for Linux and macOS.
fn install_zig() -> Result<Utf8PathBuf> {
    let folder = repository().join("target/zig");
    if !folder.join("bin/cargo-zigbuild").exists() {
        eprintln!("Installing with pip, into {folder}:\n  {}", ZIG.join(" "));
        Command::new("python3").args(["-m", "venv", folder.as_str()]).read()?;
        Command::new(folder.join("bin/pip")).args(["install", "--quiet"]).args(ZIG).read()?;
    }
    Ok(folder)
}
