//! Detects base classes that have data which the generated tables cannot access.

use super::AstReader;
use super::structure::{self, bases, is_polymorphic};
use super::tokens::MarkerBinder;
use crate::clang::{ClangType, Cursor};
use mirrorc_scan::MarkerKind;

impl<'u> AstReader<'u> {
    /// Returns whether the class or one of its bases has a `PROPERTY`.
    pub(super) fn has_properties(&self, class: ClangType<'u>) -> bool {
        let Some(record) = class.declaration().and_then(Cursor::definition) else { return false };
        let mut binder = MarkerBinder::default();
        let is_marked = |field| self.claim(&mut binder, field, MarkerKind::Property).is_some();
        structure::fields(record).into_iter().any(is_marked)
            || bases(record).iter().filter_map(|base| base.ty).any(|ty| self.has_properties(ty))
    }

    /// Returns whether a base that libclang cannot name may have data. `record` is an instance of
    /// the template `text`. The only evidence is the space that its bases take.
    pub(super) fn unknown_base_may_have_data(&self, record: Cursor<'u>, text: Cursor<'u>) -> bool {
        const POINTER_SIZE: u64 = 8;
        let is_users = text.location().is_some_and(|at| self.files.get(at.file).supplied.is_some());
        let table = if is_polymorphic(record) { POINTER_SIZE } else { 0 };
        let first_field = structure::fields(record).first().and_then(|field| field.bit_offset());
        let size = record.ty().layout().map_or(0, |(size, _)| size);
        is_users && first_field.map_or(size > table.max(1), |bits| bits / 8 > table)
    }
}
