//! Finds the hoisted includes that interact with other code through the macros of third-party
//! headers.

use crate::hoist::HoistCandidates;
use crate::sources::ProjectSources;
use crate::text::UnitText;
use camino::Utf8Path;
use mirrorc_parse::EnteredFile;
use mirrorc_scan::ExternalScan;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub fn text_of(path: &Utf8Path) -> Vec<u8> {
    std::fs::read(path).unwrap_or_default()
}

/// The hoisted files of third-party libraries. The compiler's and the system's headers are left
/// out, because their macros work in any order of inclusion.
pub struct HoistedLibraries<'a> {
    files: Vec<(&'a EnteredFile, usize, Vec<u8>)>,
    candidates: &'a HoistCandidates<'a>,
}

impl<'a> HoistedLibraries<'a> {
    pub fn read(
        hoisted: &[(&'a EnteredFile, usize)],
        candidates: &'a HoistCandidates<'a>,
        sources: &ProjectSources,
    ) -> Self {
        let modules = sources.project.modules.iter();
        let searched = modules.flat_map(|module| module.compile.search.folders(false));
        let named = candidates.list.iter().filter_map(|it| it.path.as_ref()?.parent());
        let folders: FxHashSet<_> =
            searched.map(|folder| folder.as_str()).chain(named.map(Utf8Path::as_str)).collect();
        let files = hoisted.par_iter().filter(|(file, _)| {
            folders.iter().any(|folder| file.path.as_str().starts_with(folder))
        });
        let files = files.map(|&(file, index)| (file, index, text_of(&file.path))).collect();
        Self { files, candidates }
    }

    /// Returns the files that define a macro which the project tests before it includes them.
    /// Hoisting such a file would change the result of that test.
    pub fn defining_tested_macros(&self, unit_text: &UnitText) -> Vec<(&'a EnteredFile, usize)> {
        let mut tested = self.candidates.tested_after.clone();
        unit_text.defined_names().for_each(|name| _ = tested.remove(name));
        let defining = self.files.par_iter().filter(|(_, index, text)| {
            let mut names = macros_of(text).filter_map(|name| str::from_utf8(name).ok());
            names.any(|name| tested.get(name).is_some_and(|after| after <= index))
        });
        defining.map(|&(file, index, _)| (file, index)).collect()
    }

    /// Pins each include that uses a macro from an earlier file which is not hoisted. That file may
    /// be its configuration.
    pub fn pin_users_of_unhoisted_macros(&self, unit_text: &UnitText, pins: &mut BTreeSet<usize>) {
        let HoistCandidates { list, left_after, .. } = self.candidates;
        let is_hoisted = |path| self.files.iter().any(|(file, ..)| file.path == path);
        let left = left_after.iter().filter(|(path, _)| !is_hoisted(path.as_path()));
        let left: Vec<_> = left.map(|(path, &after)| (text_of(path), after)).collect();
        loop {
            let pinned_files = self.files.iter().filter(|(_, index, _)| pins.contains(index));
            let unhoisted = pinned_files.map(|(_, index, text)| (text, index + 1));
            let mut defined_after = FxHashMap::default();
            for (text, after) in unhoisted.chain(left.iter().map(|(text, after)| (text, *after))) {
                for name in macros_of(text) {
                    let earliest = defined_after.entry(name).or_insert(after);
                    *earliest = after.min(*earliest);
                }
            }
            let Some(&earliest) = defined_after.values().min() else { return };
            let asked = defined_after.keys().map(|&name| name.into()).collect();
            let reads = |index: usize, text: &[u8]| {
                index >= earliest && !pins.contains(&index) && {
                    let mentions = ExternalScan::new(text, &asked).mentions;
                    mentions.iter().any(|name| defined_after[name.as_bytes()] <= index)
                }
            };
            let files = self.files.par_iter().filter(|(_, index, text)| reads(*index, text));
            let mut readers: Vec<_> = files.map(|&(_, index, _)| index).collect();
            let indices = unit_text.hoisted.iter().map(|&(_, index)| index);
            readers
                .extend(indices.filter(|&it| reads(it, list[it].conditions.join(" ").as_bytes())));
            if readers.is_empty() {
                return;
            }
            pins.extend(readers);
        }
    }
}

/// Returns the macros that a file defines or undefines in any branch. A false match in a comment is
/// harmless.
fn macros_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr_iter(b'#', text).filter_map(|hash| {
        let line = text[hash + 1..].trim_ascii_start();
        let rest = line.strip_prefix(b"define").or_else(|| line.strip_prefix(b"undef"))?;
        let mut words = rest.trim_ascii_start().split(|&b| !b.is_ascii_alphanumeric() && b != b'_');
        words.next()
    })
}
