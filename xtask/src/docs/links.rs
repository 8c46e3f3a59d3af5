//! Checks the links of the finished book, whose anchors mdBook has chosen.

use super::{files_in, read};
use anyhow::{Result, ensure};
use camino::Utf8Path;

pub fn check(book: &Utf8Path) -> Result<()> {
    let mut broken = String::new();
    for page in files_in(book)? {
        if page.extension() != Some("html") || page.starts_with(book.join("api")) {
            continue;
        }
        let html = read(&page)?;
        let Some((_, content)) = html.split_once("<main>") else { continue };
        let starts = ["<a href=\"", "<img src=\""].map(|start| content.split(start).skip(1));
        for link in starts.into_iter().flatten().filter_map(|rest| rest.split('"').next()) {
            if !link.contains("://") && !has_target(&page, link)? {
                broken += &format!("\n  {}: {link}", page.strip_prefix(book)?.with_extension("md"));
            }
        }
    }
    ensure!(broken.is_empty(), "these links are broken:{broken}");
    Ok(())
}

fn has_target(page: &Utf8Path, link: &str) -> Result<bool> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let id = format!(" id=\"{anchor}\"");
    Ok(target.is_file() && (anchor.is_empty() || read(&target)?.contains(&id)))
}
