//! External includes move to the front of a unit, unless that would change what they mean.

use crate::cache::{Timeline, with_vendor};
use mirrorc_tests::{GCC, Runnable, Sandbox};

const WIDE: &str =
    "#pragma once\n#ifdef WIDE_$\nusing T$ = double;\n#else\nusing T$ = char;\n#endif";
const WIRE: &str = "#pragma once\nstruct T$ { char tag; double value; };";
const CONFIG: &str = "#pragma once\n#ifdef ASK_$\n#define WIDE_$\n#endif";

/// A name, the text before a struct that holds a `T$`, and the other files. `$` is the name.
type Case = (&'static str, &'static str, &'static [(&'static str, &'static str)]);

const CASES: &[Case] = &[
    ("DefinedFirst", "#define WIDE_$\n#include <$.h>", &[("vendor/$.h", WIDE)]),
    ("DefinedLater", "#include <$.h>\n#define WIDE_$", &[("vendor/$.h", WIDE)]),
    (
        "ReadDeepInside",
        "#define WIDE_$\n#include <$.h>\n#include <$_too.h>",
        &[
            ("vendor/$.h", "#include <$_inner.h>"),
            ("vendor/$_too.h", "#include <$_inner.h>"),
            ("vendor/$_inner.h", WIDE),
        ],
    ),
    (
        "LikeAGuard",
        "#include \"Set$.h\"\n#include <$.h>",
        &[("src/Set$.h", "#ifndef WIDE_$\n#define WIDE_$ 1\n#endif"), ("vendor/$.h", WIDE)],
    ),
    (
        "Configured",
        "#define ASK_$\n#include <$_config.h>\n#include <$.h>",
        &[("vendor/$_config.h", CONFIG), ("vendor/$.h", WIDE)],
    ),
    (
        "ConfiguredPerhaps",
        "#define ASK_$\n#ifdef ASK_$\n#include <$_config.h>\n#endif\n#include <$.h>",
        &[("vendor/$_config.h", CONFIG), ("vendor/$.h", WIDE)],
    ),
    (
        "ChosenByConfiguration",
        "#define ASK_$\n#include <$_config.h>\n#ifndef WIDE_$\n#include <$.h>\n#endif\nstruct T$ { int a[N$]; };",
        &[
            (
                "vendor/$_config.h",
                "#pragma once\n#ifdef ASK_$\n#define WIDE_$\n#endif\n#ifndef N$\n#define N$ 2\n#endif",
            ),
            ("vendor/$.h", "#define N$ 3"),
        ],
    ),
    (
        "TestedFirst",
        "#ifdef HAS_$\nusing T$ = double;\n#else\nusing T$ = char;\n#endif\n#include <$.h>",
        &[("vendor/$.h", "#pragma once\n#define HAS_$")],
    ),
    (
        "PackedByOperator",
        "_Pragma(\"pack(push, 1)\")\n#include <$.h>\n_Pragma(\"pack(pop)\")",
        &[("vendor/$.h", WIRE)],
    ),
    (
        "PackedByMacro",
        "#define DO_$(it) _Pragma(#it)\n#define BEGIN_$ DO_$(pack(push, 1))\nBEGIN_$\n#include <$.h>\nDO_$(pack(pop))",
        &[("vendor/$.h", WIRE)],
    ),
    (
        "PackedByAnotherHeadersMacro",
        "#include \"Wire.h\"\nBEGIN_WIRE\n#include <$.h>\nEND_WIRE",
        &[
            ("src/Wire.h", "#pragma once\n#include <wire.h>"),
            (
                "vendor/wire.h",
                "#define BEGIN_WIRE _Pragma(\"pack(push, 1)\")\n#define END_WIRE _Pragma(\"pack(pop)\")",
            ),
            ("vendor/$.h", WIRE),
        ],
    ),
    (
        "NeedsADeclaration",
        "struct Own$ { double parts[3]; };\n#include <$.h>",
        &[("vendor/$.h", "#pragma once\nstruct T$ { Own$ own; };")],
    ),
    (
        "IncludesTheProject",
        "#define WIDE_$\n#include <$.h>",
        &[("vendor/$.h", "#include \"User$.h\""), ("src/User$.h", WIDE)],
    ),
    (
        "Packed",
        "#pragma pack(push, 1)\n#include <$.h>\n#pragma pack(pop)\n#include <$.h>",
        &[("vendor/$.h", WIRE)],
    ),
    (
        "PackedByOwn",
        "#include \"Push.h\"\n#include <$.h>\n#include \"Pop.h\"",
        &[
            ("src/Push.h", "#pragma pack(push, 2)"),
            ("src/Pop.h", "#pragma pack(pop)"),
            ("vendor/$.h", WIRE),
        ],
    ),
    (
        "PackedByExternal",
        "#include <push.h>\n#include <pop.h>\n#include <push.h>\n#include <$.h>\n#include <pop.h>",
        &[
            ("vendor/push.h", "#pragma pack(push, 4)"),
            ("vendor/pop.h", "#pragma pack(pop)"),
            ("vendor/$.h", WIRE),
        ],
    ),
    (
        "Conditional",
        "#if defined(NOWHERE)\n#include <absent.h>\n#elif __cplusplus > 1\n#include <$.h>\n#else\n#include <$_not.h>\n#endif",
        &[("vendor/$.h", WIRE), ("vendor/$_not.h", "#error not this one")],
    ),
    (
        "InANamespace",
        "namespace in {\n#include <$.h>\n}\n#include <$.h>\nusing in::T$;",
        &[("vendor/$.h", WIRE)],
    ),
    ("Unguarded", "#include <$.h>", &[("vendor/$.h", "struct T$ { short parts[5]; };")]),
    (
        "Listed",
        "#define ITEM(name) int name;\nstruct T$ {\n#include <$.h>\n};\n#undef ITEM",
        &[("vendor/$.h", "ITEM(a) ITEM(b) ITEM(c)")],
    ),
    (
        "Wrapped",
        "#include \"$.h\"",
        &[("early/$.h", "#pragma once\n#define WIDE_$\n#include_next <$.h>"), ("vendor/$.h", WIDE)],
    ),
];

fn write(sandbox: &Sandbox, &(name, before, files): &Case) {
    for (path, text) in files {
        sandbox.write(&path.replace('$', name), text.replace('$', name) + "\n");
    }
    let text = format!(
        "#pragma once\n#include <mirrorc/markers.h>\n{before}\n#include \"F$.generated.h\"
         REFLECT() struct F$ {{ GENERATED_BODY() T$ Held; }};\n"
    );
    sandbox.write(&format!("src/F{name}.h"), text.replace('$', name));
}

/// Each case has a project of its own, since an include that stays behind keeps others there.
#[test]
fn a_type_has_the_size_that_the_compiler_gives_it_however_its_header_is_included() {
    let wrong = CASES.iter().filter_map(|case @ (name, ..)| {
        let sandbox = with_vendor();
        write(&sandbox, case);
        let run = sandbox.generate();
        if run.status != Some(0) || !run.stderr.is_empty() {
            return Some(format!("{name}: {}", run.stderr));
        }
        let size = &sandbox.model().ty(&format!("F{name}"))["size"].clone();
        let check = format!("#include \"F{name}.h\"\nstatic_assert(sizeof(F{name}) == {size});");
        let mut compiler = sandbox.write("check.cpp", check).cxx(GCC).command();
        let run = compiler.args(["-fsyntax-only", "check.cpp"]).run();
        (run.status != Some(0)).then(|| format!("{name}: {}", run.stderr))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn includes_that_stay_behind_are_remembered_and_leave_the_checkpoints_in_use() {
    let sandbox = with_vendor();
    write(&sandbox, &CASES[0]);
    sandbox.generate().success();
    sandbox.edit("src/FDefinedFirst.h", "Held;", "Held, More;");
    assert_eq!(Timeline::of_generate(&sandbox).parses, [1]);
    assert_eq!(sandbox.model().ty("FDefinedFirst")["size"], 16);
    sandbox.edit("src/FDefinedFirst.h", "#define", "// #define");
    assert_eq!(sandbox.model().ty("FDefinedFirst")["size"], 2);
}
