//! The types of the standard library, which Broma files also call `gd::`, and mirrorc's own
//! templates.

use super::reasons::{OmissionReason, SELECTOR, UNSUPPORTED};
use super::types::{ResolvedType, TypeLayout, TypeResolver, spelled};
use crate::MAX_CLASS_SIZE;
use crate::platform::{self, Container};
use crate::syntax::{self, TypeSyntaxKind};
use mirrorc_model::{Scalar, Type};

/// Whether the standard library can compare it, or with `hashed`, hash it.
fn is_key(shape: &Type, hashed: bool) -> bool {
    match shape {
        Type::Pair { first, second } => !hashed && is_key(first, false) && is_key(second, false),
        _ => matches!(
            shape,
            Type::Scalar { .. }
                | Type::Enum { .. }
                | Type::String { view: false }
                | Type::Object { .. }
        ),
    }
}

/// Returns the layout of a class that has these members and its own constructors.
fn aggregate(parts: &[Option<TypeLayout>]) -> Option<TypeLayout> {
    let mut whole = TypeLayout { size: 0, is_pod: Some(false), ..TypeLayout::plain(1) };
    for part in parts {
        let part = (*part).filter(|part| !part.holds_empty)?;
        whole.size = whole.size.next_multiple_of(part.align) + part.size;
        whole.align = whole.align.max(part.align);
        whole.is_value &= part.is_value;
        whole.is_constructible &= part.is_constructible;
    }
    Some(TypeLayout { size: whole.size.next_multiple_of(whole.align), ..whole })
}

impl TypeResolver<'_, '_> {
    pub fn array(
        &mut self,
        element: &syntax::TypeSyntax,
        length: u64,
        scope: &str,
        is_std: bool,
    ) -> ResolvedType {
        let element = self.resolve(element, scope);
        let layout = element.layout.and_then(|layout| {
            let size =
                layout.size.checked_mul(length).filter(|it| (1..=MAX_CLASS_SIZE).contains(it))?;
            Some(TypeLayout { size, ..layout })
        });
        let (cpp, key) = match is_std {
            true => {
                [&element.cpp, &element.key].map(|it| format!("std::array<{it}, {length}>")).into()
            }
            false => (
                format!("mirrorc::broma::Array<{}, {length}>", element.cpp),
                format!("{}[{length}]", element.key),
            ),
        };
        let shape = element.copied().and_then(|shape| match layout {
            None => Err(OmissionReason::about(UNSUPPORTED, &key)),
            Some(_) if element.key == "char" && !is_std => Ok(Type::String { view: false }),
            Some(_) => Ok(Type::Array { element: shape.into(), length }),
        });
        ResolvedType { cpp, key, shape, layout, is_const: element.is_const }
    }

    /// Resolves `selector<...>` and `seeded<...>`. Returns `None` for any other type.
    pub fn own_template(
        &mut self,
        ty: &syntax::TypeSyntax,
        name: &str,
        arguments: &[syntax::TypeSyntax],
        scope: &str,
    ) -> Option<ResolvedType> {
        let platform = self.builder.input.platform;
        if let Some((parameters, _)) = self.builder.selector(ty, scope) {
            let keys: Vec<_> = parameters.iter().map(|it| self.passed(it, scope).key).collect();
            let pointer = TypeLayout::plain(platform::pointer_size(platform));
            // A member pointer has a second word, which adjusts `this`, except in Microsoft's ABI.
            let size = pointer.size * if platform.is_microsoft() { 1 } else { 2 };
            self.include("<mirrorc/broma/selector.h>");
            let (cpp, layout) =
                ("mirrorc::broma::Selector".to_owned(), TypeLayout { size, ..pointer });
            let key = format!("{name}<{}>", keys.join(", "));
            return Some(ResolvedType {
                key,
                ..ResolvedType::new(cpp, Err(OmissionReason::plain(SELECTOR)), Some(layout))
            });
        }

        let mut positions: Vec<_> = arguments.iter().map(ToString::to_string).collect();
        let cpp = format!("mirrorc::broma::Seeded<{}>", positions.join(", "));
        positions.sort();
        if name != "seeded" || (positions != ["0", "1"] && positions != ["0", "1", "2"]) {
            return None;
        }
        self.include("<mirrorc/broma/seeded.h>");
        let number = TypeLayout::plain(Scalar::I32.size());
        let layout = aggregate(&vec![Some(number); positions.len()]);
        let value = Type::Scalar { kind: Scalar::I32 }.into();
        Some(ResolvedType::new(cpp, Ok(Type::Converted { value, view: false }), layout))
    }

