//! Extracts `gdextension_interface.h` from the crate that packages Godot's API.

use gdextension_api::version_4_5;
use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // This is the header of the oldest version that the extension supports.
    Ok(fs::write(out.join("interface.h"), &*version_4_5::load_gdextension_header_h())?)
}
