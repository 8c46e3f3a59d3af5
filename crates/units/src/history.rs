//! The last run on the same project and target. It only says where to put a checkpoint and why a
//! header is parsed, and no result depends on it.

use crate::sources::Sources;
use crate::text::UnitText;
use mirrorc_cache::{CacheKey, Digest};
use mirrorc_scan::Header;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::hash::BuildHasher;

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    /// By the hash of each header's path.
    digests: FxHashMap<u64, Digest>,
    /// The setup of each unit, and the key of each of its steps.
    keys: FxHashSet<CacheKey>,
}

fn path_hash(header: &Header) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(header.path.as_str())
}

impl History {
    pub fn new<'a>(sources: &Sources, texts: impl Iterator<Item = &'a UnitText>) -> Self {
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

    /// The first step that the last run did not have.
    pub fn first_change(&self, text: &UnitText) -> Option<usize> {
        text.keys.iter().position(|&key| !self.has(key))
    }

    /// How a header differs from the last run's, as words that follow "it".
    pub fn change_in(&self, header: &Header) -> Option<&'static str> {
        match self.digests.get(&path_hash(header)) {
            None => Some("is new"),
            Some(digest) => (*digest != header.digest).then_some("changed"),
        }
    }
}
