//! Registers instances of marked templates as they are used.

use crate::declare::{KnownType, TypeSource};
use crate::module::Checker;
use crate::resolve::Problem;
use mirrorc_model::parsed::{
    CppType, MAX_INSTANCE_DEPTH, RecordKey, Selection, Shape, TemplateArgument,
};
use mirrorc_model::{ReflectedName, Scalar, TypeOrigin, keys};
use mirrorc_project::RuleKind;
use mirrorc_scan::is_identifier;

impl<'a> Checker<'a, '_> {
    /// Returns the index of `ty` if it is a reflected struct or class. An instance of a marked
    /// template is registered on first use.
    pub fn reflected(&mut self, ty: &'a CppType) -> Result<Option<usize>, Problem> {
        if let Some(index) = self.find(&ty.spelling) {
            return Ok(Some(index));
        }
        let Shape::Instance { template, arguments } = self.parsed.shape(ty) else {
            return Ok(None);
        };
        let (Some(_), Some((header, depth))) = (self.template(template, None), self.current_header)
        else {
            return Ok(None);
        };
        let key = RecordKey { spelling: ty.spelling.to_string(), selection: Selection::MARKED };
        let record = self.parsed.records.get(&key).copied();
        let Some((record, template)) = record.zip(self.template(template, record)) else {
            return Err(Problem::uninstantiated(
                ty,
                &match depth >= MAX_INSTANCE_DEPTH {
                    true => format!(
                        "more than {MAX_INSTANCE_DEPTH} instances lead to it, one through the next"
                    ),
                    false => "its template is defined only later".to_owned(),
                },
            ));
        };
        if let (Err(cause), []) = (&record.layout, &record.taints[..]) {
            return Err(Problem::uninstantiated(ty, cause));
        }
        let name = self.with_arguments(&template.name, arguments.iter());
        let name = name.ok_or_else(|| Problem::unnamed(ty))?;
        let mut metadata = template.metadata.clone();
        metadata.remove(keys::REFLECTED_NAME);
        let (span, public) = (template.span.clone(), template.public);
        Ok(Some(self.state.add(KnownType {
            name: ReflectedName::new(name),
            spelling: &ty.spelling,
            module: self.id,
            header: Some(header),
            span,
            origin: TypeOrigin::Instance,
            public,
            metadata,
            form: TypeSource::Record(record),
            depth: depth + 1,
            listed: [None, None],
        })))
    }

    fn with_arguments<'t>(
        &self,
        name: &str,
        arguments: impl Iterator<Item = &'t TemplateArgument>,
    ) -> Option<String> {
        let words = arguments.map(|argument| match argument {
            TemplateArgument::Type(ty) => self.argument_word(ty),
            TemplateArgument::Integer(value) => Some(value.to_string().replace('-', "minus")),
            TemplateArgument::Other => None,
        });
        let words: Option<Vec<_>> = [Some(name.to_owned())].into_iter().chain(words).collect();
        Some(words?.join("_"))
    }

    pub fn argument_word(&self, ty: &CppType) -> Option<String> {
        let word = self.word(ty)?;
        Some(if ty.is_const { format!("const_{word}") } else { word })
    }

    /// Returns the word that a template argument adds to an instance's name. It must be the same on
    /// every platform and with every standard library, because saved data contains these names.
    fn word(&self, ty: &CppType) -> Option<String> {
        let last =
            |name: &str| name.rsplit("::").next().filter(|w| is_identifier(w)).map(str::to_owned);
        if let Some(index) = self.find(&ty.spelling) {
            return last(self.state.known[index].name.as_str());
        }
        match self.parsed.shape(ty) {
            Shape::Scalar(scalar) => Some(scalar_word(*scalar).to_owned()),
            Shape::Void | Shape::Character(_) | Shape::Enum(_) | Shape::Record => {
                last(&ty.spelling).filter(|_| !ty.spelling.contains('('))
            }
            Shape::Pointer(pointee) => Some(format!("{}_ptr", self.word(pointee)?)),
            Shape::Array(element, length) => Some(format!("{}_{length}", self.word(element)?)),
            Shape::Instance { template, arguments } => {
                let name = self.template(template, None).map_or(template, |marked| &marked.name);
                let Some(rule) = self.input.project.settings.types.get(template) else {
                    return self.with_arguments(&last(name)?, arguments.iter());
                };
                let name = last(name)?;
                let is_text = matches!(rule.kind, RuleKind::String | RuleKind::StringView);
                let name = name.strip_prefix("basic_").filter(|_| is_text).unwrap_or(&name);
                let held = (0..rule.kind.arity()).filter_map(|slot| self.argument(ty, rule, slot));
                self.with_arguments(name, held)
            }
            Shape::Reference(_)
            | Shape::RvalueReference(_)
            | Shape::Function { .. }
            | Shape::Other => None,
        }
    }
}

pub fn scalar_word(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I8 => "int8",
        Scalar::I16 => "int16",
        Scalar::I32 => "int",
        Scalar::I64 => "int64",
        Scalar::U8 => "uint8",
        Scalar::U16 => "uint16",
        Scalar::U32 => "uint32",
        Scalar::U64 => "uint64",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}
