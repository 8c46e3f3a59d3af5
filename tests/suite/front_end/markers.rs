//! Which declaration a marker or a comment belongs to.

use super::{HEADER, accepted, assert_refused, model, project, refusal};
use mirrorc_tests::Runnable;

#[test]
fn a_marker_binds_to_the_next_declaration_only() {
    let model = model(
        r#"#define INLINE inline
        REFLECT();

        // Anything may lie between; even { this }.
        struct [[deprecated("a; b")]] FLamp { GENERATED_BODY()
            PROPERTY(); float Lumens;
            float Cached;
            PROPERTY(Category = "a)b") float X{1}, Y;
            int Plain, PROPERTY() Second;
            PROPERTY() const struct FLamp* Next;
            PROPERTY() enum class EMode : uint8_t { Off } Mode;
            PROPERTY()
        private:
            int32_t Cap = 64'000;
            const char* Note = R"q(PROPERTY() int Fake; // ")q";
            /* PROPERTY() */ int Commented;
            FUNCTION()
            [[nodiscard]] INLINE
            int32_t
            Level() const { return 8; }
            int Other() const { return 9; }
        };
        struct FUnmarked {};"#,
    );
    assert_eq!(model.type_names(), ["FLamp"]);
    assert_eq!(
        model.names("FLamp", "properties"),
        ["Lumens", "X", "Y", "Second", "Next", "Mode", "Cap"]
    );
    assert_eq!(model.names("FLamp", "functions"), ["Level"]);
}

#[test]
fn a_marker_in_an_inactive_branch_does_not_exist() {
    let sandbox = project(
        "REFLECT() struct FProbe { GENERATED_BODY()
        #if TOOLS_LEVEL >= 2
            PROPERTY(Editable) int32_t Trace;
        #endif
            int32_t Scratch;
        #if 0
            PROPERTY(Nonsense)
        #endif
            int16_t Unmarked[0];
            PROPERTY()
        #ifndef PROPERTY
            int32_t Never; }
        #endif
            int32_t Radius;
        };",
    );
    for (level, names, offset) in [(2, &["Trace", "Radius"][..], 8), (1, &["Radius"], 4)] {
        let project = format!(
            "[[module]]\nname = \"Game\"\npath = \"src\"\ndefines = [\"TOOLS_LEVEL={level}\"]"
        );
        let (model, warnings) = accepted(sandbox.write("mirrorc.toml", project));
        assert_eq!(model.names("FProbe", "properties"), names);
        assert_eq!(model.property("FProbe", "Radius")["offset"], offset);
        assert!(warnings.is_empty());
    }
}

#[test]
fn a_marker_that_marks_nothing_is_an_error() {
    let stray = |naming, members: &str| {
        ("LRT3001", naming, format!("REFLECT() struct FA {{ GENERATED_BODY()\n{members}\n}};"))
    };
    let cases = [
        stray("nothing", "int A;\nPROPERTY() // here"),
        stray("nothing", "PROPERTY() // here\nPROPERTY() int A;"),
        stray("member function", "PROPERTY() void Run(); // here\nint A;"),
        stray("static member", "FUNCTION() static int A; // here\nint B;"),
        stray("field", "FUNCTION() int A; // here\nvoid Run();"),
        stray("destructor", "FUNCTION() ~FA(); // here"),
        stray("already", "GENERATED_BODY() // here"),
        stray("nothing", "void Run() {\nPROPERTY() int Local; // here\n}\nint A;"),
        stray("forward", "REFLECT() struct FLater; // here\nstruct FLater {};"),
        ("LRT3001", "free function", "FUNCTION() void Run(); // here".into()),
        ("LRT3001", "no class", "GENERATED_BODY() // here".into()),
        ("LRT3001", "nothing", "struct FA {};\nREFLECT() // here".into()),
        ("LRT3002", "FLoose", "struct FLoose {\nPROPERTY() float Range; // here\n};".into()),
        ("LRT3002", "FLoose", "struct FLoose {\nGENERATED_BODY() // here\n};".into()),
        ("LRT3002", "enum", "enum ELoose {\nPROPERTY() A // here\n};".into()),
        (
            "LRT3012",
            "unnamed namespace",
            "namespace {\nREFLECT() enum EHidden { A }; // here\n}".into(),
        ),
        ("LRT3012", "without a name", "REFLECT() enum { A }; // here".into()),
    ];
    assert_refused(&cases.each_ref().map(|(code, naming, snippet)| (*code, *naming, &**snippet)));
}

#[test]
fn a_marker_that_is_not_a_macro_is_named_as_the_cause() {
    let sandbox = project("REFLECT() struct FA { GENERATED_BODY()\nPROPERY() int A; };");
    assert_eq!(
        sandbox.generate().diagnostics()[0].help.as_deref(),
        Some("did you mean `PROPERTY`?")
    );

    sandbox.edit(HEADER, "PROPERY", "PROPERTY").edit(HEADER, "#include <mirrorc/markers.h>\n", "");
    let messages: Vec<_> =
        sandbox.generate().diagnostics().into_iter().map(|it| it.message).collect();
    assert_eq!(messages, ["`REFLECT` is not defined here"]);
    sandbox.mirrorc(&["generate", "--fix"]).run().success();
    assert_eq!(sandbox.model().names("FA", "properties"), ["A"]);
}

