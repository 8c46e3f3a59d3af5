//! Generated code compiles whenever the user's does: the classes of `tests/fixtures/awkward` have
//! special members that cannot be defined, and macros with everyday names.

use mirrorc_tests::{COMPILERS, Runnable, Sandbox, luau};

const PRINTED: &str = r#"FThreads: make move destroy
FJobs: make move destroy
FOwnContainer: make move destroy
FTree: make destroy
FFactory: make move destroy
FWatcher: make copy move destroy
CSocket:
CWindow: destroy
FServer:
CFile: make move destroy
FModel: make destroy
FOwnedModel:
{"Count":2} {"Port":80}
{"Level":3}
16, the class has no public destructor
negative, 3 live, then 0
2 of 2, 2 of 2, 13 10
1 {"Port":2,"DrawText":"DrawText","EscapeW":0,"SizeW":0} 5
sea 1
"#;

#[test]
fn awkward_classes_compile_and_keep_each_member_that_works() {
    let sandbox = Sandbox::copy_of("tests/fixtures/awkward");
    sandbox.generate().success();
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    for compiler in COMPILERS {
        let cxx = sandbox.cxx(compiler).json().capi();
        assert_eq!(cxx.run(&["main.cpp", "src/Socket.cpp"]).success().stdout, PRINTED);

        let mut bindings = cxx.command();
        bindings.args(luau::include_dirs().iter().map(|dir| format!("-isystem{dir}")));
        bindings.args(["-fsyntax-only", "-I../sdk/include"]);
        bindings.arg("intermediates/Luau/Game/LuauUnity_0.gen.cpp").run().success();

        // The binder is compiled with the flags of the user's target.
        let mut binder = cxx.command();
        binder.args(luau::include_dirs().iter().map(|dir| format!("-isystem{dir}")));
        binder.args(["-fsyntax-only", "-include", "src/Zone.h", "../sdk/luau/binder.cpp"]);
        binder.run().success();
    }
}
