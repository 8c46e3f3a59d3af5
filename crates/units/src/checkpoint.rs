//! Creates and finds checkpoints, which are precompiled prefixes of a translation unit.

use crate::external_inputs::ExternalInputs;
use crate::segment::ParsedSegment;
use crate::session::ParseSession;
use crate::text::UnitText;
use camino::Utf8PathBuf;
use mirrorc_cache::{CacheKey, Status, Store};
use mirrorc_diagnostics::Result;
use mirrorc_parse::{ParseJob, Worker};
use mirrorc_scan::MacroHazards;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::SystemTime;
use tracing::info_span;

/// A chain of precompiled headers, each built on the one before. An empty chain means that the
/// parse starts at the beginning.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub links: Vec<ChainedPch>,
}

/// One link of a checkpoint: a precompiled header, and the segment that it contains.
#[derive(Clone, Serialize, Deserialize)]
pub struct ChainedPch {
    /// The number of sections up to the end of this link. It is 0 for a link that contains only the
    /// start of the preamble, which several translation units share.
    pub end: usize,
    file: PchFile,
    pub segment: Arc<ParsedSegment>,
    /// For a shared link, the length of the text that it contains.
    shared_length: usize,
    /// For a shared link, the `-D` and `-U` arguments that turn its definitions into those of this
    /// translation unit.
    macros: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct PchFile {
    /// The file's key in the cache. A key is never reused, since later links refer to the file by
    /// name.
    key: CacheKey,
    /// The size and modification time of the file.
    stamp: (u64, SystemTime),
    checksum: u32,
}

impl ChainedPch {
    /// Returns a key that is unique to this precompiled header.
    pub fn identity(&self) -> CacheKey {
        self.file.key
    }

    /// Adapts the link to the translation unit `text`. The link was built from the first `length`
    /// bytes of the preamble under other flags. `folders` watches the search path of `text`.
    pub fn shared_with(
        mut self,
        text: &UnitText,
        length: usize,
        macros: Vec<String>,
        folders: ExternalInputs,
    ) -> Self {
        Arc::make_mut(&mut self.segment).preamble_inputs.push(Arc::new(folders));
        Self {
            end: usize::from(length == text.sections[0].len()),
            shared_length: length,
            macros,
            ..self
        }
    }
}

impl Checkpoint {
    /// Returns the longest valid checkpoint in the cache. If a longer one is out of date, this sets
    /// `outdated` to the path that caused that.
    pub fn best(
        text: &UnitText,
        session: &ParseSession,
        outdated: &mut Option<Utf8PathBuf>,
    ) -> Self {
        let _span = info_span!("find checkpoint").entered();
        let Some(store) = session.store() else { return Self::default() };
        let mut is_good = |link: &ChainedPch| {
            // Clang identifies a `#pragma once` file by its time, so a touch invalidates the link.
            let changed = link.segment.outdated(Status::Compared, session);
            changed.map(|path| *outdated = Some(path)).is_none()
                && stamp(store, link.file.key) == Some(link.file.stamp)
        };
        let mut checked = FxHashMap::default();
        let mut best = Self::default();
        for (index, &key) in text.keys.iter().enumerate().rev() {
            if index < best.end() {
                break;
            }
            let Some(mut found) = store.get::<Self>(key) else { continue };
            let links = found.links.iter();
            let good =
                links.take_while(|it| *checked.entry(it.file.key).or_insert_with(|| is_good(it)));
            let good = good.count();
            if good < found.links.len() {
                store.remove(key);
                found.links.truncate(good);
            }
            best = if found.end() > best.end() { found } else { best };
        }
        best.links.iter().for_each(|link| store.mark_used(link.file.key));
        best
    }

    /// Returns the segments of all links, joined.
    pub fn segment(&self) -> ParsedSegment {
        let mut whole = ParsedSegment::default();
        self.links.iter().for_each(|link| whole.append(ParsedSegment::clone(&link.segment)));
        whole
    }

    /// Returns the identifiers that later sections could paste into an operator such as
    /// `__has_include`.
    pub fn hazards(&self) -> MacroHazards {
        let mut hazards = MacroHazards::default();
        for inputs in self.links.iter().flat_map(|link| link.segment.external_inputs()) {
            hazards.extend(&inputs.hazards);
        }
        hazards
    }

