//! Presents a model as one flat list of its types and their members.

use crate::{
    Enumerator, Export, Function, Metadata, Model, Property, SCRIPT_OUTRANKED, TypeDef, keys,
};
use mirrorc_diagnostics::Span;

/// A reference to one type, member or free function of a model.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Type(&'a TypeDef),
    Property(&'a TypeDef, &'a Property),
    Function(&'a TypeDef, &'a Function),
    Constructor(&'a TypeDef, &'a Function),
    Enumerator(&'a TypeDef, &'a Enumerator),
    Export(&'a Export),
}

impl Model {
    /// Returns each type followed by its members, and then the free functions.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let types = self.types.iter().flat_map(|def| {
            [Item::Type(def)]
                .into_iter()
                .chain(
                    def.properties
                        .iter()
                        .chain(&def.statics)
                        .map(move |it| Item::Property(def, it)),
                )
                .chain(def.functions.iter().map(move |it| Item::Function(def, it)))
                .chain(def.constructors.iter().map(move |it| Item::Constructor(def, it)))
                .chain(def.enumerators.iter().map(move |it| Item::Enumerator(def, it)))
        });
        types.chain(self.exports.iter().map(Item::Export))
    }

    /// Returns whether mirrorc defines any hookable function. The definition is in the tables, so a
    /// pack cannot replace them then.
    pub fn has_hookable_function(&self) -> bool {
        let mut functions = self.types.iter().flat_map(|def| &def.functions);
        functions.any(|function| function.hookable_body().is_some())
    }

    /// Returns the metadata of each of [`Self::items`], in the same order.
    pub fn metadata_mut(&mut self) -> impl Iterator<Item = &mut Metadata> {
        let types = self.types.iter_mut().flat_map(|def| {
            let functions = def.functions.iter_mut().chain(&mut def.constructors);
            [&mut def.metadata]
                .into_iter()
                .chain(def.properties.iter_mut().chain(&mut def.statics).map(|it| &mut it.metadata))
                .chain(functions.map(|it| &mut it.metadata))
                .chain(def.enumerators.iter_mut().map(|it| &mut it.metadata))
        });
        types.chain(self.exports.iter_mut().map(|it| &mut it.function.metadata))
    }
}

impl TypeDef {
    /// Returns whether this is the alias through which scripts see a world of entities.
    pub fn is_world(&self) -> bool {
        self.cpp.as_str() == "mirrorc::World"
    }

    /// Returns the enumerators that the project's policy does not hide from scripts.
    pub fn script_enumerators(&self) -> impl Iterator<Item = &Enumerator> {
        self.enumerators.iter().filter(|it| !it.metadata.has(keys::SCRIPT_HIDDEN))
    }
}

impl Function {
    /// Returns whether the project's policy prefers another overload, so that losing this one is
    /// expected.
    pub fn is_outranked(&self) -> bool {
        self.metadata.has(SCRIPT_OUTRANKED)
    }
}

/// Returns the script class of a free function, with `::` between its segments.
pub fn script_class(metadata: &Metadata) -> String {
    metadata.value(keys::CLASS).map_or(String::new(), |it| it.replace('.', "::").replace(' ', ""))
}

impl<'a> Item<'a> {
    /// Returns the item itself if it is a type, or else the type that it is a member of.
    pub fn def(self) -> Option<&'a TypeDef> {
        match self {
            Self::Type(def)
            | Self::Property(def, _)
            | Self::Function(def, _)
            | Self::Constructor(def, _)
            | Self::Enumerator(def, _) => Some(def),
            Self::Export(_) => None,
        }
    }

    pub fn function(self) -> Option<&'a Function> {
        match self {
            Self::Function(_, function) | Self::Constructor(_, function) => Some(function),
            Self::Export(export) => Some(&export.function),
            Self::Type(_) | Self::Property(..) | Self::Enumerator(..) => None,
        }
    }

    fn parts(self) -> (&'static str, &'a str, &'a str, &'a Span, &'a Metadata) {
        match self {
            Self::Type(def) => ("type", &def.module, "", &def.span, &def.metadata),
            Self::Property(def, it) => ("property", &def.module, &it.name, &it.span, &it.metadata),
            Self::Function(def, it) => ("function", &def.module, &it.name, &it.span, &it.metadata),
            Self::Constructor(def, it) => {
                ("constructor", &def.module, &it.name, &it.span, &it.metadata)
            }
            Self::Enumerator(def, it) => {
                ("enumerator", &def.module, &it.name, &def.span, &it.metadata)
            }
            Self::Export(Export { module, function: it, .. }) => {
                let kind = if it.accessor.is_some() { "property" } else { "function" };
                (kind, module, &it.name, &it.span, &it.metadata)
            }
        }
    }

    pub fn kind(self) -> &'static str {
        self.parts().0
    }

    pub fn module(self) -> &'a str {
        self.parts().1
    }

    /// Returns the member's name, which is empty for a type.
    pub fn member(self) -> &'a str {
        self.parts().2
    }

    pub fn span(self) -> &'a Span {
        self.parts().3
    }

    pub fn metadata(self) -> &'a Metadata {
        self.parts().4
    }

    /// Returns the name of the item's type, or the `Class` of a free function.
    pub fn owner(self) -> String {
        self.def().map_or_else(|| script_class(self.metadata()), |def| def.name.to_string())
    }

    /// Returns a full name such as `Game::FHealth::Max` or `Game::FHealth::Heal(f32)`.
    pub fn name(self) -> String {
        match (self, self.function()) {
            (Self::Type(_), _) => self.owner(),
            (_, Some(function)) => format!("{}::{function}", self.owner()),
            (_, None) => format!("{}::{}", self.owner(), self.member()),
        }
    }

    /// Returns a name that is the same in the model of every target, whatever its integer widths.
    pub fn identity(self) -> String {
        let Some(function) = self.function() else { return self.name() };
        let siblings = match self {
            Self::Function(def, _) => &def.functions[..],
            Self::Constructor(def, _) => &def.constructors,
            _ => &[],
        };
        let signature = format!("{function:#}");
        let before = siblings.iter().take_while(|it| !std::ptr::eq(*it, function));
        let twins = before.filter(|it| it.name == function.name && format!("{it:#}") == signature);
        format!("{}::{signature}{}", self.owner(), twins.count())
    }
}
