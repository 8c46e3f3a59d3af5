//! The five formats of diagnostics.

use mirrorc_tests::{Runnable, Sandbox};
use serde_json::{Value, json};

const PATH: &str = "src/a b/Tür.h";

/// A warning in column 22 of line 7, after a tab and a character of two bytes, then an error with
/// a note.
fn printed(format: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write(
        PATH,
        "\u{feff}#pragma once\r\n#include <mirrorc/markers.h>\r\n#include \"Tür.generated.h\"\r\n\
         \r\nREFLECT() struct FDoor {\r\n\tGENERATED_BODY()\r\n\
         \t/* é 1 */  PROPERTY(ReadOnyl) int A;\r\n};\r\n\
         struct FLoose {\r\n\tPROPERTY() int B;\r\n};\r\n",
    );
    let run = sandbox.mirrorc(&["generate", "--message-format", format]).run();
    run.exits(1).stderr.replace(sandbox.root().as_str(), "/project")
}

#[test]
fn human_shows_the_source_without_colours_in_a_pipe() {
    insta::assert_snapshot!("human", printed("human"));
}

#[test]
fn gcc_and_msbuild_give_one_line_for_each_message_and_note() {
    let starts = |format, expected: [&str; 3]| {
        let text = printed(format);
        assert_eq!(text.lines().count(), 3, "{text}");
        for (line, start) in text.lines().zip(expected) {
            assert!(line.starts_with(&format!("/project/{PATH}{start}")), "{line}");
        }
    };
    let typo = "unknown PROPERTY specifier `ReadOnyl`; did you mean `ReadOnly`?";
    starts("gcc", [&format!(":7:22: warning: {typo} [LRT1009]"), ":10:2: error: ", ":9:8: note: "]);
    starts(
        "msbuild",
        [&format!("(7,22): warning LRT1009: {typo}"), "(10,2): error LRT3002: ", "(9,8): note: "],
    );
}

#[test]
fn json_gives_one_object_a_line() {
    let text = printed("json");
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let expected = json!({
        "code": "LRT1009", "severity": "warning", "file": format!("/project/{PATH}"),
        "line": 7, "column": 22, "message": "unknown PROPERTY specifier `ReadOnyl`",
        "help": "did you mean `ReadOnly`?", "notes": [], "fixable": true,
    });
    assert_eq!((lines.len(), &lines[0]), (2, &expected));
    assert_eq!(lines[1]["notes"][0]["line"], 9);
}

fn sarif_run(text: &str) -> Value {
    let log: Value = serde_json::from_str(text).expect(text);
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(log["runs"][0]["tool"]["driver"]["name"], "mirrorc");
    log["runs"][0].clone()
}

#[test]
fn sarif_gives_rules_and_regions_with_escaped_uris() {
    let run = sarif_run(&printed("sarif"));
    let results = run["results"].as_array().unwrap();
    assert_eq!(results.iter().map(|r| &r["level"]).collect::<Vec<_>>(), ["warning", "error"]);
    for result in results {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert!(rule["help"]["text"].as_str().unwrap().contains("Remedy"));
    }
    assert_eq!(run["columnKind"], "unicodeCodePoints");
    let location = json!([{"physicalLocation": {
        "artifactLocation": {"uri": "file:///project/src/a%20b/T%C3%BCr.h"},
        "region": {"startLine": 7, "startColumn": 22, "endColumn": 30},
    }}]);
    assert_eq!(results[0]["locations"], location);
    assert_eq!(results[1]["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 9);
}

#[test]
fn every_location_in_sarif_names_a_file() {
    let sandbox = Sandbox::new();
    sandbox.bare_header("src/A.h", "REFLECT() enum class E {};");
    let mut generate = sandbox.mirrorc(&["generate", "--message-format", "sarif"]);
    let run = generate.env("LIBCLANG_PATH", sandbox.path("nowhere")).run();
    let result = &sarif_run(&run.exits(2).stderr)["results"][0];
    let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
    assert!(uri.as_str().unwrap().ends_with("/project/mirrorc.toml"), "{result}");
    assert_eq!(result["relatedLocations"], Value::Null);
    assert!(result["message"]["text"].as_str().unwrap().contains("\nnote: looked in "), "{result}");
}

/// SARIF reads `{0}` in a message as a placeholder, and `[text](target)` as a link.
#[test]
fn sarif_keeps_braces_and_brackets_as_text() {
    let sandbox = Sandbox::new();
    sandbox.header("src/A.h", "#error {0} [a](1)\nREFLECT() enum class E {};");
    let run = sandbox.mirrorc(&["generate", "--message-format", "sarif"]).run();
    let message = &sarif_run(&run.exits(1).stderr)["results"][0]["message"]["text"];
    assert!(message.as_str().unwrap().starts_with(r"{{0}} \[a\](1)"), "{message}");
}

#[test]
fn a_clean_run_is_silent_but_for_an_empty_sarif_log() {
    let sandbox = Sandbox::new();
    let run = |format| sandbox.mirrorc(&["generate", "--message-format", format]).run();
    for format in ["human", "gcc", "msbuild", "json"] {
        assert_eq!(run(format).success().stderr, "");
    }
    assert_eq!(sarif_run(&run("sarif").success().stderr)["results"], json!([]));
}
