//! Lowers the members of a class, and free functions.

use crate::crossing::PassingRefusal;
use crate::{
    Argument, BoundClass, BoundExport, BoundField, BoundMethod, Crossing, Direction, Skip,
};
use crate::{
    Culprit, Language, LanguageTypes, Semantics, SkipEffect, SkipReason, Wire, keep, overrides,
};
use mirrorc_model::{
    Accessor, Base, Elements, Function, Model, Overload, Passing, Property, Receiver,
    ReflectedName, ScriptFunction, Storage, Type, TypeDef, keys, script_functions,
};
use rustc_hash::FxHashMap;

pub fn class<'a>(
    types: &LanguageTypes<'a>,
    def: &'a TypeDef,
    skipped: &mut Vec<Skip>,
) -> BoundClass<'a> {
    let mut bases = Vec::new();
    add_bases(types, def, false, &mut bases);
    let bound = |base: &Base| Some((types.bound(&base.name)?, base.is_virtual));
    let mut bases: Vec<_> = def.unambiguous_bases(&bases).iter().filter_map(bound).collect();
    bases.retain(|(base, _)| {
        let by_reference = types.semantics(base) == Semantics::Reference;
        if !by_reference {
            let effect = SkipEffect::LacksBase(types.language, base.name.clone());
            let skip = Skip::of_type(def, effect, SkipReason::BaseIsValue);
            skipped.push(skip.help("hold the value as a member"));
        }
        by_reference
    });

    let visible = def.properties.iter().filter(|it| !types.language.hides(&it.metadata));
    let fields = visible.map(|property| field(types, def, property));
    let fields = fields.filter_map(|it| it.map_err(|skip| skipped.push(*skip)).ok()).collect();
    let mut lower = |functions: &'a [Function]| -> Vec<_> {
        let mut methods = Vec::new();
        let mut refused = None;
        let all = script_functions(functions);
        let is_shown = |it: &&ScriptFunction| {
            ![it.declared, it.function].iter().any(|it| types.language.hides(&it.metadata))
        };
        for it in all.iter().filter(is_shown) {
            match member(types, def, it, ordinal(it, functions, &all)) {
                Ok(method) => methods.push(method),
                // All the forms of one function are refused for the same reason.
                Err(_) if refused == Some(std::ptr::from_ref(it.declared)) => {}
                Err(skip) => {
                    refused = Some(std::ptr::from_ref(it.declared));
                    skipped.push(Skip { member: it.declared.name.clone(), ..*skip });
                }
            }
            skipped.extend(unhookable(types, def, it));
        }
        methods
    };
    let (mut methods, constructors) = (lower(&def.functions), lower(&def.constructors));
    for (property, it) in
        def.static_accessors().filter(|(it, _)| !types.language.hides(&it.metadata))
    {
        // The members of a hand-written mirror are extension members, and C# has no extension
        // events.
        if matches!(
            (&property.ty, types.semantics(def)),
            (Type::Event { .. }, Semantics::Mirror(_))
        ) {
            let effect = SkipEffect::LeftOut(types.language);
            skipped.push(Skip::of_property(&def.name, property, effect, SkipReason::MirrorEvent));
            continue;
        }
        match member(types, def, &it, 0) {
            Ok(method) => methods.push(method),
            Err(_) if it.function.accessor == Some(Accessor::Write) => {}
            Err(skip) => {
                let effect = SkipEffect::LeftOut(types.language);
                skipped.push(Skip::of_property(&def.name, property, effect, skip.reason));
            }
        }
    }
    let scriptable = types.is_scriptable(def);
    BoundClass {
        def,
        semantics: types.semantics(def),
        extends_first: bases.first().is_some_and(|(_, is_virtual)| !is_virtual),
        bases: bases.into_iter().map(|(base, _)| base).collect(),
        fields,
        methods,
        constructors,
        scriptable,
        overrides: if scriptable { overrides::all(types, def, skipped) } else { Vec::new() },
    }
}

