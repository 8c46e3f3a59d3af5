//! What the compiler needs in order to define a class's implicit special members.
//!
//! C++'s traits say only that such a member is declared. Its definition is made on first use, and
//! may then fail: a `std::vector<std::thread>` cannot be copied, and a `std::unique_ptr` cannot
//! destroy a class that is only declared. The user's code may never use that member, so generated
//! code must not be the first.
//!
//! The bodies of a template's functions, such as those of a box that copies its target, are not
//! looked into. The user writes `NoCopy` where such a copy does not compile.

use super::Reader;
use super::declared_members::Special;
use super::structure::{bases, element, is_trivially_copyable, pattern};
use crate::clang::{Cursor, Type};
use clang_sys::*;
use mirrorc_model::parsed::{CppType, InlineMembers};
use rustc_hash::FxHashSet;

/// Templates that hold their arguments, and that do not say so as containers do.
const STANDARD_HOLDERS: [&str; 3] = ["pair", "tuple", "variant"];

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
        let declared = self.declared.of(pattern(record));
        if !declared.leaves_to_compiler(kind) {
            if let Some(copy) = kind.copy_instead().filter(|_| declared.find(kind).is_none()) {
                self.reach_inline(record, copy, walk);
            }
            return;
        }
        if !walk.seen.insert(record) {
            return;
        }

        // A class defines its destructor itself so that its header need not define what it owns.
        let may_hide_targets = matches!(kind, Special::CopyConstructor | Special::CopyAssignment)
            && !declared.leaves_to_compiler(Special::Destructor);
        for part in parts(record) {
            if !part.is_instance() {
                // A `std::filesystem::path` owns a hidden class, and its library deletes that.
                let class =
                    part.declaration().filter(|it| !it.qualified_name().starts_with("std::"));
                class.into_iter().for_each(|class| self.reach_inline(class, kind, walk));
                continue;
            }
            walk.instances.push(part);
            walk.instances.extend(self.owned_target(part, may_hide_targets));
        }
    }

    /// The class that `instance` owns, if it seems to be a smart pointer of the project's own. One
    /// that can be copied counts only `if_copyable`.
    fn owned_target(&self, instance: Type<'u>, if_copyable: bool) -> Option<Type<'u>> {
        let target = instance.template_arguments().next()?.map(Type::canonical);
        let target = target.filter(|target| target.kind() == CXType_Record)?;
        let template = self.text_of(instance)?;
        let declared = self.declared.of(template);
        let is_owner = !declared.leaves_to_compiler(Special::Destructor)
            && (if_copyable || declared.can_copy() == Some(false))
            // The check knows the standard ones, and a shared pointer never needs its target.
            && !template.qualified_name().starts_with("std::")
            && template.children().iter().all(|member| member.name() != "use_count");
        is_owner.then_some(target)
    }

    /// The definition of a class, or of the primary template of an instance, if it has come yet.
    fn text_of(&self, ty: Type<'u>) -> Option<Cursor<'u>> {
        let class = ty.declaration().filter(|_| ty.kind() == CXType_Record)?;
        let text = class.primary_template().unwrap_or(class);
        self.defining_file(text).and_then(|_| text.definition())
    }

    fn describe_all(&mut self, types: Vec<Type<'u>>) -> Vec<CppType> {
        types.into_iter().map(|ty| self.shapes.describe(ty)).collect()
    }

    fn can_copy(&self, record: Cursor<'u>, walk: &mut Walk<'u>) -> bool {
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
        if self.declared.of(definition).can_copy() == Some(false) {
            return false;
        }
        // What a mere tag argument holds is not part of this class.
        let mut inner = Walk { instances: Vec::new(), seen: walk.seen.clone() };
        let mut arguments = ty.template_arguments().flatten();
        arguments.all(|it| self.can_copy_held(it, &mut inner)) || !holds_its_arguments(definition)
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

/// The fields and bases that are of a class type.
fn parts(record: Cursor<'_>) -> impl Iterator<Item = Type<'_>> {
    let fields = record.ty().fields().into_iter().map(|field| element(field.ty().canonical()));
    let bases = bases(record).into_iter().filter_map(|base| base.ty);
    fields.chain(bases).filter(|part| part.kind() == CXType_Record)
}
