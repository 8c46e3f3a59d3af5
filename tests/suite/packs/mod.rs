//! Template packs.

mod markdown;
mod own_runtime;
mod refusals;
mod reuse;

use crate::diagnostics::{brief, door, generate};
use mirrorc_tests::{GCC, Runnable, Sandbox};

/// Adds the pack in `pack`, with one output whose template is `it.jinja`.
fn with_pack(sandbox: Sandbox, output: &str, template: &str) -> Sandbox {
    let manifest = format!("name = \"own\"\n[[output]]\ntemplate = \"it.jinja\"\n{output}\n");
    sandbox.write("pack/pack.toml", manifest).write("pack/it.jinja", template);
    sandbox.edit("mirrorc.toml", "[[module]]", "packs = [\"pack\"]\n[[module]]");
    sandbox
}

const EACH_TYPE: &str = "each = \"type\"\npath = \"Lists/{{ type.name | symbol }}.txt\"";

#[test]
fn each_scope_gets_its_own_part_of_the_model() {
    let sandbox =
        with_pack(door(), "each = \"project\"\npath = \"all.json\"", "{{ model.types | tojson }}");
    let more = r#"
        [[output]]
        template = "parts/module.jinja"
        each = "module"
        path = "{{ module.name }}.txt"
        [[output]]
        template = "header.jinja"
        each = "header"
        when = "header.types | select('marked', 'Component') | list"
        path = "{{ header.stem }}.txt""#;
    sandbox
        .write("pack/pack.toml", sandbox.read("pack/pack.toml") + more)
        .write("pack/parts/module.jinja", "{{ module.headers | map(attribute='stem') | join(' ') }}: {{ module.exports[0].cpp }}")
        .write(
            "pack/header.jinja",
            "{% set type = header.types[1] %}{{ header.includes[0] }} {{ type.name | scopes | join('/') }} \
             {{ type.name | short_name | snake_case }} {{ type.polymorphic }} {{ header.types[0].enumerators[0].value }} \
             {{ header_of(find(type.bases[0].name)).paths[0] }} {{ derived(find('FDoor'))[0].name }} \
             {{ type.functions[0].parameters | map('cpp_type') | join(', ') }}",
        )
        .header(
            "src/far/Gate.h",
            "#include \"Door.h\"\nnamespace A::B { REFLECT() enum class EBig : uint64_t { Top = ~0ull };\n\
             REFLECT(Component) struct CastleGate : FDoor { GENERATED_BODY()\n\
             FUNCTION() void Set(const FDoor& D, FDoor* const& P, float& F) {} }; }\n\
             SCRIPT_EXPORT(Class = \"Tools\") int Count();",
        );
    sandbox.generate().success();

    let all: serde_json::Value =
        serde_json::from_str(&sandbox.read("intermediates/all.json")).unwrap();
    assert_eq!(all, sandbox.model().0["types"]);
    assert_eq!(sandbox.read("intermediates/Game.txt"), "Door Gate: Count");
    assert_eq!(
        sandbox.read("intermediates/Gate.txt"),
        "far/Gate.h A/B castle_gate false 18446744073709551615 src/Door.h A::B::CastleGate \
         const FDoor&, FDoor* const&, float&"
    );
    assert!(!sandbox.path("intermediates/Door.txt").exists());
}

#[test]
fn numbers_are_numbers_and_a_key_may_be_absent_where_the_template_says_so() {
    let template = "{% set m = type.properties[0].metadata %}{{ m.ClampMin < 1 }} {{ m.ClampMax - m.ClampMin }} {{ m.Category ~ 1 }} \
        {{ type.properties | selectattr('getter', 'defined') | length }} \
        {{ type.properties | map(attribute='setter', default='-') | join }} {{ 'HTTPSize2D_Utf8Mode' | snake_case }}";
    let sandbox = with_pack(door(), EACH_TYPE, template);
    sandbox.edit(
        "src/Door.h",
        "PROPERTY()",
        "PROPERTY(ClampMin = 0.5f, ClampMax = 10, Category = \"07\")",
    );
    sandbox.generate().success();
    assert_eq!(
        sandbox.read("intermediates/Lists/FDoor.txt"),
        "true 9.5 071 0 - http_size2d_utf8_mode"
    );
}

