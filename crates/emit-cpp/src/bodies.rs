//! `Foo.generated.h`.

use crate::{file, names, start, unit::Unit};
use mirrorc_emit::{File, put};
use mirrorc_model::Body;
use std::collections::{BTreeMap, BTreeSet};

pub fn header(unit: &Unit) -> File {
    let mut modules = BTreeSet::new();
    let mut lines: BTreeMap<u32, Vec<&Body>> = BTreeMap::new();
    for (module, header) in unit.catalog.namesakes(unit.stem) {
        modules.insert(module.name.as_str());
        for body in &header.bodies {
            lines.entry(body.line).or_default().push(body);
        }
    }

    let id = names::file_id(unit.stem);
    let mut out = start(unit);
    out.line("// It has no include guard, because each inclusion must set CURRENT_FILE_ID.");
    out.gap();
    let has_template = lines.values().flatten().any(|body| body.is_template);
    put!(out, "#include <mirrorc/{}.h>", if has_template { "instance" } else { "body" });
    out.gap();
    modules.into_iter().flat_map(names::entry_points).for_each(|line| out.line(line));
    out.gap();
    put!(out, "#undef CURRENT_FILE_ID\n#define CURRENT_FILE_ID {id}");
    for (line, bodies) in lines {
        out.gap();
        put!(out, "#define {id}_{line}_PROBE ~, MIRRORC_KNOWN_BODY");
        put!(out, "#define {id}_{line}_GENERATED_BODY {}", expansion(unit, &bodies));
    }
    file(unit.module, names::header_file(unit.stem), out)
}

/// What serves all of `bodies`, which stand on one line of headers with one stem.
fn expansion(unit: &Unit, bodies: &[&Body]) -> String {
    let Body { class, access, polymorphic, .. } = bodies[0];
    let nameable = !class.is_empty()
        && !unit.catalog.hides_own_name(class)
        && bodies.iter().all(|other| other.class == *class);
    let members = match nameable {
        true => format!("MIRRORC_BODY({class})"),
        false => "MIRRORC_NAMELESS_BODY()".to_owned(),
    };
    let real_type = match (bodies.iter().any(|body| body.is_template), polymorphic) {
        (true, true) => " MIRRORC_REAL_INSTANCE(virtual)",
        (true, false) => " MIRRORC_REAL_INSTANCE()",
        (false, true) => " MIRRORC_REAL_TYPE()",
        (false, false) => "",
    };
    format!("{members}{real_type} {}:", access.keyword())
}
