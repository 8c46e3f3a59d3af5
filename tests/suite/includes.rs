//! `mirrorc includes`.

use mirrorc_tests::{CLANG, Run, Runnable, Sandbox};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs, os::unix::fs::MetadataExt};

/// App -> World -> Core <- Door, with Core -> lib -> detail outside the project.
fn engine() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .edit("mirrorc.toml", "\"src\"", "\"src\"\ninclude_dirs = [\"vendor\"]")
        .write("src/App.h", "#pragma once\n\n#include \"World.h\"\n")
        .write("src/World.h", "#pragma once\n#include \"Core.h\"\n#include \"Core.h\"\n")
        .write("src/Door.h", "#include \"Core.h\"\r\n#include \"Door.generated.h\"")
        .write("src/Core.h", "#pragma once\n#include <mirrorc/markers.h>\n#include <lib.h>\n")
        .write("vendor/lib.h", "#include \"detail.h\"\n")
        .write("vendor/detail.h", "int a;\n".repeat(100));
    sandbox
}

fn includes(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.mirrorc(&["includes"]).args(args).run()
}

fn report(sandbox: &Sandbox, args: &[&str]) -> Value {
    let run = includes(sandbox, &[&["--format", "json"], args].concat());
    serde_json::from_str(&run.success().stdout).unwrap()
}

fn paths(report: &Value, wanted: impl Fn(&Value) -> bool) -> Vec<&str> {
    let headers = report["headers"].as_array().unwrap().iter().filter(|header| wanted(header));
    headers.map(|header| header["path"].as_str().unwrap()).collect()
}

#[test]
fn the_table_gives_fan_in_weight_and_candidates() {
    assert_eq!(
        includes(&engine(), &["--top", "3"]).success().stdout,
        "\
The costliest 3 of 5 headers, by fan-in times weight:
     fan-in  direct  own lines  weight lines  files  header
     4 100%       1          1           101      2  <lib.h>
     3 100%       2          3           104      3  src/Core.h
     1  33%       1          3           107      4  src/World.h

Candidates for the precompiled header (a fan-in of 85% or more):
     fan-in  direct  own lines  weight lines  files  header
     4 100%       1          1           101      2  <lib.h>
     3 100%       2          3           104      3  src/Core.h

No cycles.
"
    );
}

#[test]
fn the_threshold_decides_the_candidates() {
    let sandbox = engine();
    sandbox.write("src/Alone.h", "");
    for (threshold, expected) in [
        ("81", &[][..]),
        ("80%", &["vendor/lib.h"]),
        ("25", &["src/Core.h", "src/World.h", "vendor/lib.h"]),
    ] {
        let report = report(&sandbox, &["--threshold", threshold]);
        assert_eq!(paths(&report, |header| header["candidate"] == true), expected);
    }
    includes(&sandbox, &["--threshold", "101"]).exits(2);
}

#[test]
fn why_gives_the_shortest_chain_with_its_lines() {
    let sandbox = engine();
    let why = |from, to| includes(&sandbox, &["--why", from, to]);
    assert_eq!(
        why("App.h", "<lib.h>").success().stdout,
        "src/App.h:3 includes src/World.h\nsrc/World.h:2 includes src/Core.h\n\
         src/Core.h:3 includes vendor/lib.h\n"
    );
    assert_eq!(why("Core.h", "App.h").success().stdout, "src/Core.h does not lead to src/App.h\n");
    let unreached = "no header of the project leads to a file named <regex>\n";
    assert_eq!(why("App.h", "<regex>").success().stdout, unreached);
    assert!(why("Nope.h", "App.h").exits(2).stderr.contains("`Nope.h` names no header"));
    sandbox.write("src/old/App.h", "");
    assert!(why("App.h", "Core.h").exits(2).stderr.contains("src/old/App.h"));
}

#[test]
fn cycles_and_missing_headers_are_named_even_without_guards() {
    let sandbox = Sandbox::new();
    sandbox.write("src/A.h", "#include \"B.h\"\n#include \"B.h\"\n#include \"Gone.h\"\n");
    sandbox.write("src/B.h", "#define LOOP LOOP\n#if LOOP\n#endif\n#include \"A.h\"\n");
    let report = report(&sandbox, &[]);
    let cycle = json!([
        {"file": "src/A.h", "line": 1, "includes": "src/B.h"},
        {"file": "src/B.h", "line": 4, "includes": "src/A.h"},
    ]);
    assert_eq!(report["cycles"], json!([cycle]));
    assert_eq!(report["missing"], json!([{"from": 0, "line": 3, "written": "\"Gone.h\""}]));
}

