//! Sorts the classes so that each comes after its bases and the classes that it contains.

use super::index::{DeclarationIndex, DeclaredType};
use super::invalid;
use crate::MAX_NESTING;
use crate::syntax::{FieldContent, TypeSyntax, TypeSyntaxKind, split};
use mirrorc_diagnostics::Diagnostic;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// The classes that one class is made of.
#[derive(Default)]
struct ClassDependencies<'a> {
    /// Each class, with whether it is stored in the object itself and not in a container's memory.
    classes: BTreeSet<(usize, bool)>,
    aliases: FxHashSet<(&'a str, bool)>,
}

impl<'a> ClassDependencies<'a> {
    fn add(
        &mut self,
        index: &DeclarationIndex<'a>,
        ty: &TypeSyntax,
        scope: &str,
        within: bool,
        depth: usize,
    ) {
        match &ty.form {
            _ if depth > 2 * MAX_NESTING => {}
            TypeSyntaxKind::Array(element, _) => self.add(index, element, scope, within, depth + 1),
            TypeSyntaxKind::Named(name, arguments) => {
                match index.find(name, scope) {
                    Some(DeclaredType::Class(id)) => _ = self.classes.insert((id, within)),
                    Some(DeclaredType::Alias(it))
                        if self.aliases.insert((&it.head.name, within)) =>
                    {
                        self.add(index, &it.ty, split(&it.head.name).0, within, depth + 1);
                    }
                    _ => {}
                }
                let within = within && matches!(split(name).1, "array" | "pair" | "optional");
                arguments.iter().for_each(|it| self.add(index, it, scope, within, depth + 1));
            }
            TypeSyntaxKind::Pointer(_)
            | TypeSyntaxKind::Reference(..)
            | TypeSyntaxKind::Function(..)
            | TypeSyntaxKind::Number(_) => {}
        }
    }
}

/// Returns the indices of the classes in order. If classes have containers of each other, one of
/// them has to come before its element type.
pub fn classes(index: &DeclarationIndex) -> Result<Vec<usize>, Vec<Diagnostic>> {
    let count = index.classes.len();
    let mut users = vec![Vec::new(); count];
    // For each class, this counts the parts that it still waits for: those stored in the object,
    // and all.
    let mut waiting = vec![(0, 0); count];
    for (id, entry) in index.classes.iter().enumerate() {
        let (mut parts, name) = (ClassDependencies::default(), &entry.class.head.name);
        entry.class.bases.iter().for_each(|it| parts.add(index, &it.ty, split(name).0, true, 0));
        for field in &entry.structure.0.fields {
            if let FieldContent::Member { ty, .. } = &field.content {
                parts.add(index, ty, name, true, 0);
            }
        }
        for (part, within) in parts.classes {
            users[part].push((id, within));
            waiting[id] = (waiting[id].0 + usize::from(within), waiting[id].1 + 1);
        }
    }
    let mut queue: BTreeSet<_> = waiting.iter().copied().zip(0..).collect();
    let mut order = Vec::new();
    while let Some(((missing, _), id)) = queue.pop_first() {
        if missing > 0 {
            let (head, file) = (&index.classes[id].class.head, index.files[index.classes[id].file]);
            let message =
                format!("`{}` is made of a class that holds or inherits itself", head.name);
            return Err(vec![invalid(file, head, message, "hold it through a pointer")]);
        }
        order.push(id);
        for &(user, within) in &users[id] {
            if queue.remove(&(waiting[user], user)) {
                waiting[user] = (waiting[user].0 - usize::from(within), waiting[user].1 - 1);
                queue.insert((waiting[user], user));
            }
        }
    }
    Ok(order)
}