/// Adds the nearest bases that scripts see, looking through those that they do not.
fn add_bases<'a>(
    types: &LanguageTypes<'a>,
    def: &TypeDef,
    is_virtual: bool,
    bases: &mut Vec<(Base, &'a str)>,
) {
    for base in &def.bases {
        let is_virtual = is_virtual || base.is_virtual;
        match (types.bound(&base.name), types.find(&base.name)) {
            (Some(bound), _) => {
                bases.push((Base { name: base.name.clone(), is_virtual }, bound.cpp.as_str()));
            }
            (None, Some(unseen)) => add_bases(types, unseen, is_virtual, bases),
            (None, None) => {}
        }
    }
}

pub(crate) fn is_class_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_numeric())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn field<'a>(
    types: &LanguageTypes<'a>,
    def: &'a TypeDef,
    property: &'a Property,
) -> Result<BoundField<'a>, Box<Skip>> {
    let Property { ty, metadata, .. } = property;
    let misplaced = property.storage == Storage::Unaligned && !types.is_bytes(ty);
    let misplaced = misplaced.then(|| SkipReason::Unaligned.into());
    let is_event = matches!(ty, Type::Event { .. });
    let behind_accessor =
        (is_event && property.is_indirect()).then(|| SkipReason::IndirectEvent.into());
    if let Some(PassingRefusal { reason, reported }) =
        types.refusal(ty).or(behind_accessor).or(misplaced)
    {
        let skip =
            Skip::of_property(&def.name, property, SkipEffect::LeftOut(types.language), reason);
        return Err(Box::new(Skip { reported, ..skip }));
    }
    let constant = property.is_const && property.setter.is_none();
    // A string view is not assignable, because it would outlive the script's text.
    let assignable =
        !metadata.forbids_script_writes() && !constant && !ty.borrows_text() && !is_event;
    let passing = if property.is_indirect() { Passing::Value } else { Passing::Reference };
    Ok(BoundField {
        property,
        crossing: Crossing { passing, ..types.inner(ty) },
        mutable: assignable && !property.is_indirect(),
        assignable,
        fast: def.metadata.has(keys::SCRIPT_FAST_CALLS) && !types.is_reentrant(def),
    })
}

/// Returns how many functions of the same name come before this one. A comparison that C++ derives,
/// and each script form of a function after its first, come after all the declared functions.
fn ordinal(function: &ScriptFunction, declared: &[Function], all: &[ScriptFunction]) -> usize {
    let name = &function.function.name;
    let is_derived = |it: &ScriptFunction| {
        let is_later =
            it.declared.script_forms.iter().skip(1).any(|f| std::ptr::eq(f, it.function));
        is_later || it.function.name != it.declared.name
    };
    if !is_derived(function) {
        let before = declared.iter().take_while(|it| !std::ptr::eq(*it, function.declared));
        return before.filter(|it| it.name == *name).count();
    }
    let is_derived_before = |it: &&ScriptFunction| {
        it.index < function.index && it.function.name == *name && is_derived(it)
    };
    declared.iter().filter(|it| it.name == *name).count()
        + all.iter().filter(is_derived_before).count()
}

fn unhookable(types: &LanguageTypes, def: &TypeDef, function: &ScriptFunction) -> Option<Skip> {
    let is_form = function.function.stand_in.is_some();
    let is_asked =
        types.language == Language::Luau && function.declared.metadata.has(keys::HOOKABLE);
    (is_form && is_asked).then(|| {
        Skip::of_function(
            &def.name,
            function.declared,
            SkipEffect::NotHookable,
            SkipReason::HasScriptForm,
        )
    })
}

pub fn member<'a>(
    types: &LanguageTypes<'a>,
    def: &'a TypeDef,
    &ScriptFunction { function, index, overload, .. }: &ScriptFunction<'a>,
    ordinal: usize,
) -> Result<BoundMethod<'a>, Box<Skip>> {
    let fast_class = def.metadata.has(keys::SCRIPT_FAST_CALLS);
    let mut method = method(types, def.name.as_str(), function, ordinal, overload, fast_class)?;
    method.index = index;
    method.fast &= function.receiver == Receiver::None || !types.is_reentrant(def);
    Ok(method)
}

