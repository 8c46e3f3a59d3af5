use mirrorc_scan::MarkerKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// The declaration of one specifier of one marker.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Row {
    /// The marker that accepts the specifier. A project must give it.
    #[serde(default)]
    pub marker: Option<MarkerKind>,
    pub name: Cow<'static, str>,
    pub form: ValueForm,
    #[serde(default)]
    pub consumer: Consumer,
    #[serde(default)]
    pub doc: Cow<'static, str>,
    /// The kinds of declaration that can have it. The default is anything but an enumerator.
    #[serde(default)]
    pub applies_to: Cow<'static, [DeclarationKind]>,
    /// The specifiers that contradict this one. The diagnostic says to delete those.
    #[serde(default)]
    pub conflicts: Cow<'static, [Cow<'static, str>]>,
    /// The specifiers that must be written with this one.
    #[serde(default)]
    pub requires: Cow<'static, [Cow<'static, str>]>,
    /// The flags that are added to the metadata along with this one.
    #[serde(default)]
    pub implies: Cow<'static, [Cow<'static, str>]>,
    /// Whether every use of the marker must have this specifier.
    #[serde(default)]
    pub required: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ValueForm {
    Flag,
    Value,
    Number,
    /// A flag or a value.
    Either,
}

/// Who reads a specifier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Consumer {
    Reflector,
    #[default]
    Runtime,
    Editor,
    Script,
}

/// A kind of declaration. A property is a `Field`, and also whatever its type and the elements of
/// its type are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Declaration")]
pub enum DeclarationKind {
    Record,
    Enum,
    Alias,
    Enumerator,
    Field,
    Bool,
    Number,
    String,
    Object,
    Container,
}

impl DeclarationKind {
    pub fn plural(self) -> &'static str {
        match self {
            Self::Record => "structs and classes",
            Self::Enum => "enums",
            Self::Alias => "aliases",
            Self::Enumerator => "enumerators",
            Self::Field => "fields",
            Self::Bool => "bools",
            Self::Number => "numbers",
            Self::String => "strings",
            Self::Object => "object pointers",
            Self::Container => "containers",
        }
    }
}

impl Row {
    /// Returns an example of how the specifier is written.
    pub fn usage(&self) -> String {
        let name = &self.name;
        match self.form {
            ValueForm::Flag => format!("`{name}`"),
            ValueForm::Value => format!("`{name} = \"...\"`"),
            ValueForm::Number => format!("`{name} = 1.5`"),
            ValueForm::Either => format!("`{name}` or `{name} = \"...\"`"),
        }
    }

    pub(crate) fn is_namesake(&self, other: &Self) -> bool {
        self.marker == other.marker && self.name == other.name
    }

    pub fn applies(&self, targets: &[DeclarationKind]) -> bool {
        match *self.applies_to {
            [] => !targets.contains(&DeclarationKind::Enumerator),
            _ => self.applies_to.iter().any(|target| targets.contains(target)),
        }
    }

    /// Lists what the specifier applies to, in words.
    pub fn scope(&self) -> String {
        let plurals: Vec<_> = self.applies_to.iter().map(|target| target.plural()).collect();
        plurals.join(", ")
    }
}
