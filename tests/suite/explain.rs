//! `mirrorc explain`, and the example on each of its pages.

use mirrorc_tests::{Runnable, Sandbox, repository};
use rayon::prelude::*;

/// Each code with its level.
fn listed() -> Vec<(String, String)> {
    let run = Sandbox::empty().mirrorc(&["explain"]).run();
    let lines = run.success().stdout.lines().map(str::split_whitespace);
    lines.map(|mut words| (words.next().unwrap().into(), words.next().unwrap().into())).collect()
}

#[test]
fn each_example_draws_its_code_alone_and_its_correction_is_clean() {
    let outputs = listed().into_par_iter().map(|(code, level)| {
        let sandbox = Sandbox::new();
        let page = sandbox.mirrorc(&["explain", &code]).run();
        let sections: Vec<_> = page.success().stdout.split("\n## ").collect();
        let titles: Vec<_> = sections[1..].iter().filter_map(|s| s.lines().next()).collect();
        assert_eq!(titles, ["Cause", "Remedy", "Example", "Corrected"], "{code}");

        let wrong = sandbox.play(sections[3]);
        let is_heading = |line: &&str| line.starts_with("error") || line.starts_with("warning");
        let drawn = wrong.stderr.lines().filter(is_heading).filter_map(|l| l.split(':').next());
        assert_eq!(drawn.collect::<Vec<_>>(), [format!("{level}[{code}]")], "{}", wrong.stderr);
        assert!(wrong.stderr.contains("help: "), "{code} gives no remedy");
        assert_eq!(wrong.stdout.contains(&format!("mirrorc explain {code}")), level == "error");
        let is_setup = sections[1].replace('\n', " ").contains("The exit status is 2");
        wrong.exits(i32::from(level == "error") + i32::from(is_setup));

        assert_eq!(sandbox.play(sections[4]).success().stderr, "", "{code}");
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
    let manual = mirrorc_tests::manual::read("docs/diagnostic-codes.md");
    for (code, level) in listed {
        assert!(manual.contains(&format!("(#{}) | {level} |", code.to_lowercase())), "{code}");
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
