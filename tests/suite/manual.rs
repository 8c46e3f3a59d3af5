//! The manual does what it says.

use mirrorc_tests::{GCC, Runnable, Sandbox, Tree, manual::listings, repository};
use std::fs;

fn page(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

/// The pages whose own listings the tests below run. The other guides may only quote.
const PLAYED: [&str; 4] =
    ["tutorial.md", "guides/existing-engine.md", "guides/saving.md", "guides/shipping.md"];

/// Follows a page, and compares what each step prints with the `text` listing that ends it.
fn follow(sandbox: &Sandbox, page: &str) {
    let (mut rest, mut steps) = (page, 0);
    while let Some((step, after)) = rest.split_once("```text\n") {
        let shown;
        (shown, rest) = after.split_once("```").unwrap();
        let run = sandbox.play(step);
        let printed = format!("{}{}", run.success().stdout, run.stderr);
        assert!(printed.contains(shown), "no\n{shown}\nin\n{printed}");
        steps += 1;
    }
    assert_eq!(steps, page.matches("```sh\n").count());
    assert!(listings(rest).all(|listing| listing.quoted_file().is_some()), "not run:\n{rest}");
}

#[test]
fn each_step_of_the_tutorial_prints_what_it_shows() {
    let sandbox = Sandbox::empty();
    // The tutorial needs no package feed.
    sandbox.write_nuget_config("../nuget.config");
    follow(&sandbox, &page("docs/tutorial.md"));
}

#[test]
fn the_guides_add_mirrorc_to_an_engine_and_configure_it_for_shipping() {
    let sandbox = Sandbox::empty();
    // The guide does not need JSON, which is slow to compile.
    let guide = page("docs/guides/existing-engine.md");
    follow(&sandbox, &guide.replace("cmake -B build ", "cmake -B build -DMIRRORC_JSON=OFF "));

    sandbox.play(&page("docs/guides/shipping.md")).success();
    let generate = ["--build", "ship", "--target", "mirrorc_generate"];
    sandbox.command("cmake").args(generate).run().success();
    let has_editor_metadata = |build: &str| {
        let generated = sandbox.tree(&format!("{build}/intermediates"));
        let mut sources = generated.files().filter(|(name, _)| name.ends_with(".cpp"));
        sources.any(|(_, bytes)| String::from_utf8_lossy(bytes).contains("\"Editable"))
    };
    assert!(has_editor_metadata("build") && !has_editor_metadata("ship"));
}

#[test]
fn the_guide_to_saving_prints_what_it_shows() {
    let guide = page("docs/guides/saving.md");
    let (program, after) = guide.split_once("```text\n").unwrap();
    let sandbox = Sandbox::new();
    sandbox.play(program).success();
    let run = sandbox.cxx(GCC).json().run(&["src/main.cpp"]);
    assert_eq!(run.success().stdout, after.split_once("```").unwrap().0);
}

#[test]
fn each_listing_of_a_guide_is_run_or_quotes_a_tested_file_word_for_word() {
    let docs = Tree::of(&repository().join("docs"));
    let names = docs.files().map(|(name, _)| name);
    let mut wrong = Vec::new();
    for name in names.filter(|name| name.starts_with("guides/") || PLAYED.contains(name)) {
        for listing in listings(&page(&format!("docs/{name}"))) {
            let is_checked = match listing.quoted_file() {
                Some(file) => listing.is_part_of(&page(file)),
                None => PLAYED.contains(&name),
            };
            if !is_checked {
                wrong.push(format!("{name}: {}", listing.text));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_first_example_of_a_pack_gives_a_header_that_compiles() {
    let sandbox = crate::diagnostics::door();
    sandbox.edit("src/Door.h", "PROPERTY()", "PROPERTY(Editable, DisplayName = \"Swing\")");
    sandbox.play(page("docs/packs.md").split("\n## ").next().unwrap()).success();
    sandbox
        .write("main.cpp", "#include \"Game.names.h\"\nint main() { return FDoor_Labels[0][0]; }");
    sandbox.cxx(GCC).command().args(["main.cpp", "-o", "../names"]).run().success();
    sandbox.command(sandbox.path("../names")).run().exits('S' as i32);
}

#[test]
fn the_readme_opens_with_cpp_that_prints_what_its_comments_say() {
    let readme = page("README.md");
    let listings: Vec<_> =
        readme.split("```").skip(1).step_by(2).filter_map(|it| it.strip_prefix("cpp\n")).collect();
    let includes = "#include \"Health.h\"\n#include <iostream>\n#include <mirrorc/json.h>\n#include <mirrorc/runtime.h>";
    let sandbox = Sandbox::new();
    sandbox.write("src/Health.h", listings[0]).generate().success();
    sandbox.write("main.cpp", format!("{includes}\nint main() {{\n{}}}", listings[1]));
    let comments = listings[1].lines().skip(1).filter_map(|line| Some(line.split_once("// ")?.1));
    let run = sandbox.cxx(GCC).json().run(&["main.cpp"]);
    assert_eq!(run.success().stdout, comments.collect::<Vec<_>>().join("\n"));
}

/// As GitHub makes one of a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().chars();
    kept.filter(|&c| c.is_alphanumeric() || " -_".contains(c))
        .collect::<String>()
        .to_lowercase()
        .replace(' ', "-")
}

#[test]
fn the_summary_lists_every_page_and_no_link_is_broken() {
    let (docs, summary) = (Tree::of(&repository().join("docs")), page("docs/SUMMARY.md"));
    let pages = docs
        .files()
        .filter(|(name, _)| name.ends_with(".md"))
        .map(|(name, _)| format!("docs/{name}"));
    let mut wrong = Vec::new();
    for name in pages.chain(["README.md".to_owned()]) {
        let chapter = name.strip_prefix("docs/").filter(|&chapter| chapter != "SUMMARY.md");
        if chapter.is_some_and(|chapter| !summary.contains(&format!("]({chapter})"))) {
            wrong.push(format!("docs/SUMMARY.md lacks {name}"));
        }
        let (path, text) = (repository().join(&name), page(&name));
        let prose: String =
            text.split("```").step_by(2).flat_map(|it| it.split('`').step_by(2)).collect();
        let links = prose.split("](").skip(1).filter_map(|it| it.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !target.exists() || !(heading.is_empty() || has_heading()) {
                wrong.push(format!("{name}: {link}"));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}
