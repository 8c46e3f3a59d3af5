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
    CopyConstructor,
    CopyAssignment,
    MoveConstructor,
    MoveAssignment,
    Destructor,
}

impl Special {
    fn of(member: Cursor) -> Option<Self> {
        let kinds = [
            (member.is_default_constructor(), Self::DefaultConstructor),
            (member.is_copy_constructor(), Self::CopyConstructor),
            (member.is_copy_assignment(), Self::CopyAssignment),
            (member.is_move_constructor(), Self::MoveConstructor),
            (member.is_move_assignment(), Self::MoveAssignment),
            (member.kind() == CXCursor_Destructor, Self::Destructor),
        ];
        kinds.into_iter().find_map(|(is_it, kind)| is_it.then_some(kind))
    }

    fn is_move(self) -> bool {
        matches!(self, Self::MoveConstructor | Self::MoveAssignment)
    }

    fn declared_in(record: Cursor<'_>) -> Vec<(Self, Cursor<'_>)> {
        let members = pattern(record).children().into_iter();
        members.filter_map(|member| Some((Self::of(member)?, member))).collect()
    }

    /// Whether the compiler defines this member of a class that has `declared` these.
    fn is_defined_by_compiler(self, declared: &[(Self, Cursor)]) -> bool {
        match (declared.iter().find(|(kind, _)| *kind == self), self) {
            (Some((_, member)), _) => member.is_defaulted(),
            // Any of the others keeps a class from having an implicit move.
            (None, Self::MoveConstructor | Self::MoveAssignment) => {
                declared.iter().all(|(kind, _)| *kind == Self::DefaultConstructor)
            }
            // A move deletes the implicit copy.
            (None, Self::CopyConstructor | Self::CopyAssignment) => {
                !declared.iter().any(|(kind, _)| kind.is_move())
            }
            (None, Self::DefaultConstructor | Self::Destructor) => true,
        }
    }
}

/// One walk through the parts of a class.
#[derive(Default)]
struct Walk<'u> {
    /// The instances of templates among the parts, and the targets of those that own one.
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
        let reached = |kinds: &[Special]| {
            let mut instances = Vec::new();
            for kind in kinds {
                let mut walk = Walk::default();
                self.reach_inline(record, *kind, &mut walk);
                instances.append(&mut walk.instances);
            }
            instances
        };
        let lists = [
            reached(&[Special::DefaultConstructor]),
            reached(&[Special::CopyConstructor, Special::CopyAssignment]),
            reached(&[Special::MoveConstructor, Special::MoveAssignment]),
            reached(&[Special::Destructor]),
        ];
        let all = lists.concat();
        let [constructs, copies, moves, destroys] = lists.map(|it| self.describe_all(it));
        (InlineMembers { constructs, copies, moves, destroys }, all)
    }

    /// Adds the types that the compiler works on if it has to define a member of this `kind`.
    fn reach_inline(&self, record: Cursor<'u>, kind: Special, walk: &mut Walk<'u>) {
        let declared = Special::declared_in(record);
        if !kind.is_defined_by_compiler(&declared) {
            // A class without a move is copied in its place.
            if kind.is_move() && declared.iter().all(|(other, _)| *other != kind) {
                let is_constructor = kind == Special::MoveConstructor;
                let copy =
                    if is_constructor { Special::CopyConstructor } else { Special::CopyAssignment };
                self.reach_inline(record, copy, walk);
            }
            return;
        }
        if !walk.seen.insert(record) {
            return;
        }

        // A class defines its destructor itself so that its header need not define what it owns.
        let may_hide_targets = matches!(kind, Special::CopyConstructor | Special::CopyAssignment)
            && !Special::Destructor.is_defined_by_compiler(&declared);
        for part in parts(record) {
            if !part.is_instance() {
                part.declaration()
                    .into_iter()
                    .for_each(|class| self.reach_inline(class, kind, walk));
                continue;
            }
            walk.instances.push(part);
            let Some(template) = self.text_of(part).filter(|it| may_be_owner(*it)) else {
                continue;
            };
            if may_hide_targets || declared_copy(template) == Some(false) {
                walk.instances.extend(part.template_arguments().flatten().take(1));
            }
        }
    }

    /// The definition of a class, or of the primary template of an instance, if it has come yet.
    fn text_of(&self, ty: Type<'u>) -> Option<Cursor<'u>> {
        let class = ty.declaration().filter(|_| ty.kind() == CXType_Record)?;
        let mut templates = std::iter::successors(Some(class), |it| it.template());
        let text = templates.find(|it| it.kind() == CXCursor_ClassTemplate).unwrap_or(class);
        self.defining_file(text).and_then(|_| text.definition())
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
        let Some(definition) = self.text_of(ty) else { return true };
        if definition.kind() != CXCursor_ClassTemplate {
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

/// Whether a template may be a smart pointer whose destructor needs the definition of its target.
/// The project's `[[type]]`s say this of the standard library's, and a shared pointer never does.
fn may_be_owner(template: Cursor) -> bool {
    let members = template.children();
    let has_destructor = |it: &Cursor| it.kind() == CXCursor_Destructor && !it.is_defaulted();
    members.iter().any(has_destructor)
        && !template.qualified_name().starts_with("std::")
        && members.iter().all(|member| member.name() != "use_count")
}

/// The fields and bases that are of a class type.
fn parts(record: Cursor<'_>) -> impl Iterator<Item = Type<'_>> {
    let fields = record.ty().fields().into_iter().map(|field| element(field.ty().canonical()));
    let bases = bases(record).into_iter().filter_map(|base| base.ty);
    fields.chain(bases).filter(|part| part.kind() == CXType_Record)
}
