//! What differs between the engines that host a game library.

use crate::SkipReason;
use mirrorc_model::{Function, TypeDef, keys};

/// The rules of one kind of host.
pub struct Engine {
    /// The specifier that messages advise. Each engine takes every other's too.
    pub marked_by: &'static str,
    /// What it calls a class. No two may share that.
    pub class_name: fn(&TypeDef) -> &str,
    /// Why it cannot have a class, given the topmost of its bases that it has, or else itself.
    pub refuses_class: fn(&TypeDef, root: &TypeDef) -> Option<SkipReason>,
    pub refuses_method: fn(&Function, root: &TypeDef) -> Option<SkipReason>,
    /// The functions that it calls by itself, if they are marked.
    pub callbacks: &'static [&'static str],
}

/// Any host that uses the loader directly.
pub const ANY_ENGINE: Engine = Engine {
    marked_by: keys::HOSTED.name(),
    class_name: |def| def.name.as_str(),
    refuses_class: |_, _| None,
    refuses_method: |_, _| None,
    callbacks: &[],
};