#[test]
fn a_header_weighs_exactly_the_files_that_clang_reads() {
    let sandbox = Sandbox::empty();
    sandbox.write("mirrorc.toml", "[[module]]\nname = \"Game\"\nheaders = [\"All.h\"]\n").write(
        "All.h",
        "#include <algorithm>\n#include <cmath>\n#include <glm/glm.hpp>\n\
         #define JOIN(a, b) a##b\n#define LEVEL_2 7\n\
         #if JOIN(LEVEL_, 2) < TWICE(3)\n#include <regex>\n\
         #elif __has_include(<map>) && __has_builtin(__builtin_trap)\n#include <map>\n\
         #else\n#include <random>\n#endif\n\
         #if __cplusplus > 201703L\n#include <span>\n#endif\n",
    );
    for standard in ["-std=c++17", "-std=c++20"] {
        let flags = [standard, "-DTWICE(x)=(2*x)"];
        let listed = sandbox.command(CLANG).args(flags).args(["-xc++", "-M", "All.h"]).run();
        let listed = listed.success().stdout.split_whitespace().skip(1).filter(|w| *w != "\\");
        let real = |path| sandbox.path(path).canonicalize_utf8().unwrap();
        let expected: BTreeSet<_> = listed.map(real).collect();

        let mut command = sandbox.mirrorc(&["includes", "--format", "json", "--"]);
        let run = command.args(flags).env("LIBCLANG_PATH", "/usr/lib/llvm-19/lib").run();
        let report: Value = serde_json::from_str(&run.success().stdout).unwrap();
        let found: BTreeSet<_> = paths(&report, |_| true).into_iter().map(real).collect();
        assert_eq!(found.symmetric_difference(&expected).collect::<Vec<_>>(), [""; 0]);
        let bytes: u64 = expected.iter().map(|path| fs::metadata(path).unwrap().len()).sum();
        assert_eq!(report["headers"][0]["weight"]["bytes"], bytes);
    }
}

#[test]
fn the_page_needs_no_other_file_and_keeps_names_as_text() {
    let sandbox = engine();
    sandbox.write("src/</script><!-- scripts --><b>é.h", "");
    let page = includes(&sandbox, &["--format", "html"]);
    let page = &page.success().stdout;
    let data = page.split_once("application/json\">").unwrap().1.split_once('<').unwrap().0;
    assert_eq!(serde_json::from_str::<Value>(data).unwrap(), report(&sandbox, &[]));
    for reference in ["src=", "href=", "url(", "@import", "innerHTML"] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn the_page_sorts_draws_and_finds_chains_in_a_browser() {
    const USER: &str = r##"<script type="module">
        const all = (query) => [...document.querySelectorAll(query)];
        const texts = (query) => all(query).map((node) => node.textContent);
        const seen = { costliest: texts("#rows button")[0] };
        all("th").find((cell) => cell.textContent === "Weight").click();
        seen.byWeight = texts("#rows button");
        seen.graph = texts("#graph g title");
        const target = document.getElementById("target");
        target.value = "detail.h";
        target.dispatchEvent(new Event("input"));
        seen.chain = texts("#chain li");
        const escaped = (mark) => `\\u00${mark.charCodeAt().toString(16)}`;
        document.title = JSON.stringify(seen).replace(/[<>&]/g, escaped);
    </script>"##;
    let sandbox = engine();
    sandbox.write("src/<b>é&amp;.h", "");
    sandbox.write(
        "page.html",
        includes(&sandbox, &["--format", "html"]).success().stdout.clone() + USER,
    );
    let mut browser = sandbox.command("chromium");
    browser.args(["--headless", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
    // Chromium refuses to start its sandbox as root.
    browser.args((sandbox.root().metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let run = browser
        .arg("--user-data-dir=profile")
        .arg(format!("file://{}#3", sandbox.path("page.html")))
        .run();
    let title = run.success().stdout.split_once("<title>").unwrap().1.split('<').next().unwrap();
    let expected = json!({
        "costliest": "<lib.h>",
        "byWeight": ["App.h", "World.h", "Door.h", "Core.h", "<lib.h>", "<b>é&amp;.h"],
        "graph": ["src/Door.h", "src/Core.h"],
        "chain": [
            "Door.h:1 includes Core.h",
            "Core.h:3 includes <lib.h>",
            "<lib.h>:1 includes detail.h",
        ],
    });
    assert_eq!(serde_json::from_str::<Value>(title).expect(title), expected);
}
