//! What the engine or LuminaSharp has no way to hold.

use super::{PROJECT, reflect, stand_in};
use crate::diagnostics::generate;

/// Each case is one line of a header, and words of the one diagnostic that it must draw.
fn assert_each_draws(severity: &str, cases: &[(&str, &str)]) {
    const FIRST_LINE: usize = 7;
    let sandbox = stand_in();
    let lines: Vec<_> = cases.iter().map(|(line, _)| *line).collect();
    let start = "#pragma once\n#include <chrono>\n#include <variant>\n#include \"Kinds.h\"\n#include \"Rules.generated.h\"\nusing namespace Lumina;";
    sandbox.write("Game/Rules.h", format!("{start}\n{}\n", lines.join("\n")));

    let run = generate(&sandbox, &[PROJECT]);
    let found = run.exits(i32::from(severity == "error")).diagnostics();
    for (index, (line, words)) in cases.iter().enumerate() {
        let own: Vec<_> = found.iter().filter(|it| it.line == Some(FIRST_LINE + index)).collect();
        assert_eq!(own.len(), 1, "{line}\n{}", run.stderr);
        assert_eq!(own[0].severity, severity, "{line}");
        assert!(own[0].message.contains(words), "{line}\n{}", own[0].message);
    }
    assert_eq!(found.len(), cases.len(), "{}", run.stderr);
}

#[test]
fn what_the_engine_would_misread_is_an_error() {
    assert_each_draws(
        "error",
        &[
            ("REFLECT() struct F1 { GENERATED_BODY() PROPERTY() int A : 3; };", "is a bit-field"),
            ("REFLECT() struct F2 { GENERATED_BODY() PROPERTY() int A[3]; };", "for `int[3]`"),
            ("REFLECT() struct F3 { GENERATED_BODY() PROPERTY() CDoor* A; };", "no kind of"),
            ("REFLECT() struct F4 { GENERATED_BODY() PROPERTY() std::string A; };", "no kind of"),
            (
                "REFLECT() struct F5 { GENERATED_BODY() PROPERTY() THashMap<int, int> A; };",
                "no kind of",
            ),
            (
                "REFLECT() struct F6 { GENERATED_BODY() PROPERTY() std::vector<int> A; };",
                "a plain `TVector`",
            ),
            (
                "REFLECT() struct FI { GENERATED_BODY() PROPERTY() std::chrono::seconds A; };",
                "no kind of",
            ),
            (
                "REFLECT() struct FJ { GENERATED_BODY() PROPERTY() std::variant<int, bool> A; };",
                "no kind of",
            ),
            ("REFLECT() struct F7 { GENERATED_BODY() PROPERTY() CDoor A; };", "is a `CClass`"),
            (
                "REFLECT() struct F8 { GENERATED_BODY() PROPERTY() TObjectPtr<FNote> A; };",
                "is a `CStruct`",
            ),
            (
                "REFLECT() struct F9 : FNote, FHinge { GENERATED_BODY() };",
                "several reflected bases",
            ),
            ("REFLECT() struct FA : virtual FNote { GENERATED_BODY() };", "a virtual base"),
            (
                "REFLECT() class CB { GENERATED_BODY() REFLECT() enum E { X }; };",
                "private to its class",
            ),
            (
                "REFLECT() struct CC : CObject { GENERATED_BODY() virtual void F() = 0; };",
                "is abstract",
            ),
            (
                "REFLECT(ReflectedName = \"COther\") struct CD : CObject { GENERATED_BODY() };",
                "its own name",
            ),
            (
                "struct I {}; REFLECT() struct CE : I, CDoor { GENERATED_BODY() };",
                "not the first base",
            ),
            ("namespace N { REFLECT() struct FNote { GENERATED_BODY() }; }", "has that name too"),
            ("REFLECT() class CF : CObject { GENERATED_BODY() };", "not a public base"),
            ("REFLECT() struct CG : protected CDoor { GENERATED_BODY() };", "not a public base"),
            (
                "REFLECT() struct CH : CObject { GENERATED_BODY() CH(int); };",
                "no default constructor",
            ),
            ("SCRIPT_EXPORT(Class = \"A { } class B\") void Free();", "is not a C# class"),
        ],
    );
}

#[test]
fn what_is_left_out_is_a_warning() {
    assert_each_draws(
        "warning",
        &[
            (
                "REFLECT() struct F1 { GENERATED_BODY() PROPERTY() TWeakObjectPtr<CDoor> A; };",
                "a weak pointer",
            ),
            (
                "REFLECT() struct F2 { GENERATED_BODY() FUNCTION() FNote Make(); };",
                "returns `Lumina::FNote`",
            ),
            (
                "REFLECT() struct F3 { GENERATED_BODY() FUNCTION() void Fill(FString& S); };",
                "it takes `FString&`",
            ),
            (
                "REFLECT() struct F4 { GENERATED_BODY() FUNCTION() int operator+(int); };",
                "is an operator",
            ),
            (
                "REFLECT() struct F5 { GENERATED_BODY() FUNCTION() void F(FName); FUNCTION() void F(FString); };",
                "an earlier overload",
            ),
            (
                "REFLECT(Scriptable) struct C6 : CObject { GENERATED_BODY() FUNCTION() virtual int& F(); };",
                "cannot override `F`",
            ),
            (
                "REFLECT() struct F7 { GENERATED_BODY() FUNCTION() void F(const wchar_t* S); };",
                "it takes `const wchar_t",
            ),
            (
                "REFLECT() struct F8 { GENERATED_BODY() FUNCTION() std::chrono::seconds F(); };",
                "returns `std::chrono",
            ),
        ],
    );
}

#[test]
fn a_refused_type_is_told_what_takes_its_place() {
    let sandbox = stand_in();
    let members = "PROPERTY() CDoor* Next; PROPERTY() std::vector<int> Codes; void SetAngle";
    let run = reflect(sandbox.edit("Game/Door.h", "void SetAngle", members), PROJECT);
    let errors = &run.exits(1).stderr;
    assert!(errors.contains("use `TObjectPtr<CDoor>`"), "{errors}");
    assert!(errors.contains("use `TVector`") && !errors.contains("THashMap"), "{errors}");
}

#[test]
fn a_marker_under_with_editor_warns_unless_the_build_gives_its_definitions() {
    let sandbox = stand_in();
    let members = "#if WITH_EDITOR\n#if 1\n#endif\nPROPERTY() int32 Zoom;\n#endif\nprivate:";
    let run = generate(sandbox.edit("Game/Door.h", "private:", members), &[PROJECT]);
    let found = run.success().diagnostics();
    let found: Vec<_> = found.iter().map(|it| (it.code.as_str(), it.line)).collect();
    assert_eq!(found, [("LRT3031", Some(sandbox.line_of("Game/Door.h", "Zoom")))]);

    sandbox.edit(
        PROJECT,
        r#""Path": "Game","#,
        r#""Path": "Game", "Definitions": ["WITH_EDITOR=1"],"#,
    );
    sandbox.edit(
        PROJECT,
        r#""Path": "Runtime","#,
        r#""Path": "Runtime", "Definitions": ["WITH_EDITOR=1"],"#,
    );
    assert_eq!(generate(&sandbox, &[PROJECT]).success().stderr, "");
}
