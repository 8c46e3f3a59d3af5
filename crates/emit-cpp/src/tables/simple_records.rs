//! The structs that the runtime may copy, move and destroy one property at a time. See
//! `<mirrorc/form/by_properties.h>` for why, and for what the compiler confirms first.

use crate::header_group::HeaderGroup;
use mirrorc_emit::{Writer, put};
use mirrorc_model::{Property, ReflectedName, Storage, Type, TypeDef, TypeOrigin};

/// If `def` is such a struct, this writes the alias that the check needs and returns the
/// initialiser of its `Shape`.
pub fn shape(out: &mut Writer, group: &HeaderGroup, def: &TypeDef) -> Option<String> {
    let has_only_properties = def.bases.is_empty()
        && def.unreflected_bases.is_empty()
        && !def.polymorphic
        && !def.has_unreflected_fields
        && def.properties.iter().all(|property| shape_has_every_special_member(group, property));
    let is_simple = def.origin == TypeOrigin::Definition
        && has_only_properties
        && has_every_special_member(def)
        && !def.declares_special_members;
    // The special members of a trivially copyable struct cost nothing to compile.
    if !is_simple || def.trivially_copyable {
        return None;
    }
    out.line("template <class MirrorcStruct>");
    let one_more = vec!["{}"; def.properties.len() + 1].join(", ");
    put!(out, "using MirrorcWithOneMore = decltype(MirrorcStruct{{{one_more}}});");
    out.gap();
    Some("mirrorc::tables::simple_record<MirrorcType, MirrorcWithOneMore>()".to_owned())
}

fn has_every_special_member(def: &TypeDef) -> bool {
    def.may_copy()
        && def.movable
        && def.destructible
        && def.constructible
        && !def.never_constructed()
}

/// Returns true if the shape of a property can copy, move and destroy it as its C++ type would.
fn shape_has_every_special_member(group: &HeaderGroup, property: &Property) -> bool {
    let is_complete = |name: &ReflectedName| {
        let def =
            group.find(name).filter(|def| group.links_to(def) && def.origin != TypeOrigin::Stub);
        def.is_some_and(|def| has_every_special_member(def) && def.bases.is_empty())
    };
    let mut has_all = property.storage == Storage::Field && !property.is_const;
    property.ty.walk(&mut |part| match part {
        Type::Struct { name } => has_all &= is_complete(name),
        Type::Opaque { .. } => has_all = false,
        _ => {}
    });
    has_all
}
