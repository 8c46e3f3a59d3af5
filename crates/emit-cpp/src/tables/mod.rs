//! Prints `Foo.generated.cpp`. Each type's tables are members of a specialisation of
//! `MirrorcAccess`, which every reflected class befriends. Its argument is a tag in an unnamed
//! namespace, so the tables have internal linkage.

mod functions;
mod hooks;
mod lifetimes;
pub mod properties;
mod rows;
mod simple_records;
mod virtual_bases;

use crate::{exporting, file, hash::stable_id, header_group::HeaderGroup, include, names, start};
use mirrorc_emit::cpp::fields::{EMPTY, Fields, counted, text};
use mirrorc_emit::cpp::table_names::{self, holder};
use mirrorc_emit::cpp::{confirm, definitions, library, without_macros};
use mirrorc_emit::{GeneratedFile, Writer, put};
use mirrorc_model::{TypeDef, TypeKind, TypeOrigin, keys};
use rows::{flags, named, table};

pub fn source(group: &HeaderGroup, has_own_bodies: bool) -> GeneratedFile {
    let mut out = start(group);
    if !group.types.is_empty() {
        out.gap();
        group.module.precompiled_header.iter().for_each(|header| include(&mut out, header));
        hooks::include(&mut out, group);
        out.line("#include <mirrorc/tables.h>");
        out.gap();
        // This comes before the headers, since a warning about an implicit member points at its
        // class.
        out.line("MIRRORC_QUIET_BEGIN");
        out.gap();
        group.headers.iter().for_each(|header| include(&mut out, &header.include));
        definitions::include_all(&mut out, group, &[]);
        group.module.adaptors.iter().for_each(|header| include(&mut out, header));
        without_macros(&mut out, |out| {
            exporting(out, group.module, |out, export| {
                group
                    .types
                    .iter()
                    .for_each(|def| describe(out, group, def, export, has_own_bodies));
                type_list(out, group, export);
            });
        });
        out.gap();
        out.line("MIRRORC_QUIET_END");
    }
    file(group.module, names::source_file(group.stem), out)
}

fn type_list(out: &mut Writer, group: &HeaderGroup, export: &str) {
    let list = names::type_list(group.stem);
    out.gap();
    out.block(format_args!("static constexpr const mirrorc::Type* {list}[] = {{"), "};", |out| {
        group.types.iter().for_each(|def| put!(out, "&{}::type_table,", holder(def)));
    });
    out.gap();
    let function = table_names::type_at(group);
    let head = format!("{export} const mirrorc::Type* {function}(std::size_t position) {{");
    out.block(head, "}", |out| put!(out, "return {list}[position];"));
}

/// Returns true if several unrelated modules may each describe this C++ type.
pub fn may_repeat(def: &TypeDef) -> bool {
    def.origin != TypeOrigin::Definition
}

fn describe(
    out: &mut Writer,
    group: &HeaderGroup,
    def: &TypeDef,
    export: &str,
    has_own_bodies: bool,
) {
    let (tag, holder) = (table_names::tag(def), holder(def));
    out.gap();
    put!(out, "namespace {{ struct {tag}; }}");
    let mut cpp = def.cpp.to_string();
    if !def.public {
        out.line("// An explicit instantiation may name a private type.");
        put!(out, "template struct mirrorc::detail::Bind<{tag}, {cpp}*>;");
        cpp = format!("mirrorc::detail::Bound<{tag}>");
    }
    out.gap();

    let mut fields = Fields::default();
    out.line("template <>");
    out.block(format_args!("struct {holder} {{"), "};", |out| {
        put!(out, "using MirrorcType = {cpp};");
        out.line("static const mirrorc::Type type_table;");
        out.gap();
        confirm::reflected_type(out, group, def, has_own_bodies);
        out.gap();
        let name = named(out, &text(def.name.as_str()), &def.metadata, "type_specifiers");
        fields = Fields::default()
            .required(
                "shape",
                simple_records::shape(out, group, def).unwrap_or_else(|| layout(group, def)),
            )
            .required("name", name)
            .required("id", format!("{:#018x}", stable_id(def.name.as_str())))
            .optional("flags", type_flags(def))
            .optional("enumerators", enumerators(out, def))
            .optional("properties", properties::describe(out, group, def))
            .optional("functions", functions::methods(out, group, def))
            .optional("constructors", functions::constructors(out, group, def))
            .optional("bases", bases(out, group, def))
            .optional("real", library::real_type(group, def))
            .optional("tracked", lifetimes::tracked(def))
            .optional("unmarked_pointers", lifetimes::unmarked_pointers(out, def))
            .optional("unmarked_objects", lifetimes::unmarked_objects(out, def))
            .optional("statics", properties::describe_statics(out, group, def));
    });
    out.gap();
    fields.write(out, &format!("constexpr mirrorc::Type {holder}::type_table = {{"), "};");

    let weak = if may_repeat(def) { " MIRRORC_WEAK" } else { "" };
    // A source calls the first overload if the type is incomplete there, and otherwise the second.
    for key in ["MirrorcKey", "mirrorc::detail::SizedKey"] {
        out.gap();
        let head = format!("{export}{weak} const mirrorc::Type* mirrorc_type_of({key}<{cpp}>*) {{");
        out.block(head, "}", |out| put!(out, "return &{holder}::type_table;"));
    }
    hooks::entry_points(out, def, &holder);
}

