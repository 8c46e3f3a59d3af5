//! Finds the unmarked members that a reload can copy from one build of a library to the next.
//!
//! A value that may contain an address cannot be copied, since that may point into the old library
//! or into an object that the reload replaces.

use super::AstReader;
use super::structure::{bases, element, fields, is_trivially_copyable, pattern};
use crate::clang::{ClangType, Cursor};
use clang_sys::*;
use mirrorc_model::{Access, Carrier, Unmarked, UnmarkedMember, UnmarkedRole};
use rustc_hash::{FxHashSet, FxHasher};
use std::hash::Hasher;

/// A value that is nested in more types than this is not copied.
const MAX_DEPTH: usize = 6;

const LISTS: [&str; 7] =
    ["vector", "deque", "list", "set", "multiset", "unordered_set", "unordered_multiset"];
const MAPS: [&str; 4] = ["map", "multimap", "unordered_map", "unordered_multimap"];
/// Other standard classes that can say whether they are empty.
const HOLDERS: [&str; 8] = [
    "optional",
    "unique_ptr",
    "shared_ptr",
    "weak_ptr",
    "queue",
    "stack",
    "priority_queue",
    "span",
];
const CODE: [&str; 5] = [
    "std::function",
    "std::move_only_function",
    "std::basic_string_view",
    "mirrorc::Event",
    "mirrorc::bridge::Connection",
];

/// Returns whether a class has no state that a game needs from one frame to the next.
fn is_stateless(name: &str) -> bool {
    let standard = name.strip_prefix("std::").unwrap_or_default();
    standard.ends_with("mutex")
        || standard.starts_with("condition_variable")
        || ["std::enable_shared_from_this", "mirrorc::Tracked"].contains(&name)
}

fn class_name(ty: ClangType) -> Option<String> {
    ty.record().map(Cursor::qualified_name)
}

fn is_character(ty: ClangType) -> bool {
    [CXType_Char_S, CXType_Char_U, CXType_WChar, CXType_Char16, CXType_Char32].contains(&ty.kind())
}

/// Returns the role of a member whose type cannot be copied across a reload.
fn role_of_lost(ty: ClangType) -> UnmarkedRole {
    if let Some(target) = ty.pointee().map(ClangType::canonical) {
        let is_text = is_character(target) && target.is_const();
        let is_code =
            is_text || target.kind() == CXType_FunctionProto || ty.kind() == CXType_MemberPointer;
        return if is_code { UnmarkedRole::Code } else { UnmarkedRole::Holder };
    }
    let name = class_name(ty).unwrap_or_default();
    let standard = name.strip_prefix("std::").unwrap_or_default();
    if CODE.contains(&name.as_str()) {
        UnmarkedRole::Code
    } else if [&LISTS[..], &MAPS, &HOLDERS].iter().any(|names| names.contains(&standard)) {
        UnmarkedRole::Holder
    } else {
        UnmarkedRole::Opaque
    }
}

fn has_state(record: Cursor) -> bool {
    let mut inherited = bases(record).into_iter().filter_map(|it| it.ty?.declaration());
    !is_stateless(&record.qualified_name())
        && (!fields(record).is_empty() || inherited.any(has_state))
}

impl<'u> AstReader<'u> {
    /// Describes the fields that are not named in `marked`, and the bases that are not public.
    pub(super) fn unmarked(&self, record: Cursor<'u>, marked: &[&str]) -> Unmarked {
        let mut found = Unmarked::default();
        if is_stateless(&record.qualified_name()) {
            return found;
        }
        let is_destructor = |it: &Cursor| it.kind() == CXCursor_Destructor && !it.is_defaulted();
        found.has_destructor = pattern(record).children().iter().any(is_destructor);
        self.add_unmarked(record, marked, Access::Public, &mut found.members);

        let hidden = bases(record).into_iter().filter(|it| it.specifier.access() != Access::Public);
        let hidden = hidden.filter_map(|it| it.ty?.declaration()).filter(|&it| has_state(it));
        found.members.extend(hidden.map(|base| UnmarkedMember {
            name: base.name(),
            access: Access::Private,
            is_indirect: false,
            role: UnmarkedRole::Opaque,
            carrier: None,
            digest: 0,
        }));
        found
    }

