//! Random marked headers, with programs in C++, C# and Luau that read and write every value.

mod header;
pub mod hostile;
mod programs;
pub mod saves;
mod values;

use crate::{CLANG, GCC, Runnable, Sandbox, luau};
use header::Generator;

/// Generates `count` classes, and checks the model and each language against the C++ compiler.
pub fn trial(seed: u64, count: usize) {
    let sandbox = Sandbox::copy_of("tests/fixtures/random");
    let mut generator = Generator::new(seed);
    let mut includes = String::new();
    for name in hostile::FILE_NAMES {
        let body = generator.header(count / hostile::FILE_NAMES.len());
        sandbox
            .header(&format!("src/{name}.h"), &format!("{includes}{}\n{body}", header::INCLUDES));
        includes += &format!("#include \"{name}.h\"\n");
    }
    let denied: Vec<_> =
        generator.classes.iter().map(|it| format!("{}::Denied", it.name)).collect();
    sandbox.edit("mirrorc.toml", "deny = []", &format!("deny = {denied:?}"));
    // A shared pointer may happen to point to a class that has a derived class and no virtual
    // function.
    let generated = sandbox.generate();
    let printed = &generated.success().stderr;
    let expected = printed.matches("warning[LRT3023]").count();
    assert_eq!(printed.matches("[LRT").count(), expected, "seed {seed}:\n{printed}");
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();

    let classes = &generator.classes;
    sandbox.write("checks.inl", includes + &programs::cpp(classes, &sandbox.model()));
    sandbox.write("program/Checks.cs", programs::csharp(classes));
    sandbox.write("checks.luau", programs::luau(classes));
    let leaves: usize = classes.iter().map(|class| class.leaves.len()).sum();
    let (native, managed) =
        rayon::join(|| build_native(&sandbox), || sandbox.dotnet_build("program", "out"));
    managed.success();
    let run = sandbox.command(native).run();
    assert_eq!(run.success().stdout, format!("C++ {leaves}\nLuau\t{leaves}\n"), "seed {seed}");
    let run = sandbox.dotnet().arg("out/Program.dll").run();
    assert_eq!(run.success().stdout, format!("C# {leaves}\n"), "seed {seed}");

    // If a user's text had become code, a compiler would have failed. No compiler has read these
    // files yet.
    let mut checker = sandbox.command(luau::checker());
    checker.args(["intermediates/Luau/Bindings.d.luau", "typed.luau"]).run().success();
    let mut c = sandbox.command(CLANG);
    c.args(["-xc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "-I../sdk/include"]);
    c.args(["-include", "intermediates/Reflection/Game/Game.capi.h", "/dev/null"]).run().success();
    assert!(!sandbox.read("out/Program.xml").contains("<script>"));
    sandbox.mirrorc(&["report", "--samples", "1000"]).run().success();
    assert!(!sandbox.read("intermediates/Reports/audit.md").contains("<b>"));
}

/// Builds the library for C#, and the program that runs the C++ and the Luau.
fn build_native(sandbox: &Sandbox) -> camino::Utf8PathBuf {
    let cxx = sandbox.cxx(GCC).flags(["-fPIC"]).capi();
    let includes = luau::include_dirs().into_iter().map(|dir| format!("-isystem{dir}"));
    let hosts =
        ["main.cpp", "../sdk/luau/binder.cpp", "intermediates/Luau/Game/LuauUnity_0.gen.cpp"];
    let sources = [cxx.shards("Game"), hosts.map(|path| sandbox.path(path)).into()].concat();
    let objects = cxx.clone().flags(includes).flags(["-I../sdk/include"]).objects(&sources);

    std::fs::create_dir_all(sandbox.path("out")).unwrap();
    let mut library = cxx.command();
    library.arg(&objects[0]).args(cxx.runtime()).args(["-shared", "-o", "out/libGame.so"]);
    library.run().success();
    // Another test has built this VM.
    let (program, sanitizer) = (sandbox.path("../program"), "-fsanitize=address");
    let mut link = sandbox.command(CLANG);
    link.arg(sanitizer).args(objects).args(cxx.runtime()).args(luau::objects(&[sanitizer], false));
    link.arg("-o").arg(&program).run().success();
    program
}
