//! Checks that a module sees the types of its dependencies as their own modules do.
//!
//! For a class, this compares the size and alignment, each property's type, offset and bit-field
//! width, and the names, parameter counts and order of the virtual functions other than the
//! destructor. For an enum, it compares the size and each enumerator's name and value.

use crate::ParsedUnit;
use crate::declare::{KnownType, TypeSource};
use crate::module::Checker;
use mirrorc_diagnostics::{Code, Diagnostic, counted};
use mirrorc_model::parsed::{ParsedEnum, ParsedField, ParsedRecord, TypeForm};
use mirrorc_model::{Property, Storage, TypeDef, VirtualFunction};
use mirrorc_project::ProjectModule;
use rustc_hash::{FxHashMap, FxHashSet};

impl Checker<'_, '_> {
    /// Compares the shared types, once per translation unit. The unit's last module has all the
    /// dependencies of the others, so it does this for them.
    pub fn check_shared_types(&mut self) {
        if self.unit.modules.last() != Some(&self.id) {
            return;
        }
        let enums = enums_of(self.unit);
        let records = self.unit.declarations.records.iter().rev();
        let records: FxHashMap<_, _> = records.map(|it| (it.key.spelling.as_str(), it)).collect();
        let is_shared =
            |it: &&KnownType| self.sees(it.module) && !self.unit.modules.contains(&it.module);
        let problems = self.state.known.iter().filter(is_shared).filter_map(|shared| {
            let TypeSource::Checked(own) = shared.form else { return None };
            let difference = match shared.is_enum() {
                true => enums_differ(own, enums.get(shared.spelling)?),
                false => records_differ(own, records.get(shared.spelling)?),
            };
            let owner = &self.input.project.modules[shared.module];
            Some(disagreement(shared, difference?, owner, self.module))
        });
        let problems: Vec<_> = problems.collect();
        self.state.diagnostics.extend(problems);
    }
}

fn enums_of<'a>(unit: &ParsedUnit<'a>) -> FxHashMap<&'a str, &'a ParsedEnum> {
    let types = unit.declarations.headers.iter().flat_map(|header| &header.types);
    let enums = types.filter_map(|marked| match &marked.form {
        TypeForm::Enum(read) => Some((read.spelling.as_str(), read)),
        _ => None,
    });
    enums.collect()
}

/// One fact about a type, with its value in the type's own module and in another.
struct TypeDifference {
    what: String,
    own: String,
    seen: String,
}

fn compare<T: PartialEq + ToString>(
    what: impl Fn() -> String,
    own: T,
    seen: T,
) -> Option<TypeDifference> {
    (own != seen).then(|| TypeDifference {
        what: what(),
        own: own.to_string(),
        seen: seen.to_string(),
    })
}

fn records_differ(own: &TypeDef, seen: &ParsedRecord) -> Option<TypeDifference> {
    // A record that clang could not read is reported separately, if it matters.
    let (size, align) =
        *seen.layout.as_ref().ok().filter(|_| own.size > 0 && seen.taints.is_empty())?;
    let in_fields = own.properties.iter().enumerate().find_map(|(place, property)| {
        let is_same = |other: &&ParsedField| other.declared.name == property.cpp_name;
        let other =
            seen.fields.get(place).filter(is_same).or_else(|| seen.fields.iter().find(is_same));
        fields_differ(property, other?)
    });
    in_fields
        .or_else(|| compare(|| "its size".into(), own.size, size))
        .or_else(|| compare(|| "its alignment".into(), own.align, align))
        .or_else(|| virtuals_differ(own, seen))
}

/// Compares the virtual functions in order, because the order decides their slots in the virtual
/// table.
fn virtuals_differ(own: &TypeDef, seen: &ParsedRecord) -> Option<TypeDifference> {
    let declared: Vec<_> = own.virtuals.iter().filter(|it| !it.is_inherited).collect();
    let describe = |function: Option<&VirtualFunction>| {
        function.map_or_else(
            || "missing".to_owned(),
            |it| format!("`{}` with {}", it.name, counted(it.parameters, "parameter")),
        )
    };
    (0..declared.len().max(seen.virtuals.len())).find_map(|place| {
        compare(
            || format!("its virtual function number {}", place + 1),
            describe(declared.get(place).copied()),
            describe(seen.virtuals.get(place)),
        )
    })
}

fn fields_differ(own: &Property, seen: &ParsedField) -> Option<TypeDifference> {
    let of = |what: &'static str| move || format!("the {what} of `{}`", own.name);
    let (first_bit, width) = match own.storage {
        Storage::BitField { first_bit, bits } => (u64::from(first_bit), bits),
        _ => (0, 0),
    };
    // With `ReflectAs`, the member's own type does not matter.
    let has_own_type = !matches!(own.storage, Storage::Reinterpreted { .. });
    let in_type = || compare(of("type"), own.spelling.cpp.as_str(), &*seen.ty.spelling);
    compare(of("offset"), own.offset, seen.bit_offset / 8)
        .or_else(|| compare(of("first bit"), first_bit, seen.bit_offset % 8))
        .or_else(|| compare(of("width"), width, seen.bit_width.unwrap_or(0)))
        .or_else(|| in_type().filter(|_| has_own_type))
}

fn enums_differ(own: &TypeDef, seen: &ParsedEnum) -> Option<TypeDifference> {
    let values: FxHashMap<_, _> =
        seen.enumerators.iter().map(|(it, value)| (&it.name, value)).collect();
    let in_values = own.enumerators.iter().find_map(|it| {
        compare(|| format!("the value of `{}`", it.name), &it.value, values.get(&it.name)?)
    });
    let own_names: FxHashSet<_> = own.enumerators.iter().map(|it| &it.name).collect();
    let in_names = || {
        let presence = |is_present| if is_present { "present" } else { "missing" };
        let seen_names = seen.enumerators.iter().map(|(it, _)| &it.name);
        own.enumerators.iter().map(|it| &it.name).chain(seen_names).find_map(|name| {
            compare(
                || format!("the enumerator `{name}`"),
                presence(own_names.contains(name)),
                presence(values.contains_key(name)),
            )
        })
    };
    in_values
        .or_else(in_names)
        .or_else(|| compare(|| "its size".into(), own.size, seen.underlying.size()))
}

fn disagreement(
    shared: &KnownType,
    difference: TypeDifference,
    owner: &ProjectModule,
    user: &ProjectModule,
) -> Diagnostic {
    let TypeDifference { what, own, seen } = difference;
    let message = format!(
        "two modules disagree on `{}`: {what} is {own} in `{}`, but {seen} in `{}`",
        shared.name, owner.name, user.name
    );
    let problem = Diagnostic::new(Code::LayoutsDiffer, message)
        .at(shared.span.clone())
        .help("give both modules the definition, include folder or flag that it depends on");

    let [ours, theirs] = [owner, user].map(|module| module.compile.arguments());
    let only = |these: &[String], those: &[String], module: &ProjectModule| {
        let flags = these.iter().filter(|flag| !those.contains(flag) && !flag.starts_with("-I"));
        let flags: Vec<_> = flags.map(String::as_str).collect();
        (!flags.is_empty()).then(|| format!("only `{}` has `{}`", module.name, flags.join(" ")))
    };
    let notes = [only(&ours, &theirs, owner), only(&theirs, &ours, user)];
    notes.into_iter().flatten().fold(problem, Diagnostic::note)
}
