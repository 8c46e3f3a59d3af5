//! Notes whose types a template looks at, so that a later run can tell whether to render it again.
//!
//! A template reaches the members of a type only through that type's own value, which reports each
//! use here. One rendering stays on one thread.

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

/// Gives the stems that this thread has read since the last call.
pub fn take() -> FxHashSet<StemId> {
    READ.take()
}
