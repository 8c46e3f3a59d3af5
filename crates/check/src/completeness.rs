//! Finds incomplete classes. Generated code can pass a class by value only if it sees the
//! definition. It includes the headers of the reflected types that it names. The marked header must
//! include any other definition.

use crate::module::Checker;
use camino::Utf8Path;
use mirrorc_model::parsed::{
    CppType, Definitions, ParsedMethod, ParsedRecord, Shape, TemplateArgument,
};
use mirrorc_model::{Ownership, Property, Type};
use mirrorc_project::{RuleKind, TypeRule};

impl<'a> Checker<'a, '_> {
    /// Returns a class that `method` passes by value, and whose definition generated code may not
    /// see.
    pub fn incomplete_in(&self, method: &'a ParsedMethod) -> Option<&'a str> {
        let types = method.parameters.iter().map(|parameter| &parameter.ty);
        let is_reflected = |spelling: &str| self.find(spelling).is_some();
        types
            .chain([&method.result])
            .find_map(|ty| self.incomplete(ty, &method.definitions, &is_reflected))
    }

    /// Whether constructing, copying or destroying these `parts` of a record needs an incomplete
    /// class, as a `std::vector<FDeclared>` does.
    pub fn needs_incomplete(
        &self,
        record: &'a ParsedRecord,
        parts: &'a [CppType],
        properties: &[Property],
    ) -> bool {
        let mut named = Vec::new();
        for property in properties {
            property.ty.walk(&mut |ty| {
                if let Type::Struct { name } | Type::Object { name, .. } = ty {
                    named.push(name);
                }
            });
        }
        let is_named = |spelling: &str| {
            self.find(spelling).is_some_and(|index| named.contains(&&self.state.known[index].name))
        };
        parts.iter().any(|ty| self.incomplete(ty, &record.definitions, &is_named).is_some())
    }

    /// Returns an incomplete class in `ty`. `is_provided` says whether generated code includes a
    /// type's header itself.
    fn incomplete(
        &self,
        ty: &'a CppType,
        definitions: &Definitions,
        is_provided: &dyn Fn(&str) -> bool,
    ) -> Option<&'a str> {
        let name = match self.parsed.shape(ty) {
            _ if is_provided(&ty.spelling) => return None,
            Shape::Record => &*ty.spelling,
            Shape::Instance { template, .. } => template.as_str(),
            _ => return None,
        };
        let is_marked = self.template(name, None).is_some();
        let definition = definitions.iter().find(|(defined, _)| defined == name);
        if !is_marked
            && definition.is_some_and(|(_, file)| {
                !file.as_deref().is_some_and(|file| self.is_included(file))
            })
        {
            return Some(name);
        }
        // Only a container is known to store its template arguments. Those of other templates may
        // be mere tags.
        let holds =
            |rule: &&TypeRule| rule.kind != RuleKind::Object || rule.ownership == Ownership::Unique;
        let rule = self.rule(ty).filter(holds)?;
        (0..rule.kind.arity()).find_map(|slot| match self.argument(ty, rule, slot)? {
            TemplateArgument::Type(held) => self.incomplete(held, definitions, is_provided),
            _ => None,
        })
    }

    fn is_included(&self, file: &Utf8Path) -> bool {
        let headers = self.input.headers;
        let Some((to, (user, _))) = headers.find(file).zip(self.current_header) else {
            return true;
        };
        let mut starts =
            headers.find(&user.path).into_iter().chain(self.unit.forced.iter().copied());
        self.module.precompiled_header.is_some()
            || starts.any(|from| from == to || self.unit.graph.shortest_path(from, to).is_some())
    }
}
