//! What a run reuses, what makes it start again, and what it does with a cache that is unusable.

use mirrorc_tests::{Runnable, Sandbox};
use serde_json::Value;
use std::fs::{self, File};
use std::time::SystemTime;

/// What `--trace` tells of a run.
pub struct Timeline {
    stages: Vec<String>,
    /// The step at which each parse began: 0 for a whole unit, 1 after the external headers, and
    /// one more after each marked header.
    pub parses: Vec<usize>,
}

impl Timeline {
    pub const FILE: &str = "../trace.json";

    pub fn read(sandbox: &Sandbox) -> Self {
        let events: Vec<Value> = serde_json::from_str(&sandbox.read(Self::FILE)).unwrap();
        let begun = || events.iter().filter(|event| event["ph"] == "B");
        let parses = begun().filter(|event| event["name"] == "parse");
        Self {
            stages: begun().map(|event| event["name"].as_str().unwrap().to_owned()).collect(),
            parses: parses
                .map(|it| it["args"]["from"].as_str().unwrap().parse().unwrap())
                .collect(),
        }
    }

    #[track_caller]
    pub fn of_generate(sandbox: &Sandbox) -> Self {
        sandbox.mirrorc(&["generate", "--trace", Self::FILE]).run().success();
        Self::read(sandbox)
    }

    pub fn count(&self, stage: &str) -> usize {
        self.stages.iter().filter(|it| *it == stage).count()
    }

    /// Whether the run ended before it read the project, and so before it looked for libclang.
    pub fn stopped_at_once(&self) -> bool {
        self.stages == ["run", "look for changes"]
    }
}

/// `H00.h` and so on, each with one struct and none including another.
pub fn independent_headers(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for index in 0..count {
        let text =
            format!("REFLECT() struct F{index} {{ GENERATED_BODY() PROPERTY() int16_t A; }};");
        sandbox.header(&format!("src/H{index:02}.h"), &text);
    }
    sandbox
}

/// A module with the include folders `early` and `vendor`.
pub fn with_vendor() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.edit("mirrorc.toml", "path =", "include_dirs = [\"early\", \"vendor\"]\npath =");
    sandbox
}

fn touch(sandbox: &Sandbox, path: &str) {
    let file = File::options().append(true).open(sandbox.path(path)).unwrap();
    file.set_modified(SystemTime::now()).unwrap();
}

#[track_caller]
pub fn explanation(sandbox: &Sandbox) -> Vec<String> {
    let run = sandbox.mirrorc(&["generate", "--explain"]).run();
    let lines = run.success().stdout.lines().filter_map(|line| line.strip_prefix("parsed "));
    lines.map(str::to_owned).collect()
}

#[track_caller]
pub fn assert_output_is_that_of_a_clean_build(sandbox: &Sandbox) {
    sandbox.mirrorc(&["generate", "--no-cache", "--check"]).run().success();
    assert_eq!(sandbox.model(), sandbox.mirrorc(&["model", "--no-cache"]).run().model());
}

fn entries(sandbox: &Sandbox) -> Vec<(String, usize)> {
    let tree = sandbox.tree("../cache");
    tree.files().map(|(name, bytes)| (format!("../cache/{name}"), bytes.len())).collect()
}

#[test]
fn with_no_content_changed_a_run_stops_before_libclang_and_writes_nothing() {
    let sandbox = with_vendor();
    sandbox.write("vendor/lib.h", "#pragma once\n");
    sandbox.header("src/Fog.h", "#include <lib.h>\nREFLECT(Scriptabel) enum class EFog { Thin };");
    let first = sandbox.generate();
    assert_eq!(first.success().diagnostics().len(), 1);
    let output = sandbox.tree("intermediates");
    assert!(Timeline::of_generate(&sandbox).stopped_at_once());

    ["src/Fog.h", "vendor/lib.h", "mirrorc.toml"].iter().for_each(|path| touch(&sandbox, path));
    for other in ["src/Fog.cpp", "src/NOTES.md", "src/.Fog.h.swp", "vendor/other.h"] {
        sandbox.write(other, "");
    }
    assert!(Timeline::of_generate(&sandbox).stopped_at_once());
    assert_eq!(sandbox.generate().stderr, first.stderr, "warnings are repeated");
    assert_eq!(sandbox.tree("intermediates").touched(&output), [""; 0]);
}

