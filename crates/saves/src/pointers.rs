//! Reads pointers, and decides whether JSON wraps the contents of a pointer or an optional.

use crate::bytes::Bytes;
use crate::schema::{Definition, DefinitionBody, Schema, SchemaType};
use crate::{MAX_DEPTH, SaveFileResult};
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

/// The `$type` and the `$id` before the properties of an object.
#[derive(Clone, Copy, Default)]
pub struct Label<'a> {
    pub class: Option<&'a str>,
    /// It is zero if the object has no `$id`.
    pub id: u64,
}

pub enum Pointer<'a> {
    Null,
    Link(u64),
    Name(&'a [u8]),
    Object(&'a Definition<'a>, Label<'a>),
}

impl Label<'_> {
    pub fn is_empty(self) -> bool {
        self.class.is_none() && self.id == 0
    }
}

pub fn read_pointer<'a>(
    schema: &'a Schema<'a>,
    bytes: &mut Bytes<'a>,
) -> SaveFileResult<Pointer<'a>> {
    let tag = match bytes.varint()? {
        0 => return Ok(Pointer::Null),
        1 => return Ok(Pointer::Link(bytes.varint()?)),
        2 => return Ok(Pointer::Name(bytes.text()?)),
        tag => tag - 3,
    };
    let definition = usize::try_from(tag / 4).ok().and_then(|index| schema.definitions.get(index));
    let definition =
        definition.ok_or_else(|| bytes.malformed(format!("there is no definition {}", tag / 4)))?;
    let id = if tag & 1 == 0 { 0 } else { bytes.varint()? };
    Ok(Pointer::Object(definition, Label { class: (tag & 2 != 0).then_some(definition.name), id }))
}

/// Returns whether the JSON of the next value is `null` or has a key that starts with `$`, so that
/// an optional or a pointer must wrap it.
pub fn is_ambiguous<'a>(
    schema: &'a Schema<'a>,
    mut ty: &'a SchemaType,
    mut bytes: Bytes<'a>,
) -> SaveFileResult<bool> {
    for _ in 0..=2 * MAX_DEPTH {
        let definition = match ty {
            SchemaType::String | SchemaType::Characters(_) => {
                let text = bytes.text()?;
                let is_list =
                    matches!(ty, SchemaType::Characters(length) if *length == text.len() as u64);
                return Ok(!is_list && str::from_utf8(text).is_err());
            }
            SchemaType::Node => {
                let text = bytes.text()?;
                let record = serde_json::from_slice::<BTreeMap<String, IgnoredAny>>(text);
                let is_reserved = |key: &String| key.starts_with('$');
                return Ok(text == b"null" || record.is_ok_and(|it| it.keys().any(is_reserved)));
            }
            SchemaType::Optional(_) if bytes.byte()? == 0 => return Ok(true),
            SchemaType::Optional(contents) => {
                ty = contents;
                continue;
            }
            SchemaType::Defined(index) => &schema.definitions[*index],
            SchemaType::Pointer => match read_pointer(schema, &mut bytes)? {
                Pointer::Object(definition, label) if label.is_empty() => definition,
                _ => return Ok(true),
            },
            _ => return Ok(false),
        };
        match &definition.body {
            DefinitionBody::Alias(inner) => ty = inner,
            DefinitionBody::Struct { has_id, .. } => return Ok(*has_id && bytes.varint()? != 0),
            DefinitionBody::Enum(_) => return Ok(false),
        }
    }
    Err(bytes.too_deep())
}