    /// Adds a record's unmarked fields. If `record` is an anonymous member, `outer` is its access
    /// level in its owner.
    fn add_unmarked(
        &self,
        record: Cursor<'u>,
        marked: &[&str],
        outer: Access,
        found: &mut Vec<UnmarkedMember>,
    ) {
        let alignment = |ty: ClangType| ty.layout().map_or(1, |(_, alignment)| alignment);
        for field in fields(record) {
            let ty = field.ty().canonical();
            let access = if outer == Access::Public { field.access() } else { outer };
            if let Some(inner) = ty.declaration().filter(|inner| inner.is_anonymous_member()) {
                let first = found.len();
                self.add_unmarked(inner, marked, access, found);
                // It is not known which member of a union is active.
                if inner.kind() == CXCursor_UnionDecl && !CarrierSearch::new(self).is_plain(ty, 0) {
                    for member in &mut found[first..] {
                        (member.role, member.carrier) = (UnmarkedRole::Opaque, None);
                    }
                }
                continue;
            }
            let name = self.name_in_source(field);
            let cannot_change = ty.is_const()
                || element(ty).is_const()
                || [CXType_LValueReference, CXType_RValueReference].contains(&ty.kind());
            if name.is_empty()
                || marked.contains(&&*name)
                || cannot_change
                || class_name(ty).is_some_and(|class| is_stateless(&class))
            {
                continue;
            }

            let is_indirect = field.bit_width().is_some()
                || ty.is_volatile()
                || alignment(ty) > alignment(record.ty());
            let mut search = CarrierSearch::new(self);
            search.digest.write_u32(field.bit_width().unwrap_or(0));
            let (role, carrier) = match search.carrier(field.ty(), true, 0) {
                _ if is_indirect && ty.array().is_some() => (UnmarkedRole::Opaque, None),
                Some(carrier) => (search.role, Some(carrier)),
                None => (role_of_lost(ty), None),
            };
            let digest = search.digest.finish();
            found.push(UnmarkedMember { name, access, is_indirect, role, carrier, digest });
        }
    }
}

/// Walks the type of one member, to choose its carrier and compute its role and digest.
struct CarrierSearch<'r, 'u> {
    reader: &'r AstReader<'u>,
    role: UnmarkedRole,
    digest: FxHasher,
}

impl<'r, 'u> CarrierSearch<'r, 'u> {
    fn new(reader: &'r AstReader<'u>) -> Self {
        Self { reader, role: UnmarkedRole::Value, digest: FxHasher::default() }
    }

    fn note(&mut self, text: &str, role: UnmarkedRole) {
        self.digest.write(text.as_bytes());
        self.role = self.role.max(role);
    }

