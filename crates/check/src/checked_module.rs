//! What the check of one module gives. Later modules see nothing else of it, so a run can take it
//! from the cache in place of that check.

use borsh::{BorshDeserialize, BorshSerialize};
use mirrorc_diagnostics::{Diagnostic, Span};
use mirrorc_model::parsed::ParsedClass;
use mirrorc_model::{Adapted, Export, GeneratedBody, Metadata, Module, TypeDef};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub struct CheckedModule {
    pub(crate) part: ModelPart,
    pub(crate) facts: ModuleFacts,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct ModelPart {
    pub module: Module,
    /// In the order in which they became known.
    pub types: Vec<TypeDef>,
    pub exports: Vec<Export>,
    pub adapted: BTreeMap<String, Adapted>,
}

/// What later modules, and the checks of the whole project, need besides the model.
#[derive(Default, Serialize, Deserialize)]
pub struct ModuleFacts {
    pub diagnostics: Vec<Diagnostic>,
    pub templates: Vec<MarkedTemplate>,
    /// Those that have no `REFLECT()`.
    pub unmarked_classes: Vec<ParsedClass>,
    pub bodies: Vec<(GeneratedBody, Span)>,
    /// Classes and templates, by qualified name, whose members an alias reflects.
    pub aliased: Vec<String>,
}

/// A marked class template, or a marked specialisation of one.
#[derive(Clone, Serialize, Deserialize)]
pub struct MarkedTemplate {
    /// As it is reflected.
    pub name: String,
    pub qualified: String,
    pub span: Span,
    pub public: bool,
    pub metadata: Metadata,
}

impl CheckedModule {
    /// Appends it to `bytes`.
    pub fn encode_after(&self, bytes: Vec<u8>) -> Option<Vec<u8>> {
        let mut bytes = postcard::to_extend(&self.facts, bytes).ok()?;
        self.part.serialize(&mut bytes).ok()?;
        Some(bytes)
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (facts, rest) = postcard::take_from_bytes(bytes).ok()?;
        Some(Self { part: borsh::from_slice(rest).ok()?, facts })
    }
}
