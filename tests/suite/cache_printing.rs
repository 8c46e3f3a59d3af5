//! After an edit only the output of the headers that it reaches is printed again.

use crate::cache::{Timeline, assert_output_is_that_of_a_clean_build};
use mirrorc_tests::{Runnable, Sandbox};

const CORE: [(&str, &str); 5] = [
    ("Vector", "REFLECT(ScriptValue) struct FVector { GENERATED_BODY() PROPERTY() float X; /*A*/ };"),
    ("Mode", "REFLECT() enum class EMode : uint8_t { Off /*B*/ };"),
    (
        "Actor",
        "#include <functional>\n#include <string>\nREFLECT(ScriptFastCalls) class CActor { GENERATED_BODY() public:
         virtual ~CActor(); FUNCTION() virtual int Tick(); PROPERTY() int Age; /*C*/ };",
    ),
    ("Range", "REFLECT() template <class T> struct TRange { GENERATED_BODY() PROPERTY() T Low; /*D*/ };"),
    ("Twin", "REFLECT() struct FCoreTwin { GENERATED_BODY() };"),
];

const GAME: [(&str, &str); 6] = [
    (
        "Body",
        "#include \"Vector.h\"\n#include \"Mode.h\"\n#include \"Range.h\"
         REFLECT(ScriptValue) struct FBody { GENERATED_BODY() PROPERTY() FVector At; PROPERTY() EMode Mode; };
         REFLECT() struct FLimits { GENERATED_BODY() PROPERTY() TRange<float> Range; };",
    ),
    (
        "World",
        "#include \"Body.h\"\n#include \"Actor.h\"
         REFLECT(ScriptFastCalls) struct FWorld { GENERATED_BODY()
           PROPERTY() FBody Body; FUNCTION() int Count(CActor* Actor); };",
    ),
    ("Pawn", "#include \"Actor.h\"\nREFLECT(Category = \"E\") class CPawn : public CActor { GENERATED_BODY() };"),
    ("Tools", "#include \"Vector.h\"\nSCRIPT_EXPORT(Class = \"CActor\") int Spawn(FVector At);"),
    ("Twin", "/*F*/ REFLECT() struct FGameTwin { GENERATED_BODY() };"),
    (
        "Merged",
        "#include <string>\nREFLECT() struct FMerged { GENERATED_BODY()
         FUNCTION() void Say(std::string Text); FUNCTION() void Say(const char* Text); };",
    ),
];

fn project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "mirrorc.toml",
        "emit = [\"cpp\", \"csharp\", \"luau\"]\n[[module]]\nname = \"Core\"\npath = \"core\"
         [[module]]\nname = \"Game\"\npath = \"game\"\ndepends = [\"Core\"]\n",
    );
    for (folder, headers) in [("core", &CORE[..]), ("game", &GAME[..])] {
        headers
            .iter()
            .for_each(|(stem, text)| _ = sandbox.header(&format!("{folder}/{stem}.h"), text));
    }
    sandbox.generate().success();
    sandbox
}

#[test]
fn an_edit_reaches_the_output_of_every_header_that_shows_it() {
    let sandbox = project();
    for (path, old, new, is_partial) in [
        ("core/Vector.h", "/*A*/", "PROPERTY() double Y; /*A*/", true),
        ("core/Mode.h", "uint8_t", "int64_t", true),
        ("core/Range.h", "/*D*/", "PROPERTY() T High;", true),
        ("core/Actor.h", "/*C*/", "FUNCTION() int Spawn(int Count); /*C*/", true),
        ("core/Actor.h", "/*C*/", "PROPERTY() std::function<void()> OnHit; /*C*/", true),
        ("core/Actor.h", "PROPERTY() std::function<void()> OnHit;", "", true),
        ("core/Vector.h", "/*A*/", "PROPERTY() const char* Name;", true),
        ("game/Twin.h", "/*F*/", "\n\n", true),
        ("game/Pawn.h", "Category = \"E\"", "Scriptable", false),
        ("core/Actor.h", "/*C*/", "FUNCTION() virtual void Land();", true),
        ("game/Twin.h", "GENERATED_BODY()", "GENERATED_BODY() PROPERTY() int FGameTwin;", false),
    ] {
        sandbox.edit(path, old, new);
        let cached = sandbox.mirrorc(&["generate", "--trace", Timeline::FILE]).run();
        let uncached = sandbox.mirrorc(&["generate", "--no-cache", "--check"]).run();
        assert_eq!(cached.success().stderr, uncached.success().stderr, "{new}");
        assert!(cached.stderr.contains("FMerged::Say"), "{}", cached.stderr);
        assert_eq!(Timeline::read(&sandbox).count("print what is due") == 1, is_partial, "{new}");
    }
}

#[test]
fn output_that_is_not_due_is_restored_if_it_was_lost_or_edited() {
    let sandbox = project();
    sandbox.remove("intermediates/Reflection/Core/Mode.generated.cpp");
    sandbox.write("intermediates/CSharpBindings/Core/Twin.generated.cs", "// Edited.");
    sandbox.edit("game/Merged.h", "string Text", "string Words");
    let stale = sandbox.mirrorc(&["generate", "--check"]).run();
    assert!(stale.exits(1).stderr.contains("Mode.generated.cpp` is missing"), "{}", stale.stderr);
    sandbox.generate().success();
    assert_output_is_that_of_a_clean_build(&sandbox);
}
