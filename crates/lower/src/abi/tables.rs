//! Lists the entries of each table.

use super::{
    AbiCall, AbiEntry, AbiEntryKind, AbiResult, AbiTable, AbiTableOwner, Action, Reentry, manifest,
    names, reentry,
};
use crate::{
    Argument, BoundClass, BoundExport, BoundField, BoundMethod, Crossing, Direction, Keep, Plan,
    Semantics, Wire,
};
use mirrorc_model::{Passing, Receiver, TypeDef};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Returns the tables of the enums, then of the classes, then of the free functions.
pub fn tables<'a>(plan: &'a Plan<'a>) -> Vec<AbiTable<'a>> {
    let of_type = |def: &'a TypeDef, subject, entries| {
        let stem = def.header.file_stem().unwrap_or_default();
        table(def.name.to_string(), &def.module, stem, subject, entries)
    };
    let mut tables: Vec<_> =
        plan.enums.iter().map(|def| of_type(def, AbiTableOwner::Enum(def), Vec::new())).collect();
    let classes = plan.classes.par_iter();
    tables.par_extend(classes.map(|it| of_type(it.def, AbiTableOwner::Class(it), of_class(it))));

    let mut by_header: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for export in &plan.exports {
        let stem = export.export.header.file_stem().unwrap_or_default();
        by_header.entry((export.export.module.as_str(), stem)).or_default().push(export);
    }
    tables.extend(by_header.into_iter().map(|((module, stem), exports)| {
        let name = format!("functions of {}", names::mangled([stem]));
        table(name, module, stem, AbiTableOwner::Exports, of_exports(&exports))
    }));

    tables.par_iter_mut().for_each(|table| reentry::fill(plan, table));
    tables
}

fn table<'a>(
    name: String,
    module: &'a str,
    stem: &'a str,
    subject: AbiTableOwner<'a>,
    entries: Vec<AbiEntry<'a>>,
) -> AbiTable<'a> {
    AbiTable {
        manifest: manifest::text(&name, subject, &entries),
        name,
        module,
        stem,
        subject,
        entries,
    }
}

struct Entries<'a> {
    prefix: String,
    list: Vec<AbiEntry<'a>>,
}

