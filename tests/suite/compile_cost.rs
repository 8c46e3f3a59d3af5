//! What keeps generated code cheap to compile, and that none of it changes a result.

use mirrorc_tests::{COMPILERS, GCC, Runnable, Sandbox};

const CRATES: &str = r#"
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

REFLECT() struct FTraced {
    GENERATED_BODY()
    FTraced(char InLetter = '?') noexcept : Letter(InLetter) {}
    FTraced(const FTraced& Other) : Letter(Other.Letter) {
        if (Letter == '!')
            throw std::runtime_error("refused");
        std::printf(" copy %c", Letter);
    }
    FTraced(FTraced&& Other) noexcept : Letter(Other.Letter) { std::printf(" move %c", Letter); }
    FTraced& operator=(FTraced&& Other) noexcept {
        std::printf(" assign %c", Letter = Other.Letter);
        return *this;
    }
    ~FTraced() { std::printf(" end %c", Letter); }
    char Letter;
};

REFLECT() struct FCrate {
    GENERATED_BODY()
    PROPERTY() FTraced First{'a'};
    PROPERTY() int Weight = 7;
    PROPERTY() std::vector<std::string> Labels{"up"};
    PROPERTY() FTraced Last{'b'};
};

// The parse sees neither the destructor of the one nor the last field of the other.
REFLECT() struct FHiddenDestructor {
    GENERATED_BODY()
    PROPERTY() std::string Name;
#ifndef REFLECTION_PARSER
    ~FHiddenDestructor() { std::printf(" own destructor"); }
#endif
};

REFLECT() struct FHiddenField {
    GENERATED_BODY()
    PROPERTY() std::string Name;
#ifndef REFLECTION_PARSER
    FTraced Hidden{'h'};
#endif
};"#;

const USE_CRATES: &str = r#"
#include "Crates.h"
#include <mirrorc/runtime.h>

template <class T>
void copy_and_move(T& object) {
    const mirrorc::Type& type = mirrorc::type_of<T>();
    alignas(T) unsigned char copy[sizeof(T)], moved[sizeof(T)];
    (void)type.copy_construct(copy, &object), (void)type.move_construct(moved, copy);
    (void)mirrorc::Ref(object).set(mirrorc::Ref(moved, type).moved());
    (void)type.destroy(copy), (void)type.destroy(moved);
    std::printf("\n");
}

int main() {
    static FCrate& crate = *new FCrate;
    crate.Weight = 9;
    copy_and_move(crate);
    std::printf("%d %s\n", crate.Weight, crate.Labels.at(0).c_str());
    crate.Last.Letter = '!';
    try {
        copy_and_move(crate);
    } catch (const std::exception& error) {
        std::printf(" %s\n", error.what());
    }
    copy_and_move(*new FHiddenField);
    (void)mirrorc::type_of<FHiddenDestructor>().create();
}"#;

/// What C++'s own implicit members do.
const TRACE: &str = " copy a copy b move a move b assign a assign b end b end a end b end a
9 up
 copy a end a refused
 copy h move h assign h end h end h
 own destructor";

#[test]
fn a_struct_that_is_worked_by_its_properties_behaves_as_by_its_own_members() {
    let sandbox = Sandbox::new();
    sandbox.header("src/Crates.h", CRATES).write("main.cpp", USE_CRATES).generate().success();
    for compiler in COMPILERS {
        assert_eq!(sandbox.cxx(compiler).run(&["main.cpp"]).success().stdout, TRACE);
    }
    let cxx = sandbox.cxx(GCC);
    let symbols = sandbox.command("nm").arg("-C").args(cxx.objects(&cxx.shards("Game"))).run();
    let managers =
        symbols.success().stdout.lines().filter(|it| it.contains("manage_by_properties<"));
    assert_eq!(managers.map(|line| line.contains("<FCrate,")).collect::<Vec<_>>(), [true]);
}

fn many_headers() -> Sandbox {
    let sandbox = Sandbox::new();
    let project = "emit = ['cpp', 'luau']\nshards = 4\n[[module]]\nname = 'Game'\npath = 'src'";
    sandbox.write("mirrorc.toml", project);
    for number in 0..12 {
        let text = format!(
            "#include <map>\n#include <string>
             REFLECT() class CBag{number} {{
                 GENERATED_BODY()
                 PROPERTY() std::map<std::string, int> Counts;
                 PROPERTY() float Weight = 1;
             public:
                 FUNCTION() float Half() const {{ return Weight / 2; }}
             }};"
        );
        sandbox.header(&format!("src/Bag{number}.h"), &text);
    }
    sandbox.generate().success();
    sandbox
}

#[test]
fn a_module_compiles_the_shape_of_a_container_once() {
    let sandbox = many_headers();
    for compiler in COMPILERS {
        let cxx = sandbox.cxx(compiler);
        let symbols = sandbox.command("nm").arg("-C").args(cxx.objects(&cxx.shards("Game"))).run();
        let lines = symbols.success().stdout.lines();
        let shapes = lines.filter(|line| line.contains("SharedShape<std::map<"));
        let (wanted, defined): (Vec<_>, Vec<_>) = shapes.partition(|line| line.contains(" U "));
        assert_eq!((wanted.len(), defined.len()), (3, 1), "{compiler}");
    }
}

#[test]
fn luau_binds_ordinary_classes_without_their_headers() {
    let sandbox = many_headers();
    let shard = |index| sandbox.read(&format!("intermediates/Luau/Game/LuauUnity_{index}.gen.cpp"));
    let all: String = (0..4).map(shard).collect();
    assert_eq!(all.matches("/*name=*/\"Half\"").count(), 12);
    assert!(!all.contains("#include \""), "{all}");
}
