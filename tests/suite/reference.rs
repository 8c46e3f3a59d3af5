//! Generates three reference pages of the manual, and checks that the committed ones are current.
//! `INSTA_UPDATE=always` rewrites them.

use clap::{Arg, Command};
use mirrorc_tests::{Runnable, Sandbox, repository};
use serde_json::Value;
use std::fs;

#[track_caller]
fn assert_current(name: &str, source: &str, page: &str) {
    let command = "INSTA_UPDATE=always cargo test -p mirrorc-tests reference";
    let page = format!("<!-- Written by `{command}` from {source}. -->\n\n{}\n", page.trim_end());
    let path = repository().join("docs").join(name);
    if mirrorc_tests::is_updating() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(&path).unwrap() == page, "{name} is stale: run `{command}`");
}

/// Formats an item of a list. Its description may have several paragraphs and a nested list.
fn list_item(term: &str, description: &str) -> String {
    let item = format!("- {term}: {description}").trim_end().replace('\n', "\n  ");
    item.replace("\n  \n", "\n\n") + "\n\n"
}

/// Restores the full stop that the first paragraph of a help text lacks.
fn sentences(help: &impl ToString) -> String {
    let help = help.to_string();
    let (first, rest) = help.split_at(help.find("\n\n").unwrap_or(help.len()));
    format!("{}.{rest}", first.trim_end_matches('.'))
}

fn about(command: &Command) -> String {
    sentences(command.get_long_about().or(command.get_about()).unwrap())
}

fn spelling(argument: &Arg) -> String {
    let dashes = if argument.is_last_set() { "-- " } else { "" };
    format!("`{dashes}{argument}`")
}

fn argument_item(argument: &Arg) -> String {
    let help = argument.get_long_help().or(argument.get_help());
    let mut text = sentences(help.unwrap_or_else(|| panic!("{argument} has no help"))) + "\n\n";
    let mut facts = Vec::new();
    if argument.get_action().takes_values() {
        let mut names = Vec::new();
        for value in argument.get_possible_values() {
            names.push(format!("`{}`", value.get_name()));
            text.extend(value.get_help().map(|help| format!("- `{}`: {help}\n", value.get_name())));
        }
        facts.extend((!names.is_empty()).then(|| names.join(", ")));
        let default = argument.get_default_values().first();
        facts.extend(default.map(|value| format!("default `{}`", value.display())));
    }
    facts.extend(argument.get_env().map(|name| format!("or set `{}`", name.display())));

    let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join("; ")) };
    list_item(&format!("**{}**{facts}", spelling(argument)), &text)
}

#[test]
fn the_page_of_the_command_line_is_current() {
    let mut root = mirrorc::command_line().disable_help_flag(true).disable_help_subcommand(true);
    root.build();
    let mut index = "| Command | Purpose |\n|---|---|\n".to_owned();
    let mut sections = String::new();
    let mut described = Vec::new();
    for command in root.get_subcommands() {
        let name = command.get_name();
        index += &format!("| [`{name}`](#mirrorc-{name}) | {} |\n", command.get_about().unwrap());
        let usage = command.clone().render_usage().to_string().replace("Usage: ", "");
        sections +=
            &format!("## mirrorc {name}\n\n```text\n{usage}\n```\n\n{}\n\n", about(command));

        // `generate` comes first, and describes the options that several commands share.
        let mut shared = Vec::new();
        for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
            let item = argument_item(argument);
            if described.contains(&item) {
                shared.push(spelling(argument));
            } else {
                sections += &item;
                described.extend((name == "generate").then_some(item));
            }
        }
        if !shared.is_empty() {
            let shared = shared.join(", ");
            sections += &format!("These work as in [`generate`](#mirrorc-generate): {shared}.\n\n");
        }
    }
    let (about, exit_status) = (about(&root), root.get_after_help().unwrap());
    let (_slogan, about) = about.split_once("\n\n").unwrap();
    let page = format!("# The command line\n\n{index}\n{about}\n\n{exit_status}\n\n{sections}");
    assert_current("command-line.md", "the help in crates/mirrorc/src", &page);
}

fn elements(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Returns the schema of a key's value, or of the elements if the value is a list.
fn value_schema<'a>(root: &'a Value, key: &'a Value) -> &'a Value {
    if let Some(reference) = key["$ref"].as_str() {
        return root.pointer(&reference[1..]).unwrap();
    }
    let inner = [&key["items"], &key["allOf"][0], &key["anyOf"][0]];
    inner.into_iter().find(|it| it.is_object()).map_or(key, |it| value_schema(root, it))
}

fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || schema["type"][0] == name
}

