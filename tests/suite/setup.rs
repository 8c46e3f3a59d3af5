//! `mirrorc doctor`, `mirrorc sdk` and `mirrorc completions`.

use mirrorc_tests::{CLANG, GCC, Runnable, Sandbox};

#[test]
fn doctor_names_what_the_compilers_themselves_use() {
    let sandbox = Sandbox::empty();
    let asked = |compiler, flag| {
        sandbox.command(compiler).arg(flag).run().success().stdout.trim().to_owned()
    };
    let doctor = |flags: &[&str]| {
        sandbox
            .mirrorc(&["doctor", "--"])
            .args(flags)
            .env("LIBCLANG_PATH", "/usr/lib/llvm-19/lib")
            .run()
    };
    let said = doctor(&[]).success().stdout.clone();
    for fact in [
        format!("({})", asked(CLANG, "-dumpversion")),
        format!("{}/include", asked(CLANG, "-print-resource-dir")),
        format!("(libstdc++ {})", asked(GCC, "-dumpversion")),
    ] {
        assert!(said.contains(&fact), "no `{fact}` in\n{said}");
    }
    assert!(doctor(&["-stdlib=libc++"]).success().stdout.contains("(libc++ 19"));

    for (flag, cause) in [
        ("-std=c++14", "needs C++17 or later"),
        ("--sysroot=nowhere", "nowhere` does not exist"),
        ("-std=c++71", "refuses the flag `-std=c++71`"),
    ] {
        let run = doctor(&["-mavx", flag]);
        assert!(run.exits(2).stderr.contains(cause), "{}", run.stderr);
    }
    let failed = doctor(&["cl", "/std:c++20"]);
    let said = &failed.exits(2).stderr;
    assert!(said.contains("'string' file not found") && said.contains("windows-msvc"), "{said}");
}

#[test]
fn the_sdk_replaces_no_script_that_has_the_name_of_the_tool() {
    let sandbox = Sandbox::empty();
    let run = sandbox.write("bin/mirrorc", "#!/bin/sh").mirrorc(&["sdk", "."]).run();
    assert!(run.exits(1).stderr.contains("LRT3016"), "{}", run.stderr);
    assert_eq!(Vec::from_iter(sandbox.tree(".").files()), [("bin/mirrorc", &b"#!/bin/sh"[..])]);
}

#[test]
fn bash_completes_commands_and_options() {
    let sandbox = Sandbox::empty();
    sandbox.write("script", &sandbox.mirrorc(&["completions", "bash"]).run().success().stdout);
    let script = r#"source ./script
        complete_last() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _mirrorc "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"; }
        complete_last mirrorc doc
        complete_last mirrorc generate --no-c
        complete_last mirrorc generate --profile s"#;
    assert_eq!(
        sandbox.command("bash").args(["-c", script]).run().success().stdout,
        "doctor\n--no-cache\nshipping\n"
    );
}
