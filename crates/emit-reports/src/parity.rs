//! The parity report, which lists the members, sizes and offsets that differ between targets.

use crate::document::{Document, Printable};
use mirrorc_diagnostics::counted;
use mirrorc_model::{Item, Model, Receiver, Storage, keys};
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
pub struct Parity {
    pub targets: Vec<TargetCounts>,
    /// The counts of the items that every target has, even if they differ.
    pub common: ParityCounts,
    /// The items that some target lacks. The members of a missing type are not listed.
    pub missing: Vec<MissingItem>,
    pub different: Vec<AspectDifference>,
}

#[derive(Serialize)]
pub struct TargetCounts {
    pub name: String,
    #[serde(flatten)]
    pub counts: ParityCounts,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct ParityCounts {
    pub types: usize,
    pub properties: usize,
    /// This includes constructors and free functions.
    pub functions: usize,
    pub enumerators: usize,
}

#[derive(Serialize)]
pub struct MissingItem {
    pub name: String,
    pub kind: &'static str,
    pub present_in: Vec<String>,
    pub missing_in: Vec<String>,
}

#[derive(Serialize)]
pub struct AspectDifference {
    pub name: String,
    pub kind: &'static str,
    pub aspect: &'static str,
    /// One value for each target, or `None` where the target lacks the item.
    pub values: Vec<Option<String>>,
}

impl ParityCounts {
    fn add(&mut self, item: Item) {
        *match item {
            Item::Type(_) => &mut self.types,
            Item::Property(..) => &mut self.properties,
            Item::Function(..) | Item::Constructor(..) | Item::Export(_) => &mut self.functions,
            Item::Enumerator(..) => &mut self.enumerators,
        } += 1;
    }

    fn row(self, name: &str) -> Vec<String> {
        let counts = [self.types, self.properties, self.functions, self.enumerators];
        [name.to_owned()].into_iter().chain(counts.map(|count| count.to_string())).collect()
    }
}

/// Returns the aspects to compare. Items of one kind have the same aspects, in the same order.
fn aspects(item: Item) -> Vec<(&'static str, String)> {
    let mut aspects = match item {
        Item::Type(def) => {
            let bases: Vec<_> = def.bases.iter().map(|base| base.name.as_str()).collect();
            vec![
                ("size", def.size.to_string()),
                ("align", def.align.to_string()),
                ("bases", bases.join(", ")),
                ("underlying", def.underlying.map(|it| it.to_string()).unwrap_or_default()),
            ]
        }
        Item::Property(_, property) => {
            let offset = match property.storage {
                Storage::BitField { first_bit, bits } => {
                    format!("{}, bits {first_bit}..{}", property.offset, first_bit + bits)
                }
                _ => property.offset.to_string(),
            };
            let constant = if property.is_const { "const " } else { "" };
            vec![("offset", offset), ("type", format!("{constant}{}", property.ty))]
        }
        Item::Enumerator(_, enumerator) => vec![("value", enumerator.value.to_string())],
        Item::Function(..) | Item::Constructor(..) | Item::Export(_) => Vec::new(),
    };
    aspects.extend(item.function().map(|function| {
        let result = function.result.as_ref().map_or("void".to_owned(), ToString::to_string);
        let prefix = match function.receiver {
            Receiver::None if matches!(item, Item::Function(..)) => "static ",
            _ if function.is_virtual => "virtual ",
            _ => "",
        };
        ("signature", format!("{prefix}{result} {function}"))
    }));
    aspects.extend(item.function().map(|it| ("required arguments", it.required().to_string())));
    let specifiers = item.metadata().iter().filter(|(key, _)| *key != keys::TOOL_TIP.name());
    let specifiers = specifiers.map(|(key, value)| match value {
        "" => key.to_owned(),
        _ => format!("{key} = {value}"),
    });
    aspects.push(("specifiers", specifiers.collect::<Vec<_>>().join(", ")));
    aspects
}

impl Parity {
    pub fn new(targets: &[(&str, &Model)]) -> Self {
        // The rows are in the order of first appearance, so that a type's members remain together.
        let mut rows: Vec<Vec<Option<Item>>> = Vec::new();
        let mut positions = HashMap::new();
        for (column, (_, model)) in targets.iter().enumerate() {
            let reference_only = crate::reference_only_modules(model);
            for item in model.items().filter(|item| !reference_only.contains(item.module())) {
                let row = *positions.entry((item.kind(), item.identity())).or_insert(rows.len());
                rows.resize(rows.len().max(row + 1), vec![None; targets.len()]);
                rows[row][column].get_or_insert(item);
            }
        }

        let counts = targets.iter().map(|&(name, _)| (name.to_owned(), ParityCounts::default()));
        let counts = counts.map(|(name, counts)| TargetCounts { name, counts }).collect();
        let (missing, different) = Default::default();
        let mut parity =
            Self { targets: counts, common: ParityCounts::default(), missing, different };
        for row in &rows {
            let Some(&item) = row.iter().flatten().next() else { continue };
            let owner = positions.get(&("type", item.owner())).map(|&owner| &rows[owner]);
            let with_its_type = !matches!(item, Item::Type(_) | Item::Export(_))
                && owner
                    .is_some_and(|it| it.iter().zip(row).all(|(a, b)| a.is_some() == b.is_some()));
            parity.add(item, row, with_its_type);
        }
        parity
    }

