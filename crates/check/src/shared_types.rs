//! Checks that a module sees the types of its dependencies as their own modules do.

use crate::declare::{Form, Known};
use crate::module::Index;
use crate::{Input, Unit};
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_model::parsed::{Enum, Field, Record, TypeForm};
use mirrorc_project::Module;
use rustc_hash::FxHashMap;

/// `indexes` has one for each unit.
pub fn check(input: &Input, known: &[Known], indexes: &[Index]) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (unit, index) in input.units.iter().zip(indexes) {
        let Some(&last) = unit.modules.last() else { continue };
        let user = &input.project.modules[last];
        let is_shared =
            |it: &&Known| user.depends.contains(&it.module) && !unit.modules.contains(&it.module);
        let enums = enums_of(unit);
        for shared in known.iter().filter(is_shared) {
            let difference = match shared.form {
                Form::Record(own) => {
                    index.records.get(&own.key).and_then(|seen| records_differ(own, seen))
                }
                Form::Enum(own) => {
                    enums.get(shared.spelling).and_then(|seen| enums_differ(own, seen))
                }
            };
            let owner = &input.project.modules[shared.module];
            problems.extend(difference.map(|it| disagreement(shared, it, owner, user)));
        }
    }
    problems
}

fn enums_of<'a>(unit: &Unit<'a>) -> FxHashMap<&'a str, &'a Enum> {
    let types = unit.declarations.headers.iter().flat_map(|header| &header.types);
    let enums = types.filter_map(|marked| match &marked.form {
        TypeForm::Enum(read) => Some((read.spelling.as_str(), read)),
        _ => None,
    });
    enums.collect()
}

/// One fact about a type, as its own module and as another has it.
struct Difference {
    what: String,
    own: String,
    seen: String,
}

fn compare<T: PartialEq + ToString>(
    what: impl Fn() -> String,
    own: T,
    seen: T,
) -> Option<Difference> {
    (own != seen).then(|| Difference { what: what(), own: own.to_string(), seen: seen.to_string() })
}

fn records_differ(own: &Record, seen: &Record) -> Option<Difference> {
    // A record that clang could not read is an error of its own, where that matters.
    let (Ok(own_layout), Ok(seen_layout)) = (&own.layout, &seen.layout) else { return None };
    if !own.taints.is_empty() || !seen.taints.is_empty() {
        return None;
    }
    let in_fields = own.fields.iter().enumerate().find_map(|(place, field)| {
        let is_same = |other: &&Field| other.declared.name == field.declared.name;
        let other =
            seen.fields.get(place).filter(is_same).or_else(|| seen.fields.iter().find(is_same));
        fields_differ(field, other?)
    });
    in_fields
        .or_else(|| compare(|| "its size".into(), own_layout.0, seen_layout.0))
        .or_else(|| compare(|| "its alignment".into(), own_layout.1, seen_layout.1))
}

fn fields_differ(own: &Field, seen: &Field) -> Option<Difference> {
    let of = |what: &'static str| move || format!("the {what} of `{}`", own.declared.name);
    compare(of("offset"), own.bit_offset / 8, seen.bit_offset / 8)
        .or_else(|| compare(of("size"), own.size, seen.size))
        .or_else(|| compare(of("first bit"), own.bit_offset % 8, seen.bit_offset % 8))
        .or_else(|| compare(of("width"), own.bit_width.unwrap_or(0), seen.bit_width.unwrap_or(0)))
        .or_else(|| compare(of("type"), &*own.ty.spelling, &*seen.ty.spelling))
}

fn enums_differ(own: &Enum, seen: &Enum) -> Option<Difference> {
    let values: FxHashMap<_, _> =
        seen.enumerators.iter().map(|(it, value)| (&it.name, value)).collect();
    let in_values = own.enumerators.iter().find_map(|(declared, value)| {
        compare(|| format!("the value of `{}`", declared.name), value, values.get(&declared.name)?)
    });
    in_values
        .or_else(|| compare(|| "its size".into(), own.underlying.size(), seen.underlying.size()))
}

fn disagreement(
    shared: &Known,
    difference: Difference,
    owner: &Module,
    user: &Module,
) -> Diagnostic {
    let Difference { what, own, seen } = difference;
    let message = format!(
        "two modules disagree on `{}`: {what} is {own} in `{}`, but {seen} in `{}`",
        shared.name, owner.name, user.name
    );
    let problem = Diagnostic::new(Code::LayoutsDiffer, message)
        .at(shared.span.clone())
        .help("give both modules the definition, include folder or flag that it depends on");

    let [ours, theirs] = [owner, user].map(|module| module.compile.arguments());
    let only = |these: &[String], those: &[String], module: &Module| {
        let flags = these.iter().filter(|flag| !those.contains(flag) && !flag.starts_with("-I"));
        let flags: Vec<_> = flags.map(String::as_str).collect();
        (!flags.is_empty()).then(|| format!("only `{}` has `{}`", module.name, flags.join(" ")))
    };
    let notes = [only(&ours, &theirs, owner), only(&theirs, &ours, user)];
    notes.into_iter().flatten().fold(problem, Diagnostic::note)
}
