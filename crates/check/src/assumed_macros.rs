//! Warns of markers that depend on a macro whose value mirrorc had to assume.

use crate::module::Checker;
use mirrorc_diagnostics::Code;
use mirrorc_scan::{DirectiveKind, MarkerKind, ScannedHeader};
use std::ops::Range;

impl Checker<'_, '_> {
    pub fn check_assumed_macro(&mut self) {
        let Some(name) = self.module.assumed_macro else { return };
        let headers = self.input.headers;
        for id in self.module.headers.iter().filter_map(|path| headers.find(path)) {
            let header = &headers[id];
            for block in blocks_that_test(header, name) {
                let markers = header.scan.markers.iter();
                let mut inside = markers.filter(|it| block.contains(&it.range.start));
                let Some(marker) = inside.find(|it| it.kind != MarkerKind::GeneratedBody) else {
                    continue;
                };
                let message = format!(
                    "this `{}()` depends on `{name}`, but every platform compiles the code that is \
                     generated with `{name}=1`",
                    marker.kind
                );
                let help = "move it out of the `#if`; `EditorOnly` marks a property that only the \
                            editor needs";
                self.report(Code::AssumedMacro, &header.span(marker.range.clone()), message, help);
            }
        }
    }
}

/// Returns the range from each condition that names the macro to its `#endif`.
fn blocks_that_test(header: &ScannedHeader, name: &str) -> Vec<Range<usize>> {
    let names_it = |condition: &str| {
        condition.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
    };
    let mut blocks = Vec::new();
    // This has an entry for each open `#if`: the offset at which it began to depend on the macro.
    let mut open: Vec<Option<usize>> = Vec::new();
    for directive in &header.scan.directives {
        let here = directive.range.start;
        match (&directive.kind, open.last_mut()) {
            (DirectiveKind::If(condition), _) => open.push(names_it(condition).then_some(here)),
            (DirectiveKind::ElseIf(condition), Some(start @ None)) if names_it(condition) => {
                *start = Some(here);
            }
            (DirectiveKind::EndIf, _) => blocks.extend(open.pop().flatten().map(|it| it..here)),
            _ => {}
        }
    }
    blocks
}
