//! Holds a model against a compiler that reads each header alone, as a source file would include
//! it. That shares nothing with mirrorc's unit: no other header, no hoisted include, no checkpoint.

use mirrorc_tests::{CLANG, Model, Runnable, Sandbox};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Write;

/// The markers expand to nothing, and the generated headers are empty.
const MARKERS: &str = "#define REFLECT(...)\n#define PROPERTY(...)\n#define FUNCTION(...)\n\
    #define GENERATED_BODY()\n";

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A `static_assert` for each number that the model has of a type.
fn assertions(ty: &Value, source: &mut String) {
    let cpp = text(&ty["cpp"]);
    let mut assert = |fact: String, value: &Value| {
        writeln!(source, "static_assert({fact} == {value});").unwrap();
    };
    assert(format!("sizeof({cpp})"), &ty["size"]);
    assert(format!("alignof({cpp})"), &ty["align"]);
    for property in list(&ty["properties"]) {
        let name = text(&property["name"]);
        assert(format!("__builtin_offsetof({cpp}, {name})"), &property["offset"]);
        // The kind of a number ends in its width, as `i16` does.
        if let Ok(bits) = text(&property["type"]["kind"])[1..].parse::<u32>() {
            assert(format!("sizeof({cpp}::{name})"), &(bits / 8).into());
        }
    }
    for enumerator in list(&ty["enumerators"]) {
        assert(format!("int({cpp}::{})", text(&enumerator["name"])), &enumerator["value"]);
    }
}

/// Each fact of the model that the compiler denies. `arguments` gives those of a module.
pub fn denials(
    sandbox: &Sandbox,
    model: &Model,
    arguments: impl Fn(&str) -> Vec<String>,
) -> String {
    let mut modules: BTreeMap<_, BTreeMap<_, String>> = BTreeMap::new();
    for ty in list(&model.0["types"]) {
        let sources = modules.entry(text(&ty["module"])).or_default();
        assertions(ty, sources.entry(text(&ty["header"])).or_default());
    }
    sandbox.write("../oracle/mirrorc/markers.h", MARKERS);

    let mut denied = String::new();
    for (module, sources) in modules {
        let mut compiler = sandbox.command(CLANG);
        compiler.args(["-fsyntax-only", "-w", "-ferror-limit=0", "-I.", "-I../oracle"]);
        for (header, assertions) in sources {
            let stem = camino::Utf8Path::new(header).file_stem().unwrap();
            let path = format!("../oracle/{stem}.cpp");
            sandbox.write(&path, format!("#include \"./{header}\"\n{assertions}"));
            sandbox.write(&format!("../oracle/{stem}.generated.h"), "");
            compiler.arg(path);
        }
        // The headers have errors of their own, which nothing reflected depends on.
        let errors = compiler.args(arguments(module)).run().stderr;
        let is_denial =
            |line: &&str| line.starts_with("../oracle/") || line.contains("fatal error");
        denied.extend(errors.split_inclusive('\n').filter(is_denial));
    }
    denied
}

#[test]
fn the_oracle_denies_what_a_header_gets_only_from_its_neighbour() {
    let sandbox = Sandbox::new();
    sandbox.header("src/A.h", "#define CODE 400\nREFLECT() enum class EA { One };");
    let own = "#ifndef CODE\n#define CODE 100\n#endif\nREFLECT() enum class EB { Hello = CODE };";
    let denied = denials(&sandbox, &sandbox.header("src/B.h", own).model(), |_| Vec::new());
    assert!(denied.contains("B.cpp") && denied.contains("Hello"), "{denied}");
    assert!(!denied.contains("A.cpp"), "{denied}");
}
