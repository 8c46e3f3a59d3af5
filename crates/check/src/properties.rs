//! Turns fields into properties.

use crate::declare::TypeSource;
use crate::former_names::saved_metadata;
use crate::instances::scalar_word;
use crate::module::Checker;
use mirrorc_diagnostics::{Code, Span};
use mirrorc_model::parsed::{CppType, DeclarationInfo, ParsedField, ParsedRecord};
use mirrorc_model::{
    Access, CppSpelling, Property, ReflectedName, Scalar, Spelling, Storage, Type, TypeOrigin, keys,
};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::{DeclarationKind, Specifiers, names};

const NO_PUBLIC_FIELD: &str = "only public fields can be asked for; a property of this type can show its bytes with `ReflectAs`, as in `ReflectAs = \"float[16]\"`";

impl<'a> Checker<'a, '_> {
    pub fn properties(&mut self, index: usize, record: &'a ParsedRecord) -> Vec<Property> {
        let known = &self.state.known[index];
        let listed = known.metadata.value(keys::FIELDS).unwrap_or_default().to_owned();
        let all = known.metadata.has(keys::ALL_FIELDS);
        if let Some(span) = known.listed[0].clone().filter(|_| known.origin == TypeOrigin::Alias) {
            let statics = record.statics.iter().map(|it| it.declared.name.as_str());
            let fields = record.fields.iter().map(|it| it.declared.name.as_str()).chain(statics);
            for name in names(&listed).filter(|name| !fields.clone().any(|field| field == *name)) {
                let message = format!("`{}` has no field `{name}`", record.key.spelling);
                self.report(Code::MissingMember, &span, message, suggestion(name, fields.clone()));
            }
        }
        let mut properties = Vec::new();
        for field in &record.fields {
            let asked =
                field.declared.marker.is_some() || names(&listed).any(|n| n == field.declared.name);
            if asked || (all && field.access == Access::Public) {
                properties.extend(self.property(index, record, field, asked));
            }
        }
        // Setters run in the order of their properties, so a getter is inserted among the fields in
        // source order.
        for getter in &record.getters {
            let Some(computed) = self.computed_property(index, record, getter) else { continue };
            let is_later = |it: &Property| {
                it.span.file == computed.span.file && it.span.start > computed.span.start
            };
            let place = properties.iter().position(is_later).unwrap_or(properties.len());
            properties.insert(place, computed);
        }
        properties
    }

    /// Returns where to report a problem with a member. For an unmarked member of an aliased class,
    /// that is the alias, because the user cannot edit another library's header.
    pub fn place_of(&self, index: usize, member: &DeclarationInfo) -> Span {
        let known = &self.state.known[index];
        let is_own = member.marker.is_some() || known.origin != TypeOrigin::Alias;
        if is_own { member.span.clone() } else { known.span.clone() }
    }

    pub fn check_access(
        &mut self,
        index: usize,
        record: &ParsedRecord,
        member: &DeclarationInfo,
        access: Access,
    ) {
        if access != Access::Public
            && !record.has_body
            && self.state.known[index].origin != TypeOrigin::Stub
        {
            let message = format!("`{}` is {}", member.name, access.keyword());
            let help = match member.marker {
                Some(_) => "make it public, or put `GENERATED_BODY()` in its class",
                None => NO_PUBLIC_FIELD,
            };
            self.report(Code::InaccessibleMember, &self.place_of(index, member), message, help);
        }
    }

    pub fn check_editor_specifiers(
        &mut self,
        index: usize,
        specifiers: Option<&Specifiers>,
        ty: &Type,
    ) {
        let Some(specifiers) = specifiers else { return };
        self.check_range(specifiers);
        if let Some((condition, span)) = specifiers.get(keys::EDIT_CONDITION) {
            self.conditions.push((index, condition.to_owned(), span));
        }
        specifiers.check_targets(&targets(ty), &mut self.state.diagnostics);
    }

    /// Builds the property for a field. If the field cannot be reflected, that is an error only if
    /// it was `asked` for individually. Otherwise it is left out.
    pub fn property(
        &mut self,
        index: usize,
        record: &'a ParsedRecord,
        field: &'a ParsedField,
        asked: bool,
    ) -> Option<Property> {
        let ParsedField { declared, .. } = field;
        let specifiers = self.specifiers(MarkerKind::Property, declared);
        // In a tainted record, clang's types for the fields would only mislead.
        let (_, owner_align) = record.layout.as_ref().ok().filter(|_| record.taints.is_empty())?;
        let origin = self.state.known[index].origin;
        self.check_access(index, record, declared, field.access);
        let is_unwanted = specifiers.as_ref().is_some_and(|it| {
            it.get(keys::NO_SERIALIZE).is_some()
                && it.get(keys::SCRIPT_HIDDEN).is_some()
                && it.get(keys::REFLECT_AS).is_none()
        });
        if is_unwanted
            && self.state.known[index].metadata.has(keys::ALL_FIELDS)
            && self.resolve(&field.ty).is_err()
        {
            return None;
        }
        let offset = field.bit_offset / 8;
        let (ty, storage) = match specifiers.as_ref().and_then(|s| s.get(keys::REFLECT_AS)) {
            Some((name, span)) => {
                let (ty, cpp) = self.reflect_as(index, field, name, &span)?;
                (ty, Storage::Reinterpreted { cpp })
            }
            None => (
                self.field_type(index, field, asked)?,
                match field.bit_width {
                    Some(bits) => {
                        Storage::BitField { first_bit: (field.bit_offset % 8) as u32, bits }
                    }
                    None if origin == TypeOrigin::Stub => {
                        Storage::Stub { cpp: CppSpelling::new(&*field.ty.spelling) }
                    }
                    None if !offset.is_multiple_of(field.align) || *owner_align < field.align => {
                        Storage::Unaligned
                    }
                    None => Storage::Field,
                },
            ),
        };
        let is_saved = specifiers.as_ref().is_some_and(|it| !it.has(keys::NO_SERIALIZE));
        if is_saved && storage == Storage::Field && self.shows_no_field(&field.ty) {
            let (name, ty) = (&declared.name, &field.ty.spelling);
            let message = format!("`{name}` cannot be saved: `{ty}` has no public field");
            self.report(Code::CannotBeSaved, &declared.span, message, NO_PUBLIC_FIELD);
        }
        let name = self.property_name(&declared.name, specifiers.as_ref());
        let mut accessors = [None, None];
        self.check_editor_specifiers(index, specifiers.as_ref(), &ty);
        if let Some(specifiers) = &specifiers {
            let spelling = match &storage {
                Storage::Reinterpreted { cpp } => cpp.as_str(),
                _ => &field.ty.spelling,
            };
            accessors = [keys::GETTER, keys::SETTER].map(|key| {
                let (value, span) = specifiers.get(key)?;
                self.accessor(
                    record,
                    key,
                    mirrorc_specifiers::accessor_names(key, value, &name),
                    spelling,
                    &span,
                )
            });
        }
        let [getter, setter] = accessors;
        let spelling = match &storage {
            Storage::Reinterpreted { cpp } => reinterpreted_spelling(&ty, cpp),
            _ => self.spelling(&field.ty),
        };
        Some(Property {
            name,
            cpp_name: declared.name.clone(),
            span: declared.span.clone(),
            offset,
            ty,
            spelling,
            access: field.access,
            storage,
            is_const: field.ty.is_const,
            getter,
            setter,
            metadata: saved_metadata(declared, specifiers.as_ref()),
            static_accessors: Vec::new(),
        })
    }

    /// Whether `ty` is reflected by an alias with `AllFields` and no `Methods`, but has no public
    /// field.
    fn shows_no_field(&self, ty: &CppType) -> bool {
        let Some(known) = self.find(&ty.spelling).map(|index| &self.state.known[index]) else {
            return false;
        };
        let (metadata, is_hidden) = match known.form {
            TypeSource::Record(record) => {
                let has_public = record.fields.iter().any(|it| it.access == Access::Public);
                (
                    &known.metadata,
                    !has_public && !record.fields.is_empty() && record.bases.is_empty(),
                )
            }
            TypeSource::Checked(def) => (&def.metadata, def.hides_data),
            TypeSource::Enum(_) => return false,
        };
        is_hidden
            && known.origin == TypeOrigin::Alias
            && metadata.has(keys::ALL_FIELDS)
            && !metadata.has(keys::METHODS)
    }

    fn field_type(&mut self, index: usize, field: &'a ParsedField, asked: bool) -> Option<Type> {
        let problem = match self.resolve(&field.ty) {
            Ok(ty) => return Some(ty),
            Err(problem) => problem,
        };
        let known = &self.state.known[index];
        let name = format!("{}::{}", known.name, field.declared.name);
        let span = &self.place_of(index, &field.declared);
        let otherwise = match known.origin {
            TypeOrigin::Alias => "`Fields` can list the others",
            _ => "or leave it out with `PROPERTY(NoSerialize, ScriptHidden)`",
        };
        if asked {
            let message = format!("`{name}` cannot be a property: {}", problem.message);
            self.report(problem.code, span, message, problem.help);
        } else {
            let message = format!("`{name}` is left out: {}", problem.message);
            self.report(
                Code::FieldLeftOut,
                span,
                message,
                format!("{}; {otherwise}", problem.help),
            );
        }
        None
    }

    fn check_range(&mut self, specifiers: &Specifiers) {
        let bounds = specifiers.get(keys::CLAMP_MIN).zip(specifiers.get(keys::CLAMP_MAX));
        let Some(((min, span), (max, _))) = bounds else { return };
        let is_empty = match (min.parse::<i128>(), max.parse::<i128>()) {
            (Ok(min), Ok(max)) => min > max,
            _ => min.parse::<f64>().ok() > max.parse().ok(),
        };
        if is_empty {
            let message = format!("`ClampMin` is {min}, which is above the `ClampMax` of {max}");
            self.report(Code::EmptyRange, &span, message, "swap them");
        }
    }

    fn reflect_as(
        &mut self,
        index: usize,
        field: &ParsedField,
        name: &str,
        span: &Span,
    ) -> Option<(Type, CppSpelling)> {
        let array = name.strip_suffix(']').and_then(|rest| rest.split_once('['));
        let array = array.and_then(|(element, length)| {
            Some((element.trim(), length.trim().parse::<u32>().ok()?))
        });
        let element = array.map_or(name, |(element, _)| element);
        let number = number_named(element)
            .map(|(kind, cpp)| (Type::Scalar { kind }, cpp, (kind.size(), kind.size())));
        let found = number.or_else(|| {
            let known = &self.state.known[self.lookup(element, &self.state.known[index].name)?];
            let name = known.name.clone();
            let ty = if known.is_enum() { Type::Enum { name } } else { Type::Struct { name } };
            Some((ty, known.spelling.to_owned(), known.layout()))
        });
        let found = found.map(|(ty, cpp, (size, align))| {
            match array.map(|(_, length)| u64::from(length)) {
                Some(length) => (
                    Type::Array { element: ty.into(), length },
                    format!("{cpp}[{length}]"),
                    (size.saturating_mul(length), align),
                ),
                None => (ty, cpp, (size, align)),
            }
        });
        let field_name = &field.declared.name;
        let (message, help) = match found {
            None => (
                format!("`{name}` is not a reflected type or a number type"),
                "name one, as in `uint32_t`, `Math::FVector3` or `float[16]`",
            ),
            Some(_) if field.bit_width.is_some() => {
                (format!("`{field_name}` is a bit-field"), "delete `ReflectAs`")
            }
            Some((.., (size, _))) if size > field.size => (
                format!("`{name}` has {size} bytes, but `{field_name}` has only {}", field.size),
                "name a type that is no larger",
            ),
            Some((.., (_, align))) if align > field.align => (
                format!(
                    "`{name}` is aligned to {align} bytes, but `{field_name}` only to {}",
                    field.align
                ),
                "name a type that needs no more alignment",
            ),
            Some((ty, cpp, _)) => return Some((ty, CppSpelling::new(cpp))),
        };
        self.report(Code::InvalidReflectAs, span, message, help);
        None
    }

    /// Looks up a reflected name as C++ would, from inside the type `scope` outwards.
    fn lookup(&self, name: &str, scope: &ReflectedName) -> Option<usize> {
        let scope = format!("{scope}::");
        let prefixes = scope.rmatch_indices("::").map(|(end, _)| &scope[..end + 2]).chain([""]);
        let mut names = prefixes
            .map(|prefix| ReflectedName::new(format!("{prefix}{name}").trim_start_matches("::")));
        names.find_map(|name| self.named(&name))
    }

    /// Checks that each `EditCondition` names properties. They may be a base's, so this runs after
    /// all types are built.
    pub fn check_conditions(&mut self) {
        for (index, condition, span) in std::mem::take(&mut self.conditions) {
            let known = &self.state.known[index];
            if matches!(known.form, TypeSource::Record(record) if !record.taints.is_empty()) {
                continue;
            }
            let mut properties = Vec::new();
            self.add_property_names(&known.name, &mut properties);
            let terms = condition.split("&&").flat_map(|term| term.split("||"));
            let named = terms.map(|term| {
                let term = term.trim_start_matches(['!', '(', ' ']);
                term.split(|c: char| c != '_' && !c.is_alphanumeric()).next().unwrap_or_default()
            });
            let unknown = named.filter(|name| !properties.contains(name));
            let problems = unknown.map(|name| {
                let message = format!(
                    "`EditCondition` names `{name}`, which is not a property of `{}`",
                    known.name
                );
                (message, suggestion(name, properties.iter().copied()))
            });
            for (message, help) in problems.collect::<Vec<_>>() {
                self.report(Code::UnknownEditCondition, &span, message, help);
            }
        }
    }

    fn add_property_names<'t>(&'t self, name: &ReflectedName, names: &mut Vec<&'t str>) {
        let Some(ty) = self.built(name) else { return };
        names.extend(ty.properties.iter().map(|property| property.name.as_str()));
        ty.bases.iter().for_each(|base| self.add_property_names(&base.name, names));
    }
}

