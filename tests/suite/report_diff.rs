//! The difference between two models.

use mirrorc_tests::{GCC, Runnable, Sandbox};
use serde_json::Value;

/// The inside of a struct before and after, and what the change breaks: `s`cripts, `d`ata.
const MEMBERS: &[(&str, &str, &str)] = &[
    ("P() int A;", "P() char Pad; P() int A;", ""),
    ("P() int A;", "", "sd"),
    ("P(NoSerialize) int A;", "", "s"),
    ("P() static int A;", "", "s"),
    ("P() static int A;", "P() static const int A = 0;", "s"),
    ("P(ScriptHidden) int A;", "", "d"),
    ("P() int A;", "P(FormerName = \"A\") int B;", "s"),
    ("P() int A;", "P(NoLua) int A;", "s"),
    ("P(NoLua) int A;", "P() int A;", ""),
    ("P() int A;", "P(ReadOnly) int A;", "s"),
    ("P() int A;", "P() const int A = 0;", "sd"),
    ("P() int A;", "P(NoSerialize) int A;", "d"),
    ("P() int A : 5;", "P() int A : 6;", ""),
    ("P() int A : 5;", "P() int A : 4;", "sd"),
    ("P() int A;", "P() int A; F() int ToSaved() const; F() void FromSaved(int);", "d"),
    (
        "struct Raw {}; F() Raw ToSaved() const; F() void FromSaved(Raw);",
        "struct Raw {}; F() Raw ToSaved() const; F() void FromSaved(Raw); P() int A;",
        "",
    ),
    ("F() void Go(int);", "", "s"),
    ("F(ScriptHidden) void Go(int);", "", ""),
    ("F() void Go(int);", "F() void Go(float);", "s"),
    ("F() void Go(int A);", "F() int Go(const int& B, int C = 1) const;", ""),
    ("F() void Go(int);", "F() void Go(int, int);", "s"),
    ("F() void Go(int);", "F() void Go(int); F() void Go(float);", ""),
    ("F() void Go(int);", "F() void Go(float); F() void Go(int);", "s"),
    ("F() void Go(int A = 1);", "F() void Go(int A = 2);", ""),
    ("", "F() S(int);", "sd"),
    ("", "S(); F() S(int);", ""),
    ("", "S() = default; S(const S&) = delete;", "s"),
    ("P(FormerName = \"Z\") int A;", "P() int A;", "d"),
    ("P(NoSerialize, FormerName = \"Z\") int A;", "P(NoSerialize) int A; P() int B;", ""),
    ("F(Signal) void Go();", "F() void Go();", "s"),
    ("F() void Go(int A = 1);", "F() void Go(int A);", "s"),
    ("F() void Go(int& OutA);", "F() void Go(int& A);", "s"),
    ("F() int Go();", "F() bool Go();", "s"),
    ("F() void Go() const;", "F() void Go();", "s"),
    ("F() static void Go();", "F() void Go();", "s"),
];

/// The same for the whole of a namespace.
const TYPES: &[(&str, &str, &str)] = &[
    ("R() struct A { B() P() int X; };", "", "sd"),
    ("", "R() struct A { B() };", ""),
    ("R() struct A { B() P() int X; };", "R(FormerName = \"A\") struct Z { B() P() int X; };", "s"),
    ("R() enum class E { X, Y };", "R() enum class E { X };", "sd"),
    ("R() enum class E { X, Y };", "R() enum class E { Y, X };", "s"),
    ("R() enum class E { P(FormerName = \"Z\") X };", "R() enum class E { X };", "d"),
    ("R(Hosted) struct A { B() };", "R() struct A { B() };", "s"),
    ("R(Hosted) struct A { B() };", "R(GodotClass = \"Node\") struct A { B() };", "s"),
    ("R(Hosted) struct A { B() };", "R(Hosted, GodotName = \"Z\") struct A { B() };", "s"),
    (
        "R(Hosted) struct A { B() };",
        "R(GodotClass = \"RefCounted\", GodotName = \"A\") struct A { B() P() int X; };",
        "",
    ),
    (
        "R() enum class E : unsigned long long { X = ~0ull };",
        "R() enum class E : unsigned long long { X = ~0ull, Y = 0 };",
        "",
    ),
    (
        "R() struct A { B() };\nR() struct C : A { B() P() int X; F() void Go(); };",
        "R() struct A { B() P() int X; F() void Go(); };\nR() struct C : A { B() };",
        "",
    ),
    (
        "R() struct A { B() P() int X; };\nR() struct C : A { B() };",
        "R() struct A { B() P() int X; };\nR() struct C { B() };",
        "sd",
    ),
    (
        "R(Scriptable) struct A { B() F() virtual void Go() = 0; };",
        "R(Scriptable) struct A { B() F() virtual void Go() = 0; F() virtual void Halt() = 0; };",
        "s",
    ),
    (
        "R(Scriptable) struct A { B() F() virtual void Go(); };",
        "R(Scriptable) struct A { B() F() virtual void Go() final; };",
        "s",
    ),
    (
        "R() struct A { B() F() void Go(); };\nR() struct C : A { B() };",
        "R() struct A { B() F() void Go(); };\nR() struct C : A { B() F() void Go(int); };",
        "s",
    ),
    ("SCRIPT_EXPORT(Class = \"@.Math\") int Dice();", "", "s"),
];

