//! Compares functions. A change to one can break scripts, but not saved data.

use super::model_index::ModelIndex;
use super::saved::SavedFunction;
use super::{ApiDiff, LanguageVisibility};
use mirrorc_model::{Passing, Receiver, keys, script_class};
use std::collections::BTreeMap;

/// The functions of one scope, before and after.
pub struct ScopeFunctions<'a> {
    pub name: &'a str,
    pub sides: [&'a ModelIndex<'a>; 2],
    pub seen: LanguageVisibility,
    /// Whether scripts could derive from the class in the old model.
    pub scriptable: bool,
    pub old: Vec<&'a SavedFunction>,
    pub new: Vec<&'a SavedFunction>,
    /// The functions of its bases in the new model.
    pub inherited: Vec<&'a SavedFunction>,
}

fn parameters(function: &SavedFunction) -> Vec<String> {
    function.parameters.iter().map(|it| it.value.to_string()).collect()
}

/// Rates how well `new` replaces `old`. Lower is better, and `None` means that it cannot.
fn distance(old: &SavedFunction, new: &SavedFunction) -> Option<u8> {
    let (before, after) = (parameters(old), parameters(new));
    match () {
        () if old.name != new.name || !after.starts_with(&before) => None,
        () if before == after => Some(u8::from(old.receiver != new.receiver)),
        () => (new.required() <= before.len()).then_some(2),
    }
}

/// Returns a function's position among its overloads. Luau tries them in this order, and the C ABI
/// numbers them by it.
fn rank(function: &SavedFunction, all: &[&SavedFunction]) -> Option<usize> {
    all.iter().filter(|it| it.name == function.name).position(|it| std::ptr::eq(*it, function))
}

