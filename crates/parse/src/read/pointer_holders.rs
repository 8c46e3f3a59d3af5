//! Finds the members that may hold raw pointers outside their object's own bytes, such as a
//! `std::vector<FActor*>`. The runtime lets go of a script's object only if none of them has it.

use super::Reader;
use super::structure::{bases, element, fields};
use crate::clang::{Cursor, Type};
use clang_sys::*;
use mirrorc_model::Access;
use mirrorc_model::parsed::{CppType, PointerHolder};

/// Beyond this many types inside one another, a member may hold anything.
const DEEPEST: usize = 6;

/// The arguments of these templates lie inside the instance.
const IN_PLACE: [&str; 6] =
    ["std::array", "std::atomic", "std::optional", "std::pair", "std::tuple", "std::variant"];

/// What these lead to is another object, with a life of its own.
const SHARING: [&str; 4] =
    ["mirrorc::Event", "std::shared_ptr", "std::weak_ptr", "std::enable_shared_from_this"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holds {
    Nothing,
    Pointers,
    /// A part of it is not defined here, so generated code must not look into it.
    Unknown,
}

/// The classes that a record's fields have raw pointers or references to. A template instance is
/// left out, since its spelling may be huge.
pub fn pointees(record: Cursor) -> Vec<CppType> {
    let mut pending: Vec<_> = fields(record).into_iter().map(|field| (field.ty(), 0)).collect();
    let mut found = Vec::new();
    while let Some((ty, depth)) = pending.pop() {
        let ty = element(ty.canonical());
        match ty.pointee().map(Type::canonical) {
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

impl<'u> Reader<'u> {
    /// The fields that hold pointers and have none of these names, and such bases as are not public.
    pub(super) fn pointer_holders(&self, record: Cursor<'u>, known: &[&str]) -> Vec<PointerHolder> {
        let mut holders = Vec::new();
        for field in fields(record) {
            let ty = element(field.ty().canonical());
            if ty.kind() != CXType_Record {
                continue;
            }
            let name = self.name_in_source(field);
            let holds =
                if known.contains(&&*name) { Holds::Nothing } else { self.holds(ty, true, 0) };
            let is_anonymous = ty.declaration().is_some_and(Cursor::is_anonymous_member);
            if holds != Holds::Nothing {
                let can_be_read = holds == Holds::Pointers && !is_anonymous;
                holders.push(PointerHolder { name, access: field.access(), can_be_read });
            }
        }

        let hidden = bases(record).into_iter().filter(|it| it.specifier.access() != Access::Public);
        if hidden.filter_map(|it| it.ty).any(|ty| self.holds(ty, true, 0) != Holds::Nothing) {
            let (name, access) = (String::new(), Access::Private);
            holders.push(PointerHolder { name, access, can_be_read: false });
        }
        holders
    }

    /// `in_place` says that the value lies in the object's own bytes, which are searched anyway.
    fn holds(&self, ty: Type<'u>, in_place: bool, depth: usize) -> Holds {
        let ty = element(ty.canonical());
        if let Some(target) = ty.pointee().map(Type::canonical) {
            let is_object = [CXType_Record, CXType_Void].contains(&target.kind());
            let is_holder = target.kind() == CXType_Pointer || (is_object && !in_place);
            return if is_holder { Holds::Pointers } else { Holds::Nothing };
        }
        let Some(record) = ty.declaration().filter(|_| ty.kind() == CXType_Record) else {
            return Holds::Nothing;
        };
        if depth > DEEPEST {
            return Holds::Unknown;
        }

        let most = |parts: Vec<Type<'u>>, in_place| {
            let each = parts.into_iter().map(|part| self.holds(part, in_place, depth + 1));
            each.max().unwrap_or(Holds::Nothing)
        };
        // Whether an instance has fields yet depends on later steps, so its arguments stand in.
        if ty.is_instance() {
            let template = record.qualified_name();
            if SHARING.contains(&template.as_str()) || template == "std::allocator" {
                return Holds::Nothing;
            }
            let arguments = ty.template_arguments().flatten().collect();
            return most(arguments, in_place && IN_PLACE.contains(&template.as_str()));
        }
        if self.defining_file(record).is_none() {
            return Holds::Unknown;
        }
        let parts = fields(record).into_iter().map(Cursor::ty);
        most(parts.chain(bases(record).into_iter().filter_map(|it| it.ty)).collect(), in_place)
    }
}
