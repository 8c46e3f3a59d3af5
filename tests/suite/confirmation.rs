//! The compiler and the linker refuse a build in which they see something else than the parse did,
//! and accept one in which they do not.

use mirrorc_tests::{CLANG, COMPILERS, GCC, Run, Runnable, Sandbox, luau};
use rayon::prelude::*;

const SHARD: &str = "intermediates/Reflection/Game/ReflectionUnity_0.gen.cpp";

const CAUSES: &str = "Likely causes: a macro or a name from another header, a precompiled header, \
                      a test of the compiler";

/// What `tests/fixtures/confirmation/disagrees` gets wrong for the C++ tables and the C ABI.
const DISAGREEMENTS: &[&str] = &[
    "the underlying type of EOne",
    "the value of ETwo::Moved",
    "the type of FFields::Width",
    "the type of FFields::Sign",
    "the type of FFields::Kind",
    "the type of FFields::Struct",
    "the type of FFields::Enum",
    "the type of FFields::Const",
    "the type of FFields::Text",
    "the type of FFields::WideText",
    "the type of FFields::Duration",
    "the type of FFields::NotAtomic",
    "the type of FFields::Atomic",
    "the type of FFields::Bits",
    "the type of FFields::Variant",
    "the type of FFields::Tuple",
    "the type of FFields::NotMulti",
    "the type of FFields::Multi",
    "the type of FFields::Event",
    "the type of FFields::Length",
    "the type of FFields::StdLength",
    "the type of FFields::Deep",
    "the type of FFields::Container",
    "the type of FFields::Set",
    "the type of FFields::Key",
    "the type of FFields::Value",
    "the type of FFields::Optional",
    "the type of FFields::Pair",
    "the type of FFields::Pointer",
    "the type of FFields::FarPointer",
    "the type of FFields::ConstTarget",
    "the type of FFields::SharedTarget",
    "the type of FFields::Ownership",
    "the type of FFields::Callback",
    "the size, alignment or constness of FFields::Bytes",
    "the width of FBits::Narrower",
    "the width of FBits::Wider",
    "the alignment of FPacked::Amount",
    "the signature of FCalls::Parameter",
    "the signature of FCalls::Result",
    "the signature of FCalls::Passing",
    "the signature of FCalls::Receiver",
    "the signature of FCalls::Throws",
    "the signature of FCalls::Member",
    "the signature of FCalls::Static",
    "the parameters of a constructor of FCalls",
    "the base FOne of FDerived",
    "whether FPolymorphic is polymorphic",
    "whether FAbstract is abstract",
    "the type of FBoxOfInt::Held",
    "the type of FPoint::X",
    "the size of FStandIn",
    "the offset of FSwapped::First",
    "the offset of FSwapped::Second",
    "the size of FLonger",
    "the alignment of FLonger",
    "the signature of Exported",
];

/// A project with one shard, so that the shard includes every header, as the parse does.
fn one_shard() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.edit("mirrorc.toml", "[[module]]", "shards = 1\n[[module]]");
    sandbox
}

fn check_syntax(sandbox: &Sandbox, compiler: &'static str, arguments: &[&str]) -> Run {
    let mut command = sandbox.cxx(compiler).command();
    if compiler == CLANG {
        command.arg("-ferror-limit=0");
    }
    command.arg("-fsyntax-only").args(arguments).run()
}

/// The facts that a failed build says it disagrees on, each once and in order.
#[track_caller]
fn disagreements(run: &Run) -> Vec<&str> {
    let errors = run.exits(1).stderr.lines().filter(|line| line.contains("error: static assert"));
    let mut facts = Vec::new();
    for error in errors {
        let Some((_, message)) = error.split_once("the compiler disagree on ") else { continue };
        let (fact, causes) = message.split_once(". ").unwrap();
        assert!(causes.starts_with(CAUSES), "{error}");
        if !facts.contains(&fact) {
            facts.push(fact);
        }
    }
    facts
}

