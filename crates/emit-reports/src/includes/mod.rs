//! The include report: which header includes which, and what that costs. Its JSON is a direct
//! serialization of these types.

mod html;
mod table;

use pathfinding::prelude::bfs;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct IncludeReport {
    /// The fan-in, in percent, from which a header is a candidate for the precompiled header.
    pub threshold: f64,
    /// How many entries at the start of `headers` belong to a module.
    pub project_headers: usize,
    pub headers: Vec<IncludedFile>,
    /// One cycle for each group of headers that include one another.
    pub cycles: Vec<Vec<ChainLink>>,
    pub missing: Vec<MissingInclude>,
}

#[derive(Debug, Default, Serialize)]
pub struct IncludedFile {
    /// The path, which is relative to the project's root if the file is below that.
    pub path: String,
    pub module: Option<String>,
    /// Its spelling in an `#include` of the project, with the quotes or brackets.
    pub written: Option<String>,
    pub size: Size,
    /// The size of this file and of all that it includes, with each file counted once.
    pub weight: Size,
    /// How many headers of the project include it directly.
    pub included_by: usize,
    /// How many headers of the project include it, directly or indirectly.
    pub fan_in: usize,
    pub fan_in_percent: f64,
    pub candidate: bool,
    pub includes: Vec<IncludeSite>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Size {
    pub files: usize,
    pub lines: usize,
    pub bytes: usize,
}

#[derive(Debug, Serialize)]
pub struct IncludeSite {
    /// An index into [`IncludeReport::headers`].
    pub header: usize,
    pub line: usize,
}

/// One `#include` in a chain of includes.
#[derive(Debug, Serialize)]
pub struct ChainLink {
    pub file: String,
    pub line: usize,
    pub includes: String,
}

/// An include, in a header of the project, whose file was not found.
#[derive(Debug, Serialize)]
pub struct MissingInclude {
    pub from: usize,
    pub line: usize,
    pub written: String,
}

impl std::iter::Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), |a, b| Self {
            files: a.files + b.files,
            lines: a.lines + b.lines,
            bytes: a.bytes + b.bytes,
        })
    }
}

impl IncludedFile {
    /// Returns the name to show: `<name>` for an outside header that is included that way, or else
    /// its path.
    pub fn label(&self) -> &str {
        let outside = self.written.as_ref().filter(|_| self.module.is_none());
        outside.filter(|written| written.starts_with('<')).unwrap_or(&self.path)
    }
}

impl IncludeReport {
    /// Returns the shortest chain of at least one include. From a header to itself, that is a
    /// cycle.
    pub fn chain(&self, from: usize, to: usize) -> Option<Vec<ChainLink>> {
        let header = |at: &Option<usize>| &self.headers[at.unwrap_or(from)];
        let next = |at: &_| header(at).includes.iter().map(|directive| Some(directive.header));
        let way = bfs(&None, next, |at| *at == Some(to))?;
        let links = way.windows(2).map(|pair| {
            let file = header(&pair[0]);
            let line = file.includes.iter().find(|next| Some(next.header) == pair[1])?.line;
            Some(ChainLink {
                file: file.path.clone(),
                line,
                includes: header(&pair[1]).path.clone(),
            })
        });
        links.collect()
    }

    /// Returns the headers that match `name`, which is a path, the end of one, or an include as it
    /// is written.
    pub fn named(&self, name: &str) -> Vec<usize> {
        let name = name.trim_matches(['<', '>', '"']).replace('\\', "/");
        let (angled, ending) = (format!("<{name}>"), format!("/{name}"));
        let tests: [&dyn Fn(&IncludedFile) -> bool; 3] = [
            &|node| node.path == name || node.label() == angled,
            &|node| node.module.is_some() && node.path.ends_with(&ending),
            &|node| node.path.ends_with(&ending),
        ];
        let ids = 0..self.headers.len();
        let mut found = tests.iter().map(|test| ids.clone().filter(|&id| test(&self.headers[id])));
        found.find(|ids| ids.clone().next().is_some()).into_iter().flatten().collect()
    }
}
