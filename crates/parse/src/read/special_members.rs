//! Finds the types that the compiler needs in order to define a class's implicit special members.
//!
//! C++'s traits say only that such a member is declared. The compiler defines it on first use,
//! which may fail: a `std::vector<std::thread>` cannot be copied, and a `std::unique_ptr` cannot
//! destroy an incomplete class. The user's code may never use that member, so generated code must
//! not be the first.
//!
//! This module does not analyse the bodies of a template's functions, such as those of a box that
//! copies its target. The user writes `NoCopy` where such a copy does not compile.

use super::AstReader;
use super::declared_members::SpecialMember;
use super::structure::{bases, element, is_trivially_copyable, pattern};
use crate::clang::{ClangType, Cursor};
use clang_sys::*;
use mirrorc_model::parsed::{CppType, InlineMembers};
use rustc_hash::FxHashSet;

/// Standard templates that store their arguments, but lack the members that identify a container.
const STANDARD_HOLDERS: [&str; 3] = ["pair", "tuple", "variant"];

/// The state of one walk through the bases and fields of a class.
#[derive(Default)]
struct SubobjectWalk<'u> {
    /// The template instances among the bases and fields, and the targets of those that are smart
    /// pointers.
    instances: Vec<ClangType<'u>>,
    seen: FxHashSet<Cursor<'u>>,
}

impl<'u> AstReader<'u> {
    /// Returns the template instances that a copy of `record` copies, or `None` if it cannot be
    /// copied.
    pub(super) fn copies(&mut self, record: Cursor<'u>) -> Option<Vec<CppType>> {
        let mut walk = SubobjectWalk::default();
        self.can_copy(record, &mut walk).then(|| self.describe_all(walk.instances))
    }

    /// Returns the types that each implicit special member needs, and also all of them in one list.
    pub(super) fn inline_members(
        &mut self,
        record: Cursor<'u>,
    ) -> (InlineMembers, Vec<ClangType<'u>>) {
        let needed_by = |kinds: &[SpecialMember]| {
            let mut instances = Vec::new();
            for kind in kinds {
                let mut walk = SubobjectWalk::default();
                self.add_needed_types(record, *kind, &mut walk);
                instances.append(&mut walk.instances);
            }
            instances
        };
        let lists = [
            needed_by(&[SpecialMember::DefaultConstructor]),
            needed_by(&[SpecialMember::CopyConstructor, SpecialMember::CopyAssignment]),
            needed_by(&[SpecialMember::MoveConstructor, SpecialMember::MoveAssignment]),
            needed_by(&[SpecialMember::Destructor]),
        ];
        let all = lists.concat();
        let [constructs, copies, moves, destroys] = lists.map(|it| self.describe_all(it));
        (InlineMembers { constructs, copies, moves, destroys }, all)
    }

    /// Adds the types that the compiler needs if it has to define a special member of this `kind`.
    fn add_needed_types(
        &self,
        record: Cursor<'u>,
        kind: SpecialMember,
        walk: &mut SubobjectWalk<'u>,
    ) {
        let declared = self.declared.of(pattern(record));
        if !declared.leaves_to_compiler(kind) {
            if let Some(copy) = kind.copy_instead().filter(|_| declared.find(kind).is_none()) {
                self.add_needed_types(record, copy, walk);
            }
            return;
        }
        if !walk.seen.insert(record) {
            return;
        }

        // A class often declares its own destructor so that the types it owns can be incomplete.
        let may_hide_targets =
            matches!(kind, SpecialMember::CopyConstructor | SpecialMember::CopyAssignment)
                && !declared.leaves_to_compiler(SpecialMember::Destructor);
        for part in parts(record) {
            if !part.is_instance() {
                // A `std::filesystem::path` owns an incomplete class, but the standard library
                // deletes that.
                let class =
                    part.declaration().filter(|it| !it.qualified_name().starts_with("std::"));
                class.into_iter().for_each(|class| self.add_needed_types(class, kind, walk));
                continue;
            }
            walk.instances.push(part);
            walk.instances.extend(self.owned_target(part, may_hide_targets));
        }
    }

    /// Returns the class that `instance` owns, if it looks like a non-standard smart pointer. A
    /// copyable one counts only if `if_copyable` is set.
    fn owned_target(&self, instance: ClangType<'u>, if_copyable: bool) -> Option<ClangType<'u>> {
        let target = instance.template_arguments().next()?.map(ClangType::canonical);
        let target = target.filter(|target| target.kind() == CXType_Record)?;
        let template = self.text_of(instance)?;
        let declared = self.declared.of(template);
        let is_owner = !declared.leaves_to_compiler(SpecialMember::Destructor)
            && (if_copyable || declared.can_copy() == Some(false))
            // The `check` crate handles the standard ones, and a shared pointer never needs its
            // target.
            && !template.qualified_name().starts_with("std::")
            && template.children().iter().all(|member| member.name() != "use_count");
        is_owner.then_some(target)
    }

    /// Returns the definition of a class, or of an instance's primary template, unless that is in a
    /// later section.
    fn text_of(&self, ty: ClangType<'u>) -> Option<Cursor<'u>> {
        let class = ty.record()?;
        let text = class.primary_template().unwrap_or(class);
        self.defining_file(text).and_then(|_| text.definition())
    }

    fn describe_all(&mut self, types: Vec<ClangType<'u>>) -> Vec<CppType> {
        types.into_iter().map(|ty| self.shapes.describe(ty)).collect()
    }

    fn can_copy(&self, record: Cursor<'u>, walk: &mut SubobjectWalk<'u>) -> bool {
        if !walk.seen.insert(record) {
            return true;
        }
        if let Some(answer) = self.declared.of(pattern(record)).can_copy() {
            return answer;
        }
        parts(record).all(|part| {
            if !part.is_instance() {
                return part.declaration().is_none_or(|part| self.can_copy(part, walk));
            }
            walk.instances.push(part);
            // C++'s traits are right about a view, and about any other trivially copyable type.
            self.can_copy_by_text(part, walk)
                || is_trivially_copyable(part, &mut FxHashSet::default())
        })
    }

    /// Returns whether a type can be copied, judging only by its definition's text. The type may be
    /// an instance that is not complete.
    fn can_copy_by_text(&self, ty: ClangType<'u>, walk: &mut SubobjectWalk<'u>) -> bool {
        let ty = element(ty.canonical());
        let Some(definition) = self.text_of(ty) else { return true };
        if definition.kind() != CXCursor_ClassTemplate {
            return self.can_copy(definition, walk);
        }
        if self.declared.of(definition).can_copy() == Some(false) {
            return false;
        }
        // An argument may be only a tag, so the instances inside it are not recorded for this
        // class.
        let mut inner = SubobjectWalk { instances: Vec::new(), seen: walk.seen.clone() };
        let mut arguments = ty.template_arguments().flatten();
        arguments.all(|it| self.can_copy_by_text(it, &mut inner))
            || !holds_its_arguments(definition)
    }
}

/// Returns whether a template is a container, and not a view or a handle.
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

/// Returns the types of the fields and bases that are classes.
fn parts(record: Cursor<'_>) -> impl Iterator<Item = ClangType<'_>> {
    let fields = record.ty().fields().into_iter().map(|field| element(field.ty().canonical()));
    let bases = bases(record).into_iter().filter_map(|base| base.ty);
    fields.chain(bases).filter(|part| part.kind() == CXType_Record)
}
