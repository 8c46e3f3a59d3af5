//! Writes `<Module>.module.cs`.

use crate::context::CSharpContext;
use crate::{names, natives, source};
use mirrorc_emit::{
    GeneratedFile, Writer, bound, escape::line_comment, hash::stable_id, put, start_from,
};
use mirrorc_lower::abi::AbiTable;
use mirrorc_lower::{BoundClass, Semantics, Skip};
use mirrorc_model::{Module, Type};
use std::collections::BTreeSet;

pub fn file(context: &CSharpContext, module: &Module, tables: &[AbiTable]) -> GeneratedFile {
    let name = &module.name;
    let own: Vec<_> = tables.iter().filter(|table| table.module == name).collect();
    let classes = || own.iter().filter_map(|table| table.class());
    let mut out = start_from(&format!("the module {name}"));
    source::open(&mut out);
    left_out(&mut out, context, module);
    out.gap();
    out.line("namespace Mirrorc");
    out.block("{", "}", |out| {
        out.line("partial class Modules");
        out.block("{", "}", |out| {
            let depends = &module.depends;
            let checksum = bound::checksum(own.iter().copied());
            put!(out, "public static readonly NativeModule {} =", names::identifier(name));
            out.indented(|out| {
                put!(out, "new(\"{name}\", {depends:?}, {checksum:#018x}, MirrorcParts.Manifest, MirrorcParts.ClassOf, MirrorcParts.CheckMirrors);");
            });
        });
    });
    out.gap();
    out.line("namespace Mirrorc.Generated { }");
    out.gap();
    out.line("file static class MirrorcParts");
    out.block("{", "}", |out| {
        out.line("public static mc::NativeClass? ClassOf(ulong id) => id switch");
        out.block("{", "};", |out| {
            for def in classes().map(|class| class.def).filter(|def| def.polymorphic) {
                put!(out, "{:#018x} => {},", stable_id(def.name.as_str()), natives::class_of(def));
            }
            if let Some(world) = classes().find(|class| class.def.is_world()) {
                put!(out, "mc::NativeModule.WorldId => {},", natives::class_of(world.def));
            }
            out.line("_ => null,");
        });
        let mirrors = classes().filter(|class| matches!(class.semantics, Semantics::Mirror(_)));
        check_mirrors(out, context, &mirrors.collect::<Vec<_>>());
        out.gap();
        let manifest: String = own.iter().map(|table| table.manifest.as_str()).collect();
        put!(out, "public static global::System.ReadOnlySpan<byte> Manifest() => \"\"\"\n{manifest}\n\"\"\"u8;");
    });
    mirrorc_emit::file(module, format!("{name}.module.cs"), out)
}

fn left_out(out: &mut Writer, context: &CSharpContext, module: &Module) {
    let is_in_own_header = |skip: &&Skip| {
        let mut paths = module.headers.iter().map(|header| header.path.as_str());
        paths.any(|path| skip.span.file.ends_with(path.trim_start_matches("../")))
    };
    // A function that a derived class cannot override is in its base's header, which may be in this
    // module.
    let is_known = |skip: &&Skip| {
        context
            .module_of(&skip.owner)
            .is_none_or(|it| it == module.name || module.depends.iter().any(|name| name == it))
    };
    for skip in context.plan.skipped.iter().filter(is_known).filter(is_in_own_header) {
        put!(out, "// {}", line_comment(&skip.sentence()));
    }
}

/// Writes the method that checks each mirror's layout. A member is looked for as C++ spells it, and
/// with its first letter in the other case. If the mirror has neither, C# falls back on the
/// extension of that name.
fn check_mirrors(out: &mut Writer, context: &CSharpContext, mirrors: &[&BoundClass]) {
    let mut tried = BTreeSet::new();
    out.gap();
    out.line("public static void CheckMirrors()");
    out.block("{", "}", |out| {
        for (index, class) in mirrors.iter().enumerate() {
            let (def, ty) = (class.def, context.types.named(class.def));
            out.gap();
            put!(out, "var mirror{index} = new mc::Mirror<{ty}>(\"{}\", {});", def.name, def.size);
            for property in class.fields.iter().filter(|it| it.is_stored()).map(|it| it.property) {
                let (size, scalar) = match &property.ty {
                    Type::Scalar { kind } => (kind.size(), format!("typeof({})", names::scalar(*kind))),
                    Type::Enum { name } | Type::Struct { name } => {
                        (context.plan.types.bound(name).map_or(0, |def| def.size), "null".to_owned())
                    }
                    // A fixed buffer cannot be read as a value.
                    _ => continue,
                };
                let (name, offset) = (&property.name, property.offset);
                let (first, rest) = name.split_at(name.chars().next().map_or(0, char::len_utf8));
                for spelled in BTreeSet::from([first.to_lowercase() + rest, first.to_uppercase() + rest]) {
                    let member = names::identifier(&spelled);
                    put!(out, "mirror{index}.Expect(mirror{index}.Probe.{member}, \"{spelled}\", {offset}, {size}, {scalar});");
                    tried.insert(member);
                }
            }
        }
    });
    if !tried.is_empty() {
        out.gap();
        out.line("extension<TMirror>(TMirror __probe) where TMirror : unmanaged");
        out.block("{", "}", |out| {
            tried.iter().for_each(|it| put!(out, "public mc::Absent {it} => default;"))
        });
    }
}
