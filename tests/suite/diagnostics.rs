//! Levels, bad input, and the failures that reflection tools are known for.

use mirrorc_tests::{COMPILERS, GCC, Run, Runnable, Sandbox};

pub const DOOR: &str =
    "REFLECT() struct FDoor {\n  GENERATED_BODY()\n  PROPERTY() float Angle;\n};";

/// A project with [`DOOR`] in `src/Door.h`.
pub fn door() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.header("src/Door.h", DOOR);
    sandbox
}

pub fn generate(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.mirrorc(&["generate", "--message-format", "json"]).args(args).run()
}

/// Each diagnostic as `Door.h:7 error LRT1009`.
pub fn brief(run: &Run) -> Vec<String> {
    let lines = run.diagnostics().into_iter().map(|d| {
        let file = d.file.as_deref().and_then(|file| file.rsplit('/').next()).unwrap_or("-");
        format!("{file}:{} {} {}", d.line.unwrap_or(0), d.severity, d.code)
    });
    lines.collect()
}

#[test]
fn one_run_reports_every_error_and_leaves_earlier_output_untouched() {
    let sandbox = door();
    sandbox.generate().success();
    let before = sandbox.tree("intermediates");
    sandbox
        .edit("src/Door.h", "PROPERTY()", "PROPERTY(Editable, ReadOnly)")
        .header("src/Lamp.h", "REFLECT() struct FLamp {\nPROPERTY() int* A;\n};\nPROPERTY()")
        .header(
            "src/Track.h",
            "REFLECT() struct FTrack { GENERATED_BODY()\nPROPERTY() FCurve A; };",
        );
    assert_eq!(
        brief(sandbox.generate().exits(1)),
        [
            "Door.h:8 error LRT1008",
            "Lamp.h:6 error LRT2002",
            "Lamp.h:7 error LRT1000",
            "Lamp.h:9 error LRT3001",
            "Track.h:7 error LRT9005",
        ]
    );
    assert_eq!(sandbox.tree("intermediates").touched(&before), [""; 0]);
}

#[test]
fn a_missing_include_and_broken_cpp_are_located() {
    let sandbox = door();
    sandbox.generate().success();
    let before = sandbox.tree("intermediates");
    for (snippet, line, cause) in [
        (format!("#include \"Gone.h\"\n{DOOR}"), 4, "'Gone.h' file not found"),
        (DOOR.replace("Angle;", "Angle"), 8, "expected ';'"),
    ] {
        let run = sandbox.header("src/Door.h", &snippet).generate();
        assert_eq!(brief(run.exits(1)), [format!("Door.h:{line} error LRT9005")]);
        assert!(run.diagnostics()[0].message.contains(cause), "{}", run.stderr);
    }
    assert_eq!(sandbox.tree("intermediates").touched(&before), [""; 0]);
}

#[test]
fn a_project_sets_the_level_of_each_warning() {
    let sandbox = door();
    sandbox.edit("src/Door.h", "PROPERTY()", "PROPERTY(Shiny)");
    let project = sandbox.read("mirrorc.toml");
    let (warning, error) = (["Door.h:8 warning LRT1009"], ["Door.h:8 error LRT1009"]);
    for (level, args, status, expected) in [
        ("warn", &[][..], 0, &warning[..]),
        // The second comes from the cache.
        ("warn", &[], 0, &warning),
        ("warn", &["--deny-warnings"], 1, &error),
        ("deny", &[], 1, &error),
        ("allow", &[], 0, &[]),
        ("allow", &["--deny-warnings"], 0, &[]),
    ] {
        sandbox.write("mirrorc.toml", format!("{project}[warnings]\nLRT1009 = \"{level}\"\n"));
        assert_eq!(brief(generate(&sandbox, args).exits(status)), expected, "{level} {args:?}");
    }
}

#[test]
fn strict_parse_shows_each_harmless_error_and_fails() {
    let sandbox = door();
    sandbox.edit("src/Door.h", "Angle;", "Angle;\nvoid Play(FSound*);\nvoid Show(FMesh*);");
    let run = sandbox.generate();
    assert_eq!(brief(run.success()), ["Door.h:9 warning LRT3010"]);
    assert!(run.diagnostics()[0].message.contains("2 errors"));
    let strict = generate(&sandbox, &["--strict-parse"]);
    assert_eq!(brief(strict.exits(1)), ["Door.h:9 error LRT9005", "Door.h:10 error LRT9005"]);
}

