//! `[[bind]]`: `tests/fixtures/bind` binds Dear ImGui, Box2D, GLM and a small library of its own.

use mirrorc_tests::cmake::{Build, source};
use mirrorc_tests::{CLANG, GCC, Runnable, Sandbox, luau};
use serde_json::Value;

const MODULES: [&str; 3] = ["Gui", "Physics", "Kit"];

/// The box was ticked, the slider set to its least, and the name typed until its buffer was full.
const WINDOW: &str = "true\t11\tAlexand\ttrue\n";
/// A box with sides of 2 rests with its centre 1 above the ground, which it has touched once.
const WORLD: &str = "1.0\t1\t4\n";
/// East crossed with north is up, and a quarter turn about that takes east to north. Moved by
/// (3, 4), which is 5 long, east ends at (3, 5), and the inverse brings it back.
const MATH: &str = "0,0,1\t0,1,0\t3,5,0\t1,0,0\t5\n";

#[test]
fn both_languages_draw_a_window_and_step_a_world_with_no_glue() {
    let sandbox = Sandbox::copy_of("tests/fixtures/bind");
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    sandbox.mirrorc(&["generate", "--deny-warnings"]).run().success();
    let cxx = sandbox.cxx(CLANG).flags(["-fPIC", "-fsanitize=address"]).capi();
    let mut sources: Vec<_> = MODULES.iter().flat_map(|module| cxx.shards(module)).collect();
    sources.push(sandbox.path("kit.cpp"));
    let mut objects = cxx.objects(&sources);
    objects.extend(cxx.runtime());
    let libraries = ["-limgui", "-lstb", "-lbox2d"];

    let includes = luau::include_dirs().into_iter().map(|dir| format!("-isystem{dir}"));
    let with_luau = cxx.clone().flags(includes).flags(["-Iintermediates/Luau"]);
    let bindings = MODULES.map(|it| format!("intermediates/Luau/{it}/LuauUnity_0.gen.cpp"));
    let sources =
        bindings.iter().map(String::as_str).chain(["../sdk/luau/binder.cpp", "luau/main.cpp"]);
    let host = with_luau.objects(&sources.map(|it| sandbox.path(it)).collect::<Vec<_>>());
    let vm = luau::objects(&["-fsanitize=address"], false);
    let mut link = cxx.command();
    link.args(host).args(&objects).args(vm).args(libraries).args(["-o", "../luau"]).run().success();
    for (script, expected) in
        [("window", WINDOW), ("world", WORLD), ("math", MATH), ("kit", "done\n")]
    {
        let run = sandbox.command(sandbox.path("../luau")).arg(format!("luau/{script}.luau")).run();
        assert_eq!(run.success().stdout, expected, "{script}");
    }

    sandbox.dotnet_build("csharp", "out").success();
    let library = ["-shared", "-shared-libasan", "-o", "out/libGui.so"];
    cxx.command().args(&objects).args(libraries).args(library).run().success();
    let run = sandbox.dotnet_with_sanitizer().arg("out/Bind.dll").run();
    assert_eq!(run.success().stdout, [WINDOW, WORLD, MATH, "done\n"].concat());
}

/// The audit of one back end, with every member named.
fn audit(sandbox: &Sandbox, back_end: &str) -> Value {
    let run = sandbox.mirrorc(&["report", "--format", "json", "--samples", "999"]).run();
    let report: Value = serde_json::from_str(&run.success().stdout).unwrap();
    let mut back_ends = report["audit"]["back_ends"].as_array().unwrap().iter();
    back_ends.find(|it| it["name"] == back_end).unwrap().clone()
}

/// The name of each member of a kind that is left out, with the reason.
fn skipped(audit: &Value, kind: &str) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for group in audit["skipped"].as_array().unwrap() {
        let samples = group["samples"].as_array().unwrap().iter().filter(|it| it["kind"] == kind);
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        all.extend(samples.map(|sample| (text(&sample["name"]), text(&group["reason"]))));
    }
    all.sort();
    all
}

/// A project whose module `Game` binds `lib.h` as `Lib`.
fn binding(header: &str, settings: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    let module =
        "emit = [\"luau\"]\nshards = 1\n[[module]]\nname = \"Game\"\ninclude_dirs = [\"lib\"]";
    let bind = "[[bind]]\nmodule = \"Game\"\nheader = \"lib.h\"\nscope = \"Lib\"";
    sandbox.write("mirrorc.toml", format!("{module}\n{bind}\n{settings}\n"));
    sandbox.write("lib/lib.h", header);
    sandbox
}

fn bound(sandbox: &Sandbox) -> Vec<String> {
    serde_json::from_value(audit(sandbox, "luau")["bound"].clone()).unwrap()
}

