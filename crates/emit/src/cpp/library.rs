//! The generated C++ that is specific to the library of a `[[bind]]`.

use super::fields::EMPTY;
use crate::{GeneratedFile, header_group::HeaderGroup, put, start_from};
use mirrorc_model::library::{Library, macro_member, scope_tag};
use mirrorc_model::{Header, Model, TypeDef};

/// Makes a `<Scope>.bind.h` for each library. Generated code includes it as it would a marked
/// header.
pub fn headers(model: &Model) -> Vec<GeneratedFile> {
    let header = |(module, header, library): (_, &Header, &Library)| {
        let mut out = start_from(&library.includes.join(" and "));
        out.line("#pragma once");
        out.gap();
        out.line("#include <mirrorc/library.h>");
        out.gap();
        library.includes.iter().for_each(|name| put!(out, "#include <{name}>"));
        out.gap();
        out.block(format_args!("struct {} {{", scope_tag(header.stem())), "};", |out| {
            for name in &library.macros {
                put!(out, "static constexpr auto {} = ({name});", macro_member(name));
            }
        });
        crate::file(module, header.include.clone(), out)
    };
    model.libraries().map(header).collect()
}

/// Returns the initialiser of `Type::real_`. A library's class has no `GENERATED_BODY()` to report
/// its dynamic type, so the generated code tests each derived class with RTTI.
pub fn real_type(group: &HeaderGroup, def: &TypeDef) -> String {
    if !def.polymorphic {
        return EMPTY.to_owned();
    }
    let is_library = group.headers.iter().any(|it| it.path == def.header && it.library.is_some());
    // C++ defines a class after its bases, so in reverse order the most derived class is tested
    // first.
    let derived = group.types.iter().rev().filter(|it| is_library && derives(group, it, def));
    let derived: String = derived.map(|it| format!(", {}", it.cpp)).collect();
    match derived.is_empty() {
        true => "mirrorc::tables::real<MirrorcType>()".to_owned(),
        false => format!("mirrorc::library::real_among<MirrorcType{derived}>"),
    }
}

fn derives(group: &HeaderGroup, def: &TypeDef, from: &TypeDef) -> bool {
    let mut bases = def.bases.iter().filter_map(|base| group.find(&base.name));
    bases.any(|base| base.name == from.name || derives(group, base, from))
}
