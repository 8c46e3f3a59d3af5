//! The shapes that the model gives to C++ types, and those that it refuses.

use super::{accepted, assert_refused, model, project};
use mirrorc_tests::GCC;
use serde_json::{Value, json};

/// A shape on one line, such as `map(string, vector(f32))`.
fn outline(ty: &Value) -> String {
    let parts = ["key", "value", "element", "first", "second"].map(|part| &ty[part]);
    let inner = parts.into_iter().filter(|part| part.is_object()).map(outline);
    let words =
        ["ownership", "name"].into_iter().filter_map(|word| Some(ty[word].as_str()?.to_owned()));
    let inner: Vec<_> =
        words.chain(inner).chain(ty["length"].as_u64().map(|n| n.to_string())).collect();
    let kind = ty["kind"].as_str().unwrap();
    if inner.is_empty() { kind.to_owned() } else { format!("{kind}({})", inner.join(", ")) }
}

#[test]
fn every_kind_of_property_has_its_shape() {
    let cases = [
        ("bool", "bool"),
        ("int8_t", "i8"),
        ("uint16_t", "u16"),
        ("char32_t", "u32"),
        ("char8_t", "u8"),
        ("long", "i64"),
        ("std::size_t", "u64"),
        ("const double", "f64"),
        ("EPlain", "u16"),
        ("EMarked", "enum(EMarked)"),
        ("FPart", "struct(FPart)"),
        ("const FPart*", "object(borrowed, FPart)"),
        ("std::unique_ptr<FPart>", "object(unique, FPart)"),
        ("std::weak_ptr<FPart>", "object(weak, FPart)"),
        ("std::shared_ptr<std::string>", "pointer(shared, string)"),
        ("const char*", "string"),
        ("std::string_view", "string"),
        ("FGrid", "array(array(f32, 3), 2)"),
        ("std::array<FPart, 4>", "array(struct(FPart), 4)"),
        ("std::unordered_set<EMarked>", "set(enum(EMarked))"),
        (
            "std::map<std::string, std::vector<std::optional<std::pair<int, FPart>>>>",
            "map(string, vector(optional(pair(i32, struct(FPart)))))",
        ),
        ("std::function<int(const FPart&)>", "function"),
    ];
    let headers = "array functional map memory optional string string_view unordered_set vector";
    let includes: String = headers.split(' ').map(|name| format!("#include <{name}>\n")).collect();
    let fields: String = cases
        .iter()
        .enumerate()
        .map(|(i, (cpp, _))| format!("PROPERTY() {cpp} F{i}{{}};\n"))
        .collect();
    let model = model(&format!(
        "{includes}enum class EPlain : uint16_t {{ A }};\nusing FGrid = float[2][3];\nREFLECT() enum EMarked {{ B }};\n\
         REFLECT() struct FPart {{ GENERATED_BODY() }};\nREFLECT() struct FAll {{ GENERATED_BODY()\n{fields}}};"
    ));
    for (index, (cpp, shape)) in cases.iter().enumerate() {
        assert_eq!(outline(&model.property("FAll", &format!("F{index}"))["type"]), *shape, "{cpp}");
    }
}

