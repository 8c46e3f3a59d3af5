//! The sample engine, built as `cargo xtask reflect` builds it.

use mirrorc_tests::{Runnable, Sandbox, luau};

#[test]
fn the_sample_runs_and_finds_a_new_component_with_no_list_to_edit() {
    let sandbox = Sandbox::copy_of("tests/fixtures/engine");
    let mana =
        "/// Magic.\nREFLECT(Component, Category = \"New\") struct FMana { GENERATED_BODY() };";
    sandbox.header("game/Mana.h", mana).mirrorc(&["sdk", "../sdk"]).run().success();
    let mut configure = sandbox.command("cmake");
    configure.args(["-B", "build", "-G", "Ninja", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"]);
    configure.arg(format!("-Dmirrorc_DIR={}", sandbox.path("../sdk")));
    configure.args(["-DSAMPLE_CSHARP=ON", "-DSAMPLE_LUAU=ON"]);
    configure.arg(format!("-DLUAU_INCLUDE_DIRS={}", luau::include_dirs().join(";")));
    configure.arg(format!("-DLUAU_LIBRARIES={}", luau::objects(&[], false).join(";")));
    configure.arg("-DMIRRORC_ARGS=--deny-warnings;--strict-parse").run().success();
    sandbox.command("cmake").args(["--build", "build", "--target", "sample"]).run().success();

    let run = sandbox.command(sandbox.path("build/sample")).run();
    let printed = &run.success().stdout;
    for expected in [
        "Core::FTransform [Scene] Where an entity is.\n",
        "FMana [New] Magic.\n",
        "Items[1].Count = 5 -> 5\n",
        "Current = 250 -> 100\n",
        "Max = \"plenty\" -> refused",
        "Damage(30) -> 70\n",
        "Damage(30, Fire) -> 55\n",
        r#"saved {"Items":[{"Name":"Sword","Count":1},{"Name":"Potion","Count":5}],"Gold":0}"#,
        "refused: Items[0].Count",
        "Core::FTransform {Position: {X: 1.5, Y: 0, Z: 0}, Yaw: 0}\n",
        "{Shape: Game::CSphere{Radius: 0.75}, CollidesWith: Ground, ",
        "{Max: 100, Current: 55, Resistances: [Fire: 0.5]}\n",
        "{Items: [{Name: \"Sword\", Count: 1}, {Name: \"Potion\", Count: 5}], Gold: 12}\n",
        // The second world gets the items, and not the gold.
        "FInventory, 21 bytes -> {Items: [{Name: \"Sword\", Count: 1}, {Name: \"Potion\", Count: 5}], Gold: 0}\n",
        "changed:\n  Core::FTransform, 10 bytes -> {Position: {X: 4.5, Y: 0, Z: 0}, Yaw: 0}\n\n",
        "FHealth, 8 bytes -> refused: Current: the delta ends too early\n",
        "FHealth, 9 bytes -> {Max: 100, Current: 50, Resistances: [Fire: 0.5]}\n",
    ] {
        assert!(printed.contains(expected), "no `{expected}` in\n{printed}");
    }
    assert!(!printed.contains("FItem"), "only components are listed:\n{printed}");

    luau_runs_the_same_behaviour(&sandbox);
    csharp_is_hosted_collected_and_loaded_again(&sandbox);
}

/// Part of the test above too.
fn luau_runs_the_same_behaviour(sandbox: &Sandbox) {
    sandbox.command("cmake").args(["--build", "build", "--target", "sample_luau"]).run().success();
    let run = sandbox.command(sandbox.path("build/scripting/luau/sample_luau")).run();
    assert_eq!(run.success().stdout, include_str!("../fixtures/engine/scripting/expected.txt"));
}

/// Part of the test above, since the engine is slow to build.
fn csharp_is_hosted_collected_and_loaded_again(sandbox: &Sandbox) {
    let dotnet = sandbox.dotnet();
    let mut build = sandbox.command("cmake");
    build.envs(dotnet.get_envs().filter_map(|(name, value)| Some((name, value?))));
    build.args(["--build", "build", "--target", "sample_csharp"]).run().success();
    let run = sandbox.command(sandbox.path("build/scripting/csharp/sample_csharp")).run();
    assert_eq!(run.success().stdout, include_str!("../fixtures/engine/scripting/expected.txt"));
}