#[test]
fn the_report_has_most_of_imgui_and_box2d_and_says_why_each_unsafe_function_is_left_out() {
    let sandbox = Sandbox::copy_of("tests/fixtures/bind");
    let expected = [
        ("kit_add", "not as `printf` does"),
        ("kit_copy", "may be an array"),
        ("kit_corners", "may give an array"),
        ("kit_fill", "may be an array"),
        ("kit_free", "it is called for them"),
        ("kit_free_point", "may free what scripts hold a copy of"),
        ("kit_identity", "may be an array"),
        ("kit_on_exit", "no pointer for the user's data"),
        ("kit_poke", "cannot describe"),
        ("kit_read", "may be an array"),
        ("kit_scan", "not as `printf` does"),
        ("kit_secret", "the project leaves it out"),
        ("kit_write", "may be an array"),
    ];
    for language in ["luau", "csharp"] {
        let audit = audit(&sandbox, language);
        let mut skipped = skipped(&audit, "function");
        for prefix in ["Im", "B2"] {
            let is_its = |name: &str| name.to_lowercase().starts_with(&prefix.to_lowercase());
            let bound = audit["bound"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
            let bound = bound.filter(|name| name.contains('(') && is_its(name)).count();
            let is_left = |name: &str| is_its(name) || (prefix == "Im" && name.starts_with("oper"));
            let all = bound + skipped.iter().filter(|(name, _)| is_left(name)).count();
            assert!(all > 600 && bound * 100 >= all * 95, "{language}: {bound} of {all}");
        }

        skipped.retain(|(name, _)| name.starts_with("kit_"));
        let names: Vec<_> = skipped.iter().map(|(name, _)| name).collect();
        assert_eq!(names, expected.map(|(name, _)| name));
        for ((name, reason), (_, words)) in skipped.iter().zip(expected) {
            assert!(reason.contains(words), "{name}: {reason}");
        }
    }
}

#[test]
fn include_brings_the_types_that_its_functions_use_and_no_other_library() {
    let header = "#include <stdlib.h>\n#include \"part.h\"
        struct Inner { int x; }; struct Outer { Inner inner; }; struct Unused { int x; };
        int draw_one(Outer outer); int other(Unused unused);";
    let sandbox = binding(header, "include = [\"draw_*\", \"abs\"]");
    sandbox.write("lib/part.h", "int draw_two();");
    let expected = [
        "Lib",
        "Lib::Inner",
        "Lib::Inner::x",
        "Lib::Outer",
        "Lib::Outer::inner",
        "Lib::draw_two()",
        "Lib::draw_one(Lib::Outer)",
    ];
    assert_eq!(bound(&sandbox), expected);
    let run = sandbox.mirrorc(&["generate"]).run();
    let warning = "this pattern matches nothing in `lib.h`";
    assert_eq!(run.success().stderr.matches(warning).count(), 1, "{}", run.stderr);
    assert!(run.stdout.contains("3 types, 2 properties, 2 functions"), "{}", run.stdout);
}

#[test]
fn the_cache_follows_the_library_and_the_settings_and_outlasts_other_edits() {
    let sandbox = binding("#pragma once\n#include \"part.h\"\nint first(int* values);", "");
    sandbox.write("lib/part.h", "int second();");
    // The forced include puts the library into a precompiled header.
    let settings = "path = \"src\"\nforce_includes = [\"lib.h\"]\ninclude_dirs = [\"early\", ";
    sandbox.edit("mirrorc.toml", "include_dirs = [", settings);
    sandbox.header("src/Own.h", "REFLECT() struct FOwn { GENERATED_BODY() };");
    let has = |function: &str| {
        let run = sandbox.mirrorc(&["generate"]).run();
        run.success();
        sandbox.mirrorc(&["generate", "--no-cache", "--check"]).run().success();
        (sandbox.read("intermediates/Luau/Bindings.d.luau").contains(function), run.stdout)
    };
    assert!(has("second").0 && !has("first").0);

    sandbox.edit("lib/part.h", "second", "third");
    assert!(has("third").0 && !has("second").0);
    sandbox.edit(
        "mirrorc.toml",
        "scope = \"Lib\"",
        "scope = \"Lib\"\nsingle = [\"first(values)\"]",
    );
    assert!(has("first").0);
    sandbox.edit("src/Own.h", "FOwn", "FMine");
    let (is_bound, summary) = has("third");
    assert!(is_bound && summary.contains("1 header parsed"), "{summary}");
    sandbox.write("early/lib.h", "#pragma once\nint first(int* values); int fourth();");
    assert!(has("fourth").0 && !has("third").0);
}

#[test]
fn a_mistake_in_a_bind_is_an_error_at_its_line() {
    let cases = [
        ("lib.h", "absent.h", "'absent.h' file not found"),
        ("lib.h", "lib.h>\\n#error", "not the name of a header"),
        ("\"Lib\"", "\"a.b\"", "`a.b` is not a name"),
        ("module = \"Game\"", "module = \"Gaem\"", "does not say where its headers are"),
        ("#", "arrays = [\"f(values)\"]", "Function(pointer, length)"),
        ("#", "arrays = [\"f(values, 1); exit(1)\"]", "calls and arithmetic"),
        ("#", "typed = [\"f(value, long)\"]", "give one of these types"),
        ("#", "rename = { f = \"*\" }", "this entry is malformed"),
        ("#", "free_with = { f = \"g(); h\" }", "the name of a function"),
    ];
    for (old, new, words) in cases {
        let sandbox = binding("int f();", "#");
        let run = sandbox.edit("mirrorc.toml", old, new).mirrorc(&["generate"]).run();
        assert!(
            run.stderr.contains(words) && run.stderr.contains("mirrorc.toml:"),
            "{}",
            run.stderr
        );
        assert!(!sandbox.path("intermediates/Luau").exists());
    }
}

/// The tests do not have raylib, so this checks only the form of its settings, on two declarations.
#[test]
fn the_settings_for_raylib_are_well_formed() {
    let header = "char* LoadFileText(const char* name); void UnloadFileText(char* text);";
    let sandbox = binding("", "");
    let settings = Sandbox::copy_of("tests/fixtures/bind").read("raylib.toml");
    let project = sandbox.read("mirrorc.toml");
    sandbox.write("mirrorc.toml", project + &settings).write("lib/raylib.h", header);
    let bound = bound(&sandbox);
    assert!(bound.iter().any(|name| name.starts_with("Rl::LoadFileText(")), "{bound:?}");
}

#[test]
fn cmake_binds_the_library_that_its_config_file_names() {
    let build = Build::with_lists(
        "add_executable(Game main.cpp)
         target_include_directories(Game SYSTEM PRIVATE lib)
         mirrorc_reflect(Game CONFIG bind.toml)",
    );
    let main = r#"#include <cstdio>
        #include <mirrorc/runtime.h>
        extern "C" void mirrorc_register_Game();
        int main() {
            mirrorc_register_Game();
            std::printf("%zu", mirrorc::find_type("Lib::Size")->properties.size());
        }"#;
    let config = "[[bind]]\nmodule = \"Game\"\nheader = \"lib.h\"\nscope = \"Lib\"";
    build.0.write(&source("main.cpp"), main).write(&source("bind.toml"), config);
    build.0.write(&source("lib/lib.h"), "#pragma once\nstruct Size { int width; };");
    build.configure("Ninja").run().success();
    build.make(&[]).success();
    assert_eq!(build.output("Game"), "1");
    assert_eq!(build.written(&[]), [""; 0]);

    build.0.edit(&source("lib/lib.h"), "width", "width, height");
    build.make(&[]).success();
    assert_eq!(build.output("Game"), "2");
}

#[test]
fn an_alias_of_a_template_has_its_constructors() {
    let sandbox = Sandbox::new();
    let alias = "REFLECT(Fields = \"x, y\", Methods = \"vec\") using FVec2 = glm::vec2;";
    sandbox.header("src/Math.h", &format!("#include <glm/glm.hpp>\n{alias}"));
    let main = r#"#include "Math.h"
        #include <cstdio>
        #include <mirrorc/runtime.h>
        int main() {
            for (const mirrorc::Function& constructor : mirrorc::type_of<FVec2>().constructors) {
                if (const auto made = constructor.call<FVec2>({}, 3.0f, 4.0f))
                    std::printf("%g", made->y);
            }
        }"#;
    sandbox.write("main.cpp", main).generate().success();
    assert_eq!(sandbox.cxx(GCC).run(&["main.cpp"]).success().stdout, "4");
}

#[test]
fn a_glm_that_is_too_old_is_refused_with_the_version_that_is_needed() {
    let sandbox = binding("", "");
    let version = "#define GLM_VERSION_MAJOR 0\n#define GLM_VERSION_PATCH 6\n";
    sandbox.write("lib/glm/glm.hpp", version);
    sandbox.write("lib/glm/gtc/matrix_transform.hpp", "").write("lib/glm/gtc/quaternion.hpp", "");
    sandbox.edit("mirrorc.toml", "\"lib.h\"", "\"mirrorc/glm.h\"");
    let run = sandbox.generate();
    assert!(run.exits(1).stderr.contains("needs GLM 0.9.9 or later"), "{}", run.stderr);
}
