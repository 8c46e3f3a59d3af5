//! What differs between the engines that host a game library.

use super::HostSurface;
use crate::SkipReason;
use mirrorc_model::{Function, TypeDef, keys};

/// The rules of one kind of host.
pub struct HostRules {
    /// The specifier that messages advise. Each engine takes every other's too.
    pub marked_by: &'static str,
    /// What it calls a class. No two may share that.
    pub class_name: fn(&TypeDef) -> &str,
    /// Why it cannot have a class, given the topmost of its bases that it has, or else itself.
    pub refuses_class: fn(&TypeDef, root: &TypeDef) -> Option<SkipReason>,
    pub refuses_method: fn(&HostSurface, &Function, root: &TypeDef) -> Option<SkipReason>,
    /// The functions that it calls by itself, if they are marked.
    pub callbacks: fn(root: &TypeDef) -> Vec<&'static str>,
    /// The signature of the engine's virtual function with this name, as the host reads it.
    pub virtual_signature: fn(name: &str, root: &TypeDef) -> Option<String>,
}

/// Any host that uses the loader directly.
pub const ANY_ENGINE: HostRules = HostRules {
    marked_by: keys::HOSTED.name(),
    class_name: |def| def.name.as_str(),
    refuses_class: |_, _| None,
    refuses_method: |_, _, _| None,
    callbacks: |_| Vec::new(),
    virtual_signature: |_, _| None,
};