#[test]
fn only_what_changed_is_written_and_what_is_no_longer_made_is_swept() {
    let sandbox = with_pack(door(), EACH_TYPE, "{% include 'parts/size.jinja' %}");
    sandbox.write("pack/parts/size.jinja", "{{ type.size }}");
    sandbox.header("src/Lamp.h", "REFLECT() struct FLamp { GENERATED_BODY() PROPERTY() char A; };");
    sandbox.generate().success();
    let touched_by = |change: &dyn Fn()| {
        let before = sandbox.tree("intermediates/Lists");
        change();
        sandbox.generate().success();
        generate(&sandbox, &["--check", "--no-cache"]).success();
        sandbox.tree("intermediates/Lists").touched(&before).join(" ")
    };
    assert_eq!(touched_by(&|| {}), "");
    assert_eq!(touched_by(&|| _ = sandbox.edit("src/Door.h", "float", "double")), "FDoor.txt");
    assert_eq!(
        touched_by(&|| _ = sandbox.write("pack/parts/size.jinja", "{{ type.size * 8 }}")),
        "FDoor.txt FLamp.txt"
    );
    assert_eq!(sandbox.read("intermediates/Lists/FDoor.txt"), "64");
    assert_eq!(touched_by(&|| _ = sandbox.remove("intermediates/Lists/FLamp.txt")), "FLamp.txt");
    assert!(sandbox.read("intermediates/mirrorc.d").contains("pack/parts/size.jinja"));

    sandbox
        .write("intermediates/Lists/notes.txt", "mine")
        .remove("src/Lamp.h")
        .generate()
        .success();
    assert!(!sandbox.path("intermediates/Lists/FLamp.txt").exists());
    sandbox.edit("mirrorc.toml", "[\"pack\"]", "[]").generate().success();
    assert!(!sandbox.path("intermediates/Lists/FDoor.txt").exists());
    assert_eq!(sandbox.read("intermediates/Lists/notes.txt"), "mine");
}

#[test]
fn a_template_gives_one_result_and_one_place_however_it_is_saved() {
    let text = "é\n{% for it in type.properties %}\n  {{ it.name }}\n{% endfor %}\n";
    let sandbox = with_pack(door(), EACH_TYPE, text);
    for variant in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        sandbox.write("pack/it.jinja", &variant).generate().success();
        assert_eq!(sandbox.read("intermediates/Lists/FDoor.txt"), "é\n  Angle\n");
        let run = sandbox.edit("pack/it.jinja", "it.name", "nothing").generate();
        let error = &run.exits(1).diagnostics()[0];
        assert_eq!((error.line, error.column), (Some(3), Some(6)));
    }
    let wide: Vec<_> = "{{ type.name }}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        brief(sandbox.write("pack/it.jinja", wide).generate().exits(1)),
        ["it.jinja:1 error LRT3011"]
    );
}

const HOSTILE: &str = "REFLECT() struct FSign { GENERATED_BODY()\n\
    /// Say \"hi\" ??/ <b>&amp; | `x` *é* _y_ [a](b) \\\\ 🐢\nPROPERTY() int Text; };";
const HOSTILE_TEXT: &str = "Say \"hi\" ??/ <b>&amp; | `x` *é* _y_ [a](b) \\\\ 🐢";

