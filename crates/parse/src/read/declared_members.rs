//! Finds the special members that a class declares, and those that C++ then declares implicitly.

use crate::clang::Cursor;
use clang_sys::*;
use mirrorc_model::Access;
use rustc_hash::FxHashMap;
use std::{cell::RefCell, rc::Rc};

#[derive(Clone, Copy, PartialEq)]
pub enum SpecialMember {
    DefaultConstructor,
    CopyConstructor,
    CopyAssignment,
    MoveConstructor,
    MoveAssignment,
    Destructor,
}

impl SpecialMember {
    pub fn of(member: Cursor) -> Option<Self> {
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

    /// For a move, returns the copy that C++ uses if the class lacks that move.
    pub fn copy_instead(self) -> Option<Self> {
        match self {
            Self::MoveConstructor => Some(Self::CopyConstructor),
            Self::MoveAssignment => Some(Self::CopyAssignment),
            _ => None,
        }
    }
}

/// The special members that one class declares.
pub struct DeclaredMembers<'u>(Vec<(SpecialMember, Cursor<'u>)>);

/// A cache of [`DeclaredMembers`] by class or template definition. A standard container has
/// hundreds of members to search.
#[derive(Default)]
pub struct DeclaredByClass<'u>(RefCell<FxHashMap<Cursor<'u>, Rc<DeclaredMembers<'u>>>>);

impl<'u> DeclaredByClass<'u> {
    pub fn of(&self, definition: Cursor<'u>) -> Rc<DeclaredMembers<'u>> {
        let read = || {
            let members = definition.children().into_iter();
            let special = members.filter_map(|member| Some((SpecialMember::of(member)?, member)));
            Rc::new(DeclaredMembers(special.collect()))
        };
        self.0.borrow_mut().entry(definition).or_insert_with(read).clone()
    }
}

impl<'u> DeclaredMembers<'u> {
    pub fn find(&self, wanted: SpecialMember) -> Option<Cursor<'u>> {
        self.0.iter().find(|(kind, _)| *kind == wanted).map(|(_, member)| *member)
    }

    /// Returns whether the compiler defines this member at the point where it is used.
    pub fn leaves_to_compiler(&self, kind: SpecialMember) -> bool {
        match (self.find(kind), kind) {
            (Some(member), _) => member.is_defaulted(),
            // Any other special member, except a default constructor, suppresses the implicit move.
            (None, SpecialMember::MoveConstructor | SpecialMember::MoveAssignment) => {
                self.0.iter().all(|(other, _)| *other == SpecialMember::DefaultConstructor)
            }
            (None, SpecialMember::CopyConstructor | SpecialMember::CopyAssignment) => {
                !self.has_move()
            }
            (None, SpecialMember::DefaultConstructor | SpecialMember::Destructor) => true,
        }
    }

    /// Returns whether the class can be copied, or `None` if that depends on its bases and fields.
    pub fn can_copy(&self) -> Option<bool> {
        match self.find(SpecialMember::CopyConstructor) {
            Some(copy) if copy.is_deleted() || copy.access() == Access::Private => Some(false),
            Some(copy) => (!copy.is_defaulted()).then_some(true),
            None => self.has_move().then_some(false),
        }
    }

    /// Returns whether the class declares a move, which deletes the implicit copy.
    fn has_move(&self) -> bool {
        self.0.iter().any(|(kind, _)| kind.copy_instead().is_some())
    }
}
