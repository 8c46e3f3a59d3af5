//! Entities and components from C#, on EnTT and under AddressSanitizer.

use mirrorc_tests::{CLANG, Runnable, Sandbox, conda, scripts};

#[test]
fn the_checks_pass_and_misuse_does_not_compile() {
    let sandbox = Sandbox::copy_of("tests/fixtures/entities-csharp");
    let entt = conda::environment(&["entt=3.16"]).join("include");
    std::os::unix::fs::symlink(entt, sandbox.path("entt")).unwrap();
    assert_eq!(sandbox.generate().success().diagnostics(), []);

    let cxx = sandbox.cxx(CLANG).flags(scripts::FLAGS).capi();
    let mut module =
        cxx.objects(&[cxx.shards("Game"), vec![sandbox.path("src/Game.cpp")]].concat());
    module.extend(cxx.runtime());
    scripts::build_csharp(&sandbox, &cxx, &module);
    let sources = ["Components", "Loops"].map(|name| sandbox.read(&format!("csharp/{name}.cs")));
    let written = sources.concat().matches("\n    public static ").count();
    assert_eq!(scripts::csharp(&sandbox).run().success().stdout, format!("{written} checks\n"));

    let mistakes = [
        "world.Get<FVec>(default);",
        "world.Each<FBody, FItem>();",
        "world.Get<FScore>(default).Points = 1;",
        "world.Get<FHealth.Ref>(default).Most = 1;",
        "var health = world.Get<FHealth.Ref>(default); Action later = () => health.Current = 1;",
        "FBody.Ref last = default; foreach (var (_, body) in world.Each<FBody.Ref>()) last = body;",
    ];
    // The compiler looks for escaping references only in a method that has no other error.
    let method = |(at, body)| format!("void Make{at}(World world) {{ {body} }}\n");
    let methods: String = mistakes.iter().enumerate().map(method).collect();
    let source = format!("class Mistakes {{\n{methods}}}");
    sandbox.write("csharp/Mistakes.cs", source);
    let build = sandbox.dotnet_build("csharp", "out");
    for line in 2..2 + mistakes.len() {
        assert!(
            build.exits(1).stdout.contains(&format!("Mistakes.cs({line},")),
            "{}",
            build.stdout
        );
    }
}
