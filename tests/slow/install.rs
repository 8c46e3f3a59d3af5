//! Each way to install mirrorc gives a program that works by itself. Nothing here is optimised.

use camino::Utf8PathBuf;
use mirrorc_tests::{MINGW, Runnable, Sandbox, executable, repository};
use serde_json::Value;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, process::Command};

fn target_dir() -> Utf8PathBuf {
    executable().ancestors().nth(2).unwrap().join("tmp/install")
}

/// The tests share compiled dependencies, and so the path of the program that they build.
fn take_turns() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // Cargo can take a crate of another commit, built in the same folder, for this one.
    let built = target_dir().join("debug/.fingerprint").read_dir_utf8().into_iter().flatten();
    for own in built.flatten().filter(|it| it.file_name().starts_with("mirrorc")) {
        fs::remove_dir_all(own.path()).unwrap();
    }
    turn
}

fn cargo(args: &[&str]) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(args).current_dir(repository()).env("CARGO_TARGET_DIR", target_dir());
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "0").env("CARGO_INCREMENTAL", "0");
    cargo
}

/// Moves the program away from whatever was installed with it, and follows what `init` says.
fn does_the_job(sandbox: &Sandbox, installed: &str) {
    let alone = sandbox.path("mirrorc");
    fs::rename(sandbox.path(installed), &alone).unwrap();
    sandbox.command(&alone).arg("doctor").run().success();
    let advice = sandbox.command(&alone).args(["init", "my game"]).run();
    let commands = advice.success().stdout.split_once("\n\n").unwrap().1;
    let run = sandbox.command("sh").args(["-ec", commands]).run();
    assert!(run.success().stdout.ends_with("Heal(25) -> 75\n"), "{}", run.stdout);
    assert!(sandbox.read("my game/sdk/LICENSE-MIT-0").contains("MIT No Attribution"));
}

#[test]
fn cargo_installs_the_last_commit_from_a_git_url() {
    let (sandbox, _turn) = (Sandbox::empty(), take_turns());
    let (url, root) = (format!("file://{}", repository()), sandbox.path("root"));
    let args =
        ["install", "--locked", "--debug", "--git", &url, "mirrorc", "--root", root.as_str()];
    cargo(&args).run().success();
    assert_eq!(sandbox.tree("root/bin").files().count(), 1);
    does_the_job(&sandbox, "root/bin/mirrorc");
}

#[test]
fn the_published_crates_hold_all_that_they_need() {
    let (sandbox, _turn) = (Sandbox::empty(), take_turns());
    let listed = cargo(&["metadata", "--no-deps", "--format-version=1"]).run();
    let metadata: Value = serde_json::from_str(&listed.success().stdout).unwrap();
    let all = metadata["packages"].as_array().unwrap().iter();
    let published: Vec<_> = all.filter(|package| package["publish"].is_null()).collect();
    let text = |package: &Value, key: &str| package[key].as_str().expect(key).to_owned();

    // One build of them all, below, stands in for the build of each that Cargo would verify with.
    let mut package = cargo(&["package", "--no-verify", "--allow-dirty"]);
    package
        .args(published.iter().map(|it| format!("--package={}", text(it, "name"))))
        .run()
        .success();
    let mut patches = "[patch.crates-io]\n".to_owned();
    for package in published {
        assert!(
            text(package, "license").contains("MIT") && !text(package, "description").is_empty()
        );
        let name = text(package, "name");
        let archive =
            target_dir().join(format!("package/{name}-{}.crate", text(package, "version")));
        let folder = sandbox.path("crates").join(&name);
        fs::create_dir_all(&folder).unwrap();
        let mut unpack = sandbox.command("tar");
        unpack.args(["-xmzf", archive.as_str(), "-C", folder.as_str(), "--strip-components=1"]);
        unpack.run().success();
        patches += &format!("{name} = {{ path = '{folder}' }}\n");
    }
    sandbox.write("patches.toml", patches);
    let mut build = cargo(&["build", "--config", "../../patches.toml"]);
    build.current_dir(sandbox.path("crates/mirrorc"));
    build.run().success();
    fs::copy(target_dir().join("debug/mirrorc"), sandbox.path("built")).unwrap();
    fs::remove_dir_all(sandbox.path("crates")).unwrap();
    does_the_job(&sandbox, "built");
}

