//! The types of a world's methods, which the binder itself provides.
//!
//! A script names a component by its class's table. The checker learns the class from members of
//! that table which exist only in the definitions.

use crate::types::LuauTypeSpeller;
use mirrorc_emit::{Writer, put};
use mirrorc_lower::{BoundClass, Semantics, luau::LuauSurface};
use mirrorc_model::keys;

/// There is one for each type that `Each` can take: `most_columns` in the binder.
const TYPE_PARAMETERS: [&str; 8] = ["A", "B", "C", "D", "E", "F", "G", "H"];

/// A member of an extern type cannot have type parameters, so the generic methods are aliases.
const ALIASES: &str = "export type mirrorc_Entity = number
--- The table of a `REFLECT(Component)` class.
export type mirrorc_Component<T> = { read mirrorc_component: T }
type mirrorc_WorldAdd = <T, V>(
    self: unknown,
    entity: mirrorc_Entity,
    component: { read mirrorc_component: T, read mirrorc_value: (V) -> () },
    value: V?
) -> T
type mirrorc_WorldGet = <T>(self: unknown, entity: mirrorc_Entity, component: mirrorc_Component<T>) -> T?
type mirrorc_WorldTest = <T>(self: unknown, entity: mirrorc_Entity, component: mirrorc_Component<T>) -> boolean";

const ON_ENTITY: &str = "(self: unknown, entity: mirrorc_Entity) -> boolean";

/// The name, the type and the doc comment of each member of a world.
const MEMBERS: [(&str, &str, &str); 9] = [
    ("Null", "mirrorc_Entity", "The number that means no entity."),
    ("Create", "(self: unknown) -> mirrorc_Entity", "Returns a new entity with no components."),
    ("Destroy", ON_ENTITY, "Returns whether the entity was alive."),
    ("IsAlive", ON_ENTITY, "An entity is alive until it is destroyed."),
    ("Add", "mirrorc_WorldAdd", "Returns the component, and adds it if it is missing."),
    ("Get", "mirrorc_WorldGet", "Returns nil if the entity lacks the component."),
    ("Has", "mirrorc_WorldTest", "Returns whether the entity has the component."),
    ("Remove", "mirrorc_WorldTest", "Returns whether the entity had the component."),
    ("Each", "mirrorc_WorldEach", "Loops over the entities that have all these components."),
];

fn has_world(surface: &LuauSurface) -> bool {
    surface.classes.iter().any(|class| class.def.is_world())
}

pub fn declare_aliases(out: &mut Writer, surface: &LuauSurface) {
    if !has_world(surface) {
        return;
    }
    out.gap();
    out.line(ALIASES);
    // The checker infers nothing from an optional parameter, so each count is an overload.
    out.line("type mirrorc_WorldEach = ((self: unknown) -> () -> mirrorc_Entity?)");
    out.indented(|out| {
        for count in 1..=TYPE_PARAMETERS.len() {
            let names = &TYPE_PARAMETERS[..count];
            let tables: Vec<_> =
                names.iter().map(|it| format!("mirrorc_Component<{it}>")).collect();
            let (names, tables) = (names.join(", "), tables.join(", "));
            put!(out, "& (<{names}>(self: unknown, {tables}) -> () -> (mirrorc_Entity?, {names}))");
        }
    });
}

pub fn declare_members(out: &mut Writer, marks_read_only: bool) {
    let prefix = if marks_read_only { "read " } else { "" };
    for (name, ty, comment) in MEMBERS {
        put!(out, "--- {comment}\n{prefix}{name}: {ty}");
    }
}

/// The name and the type of each member that the table of a component gets.
pub fn marks(speller: &LuauTypeSpeller, class: &BoundClass) -> Vec<(&'static str, String)> {
    if !class.def.metadata.has(keys::COMPONENT) || !has_world(speller.surface) {
        return Vec::new();
    }
    let own = speller.name(&class.def.name);
    // Through a type parameter, the checker would reject a table that leaves a field out.
    let is_table =
        class.semantics != Semantics::Reference && !speller.surface.plan.types.is_vector(class.def);
    let taken = if is_table { "{}" } else { own };
    vec![("mirrorc_component", own.to_owned()), ("mirrorc_value", format!("({taken}) -> ()"))]
}
