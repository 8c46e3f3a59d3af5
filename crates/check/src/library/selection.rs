//! Chooses which types of a library are bound.

use super::{EXCLUDED, LibraryInProgress, TAINTED, TEMPLATE};
use crate::module::Checker;
use mirrorc_model::Access;
use mirrorc_model::library::LeftOutKind;
use mirrorc_model::parsed::{
    CppType, LibraryForm, LibraryName, LibraryType, ParsedMethod, Shape, TemplateArgument,
    VariableType,
};
use rustc_hash::{FxHashMap, FxHashSet};

impl<'a> LibraryInProgress<'a> {
    /// The public methods of a type, with their names.
    pub(super) fn methods_of(
        ty: &'a LibraryType,
    ) -> impl Iterator<Item = (LibraryName, &'a ParsedMethod)> {
        let methods = match &ty.form {
            LibraryForm::Class { record, .. } => &record.methods[..],
            _ => &[],
        };
        let public = methods.iter().filter(|method| method.access == Access::Public);
        public.map(|it| (ty.name.member(&it.declared.name, &it.declared.span), it))
    }

    /// Returns the free functions that the project selects.
    pub(super) fn chosen_functions(
        &self,
    ) -> impl Iterator<Item = (&'a LibraryName, &'a ParsedMethod)> {
        let all = self.parsed.functions.iter().map(|it| (&it.name, &it.method));
        all.filter(|(name, it)| {
            self.rules.includes(name) && !self.rules.excludes_function(name, it)
        })
    }

    fn outer_of(&self, ty: &LibraryType) -> Option<&'a LibraryType> {
        let (outer, _) = ty.name.split().0.and(ty.name.qualified.rsplit_once("::"))?;
        self.parsed.types.iter().find(|it| it.name.qualified == outer)
    }
}

fn signature(method: &ParsedMethod) -> impl Iterator<Item = &CppType> {
    method.parameters.iter().map(|parameter| &parameter.ty).chain([&method.result])
}

impl<'a> Checker<'a, '_> {
    pub(super) fn select_types(&self, library: &mut LibraryInProgress<'a>) {
        let found = self.used_types(library);
        let mut names = FxHashSet::default();
        for ty in &library.parsed.types {
            let is_used = ty.spelling().is_some_and(|it| found.contains(it));
            let is_declared = matches!(ty.form, LibraryForm::Declared { .. });
            let is_reflected = ty.known_as().is_some_and(|it| self.find(it).is_some());
            if is_reflected || (is_declared && !is_used) {
                continue;
            }
            let is_bound =
                |it: &LibraryType| it.spelling().is_some_and(|it| library.types.contains_key(it));
            let reason = match (&ty.form, ty.spelling()) {
                _ if library.rules.excludes(&ty.name) => EXCLUDED,
                (_, None) => TEMPLATE,
                _ if !is_used => EXCLUDED,
                _ if !library.outer_of(ty).is_none_or(is_bound) => {
                    "the class around it is left out"
                }
                (LibraryForm::Class { record, .. }, _)
                    if record.layout.is_err() || !record.taints.is_empty() =>
                {
                    TAINTED
                }
                _ if !names.insert(library.reflected_name(&ty.name)) => {
                    "another type has its name in the scope"
                }
                (_, Some(spelling)) => {
                    library.types.insert(spelling, ty);
                    continue;
                }
            };
            library.leave_out(LeftOutKind::Type, &ty.name, reason);
            let reason = format!("its type `{}` is skipped", ty.name.qualified);
            for (name, _) in LibraryInProgress::methods_of(ty) {
                library.leave_out(LeftOutKind::Function, &name, &reason);
            }
        }
    }

    /// Returns the spellings of the types that the project selects, and of the types that these or
    /// the selected functions use.
    fn used_types(&self, library: &LibraryInProgress<'a>) -> FxHashSet<&'a str> {
        let allowed = library.parsed.types.iter().filter(|ty| !library.rules.excludes(&ty.name));
        let by_spelling: FxHashMap<_, _> =
            allowed.clone().filter_map(|ty| Some((ty.spelling()?, ty))).collect();
        let is_asked = |ty: &&LibraryType| {
            !matches!(ty.form, LibraryForm::Declared { .. }) && library.rules.includes(&ty.name)
        };
        let mut pending: Vec<_> = allowed.filter(is_asked).filter_map(|it| it.spelling()).collect();
        for (_, method) in library.chosen_functions() {
            signature(method).for_each(|ty| self.add_named_types(ty, &mut pending));
        }

        for constant in
            library.parsed.variables.iter().filter(|it| library.rules.includes(&it.name))
        {
            if let VariableType::Declared(ty) = &constant.variable.ty {
                self.add_named_types(ty, &mut pending);
            }
        }

        let mut found = FxHashSet::default();
        while let Some(spelling) = pending.pop() {
            let Some(&ty) = by_spelling.get(spelling).filter(|_| found.insert(spelling)) else {
                continue;
            };
            pending.extend(library.outer_of(ty).and_then(LibraryType::spelling));
            let LibraryForm::Class { record, .. } = &ty.form else { continue };
            let fields = record.fields.iter().filter(|field| field.access == Access::Public);
            let methods =
                LibraryInProgress::methods_of(ty).flat_map(|(_, method)| signature(method));
            let bases = record.bases.iter().map(|base| &base.ty);
            for used in fields.map(|field| &field.ty).chain(methods).chain(bases) {
                self.add_named_types(used, &mut pending);
            }
        }
        found
    }

    fn add_named_types(&self, ty: &'a CppType, found: &mut Vec<&'a str>) {
        match self.parsed.shape(ty) {
            Shape::Pointer(inner)
            | Shape::Reference(inner)
            | Shape::RvalueReference(inner)
            | Shape::Array(inner, _) => self.add_named_types(inner, found),
            Shape::Function { result, parameters } => {
                parameters.iter().chain([result]).for_each(|it| self.add_named_types(it, found));
            }
            Shape::Instance { arguments, .. } => {
                for argument in arguments {
                    if let TemplateArgument::Type(held) = argument {
                        self.add_named_types(held, found);
                    }
                }
            }
            _ => found.push(&ty.spelling),
        }
    }
}
