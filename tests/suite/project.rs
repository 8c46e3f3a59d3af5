//! Both formats of project file.

use crate::diagnostics::{DOOR, brief, door, generate};
use mirrorc_tests::{Runnable, Sandbox};
use serde_json::json;

const MODULE: &str = "[[module]]\nname = \"Game\"\npath = \"src\"\n";

fn marked(name: &str, members: &str) -> String {
    format!("REFLECT() struct {name} {{ GENERATED_BODY() {members} }};")
}

fn shards(sandbox: &Sandbox, folder: &str) -> usize {
    sandbox.tree(folder).files().filter(|(name, _)| name.starts_with("ReflectionUnity")).count()
}

#[test]
fn every_key_of_a_module_takes_effect() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "config/mirrorc.toml",
        r#"
        emit = ["cpp"]
        root = ".."
        shards = 2

        [[module]]
        name = "Game"
        path = "../game"
        headers = ["../game/old/Kept.h"]
        header_dirs = ["../extra", "../not-yet"]
        exclude = ["../game/old"]
        defines = ["WIDTH=3", "ON"]
        force_includes = ["../Prelude.h"]
        flags = ["-std=c++17", "-funsigned-char"]
        depends = ["Core"]
        shards = 3
        export_macro = "GAME_API"
        precompiled_header = "pch.h"

        [[module]]
        name = "Core"
        path = '..\core'
        include_dirs = ["../public"]
        private_include_dirs = ["../private"]
        depends = ["Sdk"]

        [[module]]
        name = "Sdk"
        path = "../sdk"
        reference_only = true
        "#,
    );
    let members = "PROPERTY() FCore Core; PROPERTY() FPrelude Cells[WIDTH + ON]; PROPERTY() char C;\n\
        #if __cplusplus != 201703L || !__has_include(<Public.h>) || __has_include(<Private.h>)\n\
        #error\n#endif\n";
    sandbox
        .write("Prelude.h", "using FPrelude = short;\n")
        .write("public/Public.h", "")
        .write("private/Private.h", "")
        .header("sdk/Sdk.h", &marked("FSdk", "PROPERTY(Unheard) int A;"))
        .header(
            "core/Core.h",
            &format!("#include <Sdk.h>\n{}", marked("FCore", "PROPERTY() FSdk A;")),
        )
        .header("core/Inner.h", &format!("#include <Private.h>\n{}", marked("FInner", "")))
        .header("game/Game.h", &format!("#include <Core.h>\n{}", marked("GAME_API FGame", members)))
        .header("game/old/Kept.h", &marked("FKept", ""))
        .header("game/old/Dropped.h", &marked("FDropped", ""))
        .header("extra/Extra.hpp", &marked("FExtra", ""));

    let model = sandbox.mirrorc(&["model", "config"]).run().model();
    assert_eq!(model.type_names(), ["FSdk", "FCore", "FInner", "FExtra", "FGame", "FKept"]);
    assert_eq!(model.ty("FGame")["header"], "game/Game.h");
    assert_eq!(model.property("FGame", "C")["offset"], 4 + 4 * 2);
    assert_eq!(model.property("FGame", "C")["type"]["kind"], "u8");

    assert_eq!(generate(&sandbox, &["config"]).success().stderr, "");
    let folder = |module| format!("config/intermediates/Reflection/{module}");
    assert_eq!(["Game", "Core", "Sdk"].map(|module| shards(&sandbox, &folder(module))), [3, 2, 0]);
    let shard = sandbox.read(&format!("{}/ReflectionUnity_0.gen.cpp", folder("Game")));
    assert_eq!(shard.lines().find(|line| line.starts_with("#include")), Some("#include \"pch.h\""));
}

#[test]
fn settings_come_from_presets_and_extended_files_and_the_last_wins() {
    let sandbox = Sandbox::new();
    let own = "preset = \"lumina\"\nextends = [\"shared/a.toml\", \"shared/b.toml\"]\n";
    sandbox
        .write("mirrorc.toml", format!("{own}{MODULE}[warnings]\nLRT1009 = \"allow\"\n"))
        .write("shared/a.toml", "extends = [\"b.toml\"]\n[warnings]\nLRT1009 = \"deny\"\n")
        .write(
            "shared/b.toml",
            r#"
            extends = ["a.toml"]
            preset = "lumina"
            stub_specifier = "Stub"
            specifier = [{ marker = "REFLECT", name = "Stub", form = "flag" }]
            type = [
                { name = "::TTable", kind = "map", arguments = [2, 1], adaptor = "Table.h" },
                { name = "FHandle", kind = "object", target = "CNode", ownership = "weak" },
                { name = "CNode", kind = "foreign" },
            ]
            "#,
        );
    let members = "PROPERTY(Unheard) TTable<void, float, int> A; PROPERTY() FHandle B;\
        PROPERTY(BonePicker) Lumina::FName C;";
    let types = "template <class, class, class> struct TTable {}; struct FHandle {};\n\
        namespace Lumina { struct FName {}; }\nREFLECT(Stub) struct FBare {};\n";
    sandbox.header("src/Door.h", &(types.to_owned() + &marked("FDoor", members)));
    assert_eq!(sandbox.generate().success().stderr, "");
    let model = sandbox.model();
    let [map, handle, name] = ["A", "B", "C"].map(|name| &model.property("FDoor", name)["type"]);
    assert_eq!(
        [&map["key"]["kind"], &map["value"]["kind"], &name["kind"]],
        ["i32", "f32", "string"]
    );
    assert_eq!([&handle["name"], &handle["ownership"]], ["CNode", "weak"]);
    assert_eq!(model.0["modules"][0]["adaptors"], json!(["Table.h"]));

    sandbox.edit("shared/b.toml", "stub_specifier = \"Stub\"", "");
    assert_eq!(brief(sandbox.generate().exits(1)), ["Door.h:8 error LRT2002"]);
}

