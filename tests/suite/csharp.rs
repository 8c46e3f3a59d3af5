//! The bindings of `tests/fixtures/csharp`, on the real .NET.

use mirrorc_tests::{GCC, Runnable, Sandbox};
use std::fs;

const BINDINGS: &str = "intermediates/CSharpBindings";
const CHECKS: [&str; 7] =
    ["Cases", "Inheritance", "Keeping", "Lifetimes", "Members", "Signatures", "Threads"];

fn generated() -> Sandbox {
    let sandbox = Sandbox::copy_of("tests/fixtures/csharp");
    sandbox.generate().success();
    sandbox
}

/// Both modules go into one library, beside the program.
fn build_library(sandbox: &Sandbox) {
    let cxx = sandbox.cxx(GCC).flags(["-fPIC"]).capi();
    let objects = cxx.objects(&[cxx.shards("Core"), cxx.shards("Game")].concat());
    let mut link = cxx.command();
    link.args(objects)
        .args(cxx.runtime())
        .args(["-shared", "-o", "out/libGame.so"])
        .run()
        .success();
}

#[test]
fn the_checks_pass_and_a_library_or_a_mirror_that_differs_is_refused() {
    let sandbox = generated();
    sandbox.dotnet_build("checks", "out").success();
    build_library(&sandbox);
    let sources = CHECKS.map(|name| sandbox.read(&format!("checks/{name}.cs")));
    let written = sources.concat().matches("\n    public static ").count();
    let run = sandbox.dotnet().arg("out/Checks.dll").run();
    assert_eq!(run.success().stdout, format!("{written} checks\n"));
    let documentation = sandbox.read("out/Checks.xml");
    assert!(documentation.contains(r#"Keep "hot" when a &lt; b &amp;&amp; dir is D:\"#));

    sandbox.edit("game/Cases.h", "Matches(uint32_t V)", "Matches(uint64_t V)").generate().success();
    build_library(&sandbox);
    let refused = sandbox.dotnet().args(["out/Checks.dll", "load"]).run();
    let lines: Vec<_> = refused.success().stdout.lines().skip(1).map(str::trim).collect();
    let expected = [
        "only in the bindings: FGate: Matches(U32): Bool const",
        "only in the library:  FGate: Matches(U64): Bool const",
    ];
    assert_eq!(lines, expected);

    // The mirror is of Core, and the program touches only Game.
    sandbox.edit("checks/Mirrors.cs", "int Start, int Length", "int Length, int Start");
    sandbox.dotnet_build("checks", "out").success();
    let refused = sandbox.dotnet().args(["out/Checks.dll", "load"]).run();
    let expected = "Math.FSpan cannot mirror Math::FSpan: its Start does not lie at byte 0.\n";
    assert_eq!(refused.success().stdout, expected);
}

#[test]
fn editing_the_copy_of_a_value_struct_does_not_compile() {
    let sandbox = generated();
    let edits = ["actor.Location.X = 1;", "actor.Location.Scale(2);", "actor.Bounds.Layer = 1;"];
    let source =
        format!("class Edits {{ void All(Game.FActor actor) {{\n{}\n}} }}", edits.join("\n"));
    sandbox.write("checks/Edits.cs", source);
    let build = sandbox.dotnet_build("checks", "out");
    for line in 2..2 + edits.len() {
        assert!(build.exits(1).stdout.contains(&format!("Edits.cs({line},")), "{}", build.stdout);
    }
}

#[test]
fn what_is_left_out_is_reported_where_it_stands() {
    let sandbox = Sandbox::copy_of("tests/fixtures/csharp");
    let found = sandbox.generate().success().diagnostics();
    let expected = [
        ("game/Cases.h", "void Sort(", "parameter `By`"),
        ("game/Members.h", "FSecret Secret;", "`Game::FSecret` is hidden"),
        ("game/Members.h", "void Absorb(", "parameter `Other`"),
    ];
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (found, (file, text, reason)) in found.iter().zip(expected) {
        assert_eq!((&*found.code, found.line), ("LRT1005", Some(sandbox.line_of(file, text))));
        assert!(found.message.contains(reason), "{found:?}");
    }
    assert_eq!(sandbox.generate().diagnostics(), found, "a run from the cache");
}

#[test]
fn a_module_lists_only_what_is_left_out_of_its_own_types() {
    let sandbox = Sandbox::empty();
    let project = "emit = ['csharp']\n[[module]]\nname = 'Core'\npath = 'core'\n\
                   [[module]]\nname = 'Hard'\npath = 'hardcore'\ndepends = ['Core']";
    let base = "REFLECT() struct FBase { GENERATED_BODY() FUNCTION() virtual const int& Peek(); };";
    let derived = "#include \"../core/Rules.h\"\nREFLECT(Scriptable) struct FHard : FBase {
                   GENERATED_BODY() FUNCTION() void Sort(int FBase::* By); };";
    sandbox.write("mirrorc.toml", project).header("core/Rules.h", base);
    sandbox.header("hardcore/Rules.h", derived).generate().success();
    let listed = |module| sandbox.read(&format!("{BINDINGS}/{module}/{module}.module.cs"));
    assert!(listed("Hard").contains("// `FHard::Sort`"), "{}", listed("Hard"));
    assert!(!listed("Core").contains("FHard"), "{}", listed("Core"));
}

#[test]
fn a_denied_warning_about_bindings_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("mirrorc.toml", format!("emit = [\"csharp\"]\n{}", sandbox.read("mirrorc.toml")));
    let source = "#include <string>\nREFLECT(ScriptValue) struct FName { GENERATED_BODY() PROPERTY() std::string Text; };";
    sandbox.header("src/Name.h", source);
    let run = sandbox.mirrorc(&["generate", "--deny-warnings"]).run();
    assert!(run.exits(1).stderr.contains("`FName` is held by reference in C#"), "{}", run.stderr);
    assert!(!sandbox.path(BINDINGS).exists());
}

