//! A library that has no markers, bound through aliases: `tests/fixtures/box2d`.

use mirrorc_tests::{GCC, Runnable, Sandbox};

#[test]
fn a_box_falls_from_csharp_bit_for_bit_as_it_does_from_cpp() {
    let sandbox = Sandbox::copy_of("tests/fixtures/box2d");
    sandbox.mirrorc(&["generate", "--deny-warnings"]).run().success();
    sandbox.dotnet_build("drop", "out").success();
    let cxx = sandbox.cxx(GCC).flags(["-fPIC"]).capi();
    let mut library = cxx.command();
    library.args(cxx.shards("Physics")).args(cxx.runtime());
    library.args(["-shared", "-lbox2d", "-o", "out/libPhysics.so"]).run().success();
    cxx.command().args(["drop.cpp", "-lbox2d", "-o", "out/drop"]).run().success();

    let from_cpp = sandbox.command(sandbox.path("out/drop")).run();
    let from_csharp = sandbox.dotnet().arg("out/Drop.dll").run();
    assert_eq!(from_csharp.success().stdout, from_cpp.success().stdout);

    // A box with sides of 2 comes to rest with its centre 1 above the ground.
    let height = from_csharp.stdout.lines().last().unwrap().split(' ').nth(1).unwrap();
    let height = f32::from_bits(u32::from_str_radix(height, 16).unwrap());
    assert!((height - 1.0).abs() < 0.05, "it ended at the height {height}");
}
