//! Writes `Bindings.d.luau`.

use crate::names::{self, key};
use crate::types::LuauTypeSpeller;
use crate::{classes, hooks, worlds};
use mirrorc_emit::{Writer, escape::line_comment, put};
use mirrorc_lower::luau::{
    Callable, CallableKind, LuauSurface, SUBSCRIPT, operands, override_names,
};
use mirrorc_lower::{BoundClass, Semantics};
use mirrorc_model::{AdaptedKind, Metadata, Type, TypeDef, keys};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

const TASK: &str = "--- Work that C++ finishes later. The collector destroys the C++ task once no script or waiting
--- callback needs it. For the future of a `std::async`, that blocks until the work ends.
export type mirrorc_Task<T> = {
    --- Tests the task without blocking.
    read IsDone: (self: mirrorc_Task<T>) -> boolean,
    --- Returns `value, nil` or `nil, message`, as often as you like. It is an error until the task is
    --- done. If the task throws, the message is the exception's text.
    read Result: (self: mirrorc_Task<T>) -> (T?, string?),
    --- Passes those two values to the callback, at the host's first poll after the task is done. The
    --- callback cannot yield, but it can resume a coroutine.
    read Then: (self: mirrorc_Task<T>, callback: (T?, string?) -> ()) -> (),
    --- Cancels the task, unless it was already seen to be done. The result becomes `nil, \"cancelled\"`.
    read Cancel: (self: mirrorc_Task<T>) -> (),
}";

const EVENT: &str = "--- One subscription to an event.
export type mirrorc_Connection = {
    read Connected: boolean,
    read Disconnect: (self: mirrorc_Connection) -> (),
}

export type mirrorc_Event<Handler> = {
    read Connect: (self: mirrorc_Event<Handler>, handler: Handler) -> mirrorc_Connection,
}";

/// The table through which scripts use a namespace, a class or an enum.
#[derive(Clone, Default)]
struct ScopeTable<'p> {
    is_enum: bool,
    doc: Option<&'p Metadata>,
    members: Members<'p>,
    /// The names of the static fields and variables that scripts can assign.
    assignable: BTreeSet<String>,
    inner: BTreeMap<&'p str, ScopeTable<'p>>,
}

#[derive(Clone, Default)]
struct Members<'p>(Vec<DefinedMember<'p>>);

#[derive(Clone)]
struct DefinedMember<'p> {
    name: String,
    doc: Option<&'p Metadata>,
    /// The type of each overload.
    types: Vec<String>,
    is_read_only: bool,
    /// The type that can be assigned, if it is wider than the type that is read.
    written: Option<String>,
}

impl<'p> DefinedMember<'p> {
    fn new(name: String, doc: Option<&'p Metadata>, ty: String) -> Self {
        Self { name, doc, types: vec![ty], is_read_only: false, written: None }
    }
}

impl<'p> Members<'p> {
    fn add(&mut self, name: &str, def: Option<&TypeDef>, doc: Option<&'p Metadata>, ty: String) {
        for name in names::alias(name, def).into_iter().chain([name.to_owned()]) {
            match self.0.iter_mut().find(|known| known.name == name) {
                Some(known) if known.types.contains(&ty) => {}
                Some(known) => known.types.push(ty.clone()),
                None => self.0.push(DefinedMember::new(name, doc, ty.clone())),
            }
        }
    }

    /// Writes the members. `marks` tells from a member's name whether it can be marked `read`.
    fn write(&self, out: &mut Writer, marks: impl Fn(&str) -> bool, end: &str) {
        for DefinedMember { name, doc: metadata, types, is_read_only, written } in &self.0 {
            doc(out, *metadata);
            if let Some(written) = written.as_ref().filter(|_| marks(name)) {
                // The checker fails an assertion if the first of the two is an alias.
                put!(out, "write {name}: {written}");
                put!(out, "read {name}: {}", types[0]);
                continue;
            }
            let prefix = if *is_read_only && marks(name) { "read " } else { "" };
            if *is_read_only && prefix.is_empty() {
                out.line("--- Read-only.");
            }
            match &types[..] {
                [only] => put!(out, "{prefix}{}: {only}{end}", key(name)),
                _ => put!(out, "{prefix}{}: ({}){end}", key(name), types.join(") & (")),
            }
        }
    }

    fn make_read_only_from(&mut self, first: usize) {
        self.0[first..].iter_mut().for_each(|member| member.is_read_only = true);
    }
}

