//! How much of the generated code an everyday edit makes a build compile again.

use mirrorc_tests::{Runnable, Sandbox};

#[test]
fn a_property_touches_one_shard_for_each_back_end_and_a_function_body_none() {
    let sandbox = Sandbox::copy_of("tests/fixtures/engine");
    let touched_by = |path: &str, old: &str, new: &str| -> Vec<String> {
        let generate = || sandbox.mirrorc(&["generate", "--emit", "csharp,luau"]).run();
        generate().success();
        let before = sandbox.tree("intermediates");
        sandbox.edit(path, old, new);
        generate().success();
        let after = sandbox.tree("intermediates");
        let touched = after.touched(&before).into_iter().filter(|it| !it.starts_with(".mirrorc"));
        touched.map(|path| path.replace(char::is_numeric, "N")).collect()
    };

    let armour = "float Max = 100;\n    PROPERTY() int Armour = 0;";
    let mut touched = touched_by("game/Health.h", "float Max = 100;", armour);
    touched.retain(|path| path.ends_with(".gen.cpp") || path.ends_with(".generated.h"));
    assert_eq!(
        touched,
        [
            "Luau/Game/LuauUnity_N.gen.cpp",
            "Reflection/Game/Health.generated.h",
            "Reflection/Game/ReflectionUnity_N.gen.cpp"
        ]
    );

    assert_eq!(touched_by("game/Body.h", "4.18879f", "4.19f"), [""; 0]);
    assert_eq!(
        touched_by("core/Transform.h", "        Position = {", "\n\n        Position = {"),
        [""; 0]
    );
    // This moves the GENERATED_BODY() of the classes below it.
    assert_eq!(touched_by("game/Body.h", "4.19f", "\n4.19f"), ["Reflection/Game/Body.generated.h"]);
}
