//! Takes from Godot's description of itself a line for each class: its name, its parent's, and those
//! of its virtual functions.

use gdextension_api::version_4_6;
use serde::Deserialize;
use std::{env, error::Error, fs, path::PathBuf};

#[derive(Deserialize)]
struct Api {
    classes: Vec<Class>,
}

#[derive(Deserialize)]
struct Class {
    name: String,
    inherits: Option<String>,
    #[serde(default)]
    methods: Vec<Method>,
}

#[derive(Deserialize)]
struct Method {
    name: String,
    is_virtual: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let api: Api = serde_json::from_str(&version_4_6::load_gdextension_json())?;
    let lines = api.classes.iter().map(|class| {
        let virtuals = class.methods.iter().filter(|it| it.is_virtual).map(|it| it.name.as_str());
        let head = [&class.name, class.inherits.as_deref().unwrap_or("-")];
        head.into_iter().chain(virtuals).collect::<Vec<_>>().join(" ") + "\n"
    });
    Ok(fs::write(out.join("classes.txt"), lines.collect::<String>())?)
}
