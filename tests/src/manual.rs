//! Follows the listings of a page as a reader would.

use crate::{Run, Runnable, Sandbox, Tree, executable, repository};
use std::{env, fs, path::PathBuf};

/// Reads a file of the repository.
pub fn read(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// Returns the name and the text of each page in `docs/` that no tool generates.
pub fn written_pages() -> Vec<(String, String)> {
    let docs = Tree::of(&repository().join("docs"));
    let names = docs.files().map(|(name, _)| name).filter(|name| name.ends_with(".md"));
    let pages = names.map(|name| (name.to_owned(), read(&format!("docs/{name}"))));
    pages.filter(|(_, text)| !text.starts_with("<!-- Written by")).collect()
}

/// A fenced block of a page. The first line of a file's listing is a comment with the file's path.
pub struct Listing<'a> {
    pub language: &'a str,
    pub text: &'a str,
}

pub fn listings(page: &str) -> impl Iterator<Item = Listing<'_>> {
    page.split("```").skip(1).step_by(2).map(|block| {
        let (language, text) = block.split_once('\n').unwrap();
        Listing { language, text }
    })
}

impl<'a> Listing<'a> {
    fn path(&self) -> Option<&'a str> {
        self.text.lines().next()?.split(' ').nth(1)
    }

    fn body(&self) -> &'a str {
        self.text.split_once('\n').unwrap().1
    }

    /// The file that the listing quotes, if it names one in the folders that the tests build.
    pub fn quoted_file(&self) -> Option<&'a str> {
        let folders = ["examples/", "tests/", "packs/", "crates/driver/starter/"];
        self.path().filter(|path| folders.iter().any(|folder| path.starts_with(folder)))
    }

    /// Whether `file` has these lines in this order, whatever their indentation. A comment of three
    /// dots stands for lines that are left out.
    pub fn is_part_of(&self, file: &str) -> bool {
        let file: Vec<_> = file.lines().map(str::trim).collect();
        let quoted: Vec<_> = self.body().lines().map(str::trim).collect();
        let mut rest = file.as_slice();
        for part in quoted.split(|line| ["// ...", "-- ...", "# ..."].contains(line)) {
            if part.is_empty() {
                continue;
            }
            let Some(start) = rest.windows(part.len()).position(|lines| lines == part) else {
                return false;
            };
            rest = &rest[start + part.len()..];
        }
        true
    }
}

impl Sandbox {
    /// Writes the files that listings name in their first line, applies diffs, and then runs the
    /// last listing of commands, or else `mirrorc generate`.
    pub fn play(&self, section: &str) -> Run {
        let mut script = "mirrorc generate";
        for listing in listings(section).filter(|listing| listing.quoted_file().is_none()) {
            let (path, rest) = (|| listing.path().unwrap(), listing.body());
            let without = |sign| -> String {
                let lines = rest.split_inclusive('\n').filter(|line| !line.starts_with(sign));
                lines.map(|line| &line[1..]).collect()
            };
            match listing.language {
                "sh" => script = listing.text,
                "diff" => _ = self.edit(path(), &without('+'), &without('-')),
                _ => _ = self.write(path(), rest),
            }
        }
        let bin = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(executable(), bin.path().join("mirrorc")).unwrap();
        let own = [bin.path().to_owned()]
            .into_iter()
            .chain(env::var_os("DOTNET_ROOT").map(PathBuf::from));
        let path = env::var_os("PATH").unwrap();
        let mut shell = self.command_with_dotnet("sh");
        shell.env("PATH", env::join_paths(own.chain(env::split_paths(&path))).unwrap());
        shell.args(["-ec", script]).run()
    }
}
