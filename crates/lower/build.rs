//! Extracts a line for each class from Godot's API description. The line has the class's name, its
//! parent's name and its virtual functions, separated by tabs. A function is `name|hash|result|type
//! name|...`.

use gdextension_api::version_4_6;
use serde::Deserialize;
use std::{env, error::Error, fs, path::PathBuf};

#[derive(Deserialize)]
struct ApiFile {
    classes: Vec<ApiFileClass>,
}

#[derive(Deserialize)]
struct ApiFileClass {
    name: String,
    inherits: Option<String>,
    #[serde(default)]
    methods: Vec<ApiFileMethod>,
}

#[derive(Deserialize)]
struct ApiFileMethod {
    name: String,
    is_virtual: bool,
    hash: u32,
    return_value: Option<ApiFileValue>,
    #[serde(default)]
    arguments: Vec<ApiFileValue>,
}

#[derive(Deserialize)]
struct ApiFileValue {
    #[serde(default)]
    name: String,
    r#type: String,
}

fn signature(method: &ApiFileMethod) -> String {
    let result = method.return_value.as_ref().map_or("void", |it| &it.r#type);
    let parameters = method.arguments.iter().map(|it| format!("|{} {}", it.r#type, it.name));
    format!("{}|{}|{result}{}", method.name, method.hash, parameters.collect::<String>())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let api: ApiFile = serde_json::from_str(&version_4_6::load_gdextension_json())?;
    let lines = api.classes.iter().map(|class| {
        let virtuals = class.methods.iter().filter(|it| it.is_virtual).map(signature);
        let head = [class.name.clone(), class.inherits.clone().unwrap_or_default()];
        head.into_iter().chain(virtuals).collect::<Vec<_>>().join("\t") + "\n"
    });
    Ok(fs::write(out.join("classes.txt"), lines.collect::<String>())?)
}