#[test]
fn edits_are_parsed_from_a_chain_of_checkpoints() {
    let sandbox = independent_headers(8);
    for index in 1..8 {
        let include = format!("#include \"H{:02}.h\"\n#include \"H{index:02}.gen", index - 1);
        sandbox.edit(
            &format!("src/H{index:02}.h"),
            &format!("#include \"H{index:02}.gen"),
            &include,
        );
    }
    let edit = |name: &str, old, new| {
        sandbox.edit(&format!("src/{name}"), old, new);
        let parses = Timeline::of_generate(&sandbox).parses;
        assert_output_is_that_of_a_clean_build(&sandbox);
        parses
    };
    assert_eq!(Timeline::of_generate(&sandbox).parses.len(), 1);
    // A second entry would be the whole parse that follows a checkpoint which clang refuses.
    assert!(matches!(edit("H03.h", "int16_t", "int32_t")[..], [1..=4]));
    assert_eq!(edit("H03.h", "int32_t", "int64_t"), [4]);
    assert!(matches!(edit("H06.h", "int16_t", "int32_t")[..], [4..=7]));
    assert_eq!(edit("H06.h", "int32_t", "int64_t"), [7]);
    assert_eq!(edit("H06.h", "int64_t", "int32_t"), [0; 0], "an earlier result is kept");

    touch(&sandbox, "src/H00.h");
    sandbox.edit("src/H06.h", "int32_t", "uint8_t");
    let reasons = ["src/H06.h: it changed", "src/H07.h: it includes src/H06.h, which changed"];
    assert_eq!(explanation(&sandbox), reasons);
    fs::remove_dir_all(sandbox.path("intermediates")).unwrap();
    assert_eq!(Timeline::of_generate(&sandbox).parses, [0; 0], "a clean build parses nothing");
    assert_output_is_that_of_a_clean_build(&sandbox);
}

#[test]
fn changing_only_a_definition_regenerates() {
    let sandbox = Sandbox::new();
    sandbox.edit("mirrorc.toml", "path =", "defines = [\"TOOLS_LEVEL=2\"]\npath =").header(
        "src/Probe.h",
        "REFLECT() struct FProbe { GENERATED_BODY()
         #if TOOLS_LEVEL >= 2
           PROPERTY(Editable) int32_t Trace;
         #endif
           int32_t Scratch;
           PROPERTY() int32_t Radius;
         };",
    );
    let has_trace =
        || sandbox.read("intermediates/Reflection/Game/Probe.generated.cpp").contains("Trace");
    sandbox.generate().success();
    assert!(has_trace());
    assert_eq!(sandbox.model().property("FProbe", "Trace")["offset"], 0);
    assert_eq!(sandbox.model().property("FProbe", "Radius")["offset"], 8);

    sandbox.edit("mirrorc.toml", "=2", "=1");
    assert_eq!(explanation(&sandbox), ["src/Probe.h: the flags, libclang or mirrorc changed"]);
    assert!(!has_trace());
    assert_eq!(sandbox.model().property("FProbe", "Radius")["offset"], 4);

    sandbox.mirrorc(&["generate", "--", "-DTOOLS_LEVEL=3"]).run().success();
    assert!(has_trace());
    sandbox.generate().success();
    assert!(!has_trace());
}

#[test]
fn an_edit_to_an_unmarked_or_external_header_reaches_the_output() {
    let sandbox = with_vendor();
    sandbox.write("src/Units.h", "#pragma once\n#include <lib.h>\nusing FTicks = int16_t;\n");
    sandbox.write("vendor/lib.h", "#pragma once\nusing FLap = int16_t;\n").header(
        "src/Clock.h",
        "#include \"Units.h\"
         REFLECT() struct FClock { GENERATED_BODY() PROPERTY() FTicks Now; PROPERTY() FLap Lap; };",
    );
    sandbox.generate().success();
    for (path, property, reason) in [
        ("src/Units.h", "Now", "src/Clock.h: it includes src/Units.h, which changed"),
        ("vendor/lib.h", "Lap", "src/Clock.h: vendor/lib.h changed"),
    ] {
        sandbox.edit(path, "int16_t", "int64_t");
        assert_eq!(explanation(&sandbox), [reason]);
        assert_eq!(sandbox.model().property("FClock", property)["type"]["kind"], "i64");
        assert_output_is_that_of_a_clean_build(&sandbox);
    }
}

