//! The second front end. Broma files describe a compiled library: its classes, and the address of
//! each function on each platform.
//!
//! [`parse`] reads a file for all platforms at once. [`build`] lays its classes out for one, and
//! gives types for the model, the stand-ins that C++ needs for them, and what it had to leave out.

mod build;
mod mangle;
mod parse;
mod platform;
pub mod preset;
pub mod syntax;

pub use build::{BromaInput, Built, build, is_expected};
pub use parse::{enums_of_header, parse};
pub use platform::{platform_named, platform_of_host, platform_of_triple};

/// Of template arguments, namespaces, platform blocks, parentheses and aliases.
pub const MAX_NESTING: usize = 32;
/// Of one class, counting the bases of its bases.
pub const MAX_BASES: usize = 128;
/// Of a class, in bytes.
pub const MAX_CLASS_SIZE: u64 = 1 << 30;
