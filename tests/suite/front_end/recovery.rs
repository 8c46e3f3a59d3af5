//! Each way in which clang recovers from an error and leaves a result that looks right.

use super::{accepted, assert_refused, project, refusal, runs};
use mirrorc_tests::Run;

/// `before` stands ahead of a reflected struct, and `member` in it on the line of the error.
fn spoilt_by(cases: &[(&str, &str)]) {
    let snippets: Vec<_> = cases
        .iter()
        .map(|(before, member)| format!("{before}\nREFLECT() struct FTrack {{ GENERATED_BODY()\n{member} // here\nPROPERTY() int Last;\n}};"))
        .collect();
    assert_refused(
        &snippets.iter().map(|snippet| ("LRT9005", "FCurve", &**snippet)).collect::<Vec<_>>(),
    );
}

#[test]
fn an_unknown_type_never_becomes_int() {
    spoilt_by(&[
        ("", "PROPERTY() FCurve Easing;"),
        ("", "FCurve Unmarked;"),
        ("", "PROPERTY() FCurve* Easing;"),
        ("", "PROPERTY() FCurve<float> Easing;"),
        ("", "union { PROPERTY() int A; FCurve B; };"),
        ("template <class T> struct TBox { T Held; };", "TBox<FCurve> Box;"),
    ]);
}

#[test]
fn an_error_is_followed_through_aliases() {
    spoilt_by(&[
        ("typedef FCurve FEasing;", "PROPERTY() FEasing Easing;"),
        ("typedef FCurve FInner;\nusing FEasing = FInner;", "PROPERTY() FEasing Easing[2];"),
        ("typedef FCurve FEasing;", "FUNCTION() void Set(const FEasing& Easing);"),
        ("typedef FCurve FEasing;", "FUNCTION() FEasing Get();"),
        ("struct FKinds { typedef FCurve FEasing; };", "PROPERTY() FKinds::FEasing Easing;"),
        (
            "namespace A { typedef FCurve FEasing; }\nusing A::FEasing;",
            "PROPERTY() FEasing Easing;",
        ),
        (
            "typedef FCurve FEasing;\ntemplate <class T> using TSame = T;",
            "PROPERTY() TSame<FEasing> Easing;",
        ),
        (
            "typedef FCurve FEasing;\ntemplate <class T> using TFixed = FEasing;",
            "PROPERTY() TFixed<float> Easing;",
        ),
        ("typedef FCurve FEasing;\nextern FEasing Sample;", "PROPERTY() decltype(Sample) Easing;"),
        ("typedef FCurve FEasing;\nenum EKind : FEasing { A };", "PROPERTY() EKind Kind;"),
    ]);
}

#[test]
fn an_error_is_followed_through_fields_bases_and_template_arguments() {
    spoilt_by(&[
        ("struct FInner { FCurve Curve; };", "FInner Inner;"),
        (
            "typedef FCurve FEasing;\nstruct FInner { FEasing Curve; };\nstruct FOuter : FInner {};",
            "FOuter Outer;",
        ),
        ("struct FInner { FCurve Curve; };", "union { int A; FInner Inner; };"),
        ("struct FInner : FCurve<int> { int A; };", "FInner Inner;"),
        ("struct FInner { virtual void Tick(FCurve Curve); };", "FInner Inner;"),
        ("#include <vector>\ntypedef FCurve FEasing;", "PROPERTY() std::vector<FEasing> Easings;"),
        (
            "typedef FCurve FEasing;\ntemplate <class T = FEasing> struct TBox { T Held; };",
            "TBox<> Box;",
        ),
        (
            "template <class T> struct TTraits;\ntemplate <class T> struct TBox { typename TTraits<T>::Type Held; };\n\
             template <> struct TTraits<float> { typedef FCurve Type; };",
            "TBox<float> Box;",
        ),
    ]);
}

#[test]
fn an_error_is_followed_through_constants() {
    spoilt_by(&[
        ("constexpr FCurve Count = 4;", "PROPERTY() float Keys[Count];"),
        ("constexpr FCurve Count = 4;\ntypedef float FKeys[Count];", "PROPERTY() FKeys Keys;"),
        ("constexpr FCurve Align = 64;", "PROPERTY() alignas(Align) float Key;"),
        ("constexpr FCurve Bits = 3;", "PROPERTY() int Key : Bits;"),
        (
            "typedef FCurve FEasing;\nconstexpr int Count = sizeof(FEasing);",
            "PROPERTY() char Keys[Count];",
        ),
        (
            "typedef FCurve FEasing;\nconstexpr int Count() { return sizeof(FEasing); }",
            "PROPERTY() char Keys[Count()];",
        ),
        (
            "typedef FCurve FEasing;\nconstexpr int Align = sizeof(FEasing);",
            "PROPERTY() alignas(Align) char Key;",
        ),
        ("typedef FCurve FEasing;", "PROPERTY() alignas(FEasing) char Key;"),
        ("enum { First = FCurve, Count };", "PROPERTY() float Keys[Count];"),
    ]);
}

