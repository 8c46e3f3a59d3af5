//! Tests of entities_luau.
