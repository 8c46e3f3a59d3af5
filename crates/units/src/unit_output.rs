//! The cached result of parsing a whole translation unit.

use crate::segment::ParsedSegment;
use mirrorc_cache::{CacheHit, SharedKey, Store};
use mirrorc_model::parsed::Declarations;
use serde::{Deserialize, Serialize};
use std::hash::{BuildHasher, RandomState};
use std::sync::OnceLock;

/// A summary and the declarations. The declarations are large, and a run needs them only if it
/// checks one of the translation unit's modules, so they are decoded on first use.
pub struct UnitOutput {
    pub summary: UnitSummary,
    declarations: OnceLock<Declarations>,
    encoded: Vec<u8>,
    /// The offset of the declarations in `encoded`.
    start: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct UnitSummary {
    /// A random number for each parse, which identifies its declarations.
    pub id: u64,
    pub is_tainted: bool,
    /// The parsed segment. Its `declarations` contain only the errors.
    pub segment: ParsedSegment,
}

/// Creates the output of a translation unit that has nothing to parse.
impl Default for UnitOutput {
    fn default() -> Self {
        Self::whole(UnitSummary::default(), Declarations::default())
    }
}

impl UnitOutput {
    pub fn new(mut segment: ParsedSegment) -> Self {
        let declarations = std::mem::take(&mut segment.output.declarations);
        segment.output.declarations.errors = declarations.errors.clone();
        let (id, is_tainted) = (RandomState::new().hash_one(0), declarations.is_tainted());
        Self::whole(UnitSummary { id, is_tainted, segment }, declarations)
    }

    fn whole(summary: UnitSummary, declarations: Declarations) -> Self {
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

    pub fn store(&self, store: &Store, key: SharedKey, is_shareable: bool) {
        store.put_shared(key, &(&self.summary, self.declarations()), is_shareable);
    }

    pub fn declarations(&self) -> &Declarations {
        let decode = || postcard::from_bytes(&self.encoded[self.start..]);
        self.declarations.get_or_init(|| decode().expect("this build wrote it, and it is whole"))
    }
}
