//! `--fix`.

use crate::diagnostics::{brief, door, generate};
use mirrorc_tests::{Runnable, Sandbox};
use std::{fs, os::unix::fs::PermissionsExt};

const RIGHT: &str = "\
#pragma once
// ©
#include <mirrorc/markers.h>
#include <cstdint>
#include \"Door.generated.h\"

REFLECT() struct FDoor {
\tGENERATED_BODY()
\tPROPERTY(ReadOnly) float Angle;
};
";

const OWN: &str = "#include \"Door.generated.h\"\n";

#[test]
fn each_fix_gives_the_header_as_a_person_would_write_it() {
    let sandbox = Sandbox::new();
    let without = RIGHT.replace(OWN, "");
    for (code, wrong) in [
        ("LRT1009", RIGHT.replace("ReadOnly", "ReadOnyl")),
        ("LRT1009", RIGHT.replace("ReadOnly", "readonly")),
        ("LRT2000", without.clone()),
        ("LRT2001", without.replace("#include <cstdint>", &format!("{OWN}#include <cstdint>"))),
        ("LRT2001", without.clone() + OWN),
        ("LRT2002", RIGHT.replace("\tGENERATED_BODY()\n", "")),
        ("LRT2003", RIGHT.replace("Door.generated", "Gate.generated")),
        ("LRT3019", RIGHT.replace("#pragma once\n", "")),
    ] {
        let found = sandbox.write("src/Door.h", &wrong).generate().diagnostics();
        assert_eq!(found.iter().map(|d| (&*d.code, d.fixable)).collect::<Vec<_>>(), [(code, true)]);
        assert_eq!(sandbox.read("src/Door.h"), wrong);
        assert_eq!(generate(&sandbox, &["--fix"]).success().stderr, "");
        assert_eq!(sandbox.read("src/Door.h"), RIGHT, "{code}");
    }
}

#[test]
fn fixes_keep_the_encoding_the_line_ends_and_the_permissions() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("src/Door.h");
    let wrong = ["#pragma once\n", OWN, "\tGENERATED_BODY()\n"]
        .iter()
        .fold(RIGHT.replace("ReadOnly", "ReadOnyl"), |text, line| text.replace(line, ""));
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.chars().map(|latin| u8::try_from(latin).unwrap()).collect(),
    ];
    for save in savers {
        sandbox.write("src/Door.h", save(&wrong));
        fs::set_permissions(&path, PermissionsExt::from_mode(0o750)).unwrap();
        let run = sandbox.mirrorc(&["generate", "--fix"]).run();
        assert!(run.success().stdout.contains("4 problems fixed"), "{}", run.stdout);
        assert_eq!(fs::read(&path).unwrap(), save(RIGHT));
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o750);
    }
}

#[test]
fn a_typo_that_is_not_certain_is_left() {
    let sandbox = door();
    // Between two names; far from one; and beside the name that it would become.
    let typos = "PROPERTY(ClampMix = 1, NoSerializing, Editable, Editabel)";
    let before = sandbox.edit("src/Door.h", "PROPERTY()", typos).tree("src");
    let run = generate(&sandbox, &["--fix"]);
    assert_eq!(brief(run.success()), ["Door.h:8 warning LRT1009"; 3]);
    assert_eq!(run.diagnostics()[1].help.as_deref(), Some("did you mean `NoSerialize`?"));
    assert_eq!(sandbox.tree("src").touched(&before), [""; 0]);
}

#[test]
fn two_typos_of_one_name_do_not_become_a_duplicate() {
    let sandbox = door();
    sandbox.edit("src/Door.h", "PROPERTY()", "PROPERTY(Editabel, Ediatble)");
    generate(&sandbox, &["--fix"]).success();
}

#[test]
fn a_read_only_header_is_left_and_named() {
    let sandbox = door();
    let before = sandbox.edit("src/Door.h", "PROPERTY()", "PROPERTY(Editabel)").tree("src");
    fs::set_permissions(sandbox.path("src/Door.h"), PermissionsExt::from_mode(0o444)).unwrap();
    let run = generate(&sandbox, &["--fix"]);
    assert_eq!(brief(run.exits(2)), ["Door.h:8 warning LRT1009", "Door.h:1 error LRT9006"]);
    assert_eq!(sandbox.tree("src").touched(&before), [""; 0]);
}

#[test]
fn a_linked_header_is_fixed_where_it_lies() {
    let sandbox = Sandbox::new();
    sandbox.write("shared/Door.h", RIGHT.replace(OWN, ""));
    std::os::unix::fs::symlink("../shared/Door.h", sandbox.path("src/Door.h")).unwrap();
    generate(&sandbox, &["--fix"]).success();
    assert!(sandbox.path("src/Door.h").is_symlink());
    assert_eq!(sandbox.read("shared/Door.h"), RIGHT);
}
