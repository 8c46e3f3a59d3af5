//! The rows that tell the binder what scripts see of one type or free function. They are members
//! of a specialisation of `MirrorcAccess`, which every reflected class befriends.
//!
//! Most rows only point into the reflection tables by position, so they compile without the user's
//! headers. Those are needed for a `std::function`, an adapted type, a scriptable class and a free
//! function.

use crate::{NULL, helpers::Helpers, names, shortcuts, subclass};
use mirrorc_emit::cpp::fields::{self, EMPTY, Fields};
use mirrorc_emit::cpp::thunk::{Callee, Thunk};
use mirrorc_emit::cpp::{confirm, cpp_type, table_names};
use mirrorc_emit::{Writer, escape::c_string, header_group::HeaderGroup, position, put};
use mirrorc_lower::luau::{Callable, LuauSurface};
use mirrorc_lower::{Argument, BoundClass, BoundExport, BoundField, Keep, Semantics};
use mirrorc_model::{Metadata, SCRIPT_OUTRANKED, TypeDef, keys};

/// Writes the bindings of one group.
pub struct BindingsWriter<'a> {
    surface: &'a LuauSurface<'a>,
    group: &'a HeaderGroup<'a>,
    /// How many bindings the shard has before those of this group.
    earlier: usize,
    pub out: Writer,
    /// The address of each `Binding` written so far.
    pub addresses: Vec<String>,
    /// Whether they name anything from the user's headers.
    pub needs_headers: bool,
}

impl<'a> BindingsWriter<'a> {
    pub fn new(surface: &'a LuauSurface<'a>, group: &'a HeaderGroup<'a>, earlier: usize) -> Self {
        let (out, addresses) = (Writer::default(), Vec::new());
        Self { surface, group, earlier, out, addresses, needs_headers: false }
    }

    /// `index` is the position of `def` among the group's types.
    pub fn add_type(&mut self, def: &TypeDef, index: usize) {
        let (surface, group) = (self.surface, self.group);
        let tag = format!("{}_{}", self.next_tag(), def.name.symbol());
        let binding = Fields::default()
            .required("path", c_string(&def.name.as_str().replace("::", ".")))
            .required("type", format!("{{{}, {index}}}", table_names::type_at(group)));
        let Some(class) = surface.plan.class(&def.name) else {
            return self.write_holder(&tag, |_| binding);
        };

        let callables = surface.callables(class);
        let mut helpers = Helpers::new(group, &surface.plan.types);
        for BoundField { property, .. } in &class.fields {
            helpers.add(&|| cpp_type(property), &property.ty);
        }
        callables.iter().for_each(|callable| helpers.add_function(callable.function));
        let vector_size = if surface.plan.types.is_vector(def) { def.properties.len() } else { 0 };
        let is_range = def.is_range && class.semantics == Semantics::Reference;
        let is_typed = class.scriptable || is_range || !helpers.is_empty() || vector_size > 0;
        self.needs_headers |= is_typed;

        self.write_holder(&tag, |out| {
            if is_typed {
                put!(out, "using MirrorcType = {};", def.cpp);
            }
            if vector_size > 0 {
                confirm::layout(out, def);
            }
            let fields: Vec<_> = class.fields.iter().map(|it| field(class, it)).collect();
            let method = |it| method(it, &shortcuts::of_method(class, it), Some(def), NULL);
            let methods = callables.iter().map(method).chain(crate::broma::absent_rows(def));
            let methods: Vec<_> = methods.collect();
            let binding = binding
                .optional("fields", array(out, "Field", "fields", &fields))
                .optional("methods", array(out, "Method", "methods", &methods));
            helpers
                .write(out, binding)
                .optional("is_value", (class.semantics != Semantics::Reference).to_string())
                .optional("subclass", subclass::write(out, class))
                .optional("constructor", shortcuts::of_constructor(class, &tag))
                .optional("vector_size", vector_size.to_string())
                .optional(
                    "range",
                    if is_range { "mirrorc::luau::range<MirrorcType>()" } else { NULL },
                )
        });
    }

