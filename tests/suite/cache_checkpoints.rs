//! What one header leaves for a later one arrives through a checkpoint as in a whole parse.

use crate::cache::{Timeline, with_vendor};
use mirrorc_tests::Runnable;

/// The text of an early header, and members of a struct in a later one.
const CASES: &[(&str, &str)] = &[
    ("#pragma pack(push, 1)", "char A; PROPERTY() double B;"),
    (
        "#define N 2\n#pragma push_macro(\"N\")\n#undef N\n#define N 5",
        "\n#pragma pop_macro(\"N\")\nPROPERTY() char A[N];",
    ),
    ("#define NAME <lib.h>\n#include NAME", "\n#include <lib.h>\nTLib<int> A;"),
    ("#include \"../vendor/lib.h\"", "\n#include <lib.h>\nTLib<char> A;"),
    ("#include <lib.h>\ntemplate <> struct TLib<int> { char Parts[9]; };", "TLib<int> A;"),
    ("#include <lib.h>", "TLib<void> A;"),
    ("#include <lib.h>\nstruct FLoose { TLib<void> Part; };", "TLib<void> A;"),
    ("enum { Zero = __COUNTER__ };", "PROPERTY() char A[1 + __COUNTER__];"),
    ("#undef REFLECTION_PARSER\n#define REFLECTION_PARSER 4", "PROPERTY() char A[REFLECTION_PARSER];"),
    ("using FLost = Unknown;", "PROPERTY() FLost A;"),
    ("struct FBase { virtual void Run(Unknown); };", "FBase A;"),
    ("struct FBase { void Run(Unknown); int Part; };", "FBase A;"),
    ("constexpr int Count = Unknown;", "PROPERTY() char A[Count];"),
    (
        "template <class T> struct TPair { T A; };\nREFLECT(AllFields) using FPair = TPair<short>;",
        "}; namespace Open { struct FRest {",
    ),
    ("struct FLate {};", "PROPERTY() int A;"),
    ("int Pick(long); int Pick(short); int Pick(char);", "decltype(Pick(1)) A;"),
    (
        "struct FLate;\nREFLECT() struct FOwner { GENERATED_BODY() PROPERTY() FLate* Late; };",
        "PROPERTY() FOwner A;",
    ),
    (
        "#include <vector>\nstruct FLate;
         REFLECT() struct FOwner { GENERATED_BODY() FUNCTION() void Take(std::vector<FLate>& All); };",
        "FLate(const FLate&) = delete; PROPERTY() std::vector<int> A;",
    ),
    (
        "REFLECT() template <class T> struct TBox { GENERATED_BODY()
         #if 0
           PROPERTY() T Gone;
         #endif
           /** Kept. */ PROPERTY(Editable) T Held; };",
        "PROPERTY() TBox<TBox<float>> A;",
    ),
];

#[test]
fn a_parse_from_a_checkpoint_gives_the_model_and_the_errors_of_a_whole_one() {
    for (early, members) in CASES {
        let sandbox = with_vendor();
        sandbox
            .write("vendor/lib.h", "#pragma once\ntemplate <class T> struct TLib { T Part; };\n");
        sandbox.header("src/Early.h", &format!("{early}\nREFLECT() enum class EEarly {{ One }};"));
        let model = |edit: usize, options: &[&str]| {
            let text =
                format!("REFLECT() struct FLate {{ GENERATED_BODY() {members} }}; // {edit}");
            let run = sandbox.header("src/Late.h", &text).mirrorc(&["model"]).args(options).run();
            (run.status, run.stderr, run.stdout)
        };
        (0..2).for_each(|edit| _ = model(edit, &[]));
        let cached = model(2, &["--trace", Timeline::FILE]);
        assert_eq!(cached, model(2, &["--no-cache"]), "{early}");
        let parses = Timeline::read(&sandbox).parses;
        // A precompiled header forgets the macros that were pushed, so no checkpoint holds that header.
        let start = if early.contains("push_macro") { 1 } else { 2 };
        assert!(cached.0 != Some(0) || parses == [start], "{early}: {parses:?}");
    }
}

