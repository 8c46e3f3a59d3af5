//! The audit, which counts the items that each back end binds, and groups the skipped ones by
//! reason.

mod broma;
mod libraries;
mod verdicts;

pub use verdicts::Verdicts;

use crate::document::{Document, Printable};
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_model::Model;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use verdicts::{AuditVerdict, BindingStatus};

#[derive(Serialize)]
pub struct Audit {
    pub back_ends: Vec<BackendAudit>,
}

#[derive(Serialize)]
pub struct BackendAudit {
    /// The back end's name in `emit`.
    pub name: &'static str,
    pub types: Tally,
    pub properties: Tally,
    /// This includes constructors and free functions.
    pub functions: Tally,
    pub enumerators: Tally,
    pub skipped: Vec<ReasonGroup>,
    /// The items that are bound with restrictions.
    pub limited: Vec<ReasonGroup>,
    pub bound: Vec<String>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub bound: usize,
    pub skipped: usize,
}

#[derive(Serialize)]
pub struct ReasonGroup {
    pub reason: String,
    pub count: usize,
    /// The names that the `...` in the reason stands for, with the most frequent first.
    pub causes: Vec<Cause>,
    pub samples: Vec<Sample>,
}

#[derive(Serialize)]
pub struct Cause {
    pub name: String,
    pub count: usize,
}

#[derive(Serialize)]
pub struct Sample {
    pub name: String,
    pub kind: &'static str,
    pub file: String,
    pub line: usize,
    pub detail: String,
}

/// Converts a span to the path and the line that a report shows.
pub type Locate<'a> = &'a mut dyn FnMut(&Span) -> (String, usize);

impl Audit {
    /// `warnings` are those of the check. They name the marked functions that are not in the model.
    pub fn new(
        model: &Model,
        back_ends: Vec<Verdicts>,
        warnings: &[Diagnostic],
        samples: usize,
        locate: Locate,
    ) -> Self {
        let warnings = || warnings.iter().filter(|it| it.code == Code::NotBindable);
        let back_ends = back_ends.into_iter().map(|Verdicts { name, mut verdicts }| {
            verdicts.extend(warnings().filter_map(AuditVerdict::of_warning));
            verdicts.extend(broma::verdicts(model));
            verdicts.extend(libraries::verdicts(model));
            let tally = |kinds: &[&str]| {
                let own = verdicts.iter().filter(|it| kinds.contains(&it.kind));
                let count = |outcome| own.clone().filter(|it| it.outcome == outcome).count();
                Tally { bound: count(BindingStatus::Bound), skipped: count(BindingStatus::Skipped) }
            };
            let with = |outcome| verdicts.iter().filter(move |it| it.outcome == outcome);
            BackendAudit {
                name,
                types: tally(&["type"]),
                properties: tally(&["property"]),
                functions: tally(&["function", "constructor"]),
                enumerators: tally(&["enumerator"]),
                skipped: groups(with(BindingStatus::Skipped), samples, locate),
                limited: groups(with(BindingStatus::Limited), samples, locate),
                bound: with(BindingStatus::Bound).map(|it| it.name.clone()).collect(),
            }
        });
        Self { back_ends: back_ends.collect() }
    }
}

fn groups<'a>(
    verdicts: impl Iterator<Item = &'a AuditVerdict>,
    samples: usize,
    locate: Locate,
) -> Vec<ReasonGroup> {
    let mut by_reason: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for verdict in verdicts {
        by_reason.entry(verdict.reason.without_names()).or_default().push(verdict);
    }
    let groups = by_reason.into_iter().map(|(general, members)| {
        let mut counts: BTreeMap<_, usize> = BTreeMap::new();
        for verdict in &members {
            let names: Vec<_> = verdict.reason.names().collect();
            *counts.entry(names.join(", ")).or_default() += 1;
        }
        // If all members have the same cause, the heading names it.
        let is_uniform = counts.len() == 1;
        let causes = counts.into_iter().filter(|_| !is_uniform);
        let mut causes: Vec<_> = causes.map(|(name, count)| Cause { name, count }).collect();
        causes.sort_by_key(|cause| Reverse(cause.count));
        let samples = members.iter().take(samples).map(|verdict| {
            let (file, line) = locate(&verdict.span);
            let AuditVerdict { name, kind, detail, .. } = verdict;
            Sample { name: name.clone(), kind, file, line, detail: detail.clone() }
        });
        let reason = if is_uniform { members[0].reason.to_string() } else { general };
        ReasonGroup { reason, count: members.len(), causes, samples: samples.collect() }
    });
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|group| Reverse(group.count));
    groups
}

impl Printable for Audit {
    const NAME: &str = "audit";

    fn document(&self) -> Document {
        let mut out = Document::default();
        out.heading(1, "Audit");
        let rows = self.back_ends.iter().map(|it| {
            let tallies = [it.types, it.properties, it.functions, it.enumerators];
            let cells = tallies.map(|it| format!("{} of {}", it.bound, it.bound + it.skipped));
            [it.name.to_owned()].into_iter().chain(cells).collect()
        });
        out.table(&["Bound by", "Types", "Properties", "Functions", "Enumerators"], rows);
        for back_end in &self.back_ends {
            for (verb, groups) in [("Skipped", &back_end.skipped), ("Limited", &back_end.limited)] {
                if !groups.is_empty() {
                    out.heading(2, format!("{verb} by {}", back_end.name));
                }
                groups.iter().for_each(|group| group.add_to(&mut out));
            }
        }
        out
    }
}

impl ReasonGroup {
    fn add_to(&self, out: &mut Document) {
        const MAX_CAUSES: usize = 10;
        out.heading(3, format!("{} ({})", self.reason.replace('`', ""), self.count));
        let causes = self.causes.iter().take(MAX_CAUSES);
        out.table(
            &["Count", "Cause"],
            causes.map(|it| vec![it.count.to_string(), it.name.clone()]),
        );
        let rows = self.samples.iter().map(|it| {
            vec![it.name.clone(), format!("{}:{}", it.file, it.line), it.detail.replace('`', "")]
        });
        out.table(&["Name", "Place", "Detail"], rows);
        if (1..self.count).contains(&self.samples.len()) {
            out.paragraph(format!("  and {} more", self.count - self.samples.len()));
        }
    }
}
