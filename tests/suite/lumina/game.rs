//! A game, which has a workspace and a script assembly of its own.

use super::csharp::{BINDINGS, Csharp};
use super::{PROJECT, compiler, reflect, stand_in};
use mirrorc_tests::{CLANG, Runnable, Sandbox};
use serde_json::json;

const GAME: &str = "Mine/Reflection_Files.json";

const HEADER: &str = r#"#pragma once
#include "Engine.h"
#include "Lamp.generated.h"
class RUNTIME_API FExported {};
REFLECT() struct FGlow { GENERATED_BODY() PROPERTY() Lumina::FVector3 Colour; };
REFLECT(Component) struct SLamp { GENERATED_BODY() PROPERTY() FGlow Glow; };
REFLECT(Scriptable) struct CLamp : Lumina::CObject { GENERATED_BODY() FUNCTION() virtual void Light() {} };
SCRIPT_EXPORT(Class = "Lamps") int32 Count(FGlow Glow);
SCRIPT_EXPORT(Class = "Lamps") Lumina::CObject* Find();
SCRIPT_EXPORT(Class = "Lamps") void Rename(const Lumina::FString& Name);
"#;

/// The engine is built, and the game's file is as Premake writes it.
fn engine_and_game() -> Sandbox {
    let sandbox = stand_in();
    let runtime = json!({"Name": "Runtime", "Path": "Runtime", "Files": ["Runtime/Engine.h"], "IncludeDirs": ["Runtime"]});
    sandbox.write(PROJECT, json!({"WorkspacePath": ".", "Projects": [runtime]}).to_string());
    reflect(&sandbox, PROJECT).success();

    let game = json!({
        "Name": "Game",
        "Path": ".",
        "Files": ["Source/Lamp.h"],
        "IncludeDirs": ["Source", "../Runtime", "../Intermediates/Reflection/Runtime"],
        "CSharpBindingsDir": "Scripts/Generated",
    });
    sandbox.write(GAME, json!({"WorkspacePath": ".", "Projects": [game]}).to_string());
    sandbox.write("Mine/Source/Lamp.h", HEADER);
    sandbox
}

#[test]
fn a_game_knows_the_engines_types_and_writes_only_its_own() {
    let sandbox = engine_and_game();
    let engine = sandbox.tree("Intermediates");
    reflect(&sandbox, GAME).success();
    assert!(sandbox.tree("Intermediates") == engine);
    assert!(!sandbox.path("Mine/Intermediates/Reflection/Runtime").exists());

    let source = "Mine/Intermediates/Reflection/Game/ReflectionUnity.gen.cpp";
    let options = ["-fsyntax-only", "-IMine/Source", "-IMine/Intermediates/Reflection/Game"];
    compiler(&sandbox, CLANG).args(options).arg(source).run().success();
}

#[test]
fn a_games_csharp_compiles_with_or_without_the_internals_of_luminasharp() {
    let sandbox = engine_and_game();
    let csharp = Csharp::new(&sandbox);
    let compile = |engine_edit: &str, script: &str| {
        sandbox.write("Edit.cs", engine_edit).write("Use.cs", script);
        let engine = ["-out:LuminaSharp.dll", "LuminaSharp/LuminaSharp.cs", "Edit.cs", BINDINGS];
        let game = ["-out:Game.dll", "-r:LuminaSharp.dll", "Use.cs", "-recurse:Mine/Scripts/*.cs"];
        for arguments in [engine, game] {
            csharp.compiler(&sandbox).arg("-t:library").args(arguments).run().success();
        }
    };

    let run = reflect(&sandbox, GAME);
    let warnings = &run.success().stderr;
    let edit = r#"[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("Game")]"#;
    for name in ["`SLamp`", "`CLamp`", "`Find`", "`Rename`"] {
        assert!(warnings.lines().any(|it| it.contains(name) && it.contains(edit)), "{warnings}");
    }
    compile("", "class Use { int Count = Lamps.Count(new FGlow()); }");

    sandbox.write("Mine/Reflection_Files.toml", "[pack.lumina]\ninternals_visible = true\n");
    assert_eq!(reflect(&sandbox, GAME).success().stderr, "");
    compile(edit, "class Use : CLamp { object? Both(SLamp Lamp) => (Lamps.Find(), Lamp.Glow); }");
}
