//! Types that a save would refuse.

use super::{accepted, project};

const MEMORY: &str = "#include <memory>\n#include <type_traits>
    REFLECT() struct FMemory { GENERATED_BODY() PROPERTY() int Grudges; };\n";

fn warnings(snippet: &str) -> Vec<String> {
    accepted(&project(&format!("{MEMORY}{snippet}"))).1
}

#[test]
fn each_base_or_pointer_that_hides_properties_draws_a_warning() {
    let found = warnings(
        "struct FBetween : private FMemory {};
        REFLECT() struct FThrough : FBetween { GENERATED_BODY() };
        struct FUnmarked : FMemory {};
        REFLECT() class CBehind : FUnmarked { GENERATED_BODY() };
        template <class T> struct TPick : std::conditional_t<sizeof(T) == 4, FMemory, T> { PROPERTY() T Own; };
        REFLECT() using FPick = TPick<int>;
        REFLECT() struct FHeir : FMemory { GENERATED_BODY() PROPERTY() int More; };
        REFLECT() struct FMind { GENERATED_BODY() PROPERTY() std::shared_ptr<FMemory> Held; };",
    );
    assert_eq!(found, ["LRT3023"; 4]);
}

#[test]
fn a_repeated_base_draws_a_warning_if_a_save_would_miss_a_copy_of_its_properties() {
    let bases = "REFLECT() struct FLeft : FMemory { GENERATED_BODY() };
        REFLECT() struct FRight : FMemory { GENERATED_BODY() };
        struct FPlain : FMemory {}; struct FOther : FMemory {};
        struct FNear : FLeft {}; struct FFar : FLeft {};
        struct FShared : virtual FMemory {}; struct FSharedToo : virtual FMemory {};
        REFLECT() struct FTag { GENERATED_BODY() }; struct FTagged : FTag {}; struct FLabelled : FTag {};";
    let with = |list| {
        warnings(&format!("{bases}\nREFLECT() struct FBoth : {list} {{ GENERATED_BODY() }};"))
    };
    for list in ["FLeft, FPlain", "FPlain, FOther", "FNear, FFar"] {
        assert_eq!(with(list), ["LRT3023"], "{list}");
    }
    for list in ["FLeft, FRight", "FShared, FSharedToo", "FTagged, FLabelled"] {
        assert_eq!(with(list), [""; 0], "{list}");
    }
}

#[test]
fn a_base_with_nothing_to_save_draws_none() {
    let found = warnings(
        "struct FCounted { int References; };
        REFLECT() class CAsset : FCounted { GENERATED_BODY() };
        struct FEmpty {};
        template <class T> struct TPick : std::conditional_t<sizeof(T) == 4, FEmpty, T> { PROPERTY() T Own; };
        REFLECT() using FPick = TPick<int>;
        template <class T> struct TSelf : std::enable_shared_from_this<TSelf<T>> { PROPERTY() T Own; };
        REFLECT() using FSelf = TSelf<int>;
        REFLECT() struct FMind { GENERATED_BODY() PROPERTY() std::shared_ptr<FMemory> Held; };",
    );
    assert_eq!(found, [""; 0]);
}