#[test]
fn every_key_of_the_json_format_takes_effect() {
    let sandbox = Sandbox::empty();
    let project = json!({
        "WorkspaceName": "Demo", "WorkspacePath": sandbox.path("work"), "FromAnotherTool": 1,
        "Projects": [
            {"Name": "Core", "Path": "core", "Files": ["core/Core.h"], "IncludeDirs": [],
             "ReferenceOnly": true},
            {"Name": "Game", "Path": "game", "Files": ["game\\Game.h"], "IncludeDirs": ["core"],
             "Definitions": ["WIDTH=3"], "ForceIncludes": ["Prelude.h"], "PrecompiledHeader": "pch.h",
             "GeneratedDir": "made", "CSharpBindingsDir": "sharp"},
            {"Name": "Tools", "Path": "tools", "Files": [], "IncludeDirs": [], "GeneratedDir": "",
             "Definitions": null},
        ],
    });
    let members = "PROPERTY(Script) FCore Core; PROPERTY() FPrelude Cells[WIDTH];\
        static_assert(__cplusplus > 202002L);";
    sandbox
        .write("Files.json", project.to_string())
        .write("Prelude.h", "using FPrelude = int;\n")
        .header("core/Core.h", &marked("CORE_API FCore", "PROPERTY(Unheard) int A;"))
        .header("game/Game.h", &format!("#include <Core.h>\n{}", marked("GAME_API FGame", members)))
        .header("game/Unlisted.h", &marked("FUnlisted", ""));
    let model = sandbox.mirrorc(&["model", "Files.json"]).run().model();
    assert_eq!(model.type_names(), ["FCore", "FGame"]);
    assert_eq!(model.ty("FGame")["size"], 16);

    assert_eq!(generate(&sandbox, &["Files.json", "--emit=cpp,csharp"]).success().stderr, "");
    let folders =
        ["made", "work/Intermediates/Reflection/Tools", "work/Intermediates/Reflection/Core"];
    assert_eq!(folders.map(|folder| shards(&sandbox, folder)), [8, 8, 0]);
    assert!(sandbox.read("made/ReflectionUnity_0.gen.cpp").contains("#include \"pch.h\""));
    generate(&sandbox, &["Files.json", "--emit=cpp", "--out", "moved"]).success();
    assert_eq!(shards(&sandbox, "moved/Reflection/Game"), 8);
}

/// Each case is the text of the project file, the line of its one error, and words in that error.
fn refuses(name: &str, cases: &[(String, usize, &str)]) {
    let sandbox = door();
    sandbox.generate().success();
    let before = sandbox.tree("intermediates");
    for (text, line, words) in cases {
        let run = generate(sandbox.write(name, text), &[name, "--out", "intermediates"]);
        let [found] = &run.exits(1).diagnostics()[..] else { panic!("{text}\n{}", run.stderr) };
        let said = format!("{}; {}", found.message, found.help.as_ref().unwrap());
        assert!(said.contains(words), "{text}\n{said}");
        assert_eq!(found.file.as_deref(), Some(sandbox.path(name).as_str()), "{said}");
        assert_eq!(found.line, Some(*line), "{text}\n{said}");
    }
    assert_eq!(sandbox.tree("intermediates").touched(&before), [""; 0]);
}