#[test]
fn an_edit_to_a_header_that_has_a_module_map_reaches_the_output() {
    let sandbox = with_vendor();
    let flags = format!("flags = ['-fmodules', '-fmodules-cache-path={}']", sandbox.path("../pcm"));
    sandbox.edit("mirrorc.toml", "path =", &format!("{flags}\npath ="));
    sandbox.write("vendor/module.modulemap", "module lib { header \"lib.h\" export * }");
    sandbox.write("vendor/lib.h", "#pragma once\nusing FLap = short;\n").header(
        "src/Clock.h",
        "#include <lib.h>\nREFLECT() struct FClock { GENERATED_BODY() PROPERTY() FLap Lap; };",
    );
    assert_eq!(sandbox.model().ty("FClock")["size"], 2);
    assert_eq!(sandbox.edit("vendor/lib.h", "short", "double").model().ty("FClock")["size"], 8);
}

#[test]
fn a_file_counts_however_the_parse_comes_to_it() {
    let asking = |test: &str| format!("#if {test}\n#define N 8\n#else\n#define N 1\n#endif");
    let named = format!("#define NAME <lib/late.h>\n{}", asking("__has_include(NAME)"));
    let wrapped = format!("#define HAS(it) __has_include(it)\n{}", asking("HAS(<lib/late.h>)"));
    let quoted = "#define QUOTE(it) #it\n#define FILE(it) QUOTE(lib/it.h)\n".to_owned()
        + &asking("__has_include(FILE(late))");
    let join = "#define JOIN(a, b) a##b\n#define QUOTE(it) #it\n".to_owned();
    let pasted = join.clone() + &asking("JOIN(__has_, include)(QUOTE(lib/late.h))");
    let pasted_wrapper = join
        + "#define LIB_HAS_INCLUDE(it) __has_include(it)\n"
        + &asking("JOIN(LIB_HAS_, INCLUDE)(<lib/late.h>)");
    let expanded = "#define folder lib\n#define FOUND __has_include(<folder/late.h>)\n".to_owned()
        + &asking("FOUND");
    let embedded = "constexpr char Data[] = {\n#embed \"Data.bin\"\n};\n#define N sizeof(Data)";
    for (flags, text, path, content) in [
        ("'-imacros', 'vendor/lib/n.h'", "", "vendor/lib/n.h", "#define N 8"),
        ("", &named, "vendor/lib/late.h", ""),
        ("", &wrapped, "vendor/lib/late.h", ""),
        ("'-DNAME=<lib/late.h>'", &asking("__has_include(NAME)"), "vendor/lib/late.h", ""),
        ("", &quoted, "vendor/lib/late.h", ""),
        ("", &pasted, "vendor/lib/late.h", ""),
        ("", &pasted_wrapper, "vendor/lib/late.h", ""),
        ("", &expanded, "vendor/lib/late.h", ""),
        ("", &asking("__has_include(\"../late.h\")"), "late.h", ""),
        ("", embedded, "src/Data.bin", "12345678"),
        (
            "'--embed-dir=vendor'",
            &embedded.replace("\"Data.bin\"", "<lib/Far.bin>"),
            "vendor/lib/Far.bin",
            "12345678",
        ),
        (
            "'-DNAME=\"Data.bin\"'",
            &embedded.replace("\"Data.bin\"", "NAME"),
            "src/Data.bin",
            "12345678",
        ),
        ("'-DNAME=<lib/n.h>'", "#include NAME", "early/lib/n.h", "#define N 8"),
        ("'-DNAME=\"lib/n.h\"'", "#include NAME", "src/lib/n.h", "#define N 8"),
    ] {
        let sandbox = with_vendor();
        sandbox.edit("mirrorc.toml", "path =", &format!("flags = [{flags}]\npath ="));
        sandbox.write("vendor/lib/n.h", "#define N 1").write("src/Data.bin", "1");
        sandbox.write("vendor/lib/Far.bin", "1");
        sandbox.write("src/Count.h", format!("#pragma once\n{text}\n")).header(
            "src/Row.h",
            "#include \"Count.h\"\nREFLECT() struct FRow { GENERATED_BODY() PROPERTY() char A[N]; };",
        );
        assert_eq!(sandbox.model().ty("FRow")["size"], 1, "{flags}{text}");
        assert_eq!(sandbox.write(path, content).model().ty("FRow")["size"], 8, "{flags}{text}");
    }
}

