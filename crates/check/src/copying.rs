//! Decides whether copying a type compiles. `std::is_copy_constructible` cannot tell, because it is
//! true of any container, whatever its elements are.

use crate::declare::TypeSource;
use crate::module::Checker;
use mirrorc_model::parsed::{CppType, Shape, TemplateArgument};
use mirrorc_model::{Ownership, keys};
use mirrorc_project::RuleKind;
use rustc_hash::FxHashSet;

impl<'a> Checker<'a, '_> {
    pub fn is_copyable(&self, spelling: &'a str) -> bool {
        self.class_copies(spelling, &mut FxHashSet::default())
    }

    pub fn can_copy(&self, ty: &'a CppType) -> bool {
        self.copies(ty, &mut FxHashSet::default())
    }

    fn class_copies(&self, spelling: &'a str, seen: &mut FxHashSet<&'a str>) -> bool {
        let parts = match self.find(spelling).map(|index| &self.state.known[index]) {
            Some(_) if self.uncopyable.contains(spelling) => return false,
            Some(known) if known.metadata.has(keys::NO_COPY) => return false,
            Some(known) => match known.form {
                TypeSource::Record(record) => &record.copies,
                TypeSource::Enum(_) => return true,
                // The type's own module has decided, and this translation unit may lack its header.
                TypeSource::Checked(def) => return def.copyable,
            },
            None => match self.parsed.classes.get(spelling) {
                Some(class) => &class.copies,
                None => return true,
            },
        };
        !seen.insert(spelling)
            || parts.as_ref().is_some_and(|parts| parts.iter().all(|part| self.copies(part, seen)))
    }

    fn copies(&self, ty: &'a CppType, seen: &mut FxHashSet<&'a str>) -> bool {
        match (self.parsed.shape(ty), self.rule(ty)) {
            (Shape::Array(element, _), _) => self.copies(element, seen),
            (_, Some(rule)) if rule.kind == RuleKind::Object => rule.ownership != Ownership::Unique,
            (_, Some(rule)) => {
                (0..rule.kind.arity()).all(|slot| match self.argument(ty, rule, slot) {
                    Some(TemplateArgument::Type(held)) => self.copies(held, seen),
                    _ => true,
                })
            }
            // For any other template, such as a queue, we only know which arguments it may store.
            (Shape::Instance { arguments, .. }, None) if self.find(&ty.spelling).is_none() => {
                self.standard_contents(ty).into_iter().all(|held| self.copies(held, seen))
                    && arguments.iter().all(|argument| match argument {
                        TemplateArgument::Type(held) if self.rule(held).is_some() => {
                            self.copies(held, seen)
                        }
                        _ => true,
                    })
            }
            (Shape::Record | Shape::Instance { .. }, None) => self.class_copies(&ty.spelling, seen),
            _ => true,
        }
    }
}
