//! What the model says of the C++ itself, for template packs.

use mirrorc_tests::{GCC, Runnable, Sandbox};
use serde_json::json;

#[test]
fn a_property_has_its_access_and_its_spelling_at_each_depth() {
    let sandbox = Sandbox::new();
    sandbox.header(
        "src/A.h",
        "#include <map>\n#include <memory>\n#include <vector>\nusing FCount = const short;
         REFLECT() class CA { GENERATED_BODY()
           PROPERTY() std::map<char, std::vector<std::unique_ptr<CA>>> Nested;
           FUNCTION() void Hidden(const std::vector<CA*>&) &;
         protected: PROPERTY() FCount Count = 0; };",
    );
    let model = sandbox.model();
    let pointer = json!({"cpp": "std::unique_ptr<CA>", "template": "std::unique_ptr", "parts": [{"cpp": "CA"}]});
    let vector = json!({"cpp": "std::vector<std::unique_ptr<CA>>", "template": "std::vector", "parts": [pointer]});
    let (nested, count) = (model.property("CA", "Nested"), model.property("CA", "Count"));
    assert_eq!(nested["spelling"]["parts"], json!([{"cpp": "char"}, vector]));
    assert_eq!(count["spelling"], json!({"cpp": "short"}));
    assert_eq!([&nested["access"], &count["access"]], ["private", "protected"]);

    let function = &model.ty("CA")["functions"][0];
    let element = json!({"cpp": "CA *", "parts": [{"cpp": "CA"}]});
    assert_eq!(function["parameters"][0]["spelling"]["parts"], json!([element]));
    assert_eq!(
        (&function["access"], &function["lvalue_qualified"]),
        (&json!("private"), &json!(true))
    );
}

#[test]
fn the_compiler_agrees_with_triviality_and_forward_declarations() {
    let sandbox = Sandbox::new();
    sandbox.header(
        "src/A.h",
        "#include <string>\nstruct FCopies { FCopies& operator=(const FCopies&); };
         namespace Outer { inline namespace V1 {
         REFLECT() struct FPlain { GENERATED_BODY() PROPERTY() int A[2]; };
         REFLECT() class FSet { GENERATED_BODY() int A = 1; public: ~FSet() = default; };
         REFLECT() union FEither { GENERATED_BODY() int A; float B; };
         REFLECT() struct FText { GENERATED_BODY() std::string A; };
         REFLECT() struct FHolds { GENERATED_BODY() FCopies A[2]; };
         REFLECT() struct FDerives : FCopies { GENERATED_BODY() };
         REFLECT() struct FVirtual { GENERATED_BODY() virtual void F(); }; } }",
    );
    let model = sandbox.model();
    let (mut declarations, mut checks) = (String::new(), String::new());
    for ty in model.0["types"].as_array().unwrap() {
        let name = ty["name"].as_str().unwrap();
        declarations += ty["forward_declaration"].as_str().unwrap();
        checks += &format!(
            "static_assert(std::is_trivially_copyable_v<{name}> == {});\nstatic_assert(__is_pod({name}) == {});\n",
            ty["trivially_copyable"], ty["trivial"]
        );
    }
    assert_eq!(model.type_names().len(), 7);
    sandbox.generate().success();
    sandbox.write("main.cpp", format!("{declarations}\n#include \"A.h\"\n{checks}"));
    sandbox.cxx(GCC).command().args(["-fsyntax-only", "main.cpp"]).run().success();
}

#[test]
fn unreflected_fields_and_bases_are_noted() {
    let sandbox = Sandbox::new();
    sandbox.bare_header(
        "src/A.h",
        "struct FRoot {}; struct FMiddle : FRoot {}; struct FSecret {};
         REFLECT() struct FWhole : FMiddle { GENERATED_BODY() union { PROPERTY() int A; }; int : 3; };
         REFLECT() struct FPart : FWhole, private FSecret { GENERATED_BODY() union { PROPERTY() int B; int C; };
           REFLECT() struct FInner { GENERATED_BODY() }; };",
    );
    let model = sandbox.model();
    assert_eq!(model.ty("FWhole")["has_unreflected_fields"], false);
    assert_eq!(model.ty("FPart")["has_unreflected_fields"], true);
    assert_eq!(model.ty("FPart")["unreflected_bases"], json!(["FMiddle", "FRoot"]));
    assert!(model.ty("FPart::FInner").get("forward_declaration").is_none());
}
