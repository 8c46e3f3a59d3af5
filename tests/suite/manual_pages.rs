//! The manual's pages are linked and short, and its chart shows its figures.

use mirrorc_tests::manual::{read, written_pages};
use mirrorc_tests::{Tree, is_updating, repository};
use std::fs;

/// Returns the anchor that GitHub makes of a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().chars();
    kept.filter(|&c| c.is_alphanumeric() || " -_".contains(c))
        .collect::<String>()
        .to_lowercase()
        .replace(' ', "-")
}

#[test]
fn the_summary_lists_every_page_and_no_link_is_broken() {
    let (docs, summary) = (Tree::of(&repository().join("docs")), read("docs/SUMMARY.md"));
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
        let (path, text) = (repository().join(&name), read(&name));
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

#[test]
fn the_manual_has_at_most_30_000_words_outside_the_generated_reference() {
    // Listings count too. The bars of a table and other lone punctuation do not.
    let is_word = |word: &&str| word.chars().any(char::is_alphanumeric);
    let pages = written_pages();
    let words = pages.iter().flat_map(|(_, page)| page.split_whitespace()).filter(is_word).count();
    assert!(
        words <= 30_000,
        "it has {words}: say each thing once, and document a name where it is declared"
    );
}

#[test]
fn the_first_chart_of_the_benchmarks_shows_the_first_table() {
    let page = read("docs/benchmarks.md");
    let table = page.lines().skip_while(|line| !line.starts_with('|'));
    let mut bars = vec![("the best peer".to_owned(), 1.0)];
    for row in table.take_while(|line| line.starts_with('|')).skip(2) {
        let label = row.split(['[', ']']).nth(1).unwrap();
        let speed: f64 = row.rsplit('|').nth(1).unwrap().trim().parse().unwrap();
        bars.push((label.to_owned(), 1.0 / speed));
    }
    let chart = mirrorc_bench::chart::svg("Time, as a multiple of the best peer's", &bars);
    if is_updating() {
        fs::write(repository().join("docs/images/summary.svg"), &chart).unwrap();
    }
    assert!(read("docs/images/summary.svg") == chart, "run this with INSTA_UPDATE=always");
}