#[test]
fn a_malformed_toml_file_gets_a_located_error_with_a_remedy() {
    let after = |text| format!("{MODULE}{text}\n");
    let with = |old, new| MODULE.replace(old, new);
    let cases = [
        (String::new(), 1, "no module"),
        (with("\"Game\"", "Game"), 2, "quot"),
        (with("\"Game\"", "“Game”"), 2, "straight"),
        (with("\"Game\"", "\"My Game\""), 2, "not a C identifier"),
        (with("name =", "name\u{a0}="), 2, "U+00A0"),
        (MODULE.replace('\n', "\r"), 2, "LF or CRLF"),
        (with("[[module]]", "[module]"), 1, "double brackets"),
        (with("[[module]]", "[[modules]]"), 1, "did you mean `module`?"),
        (with("\"src\"", "\"src\\Game\""), 3, "single quotes"),
        (with("\"src\"", "\"source\""), 3, "source` does not exist"),
        (with("path = \"src\"", ""), 2, "where its headers are"),
        (after("headers = [\"src/Gone.h\"]"), 4, "Gone.h` does not exist"),
        (after("defines = \"A\""), 4, "list in brackets"),
        (after("path = \"src\""), 4, "once"),
        (after("emit = [\"cpp\"]"), 4, "above the first table"),
        (after("out = \"gen\""), 4, "above the first table"),
        (after("shards = 0"), 4, "from 1 to 1024"),
        (after("shards = \"2\""), 4, "whole number"),
        (after("flags = [\"-I\"]"), 2, "`-I` needs a value"),
        (after("depends = [\"Gane\"]"), 4, "did you mean `Game`?"),
        (after("depends = [\"Game\"]"), 4, "Game -> Game"),
        (after("[[module]]\npath = \"src\""), 4, "no name"),
        (after("[[module]]\nname = \"game\"\npath = \"src\""), 5, "two modules"),
        (after("[[module]]\nname = \"Other\"\npath = \"src\""), 6, "same `path`"),
        (after("[warnings]\nLRT1009 = \"off\""), 5, "`allow`, `warn`, `deny`"),
        (after("[warnings]\nLRT1 = \"allow\""), 5, "not a diagnostic code"),
        (after("[warnings]\nLRT2002 = \"allow\""), 5, "is an error"),
        (after("[[type]]\nname = \"TArray<T>\"\nkind = \"vector\""), 4, "not a qualified name"),
        (after("[[type]]\nname = \"TArray\""), 4, "missing key `kind`"),
        (format!("preset = \"unreal\"\n{MODULE}"), 1, "no preset"),
        (format!("\nextends = [\"gone.toml\"]\n{MODULE}"), 2, "gone.toml` does not exist"),
    ];
    refuses("mirrorc.toml", &cases);
}

#[test]
fn one_run_reports_every_fault_of_a_project_file() {
    let sandbox = door();
    let rows = "specifier = [\n{ name = \"A\", form = \"flag\" },\n\
        { marker = \"PROPERTY\", name = \"Hidden\", form = \"flag\" },\n\
        { marker = \"PROPERTY\", name = \"B\", form = \"flag\", requires = [\"C\"] },\n]\n";
    sandbox.write("mirrorc.toml", format!("{rows}{MODULE}depends = [\"Core\"]\n"));
    let expected = [2, 3, 4, 9].map(|line| format!("mirrorc.toml:{line} error LRT3000"));
    assert_eq!(brief(sandbox.generate().exits(1)), expected);
}

const JSON: &str = r#"{
"WorkspacePath": ".",
"Projects": [{
  "Name": "Game",
  "Path": "src",
  "Files": ["src/Door.h"],
  "IncludeDirs": ["src"]
}]}
"#;

#[test]
fn a_malformed_json_file_gets_a_located_error_with_a_remedy() {
    let cases = [
        (String::new(), 1, "EOF"),
        (JSON.replace("  \"Name", "\u{a0}\"Name"), 4, "U+00A0"),
        (JSON.replace("[\"src\"]", "[\"src\",]"), 7, "trailing comma"),
        (JSON.replace("\"Name\"", "// the game\n\"Name\""), 4, "comments"),
        (JSON.replace("src/Door.h", "src\\Door.h"), 6, "write a path with `/`"),
        (JSON.replace("Door.h", "Gone.h"), 6, "Gone.h` does not exist"),
        (JSON.replace("[\"src\"]", "\"src\""), 7, "lists of texts"),
        (JSON.replace("\"Files\"", "\"Headers\""), 8, "`Files`"),
        (
            JSON.replace("\"Path\"", "\"Defintions\": [],\n\"Path\""),
            5,
            "did you mean `Definitions`?",
        ),
    ];
    refuses("Files.json", &cases);
}

#[test]
fn a_project_file_gives_one_model_however_it_is_saved() {
    let sandbox = Sandbox::empty();
    sandbox.header("src/Door.h", DOOR);
    for (name, text) in [("mirrorc.toml", MODULE), ("Files.JSON", JSON)] {
        let model = |text: &str| sandbox.write(name, text).mirrorc(&["model", name]).run().model();
        let plain = model(text);
        assert_eq!(plain.type_names(), ["FDoor"]);
        for variant in [
            format!("\u{feff}{text}"),
            text.replace('\n', " \t\r\n\r\n"),
            text.trim_end().replace("\"src", "\"./src/../src"),
        ] {
            assert_eq!(model(&variant), plain, "{variant:?}");
        }
        let wide = format!("\u{feff}{text}");
        sandbox.write(name, wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        assert_eq!(
            brief(generate(&sandbox, &[name]).exits(1)),
            [format!("{name}:1 error LRT3011")]
        );
    }
}
