//! The audit and the parity report.

use mirrorc_tests::{Runnable, Sandbox};
use serde_json::{Value, json};

const BIN: &str = r#"struct lua_State;
struct FThird { void Fill(int); void Fill(void*); };
REFLECT(Methods = "Fill") using Third = FThird;
REFLECT(NoLua) struct FManaged { GENERATED_BODY() PROPERTY() int Id; };
REFLECT(Scriptable) struct FBin { GENERATED_BODY() virtual ~FBin();
  PROPERTY() int Count;
  PROPERTY() int Secret;
  PROPERTY(ScriptHidden) int Inner;
  FUNCTION() void Poke(int);
  FUNCTION() void Poke(void* Raw);
  FUNCTION() void Sort(int FBin::* By);
  FUNCTION() int Peek();
  FUNCTION() int Peek() const;
  FUNCTION() int Raw(lua_State*);
  FUNCTION() void Gone() = delete;
  FUNCTION() virtual const char* Label();
};"#;

fn read(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("intermediates/Reports/{name}"))).unwrap()
}

fn skipped(back_end: &Value) -> Vec<&str> {
    let groups = back_end["skipped"].as_array().unwrap().iter();
    let samples = groups.flat_map(|group| group["samples"].as_array().unwrap());
    let mut names: Vec<_> = samples.map(|sample| sample["name"].as_str().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_audit_accounts_for_every_marked_member_in_every_back_end() {
    let sandbox = Sandbox::new();
    let settings = "[policy]\ndeny = [\"FBin::Secret\"]\n[warnings]\nLRT1005 = \"allow\"\n";
    sandbox
        .bare_header("src/Bin.h", BIN)
        .write("mirrorc.toml", sandbox.read("mirrorc.toml") + settings);
    let run = sandbox.mirrorc(&["report", "--emit", "csharp,luau"]).run();
    assert_eq!(run.success().stderr, "");
    let audit = read(&sandbox, "audit.json");
    let [cpp, capi, csharp, luau] = &audit["back_ends"].as_array().unwrap()[..] else { panic!() };

    let with = |own: &[&'static str]| {
        let all = ["FBin::Gone", "FBin::Inner", "FBin::Secret", "FBin::Poke(void *)"];
        let mut all = [&all, own, &["FBin::Sort(int FBin::*)", "Third::Fill(void *)"]].concat();
        all.sort();
        all
    };
    assert_eq!(skipped(cpp), ["FBin::Gone"]);
    assert_eq!(skipped(capi), with(&["FBin::Raw(lua_State *)"]));
    assert_eq!(skipped(csharp), with(&["FBin::Raw(lua_State *)"]));
    assert_eq!(skipped(luau), with(&["FManaged", "FManaged::Id"]));
    assert_eq!(luau["types"], json!({"bound": 2, "skipped": 1}));
    assert_eq!(luau["properties"], json!({"bound": 1, "skipped": 3}));
    assert_eq!(luau["functions"], json!({"bound": 6, "skipped": 4}));
    assert_eq!(luau["limited"][0]["samples"][0]["name"], "FBin::Label");

    let largest = &luau["skipped"][0];
    assert_eq!(largest["reason"], "reflection cannot describe ...");
    assert_eq!(largest["causes"][0], json!({"name": "void *", "count": 2}));
    let sample = largest["samples"].as_array().unwrap().last().unwrap();
    assert_eq!(sample["line"], sandbox.line_of("src/Bin.h", "Sort"));
    assert_eq!(sample["file"], "src/Bin.h");
    assert!(run.stdout.contains("denied by the policy (1)"), "{}", run.stdout);
    let markdown = sandbox.read("intermediates/Reports/audit.md");
    assert!(markdown.contains(r"| FBin::Sort(int FBin::\*) | src/Bin.h:14 |"), "{markdown}");
    assert!(!sandbox.path("intermediates/Reflection").exists());
}

#[test]
fn the_audit_takes_no_specifier_in_a_reason_for_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.header(
        "src/Door.h",
        "#include <functional>
         REFLECT() struct FKey { GENERATED_BODY() };
         REFLECT() struct FLock { GENERATED_BODY() };
         REFLECT(Hosted) struct FDoor { GENERATED_BODY()
           FUNCTION() void Use(FKey* Key);
           FUNCTION() void Fit(FLock* Lock);
           FUNCTION() void OnOpen(std::function<void()> Then);
         };",
    );
    sandbox.mirrorc(&["report", "--emit", "bridge"]).run().success();
    let audit = read(&sandbox, "audit.json");
    let groups = audit["back_ends"][1]["skipped"].as_array().unwrap();
    let group = |start| groups.iter().find(|it| it["reason"].as_str().unwrap().starts_with(start));

    let pointers = group("it points to ..., which has no `Hosted`").unwrap();
    let causes = json!([{"name": "FKey", "count": 1}, {"name": "FLock", "count": 1}]);
    assert_eq!(pointers["causes"], causes);
    let callbacks = group("a function cannot be passed").unwrap();
    assert_eq!(callbacks["samples"][0]["detail"], "parameter `Then`");
}

const PROBE: &str = "REFLECT() struct FProbe { GENERATED_BODY()
#if EDITOR
  PROPERTY() int Trace;
  FUNCTION() void Draw();
#endif
  PROPERTY() int Radius;
  PROPERTY() long Ticks;
  FUNCTION() void Wait(long Time);
};
#if EDITOR
REFLECT() struct FGizmo { GENERATED_BODY() PROPERTY() int Axis; };
#endif";

