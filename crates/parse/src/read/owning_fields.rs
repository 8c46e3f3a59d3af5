//! Finds the unmarked members that own objects through smart pointers, such as a private
//! `std::vector<std::unique_ptr<FNode>>`. The runtime searches them before it destroys a script's
//! object, since C++ may still point to an object in them.

use super::AstReader;
use super::structure::{element, fields};
use crate::clang::{ClangType, Cursor};
use mirrorc_model::parsed::OwningField;

/// The search for smart pointers stops at this depth of nested types.
const MAX_DEPTH: usize = 6;

impl<'u> AstReader<'u> {
    /// Returns the fields that own objects, except those named in `known`.
    pub(super) fn owning_fields(&self, record: Cursor<'u>, known: &[&str]) -> Vec<OwningField> {
        let all = fields(record);
        if all.iter().any(|field| suggests_other_threads(field.ty())) {
            return Vec::new();
        }

        let owning = all.into_iter().filter(|field| self.has_smart_pointer(field.ty(), 0));
        owning
            .map(|field| OwningField { name: self.name_in_source(field), access: field.access() })
            .filter(|field| !field.name.is_empty() && !known.contains(&field.name.as_str()))
            .collect()
    }

    fn has_smart_pointer(&self, ty: ClangType<'u>, depth: usize) -> bool {
        let ty = element(ty.canonical());
        let Some(record) = ty.record().filter(|_| depth <= MAX_DEPTH) else { return false };
        let name = record.qualified_name();
        let is_in = |part| self.has_smart_pointer(part, depth + 1);
        if ty.is_instance() {
            let is_smart_pointer = name.ends_with("::unique_ptr") || name.ends_with("::shared_ptr");
            return is_smart_pointer || ty.template_arguments().flatten().any(is_in);
        }
        let can_be_read = self.defining_file(record).is_some() && !record.is_anonymous_member();
        can_be_read
            && !name.starts_with("std::")
            && fields(record).into_iter().map(Cursor::ty).any(is_in)
    }
}

/// Returns whether a type looks like a lock or a thread. Another thread may be changing the
/// containers of a class that has such a member.
fn suggests_other_threads(ty: ClangType) -> bool {
    let name = ty.canonical().record().map(|it| it.qualified_name());
    let endings = ["mutex", "Mutex", "_lock", "Lock", "CriticalSection", "thread", "Thread"];
    name.is_some_and(|name| endings.iter().any(|ending| name.ends_with(ending)))
}
