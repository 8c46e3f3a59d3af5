//! The whole output of one small module is committed, so that a review sees each change to it.

use crate::cache::Timeline;
use mirrorc_tests::{Runnable, Sandbox, Tree, repository};
use std::fs;

const FIXTURE: &str = "tests/fixtures/golden";

/// The generated files. The rest are a run's records, and copies of `runtime/csharp`.
fn generated(sandbox: &Sandbox) -> Tree {
    let mut tree = sandbox.tree("intermediates");
    tree.retain(|name| name.contains('/') && !name.starts_with("CSharpBindings/mirrorc-support/"));
    tree
}

#[test]
fn the_output_in_every_language_is_the_one_that_is_committed() {
    let sandbox = Sandbox::copy_of(FIXTURE);
    sandbox.generate().success();
    let (generated, folder) = (generated(&sandbox), repository().join(FIXTURE).join("expected"));
    if mirrorc_tests::is_updating() {
        fs::remove_dir_all(&folder).ok();
        for (name, bytes) in generated.files() {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }
    assert_eq!(
        generated.changed(&Tree::of(&folder)),
        [""; 0],
        "these files are new, gone or changed: run this with INSTA_UPDATE=always and read the diff"
    );
}

#[test]
fn the_model_is_lowered_once_for_each_language() {
    let sandbox = Sandbox::copy_of(FIXTURE);
    sandbox.mirrorc(&["generate", "--trace", Timeline::FILE]).run().success();
    let timeline = Timeline::read(&sandbox);
    // C# shares the plan and the tables of the C ABI. Luau, the bridge and Godot each have a plan.
    assert_eq!((timeline.count("lower"), timeline.count("tables")), (4, 1));
}
