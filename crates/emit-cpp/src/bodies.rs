//! Prints `Foo.generated.h`, which defines each `GENERATED_BODY()` of `Foo.h`.

use crate::body_checks::{self, BodyChecks};
use crate::{file, header_group::HeaderGroup, names, start};
use mirrorc_emit::{CppReplacement, GeneratedFile, Writer, put};
use mirrorc_model::{GeneratedBody, Symbol};
use std::collections::{BTreeMap, BTreeSet};

pub fn header(group: &HeaderGroup, replacement: Option<&CppReplacement>) -> GeneratedFile {
    let mut modules = BTreeSet::new();
    let mut lines: BTreeMap<u32, Vec<&GeneratedBody>> = BTreeMap::new();
    let mut checks: BTreeMap<u32, BodyChecks> = BTreeMap::new();
    for (module, header) in group.catalog.namesakes(group.stem) {
        checks.extend(body_checks::by_line(group.catalog.types_in(module, header), header));
        modules.insert(module.name.as_str());
        for body in &header.bodies {
            lines.entry(body.line).or_default().push(body);
        }
    }
    let own = replacement.and_then(|it| it.headers.get(group.stem));
    let has_tables = replacement.is_none_or(|it| it.tables);
    // A check names one class, so it cannot be in a macro that several classes share.
    checks.retain(|line, _| has_tables && lines[line].len() == 1);

    let id = names::file_id(group.stem);
    let mut out = start(group);
    out.line("// It has no include guard, because each inclusion must set CURRENT_FILE_ID.");
    out.gap();
    if has_tables {
        let has_template = lines.values().flatten().any(|body| body.is_template);
        put!(out, "#include <mirrorc/{}.h>", if has_template { "instance" } else { "body" });
        out.gap();
        modules.into_iter().flat_map(names::entry_points).for_each(|line| out.line(line));
    }
    let declarations: BTreeSet<_> = checks.values().map(|it| it.declaration.as_str()).collect();
    guarded(&mut out, &["CHECKS", group.stem], &Vec::from_iter(declarations).join("\n"));
    for (module, text) in own.iter().flat_map(|own| &own.preambles) {
        guarded(&mut out, &["PACK", module, group.stem], text.trim());
    }
    out.gap();
    put!(out, "#undef CURRENT_FILE_ID\n#define CURRENT_FILE_ID {id}");
    for (line, bodies) in lines {
        out.gap();
        put!(out, "#define {id}_{line}_PROBE ~, MIRRORC_KNOWN_BODY");
        let access = bodies[0].access.keyword();
        let own = own.and_then(|own| own.bodies.get(&line));
        let first = match own {
            None => members(group, &bodies, "BODY"),
            Some(_) if has_tables => members(group, &bodies, "LINK"),
            Some(_) => "public:".to_owned(),
        };
        let checks = checks.get(&line).map(|checks| &checks.lines);
        put!(out, "#define {id}_{line}_GENERATED_BODY \\");
        out.indented(|out| {
            put!(out, "{first} \\");
            checks.into_iter().chain(own).flatten().for_each(|line| put!(out, "{line} \\"));
            put!(out, "{access}:");
        });
    }
    file(group.module, names::header_file(group.stem), out)
}

/// Writes definitions, which a second inclusion must not repeat. The guard is named after `parts`.
fn guarded(out: &mut Writer, parts: &[&str], text: &str) {
    if !text.is_empty() {
        let guard = Symbol::from_segments(["MIRRORC"].iter().chain(parts).copied());
        out.gap();
        put!(out, "#ifndef {guard}\n#define {guard}\n\n{text}\n\n#endif");
    }
}

/// Returns the member declarations that suit all of `bodies`, which have the same line number in
/// headers with one stem. `kind` selects one of the macros in `body.h`.
fn members(group: &HeaderGroup, bodies: &[&GeneratedBody], kind: &str) -> String {
    let GeneratedBody { class, polymorphic, .. } = bodies[0];
    let nameable = !class.is_empty()
        && !group.catalog.hides_own_name(class)
        && bodies.iter().all(|other| other.class == *class);
    let members = match nameable {
        true if bodies.iter().all(|body| body.is_c_struct) => format!("MIRRORC_C_{kind}({class})"),
        true => format!("MIRRORC_{kind}({class})"),
        false => format!("MIRRORC_NAMELESS_{kind}()"),
    };
    let real_type = match (bodies.iter().any(|body| body.is_template), polymorphic) {
        (true, true) => " MIRRORC_REAL_INSTANCE(virtual)",
        (true, false) => " MIRRORC_REAL_INSTANCE()",
        (false, true) => " MIRRORC_REAL_TYPE()",
        (false, false) => "",
    };
    members + real_type
}