fn changes(sandbox: &Sandbox) -> Vec<Value> {
    let text = sandbox.read("intermediates/Reports/api-diff.json");
    serde_json::from_str::<Value>(&text).unwrap()["changes"].as_array().unwrap().clone()
}

fn breaks(changes: &[Value], prefix: &str, what: &str) -> bool {
    changes.iter().any(|it| it["name"].as_str().unwrap().starts_with(prefix) && it[what] == true)
}

#[test]
fn each_change_is_judged_for_scripts_and_for_saved_data() {
    let wrapped = |inside: &str| format!("R() struct S {{ B() {inside} }};");
    let members = MEMBERS.iter().map(|&(old, new, broken)| ([old, new].map(wrapped), broken));
    let types = TYPES.iter().map(|&(old, new, broken)| ([old, new].map(str::to_owned), broken));
    let cases: Vec<_> = members.chain(types).collect();
    let sandbox = Sandbox::new();
    for (side, file) in ["old.json", "new.json"].into_iter().enumerate() {
        let spaces = cases.iter().enumerate().map(|(index, (sides, _))| {
            format!("namespace N{index} {{ {} }}\n", sides[side].replace('@', &format!("N{index}")))
        });
        let markers = [
            ("P(", "PROPERTY("),
            ("F(", "FUNCTION("),
            ("R(", "REFLECT("),
            ("B(", "GENERATED_BODY("),
        ];
        let text = markers.iter().fold(spaces.collect(), |text: String, (a, b)| text.replace(a, b));
        let run = sandbox.bare_header("src/All.h", &text).mirrorc(&["model"]).run();
        sandbox.write(file, &run.success().stdout);
    }
    let report = |args: &[&str]| sandbox.mirrorc(&["report"]).args(args).run();
    report(&["--since", "new.json"]).success();
    assert_eq!(changes(&sandbox), [Value::Null; 0]);
    assert!(report(&["--since", "old.json"]).exits(1).stderr.contains("LRT3601"));
    let changes = changes(&sandbox);
    report(&["--diff", "old.json", "new.json", "--fail-on", "never"]).success();
    assert_eq!(self::changes(&sandbox), changes);
    for (index, (sides, broken)) in cases.iter().enumerate() {
        let prefix = format!("N{index}::");
        assert!(changes.iter().any(|it| it["name"].as_str().unwrap().starts_with(&prefix)));
        let found = ["breaks_scripts", "breaks_data"].map(|what| breaks(&changes, &prefix, what));
        assert_eq!(found, ['s', 'd'].map(|letter| broken.contains(letter)), "{sides:?}");
    }
}

/// An old type, the value of it that is hardest to load, and the types that it becomes.
const RETYPED: &[(&str, &str, &[&str])] = &[
    (
        "int16_t",
        "-32768",
        &["int32_t", "int8_t", "uint64_t", "float", "std::optional<int32_t>", "std::string"],
    ),
    ("uint32_t", "4294967295", &["int32_t", "int64_t", "double", "std::unique_ptr<uint32_t>"]),
    ("double", "1e300", &["float", "int64_t"]),
    ("float", "0.5f", &["double", "int32_t"]),
    (
        "std::array<char, 4>",
        "{'a'}",
        &["std::vector<char>", "std::array<short, 4>", "std::array<char, 8>"],
    ),
    ("bool", "true", &["int32_t"]),
    (
        "std::vector<int>",
        "{1, 1, 300}",
        &["std::set<int>", "std::array<int, 2>", "std::vector<int64_t>", "std::vector<int8_t>"],
    ),
    (
        "std::array<int, 2>",
        "{1, 1}",
        &["std::array<int, 3>", "std::array<int, 1>", "std::vector<int>", "std::set<int>"],
    ),
    ("std::set<int>", "{1, 2}", &["std::vector<int>"]),
    ("std::optional<int>", "{}", &["int", "std::unique_ptr<int>"]),
    ("std::map<int, int>", "{{1, 300}}", &["std::map<int64_t, int>", "std::map<int, int8_t>"]),
];

