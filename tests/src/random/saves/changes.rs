//! The changes to types that the manual says a save survives.

use super::types::{Field, Schema, Storage, Type};
use fastrand::Rng;

impl Schema {
    pub fn changed(&self, rng: &mut Rng) -> Self {
        let mut next = self.clone();
        for enumeration in &mut next.enums {
            let mut values: Vec<_> = enumeration.enumerators.iter().map(|it| it.0).collect();
            rng.shuffle(&mut values);
            let enumerators = values.into_iter().map(|value| (value, rng.u8(..4) == 0));
            enumeration.enumerators = enumerators.collect();
        }
        for index in 0..next.structs.len() {
            let mut fields = std::mem::take(&mut next.structs[index].fields);
            if rng.bool() {
                fields.remove(rng.usize(..fields.len()));
            }
            fields.iter_mut().for_each(|field| field.change(rng));
            if rng.bool() {
                fields.push(Field { first_type: None, ..next.field(index, rng) });
            }
            rng.shuffle(&mut fields);
            next.structs[index].fields = fields;
            next.structs[index].is_renamed = rng.u8(..3) == 0;
        }
        next
    }
}

impl Field {
    fn change(&mut self, rng: &mut Rng) {
        self.is_renamed = rng.u8(..4) == 0;
        self.is_inherited ^= rng.u8(..4) == 0;
        if self.is_key || rng.bool() {
            return;
        }
        match self.storage {
            Storage::Bits(_) | Storage::Characters(_) => {}
            Storage::Plain | Storage::Accessors => self.ty = self.ty.converted(rng),
        }
    }
}

impl Type {
    fn converted(&self, rng: &mut Rng) -> Self {
        match self.clone() {
            Self::Scalar("int8_t" | "uint8_t" | "short" | "uint16_t" | "int32_t" | "unsigned") => {
                Self::Scalar(rng.choice(["long long", "double"]).unwrap())
            }
            Self::List("vector", element) => Self::List("list", element),
            Self::List(_, element) => Self::List("vector", element),
            Self::Set("set", key)
                if !matches!(*key, Self::Enum(_) | Self::Scalar("std::string")) =>
            {
                Self::List("vector", key)
            }
            Self::Set(_, key) => Self::Set("set", key),
            Self::Map("map", halves) => Self::Map("unordered_map", halves),
            Self::Map(_, halves) => Self::Map("map", halves),
            Self::Array(element, length) if rng.bool() => Self::Array(element, length + 2),
            Self::Array(element, _) => Self::List("vector", element),
            Self::Optional(_) | Self::Unique(_) | Self::Shared(_) | Self::Polymorphic(_) => {
                self.clone()
            }
            value if rng.bool() => Self::Optional(value.into()),
            value => Self::Unique(value.into()),
        }
    }
}
