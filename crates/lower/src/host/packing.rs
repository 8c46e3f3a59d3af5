//! Finds the values that are passed to a host as a vector or a colour.

use mirrorc_model::{Property, Scalar, Storage, Type, TypeDef, keys};

/// A value that starts with `count` contiguous numbers.
#[derive(Clone, Copy)]
pub struct Packing {
    pub is_color: bool,
    pub scalar: Scalar,
    pub count: u64,
}

impl Packing {
    /// Recognises a struct of `x, y[, z[, w]]` or `r, g, b[, a]`, in upper or lower case.
    pub fn of_struct(def: &TypeDef) -> Option<Self> {
        let (scalar, count) = numbers(def)?;
        let spells = |letters: [&str; 4]| {
            def.properties.iter().zip(letters).all(|(it, name)| it.name.eq_ignore_ascii_case(name))
        };
        if spells(["r", "g", "b", "a"]) {
            return Self::color(scalar, count);
        }
        let is_vector = spells(["x", "y", "z", "w"]) && matches!(scalar, Scalar::F32 | Scalar::I32);
        is_vector.then_some(Self { is_color: false, scalar, count })
    }

    /// Recognises a `PROPERTY(Color)`. `def` is the property's struct, if it is one.
    pub fn of_color(property: &Property, def: Option<&TypeDef>) -> Option<Self> {
        let (scalar, count) = match &property.ty {
            _ if !property.metadata.has(keys::COLOR) => return None,
            Type::Scalar { kind: Scalar::U32 } => (Scalar::U8, 4),
            Type::Array { element, length } => match **element {
                Type::Scalar { kind } => (kind, *length),
                _ => return None,
            },
            _ => numbers(def?)?,
        };
        Self::color(scalar, count)
    }

    fn color(scalar: Scalar, count: u64) -> Option<Self> {
        let suits = matches!(scalar, Scalar::F32 | Scalar::U8) && matches!(count, 3 | 4);
        suits.then_some(Self { is_color: true, scalar, count })
    }

    /// Returns true if its bytes are those of the value in the game's table, so that it needs no
    /// conversion.
    pub fn is_exact(self) -> bool {
        !self.is_color || (self.scalar == Scalar::F32 && self.count == 4)
    }
}

/// Returns the type and count of the properties, if they are two to four contiguous numbers of one
/// type at the start of the struct.
fn numbers(def: &TypeDef) -> Option<(Scalar, u64)> {
    let &Type::Scalar { kind } = &def.properties.first()?.ty else { return None };
    let is_next = |(property, index): (&Property, u64)| {
        property.ty == Type::Scalar { kind }
            && matches!(property.storage, Storage::Field | Storage::Stub { .. })
            && !property.is_indirect()
            && !property.is_const
            && property.offset == index * kind.size()
    };
    let count = def.properties.len() as u64;
    let suits = def.bases.is_empty() && def.properties.iter().zip(0..).all(is_next);
    (suits && (2..=4).contains(&count)).then_some((kind, count))
}
