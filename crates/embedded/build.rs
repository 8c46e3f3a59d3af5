//! Finds the folders to embed.
//!
//! They are at the top of the repository. The links to them in this crate make `cargo package` put
//! copies into the published crate. Git on Windows may check a link out as a plain file, so the
//! build does not rely on them.

use std::{env, error::Error, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let own = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = if own.join("runtime").is_dir() { own } else { own.join("../..") };
    println!("cargo::rustc-env=EMBEDDED_ROOT={}", root.display());

    // `include_dir!` does not tell Cargo when a file is added.
    for folder in ["packs", "runtime", "sdk"] {
        println!("cargo::rerun-if-changed={}", root.join(folder).display());
    }
    Ok(())
}
