//! The registry of specifiers, and what a project adds to it.

use crate::diagnostics::{brief, door};
use mirrorc_tests::{Runnable, Sandbox, repository};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs};

const ROWS: &str = r#"
[[specifier]]
marker = "PROPERTY"
name = "NetPriority"
form = "number"
applies_to = ["number"]
requires = ["Replicated"]
conflicts = ["EditorOnly"]
doc = "Sent first."

[[specifier]]
marker = "FUNCTION"
name = "Thread"
form = "value"
required = true
"#;

fn with_rows() -> Sandbox {
    let sandbox = door();
    sandbox.write("mirrorc.toml", sandbox.read("mirrorc.toml") + ROWS);
    sandbox
}

#[test]
fn a_projects_specifier_reaches_the_metadata() {
    let sandbox = with_rows();
    sandbox.edit("src/Door.h", "PROPERTY()", "PROPERTY(Replicated, NetPriority = -0.5f)");
    let expected = json!({"Replicated": "", "NetPriority": "-0.5"});
    assert_eq!(sandbox.model().property("FDoor", "Angle")["metadata"], expected);
}

#[test]
fn each_misuse_is_named_with_its_remedy() {
    let cases = [
        ("PROPERTY(NetPriority = 1) int", "error LRT3007", "add `Replicated`"),
        ("PROPERTY(Replicated, NetPriority = 1, EditorOnly) int", "error LRT1008", "`EditorOnly`"),
        ("PROPERTY(Replicated, NetPriority = HIGH) int", "error LRT1011", "`NetPriority = 1.5`"),
        ("PROPERTY(Replicated, NetPriority = 1) bool", "warning LRT3004", "delete it"),
        ("PROPERTY(NetPriorty = 1) int", "warning LRT1009", "did you mean `NetPriority`?"),
        ("FUNCTION() void Run(); int", "error LRT3007", "add `Thread = \"...\"`"),
        ("PROPERTY(ReadOnly, Editable) int", "error LRT1008", "delete `ReadOnly`"),
        ("PROPERTY(ScriptReadOnly, ScriptWritable) int", "error LRT1008", "`ScriptWritable`"),
        ("PROPERTY(ScriptHidden, ScriptReadOnly) int", "error LRT1008", "`ScriptReadOnly`"),
        ("PROPERTY(ScriptHidden, ScriptWritable) int", "error LRT1008", "`ScriptWritable`"),
        ("PROPERTY(Hidden, Hidden) int", "error LRT1008", "the second `Hidden`"),
        ("PROPERTY(Hidden = true) int", "error LRT1011", "write `Hidden`"),
        ("PROPERTY(Component) int", "warning LRT3004", "move it"),
        ("PROPERTY(Aliases = \"A\") int", "warning LRT1009", "`[[specifier]]`"),
        ("PROPERTY(ClampMin = 0x10, ClampMax = 9.5f) int", "error LRT3005", "swap"),
        ("PROPERTY(Setter) int", "error LRT3006", "`void SetM15(int)`"),
    ];
    let sandbox = with_rows();
    let members = cases.iter().enumerate().map(|(n, (member, ..))| format!("{member} M{n};\n"));
    sandbox.edit("src/Door.h", "PROPERTY() float Angle;", &members.collect::<String>());
    let run = sandbox.generate();
    let expected =
        cases.iter().zip(8..).map(|((_, code, _), line)| format!("Door.h:{line} {code}"));
    assert_eq!(brief(run.exits(1)), expected.collect::<Vec<_>>());
    for (found, (.., help)) in run.diagnostics().iter().zip(cases) {
        assert!(found.help.as_ref().unwrap().contains(help), "{found:?}");
    }
}

#[test]
fn the_command_lists_exactly_the_rows_of_the_tables() {
    let mut expected = BTreeSet::new();
    for table in repository().join("specifiers").read_dir_utf8().unwrap().map(Result::unwrap) {
        let marker = table.path().file_stem().unwrap().to_uppercase();
        let table: Value = toml::from_str(&fs::read_to_string(table.path()).unwrap()).unwrap();
        let rows = table["specifier"].as_array().unwrap();
        expected.extend(rows.iter().map(|row| format!("{marker} {}", row["name"])));
    }
    let run = Sandbox::empty().mirrorc(&["specifiers", "--json"]).run();
    let rows: Vec<Value> = serde_json::from_str(&run.success().stdout).unwrap();
    let name =
        |row: &Value| format!("{} {}", row["marker"].as_str().unwrap_or("RUN_TIME"), row["name"]);
    assert_eq!(rows.iter().map(name).collect::<BTreeSet<_>>(), expected);
}

#[test]
fn the_command_adds_the_rows_of_the_project_here() {
    let run = with_rows().mirrorc(&["specifiers"]).run();
    let line = run.success().stdout.lines().find(|line| line.contains("NetPriority")).unwrap();
    assert_eq!(
        line.split_whitespace().collect::<Vec<_>>().join(" "),
        "NetPriority = 1.5 Sent first. Only on numbers. Not with EditorOnly. Needs Replicated."
    );
}
