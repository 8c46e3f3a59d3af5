//! The JSON Schemas, against a validator that is not ours.

use mirrorc_tests::{Run, Runnable, Sandbox, Tree, repository};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::fs;

/// Checks the schema against its draft, and then each instance against the schema.
pub fn validate(schema: &str, instances: &[Value]) -> Run {
    let sandbox = Sandbox::empty();
    let mut command = sandbox.command("/usr/bin/jsonschema");
    for (index, instance) in instances.iter().enumerate() {
        let name = format!("{index}.json");
        sandbox.write(&name, instance.to_string());
        command.args(["-i", &name]);
    }
    command.args(["-F", "{file_name} {error.json_path}: {error.message:.200}\n"]);
    command.arg(repository().join(format!("schemas/{schema}.schema.json"))).run()
}

#[track_caller]
fn assert_each_refused(schema: &str, instances: &[Value]) {
    let run = validate(schema, instances);
    for index in 0..instances.len() {
        let name = format!("{index}.json ");
        assert!(
            run.stderr.lines().any(|it| it.starts_with(&name)),
            "{index} passed: {}",
            run.stderr
        );
    }
}

#[test]
fn the_published_schemas_are_those_that_the_sdk_gets() {
    let sandbox = Sandbox::empty();
    sandbox.mirrorc(&["sdk", "."]).run().success();
    let (derived, folder) = (sandbox.tree("schemas"), repository().join("schemas"));
    if mirrorc_tests::is_updating() {
        derived.files().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
    }
    assert_eq!(derived.files().count(), 3);
    assert_eq!(derived.changed(&Tree::of(&folder)), [""; 0], "run this with INSTA_UPDATE=always");
}

#[test]
fn real_models_are_valid_and_damaged_ones_are_not() {
    let (luau, broma) = (Sandbox::copy_of("tests/fixtures/engine"), Sandbox::new());
    luau.copy("tests/fixtures/luau", ".");
    broma.write("mirrorc.toml", broma.read("mirrorc.toml") + "[broma]\nplatform = \"linux\"\n");
    broma.write(
        "src/Game.bro",
        "class Player { int hit(int by) = linux 0x10; void gone() = win 0x20; int m_health; }",
    );
    let projects = [luau, broma, Sandbox::copy_of("tests/fixtures/runtime")];
    let models: Vec<_> = projects.par_iter().map(|it| it.model().0).collect();
    assert!(models[0]["adapted"].is_object() && models[1]["broma"].is_array());
    validate("model", &models).success();

    let model = crate::diagnostics::door().model().0;
    let damaged = [
        ("/types/0/kind", json!("union")),
        ("/types/0/size", json!(-4)),
        ("/types/0/metadata", json!({"Editable": true})),
        ("/types/0/properties/0/type", json!({"kind": "f16"})),
        ("/types/0/properties/0/type", json!({"kind": "vector"})),
        ("/types/0/properties/0/storage", json!("bit_field")),
        ("/modules/0", json!({"name": "Game"})),
    ];
    let damaged = damaged.map(|(pointer, value)| {
        let mut model = model.clone();
        *model.pointer_mut(pointer).unwrap() = value;
        model
    });
    assert_each_refused("model", &damaged);
}

/// Every file of this name in the repository.
fn all_named(name: &str) -> Vec<Value> {
    let trees = ["crates", "examples", "packs", "tests", "xtask"]
        .map(|it| walkdir::WalkDir::new(repository().join(it)));
    let files = trees.into_iter().flatten().flatten().filter(|entry| entry.file_name() == name);
    let all: Vec<_> =
        files.map(|it| toml::from_str(&fs::read_to_string(it.path()).unwrap()).unwrap()).collect();
    assert!(all.len() > 1, "{name}");
    all
}

#[test]
fn the_schemas_take_the_files_that_mirrorc_takes_and_refuse_those_that_it_refuses() {
    validate("mirrorc", &all_named("mirrorc.toml")).success();
    validate("pack", &all_named("pack.toml")).success();

    let wrong = [
        "emit = [\"java\"]",
        "shards = \"8\"",
        "modules = []",
        "module = [{ name = \"A\", path = \"src\", define = [] }]",
        "type = [{ name = \"A\" }]",
        "specifier = [{ marker = \"FIELD\", name = \"A\", form = \"flag\" }]",
        "warnings = { LRT1009 = \"off\" }",
        "markers = { property = \"A\" }",
    ];
    let sandbox = Sandbox::new();
    let module = sandbox.read("mirrorc.toml");
    sandbox.write("mirrorc.toml", format!("extends = [\"more.toml\"]\n{module}"));
    for text in wrong {
        assert_eq!(
            sandbox.write("more.toml", text).generate().exits(1).diagnostics()[0].code,
            "LRT3000"
        );
    }
    assert_each_refused("mirrorc", &wrong.map(|text| toml::from_str(text).unwrap()));
}
