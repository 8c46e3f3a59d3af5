//! Computes the offsets of a record's fields.
//!
//! libclang walks every field of the record for each offset that it returns, which takes seconds
//! for a few thousand fields. In a long run of plain fields, each offset is therefore computed from
//! the one before, and libclang confirms the last.

use crate::clang::Cursor;
use clang_sys::{CXCursor_UnionDecl, CXType_LValueReference, CXType_RValueReference};

/// The number of leading fields whose offsets always come from libclang. Empty bases can move them.
const ALWAYS_ASKED: usize = 64;

/// Returns the offset of each of `fields`, in bits.
pub fn of(record: Cursor, fields: &[Cursor]) -> Vec<u64> {
    let ask = |field: &Cursor| field.bit_offset().unwrap_or(0);
    // `#pragma pack` shows as an attribute.
    if fields.len() <= ALWAYS_ASKED
        || record.has_attributes()
        || record.kind() == CXCursor_UnionDecl
    {
        return fields.iter().map(ask).collect();
    }
    let (first, rest) = fields.split_at(ALWAYS_ASKED);
    let mut offsets: Vec<_> = first.iter().map(ask).collect();
    for run in rest.chunk_by(|a, b| layout(a).is_some() && layout(b).is_some()) {
        let mut end = ask(&run[0]);
        let follow = run.iter().map(|field| {
            let (size, align) = layout(field).unwrap_or((0, 1));
            let start = end.next_multiple_of(align * 8);
            end = start + size * 8;
            Some(start).filter(|_| layout(field).is_some())
        });
        // A packing flag also shifts every later field, so checking the last offset detects it.
        match follow.collect::<Option<Vec<_>>>() {
            Some(derived) if derived.last().copied() == run.last().map(ask) => {
                offsets.extend(derived);
            }
            _ => offsets.extend(run.iter().map(ask)),
        }
    }
    offsets
}

/// Returns the size and alignment of a field whose position depends on its type alone.
fn layout(field: &Cursor) -> Option<(u64, u64)> {
    // libclang reports the layout of a reference's target, and not of the reference.
    let references = [CXType_LValueReference, CXType_RValueReference];
    let is_plain = !field.has_attributes()
        && field.bit_width().is_none()
        && !references.contains(&field.ty().canonical().kind());
    field.ty().layout().filter(|&(_, align)| is_plain && align > 0)
}