#[test]
fn parity_shows_the_members_sizes_and_offsets_that_differ() {
    let sandbox = Sandbox::new();
    let project = sandbox.read("mirrorc.toml");
    let targets = "[[target]]\nname = \"editor\"\ndefines = [\"EDITOR\"]\ntriple = \"x86_64-linux-gnu\"\n\
                   [[target]]\nname = \"arm\"\ntriple = \"armv7-linux-androideabi\"\n";
    sandbox.bare_header("src/Probe.h", PROBE).write("mirrorc.toml", project.clone() + targets);
    let run = sandbox.mirrorc(&["report", "--format", "json"]).run();
    let parity = read(&sandbox, "parity.json");
    assert_eq!(serde_json::from_str::<Value>(&run.success().stdout).unwrap()["parity"], parity);

    let rows = |list: &str, keys: &[&str]| -> Vec<_> {
        let row = |it: &Value| keys.iter().map(|key| it[key].to_string()).collect::<Vec<_>>();
        parity[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| row(it).join(" ").replace('"', ""))
            .collect()
    };
    assert_eq!(
        rows("missing", &["name", "missing_in"]),
        ["FProbe::Trace [arm]", "FProbe::Draw() [arm]", "FGizmo [arm]"]
    );
    assert_eq!(
        rows("different", &["name", "aspect", "values"]),
        [
            "FProbe size [16,8]",
            "FProbe align [8,4]",
            "FProbe::Radius offset [4,0]",
            "FProbe::Ticks offset [8,4]",
            "FProbe::Ticks type [i64,i32]",
            "FProbe::Wait(i64) signature [void Wait(i64),void Wait(i32)]",
        ]
    );
    assert_eq!(
        parity["common"],
        json!({"types": 1, "properties": 2, "functions": 1, "enumerators": 0})
    );

    sandbox.write("mirrorc.toml", project);
    sandbox.mirrorc(&["report", "--parity", "a=", "--parity", "<b>|=-DEDITOR"]).run().success();
    let markdown = sandbox.read("intermediates/Reports/parity.md");
    assert!(markdown.contains(r"| FGizmo | type | \<b\>\| | a |"), "{markdown}");
    for wrong in [&["a="][..], &["a=", "a=-DX"], &["a=", "unknown"]] {
        let args = wrong.iter().flat_map(|target| ["--parity", target]);
        sandbox.mirrorc(&["report"]).args(args).run().exits(2);
    }
    sandbox.mirrorc(&["report"]).run().success();
    assert!(!sandbox.path("intermediates/Reports/parity.md").exists());
}

#[test]
fn reports_replace_no_file_of_the_user_and_outlast_a_build() {
    let sandbox = Sandbox::new();
    sandbox.bare_header("src/Probe.h", PROBE).write("intermediates/Reports/parity.md", "mine");
    sandbox.write("intermediates/Reports/audit.md", "mine");
    assert!(sandbox.mirrorc(&["report"]).run().exits(1).stderr.contains("LRT3016"));
    assert_eq!(sandbox.read("intermediates/Reports/audit.md"), "mine");
    sandbox.remove("intermediates/Reports/audit.md").mirrorc(&["report"]).run().success();
    sandbox.generate().success();
    let tree = sandbox.tree("intermediates/Reports");
    let names: Vec<_> = tree.files().map(|(name, _)| name).collect();
    assert_eq!(names, ["audit.json", "audit.md", "audit.txt", "parity.md"]);
}
