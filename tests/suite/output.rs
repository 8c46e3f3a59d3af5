//! What a run writes, leaves alone and deletes, and what it tells a build system.

use crate::cache::{independent_headers, with_vendor};
use mirrorc_tests::{Runnable, Sandbox};
use std::fs;

const GAME: &str = "intermediates/Reflection/Game";

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sandbox.tree(folder).files().map(|(name, _)| name.to_owned()).collect()
}

#[test]
fn an_edit_touches_one_header_s_files_and_one_shard() {
    let sandbox = independent_headers(50);
    sandbox.generate().success();
    let shard_of = |stem: &str| {
        let mut shards = names(&sandbox, GAME).into_iter().filter(|it| it.ends_with(".gen.cpp"));
        let include = format!("\"{stem}.generated.cpp\"");
        shards.find(|shard| sandbox.read(&format!("{GAME}/{shard}")).contains(&include)).unwrap()
    };

    let before = sandbox.tree(GAME);
    sandbox.edit("src/H07.h", " A;", " A;\nPROPERTY() float B;").generate().success();
    let after = sandbox.tree(GAME);
    assert_eq!(
        after.touched(&before),
        ["H07.fields.h", "H07.generated.cpp", "H07.generated.h", &shard_of("H07")]
    );

    sandbox.header("src/Fog.h", "REFLECT() struct FFog { GENERATED_BODY() };").generate().success();
    let own = ["Fog.fields.h", "Fog.generated.cpp", "Fog.generated.h", "Game.types.h"];
    assert_eq!(sandbox.tree(GAME).touched(&after), [&own[..], &[&shard_of("Fog")]].concat());
}

#[test]
fn output_that_is_deleted_or_edited_comes_back() {
    let sandbox = independent_headers(2);
    sandbox.generate().success();
    let written = sandbox.tree("intermediates");
    for (name, bytes) in written.files().filter(|(name, _)| *name != ".mirrorc-lock") {
        let path = format!("intermediates/{name}");
        match bytes.len() % 2 {
            0 => sandbox.remove(&path),
            _ => sandbox.write(&path, vec![b' '; bytes.len()]),
        };
        sandbox.generate().success();
        assert_eq!(sandbox.tree("intermediates").changed(&written), [""; 0], "{name}");
    }
}

#[test]
fn the_sweep_deletes_only_what_mirrorc_wrote() {
    let sandbox = independent_headers(2);
    sandbox.generate().success();
    let copy = sandbox.read(&format!("{GAME}/H00.generated.h"));
    sandbox.write(&format!("{GAME}/Copy.generated.h"), copy);
    sandbox.write(&format!("{GAME}/H00.fields.h"), "// Taken over by hand.\n");
    sandbox.write(&format!("{GAME}/notes.txt"), "");

    sandbox.remove("src/H00.h").generate().success();
    let left = names(&sandbox, GAME).into_iter().filter(|name| name.starts_with("H00"));
    assert_eq!(left.collect::<Vec<_>>(), ["H00.fields.h"]);
    sandbox.edit("mirrorc.toml", "Game", "Play").generate().success();
    assert_eq!(names(&sandbox, GAME), ["Copy.generated.h", "H00.fields.h", "notes.txt"]);
    sandbox.edit("mirrorc.toml", "Play", "Rest").generate().success();
    assert!(!sandbox.path("intermediates/Reflection/Play").exists());
}

#[test]
fn a_foreign_file_in_the_way_stops_the_run_before_it_writes() {
    let sandbox = independent_headers(1);
    sandbox.generate().success();
    sandbox.header("src/Fog.h", "REFLECT() struct FFog { GENERATED_BODY() };").remove("src/H00.h");
    sandbox.write(&format!("{GAME}/Fog.generated.h"), "// Another tool's.\n");
    sandbox.write(&format!("{GAME}/Fog.generated.cpp/inside"), "");
    let before = sandbox.tree("intermediates");
    let diagnostics = sandbox.generate().exits(1).diagnostics();
    let found: Vec<_> =
        diagnostics.iter().map(|it| (&*it.code, it.message.split('`').nth(1))).collect();
    assert_eq!(
        found,
        [("LRT3016", Some("Fog.generated.cpp")), ("LRT3016", Some("Fog.generated.h"))]
    );
    assert_eq!(sandbox.tree("intermediates").touched(&before), [""; 0]);
}

#[test]
fn after_an_error_the_output_and_the_stamp_are_untouched() {
    let sandbox = independent_headers(3);
    let generate = || sandbox.mirrorc(&["generate", "--stamp", "intermediates/new/stamp"]).run();
    generate().success();
    let before = sandbox.tree("intermediates");
    sandbox.remove("src/H00.h").edit("src/H01.h", " A;", " B;").edit("src/H02.h", "int16_t", "FNo");
    let (first, second) = (generate(), generate());
    assert!(first.exits(1).stderr.contains("FNo"));
    assert_eq!(second.exits(1).stderr, first.stderr);
    assert_eq!(sandbox.tree("intermediates").touched(&before), [""; 0]);
}

#[test]
fn the_same_sources_in_two_folders_give_the_same_bytes() {
    let sandbox = Sandbox::empty();
    let outputs = ["one", "deeper/and other"].map(|folder| {
        sandbox
            .copy("tests/fixtures/engine", folder)
            .mirrorc(&["generate", folder])
            .run()
            .success();
        sandbox.tree(&format!("{folder}/intermediates"))
    });
    assert_eq!(outputs[0].changed(&outputs[1]), ["mirrorc.d"]);
}

#[cfg(unix)]
#[test]
fn make_runs_mirrorc_when_the_depfile_says_so() {
    const ROCK: &str = "src/素材 (old)/3d-café/Rock.h";
    const ODD: &str = "src/a#b$c:d/Odd.h";
    let sandbox = with_vendor();
    sandbox.header(ROCK, "#include <lib.h>\nREFLECT() struct FRock { GENERATED_BODY() };");
    sandbox.write(ODD, "").write("vendor/lib.h", "").write(
        "Makefile",
        "$(CURDIR)/stamp:\n\t@\"$(MIRRORC)\" generate --stamp stamp\n-include intermediates/mirrorc.d\n",
    );
    let runs = || {
        // Make compares times, which a file system keeps only to a few milliseconds.
        let settle = || std::thread::sleep(std::time::Duration::from_millis(20));
        settle();
        let run = sandbox.command("make").env("MIRRORC", mirrorc_tests::executable()).run();
        settle();
        run.success().stdout.contains("mirrorc: ")
    };
    assert!(runs() && !runs());
    let depfile = sandbox.read("intermediates/mirrorc.d");
    assert!(depfile.contains("/src/素材\\ (old)/3d-café/Rock.h \\\n"), "{depfile}");

    let changes: [&dyn Fn(); 7] = [
        &|| _ = sandbox.edit(ROCK, "FRock", "FStone"),
        &|| _ = sandbox.write(ODD, "// Edited."),
        &|| _ = sandbox.write("vendor/lib.h", "// Edited."),
        &|| _ = sandbox.edit("mirrorc.toml", "path =", "shards = 2\npath ="),
        &|| _ = sandbox.write("src/素材 (old)/New.h", ""),
        &|| _ = sandbox.remove(&format!("{GAME}/Rock.generated.h")),
        &|| fs::remove_dir_all(sandbox.path(ODD).parent().unwrap()).unwrap(),
    ];
    for (index, change) in changes.iter().enumerate() {
        change();
        assert!(runs(), "change {index} is missed");
        assert!(!runs(), "change {index} does not settle");
    }
}