#[test]
fn reflect_as_may_name_an_array() {
    let model = model(
        "class FMatrix { float Rows[4][4]; };
        REFLECT() struct FPose { GENERATED_BODY() PROPERTY(ReflectAs = \"float[16]\") FMatrix World; };",
    );
    assert_eq!(outline(&model.property("FPose", "World")["type"]), "array(f32, 16)");
}

#[test]
fn a_type_without_a_shape_is_refused_by_name() {
    let event = "#include <mirrorc/event.h>";
    let cases = [
        ("LRT1000", "int *", "", "int* A"),
        ("LRT1000", "long double", "", "long double A"),
        ("LRT1000", "int &", "", "int& A"),
        ("LRT1000", "volatile", "", "volatile int A"),
        ("LRT1000", "variant<int, int>", "#include <variant>", "std::variant<int, int> A"),
        ("LRT1000", "atomic<void *>", "#include <atomic>", "std::atomic<void*> A"),
        (
            "LRT1000",
            "atomic<int>",
            "#include <atomic>\n#include <vector>",
            "std::vector<std::atomic<int>> A",
        ),
        (
            "LRT1000",
            "multimap<int",
            "#include <map>\n#include <memory>",
            "std::multimap<int, std::unique_ptr<int>> A",
        ),
        ("LRT1002", "can only be a property", event, "mirrorc::Event<> A[2]"),
        ("LRT1000", "Event<int &&>", event, "mirrorc::Event<int&&> A"),
        ("LRT1000", "unique_ptr", event, "mirrorc::Event<std::unique_ptr<int>> A"),
        ("LRT1002", "void *", "#include <tuple>", "std::tuple<int, void*> A"),
        ("LRT1002", "void *", "#include <vector>", "std::vector<void*> A"),
        ("LRT1002", "void *", "", "void* A[2]"),
        ("LRT1003", "void *", "#include <optional>", "std::optional<void*> A"),
        ("LRT1007", "FPlain", "struct FPlain {};", "FPlain A"),
        ("LRT1007", "FPlain", "struct FPlain;", "FPlain* A"),
        ("LRT1007", "without a name", "", "struct { int X; } A"),
    ];
    let snippets = cases.map(|(.., before, field)| {
        format!(
            "{before}\nREFLECT() struct FA {{ GENERATED_BODY()\nPROPERTY() {field}; // here\n}};"
        )
    });
    assert_refused(
        &cases
            .iter()
            .zip(&snippets)
            .map(|(case, snippet)| (case.0, case.1, &**snippet))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn a_function_that_scripts_cannot_call_is_kept_and_reported() {
    let sandbox = project(
        "REFLECT() struct FPath { GENERATED_BODY()
            FUNCTION() void Sort(int32_t FPath::* By) {}
            FUNCTION() static float Mix(float T = 3.f, int N = (1, 2) /* both */ * 2) noexcept;
            FUNCTION() void Gone() = delete;
            FUNCTION() template <class T> void Each(T);
            FUNCTION() bool operator==(const FPath&) const;
        };",
    );
    let (model, warnings) = accepted(&sandbox);
    assert_eq!(warnings, ["LRT1005"; 3]);
    assert_eq!(model.names("FPath", "functions"), ["Sort", "Mix", "operator=="]);
    let mix = &model.ty("FPath")["functions"][1];
    assert_eq!([0, 1].map(|index| &mix["parameters"][index]["default"]), ["3.f", "(1, 2) * 2"]);
    assert_eq!((&mix["receiver"], &mix["noexcept"]), (&json!("none"), &json!(true)));
}

#[test]
fn a_function_is_left_out_if_its_header_only_declares_what_it_passes_by_value() {
    let sandbox = project(
        "#include <atomic>\n#include <memory>\n#include <vector>
        struct FHit; struct FKnown; struct FReflected;
        struct FOwn {};
        REFLECT() struct FWorld { GENERATED_BODY()
            FUNCTION() FHit Trace();
            FUNCTION() void Use(std::vector<std::unique_ptr<FHit>> Hits);
            FUNCTION() FKnown Elsewhere();
            FUNCTION() void Unmovable(std::atomic<int> Count);
            FUNCTION() std::shared_ptr<FHit> Shared(const FHit& Hit);
            FUNCTION() FOwn Own();
            FUNCTION() FReflected Reflected();
        };",
    );
    sandbox.header(
        "src/Ahead.h",
        "struct FKnown {};\nREFLECT() struct FReflected { GENERATED_BODY() };",
    );
    assert_eq!(accepted(&sandbox).0.names("FWorld", "functions"), ["Shared", "Own", "Reflected"]);
    sandbox.generate().success();
    let cxx = sandbox.cxx(GCC);
    assert_eq!(cxx.objects(&cxx.shards("Game")).len(), 8);
}

#[test]
fn bases_are_the_nearest_reflected_public_ones() {
    let model = model(
        "REFLECT() struct FRoot { GENERATED_BODY() virtual ~FRoot(); int GetId() const; };
        REFLECT() struct FSecret { GENERATED_BODY() };
        struct FMiddle : virtual FRoot {};
        template <class Base> struct TMixin : Base {};
        template <class T> struct TDeep : TMixin<T> {};
        REFLECT() class CLeaf : public TDeep<FMiddle>, FSecret { GENERATED_BODY() PROPERTY(Getter) int Id; };",
    );
    let leaf = model.ty("CLeaf");
    assert_eq!(leaf["bases"], json!([{"name": "FRoot", "virtual": true}]));
    assert_eq!((&leaf["kind"], &leaf["polymorphic"]), (&json!("class"), &json!(true)));
    assert_eq!(model.property("CLeaf", "Id")["getter"], "GetId");
}

#[test]
fn a_pack_of_bases_counts_whole_and_an_ambiguous_base_not_at_all() {
    let model = model(
        "REFLECT() struct FA { GENERATED_BODY() };
        REFLECT() struct FB { GENERATED_BODY() };
        template <int N, class... Bases> struct TMix : Bases... {};
        REFLECT() struct FBoth : TMix<0, FA, FB> { GENERATED_BODY() };
        REFLECT() struct FThrice : TMix<1, FA>, TMix<2, FA>, TMix<3, FA, FB> { GENERATED_BODY() };",
    );
    assert_eq!(model.names("FBoth", "bases"), ["FA", "FB"]);
    assert_eq!(model.names("FThrice", "bases"), ["FB"]);
}

#[test]
fn a_base_inside_two_virtual_bases_is_ambiguous_unless_it_is_virtual_itself() {
    let model = model(
        "REFLECT() struct FRoot { GENERATED_BODY() };
        struct FLeft : FRoot {};
        struct FRight : FRoot {};
        REFLECT() struct FTwice : virtual FLeft, virtual FRight { GENERATED_BODY() };
        struct FUpper : virtual FLeft {};
        struct FLower : virtual FLeft {};
        REFLECT() struct FOnce : FUpper, FLower { GENERATED_BODY() };",
    );
    assert_eq!(model.names("FTwice", "bases"), [""; 0]);
    assert_eq!(model.names("FOnce", "bases"), ["FRoot"]);
}

#[test]
fn a_type_is_copyable_only_if_all_that_it_holds_is() {
    let model = model(
        "#include <memory>\n#include <vector>
        struct FHolder { std::vector<std::unique_ptr<int>> Held; };
        REFLECT() struct FOwner { GENERATED_BODY() FHolder Holder; };
        REFLECT() struct FMany { GENERATED_BODY() std::vector<FOwner> Owners; };
        REFLECT() struct FSharer { GENERATED_BODY() std::shared_ptr<FOwner> Owner; std::vector<FSharer> Others; };
        REFLECT() struct FCloner { GENERATED_BODY() FCloner(const FCloner&); FHolder Holder; };
        struct FDeclared;
        REFLECT() struct FBag { GENERATED_BODY() ~FBag(); std::vector<FDeclared> Items; };",
    );
    assert_eq!(model.ty("FBag")["copyable"], false);
    let copyable =
        ["FOwner", "FMany", "FSharer", "FCloner"].map(|name| model.ty(name)["copyable"].clone());
    assert_eq!(copyable, [false, false, true, true]);
}
