//! Reads static fields, variables in namespaces, and the enumerators of enums without a name.

use super::AstReader;
use super::shapes::scalar;
use super::structure::pattern;
use super::tokens::MarkerBinder;
use crate::clang::{ClangType, Cursor};
use clang_sys::*;
use mirrorc_model::Scalar;
use mirrorc_model::parsed::{ParsedMethod, Selection, Variable, VariableType};
use mirrorc_scan::MarkerKind;

impl<'u> AstReader<'u> {
    /// Reads the properties of a record that are not among its fields: static fields and getters.
    pub(super) fn read_statics_and_getters(
        &mut self,
        record: Cursor<'u>,
        selection: &Selection,
        deferred: Option<usize>,
    ) -> (Vec<Variable>, Vec<ParsedMethod>) {
        let text = pattern(record);
        let instance = deferred.filter(|_| text != record);
        let mut binder = MarkerBinder::default();
        let (mut statics, mut getters) = (Vec::new(), Vec::new());
        for member in text.children() {
            if member.kind() == CXCursor_VarDecl {
                let marker = self.claim(&mut binder, member, MarkerKind::Property);
                // In an instance, a static field's type needs a probe, so only marked ones are
                // read.
                let ty = match (marker, instance) {
                    (Some(_), Some(deferred)) => self.probed_static(deferred, member),
                    (Some(_), None) => Some(member.ty()),
                    (None, None) if selection.all_fields => Some(member.ty()),
                    (None, _) => None,
                };
                statics.extend(ty.and_then(|ty| self.variable(member, ty, marker)));
            } else if is_unnamed_enum(member) {
                let marker = self.claim(&mut binder, member, MarkerKind::Property);
                let mut enumerators = self.enumerators(member, marker);
                enumerators.retain(|it| it.declared.marker.is_some() || selection.all_fields);
                statics.extend(enumerators);
            } else if is_getter(member)
                && let Some(marker) = self.claim(&mut binder, member, MarkerKind::Property)
            {
                getters.extend(self.method_of(instance, member, Some(marker)));
            }
        }
        (statics, getters)
    }

    /// Reads a variable, or each enumerator of an unnamed enum.
    pub(super) fn variables(&mut self, cursor: Cursor<'u>, marker: Option<usize>) -> Vec<Variable> {
        match is_unnamed_enum(cursor) {
            true => self.enumerators(cursor, marker),
            false => self.variable(cursor, cursor.ty(), marker).into_iter().collect(),
        }
    }

    pub(super) fn variable(
        &mut self,
        variable: Cursor<'u>,
        ty: ClangType<'u>,
        marker: Option<usize>,
    ) -> Option<Variable> {
        let mut declared = self.declared(variable, marker)?;
        if marker.is_some() {
            declared.taints = self.taints(variable);
            self.used.push(ty);
        }
        let ty = VariableType::Declared(self.shapes.describe(ty));
        let is_thread_local = variable.is_thread_local();
        Some(Variable { declared, access: variable.access(), ty, is_thread_local })
    }

    /// Reads an unnamed enum. `marker` precedes the enum, and applies to each enumerator that has
    /// no marker of its own.
    fn enumerators(&mut self, unnamed: Cursor<'u>, marker: Option<usize>) -> Vec<Variable> {
        let mut constants = unnamed.children();
        constants.retain(|child| child.kind() == CXCursor_EnumConstantDecl);
        // Compilers choose different underlying types, and scripts should always see the same one.
        let underlying = scalar(unnamed.enum_integer()).unwrap_or(Scalar::I32);
        let value = |constant: &Cursor| constant.enumerator_value(underlying.is_signed_integer());
        let fits_int = constants.iter().all(|constant| i32::try_from(value(constant)).is_ok());
        let ty = VariableType::Enumerator(if fits_int { Scalar::I32 } else { underlying });

        let taints = self.taints(unnamed);
        let shared = self.files.source_of(unnamed).zip(marker).map(|((it, _), at)| it.marked(at));
        let mut binder = MarkerBinder::default();
        let variable = |constant| {
            let own = self.claim(&mut binder, constant, MarkerKind::Property);
            let mut declared = self.declared(constant, own)?;
            declared.marker = declared.marker.or_else(|| shared.clone());
            if declared.marker.is_some() {
                declared.taints.clone_from(&taints);
            }
            Some(Variable {
                declared,
                access: unnamed.access(),
                ty: ty.clone(),
                is_thread_local: false,
            })
        };
        constants.into_iter().filter_map(variable).collect()
    }
}

pub fn is_unnamed_enum(cursor: Cursor) -> bool {
    cursor.kind() == CXCursor_EnumDecl && cursor.is_unnamed()
}

pub fn is_getter(cursor: Cursor) -> bool {
    cursor.kind() == CXCursor_CXXMethod
        && !cursor.is_static()
        && cursor.parameters().next().is_none()
        && cursor.ty().result().kind() != CXType_Void
}
