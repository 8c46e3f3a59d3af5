//! The loader with DLLs, under Wine.

use mirrorc_tests::MINGW;
use mirrorc_tests::cmake::BUILD;
use mirrorc_tests::game::{CHECKS, crash_offset, passed, with_own_engine};

#[test]
fn a_dll_reloads_with_its_state_or_is_refused() {
    let options = [
        "-DCMAKE_SYSTEM_NAME=Windows".to_owned(),
        format!("-DCMAKE_CXX_COMPILER={MINGW}"),
        format!("-DCMAKE_C_COMPILER={}", MINGW.replace("g++", "gcc")),
    ];
    let build = with_own_engine(&options, ".dll");
    let check = |name| build.0.wine(&format!("{BUILD}/Host.exe"), &[BUILD, name]);
    for name in CHECKS.into_iter().chain(["reloads", "pdb"]) {
        passed(&check(name));
    }
    assert_eq!(check("nothing").success().stdout, "unloaded\n");
    assert_eq!(check("crash").exits(9).stdout, "the earlier handler ran\n");
    crash_offset(&build, "access violation");
}