#[test]
fn a_change_of_type_breaks_data_just_where_the_real_archive_fails_to_load() {
    let pairs =
        RETYPED.iter().flat_map(|(old, value, news)| news.iter().map(move |new| (old, value, new)));
    let pairs: Vec<_> = pairs.collect();
    let libraries = ["array", "map", "memory", "optional", "set", "string", "vector"];
    let mut header = libraries.map(|name| format!("#include <{name}>\n")).concat();
    let mut main =
        "#include \"All.h\"\n#include <mirrorc/json.h>\n#include <cstdio>\nint main() {".to_owned();
    for (index, (old, value, new)) in pairs.iter().enumerate() {
        for (side, member) in
            [("Old", format!("{old} V = {value}")), ("New", format!("{new} V{{}}"))]
        {
            header += &format!(
                "REFLECT() struct {side}{index}x {{ GENERATED_BODY() PROPERTY() {member}; }};\n"
            );
        }
        main += &format!(
            "{{ New{index}x it; std::printf(\"%d\", !mirrorc::from_json(it, mirrorc::to_json(Old{index}x{{}}))); }}\n"
        );
    }
    let sandbox = Sandbox::new();
    sandbox.write("mirrorc.toml", format!("shards = 1\n{}", sandbox.read("mirrorc.toml")));
    sandbox.header("src/All.h", &header).write("main.cpp", main + "}").generate().success();
    let model = sandbox.model().0.to_string();
    sandbox
        .write("old.json", model.replace("\"Old", "\"S"))
        .write("new.json", model.replace("\"New", "\"S"));
    sandbox.mirrorc(&["report", "--diff", "old.json", "new.json"]).run().exits(1);
    let changes = changes(&sandbox);

    let failures = sandbox
        .cxx(GCC)
        .flags(["-std=c++17", "-fno-rtti", "-fno-exceptions"])
        .json()
        .run(&["main.cpp"]);
    assert_eq!(failures.success().stdout.len(), pairs.len());
    for (index, failed) in failures.stdout.chars().enumerate() {
        let judged = breaks(&changes, &format!("S{index}x"), "breaks_data");
        assert_eq!(judged, failed == '1', "{:?}", pairs[index]);
    }
}

#[test]
fn a_saved_model_needs_no_project_and_a_damaged_one_is_named() {
    let project = crate::diagnostics::door();
    let model = project.mirrorc(&["model"]).run().stdout;
    let sandbox = Sandbox::empty();
    sandbox.write("old.json", &model);
    let diff = || sandbox.mirrorc(&["report", "--diff", "old.json", "new.json"]).run();
    assert!(diff().exits(2).stderr.contains("`new.json` does not exist"));
    sandbox.write("new.json", format!("\u{feff}{}", model.replace('\n', "\r\n")));
    assert!(diff().success().stdout.contains("Nothing changed"));
    assert_eq!(sandbox.tree(".").files().count(), 2);
    // Windows PowerShell saves what a program prints as UTF-16.
    let wide: Vec<_> =
        format!("\u{feff}{model}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, said) in [
        (model.as_bytes()[..model.len() / 2].to_vec(), "is not a model: EOF"),
        (model.replace("\"version\": 1", "\"version\": 2").into(), "its version is 2"),
        (wide, "is not UTF-8"),
    ] {
        sandbox.write("new.json", bytes);
        assert!(diff().exits(2).stderr.contains(said), "{said}");
    }
}

#[test]
fn what_a_denied_type_takes_with_it_is_listed() {
    let sandbox = Sandbox::new();
    let text = "REFLECT() struct A { GENERATED_BODY() };
        REFLECT() struct B : A { GENERATED_BODY() PROPERTY() A Held; PROPERTY() A* Far; FUNCTION() A Make(); };";
    let model = sandbox.bare_header("src/All.h", text).mirrorc(&["model"]).run().stdout;
    sandbox.write("mirrorc.toml", sandbox.read("mirrorc.toml") + "[policy]\ndeny = [\"A\"]");
    sandbox.write("old.json", model).mirrorc(&["report", "--since", "old.json"]).run().exits(1);
    let names: Vec<_> = changes(&sandbox).iter().map(|it| it["name"].clone()).collect();
    assert_eq!(names, ["A", "B", "B::Held", "B::Make()"]);
}
