//! Flags from `compile_commands.json`, and in the styles of other compilers.

use mirrorc_tests::cmake::{BUILD, Build, SOURCE, source};
use mirrorc_tests::{GCC, Model, Runnable, Sandbox};
use serde_json::{Value, json};

const PROJECT: &str =
    "compile_commands = 'db'\nshards = 1\n[[module]]\nname = 'Game'\npath = 'src'\n";

/// Each flag that bears on a layout changes that of `FWire`. It needs no standard library.
const WIRE: &str = r#"#pragma once
#include <mirrorc/markers.h>
#include <Count.h>
#include "Wire.generated.h"
struct FEmpty;
REFLECT() struct FWire {
    GENERATED_BODY()
    PROPERTY() char Tag;
    PROPERTY() FCount Count;
    PROPERTY() char Title[sizeof(TITLE)];
    PROPERTY() char Year[__cplusplus / 100 - 2000];
    PROPERTY() char Sign[char(200) > 0 ? 1 : 3];
    PROPERTY() char Member[sizeof(void (FWire::*)())];
#if defined(_DEBUG) && defined(_DLL)
    PROPERTY() short Guard;
#endif
#if defined(__AVX2__) && !defined(_CPPRTTI)
    PROPERTY() double Lanes;
#endif
    PROPERTY() FForced Last;
};
"#;

fn wire_project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("mirrorc.toml", PROJECT).write("src/Wire.h", WIRE);
    sandbox.write("third party/Count.h", "using FCount = long;");
    sandbox.write("db/Forced.h", "using FForced = wchar_t;");
    sandbox
}

fn record(sandbox: &Sandbox, entries: &[Value]) {
    let mut entries = entries.to_vec();
    entries.iter_mut().for_each(|entry| entry["directory"] = sandbox.path("db").as_str().into());
    sandbox.write("db/compile_commands.json", Value::from(entries).to_string());
}

/// A source that compiles only if the model has the compiler's own layout.
fn assertions(model: &Model) -> String {
    let wire = model.ty("FWire");
    let offsets = wire["properties"].as_array().unwrap().iter().map(|property| {
        let name = property["name"].as_str().unwrap();
        format!("static_assert(__builtin_offsetof(FWire, {name}) == {});\n", property["offset"])
    });
    let offsets: String = offsets.collect();
    format!("#include \"Wire.h\"\nstatic_assert(sizeof(FWire) == {});\n{offsets}", wire["size"])
}

