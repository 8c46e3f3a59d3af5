//! What became of each item of a model in one back end.

use mirrorc_diagnostics::{Diagnostic, Span};
use mirrorc_lower::{Coverage, Plan, Skip};
use mirrorc_model::{HIDDEN_BECAUSE, Item, Metadata, Model, keys};
use std::collections::{HashMap, HashSet};

/// What became of each item in one back end.
pub struct Verdicts {
    pub(super) name: &'static str,
    pub(super) verdicts: Vec<Verdict>,
}

impl Verdicts {
    /// `plan` is `None` for C++, which has everything.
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
pub enum Outcome {
    Bound,
    Skipped,
    /// Said of an item beside `Bound`.
    Limited,
}

pub struct Verdict {
    pub name: String,
    pub kind: &'static str,
    pub span: Span,
    pub outcome: Outcome,
    /// What varies between items with one reason stands in backquotes.
    pub reason: String,
    pub detail: String,
}

const LEFT_OUT: &str = "is left out";

impl Verdict {
    /// Of a function that the check has left out of the model.
    pub fn of_warning(warning: &Diagnostic) -> Option<Self> {
        let (name, reason) = warning.message.split_once(&format!("` {LEFT_OUT}: "))?;
        Some(Self {
            name: name.trim_start_matches('`').to_owned(),
            kind: "function",
            span: warning.span.clone()?,
            outcome: Outcome::Skipped,
            reason: reason.to_owned(),
            detail: String::new(),
        })
    }

    fn of_item(item: Item, reason: Option<String>, detail: String) -> Self {
        let outcome = if reason.is_some() { Outcome::Skipped } else { Outcome::Bound };
        let (name, kind, span) = (item.name(), item.kind(), item.span().clone());
        Self { name, kind, span, outcome, reason: reason.unwrap_or_default(), detail }
    }

    fn of_limit(skip: &Skip) -> Self {
        let (kind, name) = match skip.member.as_str() {
            "" => ("type", skip.owner.clone()),
            member => ("function", format!("{}::{member}", skip.owner)),
        };
        let (span, reason) = (skip.span.clone(), skip.message.clone());
        Self { name, kind, span, outcome: Outcome::Limited, reason, detail: String::new() }
    }
}

impl Judge<'_> {
    fn verdicts(&self, model: &Model) -> Vec<Verdict> {
        let borrowed = model.modules.iter().filter(|module| module.reference_only);
        let borrowed: HashSet<_> = borrowed.map(|module| module.name.as_str()).collect();
        // Modules that do not know one another each describe the template instances that they use.
        let firsts: HashMap<_, _> = model.types.iter().rev().map(|def| (&def.name, def)).collect();
        let items = model.items().enumerate().filter(|(_, item)| {
            !borrowed.contains(item.module())
                && item.def().is_none_or(|def| std::ptr::eq(firsts[&def.name], def))
        });
        let (indices, items): (Vec<_>, Vec<_>) = items.unzip();
        let (left_out, limits): (Vec<_>, Vec<_>) =
            self.coverage.skipped.iter().partition(|skip| skip.message.starts_with(LEFT_OUT));
        let skips = self.assign(&items, &left_out);

        let mut verdicts = Vec::new();
        let mut type_skipped = false;
        for ((item, index), skip) in items.into_iter().zip(indices).zip(skips) {
            let is_member = !matches!(item, Item::Type(_) | Item::Export(_));
            let (reason, detail) = match (self.why_hidden(item, index), skip) {
                _ if is_member && type_skipped => {
                    (Some(format!("its type `{}` is skipped", item.owner())), String::new())
                }
                (None, Some(skip)) => {
                    let (head, reason) =
                        skip.message.split_once(": ").unwrap_or(("", &skip.message));
                    let role = head.split_once("because of ").map(|it| it.1).unwrap_or_default();
                    let cause = reason.split('`').nth(1).filter(|_| !role.is_empty());
                    let detail = cause.map_or(role.to_owned(), |cause| format!("{role}: {cause}"));
                    (Some(reason.to_owned()), detail)
                }
                (hidden, _) => (hidden, String::new()),
            };
            type_skipped = if is_member { type_skipped } else { reason.is_some() };
            verdicts.push(Verdict::of_item(item, reason, detail));
        }
        verdicts.extend(limits.into_iter().map(Verdict::of_limit));
        verdicts
    }

    fn why_hidden(&self, item: Item, index: usize) -> Option<String> {
        let hidden_by = self.plan?.types.language.hidden_by;
        let specifier = |metadata: &Metadata| match metadata.value(HIDDEN_BECAUSE) {
            Some(reason) if !reason.is_empty() => Some(reason.to_owned()),
            Some(_) => Some(format!("hidden by {}", keys::SCRIPT_HIDDEN)),
            None => metadata.has(hidden_by).then(|| format!("hidden by {hidden_by}")),
        };
        let private = matches!(item, Item::Type(def) if !def.public);
        let other = private.then_some("private to its class").or(self.coverage.passed_over[index]);
        specifier(item.metadata()).or(other.map(str::to_owned))
    }

    /// The skip of each item. One points at its item, or at a parameter of it.
    fn assign<'s>(&self, items: &[Item], skips: &[&'s Skip]) -> Vec<Option<&'s Skip>> {
        let mut places: HashMap<&Span, Vec<usize>> = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            let parameters = item.function().into_iter().flat_map(|it| &it.parameters);
            for span in parameters.map(|parameter| &parameter.span).chain([item.span()]) {
                places.entry(span).or_default().push(index);
            }
        }
        let mut assigned = vec![None; items.len()];
        for &skip in skips {
            let is_meant = |index: &&usize| {
                let item = items[**index];
                assigned[**index].is_none()
                    && (matches!(item, Item::Export(_))
                        || (item.member() == skip.member && item.owner() == skip.owner))
            };
            // The overloads of a third-party type all have the place of the list that names them.
            let meant = places.get(&skip.span).into_iter().flatten().filter(is_meant);
            if let Some(&index) = meant.max_by_key(|&&index| !self.is_planned(items[index])) {
                assigned[index] = Some(skip);
            }
        }
        assigned
    }

    fn is_planned(&self, item: Item) -> bool {
        let class = self.plan.zip(item.def()).and_then(|(plan, def)| plan.class(&def.name));
        class.zip(item.function()).is_none_or(|(class, function)| {
            let mut methods = class.methods.iter().chain(&class.constructors);
            methods.any(|method| std::ptr::eq(method.function, function))
        })
    }
}
