//! Tests of script_classes_csharp.
