//! Each help text that suggests a specifier: following it to the letter ends every diagnostic.

use mirrorc_tests::{GCC, Runnable, Sandbox};
use rayon::prelude::*;

/// A header, the specifier that its diagnostic suggests, and the edit that follows the advice.
struct Case(&'static str, &'static str, (&'static str, &'static str));

const MATRIX: &str = "#include <glm/mat4x4.hpp>
    REFLECT() struct FCamera { GENERATED_BODY() FUNCTION() void Look(const glm::mat4&) {} };";

const CASES: &[Case] = &[
    Case(
        "struct hinge { int a; }; REFLECT() struct FDoor { GENERATED_BODY() PROPERTY() hinge H; };",
        "`REFLECT(AllFields) using Name = hinge;`",
        ("}; REFLECT()", "}; REFLECT(AllFields) using Name = hinge; REFLECT()"),
    ),
    Case("struct p { int a; }; REFLECT() using F = p;", "`AllFields`", ("T()", "T(AllFields)")),
    Case("struct p { int a; }; REFLECT() using F = p;", "`Fields`", ("T()", "T(Fields = \"a\")")),
    Case("struct p { int a(); }; REFLECT() using F = p;", "`Methods`", ("T()", "T(Methods = \"a\")")),
    Case(
        "struct p { int a; void* b; }; REFLECT(AllFields) using F = p;",
        "`Fields` can list the others",
        ("AllFields", "Fields = \"a\""),
    ),
    Case(
        "REFLECT(AllFields) struct F { GENERATED_BODY() int A; void* B; };",
        "`PROPERTY(NoSerialize, ScriptHidden)`",
        ("void*", "PROPERTY(NoSerialize, ScriptHidden) void*"),
    ),
    Case(
        "#include <glm/mat4x4.hpp>\nREFLECT(AllFields) using FMatrix = glm::mat4;
         REFLECT() struct FCamera { GENERATED_BODY() PROPERTY() glm::mat4 View; };",
        "`ReflectAs = \"float[16]\"`",
        ("PROPERTY()", "PROPERTY(ReflectAs = \"float[16]\")"),
    ),
    Case(
        "REFLECT() struct FA { GENERATED_BODY() }; REFLECT(ReflectedName = \"FA\") enum class EB {};",
        "`ReflectedName`",
        ("\"FA\"", "\"EOther\""),
    ),
    Case(
        "#include <memory>\nREFLECT() struct FBase { GENERATED_BODY() };
         REFLECT() struct FMore : FBase { GENERATED_BODY() PROPERTY() int A; };
         REFLECT() struct FOwner { GENERATED_BODY() PROPERTY() std::shared_ptr<FBase> P; };",
        "`NoSerialize`",
        ("PROPERTY() std", "PROPERTY(NoSerialize) std"),
    ),
    Case(
        "REFLECT() struct F { GENERATED_BODY() PROPERTY(Name = \"Hit points\") int A; };",
        "`DisplayName`",
        ("(Name", "(DisplayName"),
    ),
    Case(
        "REFLECT() struct F { GENERATED_BODY() PROPERTY() int A; PROPERTY(Name = \"A\") int B; };",
        "another `Name`",
        ("PROPERTY()", "PROPERTY(Name = \"C\")"),
    ),
    Case(
        "REFLECT() struct FA { GENERATED_BODY() virtual ~FA(); FUNCTION(Name = \"Go\") virtual void Run(); };
         REFLECT() struct FB : FA { GENERATED_BODY() FUNCTION() void Run() override; };",
        "`Name = \"Go\"`",
        ("FUNCTION()", "FUNCTION(Name = \"Go\")"),
    ),
    Case(
        "REFLECT() struct F { GENERATED_BODY() FUNCTION() template <class T> void Add(T) {} };",
        "`Instantiate = \"int, float\"`",
        ("FUNCTION()", "FUNCTION(Instantiate = \"int, float\")"),
    ),
    Case(DOTS, "`ScriptList`", ("FUNCTION()", "FUNCTION(ScriptList = \"Dots\")")),
    Case(DOTS, "`ScriptSingle`", ("FUNCTION()", "FUNCTION(ScriptSingle = \"Dots\")")),
    Case(
        "#include <functional>
         REFLECT() struct F { GENERATED_BODY() FUNCTION() void On(std::function<void(int&)>); };",
        "`ScriptHidden`",
        ("FUNCTION()", "FUNCTION(ScriptHidden)"),
    ),
    Case(
        "REFLECT() struct F { GENERATED_BODY() FUNCTION() int operator~() const; };",
        "`NoLua`",
        ("FUNCTION()", "FUNCTION(NoLua)"),
    ),
    Case(
        "#include <string>\nREFLECT() struct F { GENERATED_BODY()
         FUNCTION(NoLua) void Say(const char*); FUNCTION() void Say(std::string); };",
        "`NoCSharp`",
        ("FUNCTION()", "FUNCTION(NoCSharp)"),
    ),
    Case("SCRIPT_EXPORT(Class = \"1\") int One();", "`Class = \"Namespace.Class\"`", ("\"1\"", "\"Namespace.Class\"")),
];

const DOTS: &str = "REFLECT(ScriptValue) struct FDot { GENERATED_BODY() PROPERTY() float X; };
    REFLECT() struct F { GENERATED_BODY() FUNCTION() void Draw(const FDot* Dots, int Count); };";

/// The help of each diagnostic.
fn helps(sandbox: &Sandbox) -> Vec<String> {
    let arguments = ["generate", "--emit", "luau,csharp", "--message-format", "json"];
    sandbox
        .mirrorc(&arguments)
        .run()
        .diagnostics()
        .into_iter()
        .map(|it| it.help.unwrap_or(it.message))
        .collect()
}

#[test]
fn each_suggested_specifier_ends_the_diagnostic() {
    CASES.par_iter().for_each(|Case(header, advice, (old, new))| {
        let sandbox = Sandbox::new();
        let before = helps(sandbox.header("src/Case.h", header));
        assert!(before.iter().any(|help| help.contains(advice)), "{advice}: {before:?}");
        assert_eq!(helps(sandbox.edit("src/Case.h", old, new)), [""; 0], "{advice}");
    });
}

#[test]
fn the_alias_that_is_suggested_for_a_matrix_without_public_fields_compiles() {
    let sandbox = Sandbox::new();
    let help = helps(sandbox.header("src/Camera.h", MATRIX)).remove(0);
    let alias = help.split('`').find(|code| code.contains("using")).unwrap();
    sandbox.edit("src/Camera.h", "REFLECT() struct", &format!("{alias}\nREFLECT() struct"));
    assert_eq!(helps(&sandbox), [""; 0]);
    assert!(sandbox.read("intermediates/Luau/Bindings.d.luau").contains("Look"));
    let cxx = sandbox.cxx(GCC);
    let shards = cxx.shards("Game").into_iter();
    let filled = shards.filter(|path| std::fs::read_to_string(path).unwrap().contains("Camera"));
    cxx.command().arg("-fsyntax-only").args(filled).run().success();
}
