//! The cached result of parsing a whole translation unit.

use crate::segment::Segment;
use mirrorc_cache::{CacheHit, SharedKey, Store};
use mirrorc_model::parsed::Declarations;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

/// A summary and the declarations. The declarations are large, and a run needs them only if it
/// checks one of the translation unit's modules, so they are decoded on first use.
pub struct Outcome {
    pub summary: Summary,
    declarations: OnceLock<Declarations>,
    encoded: Vec<u8>,
    /// The offset of the declarations in `encoded`.
    start: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    /// A random number for each parse, which identifies its declarations.
    pub id: u64,
    pub is_spoilt: bool,
    /// The parsed segment. Its `declarations` contain only the errors.
    pub segment: Segment,
}

/// Creates the output of a translation unit that has nothing to parse.
impl Default for Outcome {
    fn default() -> Self {
        Self::whole(Summary::default(), Declarations::default())
    }
}

impl Outcome {
    pub fn new(mut segment: Segment) -> Self {
        let declarations = std::mem::take(&mut segment.findings.declarations);
        segment.findings.declarations.errors = declarations.errors.clone();
        let (id, is_spoilt) = (RandomState::new().hash_one(0), declarations.is_spoilt());
        Self::whole(Summary { id, is_spoilt, segment }, declarations)
    }

    fn whole(summary: Summary, declarations: Declarations) -> Self {
        Self { summary, declarations: declarations.into(), encoded: Vec::new(), start: 0 }
    }

    pub fn load(store: &Store, key: SharedKey) -> Option<CacheHit<Self>> {
        let Some(encoded) = store.encoded(key.own()) else {
            let CacheHit { value: (summary, declarations), is_borrowed } = store.get_shared(key)?;
            return Some(CacheHit { value: Self::whole(summary, declarations), is_borrowed });
        };
        let (summary, rest) = postcard::take_from_bytes(&encoded).ok()?;
        let start = encoded.len() - rest.len();
        let value = Self { summary, declarations: OnceLock::new(), encoded, start };
        Some(CacheHit { value, is_borrowed: false })
    }

    pub fn store(&self, store: &Store, key: SharedKey, can_be_lent: bool) {
        store.put_shared(key, &(&self.summary, self.declarations()), can_be_lent);
    }

    pub fn declarations(&self) -> &Declarations {
        let decode = || postcard::from_bytes(&self.encoded[self.start..]);
        self.declarations.get_or_init(|| decode().expect("this build wrote it, and it is whole"))
    }
}