/// Returns the spelling for `ReflectAs`, which names a type without parts or a built-in array of
/// one.
fn reinterpreted_spelling(ty: &Type, cpp: &CppSpelling) -> Spelling {
    let mut spelling = Spelling::plain(cpp.as_str());
    if let (Type::Array { .. }, Some((element, _))) = (ty, cpp.as_str().rsplit_once('[')) {
        spelling.parts.push(Spelling::plain(element));
    }
    spelling
}

pub fn suggestion<'n>(name: &str, candidates: impl IntoIterator<Item = &'n str>) -> String {
    mirrorc_specifiers::suggestion(name, candidates)
        .unwrap_or_else(|| "correct the name, or delete it".to_owned())
}

/// Finds a number type by its C++ name, with or without `_t`. Returns its kind, and a spelling that
/// needs no header.
pub fn number_named(name: &str) -> Option<(Scalar, String)> {
    use Scalar::*;
    let name = name.trim_start_matches("std::").trim_end_matches("_t").replace("int32", "int");
    let spellings = [
        (Bool, "bool"),
        (I8, "signed char"),
        (I16, "short"),
        (I32, "int"),
        (I64, "long long"),
        (U8, "unsigned char"),
        (U16, "unsigned short"),
        (U32, "unsigned int"),
        (U64, "unsigned long long"),
        (F32, "float"),
        (F64, "double"),
    ];
    let is_named = |&(kind, cpp): &(Scalar, &str)| {
        scalar_word(kind).replace("int32", "int") == name || cpp == name
    };
    spellings.into_iter().find(is_named).map(|(kind, cpp)| (kind, cpp.to_owned()))
}

/// Returns the kinds of declaration that a property counts as for its specifiers: those of its type
/// and of all nested types.
fn targets(ty: &Type) -> Vec<DeclarationKind> {
    let mut targets = vec![DeclarationKind::Field];
    ty.walk(&mut |ty| {
        targets.extend(match ty {
            Type::Scalar { kind: Scalar::Bool } => Some(DeclarationKind::Bool),
            Type::Scalar { .. } => Some(DeclarationKind::Number),
            Type::String { .. } => Some(DeclarationKind::String),
            Type::Enum { .. } => Some(DeclarationKind::Enum),
            Type::Struct { .. } | Type::Pair { .. } | Type::Tuple { .. } => {
                Some(DeclarationKind::Record)
            }
            Type::Object { .. } | Type::Pointer { .. } => Some(DeclarationKind::Object),
            Type::Vector { .. } | Type::Array { .. } | Type::Set { .. } | Type::Map { .. } => {
                Some(DeclarationKind::Container)
            }
            Type::Optional { .. }
            | Type::Variant { .. }
            | Type::Converted { .. }
            | Type::Function { .. }
            | Type::Event { .. }
            | Type::Opaque { .. } => None,
        });
    });
    targets
}
