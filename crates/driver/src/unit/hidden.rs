//! What only a parse can tell of a unit's headers, beyond their outlines.

use super::{Context, outside::Outside, segment::Segment, steps::Steps};
use mirrorc_parse::Entered;
use mirrorc_scan::HeaderId;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Hidden {
    /// The names that each declares in a way that tokens do not show, as through a macro.
    unlisted: FxHashMap<HeaderId, Vec<String>>,
    /// Those in which a declaration that tokens do not explain may be one without a name.
    pub with_nameless: FxHashSet<HeaderId>,
    pub macros: Outside,
}

impl Hidden {
    pub fn new(last: &Segment, steps: &Steps, context: &Context) -> Self {
        let mut hidden = Self { macros: Outside::new(last, steps, context), ..Self::default() };
        for Entered { path, names, .. } in &last.findings.entered {
            let is_odd = names.has_nameless || !names.declared.is_empty();
            if let Some(id) = is_odd.then(|| context.sources.headers.find(path)).flatten() {
                hidden.unlisted.insert(id, names.declared.clone());
                hidden.with_nameless.extend(names.has_nameless.then_some(id));
            }
        }
        hidden
    }

    pub fn unlisted(&self, id: HeaderId) -> impl Iterator<Item = &str> {
        self.unlisted.get(&id).into_iter().flatten().map(String::as_str)
    }
}