fn method<'a>(
    types: &LanguageTypes<'a>,
    owner: &str,
    function: &'a Function,
    ordinal: usize,
    overload: Overload,
    fast_class: bool,
) -> Result<BoundMethod<'a>, Box<Skip>> {
    let skip = |span, culprit, PassingRefusal { reason, reported }| {
        let effect = SkipEffect::LeftOutFor(types.language, culprit);
        Box::new(Skip { reported, ..Skip::new(owner, &function.name, span, effect, reason) })
    };
    keep::check_names(function).map_err(|reason| {
        Box::new(Skip::of_function(owner, function, SkipEffect::LeftOut(types.language), reason))
    })?;
    let mut parameters = Vec::new();
    for (index, parameter) in function.parameters.iter().enumerate() {
        let crossing = types.parameter(&parameter.value).and_then(|crossing| {
            if parameter.elements == Elements::Unknown {
                return Err(SkipReason::MayBeArray.into());
            }
            if matches!(crossing.wire, Wire::Boxed) && crossing.ty.borrows_text() {
                return Err(SkipReason::UnownedText.into());
            }
            Ok(crossing)
        });
        let crossing = crossing.map_err(|refusal| {
            skip(&parameter.span, Culprit::parameter(index, parameter), refusal)
        })?;
        let direction = direction(&parameter.name, crossing);
        let keep = keep::of_parameter(types, function, parameter);
        parameters.push(Argument { name: &parameter.name, crossing, direction, keep });
    }
    let result = function.result.as_ref().map(|result| types.result(result)).transpose();
    let result = result.map_err(|refusal| skip(&function.span, Culprit::Result, refusal))?;

    let has = |key| function.metadata.has(key);
    let fast = (fast_class || has(keys::SUPPRESS_GC_TRANSITION))
        && !has(keys::NO_SUPPRESS_GC_TRANSITION)
        && !parameters.iter().any(|it| types.may_call_script(it.crossing.ty));
    Ok(BoundMethod { function, index: 0, ordinal, overload, parameters, result, fast })
}

fn direction(name: &str, crossing: Crossing) -> Direction {
    let rest = name.strip_prefix("Out").or(name.strip_prefix("out"));
    match rest.map(|rest| rest.chars().next()) {
        _ if crossing.passing != Passing::Reference || crossing.is_view() => Direction::In,
        Some(None | Some('A'..='Z' | '_')) => Direction::Out,
        _ => Direction::InOut,
    }
}

pub fn exports<'a>(
    types: &LanguageTypes<'a>,
    model: &'a Model,
    skipped: &mut Vec<Skip>,
) -> Vec<BoundExport<'a>> {
    let mut namesakes: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for export in &model.exports {
        namesakes.entry(&export.cpp).or_default().push(&export.function);
    }
    let mut counts = FxHashMap::default();
    let mut lowered = Vec::new();
    for export in model.exports.iter().filter(|export| types.has_code(&export.module)) {
        let function = &export.function;
        if types.language.hides(&function.metadata) {
            continue;
        }
        let written = function.metadata.value(keys::CLASS).unwrap_or_default();
        let class: Vec<_> =
            written.split("::").flat_map(|it| it.split('.')).map(str::trim).collect();
        let owner = ReflectedName::new(class.join("::"));
        if !class.iter().copied().all(is_class_name) {
            let reason = SkipReason::BadExportClass { written: written.to_owned() };
            let skip =
                Skip::new(&export.cpp, "", &function.span, SkipEffect::LeftOutOfScripts, reason);
            skipped.push(skip.help("write `Class = \"Namespace.Class\"`"));
            continue;
        }
        let rivals = namesakes[&export.cpp].iter().filter(|it| it.accessor.is_none());
        let forms = function.for_scripts(Overload::new(function, rivals.copied()));
        for (function, overload) in forms.filter(|(it, _)| !types.language.hides(&it.metadata)) {
            let own = types.find(&owner).into_iter().flat_map(|def| &def.functions);
            let own = own.flat_map(|it| {
                it.script_forms.iter().filter(|form| form.name != it.name).chain([it])
            });
            let count = counts
                .entry((owner.clone(), &function.name))
                .or_insert_with(|| own.filter(|it| it.name == function.name).count());
            match method(types, owner.as_str(), function, *count, overload, false) {
                Ok(method) => lowered.push(BoundExport { export, class: class.clone(), method }),
                Err(skip) => skipped.push(*skip),
            }
            *count += 1;
        }
    }
    lowered
}
