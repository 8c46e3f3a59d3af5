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

#[test]
fn a_base_that_hidden_bases_bring_three_times_gets_no_cast() {
    let sandbox = Sandbox::new();
    let hidden = ["A", "B", "C"]
        .map(|name| format!("REFLECT(NoCSharp) struct F{name} : FRoot {{ GENERATED_BODY() }};\n"));
    let text = format!(
        "REFLECT() struct FRoot {{ GENERATED_BODY() PROPERTY() int X; }};\n{}\
         REFLECT() struct FOnce : FA {{ GENERATED_BODY() }};\n\
         REFLECT() struct FThrice : FA, FB, FC {{ GENERATED_BODY() }};",
        hidden.concat()
    );
    sandbox.header("src/Bases.h", &text).mirrorc(&["generate", "--emit=capi"]).run().success();
    let header = sandbox.read("intermediates/Reflection/Game/Game.capi.h");
    assert!(header.contains("FOnce_as_FRoot") && !header.contains("FThrice_as_FRoot"), "{header}");
    let cxx = sandbox.cxx(GCC).capi();
    cxx.objects(&cxx.shards("Game"));
}

#[test]
fn a_nested_type_may_be_named_after_any_word_of_the_c_names() {
    let sandbox = Sandbox::new();
    let nested = ["address", "as", "base", "get", "get_address", "set", "shape"].map(|name| {
        format!("REFLECT() struct {name} {{ GENERATED_BODY() FUNCTION() void Port() {{}} }};\n")
    });
    let text = format!(
        "REFLECT() struct FHost {{ GENERATED_BODY() PROPERTY() static inline int Port = 0;\n{} }};",
        nested.concat()
    );
    sandbox.header("src/Host.h", &text).mirrorc(&["generate", "--emit=capi"]).run().success();
    let header = sandbox.read("intermediates/Reflection/Game/Game.capi.h");
    assert!(
        header.contains("mc_FHost_get_address_Port(") && header.contains("FHost_address_Port(")
    );
    let cxx = sandbox.cxx(GCC).capi();
    cxx.objects(&cxx.shards("Game"));
}

#[test]
fn an_instance_of_a_template_that_is_not_registered_can_be_invalidated() {
    let sandbox = Sandbox::new();
    let pool =
        "REFLECT() template <class T> struct TPool { GENERATED_BODY() virtual ~TPool() {} };";
    let main = r#"
        #include "Pool.h"
        #include <mirrorc/script.h>
        int main() {
            TPool<char> pool;
            const mirrorc_watcher* watcher = mirrorc_watch(&pool);
            mirrorc::invalidate(&pool);
            return watcher->address != nullptr;
        }"#;
    sandbox.header("src/Pool.h", pool).write("main.cpp", main).generate().success();
    sandbox.cxx(GCC).flags(["-fPIC"]).capi().run(&["main.cpp"]).success();
}
