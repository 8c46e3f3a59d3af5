//! Godot's own classes. A later Godot, or one with other modules, has more.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const CLASSES: &str = include_str!(concat!(env!("OUT_DIR"), "/classes.txt"));

pub fn names() -> impl Iterator<Item = &'static str> {
    CLASSES.lines().filter_map(|line| line.split('\t').next())
}

/// Returns the virtual functions of a class and then of its ancestors, in the build script's
/// format.
pub fn virtuals(class: &str) -> Vec<&'static str> {
    static LINES: LazyLock<FxHashMap<&str, &str>> =
        LazyLock::new(|| CLASSES.lines().filter_map(|line| line.split_once('\t')).collect());

    let (mut all, mut next) = (Vec::new(), LINES.get(class));
    while let Some(line) = next {
        let mut fields = line.split('\t');
        next = fields.next().and_then(|parent| LINES.get(parent));
        all.extend(fields);
    }
    all
}