impl<'p> ScopeTable<'p> {
    fn at(&mut self, path: impl Iterator<Item = &'p str>) -> &mut Self {
        path.fold(self, |scope, name| scope.inner.entry(name).or_default())
    }

    fn add_static(
        &mut self,
        speller: &LuauTypeSpeller,
        callable: &Callable<'p>,
        (def, own): (Option<&TypeDef>, &str),
    ) {
        let Callable { name, kind, function, .. } = *callable;
        match &function.result {
            _ if !kind.is_accessor() => {
                add_callable(&mut self.members, speller, callable, (def, own))
            }
            Some(read) => {
                self.members.add(name, def, Some(&function.metadata), speller.received(&read.ty))
            }
            None => {
                self.assignable.extend(names::alias(name, def).into_iter().chain([name.to_owned()]))
            }
        }
    }

    fn has(&self, name: &str) -> bool {
        self.inner.contains_key(name) || self.members.0.iter().any(|it| it.name == name)
    }

    fn write(&mut self, out: &mut Writer) {
        for member in &mut self.members.0 {
            member.is_read_only = !self.assignable.contains(&member.name);
        }
        self.members.write(out, |_| true, ",");
        for (name, scope) in &mut self.inner {
            doc(out, scope.doc);
            out.block(format_args!("read {}: {{", key(name)), "},", |out| scope.write(out));
        }
    }
}

fn doc(out: &mut Writer, metadata: Option<&Metadata>) {
    for line in
        metadata.and_then(|it| it.value(keys::TOOL_TIP)).into_iter().flat_map(|it| it.lines())
    {
        match line.contains(char::is_control) {
            true => put!(out, "--- {}", line.replace(char::is_control, " ")),
            false => put!(out, "--- {line}"),
        }
    }
}

pub fn text(surface: &LuauSurface, appended: &[String], marks_read_only: bool) -> String {
    let speller = LuauTypeSpeller::new(surface);
    let mut head = Writer::default();
    head.line("-- Generated by mirrorc. Do not edit.");
    head.gap();
    for def in &surface.enums {
        doc(&mut head, Some(&def.metadata));
        put!(head, "export type {} = number", speller.name(&def.name));
    }

    let adapted = || surface.plan.types.all_adapted();
    let handles = adapted().filter(|it| it.kind == AdaptedKind::Handle).map(|it| &it.class);
    for class in handles.collect::<BTreeSet<_>>() {
        put!(head, "declare extern type {} with end", names::of_handle(class));
    }
    if adapted().any(|it| it.kind == AdaptedKind::Task) {
        head.gap();
        head.line(TASK);
    }
    let mut fields = surface.classes.iter().flat_map(|class| &class.fields);
    if fields.any(|it| matches!(it.property.ty, Type::Event { .. })) {
        head.gap();
        head.line(EVENT);
    }
    worlds::declare_aliases(&mut head, surface);

    // An extern type must follow the one that it extends.
    let mut classes = surface.classes.clone();
    classes.sort_by_cached_key(|class| surface.plan.lineage(class.def).len());
    let (classes, globals): (Vec<_>, _) = rayon::join(
        || classes.par_iter().map(|it| class(&speller, it, marks_read_only)).collect(),
        || globals(&speller),
    );
    let parts = [head.finish()].into_iter().chain(classes).chain([globals]);
    let appended = appended.iter().map(|text| text.trim_start().replace("\r\n", "\n"));
    parts.chain(appended).collect::<Vec<_>>().join("\n")
}

fn add_callable<'p>(
    members: &mut Members<'p>,
    speller: &LuauTypeSpeller,
    callable: &Callable<'p>,
    (def, own): (Option<&TypeDef>, &str),
) {
    let made = (callable.kind == CallableKind::Constructor).then_some(own);
    for signature in speller.signatures(callable, made) {
        let ty = signature.as_type((!callable.kind.is_static()).then_some(own));
        members.add(callable.name, def, Some(&callable.function.metadata), ty);
    }
}

