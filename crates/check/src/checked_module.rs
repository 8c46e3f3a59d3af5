//! The result of checking one module. Later modules see nothing else of that module, so a run can
//! take the result from the cache and skip the check.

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
    /// The types, in the order in which they were declared to the checker.
    pub types: Vec<TypeDef>,
    pub exports: Vec<Export>,
    pub adapted: BTreeMap<String, Adapted>,
}

/// The data that later modules and the project-wide checks need besides the model.
#[derive(Default, Serialize, Deserialize)]
pub struct ModuleFacts {
    pub diagnostics: Vec<Diagnostic>,
    pub templates: Vec<MarkedTemplate>,
    /// The classes that contain markers but have no `REFLECT()`.
    pub unmarked_classes: Vec<ParsedClass>,
    pub bodies: Vec<(GeneratedBody, Span)>,
    /// The qualified names of the classes and templates whose members an alias reflects.
    pub aliased: Vec<String>,
}

/// A marked class template, or a marked specialisation of one.
#[derive(Clone, Serialize, Deserialize)]
pub struct MarkedTemplate {
    /// The reflected name.
    pub name: String,
    pub qualified: String,
    pub span: Span,
    pub public: bool,
    pub metadata: Metadata,
}

impl CheckedModule {
    /// Appends the encoded module to `bytes`.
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
