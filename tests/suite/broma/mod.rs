//! Broma, the second input.

mod abi;
mod calls;
mod geode;
mod model;
mod project;

use mirrorc_tests::{Model, Runnable, Sandbox};
use serde_json::Value;

/// A project with the one file `src/Game.bro`. `settings` go under `[broma]`.
fn project(settings: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let toml = format!("{}[broma]\n{settings}\n", sandbox.read("mirrorc.toml"));
    sandbox.write("mirrorc.toml", toml).write("src/Game.bro", text);
    sandbox
}

fn model_on(sandbox: &Sandbox, platform: &str) -> Model {
    sandbox.mirrorc(&["model", "--", &format!("-DBROMA_PLATFORM={platform}")]).run().model()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The methods of a class of the first Broma module.
fn methods<'a>(model: &'a Model, class: &str) -> &'a [Value] {
    let found = list(&model.0["broma"][0]["classes"]).iter().find(|it| it["name"] == class);
    list(&found.unwrap()["methods"])
}

/// As `Owner::member: reason: detail`.
fn left_out(model: &Model) -> Vec<String> {
    let line = |item: &Value| {
        let [owner, member, reason, detail] =
            ["owner", "member", "reason", "detail"].map(|key| item[key].as_str().unwrap());
        format!("{owner}::{member}: {reason}: {detail}").trim_end_matches(": ").to_owned()
    };
    list(&model.0["broma"][0]["left_out"]).iter().map(line).collect()
}