#[test]
fn a_header_that_only_a_macro_or_a_library_includes_is_read_with_its_markers() {
    for include in ["#define PART \"Part.h\"\n#include PART", "#include <lib.h>"] {
        let sandbox = with_vendor();
        sandbox.edit(
            "mirrorc.toml",
            "name = \"Game\"",
            "name = \"Core\"\npath = \"core\"
            [[module]]\nname = \"Game\"\ndepends = [\"Core\"]\ndefines = [\"IN_GAME\"]",
        );
        sandbox.write("vendor/lib.h", "#include \"../core/Part.h\"");
        sandbox.write("src/Uses.h", format!("#pragma once\n{include}\n"));
        sandbox.header(
            "core/Part.h",
            "REFLECT() template <class T> struct TPart { GENERATED_BODY() PROPERTY() T Low; };",
        );
        sandbox.header("src/Door.h", "#include \"Uses.h\"\nREFLECT() struct FDoor { GENERATED_BODY() PROPERTY() TPart<int> A; };");
        assert_eq!(sandbox.model().names("TPart_int", "properties"), ["Low"], "{include}");
        sandbox.edit("core/Part.h", "Low", "High");
        assert_eq!(sandbox.model().names("TPart_int", "properties"), ["High"], "{include}");
    }
}

#[test]
fn the_parse_has_no_date() {
    let sandbox = Sandbox::new();
    sandbox.header("src/Built.h", "REFLECT() enum class EBuilt { Century = __DATE__[8] - '0' };");
    assert_eq!(sandbox.model().ty("EBuilt")["enumerators"][0]["value"], 9);
}

#[test]
fn a_file_that_appears_is_noticed_wherever_it_would_be_found() {
    let sandbox = with_vendor();
    let door =
        |name| format!("REFLECT() struct {name} {{ GENERATED_BODY() PROPERTY() FSize A; }};");
    sandbox.edit("mirrorc.toml", "path =", "force_includes = [\"Prelude.h\"]\npath =");
    sandbox.write("vendor/Prelude.h", "using FSize = char;").header("src/Door.h", &door("FDoor"));
    sandbox.write("src/Props", "a file, for now").generate().success();
    let changes: [&dyn Fn() -> _; 4] = [
        &|| sandbox.write("early/Door.h", "#error generated code must not include this one"),
        &|| sandbox.write("Prelude.h", "using FSize = double;"),
        &|| sandbox.header("src/whisper.cpp/Voice.h", &door("FVoice")),
        &|| sandbox.remove("src/Props").header("src/Props/Crate.h", &door("FCrate")),
    ];
    for change in changes {
        let before = sandbox.tree("intermediates");
        change().generate().success();
        assert_ne!(sandbox.tree("intermediates").changed(&before), [""; 0]);
        assert_output_is_that_of_a_clean_build(&sandbox);
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_is_pointed_elsewhere_is_noticed() {
    let sandbox = with_vendor();
    sandbox.header(
        "src/Door.h",
        "#include <far.h>\n#include \"lib.h\"\n#include \"sdk/own.h\"
         REFLECT() struct FDoor { GENERATED_BODY() PROPERTY() FLib Lib; PROPERTY() FOwn Own;
           PROPERTY() FFar Far; };",
    );
    for (version, ty) in [("1", "int16_t"), ("2", "int64_t")] {
        sandbox.write(&format!("vendor/lib{version}.h"), format!("using FLib = {ty};"));
        sandbox.write(&format!("kit{version}/far.h"), format!("using FFar = {ty};"));
        sandbox.write(&format!("sdk{version}/own.h"), format!("using FOwn = {ty};"));
    }
    let link = |path, target| {
        _ = fs::remove_file(sandbox.path(path));
        std::os::unix::fs::symlink(target, sandbox.path(path)).unwrap();
    };
    link("early", "kit1");
    link("vendor/lib.h", "lib1.h");
    link("src/sdk", "../sdk1");
    sandbox.generate().success();
    for (path, target, property) in
        [("vendor/lib.h", "lib2.h", "Lib"), ("src/sdk", "../sdk2", "Own"), ("early", "kit2", "Far")]
    {
        link(path, target);
        assert_eq!(explanation(&sandbox).len(), 1, "{path}");
        assert_eq!(sandbox.model().property("FDoor", property)["type"]["kind"], "i64");
    }
}

#[test]
fn an_include_that_is_no_longer_generated_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("src/Visit.h", "#pragma once\n#include \"Game.types.h\"\n");
    sandbox.header("src/Door.h", "#include \"Visit.h\"\nREFLECT() enum class EDoor { Shut };");
    sandbox.generate().success();
    let run = sandbox.edit("mirrorc.toml", "Game", "Play").generate();
    assert_eq!(run.exits(1).diagnostics()[0].message, "'Game.types.h' file not found");
}

#[test]
fn a_damaged_cache_costs_only_time() {
    let sandbox = independent_headers(3);
    sandbox.generate().success();
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.clear(),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(0),
        |bytes| bytes.iter_mut().skip(200).step_by(61).for_each(|byte| *byte ^= 0x10),
    ];
    // First the precompiled headers alone, so that the entries which lead to them are whole.
    for (round, damage) in damages.iter().chain(&damages).enumerate() {
        let mut damaged = 0;
        for (path, _) in entries(&sandbox) {
            let mut bytes = fs::read(sandbox.path(&path)).unwrap();
            if round >= damages.len() || bytes.starts_with(b"CPCH") {
                damage(&mut bytes);
                sandbox.write(&path, bytes);
                damaged += 1;
            }
        }
        assert!(damaged > 0, "round {round}");
        let run = sandbox.edit("src/H02.h", " A", &format!(" A{round}")).generate();
        assert_eq!(run.success().stderr, "");
        assert_output_is_that_of_a_clean_build(&sandbox);
        sandbox.edit("src/H01.h", " A", &format!(" A{round}")).generate().success();
    }
    sandbox.edit("src/H02.h", "int16_t", "int32_t");
    assert!(matches!(Timeline::of_generate(&sandbox).parses[..], [1..=3]), "it has recovered");
}