#[test]
fn each_kind_of_fact_that_differs_is_named_and_no_other() {
    let sandbox = Sandbox::copy_of("tests/fixtures/confirmation/disagrees");
    sandbox.generate().success();
    for compiler in COMPILERS {
        let run = check_syntax(&sandbox, compiler, &[SHARD]);
        let (mut found, mut expected) = (disagreements(&run), DISAGREEMENTS.to_vec());
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "{compiler}");

        // Where no overload fits, the compiler fails before it comes to the message.
        let is_failed_call = |line: &str| {
            line.contains("error: no matching function") && line.contains("unchanged_by_macros")
        };
        let mut from_error = run.stderr.lines().skip_while(|line| !is_failed_call(line));
        let shown_line = from_error.nth(1).unwrap();
        assert!(shown_line.contains("\"FCalls::Overloaded\""), "{shown_line}");
    }
}

#[test]
fn luau_and_the_bridge_confirm_what_they_alone_rely_on() {
    let sandbox = Sandbox::copy_of("tests/fixtures/confirmation/disagrees");
    sandbox.generate().success();
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    let mut folders = vec!["-I../sdk/include".to_owned()];
    folders.extend(luau::include_dirs().iter().map(|folder| format!("-I{folder}")));
    let compile = |shard: &str| {
        // The harness has a copy of the runtime's headers too, which must not meet this one.
        let mut command = sandbox.command(GCC);
        command.args(["-std=c++20", "-fsyntax-only", "-Isrc", "-Iintermediates/Reflection/Game"]);
        command.args(&folders).arg(shard).run()
    };

    let run = compile("intermediates/Luau/Game/LuauUnity_0.gen.cpp");
    assert!(disagreements(&run).contains(&"the signature of Exported"), "{}", run.stderr);
    let run = compile("intermediates/Bridge/Game/BridgeUnity_0.gen.cpp");
    for fact in ["the offset of FTint::Green", "the offset of FSpot::Y"] {
        assert!(disagreements(&run).contains(&fact), "{}", run.stderr);
    }
}

#[test]
fn correct_declarations_pass_on_each_compiler_and_standard_library() {
    let builds = [(GCC, "-std=c++17", None), (CLANG, "-std=c++20", Some("-stdlib=libc++"))];
    for (compiler, standard, library) in builds {
        let sandbox = Sandbox::copy_of("tests/fixtures/confirmation/agrees");
        sandbox.mirrorc(&["generate", "--", standard]).args(library).run().success();
        let mut arguments = vec![standard, "-Wpedantic", "-Wshadow", SHARD];
        arguments.extend(library);
        check_syntax(&sandbox, compiler, &arguments).success();
    }
}

#[test]
fn a_class_that_is_hard_to_derive_from_or_to_delete_passes() {
    let sandbox = one_shard();
    sandbox.bare_header(
        "src/Odd.h",
        "REFLECT() class FPooled { GENERATED_BODY()
           static void operator delete(void*);
         public:
           FUNCTION() explicit FPooled(int);
           virtual ~FPooled();
         };
         REFLECT() struct FLast { GENERATED_BODY()
           FUNCTION() explicit FLast(int);
           virtual ~FLast() final;
         };
         REFLECT() struct FPacket { GENERATED_BODY()
           FUNCTION() explicit FPacket(int);
           int Length;
           char Bytes[];
         };
         REFLECT() struct FFrame { GENERATED_BODY()
           FUNCTION() explicit FFrame(int);
           FPacket Packet;
         };
         REFLECT() struct FCounted { GENERATED_BODY()
           FUNCTION() static void operator delete(void*);
           FUNCTION() static void operator delete[](void*);
         };",
    );
    sandbox.generate().success();
    check_syntax(&sandbox, GCC, &[SHARD]).success();
    check_syntax(&sandbox, CLANG, &["-Wno-final-dtor-non-final-class", SHARD]).success();
}

