//! Finds how far down its header each enumerator can safely be named, whatever macros a source
//! defines.
//!
//! `GENERATED_BODY()` names the enumerators above it in order to confirm their values. That must
//! never fail for another reason, so any directive that might interfere ends the range.

use mirrorc_diagnostics::line_starts;
use mirrorc_model::parsed::DeclarationInfo;
use mirrorc_scan::{DirectiveKind, ScannedHeader};
use std::cell::OnceCell;

pub struct EnumDirectives<'a> {
    header: &'a ScannedHeader,
    /// The qualified name of the enum.
    spelling: &'a str,
    line_starts: OnceCell<Vec<usize>>,
}

impl<'a> EnumDirectives<'a> {
    pub fn new(header: &'a ScannedHeader, spelling: &'a str) -> Self {
        Self { header, spelling, line_starts: OnceCell::new() }
    }

    /// Returns the first line on which the enumerator may be undeclared, or its name may be a
    /// macro.
    pub fn limit_for(&self, enumerator: &DeclarationInfo) -> u32 {
        if enumerator.span.file != self.header.path {
            return 0;
        }
        let (scan, start) = (&self.header.scan, enumerator.span.start);
        let computed_include = scan.computed_includes.iter().copied().find(|&at| at > start);
        let obstacle = self.first_obstacle(enumerator).into_iter().chain(computed_include).min();
        obstacle.map_or(u32::MAX, |offset| {
            let starts = self.line_starts.get_or_init(|| line_starts(&self.header.text));
            starts.partition_point(|&line| line <= offset) as u32
        })
    }

    fn first_obstacle(&self, enumerator: &DeclarationInfo) -> Option<usize> {
        let is_part_of_name = |name: &str| {
            name == enumerator.name || self.spelling.split("::").any(|part| part == name)
        };
        let mut depth = 0;
        for directive in self.header.scan.unguarded_directives() {
            let is_obstacle = match &directive.kind {
                // An `#undef` above the enum shows that the name is a macro in some sources.
                DirectiveKind::Define { name, .. } | DirectiveKind::Undefine { name } => {
                    is_part_of_name(name)
                }
                _ if directive.range.start < enumerator.span.start => false,
                DirectiveKind::Include(_) | DirectiveKind::MacroStackPragma => true,
                DirectiveKind::If(_) => {
                    depth += 1;
                    false
                }
                DirectiveKind::Else | DirectiveKind::ElseIf(_) => depth == 0,
                DirectiveKind::EndIf => {
                    depth -= 1;
                    depth < 0
                }
                DirectiveKind::PragmaOnce | DirectiveKind::LayoutPragma => false,
            };
            if is_obstacle {
                return Some(directive.range.start);
            }
        }
        None
    }
}
