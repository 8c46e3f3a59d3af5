//! The specifiers of a declaration, and the typed keys through which code reads them.

use crate::keys;
use borsh::{BorshDeserialize, BorshSerialize};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

/// The name of a built-in specifier, from [`keys`]. `Form` is [`Flag`] or [`Valued`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecifierKey<Form>(&'static str, PhantomData<Form>);

/// The form of a specifier that has no value, such as `ReadOnly`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {}

/// The form of a specifier that may have a value, such as `Category = "Combat"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Valued {}

/// The reason why the project's policy set `ScriptHidden`. It is empty if the author wrote the
/// flag.
pub const HIDDEN_BECAUSE: SpecifierKey<Valued> = SpecifierKey::new(keys::SCRIPT_HIDDEN.name());

/// The mechanism by which a `Hookable` function is hooked. It is empty if the author wrote the
/// flag.
pub const HOOKED_THROUGH: SpecifierKey<Valued> = SpecifierKey::new(keys::HOOKABLE.name());

/// The number of overloads that the project's policy ranks above this one.
pub const SCRIPT_OUTRANKED: SpecifierKey<Valued> = SpecifierKey::new("ScriptOutranked");

impl<Form> SpecifierKey<Form> {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }

    pub const fn name(self) -> &'static str {
        self.0
    }
}

impl<Form> fmt::Display for SpecifierKey<Form> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0)
    }
}

/// Specifiers by name. A flag has the empty string as its value.
///
/// ```
/// use mirrorc_model::{Metadata, keys};
///
/// let mut metadata = Metadata::default();
/// metadata.set(keys::CATEGORY, "Combat");
/// assert_eq!(metadata.value(keys::CATEGORY), Some("Combat"));
/// assert!(!metadata.has(keys::READ_ONLY));
/// ```
///
/// Asking for the value of a flag does not compile:
///
/// ```compile_fail,E0308
/// mirrorc_model::Metadata::default().value(mirrorc_model::keys::READ_ONLY);
/// ```
#[derive(
    Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
#[serde(transparent)]
pub struct Metadata(BTreeMap<String, String>);

impl Metadata {
    pub fn has<Form>(&self, key: SpecifierKey<Form>) -> bool {
        self.0.contains_key(key.name())
    }

    pub fn value(&self, key: SpecifierKey<Valued>) -> Option<&str> {
        self.named(key.name())
    }

    /// Returns the value of a specifier whose name is known only at run time, such as one that the
    /// project declares.
    pub fn named(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub fn set_flag(&mut self, key: SpecifierKey<Flag>) {
        self.set_named(key.name(), "");
    }

    pub fn set(&mut self, key: SpecifierKey<Valued>, value: impl Into<String>) {
        self.set_named(key.name(), value);
    }

    pub fn set_named(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    /// Adds each specifier of `other` that this does not have.
    pub fn inherit(&mut self, other: &Self) {
        for (name, value) in &other.0 {
            self.0.entry(name.clone()).or_insert_with(|| value.clone());
        }
    }

    pub fn remove<Form>(&mut self, key: SpecifierKey<Form>) {
        self.0.remove(key.name());
    }

    /// Keeps the specifiers whose names `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|name, _| keep(name));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns each name with its value, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// The schema describes the JSON, which is a plain map.
impl JsonSchema for Metadata {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Metadata".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        BTreeMap::<String, String>::json_schema(generator)
    }
}