#[test]
fn a_body_does_not_name_an_enumerator_that_a_source_may_hide_or_replace() {
    let sandbox = one_shard();
    sandbox.write("src/Restore.inl", "#pragma pop_macro(\"Always\")\n");
    sandbox.write("src/Save.h", "#pragma push_macro(\"Always\")\n#undef Always\n");
    sandbox.header(
        "src/Input.h",
        "#include \"Save.h\"
         REFLECT() enum class EWhen { Always };
         #include \"Restore.inl\"
         #pragma push_macro(\"None\")
         #undef None
         REFLECT() enum class EButton { None };
         #pragma pop_macro(\"None\")
         #ifndef IN_SOURCE
         REFLECT() enum class ETool { Brush };
         #endif
         REFLECT() enum class EState { Success, Moved = MOVED,
         #ifndef IN_SOURCE
           Selected
         #endif
         };
         #ifdef IN_SOURCE
         #define Success 0
         #endif
         REFLECT() struct FInput { GENERATED_BODY() };",
    );
    sandbox.write("Input.cpp", "#define None 0L\n#define Always 2\n#include \"Input.h\"\n");
    sandbox.mirrorc(&["generate", "--", "-DMOVED=1"]).run().success();
    for compiler in COMPILERS {
        check_syntax(&sandbox, compiler, &["-DIN_SOURCE", "-DMOVED=1", "Input.cpp"]).success();
        let run = check_syntax(&sandbox, compiler, &["-DIN_SOURCE", "-DMOVED=2", "Input.cpp"]);
        assert_eq!(disagreements(&run), ["the value of EState::Moved"]);
    }
}

#[test]
fn a_name_keeps_its_accents_in_the_message() {
    let sandbox = one_shard();
    sandbox.bare_header(
        "src/Cafe.h",
        "REFLECT() struct FCafé { GENERATED_BODY() PROPERTY() PRICE Crème; };",
    );
    sandbox.mirrorc(&["generate", "--", "-DPRICE=int"]).run().success();
    let run = check_syntax(&sandbox, CLANG, &["-DPRICE=float", SHARD]);
    assert_eq!(disagreements(&run), ["the type of FCafé::Crème"]);
}

#[test]
fn a_name_that_has_another_meaning_in_another_header_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.header(
        "src/Bank.h",
        "typedef double FAmount;
         REFLECT() struct FBank { GENERATED_BODY() PROPERTY() FAmount Gold = 1; };",
    );
    sandbox.header(
        "src/Quiver.h",
        "typedef int16_t FAmount;
         REFLECT() struct FQuiver { GENERATED_BODY() PROPERTY() FAmount Arrows = 20; };",
    );
    let refused = sandbox.generate();
    let message = "`FQuiver` depends, through `Arrows`, on a clang error: typedef redefinition";
    assert!(refused.exits(1).stderr.contains(message), "{}", refused.stderr);
}

#[test]
fn a_source_refuses_an_enumerator_that_the_parse_and_the_shard_both_got_wrong() {
    let sandbox = one_shard();
    sandbox.header(
        "src/Client.h",
        "#define NET_FIRST_CODE 400\nREFLECT() struct FClient { GENERATED_BODY() };",
    );
    // The first test keeps the parse at 400 whichever headers it puts together.
    sandbox.header(
        "src/Reply.h",
        "#if defined(REFLECTION_PARSER) && !defined(NET_FIRST_CODE)
         #define NET_FIRST_CODE 400
         #elif !defined(NET_FIRST_CODE)
         #define NET_FIRST_CODE 100
         #endif
         REFLECT() enum class EReply { Hello = NET_FIRST_CODE };
         REFLECT() struct FReply { GENERATED_BODY() FUNCTION() static int Hello(); };",
    );
    sandbox.write("Reply.cpp", "#include \"Reply.h\"\n").generate().success();

    check_syntax(&sandbox, GCC, &[SHARD]).success();
    let run = check_syntax(&sandbox, GCC, &["Reply.cpp"]);
    assert_eq!(disagreements(&run), ["the value of EReply::Hello"]);
    check_syntax(&sandbox, GCC, &["-DMIRRORC_NO_BODY_CHECKS", "Reply.cpp"]).success();
}

