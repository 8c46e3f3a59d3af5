//! Headers whose names or text are awkward, compiled and run; and what the output depends on.

use mirrorc_tests::{COMPILERS, GCC, Runnable, Sandbox};

const TWO_MODULES: &str = r#"
shards = 1

[[module]]
name = "Core"
path = "core"

[[module]]
name = "Game"
path = "src"
depends = ["Core"]
"#;

const LEXING: &str = r#"
REFLECT() struct FBudget { GENERATED_BODY()
  PROPERTY() int32_t Cap = 64'000;
  const char* Note = R"q(PROPERTY() int Fake; // ")q";
  PROPERTY() int32_t Used = 3;
};
namespace Sim::Net_Io { REFLECT() struct FPort { GENERATED_BODY() }; }
namespace Sim_Net::Io { REFLECT() struct FPort { GENERATED_BODY() }; }
REFLECT() struct FTank { GENERATED_BODY()
  FUNCTION()
  [[nodiscard]]
  int32_t
  Level() const { return 8; }
  FUNCTION() [[deprecated]] void Drain() {}
};
REFLECT() struct FSave { GENERATED_BODY()
  PROPERTY() int32_t Slot; //
  /** Keep "hot" when a < b && dir is D:\\ */
  PROPERTY() int32_t Keep;
  PROPERTY(DisplayName = "Öffnung1 ?\?/") int32_t Größe;
};"#;

const PROGRAM: &str = r#"
#include "Audio/Settings.h"
#include "Video/Settings.h"
#include "Game.types.h"
#include <mirrorc/runtime.h>
#include <iostream>

int main() {
    mirrorc_register_Game();
    for (const mirrorc::Type* type : mirrorc::all_types())
        std::cout << type->name << ';';
    std::cout << '\n' << FAudioSettings::StaticStruct()->name << ' '
              << FVideoSettings::StaticStruct()->name << ' ' << FCoreSettings::StaticStruct()->name;

    FBudget budget;
    for (const mirrorc::Property& field : FBudget::StaticStruct()->properties)
        std::cout << '\n' << field.name << '=' << *field.get<int>(budget);
    std::cout << '\n' << *FTank::StaticStruct()->find_function("Level")->call<int>(FTank());

    const mirrorc::Type& save = *FSave::StaticStruct();
    std::cout << '\n' << save.find_property("Slot")->metadata("ToolTip").value_or("none")
              << '\n' << *save.find_property("Keep")->metadata("ToolTip")
              << '\n' << *save.find_property("Größe")->metadata("DisplayName") << '\n';
    FVideoSettings video{};
    mirrorc::for_each_field(video, [](auto field, auto&) {
        std::cout << field.name;
    });
}"#;

const PRINTED: &str = r#"FAudioSettings;FBudget;FCoreSettings;FHull;FMesh;FRock;FSave;FTank;FVideoSettings;Sim::Net_Io::FPort;Sim_Net::Io::FPort;
FAudioSettings FVideoSettings FCoreSettings
Cap=64000
Used=3
8
none
Keep "hot" when a < b && dir is D:\\
Öffnung1 ??/
Level"#;

#[test]
fn awkward_names_and_text_compile_and_keep_their_meaning() {
    let sandbox = Sandbox::new();
    let mesh = |name| {
        format!(
            "#include <vector>\nREFLECT() struct {name} {{ GENERATED_BODY()
               PROPERTY() std::vector<uint16_t> Near; PROPERTY() std::vector<uint16_t> Far; }};"
        )
    };
    sandbox
        .write("mirrorc.toml", TWO_MODULES)
        .header("src/Lexing.h", LEXING)
        .header("src/Mesh.h", &mesh("FMesh"))
        .header("src/Hull.h", &mesh("FHull"))
        .header("src/素材 (old)/3d-café/3 é.h", "REFLECT() struct FRock { GENERATED_BODY() };")
        .header("src/Audio/Settings.h", "REFLECT() struct FAudioSettings { GENERATED_BODY() };")
        .header(
            "core/Shared/Settings.h",
            "REFLECT() struct FCoreSettings { GENERATED_BODY() PROPERTY() int Level; };",
        )
        .header(
            "src/Video/Settings.h",
            "#include \"Shared/Settings.h\"
             REFLECT() struct FVideoSettings : FCoreSettings { GENERATED_BODY() };",
        )
        .write("main.cpp", PROGRAM);
    sandbox.generate().success();
    for compiler in COMPILERS {
        assert_eq!(sandbox.cxx(compiler).run(&["main.cpp"]).success().stdout, PRINTED);
    }
}

