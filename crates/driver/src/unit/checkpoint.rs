//! Precompiled prefixes of a unit.

use super::{Context, common::Base, segment::Segment, steps::Steps};
use crate::cache::{Key, Status, Store};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::Result;
use mirrorc_parse::{Job, Supplied, Worker};
use mirrorc_scan::HeaderId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;
use tracing::info_span;

/// A chain of precompiled headers, each on top of the one before. The empty chain is the start.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub links: Vec<Link>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Link {
    /// The number of steps up to its end.
    pub end: usize,
    file: Precompiled,
    /// What the first link lies on, if it shares its start with other units.
    base: Option<Precompiled>,
    pub segment: Arc<Segment>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Precompiled {
    /// It is never used again, since later links refer to the file by its name.
    key: Key,
    /// The size and the time of the file.
    stamp: (u64, SystemTime),
    checksum: u32,
}

impl Link {
    fn files(&self) -> impl Iterator<Item = &Precompiled> {
        self.base.iter().chain([&self.file])
    }
}

/// The text that a link holds of a header which has since been edited. Clang must be given that one:
/// it knows a file by its size, and reads the literals in a macro from the file by their offsets.
pub struct OldText {
    pub id: HeaderId,
    /// The end of the link.
    pub end: usize,
    pub text: Vec<u8>,
    pub blank: Vec<Range<usize>>,
}

/// Where the texts of a link's headers are kept.
fn texts_key(file: Key) -> Key {
    Key::of(&("texts", file))
}

impl Checkpoint {
    /// The longest that holds no step from `limit` on and that is `usable`. `outdated` learns what
    /// has spoilt a longer one.
    pub fn best(
        steps: &Steps,
        limit: usize,
        usable: &dyn Fn(&Self) -> bool,
        context: &Context,
        outdated: &mut Option<Utf8PathBuf>,
    ) -> Self {
        let _span = info_span!("find checkpoint").entered();
        let Some(store) = context.store else { return Self::default() };
        let mut best = Self::default();
        let mut checked = FxHashMap::default();
        for (index, &key) in steps.frames[..limit].iter().enumerate().rev() {
            if index < best.end() {
                break;
            }
            let Some(mut found) = store.get::<Self>(key) else { continue };
            let mut is_sound = |link: &Link| {
                // Clang knows a file that has `#pragma once` by its time, so a touch counts.
                let changed = link.segment.edited(link.end, context).err();
                let changed =
                    changed.or_else(|| link.segment.outside_change(Status::Compared, context));
                changed.map(|path| *outdated = Some(path)).is_none()
                    && link.files().all(|file| stamp(store, file.key) == Some(file.stamp))
            };
            let sound = found
                .links
                .iter()
                .take_while(|link| *checked.entry(link.file.key).or_insert_with(|| is_sound(link)));
            let sound = sound.count();
            if sound < found.links.len() {
                store.remove(key);
                found.links.truncate(sound);
            }
            while found.end() > best.end() && !usable(&found) {
                found.links.pop();
            }
            best = if found.end() > best.end() { found } else { best };
        }
        let keys = best.files().flat_map(|file| [file.key, texts_key(file.key)]);
        keys.for_each(|key| store.mark_used(key));
        best
    }

    fn files(&self) -> impl Iterator<Item = &Precompiled> {
        self.links.iter().flat_map(Link::files)
    }

    /// How many precompiled headers lie on one another.
    pub fn depth(&self) -> usize {
        self.files().count()
    }

    /// The headers of which it holds an older text.
    pub fn stale(&self, context: &Context) -> Vec<HeaderId> {
        self.links
            .iter()
            .flat_map(|link| link.segment.edited(link.end, context).unwrap_or_default())
            .collect()
    }

    /// Those older texts, unless the cache has lost one.
    pub fn old_texts(&self, context: &Context) -> Option<Vec<OldText>> {
        let mut old = Vec::new();
        for link in &self.links {
            let edited = link.segment.edited(link.end, context).ok()?;
            if edited.is_empty() {
                continue;
            }
            let encoded = context.store?.encoded(texts_key(link.file.key))?;
            let texts: Vec<Supplied> = postcard::from_bytes(&encoded).ok()?;
            for id in edited {
                let then = texts.iter().find(|it| it.path == context.sources.headers[id].path)?;
                let (text, blank) = (then.text.to_vec(), then.blank.clone());
                old.push(OldText { id, end: link.end, text, blank });
            }
        }
        Some(old)
    }