#[test]
fn signatures_hold_no_bool_and_skip_the_transition_only_where_that_is_safe() {
    let sandbox = generated();
    let files =
        ["Cases", "Members"].map(|it| sandbox.read(&format!("{BINDINGS}/Game/{it}.generated.cs")));
    let files = files.concat();
    let signature = |name: &str| {
        let line = files.lines().find(|line| line.contains(&format!("> {name} = ("))).expect(name);
        line.split(" = ").next().unwrap()
    };
    assert!(signature("Not").contains("<void*, byte, void*, mc::Error*>"));
    // `Keep`, `Ask` and `Each` ask for it, but can call back.
    let names = ["Twice", "Leaf", "Game_Tools_Add", "Blocking", "Fire", "Keep", "Ask", "Each"];
    let skipping: Vec<_> =
        names.into_iter().filter(|it| signature(it).contains("Suppress")).collect();
    assert_eq!(skipping, names[..3]);
}

/// On 32-bit Windows the default is `stdcall`, and the C ABI is `cdecl`.
#[test]
fn every_unmanaged_signature_names_its_calling_convention() {
    let sandbox = generated();
    let mut count = 0;
    for entry in walkdir::WalkDir::new(sandbox.path(BINDINGS)) {
        let path = entry.unwrap().into_path();
        let text = if path.is_file() { fs::read_to_string(&path).unwrap() } else { continue };
        for (start, convention) in [
            ("delegate* unmanaged", "[Cdecl"),
            ("UnmanagedCallersOnly", "(CallConvs = [typeof(CallConvCdecl)])"),
        ] {
            for rest in text.split(start).skip(1) {
                assert!(rest.starts_with(convention), "{path:?}: {:?}", rest.lines().next());
                count += 1;
            }
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn a_new_property_rewrites_only_its_own_header_s_files_and_the_manifests() {
    let sandbox = generated();
    let before = sandbox.tree("intermediates");
    sandbox.edit("game/Cases.h", "float Gain = 1;", "float Gain = 1; PROPERTY() float Pan = 0;");
    sandbox.generate().success();
    let after = sandbox.tree("intermediates");
    let changed = after.changed(&before).into_iter().map(|name| name.rsplit('/').next().unwrap());
    let changed: Vec<_> = changed.filter(|name| !name.starts_with('.')).collect();
    let own = ["Cases.fields.h", "Cases.generated.cpp", "Cases.generated.h", "Cases.thunks.cpp"];
    assert_eq!(
        changed,
        [&["Cases.generated.cs", "Game.module.cs"][..], &own, &["Game.capi.h"]].concat()
    );
}
