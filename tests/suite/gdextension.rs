//! The Godot back end, against a host that is written to Godot's own header.

use mirrorc_tests::cmake::{BUILD, Build, source};
use mirrorc_tests::{CLANG, Runnable, Sandbox, game};

const PRELUDE: &str = "#include <mirrorc/bridge.h>\n#include <functional>\n#include <memory>\n";

fn project(header: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mirrorc.toml", format!("emit = [\"godot\"]\n{}", sandbox.read("mirrorc.toml")));
    sandbox.edit("mirrorc.toml", "path", "shards = 1\npath");
    sandbox.header("src/Game.h", &format!("{PRELUDE}{header}"));
    sandbox
}

/// What Clang says of the generated classes.
fn compile(sandbox: &Sandbox) -> mirrorc_tests::Run {
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    let mut clang = sandbox.cxx(CLANG).command();
    clang
        .args([
            "-fsyntax-only",
            "-I../sdk/include",
            "intermediates/Godot/Game/BridgeUnity_0.gen.cpp",
        ])
        .run()
}

#[test]
fn the_extension_serves_the_editor_and_an_exported_game() {
    let build = game::for_godot();
    build.make(&["--target", "Host"]).success();
    let mut host = build.0.command(build.0.path(BUILD).join("Host"));
    assert_eq!(host.current_dir(build.0.path(&source("project"))).run().success().stdout, "done\n");
    let files = build.0.tree(&source("project/bin"));
    let files: Vec<_> = files.files().map(|(name, _)| name.to_owned()).collect();
    assert_eq!(files, ["Game.gdextension", "libGame.so", "libGame_godot.so"]);
    doc_comments_are_the_editors_help(&build.0.read(&source("project/Probe.xml")));
}

fn doc_comments_are_the_editors_help(page: &str) {
    let page = roxmltree::Document::parse(page).unwrap();
    let named = |tag: &str, name: &str| {
        page.descendants().find(|it| it.has_tag_name(tag) && it.attribute("name") == Some(name))
    };
    let about = |tag, name| {
        let mut parts = named(tag, name).unwrap().children();
        parts.find(|part| part.has_tag_name("description")).unwrap().text().unwrap()
    };
    let whole = "Holds one of \"everything\", if a < b && c[lb]0].\nÖffnungswinkel";
    assert_eq!(about("class", "Probe"), whole);
    assert_eq!(about("method", "Mix"), "Mixes three things.");
    assert_eq!(about("signal", "Struck"), "Comes when it is struck.");
    assert_eq!(named("member", "Small").unwrap().text(), Some("At least one."));
    assert_eq!(named("param", "N").unwrap().attribute("default"), Some("kBase * 2"));
    assert_eq!(named("constant", "Air").unwrap().attribute("is_bitfield"), Some("true"));
}

