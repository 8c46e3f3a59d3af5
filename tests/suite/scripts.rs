//! What holds for scripts in both languages, under AddressSanitizer.

use mirrorc_tests::scripts::Hosts;

#[test]
fn both_languages_follow_the_rules_and_survive_random_scripts() {
    let hosts = Hosts::build();
    hosts.check_rules();
    hosts.check_random_script(1, 5_000);
}
