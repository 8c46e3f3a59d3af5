//! The binder on the oldest Luau that it supports.

use mirrorc_tests::{CLANG, Runnable, luau::OLDEST, luau_cases};

#[test]
fn scripts_run_on_the_oldest_luau() {
    let (sandbox, _) = luau_cases::generated();
    let objects = luau_cases::compile(&sandbox, &OLDEST);
    // Its API does not grow the stack by itself, and with assertions it checks each push.
    let luau = OLDEST.objects(CLANG, &["-fsanitize=address", "-DLUAU_ENABLE_ASSERT"], false);
    let run = sandbox.command(luau_cases::link(&sandbox, &objects, &luau, "oldest")).run();
    assert_eq!(run.success().stdout, luau_cases::PASSED);
}