#[test]
fn a_cache_that_is_missing_or_cannot_be_written_costs_only_time() {
    let sandbox = independent_headers(2);
    sandbox.mirrorc(&["generate", "--no-cache"]).run().success();
    assert!(!sandbox.cache_dir().exists());
    sandbox.generate().success();
    fs::remove_dir_all(sandbox.cache_dir()).unwrap();
    sandbox.edit("src/H00.h", "int16_t", "int32_t").generate().success();
    assert_output_is_that_of_a_clean_build(&sandbox);

    // Permissions would not stop root, but nobody can make a folder below a file.
    sandbox.edit("src/H01.h", "int16_t", "int32_t");
    let run = sandbox.mirrorc(&["generate", "--cache-dir", "mirrorc.toml/cache"]).run();
    assert_eq!(run.success().stderr, "");
    assert_output_is_that_of_a_clean_build(&sandbox);
}

#[test]
fn the_cache_keeps_to_its_size_and_deletes_only_its_own_files() {
    let sandbox = independent_headers(1);
    sandbox.write("../cache/entries/notes.txt", "mine");
    let generate = |level: usize, mebibytes| {
        let mut command = sandbox.mirrorc(&["generate", "--", &format!("-DLEVEL={level}")]);
        command.env("MIRRORC_CACHE_SIZE", mebibytes).run().success();
        entries(&sandbox).iter().map(|(_, size)| size).sum::<usize>()
    };
    let unbounded = (0..).map(|level| generate(level, "100")).take(10).position(|it| it > 1 << 20);
    assert!(unbounded.is_some());
    assert!(generate(10, "1") <= 1 << 20);
    assert_eq!(generate(11, "0"), "mine".len());
}

#[test]
fn runs_at_the_same_time_share_the_cache_and_the_output() {
    let sandbox = independent_headers(4);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| _ = sandbox.generate().success());
        }
    });
    assert_output_is_that_of_a_clean_build(&sandbox);
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_a_run() {
    let sandbox = independent_headers(8);
    let root = sandbox.root().canonicalize().unwrap();
    let running_here = || {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        processes
            .filter(|it| it.path().join("cwd").read_link().is_ok_and(|cwd| cwd == root))
            .count()
    };
    // A first run, an edit, an error, and a result from the cache, which needs no worker after all.
    for (old, new, status) in [
        ("int16_t", "int32_t", 0),
        ("int32_t", "int64_t", 0),
        ("int64_t", "FNo", 1),
        ("FNo", "int32_t", 0),
    ] {
        // Reading its output would wait for every process that holds the pipe.
        let mut command = sandbox.edit("src/H01.h", old, new).mirrorc(&["generate"]);
        let quiet = std::process::Stdio::null;
        assert_eq!(command.stdout(quiet()).stderr(quiet()).status().unwrap().code(), Some(status));
        assert_eq!(running_here(), 0);
    }
}
