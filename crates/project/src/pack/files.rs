//! The files of a pack, which come from its folder or are embedded in the tool.

use crate::file::ProjectFile;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span, text_start};
use mirrorc_scan::{Digest, digest};
use std::collections::BTreeMap;
use std::ops::Range;
use walkdir::WalkDir;

pub const MANIFEST: &str = "pack.toml";

#[derive(Clone, Debug)]
pub struct TemplateFile {
    path: Utf8PathBuf,
    saved: String,
}

/// A pack's templates, by their paths in the pack. An unreadable one is an error only if it is
/// used, so adding a file changes no result.
pub type TemplateFiles = BTreeMap<String, Result<TemplateFile>>;

impl TemplateFile {
    /// Returns the text without a byte-order mark and with LF line endings, however it was saved.
    pub fn text(&self) -> String {
        self.saved[text_start(self.saved.as_bytes())..].replace("\r\n", "\n")
    }

    /// Converts a range of [`Self::text`] to a span in the file.
    pub fn span(&self, range: Range<usize>) -> Span {
        let bytes = self.saved.as_bytes();
        let kept = (text_start(bytes)..bytes.len()).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let offset = |at| kept.clone().nth(at).unwrap_or(bytes.len());
        Span::new(&self.path, offset(range.start)..offset(range.end))
    }
}

pub fn shipped(name: &str) -> Option<(ProjectFile, TemplateFiles)> {
    let folder = format!("packs/{name}/");
    let own = mirrorc_embedded::packs().into_iter().filter_map(|file| {
        let name = file.path.strip_prefix(&folder)?.to_owned();
        Some((name, Ok(TemplateFile { path: file.path.into(), saved: file.text.to_owned() })))
    });
    let mut templates: TemplateFiles = own.collect();
    let TemplateFile { path, saved } = templates.remove(MANIFEST)?.ok()?;
    Some((ProjectFile { path, text: saved, digest: Digest::default() }, templates))
}

/// Reads the templates below `folder`, and adds each file to `read`.
pub fn templates_in(folder: &Utf8Path, read: &mut Vec<(Utf8PathBuf, Digest)>) -> TemplateFiles {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(|it| it.depth() == 0 || !crate::headers::is_hidden(it.path()));
    let files = shown.flatten().filter(|entry| entry.file_type().is_file());
    let paths = files.filter_map(|entry| Utf8PathBuf::try_from(entry.into_path()).ok());
    let templates = paths.filter(|path| path.extension() == Some("jinja")).filter_map(|path| {
        let name = path.strip_prefix(folder).ok()?.iter().collect::<Vec<_>>().join("/");
        let problem = |code, message: String, help| {
            Box::new(Diagnostic::new(code, message).at(Span::file(&path)).help(help))
        };
        let bytes = std::fs::read(&path).map_err(|error| {
            let message = format!("cannot read `{name}`: {error}");
            problem(Code::UnreadableInput, message, "make it a readable file")
        });
        let text = bytes.and_then(|bytes| {
            read.push((path.clone(), digest(&bytes)));
            // UTF-16 without a byte-order mark is valid UTF-8, but no Jinja tag would be found in
            // it.
            String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).ok_or_else(|| {
                problem(Code::WrongEncoding, format!("`{name}` is not UTF-8"), "save it as UTF-8")
            })
        });
        Some((name, text.map(|saved| TemplateFile { path, saved })))
    });
    templates.collect()
}
