//! The facts about a Broma class that Luau needs in addition to its type.

use mirrorc_emit::{cpp::fields::Fields, escape::c_string};
use mirrorc_lower::Plan;
use mirrorc_model::broma::{HIDES, HIDES_STATICS};
use mirrorc_model::{TypeDef, TypeOrigin};

/// Returns a row for each member that is left out, which hides a base's member of that name. The
/// index of such a row is 1 for a field.
pub fn absent_rows(def: &TypeDef) -> impl Iterator<Item = Fields> {
    let names = def.metadata.value(HIDES).filter(|_| def.origin == TypeOrigin::Broma);
    let members = names.into_iter().flat_map(|names| names.split(',')).map(|name| {
        let (name, index) = name.strip_suffix("()").map_or((name, 1), |method| (method, 0));
        Fields::default()
            .required("name", c_string(name))
            .required("kind", "mirrorc::luau::Method::Absent")
            .required("index", index.to_string())
    });
    let statics = hidden_statics(def).map(|name| {
        Fields::default()
            .required("name", c_string(&name))
            .required("kind", "mirrorc::luau::Method::AbsentStatic")
            .required("index", "0")
    });
    members.chain(statics)
}

/// A function whose name is a keyword of Luau is hidden under its alias too.
fn hidden_statics(def: &TypeDef) -> impl Iterator<Item = String> {
    let names = def.metadata.value(HIDES_STATICS).filter(|_| def.origin == TypeOrigin::Broma);
    let names = names.into_iter().flat_map(|names| names.split(','));
    names.flat_map(|name| crate::names::alias(name, None).into_iter().chain([name.to_owned()]))
}

/// The static functions of `base` that `def`, or a class between the two, hides.
pub fn statics_hidden_from(plan: &Plan, def: &TypeDef, base: &TypeDef) -> Vec<String> {
    let derives = |it: &TypeDef| plan.lineage(it).iter().skip(1).any(|it| it.def.name == base.name);
    let lineage = plan.lineage(def).into_iter().map(|class| class.def);
    let hiding = lineage.filter(|it| hidden_statics(it).next().is_some() && derives(it));
    hiding.flat_map(hidden_statics).collect()
}

/// Returns the metamethods that `[[length]]` and `[[entries]]` add to a class, with their Luau
/// types. `own` is the class's name in Luau.
pub fn metamethods(def: &TypeDef, own: &str) -> impl Iterator<Item = (&'static str, String)> {
    let all =
        [("length", "__len", "number"), ("entries", "__iter", "((any, any) -> (any, any), any)")];
    let is_marked =
        |attribute| def.functions.iter().any(|it| it.metadata.named(attribute).is_some());
    let marked = all.into_iter().filter(move |it| is_marked(it.0));
    marked.map(move |(_, name, result)| (name, format!("(self: {own}) -> {result}")))
}
