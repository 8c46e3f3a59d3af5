//! Decides, for one back end, whether each item of a model is bound or skipped.

use mirrorc_diagnostics::{Diagnostic, LeftOutFunction, Span};
use mirrorc_lower::{Coverage, Culprit, Phrase, Plan, Skip, SkipEffect, SkipReason};
use mirrorc_model::{Accessor, Item, Model};
use std::collections::HashMap;

/// The verdict on each item in one back end.
pub struct Verdicts {
    pub(super) name: &'static str,
    pub(super) verdicts: Vec<AuditVerdict>,
}

impl Verdicts {
    /// `plan` is `None` for C++, which binds everything.
    pub fn new(
        name: &'static str,
        model: &Model,
        plan: Option<&Plan>,
        coverage: &Coverage,
    ) -> Self {
        Self { name, verdicts: Judge { plan, coverage }.verdicts(model) }
    }
}

struct Judge<'a> {
    plan: Option<&'a Plan<'a>>,
    coverage: &'a Coverage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BindingStatus {
    Bound,
    Skipped,
    /// The item has a restriction. It also has a verdict of `Bound`.
    Limited,
}

pub struct AuditVerdict {
    pub name: String,
    pub kind: &'static str,
    pub span: Span,
    pub outcome: BindingStatus,
    pub reason: Phrase,
    pub detail: String,
}

/// A skip that leaves its item out, and the parameter or result that causes it.
type OmittedItem<'a> = (&'a Skip, Option<&'a Culprit>);

impl AuditVerdict {
    /// Returns the verdict on a function that the check has left out of the model.
    pub fn of_warning(warning: &Diagnostic) -> Option<Self> {
        let LeftOutFunction { name, reason } = warning.left_out.as_deref()?;
        Some(Self {
            name: name.clone(),
            kind: "function",
            span: warning.span.clone()?,
            outcome: BindingStatus::Skipped,
            reason: Phrase::quoted(reason),
            detail: String::new(),
        })
    }

    fn bound(item: Item) -> Self {
        let (name, kind, span) = (item.name(), item.kind(), item.span().clone());
        let (reason, detail) = (Phrase::default(), String::new());
        Self { name, kind, span, outcome: BindingStatus::Bound, reason, detail }
    }

    fn skipped(item: Item, reason: &SkipReason, culprit: Option<&Culprit>) -> Self {
        let reason = reason.phrase();
        let detail = match (culprit, reason.names().next()) {
            (Some(culprit), Some(cause)) => format!("{culprit}: {cause}"),
            (Some(culprit), None) => culprit.to_string(),
            (None, _) => String::new(),
        };
        Self { outcome: BindingStatus::Skipped, reason, detail, ..Self::bound(item) }
    }

    fn of_limit(skip: &Skip) -> Self {
        let (kind, name) = match skip.member.as_str() {
            "" => ("type", skip.owner.clone()),
            member => ("function", format!("{}::{member}", skip.owner)),
        };
        let (span, reason) = (skip.span.clone(), skip.message());
        Self { name, kind, span, outcome: BindingStatus::Limited, reason, detail: String::new() }
    }
}

impl Judge<'_> {
    fn verdicts(&self, model: &Model) -> Vec<AuditVerdict> {
        let reference_only = crate::reference_only_modules(model);
        // Unrelated modules each describe the template instances that they use. Only the first
        // counts.
        let firsts: HashMap<_, _> = model.types.iter().rev().map(|def| (&def.name, def)).collect();
        let items = model.items().enumerate().filter(|(_, item)| {
            // A variable counts once, by the function that reads it.
            !reference_only.contains(item.module())
                && item.function().is_none_or(|it| it.accessor != Some(Accessor::Write))
                && item.def().is_none_or(|def| std::ptr::eq(firsts[&def.name], def))
        });
        let (indices, items): (Vec<_>, Vec<_>) = items.unzip();
        let mut left_out = Vec::new();
        let mut limits = Vec::new();
        for skip in &self.coverage.skipped {
            match &skip.effect {
                SkipEffect::LeftOut(_)
                | SkipEffect::LeftOutOfScripts
                | SkipEffect::LeftOutOfModel => {
                    left_out.push((skip, None));
                }
                SkipEffect::LeftOutFor(_, culprit) => left_out.push((skip, Some(culprit))),
                SkipEffect::HeldByReference(_)
                | SkipEffect::LacksBase(..)
                | SkipEffect::NotOverridable(_)
                | SkipEffect::NotHookable => limits.push(AuditVerdict::of_limit(skip)),
                SkipEffect::Doubtful => {}
            }
        }
        let skips = self.assign(&items, &left_out);

        let mut verdicts = Vec::new();
        let mut type_skipped = false;
        for ((item, index), skip) in items.into_iter().zip(indices).zip(skips) {
            let is_member = !matches!(item, Item::Type(_) | Item::Export(_));
            let verdict = if is_member && type_skipped {
                AuditVerdict::skipped(item, &SkipReason::OwnerSkipped { owner: item.owner() }, None)
            } else if let Some(reason) = self.coverage.passed_over(index) {
                AuditVerdict::skipped(item, reason, None)
            } else if let Some((skip, culprit)) = skip {
                AuditVerdict::skipped(item, &skip.reason, culprit)
            } else {
                AuditVerdict::bound(item)
            };
            if !is_member {
                type_skipped = verdict.outcome == BindingStatus::Skipped;
            }
            verdicts.push(verdict);
        }
        verdicts.extend(limits);
        verdicts
    }

    /// Matches each item with its skip, if it has one. A skip's span is that of its item, or of one
    /// of its parameters.
    fn assign<'s>(
        &self,
        items: &[Item],
        skips: &[OmittedItem<'s>],
    ) -> Vec<Option<OmittedItem<'s>>> {
        let mut places: HashMap<&Span, Vec<usize>> = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            let parameters = item.function().into_iter().flat_map(|it| &it.parameters);
            for span in parameters.map(|parameter| &parameter.span).chain([item.span()]) {
                places.entry(span).or_default().push(index);
            }
        }
        let mut assigned = vec![None; items.len()];
        for &(skip, culprit) in skips {
            let is_meant = |index: &&usize| {
                let item = items[**index];
                assigned[**index].is_none()
                    && (matches!(item, Item::Export(_))
                        || (item.member() == skip.member && item.owner() == skip.owner))
            };
            // The overloads of a third-party type all have the span of the list that names them.
            let meant = places.get(&skip.span).into_iter().flatten().filter(is_meant);
            if let Some(&index) = meant.max_by_key(|&&index| !self.is_planned(items[index])) {
                assigned[index] = Some((skip, culprit));
            }
        }
        assigned
    }

    fn is_planned(&self, item: Item) -> bool {
        let class = self.plan.zip(item.def()).and_then(|(plan, def)| plan.class(&def.name));
        class.zip(item.function()).is_none_or(|(class, function)| {
            let mut methods = class.methods.iter().chain(&class.constructors);
            methods.any(|method| function.with_forms().any(|it| std::ptr::eq(method.function, it)))
        })
    }
}
