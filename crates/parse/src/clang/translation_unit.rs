use super::{Cursor, call, string};
use clang_sys::*;
use std::ffi::{CString, c_int, c_uint};
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::null_mut;

/// A parsed translation unit.
pub struct TranslationUnit {
    index: CXIndex,
    raw: CXTranslationUnit,
}

pub struct ParseOptions<'a> {
    pub main: &'a str,
    pub arguments: &'a [String],
    /// The path and text of each file that clang reads from memory.
    pub files: Vec<(&'a str, &'a [u8])>,
    pub preprocessing_record: bool,
    /// The root's children include the declarations of a precompiled header.
    pub shows_precompiled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClangFile<'u>(CXFile, PhantomData<&'u TranslationUnit>);

/// A position in a file. For something that a macro produced, it is where the macro is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileLocation<'u> {
    pub file: ClangFile<'u>,
    pub offset: usize,
}

/// An error that libclang reported, with its notes.
pub struct ClangDiagnostic<'u> {
    pub location: Option<FileLocation<'u>>,
    pub message: String,
    pub category: String,
    pub notes: Vec<(Option<FileLocation<'u>>, String)>,
    raw_location: CXSourceLocation,
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

impl TranslationUnit {
    /// Parses the main file, or returns libclang's error code. It skips function bodies, and does
    /// not instantiate templates at the end, so the text is always read as a prefix of a longer
    /// one.
    pub fn parse(options: &ParseOptions) -> Result<Self, c_int> {
        let arguments: Vec<_> = options.arguments.iter().map(|text| c_string(text)).collect();
        let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        let names: Vec<_> = options.files.iter().map(|(path, _)| c_string(path)).collect();
        let unsaved = names.iter().zip(&options.files).map(|(name, (_, text))| CXUnsavedFile {
            Filename: name.as_ptr(),
            Contents: text.as_ptr().cast(),
            Length: text.len() as _,
        });
        let mut unsaved: Vec<_> = unsaved.collect();
        let mut flags = CXTranslationUnit_Incomplete
            | CXTranslationUnit_SkipFunctionBodies
            | CXTranslationUnit_KeepGoing
            | CXTranslationUnit_ForSerialization;
        if options.preprocessing_record {
            flags |= CXTranslationUnit_DetailedPreprocessingRecord;
        }
        let main = c_string(options.main);
        let index = call!(clang_createIndex((!options.shows_precompiled).into(), 0));
        let mut unit = Self { index, raw: null_mut() };
        // SAFETY: each pointer points to as many live elements as its count says.
        let code = unsafe {
            clang_parseTranslationUnit2(
                unit.index,
                main.as_ptr(),
                pointers.as_ptr(),
                pointers.len() as c_int,
                unsaved.as_mut_ptr(),
                unsaved.len() as c_uint,
                flags,
                &raw mut unit.raw,
            )
        };
        if code == CXError_Success { Ok(unit) } else { Err(code) }
    }

    pub fn save(&self, path: &str) -> bool {
        let path = c_string(path);
        call!(clang_saveTranslationUnit(self.raw, path.as_ptr(), 0)) == CXSaveError_None
    }

    pub fn root(&self) -> Cursor<'_> {
        Cursor::new(call!(clang_getTranslationUnitCursor(self.raw)))
    }

    pub fn file(&self, path: &str) -> Option<ClangFile<'_>> {
        let path = c_string(path);
        ClangFile::new(call!(clang_getFile(self.raw, path.as_ptr())))
    }

    pub fn contents<'u>(&'u self, file: ClangFile<'u>) -> &'u [u8] {
        let mut size = 0;
        let text = call!(clang_getFileContents(self.raw, file.0, &raw mut size));
        if text.is_null() {
            return &[];
        }
        // SAFETY: the translation unit owns these `size` bytes.
        unsafe { std::slice::from_raw_parts(text.cast(), size) }
    }

    /// Returns the innermost cursor at a location.
    pub fn cursor_at<'u>(&'u self, location: FileLocation<'u>) -> Cursor<'u> {
        let raw_location =
            call!(clang_getLocationForOffset(self.raw, location.file.0, location.offset as _));
        Cursor::new(call!(clang_getCursor(self.raw, raw_location)))
    }

    /// Returns the ranges that the preprocessor skipped when it first entered the file.
    pub fn skipped<'u>(&'u self, file: ClangFile<'u>) -> Vec<Range<usize>> {
        let list = call!(clang_getSkippedRanges(self.raw, file.0));
        // SAFETY: the list is never null, has `count` ranges, and is read before it is freed.
        let ranges = unsafe { (0..(*list).count as usize).map(|index| *(*list).ranges.add(index)) };
        let ranges = ranges.filter_map(offsets).collect();
        call!(clang_disposeSourceRangeList(list));
        ranges
    }

    /// Returns each inclusion of a file, with the outermost `#include` that caused it, or `None` if
    /// a flag did. Inclusions inside a precompiled header are left out.
    pub fn inclusions(&self) -> Vec<(ClangFile<'_>, Option<FileLocation<'_>>)> {
        extern "C" fn visit(
            file: CXFile,
            stack: *mut CXSourceLocation,
            n: c_uint,
            to: CXClientData,
        ) {
            let Some(last) = (n as usize).checked_sub(1) else { return };
            // SAFETY: `to` is the vector below, and the stack has `n` locations.
            let (found, outermost) = unsafe {
                (&mut *to.cast::<Vec<(ClangFile, Option<FileLocation>)>>(), *stack.add(last))
            };
            found.extend(ClangFile::new(file).map(|file| (file, FileLocation::new(outermost))));
        }
        let mut found = Vec::new();
        call!(clang_getInclusions(self.raw, visit, (&raw mut found).cast()));
        found
    }

    /// Returns the errors, except those that a pragma can turn on or off. Those depend on the stack
    /// of `#pragma clang diagnostic`, which a precompiled header forgets.
    pub fn errors(&self) -> Vec<ClangDiagnostic<'_>> {
        let set = call!(clang_getDiagnosticSetFromTU(self.raw));
        let location = |raw| FileLocation::new(call!(clang_getDiagnosticLocation(raw)));
        let message = |raw| string(call!(clang_getDiagnosticSpelling(raw)));
        let errors = diagnostics(set)
            .filter(|&raw| call!(clang_getDiagnosticSeverity(raw)) >= CXDiagnostic_Error)
            .filter(|&raw| string(call!(clang_getDiagnosticOption(raw, null_mut()))).is_empty());
        let errors = errors.map(|raw| ClangDiagnostic {
            location: location(raw),
            raw_location: call!(clang_getDiagnosticLocation(raw)),
            message: message(raw),
            category: string(call!(clang_getDiagnosticCategoryText(raw))),
            notes: diagnostics(call!(clang_getChildDiagnostics(raw)))
                .map(|note| (location(note), message(note)))
                // Clang adds these notes only if the previous error was in another file.
                .filter(|(_, message)| !message.starts_with("in file included from"))
                .collect(),
        });
        errors.collect()
    }

    /// Returns the token that an error points to and those after it, even if a macro built them.
    pub fn tokens_from<'u>(&'u self, error: &ClangDiagnostic<'u>) -> impl Iterator<Item = String> {
        let mut raw_location = error.raw_location;
        std::iter::from_fn(move || {
            let token = call!(clang_getToken(self.raw, raw_location));
            // SAFETY: `token` is null or points to one token, which is copied before it is freed.
            let copy = *unsafe { token.as_ref() }?;
            call!(clang_disposeTokens(self.raw, token, 1));
            let extent = call!(clang_getTokenExtent(self.raw, copy));
            raw_location = call!(clang_getRangeEnd(extent));
            Some(string(call!(clang_getTokenSpelling(self.raw, copy))))
        })
    }
}

