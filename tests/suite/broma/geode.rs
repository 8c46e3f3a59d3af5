//! The preset for the Geode bindings, on a game of our own that has the conventions of Cocos.

use super::{left_out, list, methods, model_on, project};
use mirrorc_tests::{CLANG, Runnable, Sandbox, luau};

const PRESET: &str = "preset = 'geode'";

#[test]
fn scripts_own_cocos_objects_and_give_functions_for_selectors() {
    let sandbox = Sandbox::copy_of("tests/fixtures/broma-cocos");
    sandbox.generate().success();
    let host = super::calls::build_host(&sandbox, &["Game"], &["main.cpp", "game.cpp"]);
    let run = sandbox.command(&host).arg("scripts/ownership.luau").run();
    let expected = [
        "reported: broken",
        "PlayLayer gives class8, takes integer8, takes floating4",
        "PlayLayer gives integer1, takes integer4",
        "done",
        "0 objects are left",
    ];
    assert_eq!(Vec::from_iter(run.success().stdout.lines()), expected);

    let run = sandbox.command(&host).arg("scripts/manual.luau").run();
    assert!(run.success().stdout.ends_with("\nmoved to 40\n0 objects are left\n"), "{run:?}");

    let mut checker = sandbox.command(luau::checker());
    let run = checker.args(["intermediates/Luau/Bindings.d.luau", "scripts/typed.luau"]).run();
    let mut rejected: Vec<_> = run.stdout.lines().filter_map(|it| it.split(':').nth(1)).collect();
    rejected.dedup();
    assert_eq!(rejected, ["9", "10"], "{}", run.stdout);
}

const OBJECT: &str = "[[link(win, android, linux)]] class cocos2d::CCObject : cocos2d::CCCopying {
    void retain(); cocos2d::CCObject* autorelease();
}\n";

/// The numbers are Clang's, for Geode's headers.
#[test]
fn the_preset_gives_the_slots_of_each_platform() {
    let layer = "class cocos2d::CCNode : cocos2d::CCObject { PAD = 0x108; }
        class cocos2d::CCLayer : cocos2d::CCNode, cocos2d::CCTouchDelegate { PAD = 0; }";
    let sandbox = project(PRESET, &format!("{OBJECT}{layer}"));
    for (platform, expected) in [("win", [[23, 0], [1, 320]]), ("android64", [[23, 0], [110, 0]])] {
        let model = model_on(&sandbox, platform);
        let place = |class, name| {
            let method = methods(&model, class).iter().find(|it| it["name"] == name).unwrap();
            ["slot", "this_offset"].map(|key| method[key].as_u64().unwrap())
        };
        let found =
            [place("cocos2d::CCNode", "setPosition"), place("cocos2d::CCLayer", "ccTouchBegan")];
        assert_eq!(found, expected, "{platform}");
    }
}

#[test]
fn the_preset_refuses_a_platform_that_the_game_does_not_have() {
    let level = "class Level : cocos2d::CCObject { void play() = win 0x10; void stop() = inline; }";
    let sandbox = project(PRESET, &format!("{}{level}", OBJECT.replace(", linux", "")));
    let run = sandbox.generate();
    for words in ["the platform is `linux`", "set `platform` under `[broma]`"] {
        assert!(run.exits(1).stderr.contains(words), "{}", run.stderr);
    }
    sandbox.edit("mirrorc.toml", PRESET, &format!("{PRESET}\nplatform = 'win'"));
    sandbox.generate().success();
}

#[test]
fn the_preset_guesses_nothing_about_other_files() {
    let older =
        "class cocos2d::CCKeyboardDelegate { virtual void keyDown(cocos2d::enumKeyCodes); }";
    let run = project(PRESET, &format!("[[link(linux)]] {older}")).generate();
    assert!(run.exits(1).stderr.contains("the preset is for version 2.2081"), "{}", run.stderr);

    let uncounted = "class Level : cocos2d::CCObject { void play() = linux 0x10; }";
    let run = project(PRESET, uncounted).generate();
    assert!(run.exits(1).stderr.contains("`retain()` cannot be called"), "{}", run.stderr);

    let unlisted = format!("{OBJECT}class Level : cocos2d::CCNode {{ int m_stars; }}");
    let gap =
        "Level::m_stars: its offset is not known: the fields of `cocos2d::CCNode` are not listed";
    assert!(left_out(&project(PRESET, &unlisted).model()).contains(&gap.to_owned()));

    let own = format!("{PRESET}\ndeclarations = 'struct cocos2d::CCPoint {{ double x; }}'");
    let model = model_on(&project(&own, "class Level { char m_a; cocos2d::CCPoint m_b; }"), "win");
    assert_eq!(model.property("Level", "m_b")["offset"], 8);
}

/// On Android the game has the containers that GCC's library had before C++11.
#[test]
fn symbols_hold_containers_and_selectors_as_the_compiler_spells_them() {
    let members = "void a(gd::string, gd::vector<gd::string> const&, gd::map<int, gd::string>&);
        void b(gd::set<int>&, gd::unordered_map<int, std::pair<double, double>>&, gd::unordered_set<int>&);
        void c(cocos2d::SEL_MenuHandler, cocos2d::CCNode*, cocos2d::SEL_MenuHandler, cocos2d::ccColor3B, cocos2d::CCNode*);";
    let broma =
        format!("{OBJECT}[[link(android)]] class Level : cocos2d::CCObject {{ {members} }}");
    let sandbox = project(PRESET, &broma);
    let model = model_on(&sandbox, "android64");

    let headers = ["map", "set", "string", "unordered_map", "unordered_set", "vector"];
    let source = headers.map(|it| format!("#include <{it}>\n")).concat()
        + "namespace gd = std;
        namespace cocos2d {
            struct CCObject {}; struct CCNode; typedef struct _ccColor3B {} ccColor3B;
            using SEL_MenuHandler = void (CCObject::*)(CCObject*);
        }"
        + &format!("struct Level {{ {members} }};")
        + &members.replace("void ", "void Level::").replace(';', " {}");
    sandbox.write("../level.cpp", source);
    let mut clang = sandbox.command(CLANG);
    let run = clang.args(["-D_GLIBCXX_USE_CXX11_ABI=0", "-S", "-o-", "../level.cpp"]).run();
    assert_eq!(methods(&model, "Level").len(), 3);
    for method in methods(&model, "Level") {
        let symbol = list(&method["symbols"])[0].as_str().unwrap();
        assert!(run.success().stdout.contains(&format!("\n{symbol}:")), "{symbol}");
    }
}