fn bare(action: Action<'_>, receiver: Receiver) -> AbiCall<'_> {
    let (arguments, shapes) = (Vec::new(), String::new());
    AbiCall {
        action,
        receiver,
        takes_script: false,
        arguments,
        result: None,
        shapes,
        fast: false,
        reentry: Reentry::default(),
    }
}

/// `ordinal` distinguishes the method from earlier functions of the same name.
fn name_of(method: &BoundMethod, ordinal: usize) -> String {
    let name = &method.function.name;
    match method.function.accessor {
        Some(accessor) => names::of_property(accessor.verb(), name),
        None => names::versioned(names::mangled([names::identifier(name).as_str()]), ordinal),
    }
}

fn of_class<'a>(class: &'a BoundClass<'a>) -> Vec<AbiEntry<'a>> {
    let mut entries = Entries { prefix: names::of_type(class.def), list: Vec::new() };
    entries.push("typeid".to_owned(), AbiEntryKind::Type);
    entries.lifetime(class);
    for base in &class.bases {
        entries.push(
            format!("as_{}", names::mangled(base.name.segments())),
            AbiEntryKind::Upcast(base),
        );
    }
    class.fields.iter().for_each(|field| entries.field(field));
    for method in &class.methods {
        let name = name_of(method, method.ordinal);
        entries.address("", method, Action::Method(method));
        entries.function(&name, method, || bare(Action::Method(method), method.function.receiver));
    }
    for (index, it) in class.overrides.iter().enumerate() {
        let BoundMethod { function, parameters, result, .. } = &it.method;
        let before = class.overrides[..index].iter();
        let ordinal = before.filter(|other| other.method.function.name == function.name).count();
        let name = name_of(&it.method, ordinal);
        let shapes = format!("virtual_{name}");
        entries.shapes(&shapes, &it.method, true);
        for (verb, action) in [("virtual", Action::Virtual(it)), ("base", Action::Base(it))] {
            let (arguments, result) = (parameters.clone(), result.map(AbiResult::Value));
            let call = bare(action, function.receiver);
            let call = AbiCall { arguments, result, shapes: shapes.clone(), ..call };
            entries.push(format!("{verb}_{name}"), AbiEntryKind::Call(call));
        }
    }
    entries.list
}

fn of_exports<'a>(exports: &[&'a BoundExport<'a>]) -> Vec<AbiEntry<'a>> {
    let mut entries = Entries { prefix: "mc".to_owned(), list: Vec::new() };
    for export in exports {
        let (class, method) = (names::mangled(export.class.iter().copied()), &export.method);
        let name = format!("{class}_{}", name_of(method, method.ordinal));
        entries.address(&format!("{class}_"), method, Action::Free(export));
        entries.function(&name, method, || bare(Action::Free(export), Receiver::None));
    }
    entries.list
}

impl<'a> Entries<'a> {
    fn push(&mut self, name: String, kind: AbiEntryKind<'a>) {
        let symbol = [&self.prefix, "_", &name].concat();
        // A member whose name starts with an underscore is mangled to start with a digit.
        let name = if name.starts_with(char::is_numeric) { format!("new_{name}") } else { name };
        self.list.push(AbiEntry { name, symbol, kind });
    }

    fn lifetime(&mut self, class: &'a BoundClass<'a>) {
        let by_reference = class.semantics == Semantics::Reference;
        let wire = if by_reference { Wire::Object(class.def) } else { Wire::Plain(class.def) };
        let make = |action, receiver| AbiCall {
            takes_script: class.scriptable && receiver == Receiver::None,
            result: Some(AbiResult::Made(wire)),
            ..bare(action, receiver)
        };
        if class.scriptable || !class.def.never_constructed() {
            if !class.constructors.iter().any(|it| it.overload.required == 0) {
                self.push(
                    "new".to_owned(),
                    AbiEntryKind::Call(make(Action::Construct(None), Receiver::None)),
                );
            }
            for method in &class.constructors {
                let name = names::versioned("new".to_owned(), method.ordinal + 1);
                self.function(&name, method, || {
                    make(Action::Construct(Some(method)), Receiver::None)
                });
            }
        }
        if by_reference {
            self.push(
                "new_copy".to_owned(),
                AbiEntryKind::Call(make(Action::Copy, Receiver::Const)),
            );
            self.push(
                "delete".to_owned(),
                AbiEntryKind::Call(bare(Action::Delete, Receiver::Mutable)),
            );
        }
        if class.scriptable {
            let call = bare(Action::DeleteScripted, Receiver::Mutable);
            self.push("delete_scripted".to_owned(), AbiEntryKind::Call(call));
        }
    }

    fn field(&mut self, field: &'a BoundField<'a>) {
        let BoundField { property, crossing, fast, .. } = *field;
        let name = |verb| names::of_property(verb, &property.name);
        let boxed = matches!(crossing.wire, Wire::Boxed);
        if boxed {
            self.push(name("shape"), AbiEntryKind::FieldShape(field));
        }
        let frozen = crossing.passing == Passing::Reference && !field.mutable;
        let passing = if frozen { Passing::ConstReference } else { crossing.passing };
        let result = Some(AbiResult::Value(Crossing { passing, ..crossing }));
        let get = bare(Action::Get(field), Receiver::Const);
        self.push(name("get"), AbiEntryKind::Call(AbiCall { result, fast, ..get }));

        // A boxed property that has an address needs no setter, because scripts assign it through
        // its shape.
        if field.assignable && (!boxed || property.is_indirect()) {
            let passing = if boxed { Passing::Value } else { Passing::ConstReference };
            let crossing = Crossing { passing, ..crossing };
            let arguments = vec![Argument {
                name: "value",
                crossing,
                direction: Direction::In,
                keep: Keep::Adds,
            }];
            let set = bare(Action::Set(field), Receiver::Mutable);
            self.push(name("set"), AbiEntryKind::Call(AbiCall { arguments, fast, ..set }));
        }
    }

    fn address(&mut self, prefix: &str, reader: &BoundMethod, action: Action<'a>) {
        if reader.has_address() {
            let name = names::of_property("get_address", &reader.function.name);
            self.push(format!("{prefix}{name}"), AbiEntryKind::Address(action));
        }
    }

    /// Adds one entry for each number of arguments, since only the compiler knows the default
    /// values.
    fn function(
        &mut self,
        name: &str,
        method: &'a BoundMethod<'a>,
        start: impl Fn() -> AbiCall<'a>,
    ) {
        self.shapes(name, method, false);
        let most = method.parameters.len();
        for count in (method.overload.required..=most).rev() {
            let mut call = start();
            call.arguments = method.parameters[..count].to_vec();
            call.result = call.result.or(method.result.map(AbiResult::Value));
            (call.shapes, call.fast) = (name.to_owned(), method.fast && !call.takes_script);
            let with = if count == most { String::new() } else { format!("_with{count}") };
            self.push(format!("{name}{with}"), AbiEntryKind::Call(call));
        }
    }

    /// Adds the shapes of boxed values. `of_text` adds those of strings too, because a script that
    /// overrides a function receives its strings unconverted.
    fn shapes(&mut self, name: &str, method: &'a BoundMethod<'a>, of_text: bool) {
        let function = method.function;
        let parameters = function.parameters.iter().zip(&method.parameters).zip(0..);
        let parameters =
            parameters.map(|((it, own), index)| (&it.value, own.crossing, Some(index)));
        let result = function.result.as_ref().zip(method.result).map(|(it, own)| (it, own, None));
        for (value, crossing, index) in parameters.chain(result) {
            if matches!((crossing.wire, of_text), (Wire::Boxed, _) | (Wire::Text, true)) {
                self.push(names::of_shape(name, index), AbiEntryKind::ValueShape(value));
            }
        }
    }
}