    pub fn add_export(&mut self, export: &BoundExport, callable: &Callable) {
        let (surface, group) = (self.surface, self.group);
        self.needs_headers = true;
        let callee = Callee::Free(export.export.cpp.as_str());
        let thunk = Thunk { function: callable.function, callee, overload: export.method.overload };
        let mut helpers = Helpers::new(group, &surface.plan.types);
        helpers.add_function(callable.function);

        self.write_holder(&self.next_tag(), |out| {
            confirm::export(out, export.export);
            let mut signature = String::new();
            out.gap();
            out.block("struct function {", "};", |out| {
                thunk.members(out, group);
                signature = thunk.signature(out, "function");
            });
            out.gap();
            put!(out, "static constexpr mirrorc::Signature signature = {signature};");
            let row = method(callable, NULL, None, "&signature");
            let binding = Fields::default()
                .required("path", c_string(&export.class.join(".")))
                .optional("type", EMPTY)
                .optional("fields", EMPTY)
                .optional("methods", array(out, "Method", "methods", &[row]));
            helpers.write(out, binding)
        });
    }

    fn next_tag(&self) -> String {
        format!("MirrorcLuau{}", self.earlier + self.addresses.len())
    }

    /// Writes the struct for one binding. `members` writes its members, and returns the fields of
    /// its `Binding`.
    fn write_holder(&mut self, tag: &str, members: impl FnOnce(&mut Writer) -> Fields) {
        self.out.gap();
        put!(self.out, "namespace {{ struct {tag}; }}\ntemplate <>");
        self.out.block(format_args!("struct MirrorcAccess<{tag}> {{"), "};", |out| {
            members(out).write(out, "static constexpr mirrorc::luau::Binding binding = {", "};");
        });
        self.addresses.push(format!("&MirrorcAccess<{tag}>::binding"));
    }
}

fn array(out: &mut Writer, row: &str, name: &str, rows: &[Fields]) -> String {
    fields::array(out, &format!("mirrorc::luau::{row}"), name, rows.iter())
}

fn text_or_null(text: Option<&str>) -> String {
    text.map_or(NULL.to_owned(), c_string)
}

fn field(class: &BoundClass, field: &BoundField) -> Fields {
    let (def, property) = (class.def, field.property);
    let access = match (field.mutable, field.assignable) {
        (true, _) => "Mutable",
        (false, true) => "Assignable",
        (false, false) => "ReadOnly",
    };
    Fields::default()
        .required("name", c_string(&property.name))
        .required("index", position(&def.properties, property).to_string())
        .required("access", format!("mirrorc::luau::Field::{access}"))
        .optional("shortcut", shortcuts::of_field(class, property))
        .optional("alias", text_or_null(names::alias(&property.name, Some(def)).as_deref()))
        .optional("is_reentrant", is_reentrant(&property.metadata, Some(def)).to_string())
}

fn method(callable: &Callable, shortcut: &str, def: Option<&TypeDef>, signature: &str) -> Fields {
    let Callable { name, kind, method, function, roles, hook } = callable;
    let roles: String = roles.iter().map(|role| char::from(*role as u8)).collect();
    Fields::default()
        .required("name", c_string(name))
        .required("kind", format!("mirrorc::luau::Method::{kind:?}"))
        .required("index", method.index.to_string())
        .optional("roles", c_string(&roles))
        .optional("shortcut", shortcut)
        .optional("alias", text_or_null(names::alias(name, def).as_deref()))
        .optional("signature", signature)
        .optional("hook_id", text_or_null(hook.as_deref()))
        .optional("keeps", keeps(&method.parameters))
        .optional("is_reentrant", is_reentrant(&function.metadata, def).to_string())
        .optional("outranked_by", function.metadata.value(SCRIPT_OUTRANKED).unwrap_or("0"))
}

fn keeps(parameters: &[Argument]) -> String {
    let letter = |it: &Argument| match it.keep {
        Keep::No => 'n',
        Keep::Adds => 'a',
        Keep::Replaces => 'r',
    };
    let letters: String = parameters.iter().map(letter).collect();
    let keeps_any = parameters.iter().any(|it| it.keep != Keep::No);
    text_or_null(keeps_any.then_some(&letters))
}

fn is_reentrant(member: &Metadata, def: Option<&TypeDef>) -> bool {
    let mut marked = def.map(|def| &def.metadata).into_iter().chain([member]);
    marked.any(|it| it.has(keys::SCRIPT_REENTRANT))
}
