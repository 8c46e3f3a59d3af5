//! `mirrorc explain`, and the example on each of its pages.

use mirrorc_tests::{Run, Runnable, Sandbox, executable, repository};
use rayon::prelude::*;
use std::{env, fs};

/// Each code with its level.
fn listed() -> Vec<(String, String)> {
    let run = Sandbox::empty().mirrorc(&["explain"]).run();
    let lines = run.success().stdout.lines().map(str::split_whitespace);
    lines.map(|mut words| (words.next().unwrap().into(), words.next().unwrap().into())).collect()
}

/// Writes the files of a section, applies its diffs, and runs its commands or else `generate`.
fn play(section: &str, sandbox: &Sandbox) -> Run {
    let mut script = "mirrorc generate";
    for block in section.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        let (caption, rest) = text.split_once('\n').unwrap();
        let path = caption.split_once(' ').unwrap().1;
        let without = |sign| -> String {
            let lines = rest.split_inclusive('\n').filter(|line| !line.starts_with(sign));
            lines.map(|line| &line[1..]).collect()
        };
        match language {
            "sh" => script = text,
            "diff" => _ = sandbox.edit(path, &without('+'), &without('-')),
            _ => _ = sandbox.write(path, rest),
        }
    }
    let bin = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(executable(), bin.path().join("mirrorc")).unwrap();
    let path = format!("{}:{}", bin.path().display(), env::var("PATH").unwrap());
    sandbox.command("sh").args(["-ec", script]).env("PATH", path).run()
}

#[test]
fn each_example_draws_its_code_alone_and_its_correction_is_clean() {
    let outputs = listed().into_par_iter().map(|(code, level)| {
        let sandbox = Sandbox::new();
        let page = sandbox.mirrorc(&["explain", &code]).run();
        let sections: Vec<_> = page.success().stdout.split("\n## ").collect();
        let titles: Vec<_> = sections[1..].iter().filter_map(|s| s.lines().next()).collect();
        assert_eq!(titles, ["Cause", "Remedy", "Example", "Corrected"], "{code}");

        let wrong = play(sections[3], &sandbox);
        let is_heading = |line: &&str| line.starts_with("error") || line.starts_with("warning");
        let drawn = wrong.stderr.lines().filter(is_heading).filter_map(|l| l.split(':').next());
        assert_eq!(drawn.collect::<Vec<_>>(), [format!("{level}[{code}]")], "{}", wrong.stderr);
        assert!(wrong.stderr.contains("help: "), "{code} gives no remedy");
        assert_eq!(wrong.stdout.contains(&format!("mirrorc explain {code}")), level == "error");
        let is_setup = sections[1].replace('\n', " ").contains("The exit status is 2");
        wrong.exits(i32::from(level == "error") + i32::from(is_setup));

        assert_eq!(play(sections[4], &sandbox).success().stderr, "", "{code}");
        (code, wrong.stderr.replace(sandbox.root().as_str(), "[project]"))
    });
    for (code, output) in outputs.collect::<Vec<_>>() {
        insta::assert_snapshot!(code, output);
    }
}

#[test]
fn every_code_has_a_page_and_a_row_in_the_manual() {
    let listed = listed();
    let pages = repository().join("crates/diagnostics/pages").read_dir_utf8().unwrap();
    let mut pages: Vec<_> = pages.map(|page| page.unwrap().file_name().to_owned()).collect();
    pages.sort();
    assert_eq!(pages, listed.iter().map(|(code, _)| format!("{code}.md")).collect::<Vec<_>>());
    let manual = fs::read_to_string(repository().join("docs/diagnostics.md")).unwrap();
    for (code, level) in listed {
        assert!(manual.contains(&format!("/{code}.md) | {level} |")), "{code}");
    }
}

#[test]
fn a_code_may_be_typed_loosely_and_an_unknown_one_is_bad_usage() {
    let explain = |code| Sandbox::empty().mirrorc(&["explain", code]).run();
    for code in ["lrt1009", "1009"] {
        assert!(explain(code).success().stdout.starts_with("# LRT1009: unknown specifier"));
    }
    assert!(explain("LRT42").exits(2).stderr.contains("`LRT42` is not a diagnostic code"));
}
