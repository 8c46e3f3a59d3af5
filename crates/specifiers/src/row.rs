use mirrorc_scan::MarkerKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Declares one specifier of one marker. mirrorc then checks it, suggests it for typos and keeps it
/// as metadata.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Row {
    /// The marker that takes it: `REFLECT`, `PROPERTY`, `FUNCTION` or `SCRIPT_EXPORT`. A project
    /// file must give this key.
    #[serde(default)]
    pub marker: Option<MarkerKind>,
    /// An identifier that the marker does not have yet.
    pub name: Cow<'static, str>,
    /// How it is written: as `Name` (`flag`), `Name = "text"` (`value`) or `Name = 1.5` (`number`).
    pub form: ValueForm,
    /// Who acts on it: mirrorc itself (`reflector`), the C++ runtime or your engine (`runtime`), an
    /// inspector (`editor`), or script bindings (`script`).
    #[serde(default)]
    pub consumer: Consumer,
    /// What it means. `mirrorc specifiers` prints this text.
    #[serde(default)]
    pub doc: Cow<'static, str>,
    /// The kinds of declaration that it may be written on. An empty list allows anything but an
    /// enumerator.
    #[serde(default)]
    pub applies_to: Cow<'static, [DeclarationKind]>,
    /// The specifiers that contradict this one. The error tells the user to delete those.
    #[serde(default)]
    pub conflicts: Cow<'static, [Cow<'static, str>]>,
    /// The specifiers that must be written together with this one.
    #[serde(default)]
    pub requires: Cow<'static, [Cow<'static, str>]>,
    /// The flags that are added to the metadata together with this one.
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
