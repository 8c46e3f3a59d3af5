//! An edit reaches every later header that depends on it. Each case is a way of depending.

use crate::cache::{assert_output_is_that_of_a_clean_build, with_vendor};
use mirrorc_tests::Sandbox;

const PLAIN: &str = "struct FA { @ X; };";

/// The edited header, in which `@` goes from `char` to `double`; the header after it; and the
/// members of a struct in a third, whose size shows the edit.
const CASES: &[(&str, &str, &str)] = &[
    (PLAIN, "struct FB : FA {};", "FB M;"),
    (PLAIN, "namespace N { using FB = FA; }\nusing namespace N;", "FB M;"),
    (PLAIN, "typedef struct { FA A; } FB;", "FB M;"),
    (PLAIN, "enum { Size = sizeof(FA) };", "char M[Size];"),
    (PLAIN, "enum class EB { Size = sizeof(FA) };\nusing enum EB;", "char M[int(Size)];"),
    (PLAIN, "constexpr int size() { return sizeof(FA); }", "char M[size()];"),
    (PLAIN, "constexpr int Size = int{1} * sizeof(FA);", "char M[Size];"),
    (PLAIN, "struct FB { struct FIn; };\nstruct FB::FIn { FA A; };", "FB::FIn M;"),
    (PLAIN, "struct FB : lib::Box<char[sizeof(FA)]> {};", "FB M;"),
    (PLAIN, "struct __attribute__((packed)) FB final { FA A; };", "FB M;"),
    (PLAIN, "template <class T> requires true struct TB : FA {};", "TB<int> M;"),
    (
        PLAIN,
        "template <class T = FA> struct TB;\ntemplate <class T> struct TB { T A; };",
        "TB<> M;",
    ),
    (PLAIN, "struct FB {};\nFA operator+(FB, FB);", "decltype(FB() + FB()) M;"),
    (PLAIN, "struct FB {};\nFA look_up(FB);", "lib::Found<FB> M;"),
    ("struct FB {};\n@ look_up(FB);", "", "lib::Found<FB> M;"),
    (PLAIN, "#define HOLD(name) FA name;", "HOLD(M)"),
    (PLAIN, "#define HOLD(kind) F##kind", "HOLD(A) M;"),
    (PLAIN, "#define DECLARE(name) struct name { FA A; };\nDECLARE(FB)", "FB M;"),
    (PLAIN, "#define hold(kind) F##kind", "hold(A) M;"),
    (PLAIN, "#define declare(name) struct F##name { FA A; };\ndeclare(B)", "FB M;"),
    (PLAIN, "declare_holder(B, FA);", "FB M;"),
    ("struct Vector { @ X; };", "#define HOLD(end) Vec##end", "HOLD(tor) M;"),
    ("struct Vector { @ X; };", "", "LIB_JOIN(Ve, ctor) M;"),
    (
        "#define pack_to(n) _Pragma(#n)\n#define pack_char pack(1)\n#define pack_double pack(8)\n\
      #define choose(n) pack_to(n)\nstruct FA { choose(pack_@) };",
        "struct FB { double D; };",
        "char M[alignof(FB)];",
    ),
    ("struct FJumpEvent { @ X; };", "", "slot_for(Jump) M;"),
    ("struct caf\\u00e9 { @ X; };", "", "caf\u{e9} M;"),
    ("struct Vector { @ X; };", "", "Vec\\\ntor M;"),
    ("template <> struct lib::Wide<@> { double part; };", "", "lib::Sized<double> M;"),
    (
        "template <class T> @ look_up(T);",
        "struct FB {};\nnamespace N { struct FC : FB {}; }",
        "lib::Found<N::FC> M;",
    ),
    (
        "struct FB {};\n@ operator+(FB, FB);",
        "struct FC { operator FB(); };",
        "decltype(FC() + FC()) M;",
    ),
    (PLAIN, "", "LIB_HELD M;"),
    (PLAIN, "", "GIVEN M;"),
    (
        PLAIN,
        "#define HELD FA\n#define TELL template <> struct lib::Traits<int> { using Type = HELD; };\nTELL\nFA* Unused;",
        "lib::Via<int> M;",
    ),
    (PLAIN, "#define DECLARE struct FB { FA A; };\nDECLARE", "FB M;"),
    (
        PLAIN,
        "#define TELL(of, as) template <> struct lib::Traits<of> { using Type = as; };\nTELL(int, FA)",
        "lib::Via<int> M;",
    ),
    (
        PLAIN,
        "#define TELL template <> struct lib::Traits<int> { using Type = FA; };\nTELL\nstruct FB;",
        "lib::Via<int> M;",
    ),
    (
        PLAIN,
        "struct FB {};\n#define ADD(to) to operator+(FB, FB);\nADD(FA)",
        "decltype(FB() + FB()) M;",
    ),
    (PLAIN, "struct FB {};\n#define FIND(to) to look_up(FB);\nFIND(FA)", "lib::Found<FB> M;"),
    ("struct FVec3 { @ X; };", "#define VEC(n) FVec##n", "VEC(3) M;"),
    ("struct FVec3 { @ X; };", "", "LIB_VEC(3) M;"),
    (
        PLAIN,
        "template <> constexpr int lib::room<int>() { return sizeof(FA); }",
        "lib::Room<int> M;",
    ),
    (
        PLAIN,
        "struct FB;\ntemplate <> constexpr int lib::room<FB>() { return sizeof(FA); }",
        "lib::Room<FB> M;",
    ),
    ("template <class T> constexpr int lib::slots<T*> = sizeof(@);", "", "lib::Slots<int*> M;"),
    (
        PLAIN,
        "struct FB { friend constexpr int size(FB); };
         struct FC { friend constexpr int size(FB) { return sizeof(FA); } };",
        "char M[size(FB())];",
    ),
    (PLAIN, "constexpr int One1 = 1 << 0, Size = sizeof(FA);", "char M[Size];"),
    (PLAIN, "constexpr int One1(1), Size(sizeof(FA));", "char M[Size];"),
    (PLAIN, "constexpr int Size __attribute__((unused)) = sizeof(FA);", "char M[Size];"),
    (PLAIN, "#define CALL\ntypedef FA (CALL *FB)(int);", "decltype(FB()(1)) M;"),
    (PLAIN, "#define Size SizeW\nconstexpr int Size = sizeof(FA);", "char M[SizeW];"),
    ("#define ALIGNED\ntypedef @ FB ALIGNED;", "", "FB M;"),
    ("enum {\n#ifdef NEVER\nOther = 1\n#else\nSize = sizeof(@)\n#endif\n};", "", "char M[Size];"),
    (PLAIN, "struct FB {\n#include \"Held.inl\"\n};", "FB M;"),
    (PLAIN, "struct FB {\n#include <held.def>\n};", "FB M;"),
    (PLAIN, "#include <needy.h>", "Needy M;"),
    (
        PLAIN,
        "struct FB;\nnamespace lib { template <> struct Traits<FB> { using Type = FA; }; }",
        "lib::Via<FB> M;",
    ),
    (
        "namespace lib { template <> struct Traits<int> { using Type = @; }; }",
        "",
        "lib::Via<int> M;",
    ),
    ("#define NAME FB\nstruct NAME { @ X; };", "", "FB M;"),
    ("#define BEGIN(name) struct name {\n#define END };\nBEGIN(FB)\n@ X;\nEND", "", "FB M;"),
    ("namespace lib { struct Opaque { @ X; }; }", "", "lib::Box<lib::Hidden> M;"),
    (
        "REFLECT() template <class T> struct TA { GENERATED_BODY() PROPERTY() @ X; };",
        "",
        "PROPERTY() TA<int> M;",
    ),
];

