//! mirrorc in the place of Lumina's Reflector, against a stand-in for that engine.

mod build_tool;
mod csharp;
mod game;
mod refusals;

use crate::cache::Timeline;
use csharp::{BINDINGS, Csharp};
use mirrorc_tests::{CLANG, GCC, Run, Runnable, Sandbox};
use std::process::Command;

const PROJECT: &str = "Reflection_Files.json";
const SETTINGS: &str = "Reflection_Files.toml";
const LATER_ENGINE: &str = "flags = [\"-DLATER_ENGINE\"]\n[pack.lumina]\nlater_engine = true\n";

fn stand_in() -> Sandbox {
    Sandbox::copy_of("tests/fixtures/lumina")
}

/// Runs mirrorc as the engine's build tool runs the Reflector.
fn reflect(sandbox: &Sandbox, project: &str) -> Run {
    sandbox.mirrorc(&[project, "-strict-parse"]).run()
}

/// No folder of mirrorc's runtime is on its include path.
fn compiler(sandbox: &Sandbox, name: &str) -> Command {
    let mut command = sandbox.command(name);
    command.args(["-std=c++20", "-Wall", "-Wextra", "-Werror", "-IGame", "-IRuntime"]);
    command.args(["-IIntermediates/Reflection/Game", "-IIntermediates/Reflection/Runtime"]);
    command
}

/// Writes one source that holds the engine and every shard, so that the standard headers are
/// compiled once.
fn write_whole_program(sandbox: &Sandbox, more: &str) {
    let mut text = String::new();
    for module in ["Runtime", "Game"] {
        for shard in 0..8 {
            let folder = format!("Intermediates/Reflection/{module}");
            text += &format!("#include \"{folder}/ReflectionUnity_{shard}.gen.cpp\"\n");
        }
    }
    sandbox.write("all.cpp", text + "#include \"Runtime/Engine.cpp\"\n" + more);
}

const TABLES: &str = "\
FVector3
  x: Float
  y: Float
  z: Float
CDoor : CObject
  Angle: Float
  Locks: Vector(Enum EDoorLock(UInt8))
  Knocks: Int32
CGate : CDoor
  IsScriptObject: Bool
SMusicComponent : FNote
  Listener: UInt32
FScore
  First: Int16
  Second: Double
TBounds_float
  Min: Float
  Max: Float
CChest : CObject
  Size: Enum ESize(Int16)
  Label: String
  Tag: Name
  Lid: Object CDoor
  Anything: Object CObject
  Spare: SoftObject CDoor
  Icon: SoftObject CObject
  LidClass: Class CDoor
  NoteType: SubStruct FNote
  Weight: Optional(Float)
  Items: Vector(String)
  Tune: Vector(Struct FNote)
  Limits: Vector(Struct TBounds_float)
  Score: Struct FScore
  Music: Struct SMusicComponent
  Place: Struct FVector3
  Coins: Int32
  Serial: Int32
  Secret: Int32
  Handle: Int32
  event: Int32
  Taken: Int32
";

const LATER_TABLES: &str = "\
FLater
  Codes: Map(Int32)(Enum EDoorLock(UInt8))
  Note: InstancedStruct FNote
  Any: InstancedStruct nothing
  OnSwing: Delegate FHinge
  OnClose: Delegate nothing
";

const METADATA: &str =
    "ClampMax=90.5\nEditable=\nSetter=\nToolTip=How far it is \"open\", in <degrees>.\n";

fn list_tables(sandbox: &Sandbox, name: &str, flags: &[&str]) -> String {
    write_whole_program(sandbox, "#include \"list.cpp\"\n");
    compiler(sandbox, name).args(flags).args(["all.cpp", "-o", "list"]).run().success();
    sandbox.command(sandbox.path("list")).run().success().stdout.clone()
}

#[test]
fn the_engine_reads_every_kind_of_property_from_the_tables() {
    let sandbox = stand_in();
    assert_eq!(reflect(&sandbox, PROJECT).success().stderr, "");
    assert_eq!(list_tables(&sandbox, GCC, &[]), [TABLES, METADATA].concat());
}

#[test]
fn a_component_compiles_after_an_event_in_one_shard() {
    let sandbox = stand_in();
    let event = "#pragma once\n#include \"Engine.h\"\n#include \"Rules.generated.h\"\n\
                 REFLECT(Event)\nstruct SKnock { GENERATED_BODY() };\n";
    reflect(sandbox.write("Game/Rules.h", event), PROJECT).success();
    sandbox
        .write("shard.cpp", "#include \"Rules.generated.cpp\"\n#include \"Kinds.generated.cpp\"\n");
    compiler(&sandbox, CLANG).args(["-fsyntax-only", "shard.cpp"]).run().success();
}

#[test]
fn the_later_engine_gets_its_further_kinds() {
    let sandbox = stand_in();
    assert_eq!(reflect(sandbox.write(SETTINGS, LATER_ENGINE), PROJECT).success().stderr, "");
    let listed = list_tables(&sandbox, CLANG, &["-DLATER_ENGINE"]);
    assert_eq!(listed, [TABLES, LATER_TABLES, METADATA].concat());
    compile_csharp(&sandbox, &["-d:LATER_ENGINE"]);
}