const DIAMOND: &str = r#"
#include <optional>
#include <string>
#include <vector>
REFLECT() struct FTop { GENERATED_BODY() PROPERTY() std::string Name; };
REFLECT() struct FLeft : virtual FTop { GENERATED_BODY() };
REFLECT() struct FRight : virtual FTop { GENERATED_BODY() };
REFLECT() struct FBoth : FLeft, FRight { GENERATED_BODY() };
REFLECT() struct FHolder { GENERATED_BODY()
  PROPERTY() FBoth One;
  PROPERTY() std::optional<FBoth> Maybe;
  PROPERTY() FBoth Two[2];
  PROPERTY() std::vector<FBoth> Many;
  FUNCTION(Hookable) int Cost$();
  int Cost$_Implementation() { return 3; }
};"#;

const ASSIGNMENTS: &str = r#"
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wvirtual-move-assign"
#include "Diamond.h"
#pragma GCC diagnostic pop
#include <mirrorc/runtime.h>
#include <cstdio>

int main() {
    const auto show = [](const FBoth& both) { std::printf("%s,", both.Name.c_str()); };
    FBoth named;
    named.Name = "kept";
    FHolder to{{}, FBoth(), {}, {FBoth()}}, from{named, named, {named, named}, {named}}, copy = to;
    const auto member = [](FHolder& holder, const char* name) {
        return *FHolder::StaticStruct()->find_property(name)->ref(holder);
    };
    bool done = mirrorc::Ref(copy).set(from) && member(to, "Many").insert_at(0, named);
    for (const char* name : {"One", "Maybe", "Two"})
        done = done && member(to, name).set(member(from, name).moved());
    for (const FBoth* both : {&copy.One, &to.One, &*to.Maybe, &to.Two[1], &to.Many[0]})
        show(*both);
    return done && to.Cost$() == 3 ? 0 : 1;
}"#;

/// The hookable function is there for its name, which Rust does not take for an identifier.
#[test]
fn a_virtual_base_draws_no_warning_and_keeps_its_value_when_assigned() {
    let sandbox = Sandbox::new();
    sandbox.write("mirrorc.toml", "shards = 1\n[[module]]\nname = 'Game'\npath = 'src'");
    sandbox.header("src/Diamond.h", DIAMOND).write("main.cpp", ASSIGNMENTS).generate().success();
    assert_eq!(sandbox.cxx(GCC).run(&["main.cpp"]).success().stdout, "kept,".repeat(5));
}

#[test]
fn nothing_casts_to_a_base_that_an_object_contains_twice() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mirrorc.toml",
        "emit = ['capi']\nshards = 1\npolicy.deny = ['FHidden*']
         [[module]]\nname = 'Game'\npath = 'src'",
    );
    sandbox.header(
        "src/Bases.h",
        "REFLECT() struct FRoot { GENERATED_BODY() PROPERTY() int Id = 0; };
         REFLECT() struct FShown : FRoot { GENERATED_BODY() };
         REFLECT() struct FHiddenA : FRoot { GENERATED_BODY() };
         REFLECT() struct FHiddenB : FRoot { GENERATED_BODY() };
         struct FUnmarkedA : FRoot {};
         struct FUnmarkedB : FRoot {};
         REFLECT() struct FHiddenC : virtual FUnmarkedA { GENERATED_BODY() };
         REFLECT() struct FHiddenD : virtual FUnmarkedA { GENERATED_BODY() };
         REFLECT() struct FHiddenE : virtual FUnmarkedB { GENERATED_BODY() };

         REFLECT() struct FOnce : FHiddenC, FHiddenD { GENERATED_BODY() };
         REFLECT() struct FInHidden : virtual FHiddenA, virtual FHiddenB { GENERATED_BODY() };
         REFLECT() struct FInUnmarked : FHiddenC, FHiddenE { GENERATED_BODY() };
         REFLECT() struct FBesideHidden : FShown, FHiddenA { GENERATED_BODY() };
         REFLECT() struct FBesideUnmarked : FShown, FUnmarkedA { GENERATED_BODY() };",
    );
    sandbox.generate().success();

    let thunks = sandbox.read("intermediates/Reflection/Game/Bases.thunks.cpp");
    let casts = |class: &&str| thunks.contains(&format!("mc_{class}_as_FRoot("));
    let classes = ["FOnce", "FInHidden", "FInUnmarked", "FBesideHidden", "FBesideUnmarked"];
    assert_eq!(classes.into_iter().filter(casts).collect::<Vec<_>>(), ["FOnce"]);
    let cxx = sandbox.cxx(GCC).capi();
    assert_eq!(cxx.objects(&cxx.shards("Game")).len(), 1);
}

