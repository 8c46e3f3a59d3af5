//! Tests of entities_csharp.
