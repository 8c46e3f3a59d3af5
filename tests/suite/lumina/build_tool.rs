//! What the engine's build tool does: its command line, its JSON files and its targets.

use super::{PROJECT, SETTINGS, reflect, stand_in};
use crate::diagnostics::generate;
use mirrorc_tests::{Runnable, Sandbox};
use serde_json::{Value, json};

/// A project whose folder and only header have its name.
fn project(name: &str, include_dirs: &[&str]) -> Value {
    json!({"Name": name, "Path": name, "Files": [format!("{name}/{name}.h")], "IncludeDirs": include_dirs})
}

fn write_struct(sandbox: &Sandbox, name: &str, includes: &str, members: &str) {
    let body = format!("REFLECT() struct F{name} {{ GENERATED_BODY() {members} }};");
    let start = format!("#pragma once\n#include <mirrorc/markers.h>\n{includes}");
    let text = format!("{start}\n#include \"{name}.generated.h\"\n{body}\n");
    sandbox.write(&format!("{name}/{name}.h"), text);
}

/// Writes a JSON file at `path`, for a workspace at `workspace`. The paths in it are absolute.
fn write_target(sandbox: &Sandbox, path: &str, workspace: &str, projects: &[Value]) {
    let mut projects = projects.to_vec();
    for project in &mut projects {
        for key in ["Path", "GeneratedDir", "CSharpBindingsDir"] {
            if let Some(Value::String(path)) = project.get_mut(key) {
                *path = sandbox.path(path).into();
            }
        }
        for key in ["Files", "IncludeDirs"] {
            for path in project[key].as_array_mut().unwrap() {
                *path = sandbox.path(path.as_str().unwrap()).as_str().into();
            }
        }
    }
    let file = json!({"WorkspacePath": sandbox.path(workspace), "Projects": projects});
    sandbox.write(path, file.to_string());
}

fn core_and_editor() -> (Sandbox, [Value; 2]) {
    let sandbox = Sandbox::empty();
    write_struct(&sandbox, "Core", "", "PROPERTY() int A;");
    write_struct(&sandbox, "Editor", "#include \"Core.h\"", "PROPERTY() FCore Core;");
    (sandbox, [project("Core", &["Core"]), project("Editor", &["Editor", "Core"])])
}

