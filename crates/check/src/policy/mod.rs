//! Applies the project's policy, by setting metadata that every back end already obeys.

mod common;
mod entry;

use crate::Checked;
use entry::ItemsByName;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_model::{Function, HIDDEN_BECAUSE, Item, Model, SCRIPT_OUTRANKED, TypeDef, keys};
use mirrorc_project::{Policy, PolicyEntry};
use rustc_hash::{FxHashMap, FxHashSet};

const DENIED: &str = "denied by the policy";
const UNCOMMON: &str = "not the same in every target";

/// Reports the entries that have no effect, such as one that names nothing in this model or in any
/// of `others`.
pub fn stale_entries(policy: &Policy, model: &Model, others: &[Checked]) -> Vec<Diagnostic> {
    let own = ItemsByName::new(model);
    let others: Vec<_> = others.iter().map(|other| ItemsByName::new(other)).collect();
    let all = || [&own].into_iter().chain(&others);
    let is_unknown = |entry: &&PolicyEntry| all().all(|names| names.find(&entry.text).is_empty());
    let entries = policy.deny.iter().chain(&policy.prefer);
    let unknown = entries.filter(is_unknown).map(|entry| own.names_nothing(entry));

    let chooses = |names: &ItemsByName, entry: &PolicyEntry| {
        let found = names.find(&entry.text);
        found.iter().any(|&index| rivals(names, index).any(|rival| !found.contains(&rival)))
    };
    let known = policy.prefer.iter().filter(|entry| !is_unknown(entry));
    let idle = known.filter(|entry| !all().any(|names| chooses(names, entry))).map(|entry| {
        let message = format!("`{}` does not choose between overloads", entry.text);
        let help = "give the parameters of one of several overloads, or delete the entry";
        Diagnostic::new(Code::StalePolicy, message).at(entry.span.clone()).help(help)
    });
    unknown.chain(idle).chain(ineffective_denials(policy, model, &own)).collect()
}

/// Reports denied overrides that scripts can still call through the base class's function.
fn ineffective_denials(policy: &Policy, model: &Model, names: &ItemsByName) -> Vec<Diagnostic> {
    let denied: FxHashSet<_> =
        policy.deny.iter().flat_map(|entry| names.find(&entry.text)).collect();
    let types = by_name(model);
    let is_reachable = |index: usize| {
        let item = names.items[index];
        let owner = names.find(&item.owner());
        !denied.contains(&index)
            && !item.metadata().has(keys::SCRIPT_HIDDEN)
            && !owner.iter().any(|owner| denied.contains(owner))
    };
    let exact = policy.deny.iter().filter(|entry| !ItemsByName::is_wild(&entry.text));
    let futile = exact.filter_map(|entry| {
        let base = names.find(&entry.text).into_iter().find_map(|index| {
            let item = names.items[index];
            let mut namesakes = names.called(item.member());
            namesakes.find(|&base| overrides(&types, item, names.items[base]) && is_reachable(base))
        })?;
        let base = names.items[base].name();
        let message = format!("`{}` hides nothing: a call of `{base}` reaches it", entry.text);
        let help = format!("deny `{base}`, which takes its overrides with it, or delete the entry");
        Some(Diagnostic::new(Code::StalePolicy, message).at(entry.span.clone()).help(help))
    });
    futile.collect()
}

/// Returns the other overloads of a function.
fn rivals(names: &ItemsByName, index: usize) -> impl Iterator<Item = usize> {
    let (item, owner) = (names.items[index], names.items[index].owner());
    names.called(item.member()).filter(move |&other| {
        let rival = names.items[other];
        other != index && rival.function().is_some() && rival.owner() == owner
    })
}

