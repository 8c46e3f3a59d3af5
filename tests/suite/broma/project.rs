//! Broma files as the input of a run: errors, includes, the cache and the reports.

use super::project;
use mirrorc_tests::{GCC, Runnable, Sandbox};
use serde_json::Value;

#[test]
fn errors_have_their_line_and_column() {
    let deep = format!("class A {{ {}int{} m; }}", "B<".repeat(40), ">".repeat(40));
    let doubling =
        (1..9).map(|n| format!("class L{n} : C{0} {{}} class C{n} : C{0}, L{n} {{}}\n", n - 1));
    let doubling = format!("class C0 {{}}\n{}", doubling.collect::<String>());
    let cases = [
        ("class A {\n  int m_a\n  int m_b;\n}", "LRT3500 2:10 expected `;`, found `int`"),
        (
            "class A {\n  void f() = win 0xZZ;\n}",
            "LRT3500 2:18 expected a number or `inline`, found `0xZZ`",
        ),
        (
            "class A {\n  void f() = win 0x1, win 0x2;\n}",
            "LRT3500 2:23 this platform has a value already",
        ),
        ("class A {\n  void f() { if (1) {\n", "LRT3500 2:12 this `{` is never closed"),
        ("class A {}\n/* class B {}", "LRT3500 2:1 this comment has no end"),
        (
            "void f() = linux 0000000000001130;",
            "LRT3500 1:18 expected a number that begins with `0x`, found `0000000000001130`",
        ),
        (
            "void f() = linux 1130;",
            "LRT3500 1:18 expected a number that begins with `0x`, found `1130`",
        ),
        (
            "class A { PAD = 010; }",
            "LRT3500 1:17 expected a number that begins with `0x`, found `010`",
        ),
        ("void f() = win 0x1 ios 0x2;", "LRT3500 1:20 expected `,`, found `ios`"),
        ("class A { [[gnu::aligned(16)]] int a; }", "LRT3500 1:13 `gnu::aligned` is not supported"),
        ("class A { alignas(16) int a; }", "LRT3500 1:11 `alignas` is not supported"),
        ("class A {\n#if 0\n}", "LRT3500 2:1 Broma has no such directive"),
        (
            "// C:\\game\\\nclass A {}",
            "LRT3500 1:1 the `\\` at the end of this comment would hide the next line",
        ),
        (
            "class B { virtual void f(int); }\nclass A : B { void f(float) override; }",
            "LRT3501 2:20 `f` overrides no function of a base",
        ),
        ("#if A\n#endif", "LRT3500 1:1 Broma has no such directive"),
        ("\n#include <Gone.bro>", "LRT9000 2:1 `Gone.bro` is not found"),
        ("class A {}\nclass A {}", "LRT3501 2:7 `A` is declared twice"),
        ("enum E : char { A = 300 }", "LRT3501 1:17 300 does not fit in `char`"),
        ("class A { PAD = 0x7fffffffffffffff; }", "LRT3018 1:7 `A` is larger than 1 GiB"),
        (&deep, "LRT3018 1:75 this is nested more than 32 deep"),
        (&doubling, "LRT3018 7:24 `C6` has more than 128 bases in all"),
    ];
    let first = |sandbox: Sandbox| {
        let found = sandbox.generate().exits(1).diagnostics().remove(0);
        format!(
            "{} {}:{} {}",
            found.code,
            found.line.unwrap(),
            found.column.unwrap(),
            found.message
        )
    };
    for (text, expected) in cases {
        assert_eq!(first(project("", text)), expected);
    }
    let in_project = project("declarations = '''\nusing A = ;\n'''", "");
    assert_eq!(first(in_project), "LRT3500 6:11 expected a type, found `;`");
}

