//! The profiles, which decide whether generated code has editor metadata.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Profile {
    /// Everything is kept.
    #[default]
    Editor,
    /// Doc comments and the specifiers that only an editor reads are left out.
    Shipping,
}

impl std::str::FromStr for Profile {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(name))
    }
}

/// Settings of the `shipping` profile.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Shipping {
    /// Editor specifiers that the profile must keep because the game reads them, such as
    /// `ClampMin`.
    pub keep: Vec<crate::Spanned<String>>,
}