#[test]
fn msvc_commands_give_the_layout_that_clang_cl_gives() {
    let sandbox = wire_project();
    sandbox.mirrorc(&["sdk", "sdk"]).run().success();
    let common = r#"/nologo /W4 /EHsc /Zc:__cplusplus /D "TITLE=\"a b\"" /I "../third party" /FIForced.h /I."#;
    let mut sizes = Vec::new();
    for flags in [
        "/std:c++17 /MD /O2",
        "-std:c++20 /Zp2 /J /MDd /vmg",
        "/std:c++20 /arch:AVX2 /GR- /vmg /vmm --target=i686-pc-windows-msvc",
    ] {
        // As MSBuild writes them.
        let utf16 = format!("\u{feff}{common}\r\n{flags}\r\n");
        sandbox.write(
            "db/cl.rsp",
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
        let command = r#""C:\Program Files\MSVC\cl.exe" @cl.rsp /Fo..\a.obj /c ..\src\a.cpp"#;
        record(&sandbox, &[json!({"file": r"..\src\a.cpp", "command": command})]);
        let model = sandbox.model();
        sizes.push(model.ty("FWire")["size"].clone());

        sandbox.generate().success();
        sandbox.write("src/a.cpp", assertions(&model));
        let mut compile = sandbox.command("clang-cl-19");
        compile.current_dir(sandbox.path("db")).args(["@cl.rsp", "/WX", "/c", "/I../sdk/include"]);
        compile.args(["/I../intermediates/Reflection/Game", "../src/a.cpp"]).run().success();
    }
    sizes.dedup();
    assert_eq!(sizes.len(), 3, "{sizes:?}");

    // The same flags need no database, nor the name of a compiler.
    let recorded = sandbox.model();
    sandbox.edit("mirrorc.toml", "compile_commands = 'db'", "");
    let mut by_hand = sandbox.mirrorc(&["model", "..", "--", "@cl.rsp"]);
    assert_eq!(by_hand.current_dir(sandbox.path("db")).run().model(), recorded);
}

#[test]
fn a_database_from_cmake_gives_code_that_builds_with_the_same_flags() {
    let build = Build::with_lists(
        "add_library(Game src/a.cpp)\nset_property(TARGET Game PROPERTY CXX_STANDARD 20)\n\
         target_compile_definitions(Game PRIVATE [[TITLE=\"a 'b'\"]])\n\
         target_include_directories(Game SYSTEM PRIVATE \"third party\")\n\
         target_precompile_headers(Game PRIVATE Forced.h)\n\
         target_compile_options(Game PRIVATE -funsigned-char -fconcepts-diagnostics-depth=2)",
    );
    let sandbox = &build.0;
    sandbox.write(&source("src/a.cpp"), "").write(&source("src/Wire.h"), WIRE);
    sandbox.write(&source("third party/Count.h"), "using FCount = long;");
    sandbox.write(&source("Forced.h"), "using FForced = wchar_t;");
    // This generator puts the include folders in a response file.
    let options =
        ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_CXX_USE_RESPONSE_FILE_FOR_INCLUDES=ON"];
    build.configure("Unix Makefiles").args(options).run().success();
    assert!(sandbox.read(&format!("{BUILD}/compile_commands.json")).contains(" @CMakeFiles"));

    sandbox.write("mirrorc.toml", format!("[[module]]\nname = 'Game'\npath = '{SOURCE}/src'"));
    let model = sandbox.mirrorc(&["model", "--compile-commands", BUILD]).run().model();
    sandbox.mirrorc(&["generate", "--compile-commands", BUILD]).run().success();
    sandbox.write(&source("src/a.cpp"), assertions(&model));
    let cxx = sandbox.cxx(GCC);
    let mut compile = cxx.command();
    compile.args(["-DTITLE=\"a 'b'\"", "-funsigned-char", "-include", &source("Forced.h")]);
    compile.args(["-I", &source("third party"), "-c", &source("src/a.cpp")]);
    let filled =
        cxx.shards("Game").into_iter().filter(|it| sandbox.read(it.as_str()).contains("Wire"));
    compile.args(filled).run().success();
}

#[test]
fn a_change_to_the_database_or_a_response_file_is_noticed() {
    let sandbox = wire_project();
    let entry = |flag: &str| json!({"file": "../src/a.cpp", "arguments": ["ccache", "g++", "@outer.rsp", flag, "-c", "a.cpp"]});
    sandbox.write("db/outer.rsp", "'-I../third party' -include Forced.h\r\n@inner.rsp");
    sandbox.write("db/inner.rsp", r#"-DTITLE=\"abc\""#);
    record(&sandbox, &[entry("-O2")]);
    let generated = || {
        sandbox.generate().success();
        sandbox.read("intermediates/Reflection/Game/Wire.generated.cpp")
    };
    assert!(generated().contains(", 17>"), "GCC's own standard is C++17");
    record(&sandbox, &[entry("-std=c++20")]);
    assert!(generated().contains(", 20>"));
    sandbox.edit("db/inner.rsp", "abc", "abcdefghijkl");
    assert!(generated().contains(", 13>"));
    let depfile = sandbox.read("intermediates/mirrorc.d");
    assert!(depfile.contains("inner.rsp") && depfile.contains("compile_commands.json"));
}

#[test]
fn doubt_about_the_flags_is_an_error_that_flags_from_settles() {
    let sandbox = Sandbox::empty();
    sandbox.write("mirrorc.toml", PROJECT);
    sandbox.header("src/A.h", "REFLECT() struct FA { GENERATED_BODY() char Bytes[SIZE]; };");
    let entry = |file: &str, flags: &str| json!({"file": file, "command": format!("c++ {flags} -c {file}"), "output": flags.replace(['-', '='], "")});
    let complaint = |entries: &[Value]| {
        record(&sandbox, entries);
        sandbox.mirrorc(&["generate"]).run().exits(1).stderr.clone()
    };
    sandbox.write("db/loop.rsp", "@loop.rsp");
    for (entry, cause) in [
        (entry("../tools/a.cpp", ""), "has no C++ source of module `Game`"),
        (entry("../src/a.c", ""), "has no C++ source of module `Game`"),
        (entry("../src/a.cpp", "@none.rsp"), "cannot read the response file"),
        (entry("../src/a.cpp", "@loop.rsp"), "leads back to itself"),
        (entry("../src/a.cpp", "'-DA"), "no command that can be read"),
        (json!({"command": "c++"}), "missing field `file`"),
    ] {
        let said = complaint(&[entry]);
        assert!(said.contains(cause), "{said}");
    }
    let said = complaint(&[entry("../src/a.cpp", "-DSIZE=3"), entry("../src/b.cpp", "-DSIZE=5")]);
    assert!(said.contains("has -DSIZE=3") && said.contains("has -DSIZE=5"), "{said}");
    sandbox.write("mirrorc.toml", format!("{PROJECT}flags_from = 'src/c.cpp'"));
    let said = sandbox.mirrorc(&["generate"]).run().exits(1).stderr.clone();
    assert!(said.contains("src/c.cpp`") && said.contains("src/b.cpp`"), "{said}");
    for (from, size) in [("src/b.cpp", 5), ("db/DSIZE3", 3)] {
        sandbox.write("mirrorc.toml", format!("{PROJECT}flags_from = '{from}'"));
        assert_eq!(sandbox.model().ty("FA")["size"], size);
    }
}

#[test]
fn a_flag_that_defines_a_macro_for_gcc_does_so_for_the_parse() {
    let sandbox = Sandbox::new();
    let macros = "__OPTIMIZE__ __OPTIMIZE_SIZE__ __FAST_MATH__ _OPENMP __SANITIZE_ADDRESS__ __SANITIZE_THREAD__";
    let members =
        macros.split(' ').map(|it| format!("#ifdef {it}\nPROPERTY() int Has{it};\n#endif\n"));
    let members: String = members.collect();
    sandbox.header("src/A.h", &format!("REFLECT() struct FA {{ GENERATED_BODY()\n{members}}};"));
    for flags in [
        "-O2 -fsanitize=undefined,address -fopenmp",
        "-Ofast -fsanitize=thread",
        "-O3 -Os -ffast-math",
        "-O2 -O0 -fsanitize=address -fno-sanitize=all",
    ] {
        let defined =
            sandbox.command(GCC).args(flags.split(' ')).args(["-dM", "-E", "-xc++", "-"]).run();
        let expected =
            macros.split(' ').filter(|it| defined.success().stdout.contains(&format!(" {it} ")));
        let expected: Vec<_> = expected.map(|it| format!("Has{it}")).collect();
        let model = sandbox.mirrorc(&["model", "--", GCC]).args(flags.split(' ')).run().model();
        assert_eq!(model.names("FA", "properties"), expected, "{flags}");
    }
}