#[test]
fn a_class_keeps_its_bases_and_its_vtable_or_is_refused() {
    assert_refused(&[
        (
            "LRT9005",
            "class name",
            "REFLECT() struct FTrack : FCurve { // here\nGENERATED_BODY() PROPERTY() int A; };",
        ),
        (
            "LRT9005",
            "FCurve",
            "struct FBase { FCurve C; };\nREFLECT() struct FTrack\n: FBase { // here\nGENERATED_BODY() };",
        ),
        (
            "LRT9005",
            "FCurve",
            "REFLECT() struct FTrack { GENERATED_BODY()\nvirtual void Tick(FCurve C); // here\n};",
        ),
        (
            "LRT9005",
            "FCurve",
            "REFLECT() struct FTrack { GENERATED_BODY()\nvirtual FCurve Get(); // here\n};",
        ),
        (
            "LRT9005",
            "FCurve",
            "REFLECT() struct FTrack { GENERATED_BODY()\nFUNCTION() void Set(FCurve C); // here\n};",
        ),
        (
            "LRT9005",
            "FAlign",
            "REFLECT() struct alignas(FAlign) FTrack { // here\nGENERATED_BODY() };",
        ),
        (
            "LRT9005",
            "FCurve",
            "constexpr FCurve Align = 64;\nREFLECT() struct alignas(Align) FTrack { // here\nGENERATED_BODY() };",
        ),
    ]);
}

#[test]
fn what_clang_skips_after_a_syntax_error_is_not_missed() {
    assert_refused(&[
        (
            "LRT9005",
            "';'",
            "REFLECT() struct FTrack { GENERATED_BODY()\nvoid Tick() // here\nint Lost;\nPROPERTY() int A; };",
        ),
        (
            "LRT9005",
            "';'",
            "REFLECT() struct FTrack { GENERATED_BODY()\nint First = 1 // here\nint Lost;\nPROPERTY() int A; };",
        ),
        (
            "LRT9005",
            "specifier",
            "REFLECT() struct FTrack { GENERATED_BODY()\nUNKNOWN_MEMBERS(); // here\nPROPERTY() int A; };",
        ),
        (
            "LRT9005",
            "GAME_API",
            "struct FBase {};\nREFLECT() class GAME_API CTrack : public FBase { // here\nGENERATED_BODY() };",
        ),
        (
            "LRT9005",
            "GAME_API",
            "REFLECT() struct GAME_API FTrack { // here\nGENERATED_BODY() PROPERTY() int A; };",
        ),
    ]);
}

#[test]
fn an_enumerator_never_gets_a_made_up_value() {
    assert_refused(&[
        ("LRT9005", "Missing", "REFLECT() enum class EKind {\nA = Missing, // here\nB };"),
        ("LRT9005", "FCurve", "REFLECT() enum class EKind : FCurve { A }; // here"),
        (
            "LRT9005",
            "FCurve",
            "typedef FCurve FSmall;\nREFLECT() enum class EKind : FSmall { A }; // here",
        ),
        (
            "LRT9005",
            "FCurve",
            "constexpr FCurve Base = 4;\nREFLECT() enum class EKind { // here\nA = Base };",
        ),
        (
            "LRT9005",
            "",
            "constexpr int Base = Missing;\nREFLECT() enum class EKind { A = Base }; // here",
        ),
    ]);
}

#[test]
fn an_error_of_the_preprocessor_or_without_an_owner_is_fatal() {
    assert_refused(&[
        ("LRT9005", "Gone.h", "#include \"Gone.h\" // here\nREFLECT() enum EKind { A };"),
        ("LRT9005", "gone/gone.h", "#include <gone/gone.h> // here\nREFLECT() enum EKind { A };"),
        ("LRT9005", "stop", "REFLECT() enum EKind { A };\n#error stop // here"),
        ("LRT9005", "expression", "REFLECT() enum EKind { A };\n#if 1 + // here\n#endif"),
        ("LRT9005", "'}'", "namespace Open { // here\nREFLECT() enum EKind { A };"),
        ("LRT9005", "brace", "REFLECT() enum EKind { A };\n} // here"),
    ]);
}

#[test]
fn an_error_in_another_header_is_shown_where_it_matters_with_its_cause() {
    let sandbox = project(
        "#include \"Units.h\"\nREFLECT() struct FClock { GENERATED_BODY()\nPROPERTY() FTicks Now; // here\n};",
    );
    sandbox.write("src/Units.h", "#pragma once\ntypedef FCounter FTicks;\n");
    assert_eq!(refusal(&sandbox, "LRT9005", "FCounter"), None);
    let cause = &sandbox.generate().diagnostics()[0].notes[0];
    assert_eq!(
        (&cause["file"], &cause["line"]),
        (&sandbox.path("src/Units.h").as_str().into(), &2.into())
    );
}

