//! Creates and finds checkpoints, which are precompiled prefixes of a translation unit.

use crate::footprint::Footprint;
use crate::segment::Segment;
use crate::session::Session;
use crate::text::UnitText;
use camino::Utf8PathBuf;
use mirrorc_cache::{CacheKey, Status, Store};
use mirrorc_diagnostics::Result;
use mirrorc_parse::{Job, Worker};
use mirrorc_scan::Pieces;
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
    pub links: Vec<Link>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    /// The number of sections up to the end of this link. It is 0 for a link that contains only the
    /// start of the preamble, which several translation units share.
    pub end: usize,
    file: Precompiled,
    pub segment: Arc<Segment>,
    /// For a shared link, the length of the text that it contains.
    shared_length: usize,
    /// For a shared link, the `-D` and `-U` arguments that turn its definitions into those of this
    /// translation unit.
    macros: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Precompiled {
    /// The file's key in the cache. A key is never reused, since later links refer to the file by
    /// name.
    key: CacheKey,
    /// The size and modification time of the file.
    stamp: (u64, SystemTime),
    checksum: u32,
}

impl Link {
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
        folders: Footprint,
    ) -> Self {
        Arc::make_mut(&mut self.segment).front_footprints.push(Arc::new(folders));
        Self {
            end: usize::from(length == text.steps[0].len()),
            shared_length: length,
            macros,
            ..self
        }
    }
}

impl Checkpoint {
    /// Returns the longest valid checkpoint in the cache. If a longer one is out of date, this sets
    /// `outdated` to the path that caused that.
    pub fn best(text: &UnitText, session: &Session, outdated: &mut Option<Utf8PathBuf>) -> Self {
        let _span = info_span!("find checkpoint").entered();
        let Some(store) = session.store() else { return Self::default() };
        let mut is_good = |link: &Link| {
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
    pub fn segment(&self) -> Segment {
        let mut whole = Segment::default();
        self.links.iter().for_each(|link| whole.append(Segment::clone(&link.segment)));
        whole
    }

    /// Returns the identifiers that later sections could paste into an operator such as
    /// `__has_include`.
    pub fn pieces(&self) -> Pieces {
        let mut pieces = Pieces::default();
        for footprint in self.links.iter().flat_map(|link| link.segment.footprints()) {
            pieces.extend(&footprint.pieces);
        }
        pieces
    }

    /// Returns the first section that the checkpoint does not contain completely.
    pub fn end(&self) -> usize {
        self.links.last().map_or(0, |link| link.end)
    }

    /// Returns the job that parses from this checkpoint up to, but not including, the section
    /// `end`.
    pub fn job(&self, end: usize, text: &UnitText, session: &Session) -> Job {
        let mut job = Job {
            arguments: text.arguments.clone(),
            first_step: self.end(),
            steps: text.steps[self.end()..end].to_vec(),
            ..Job::default()
        };
        self.links.iter().for_each(|link| job.context.extend(&link.segment.findings));
        if let Some((link, store)) = self.links.last().zip(session.store()) {
            (job.after, job.macros) = (Some(store.path(link.file.key)), link.macros.clone());
            if link.end == 0 {
                // Spaces preserve the offsets of the includes that follow.
                job.steps[0].replace_range(..link.shared_length, &" ".repeat(link.shared_length));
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
        session: &Session,
    ) -> Result<bool> {
        let _span = info_span!("checkpoint", from = self.end(), to = end).entered();
        let key = CacheKey::of(&(text.keys[end - 1], SystemTime::now(), fastrand::u64(..)));
        let Some(store) = session.store() else { return Ok(false) };
        let Some(draft) = store.draft(key) else { return Ok(false) };

        let mut reached = text.reached[self.end()..end].iter().flatten();
        let mut job = Job {
            is_partial: true,
            save: Some(draft.clone()),
            unmarked: !reached.any(|&id| session.sources.headers[id].is_reflected()),
            ..self.job(end, text, session)
        };
        let mut parsed = worker.parse(&job)?;
        if job.unmarked && !parsed.findings.declarations.headers.is_empty() {
            job.unmarked = false;
            parsed = worker.parse(&job)?;
        }
        if !parsed.saved || session.has_read_a_header_from_disk(&parsed) {
            return Ok(false);
        }
        let segment = Segment::new(parsed, &job, self.pieces(), text, session);
        let is_sound = segment.can_end_a_checkpoint() && segment.can_be_stored();
        let published = is_sound.then(|| store.publish(&draft, key)).flatten();
        let Some((stamp, checksum)) =
            published.and_then(|()| stamp(store, key).zip(checksum(store, key)))
        else {
            return Ok(false);
        };
        let (file, segment) = (Precompiled { key, stamp, checksum }, Arc::new(segment));
        self.links.push(Link { end, file, segment, shared_length: 0, macros: Vec::new() });
        self.store(text, store);
        Ok(true)
    }

    pub fn store(&self, text: &UnitText, store: &Store) {
        if let Some(last_step) = self.end().checked_sub(1) {
            store.put(text.keys[last_step], self);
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
