//! The *holder* of a table: the struct through which its C functions access C++. It is a
//! specialisation of `MirrorcAccess`, which every reflected class befriends. A class's holder
//! inherits the reflection tables and their thunks, and adds the little that only the C ABI needs.

use crate::scripted;
use mirrorc_emit::cpp::thunk::{Callee, Thunk};
use mirrorc_emit::cpp::{confirm, cpp_type, forms, offset, table_names};
use mirrorc_emit::{Writer, escape::c_string, header_group::HeaderGroup, position, put};
use mirrorc_lower::abi::{AbiEntryKind, AbiTable, Action, copied_span, names};
use mirrorc_lower::{BoundClass, BoundExport, BoundMethod, BoundOverride, Semantics};
use mirrorc_model::{Overload, Property, Receiver, Type};

pub struct Holder<'a> {
    /// A short alias of the struct.
    pub name: String,
    pub class: Option<&'a BoundClass<'a>>,
    exports: Vec<&'a BoundExport<'a>>,
}

impl<'a> Holder<'a> {
    pub fn new(table: &AbiTable<'a>, id: &str) -> Self {
        let exports = table.calls().filter_map(|(_, call)| match call.action {
            Action::Free(export) => Some(export),
            _ => None,
        });
        // A function with default arguments has an entry for each count of arguments.
        let mut exports: Vec<_> = exports.collect();
        exports.dedup_by(|next, last| std::ptr::eq(*next, *last));
        Self { name: format!("MirrorcC_{id}"), class: table.class(), exports }
    }

    pub fn write(&self, out: &mut Writer, group: &HeaderGroup, table: &AbiTable, id: &str) {
        let base = self.class.map(|class| format!(" : {}", table_names::holder(class.def)));
        put!(out, "namespace {{ struct MirrorcThunks_{id}; }}");
        put!(out, "using {} = MirrorcAccess<MirrorcThunks_{id}>;", self.name);
        out.gap();
        out.line("template <>");
        let open =
            format!("struct MirrorcAccess<MirrorcThunks_{id}>{} {{", base.unwrap_or_default());
        out.block(open, "};", |out| {
            self.class.into_iter().for_each(|class| class_members(out, group, class));
            for export in &self.exports {
                confirm::export(out, export.export);
                let callee = Callee::Free(export.export.cpp.as_str());
                thunk(&export.method, callee).write(out, group, &self.export_scope(export));
            }
            let placed: Vec<_> = table.placed().map(|field| offset(field.property)).collect();
            if !placed.is_empty() {
                out.list("static constexpr std::uint32_t offsets[] = {", &placed, "};");
            }
            shapes(out, group, table);
        });
    }

    /// The struct that has the thunk of a free function.
    pub fn export_scope(&self, export: &BoundExport) -> String {
        let before = self.exports.iter().take_while(|it| !std::ptr::eq(**it, export));
        format!("function_{}", before.count())
    }
}

/// The struct that has a thunk of a virtual function. `verb` is `virtual` or `base`.
pub fn override_scope(verb: &str, class: &BoundClass, it: &BoundOverride) -> String {
    format!("{verb}_{}", position(&class.overrides, it))
}

/// The struct whose thunk makes a script's object, by the marked constructor at `index` or else by
/// the default one.
pub fn scripted_scope(index: Option<usize>) -> String {
    index.map_or("scripted_default".to_owned(), |index| format!("scripted_{index}"))
}

/// The name of the type of a property that is read or written through functions.
pub fn type_alias(property: &Property) -> String {
    names::of_property("type_of", &property.name)
}

fn thunk<'a>(method: &BoundMethod<'a>, callee: Callee<'a>) -> Thunk<'a> {
    Thunk { function: method.function, callee, overload: method.overload }
}

fn class_members(out: &mut Writer, group: &HeaderGroup, class: &BoundClass) {
    if class.scriptable {
        scripted::class(out, class);
        scripted_thunks(out, group, class);
    }
    if class.semantics != Semantics::Reference {
        // Scripts copy a value struct's bytes, and have its layout built in.
        let message = c_string(&format!("the value struct {} must be plain data", class.def.name));
        put!(out, "static_assert(std::is_trivially_copyable_v<MirrorcType>, {message});");
        confirm::layout(out, class.def);
    }
    for property in class.fields.iter().map(|field| field.property) {
        if property.is_indirect() {
            put!(
                out,
                "using {} = mirrorc::capi::Own<{}>;",
                type_alias(property),
                cpp_type(property)
            );
        }
    }
}

fn scripted_thunks(out: &mut Writer, group: &HeaderGroup, class: &BoundClass) {
    let types = "<MirrorcType, MirrorcScripted>";
    put!(out, "using {} = mirrorc::capi::DefaultScripted{types};", scripted_scope(None));
    let factory = format!("mirrorc::capi::construct_marked{types}");
    for method in &class.constructors {
        let scope = scripted_scope(Some(method.index));
        thunk(method, Callee::Factory(&factory)).write(out, group, &scope);
    }

    for it in &class.overrides {
        let function = it.method.function;
        // The C functions of a virtual function take all of its arguments.
        let overload = Overload { required: function.parameters.len(), ..it.method.overload };
        let mut write = |verb, callee: &str| {
            let thunk = Thunk { function, callee: Callee::Expression(callee), overload };
            thunk.write(out, group, &override_scope(verb, class, it));
        };
        if !it.private {
            let constant = if function.receiver == Receiver::Const { "const " } else { "" };
            let object = match it.scope.name == class.def.name {
                true => "self".to_owned(),
                false => format!("static_cast<{constant}{}&>(self)", it.scope.cpp),
            };
            write("virtual", &format!("{object}.{}", function.cpp_name));
        }
        if !it.pure {
            write("base", &format!("self.{}", scripted::own_version(class, it)));
        }
    }
}

/// Writes a constant for each shape that the table needs, named after its entry.
fn shapes(out: &mut Writer, group: &HeaderGroup, table: &AbiTable) {
    // A callable needs the form in which a script can be stored.
    let shape = |cpp: &str, ty: &Type| {
        let plain = forms::shape(group, cpp, ty);
        plain.replace("mirrorc::form::Callable<", "mirrorc::form::ScriptCallable<")
    };
    for entry in &table.entries {
        let shape = match &entry.kind {
            AbiEntryKind::FieldShape(field) => shape(&cpp_type(field.property), &field.property.ty),
            AbiEntryKind::ValueShape(value) => match copied_span(value) {
                Some(list) => {
                    shape(&format!("mirrorc::capi::out::Elements<{}>::List", value.cpp), list)
                }
                None => shape(value.cpp.as_str(), &value.ty),
            },
            AbiEntryKind::Type
            | AbiEntryKind::Upcast(_)
            | AbiEntryKind::Address(_)
            | AbiEntryKind::Call(_) => continue,
        };
        put!(out, "static constexpr const mirrorc::Shape* {} =", entry.name);
        out.indented(|out| put!(out, "{shape};"));
    }
}