    /// Returns how a type is copied, if it can be. `in_place` means that the value is in the
    /// object's own bytes, so its type is complete.
    fn carrier(&mut self, written: ClangType<'u>, in_place: bool, depth: usize) -> Option<Carrier> {
        let ty = written.canonical();
        if depth > MAX_DEPTH || ty.is_const() || written.spelling().ends_with("intptr_t") {
            return None;
        }
        if let Some((inner, length)) = ty.array() {
            self.digest.write_u64(length);
            return self.carrier(inner, in_place, depth + 1).map(array_of).filter(|_| length != 0);
        }
        if ty.kind() == CXType_Pointer {
            self.note(&class_name(ty.pointee()?.canonical())?, UnmarkedRole::Value);
            return Some(Carrier::Pointer);
        }
        let Some(name) = class_name(ty) else {
            return self.is_number(ty).then_some(Carrier::Bytes);
        };

        self.note(&name, UnmarkedRole::Value);
        let arguments: Vec<_> = ty.template_arguments().flatten().collect();
        let standard = name.strip_prefix("std::").unwrap_or_default();
        let is_list = LISTS.contains(&standard) || MAPS.contains(&standard);
        if is_list || standard == "optional" {
            self.note("", if is_list { UnmarkedRole::Count } else { UnmarkedRole::Flag });
        }
        let mut part = |index: usize, in_place| {
            self.carrier(*arguments.get(index)?, in_place, depth + 1).map(Box::new)
        };
        match standard {
            "basic_string" => Some(Carrier::List(part(0, false)?)),
            _ if LISTS.contains(&standard) => Some(Carrier::List(part(0, false)?)),
            _ if MAPS.contains(&standard) => {
                Some(Carrier::List(Carrier::Pair(part(0, false)?, part(1, false)?).into()))
            }
            "pair" => Some(Carrier::Pair(part(0, in_place)?, part(1, in_place)?)),
            "optional" => Some(Carrier::Optional(part(0, in_place)?)),
            "atomic" => (*part(0, in_place)? == Carrier::Bytes).then_some(Carrier::Atomic),
            "array" => {
                let inner = part(0, in_place)?;
                self.note(
                    ty.spelling().rsplit(',').next().unwrap_or_default(),
                    UnmarkedRole::Value,
                );
                Some(array_of(*inner))
            }
            "chrono::duration" | "chrono::time_point" => {
                // The numbers in its name are those of its period.
                let digits: String = ty.spelling().matches(char::is_numeric).collect();
                self.note(&digits, UnmarkedRole::Value);
                Some(Carrier::Bytes)
            }
            _ if ["mirrorc::bridge::Object", "mirrorc::bridge::Handle"]
                .contains(&name.as_str()) =>
            {
                Some(Carrier::Handle)
            }
            // The arguments say which of Godot's classes or values it is.
            _ if ["mirrorc::gd::Class", "mirrorc::gd::Builtin"].contains(&name.as_str()) => {
                self.note(&ty.spelling(), UnmarkedRole::Value);
                Some(if name.ends_with("Class") { Carrier::Handle } else { Carrier::Bytes })
            }
            // Whether such an instance has fields yet depends on later sections.
            _ if CODE.contains(&name.as_str()) || (!in_place && ty.spelling().contains('<')) => {
                None
            }
            _ => self.is_plain(ty, depth).then_some(Carrier::Bytes),
        }
    }

    fn is_number(&mut self, ty: ClangType<'u>) -> bool {
        let role = match ty.kind() {
            _ if is_character(ty) => UnmarkedRole::Value,
            CXType_Float | CXType_Double | CXType_LongDouble => UnmarkedRole::Value,
            CXType_Bool | CXType_Enum => UnmarkedRole::Flag,
            CXType_UChar..=CXType_Int128 => UnmarkedRole::Count,
            _ => return false,
        };
        let Some(declared) = ty.declaration().filter(|_| ty.kind() == CXType_Enum) else {
            self.note(&ty.unqualified().spelling(), role);
            return true;
        };
        self.note(&declared.enum_integer().canonical().spelling(), role);
        let definition = self.reader.defining_file(declared).and(declared.definition());
        for enumerator in definition.map(Cursor::children).unwrap_or_default() {
            if enumerator.kind() == CXCursor_EnumConstantDecl {
                self.note(&enumerator.name(), role);
                self.digest.write_i128(enumerator.enumerator_value(true));
            }
        }
        true
    }

    /// Returns whether a class is trivially copyable and contains only numbers.
    fn is_plain(&mut self, ty: ClangType<'u>, depth: usize) -> bool {
        let Some(record) = ty.declaration() else { return false };
        if self.reader.defining_file(record).is_none()
            || !is_trivially_copyable(ty, &mut FxHashSet::default())
        {
            return false;
        }
        let own = fields(record);
        for field in &own {
            self.note(&field.name(), UnmarkedRole::Value);
            self.digest.write_u32(field.bit_width().unwrap_or(0));
        }
        let mut is_bytes =
            |part, in_place| self.carrier(part, in_place, depth + 1) == Some(Carrier::Bytes);
        // A template may keep a value of one of its arguments in an array of bytes.
        let mut arguments = ty.template_arguments().flatten();
        own.iter().all(|field| is_bytes(field.ty(), true))
            && bases(record).iter().all(|base| base.ty.is_some_and(|it| is_bytes(it, true)))
            && arguments.all(|it| is_bytes(it, false))
    }
}

fn array_of(element: Carrier) -> Carrier {
    match element {
        Carrier::Bytes => Carrier::Bytes,
        _ => Carrier::Array(element.into()),
    }
}
