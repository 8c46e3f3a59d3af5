//! Layouts in the model, against a separate parse through the `clang` crate.

use camino::Utf8Path;
use mirrorc_bench::{input::Input, reading, synthetic};
use mirrorc_tests::Sandbox;

fn input(sandbox: &Sandbox) -> Input {
    Input::load(&sandbox.path("mirrorc.toml"), &[]).unwrap()
}

/// Gives how many properties it compared.
fn compare(sandbox: &Sandbox) -> usize {
    let model = sandbox.model();
    let count = reading::read(&input(sandbox), |unit, _| {
        assert_eq!(unit.get_diagnostics().first().map(ToString::to_string), None);
        let second = reading::types(unit);
        let mut count = 0;
        for name in model.type_names() {
            let (first, second) = (model.ty(name), second[name]);
            assert_eq!(first["size"], second.get_sizeof().unwrap(), "size of {name}");
            assert_eq!(first["align"], second.get_alignof().unwrap(), "alignment of {name}");
            for member in model.names(name, "properties") {
                let property = model.property(name, member);
                let first_bit = property["first_bit"].as_u64().unwrap_or(0);
                let bits = property["offset"].as_u64().unwrap() * 8 + first_bit;
                assert_eq!(bits, second.get_offsetof(member).unwrap() as u64, "{name}::{member}");
                count += 1;
            }
        }
        count
    });
    count.unwrap()
}

fn property_markers(sandbox: &Sandbox) -> usize {
    let count = |header: &Utf8Path| sandbox.read(header.as_str()).matches("PROPERTY(").count();
    input(sandbox).marked.iter().map(|header| count(header)).sum()
}

/// The offsets in a long record are derived from one another.
fn wide_records() -> Sandbox {
    let plain = ["char", "double", "int16_t", "FOdd", "FAligned", "FEmpty", "Loose"];
    let odd =
        ["int& R@;", "int B@ : 3;", "alignas(8) char C@;", "[[no_unique_address]] FEmpty E@;"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut member = |index: usize| match rng.usize(..80) {
        rare @ ..4 => odd[rare].replace('@', &index.to_string()),
        other => format!("{} U{index}; PROPERTY() char M{index};\n", plain[other % plain.len()]),
    };
    let mut text =
        "struct FOdd { char A[3]; }; struct alignas(32) FAligned {}; struct FEmpty {};\n\
                    typedef double Loose __attribute__((aligned(2)));\n"
            .to_owned();
    for (name, pack) in [("FWide : FEmpty", ""), ("FPacked", "2")] {
        let members: String = (0..300).map(&mut member).collect();
        text += &format!(
            "#pragma pack({pack})\nREFLECT() struct {name} {{ GENERATED_BODY()\n{members} }};\n"
        );
    }
    let sandbox = Sandbox::new();
    sandbox.header("src/Wide.h", &(text + "#pragma pack()"));
    sandbox
}

// One test, since the `clang` crate allows one instance in a process.
#[test]
fn a_second_reading_agrees_on_every_layout_and_refuses_a_broken_parse() {
    let engine = Sandbox::empty();
    let shape = synthetic::Shape::Engine;
    synthetic::Synthetic { shape, size: 30, modules: 3, seed: 7 }.write(engine.root()).unwrap();
    for sandbox in [Sandbox::copy_of("tests/fixtures/engine"), engine, wide_records()] {
        assert_eq!(compare(&sandbox), property_markers(&sandbox));
    }

    let broken = Sandbox::new();
    broken.header("src/A.h", "#include \"Missing.h\"\nREFLECT() enum class E { A };");
    let error = reading::read(&input(&broken), |_, _| ()).unwrap_err().to_string();
    assert!(error.contains("'Missing.h' file not found"), "{error}");
}
