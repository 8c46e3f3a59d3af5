//! The output of a parse, and how the outputs of consecutive parses are joined.

use crate::read::Want;
use camino::Utf8PathBuf;
use mirrorc_model::parsed::{ClangError, Declarations, ParsedHeader, TypeForm};
use mirrorc_scan::Digest;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A file that the preprocessor entered for the first time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entered {
    /// The path of the in-memory file, or else the path by which clang opened the file.
    pub path: Utf8PathBuf,
    pub step: usize,
    /// The offset of the outermost include, in the text of that section.
    pub offset: usize,
    /// The version that clang read from disk. It is `None` for an in-memory file, and the caller
    /// clears it after comparing it with the disk.
    pub seen: Option<Seen>,
}

/// The version of a file that clang read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Seen {
    /// The modification time, in whole seconds since 1970.
    pub time: i64,
    /// The digest of the content. Only the newest files have one, since they may change again
    /// within the same second.
    pub digest: Option<Digest>,
}

/// The result of parsing some consecutive sections.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    pub declarations: Declarations,
    pub entered: Vec<Entered>,
    /// A pragma may have popped a state that nothing in this parse had pushed.
    pub pops_an_empty_stack: bool,
    /// The records to read at the end of the translation unit, since later code may complete them.
    /// The list includes those of earlier sections.
    pub(crate) wanted: Vec<Want>,
    /// The next value of `__COUNTER__` at the end of the precompiled header.
    pub(crate) counter: usize,
}

/// The context that a parse needs from the sections in its precompiled header.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EarlierSteps {
    pub(crate) steps: Vec<(Utf8PathBuf, usize)>,
    pub(crate) inactive: Vec<(Utf8PathBuf, Vec<Range<usize>>)>,
    pub(crate) errors: Vec<ClangError>,
    pub(crate) templates: Vec<String>,
    pub(crate) wanted: Vec<Want>,
    pub(crate) counter: usize,
    /// The number of parses that those sections took.
    pub(crate) parses: usize,
}

impl EarlierSteps {
    /// Appends the output of the next sections.
    pub fn extend(&mut self, findings: &Findings) {
        let Declarations { headers, errors, .. } = &findings.declarations;
        self.steps.extend(findings.entered.iter().map(|file| (file.path.clone(), file.step)));
        self.inactive.extend(headers.iter().map(|h| (h.path.clone(), h.inactive.clone())));
        self.errors.extend_from_slice(errors);
        self.templates.extend(templates(headers.iter()));
        self.wanted.clone_from(&findings.wanted);
        self.counter = findings.counter;
        self.parses += 1;
    }
}

fn templates<'a>(headers: impl Iterator<Item = &'a ParsedHeader>) -> impl Iterator<Item = String> {
    let types = headers.flat_map(|header| &header.types);
    types
        .filter(|marked| matches!(marked.form, TypeForm::Template))
        .map(|marked| marked.qualified.clone())
}

impl Findings {
    /// Appends the output of the next sections.
    pub fn append(&mut self, later: Self) {
        self.declarations.append(later.declarations);
        self.entered.extend(later.entered);
        self.pops_an_empty_stack |= later.pops_an_empty_stack;
        (self.wanted, self.counter) = (later.wanted, later.counter);
    }
}
