//! The code in the manual does what the manual says.

use mirrorc_tests::manual::{listings, read, written_pages};
use mirrorc_tests::{GCC, Runnable, Sandbox};

/// The pages whose own listings the tests below run. The other pages may only quote.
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
    follow(&sandbox, &read("docs/tutorial.md"));
}

#[test]
fn the_guides_add_mirrorc_to_an_engine_and_configure_it_for_shipping() {
    let sandbox = Sandbox::empty();
    // The guide does not need JSON, which is slow to compile.
    let guide = read("docs/guides/existing-engine.md");
    follow(&sandbox, &guide.replace("cmake -B build ", "cmake -B build -DMIRRORC_JSON=OFF "));

    sandbox.play(&read("docs/guides/shipping.md")).success();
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
    let guide = read("docs/guides/saving.md");
    let (program, after) = guide.split_once("```text\n").unwrap();
    let sandbox = Sandbox::new();
    sandbox.play(program).success();
    let run = sandbox.cxx(GCC).json().run(&["src/main.cpp"]);
    assert_eq!(run.success().stdout, after.split_once("```").unwrap().0);
}

#[test]
fn each_listing_of_code_is_run_or_quotes_a_tested_file_word_for_word() {
    let mut wrong = Vec::new();
    for (name, page) in written_pages() {
        // A test below plays the first example of a pack.
        let page = if name == "packs.md" { page.split_once("\n## ").unwrap().1 } else { &page };
        for listing in listings(page) {
            let is_code = !["sh", "toml", "text", "json"].contains(&listing.language);
            let is_checked = match listing.quoted_file() {
                Some(file) => listing.is_part_of(&read(file)),
                None => !is_code || PLAYED.contains(&name.as_str()),
            };
            if !is_checked {
                wrong.push(format!("{name}: {}", listing.text));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Returns the text of each listing in `language` that is not a quotation.
fn listings_in(language: &str) -> Vec<String> {
    let pages = written_pages();
    let all = pages.iter().flat_map(|(_, page)| listings(page));
    let chosen = all.filter(|it| it.language == language && it.quoted_file().is_none());
    chosen.map(|listing| listing.text.to_owned()).collect()
}

#[test]
fn each_listing_of_settings_fits_its_schema() {
    let is_manifest = |text: &String| text.lines().next().unwrap().ends_with("pack.toml");
    let (packs, projects): (Vec<_>, Vec<_>) =
        listings_in("toml").into_iter().partition(is_manifest);
    for (schema, texts) in [("pack", packs), ("mirrorc", projects)] {
        let settings: Vec<_> = texts.iter().map(|text| toml::from_str(text).unwrap()).collect();
        assert!(!settings.is_empty());
        crate::schemas::validate(schema, &settings).success();
    }
}

#[test]
fn mirrorc_accepts_the_arguments_of_each_command_that_the_manual_shows() {
    let scripts = listings_in("sh").concat().replace("\\\n", " ");
    // `main` expands the short form for a JSON project before the arguments are parsed.
    let is_command = |line: &&str| {
        line.starts_with("mirrorc ") && !line.starts_with("mirrorc Reflection_Files.json")
    };
    let commands: Vec<_> = scripts.lines().filter(is_command).collect();
    assert!(commands.len() > 10);
    for command in commands {
        let ends_the_arguments = |word: &&str| word.starts_with(['#', '>', '|', '&']);
        let words = command.split_whitespace().take_while(|word| !ends_the_arguments(word));
        if let Err(error) = mirrorc::command_line().try_get_matches_from(words) {
            panic!("{command}\n{error}");
        }
    }
}

#[test]
fn the_first_example_of_a_pack_gives_a_header_that_compiles() {
    let sandbox = crate::diagnostics::door();
    sandbox.edit("src/Door.h", "PROPERTY()", "PROPERTY(Editable, DisplayName = \"Swing\")");
    sandbox.play(read("docs/packs.md").split("\n## ").next().unwrap()).success();
    sandbox
        .write("main.cpp", "#include \"Game.names.h\"\nint main() { return FDoor_Labels[0][0]; }");
    sandbox.cxx(GCC).command().args(["main.cpp", "-o", "../names"]).run().success();
    sandbox.command(sandbox.path("../names")).run().exits('S' as i32);
}

#[test]
fn the_readme_opens_with_cpp_that_prints_what_its_comments_say() {
    let readme = read("README.md");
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
