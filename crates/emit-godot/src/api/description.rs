//! The parts of Godot's `extension_api.json` that typed calls need.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct GodotApi {
    pub header: ApiVersion,
    pub classes: Vec<ApiClass>,
    #[serde(default)]
    pub global_enums: Vec<ApiEnum>,
    #[serde(default)]
    pub singletons: Vec<Singleton>,
}

#[derive(Deserialize)]
pub struct ApiVersion {
    pub version_full_name: String,
    pub precision: Option<String>,
}

#[derive(Deserialize)]
pub struct Singleton {
    pub name: String,
}

#[derive(Deserialize)]
pub struct ApiClass {
    pub name: String,
    pub inherits: Option<String>,
    pub is_refcounted: bool,
    pub is_instantiable: bool,
    #[serde(default)]
    pub constants: Vec<Constant>,
    #[serde(default)]
    pub enums: Vec<ApiEnum>,
    #[serde(default)]
    pub methods: Vec<ApiMethod>,
    #[serde(default)]
    pub signals: Vec<Signal>,
}

#[derive(Deserialize)]
pub struct ApiEnum {
    pub name: String,
    pub values: Vec<Constant>,
}

#[derive(Deserialize)]
pub struct Constant {
    pub name: String,
    pub value: i64,
}

#[derive(Deserialize)]
pub struct ApiMethod {
    pub name: String,
    #[serde(default)]
    pub hash: u32,
    #[serde(default)]
    pub is_static: bool,
    #[serde(default)]
    pub is_vararg: bool,
    #[serde(default)]
    pub is_virtual: bool,
    pub return_value: Option<ApiValue>,
    #[serde(default)]
    pub arguments: Vec<ApiValue>,
}

#[derive(Deserialize)]
pub struct Signal {
    pub name: String,
    #[serde(default)]
    pub arguments: Vec<ApiValue>,
}

/// A parameter, or a result, which has no name.
#[derive(Deserialize)]
pub struct ApiValue {
    #[serde(default)]
    pub name: String,
    pub r#type: String,
    /// The width of a number, such as `int32`.
    pub meta: Option<String>,
    pub default_value: Option<String>,
}

impl GodotApi {
    pub fn class(&self, name: &str) -> Option<&ApiClass> {
        self.classes.iter().find(|class| class.name == name)
    }
}

impl ApiClass {
    /// The names that generated code spells out.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let enums = self.enums.iter().flat_map(ApiEnum::names);
        let methods = self.methods.iter().map(|it| &it.name);
        let signals = self.signals.iter().map(|it| &it.name);
        let constants = self.constants.iter().map(|it| &it.name);
        [&self.name].into_iter().chain(enums).chain(methods).chain(signals).chain(constants)
    }
}

impl ApiEnum {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(self.values.iter().map(|it| &it.name))
    }
}

impl ApiMethod {
    pub fn values(&self) -> impl Iterator<Item = &ApiValue> {
        self.arguments.iter().chain(&self.return_value)
    }
}
