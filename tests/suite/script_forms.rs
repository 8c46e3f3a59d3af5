//! Which signatures scripts get, and which are refused. `scripts.rs` calls those that they get.

use mirrorc_tests::{GCC, Runnable, Sandbox};

const CLASSES: &str = "#include <span>\n#include <vector>
REFLECT(ScriptValue) struct FDot { GENERATED_BODY() PROPERTY() float X = 0; };
REFLECT() struct FStats { GENERATED_BODY() };
REFLECT() struct FActor { GENERATED_BODY() virtual ~FActor() = default; };";

/// The parameters of a function, after its specifiers, and whether it may take an array.
const CASES: [(&str, &str, bool); 22] = [
    ("", "const FDot* Dots, int Count", true),
    ("", "int PointCount, FDot* Where", true),
    ("", "const FStats* p, unsigned long n", true),
    ("", "const FDot* Corners", true),
    ("", "const FDot* Begin, const FDot* End", true),
    ("", "const FDot Dots[]", true),
    ("", "const FDot Dots[], int Index", true),
    ("", "const FDot Dots[], int SizeInBytes", true),
    ("", "const FDot Dots[8], int Count", true),
    ("", "const FDot Left[], const FDot Right[], int Count", true),
    ("", "const char* Text, int TextLength", true),
    ("ScriptList = \"Dot\"", "const FDot* Dot", true),
    ("ScriptList = \"Dots\"", "const FDot* Dots, int Used", false),
    ("ScriptSingle = \"Dot\"", "const FDot* Dot, int Count", false),
    ("", "FStats* Stats, int Damage", false),
    ("", "const FDot* Pos, const FDot* Rhs", false),
    ("", "FActor* Item, int Count", false),
    ("", "FActor* const Actors[], int NumActors", false),
    ("", "const float* Weights, std::size_t Count", false),
    ("", "const char* Text, int FontSize", false),
    ("", "const std::span<const FDot, 2>& Ends", false),
    ("", "std::span<FStats> All, const FDot Dots[] = nullptr, int Count = 0", false),
];

#[test]
fn a_pointer_that_may_be_an_array_is_a_list_or_is_refused() {
    let sandbox = Sandbox::new();
    let declare = |(index, (specifiers, parameters, _)): (usize, &(&str, &str, bool))| {
        format!("FUNCTION({specifiers}) void Case{index}({parameters});\n")
    };
    let functions: String = CASES.iter().enumerate().map(declare).collect();
    let class = format!("REFLECT() struct FCases {{ GENERATED_BODY()\n{functions}}};");
    sandbox.header("src/Cases.h", &format!("{CLASSES}\n{class}"));
    let arguments = ["generate", "--emit", "luau", "--message-format", "json"];
    let warnings = sandbox.mirrorc(&arguments).run().success().diagnostics();

    let definitions = sandbox.read("intermediates/Luau/Bindings.d.luau");
    for (index, (_, parameters, is_refused)) in CASES.iter().enumerate() {
        let mut own = warnings.iter().filter(|it| it.message.contains(&format!("::Case{index}`")));
        let reason = own.next().map(|it| it.message.ends_with("whose length is not known"));
        assert_eq!(reason, is_refused.then_some(true), "{parameters}: {warnings:?}");
        let is_declared = definitions.contains(&format!(" Case{index}: "));
        assert_eq!(is_declared, !is_refused, "{parameters}: {definitions}");
    }
    let cxx = sandbox.cxx(GCC);
    cxx.command().arg("-fsyntax-only").args(cxx.shards("Game")).run().success();
}

#[test]
fn a_specifier_that_names_no_parameter_is_reported() {
    let sandbox = Sandbox::new();
    let class = "REFLECT() struct FEye { GENERATED_BODY()
        FUNCTION(ScriptNoKeep = \"Taget\") void See(FActor* Target); };";
    sandbox.header("src/Eye.h", &format!("{CLASSES}\n{class}"));
    let run = sandbox.mirrorc(&["generate", "--emit", "luau"]).run();
    let expected = "`ScriptNoKeep` names `Taget`, which is none of its parameters";
    assert!(run.success().stderr.contains(expected), "{}", run.stderr);
}

#[test]
fn reflection_sees_only_the_declared_signature() {
    let sandbox = Sandbox::new();
    sandbox.header(
        "src/Sum.h",
        "#include <span>\nREFLECT() struct FSum { GENERATED_BODY()
           FUNCTION() FSum(std::span<const int>) {}
           FUNCTION() static int Second(const int Values[], int) { return Values[1]; } };",
    );
    sandbox.write(
        "main.cpp",
        r#"#include "Sum.h"
        #include <cstdio>
        #include <mirrorc/runtime.h>
        int main() {
            const mirrorc::Type& type = mirrorc::type_of<FSum>();
            const int values[] = {4, 5};
            const int second = *type.functions[0].call<int>({}, &values[0], 2);
            std::printf("%zu %zu %d", type.functions.size(), type.constructors.size(), second);
        }"#,
    );
    sandbox.generate().success();
    assert_eq!(sandbox.cxx(GCC).run(&["main.cpp"]).success().stdout, "1 1 5");
}
