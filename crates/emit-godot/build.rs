//! Takes Godot's header from its description of itself.

use gdextension_api::version_4_5;
use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // That of the oldest version which the extension runs in.
    Ok(fs::write(out.join("interface.h"), &*version_4_5::load_gdextension_header_h())?)
}
