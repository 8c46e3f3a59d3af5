//! The Luau bindings, on the real VM and under the real type checker.

use mirrorc_tests::cmake::{Build, source};
use mirrorc_tests::luau_cases::{self, generated};
use mirrorc_tests::{GCC, Runnable, Sandbox, luau};
use rayon::prelude::*;
use std::{collections::BTreeSet, fmt::Write};

#[test]
fn scripts_run_interpreted_and_native_with_either_way_of_unwinding() {
    let (sandbox, _) = generated();
    let objects = luau_cases::compile(&sandbox, &luau::NEWEST);
    [("exceptions", false), ("longjmp", true)].into_par_iter().for_each(|(name, longjmp)| {
        let luau = luau::objects(&["-fsanitize=address"], longjmp);
        let run = sandbox.command(luau_cases::link(&sandbox, &objects, &luau, name)).run();
        assert_eq!(run.success().stdout, luau_cases::PASSED);
    });

    let recording = |word| sandbox.command(sandbox.path("../exceptions")).arg(word).run();
    assert_eq!(recording("crash").exits(9).stdout, "");
    let chain = "before Cases.CHero:Jump/1 (double:2)\ncallback (double:4)\n";
    assert_eq!(recording("go on").success().stdout, chain);
    assert!(!sandbox.path("record.txt").exists());

    let lean = ["-std=c++17", "-fno-exceptions", "-fno-rtti", "-fsyntax-only", "-I../sdk/include"];
    let mut gcc = sandbox.cxx(GCC).flags(lean).command();
    gcc.args(luau::include_dirs().iter().map(|dir| format!("-isystem{dir}")));
    gcc.args(["../sdk/luau/binder.cpp", luau_cases::BINDINGS]);
    gcc.args(sandbox.cxx(GCC).shards("Cases")).run().success();
}

#[test]
fn the_checker_accepts_right_scripts_and_rejects_each_wrong_line() {
    let (sandbox, _) = generated();
    let check = |script, flags: &[&str]| {
        let mut checker = sandbox.command(luau::checker());
        checker.args(flags).args(["intermediates/Luau/Bindings.d.luau", script]).run()
    };
    let rejects_lines_with = |marks: &[&str], flags| {
        check("scripting/luau/FireWalker.luau", flags).success();
        check("scripts/typed.luau", flags).success();
        let run = check("scripts/wrong.luau", flags);
        let numbers = run.stdout.lines().map(|it| it.split(':').nth(1).unwrap().parse().unwrap());
        let wrong = sandbox.read("scripts/wrong.luau");
        let is_marked = |(line, _): &(&str, usize)| marks.iter().any(|mark| line.ends_with(mark));
        let marked = wrong.lines().zip(1..).filter(is_marked).map(|(_, number)| number);
        assert_eq!(BTreeSet::from_iter(numbers), BTreeSet::from_iter(marked), "{}", run.stdout);
    };
    rejects_lines_with(&["-- wrong", "-- wrong unless marked"], &[]);

    sandbox.edit("mirrorc.toml", "[luau]", "[luau]\nmark_read_only = true").generate().success();
    rejects_lines_with(&["-- wrong", "-- wrong where marked"], &["--read-marks"]);
    assert!(sandbox.read("intermediates/Luau/luau-lsp.jsonc").contains("ExternReadWrite"));
}

#[test]
fn new_is_declared_just_where_the_compiler_can_construct() {
    let sandbox = Sandbox::new();
    let classes = [
        "",
        "T(int = 0) {}",
        "T(int) {}",
        "T() = delete;",
        "private: T() = default;",
        "protected: ~T() {}",
        "template <class... A> T(A...) {}",
        "int& Named;",
        "FNeedy Part[2];",
        "FNeedy Part{1};",
        "FNeedy Part; T() = default;",
        "FNeedy Part; T() : Part(1) {}",
        "FShy Part;",
    ];
    let bodies = classes.iter().map(|members| ("", *members));
    let all: Vec<_> = bodies.chain([(": FNeedy", ""), (": FShy", "")]).collect();
    let mut header =
        "struct FNeedy { FNeedy(int); }; struct FShy { protected: FShy(); };".to_owned();
    for (index, (base, members)) in all.iter().enumerate() {
        let class = format!("REFLECT() struct T {base} {{ GENERATED_BODY() {members} }};");
        write!(header, "\nnamespace N{index} {{ {class} }}").unwrap();
    }
    sandbox.header("src/All.h", &header);
    sandbox.mirrorc(&["generate", "--emit", "luau"]).run().success();
    let definitions = sandbox.read("intermediates/Luau/Bindings.d.luau");
    let mut program = "#include \"All.h\"\n#include <type_traits>\n".to_owned();
    for index in 0..all.len() {
        let declared = definitions.contains(&format!("read new: () -> N{index}_T,"));
        let found = format!("std::is_default_constructible_v<N{index}::T>");
        writeln!(program, "static_assert({found} == {declared});").unwrap();
    }
    let mut compile = sandbox.write("main.cpp", program).cxx(GCC).command();
    compile.args(["-fsyntax-only", "main.cpp"]).run().success();
}