#[test]
fn a_value_that_depends_on_the_compiler_builds_only_with_the_compiler_that_parsed_it() {
    let sandbox = one_shard();
    sandbox.header(
        "src/Build.h",
        "#if defined(__clang__)
         constexpr int kToolchain = 1;
         #else
         constexpr int kToolchain = 2;
         #endif
         REFLECT() enum class EBuild { Toolchain = kToolchain };",
    );
    sandbox.generate().success();
    check_syntax(&sandbox, CLANG, &[SHARD]).success();
    let run = check_syntax(&sandbox, GCC, &[SHARD]);
    assert_eq!(disagreements(&run), ["the value of EBuild::Toolchain"]);
}

#[test]
fn the_example_of_the_manual_stops_gcc_with_the_message_that_it_shows() {
    let sandbox = one_shard();
    sandbox.write("src/Quiver.h", include_str!("../fixtures/confirmation/Quiver.h"));
    sandbox.generate().success();
    let run = check_syntax(&sandbox, GCC, &[SHARD]);
    assert_eq!(disagreements(&run), ["the type of FQuiver::Arrows"]);
}

#[test]
fn an_enumerator_that_differs_in_a_large_enum_is_named() {
    let sandbox = one_shard();
    let enumerators: String = (0..1500).map(|number| format!("Code{number}, ")).collect();
    sandbox.bare_header(
        "src/Codes.h",
        &format!(
            "#ifndef LAST_CODE\n#define LAST_CODE -1\n#endif
             REFLECT() enum class ECode {{ {enumerators} Last = LAST_CODE }};"
        ),
    );
    sandbox.generate().success();
    for compiler in COMPILERS {
        check_syntax(&sandbox, compiler, &[SHARD]).success();
        let run = check_syntax(&sandbox, compiler, &["-DLAST_CODE=-2", SHARD]);
        assert_eq!(disagreements(&run).len(), 1);
        assert!(run.stderr.contains("ECode::Last"), "{}", run.stderr);
    }
}

/// Each of these changes the class of [`door`], as a precompiled header might.
const CHANGES: [&str; 3] = ["-DTRACK_OWNERS", "-DSWAP_MEMBERS", "-DFAngle=float"];

fn door() -> Sandbox {
    let sandbox = one_shard();
    sandbox.bare_header(
        "src/Door.h",
        "#ifndef FAngle
         using FAngle = int;
         #endif
         REFLECT() struct FDoor {
           GENERATED_BODY()
         #ifdef TRACK_OWNERS
           long long Owner = -1;
         #endif
         #ifdef SWAP_MEMBERS
           int Unmarked = 0;
         #endif
           PROPERTY() FAngle Angle = 90;
         #ifndef SWAP_MEMBERS
           int Unmarked = 0;
         #endif
         };",
    );
    sandbox.generate().success();
    sandbox
}

