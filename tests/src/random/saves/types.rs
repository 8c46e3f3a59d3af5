//! The types, as data.

use crate::random::values::INTEGERS;
use fastrand::Rng;

#[derive(Clone, PartialEq)]
pub enum Type {
    /// A number, a `bool` or a string, by its C++ name.
    Scalar(&'static str),
    Enum(usize),
    Struct(usize),
    /// This variant and the next two store the name of the template in `std`.
    List(&'static str, Box<Type>),
    Set(&'static str, Box<Type>),
    Map(&'static str, Box<[Type; 2]>),
    Array(Box<Type>, usize),
    Pair(Box<[Type; 2]>),
    Optional(Box<Type>),
    Unique(Box<Type>),
    Shared(usize),
    /// An owner of any struct that derives from `CBase`, whose index is below this one.
    Polymorphic(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Plain,
    /// A property with a getter and a setter.
    Accessors,
    Bits(u32),
    /// A `char` array of this length.
    Characters(usize),
}

#[derive(Clone)]
pub struct Field {
    /// The number from which the field's value is computed. It is the same in both versions.
    pub id: u32,
    pub is_renamed: bool,
    pub ty: Type,
    /// The field's type in the first version, or nothing if the field is new.
    pub first_type: Option<Type>,
    pub storage: Storage,
    pub is_key: bool,
    /// Whether the field is in a base class that only this struct has.
    pub is_inherited: bool,
}

#[derive(Clone)]
pub struct Struct {
    pub fields: Vec<Field>,
    pub is_polymorphic: bool,
    pub is_renamed: bool,
}

#[derive(Clone)]
pub struct Enum {
    pub integer: &'static str,
    pub is_mask: bool,
    /// The value of each enumerator, and whether it is renamed.
    pub enumerators: Vec<(u8, bool)>,
}

#[derive(Clone, Default)]
pub struct Schema {
    pub enums: Vec<Enum>,
    pub structs: Vec<Struct>,
    fields: u32,
}

impl Type {
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Enum(_))
    }

    /// Whether the type can be sorted. A float cannot, because of NaN.
    pub fn can_be_a_key(&self) -> bool {
        self.is_scalar() && !matches!(self, Self::Scalar("float" | "double"))
    }
}

impl Schema {
    pub fn random(structs: usize, rng: &mut Rng) -> Self {
        let mut schema = Self::default();
        for is_mask in [false, true, rng.bool()] {
            let enumerators =
                (0..rng.u8(2..6)).map(|at| (if is_mask { 1 << at } else { at }, false));
            let enumerators = enumerators.collect();
            schema.enums.push(Enum {
                integer: rng.choice(INTEGERS).unwrap().0,
                is_mask,
                enumerators,
            });
        }
        for index in 0..structs {
            let mut fields: Vec<_> = (0..rng.u8(2..7)).map(|_| schema.field(index, rng)).collect();
            if rng.bool() {
                let ty = Type::Scalar(rng.choice(["int32_t", "std::string"]).unwrap());
                let first_type = Some(ty.clone());
                let other = schema.field(0, rng);
                fields.push(Field {
                    ty,
                    first_type,
                    storage: Storage::Plain,
                    is_key: true,
                    ..other
                });
            }
            let is_polymorphic = index == 0 || rng.u8(..3) == 0;
            schema.structs.push(Struct { fields, is_polymorphic, is_renamed: false });
        }
        schema
    }

    /// Makes a random field, which contains only structs whose index is less than `below`.
    pub fn field(&mut self, below: usize, rng: &mut Rng) -> Field {
        let (ty, storage) = match rng.u8(..12) {
            0 => (Type::Scalar("unsigned"), Storage::Bits(rng.u32(1..20))),
            1 => (Type::Scalar("char"), Storage::Characters(rng.usize(1..9))),
            2 => (self.ty(below, 2, rng), Storage::Accessors),
            _ => (self.ty(below, 3, rng), Storage::Plain),
        };
        self.fields += 1;
        let (first_type, is_inherited) = (Some(ty.clone()), rng.u8(..5) == 0);
        let id = self.fields;
        Field { id, is_renamed: false, ty, first_type, storage, is_key: false, is_inherited }
    }

    fn scalar(&self, rng: &mut Rng) -> Type {
        match rng.u8(..8) {
            0 => Type::Scalar("bool"),
            1 => Type::Scalar(rng.choice(["float", "double"]).unwrap()),
            2 => Type::Enum(rng.usize(..self.enums.len())),
            3 | 4 => Type::Scalar("std::string"),
            _ => Type::Scalar(rng.choice(INTEGERS).unwrap().0),
        }
    }

    fn key(&self, rng: &mut Rng) -> Type {
        std::iter::repeat_with(|| self.scalar(rng)).find(Type::can_be_a_key).unwrap()
    }

    fn ty(&self, below: usize, depth: u8, rng: &mut Rng) -> Type {
        let inner = |rng: &mut Rng| self.ty(below, depth.saturating_sub(1), rng);
        match rng.u8(..if depth == 0 { 6 } else { 18 }) {
            3..=5 if below != 0 => Type::Struct(rng.usize(..below)),
            6..=8 => {
                Type::List(rng.choice(["vector", "vector", "list"]).unwrap(), inner(rng).into())
            }
            9 => Type::Set(rng.choice(["set", "unordered_set"]).unwrap(), self.key(rng).into()),
            10 | 11 => {
                let template = rng.choice(["map", "unordered_map"]).unwrap();
                Type::Map(template, [self.key(rng), inner(rng)].into())
            }
            12 => Type::Array(inner(rng).into(), rng.usize(1..4)),
            13 => Type::Pair([self.scalar(rng), inner(rng)].into()),
            14 => Type::Optional(inner(rng).into()),
            15 => Type::Unique(inner(rng).into()),
            16 if below != 0 => Type::Shared(rng.usize(..below)),
            17 if below != 0 => Type::Polymorphic(below),
            _ => self.scalar(rng),
        }
    }
}