    /// Returns the first section that the checkpoint does not contain completely.
    pub fn end(&self) -> usize {
        self.links.last().map_or(0, |link| link.end)
    }

    /// Returns the job that parses from this checkpoint up to, but not including, the section
    /// `end`.
    pub fn job(&self, end: usize, text: &UnitText, session: &ParseSession) -> ParseJob {
        let mut job = ParseJob {
            arguments: text.arguments.clone(),
            first_section: self.end(),
            sections: text.sections[self.end()..end].to_vec(),
            ..ParseJob::default()
        };
        self.links.iter().for_each(|link| job.context.extend(&link.segment.output));
        if let Some((link, store)) = self.links.last().zip(session.store()) {
            (job.after, job.macros) = (Some(store.path(link.file.key)), link.macros.clone());
            if link.end == 0 {
                // Spaces preserve the offsets of the includes that follow.
                job.sections[0]
                    .replace_range(..link.shared_length, &" ".repeat(link.shared_length));
            }
        }
        job
    }

    /// Precompiles the sections up to, but not including, `end` as a new link, and stores the
    /// checkpoint. Returns whether that succeeded.
    pub fn extend(
        &mut self,
        end: usize,
        worker: &mut Worker,
        text: &UnitText,
        session: &ParseSession,
    ) -> Result<bool> {
        let _span = info_span!("checkpoint", from = self.end(), to = end).entered();
        let key = CacheKey::of(&(text.keys[end - 1], SystemTime::now(), fastrand::u64(..)));
        let Some(store) = session.store() else { return Ok(false) };
        let Some(draft) = store.draft(key) else { return Ok(false) };

        let mut included = text.included[self.end()..end].iter().flatten();
        let mut job = ParseJob {
            is_partial: true,
            save: Some(draft.clone()),
            unmarked: !included.any(|&id| session.sources.headers[id].is_reflected()),
            ..self.job(end, text, session)
        };
        let mut parsed = worker.parse(&job)?;
        if job.unmarked && !parsed.output.declarations.headers.is_empty() {
            job.unmarked = false;
            parsed = worker.parse(&job)?;
        }
        if !parsed.saved || session.has_read_a_header_from_disk(&parsed) {
            return Ok(false);
        }
        let segment = ParsedSegment::new(parsed, &job, self.hazards(), text, session);
        let is_sound = segment.can_end_a_checkpoint() && segment.can_be_stored();
        let published = is_sound.then(|| store.publish(&draft, key)).flatten();
        let Some((stamp, checksum)) =
            published.and_then(|()| stamp(store, key).zip(checksum(store, key)))
        else {
            return Ok(false);
        };
        let (file, segment) = (PchFile { key, stamp, checksum }, Arc::new(segment));
        self.links.push(ChainedPch { end, file, segment, shared_length: 0, macros: Vec::new() });
        self.store(text, store);
        Ok(true)
    }

    pub fn store(&self, text: &UnitText, store: &Store) {
        if let Some(last_section) = self.end().checked_sub(1) {
            store.put(text.keys[last_section], self);
        }
    }

    /// Verifies the files' checksums. Clang detects little of the damage from a failing disk or a
    /// power cut.
    pub fn is_intact(&self, store: &Store) -> bool {
        let _span = info_span!("check checkpoint").entered();
        self.links.iter().all(|link| checksum(store, link.file.key) == Some(link.file.checksum))
    }

    /// Removes the files of a checkpoint that clang could not use.
    pub fn discard(&self, store: &Store) {
        self.links.iter().for_each(|link| store.remove(link.file.key));
    }
}

fn stamp(store: &Store, file: CacheKey) -> Option<(u64, SystemTime)> {
    let metadata = store.path(file).metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn checksum(store: &Store, file: CacheKey) -> Option<u32> {
    let mut reader =
        BufReader::with_capacity(128 << 10, std::fs::File::open(store.path(file)).ok()?);
    let mut hasher = crc32fast::Hasher::new();
    loop {
        let bytes = reader.fill_buf().ok()?;
        hasher.update(bytes);
        match bytes.len() {
            0 => return Some(hasher.finalize()),
            length => reader.consume(length),
        }
    }
}
