use super::{ChainLink, IncludeReport, IncludedFile};
use mirrorc_diagnostics::counted;
use std::cmp::Reverse;
use std::fmt;

impl fmt::Display for ChainLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{} includes {}", self.file, self.line, self.includes)
    }
}

impl IncludeReport {
    /// Renders the report for a terminal. The ranking has at most `top` rows.
    pub fn table(&self, top: usize) -> String {
        let named =
            self.headers.iter().filter(|node| node.module.is_some() || node.included_by > 0);
        let mut ranked: Vec<_> = named.collect();
        ranked.sort_by_key(|node| (Reverse(node.fan_in * node.weight.lines), &node.path));
        let candidates: Vec<_> = ranked.iter().copied().filter(|node| node.candidate).collect();
        let shown = top.min(ranked.len());
        let mut text = format!(
            "The costliest {shown} of {}, by fan-in times weight:\n{}",
            counted(ranked.len(), "header"),
            rows(&ranked[..shown]),
        );
        let rule = format!("a fan-in of {}% or more", self.threshold);
        text += &match candidates.is_empty() {
            true => format!("\nNo candidate for the precompiled header: none has {rule}.\n"),
            false => {
                format!("\nCandidates for the precompiled header ({rule}):\n{}", rows(&candidates))
            }
        };
        if self.cycles.is_empty() {
            text += "\nNo cycles.\n";
        }
        for cycle in &self.cycles {
            text += "\nCycle:\n";
            text.extend(cycle.iter().map(|link| format!("  {link}\n")));
        }
        if !self.missing.is_empty() {
            text += "\nNot found, and so not weighed:\n";
            text.extend(self.missing.iter().map(|missing| {
                let path = &self.headers[missing.from].path;
                format!("  {path}:{} includes {}\n", missing.line, missing.written)
            }));
        }
        text
    }
}

fn rows(nodes: &[&IncludedFile]) -> String {
    let rows = nodes.iter().map(|node| {
        let IncludedFile { fan_in, included_by, size, weight, .. } = node;
        // Rounding up could show the threshold beside a header that misses it.
        let percent = node.fan_in_percent.floor();
        format!(
            "{fan_in:6} {percent:3}% {included_by:7} {:10} {:13} {:6}  {}\n",
            size.lines,
            weight.lines,
            weight.files,
            node.label()
        )
    });
    "     fan-in  direct  own lines  weight lines  files  header\n".to_owned()
        + &rows.collect::<String>()
}
