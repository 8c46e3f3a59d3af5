//! The checks that `GENERATED_BODY()` adds to the user's own sources.
//!
//! A shard includes several headers, as the parse does. So the two can agree with each other, and
//! still differ from a source that includes only one header.
//!
//! The linker compares each class's layout between all sources of a program or library. The layout
//! is its size and alignment, and each property's offset, size and whether it is a floating-point
//! number. For this, each class adds an empty function that `--gc-sections` removes. A source that
//! uses reflection on the class is also compared with the class's module, in any library. A
//! difference goes unnoticed if:
//!
//! - only bit-fields or unmarked members trade places;
//! - the class is a template or an alias, and keeps its size;
//! - the source uses no reflection on the class, and the module is in another shared library, the
//!   build uses `cl.exe` or is for an Apple system, the class is a template or an alias, or its
//!   body has the same line number as one in another header of the same name;
//! - the source only makes a `Ref` to a class that has no `GENERATED_BODY()`.
//!
//! A body also confirms the enumerators of the public enums above it in its header. It does not if:
//!
//! - the enum has more than 1,000 enumerators;
//! - the enumerator comes from an included file, or from an `#if` branch that ends before the
//!   class;
//! - its name could be a macro at the class, as X11's `None` can. That is assumed if the header
//!   defines or undefines the name, or has an `#include`, a `push_macro` or a `pop_macro` in
//!   between.

use mirrorc_emit::cpp::confirm::{integer_literal, is_large_enum};
use mirrorc_emit::escape::c_message;
use mirrorc_model::{Header, Property, Storage, TypeDef, TypeKind, TypeOrigin};
use std::collections::BTreeMap;

pub struct BodyChecks {
    /// The declaration that the checks need at the top of the generated header.
    pub declaration: String,
    /// The lines that are added to the body.
    pub lines: Vec<String>,
}

/// Returns the checks of each body of `header`, by the line that the body is on. `types` are those
/// of the header.
pub fn by_line(types: &[&TypeDef], header: &Header) -> BTreeMap<u32, BodyChecks> {
    let defined = || types.iter().copied().filter(|def| def.origin == TypeOrigin::Definition);
    // Every source that includes the header compiles these checks, so a large enum is left out.
    let is_checked_enum =
        |def: &&TypeDef| def.kind == TypeKind::Enum && def.public && !is_large_enum(def);
    let mut enums = defined().filter(is_checked_enum).peekable();
    let classes: BTreeMap<_, _> = defined().map(|def| (&def.name, def)).collect();

    let mut checks = BTreeMap::new();
    for body in header.bodies.iter().filter(|body| !body.is_template) {
        let Some(class) = body.reflected.as_ref().and_then(|name| classes.get(name)) else {
            continue;
        };
        let symbol = class.name.symbol();
        let declaration = format!("MIRRORC_DECLARE_SAME_CLASS({symbol})");
        let mut lines = layout(class, header);
        lines.push(format!("MIRRORC_CONFIRM_SAME_CLASS({symbol})"));
        // An enum has no body of its own, so the first class after it checks it.
        while let Some(earlier) = enums.next_if(|def| def.span.start < class.span.start) {
            enumerators(&mut lines, earlier, body.line);
        }
        checks.insert(body.line, BodyChecks { declaration, lines });
    }
    checks
}

/// Returns the lines of the function that hashes the layout of `class`.
fn layout(class: &TypeDef, header: &Header) -> Vec<String> {
    let is_nameable = |property: &&Property| {
        // A member that is declared before the class belongs to an unreflected base, and may be
        // private to it.
        let is_own =
            property.span.file == class.span.file && property.span.start > class.span.start;
        is_own && !header.undefined_macros.contains(&property.cpp_name)
    };
    let mut lines = vec!["MIRRORC_LAYOUT_BEGIN".to_owned()];
    for Property { cpp_name: name, storage, .. } in class.properties.iter().filter(is_nameable) {
        match storage {
            Storage::Field | Storage::Unaligned | Storage::Reinterpreted { .. } => {
                lines.push(format!("    MIRRORC_LAYOUT_FIELD({name})"));
            }
            Storage::BitField { .. }
            | Storage::Stub { .. }
            | Storage::Computed { .. }
            | Storage::Static { .. } => {}
        }
    }
    lines.push("MIRRORC_LAYOUT_END".to_owned());
    lines
}

fn enumerators(lines: &mut Vec<String>, def: &TypeDef, body_line: u32) {
    // An enumerator may be deprecated.
    lines.push("MIRRORC_QUIET_BEGIN".to_owned());
    for enumerator in def.enumerators.iter().filter(|it| body_line < it.nameable_before_line) {
        let (name, value) = (&enumerator.name, integer_literal(enumerator.value));
        let label = c_message(&format!("{}::{name}", def.name));
        lines.push(format!("MIRRORC_CONFIRM_SAME_VALUE({label}, ::{}::{name}, {value})", def.cpp));
    }
    lines.push("MIRRORC_QUIET_END".to_owned());
}
