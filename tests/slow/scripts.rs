//! Long random scripts in both languages, under AddressSanitizer.

use mirrorc_tests::scripts::Hosts;

#[test]
fn a_hundred_thousand_steps_give_no_fault_and_no_leak() {
    let hosts = Hosts::build();
    for seed in 2..5 {
        hosts.check_random_script(seed, 100_000);
    }
}