    /// Resolves a type of the standard library. Returns `None` for any other type.
    pub fn standard(
        &mut self,
        ty: &syntax::TypeSyntax,
        name: &str,
        arguments: &[syntax::TypeSyntax],
        scope: &str,
    ) -> Option<ResolvedType> {
        let (library, name) = name.trim_start_matches("::").split_once("::")?;
        let is_gd = library == "gd";
        match (name, arguments) {
            _ if !is_gd && library != "std" => None,
            (
                "array",
                [element, syntax::TypeSyntax { form: TypeSyntaxKind::Number(length), .. }],
            ) => {
                self.include("<array>");
                Some(self.array(element, *length, scope, true))
            }
            (
                "function",
                [
                    syntax::TypeSyntax {
                        form: TypeSyntaxKind::Function(result, parameters), ..
                    },
                ],
            ) => {
                let refused = ResolvedType::refused(UNSUPPORTED, ty);
                Some(match self.function(result, parameters, scope) {
                    Ok((cpp, shape)) => ResolvedType { cpp, shape: Ok(shape), ..refused },
                    Err(why) => ResolvedType { shape: Err(why), ..refused },
                })
            }
            _ => self.container(ty, name, is_gd, arguments, scope),
        }
    }

    fn function(
        &mut self,
        result: &syntax::TypeSyntax,
        parameters: &[syntax::TypeSyntax],
        scope: &str,
    ) -> Result<(String, Type), OmissionReason> {
        let result = self.passed(result, scope).value?;
        let parameters =
            parameters.iter().filter_map(|it| self.passed(it, scope).value.transpose());
        let parameters = parameters.collect::<Result<Vec<_>, _>>()?;
        let list = parameters.iter().map(spelled).collect::<Vec<_>>().join(", ");
        let cpp =
            format!("std::function<{}({list})>", result.as_ref().map_or("void".into(), spelled));
        self.include("<functional>");
        Ok((cpp, Type::Function { parameters, result: result.map(Box::new) }))
    }

    fn container(
        &mut self,
        ty: &syntax::TypeSyntax,
        name: &str,
        is_gd: bool,
        arguments: &[syntax::TypeSyntax],
        scope: &str,
    ) -> Option<ResolvedType> {
        let platform = self.builder.input.platform;
        let parts: Vec<_> = arguments.iter().map(|it| self.resolve(it, scope)).collect();
        let container = match (name, &parts[..]) {
            ("string", []) => Some(Container::String),
            ("vector", [element]) if element.key == "bool" => Some(Container::Bits),
            ("vector", [_]) => Some(Container::Vector),
            ("set", [_]) | ("map", [_, _]) => Some(Container::Tree),
            ("unordered_set", [_]) | ("unordered_map", [_, _]) => Some(Container::Hash),
            ("pair", [_, _]) | ("optional", [_]) => None,
            _ => return None,
        };
        let is_geodes = is_gd && container.is_some() && !platform::gd_is_std(platform);
        let is_usable = !is_geodes || self.builder.input.is_geode;
        let layout = match (container, &parts[..]) {
            (Some(container), _) => Some(TypeLayout {
                size: platform::container_size(platform, container, is_gd),
                is_pod: Some(false),
                ..TypeLayout::plain(platform::pointer_size(platform))
            }),
            (None, [value]) => aggregate(&[value.layout, Some(TypeLayout::plain(1))]),
            (None, _) => aggregate(&[parts[0].layout, parts[1].layout]),
        };

        let shape = || {
            let shapes = parts.iter().map(ResolvedType::copied).collect::<Result<Vec<_>, _>>()?;
            let is_keyed = name.ends_with("set") || name.ends_with("map");
            let is_odd = |part: &ResolvedType| {
                part.is_const || part.layout.is_none() || part.key.ends_with(']')
            };
            if !is_usable
                || parts.iter().any(is_odd)
                || (is_keyed && !is_key(&shapes[0], name.starts_with("unordered_")))
            {
                return Err(OmissionReason::about(
                    UNSUPPORTED,
                    syntax::TypeSyntax { is_const: false, ..ty.clone() },
                ));
            }
            let part = |at: usize| Box::new(shapes[at].clone());
            Ok(match name.trim_start_matches("unordered_") {
                "string" => Type::String { view: false },
                "vector" => Type::Vector { element: part(0) },
                "set" => Type::Set { element: part(0) },
                "map" => Type::Map { key: part(0), value: part(1) },
                "optional" => Type::Optional { element: part(0) },
                _ => Type::Pair { first: part(0), second: part(1) },
            })
        };
        let shape = shape();
        if shape.is_ok() && is_geodes {
            self.include(mirrorc_model::broma::GEODE_CONTAINERS);
        } else if shape.is_ok() {
            self.include(&format!("<{}>", if name == "pair" { "utility" } else { name }));
        }
        let library = if is_geodes { "mirrorc::broma::gd" } else { "std" };
        let spell =
            |text: fn(&ResolvedType) -> &str| match parts.iter().map(text).collect::<Vec<_>>() {
                none if none.is_empty() => format!("{library}::{name}"),
                all => format!("{library}::{name}<{}>", all.join(", ")),
            };
        let layout = layout.map(|it| TypeLayout { is_value: it.is_value && shape.is_ok(), ..it });
        Some(ResolvedType {
            key: spell(|it| &it.key),
            ..ResolvedType::new(spell(|it| &it.cpp), shape, layout)
        })
    }
}
