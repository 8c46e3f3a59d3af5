//! Tests of script_classes_luau.
