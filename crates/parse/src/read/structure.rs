//! Queries on the bases, fields and special members of a class. They also work on a template
//! instance, for which libclang shows no children.

use super::declared_members::SpecialMember;
use crate::clang::{ClangType, Cursor};
use clang_sys::*;
use mirrorc_model::Access;
use mirrorc_model::parsed::Plainness;
use rustc_hash::FxHashSet;

/// Returns the definition that has the text of a record's members: its own, or its template's.
pub fn pattern(record: Cursor) -> Cursor {
    let template = record.template().and_then(Cursor::definition);
    let Some(template) = template.filter(|t| t.is_class_template() && record.is_record()) else {
        return record;
    };
    // An explicit instantiation and an explicit specialisation both have their own location.
    let is_specialised = template.location() != record.location() && {
        let is_member = |c: &Cursor| c.is_declaration() || c.kind() == CXCursor_CXXBaseSpecifier;
        let is_empty = record.ty().layout() == Some((1, 1)) && record.ty().fields().is_empty();
        is_empty || record.children().iter().any(is_member)
    };
    if is_specialised { record } else { template }
}

/// Returns a record's fields. An anonymous union or struct is one unnamed field. An invalid record
/// shows its fields only as children, where the anonymous ones are records.
pub fn fields(record: Cursor) -> Vec<Cursor> {
    let mut fields = record.ty().fields();
    pattern(record).visit(|child| {
        let is_hidden = match child.kind() {
            CXCursor_FieldDecl => record.is_invalid(),
            _ => child.is_anonymous_member() && (record.is_invalid() || child.is_invalid()),
        };
        fields.extend(is_hidden.then_some(child));
        false
    });
    fields
}

pub struct DirectBase<'u> {
    pub specifier: Cursor<'u>,
    /// The canonical type, or `None` if it is computed from a template's parameters.
    pub ty: Option<ClangType<'u>>,
}

pub fn bases(record: Cursor) -> Vec<DirectBase> {
    let pattern = pattern(record);
    let mut bases = Vec::new();
    for specifier in
        pattern.children().into_iter().filter(|it| it.kind() == CXCursor_CXXBaseSpecifier)
    {
        let ty = specifier.ty().canonical();
        let parameter = || ty.spelling().strip_prefix("type-parameter-0-")?.parse::<usize>().ok();
        if ty.kind() == CXType_Record {
            bases.push(DirectBase { specifier, ty: Some(ty) });
        } else if let Some(index) = parameter().filter(|_| pattern.kind() == CXCursor_ClassTemplate)
        {
            // The last parameter may be a pack, which takes all the remaining arguments.
            let count =
                if index + 1 == pattern.template_parameters().len() { usize::MAX } else { 1 };
            let arguments = record.ty().canonical().template_arguments().skip(index).take(count);
            bases.extend(
                arguments.map(|ty| DirectBase {
                    specifier,
                    ty: ty.map(|ty| ty.canonical().unqualified()),
                }),
            );
        } else {
            bases.push(DirectBase { specifier, ty: None });
        }
    }
    bases
}

pub fn is_polymorphic(record: Cursor) -> bool {
    let inherits =
        |base: &DirectBase| base.ty.and_then(ClangType::declaration).is_some_and(is_polymorphic);
    pattern(record).children().iter().any(|member| member.is_virtual())
        || bases(record).iter().any(inherits)
}

pub fn is_range(record: Cursor) -> bool {
    ["begin", "end", "size"].into_iter().all(|name| has_public_method(record, name))
}

fn has_public_method(record: Cursor, name: &str) -> bool {
    let is_public = |member: Cursor| member.access() == Access::Public;
    let is_wanted = |it: &Cursor| it.is_method() && is_public(*it) && it.name() == name;
    let inherits = |base: &DirectBase| {
        let class = base.ty.and_then(ClangType::declaration).filter(|_| is_public(base.specifier));
        class.is_some_and(|class| has_public_method(class, name))
    };
    pattern(record).children().iter().any(is_wanted) || bases(record).iter().any(inherits)
}

/// Returns a type without its array bounds.
pub fn element(ty: ClangType) -> ClangType {
    ty.array().map_or(ty, |(inner, _)| element(inner))
}

/// Returns whether a class has a final destructor, or a flexible array member at any depth.
pub fn cannot_be_a_base(record: Cursor) -> bool {
    let members = pattern(record).children();
    if members.iter().any(|member| member.kind() == CXCursor_Destructor && member.is_final()) {
        return true;
    }
    let (mut pending, mut seen) = (vec![record], FxHashSet::default());
    while let Some(holder) = pending.pop() {
        for field in fields(holder) {
            let ty = field.ty().canonical();
            if ty.kind() == CXType_IncompleteArray {
                return true;
            }
            pending.extend(ty.declaration().filter(|it| it.is_record() && seen.insert(*it)));
        }
    }
    false
}

pub fn plainness(record: Cursor) -> Plainness {
    Plainness {
        trivial: record.ty().is_plain_old_data(),
        trivially_copyable: is_trivially_copyable(record.ty(), &mut FxHashSet::default()),
        declares_special_members: pattern(record).children().iter().any(is_special),
        field_count: count_named_fields(record),
    }
}

/// Returns whether a member copies, moves or destroys its object.
fn is_special(member: &Cursor) -> bool {
    SpecialMember::of(*member).is_some_and(|kind| kind != SpecialMember::DefaultConstructor)
}

fn count_named_fields(record: Cursor) -> usize {
    let count = |field: Cursor| match field.ty().declaration() {
        Some(inner) if inner.is_anonymous_member() => count_named_fields(inner),
        _ => usize::from(!field.name().is_empty()),
    };
    fields(record).into_iter().map(count).sum()
}

/// Returns whether a type is trivially copyable. libclang has no query for this, so it is derived
/// from the special members. If a template leaves a doubt, the answer is no.
pub fn is_trivially_copyable<'u>(ty: ClangType<'u>, seen: &mut FxHashSet<Cursor<'u>>) -> bool {
    let ty = element(ty.canonical());
    let Some(record) = ty.record() else {
        return true;
    };
    if !seen.insert(record) {
        return true;
    }

    let has_own_behaviour =
        |member: &Cursor| member.is_virtual() || (is_special(member) && !member.is_defaulted());
    if pattern(record).children().iter().any(has_own_behaviour) {
        return false;
    }

    let are_bases_copyable = bases(record).iter().all(|base| {
        !base.specifier.is_virtual_base()
            && base.ty.is_some_and(|base| is_trivially_copyable(base, seen))
    });
    are_bases_copyable && ty.fields().iter().all(|field| is_trivially_copyable(field.ty(), seen))
}

/// Returns C++ that declares a record from global scope. There is none for a template instance, a
/// nested class or an unnamed record.
pub fn forward_declaration(record: Cursor) -> Option<String> {
    if record.ty().is_instance() || record.is_unnamed() {
        return None;
    }
    let keyword = match record.kind() {
        CXCursor_ClassDecl => "class",
        CXCursor_UnionDecl => "union",
        _ => "struct",
    };

    let mut declaration = format!("{keyword} {};", record.name());
    for scope in record.enclosing_scopes() {
        if !scope.is_namespace_like() {
            return None;
        }
        if scope.kind() == CXCursor_Namespace {
            let inline = if scope.is_inline_namespace() { "inline " } else { "" };
            declaration = format!("{inline}namespace {} {{ {declaration} }}", scope.name());
        }
    }
    Some(declaration)
}
