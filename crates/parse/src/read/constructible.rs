//! Decides whether a class has a default constructor. libclang shows no implicit member and
//! evaluates no trait, so this follows the language's rules. In doubt, the answer is yes.

use super::structure::{bases, element, pattern};
use crate::clang::{ClangType, Cursor};
use clang_sys::*;
use mirrorc_model::Access;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// Returns whether code that is not a friend of the class may be able to default-construct it.
pub fn may_construct(record: Cursor) -> bool {
    constructs(record, &[Access::Public], &RefCell::default())
}

/// Returns whether the class's own member functions may be able to default-construct it.
pub fn may_construct_itself(record: Cursor) -> bool {
    constructs(record, &[Access::Public, Access::Protected, Access::Private], &RefCell::default())
}

/// The answers so far, by class and by the number of accessible access levels.
type ConstructibilityCache<'u> = RefCell<FxHashMap<(Cursor<'u>, usize), bool>>;

/// Memoises [`by_the_rules`]. An invalid class may contain itself, and a valid one may contain
/// another class many times.
fn constructs<'u>(
    record: Cursor<'u>,
    accessible: &[Access],
    known: &ConstructibilityCache<'u>,
) -> bool {
    let key = (record, accessible.len());
    if let Some(&answer) = known.borrow().get(&key) {
        return answer;
    }
    known.borrow_mut().insert(key, true);
    let answer = by_the_rules(record, accessible, known);
    known.borrow_mut().insert(key, answer);
    answer
}

fn by_the_rules<'u>(
    record: Cursor<'u>,
    accessible: &[Access],
    known: &ConstructibilityCache<'u>,
) -> bool {
    let members = pattern(record).children();
    let is_usable = |it: &Cursor| !it.is_deleted() && accessible.contains(&it.access());
    let mut destructors = members.iter().filter(|it| it.kind() == CXCursor_Destructor).peekable();
    if destructors.peek().is_some() && !destructors.any(is_usable) {
        return false;
    }
    let is_template = |it: &Cursor| it.kind() == CXCursor_FunctionTemplate;
    let is_inherited = |it: &Cursor| it.kind() == CXCursor_UsingDeclaration;
    let mut unclear = members.iter().filter(|it| is_template(it) || is_inherited(it));
    if unclear.any(|it| it.name().split('<').next() == Some(&record.name())) {
        return true;
    }
    let constructors = members.iter().filter(|it| it.kind() == CXCursor_Constructor);
    match constructors.clone().find(|it| it.is_default_constructor() && is_usable(it)) {
        Some(own) if !own.is_defaulted() => return true,
        None if constructors.count() > 0 => return false,
        _ => {}
    }

    // A base or member class that has friends may allow this class to construct it.
    let part = |ty: ClangType<'u>, accessible| {
        let class = ty.declaration().filter(|it| it.is_record() && !ty.is_instance());
        class.is_none_or(|class| {
            constructs(class, accessible, known)
                || class.children().iter().any(|it| it.kind() == CXCursor_FriendDecl)
        })
    };
    let fields = members.iter().filter(|it| it.kind() == CXCursor_FieldDecl);
    let mut bare = fields.filter(|field| !has_initialiser(field));
    let mut bases = bases(record).into_iter().filter_map(|base| base.ty);
    record.kind() == CXCursor_UnionDecl
        || bases.all(|base| part(base, &[Access::Public, Access::Protected]))
            && bare.all(|field| {
                let ty = element(field.ty().canonical());
                !matches!(ty.kind(), CXType_LValueReference | CXType_RValueReference)
                    && part(ty, &[Access::Public])
            })
}

fn has_initialiser(field: &Cursor) -> bool {
    // The bound of an array is an expression too.
    let is_array = field.ty().canonical().array().is_some();
    let initialises = |it: &Cursor| it.kind() == CXCursor_InitListExpr || !is_array;
    field.children().iter().any(|it| it.is_expression() && initialises(it))
}
