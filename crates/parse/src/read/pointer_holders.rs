//! Finds the members that may store raw pointers outside their object's own bytes, such as a
//! `std::vector<FActor*>`. The runtime releases a script's object only if none of them points to
//! it.

use super::AstReader;
use super::structure::{bases, element, fields};
use crate::clang::{ClangType, Cursor};
use clang_sys::*;
use mirrorc_model::Access;
use mirrorc_model::parsed::{CppType, PointerHolder};

/// A member whose types are nested more deeply than this may contain anything.
const MAX_DEPTH: usize = 6;

/// The templates that store their arguments inside the instance.
const IN_PLACE: [&str; 6] =
    ["std::array", "std::atomic", "std::optional", "std::pair", "std::tuple", "std::variant"];

/// The templates that refer to a separate object with its own lifetime.
const SHARING: [&str; 4] =
    ["mirrorc::Event", "std::shared_ptr", "std::weak_ptr", "std::enable_shared_from_this"];

/// Says whether a type may store raw pointers outside its object's own bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PointerContent {
    Nothing,
    Pointers,
    /// A part of the type is incomplete or too deeply nested, so generated code must not search it.
    Unknown,
}

/// Returns the classes that a record's fields have raw pointers or references to. Template
/// instances are left out, since their spelling may be huge.
pub fn pointees(record: Cursor) -> Vec<CppType> {
    let mut pending: Vec<_> = fields(record).into_iter().map(|field| (field.ty(), 0)).collect();
    let mut found = Vec::new();
    while let Some((ty, depth)) = pending.pop() {
        let ty = element(ty.canonical());
        match ty.pointee().map(ClangType::canonical) {
            Some(target) if target.kind() == CXType_Record && !target.is_instance() => {
                let spelling = target.unqualified().spelling().into();
                found.push(CppType { spelling, is_const: target.is_const() });
            }
            None if depth < 2 => {
                pending.extend(ty.template_arguments().flatten().map(|it| (it, depth + 1)));
            }
            _ => {}
        }
    }
    found
}

impl<'u> AstReader<'u> {
    /// Returns the fields that may store pointers, except those named in `known`. One unnamed entry
    /// represents any non-public bases that may store them.
    pub(super) fn pointer_holders(&self, record: Cursor<'u>, known: &[&str]) -> Vec<PointerHolder> {
        let mut holders = Vec::new();
        for field in fields(record) {
            let ty = element(field.ty().canonical());
            if ty.kind() != CXType_Record {
                continue;
            }
            let name = self.name_in_source(field);
            let content = if known.contains(&&*name) {
                PointerContent::Nothing
            } else {
                self.content(ty, true, 0)
            };
            let is_anonymous = ty.declaration().is_some_and(Cursor::is_anonymous_member);
            if content != PointerContent::Nothing {
                let can_be_read = content == PointerContent::Pointers && !is_anonymous;
                holders.push(PointerHolder { name, access: field.access(), can_be_read });
            }
        }

        let hidden = bases(record).into_iter().filter(|it| it.specifier.access() != Access::Public);
        if hidden
            .filter_map(|it| it.ty)
            .any(|ty| self.content(ty, true, 0) != PointerContent::Nothing)
        {
            let (name, access) = (String::new(), Access::Private);
            holders.push(PointerHolder { name, access, can_be_read: false });
        }
        holders
    }

    /// Classifies a type. `in_place` means that the value is in the object's own bytes, which the
    /// runtime searches anyway.
    fn content(&self, ty: ClangType<'u>, in_place: bool, depth: usize) -> PointerContent {
        let ty = element(ty.canonical());
        if let Some(target) = ty.pointee().map(ClangType::canonical) {
            let is_object = [CXType_Record, CXType_Void].contains(&target.kind());
            let is_holder = target.kind() == CXType_Pointer || (is_object && !in_place);
            return if is_holder { PointerContent::Pointers } else { PointerContent::Nothing };
        }
        let Some(record) = ty.record() else {
            return PointerContent::Nothing;
        };
        if depth > MAX_DEPTH {
            return PointerContent::Unknown;
        }

        let most = |parts: Vec<ClangType<'u>>, in_place| {
            let each = parts.into_iter().map(|part| self.content(part, in_place, depth + 1));
            each.max().unwrap_or(PointerContent::Nothing)
        };
        // Whether an instance has fields yet depends on later sections, so its arguments are used
        // instead.
        if ty.is_instance() {
            let template = record.qualified_name();
            if SHARING.contains(&template.as_str()) || template == "std::allocator" {
                return PointerContent::Nothing;
            }
            let arguments = ty.template_arguments().flatten().collect();
            return most(arguments, in_place && IN_PLACE.contains(&template.as_str()));
        }
        if self.defining_file(record).is_none() {
            return PointerContent::Unknown;
        }
        let parts = fields(record).into_iter().map(Cursor::ty);
        most(parts.chain(bases(record).into_iter().filter_map(|it| it.ty)).collect(), in_place)
    }
}
