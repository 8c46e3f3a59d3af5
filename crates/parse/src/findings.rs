//! What a parse finds, and how the findings of several parses join.

use crate::read::Want;
use camino::Utf8PathBuf;
use mirrorc_model::parsed::{ClangError, Declarations, ParsedHeader, TypeForm};
use mirrorc_scan::Digest;
use rustc_hash::FxHashSet;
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
    /// If it was supplied.
    pub names: Names,
}

/// What a file declares at namespace scope.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Names {
    /// Once for each declaration, until the caller has dropped those that it knows already.
    pub declared: Vec<String>,
    /// The classes that it defines, and that a file which was not supplied declares first.
    pub known_outside: Vec<String>,
    /// Those of `declared` that are functions, until the caller has looked at them.
    pub functions: Vec<String>,
    /// It declares something that code can use without its name, such as an operator.
    pub has_nameless: bool,
}

impl PartialEq for Entered {
    fn eq(&self, other: &Self) -> bool {
        (self.path.as_str(), self.step, self.offset, &self.names)
            == (other.path.as_str(), other.step, other.offset, &other.names)
    }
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
    /// Records that are read at the end of the unit, since what follows may complete them. Those
    /// of earlier steps are among them.
    pub(crate) wanted: Vec<Want>,
    /// The next value of `__COUNTER__`, where they were saved.
    pub(crate) counter: usize,
}

/// What later steps must know of earlier ones.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Context {
    pub(crate) steps: Vec<(Utf8PathBuf, usize)>,
    pub(crate) inactive: Vec<(Utf8PathBuf, Vec<Range<usize>>)>,
    pub(crate) errors: Vec<ClangError>,
    pub(crate) templates: Vec<String>,
    pub(crate) wanted: Vec<Want>,
    pub(crate) counter: usize,
    /// How many parses they took.
    pub(crate) parses: usize,
}

impl Context {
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

    /// Takes what has been read in the steps before `end` from findings that are newer than its own,
    /// and may go further.
    pub fn read_as(&mut self, findings: &Findings, end: usize) {
        let earlier = findings.entered.iter().take_while(|file| file.step < end);
        let earlier: FxHashSet<_> = earlier.map(|file| file.path.as_str()).collect();
        let headers = findings.declarations.headers.iter();
        self.templates =
            templates(headers.filter(|header| earlier.contains(header.path.as_str()))).collect();
        self.wanted = findings.wanted.iter().filter(|want| want.step < end).cloned().collect();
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
        (self.wanted, self.counter) = (later.wanted, later.counter);
    }

    /// The C++ spellings of what is read at the end of the unit.
    pub fn wanted(&self) -> impl Iterator<Item = &str> {
        self.wanted.iter().map(|want| want.key.spelling.as_str())
    }

    /// Whether the steps before `end` want the same in both.
    pub fn wants_the_same(&self, other: &Self, end: usize) -> bool {
        let [own, others] = [self, other].map(|findings| {
            let wanted = findings.wanted.iter().filter(|want| want.step < end);
            wanted.map(|want| (&want.key, want.step)).collect::<FxHashSet<_>>()
        });
        own == others
    }

    /// Those that are the first to want a record, or that mark a template.
    pub fn steps_that_bear_on_wants(&self) -> impl Iterator<Item = usize> {
        let headers = self.declarations.headers.iter();
        let marking = headers.filter(|&header| templates([header].into_iter()).next().is_some());
        let marking: FxHashSet<_> = marking.map(|header| header.path.as_str()).collect();
        let entered = self.entered.iter().filter(move |it| marking.contains(it.path.as_str()));
        entered.map(|file| file.step).chain(self.wanted.iter().map(|want| want.step))
    }

    /// Whether the steps of a partial parse have used `__COUNTER__`.
    pub fn has_counted(&self, before: &Context) -> bool {
        self.counter != before.counter
    }

    /// Puts `new` in the place of the steps from `start` to the end of the unit.
    pub fn replace_end(&mut self, start: usize, mut new: Self) {
        let kept = self.entered.iter().take_while(|file| file.step < start);
        let kept: FxHashSet<_> = kept.map(|file| file.path.as_str()).collect();
        let Declarations { headers, records, .. } = &mut self.declarations;
        let headers = headers.iter().filter(|header| kept.contains(header.path.as_str()));
        let types = headers.flat_map(|header| &header.types).filter(|ty| !ty.is_alias);
        let defined: FxHashSet<_> = types.map(|marked| marked.qualified.as_str()).collect();
        let wanted = self.wanted.iter().map(|want| &want.key);
        let wanted: FxHashSet<_> = wanted.filter(|it| !defined.contains(&*it.spelling)).collect();
        records.retain(|record| !wanted.contains(&record.key));
        self.wanted = std::mem::take(&mut new.wanted);
        self.replace(&|step| step >= start, new);
    }

    /// Puts `new` in the place of the steps that have been read again.
    pub fn replace(&mut self, is_read: &dyn Fn(usize) -> bool, mut new: Self) {
        new.entered.retain(|file| is_read(file.step));
        new.declarations.errors.retain(|error| is_read(error.step));
        let Declarations { headers, records, shapes, errors } = &mut self.declarations;
        let replaced: Vec<_> = self.entered.extract_if(.., |file| is_read(file.step)).collect();
        let replaced: FxHashSet<_> = replaced.iter().map(|file| file.path.as_str()).collect();
        headers.retain(|header| !replaced.contains(header.path.as_str()));
        errors.retain(|error| !is_read(error.step));

        // Steps share records and shapes, so an old one goes only when there is a new one.
        let renewed: FxHashSet<_> = new.declarations.records.iter().map(|it| &it.key).collect();
        records.retain(|record| !renewed.contains(&record.key));
        let renewed: FxHashSet<_> = new.declarations.shapes.iter().map(|it| &it.0).collect();
        shapes.retain(|(spelling, _)| !renewed.contains(spelling));

        self.declarations.append(new.declarations);
        self.entered.extend(new.entered);
        self.entered.sort_by_key(|file| file.step);
    }
}