#[test]
fn a_body_that_moved_is_caught_by_check_and_by_the_compiler() {
    let sandbox = door();
    sandbox.write("main.cpp", "#include \"src/Door.h\"\n").generate().success();
    let compile = |cxx| sandbox.cxx(cxx).command().args(["-fsyntax-only", "main.cpp"]).run();
    sandbox.edit("src/Door.h", "  GENERATED_BODY()", "\n  GENERATED_BODY()");
    let check = generate(&sandbox, &["--check"]);
    assert_eq!(brief(check.exits(1)), ["Door.generated.h:1 error LRT3015"]);
    for compiler in COMPILERS {
        let said = compile(compiler).stderr;
        assert!(said.contains("GENERATED_BODY() is new or has moved: run `mirrorc generate`"));
        assert!(said.contains("Door.h:8"), "{said}");
    }
    sandbox.generate().success();
    compile(GCC).success();
}

#[test]
fn a_reflected_header_outside_every_module_is_an_error() {
    let sandbox = door();
    sandbox.header("lib/Lock.h", "REFLECT() struct FLock { GENERATED_BODY() };");
    let run = sandbox.edit("src/Door.h", "<cstdint>", "\"../lib/Lock.h\"").generate();
    assert_eq!(brief(run.exits(1)), ["Lock.h:5 error LRT9005"]);
    assert!(run.diagnostics()[0].help.as_ref().unwrap().contains("in no module"));
}

#[test]
fn generated_headers_mix_freely_and_templates_with_commas_compile() {
    let sandbox = door();
    sandbox.header(
        "src/Grid.h",
        "#include \"Door.h\"\nnamespace Sim {\n\
         REFLECT() template <class T, int N> struct TRow { PROPERTY() T Cells[N]; };\n\
         template <class T, class U> struct TBoth { union { PROPERTY() T A; PROPERTY() U B; }; };\n\
         REFLECT() using FBoth = TBoth<int, float>;\n\
         REFLECT(ReflectedName = \"Board\") struct FGrid { GENERATED_BODY()\n\
         PROPERTY() TRow<float, 3> Row; }; }",
    );
    assert_eq!(sandbox.model().names("Sim::FBoth", "properties"), ["A", "B"]);
    sandbox.generate().success();
    let includes = ["Grid.generated.cpp", "Door.generated.h", "Door.generated.h"];
    let includes =
        includes.map(|name| format!("#include \"intermediates/Reflection/Game/{name}\"\n"));
    sandbox.write("main.cpp", includes.concat());
    sandbox.cxx(GCC).command().args(["-fsyntax-only", "main.cpp"]).run().success();
}

#[test]
fn a_header_gives_one_model_however_it_is_saved() {
    let sandbox = door();
    let doc = "/** Öffnungswinkel,\n   * in Grad */\n  PROPERTY(Editable,\n  Units = \"°\")";
    let text = sandbox.edit("src/Door.h", "PROPERTY()", doc).read("src/Door.h");
    let model = sandbox.model();
    let metadata = &model.property("FDoor", "Angle")["metadata"];
    assert_eq!(metadata["ToolTip"], "Öffnungswinkel, in Grad");
    for variant in [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace('\n', " \t\n").replace("  ", "\t"),
        text.trim_end().to_owned(),
        text.replace("  PROP", "\u{a0}PROP").replace("float ", "float\u{3000}"),
    ] {
        assert_eq!(sandbox.write("src/Door.h", &variant).model(), model, "{variant:?}");
    }
    let latin: Vec<_> = text.chars().map(|latin| u8::try_from(latin).unwrap()).collect();
    let run = sandbox.write("src/Door.h", latin).generate();
    assert!(brief(run.exits(1)).contains(&"Door.h:11 error LRT3011".to_owned()), "{}", run.stderr);
    for (mark, order) in [("\u{feff}", u16::to_le_bytes as fn(_) -> _), ("", u16::to_be_bytes)] {
        let wide: Vec<_> = format!("{mark}{text}").encode_utf16().flat_map(order).collect();
        let run = sandbox.write("src/Door.h", wide).generate();
        assert_eq!(brief(run.exits(1)), ["Door.h:1 error LRT3011"]);
        assert_eq!(run.diagnostics()[0].help.as_deref(), Some("save it as UTF-8"));
    }
}