#[test]
fn a_project_of_broma_alone_needs_no_libclang_and_sees_every_change() {
    let sandbox =
        project("enum_headers = ['enums.h']", "#include <Far.bro>\nclass A { Far m_far; E m_e; }");
    sandbox.edit("mirrorc.toml", "[broma]", "include_dirs = ['near', 'far']\n[broma]");
    sandbox.write("far/Far.bro", "class Far { int m_a; }").write("enums.h", "enum E { X };");
    sandbox.write("src/Unmarked.h", "#error it is never parsed");
    let expect = |offset: u32| {
        let generate = |extra: &[&str]| {
            let mut command = sandbox.mirrorc(&["generate"]);
            command.args(extra).env("LIBCLANG_PATH", sandbox.path("nowhere")).run().success();
        };
        generate(&[]);
        generate(&[]);
        generate(&["--check", "--no-cache"]);
        let source = sandbox.read("intermediates/Reflection/Game/Game.broma.cpp");
        assert!(source.contains(&format!("offsetof(A, m_e) == {offset})")), "{source}");
    };
    expect(4);
    let depfile = sandbox.read("intermediates/mirrorc.d");
    assert!(["Game.bro", "far/Far.bro", "enums.h"].iter().all(|it| depfile.contains(it)));
    sandbox.edit("far/Far.bro", "int", "double");
    expect(8);
    sandbox.write("near/Far.bro", "class Far { char m_a; }");
    expect(4);
    sandbox.write("enums.h", "enum E : short { X };");
    expect(2);
    sandbox.write("src/Far.bro", "class Far { char m_a[9]; }");
    expect(10);
}

#[test]
fn one_broma_module_uses_another_and_a_wrong_platform_does_not_compile() {
    let sandbox = project(
        "declarations = 'enum class E { X }'",
        "class Door { Hinge m_hinge; E m_e; Hinge get() = linux 0x10; }",
    );
    let core = "depends = ['Core']\n[[module]]\nname = 'Core'\npath = 'core'\n[broma]";
    sandbox.edit("mirrorc.toml", "[broma]", core);
    sandbox.write(
        "core/Core.bro",
        "\u{feff}/// Für Türen.\r\nclass Hinge {\r\n double m_größe;\r\n}\r\n",
    );
    assert_eq!(sandbox.model().property("Door", "m_e")["offset"], 8);
    assert_eq!(sandbox.model().ty("Hinge")["metadata"]["ToolTip"], "Für Türen.");
    let compile = || {
        let mut gcc = sandbox.cxx(GCC).command();
        gcc.args(["-fsyntax-only", "intermediates/Reflection/Game/Game.broma.cpp"]).run()
    };
    sandbox.generate().success();
    compile().success();
    sandbox
        .write("src/Game.bro", "class Door {\r\n int get() {\r\n return nothing; }\r\n}")
        .generate()
        .success();
    assert!(compile().stderr.contains("src/Game.bro:3:"), "{}", compile().stderr);
    sandbox.mirrorc(&["generate", "--", "--target=arm64-apple-macos11"]).run().success();
    assert!(compile().stderr.contains("Game was generated for m1"));
    sandbox.mirrorc(&["generate", "--", "-DBROMA_PLATFORM=win"]).run().success();
    assert!(compile().stderr.contains("for win, which means MSVC's ABI"), "{}", compile().stderr);
    let run = sandbox.mirrorc(&["model", "--", "--target=riscv64-linux-gnu"]).run();
    assert!(run.stderr.contains("`riscv64-linux-gnu` is no platform of theirs"));
}

#[test]
fn the_audit_and_the_parity_report_cover_each_platform() {
    let text =
        "class Door { void open() = win 0x10, m1 0x20; void lock() = m1 0x30; long m_a; int m_b; }";
    let targets = "platform = 'win'\n[[target]]\nname = 'Windows'\ntriple = 'x86_64-pc-windows-msvc'\n\
                   [[target]]\nname = 'Mac'\ndefines = ['BROMA_PLATFORM=m1']";
    let sandbox = project(targets, text);
    sandbox.edit("mirrorc.toml", "[[module]]", "emit = ['luau']\n[[module]]");
    sandbox.mirrorc(&["report"]).run().success();
    let read = |name| {
        serde_json::from_str::<Value>(&sandbox.read(&format!("intermediates/Reports/{name}.json")))
            .unwrap()
    };
    let audit = read("audit");
    let luau = super::list(&audit["back_ends"]).iter().find(|it| it["name"] == "luau").unwrap();
    assert_eq!([&luau["functions"]["bound"], &luau["functions"]["skipped"]], [1, 1]);
    assert_eq!(luau["skipped"][0]["reason"], "it has no address on this platform");
    assert_eq!(luau["skipped"][0]["samples"][0]["name"], "Door::lock");
    let parity = read("parity").to_string();
    assert!(
        parity.contains("Door::lock()")
            && parity.contains("Door::m_b")
            && !parity.contains("Door::open"),
        "{parity}"
    );
}
