//! Enums and aliases.

use super::{LibraryBuilder, invalid};
use crate::syntax::{EnumSyntax, split};
use mirrorc_diagnostics::Diagnostic;
use mirrorc_model::{Enumerator, Scalar, Type, TypeDef, TypeKind, broma};

fn holds(scalar: Scalar, value: i128) -> bool {
    let bits = if scalar == Scalar::Bool { 1 } else { scalar.size() * 8 };
    match scalar.is_signed_integer() {
        true => (-(1 << (bits - 1))..1 << (bits - 1)).contains(&value),
        false => (0..1 << bits).contains(&value),
    }
}

impl LibraryBuilder<'_> {
    pub(super) fn add_enums(&mut self) -> Result<(), Vec<Diagnostic>> {
        let mut problems = Vec::new();
        for &(item, file) in &self.index.enums {
            let (written, name) = (self.index.files[file], &item.head.name);
            let Some((scalar, spelling)) = self.underlying(item) else {
                // A header's enum may depend on types that only a compiler knows, so this is not an
                // error.
                let why = super::OmissionReason::plain(super::reasons::UNREAD);
                self.leave_out(broma::MemberKind::Enum, name, (written, &item.head), why);
                self.enums.push(None);
                continue;
            };
            for (head, value) in item.enumerators.iter().filter(|it| !holds(scalar, it.1)) {
                let message = format!("{value} does not fit in `{spelling}`");
                problems.push(invalid(written, head, message, "give the enum a wider type"));
            }
            self.enums.push(Some(scalar));
            let enumerators = item.enumerators.iter().map(|(head, value)| Enumerator {
                name: head.name.clone(),
                value: *value,
                metadata: head.metadata.clone(),
                nameable_before_line: 0,
            });
            self.built.types.push(TypeDef {
                size: scalar.size(),
                align: scalar.size(),
                underlying: Some(scalar),
                enumerators: enumerators.collect(),
                ..self.type_def(file, &item.head, TypeKind::Enum)
            });
            self.built.library.enums.push(broma::BromaEnum {
                path: self.index.path(name),
                is_scoped: item.is_scoped,
                underlying: spelling,
                enumerators: item.enumerators.iter().map(|it| (it.0.name.clone(), it.1)).collect(),
            });
        }
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    fn underlying(&self, item: &EnumSyntax) -> Option<(Scalar, String)> {
        if let Some(ty) = &item.underlying {
            let resolved = self.resolve(ty, split(&item.head.name).0);
            return match resolved.shape.ok()? {
                Type::Scalar { kind } if !matches!(kind, Scalar::F32 | Scalar::F64) => {
                    Some((kind, resolved.cpp))
                }
                _ => None,
            };
        }
        let wider = [(Scalar::U32, "unsigned int"), (Scalar::I64, "long long")];
        let fits = |scalar| item.is_scoped || item.enumerators.iter().all(|it| holds(scalar, it.1));
        let fitting = [(Scalar::I32, "int")].into_iter().chain(wider).find(|it| fits(it.0));
        let (scalar, spelling) = fitting.unwrap_or((Scalar::U64, "unsigned long long"));
        // Microsoft's compiler truncates the values instead of widening the enum.
        (scalar.size() == 4 || !self.input.platform.is_microsoft())
            .then(|| (scalar, spelling.into()))
    }

    /// Adds the aliases to the library, since inline bodies may use them.
    pub(super) fn add_aliases(&mut self) {
        for alias in &self.index.aliases {
            let resolved = self.resolve(&alias.ty, split(&alias.head.name).0);
            if resolved.shape.is_ok() {
                let path = self.index.path(&alias.head.name);
                self.built.library.aliases.push((path, resolved.cpp));
            }
        }
    }
}
