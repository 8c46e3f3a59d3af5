//! Keeps the path, the text and the section of each file in a translation unit.

use super::{MainFile, tokens::TokenizedFile};
use crate::clang::{ClangFile, Cursor, FileLocation, TranslationUnit};
use crate::{EarlierSections, EnteredFile, FileVersion, InMemoryFile};
use camino::{Utf8Path, Utf8PathBuf};
use clang_sys::{CXCursor_EnumConstantDecl, CXCursor_VarDecl};
use mirrorc_diagnostics::Span;
use mirrorc_scan::{Lexer, TokenKind, digest, directive_keyword};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

/// The files of one translation unit.
pub struct FileTable<'u> {
    pub unit: &'u TranslationUnit,
    supplied_by_path: FxHashMap<&'u str, &'u InMemoryFile<'u>>,
    /// The in-memory files by their identity on disk, since an include may spell a path
    /// differently.
    supplied_by_identity: FxHashMap<[u64; 2], &'u InMemoryFile<'u>>,
    sections: FxHashMap<String, usize>,
    inactive: FxHashMap<&'u str, &'u [Range<usize>]>,
    /// The in-memory files that have been entered, with their text.
    entered_headers: Vec<(&'u Utf8Path, &'u [u8])>,
    supplied: &'u [InMemoryFile<'u>],
    known: RefCell<FxHashMap<ClangFile<'u>, Rc<FileInfo<'u>>>>,
}

pub struct FileInfo<'u> {
    pub path: Utf8PathBuf,
    pub supplied: Option<&'u InMemoryFile<'u>>,
    handle: ClangFile<'u>,
    source: OnceCell<Rc<TokenizedFile<'u>>>,
}

impl FileInfo<'_> {
    pub fn is_marked(&self) -> bool {
        self.supplied.is_some_and(|supplied| supplied.marked)
    }
}

