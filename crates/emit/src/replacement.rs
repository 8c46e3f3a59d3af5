//! A template pack's replacement for the built-in `GENERATED_BODY()`.

use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub struct CppReplacement {
    /// The pack's part of each generated header, by stem.
    pub headers: BTreeMap<String, OwnHeader>,
    /// It is true if mirrorc's tables are generated beside the pack's code, because bindings need
    /// them.
    pub tables: bool,
}

/// The pack's part of one `Foo.generated.h`.
#[derive(Debug, Default)]
pub struct OwnHeader {
    /// The text before the bodies, for each module that has a header of this stem.
    pub preambles: Vec<(String, String)>,
    /// The lines of each body's macro, by the line that the body is on.
    pub bodies: BTreeMap<u32, Vec<String>>,
}
