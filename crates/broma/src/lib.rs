//! The second front end. Broma files describe a compiled library: its classes, and the address of
//! each function on each platform.
//!
//! [`parse`] reads a file for all platforms at once. [`build`] lays its classes out for one
//! platform. It returns the types for the model, their stand-ins, and the members that it had to
//! leave out.
//!
//! A *stand-in* is a generated C++ class with the layout of the library's class, whose methods call
//! into the library. A *supplement* is a source of declarations besides the Broma files: the
//! project's `declarations`, a preset or a header of enums.

mod build;
mod mangle;
mod parse;
mod platform;
pub mod preset;
pub mod syntax;

pub use build::{BromaInput, Built, build, is_expected};
pub use parse::{enums_of_header, parse};
pub use platform::{platform_named, platform_of_host, platform_of_triple};

/// The deepest nesting of template arguments, namespaces, platform blocks, parentheses and aliases.
pub const MAX_NESTING: usize = 32;
/// The most bases that a class can have, including indirect ones.
pub const MAX_BASES: usize = 128;
/// The largest size of a class, in bytes.
pub const MAX_CLASS_SIZE: u64 = 1 << 30;
