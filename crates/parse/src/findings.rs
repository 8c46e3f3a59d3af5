//! What a parse finds, and how the findings of several parses join.

use crate::read::Want;
use camino::Utf8PathBuf;
use mirrorc_model::parsed::{ClangError, Declarations, ParsedHeader, TypeForm};
use mirrorc_scan::Digest;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A file that the preprocessor entered for the first time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entered {
    /// As it was supplied, or else as clang opened it.
    pub path: Utf8PathBuf,
    pub step: usize,
    /// The offset, in the text of that step, of the include that led to it.
    pub offset: usize,
    /// Unless it was supplied, and until the caller has compared it with the disk.
    pub seen: Option<Seen>,
}

/// Which version of a file clang read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Seen {
    /// When it was modified, in whole seconds since 1970.
    pub time: i64,
    /// Only for the newest files, which may change again within that second.
    pub digest: Option<Digest>,
}

/// What some consecutive steps hold.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    pub declarations: Declarations,
    pub entered: Vec<Entered>,
    /// A pragma may have popped a state that nothing in this parse had pushed.
    pub pops_an_empty_stack: bool,
    /// Records that are read at the end of the unit, since what follows may complete them. Those
    /// of earlier steps are among them.
    pub(crate) wanted: Vec<Want>,
    /// The next value of `__COUNTER__`, where they were saved.
    pub(crate) counter: usize,
}

/// What later steps must know of earlier ones.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EarlierSteps {
    pub(crate) steps: Vec<(Utf8PathBuf, usize)>,
    pub(crate) inactive: Vec<(Utf8PathBuf, Vec<Range<usize>>)>,
    pub(crate) errors: Vec<ClangError>,
    pub(crate) templates: Vec<String>,
    pub(crate) wanted: Vec<Want>,
    pub(crate) counter: usize,
    /// How many parses they took.
    pub(crate) parses: usize,
}

impl EarlierSteps {
    /// Adds the steps that follow those it has.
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
    /// Adds the steps that follow those it has.
    pub fn append(&mut self, later: Self) {
        self.declarations.append(later.declarations);
        self.entered.extend(later.entered);
        self.pops_an_empty_stack |= later.pops_an_empty_stack;
        (self.wanted, self.counter) = (later.wanted, later.counter);
    }
}