fn key_item(root: &Value, name: &str, key: &Value, is_required: bool) -> String {
    let help = key["description"].as_str().unwrap_or_else(|| panic!("`{name}` has no doc comment"));
    let mut text = format!("{help}\n\n");
    let value = value_schema(root, key);
    let mut choices = Vec::new();
    for choice in elements(&value["oneOf"]).chain([value]) {
        choices.extend(elements(&choice["enum"]).map(|name| format!("`{name}`")));
        if let (Some(name), Some(meaning)) = (choice.get("const"), choice["description"].as_str()) {
            choices.push(format!("`{name}`"));
            text += &format!("- `{name}`: {meaning}\n");
        }
    }

    let is_list = has_type(key, "array");
    let kinds = [("string", "string"), ("integer", "number"), ("boolean", "boolean")];
    let kind = kinds.iter().find(|(json, _)| has_type(value, json)).map_or("table", |it| it.1);
    let mut facts = match (choices.is_empty(), is_list) {
        (true, false) => kind.to_owned(),
        (true, true) => format!("list of {kind}s"),
        (false, false) => format!("one of {}", choices.join(", ")),
        (false, true) => format!("list of {}", choices.join(", ")),
    };
    if is_required {
        facts += "; required";
    } else if key["default"].as_str().is_some_and(|default| !default.is_empty()) {
        facts += &format!("; default `{}`", key["default"]);
    }
    list_item(&format!("**`{name}`** ({facts})"), &text)
}

/// Describes the table that is the value of `parent`, and then each table inside it.
fn table_section(root: &Value, title: &str, parent: &Value) -> String {
    let table = value_schema(root, parent);
    let (mut required, mut optional, mut inner) = (String::new(), String::new(), String::new());
    for (name, key) in table["properties"].as_object().unwrap() {
        if value_schema(root, key)["properties"].is_object() {
            let is_list = has_type(key, "array");
            let title = if is_list { format!("`[[{name}]]`") } else { format!("`[{name}]`") };
            inner += &table_section(root, &title, key);
        } else if elements(&table["required"]).any(|required| required == name) {
            required += &key_item(root, name, key, true);
        } else {
            optional += &key_item(root, name, key, false);
        }
    }
    let description = table["description"].as_str().or(parent["description"].as_str()).unwrap();
    format!("## {title}\n\n{description}\n\n{required}{optional}{inner}")
}

#[test]
fn the_page_of_project_keys_is_current() {
    let sandbox = Sandbox::empty();
    sandbox.mirrorc(&["sdk", "."]).run().success();
    let mut page =
        "# Project keys\n\nThese are all the keys of a [project file](project.md), and then \
        those of a\n[template pack](#packtoml).\n\n"
            .to_owned();
    for (name, title) in [("mirrorc", "Top-level keys"), ("pack", "`pack.toml`")] {
        let schema = sandbox.read(&format!("schemas/{name}.schema.json"));
        let schema = serde_json::from_str(&schema).unwrap();
        page += &table_section(&schema, title, &schema);
    }
    assert_current("project-keys.md", "the doc comments that make the schemas", &page);
}

#[test]
fn the_page_of_diagnostic_codes_is_current() {
    let codes = Sandbox::empty().mirrorc(&["explain"]).run();
    let mut index = "| Code | Level | Meaning | `--fix` |\n|---|---|---|---|\n".to_owned();
    let mut sections = String::new();
    for line in codes.success().stdout.lines() {
        let (code, rest) = line.split_once(' ').unwrap();
        let (level, title) = rest.trim().split_once(' ').unwrap();
        let (title, anchor) = (title.trim(), code.to_lowercase());
        let page = repository().join(format!("crates/diagnostics/pages/{code}.md"));
        let page = fs::read_to_string(page).unwrap();
        let fix = if page.contains("--fix") { "yes" } else { "" };
        index += &format!("| [{code}](#{anchor}) | {level} | {title} | {fix} |\n");

        sections += &format!("## {code}\n\n**{level}: {title}**\n\n");
        for part in format!("\n{page}").split("\n## ").skip(1) {
            let (heading, text) = part.split_once("\n\n").unwrap();
            let gap = if text.starts_with("```") { "\n\n" } else { " " };
            sections += &format!("*{heading}.*{gap}{text}\n");
        }
    }
    let page = format!(
        "# Diagnostic codes\n\n`mirrorc explain CODE` prints the same text for one \
         [diagnostic](diagnostics.md).\n\n{index}\n{sections}"
    );
    assert_current("diagnostic-codes.md", "crates/diagnostics/pages", &page);
}