#[test]
fn a_pack_replaces_the_cpp_with_nothing_of_the_runtime_left() {
    let source = "#include \"{{ header.includes[0] }}\"\n\
        {% for type in header.types %}\n\
        {{ 'template <> ' if type.origin == 'instance' }}const char* {{ type.cpp }}::StaticClass() {\n\
        return {{ type.properties[0].metadata.ToolTip | default(type.name) | c_string }}; }\n{% endfor %}";
    let output = "each = \"header\"\npath = \"{{ header.stem }}.own.cpp\"\nrole = \"source\"\n\
        [cpp]\nbody = \"body.jinja\"\nheader = \"header.jinja\"";
    let sandbox = with_pack(Sandbox::new(), output, source);
    sandbox
        .write("pack/header.jinja", "struct In{{ header.stem }} {};")
        .write("pack/body.jinja", "// Ours.\nstatic const char* StaticClass();\nusing Self = {{ body.class }};\n{% for base in body.bases %}using Super = {{ base }};{% endfor %}\nprivate:")
        .header("src/Sign.h", HOSTILE)
        .header(
            "src/Box.h",
            "#include \"Sign.h\"\nREFLECT() template <class T> struct TBox { GENERATED_BODY() PROPERTY() T A; };\n\
             namespace N { struct FRoot {}; } REFLECT() class CRoom : public N::FRoot { GENERATED_BODY()\nPROPERTY() TBox<int> Box; };",
        )
        .write(
            "main.cpp",
            "#include \"Box.h\"\n#include \"Sign.generated.h\"\n#include <cstdio>\n\
             #ifdef MIRRORC_API\n#error the runtime is included\n#endif\n\
             template <class T> concept Open = requires(T t) { t.Box; };\nstatic_assert(!Open<CRoom>);\n\
             int main() { InSign{}; static_assert(sizeof(CRoom::Super) == 1); FSign::Self{}.Text;\n\
             std::printf(\"%s %s %s\", CRoom::StaticClass(), TBox<int>::StaticClass(), FSign::StaticClass()); }",
        );
    sandbox.generate().success();
    let cxx = sandbox.cxx(GCC);
    let mut build = cxx.command();
    build
        .args(["-Wno-unused-value", "main.cpp", "-o", "../own"])
        .args(cxx.shards("Game"))
        .run()
        .success();
    let run = sandbox.command(sandbox.path("../own")).run();
    assert_eq!(run.success().stdout, format!("CRoom TBox_int {HOSTILE_TEXT}"));
    assert!(!sandbox.path("intermediates/Reflection/Game/Box.generated.cpp").exists());

    // A build watches only the shards.
    let before = sandbox.tree("intermediates/Reflection/Game");
    sandbox.edit("src/Sign.h", "Say", "Shout").generate().success();
    let touched = sandbox.tree("intermediates/Reflection/Game").touched(&before).join(" ");
    let (shard, source) = touched.split_once(' ').unwrap();
    assert_eq!(source, "Sign.own.cpp");
    assert!(sandbox.read(&format!("intermediates/Reflection/Game/{shard}")).contains(source));

    let run = sandbox.header("src/old/Sign.h", &HOSTILE.replace("FSign", "FOld")).generate();
    assert_eq!(brief(run.exits(1)), ["Sign.h:6 error LRT3009"]);
}

#[test]
fn the_compiler_refuses_a_body_that_makes_the_tables_untrue() {
    let output = format!("{EACH_TYPE}\n[cpp]\nbody = \"body.jinja\"\ntables = true");
    let sandbox = with_pack(door(), &output, "");
    sandbox.write("pack/body.jinja", "virtual ~{{ body.class }}() = default;").generate().success();
    let mut compile = sandbox.cxx(GCC).command();
    let run =
        compile.args(["-fsyntax-only", "intermediates/Reflection/Game/Door.generated.cpp"]).run();
    assert!(
        run.exits(1).stderr.contains("disagree on whether FDoor is polymorphic"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_hookable_function_keeps_the_tables_that_hold_its_entry_point() {
    let sandbox = with_pack(
        door(),
        &format!("{EACH_TYPE}\n[cpp]\nbody = \"it.jinja\""),
        "static int StaticClass() { return 2; }",
    );
    let open = "FUNCTION(Hookable) int Open();\nint Open_Implementation() { return 5; }\n};";
    sandbox.edit("src/Door.h", "};", open).generate().success();
    sandbox.write(
        "main.cpp",
        "#include \"Door.h\"\nint main() { return FDoor().Open() + FDoor::StaticClass(); }",
    );
    sandbox.cxx(GCC).run(&["main.cpp"]).exits(7);
}
