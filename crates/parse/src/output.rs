//! The output of a parse, and how the outputs of consecutive parses are joined.

use crate::read::DeferredRecord;
use camino::Utf8PathBuf;
use mirrorc_model::parsed::{ClangError, Declarations, ParsedHeader, TypeForm};
use mirrorc_scan::Digest;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A file that the preprocessor entered for the first time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EnteredFile {
    /// The path of the in-memory file, or else the path by which clang opened the file.
    pub path: Utf8PathBuf,
    pub section: usize,
    /// The offset of the outermost include, in the text of that section.
    pub offset: usize,
    /// The version that clang read from disk. It is `None` for an in-memory file, and the caller
    /// clears it after comparing it with the disk.
    pub seen: Option<FileVersion>,
}

/// The version of a file that clang read.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FileVersion {
    /// The modification time, in whole seconds since 1970.
    pub time: i64,
    /// The digest of the content. Only the newest files have one, since they may change again
    /// within the same second.
    pub digest: Option<Digest>,
}

/// The result of parsing some consecutive sections.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ParseOutput {
    pub declarations: Declarations,
    pub entered: Vec<EnteredFile>,
    /// A pragma may have popped a state that nothing in this parse had pushed.
    pub pops_an_empty_stack: bool,
    /// The records to read at the end of the translation unit, since later code may complete them.
    /// The list includes those of earlier sections.
    pub(crate) deferred: Vec<DeferredRecord>,
    /// The next value of `__COUNTER__` at the end of the precompiled header.
    pub(crate) counter: usize,
}

/// The context that a parse needs from the sections in its precompiled header.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct EarlierSections {
    pub(crate) sections: Vec<(Utf8PathBuf, usize)>,
    pub(crate) inactive: Vec<(Utf8PathBuf, Vec<Range<usize>>)>,
    pub(crate) errors: Vec<ClangError>,
    pub(crate) templates: Vec<String>,
    pub(crate) deferred: Vec<DeferredRecord>,
    pub(crate) counter: usize,
    /// The number of parses that those sections took.
    pub(crate) parses: usize,
}

impl EarlierSections {
    /// Appends the output of the next sections.
    pub fn extend(&mut self, output: &ParseOutput) {
        let Declarations { headers, errors, .. } = &output.declarations;
        self.sections.extend(output.entered.iter().map(|file| (file.path.clone(), file.section)));
        self.inactive.extend(headers.iter().map(|h| (h.path.clone(), h.inactive.clone())));
        self.errors.extend_from_slice(errors);
        self.templates.extend(templates(headers.iter()));
        self.deferred.clone_from(&output.deferred);
        self.counter = output.counter;
        self.parses += 1;
    }
}

fn templates<'a>(headers: impl Iterator<Item = &'a ParsedHeader>) -> impl Iterator<Item = String> {
    let types = headers.flat_map(|header| &header.types);
    types
        .filter(|marked| matches!(marked.form, TypeForm::Template))
        .map(|marked| marked.qualified.clone())
}

impl ParseOutput {
    /// Appends the output of the next sections.
    pub fn append(&mut self, later: Self) {
        self.declarations.append(later.declarations);
        self.entered.extend(later.entered);
        self.pops_an_empty_stack |= later.pops_an_empty_stack;
        (self.deferred, self.counter) = (later.deferred, later.counter);
    }
}