#[test]
fn what_godot_cannot_have_is_left_out_with_its_reason() {
    let sandbox = project(
        r#"
        #include <mirrorc/event.h>
        #include <variant>
        REFLECT() struct FPlain { GENERATED_BODY() PROPERTY() std::function<void()> Call; };
        REFLECT(GodotClass = "Node") struct CBase { GENERATED_BODY()
            PROPERTY() int Size;
            PROPERTY() CBase* Raw;
            PROPERTY() std::unique_ptr<CBase> Owned;
            PROPERTY() FPlain Nested;
            PROPERTY(NoGodot) FPlain* Quiet;
            PROPERTY() std::variant<int, bool> Either;
            PROPERTY() mirrorc::Event<int&> OnAsk;
            PROPERTY() const mirrorc::Event<>& GetOnIdle() const;
            FUNCTION() void Point(FPlain* At);
            FUNCTION() void Fill(int& Out);
            FUNCTION() CBase Clone() const;
            FUNCTION() void Put(int);
            FUNCTION() void Put(float);
            FUNCTION() int operator+(int) const;
            FUNCTION() void Each(std::function<void()> Visit);
            FUNCTION() void _process();
            FUNCTION() void _shortcut_input(mirrorc::bridge::Object);
            FUNCTION() void _unhandled_key_input(int);
            FUNCTION() int _get_configuration_warnings();
            FUNCTION() void _init();
            FUNCTION() void _update();
            FUNCTION() void _physics_proces(double);
            FUNCTION() void _on_ready();
            FUNCTION() void _shortcut_input2();
            FUNCTION(Signal) int Asked();
            FUNCTION(Signal) void Handed(FPlain* What);
        };
        REFLECT() struct CTwice : CBase { GENERATED_BODY() PROPERTY() int Size;
            FUNCTION() void _Shortcut_input(); };
        REFLECT(GodotClass = "Control") struct COther : CBase { GENERATED_BODY() };
        REFLECT() struct COrphan : COther { GENERATED_BODY() };
        REFLECT(GodotClass = "Node", GodotName = "CBase") struct CTwin { GENERATED_BODY() };
        REFLECT(GodotClass = "Node") struct Timer { GENERATED_BODY() };
        REFLECT(GodotClass = "Node2d") struct CSlip { GENERATED_BODY() };
        REFLECT(GodotClass = "VoxelTerrain") struct CCustom { GENERATED_BODY() };
        REFLECT(GodotClass = "2D") struct CTypo { GENERATED_BODY() };
        "#,
    );
    let warnings = sandbox.generate().success().diagnostics();
    let expected = [
        ("CBase::Raw", "hold it in a `mirrorc::bridge::Handle<CBase>`"),
        ("CBase::Owned", "the engine owns each `CBase`"),
        ("CBase::Nested", "in `FPlain::Call`, a function cannot be passed"),
        ("CBase::Either", "a variant cannot be passed"),
        ("CBase::OnAsk", "a change to a copy would be lost"),
        ("CBase::OnIdle", "cannot subscribe through an accessor"),
        ("CBase::Point", "parameter `At`: it points to `FPlain`, which has no `GodotClass`"),
        ("CBase::Fill", "parameter `Out`: a change to a copy would be lost"),
        ("CBase::Clone", "its result: the engine's objects are not copied"),
        ("CBase::Put", "a name has one function there"),
        ("CBase::operator+", "no operators"),
        ("CBase::Each", "parameter `Visit`: a function cannot be passed"),
        ("CBase::_process", "`void _process(double delta)`"),
        (
            "CBase::_unhandled_key_input",
            "`void _unhandled_key_input(mirrorc::bridge::Object event)`",
        ),
        ("CBase::_get_configuration_warnings", "`mirrorc::gd::PackedStringArray _get_conf"),
        ("CBase::_init", "default constructor"),
        ("Timer", "Godot has a class `Timer`"),
        ("CBase::Asked", "a signal returns `void`"),
        ("CBase::Handed", "parameter `What`"),
        ("CTwice::Size", "`CBase` has one of that name"),
        ("COther", "it cannot be a `Control`, since its base `CBase` is a `Node`"),
        ("COrphan", "so is its base `COther`"),
        ("CTwin", "`CBase` is called `CBase` there"),
        ("CTypo", "`2D` is not the name of a class"),
    ];
    for (name, reason) in expected {
        let start = format!("`{name}` is left out of Godot");
        let found = warnings.iter().find(|it| it.message.starts_with(&start));
        assert!(found.is_some_and(|it| it.message.contains(reason)), "{name}: {warnings:#?}");
    }
    let slips = [
        "`CSlip` extends `Node2d`, which Godot does not have; it has `Node2D`",
        "`CBase::_physics_proces` overrides nothing; Godot has the virtual function `_physics_process`",
        "`CTwice::_Shortcut_input` overrides nothing; Godot has the virtual function `_shortcut_input`",
    ];
    for slip in slips {
        assert!(warnings.iter().any(|it| it.message == slip), "{warnings:#?}");
    }
    assert_eq!(warnings.len(), expected.len() + slips.len(), "{warnings:#?}");
    compile(&sandbox).success();

    let audit = sandbox.mirrorc(&["report", "--format", "json"]).run();
    assert!(audit.success().stdout.contains("a change to a copy would be lost"), "{audit:?}");
}

