//! What a template pack puts in place of the built-in `GENERATED_BODY()`.

use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub struct CppReplacement {
    /// By stem.
    pub headers: BTreeMap<String, OwnHeader>,
    /// mirrorc's tables are generated beside the pack's code, since bindings stand on them.
    pub tables: bool,
}

/// The pack's part of one `Foo.generated.h`.
#[derive(Debug, Default)]
pub struct OwnHeader {
    /// What stands before the bodies, for each module that has a header of this stem.
    pub preambles: Vec<(String, String)>,
    /// The lines of each body's macro, by the line that the body is on.
    pub bodies: BTreeMap<u32, Vec<String>>,
}