impl<'u> FileTable<'u> {
    pub fn new(
        unit: &'u TranslationUnit,
        supplied: &'u [InMemoryFile<'u>],
        context: &'u EarlierSections,
    ) -> Self {
        let identity =
            |file: &'u InMemoryFile| Some((unit.file(file.path.as_str())?.identity()?, file));
        let inactive = context.inactive.iter().map(|(path, ranges)| (path.as_str(), &ranges[..]));
        Self {
            unit,
            supplied_by_path: supplied.iter().map(|file| (file.path.as_str(), file)).collect(),
            supplied_by_identity: supplied.iter().filter_map(identity).collect(),
            sections: context
                .sections
                .iter()
                .map(|(path, section)| (path.to_string(), *section))
                .collect(),
            inactive: inactive.collect(),
            entered_headers: Vec::new(),
            supplied,
            known: RefCell::default(),
        }
    }

    /// Records the section in which each file is first entered, and returns the files that are new.
    pub fn enter(&mut self, main: &MainFile) -> Vec<EnteredFile> {
        /// How many of the newest files get a digest. Getting a file's text searches the whole
        /// translation unit.
        const NEWEST: usize = 16;
        let (mut entered, mut from_disk) = (Vec::new(), Vec::new());
        for (file, outermost) in self.unit.inclusions() {
            let FileInfo { path, supplied, .. } = &*self.get(file);
            if !self.sections.contains_key(path.as_str()) {
                let in_main = outermost.filter(|it| self.get(it.file).path == main.path);
                let (section, offset) = main.section_at(in_main.map_or(0, |it| it.offset));
                self.sections.insert(path.to_string(), section);
                let seen =
                    supplied.is_none().then(|| FileVersion { time: file.time(), digest: None });
                from_disk.extend(seen.map(|seen| (seen.time, entered.len(), file)));
                entered.push(EnteredFile { path: path.clone(), section, offset, seen });
            }
        }
        from_disk.sort_unstable_by_key(|&(time, index, _)| (time, index));
        for &(time, index, file) in from_disk.iter().rev().take(NEWEST) {
            entered[index].seen =
                Some(FileVersion { time, digest: Some(digest(self.unit.contents(file))) });
        }
        let supplied =
            self.supplied.iter().filter(|file| self.sections.contains_key(file.path.as_str()));
        self.entered_headers = supplied.map(|file| (&*file.path, file.text)).collect();
        entered
    }

    pub fn get(&self, handle: ClangFile<'u>) -> Rc<FileInfo<'u>> {
        let describe = || {
            let name = handle.name();
            let by_identity = || self.supplied_by_identity.get(&handle.identity()?);
            let supplied = self.supplied_by_path.get(name.as_str()).or_else(by_identity).copied();
            let path = supplied.map_or_else(|| name.into(), |file| file.path.clone());
            Rc::new(FileInfo { path, supplied, handle, source: OnceCell::new() })
        };
        self.known.borrow_mut().entry(handle).or_insert_with(describe).clone()
    }

    pub fn section(&self, path: &Utf8Path) -> usize {
        self.sections.get(path.as_str()).copied().unwrap_or(0)
    }

    pub fn text(&self, file: &FileInfo<'u>) -> &'u [u8] {
        file.supplied.map_or_else(|| self.unit.contents(file.handle), |supplied| supplied.text)
    }

    /// Returns a file's tokens. Skipped branches are left out only in a marked header, because a
    /// precompiled header of other files does not record them.
    pub fn source(&self, file: &FileInfo<'u>) -> Rc<TokenizedFile<'u>> {
        let read = || {
            let text = self.text(file);
            let inactive = match self.inactive.get(file.path.as_str()) {
                Some(known) => known.to_vec(),
                None if file.is_marked() && has_branches(text) => self.unit.skipped(file.handle),
                None => Vec::new(),
            };
            let names = file.supplied.filter(|it| it.marked).map(|it| &it.names);
            Rc::new(TokenizedFile::new(file.path.clone(), text, inactive, names))
        };
        file.source.get_or_init(read).clone()
    }

    /// Returns the file that contains a declaration's name, and the name's offset.
    pub fn source_of(&self, cursor: Cursor<'u>) -> Option<(Rc<TokenizedFile<'u>>, usize)> {
        let location = cursor.location()?;
        Some((self.source(&self.get(location.file)), location.offset))
    }

    /// Returns the constants and aliases with this name, in any scope, in the project's headers and
    /// in `others`. libclang cannot look a name up, so this searches their text.
    pub fn declarations_named<'p>(
        &self,
        name: &[u8],
        others: impl Iterator<Item = &'p Utf8Path>,
    ) -> Vec<Cursor<'u>> {
        let others = others.filter(|path| !self.supplied_by_path.contains_key(path.as_str()));
        let others = others
            .filter_map(|path| Some((path, self.unit.contents(self.unit.file(path.as_str())?))));
        let others: Vec<_> = others.collect();
        let finder = memchr::memmem::Finder::new(name);
        let mut found = Vec::new();
        for &(path, text) in self.entered_headers.iter().chain(&others) {
            let declares = |&at: &usize| {
                let after = text[at + name.len()..].trim_ascii_start();
                matches!(after, [b'=', b' ' | b'0'..=b'9' | b'\r' | b'\n' | b'(' | b'A'.., ..] | [b';' | b'{' | b'[', ..])
                    && text[..at].last().is_some_and(|byte| b" \t\r\n*&,{>".contains(byte))
            };
            let locations = finder.find_iter(text).filter(declares);
            let locations = locations.filter_map(|offset| {
                Some(FileLocation { file: self.unit.file(path.as_str())?, offset })
            });
            let is_named = |cursor: &Cursor| {
                (cursor.is_alias()
                    || [CXCursor_VarDecl, CXCursor_EnumConstantDecl].contains(&cursor.kind()))
                    && cursor.name().as_bytes() == name
            };
            found.extend(locations.map(|location| self.unit.cursor_at(location)).filter(is_named));
        }
        found
    }

    /// Returns the span of the token at a location.
    pub fn span(&self, location: FileLocation<'u>) -> Span {
        let file = self.get(location.file);
        let text = self.text(&file);
        let token = Lexer::within(text, location.offset..text.len()).next();
        let token = token.filter(|token| token.start == location.offset);
        Span::new(&file.path, location.offset..token.map_or(location.offset, |token| token.end))
    }
}

/// Returns whether a text has an `#if`. Most headers have none, and asking clang for the skipped
/// ranges searches the whole translation unit.
fn has_branches(text: &[u8]) -> bool {
    let mut directives = Lexer::new(text).filter(|token| token.kind == TokenKind::Directive);
    directives.any(|line| directive_keyword(line, text).starts_with(b"if"))
}
