//! The rows for types that a `Shape` does not fully describe: a `Maker` for each kind of
//! `std::function`, and an `Adapter` for each adapted type.

use mirrorc_emit::cpp::fields::{EMPTY, Fields};
use mirrorc_emit::{Writer, cpp::forms, escape::c_string, header_group::HeaderGroup, put};
use mirrorc_lower::LanguageTypes;
use mirrorc_model::{AdaptedKind, Function, Type, Value};

pub struct Helpers<'h> {
    group: &'h HeaderGroup<'h>,
    types: &'h LanguageTypes<'h>,
    makers: Vec<String>,
    adapters: Vec<String>,
}

impl<'h> Helpers<'h> {
    pub fn new(group: &'h HeaderGroup<'h>, types: &'h LanguageTypes<'h>) -> Self {
        Self { group, types, makers: Vec::new(), adapters: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.makers.is_empty() && self.adapters.is_empty()
    }

    /// Writes both arrays, and adds them to the fields of a `Binding`.
    pub fn write(&self, out: &mut Writer, binding: Fields) -> Fields {
        binding
            .optional("makers", array(out, "Maker", "makers", &self.makers))
            .optional("adapters", array(out, "Adapter", "adapters", &self.adapters))
    }

    pub fn add_function(&mut self, function: &Function) {
        let parameters = function.parameters.iter().map(|parameter| &parameter.value);
        parameters.chain(&function.result).for_each(|value| self.add_value(value));
    }

    fn add_value(&mut self, value: &Value) {
        self.add(&|| value.cpp.to_string(), &value.ty);
    }

    /// Adds the rows for a type and the types inside it. The model has no C++ spelling for a
    /// container's elements, so the generated code deduces them.
    pub fn add(&mut self, cpp: &dyn Fn() -> String, ty: &Type) {
        let mut part = |alias: &str, inner| {
            self.add(&|| format!("mirrorc::luau::part::{alias}<{}>", cpp()), inner);
        };
        match ty {
            Type::Vector { element } | Type::Array { element, .. } => part("Element", element),
            Type::Set { element } => part("Key", element),
            Type::Optional { element } => part("Contents", element),
            Type::Pointer { element, .. } => part("Target", element),
            Type::Map { key, value } => {
                part("Key", key);
                part("Mapped", value);
            }
            Type::Pair { first, second } => {
                part("First", first);
                part("Second", second);
            }
            Type::Tuple { elements } => self.add_parts(cpp, elements.iter().map(Some)),
            Type::Variant { alternatives } => {
                self.add_parts(cpp, alternatives.iter().map(Option::as_ref))
            }
            Type::Converted { value, .. } => match &**value {
                Type::Map { key, value: list } => {
                    part("Key", key);
                    list.children().into_iter().for_each(|element| part("Mapped", element));
                }
                other => other.children().into_iter().for_each(|element| part("Item", element)),
            },
            Type::Function { parameters, result } => {
                let returned = result.as_ref().map_or("void", |result| result.cpp.as_str());
                let passes =
                    parameters.iter().map(|it| format!(", {}", forms::pass(self.group, it)));
                let passes: String = passes.collect();
                let row = format!("mirrorc::luau::maker<{}, {returned}{passes}>", cpp());
                add_once(&mut self.makers, row);
                parameters.iter().chain(result.as_deref()).for_each(|value| self.add_value(value));
            }
            Type::Event { handler } => {
                if let Type::Function { parameters, .. } = &**handler {
                    parameters.iter().for_each(|value| self.add_value(value));
                }
            }
            Type::Opaque { cpp } => self.add_adapter(cpp.as_str(), ty),
            Type::Scalar { .. }
            | Type::String { .. }
            | Type::Enum { .. }
            | Type::Struct { .. }
            | Type::Object { .. } => {}
        }
    }

    fn add_parts<'t>(
        &mut self,
        cpp: &dyn Fn() -> String,
        parts: impl Iterator<Item = Option<&'t Type>>,
    ) {
        for (index, part) in parts.enumerate().filter_map(|(index, part)| Some((index, part?))) {
            self.add(&|| format!("mirrorc::luau::part::Nth<{index}, {}>", cpp()), part);
        }
    }

    fn add_adapter(&mut self, cpp: &str, ty: &Type) {
        let Some(adapted) = self.types.adapted(ty) else { return };
        let held = adapted.value.as_ref().map(|value| forms::pass(self.group, value));
        let held = held.unwrap_or_else(|| "mirrorc::form::Nothing".to_owned());
        let (function, arguments) = match adapted.kind {
            AdaptedKind::Handle => ("handle", cpp.to_owned()),
            AdaptedKind::Scalar => ("scalar", format!("{cpp}, {held}")),
            AdaptedKind::Result => ("result", format!("{cpp}, {held}")),
            AdaptedKind::Task => ("task", format!("{cpp}, {held}")),
        };
        let name = c_string(&adapted.class.replace("::", "."));
        add_once(
            &mut self.adapters,
            format!("mirrorc::luau::adapt::{function}<{arguments}>({name})"),
        );
        adapted.value.iter().for_each(|value| self.add_value(value));
    }
}

/// Writes an array of rows, and returns the initialiser of its span.
fn array<'n>(out: &mut Writer, row: &str, name: &'n str, rows: &[String]) -> &'n str {
    if rows.is_empty() {
        return EMPTY;
    }
    out.block(format_args!("static constexpr mirrorc::luau::{row} {name}[] = {{"), "};", |out| {
        rows.iter().for_each(|row| put!(out, "{row},"));
    });
    name
}

fn add_once(rows: &mut Vec<String>, row: String) {
    if !rows.contains(&row) {
        rows.push(row);
    }
}
