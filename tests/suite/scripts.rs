//! What holds for scripts in both languages, under AddressSanitizer.

use mirrorc_tests::scripts::Hosts;
use mirrorc_tests::{GCC, Sandbox};

#[test]
fn both_languages_follow_the_rules_and_survive_random_scripts() {
    let hosts = Hosts::build();
    hosts.check_rules();
    hosts.check_random_script(1, 5_000);
}

#[test]
fn reflection_and_saves_reach_statics_getters_and_renamed_members() {
    let sandbox = Sandbox::copy_of("tests/fixtures/scripts");
    sandbox.edit("mirrorc.toml", r#", "luau", "csharp""#, "");
    sandbox.generate().success();
    let run = sandbox.cxx(GCC).json().flags(["-Igame"]).run(&["members.cpp"]);
    let expected = r#"{"Angle":180.0,"Label":"north","Shells":[4,5],"Range":10.0,"Parts":0}
{"Width":9} {"Gravity":9.5,"Drag":0.25}
"#;
    assert_eq!(run.success().stdout, expected);
}
