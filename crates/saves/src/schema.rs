//! The types that a file describes.

use crate::bytes::Bytes;
use crate::{MAX_DEPTH, SaveFileResult};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Integer {
    Bool,
    /// This variant and the next have the size in bytes.
    Signed(usize),
    Unsigned(usize),
}

pub enum SchemaType {
    Integer(Integer),
    F32,
    F64,
    String,
    /// An index into the definitions.
    Defined(usize),
    Characters(u64),
    Pointer,
    List(Box<SchemaType>),
    Array(u64, Box<SchemaType>),
    Map(Box<[SchemaType; 2]>),
    Optional(Box<SchemaType>),
    /// A tuple or a pair.
    Tuple(Vec<SchemaType>),
    Node,
}

pub struct Definition<'a> {
    pub name: &'a str,
    pub body: DefinitionBody<'a>,
}

pub enum DefinitionBody<'a> {
    Struct { has_id: bool, fields: Vec<(&'a str, SchemaType)> },
    Enum(SchemaEnum<'a>),
    Alias(SchemaType),
}

pub struct SchemaEnum<'a> {
    pub integer: Integer,
    is_mask: bool,
    enumerators: Vec<(&'a str, u64)>,
    by_value: BTreeMap<u64, &'a str>,
}

pub struct Schema<'a> {
    pub definitions: Vec<Definition<'a>>,
}

impl Integer {
    fn of_code(code: u8) -> Option<Self> {
        match code {
            0 => Some(Self::Bool),
            1..=4 => Some(Self::Signed(1 << (code - 1))),
            5..=8 => Some(Self::Unsigned(1 << (code - 5))),
            _ => None,
        }
    }

    pub fn size(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Signed(size) | Self::Unsigned(size) => size,
        }
    }

    /// Extends a value to 64 bits, with its sign if it has one.
    pub fn extend(self, bits: u64) -> u64 {
        let unused = 64 - 8 * self.size();
        match self {
            Self::Signed(_) => ((bits << unused).cast_signed() >> unused).cast_unsigned(),
            _ => bits << unused >> unused,
        }
    }
}

impl SchemaEnum<'_> {
    /// Returns the integer type in which a value with no name is written.
    pub fn unnamed(&self) -> Integer {
        match self.integer {
            Integer::Signed(size) if self.is_mask => Integer::Unsigned(size),
            integer => integer,
        }
    }

    pub fn name_of(&self, bits: u64) -> Option<String> {
        if let Some(name) = self.by_value.get(&self.integer.extend(bits)) {
            return Some((*name).to_owned());
        }
        let mut names = Vec::new();
        let mut unnamed = bits;
        for (name, value) in self.enumerators.iter().take_while(|_| self.is_mask) {
            let own = self.unnamed().extend(*value);
            if own & bits == own && own & unnamed != 0 {
                names.push(*name);
                unnamed &= !own;
            }
        }
        let rest = if unnamed == 0 { String::new() } else { format!("|{unnamed:#x}") };
        (!names.is_empty()).then(|| names.join("|") + &rest)
    }
}

impl<'a> Schema<'a> {
    pub fn read(mut bytes: Bytes<'a>) -> SaveFileResult<Self> {
        let count = bytes.count()?;
        let mut reader = SchemaReader { bytes, count };
        let definitions = (0..count).map(|_| reader.definition()).collect::<SaveFileResult<_>>()?;
        reader.bytes.finish("the schema")?;
        Ok(Self { definitions })
    }
}

struct SchemaReader<'a> {
    bytes: Bytes<'a>,
    /// The number of definitions.
    count: usize,
}

impl<'a> SchemaReader<'a> {
    fn definition(&mut self) -> SaveFileResult<Definition<'a>> {
        let code = self.bytes.byte()?;
        let name = self.bytes.name()?;
        let body = match code {
            0 | 1 => {
                let count = self.bytes.count()?;
                let fields = (0..count).map(|_| Ok((self.bytes.name()?, self.ty(0)?)));
                DefinitionBody::Struct {
                    has_id: code == 1,
                    fields: fields.collect::<SaveFileResult<_>>()?,
                }
            }
            2 | 3 => DefinitionBody::Enum(self.enumeration(code == 3)?),
            4 => DefinitionBody::Alias(self.ty(0)?),
            _ => return Err(self.bytes.malformed(format!("{code} is no code of a definition"))),
        };
        Ok(Definition { name, body })
    }

    fn enumeration(&mut self, is_mask: bool) -> SaveFileResult<SchemaEnum<'a>> {
        let integer = Integer::of_code(self.bytes.byte()?);
        let integer = integer.ok_or_else(|| self.bytes.malformed("an enum holds no integer"))?;
        let count = self.bytes.count()?;
        let enumerators = (0..count).map(|_| Ok((self.bytes.name()?, self.bytes.fixed(8)?)));
        let enumerators: Vec<_> = enumerators.collect::<SaveFileResult<_>>()?;
        // They are inserted in reverse, so that the first enumerator with each value wins.
        let by_value = enumerators.iter().rev().map(|&(name, value)| (value, name)).collect();
        Ok(SchemaEnum { integer, is_mask, enumerators, by_value })
    }

    fn ty(&mut self, depth: usize) -> SaveFileResult<SchemaType> {
        if depth > MAX_DEPTH {
            return Err(self.bytes.malformed(format!("types nest more than {MAX_DEPTH} deep")));
        }
        let code = self.bytes.byte()?;
        let inner = depth + 1;
        Ok(match code {
            9 => SchemaType::F32,
            10 => SchemaType::F64,
            11 => SchemaType::String,
            12 => match self.bytes.varint()? {
                index if index < self.count as u64 => SchemaType::Defined(index as usize),
                index => {
                    return Err(self.bytes.malformed(format!("there is no definition {index}")));
                }
            },
            13 => SchemaType::Characters(self.bytes.varint()?),
            14 => SchemaType::Pointer,
            15 => SchemaType::List(self.ty(inner)?.into()),
            16 => SchemaType::Array(self.bytes.varint()?, self.ty(inner)?.into()),
            17 => SchemaType::Map([self.ty(inner)?, self.ty(inner)?].into()),
            18 => SchemaType::Optional(self.ty(inner)?.into()),
            19 => SchemaType::Tuple(vec![self.ty(inner)?, self.ty(inner)?]),
            20 => SchemaType::Node,
            21 => match self.bytes.count()? {
                0 => return Err(self.bytes.malformed("a tuple has no elements")),
                count => SchemaType::Tuple(
                    (0..count).map(|_| self.ty(inner)).collect::<SaveFileResult<_>>()?,
                ),
            },
            _ => match Integer::of_code(code) {
                Some(integer) => SchemaType::Integer(integer),
                None => return Err(self.bytes.malformed(format!("{code} is no code of a type"))),
            },
        })
    }
}
