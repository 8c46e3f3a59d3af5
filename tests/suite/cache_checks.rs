//! An edit has only those modules checked again that can depend on it.

use crate::cache::Timeline;
use mirrorc_tests::{Runnable, Sandbox};

fn marked(name: &str, members: &str) -> String {
    format!("REFLECT() struct {name} {{ GENERATED_BODY() {members} }};")
}

/// `Game` and `Tool` each depend on `Core`, and no header includes another.
fn project() -> Sandbox {
    let sandbox = Sandbox::empty();
    let module = |name: &str, depends: &str| {
        format!(
            "[[module]]\nname = '{name}'\npath = '{name}'\ndepends = [{depends}]\ndefines = ['{name}_API=']\n"
        )
    };
    let modules = [module("Core", ""), module("Game", "'Core'"), module("Tool", "'Core'")];
    sandbox.write("mirrorc.toml", modules.concat());
    sandbox.header("Core/Seed.h", &marked("FSeed", "PROPERTY() int A;"));
    let world = marked("FWorld", "PROPERTY(ReflectAs = \"FSeed\") int Seed; /*W*/");
    sandbox.header("Game/World.h", &world).header("Tool/Brush.h", &marked("FBrush", "/*B*/"));
    sandbox.generate().success();
    sandbox
}

/// How many modules were checked, and the codes of the diagnostics.
fn generate(sandbox: &Sandbox) -> (usize, Vec<String>) {
    let cached = sandbox.mirrorc(&["generate", "--trace", Timeline::FILE]).run();
    let uncached = sandbox.mirrorc(&["generate", "--no-cache", "--check"]).run();
    assert_eq!(cached.stderr, uncached.stderr);
    let codes = cached.stderr.split("[LRT").skip(1).map(|rest| rest[..4].to_owned());
    (Timeline::read(sandbox).count("check module"), codes.collect())
}

#[test]
fn a_module_that_an_edit_cannot_reach_is_not_checked() {
    let sandbox = project();
    sandbox.edit("Tool/Brush.h", "/*B*/", "PROPERTY() float Size;");
    assert_eq!(generate(&sandbox), (1, vec![]));
    sandbox.edit("Game/World.h", "/*W*/", "PROPERTY() float Age;");
    assert_eq!(generate(&sandbox), (1, vec![]));
}

#[test]
fn a_module_is_checked_when_a_type_that_it_only_names_has_changed() {
    let sandbox = project();
    sandbox.edit("Core/Seed.h", "int A", "int64_t A");
    let (checked, codes) = generate(&sandbox);
    assert_eq!((checked, codes.len()), (3, 1));

    // The error belongs to a module that this run takes from the cache.
    sandbox.edit("Tool/Brush.h", "/*B*/", "PROPERTY() float Size;");
    assert_eq!(generate(&sandbox), (1, codes));
}

#[test]
fn a_name_clashes_with_one_of_a_module_that_is_not_checked() {
    let sandbox = project();
    for (old, new) in [("FWorld", "FBrush"), ("FBrush", "FEarth")] {
        sandbox.edit("Game/World.h", old, new);
        let (checked, codes) = generate(&sandbox);
        assert_eq!((checked, codes.len()), (1, usize::from(new == "FBrush")));
    }
}