const LIBRARY: &str = "#pragma once
#define LIB_INNER FA
#define LIB_HELD LIB_INNER
#define LIB_IS_WIDE (LEVEL > 0)
#define LIB_PACK _Pragma(\"pack(push, 2)\")
#define LIB_VEC(n) FVec##n
#define LIB_JOIN(a, b) a##b
#define slot_for(kind) F##kind##Event
#define declare_holder(name, type) struct F##name { type held; }
namespace lib {
template <class T> struct Box { T part; };
template <class T> struct Traits;
template <class T> struct Via { typename Traits<T>::Type part; };
template <class T> struct Found { decltype(look_up(T())) part; };
template <class T> struct Wide { char part; };
template <class T> struct Sized { Wide<T> part; };
template <class T> constexpr int room() { return 3; }
template <class T> struct Room { char parts[room<T>()]; };
template <class T> constexpr int slots = 3;
template <class T> struct Slots { char parts[slots<T>]; };
struct Opaque;
using Hidden = Opaque;
}";

/// `B.h` is the edited header and `D.h` the one that tells. `A.h` and `E.h` stand apart.
fn project(between: &str, members: &str) -> Sandbox {
    let sandbox = with_vendor();
    sandbox.edit("mirrorc.toml", "path =", "defines = [\"GIVEN=FA\"]\npath =");
    sandbox
        .write("vendor/lib.h", LIBRARY)
        .write("vendor/needy.h", "#pragma once\nstruct Needy { FA a; };");
    sandbox.write("vendor/held.def", "FA Held;").write("src/Held.inl", "FA Held;");
    write(&sandbox, "A", "#include <lib.h>");
    write(&sandbox, "C", between);
    write(&sandbox, "D", &format!("REFLECT() struct FD {{ GENERATED_BODY() {members} }};"));
    write(&sandbox, "E", "");
    sandbox
}

