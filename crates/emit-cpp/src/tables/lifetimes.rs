//! What the runtime needs of a class to know how long a script's references and objects live.

use mirrorc_emit::cpp::fields::EMPTY;
use mirrorc_emit::{Writer, put};
use mirrorc_model::{TypeDef, UnmarkedPointers};

/// The initialiser of `Type::tracked_`. The compiler decides, since it sees every base.
pub fn tracked(def: &TypeDef) -> &'static str {
    match def.unreflected_bases.is_empty() && def.non_public_bases.is_empty() {
        true => EMPTY,
        false => "mirrorc::tables::tracked<MirrorcType>()",
    }
}

/// Gives the initialiser of `Type::unmarked_pointers_`.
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

/// Gives the initialiser of `Type::unmarked_objects_`.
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
