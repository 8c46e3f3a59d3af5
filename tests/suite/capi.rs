//! A plain C program on the C headers of `tests/fixtures/csharp`.

use mirrorc_tests::{GCC, Runnable, Sandbox};

#[test]
fn a_c_program_uses_a_dead_stripped_build_without_exceptions() {
    let sandbox = Sandbox::copy_of("tests/fixtures/csharp");
    sandbox.edit("mirrorc.toml", r#"["cpp", "csharp"]"#, r#"["capi"]"#).generate().success();
    assert!(!sandbox.path("intermediates/CSharpBindings").exists());

    let cxx = sandbox.cxx(GCC).flags(["-std=c++17", "-fno-rtti", "-fno-exceptions"]).capi();
    let includes = cxx.command();
    let mut c = sandbox.command("gcc");
    let mut arguments = includes.get_args();
    while let Some(flag) = arguments.next() {
        if flag == "-I" {
            c.arg(flag).args(arguments.next());
        }
    }
    c.args(["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-c", "main.c"])
        .run()
        .success();

    let objects = cxx.objects(&[cxx.shards("Core"), cxx.shards("Game")].concat());
    let mut link = cxx.command();
    link.arg("main.o").args(objects).args(cxx.runtime());
    link.args(["-Wl,--gc-sections", "-o", "program"]).run().success();
    let expected =
        "Ann 5\nsum 14, 32 bytes of corners\n4 8\nhp 70\nscore 9\nerror: no score\nreleased\n";
    assert_eq!(sandbox.command(sandbox.path("program")).run().success().stdout, expected);
}
