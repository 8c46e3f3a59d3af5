//! Completes a class of the Broma files from a declaration of the project or of the preset. That
//! declaration provides the structure, and the Broma file still provides the addresses.

use super::index::IndexedClass;
use crate::platform;
use crate::syntax::{ClassSyntax, FunctionSyntax, TypeSyntax, TypeSyntaxKind, split};
use mirrorc_model::broma::Platform;

/// The attribute of a declaration that adds to a class and leaves it partial.
const PARTIAL: &str = "partial";

pub fn complete<'a>(
    entry: &mut IndexedClass<'a>,
    whole: &'a ClassSyntax,
    file: usize,
    platform: Platform,
) {
    let exists = |it: &FunctionSyntax| it.head.platforms.has(platform);
    let mut rest = std::mem::take(&mut entry.methods);
    for method in &whole.methods {
        let is_alike = |it: &FunctionSyntax| {
            (&it.head.name, it.is_static) == (&method.head.name, method.is_static)
                && are_same(platform, parameters(it), parameters(method))
        };
        // Files often omit `const`, so it counts only where the class has both overloads.
        let has_twin = whole
            .methods
            .iter()
            .any(|it| exists(it) && is_alike(it) && it.is_const != method.is_const);
        let is_same =
            |it: &FunctionSyntax| is_alike(it) && (!has_twin || it.is_const == method.is_const);
        let same = rest.iter().enumerate().filter(|(_, it)| exists(method) && is_same(it.0));
        let best = same.min_by_key(|(_, it)| (!exists(it.0), it.0.is_const != method.is_const));
        let kept = best.map(|(at, _)| at).map_or((method, file), |at| rest.remove(at));
        entry.restated.push((kept.0, method));
        entry.methods.push(kept);
    }
    entry.methods.extend(rest);
    entry.completion = Some(whole);
    entry.is_partial = whole.head.metadata.named(PARTIAL).is_some();
    if !whole.fields.is_empty() {
        entry.structure = (whole, file);
    }
}

fn parameters(function: &FunctionSyntax) -> Vec<&TypeSyntax> {
    function.parameters.iter().map(|it| &it.ty).collect()
}

fn are_same(platform: Platform, left: Vec<&TypeSyntax>, right: Vec<&TypeSyntax>) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(a, b)| is_same_type(platform, a, b))
}

/// Compares two types, of which one may omit a namespace. A top-level `const` makes no difference.
fn is_same_type(platform: Platform, left: &TypeSyntax, right: &TypeSyntax) -> bool {
    let is_same_target =
        |a: &TypeSyntax, b: &TypeSyntax| a.is_const == b.is_const && is_same_type(platform, a, b);
    match (&left.form, &right.form) {
        (TypeSyntaxKind::Named(a, of_a), TypeSyntaxKind::Named(b, of_b)) => {
            let is_same_name = match (platform::scalar(platform, a), platform::scalar(platform, b))
            {
                (None, None) if split(a).0.is_empty() || split(b).0.is_empty() => {
                    split(a).1 == split(b).1
                }
                (None, None) => a == b,
                (a, b) => a == b,
            };
            is_same_name && are_same(platform, of_a.iter().collect(), of_b.iter().collect())
        }
        (TypeSyntaxKind::Pointer(a), TypeSyntaxKind::Pointer(b)) => is_same_target(a, b),
        (TypeSyntaxKind::Reference(a, how_a), TypeSyntaxKind::Reference(b, how_b)) => {
            how_a == how_b && is_same_target(a, b)
        }
        _ => left.to_string() == right.to_string(),
    }
}
