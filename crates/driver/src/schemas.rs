//! The JSON Schemas of the model, the project file and `pack.toml`, derived from their Rust types.

use mirrorc_model::Model;
use mirrorc_project::{Toml, pack::Manifest};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};

/// Returns each schema's path in the SDK, and its text.
pub fn all() -> [(&'static str, String); 3] {
    // Draft 7 is the one that both TOML editors and validators support.
    let settings = || SchemaSettings::draft07().with_transform(RecursiveTransform(tidy));
    [
        (
            "schemas/model.schema.json",
            text::<Model>(settings().for_serialize(), "The model of mirrorc"),
        ),
        ("schemas/mirrorc.schema.json", text::<Toml>(settings(), "mirrorc.toml")),
        ("schemas/pack.schema.json", text::<Manifest>(settings(), "pack.toml")),
    ]
}

fn text<T: JsonSchema>(settings: SchemaSettings, title: &str) -> String {
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".to_owned(), title.into());
    format!("{:#}\n", schema.as_value())
}

fn tidy(schema: &mut Schema) {
    // The formats are the names of Rust's integers, which a strict validator refuses as unknown.
    schema.remove("format");
    let Some(text) = schema.get("description").and_then(|it| it.as_str()) else { return };
    // A doc comment's links point into the crate, so only their text is kept.
    let mut parts = text.split("](crate::");
    let first = parts.next().into_iter();
    let text: String = first.chain(parts.filter_map(|it| Some(it.split_once(')')?.1))).collect();
    let text = text.replace("[`", "`").replace("`]", "`");

    let paragraphs: Vec<_> = text.split("\n\n").map(|lines| lines.replace('\n', " ")).collect();
    schema.insert("description".to_owned(), paragraphs.join("\n\n").into());
}
