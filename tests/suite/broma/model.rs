//! What a Broma file means, and what is left out of it.

use super::{left_out, methods, model_on, project};
use serde_json::json;

#[test]
fn each_platform_has_its_own_fields_padding_and_addresses() {
    let text = "
        #import win <windows.h>
        /// A door.
        [[link(android), depends(Hinge), since(\"2.0\"), custom::flag]]
        class game::Door {
            int open(float) = win 0x10, mac 0x20, m1 0x30;
            [[missing(win)]] void knock() = mac 0x40;
            void slam() = win inline, mac 0x50 { open(1); }

            [[renamed_from(m_old)]] long m_first; ///< In front.
            android, mac { char m_apple; }
            PAD = win 0x4, imac 0x7;
            short m_last;
        }";
    let sandbox = project("", text);
    let [win, imac, m1] = ["win", "imac", "m1"].map(|platform| model_on(&sandbox, platform));
    let declared = json!({"classes": 1, "methods": 3, "fields": 3, "functions": 0});
    assert_eq!(win.0["broma"][0]["declared"], declared);
    let metadata = json!({"ToolTip": "A door.", "since": "2.0", "custom::flag": ""});
    assert_eq!(win.ty("game::Door")["metadata"], metadata);
    let metadata = json!({"ToolTip": "In front.", "FormerName": "m_old"});
    assert_eq!(win.property("game::Door", "m_first")["metadata"], metadata);

    assert_eq!(win.property("game::Door", "m_last")["offset"], 8);
    assert_eq!(imac.property("game::Door", "m_last")["offset"], 16);
    let addresses = [&win, &imac, &m1].map(|it| methods(it, "game::Door")[0]["address"].clone());
    assert_eq!(addresses, [0x10, 0x20, 0x30]);
    assert_eq!(methods(&win, "game::Door")[1]["call"], "body");
    assert_eq!(methods(&m1, "game::Door")[2]["address"], 0x50);
    let absent = ["knock", "m_apple"]
        .map(|it| format!("game::Door::{it}: it does not exist on this platform"));
    assert_eq!(left_out(&win), absent);
    let gap = "its offset is not known: a `PAD` of `game::Door` has no size for m1";
    assert_eq!(left_out(&m1), [format!("game::Door::m_last: {gap}")]);
    assert_eq!(m1.ty("game::Door")["size"], 0);
}

#[test]
fn what_cannot_be_known_is_left_out_with_its_reason() {
    let text = "
        class Open : Unknown { virtual void run() = win 0x10; void walk() = win 0x20; int m_lost; }
        class Sized { int m_kept; Mystery m_odd; int m_after; static int s_count; }
        class Child : Sized { int m_below; }
        class Owned { Owned() = win 0x30; virtual void tick(); }
        class Calls {
            void a() = m1 0x10;
            void b() = inline;
            void c(Mystery) = win 0x40;
            void d(float*) = win 0x50;
            void e(Owned) = win 0x60;
            void f(int, ...) = win 0x70;
            void g() { b(); }
            void h() { g(); }
            void i(int) = win 0x80;
            void i(int32_t) = win 0x90;
            void j(std::set<Calls>) = win 0xa0;
        }
        class Heir : Owned { void again() { Owned::tick(); } }";
    let expected = [
        "Open::Unknown: a type is not declared: `Unknown`",
        "Open::run: the base that `this` must point to is not known",
        "Open::m_lost: its offset is not known: `Unknown` is no class of this module",
        "Sized::m_odd: a type is not declared: `Mystery`",
        "Sized::m_after: its offset is not known: the size of `Mystery` is not known",
        "Sized::s_count: static fields are not supported",
        "Child::m_below: its offset is not known: the size of `Mystery` is not known",
        "Owned::Owned: only the library makes and destroys objects of its class",
        "Calls::a: it has no address on this platform",
        "Calls::b: it is inlined on this platform and has no body",
        "Calls::c: a type is not declared: `Mystery`",
        "Calls::d: a pointer may be an array or a result: `float*`",
        "Calls::e: only the library can copy a type: `Owned`",
        "Calls::f: it takes `...`",
        "Calls::g: its body needs a member that cannot be called as written: `b`",
        "Calls::h: its body needs a member that cannot be called as written: `g`",
        "Calls::i: another declaration has its name",
        "Calls::j: a type has no counterpart in scripts: `std::set<Calls>`",
        "Heir::again: its body needs a member that cannot be called as written: `tick`",
    ];
    let sandbox = project("platform = 'win'", text);
    assert_eq!(left_out(&sandbox.model()), expected);
    let warnings = sandbox.generate().success().diagnostics();
    let summary = "module `Game` is without 12 methods, 5 fields, 1 base on win";
    assert_eq!(warnings.iter().map(|it| &it.message).collect::<Vec<_>>(), [summary]);
}

#[test]
fn a_body_that_compares_with_a_missing_field_is_left_out() {
    let text = "
        class Other { int m_after; }
        class Sized {
            Other* m_other; Mystery m_odd; int m_after;
            bool more() { return 1 > m_after; }
            bool own() { return this->m_after; }
            bool others() { return m_other->m_after; }
        }";
    let mut found = left_out(&project("platform = 'win'", text).model());
    found.retain(|line| line.contains("its body needs"));
    let reason = "its body needs a member that cannot be called as written: `m_after`";
    assert_eq!(found, ["more", "own"].map(|name| format!("Sized::{name}: {reason}")));
}

#[test]
fn a_namespace_with_an_undeclared_base_is_not_trusted_until_the_project_completes_it() {
    let text = "
        class ui::Node : ui::Copying { virtual void draw() = linux 0x10; int m_tag; }
        class ui::Touch { virtual void end() = linux 0x20; }
        class Layer : ui::Touch { int m_depth; }";
    let copying = "class ui::Copying { virtual void copy(); }";
    let model = project(&format!("declarations = '{copying}'"), text).model();
    assert_eq!(model.property("ui::Node", "m_tag")["offset"], 8);
    assert_eq!(methods(&model, "ui::Touch")[0]["call"], "real_class");
    let gap = "its offset is not known: the fields of `ui::Touch` are not listed";
    assert_eq!(left_out(&model), [format!("Layer::m_depth: {gap}")]);

    let touch = "class ui::Touch { virtual void begin(); virtual void end(); }";
    let model = project(&format!("declarations = '{copying} {touch}'"), text).model();
    let end = &methods(&model, "ui::Touch")[1];
    assert_eq!([&end["slot"], &end["address"]], [1, 0x20]);
    assert_eq!(model.property("Layer", "m_depth")["offset"], 8);
}

#[test]
fn the_projects_declaration_decides_each_slot() {
    let slots = |text: &str, whole: &str| {
        let settings = format!("partial = ['A']\ndeclarations = 'class A {{ {whole} }}'");
        let model = model_on(&project(&settings, &format!("class A {{ {text} }}")), "linux");
        let slots = methods(&model, "A").iter().map(|it| json!([it["slot"], it["address"]]));
        slots.collect::<Vec<_>>()
    };
    let expected = [json!([0, 0x10]), json!([1, 0x20])];
    let both = "virtual void a(); virtual void b();";

    let unmarked = "void a() = linux 0x10; virtual void b() = linux 0x20;";
    assert_eq!(slots(unmarked, both), expected);

    let overloads = "virtual void a() = linux 0x20; virtual void a() const = linux 0x10;";
    assert_eq!(slots(overloads, "virtual void a() const; virtual void a();"), expected);

    let plain = "virtual void a() = linux 0x10; virtual void b() = linux 0x20;";
    let swapped = format!("win {{ virtual void b(); virtual void a(); }} linux {{ {both} }}");
    assert_eq!(slots(plain, &swapped), expected);

    let twice = format!("win {{ virtual void a() = 0x30; }} linux {{ {plain} }}");
    assert_eq!(slots(&twice, both), expected);
}

#[test]
fn a_function_has_as_many_parameters_at_most_as_in_a_header() {
    let with = |count| {
        let parameters = vec!["int"; count].join(", ");
        project("", &format!("class A {{ void f({parameters}) = 0x10; }}")).generate()
    };
    with(256).success();
    assert_eq!(with(257).diagnostics()[0].message, "`f` has more than 256 parameters");
}

#[test]
fn bodies_can_be_ignored_or_left_to_the_host() {
    let text = "class A { int a() { return other::sdk(); } int b() = linux 0x10 { return 1; } }";
    let calls = |settings| {
        let model = project(settings, text).model();
        methods(&model, "A").iter().map(|it| it["call"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(calls(""), ["body", "direct"]);
    assert_eq!(calls("ignore_bodies = true"), ["direct"]);
    assert_eq!(calls("ignore_bodies = true\ninline_definitions = true"), ["host", "direct"]);
}

#[test]
fn functions_that_share_an_address_cannot_be_hooked() {
    let text = "class A { void a() = linux 0x10; void b() = linux 0x10; void c() = linux 0x20; }";
    let model = project("", text).model();
    let is_hookable = |at: usize| !model.ty("A")["functions"][at]["metadata"]["Hookable"].is_null();
    assert_eq!([0, 1, 2].map(is_hookable), [false, false, true]);
    let reason = "it cannot be hooked, since another function has its address";
    assert_eq!(left_out(&model), [format!("A::a: {reason}"), format!("A::b: {reason}")]);
}

#[test]
fn a_field_goes_into_the_padding_of_a_base_only_where_that_is_known() {
    let text = "
        class Unsure { int a; char b; }     class A : Unsure { char c; } class B : Unsure { int c; }
        class Made { Made(); int a; char b; }       class C : Made { char c; }
        class Hidden { private: int a; char b; }    class D : Hidden { char c; }
        struct Plain { int a; char b; }             class E : Plain { char c; }";
    let sandbox = project("", text);
    let model = sandbox.model();
    assert_eq!(
        ["B", "C", "D", "E"].map(|it| model.property(it, "c")["offset"].clone()),
        [8, 5, 5, 8]
    );
    let gap = "A::c: its offset is not known: the padding at the end of `Unsure` may be in use";
    assert_eq!(left_out(&model)[0], gap);
    assert_eq!(model_on(&sandbox, "win").property("A", "c")["offset"], 8);
}

#[test]
fn a_slip_in_an_attribute_is_warned_of_and_a_hidden_function_is_left_out() {
    let text = "class Game { [[mising(linux)]] int a; [[NoLau, whatever]] int b; virtual ~Game();
        static int f() = linux 0x20; }  int f() = linux 0x10;";
    let sandbox = project("", text);
    let helps = sandbox.generate().success().diagnostics().into_iter().map(|it| it.help.unwrap());
    let expected = [
        "did you mean `missing`?",
        "did you mean `NoLua`?",
        "`mirrorc report` gives the reason for each",
    ];
    assert_eq!(helps.collect::<Vec<_>>(), expected);
    assert_eq!(left_out(&sandbox.model())[1], "Game::f: another declaration has its name");
}

#[test]
fn only_enums_that_need_no_compiler_are_taken_from_a_header() {
    let header = "#pragma once
        #include <missing.h>
        namespace a::b { enum class Plain : uint8_t { X = 1 << 2, Y }; }
        extern \"C\" { typedef enum Tag { P = -1, Q } Old; }
        struct Outer { enum Inner { I }; };
        enum Macro { M = FROM_A_MACRO };
        enum Packed { K } __attribute__((packed));
        enum Split { S,
        #if A
            T,
        #endif
        };
        #ifdef B
        enum Guarded { G };
        #endif";
    let sandbox = project("enum_headers = ['enums.h']", "class A { a::b::Plain m_a; Old m_b; }");
    let model = sandbox.write("enums.h", header).model();
    assert_eq!(model.type_names(), ["a::b::Plain", "Old", "A"]);
    assert_eq!(model.ty("a::b::Plain")["enumerators"][1]["value"], 5);
    assert_eq!(model.property("A", "m_b")["offset"], 4);
    let unread = ["Macro", "Packed", "Split", "Guarded"];
    assert_eq!(
        left_out(&model),
        unread.map(|it| format!("{it}::: only a compiler can tell its values"))
    );
}
