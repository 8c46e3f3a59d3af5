//! What includes what, and what that costs. Its JSON is these types as they are.

mod html;
mod table;

use pathfinding::prelude::bfs;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct IncludeReport {
    /// The fan-in, in percent, from which a header is a candidate for the precompiled header.
    pub threshold: f64,
    /// How many of `headers`, from the first on, belong to a module.
    pub project_headers: usize,
    pub headers: Vec<IncludedFile>,
    /// One for each group of headers that include one another.
    pub cycles: Vec<Vec<ChainLink>>,
    pub missing: Vec<MissingInclude>,
}

#[derive(Debug, Default, Serialize)]
pub struct IncludedFile {
    /// Relative to the project's root, if it lies below that.
    pub path: String,
    pub module: Option<String>,
    /// How a header of the project includes it, with the quotes or brackets.
    pub written: Option<String>,
    pub size: Size,
    /// Its size and that of all it leads to, each file once.
    pub weight: Size,
    /// How many headers of the project name it.
    pub included_by: usize,
    /// How many headers of the project lead to it.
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

/// One step of a chain of includes.
#[derive(Debug, Serialize)]
pub struct ChainLink {
    pub file: String,
    pub line: usize,
    pub includes: String,
}

/// An include in a header of the project that leads to no file.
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
    /// The shortest name that people know it by.
    pub fn label(&self) -> &str {
        let outside = self.written.as_ref().filter(|_| self.module.is_none());
        outside.filter(|written| written.starts_with('<')).unwrap_or(&self.path)
    }
}

impl IncludeReport {
    /// The shortest chain of at least one include, so from a header to itself it is a cycle.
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

    /// The headers that `name` can mean: a path, the end of one, or an include as it is written.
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
