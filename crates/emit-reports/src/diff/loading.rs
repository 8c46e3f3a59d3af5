//! Decides whether all data that was saved with one type loads into another. It follows the rules
//! of the runtime's archive.

use mirrorc_model::{Ownership, Scalar, Type};

/// Maps the name of a type in the old model to its name in the new one.
pub type Renamed<'a> = &'a dyn Fn(&str) -> String;

/// Returns how many bits of magnitude a number type stores exactly. `bits` is its width if it is a
/// bit-field.
fn magnitude(scalar: Scalar, bits: Option<u32>) -> u64 {
    match scalar {
        Scalar::F32 => f32::MANTISSA_DIGITS.into(),
        Scalar::F64 => f64::MANTISSA_DIGITS.into(),
        _ => bits.map_or(scalar.size() * 8, u64::from) - u64::from(scalar.is_signed_integer()),
    }
}

pub fn number_fits(old: (Scalar, Option<u32>), new: (Scalar, Option<u32>)) -> bool {
    let is_float = |scalar| matches!(scalar, Scalar::F32 | Scalar::F64);
    let has_room = magnitude(old.0, old.1) <= magnitude(new.0, new.1);
    match (old.0, new.0) {
        (Scalar::Bool, _) | (_, Scalar::Bool) => old.0 == new.0,
        (_, to) if is_float(to) => has_room,
        (from, to) => {
            has_room && !is_float(from) && (to.is_signed_integer() || !from.is_signed_integer())
        }
    }
}

fn owns(ownership: Ownership) -> bool {
    matches!(ownership, Ownership::Unique | Ownership::Shared)
}

pub fn loads(old: &Type, new: &Type, renamed: Renamed) -> bool {
    let inner = |old, new| loads(old, new, renamed);
    // An array of bytes may be an array of `char`, which is saved as a string.
    let may_be_text = |ty: &Type| {
        matches!(ty, Type::Array { element, .. }
            if matches!(**element, Type::Scalar { kind: Scalar::I8 | Scalar::U8 }))
    };
    match (old, new) {
        (_, Type::Vector { .. } | Type::Array { .. }) if may_be_text(old) && !may_be_text(new) => {
            false
        }
        (Type::Scalar { kind: old }, Type::Scalar { kind: new }) => {
            number_fits((*old, None), (*new, None))
        }
        (Type::String { view: old }, Type::String { view: new }) => *old || !new,
        (Type::Enum { name: old }, Type::Enum { name: new })
        | (Type::Struct { name: old }, Type::Struct { name: new }) => {
            renamed(old.as_str()) == new.as_str()
        }
        (Type::Struct { name: old }, Type::Object { name: new, ownership, .. }) => {
            owns(*ownership) && renamed(old.as_str()) == new.as_str()
        }
        (
            Type::Object { name: old, ownership: was, .. },
            Type::Object { name: new, ownership: is, .. },
        ) => {
            (was == is || (*was, *is) == (Ownership::Unique, Ownership::Shared))
                && renamed(old.as_str()) == new.as_str()
        }
        (Type::Array { element: old, length: was }, Type::Array { element: new, length: is }) => {
            was <= is && inner(old, new)
        }
        // A vector may be too long for an array, and may have duplicates that a set would lose.
        (
            Type::Vector { element: old }
            | Type::Set { element: old }
            | Type::Array { element: old, .. },
            Type::Vector { element: new },
        )
        | (Type::Set { element: old }, Type::Set { element: new })
        | (
            Type::Optional { element: old } | Type::Pointer { element: old, .. },
            Type::Optional { element: new } | Type::Pointer { element: new, .. },
        ) => inner(old, new),
        (Type::Map { key: a, value: b }, Type::Map { key: c, value: d })
        | (Type::Pair { first: a, second: b }, Type::Pair { first: c, second: d }) => {
            inner(a, c) && inner(b, d)
        }
        (Type::Tuple { .. } | Type::Pair { .. }, Type::Tuple { .. } | Type::Pair { .. }) => {
            let (old, new) = (old.children(), new.children());
            old.len() == new.len() && old.into_iter().zip(new).all(|(old, new)| inner(old, new))
        }
        // A save names each alternative, so their order does not matter.
        (Type::Variant { alternatives: old }, Type::Variant { alternatives: new }) => {
            let stays = |old: &Option<Type>, new: &Option<Type>| match (old, new) {
                (Some(Type::Struct { name: old }), Some(Type::Struct { name: new }))
                | (Some(Type::Enum { name: old }), Some(Type::Enum { name: new })) => {
                    renamed(old.as_str()) == new.as_str()
                }
                _ => old == new,
            };
            old.iter().all(|old| new.iter().any(|new| stays(old, new)))
        }
        (Type::Converted { value, .. }, _) => inner(value, new),
        (_, Type::Converted { value, view: false }) => inner(old, value),
        (_, Type::Optional { element }) => inner(old, element),
        (_, Type::Pointer { element, ownership, .. }) => owns(*ownership) && inner(old, element),
        _ => false,
    }
}