#[test]
fn each_system_gets_an_archive_and_a_conda_package_and_those_work_here_and_under_wine() {
    let (sandbox, _turn) = (Sandbox::empty(), take_turns());
    let made = cargo(&["xtask", "dist", "--debug", "--all", "--conda"]).run();
    let archives: Vec<_> = made.success().stdout.lines().map(Utf8PathBuf::from).collect();
    // The first bytes of a program tell its system, and on macOS its processor.
    let programs: [(&str, &[u8]); 4] = [
        ("mirrorc", b"\x7fELF"),
        ("mirrorc.exe", b"MZ"),
        ("mirrorc", b"\xcf\xfa\xed\xfe\x07"),
        ("mirrorc", b"\xcf\xfa\xed\xfe\x0c"),
    ];
    assert_eq!(archives.len(), programs.len());
    for (archive, (name, start)) in archives.iter().zip(programs) {
        let unpack = ["-xzf", archive.as_str(), "--strip-components=1"];
        sandbox.command("tar").args(unpack).run().success();
        assert!(fs::read(sandbox.path("bin").join(name)).unwrap().starts_with(start), "{archive}");
    }
    // Rust's standard library takes its random numbers from a DLL that Wine 8 lacks.
    let random = "#include <windows.h>\n#include <ntsecapi.h>\n\
        extern \"C\" int ProcessPrng(void* to, size_t size) { return RtlGenRandom(to, size); }";
    let mut compile = sandbox.write("random.cpp", random).command(MINGW);
    compile.args(["-shared", "random.cpp", "-o", "bin/bcryptprimitives.dll"]).run().success();
    sandbox.wine("bin/mirrorc.exe", &["init", "for windows"]).success();
    assert!(sandbox.path("for windows/sdk/bin/mirrorc.exe").is_file());

    let (channel, prefix) = (archives[0].with_file_name("conda"), sandbox.path("environment"));
    let mut install = sandbox.command("micromamba");
    install.args(["create", "--yes", "--override-channels", "--prefix", prefix.as_str()]);
    install
        .args(["--channel", channel.as_str(), "--channel=conda-forge", "mirrorc"])
        .run()
        .success();
    let in_environment = |script: &str| {
        let mut shell = sandbox.command("sh");
        shell.env("PATH", format!("{prefix}/bin:/usr/bin:/bin")).env_remove("LIBCLANG_PATH");
        shell.args(["-ec", script]).run().success().stdout.clone()
    };
    let advice = in_environment("mirrorc init game");
    assert!(in_environment(advice.split_once("\n\n").unwrap().1).ends_with("Heal(25) -> 75\n"));
    let found = in_environment("game/sdk/bin/mirrorc doctor");
    assert!(found.starts_with(&format!("libclang          {prefix}/lib/")), "{found}");
}

#[test]
fn the_archive_is_an_sdk_with_the_manual_the_licences_and_completions() {
    let (sandbox, _turn) = (Sandbox::empty(), take_turns());
    let made = cargo(&["xtask", "dist", "--debug"]).run();
    let archive = made.success().stdout.trim();
    sandbox.command("tar").args(["-xzf", archive, "--strip-components=1"]).run().success();
    for file in [
        "mirrorcConfig.cmake",
        "docs/install.md",
        "manual/api/cpp/index.html",
        "completions/_mirrorc",
        "LICENSE-MIT",
    ] {
        assert!(sandbox.path(file).is_file(), "{file}");
    }
    let notices = sandbox.read("LICENSE-THIRD-PARTY");
    assert!(notices.contains("\nclang-sys v") && !notices.contains("\ninsta v"));

    let needed = sandbox.command("readelf").args(["--dynamic", "bin/mirrorc"]).run();
    let systems = ["[libc.so", "[libm.so", "[libgcc_s.so", "[ld-linux"];
    let mut needed = needed.success().stdout.lines().filter(|line| line.contains("NEEDED"));
    assert_eq!(needed.find(|line| !systems.iter().any(|it| line.contains(it))), None);
    does_the_job(&sandbox, "bin/mirrorc");
}
