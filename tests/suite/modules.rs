//! Projects of several modules.

use mirrorc_tests::{GCC, Runnable, Sandbox};

fn project(core: &str, game: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    let text = format!(
        "shards = 1
         [[module]]\nname = \"Game\"\npath = \"game\"\ndepends = [\"Core\"]\n{game}
         [[module]]\nname = \"Core\"\npath = \"core\"\n{core}\n"
    );
    sandbox.write("mirrorc.toml", text).header(
        "core/Seed.h",
        "REFLECT() struct FSeed { GENERATED_BODY() PROPERTY() int64_t Value = 7; };
         #ifdef CORE_PRIVATE
         REFLECT() struct FSecret { GENERATED_BODY() };
         #endif
         #ifdef GAME_PRIVATE
         REFLECT() struct FLeak { GENERATED_BODY() };
         #endif",
    );
    sandbox.header(
        "game/World.h",
        "#include \"Seed.h\"
         enum EPlain { Plain };
         REFLECT() struct FWorld { GENERATED_BODY()
           PROPERTY() FSeed Seed;
           PROPERTY() EPlain Kind;
         #ifdef CORE_PRIVATE
           PROPERTY() int Leak;
         #endif
         };",
    );
    sandbox
}

#[test]
fn each_module_is_read_with_its_own_flags() {
    let game = "defines = [\"GAME_PRIVATE\"]\nflags = [\"-fshort-enums\"]";
    let sandbox = project("defines = [\"CORE_PRIVATE\"]", game);
    let model = sandbox.model();
    let mut types = model.type_names();
    types.sort_unstable();
    assert_eq!(types, ["FSecret", "FSeed", "FWorld"]);
    assert_eq!(model.names("FWorld", "properties"), ["Seed", "Kind"]);
    assert_eq!(model.property("FWorld", "Seed")["type"]["kind"], "struct");
    assert_eq!(model.property("FWorld", "Kind")["type"]["kind"], "u8");
    assert_eq!(model.ty("FSeed")["module"], "Core");

    sandbox.edit("mirrorc.toml", "GAME_PRIVATE", "OTHER");
    let run = sandbox.mirrorc(&["generate", "--explain"]).run();
    assert!(run.success().stdout.contains("game/World.h: the flags"), "{}", run.stdout);
    sandbox.edit("core/Seed.h", "int64_t", "int8_t");
    assert_eq!(sandbox.model().property("FWorld", "Kind")["offset"], 1);
}

#[test]
fn modules_that_do_not_depend_on_one_another_do_not_see_one_another() {
    let sandbox = project("", "");
    sandbox.edit("mirrorc.toml", "depends = [\"Core\"]", "");
    for (path, name, ty) in
        [("core/Seed.h", "FSeed", "int16_t"), ("game/World.h", "FWorld", "int64_t")]
    {
        let members = "GENERATED_BODY() PROPERTY() FId Id;";
        sandbox
            .header(path, &format!("using FId = {ty};\nREFLECT() struct {name} {{ {members} }};"));
    }
    let model = sandbox.model();
    assert_eq!([&model.ty("FSeed")["size"], &model.ty("FWorld")["size"]], [2, 8]);
}

#[test]
fn a_reference_only_module_lends_its_types_and_keeps_the_files_of_its_own_project() {
    let sandbox = project("reference_only = true", "");
    sandbox.generate().success();
    assert!(!sandbox.path("intermediates/Reflection/Core").exists());

    sandbox.write("core.toml", "shards = 1\n[[module]]\nname = \"Core\"\npath = \"core\"\n");
    sandbox.mirrorc(&["generate", "core.toml"]).run().success();
    let core = sandbox.tree("intermediates/Reflection/Core");
    sandbox.generate().success();
    assert_eq!(sandbox.tree("intermediates/Reflection/Core").touched(&core), [""; 0]);

    sandbox.write(
        "main.cpp",
        r#"#include "World.h"
        #include "Game.types.h"
        #include <mirrorc/runtime.h>
        extern "C" void mirrorc_register_Core();
        int main() {
            mirrorc_register_Core();
            mirrorc_register_Game();
            FWorld world{};
            FSeed seed = *FWorld::StaticStruct()->find_property("Seed")->get<FSeed>(world);
            return *FSeed::StaticStruct()->find_property("Value")->get<int>(seed);
        }"#,
    );
    sandbox.cxx(GCC).run(&["main.cpp"]).exits(7);
}