#[test]
fn a_callback_without_a_marker_stops_the_build() {
    let sandbox = project(
        "REFLECT(GodotClass = \"Control\") class CIdle { GENERATED_BODY()\n\
         void _process(double); bool _has_point(); };",
    );
    sandbox.generate().success();
    let said = compile(&sandbox).exits(1).stderr.clone();
    for name in ["_process", "_has_point"] {
        let wanted = format!("the engine calls {name} only if it is marked FUNCTION()");
        assert!(said.contains(&wanted), "{said}");
    }
}

#[test]
fn a_slip_in_a_typed_call_is_found_before_the_game_runs() {
    let sandbox = Sandbox::new();
    let api = mirrorc_tests::repository().join("tests/fixtures/godot/api.json");
    let generate = |api: &str, class| sandbox.mirrorc(&["godot-api", api, class]).run();
    let said = generate(api.as_str(), "Node2d").exits(1).stderr.clone();
    assert!(said.contains("no class `Node2d`; it has `Node2D`"), "{said}");
    let said = generate("mirrorc.toml", "Node2D").exits(1).stderr.clone();
    assert!(said.contains("not what `godot --dump-extension-api` writes"), "{said}");

    generate(api.as_str(), "Node2D").success();
    sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
    let slips = [
        ("lamp.shien(1);", "no member named 'shien'"),
        ("lamp.shine(\"bright\");", "cannot initialize a parameter of type 'float'"),
        ("Node2D other = lamp.get_socket();", "no viable conversion"),
        ("Vector2i cell; cell *= 0.5;", "no viable overloaded '*='"),
        ("Vector3i half = Vector3i() / 2.0f;", "no viable conversion"),
        ("create<Socket>();", "abstract"),
        ("Callable(&lamp, [](int a) { return a; });", "cannot return a value"),
        ("lamp.on_lit(&lamp, [](std::string) {});", "cannot take the signal's argument"),
        ("lamp.on_lit(&lamp, [](Node2D, int, int) {});", "more arguments than the signal has"),
    ];
    let body: String = slips.iter().map(|(slip, _)| format!("{slip}\n")).collect();
    let right =
        "lamp.on_lit(&lamp, [](const Node2D&, float) {}); lamp.on_lit(&lamp, [](Variant) {});";
    // As windows.h does.
    let head =
        "#define SEVERITY_ERROR 1\n#include \"godot_classes.h\"\nusing namespace mirrorc::gd;";
    sandbox.write("slips.cpp", format!("{head}\nvoid use(Node2D lamp) {{\n{right}\n{body}}}\n"));
    let mut clang = sandbox.cxx(CLANG).command();
    let run = clang.args(["-fsyntax-only", "-I../sdk/include", "slips.cpp"]).run();
    let errors: Vec<_> = run.exits(1).stderr.lines().filter(|it| it.contains("error: ")).collect();
    assert_eq!(errors.len(), slips.len(), "{}", run.stderr);
    for (_, wanted) in slips {
        assert!(errors.iter().any(|error| error.contains(wanted)), "{wanted}: {}", run.stderr);
    }
}

#[test]
fn a_game_that_is_no_shared_library_is_refused() {
    let build = Build::with_lists("add_library(Game STATIC a.cpp)\nmirrorc_reflect(Game GODOT)");
    let said = build.configure("Ninja").run().exits(1).stderr.clone();
    assert!(said.contains("add_library(Game MODULE"), "{said}");
}

/// Private members, virtual bases, packing, templates, GLM and types that are only declared.
#[test]
fn unusual_classes_compile() {
    let sandbox = Sandbox::copy_of("tests/fixtures/godot-edges");
    let warnings = sandbox.generate().success().diagnostics();
    let own = warnings.iter().filter_map(|it| it.message.split_once(" is left out of Godot"));
    let mut left_out: Vec<_> = own.map(|(name, _)| name).collect();
    left_out.sort_unstable();
    assert_eq!(left_out, ["`_a::b_::CEdge::Hid`", "`_a::b_::CEdge::Peek`"]);
    compile(&sandbox).success();
    let tables = "intermediates/Reflection/Game/ReflectionUnity_0.gen.cpp";
    let mut clang = sandbox.cxx(CLANG).command();
    clang.args(["-fsyntax-only", "-I../sdk/include", tables]).run().success();
}