fn write(sandbox: &Sandbox, stem: &str, text: &str) {
    let generated = format!("#include \"{stem}.generated.h\"");
    let [first, second] =
        if text.contains("#include") { [text, &generated] } else { [&generated, text] };
    let text = format!(
        "#pragma once\n#include <mirrorc/markers.h>\n{first}\n{second}\nREFLECT() enum class EOf{stem} {{ One }};\n"
    );
    sandbox.write(&format!("src/{stem}.h"), text);
}

#[test]
fn an_edit_reaches_every_type_that_depends_on_it() {
    let missed = CASES.iter().filter(|(edited, between, members)| {
        let sandbox = project(between, members);
        let size = || sandbox.model().ty("FD")["size"].clone();
        write(&sandbox, "B", &edited.replace('@', "char"));
        assert_eq!(size(), 1, "{edited} {between}");
        // This leaves a checkpoint that holds the old text, which must not be used again.
        sandbox.edit("src/D.h", "One", "Two").model();
        write(&sandbox, "B", &edited.replace('@', "double"));
        let after_the_edit = size();
        sandbox.edit("src/D.h", "Two", "Three");
        [after_the_edit, size()] != [8, 8]
    });
    assert_eq!(missed.collect::<Vec<_>>(), [&("", "", ""); 0]);
}

#[test]
fn an_edit_to_a_fragment_reaches_the_class_that_includes_it() {
    let sandbox = project("struct FB {\n#include \"Held.inl\"\n};", "FB M;");
    for (ty, size) in [("char", 1), ("double", 8)] {
        sandbox.write("src/Held.inl", format!("#pragma once\n{ty} Held;"));
        assert_eq!(sandbox.model().ty("FD")["size"], size);
    }
}

/// Two headers, and the members of a struct in a third that includes neither. Its size is 8, and
/// would be another, with no error, if the parse left out the second.
const RELIANCES: &[(&str, &str, &str)] = &[
    ("", "#define WIDE", "\n#ifdef WIDE\ndouble M;\n#endif\n"),
    ("#define NARROW", "#undef NARROW", "\n#ifndef NARROW\ndouble M;\n#endif\n"),
    ("#define HAS(x) HAS_##x", "#define HAS_ROOM 1", "\n#if HAS(ROOM)\ndouble M;\n#endif\n"),
    ("#define IS_WIDE (LEVEL > 0)", "#define LEVEL 1", "\n#if IS_WIDE\ndouble M;\n#endif\n"),
    ("", "#define LEVEL 1", "\n#if LIB_IS_WIDE\ndouble M;\n#endif\n"),
    ("using Part = char;", "#define Part double", "Part M;"),
    ("using PartOne = char;", "#define PartOne double", "LIB_JOIN(Part, One) M;"),
    ("char pick(long);", "double pick(int);", "decltype(pick(1)) M;"),
    ("enum EB { One1 };", "double operator+(EB, EB);", "decltype(EB() + EB()) M;"),
    (
        "namespace N { double pick(int); }\nchar pick(long);",
        "using namespace N;",
        "decltype(pick(1)) M;",
    ),
    ("struct FB;", "template <> struct lib::Wide<FB> { double part; };", "lib::Sized<FB> M;"),
    ("", "template <> struct lib::Wide<int> { double part; };", "lib::Sized<int> M;"),
    ("", "#pragma pack(push, 2)", "char C; int M; short S;"),
    ("#define PACK _Pragma(\"pack(push, 2)\")", "PACK", "char C; int M; short S;"),
    ("#define DO(it) _Pragma(#it)", "struct FB { DO(pack(push, 2)) };", "char C; int M; short S;"),
    ("", "LIB_PACK", "char C; int M; short S;"),
    ("", "enum { Z = __COUNTER__ };", "char M[1 + 7 * __COUNTER__];"),
    ("", "struct FB { double D; };", "FB M;"),
];