#[test]
fn a_source_that_reflects_on_another_class_than_a_shared_library_has_does_not_link() {
    let sandbox = door();
    sandbox.write(
        "main.cpp",
        r#"#include "Door.h"
           #include <mirrorc/json.h>
           int main() { return mirrorc::to_json(FDoor{}) == R"({"Angle":90})" ? 0 : 1; }"#,
    );
    // These flags are those of another test, so the runtime is built once for both.
    let cxx = sandbox.cxx(GCC).json();
    let mut library = cxx.command();
    library.args(["-shared", "-fPIC", "-fvisibility=hidden", SHARD, "-o", "libGame.so"]);
    library.run().success();
    let link = |flags: &[&str]| {
        let mut command = cxx.command();
        command.args(flags).args(["-ffunction-sections", "-Wl,--gc-sections", "main.cpp"]);
        command
            .args(cxx.runtime())
            .args(["-L.", "-lGame", "-Wl,-rpath,$ORIGIN", "-o", "main"])
            .run()
    };

    link(&[]).success();
    sandbox.command(sandbox.path("main")).run().success();
    link(&["-DMIRRORC_NO_BODY_CHECKS"]).success();
    for (optimisation, change) in ["-O0", "-flto", "-O2"].into_iter().zip(CHANGES) {
        let run = link(&[optimisation, change]);
        let missing = "MirrorcNotLinkedOrChangedByAMacro<FDoor, ";
        assert!(run.exits(1).stderr.contains(missing), "{}", run.stderr);
    }
}

#[test]
fn a_body_leaves_out_a_property_whose_name_is_a_macro_where_the_body_stands() {
    let sandbox = one_shard();
    sandbox.bare_header(
        "src/Job.h",
        "REFLECT() class CJob {
           GENERATED_BODY()
           virtual void Run() {}
           PROPERTY() [[deprecated]] int Old = 0;
         #undef Status
           PROPERTY() int Status = 0;
         };",
    );
    sandbox.write("job.cpp", "#define Status int\n#include \"Job.h\"\n").generate().success();
    for compiler in [GCC, CLANG] {
        sandbox.cxx(compiler).command().args(["-fsyntax-only", "job.cpp"]).run().success();
    }
}

/// Neither source uses reflection, and no shard is linked.
#[test]
fn sources_that_only_include_a_class_link_if_and_only_if_they_agree_on_it() {
    let sandbox = door();
    sandbox
        .write("open.cpp", "#include \"Door.h\"\nint Open(FDoor& door) { return door.Unmarked; }");
    sandbox.write(
        "main.cpp",
        "#include \"Door.h\"\nint Open(FDoor&);\nint main() { FDoor door; return Open(door); }",
    );
    let windows = "--target=x86_64-pc-windows-msvc";
    let builds: [(_, &[&str], &[&str]); 7] = [
        (GCC, &["-O0"], &[]),
        (GCC, &["-O2", "-ffunction-sections", "-fvisibility=hidden"], &["-Wl,--gc-sections"]),
        (GCC, &["-O2", "-flto"], &[]),
        (GCC, &["-fpatchable-function-entry=8"], &[]),
        (GCC, &["-fPIC"], &["-shared", "-fuse-ld=gold"]),
        (CLANG, &["-O2", "-flto=thin"], &["-fuse-ld=lld"]),
        (CLANG, &["-O2", windows], &["-fuse-ld=lld", "-nostdlib", "-Wl,/entry:main"]),
    ];
    builds.par_iter().enumerate().for_each(|(index, (compiler, flags, link_flags))| {
        let cxx = sandbox.cxx(compiler);
        let compile = |source: &str, definition: &str| {
            let object = format!("{index}{source}{definition}.o");
            cxx.command()
                .args(*flags)
                .args([definition, "-c", source, "-o", &object])
                .run()
                .success();
            object
        };
        let open = compile("open.cpp", "-UTRACK_OWNERS");
        let link = |main: String| {
            let mut command = sandbox.command(compiler);
            command.args(*flags).args(*link_flags).args([&main, &open]);
            command.arg("-o").arg(format!("program{index}")).run()
        };

        link(compile("main.cpp", "-UTRACK_OWNERS")).success();
        let label = "mirrorc_FDoor_differs_between_sources_by_a_macro_or_a_precompiled_header";
        for change in CHANGES {
            let run = link(compile("main.cpp", change));
            assert!(run.exits(1).stderr.contains(label), "{flags:?} {change}: {}", run.stderr);
        }
    });
}