fn layout(group: &HeaderGroup, def: &TypeDef) -> String {
    if def.kind == TypeKind::Enum {
        return "mirrorc::tables::enumeration<MirrorcType>()".to_owned();
    }
    let restrictions = [
        ("NoCopy", !def.may_copy()),
        ("NoMove", !def.movable),
        ("NoDestroy", !def.destructible),
        // A generated Broma class declares only the constructors that can be called.
        ("NoDefault", !def.constructible && def.origin != TypeOrigin::Broma),
        ("NoConstruct", def.never_constructed()),
        ("VirtualBase", virtual_bases::any_has_data(group, def)),
    ];
    match flags("mirrorc::tables", restrictions).as_str() {
        "0" => "mirrorc::tables::record<MirrorcType>()".to_owned(),
        some => format!("mirrorc::tables::record<MirrorcType, {some}>()"),
    }
}

fn type_flags(def: &TypeDef) -> String {
    let facts = [
        ("Class", def.kind == TypeKind::Class),
        ("Polymorphic", def.polymorphic),
        ("Abstract", def.never_constructed()),
        ("HidesData", def.hides_data),
    ];
    let specifiers = rows::specified(
        &def.metadata,
        [keys::BIT_MASK, keys::COMPONENT, keys::SYSTEM, keys::EVENT],
    );
    flags("mirrorc::Type", facts.into_iter().chain(specifiers))
}

fn enumerators(out: &mut Writer, def: &TypeDef) -> String {
    out.gap();
    // Counting the length of every name of a huge enum would exceed Clang's limit on the steps of a
    // constant expression.
    let literal = if def.enumerators.len() > 1000 { counted } else { text };
    let rows = def.enumerators.iter().map(|enumerator| {
        let name = &enumerator.name;
        let named =
            named(out, &literal(name), &enumerator.metadata, &format!("specifiers_of_{name}"));
        // The compiler may not know the enumerators of a stub.
        let value = match def.origin {
            TypeOrigin::Stub => format!("{:#x}ull", enumerator.value as u64),
            _ => format!("MirrorcType::{name}"),
        };
        let value = format!("static_cast<std::int64_t>({value})");
        (name.as_str(), Fields::default().required("name", named).required("value", value))
    });
    let rows: Vec<_> = rows.collect();
    let initialiser = table(out, "mirrorc::Enumerator", "enumerator", &rows);
    confirm::large_enum(out, def, "enumerator_table");
    initialiser
}

fn bases(out: &mut Writer, group: &HeaderGroup, def: &TypeDef) -> String {
    if def.bases.is_empty() {
        return EMPTY.to_owned();
    }
    out.gap();
    out.block("static constexpr mirrorc::Base base_table[] = {", "};", |out| {
        for base in &def.bases {
            let Some(found) = group.find(&base.name) else { continue };
            let function = if group.links_to(found) { "base" } else { "foreign_base" };
            let (cpp, is_virtual) = (&found.cpp, base.is_virtual);
            put!(
                out,
                "mirrorc::tables::{function}<MirrorcType, {cpp}>(/*is_virtual=*/{is_virtual}),"
            );
        }
    });
    "base_table".to_owned()
}
