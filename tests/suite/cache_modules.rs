//! What the units of several modules share, and what each leaves out of its dependencies.

use crate::cache::{Timeline, assert_output_is_that_of_a_clean_build, explanation};
use mirrorc_tests::{Runnable, Sandbox};

const LIBRARY: &str = "#pragma once
#include <lane.h>
#define LIB_HAS(what) LIB_HAS_##what
#define LIB_IS(what) LIB_IS##what##Y
#define LIB_NAMED <named.h>
#include LIB_NAMED
#if defined(LIB_WIDE) || LIB_HAS(ROOM) || LIB_IS(ROOM) || __has_include(<probed.h>)
using Real = double;
#else
using Real = Lane;
#endif";

/// `Core`, and three modules on it with a unit each. `Net` has the further `settings`.
fn engine(others: &str, settings: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    let mut project =
        "[[module]]\nname = \"Core\"\npath = \"core\"\ninclude_dirs = [\"vendor\"]\n".to_owned();
    for name in ["Ai", "Ui", "Net"] {
        let defines = if name == "Net" { settings } else { others };
        project += &format!(
            "[[module]]\nname = \"{name}\"\npath = \"{name}\"\ndepends = [\"Core\"]\n\
             defines = [\"IN_{name}\", {defines}]\n"
        );
        let members =
            format!("PROPERTY() Real Size;\n#ifdef IN_{name}\nPROPERTY() Named Own;\n#endif\n");
        let members = members + "#ifdef OTHERS\nPROPERTY() int Others;\n#endif\n";
        sandbox.header(
            &format!("{name}/{name}.h"),
            &format!(
                "#include \"Seed.h\"\nREFLECT() struct F{name} {{ GENERATED_BODY() {members} }};"
            ),
        );
    }
    sandbox.write("mirrorc.toml", project).write("vendor/lib.h", LIBRARY);
    sandbox
        .write("vendor/lane.h", "using Lane = float;")
        .write("vendor/named.h", "using Named = float;");
    sandbox.header("core/Seed.h", "#include <lib.h>\nREFLECT() enum class ESeed { One };");
    sandbox
}

/// On one core, where no unit goes ahead without the shared front. One that has the very flags of
/// that front does not count, since it is that unit's own checkpoint.
fn units_on_the_shared_front(sandbox: &Sandbox) -> usize {
    let mut command = sandbox.mirrorc(&["generate", "--trace", Timeline::FILE]);
    command.env("RAYON_NUM_THREADS", "1").run().success();
    assert_output_is_that_of_a_clean_build(sandbox);
    Timeline::read(sandbox).count("on the shared front")
}

#[test]
fn units_share_the_external_headers_and_keep_their_own_definitions() {
    let sandbox = engine("\"OTHERS\"", "");
    sandbox.edit("mirrorc.toml", "include_dirs", "defines = [\"OTHERS\"]\ninclude_dirs");
    sandbox.edit("mirrorc.toml", "\"IN_Net\", ]", "\"IN_Net\", \"OTHERS=2\"]");
    assert_eq!(units_on_the_shared_front(&sandbox), 3);
    assert_eq!(sandbox.model().names("FNet", "properties"), ["Size", "Own", "Others"]);

    sandbox.edit("Net/Net.h", "Size", "Length").edit("vendor/lane.h", "float", "double");
    assert_eq!(units_on_the_shared_front(&sandbox), 3);
    assert_eq!(sandbox.model().property("FNet", "Length")["type"]["kind"], "f64");
}

#[test]
fn a_definition_that_most_units_have_does_not_reach_the_others() {
    let sandbox = engine("\"OTHERS\"", "");
    let text = sandbox.read("mirrorc.toml");
    let more =
        "[[module]]\nname = \"Fx\"\npath = \"Fx\"\ndepends = [\"Core\"]\ndefines = [\"OTHERS\"]\n";
    sandbox
        .write("mirrorc.toml", text + more)
        .header("Fx/Fx.h", "REFLECT() enum class EFx { One };");
    assert_eq!(units_on_the_shared_front(&sandbox), 5);
    assert_eq!(sandbox.model().names("FAi", "properties"), ["Size", "Own", "Others"]);
    assert_eq!(sandbox.model().names("FNet", "properties"), ["Size", "Own"]);
}