#[test]
fn a_function_for_lvalues_alone_can_be_hooked_overridden_and_overloaded() {
    let sandbox = Sandbox::new();
    sandbox.edit("mirrorc.toml", "[[module]]", "emit = [\"capi\"]\n[[module]]").header(
        "src/Door.h",
        "REFLECT(Scriptable) struct FDoor { GENERATED_BODY() virtual ~FDoor() = default;
           FUNCTION(Hookable) int Open() const&; int Open_Implementation() const& { return 4; }
           FUNCTION() virtual int Width() & noexcept { return 1; }
           FUNCTION() int Knock(int Times) & { return Times; }
           FUNCTION() int Knock(const int& Times) & { return -Times; }
         };",
    );
    sandbox.write("main.cpp", "#include \"Door.h\"\nint main() { return FDoor().Open(); }");
    sandbox.generate().success();
    sandbox.cxx(GCC).capi().run(&["main.cpp"]).exits(4);
}

#[test]
fn a_body_that_moved_fails_to_compile_with_the_remedy() {
    let sandbox = Sandbox::new();
    sandbox.header("src/Door.h", "REFLECT() struct FDoor { GENERATED_BODY() };");
    sandbox.write("main.cpp", "#include \"Door.h\"\n");
    sandbox.generate().success();
    let compile =
        |compiler| sandbox.cxx(compiler).command().args(["-fsyntax-only", "main.cpp"]).run();
    compile(GCC).success();

    sandbox.edit("src/Door.h", "REFLECT()", "\nREFLECT()");
    for compiler in COMPILERS {
        assert!(compile(compiler).exits(1).stderr.contains("run `mirrorc generate` again"));
    }
}

#[test]
fn a_marked_header_brings_in_no_standard_header() {
    let sandbox = Sandbox::new();
    sandbox.header("src/Door.h", "REFLECT() struct FDoor { GENERATED_BODY() };");
    sandbox
        .edit("src/Door.h", "#include <cstdint>\n", "")
        .write("main.cpp", "#include \"Door.h\"\n");
    sandbox.generate().success();
    let mut command = sandbox.cxx(GCC).command();
    command.args(["-fsyntax-only", "-nostdinc", "main.cpp"]).run().success();
}

#[test]
fn an_edit_changes_only_the_outputs_of_its_own_header() {
    let sandbox = Sandbox::new();
    let header = |name: &str| {
        let text =
            format!("REFLECT() struct F{name} {{ GENERATED_BODY()\nPROPERTY() float Density;\n}};");
        sandbox.header(&format!("src/{name}.h"), &text);
    };
    let changes = |edit: &dyn Fn()| {
        let before = sandbox.tree("intermediates/Reflection/Game");
        edit();
        sandbox.generate().success();
        let after = sandbox.tree("intermediates/Reflection/Game");
        let (shards, others): (Vec<_>, Vec<_>) = before
            .changed(&after)
            .into_iter()
            .partition(|name| name.starts_with("ReflectionUnity"));
        (shards.len(), others.join(" "))
    };
    (0..20).for_each(|number| header(&format!("Part{number}")));
    header("Fog");
    sandbox.generate().success();

    let add_property = || _ = sandbox.edit("src/Fog.h", "\n};", "\nPROPERTY() float Height;\n};");
    let (shards, others) = changes(&add_property);
    assert!(shards <= 1, "{shards} shards changed");
    assert_eq!(others, "Fog.fields.h Fog.generated.cpp Fog.generated.h");

    let expected = "Game.types.h Rain.fields.h Rain.generated.cpp Rain.generated.h";
    assert_eq!(changes(&|| header("Rain")), (1, expected.to_owned()));
}