    /// What its steps hold.
    pub fn segment(&self) -> Segment {
        let mut whole = Segment::default();
        self.links.iter().for_each(|link| whole.append(Segment::clone(&link.segment)));
        whole
    }

    /// The first step that it does not hold.
    pub fn end(&self) -> usize {
        self.links.last().map_or(0, |link| link.end)
    }

    /// The job that parses from here to before the step `end`.
    pub fn job(&self, end: usize, steps: &Steps, store: Option<&Store>) -> Job {
        let mut job = Job {
            arguments: steps.arguments.clone(),
            first_step: self.end(),
            steps: steps.texts[self.end()..end].to_vec(),
            after: store.zip(self.links.last()).map(|(store, link)| store.path(link.file.key)),
            ..Job::default()
        };
        self.links.iter().for_each(|link| job.context.extend(&link.segment.findings));
        job
    }

    /// Parses on to before the step `end`, and stores the result. Says whether it could. Only the
    /// first link can have a `base`.
    pub fn extend(
        &mut self,
        base: Option<Base>,
        end: usize,
        worker: &mut Worker,
        steps: &Steps,
        context: &Context,
    ) -> Result<bool> {
        let _span = info_span!("checkpoint", from = self.end(), to = end).entered();
        let key = steps.frames[end - 1];
        let file = Key::of(&(
            key,
            std::process::id(),
            SystemTime::now(),
            std::ptr::from_ref(worker).addr(),
        ));
        let Some((store, draft)) =
            context.store.and_then(|store| Some((store, store.draft(file)?)))
        else {
            return Ok(false);
        };
        let mut reached = steps.reached[self.end()..end].iter().flatten();
        let mut job = Job {
            is_partial: true,
            save: Some(draft.clone()),
            unmarked: !reached.any(|&id| context.sources.headers[id].is_marked()),
            ..self.job(end, steps, Some(store))
        };
        let _span = base.as_ref().map(|_| info_span!("on the common part").entered());
        if let Some(Base { link, length, macros }) = &base {
            job.steps[0].replace_range(..*length, &" ".repeat(*length));
            (job.after, job.macros) = (Some(store.path(link.file.key)), macros.clone());
            job.context.extend(&link.segment.findings);
        }
        let mut parsed = context.parse(worker, &job)?;
        if job.unmarked && !parsed.findings.declarations.headers.is_empty() {
            job.unmarked = false;
            parsed = context.parse(worker, &job)?;
        }
        if let Some(Base { link, .. }) = &base {
            let rest = std::mem::replace(&mut parsed.findings, link.segment.findings.clone());
            parsed.findings.append(rest);
        }
        let saved = parsed.saved;
        let segment = steps.segment(parsed, self.end(), context);
        let is_sound = saved && segment.is_self_contained() && !segment.is_racing();
        let published = is_sound.then(|| store.publish(&draft, file)).flatten();
        let Some((stamp, checksum)) =
            published.and_then(|_| stamp(store, file).zip(checksum(store, file)))
        else {
            return Ok(false);
        };
        let entered = segment.findings.entered.iter().filter(|file| file.step > 0);
        let sources = context.sources;
        let texts =
            entered.filter_map(|it| Some(sources.supplied(sources.headers.find(&it.path)?)));
        store.put(texts_key(file), &texts.collect::<Vec<_>>());
        let (file, base) =
            (Precompiled { key: file, stamp, checksum }, base.map(|it| it.link.file));
        self.links.push(Link { end, file, base, segment: Arc::new(segment) });
        store.put(key, self);
        Ok(true)
    }

    /// Clang notices little of the damage that a failing disk or a power cut does.
    pub fn is_intact(&self, store: &Store) -> bool {
        let _span = info_span!("check checkpoint").entered();
        self.files().all(|file| checksum(store, file.key) == Some(file.checksum))
    }

    /// Clang could not use it.
    pub fn discard(&self, store: &Store) {
        self.files().for_each(|file| store.remove(file.key));
    }
}

fn stamp(store: &Store, file: Key) -> Option<(u64, SystemTime)> {
    let metadata = store.path(file).metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

fn checksum(store: &Store, file: Key) -> Option<u32> {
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