#[test]
fn modules_that_disagree_on_a_shared_type_are_an_error() {
    let record =
        |members: &str| format!("REFLECT() struct FSeed {{ GENERATED_BODY() {members} }};");
    let in_game = |text: &str| format!("\n#ifdef IN_GAME\n{text}\n#endif\n");
    let either = |game: &str, core: &str| in_game(&format!("{game}\n#else\n{core}"));
    for (text, difference) in [
        (
            record(&(in_game("int Extra;") + "PROPERTY() int A;")),
            "the offset of `A` is 0 in `Core`, but 4",
        ),
        (
            record(&("PROPERTY() int A;".to_owned() + &in_game("int Extra;"))),
            "its size is 4 in `Core`, but 8",
        ),
        (
            record(&either("PROPERTY() float A;", "PROPERTY() int A;")),
            "type of `A` is int in `Core`, but float",
        ),
        (
            record(&either("PROPERTY() int A : 2;", "PROPERTY() int A : 3;")),
            "the width of `A` is 3",
        ),
        (
            record("") + "REFLECT() enum class EKind {" + &in_game("Extra,") + "Last };",
            "the value of `Last` is 0",
        ),
        (
            record("") + "REFLECT() enum class EKind { First," + &in_game("Extra") + "};",
            "the enumerator `Extra` is missing in `Core`, but present",
        ),
        (
            record(&(in_game("virtual void Select();") + "virtual void Tick(float);")),
            "number 1 is `Tick` with 1 parameter in `Core`, but `Select` with 0 parameters",
        ),
    ] {
        for core in ["", "reference_only = true"] {
            let sandbox = project(core, "defines = [\"IN_GAME\"]");
            let errors = sandbox.header("core/Seed.h", &text).generate().exits(1).diagnostics();
            assert_eq!(errors[0].code, "LRT3030");
            assert!(errors[0].message.contains(difference), "{}", errors[0].message);
        }
    }

    let sandbox = project("", "defines = [\"IN_GAME\"]");
    let same_layout = record(&(in_game("void Extra(); PROPERTY()") + "int A;"));
    assert_eq!(sandbox.header("core/Seed.h", &same_layout).generate().success().stderr, "");
}

#[test]
fn an_argument_that_a_pointer_to_its_base_could_store_is_kept_alive() {
    let sandbox = project("", "");
    sandbox.header(
        "core/Actor.h",
        "REFLECT(ReflectedName = \"Actor\") struct FActor { GENERATED_BODY() virtual ~FActor(); };
         REFLECT() struct FPawn : FActor { GENERATED_BODY() };",
    );
    sandbox.header(
        "game/Camera.h",
        "#include \"Actor.h\"
         struct FUnmarked : FActor {};
         REFLECT() struct FHero : FUnmarked { GENERATED_BODY() };
         REFLECT() struct FProp { GENERATED_BODY() virtual ~FProp(); };
         REFLECT() struct FCamera { GENERATED_BODY()
           FActor* Followed = nullptr;
           FUNCTION() void FollowPawn(FPawn& Pawn) { Followed = &Pawn; }
           FUNCTION() void FollowHero(FHero& Hero) { Followed = &Hero; }
           FUNCTION() void Frame(FProp& Prop); };",
    );
    sandbox.mirrorc(&["generate", "--emit", "cpp,csharp"]).run().success();

    let bindings = sandbox.read("intermediates/CSharpBindings/Game/Camera.generated.cs");
    let is_kept = |argument: &str| {
        bindings.lines().any(|line| line.contains(".Keep(") && line.contains(argument))
    };
    assert_eq!([", Pawn,", ", Hero,", ", Prop,"].map(is_kept), [true, true, false]);
}