impl Checked {
    /// Hides from scripts what `policy` denies and what one of `targets` lacks, and puts the
    /// preferred overloads first.
    pub fn restrict(&mut self, policy: &Policy, targets: &[Checked]) {
        let names = ItemsByName::new(&self.0);
        let mut hidden = vec![None; names.items.len()];
        let uncommon = common::uncommon(&self.0, targets);
        uncommon.iter().for_each(|&index| hidden[index] = Some(UNCOMMON));
        denied(policy, &self.0, &names).into_iter().for_each(|index| hidden[index] = Some(DENIED));

        let preferred = policy.prefer.iter().flat_map(|entry| names.find(&entry.text));
        let mut ranks = FxHashMap::default();
        for (rank, index) in preferred.enumerate() {
            ranks.entry(index).or_insert(rank);
        }
        let mut above = vec![0; names.items.len()];
        for (&index, rank) in &ranks {
            let below = rivals(&names, index).filter(|it| ranks.get(it).is_none_or(|it| it > rank));
            below.for_each(|rival| above[rival] += 1);
        }

        // These go last, so that the common overloads have the same numbers in every target.
        for index in uncommon.into_iter().filter(|&index| rivals(&names, index).next().is_some()) {
            above[index] = rivals(&names, index).count();
        }

        for ((metadata, hidden), above) in self.0.metadata_mut().zip(hidden).zip(above) {
            if let Some(reason) = hidden.filter(|_| !metadata.has(keys::SCRIPT_HIDDEN)) {
                metadata.set(HIDDEN_BECAUSE, reason);
            }
            if above > 0 {
                metadata.set(SCRIPT_OUTRANKED, above.to_string());
            }
        }
        self.0.exports.iter_mut().for_each(|it| rank_forms(&mut it.function));
        for def in &mut self.0.types {
            def.functions.iter_mut().chain(&mut def.constructors).for_each(rank_forms);
            rank(&mut def.functions, |it| it);
            rank(&mut def.constructors, |it| it);
        }
        rank(&mut self.0.exports, |it| &it.function);
    }
}

/// Returns the items that the entries deny, with their overrides and the exports inside denied
/// classes.
fn denied(policy: &Policy, model: &Model, names: &ItemsByName) -> Vec<usize> {
    let mut denied: Vec<_> = policy.deny.iter().flat_map(|entry| names.find(&entry.text)).collect();
    let types = by_name(model);
    let mut classes = FxHashSet::default();
    for item in denied.clone().into_iter().map(|index| names.items[index]) {
        if let Item::Type(def) = item {
            classes.insert(def.name.as_str());
        }
        let namesakes = names.called(item.member());
        denied.extend(namesakes.filter(|&other| overrides(&types, names.items[other], item)));
    }
    let is_inside =
        |item: Item| matches!(item, Item::Export(_)) && classes.contains(&*item.owner());
    denied.extend((0..names.items.len()).filter(|&index| is_inside(names.items[index])));
    denied
}

type TypesByName<'a> = FxHashMap<&'a str, &'a TypeDef>;

fn by_name(model: &Model) -> TypesByName<'_> {
    model.types.iter().map(|def| (def.name.as_str(), def)).collect()
}

fn overrides(types: &TypesByName, nearer: Item, further: Item) -> bool {
    matches!((nearer, further), (Item::Function(def, own), Item::Function(base, other))
        if other.is_virtual && derives(types, def, base) && own.to_string() == other.to_string())
}

fn derives(types: &TypesByName, def: &TypeDef, from: &TypeDef) -> bool {
    let mut bases = def.bases.iter().filter_map(|base| types.get(base.name.as_str()));
    bases.any(|base| base.name == from.name || derives(types, base, from))
}

/// Gives each script form the rank of its function.
fn rank_forms(function: &mut Function) {
    if let Some(above) = function.metadata.value(SCRIPT_OUTRANKED) {
        function
            .script_forms
            .iter_mut()
            .for_each(|form| form.metadata.set(SCRIPT_OUTRANKED, above));
    }
}

/// Sorts the overloads of each name by rank, within the positions that they occupy. Nothing else
/// moves.
fn rank<T: Clone>(list: &mut [T], function: fn(&T) -> &Function) {
    let above = |it: &T| function(it).metadata.value(SCRIPT_OUTRANKED)?.parse::<usize>().ok();
    let ranked = list.iter().filter(|it| above(it).is_some());
    let ranked: FxHashSet<_> = ranked.map(|it| function(it).name.clone()).collect();
    for name in ranked {
        let places = (0..list.len()).filter(|&place| function(&list[place]).name == name);
        let places: Vec<_> = places.collect();
        let mut overloads: Vec<_> = places.iter().map(|&place| list[place].clone()).collect();
        overloads.sort_by_key(above);
        places.into_iter().zip(overloads).for_each(|(place, overload)| list[place] = overload);
    }
}
