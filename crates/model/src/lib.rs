//! The data model: everything that mirrorc knows about a project, as plain and ordered data.
//!
//! [`Model`] is what `mirrorc model` prints and what every emitter reads. Its JSON comes from Serde
//! and leaves some fields out, so the cache stores the whole model with Borsh instead.

mod adapted;
pub mod broma;
mod function;
mod item;
#[rustfmt::skip]
pub mod keys;
pub mod library;
mod metadata;
mod module;
mod names;
mod overload;
pub mod parsed;
mod property;
mod script_form;
mod signature;
mod spelling;
mod ty;
mod type_def;
mod unmarked;

pub use adapted::{Adapted, AdaptedKind, LuauStack};
pub use function::{
    Accessor, Export, Function, Parameter, Passing, Receiver, Value, VirtualFunction,
};
pub use item::{Item, script_class};
pub use metadata::{
    Flag, HIDDEN_BECAUSE, HOOKED_THROUGH, Metadata, SCRIPT_OUTRANKED, SpecifierKey, Valued,
};
pub use module::{Access, GeneratedBody, Header, Module, OwnCsharp};
pub use names::{CppSpelling, ReflectedName, Symbol};
pub use overload::{Candidate, Overload};
pub use property::{Property, Storage};
pub use script_form::{
    Conversion, Elements, FormParameter, Formula, Length, Returned, ScriptFunction, StandIn,
    script_functions,
};
pub use spelling::Spelling;
pub use ty::{Ownership, Scalar, Type};
pub use type_def::{Base, Enumerator, TypeDef, TypeKind, TypeOrigin, UnmarkedPointers};
pub use unmarked::{Carrier, Unmarked, UnmarkedMember, UnmarkedRole};

use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// The value of [`Model::version`].
pub const MODEL_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Model {
    pub version: u32,
    /// The modules. Dependencies come before the modules that use them.
    pub modules: Vec<Module>,
    /// The reflected types, by module, then header, then line. Each name occurs once, except that
    /// modules which do not depend on one another each list the template instances that they use.
    pub types: Vec<TypeDef>,
    /// The free functions and variables that are marked `SCRIPT_EXPORT`. A variable appears as
    /// functions with an `accessor`, which template packs do not see.
    pub exports: Vec<Export>,
    /// The opaque types that the project has declared a kind for, by their C++ spelling.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub adapted: BTreeMap<String, Adapted>,
    /// An entry for each module that has Broma files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub broma: Vec<broma::BromaLibrary>,
}
