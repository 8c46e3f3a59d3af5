//! Prints `Foo.broma.cpp` and `<Module>.library.cpp`.

use super::functions::{define, symbols};
use crate::{hash::stable_id, include, start_from};
use mirrorc_emit::{Writer, escape::c_string, put};
use mirrorc_model::TypeDef;
use mirrorc_model::broma::{
    self, BromaClass, BromaFieldContent, BromaLibrary, BromaMethod, MethodRole, hook_key,
};
use std::collections::{BTreeMap, BTreeSet};

fn source(library: &BromaLibrary, from: &str, body: impl FnOnce(&mut Writer)) -> Writer {
    let (mut out, namespace) = (start_from(from), broma::namespace(&library.module));
    out.gap();
    include(&mut out, &broma::header(&library.module));
    out.gap();
    out.line("MIRRORC_QUIET_BEGIN");
    put!(out, "namespace {namespace} {{");
    out.gap();
    body(&mut out);
    out.gap();
    put!(out, "}} // namespace {namespace}");
    out.line("MIRRORC_QUIET_END");
    out
}

pub fn library(library: &BromaLibrary) -> Writer {
    source(library, &format!("the module {}", library.module), |out| {
        let names = library.files.iter().map(|file| c_string(file.file_name().unwrap_or_default()));
        let names: Vec<_> = names.map(|name| format!("{{{name}}}")).collect();
        out.list("mirrorc::broma::File mirrorc_files[] = {", &names, "};");
        let mut classes: Vec<_> = library.classes.iter().filter(|it| it.is_polymorphic).collect();
        classes.sort_by_key(|class| &class.mangled);
        let classes = classes.iter().map(|class| format!("&{}::mirrorc_class", class.path));
        let classes = rows(out, "const mirrorc::broma::Class* const", "mirrorc_classes", classes);
        put!(out, "mirrorc::broma::Library mirrorc_library = {{mirrorc_files, {classes}}};");
        out.gap();
        out.block("void attach(const mirrorc::broma::Host& host) {", "}", |out| {
            out.line("mirrorc_library.attach(host);");
        });
        out.gap();
        if super::has_selectors(library) {
            out.line("mirrorc::broma::Selectors mirrorc_selectors(");
            out.line("    mirrorc_library, mirrorc::broma::entries_of<mirrorc_selectors>());");
            out.gap();
            out.block("void collect() {", "}", |out| out.line("mirrorc_selectors.collect();"));
        } else {
            out.line("void collect() {}");
        }
        library.functions.iter().for_each(|function| define(out, "auto ", function, ""));
    })
}

/// Writes an array, unless it is empty, and returns the initialiser of its `mirrorc::broma::Rows`.
fn rows(out: &mut Writer, ty: &str, name: &str, rows: impl Iterator<Item = String>) -> String {
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return "{}".to_owned();
    }
    out.list(&format!("static {ty} {name}[] = {{"), &rows, "};");
    name.to_owned()
}

pub fn part(
    library: &BromaLibrary,
    classes: &[(&BromaClass, &TypeDef)],
    dispatched: &BTreeSet<&str>,
) -> Writer {
    let files: BTreeSet<_> = classes.iter().map(|it| library.files[it.0.file].as_str()).collect();
    source(library, &Vec::from_iter(files).join(" and "), |out| {
        for (class, def) in classes {
            let path = &class.path;
            out.gap();
            if let Some(size) = class.size {
                put!(out, "static_assert(sizeof({path}) == {size});");
            }
            for field in &class.fields {
                if let BromaFieldContent::Member { name, .. } = &field.content {
                    put!(out, "static_assert(offsetof({path}, {name}) == {});", field.offset);
                }
            }
            out.gap();
            describe(out, class, def, dispatched);
            let name = path.rsplit("::").next().unwrap_or_default();
            for method in &class.methods {
                match method.role {
                    MethodRole::Function => define(out, &format!("auto {path}::"), method, name),
                    _ if class.is_borrowed => {}
                    _ => define(out, &format!("{path}::"), method, name),
                }
            }
        }
    })
}

fn describe(out: &mut Writer, class: &BromaClass, def: &TypeDef, dispatched: &BTreeSet<&str>) {
    let symbol = class.name.symbol();
    let bases =
        class.bases.iter().map(|it| format!("{{&{}::mirrorc_class, {}}}", it.path, it.offset));

    let overrides = class.overrides.iter().filter(|it| dispatched.contains(&*it.signature.call));
    let mut overrides: Vec<_> = overrides.map(|it| (stable_id(&it.signature.call), it)).collect();
    overrides.sort_by_key(|(call, _)| *call);
    let overrides = overrides.iter().map(|(call, it)| {
        let (result, address) = (stable_id(&it.signature.result), it.address.unwrap_or(0));
        let names = if it.symbols.is_empty() { "nullptr".to_owned() } else { symbols(&it.symbols) };
        format!("{{{call:#x}, {result:#x}, {address:#x}, {names}, {}}}", it.this_offset)
    });

    let fields = [
        c_string(class.name.as_str()),
        c_string(&class.mangled),
        "&mirrorc_library".to_owned(),
        format!("&mirrorc_files[{}]", class.file),
        rows(out, "const mirrorc::broma::Base", &format!("mirrorc_bases_{symbol}"), bases),
        rows(
            out,
            "const mirrorc::broma::Override",
            &format!("mirrorc_overrides_{symbol}"),
            overrides,
        ),
        rows(
            out,
            "mirrorc::broma::Site",
            &format!("mirrorc_sites_{symbol}"),
            sites(class, def).into_iter(),
        ),
    ];
    out.list(
        &format!("const mirrorc::broma::Class {}::mirrorc_class = {{", class.path),
        &fields,
        "};",
    );
}

/// Returns the hook sites in the order of the type's functions. A policy may have made that differ
/// from the order of the class's methods.
fn sites(class: &BromaClass, def: &TypeDef) -> Vec<String> {
    let hookable = class.methods.iter().filter(|it| it.is_hookable);
    let hookable: BTreeMap<_, _> =
        hookable.map(|it| (hook_key(&it.name, it.parameters.len(), it.receiver), it)).collect();
    let mut sites = Vec::new();
    for (index, it) in def.functions.iter().enumerate() {
        let method = hookable.get(&hook_key(&it.name, it.parameters.len(), it.receiver));
        if let Some(BromaMethod { address, this_offset, symbols: names, .. }) = method {
            sites.resize(index, "{}".to_owned());
            sites.push(match address {
                Some(address) => format!("{{{address:#x}, {this_offset}}}"),
                None => format!("{{0, {this_offset}, {}}}", symbols(names)),
            });
        }
    }
    sites
}
