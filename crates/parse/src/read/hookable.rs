//! Reads the unmarked `_Implementation` members that are the bodies of hookable functions.

use super::AstReader;
use crate::clang::Cursor;
use mirrorc_model::parsed::ParsedMethod;
use mirrorc_model::{Function, keys};
use mirrorc_specifiers::parse;

impl<'u> AstReader<'u> {
    pub(super) fn read_methods_and_bodies(
        &mut self,
        record: Cursor<'u>,
        marked: bool,
        names: &[String],
        deferred: Option<usize>,
    ) -> Vec<ParsedMethod> {
        let mut methods = self.read_methods(record, marked, names, deferred);
        let hookable = methods.iter().filter(|method| is_hookable(method));
        let bodies: Vec<_> = hookable.map(|it| Function::body_name(&it.declared.name)).collect();
        let mut bodies = self.read_methods(record, false, &bodies, deferred);
        bodies.retain(|body| methods.iter().all(|it| it.declared.span != body.declared.span));
        methods.extend(bodies);
        methods
    }
}

fn is_hookable(method: &ParsedMethod) -> bool {
    let specifiers = method.declared.marker.as_ref().and_then(|it| parse(&it.arguments).ok());
    specifiers.into_iter().flatten().any(|it| it.name == keys::HOOKABLE.name())
}
