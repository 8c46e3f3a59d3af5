//! The parts of a class's table that the runtime uses to track the lifetimes of scripts' references
//! and objects.

use mirrorc_emit::cpp::fields::EMPTY;
use mirrorc_emit::{Writer, put};
use mirrorc_model::{TypeDef, UnmarkedPointers};

/// Returns the initialiser of `Type::tracked_`. The compiler decides whether there is such a base,
/// since it sees all of them.
pub fn tracked(def: &TypeDef) -> &'static str {
    match def.unreflected_bases.is_empty() && def.non_public_bases.is_empty() {
        true => EMPTY,
        false => "mirrorc::tables::tracked<MirrorcType>()",
    }
}

/// Writes the function for `Type::unmarked_pointers_` if one is needed, and returns the
/// initialiser.
pub fn unmarked_pointers(out: &mut Writer, def: &TypeDef) -> &'static str {
    let fields = match &def.unmarked_pointers {
        UnmarkedPointers::In(fields) if fields.is_empty() => return EMPTY,
        UnmarkedPointers::In(fields) => fields,
        UnmarkedPointers::Unknown => return "mirrorc::tables::unknown_pointers",
    };
    out.gap();
    let parameters = "const void* object, mirrorc::tables::PointerVisitor show";
    out.block(format_args!("static bool show_unmarked_pointers({parameters}) {{"), "}", |out| {
        out.line("auto& self = *static_cast<const MirrorcType*>(object);");
        out.line("bool is_complete = true;");
        for field in fields {
            put!(out, "is_complete &= mirrorc::tables::show_pointers(self.{field}, show);");
        }
        out.line("return is_complete;");
    });
    "show_unmarked_pointers"
}

/// Writes the function for `Type::unmarked_objects_` if one is needed, and returns the initialiser.
pub fn unmarked_objects(out: &mut Writer, def: &TypeDef) -> &'static str {
    if def.unmarked_owners.is_empty() {
        return EMPTY;
    }
    out.gap();
    let parameters = "const void* object, mirrorc::tables::ObjectVisitor show";
    out.block(format_args!("static void show_unmarked_objects({parameters}) {{"), "}", |out| {
        out.line("auto& self = *static_cast<const MirrorcType*>(object);");
        for field in &def.unmarked_owners {
            put!(out, "mirrorc::tables::show_objects(self.{field}, show);");
        }
    });
    "show_unmarked_objects"
}