#[test]
fn a_unit_whose_flags_a_library_can_tell_parses_it_for_itself() {
    for (definition, path, text, property) in [
        ("\"LIB_WIDE\"", "Net/notes.txt", "", "Size"),
        ("\"LIB_HAS_ROOM\"", "Net/notes.txt", "", "Size"),
        ("\"LIB_ISROOMY\"", "Net/notes.txt", "", "Size"),
        ("", "first/lane.h", "using Lane = double;", "Size"),
        ("", "first/probed.h", "", "Size"),
        ("", "first/named.h", "using Named = double;", "Own"),
    ] {
        let sandbox = engine("", definition);
        sandbox.write(path, text).write("first/notes.txt", "");
        sandbox.edit(
            "mirrorc.toml",
            "path = \"Net\"",
            "path = \"Net\"\ninclude_dirs = [\"first\"]",
        );
        assert_eq!(units_on_the_shared_front(&sandbox), 2, "{definition} {path}");
        let model = sandbox.model();
        let kinds = ["FNet", "FAi"].map(|ty| model.property(ty, property)["type"]["kind"].clone());
        assert_eq!(kinds, ["f64", "f32"], "{definition} {path}");
    }
}

#[test]
fn a_unit_holds_only_those_headers_of_a_dependency_that_it_includes_unless_it_needs_more() {
    let sandbox = engine("", "");
    let holder = "#include <memory>\n#include <vector>\nstruct FOwner;
        REFLECT() struct FHolder { GENERATED_BODY() std::vector<FOwner> All; };";
    sandbox
        .header("core/Holder.h", holder)
        .header("core/Apart.h", "REFLECT() enum class EApart { One };");
    sandbox.header(
        "core/Owner.h",
        "REFLECT() struct FOwner { GENERATED_BODY() std::vector<std::unique_ptr<int>> All; };",
    );
    sandbox.edit("Net/Net.h", "PROPERTY() Real Size;", "PROPERTY() FHolder Held;");
    assert_eq!(sandbox.model().ty("FNet")["copyable"], false);

    sandbox.generate().success();
    let units_that_parse = |path: &str, old: &str| {
        sandbox.generate().success();
        sandbox.edit(path, old, &format!("/* A note. */ {old}"));
        explanation(&sandbox).iter().filter(|line| line.starts_with(path)).count()
    };
    // `Net` names `FHolder` without including its header, so it gets all those of `Core`.
    assert_eq!(units_that_parse("core/Apart.h", "One"), 2);
    sandbox.edit("Net/Net.h", "#include \"Seed.h\"", "#include \"Holder.h\"\n#include \"Seed.h\"");
    assert_eq!(sandbox.model().ty("FNet")["copyable"], false);
    assert_eq!(units_that_parse("core/Apart.h", "One"), 1);
    assert_eq!(units_that_parse("core/Holder.h", "All"), 2);
    sandbox.edit("core/Holder.h", "All", "Each");
    assert!(explanation(&sandbox).contains(&"core/Holder.h (for Net): it changed".to_owned()));
    assert_eq!(units_that_parse("core/Seed.h", "One"), 4);
}

#[test]
fn a_damaged_shared_front_is_not_built_on() {
    let sandbox = engine("", "");
    units_on_the_shared_front(&sandbox);
    let tree = sandbox.tree("../cache");
    for (name, bytes) in tree.files().filter(|(_, bytes)| bytes.starts_with(b"CPCH")) {
        let path = sandbox.path(&format!("../cache/{name}"));
        let time = path.metadata().unwrap().modified().unwrap();
        let at = bytes.windows(5).position(|it| it == b"Named").unwrap_or(bytes.len() / 2);
        let mut damaged = bytes.to_vec();
        damaged[at] ^= 1;
        std::fs::write(&path, damaged).unwrap();
        std::fs::File::options().append(true).open(&path).unwrap().set_modified(time).unwrap();
    }
    sandbox.edit("mirrorc.toml", "\"IN_Net\",", "\"IN_Net\", \"MORE\",");
    assert_eq!(units_on_the_shared_front(&sandbox), 1);
    assert_eq!(Timeline::read(&sandbox).count("checkpoint"), 1, "it is made again");
}