    fn add(&mut self, item: Item, row: &[Option<Item>], with_its_type: bool) {
        let (mut present_in, mut missing_in) = (Vec::new(), Vec::new());
        for (target, own) in self.targets.iter_mut().zip(row) {
            own.inspect(|&own| target.counts.add(own));
            if own.is_some() { &mut present_in } else { &mut missing_in }.push(target.name.clone());
        }
        let kind = item.kind();
        if missing_in.is_empty() {
            self.common.add(item);
        } else if !with_its_type {
            self.missing.push(MissingItem { name: item.name(), kind, present_in, missing_in });
        }
        let all: Vec<_> = row.iter().map(|own| own.map(aspects)).collect();
        for (index, (aspect, value)) in aspects(item).into_iter().enumerate() {
            if all.iter().flatten().any(|own| own[index].1 != value) {
                let values = all.iter().map(|own| Some(own.as_ref()?[index].1.clone())).collect();
                self.different.push(AspectDifference { name: item.name(), kind, aspect, values });
            }
        }
    }
}

impl Printable for Parity {
    const NAME: &str = "parity";

    fn document(&self) -> Document {
        let mut out = Document::default();
        out.heading(1, "Parity");
        let rows = self.targets.iter().map(|target| target.counts.row(&target.name));
        let rows = rows.chain([self.common.row("(in all)")]);
        out.table(&["Target", "Types", "Properties", "Functions", "Enumerators"], rows);
        if self.missing.is_empty() && self.different.is_empty() {
            out.paragraph("The targets do not differ.");
        }
        if !self.missing.is_empty() {
            out.heading(2, format!("Not in every target: {}", counted(self.missing.len(), "item")));
        }
        let rows = self.missing.iter().map(|it| {
            let (present, missing) = (it.present_in.join(", "), it.missing_in.join(", "));
            vec![it.name.clone(), it.kind.to_owned(), present, missing]
        });
        out.table(&["Name", "Kind", "Present in", "Missing in"], rows);
        if !self.different.is_empty() {
            out.heading(2, format!("Not alike: {}", counted(self.different.len(), "difference")));
        }
        let names = self.targets.iter().map(|target| target.name.as_str());
        let head: Vec<_> = ["Name", "Aspect"].into_iter().chain(names).collect();
        let rows = self.different.iter().map(|it| {
            let values = it.values.iter().map(|value| match value.as_deref() {
                None => "(missing)".to_owned(),
                Some("") => "(none)".to_owned(),
                Some(value) => value.to_owned(),
            });
            [it.name.clone(), it.aspect.to_owned()].into_iter().chain(values).collect()
        });
        out.table(&head, rows);
        out
    }
}