#[test]
fn it_takes_the_reflectors_command_line_and_prints_its_format() {
    let sandbox = stand_in();
    sandbox.edit("Game/Door.h", "PROPERTY(NoSerialize)", "PROPERTY(NotSerialized, Mine = 3)");
    let place = format!("Door.h({},14)", sandbox.line_of("Game/Door.h", "NotSerialized"));
    let run = reflect(&sandbox, PROJECT);
    assert!(
        run.success().stderr.contains(&format!("{place}: warning LRT1009: ")),
        "{}",
        run.stderr
    );
    let tables = sandbox.read("Intermediates/Reflection/Game/Door.generated.cpp");
    assert!(tables.contains(r#"{"NotSerialized", ""}"#) && tables.contains(r#"{"Mine", "3"}"#));

    sandbox.write("Game/Rules.h", sandbox.read("Game/Rules.h") + "inline int Odd = Missing;\n");
    sandbox.mirrorc(&[PROJECT]).run().success();
    assert!(reflect(&sandbox, PROJECT).exits(1).stderr.contains("error LRT9005: "));
}

#[test]
fn the_parse_gets_what_the_engines_headers_assume() {
    let sandbox = stand_in();
    let member = "PROPERTY() __int64 Wide; PROPERTY() uint16 Narrow; FORCEINLINE void F() {}";
    write_struct(&sandbox, "Game", "#if WITH_EDITOR == 0\n#error\n#endif", member);
    write_target(&sandbox, PROJECT, ".", &[project("Game", &["Runtime"])]);
    let model = sandbox.mirrorc(&["model", PROJECT, "--strict-parse"]).run().model();
    assert_eq!(model.property("FGame", "Narrow")["offset"], 8);
}

#[test]
fn the_order_of_the_projects_changes_nothing() {
    let (sandbox, [core, editor]) = core_and_editor();
    write_struct(&sandbox, "Audio", "#include \"../Editor/Editor.h\"", "PROPERTY() FEditor E;");
    write_struct(&sandbox, "Video", "#include \"Core.h\"", "PROPERTY() FCore Core;");
    let mut projects = [project("Audio", &["Core"]), project("Video", &["Core"]), editor, core];

    let mut models = Vec::new();
    for _ in 0..2 {
        write_target(&sandbox, PROJECT, ".", &projects);
        models.push(sandbox.mirrorc(&["model", PROJECT]).run().model().0);
        projects.reverse();
    }
    assert_eq!(models[0], models[1]);
    let modules = models[0]["modules"].as_array().unwrap().iter();
    let depends: Value = modules.map(|it| json!([it["name"], it["depends"]])).collect();
    let wanted = json!([
        ["Core", []],
        ["Editor", ["Core"]],
        ["Audio", ["Core", "Editor"]],
        ["Video", ["Core"]]
    ]);
    assert_eq!(depends, wanted);
}

#[test]
fn targets_that_share_folders_leave_each_others_files_alone() {
    const EDITOR: &str = "Targets/Editor/Reflection_Files.json";
    const GAME: &str = "Targets/Game/Reflection_Files.json";
    let (sandbox, [core, editor]) = core_and_editor();
    write_target(&sandbox, EDITOR, ".", &[core.clone(), editor]);
    write_target(&sandbox, GAME, ".", std::slice::from_ref(&core));
    reflect(&sandbox, EDITOR).success();
    let output =
        || ["Reflection", "CSharpBindings"].map(|it| sandbox.tree(&format!("Intermediates/{it}")));
    let before = output();
    for target in [GAME, EDITOR, GAME] {
        reflect(&sandbox, target).success();
        assert!(output() == before, "{target}");
    }

    // A module that no target has any more is deleted.
    write_target(&sandbox, EDITOR, ".", std::slice::from_ref(&core));
    reflect(&sandbox, EDITOR).success();
    assert!(!sandbox.path("Intermediates/CSharpBindings/Editor").exists());

    // So is the C# of a deleted header, which would not compile, though the other target lists it.
    let mut emptied = core;
    emptied["Files"] = json!([]);
    write_target(&sandbox, GAME, ".", &[emptied]);
    reflect(&sandbox, GAME).success();
    assert!(!sandbox.path("Intermediates/CSharpBindings/Core").exists());
}

#[test]
fn targets_that_share_a_module_share_the_options_of_the_pack() {
    const NO_CSHARP: &str = "[pack.lumina]\ncsharp = false\n";
    let (sandbox, [core, editor]) = core_and_editor();
    write_target(&sandbox, "Editor.json", ".", &[core.clone(), editor]);
    write_target(&sandbox, "Game.json", ".", &[core]);
    reflect(&sandbox, "Editor.json").success();
    let has_csharp = || sandbox.path("Intermediates/CSharpBindings/Core").exists();

    let run = reflect(sandbox.write("Game.toml", NO_CSHARP), "Game.json");
    assert!(run.exits(1).stderr.contains("another target writes the same files"));
    assert!(has_csharp());

    sandbox.write(SETTINGS, NO_CSHARP);
    reflect(&sandbox, "Editor.json").success();
    for own_settings in [NO_CSHARP, "flags = [\"-DGAME\"]\n"] {
        reflect(sandbox.write("Game.toml", own_settings), "Game.json").success();
        assert!(!has_csharp(), "{own_settings}");
    }
}

#[test]
fn a_workspace_of_its_own_writes_the_same_files_for_a_shared_module() {
    let (sandbox, [mut core, _]) = core_and_editor();
    core["GeneratedDir"] = "Shared".into();
    write_target(&sandbox, "Engine.json", ".", std::slice::from_ref(&core));
    write_target(&sandbox, "Game.json", "Games/Mine", &[core]);
    for options in [&[][..], &["--emit=cpp"]] {
        generate(&sandbox, &[&["Engine.json"], options].concat()).success();
        let before = sandbox.tree("Shared");
        generate(&sandbox, &[&["Game.json"], options].concat()).success();
        assert_eq!(sandbox.tree("Shared").touched(&before), [""; 0]);
    }
}

#[test]
fn settings_come_from_a_toml_file_and_a_back_end_replaces_the_pack() {
    let (sandbox, [core, _]) = core_and_editor();
    write_target(&sandbox, "Targets/Game.json", ".", &[core]);
    let run = |options: &[&str]| generate(&sandbox, &[&["Targets/Game.json"], options].concat());
    let source = || sandbox.read("Intermediates/Reflection/Core/Core.generated.cpp");
    let csharp = sandbox.path("Intermediates/CSharpBindings/Core/Core.generated.cs");
    run(&[]).success();
    assert!(csharp.exists() && source().contains("LuminaBindings"));

    sandbox.write(SETTINGS, "[pack.lumina]\ncsharp = false\n");
    run(&[]).success();
    assert!(!csharp.exists() && !source().contains("LuminaBindings"));
    run(&["--emit=cpp,csharp"]).success();
    assert!(csharp.exists() && source().contains("mirrorc::") && !source().contains("Lumina"));

    sandbox.write("Targets/Game.toml", "emit = [\"cpp\"]\n");
    run(&[]).success();
    assert!(!csharp.exists() && source().contains("mirrorc::"));

    sandbox.write("Targets/Game.toml", "out = \"elsewhere\"\n");
    assert!(run(&[]).exits(1).stderr.contains("`out` has no effect on a JSON project"));
}

#[test]
fn a_pack_of_the_projects_own_takes_the_place_of_the_built_in_one() {
    let (sandbox, [core, _]) = core_and_editor();
    write_target(&sandbox, PROJECT, ".", &[core]);
    sandbox.write("own/pack.toml", "name = \"own\"\n[cpp]\nbody = \"body.jinja\"\n");
    sandbox.write("own/body.jinja", "static int Own();");
    generate(&sandbox, &[PROJECT, "--pack", "own"]).success();
    assert!(sandbox.read("Intermediates/Reflection/Core/Core.generated.h").contains("Own()"));
}

#[test]
fn a_plugins_types_go_to_its_own_folder_only_if_it_asks() {
    let sandbox = stand_in();
    let keys = r#""Path": "Game", "CSharpBindingsDir": "Plugin","#;
    reflect(sandbox.edit(PROJECT, r#""Path": "Game","#, keys), PROJECT).success();
    let has = |path: &str| sandbox.path(path).exists();
    assert!(has("Plugin/Game.Door.Exports.generated.cs") && !has("Plugin/Door.generated.cs"));
    assert!(has("Intermediates/CSharpBindings/Game/Door.generated.cs"));

    sandbox.edit(PROJECT, keys, &format!("{keys} \"RouteTypeBindings\": true,"));
    reflect(&sandbox, PROJECT).success();
    assert!(has("Plugin/Door.generated.cs") && !has("Intermediates/CSharpBindings/Game"));
}

#[test]
fn a_hand_written_mirror_is_passed_though_no_type_is_generated_for_it() {
    let (sandbox, projects) = core_and_editor();
    sandbox.edit("Core/Core.h", "REFLECT()", "REFLECT(NoCSharp, CSharpValueMirror)");
    write_target(&sandbox, PROJECT, ".", &projects);
    for options in [&[PROJECT][..], &[PROJECT, "--emit=csharp"]] {
        assert_eq!(generate(&sandbox, options).success().stderr, "");
        let all = sandbox.tree("Intermediates/CSharpBindings");
        let all: String = all.files().map(|(_, text)| String::from_utf8_lossy(text)).collect();
        assert!(all.contains("global::FCore Core") && !all.contains("struct FCore"), "{options:?}");
    }
}

#[test]
fn a_project_may_declare_a_specifier_that_the_preset_has_too() {
    let sandbox = stand_in();
    let row = "[[specifier]]\nmarker = \"PROPERTY\"\nname = \"SocketPicker\"\nform = \"value\"\n";
    sandbox.write(SETTINGS, row).edit("Game/Door.h", "NoSerialize", "SocketPicker = \"Mesh\"");
    assert_eq!(reflect(&sandbox, PROJECT).success().stderr, "");
}

#[test]
fn a_header_may_declare_the_real_type_behind_a_stub() {
    let sandbox = stand_in();
    let real = "template <typename T> struct TVec; using FVector3 = TVec<float>;\nREFLECT(BitMask)";
    sandbox.edit("Game/Door.h", "REFLECT(BitMask)", real);
    let model = sandbox.mirrorc(&["model", PROJECT]).run().model();
    assert_eq!(model.ty("Lumina::FHinge")["size"], 16);

    sandbox.edit("Runtime/Engine.h", "REFLECT(ManualStub)", "REFLECT()");
    assert!(generate(&sandbox, &[PROJECT]).exits(1).stderr.contains("typedef redefinition"));
}
