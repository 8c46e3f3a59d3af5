//! A record of the last run on the same project and target. It is used only to place checkpoints
//! and to explain why a header is parsed. No result depends on it.

use crate::sources::ProjectSources;
use crate::text::UnitText;
use mirrorc_cache::{CacheKey, Digest};
use mirrorc_scan::ScannedHeader;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    /// The digest of each header, by the hash of its path.
    digests: FxHashMap<u64, Digest>,
    /// The setup key of each translation unit, and the key of each of its sections.
    keys: FxHashSet<CacheKey>,
}

fn path_hash(header: &ScannedHeader) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(header.path.as_str())
}

impl History {
    pub fn new<'a>(sources: &ProjectSources, texts: impl Iterator<Item = &'a UnitText>) -> Self {
        let digests = sources.headers.iter().map(|header| (path_hash(header), header.digest));
        let keys = texts.flat_map(|text| text.keys.iter().chain([&text.setup]));
        Self { digests: digests.collect(), keys: keys.copied().collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub fn has(&self, key: CacheKey) -> bool {
        self.keys.contains(&key)
    }

    /// Returns the first section whose key the last run did not have.
    pub fn first_change(&self, text: &UnitText) -> Option<usize> {
        text.keys.iter().position(|&key| !self.has(key))
    }

    /// Describes how a header differs from the last run, in words that follow "it".
    pub fn change_in(&self, header: &ScannedHeader) -> Option<&'static str> {
        match self.digests.get(&path_hash(header)) {
            None => Some("is new"),
            Some(digest) => (*digest != header.digest).then_some("changed"),
        }
    }
}
