//! Godot's own classes. A later Godot, or one with other modules, has more.

const CLASSES: &str = include_str!(concat!(env!("OUT_DIR"), "/classes.txt"));

/// Those of every object, which Godot's description leaves out.
const OF_OBJECT: [&str; 8] = [
    "_get",
    "_get_property_list",
    "_init",
    "_property_can_revert",
    "_property_get_revert",
    "_set",
    "_to_string",
    "_validate_property",
];

pub fn names() -> impl Iterator<Item = &'static str> {
    CLASSES.lines().filter_map(|line| line.split(' ').next())
}

pub fn has_virtual(class: &str, function: &str) -> bool {
    let line = CLASSES.lines().find_map(|line| line.strip_prefix(class)?.strip_prefix(' '));
    let mut words = line.unwrap_or_default().split(' ');
    let parent = words.next().filter(|_| line.is_some());
    OF_OBJECT.contains(&function)
        || words.any(|word| word == function)
        || parent.is_some_and(|parent| has_virtual(parent, function))
}
