//! Reads the instances of a function template that `FUNCTION(Instantiate = "...")` lists.

use super::AstReader;
use super::structure::pattern;
use super::tokens::MarkerBinder;
use crate::clang::Cursor;
use clang_sys::*;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_model::keys;
use mirrorc_model::parsed::{Marked, ParsedMethod};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::parse;
use serde::{Deserialize, Serialize};

/// An instance of a function template, which a probe has to name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FunctionInstance {
    function: String,
    /// The template argument, as the marker spells it.
    argument: String,
    /// The namespaces around the class, outermost first. The argument is looked up in them.
    namespaces: Vec<String>,
}

impl FunctionInstance {
    /// Returns C++ that names the argument and the instance, for a scope where the class is
    /// `Probed`.
    pub(super) fn probe(&self, index: usize) -> String {
        let Self { function, argument, namespaces } = self;
        let used: String =
            namespaces.iter().map(|it| format!("using namespace ::{it};\n")).collect();
        format!(
            "namespace {SCOPE}{index} {{\n{used}using Argument = {argument};\n\
             using Address = decltype(&Probed::{function}<Argument>);\n}}\n"
        )
    }
}

/// The prefix of the namespace of each such probe.
pub(super) const SCOPE: &str = "instance";

impl<'u> AstReader<'u> {
    /// Returns whether a class has a marker with `Instantiate`. Such a class must be read at the
    /// end of the translation unit.
    pub(super) fn instantiates_functions(&self, class: Cursor<'u>) -> bool {
        let Some(((source, _), extent)) = self.files.source_of(class).zip(class.extent()) else {
            return false;
        };
        let first = source.markers.partition_point(|marker| marker.range.start < extent.start);
        let inside = source.markers.iter().enumerate().skip(first);
        let mut inside = inside.take_while(|(_, marker)| marker.range.start < extent.end);
        inside.any(|(index, marker)| {
            let written = &source.text[marker.range.clone()];
            marker.kind == MarkerKind::Function
                && super::tokens::mentions(written, keys::INSTANTIATE.name())
                && listed_arguments(&source.marked(index)).is_some()
        })
    }

    pub(super) fn read_instances(
        &mut self,
        record: Cursor<'u>,
        deferred: usize,
    ) -> (Vec<ParsedMethod>, Vec<Diagnostic>) {
        let text = pattern(record);
        let mut binder = MarkerBinder::default();
        let (mut methods, mut problems) = (Vec::new(), Vec::new());
        for template in
            text.children().into_iter().filter(|it| it.kind() == CXCursor_FunctionTemplate)
        {
            let marker = self.claim(&mut binder, template, MarkerKind::Function);
            let Some(marked) = self.declared(template, marker).and_then(|it| it.marker) else {
                continue;
            };
            for argument in listed_arguments(&marked).unwrap_or_default() {
                match self.instance(deferred, template, &argument, marker) {
                    Ok(method) => methods.extend(method),
                    Err(cause) => {
                        let message = format!(
                            "cannot instantiate `{}<{argument}>`: {cause}",
                            template.name()
                        );
                        let help = "list types, each of which can be the template's only argument";
                        let problem = Diagnostic::new(Code::UninstantiatedTemplate, message);
                        problems.push(problem.at(marked.span.clone()).help(help));
                    }
                }
            }
        }
        (methods, problems)
    }

    fn instance(
        &mut self,
        deferred: usize,
        template: Cursor<'u>,
        argument: &str,
        marker: Option<usize>,
    ) -> Result<Option<ParsedMethod>, String> {
        // The argument is pasted into the main file, so it must not contain arbitrary code.
        let is_allowed = |c: char| c.is_alphanumeric() || "_:<>,* ".contains(c);
        if !argument.chars().all(is_allowed) {
            return Err("that is not the name of a type".to_owned());
        }
        let scopes = template.enclosing_scopes();
        let namespaces = scopes.filter(|scope| scope.kind() == CXCursor_Namespace);
        let mut namespaces: Vec<_> = namespaces.map(Cursor::qualified_name).collect();
        namespaces.reverse();
        let request = FunctionInstance {
            function: template.name(),
            argument: argument.to_owned(),
            namespaces,
        };

        let (ty, instance) = self.probed_instance(deferred, request)?;
        if instance.location() != template.location() {
            return Err("C++ picks another overload or a specialisation for it".to_owned());
        }
        self.used.push(ty);
        let template_argument = Some(self.shapes.describe(ty));
        Ok(self
            .method(instance, instance, marker)
            .map(|it| ParsedMethod { template_argument, ..it }))
    }
}

/// Returns the types in the marker's `Instantiate`, if it has one. A comma inside `<>` does not
/// separate types.
pub fn listed_arguments(marked: &Marked) -> Option<Vec<String>> {
    let mut specifiers = parse(&marked.arguments).ok()?.into_iter();
    let list = specifiers.find(|it| it.name == keys::INSTANTIATE.name())?.value?;
    let mut depth = 0;
    let separates = |c: char| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    };
    let types = list.split(separates).map(str::trim).filter(|it| !it.is_empty());
    Some(types.map(str::to_owned).collect())
}
