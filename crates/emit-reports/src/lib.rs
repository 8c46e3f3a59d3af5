//! Reports for people and for scripts.

mod includes;

pub use includes::{Directive, IncludeReport, Link, Missing, Node, Size};
