//! The parts of `mirrorc model`'s JSON that the comparison reads. An earlier mirrorc may have
//! printed it.

use mirrorc_model::{
    MODEL_VERSION, Metadata, Model, Receiver, Scalar, Type, TypeKind, Value, VirtualFunction, keys,
};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct SavedModel {
    pub(super) types: Vec<SavedTypeDef>,
    #[serde(default)]
    pub(super) exports: Vec<SavedFunction>,
}

#[derive(Deserialize)]
pub struct SavedTypeDef {
    pub name: String,
    pub kind: TypeKind,
    pub public: bool,
    #[serde(rename = "abstract")]
    pub is_abstract: bool,
    #[serde(default, rename = "final")]
    pub is_final: bool,
    pub copyable: bool,
    pub constructible: Option<bool>,
    #[serde(default)]
    pub virtuals: Vec<VirtualFunction>,
    pub metadata: Metadata,
    pub bases: Vec<SavedBase>,
    pub properties: Vec<SavedProperty>,
    #[serde(default)]
    pub statics: Vec<SavedProperty>,
    pub functions: Vec<SavedFunction>,
    pub constructors: Vec<SavedFunction>,
    pub underlying: Option<Scalar>,
    pub enumerators: Vec<SavedEnumerator>,
}

#[derive(Deserialize)]
pub struct SavedBase {
    pub name: String,
}

#[derive(Deserialize)]
pub struct SavedProperty {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(rename = "const")]
    pub is_const: bool,
    /// Its width, if it is a bit-field.
    pub bits: Option<u32>,
    pub setter: Option<String>,
    pub metadata: Metadata,
}

#[derive(Deserialize)]
pub struct SavedFunction {
    pub name: String,
    pub receiver: Receiver,
    #[serde(rename = "virtual")]
    pub is_virtual: bool,
    #[serde(rename = "pure")]
    pub is_pure: bool,
    pub parameters: Vec<SavedParameter>,
    pub result: Option<Value>,
    pub metadata: Metadata,
}

#[derive(Deserialize)]
pub struct SavedParameter {
    pub name: String,
    #[serde(flatten)]
    pub value: Value,
    pub default: Option<String>,
}

#[derive(Deserialize)]
pub struct SavedEnumerator {
    pub name: String,
    pub value: i128,
    pub metadata: Metadata,
}

impl SavedModel {
    /// Converts a model through its JSON, so that both sides of a comparison are read alike.
    pub fn of(model: &Model) -> Result<Self, String> {
        Self::parse(&serde_json::to_string(model).map_err(|error| error.to_string())?)
    }

    /// Parses a model. The error says why `json` is not one.
    pub fn parse(json: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let json = json.trim_start_matches('\u{feff}');
        match serde_json::from_str(json).map_err(|error| error.to_string())? {
            Versioned { version: MODEL_VERSION } => {
                serde_json::from_str(json).map_err(|error| error.to_string())
            }
            Versioned { version } => Err(format!("its version is {version}, not {MODEL_VERSION}")),
        }
    }
}

impl SavedTypeDef {
    /// Returns its name without namespaces or enclosing classes.
    pub fn own_name(&self) -> &str {
        self.name.rsplit("::").next().unwrap_or_default()
    }

    pub fn godot_name(&self) -> &str {
        self.metadata.value(keys::GODOT_NAME).unwrap_or(self.own_name())
    }
}

impl SavedFunction {
    pub fn signature(&self) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(|it| it.value.to_string()).collect();
        let constant = if self.receiver == Receiver::Const { " const" } else { "" };
        format!("{}({}){constant}", self.name, parameters.join(", "))
    }

    /// Returns the least number of arguments that it takes.
    pub fn required(&self) -> usize {
        self.parameters.iter().rposition(|it| it.default.is_none()).map_or(0, |last| last + 1)
    }
}

pub fn former_names(metadata: &Metadata) -> impl Iterator<Item = &str> {
    metadata.value(keys::FORMER_NAME).into_iter().flat_map(mirrorc_specifiers::names)
}