#[test]
fn an_edit_is_parsed_with_every_earlier_header_that_it_relies_on() {
    let missed = RELIANCES.iter().filter(|(first, second, members)| {
        let sandbox = project(second, members);
        write(&sandbox, "B", first);
        assert_eq!(sandbox.model().ty("FD")["size"], 8, "{second}");
        sandbox.edit("src/D.h", "One }", "Two }").model().ty("FD")["size"] != 8
    });
    assert_eq!(missed.collect::<Vec<_>>(), [&("", "", ""); 0]);
}

#[test]
fn a_forward_declaration_that_hides_a_class_is_not_left_out() {
    let sandbox = project("namespace N { struct FB; }", "");
    write(&sandbox, "B", "struct FB;");
    let function = "FUNCTION() void Take(FB* Other);";
    write(
        &sandbox,
        "D",
        &format!("namespace N {{ REFLECT() struct FD {{ GENERATED_BODY() {function} }}; }}"),
    );
    sandbox.model();
    let model = sandbox.edit("src/D.h", "One", "Two").model();
    assert_eq!(model.ty("N::FD")["functions"][0]["parameters"][0]["cpp"], "N::FB *");
}

#[test]
fn a_name_stays_poisoned_without_the_header_that_made_it_so() {
    let sandbox = project("#pragma GCC poison Two", "");
    sandbox.generate().success();
    assert!(sandbox.edit("src/D.h", "One", "Two").generate().exits(1).stderr.contains("poisoned"));
}

#[test]
fn a_namespace_stays_inline_without_the_header_that_made_it_so() {
    let sandbox = project("inline namespace V1 {}", "");
    write(&sandbox, "D", "namespace V1 { REFLECT() struct FD { GENERATED_BODY() }; }");
    let first = sandbox.model();
    assert!(first.type_names().contains(&"FD"));
    assert_eq!(sandbox.edit("src/D.h", "One", "Two").model().type_names(), first.type_names());
}

#[test]
fn an_edit_to_an_unmarked_class_reaches_the_alias_that_a_library_has_for_it() {
    let sandbox = project("", "lib::Box<lib::Hidden> M;");
    write(&sandbox, "B", "#include \"Opaque.h\"");
    for (ty, size) in [("char", 1), ("double", 8)] {
        sandbox.write("src/Opaque.h", format!("#pragma once\nstruct lib::Opaque {{ {ty} X; }};"));
        assert_eq!(sandbox.model().ty("FD")["size"], size);
    }
}

#[test]
fn a_class_that_only_an_alias_names_is_not_left_out() {
    let sandbox = project("struct FB { int X; };", "FUNCTION() void Take(FOuter::FPart Part);");
    sandbox.edit("mirrorc.toml", "path =", "precompiled_header = \"C.h\"\npath =");
    write(&sandbox, "B", "struct FB;\nstruct FOuter { using FPart = FB; };");
    let first = sandbox.generate();
    assert_eq!(sandbox.edit("src/D.h", "One", "Two").generate().stderr, first.success().stderr);
    assert_output_is_that_of_a_clean_build(&sandbox);
}