/// Builds `Script.dll`, which holds LuminaSharp, all the bindings and a program that uses them.
fn compile_csharp(sandbox: &Sandbox, options: &[&str]) -> Csharp {
    let csharp = Csharp::new(sandbox);
    let script = ["-out:Script.dll", "LuminaSharp/LuminaSharp.cs", "Game/Script.cs", BINDINGS];
    csharp.compiler(sandbox).args(script).args(options).run().success();
    sandbox.write("Script.runtimeconfig.json", csharp.runtime_config());
    csharp
}

#[test]
fn csharp_reads_calls_and_overrides() {
    let sandbox = stand_in();
    reflect(&sandbox, PROJECT).success();
    let modules = ["Runtime", "Game"];
    let sources =
        modules.map(|it| format!("Intermediates/Reflection/{it}/ReflectionUnity.gen.cpp"));
    let library = ["Runtime/Engine.cpp", "-shared", "-fPIC", "-o", "libgame.so"];
    compiler(&sandbox, CLANG).args(sources).args(library).run().success();
    let reloaded = ["-t:library", "-out:Reloaded.dll", "-r:Script.dll", "Game/Reloaded.cs"];
    compile_csharp(&sandbox, &[]).compiler(&sandbox).args(reloaded).run().success();

    let run = sandbox.dotnet().arg("Script.dll").run();
    let logged = "Error: System.InvalidOperationException: no";
    assert_eq!(run.success().stdout, format!("{logged}\n41 checks passed\n"));
}

#[test]
fn a_comment_says_why_csharp_lacks_a_property() {
    let sandbox = stand_in();
    reflect(&sandbox, PROJECT).success();
    let csharp = sandbox.read("Intermediates/CSharpBindings/Game/Kinds.generated.cs");
    assert!(csharp.contains("// Sizes has a Getter or a Setter, and C# reaches a TVector<int>"));
    assert!(csharp.contains("// C# has no type for LidClass"));
}

#[test]
fn the_output_reads_as_the_golden_files_do() {
    let sandbox = stand_in();
    reflect(&sandbox, PROJECT).success();
    for path in [
        "Reflection/Game/Door.generated.h",
        "Reflection/Game/Door.generated.cpp",
        "CSharpBindings/Game/Door.generated.cs",
        "CSharpBindings/Game/Game.Door.Exports.generated.cs",
    ] {
        let name = path.rsplit('/').next().unwrap();
        insta::assert_snapshot!(name, sandbox.read(&format!("Intermediates/{path}")));
    }
}

/// Each edit is made after the parse, as a macro that only the compiler sees would make it.
#[test]
fn the_compiler_names_each_member_that_is_not_as_it_was_read() {
    let sandbox = stand_in();
    reflect(&sandbox, PROJECT).success();
    let edits = [
        ("Game/Door.h", "Code = 128", "Code = 64", "EDoorLock::Code does not have the value"),
        ("Game/Door.h", "int32 Knocks", "uint32 Knocks", "CDoor::Knocks is not of the type"),
        ("Game/Door.h", "void Oil()", "void Oil(int = 0)", "FHinge::Oil does not have the sig"),
        ("Game/Door.h", "PROPERTY(ReadOnly)", "int64 New;", "FHinge::bRusty is not where C#"),
        ("Game/Door.h", "inline int32 KnockT", "inline int64 KnockT", "KnockTwice does not have"),
        ("Game/Kinds.h", "ESize : int16", "ESize : int32", "ESize is not of the size"),
        (
            "Game/Kinds.h",
            "SMusicComponent : FNote {",
            "SMusicComponent : FLanes, FNote {",
            "SMusicComponent does not start with its base",
        ),
        ("Runtime/Engine.h", "T x, y, z;", "T x, z, y, w;", "FVector3::y is not where its stub"),
    ];
    for (path, old, new, _) in edits {
        sandbox.edit(path, old, new);
    }
    write_whole_program(&sandbox, "");
    let run = compiler(&sandbox, GCC).args(["-fsyntax-only", "all.cpp"]).run();
    let failed: Vec<_> =
        run.exits(1).stderr.lines().filter(|it| it.contains("assertion failed")).collect();
    let messages = edits.map(|(.., message)| message).into_iter();
    for message in messages.chain(["FVector3 is not of the size that C# has"]) {
        assert!(failed.iter().any(|line| line.contains(message)), "{message}\n{failed:#?}");
    }
}

#[test]
fn after_an_edit_the_output_is_that_of_a_clean_run() {
    let sandbox = stand_in();
    sandbox.mirrorc(&["generate", PROJECT]).run().success();
    for (path, old, new) in [
        ("Game/Rules.h", "protected:", "PROPERTY() int32 Toll = 0; protected:"),
        ("Game/Kinds.h", "// The field without", "\n// The field without"),
        ("Game/Door.h", "PROPERTY(ReadOnly) bool bRusty", "PROPERTY() FString Maker; bool bRusty"),
        ("Game/Door.h", "private:", "FUNCTION() virtual void Ring() {} private:"),
    ] {
        sandbox.edit(path, old, new);
        let cached = sandbox.mirrorc(&["generate", PROJECT, "--trace", Timeline::FILE]).run();
        let uncached = sandbox.mirrorc(&["generate", PROJECT, "--no-cache", "--check"]).run();
        assert_eq!(cached.success().stderr, uncached.success().stderr, "{new}");
        assert_eq!(Timeline::read(&sandbox).count("print what is due"), 1, "{new}");
    }
}
