//! Walks a file's values, and writes their JSON.

use crate::bytes::Bytes;
use crate::pointers::{Label, Pointer, is_ambiguous, read_pointer};
use crate::schema::{Definition, DefinitionBody, Integer, Schema, SchemaType};
use crate::{MAX_DEPTH, SaveFileError, SaveFileResult, json};
use serde::de::IgnoredAny;
use std::cmp::Ordering;
use std::io::Write;

pub struct Converter<'a, W> {
    schema: &'a Schema<'a>,
    bytes: Bytes<'a>,
    out: W,
    /// The number of open JSON lists and objects.
    levels: usize,
    /// The number of open optionals, pointers and aliases, which may have no JSON level of their
    /// own.
    wrappers: usize,
}

impl<'a, W: Write> Converter<'a, W> {
    pub fn new(schema: &'a Schema<'a>, bytes: Bytes<'a>, out: W) -> Self {
        Self { schema, bytes, out, levels: 0, wrappers: 0 }
    }

    pub fn document(mut self) -> SaveFileResult<()> {
        let deep_count = self.bytes.count()?;
        if deep_count != 0 {
            self.open(r#"{"$root":"#)?;
        }
        let (definition, label) = self.outermost_object()?;
        match &definition.body {
            DefinitionBody::Alias(ty) if definition.name.is_empty() && label.is_empty() => {
                self.value(ty)?
            }
            DefinitionBody::Enum(_) if label.is_empty() => self.defined(definition, label)?,
            _ => self.object(definition, label)?,
        }
        if deep_count != 0 {
            self.put(r#","$objects":"#)?;
            let objects = self.list(deep_count, |this, _| {
                let (definition, label) = this.outermost_object()?;
                this.object(definition, label)
            });
            within(objects, || "$objects".to_owned())?;
            self.close("}")?;
        }
        self.bytes.finish("the values")
    }

    fn outermost_object(&mut self) -> SaveFileResult<(&'a Definition<'a>, Label<'a>)> {
        match read_pointer(self.schema, &mut self.bytes)? {
            Pointer::Object(definition, label) => Ok((definition, label)),
            _ => Err(self.bytes.malformed("an object is missing")),
        }
    }

    fn value(&mut self, ty: &'a SchemaType) -> SaveFileResult<()> {
        match ty {
            SchemaType::Integer(kind) => {
                json::integer(&mut self.out, *kind, self.bytes.fixed(kind.size())?)?
            }
            SchemaType::F32 => json::single(&mut self.out, self.bytes.fixed(4)? as u32)?,
            SchemaType::F64 => json::double(&mut self.out, self.bytes.fixed(8)?)?,
            SchemaType::String => json::bytes(&mut self.out, self.bytes.text()?)?,
            SchemaType::Defined(index) => {
                self.defined(&self.schema.definitions[*index], Label::default())?
            }
            SchemaType::Characters(length) => self.characters(*length)?,
            SchemaType::Pointer => self.pointer()?,
            SchemaType::List(element) => {
                let count = self.bytes.count()?;
                self.list(count, |this, _| this.value(element))?;
            }
            SchemaType::Array(length, element) => {
                let count = self.bytes.check_count(*length)?;
                self.placeholder_if(count == 0)?;
                self.list(count, |this, _| this.value(element))?;
            }
            SchemaType::Map(halves) => self.map(halves)?,
            SchemaType::Optional(contents) => match self.bytes.byte()? {
                0 => self.put("null")?,
                1 => {
                    let is_wrapped = is_ambiguous(self.schema, contents, self.bytes.clone())?;
                    self.write_contents(is_wrapped, Label::default(), |this| this.value(contents))?;
                }
                flag => {
                    return Err(self.bytes.malformed(format!("an optional starts with {flag}")));
                }
            },
            SchemaType::Tuple(parts) => {
                self.list(parts.len(), |this, index| this.value(&parts[index]))?
            }
            SchemaType::Node => {
                let text = self.bytes.name()?;
                if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
                    return Err(self.bytes.malformed(format!("a Node is not JSON: {error}")));
                }
                self.put(text)?;
            }
        }
        Ok(())
    }

    fn defined(&mut self, definition: &'a Definition<'a>, mut label: Label) -> SaveFileResult<()> {
        let fields = match &definition.body {
            DefinitionBody::Alias(ty) => {
                return self.write_contents(false, label, |this| this.value(ty));
            }
            DefinitionBody::Enum(enumeration) => {
                let bits = self.bytes.fixed(enumeration.integer.size())?;
                return Ok(match enumeration.name_of(bits) {
                    Some(name) => json::string(&mut self.out, &name),
                    None => json::integer(&mut self.out, enumeration.unnamed(), bits),
                }?);
            }
            DefinitionBody::Struct { has_id, fields } => {
                let own_id = if *has_id { self.bytes.varint()? } else { 0 };
                label.id = if own_id == 0 { label.id } else { own_id };
                fields
            }
        };
        self.placeholder_if(fields.is_empty())?;
        self.open_labelled(label)?;
        for (index, (key, ty)) in fields.iter().enumerate() {
            self.key(index != 0 || !label.is_empty(), key)?;
            within(self.value(ty), || format!(".{key}"))?;
        }
        self.close("}")
    }

    fn characters(&mut self, length: u64) -> SaveFileResult<()> {
        let text = self.bytes.text()?;
        match (text.len() as u64).cmp(&length) {
            Ordering::Less => Ok(json::bytes(&mut self.out, text)?),
            Ordering::Equal => self.list(text.len(), |this, index| {
                Ok(json::integer(&mut this.out, Integer::Signed(1), text[index].into())?)
            }),
            Ordering::Greater => {
                Err(self.bytes.malformed(format!("the text does not fit {length} characters")))
            }
        }
    }

    fn pointer(&mut self) -> SaveFileResult<()> {
        let pointer = read_pointer(self.schema, &mut self.bytes)?;
        if let Pointer::Link(_) | Pointer::Name(_) = pointer {
            self.open(r#"{"$ref":"#)?;
        }
        match pointer {
            Pointer::Null => return self.put("null"),
            Pointer::Object(definition, label) => return self.object(definition, label),
            Pointer::Link(id) => write!(self.out, "{id}")?,
            Pointer::Name(name) => json::bytes(&mut self.out, name)?,
        }
        self.close("}")
    }

    fn object(&mut self, definition: &'a Definition<'a>, label: Label) -> SaveFileResult<()> {
        match &definition.body {
            DefinitionBody::Struct { .. } => self.defined(definition, label),
            DefinitionBody::Enum(_) => self.write_contents(!label.is_empty(), label, |this| {
                this.defined(definition, Label::default())
            }),
            DefinitionBody::Alias(ty) => {
                let is_wrapped =
                    !label.is_empty() || is_ambiguous(self.schema, ty, self.bytes.clone())?;
                self.write_contents(is_wrapped, label, |this| this.value(ty))
            }
        }
    }

    fn map(&mut self, halves: &'a [SchemaType; 2]) -> SaveFileResult<()> {
        let head = self.bytes.varint()?;
        let count = self.bytes.check_count(head / 2)?;
        if head % 2 == 0 {
            return self
                .list(count, |this, _| this.list(2, |this, half| this.value(&halves[half])));
        }
        self.open("{")?;
        for index in 0..count {
            let name = self.key_name(&halves[0])?;
            self.key(index != 0, &name)?;
            within(self.value(&halves[1]), || format!("[{name:?}]"))?;
        }
        self.close("}")
    }

    fn key_name(&mut self, ty: &SchemaType) -> SaveFileResult<String> {
        let name = match ty {
            SchemaType::String => Some(self.bytes.name()?.to_owned()),
            SchemaType::Defined(index) => match &self.schema.definitions[*index].body {
                DefinitionBody::Enum(it) => it.name_of(self.bytes.fixed(it.integer.size())?),
                _ => None,
            },
            _ => None,
        };
        let name = name.filter(|name| !name.starts_with('$'));
        name.ok_or_else(|| self.bytes.malformed("a key of the map is no name"))
    }

    fn list(
        &mut self,
        count: usize,
        element: impl Fn(&mut Self, usize) -> SaveFileResult<()>,
    ) -> SaveFileResult<()> {
        self.open("[")?;
        for index in 0..count {
            self.put(if index == 0 { "" } else { "," })?;
            within(element(self, index), || format!("[{index}]"))?;
        }
        self.close("]")
    }

    fn write_contents(
        &mut self,
        is_wrapped: bool,
        label: Label,
        contents: impl FnOnce(&mut Self) -> SaveFileResult<()>,
    ) -> SaveFileResult<()> {
        self.wrappers += 1;
        // The outermost value may be an alias, which the runtime does not count.
        if self.wrappers > MAX_DEPTH + 1 {
            return Err(self.bytes.too_deep());
        }
        if is_wrapped {
            self.open_labelled(label)?;
            self.key(!label.is_empty(), "$value")?;
        }
        contents(self)?;
        self.wrappers -= 1;
        if is_wrapped { self.close("}") } else { Ok(()) }
    }

    /// Reads the zero byte that represents a value with no parts.
    fn placeholder_if(&mut self, is_empty: bool) -> SaveFileResult<()> {
        match is_empty && self.bytes.byte()? != 0 {
            true => Err(self.bytes.malformed("an empty value is not the byte 0")),
            false => Ok(()),
        }
    }

    fn open_labelled(&mut self, label: Label) -> SaveFileResult<()> {
        self.open("{")?;
        if let Some(class) = label.class {
            self.key(false, "$type")?;
            json::string(&mut self.out, class)?;
        }
        if label.id != 0 {
            self.key(label.class.is_some(), "$id")?;
            write!(self.out, "{}", label.id)?;
        }
        Ok(())
    }

    fn key(&mut self, follows_another: bool, name: &str) -> SaveFileResult<()> {
        self.put(if follows_another { "," } else { "" })?;
        json::string(&mut self.out, name)?;
        self.put(":")
    }

    fn open(&mut self, text: &str) -> SaveFileResult<()> {
        self.levels += 1;
        if self.levels > MAX_DEPTH { Err(self.bytes.too_deep()) } else { self.put(text) }
    }

    fn close(&mut self, text: &str) -> SaveFileResult<()> {
        self.levels -= 1;
        self.put(text)
    }

    fn put(&mut self, text: &str) -> SaveFileResult<()> {
        Ok(self.out.write_all(text.as_bytes())?)
    }
}

/// Prepends one step to the path of an error.
fn within(mut result: SaveFileResult<()>, step: impl FnOnce() -> String) -> SaveFileResult<()> {
    if let Err(SaveFileError::Malformed { path, .. }) = &mut result {
        path.insert_str(0, &step());
    }
    result
}
