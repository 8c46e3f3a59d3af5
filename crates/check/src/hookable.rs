//! Checks that the entry point of a `FUNCTION(Hookable)` can be generated, and has a body to call.

use crate::module::Checker;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_model::parsed::{ParsedMethod, ParsedRecord};
use mirrorc_model::{Function, Receiver, TypeDef, TypeOrigin};

impl Checker<'_, '_> {
    pub fn check_hookable(
        &mut self,
        record: &ParsedRecord,
        owner: &TypeDef,
        method: &ParsedMethod,
        function: &Function,
    ) {
        let Some(body) = function.hookable_body() else { return };
        let is_operator = !mirrorc_scan::is_identifier(&function.cpp_name);
        let delegate = "have it call another function, and make that hookable";
        let obstacles = [
            (method.is_constructor, "it is a constructor", delegate),
            (function.template_argument.is_some(), "it is a template", delegate),
            (is_operator, "it is an operator", delegate),
            (
                owner.origin != TypeOrigin::Definition,
                "its class is a template, an alias or a stand-in",
                "delete `Hookable`, or move the function to a class of its own",
            ),
            (method.is_pure, "it is pure", "make its `_Implementation` pure virtual instead"),
            (
                method.is_inline,
                "it is inline, but mirrorc must write its definition",
                &format!("leave only its declaration, and give the body to `{body}`"),
            ),
            (method.result.is_const, "its result is a constant", "delete that `const`"),
        ];
        let report = |reason: &str| {
            let message =
                format!("`{}::{}` cannot be hookable: {reason}", owner.name, function.name);
            Diagnostic::new(Code::NotHookable, message).at(function.span.clone())
        };
        if let Some((_, reason, help)) = obstacles.iter().find(|(holds, ..)| *holds) {
            return self.state.diagnostics.push(report(reason).help(*help));
        }
        let mut bodies = record.methods.iter().filter(|it| it.declared.name == body);
        if bodies.clone().any(|it| it.uncallable.is_none() && signature(it) == signature(method)) {
            return;
        }
        let diagnostic = match bodies.next() {
            None => report(&format!("its class declares no `{body}`")),
            Some(other) => report(&format!("`{body}` does not suit it"))
                .note_at(other.declared.span.clone(), "this has another signature"),
        };
        let (receiver, result, parameters) = signature(method);
        let prefix = if receiver == Receiver::None { "static " } else { "" };
        let suffix = if receiver == Receiver::Const { " const" } else { "" };
        let help = format!(
            "declare `{prefix}{result} {body}({}){suffix};` beside it, and write the body there",
            parameters.join(", ")
        );
        self.state.diagnostics.push(diagnostic.help(help));
    }
}

fn signature(method: &ParsedMethod) -> (Receiver, &str, Vec<&str>) {
    let parameters = method.parameters.iter().map(|it| &*it.ty.spelling);
    (method.receiver, &method.result.spelling, parameters.collect())
}