#[test]
fn a_function_whose_entry_point_cannot_be_written_is_not_hookable() {
    let sandbox = Sandbox::new();
    sandbox.header(
        "src/Door.h",
        "REFLECT() struct FDoor { GENERATED_BODY()
            FUNCTION(Hookable) FDoor(int);
            FUNCTION(Hookable) int operator-();
            FUNCTION(Hookable) void Defined() {}
            FUNCTION(Hookable) void Other(int); void Other_Implementation(int) const;
        };
        REFLECT() struct FGate { GENERATED_BODY() FUNCTION(Hookable) virtual void Pure() = 0; };
        REFLECT() template <class T> struct TBox { GENERATED_BODY() FUNCTION(Hookable) T Get(); };
        REFLECT() using FBox = TBox<int>;",
    );
    let run = sandbox.generate();
    let reasons = run.exits(1).diagnostics().into_iter().map(|it| it.message);
    let reasons: Vec<_> =
        reasons.map(|it| it.split_once("hookable: ").unwrap().1.to_owned()).collect();
    let expected = [
        "it is a constructor",
        "it is an operator",
        "it is inline, but mirrorc must write its definition",
        "`Other_Implementation` does not suit it",
        "it is pure",
        "its class is a template, an alias or a stand-in",
    ];
    assert_eq!(reasons, expected);
}

#[test]
fn a_hookable_function_in_a_target_without_the_runtime_is_explained_before_linking() {
    let build = Build::of("examples/own-runtime");
    let hookable = "EMBER_METHOD(Hookable) int Roar();\nint Roar_Implementation() { return 1; }\n";
    build.0.edit(&source("arena/Fighters.h"), "/// How hard it hits.", hookable);
    build.configure("Ninja").run().success();
    let run = build.make(&[]);
    assert!(run.exits(1).stdout.contains("Delete NO_RUNTIME"), "{}", run.stdout);
}

#[test]
fn what_is_left_out_is_warned_of_and_noted_in_the_definitions() {
    let (sandbox, warnings) = generated();
    let definitions = sandbox.read("intermediates/Luau/Bindings.d.luau");
    let expected = [
        "`Cases::FMixer::Both` is left out of Luau, because of parameter 1: `Cases::FStatus` can \
         only be what a function returns by value",
        "`Cases::FOdd::operator<<` is left out of Luau: Luau has no such operator",
        "`Cases::FOdd::operator>` is left out of Luau: Luau works it out from `<`, which is not bound",
        "`Cases::FOdd::operator<` is left out of Luau: Luau compares an object only with another object",
        "`Cases::FOdd::Typo` is left out of Luau: `ScriptNullable` names `Wheal`, which is no \
         pointer that it takes",
        "`Cases::FOdd::Each` is left out of Luau, because of parameter 1: reflection cannot \
         describe `void *`",
        "`Cases::CHero::Twin` cannot be hooked from Luau: a hookable overload has as many parameters",
        "`Cases::CHero::Twin` cannot be hooked from Luau: a hookable overload has as many parameters",
    ];
    assert_eq!(warnings, expected);
    assert!(expected.iter().all(|it| definitions.contains(&format!("-- {it}\n"))));
    assert!(definitions.contains("    --- Hit points when unharmed.\n    Max: number\n"));
    assert!(!definitions.contains("Secret"));

    sandbox.edit("mirrorc.toml", "\"Scripting\", \"Cases\"", "\"Scripts\"");
    assert_eq!(sandbox.generate().diagnostics()[0].message, "there is no module `Scripts`");
}

#[test]
fn the_command_line_can_ask_for_luau_and_a_run_without_it_sweeps_it_away() {
    let sandbox = Sandbox::new();
    sandbox.header("src/Door.h", "REFLECT() struct FDoor { GENERATED_BODY() };");
    sandbox.mirrorc(&["generate", "--emit", "luau"]).run().success();
    assert!(sandbox.read("intermediates/Luau/Bindings.d.luau").contains("extern type FDoor"));
    sandbox.generate().success();
    for file in ["Bindings.d.luau", "luau-lsp.jsonc", "Game/LuauUnity_0.gen.cpp"] {
        assert!(!sandbox.path("intermediates/Luau").join(file).exists(), "{file}");
    }
}