#[test]
fn a_header_can_pop_what_a_library_or_an_earlier_header_has_pushed() {
    let pasted =
        "#define RUN(it) _Pragma(#it)\n#define POP(kind) RUN(pop_##kind(\"N\"))\nPOP(macro)";
    let pragma = |words: &str| format!("#define RUN(it) _Pragma(#it)\nRUN({words})");
    let quiet = "#pragma clang diagnostic ignored \"-Weverything\"\n";
    let strict = "#pragma clang diagnostic push\n#pragma clang diagnostic error \"-Wextra-semi\"";
    let lenient = "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Wregister\"";
    let microsoft = "#include <saves.h>\n#define POP(kind) __pragma(pop_##kind(\"N\"))";
    let cold = "#pragma clang attribute push(__attribute__((cold)), apply_to = function)";
    for (push, pop) in [
        ("#include <saves.h>", "#pragma pop_macro(\"N\")"),
        ("#include <saves.h>", pasted),
        (&format!("#include <saves.h>\n{quiet}"), pasted),
        ("#include <saves.h>", &format!("{quiet}{pasted}")),
        ("#include <saves.h>", &format!("{quiet}#pragma push_macro(\"M\")\n{pasted}")),
        ("#include <saves.h>", &format!("#define UNUSED push_macro(\"N\")\n{pasted}")),
        (microsoft, &format!("{quiet}POP(macro)")),
        ("#include <saves.h>", "#include <restores.inl>"),
        ("#include <saves.h>", &format!("{quiet}#include <restores.inl>")),
        ("#pragma GCC visibility push(hidden)", "#pragma GCC visibility pop"),
        ("#pragma GCC visibility push(hidden)", &pragma("GCC  visibility  pop")),
        (
            "#pragma pack(push, 1)",
            &(pragma("pack(pop)")
                + "\nstruct FPair { char A; int B; };
          static_assert(sizeof(FPair) == 8);"),
        ),
        (cold, &pragma("clang  attribute  pop")),
        (strict, &(pragma("clang  diagnostic  pop") + "\nstruct FSpare { void Run() {}; };")),
        (lenient, &(pragma("clang  diagnostic  pop") + "\nvoid Take(register int);")),
    ] {
        let sandbox = with_vendor();
        let saves = "#pragma once\n#define N 1\n#pragma push_macro(\"N\")\n#undef N\n#define N 2\n";
        sandbox.write("vendor/saves.h", saves);
        sandbox.write("vendor/restores.inl", "#pragma pop_macro(\"N\")\n");
        let early = "#ifndef N\n#define N 1\n#endif\nREFLECT() enum class EEarly { One };";
        sandbox.header("src/Early.h", &format!("{push}\n{early}"));
        for edit in 0..4 {
            let late = "REFLECT() struct FLate { GENERATED_BODY() PROPERTY() char A[N]; };";
            sandbox.header("src/Late.h", &format!("{pop}\n{late} // {edit}"));
            let flags = ["--", if push == microsoft { "-fms-extensions" } else { "-DPLAIN" }];
            let model =
                |options: &[&str]| sandbox.mirrorc(&["model"]).args(options).args(flags).run();
            let cached = model(&[]);
            assert!(cached.success().stdout.contains("\"length\": 1"), "{pop}");
            let uncached = model(&["--no-cache"]);
            assert_eq!((cached.stdout, cached.stderr), (uncached.stdout, uncached.stderr), "{pop}");
        }
    }
}

#[test]
fn a_header_that_pops_only_what_it_has_pushed_is_parsed_on_the_checkpoint() {
    let sandbox = with_vendor();
    let saves = "#pragma once\n#define N 1\n#define SAVE _Pragma(\"push_macro(\\\"N\\\")\")\n\
                 #define RESTORE _Pragma(\"pop_macro (\\\"N\\\")\")\n";
    sandbox.write("vendor/saves.h", saves);
    for (edit, (push, pop)) in [
        ("", ""),
        ("SAVE", "RESTORE"),
        ("# pragma push_macro( \"N\" )", "#pragma pop_macro(\"N\")"),
        ("SAVE\nSAVE", "RESTORE\n#pragma pop_macro(\"N\")"),
    ]
    .into_iter()
    .enumerate()
    {
        let change = if push.is_empty() { "" } else { "#undef N\n#define N 2" };
        let late = "REFLECT() struct FLate { GENERATED_BODY() PROPERTY() char A[N]; };";
        let text = format!("#include <saves.h>\n{push}\n{change}\n{pop}\n{late}");
        let run = sandbox
            .header("src/Late.h", &text)
            .mirrorc(&["model", "--trace", Timeline::FILE])
            .run();
        assert!(run.success().stdout.contains("\"length\": 1"), "{push}");
        assert_eq!(run.stderr, "", "{push}");
        let parses = Timeline::read(&sandbox).parses;
        assert!(edit == 0 || !parses.contains(&0), "{push}: {parses:?}");
    }
}

#[test]
fn a_librarys_macro_can_change_the_name_that_is_probed() {
    let define = "#pragma once\n#define sdk sdk_v2\n";
    let probe = "#pragma once\n#define HAS_OPTION __has_include(<sdk/option.h>)\n";
    for (first, second) in [(define, probe), (probe, define)] {
        let sandbox = with_vendor();
        sandbox.write("vendor/first.h", first).write("vendor/second.h", second);
        sandbox.write("vendor/sdk_v2/other.h", "");
        let members = "\n#if HAS_OPTION\nPROPERTY() int Optional;\n#endif\n";
        let late = format!("REFLECT() struct FLate {{ GENERATED_BODY() {members} }};");
        sandbox.header("src/Late.h", &format!("#include <first.h>\n#include <second.h>\n{late}"));
        let has_it = || sandbox.mirrorc(&["model"]).run().success().stdout.contains("Optional");
        assert!(!has_it());
        sandbox.write("vendor/sdk_v2/option.h", "");
        assert!(has_it(), "{first}");
    }
}

#[test]
fn a_pair_of_library_headers_that_push_and_pop_a_macro_stays_in_place() {
    let sandbox = with_vendor();
    sandbox.write("vendor/size.h", "#pragma once\n#define N 1\n");
    sandbox.write("vendor/begin.h", "#pragma push_macro(\"N\")\n#undef N\n#define N 2\n");
    sandbox.write("vendor/end.h", "#pragma pop_macro(\"N\")\n");
    let wrap =
        "#pragma once\n#include <size.h>\n#include <begin.h>\nvoid api();\n#include <end.h>\n";
    let late = "REFLECT() struct FLate { GENERATED_BODY() PROPERTY() char A[N]; };";
    sandbox.write("src/Wrap.h", wrap).header("src/Late.h", &format!("#include \"Wrap.h\"\n{late}"));
    assert!(sandbox.mirrorc(&["model"]).run().success().stdout.contains("\"length\": 1"));
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_that_gains_its_target_is_a_new_file() {
    let sandbox = with_vendor();
    sandbox.write("vendor/other.h", "");
    std::os::unix::fs::symlink("../built/option.h", sandbox.path("vendor/option.h")).unwrap();
    let members = "\n#if __has_include(<option.h>)\nPROPERTY() int Optional;\n#endif\n";
    sandbox
        .header("src/Late.h", &format!("REFLECT() struct FLate {{ GENERATED_BODY() {members} }};"));
    let has_it = || sandbox.mirrorc(&["model"]).run().success().stdout.contains("Optional");
    assert!(!has_it());
    sandbox.write("built/option.h", "");
    assert!(has_it());
}

#[test]
fn an_operator_may_be_pasted_from_pieces_on_both_sides_of_a_checkpoint() {
    let sandbox = with_vendor();
    sandbox.write("vendor/asks.h", "#pragma once\n#define HAS(what) __has_##what\n");
    let members = "\n#if HAS(include)(<option.h>)\nPROPERTY() int Optional;\n#endif\n";
    let has_it = || sandbox.mirrorc(&["model"]).run().success().stdout.contains("Optional");
    for edit in 0..2 {
        let late = format!("REFLECT() struct FLate {{ GENERATED_BODY() {members} }}; // {edit}");
        sandbox.header("src/Late.h", &format!("#include <asks.h>\n{late}"));
        assert!(!has_it());
    }
    sandbox.write("vendor/option.h", "");
    assert!(has_it());
}

/// Clang reads a `#pragma once` header once under all its names, but reads a copy of it again.
#[cfg(unix)]
#[test]
fn a_link_to_a_header_differs_from_a_copy_of_it() {
    use std::{fs, os::unix};
    let text = "#pragma once\n#ifdef N\n#undef N\n#define N 2\n#else\n#define N 1\n#endif\n";
    for folder in ["vendor", "src"] {
        let sandbox = with_vendor();
        let [first, second, spare] =
            ["first.h", "second.h", "spare.txt"].map(|it| sandbox.path(&format!("{folder}/{it}")));
        let late = "REFLECT() struct FLate { GENERATED_BODY() PROPERTY() char A[N]; };";
        sandbox
            .header("src/Late.h", &format!("#include \"first.h\"\n#include \"second.h\"\n{late}"));
        sandbox.write(first.as_str(), text);
        let size = || {
            let cached = sandbox.model();
            assert_eq!(cached, sandbox.mirrorc(&["model", "--no-cache"]).run().model(), "{folder}");
            cached.ty("FLate")["size"].clone()
        };

        fs::hard_link(&first, &second).unwrap();
        assert_eq!(size(), 1, "{folder}");
        // The first file keeps its number of names.
        fs::rename(&second, &spare).unwrap();
        fs::copy(&spare, &second).unwrap();
        assert_eq!(size(), 2, "{folder}");

        for (target, expected) in [("first.h", 1), ("third.h", 2)] {
            sandbox.write(&format!("{folder}/third.h"), text);
            fs::remove_file(&second).unwrap();
            unix::fs::symlink(target, &second).unwrap();
            assert_eq!(size(), expected, "{folder}/{target}");
        }
    }
}
