//! What the compiler needs in order to define a class's implicit special members.
//!
//! C++'s traits say only that such a member is declared. Its definition is made on first use, and
//! may then fail: a `std::vector<std::thread>` cannot be copied, and a `std::unique_ptr` cannot
//! destroy a class that is only declared. The user's code may never use that member, so generated
//! code must not be the first.

use super::Reader;
use super::structure::{bases, element, is_trivially_copyable, pattern};
use crate::clang::{Cursor, Type};
use clang_sys::*;
use mirrorc_model::Access;
use mirrorc_model::parsed::{CppType, InlineMembers};
use rustc_hash::FxHashSet;

/// Templates that hold their arguments, and that do not say so as containers do.
const STANDARD_HOLDERS: [&str; 3] = ["pair", "tuple", "variant"];

#[derive(Clone, Copy, PartialEq)]
enum Special {
    DefaultConstructor,
    Copy,
    MoveConstructor,
    MoveAssignment,
    Destructor,
}

impl Special {
    fn of(member: Cursor) -> Option<Self> {
        let kinds = [
            (member.is_default_constructor(), Self::DefaultConstructor),
            (member.is_copy_constructor() || member.is_copy_assignment(), Self::Copy),
            (member.is_move_constructor(), Self::MoveConstructor),
            (member.is_move_assignment(), Self::MoveAssignment),
            (member.kind() == CXCursor_Destructor, Self::Destructor),
        ];
        kinds.into_iter().find_map(|(is_it, kind)| is_it.then_some(kind))
    }

    /// Whether the compiler defines this member of `record`, where it is used.
    fn is_defined_by_compiler(self, record: Cursor) -> bool {
        let members = pattern(record).children().into_iter();
        let declared: Vec<_> = members.filter_map(|it| Some((Self::of(it)?, it))).collect();
        match (declared.iter().find(|(kind, _)| *kind == self), self) {
            (Some((_, member)), _) => member.is_defaulted(),
            // Any of the others keeps a class from having an implicit move.
            (None, Self::MoveConstructor | Self::MoveAssignment) => {
                declared.iter().all(|(kind, _)| *kind == Self::DefaultConstructor)
            }
            (None, _) => true,
        }
    }
}

/// One walk through the parts of a class.
#[derive(Default)]
struct Walk<'u> {
    /// The instances of templates among the parts.
    instances: Vec<Type<'u>>,
    seen: FxHashSet<Cursor<'u>>,
}

impl<'u> Reader<'u> {
    /// The instances of templates that a copy of `record` copies, unless it cannot be copied.
    pub(super) fn copies(&mut self, record: Cursor<'u>) -> Option<Vec<CppType>> {
        let mut walk = Walk::default();
        self.can_copy(record, &mut walk).then(|| self.describe_all(walk.instances))
    }

    /// Also gives the instances themselves, all in one list.
    pub(super) fn inline_members(&mut self, record: Cursor<'u>) -> (InlineMembers, Vec<Type<'u>>) {
        let kinds = [
            Special::DefaultConstructor,
            Special::MoveConstructor,
            Special::MoveAssignment,
            Special::Destructor,
        ];
        let reached = kinds.map(|kind| {
            let mut walk = Walk::default();
            reach_inline(record, kind, &mut walk);
            walk.instances
        });
        let all = reached.concat();
        let [constructs, moves, assigns, destroys] = reached.map(|it| self.describe_all(it));
        (InlineMembers { constructs, moves: [moves, assigns].concat(), destroys }, all)
    }

    fn describe_all(&mut self, types: Vec<Type<'u>>) -> Vec<CppType> {
        types.into_iter().map(|ty| self.shapes.describe(ty)).collect()
    }

    fn can_copy(&self, record: Cursor<'u>, walk: &mut Walk<'u>) -> bool {
        if !walk.seen.insert(record) {
            return true;
        }
        if let Some(answer) = declared_copy(pattern(record)) {
            return answer;
        }
        parts(record).all(|part| {
            if !part.is_instance() {
                return part.declaration().is_none_or(|part| self.can_copy(part, walk));
            }
            walk.instances.push(part);
            // C++'s traits are right about a view, and about all else that is copied as bytes.
            self.can_copy_held(part, walk) || is_trivially_copyable(part, &mut FxHashSet::default())
        })
    }

    /// For a type that may not be complete, and of which only the text can be read.
    fn can_copy_held(&self, ty: Type<'u>, walk: &mut Walk<'u>) -> bool {
        let ty = element(ty.canonical());
        let Some(class) = ty.declaration().filter(|_| ty.kind() == CXType_Record) else {
            return true;
        };
        let mut templates = std::iter::successors(Some(class), |it| it.template());
        let primary = templates.find(|it| it.kind() == CXCursor_ClassTemplate);
        let text = primary.unwrap_or(class);
        let Some(definition) = self.defining_file(text).and_then(|_| text.definition()) else {
            return true;
        };
        if primary.is_none() {
            return self.can_copy(definition, walk);
        }
        if declared_copy(definition) == Some(false) {
            return false;
        }
        // What a mere tag argument holds is not part of this class.
        let mut inner = Walk { instances: Vec::new(), seen: walk.seen.clone() };
        let mut arguments = ty.template_arguments().flatten();
        arguments.all(|it| self.can_copy_held(it, &mut inner)) || !holds_its_arguments(definition)
    }
}

/// Whether a class can be copied, if its own declarations settle that.
fn declared_copy(definition: Cursor) -> Option<bool> {
    let members = definition.children();
    let is_move = |member: &Cursor| member.is_move_constructor() || member.is_move_assignment();
    match members.iter().find(|member| member.is_copy_constructor()) {
        Some(copy) if copy.is_deleted() || copy.access() == Access::Private => Some(false),
        Some(copy) => (!copy.is_defaulted()).then_some(true),
        None => members.iter().any(is_move).then_some(false),
    }
}

/// Whether a template is a container, and no view or handle.
fn holds_its_arguments(template: Cursor) -> bool {
    let mut names = FxHashSet::default();
    let (mut pending, mut seen) = (vec![template], FxHashSet::default());
    while let Some(class) = pending.pop() {
        for member in class.children() {
            if member.kind() == CXCursor_CXXBaseSpecifier {
                let base = member.ty().declaration().and_then(Cursor::definition);
                pending.extend(base.map(pattern).filter(|base| seen.insert(*base)));
            } else {
                names.insert(member.name());
            }
        }
    }
    let is_container = names.contains("value_type") || names.contains("begin");
    let is_standard = template.qualified_name().starts_with("std::");
    (is_container && !names.contains("element_type"))
        || (is_standard && STANDARD_HOLDERS.contains(&template.name().as_str()))
}

/// Adds the instances that the compiler works on if it has to define a member of this `kind`.
fn reach_inline<'u>(record: Cursor<'u>, kind: Special, walk: &mut Walk<'u>) {
    if !walk.seen.insert(record) || !kind.is_defined_by_compiler(record) {
        return;
    }
    for part in parts(record) {
        if part.is_instance() {
            walk.instances.push(part);
        } else if let Some(class) = part.declaration() {
            reach_inline(class, kind, walk);
        }
    }
}

/// The fields and bases that are of a class type.
fn parts(record: Cursor<'_>) -> impl Iterator<Item = Type<'_>> {
    let fields = record.ty().fields().into_iter().map(|field| element(field.ty().canonical()));
    let bases = bases(record).into_iter().filter_map(|base| base.ty);
    fields.chain(bases).filter(|part| part.kind() == CXType_Record)
}
