//! Binds the constants, the variables and the macros of a library.

use super::functions::{Reason, undescribed};
use super::{EXCLUDED, LibraryInProgress, TAINTED};
use crate::module::Checker;
use mirrorc_model::library::{LeftOutKind, macro_member, scope_tag};
use mirrorc_model::parsed::{
    LibraryName, LibraryType, ParsedRecord, Shape, Variable, VariableType,
};
use mirrorc_model::{Access, CppSpelling, Export, Passing, Property, keys};
use mirrorc_project::BindKey;
use rustc_hash::FxHashSet;

impl<'a> Checker<'a, '_> {
    pub(super) fn library_statics(
        &mut self,
        library: &LibraryInProgress<'a>,
        ty: &'a LibraryType,
        record: &'a ParsedRecord,
    ) -> Vec<Property> {
        let public = record.statics.iter().filter(|variable| variable.access == Access::Public);
        let statics = public.filter_map(|variable| {
            let name = ty.name.member(&variable.declared.name, &variable.declared.span);
            let bound = self.library_variable(library, &name, variable);
            bound.map_err(|reason| library.leave_out(LeftOutKind::Property, &name, reason)).ok()
        });
        statics.collect()
    }

    /// Exports the library's constants. If a function or a type has the same name, the constant is
    /// left out.
    pub(super) fn export_constants(&mut self, library: &LibraryInProgress<'a>) {
        let header = self.input.relative(&library.bind.path);
        let functions = library.parsed.functions.iter().map(|it| &it.name);
        let types = library.types.values().map(|it| &it.name).filter(|it| it.split().0.is_none());
        let mut taken: FxHashSet<_> =
            functions.chain(types).map(|it| library.rules.own_name(it)).collect();

        for constant in &library.parsed.variables {
            let name = &constant.name;
            let bound = match library.rules.includes(name) {
                true => self.library_variable(library, name, &constant.variable),
                false => Err(EXCLUDED.to_owned()),
            };
            let bound = bound.and_then(|property| match taken.insert(property.name.clone()) {
                true => Ok(property),
                false => Err("something else has its name in the scope".to_owned()),
            });
            let Ok(property) =
                bound.map_err(|it| library.leave_out(LeftOutKind::Property, name, it))
            else {
                continue;
            };

            let mut cpp = name.qualified.clone();
            if constant.is_macro {
                cpp = format!("{}::{}", scope_tag(&library.bind.scope), macro_member(&name.local));
                library.macros.borrow_mut().push(name.local.clone());
            }
            for mut function in property.static_accessors {
                function.metadata.set(keys::CLASS, &library.bind.scope);
                let (module, header) = (self.module.name.clone(), header.clone());
                self.exports.push(Export { module, header, cpp: CppSpelling::new(&cpp), function });
            }
        }
    }

    /// Binds a variable. It is read-only to scripts, unless the project says otherwise.
    fn library_variable(
        &mut self,
        library: &LibraryInProgress<'a>,
        name: &LibraryName,
        variable: &'a Variable,
    ) -> Result<Property, Reason> {
        if library.rules.excludes(name) {
            return Err(EXCLUDED.to_owned());
        }
        if let VariableType::Declared(ty) = &variable.ty {
            let is_number = matches!(
                self.parsed.shape(ty),
                Shape::Scalar(_) | Shape::Character(_) | Shape::Enum(_)
            );
            if self.resolve(ty).is_err() {
                return Err(undescribed(ty));
            } else if !is_number && !self.is_text(ty) && !self.is_value(&ty.spelling) {
                return Err("it is no number, text or value struct".to_owned());
            }
        }
        let is_sound = variable.declared.taints.is_empty();
        let property = is_sound.then(|| self.variable(variable, None, &name.qualified, &name.span));
        let mut property = property.flatten().ok_or(TAINTED)?;

        if !property.is_const && library.rules.of(BindKey::Writable, name).is_none() {
            property.metadata.set_flag(keys::SCRIPT_READ_ONLY);
            property.static_accessors.retain(|accessor| accessor.result.is_some());
            for read in property.static_accessors.iter_mut().flat_map(|it| &mut it.result) {
                read.passing = Passing::ConstReference;
            }
        }
        property.name = library.rules.own_name(name);
        property.static_accessors.iter_mut().for_each(|it| it.name.clone_from(&property.name));
        Ok(property)
    }
}