fn class<'p>(
    speller: &LuauTypeSpeller<'p>,
    class: &'p BoundClass<'p>,
    marks_read_only: bool,
) -> String {
    let own = speller.name(&class.def.name);
    if speller.surface.plan.types.is_vector(class.def) {
        let mut out = Writer::default();
        doc(&mut out, Some(&class.def.metadata));
        put!(out, "export type {own} = vector\nexport type {own}_5Fields = vector");
        return out.finish();
    }
    let is_value = class.semantics != Semantics::Reference;
    let parent = class.bases.first().filter(|base| speller.name(&base.name) != "unknown");
    let (mut members, mut operators) = (Members::default(), Members::default());
    let (mut hidden, mut indexer) = (FxHashSet::default(), None);
    for source in [class].into_iter().chain(speller.side_bases(class)) {
        let def = Some(source.def);
        for field in source.fields.iter().filter(|it| !hidden.contains(&it.property.name)) {
            let (property, first) = (field.property, members.0.len());
            members.add(
                &property.name,
                def,
                Some(&property.metadata),
                speller.received(&property.ty),
            );
            if !field.assignable {
                members.make_read_only_from(first);
            } else if !is_value {
                members.0[first..]
                    .iter_mut()
                    .for_each(|it| it.written = speller.written(&property.ty));
            }
        }
        let mut own_subscripts = Vec::new();
        for callable in speller.surface.callables(source) {
            let apart = is_value && callable.kind == CallableKind::Operator;
            if callable.name == SUBSCRIPT {
                own_subscripts.push(callable.function);
            } else if !callable.kind.is_static() && !hidden.contains(callable.name) {
                let list = if apart { &mut operators } else { &mut members };
                add_callable(list, speller, callable, (def, own));
            }
        }
        indexer = indexer.or_else(|| speller.indexer(&own_subscripts));
        hidden.extend(members.0.iter().map(|member| member.name.clone()));
    }
    for (_, callable) in &speller.surface.exports {
        if callable.kind == CallableKind::FreeOperator
            && operands(callable.function).any(|name| *name == class.def.name)
        {
            let list = if is_value { &mut operators } else { &mut members };
            for signature in speller.signatures(callable, None) {
                let doc = Some(&callable.function.metadata);
                list.add(callable.name, None, doc, signature.as_type(None));
            }
        }
    }
    // Luau derives `<=` from `<`, but its checker does not, and needs it for `>` too.
    let list = if is_value { &mut operators } else { &mut members };
    let types_of = |name| list.0.iter().find(|it| it.name == name).map(|it| it.types.clone());
    if let (Some(less), None) = (types_of("__lt"), types_of("__le")) {
        less.into_iter().for_each(|ty| list.add("__le", None, None, ty));
    }
    if class.def.is_range && !is_value {
        members.add("__len", None, None, format!("(self: {own}) -> number"));
        members.add("__iter", None, None, format!("(self: {own}) -> () -> (any, any)"));
    }
    for (name, ty) in crate::broma::metamethods(class.def, own) {
        members.add(name, None, None, ty);
    }
    if speller.surface.adds_clone(class) {
        members.add("Clone", None, None, format!("(self: {own}) -> {own}"));
    }
    if !is_value && parent.is_none() && !hidden.contains("Dispose") {
        members.add("Dispose", None, None, format!("(self: {own}) -> ()"));
    }

    let mut out = Writer::default();
    doc(&mut out, Some(&class.def.metadata));
    if is_value {
        value_types(&mut out, speller, class, (&members, indexer), &operators);
    } else {
        let extends = parent.map(|base| format!(" extends {}", speller.name(&base.name)));
        let head = format!("declare extern type {own}{} with", extends.unwrap_or_default());
        out.block(head, "end", |out| {
            members.write(out, |name| marks_read_only && names::is_identifier(name), "");
            indexer.iter().for_each(|indexer| out.line(indexer));
            if speller.side_bases(class).into_iter().chain([class]).any(|it| it.def.is_world()) {
                worlds::declare_members(out, marks_read_only);
            }
        });
    }
    if class.scriptable {
        out.block(format_args!("export type {own}_5Script = {{"), "}", |out| {
            for name in override_names(class) {
                put!(out, "read {}: ((...never) -> ...unknown)?,", key(name));
            }
        });
        classes::declare(&mut out, speller, class);
    }
    out.finish()
}

fn value_types(
    out: &mut Writer,
    speller: &LuauTypeSpeller,
    class: &BoundClass,
    (members, indexer): (&Members, Option<String>),
    operators: &Members,
) {
    let fields = |out: &mut Writer| {
        members.write(out, |_| true, ",");
        indexer.iter().for_each(|indexer| put!(out, "{indexer},"));
    };
    let own = speller.name(&class.def.name);
    if operators.0.is_empty() {
        out.block(format_args!("export type {own} = {{"), "}", fields);
    } else {
        put!(out, "export type {own} = setmetatable<{{");
        out.indented(fields);
        out.block("}, {", "}>", |out| operators.write(out, |_| true, ","));
    }
    put!(out, "--- What C++ takes for a `{own}`. A field that is left out has its default.");
    out.block(format_args!("export type {own}_5Fields = {{"), "}", |out| {
        speller.optional_fields(class).iter().for_each(|field| put!(out, "{field},"));
    });
}