#[test]
fn errors_that_reach_nothing_reflected_are_one_warning() {
    let sandbox = project(
        "typedef FCurve FUnused;
        struct FBroken { FCurve Curve; };
        FCurve Free(FCurve Curve);
        static_assert(sizeof(int) == 3);
        constexpr int Twice(int A) { return A * Missing; }
        REFLECT() struct FTrack { GENERATED_BODY()
            constexpr FTrack() : Missing(1) {}
            void Set(FCurve Curve);
            FCurve Get() const { return {}; }
            static FCurve Shared;
            template <class T> void Each(T Visit, FCurve Curve);
            typedef FCurve FNested;
            PROPERTY() double First = Missing;
            PROPERTY() char Second{Missing};
            FBroken* Pointer;
            PROPERTY() int Last = Twice(2);
        };",
    );
    let (model, warnings) = accepted(&sandbox);
    assert_eq!(warnings, ["LRT3010"]);
    let offsets =
        ["First", "Second", "Last"].map(|name| model.property("FTrack", name)["offset"].clone());
    assert_eq!(offsets, [0, 8, 24]);
}

/// What an earlier header declares, what the marked header says again, and a member that uses it.
const REDEFINITIONS: &[(&str, &str, &str)] = &[
    ("typedef double FAmount;", "typedef short FAmount;", "PROPERTY() FAmount A;"),
    ("using FAmount = double;", "using FAmount = short;", "FAmount Unmarked;"),
    ("struct FAmount { double A; };", "struct FAmount { short A; };", "FAmount Unmarked;"),
    ("struct FAmount { double A; };", "using FAmount = short;", "FUNCTION() void Add(FAmount A);"),
    ("using FAmount = double;", "struct FAmount { short A; };", "FAmount Unmarked;"),
    ("enum class EKind : long { A };", "enum class EKind : char { A };", "PROPERTY() EKind A;"),
    ("enum { Slots = 8 };", "enum { Slots = 2 };", "PROPERTY() char A[Slots];"),
    ("constexpr int Slots = 8;", "constexpr int Slots = 2;", "PROPERTY() char A[Slots];"),
    (
        "constexpr int slots() { return 8; }",
        "constexpr int slots() { return 2; }",
        "char A[slots()];",
    ),
    ("double amount();", "short amount();", "PROPERTY() decltype(amount()) A;"),
    (
        "template <class> struct TBox { double A; };",
        "template <class> struct TBox { short A; };",
        "TBox<int> Unmarked;",
    ),
    ("template <class> using TOf = double;", "template <class> using TOf = short;", "TOf<int> A;"),
    (
        "template <class> struct TBox; template <> struct TBox<int> { double A; };",
        "template <> struct TBox<int> { short A; };",
        "TBox<int> Unmarked;",
    ),
    (
        "template <class> struct TBox { double A; }; struct FUser { TBox<int> Box; };",
        "template <> struct TBox<int> { short A; };",
        "TBox<int> Unmarked;",
    ),
    (
        "template <class T = double> struct TBox { T A; };",
        "template <class T = short> struct TBox;",
        "TBox<> Unmarked;",
    ),
    (
        "namespace Wide { using FAmount = double; } namespace Math = Wide;",
        "namespace Narrow { using FAmount = short; } namespace Math = Narrow;",
        "PROPERTY() Math::FAmount A;",
    ),
    (
        "namespace Wide { using FAmount = double; } using Wide::FAmount;",
        "namespace Narrow { using FAmount = short; } using Narrow::FAmount;",
        "PROPERTY() FAmount A;",
    ),
    (
        "using FAmount = double;",
        "namespace Narrow { using FAmount = short; } using Narrow::FAmount;",
        "PROPERTY() FAmount A;",
    ),
    (
        "namespace Wide { using FAmount = double; } using Wide::FAmount;",
        "using FAmount = short;",
        "PROPERTY() FAmount A;",
    ),
];

#[test]
fn a_name_that_two_headers_define_differently_is_fatal_where_a_reflected_type_uses_it() {
    let missed = REDEFINITIONS.iter().filter_map(|(earlier, again, member)| {
        let snippet = format!("{again}\nREFLECT() struct FQuiver {{ GENERATED_BODY() {member} }};");
        let sandbox = project(&snippet);
        sandbox.header("src/Bank.h", &format!("{earlier}\nREFLECT() enum class EBank {{ One }};"));
        let is_fatal = |run: &Run| {
            run.status == Some(1) && run.diagnostics().iter().all(|it| it.code == "LRT9005")
        };
        runs(&sandbox)
            .into_iter()
            .find(|run| !is_fatal(run))
            .map(|run| format!("{again}: {}", run.stderr))
    });
    assert_eq!(missed.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn a_redefinition_that_nothing_reflected_uses_afterwards_is_only_counted() {
    let sandbox = project("typedef short FAmount;\nREFLECT() enum class EQuiver { One };");
    let bank = "typedef double FAmount;\nREFLECT() struct FBank { GENERATED_BODY() PROPERTY() FAmount Gold; };";
    let (model, warnings) = accepted(sandbox.header("src/Bank.h", bank));
    assert_eq!(model.ty("FBank")["size"], 8);
    assert_eq!(warnings, ["LRT3010"]);
}
