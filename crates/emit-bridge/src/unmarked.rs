//! Describes the members of a hosted class that are not properties, so that a reload can keep them
//! or name them in a warning.

use crate::rows::ROWS;
use mirrorc_emit::{Writer, escape::c_string, hash, put};
use mirrorc_lower::host::HostSurface;
use mirrorc_model::{
    Access, Carrier, Ownership, Property, Storage, Type, TypeDef, TypeOrigin, UnmarkedMember,
    UnmarkedRole, keys,
};
use std::collections::BTreeSet;
use std::fmt::Write;

/// The members that are stored in an object itself, and not behind a pointer.
#[derive(Default)]
struct ObjectContents<'a> {
    /// Each unmarked member, with its path from the object and whether C++ can access it by that
    /// path.
    members: Vec<(String, &'a UnmarkedMember, bool)>,
    /// The paths of all fields so far. A field of a derived class hides a base's field of the same
    /// name.
    paths: BTreeSet<String>,
    /// A text that changes with the layout.
    layout: String,
    has_destructor: bool,
    /// The types of the properties whose contents are stored outside the object.
    holders: Vec<&'a Type>,
}

/// Returns the class, and then each of its reflected bases once.
fn lineage<'a>(surface: &HostSurface<'a>, def: &'a TypeDef) -> Vec<&'a TypeDef> {
    let mut all = vec![def];
    let mut next = 0;
    while let Some(&class) = all.get(next) {
        for &base in class.bases.iter().filter_map(|base| surface.defs.get(&base.name)) {
            if all.iter().all(|known| known.name != base.name) {
                all.push(base);
            }
        }
        next += 1;
    }
    all
}

/// Whether a load sets only the properties of such a struct. An alias does not count, since it may
/// reflect only one of the names that a union has for each number.
fn is_loaded_by_properties(def: &TypeDef) -> bool {
    def.origin != TypeOrigin::Alias && def.functions.iter().all(|it| it.name != "FromSaved")
}

fn is_saved(property: &Property) -> bool {
    property.is_field() && !property.metadata.has(keys::NO_SERIALIZE)
}

impl<'a> ObjectContents<'a> {
    fn add(&mut self, surface: &HostSurface<'a>, def: &'a TypeDef, prefix: &str) {
        for class in lineage(surface, def) {
            self.has_destructor |= class.unmarked.has_destructor;
            for member in &class.unmarked.members {
                let path = format!("{prefix}{}", member.name);
                let is_hidden = !self.paths.insert(path.clone());
                let _ = write!(self.layout, "{path} {} {:?};", member.digest, member.carrier);
                self.members.push((path, member, !is_hidden && member.access == Access::Public));
            }
            for property in class.properties.iter().filter(|it| it.is_field()) {
                let path = format!("{prefix}{}", property.cpp_name);
                let _ = write!(self.layout, "{path};");
                let is_in_place = self.paths.insert(path.clone())
                    && property.storage == Storage::Field
                    && !property.is_const;
                match surface.struct_of(&property.ty) {
                    _ if !is_saved(property) => {}
                    Some(inner) if !is_loaded_by_properties(inner) => {}
                    Some(inner) if is_in_place => self.add(surface, inner, &format!("{path}.")),
                    _ => self.holders.push(&property.ty),
                }
            }
        }
    }
}

/// Returns the unmarked members of the structs that are in containers or behind owning pointers.
fn names_elsewhere<'a>(surface: &HostSurface<'a>, mut pending: Vec<&'a Type>) -> BTreeSet<String> {
    let (mut seen, mut names) = (BTreeSet::new(), BTreeSet::new());
    while let Some(ty) = pending.pop() {
        let classes: Vec<&TypeDef> = match ty {
            Type::Struct { name } => surface.defs.get(name).copied().into_iter().collect(),
            Type::Object { name, ownership: Ownership::Unique | Ownership::Shared, .. } => {
                let is_one = |it: &&TypeDef| lineage(surface, it).iter().any(|it| it.name == *name);
                surface.defs.values().copied().filter(is_one).collect()
            }
            Type::Function { .. } => continue,
            _ => Vec::new(),
        };
        pending.extend(ty.children());
        let classes = classes.into_iter().filter(|class| is_loaded_by_properties(class));
        for class in classes.flat_map(|class| lineage(surface, class)) {
            if seen.insert(&class.name) {
                let members = class.unmarked.members.iter();
                names.extend(members.map(|member| format!("{}::{}", class.name, member.name)));
                pending.extend(class.properties.iter().filter(|it| is_saved(it)).map(|it| &it.ty));
            }
        }
    }
    names
}

fn spelling(carrier: &Carrier) -> String {
    let own = match carrier {
        Carrier::Bytes => "Bytes".to_owned(),
        Carrier::Pointer => "Pointer".to_owned(),
        Carrier::Handle => "Handle".to_owned(),
        Carrier::Atomic => "Atomic".to_owned(),
        Carrier::List(element) => format!("List<{}>", spelling(element)),
        Carrier::Array(element) => format!("Array<{}>", spelling(element)),
        Carrier::Optional(element) => format!("Optional<{}>", spelling(element)),
        Carrier::Pair(first, second) => format!("Pair<{}, {}>", spelling(first), spelling(second)),
    };
    format!("carry::{own}")
}

fn show(out: &mut Writer, path: &str, member: &UnmarkedMember, is_reachable: bool) {
    if !is_reachable || member.role == UnmarkedRole::Opaque {
        return put!(out, "show({{{}}});", c_string(path));
    }
    let carrier = member.carrier.as_ref().map_or("carry::Nothing".to_owned(), spelling);
    let suffix = if member.is_indirect { "_BY_COPY" } else { "" };
    put!(out, "MIRRORC_SHOW_UNMARKED{suffix}({path}, {:?}, {carrier});", member.role);
}

/// Returns the initialiser of `Binding::unmarked`.
pub fn row<'a>(out: &mut Writer, surface: &HostSurface<'a>, def: &'a TypeDef) -> String {
    let mut contents = ObjectContents::default();
    contents.add(surface, def, "");
    let elsewhere = Vec::from_iter(names_elsewhere(surface, contents.holders)).join(", ");
    if contents.members.is_empty() {
        return match elsewhere.is_empty() {
            true => "{}".to_owned(),
            false => format!("{{{}}}", c_string(&elsewhere)),
        };
    }

    out.gap();
    let parameters = format!("[[maybe_unused]] void* object, {ROWS}UnmarkedVisitor show");
    out.block(format_args!("static void each_unmarked({parameters}) {{"), "}", |out| {
        out.line("namespace carry = mirrorc::bridge::carry;");
        for (path, member, is_reachable) in &contents.members {
            show(out, path, member, *is_reachable);
        }
    });
    let layout = hash::digest(&contents.layout);
    format!(
        "{{{}, each_unmarked, {layout:#x}u, {}}}",
        c_string(&elsewhere),
        contents.has_destructor
    )
}
