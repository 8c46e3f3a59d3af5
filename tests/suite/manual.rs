//! The manual does what it says.

use mirrorc_tests::{GCC, Runnable, Sandbox, Tree, repository};
use std::fs;

fn page(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

#[test]
fn each_step_of_the_tutorial_prints_what_it_shows() {
    let sandbox = Sandbox::empty();
    // The tutorial needs neither a package feed nor JSON, which is slow to compile.
    sandbox.write(
        "../nuget.config",
        "<configuration><packageSources><clear /></packageSources></configuration>",
    );
    let tutorial =
        page("docs/tutorial.md").replace("cmake -B build\n", "cmake -B build -DMIRRORC_JSON=OFF\n");
    let (mut rest, mut steps) = (tutorial.as_str(), 0);
    while let Some((step, after)) = rest.split_once("```text\n") {
        let shown;
        (shown, rest) = after.split_once("```").unwrap();
        let run = sandbox.play(step);
        let printed = format!("{}{}", run.success().stdout, run.stderr);
        assert!(printed.contains(shown), "no\n{shown}\nin\n{printed}");
        steps += 1;
    }
    assert_eq!(steps, tutorial.matches("```sh\n").count());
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
fn the_readme_lists_every_page_and_every_link_leads_somewhere() {
    let (docs, readme) = (Tree::of(&repository().join("docs")), page("README.md"));
    let pages = docs
        .files()
        .filter(|(name, _)| name.ends_with(".md"))
        .map(|(name, _)| format!("docs/{name}"));
    let mut wrong = Vec::new();
    for name in pages.chain(["README.md".to_owned()]) {
        if name != "README.md" && !readme.contains(&format!("]({name})")) {
            wrong.push(format!("README.md lacks {name}"));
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
