//! Cache entries that several checkouts of a project share.
//!
//! Each entry is stored under a key that includes its checkout's root. A second key, which leaves
//! the root out, stores the root of the newest such entry. Another checkout reads that entry and
//! rewrites its paths.
//!
//! Rewriting is not safe if the text of a header contains the absolute path of its checkout, so
//! then nothing is shared. `__FILE__` is no obstacle, because in the parse it starts at the
//! project's root.

use crate::key::CacheKey;
use crate::store::Store;
use camino::{Utf8Path, Utf8PathBuf};
use postcard::de_flavors::{Flavor, Slice};
use serde::{Serialize, de::DeserializeOwned};
use typed_arena::Arena;

#[derive(Clone, Copy)]
pub struct SharedKey<'a> {
    pub root: &'a Utf8Path,
    /// The key that is the same in every checkout.
    pub portable: CacheKey,
}

pub struct CacheHit<T> {
    pub value: T,
    /// Whether the value comes from another checkout. It is then valid here only if the files that
    /// it was made from have the same content.
    pub is_borrowed: bool,
}

/// Replaces the checkout's root in `text` with a placeholder.
pub fn portable(text: &str, root: &Utf8Path) -> String {
    text.replace(root.as_str(), "\0")
}

impl SharedKey<'_> {
    pub fn own(&self) -> CacheKey {
        CacheKey::of(&(self.portable, self.root))
    }
}

impl Store {
    pub fn get_shared<T: DeserializeOwned>(&self, key: SharedKey) -> Option<CacheHit<T>> {
        if let Some(value) = self.get(key.own()) {
            return Some(CacheHit { value, is_borrowed: false });
        }
        let other_root: Utf8PathBuf = self.get(key.portable)?;
        let encoded = self.encoded(SharedKey { root: &other_root, ..key }.own())?;
        let (from, to, moved) = (other_root.as_str(), key.root.as_str(), &Arena::new());
        let flavor = RootRewriter { source: Slice::new(&encoded), from, to, moved };
        let value = T::deserialize(&mut postcard::Deserializer::from_flavor(flavor)).ok()?;
        Some(CacheHit { value, is_borrowed: true })
    }

    /// Stores a value for this checkout. Pass `can_share` only if the root occurs in the value
    /// solely as the start of paths in the checkout.
    pub fn put_shared(&self, key: SharedKey, value: &impl Serialize, can_share: bool) {
        self.put(key.own(), value);
        if can_share {
            self.put(key.portable, &key.root);
        }
    }
}

/// A decoder that replaces the root in every string, so that no field can be forgotten.
struct RootRewriter<'de> {
    source: Slice<'de>,
    from: &'de str,
    to: &'de str,
    moved: &'de Arena<String>,
}

impl<'de> Flavor<'de> for RootRewriter<'de> {
    type Remainder = &'de [u8];
    type Source = &'de [u8];

    fn pop(&mut self) -> postcard::Result<u8> {
        self.source.pop()
    }

    fn size_hint(&self) -> Option<usize> {
        self.source.size_hint()
    }

    fn try_take_n(&mut self, count: usize) -> postcard::Result<&'de [u8]> {
        let bytes = self.source.try_take_n(count)?;
        Ok(match str::from_utf8(bytes) {
            Ok(text) if text.contains(self.from) => {
                self.moved.alloc(text.replace(self.from, self.to)).as_bytes()
            }
            _ => bytes,
        })
    }

    fn finalize(self) -> postcard::Result<&'de [u8]> {
        self.source.finalize()
    }
}
