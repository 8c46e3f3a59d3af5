//! Headers and flags as Windows and macOS have them.

use mirrorc_tests::{Model, Runnable, Sandbox};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

fn model_with(sandbox: &Sandbox, flags: &str) -> Model {
    sandbox.mirrorc(&["model", "--strict-parse", "--"]).args(flags.split(' ')).run().model()
}

/// A project whose one enumerator has the value of `expression`.
fn project_of(includes: &str, expression: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let text = format!(
        "#pragma once\n#include <mirrorc/markers.h>\n{includes}\n#include \"A.generated.h\"\n\
         REFLECT() enum class EValue : long long {{ It = {expression} }};\n"
    );
    sandbox.write("src/A.h", text);
    sandbox
}

fn value(model: &Model) -> i64 {
    model.ty("EValue")["enumerators"][0]["value"].as_i64().unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn an_unmarked_header_in_utf16_is_read_like_any_other() {
    let sandbox = project_of("#include \"resource.h\"", "IDI_ICON");
    sandbox.write("src/unused.h", utf16("// Tür\r\n#define UNUSED 1\r\n"));
    sandbox.write("src/resource.h", utf16("// Tür\r\n#define IDI_ICON 101\r\n"));
    assert_eq!(value(&sandbox.model()), 101);
    // This run takes the scan of `resource.h` from the cache, and reads its text only later.
    sandbox.edit("src/A.h", "IDI_ICON", "IDI_ICON + 1");
    assert_eq!(value(&sandbox.model()), 102);
    sandbox.write("src/resource.h", utf16("#define IDI_ICON 200\r\n"));
    assert_eq!(value(&sandbox.model()), 201);
}

#[test]
fn a_comment_that_may_swallow_the_next_line_is_refused_where_it_matters() {
    // The first two are a character of Shift-JIS and one of Big5.
    let cases: [(&[u8], bool); 7] = [
        (b"int A; // \x94\x5c\nint B;\n", true),
        (b"int A; // \xa5\x5c\r\nint B;\r\n", true),
        (b"#define A 1 // \x94\x5c\nint B;\n", true),
        (b"// \x94\x5c\n// \x94\x5c\nint B;\n", true),
        (b"// \x94\x5c\n// more\n// \x94\x5c\n\nint B;\n", false),
        (b"/* \x94\x5c\n */ int B; // \x94\x5c.\nint C;\n", false),
        ("// Tür\\\nthe rest of the comment\n".as_bytes(), false),
    ];
    let sandbox = project_of("#include \"Stats.h\"", "0");
    sandbox.write("src/NeverIncluded.h", cases[0].0);
    for (text, is_refused) in cases {
        let run = sandbox.write("src/Stats.h", text).generate();
        let found = run.exits(is_refused.into()).diagnostics();
        let is_named =
            found.iter().any(|it| it.code == "LRT3011" && it.message.contains("backslash"));
        assert_eq!(is_named, is_refused, "{}", text.escape_ascii());
    }
}

#[test]
fn microsofts_folders_come_after_the_built_in_headers_and_after_external_ones() {
    let includes = "#include <stdarg.h>\n#include <both.h>\n#include <yvals_core.h>";
    let sandbox = project_of(includes, "BOTH");
    sandbox.write("vc/stdarg.h", "#error only cl can read this\n");
    sandbox.write("vc/both.h", "#define BOTH 1\n").write("external/both.h", "#define BOTH 2\n");
    let refusal = "#ifndef _ALLOW_COMPILER_AND_STL_VERSION_MISMATCH\n#error STL1000\n#endif\n";
    sandbox.write("vc/yvals_core.h", refusal);
    let flags = "/std:c++17 /imsvc vc /external:I external";
    assert_eq!(value(&model_with(&sandbox, &format!("cl {flags}"))), 2);

    let mut compiler = sandbox.command("clang-cl-19");
    sandbox.write("a.cpp", "#include <stdarg.h>\n#include <both.h>\nstatic_assert(BOTH == 2);");
    compiler.args(flags.split(' ')).args(["/Zs", "a.cpp"]).run().success();

    sandbox.remove("external/both.h");
    assert_eq!(value(&model_with(&sandbox, &format!("cl {flags}"))), 1);
}

#[test]
fn cplusplus_has_the_value_that_the_named_compiler_gives_it() {
    let sandbox = project_of("#include <stddef.h>", "__cplusplus");
    for (flags, expected) in [
        ("cl /std:c++20", 199711),
        ("cl /std:c++20 /Zc:__cplusplus", 202002),
        ("cl /Zc:__cplusplus /std:c++17 /Zc:__cplusplus-", 199711),
        ("clang-cl /std:c++17", 201703),
    ] {
        assert_eq!(value(&model_with(&sandbox, flags)), expected, "{flags}");
        // This parse starts from a checkpoint.
        sandbox.write("src/A.h", sandbox.read("src/A.h") + "\n");
        assert_eq!(value(&model_with(&sandbox, flags)), expected, "{flags}");
    }
}

#[test]
fn a_framework_is_found_and_one_that_comes_to_hide_it_is_noticed() {
    let sandbox = project_of("#include <Sound/Sound.h>", "SOUND");
    sandbox.write("second/Sound.framework/Headers/Sound.h", "#define SOUND 2\n");
    sandbox.write("first/Video.framework/Headers/Video.h", "");
    let flags = "clang++ --target=arm64-apple-macos13 -F first -iframework second";
    assert_eq!(value(&model_with(&sandbox, flags)), 2);
    sandbox.write("first/Sound.framework/Headers/Sound.h", "#define SOUND 1\n");
    assert_eq!(value(&model_with(&sandbox, flags)), 1);
}

#[test]
fn a_universal_binary_is_parsed_for_its_first_architecture() {
    let sandbox = project_of("", "sizeof(long double)");
    for (architectures, size) in [("arm64 -arch x86_64", 8), ("x86_64 -arch arm64", 16)] {
        let flags = format!("clang++ --target=x86_64-apple-darwin -arch {architectures}");
        assert_eq!(value(&model_with(&sandbox, &flags)), size, "{architectures}");
    }
}

#[test]
fn apples_sdk_comes_from_the_flags_then_from_sdkroot_then_from_xcrun() {
    let sandbox = project_of("#include <which.h>", "WHICH");
    for (number, sdk) in ["flag", "variable", "xcode"].iter().enumerate() {
        sandbox.write(&format!("{sdk}/usr/include/which.h"), format!("#define WHICH {number}\n"));
    }
    sandbox.write("bin/xcrun", format!("#!/bin/sh\necho '{}'\n", sandbox.path("xcode")));
    fs::set_permissions(sandbox.path("bin/xcrun"), Permissions::from_mode(0o755)).unwrap();

    let parse = |variable: &str, flags: &[&str]| {
        let mut model = sandbox.mirrorc(&["model", "--", "--target=arm64-apple-darwin"]);
        model.args(flags).env("PATH", sandbox.path("bin")).env("SDKROOT", variable);
        value(&model.run().model())
    };
    let variable = sandbox.path("variable");
    assert_eq!(parse(variable.as_str(), &["-isysroot", "flag"]), 0);
    assert_eq!(parse(variable.as_str(), &[]), 1);
    assert_eq!(parse("macosx", &[]), 2);
}

/// As with Homebrew's `llvm` and `llvm@19`, the libraries' names have no version.
#[test]
fn of_several_installations_the_one_with_the_newest_built_in_headers_is_chosen() {
    let sandbox = Sandbox::empty();
    for (keg, version) in [("llvm", 99), ("llvm@98", 98)] {
        sandbox.write(&format!("{keg}/bin/clang"), "");
        sandbox.write(&format!("{keg}/lib/libclang.dylib"), "");
        sandbox.write(&format!("{keg}/lib/clang/{version}/include/stddef.h"), "");
        symlink(format!("{keg}/bin"), sandbox.path(&format!("bin{version}"))).unwrap();
    }
    let path = format!("{}:{}", sandbox.path("bin98"), sandbox.path("bin99"));
    let run = sandbox.mirrorc(&["doctor"]).env("PATH", path).env_remove("LIBCLANG_PATH").run();
    let chosen = format!("cannot load `{}`", sandbox.path("llvm/lib/libclang.dylib"));
    assert!(run.exits(2).stderr.contains(&chosen), "{}", run.stderr);
}
