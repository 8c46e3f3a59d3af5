//! The rules that differ between the engines that host a game library.

use super::HostSurface;
use crate::SkipReason;
use mirrorc_model::{Function, TypeDef, keys};

/// The rules of one kind of host.
pub struct HostRules {
    /// The specifier that messages recommend for marking a class. Each engine accepts those of the
    /// others too.
    pub marked_by: &'static str,
    /// Returns a class's name in the engine, which must be unique.
    pub class_name: fn(&TypeDef) -> &str,
    /// Returns why the engine cannot have a class. `root` is its topmost hosted base, or else the
    /// class itself.
    pub refuses_class: fn(&TypeDef, root: &TypeDef) -> Option<SkipReason>,
    pub refuses_method: fn(&HostSurface, &Function, root: &TypeDef) -> Option<SkipReason>,
    /// Returns the names of the functions that the engine calls by itself, if they are marked.
    pub callbacks: fn(root: &TypeDef) -> Vec<&'static str>,
    /// Returns the signature of the engine's virtual function with this name, in the format that
    /// the host reads.
    pub virtual_signature: fn(name: &str, root: &TypeDef) -> Option<String>,
}

/// The rules of any host that uses the loader directly.
pub const ANY_ENGINE: HostRules = HostRules {
    marked_by: keys::HOSTED.name(),
    class_name: |def| def.name.as_str(),
    refuses_class: |_, _| None,
    refuses_method: |_, _, _| None,
    callbacks: |_| Vec::new(),
    virtual_signature: |_, _| None,
};