#[test]
fn markers_in_a_file_that_is_included_inside_a_class_are_refused() {
    let sandbox =
        project("REFLECT() struct FA { GENERATED_BODY()\n#include \"Fields.inl\" // here\n};");
    sandbox.write("src/Fields.inl", "PROPERTY() int A;\n");
    assert_eq!(refusal(&sandbox, "LRT3012", "Fields.inl"), None);
}

#[test]
fn doc_comments_become_tooltips() {
    let model = model(
        r#"/** Of the file, not of the type. */
        #define UNRELATED
        REFLECT() struct FSave { GENERATED_BODY()
            PROPERTY() int32_t Slot; //
            /** Keep "hot" when a < b && dir is D:\\ */
            PROPERTY() int32_t Keep;
            PROPERTY()
            /// After the marker,
            /// on two lines.
            int32_t Between;
            PROPERTY() int32_t Behind; ///< Öffnungswinkel
            PROPERTY() int32_t Bare;
            /** Of the unmarked field. */
            int32_t Unmarked;
            // A plain comment.
            PROPERTY() int32_t Plain;
            /** Overruled. */
            PROPERTY(ToolTip = "Written") int32_t Explicit;
        };
        REFLECT() enum class EWay {
            /** First. */ Up,
            Down, ///< Second.
            PROPERTY(DisplayName = "To the left") Left,
            Right
        };"#,
    );
    assert!(model.ty("FSave")["metadata"]["ToolTip"].is_null());
    let tooltips = |ty, list: &str| -> Vec<_> {
        model.ty(ty)[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["metadata"]["ToolTip"].as_str().unwrap_or("-"))
            .collect()
    };
    let hot = r#"Keep "hot" when a < b && dir is D:\\"#;
    assert_eq!(
        tooltips("FSave", "properties"),
        ["-", hot, "After the marker, on two lines.", "Öffnungswinkel", "-", "-", "Written"]
    );
    assert_eq!(tooltips("EWay", "enumerators"), ["First.", "Second.", "-", "-"]);
    assert_eq!(model.ty("EWay")["enumerators"][2]["metadata"]["DisplayName"], "To the left");
    assert!(model.ty("EWay")["enumerators"][3]["metadata"]["DisplayName"].is_null());
}

#[test]
fn a_header_may_bring_its_own_marker_macros() {
    let sandbox = mirrorc_tests::Sandbox::new();
    let macros = "#pragma once\n#ifndef REFLECT\n#define REFLECT(...)\n#define PROPERTY(...)\n#define GENERATED_BODY(...)\n#endif\n";
    sandbox.write("src/Macros.h", macros).write(
        "src/Own.h",
        "#ifndef OWN_H\n#define OWN_H\n#include \"Macros.h\"\n#include \"Own.generated.h\"\n\
         extern \"C++\" { namespace A { inline namespace v2 {\n\
         REFLECT() struct FOwn { GENERATED_BODY() PROPERTY() int X; };\n} } }\n#endif\n",
    );
    let (model, warnings) = accepted(&sandbox);
    assert_eq!((model.names("A::FOwn", "properties"), warnings), (vec!["X"], vec![]));
}

#[test]
fn a_marker_in_a_module_interface_is_an_error() {
    let interface = "module;\n#include <mirrorc/markers.h>\nexport module Items;\n";
    for path in ["src/Items.cppm", "src/Items.ixx"] {
        let sandbox = project("REFLECT() struct FGame { GENERATED_BODY() };");
        sandbox.write(path, format!("{interface}export struct FItem {{ int Count; }};"));
        assert_eq!(sandbox.generate().success().stderr, "");

        let unused =
            "\n#if 0\nREFLECT() struct FOld {};\n#elif 1\n#else\nREFLECT() enum E {};\n#endif";
        sandbox.write(path, sandbox.read(path) + unused);
        assert_eq!(sandbox.generate().success().stderr, "");

        let errors = sandbox.edit(path, "export struct", "REFLECT() export struct").generate();
        let error = &errors.exits(1).diagnostics()[0];
        assert_eq!((&*error.code, error.line), ("LRT3012", Some(4)));
        assert!(error.file.as_ref().unwrap().ends_with(path), "{error:?}");
    }
}

#[test]
fn a_fragment_may_follow_the_generated_include_unless_it_brings_in_another() {
    let sandbox = project(
        "REFLECT() enum class EKind {\n#include \"Kinds.def\"\n};
         REFLECT() struct FFirst {\n#include \"Members.h\"\nGENERATED_BODY() };
         #include \"First.inl\"
         REFLECT() struct FLast { GENERATED_BODY() PROPERTY() EKind Kind; };",
    );
    sandbox.write("src/Kinds.def", "Sword, Bow,").write("src/Members.h", "int Count;");
    sandbox.write("src/First.inl", "inline int One() { return 1; }");
    let (model, warnings) = accepted(&sandbox);
    assert_eq!((model.names("EKind", "enumerators"), warnings), (vec!["Sword", "Bow"], vec![]));

    sandbox.header("src/Other.h", "REFLECT() struct FOther { GENERATED_BODY() };");
    let errors = sandbox.write("src/First.inl", "#include \"Other.h\"").generate();
    assert_eq!(errors.exits(1).diagnostics()[0].code, "LRT2001");
}