/// Iterates over a set. The translation unit owns the diagnostics, so they need no freeing.
fn diagnostics(set: CXDiagnosticSet) -> impl Iterator<Item = CXDiagnostic> {
    let count = call!(clang_getNumDiagnosticsInSet(set));
    (0..count).map(move |index| call!(clang_getDiagnosticInSet(set, index)))
}

pub(super) fn offsets(range: CXSourceRange) -> Option<Range<usize>> {
    let start = FileLocation::new(call!(clang_getRangeStart(range)))?;
    let end = FileLocation::new(call!(clang_getRangeEnd(range)))?;
    Some(start.offset..if end.file == start.file { end.offset } else { start.offset })
}

impl Drop for TranslationUnit {
    fn drop(&mut self) {
        call!(clang_disposeTranslationUnit(self.raw));
        call!(clang_disposeIndex(self.index));
    }
}

impl ClangFile<'_> {
    pub(super) fn new(raw: CXFile) -> Option<Self> {
        (!raw.is_null()).then_some(Self(raw, PhantomData))
    }

    pub fn name(self) -> String {
        string(call!(clang_getFileName(self.0)))
    }

    pub fn time(self) -> i64 {
        call!(clang_getFileTime(self.0)) as _
    }

    /// Returns an id that is the same for every path to one file. A file that is not on disk has
    /// none.
    pub fn identity(self) -> Option<[u64; 2]> {
        let mut id = CXFileUniqueID::default();
        call!(clang_getFileUniqueID(self.0, &raw mut id));
        Some([id.data[0], id.data[1]]).filter(|identity| *identity != [0, 0])
    }
}

impl FileLocation<'_> {
    pub(super) fn new(raw_location: CXSourceLocation) -> Option<Self> {
        let (mut file, mut offset) = (null_mut(), 0);
        let (line, column) = (null_mut(), null_mut());
        call!(clang_getFileLocation(raw_location, &raw mut file, line, column, &raw mut offset));
        Some(Self { file: ClangFile::new(file)?, offset: offset as usize })
    }
}