impl ScopeFunctions<'_> {
    fn seen(&self, side: usize, function: &SavedFunction) -> LanguageVisibility {
        let values = function.parameters.iter().map(|it| &it.value).chain(&function.result);
        self.sides[side].seen_with(self.seen.member(&function.metadata), values.map(|it| &it.ty))
    }

    /// Returns an inherited function that `new` hides, if the class had no function of that name
    /// before.
    fn hidden_by(&self, new: &SavedFunction) -> Option<&SavedFunction> {
        let is_first = self.old.iter().all(|old| old.name != new.name);
        let is_lost =
            |base: &&SavedFunction| self.new.iter().all(|own| distance(base, own).is_none());
        let mut same_name = self.inherited.iter().copied().filter(|base| base.name == new.name);
        same_name.find(is_lost).filter(|base| is_first && self.seen(1, base).at_all())
    }

    pub fn compare(&self, diff: &mut ApiDiff) {
        let name = |function: &SavedFunction| format!("{}::{}", self.name, function.signature());
        let mut added = self.new.clone();
        let mut gone = Vec::new();
        for &old in &self.old {
            // A function in the class itself hides those of the same name in its bases.
            let is_declared = self.new.iter().any(|new| new.name == old.name);
            let candidates = if is_declared { &self.new } else { &self.inherited };
            let fitting = candidates.iter().filter_map(|&new| Some((distance(old, new)?, new)));
            match fitting.min_by_key(|(distance, _)| *distance) {
                Some((_, new)) => {
                    added.retain(|it| !std::ptr::eq(*it, new));
                    if !is_declared {
                        diff.add(&name(old), "moved to a base", false, false);
                    }
                    self.compare_pair(diff, &name(old), old, new);
                }
                None => gone.push(old),
            }
        }
        for old in gone {
            let change = match added.iter().position(|new| new.name == old.name) {
                Some(at) => format!("became {}", added.remove(at).signature()),
                None => "removed".to_owned(),
            };
            diff.add(&name(old), change, self.seen(0, old).at_all(), false);
        }
        for new in added {
            let must_override = new.is_pure && self.scriptable && self.seen.at_all();
            match self.hidden_by(new) {
                _ if must_override => diff.add(&name(new), "added, as a pure virtual", true, false),
                Some(base) => {
                    let change = format!("added, and hides the inherited {}", base.signature());
                    diff.add(&name(new), change, true, false);
                }
                None => diff.add(&name(new), "added", false, false),
            }
        }
    }

    fn compare_pair(
        &self,
        diff: &mut ApiDiff,
        name: &str,
        old: &SavedFunction,
        new: &SavedFunction,
    ) {
        let seen = self.seen(0, old);
        diff.visibility(name, seen, self.seen(1, new));
        let mut note =
            |change: String, breaks| diff.add(name, change, breaks && seen.at_all(), false);
        let overridable = old.is_virtual && self.scriptable;

        if let Some((was, is)) =
            rank(old, &self.old).zip(rank(new, &self.new)).filter(|(a, b)| a != b)
        {
            note(format!("is overload {} of its name, not {}", is + 1, was + 1), true);
        }
        if old.parameters.len() != new.parameters.len() {
            note(format!("became {}", new.signature()), overridable);
        }
        if new.required() != old.required() {
            let change = format!("needs {} arguments, not {}", new.required(), old.required());
            note(change, new.required() > old.required());
        }
        for (was, is) in old.parameters.iter().zip(&new.parameters) {
            if let Some((then, now)) =
                was.default.as_ref().zip(is.default.as_ref()).filter(|(a, b)| a != b)
            {
                note(format!("parameter {} defaults to {now}, not {then}", is.name), false);
            }
            if was.name != is.name {
                // The name of such a parameter says whether a script passes it or only receives it.
                let is_out = |name: &str| name.starts_with("Out") || name.starts_with("out");
                let turns = was.value.passing == Passing::Reference
                    && is_out(&was.name) != is_out(&is.name);
                note(format!("parameter {} renamed to {}", was.name, is.name), turns);
            }
        }
        let result =
            |it: &SavedFunction| it.result.as_ref().map_or("void".into(), |it| it.ty.to_string());
        if result(old) != result(new) {
            let change = format!("returns {}, not {}", result(new), result(old));
            note(change, old.result.is_some() || overridable);
        }
        match (old.receiver, new.receiver) {
            (was, is) if was == is => {}
            (Receiver::None, _) => note("no longer static".into(), true),
            (_, Receiver::None) => note("became static".into(), true),
            (Receiver::Const, _) => note("no longer const".into(), true),
            (Receiver::Mutable, _) => note("became const".into(), false),
        }
        if old.is_virtual && !new.is_virtual {
            note("no longer virtual".into(), overridable);
        }
        if new.is_pure && !old.is_pure {
            note("became pure virtual".into(), self.scriptable);
        }
        // The first two only allow more. The others change how it is called.
        for (key, permits) in [
            (keys::HOOKABLE.name(), true),
            (keys::SCRIPT_NULLABLE.name(), true),
            (keys::SCRIPT_VARIADIC.name(), false),
            (keys::SCRIPT_FACTORY.name(), false),
            (keys::SIGNAL.name(), false),
        ] {
            match (old.metadata.named(key), new.metadata.named(key)) {
                (Some(_), None) => note(format!("lost {key}"), true),
                (None, Some(_)) => note(format!("gained {key}"), !permits),
                (Some(was), Some(is)) if was != is => {
                    let names = mirrorc_specifiers::names;
                    let kept = names(was).all(|name| names(is).any(|it| it == name));
                    note(format!("{key} is {is}, not {was}"), !kept);
                }
                _ => {}
            }
        }
    }
}

pub fn compare_exports(
    diff: &mut ApiDiff,
    sides: [&ModelIndex; 2],
    old: &[SavedFunction],
    new: &[SavedFunction],
) {
    let mut classes: BTreeMap<_, [Vec<_>; 2]> = BTreeMap::new();
    for (side, functions) in [old, new].into_iter().enumerate() {
        for function in functions {
            classes.entry(script_class(&function.metadata)).or_default()[side].push(function);
        }
    }
    for (name, [old, new]) in classes {
        let (seen, inherited) = (LanguageVisibility::BY_ALL, Vec::new());
        ScopeFunctions { name: &name, sides, seen, scriptable: false, old, new, inherited }
            .compare(diff);
    }
}