/// Copies the members of each base's table into the class's table, except `new` and those that a
/// Broma class hides.
fn inherit_statics<'p>(root: &mut ScopeTable<'p>, surface: &LuauSurface<'p>) {
    for class in &surface.classes {
        for base in surface.plan.lineage(class.def).into_iter().skip(1) {
            if !surface.binds(base.def) {
                continue;
            }
            let ScopeTable { members, mut assignable, inner, .. } =
                root.at(base.def.name.segments()).clone();
            let scope = root.at(class.def.name.segments());
            let hidden = crate::broma::statics_hidden_from(surface.plan, class.def, base.def);
            for member in members.0.into_iter().filter(|it| it.name != "new") {
                if !scope.has(&member.name) && !hidden.contains(&member.name) {
                    scope.assignable.extend(assignable.take(&member.name));
                    scope.members.0.push(member);
                }
            }
            // A nested class may derive from the one around it, so only enums are copied.
            for (name, nested) in inner.into_iter().filter(|(_, it)| it.is_enum) {
                if !scope.has(name) {
                    scope.inner.insert(name, nested);
                }
            }
        }
    }
}

fn globals<'p>(speller: &LuauTypeSpeller<'p>) -> String {
    let surface = speller.surface;
    let mut root = ScopeTable::default();
    for def in &surface.enums {
        let scope = root.at(def.name.segments());
        scope.doc = Some(&def.metadata);
        scope.is_enum = true;
        scope.members.0.extend(def.script_enumerators().map(|it| {
            DefinedMember::new(
                it.name.clone(),
                Some(&it.metadata),
                speller.name(&def.name).to_owned(),
            )
        }));
    }
    for class in &surface.classes {
        let (def, own) = (class.def, speller.name(&class.def.name));
        let scope = root.at(def.name.segments());
        scope.doc = Some(&def.metadata);
        let callables = surface.callables(class);
        if surface.adds_new(class) {
            scope.members.add("new", None, None, format!("() -> {own}"));
        }
        // A `vector` has no methods, so its class's table has them.
        let is_vector = surface.plan.types.is_vector(def);
        for callable in callables.iter().filter(|it| it.kind.is_static() || is_vector) {
            scope.add_static(speller, callable, (Some(def), own));
        }
        if class.scriptable {
            scope.members.add("base", None, None, format!("(script: any) -> {own}"));
            scope.members.add("release", None, None, format!("(script: {own}_5Script) -> ()"));
            if !scope.has("extend") {
                scope.members.add("extend", None, None, classes::extend(own));
            }
        }
    }
    for (export, callable) in surface.exports.iter().filter(|(_, it)| it.kind.is_static()) {
        let scope = root.at(export.class.iter().copied());
        scope.add_static(speller, callable, (None, ""));
    }

    inherit_statics(&mut root, surface);
    // These come last, since a class that derives from a component need not be one.
    for class in &surface.classes {
        for (name, ty) in worlds::marks(speller, class) {
            root.at(class.def.name.segments()).members.add(name, None, None, ty);
        }
    }

    let mut out = Writer::default();
    // A global whose name is not an identifier cannot be declared. Scripts can still use it through
    // `_G`.
    for (name, scope) in root.inner.iter_mut().filter(|(name, _)| names::is_identifier(name)) {
        out.gap();
        doc(&mut out, scope.doc);
        out.block(format_args!("declare {name}: {{"), "}", |out| scope.write(out));
    }
    let has_hooks = hooks::declare(&mut out, surface);
    let has_classes = surface.classes.iter().any(|class| class.scriptable);
    if has_hooks || has_classes {
        out.gap();
        out.block("declare mirrorc: {", "}", |out| {
            let all = [(has_hooks, hooks::FUNCTIONS), (has_classes, classes::FIELD_FUNCTIONS)];
            let wanted = all.into_iter().filter(|(is_wanted, _)| *is_wanted);
            wanted.flat_map(|(_, text)| text.lines()).for_each(|line| out.line(line));
        });
    }
    out.gap();
    surface.skipped.iter().for_each(|skip| put!(out, "-- {}", line_comment(&skip.sentence())));
    out.finish()
}
