//! Records which headers' types a template reads, so that a later run can tell whether to render it
//! again.
//!
//! A template can access a type's members only through that type's own value, which reports each
//! use here. A rendering runs on one thread, so the record is thread-local.

use rustc_hash::FxHashSet;
use std::cell::RefCell;

/// The position of a header's stem in [`View::stems`](crate::view::View::stems).
pub type StemId = usize;

thread_local! {
    static READ: RefCell<FxHashSet<StemId>> = RefCell::default();
}

pub fn note(stem: StemId) {
    READ.with_borrow_mut(|read| read.insert(stem));
}

/// Returns the stems that this thread has read since the last call.
pub fn take() -> FxHashSet<StemId> {
    READ.take()
}
