//! Seeded fuzzing of the scanner and of the parser of specifiers, alone and inside whole runs.

use crate::{CLANG, Runnable, Sandbox, Tree, repository};
use fastrand::Rng;
use mirrorc_scan::{ExternalScan, Lexer, Scan, TokenKind, doc_comment, doc_text};
use std::panic::catch_unwind;

/// Fragments that mean something to one of the parsers.
#[rustfmt::skip]
const PIECES: &[&[u8]] = &[
    b"REFLECT(", b"PROPERTY(", b"FUNCTION()", b"GENERATED_BODY()", b"SCRIPT_EXPORT(Class=", b"(", b")",
    b"{", b"}", b"[[", b"]", b"<", b">", b";", b",", b"=", b":", b"::", b"\"", b"'", b"R\"(", b"u8R\"x(",
    b"/*", b"*/", b"/**", b"///<", b"//", b"@param ", b"\\", b"\\\n", b"\\x", b"\\u", b"\\7", b"\n", b"\r",
    b"\n#", b"\n#if ", b"\n#else\n", b"\n#endif\n", b"\n#define ", b"\n#include ", b"\n#pragma pack(",
    b"##", b"__has_include(", b"template <", b"namespace ", b"struct ", b"enum ", b"using ", b"typedef ",
    b"operator", b"friend ", b"virtual ", b"union {", b"extern \"C\" ", b"const ", b"*", b"&", b"~", b"1'", b"0x",
    b"1e+", b"Getter", b"ClampMin=", b"\xc2\xa0", b"\xc3\xa9", b"\xef\xbb\xbf", b"\xe2", b"\xff", b"\0",
];

fn mutate(text: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..=text.len());
    let end = text.len().min(at + rng.usize(..24));
    match rng.u8(..8) {
        0 | 1 => _ = text.drain(at..end),
        2 => {
            let (copy, to) = (text[at..end].to_vec(), rng.usize(..=text.len()));
            text.splice(to..to, copy);
        }
        3 => text.insert(at, rng.u8(..)),
        _ => _ = text.splice(at..at, rng.choice(PIECES).unwrap().iter().copied()),
    }
}

/// Asserts that nothing panics, and that every range is inside the text.
fn read_in_every_way(text: &[u8]) {
    let scan = Scan::new(text);
    _ = (scan.is_guarded(), scan.unguarded_directives());
    let macros = [&b"const"[..], b"PROPERTY"].into_iter().map(Box::from).collect();
    _ = ExternalScan::new(text, &macros);
    scan.directives.iter().for_each(|directive| assert_eq!(text[directive.range.clone()][0], b'#'));
    let comments = Lexer::new(text).filter(|token| token.kind == TokenKind::Comment);
    doc_text(comments.map(|token| token.text(text)).filter(|it| doc_comment(it).is_some()));

    let markers = scan.markers.iter().chain(&scan.markers_in_macros);
    for arguments in markers.map(|marker| &text[marker.arguments.clone()]).chain([text]) {
        match mirrorc_specifiers::parse(arguments) {
            Err((range, _)) => assert!(arguments.get(range).is_some()),
            Ok(specifiers) => specifiers.into_iter().for_each(|it| {
                assert!(arguments[it.range].starts_with(&arguments[it.name_range]));
                let number = it.value.as_deref().and_then(mirrorc_specifiers::to_decimal);
                assert!(number.is_none_or(|number| number.parse::<f64>().is_ok()));
            }),
        }
    }
}

/// Mutates parts of the repository's own headers.
pub fn parsers(seed: u64, count: usize) {
    let tree = Tree::of(&repository().join("tests/fixtures/runtime"));
    let corpus: Vec<_> = tree.files().filter(|(name, _)| name.ends_with(".h")).collect();
    let mut rng = Rng::with_seed(seed);
    for _ in 0..count {
        let (_, source) = corpus[rng.usize(..corpus.len())];
        let start = rng.usize(..source.len());
        let length = rng.choice([0, 40, 400]).unwrap();
        let mut text = source[start..source.len().min(start + length)].to_vec();
        (0..rng.u8(1..12)).for_each(|_| mutate(&mut text, &mut rng));
        assert!(catch_unwind(|| read_in_every_way(&text)).is_ok(), "{}", text.escape_ascii());
    }
}

/// Well-formed tokens that can hide a marker, or seem to. `@` is where a marker goes.
#[rustfmt::skip]
const HIDING_PLACES: &[&str] = &[
    "@", "@", "x@", "1'000", "0x1'Fp+2", "1.e-3_km", "'\"'", "'\\''", "u8'a'", "L\"@\"", "\"\\\"@\\\\\"",
    "\"a\\\n@\"", "R\"(\"@)\"", "uR\"x()\"\n@)x\"", "R\"(\\\n)\"", "FOOR\"(@\"", "/* @ */", "/*/ @ **/",
    "/* \" */", "// @ \"\n", "// \\\n@\n", "// \\ \r\n@\n", "//\r", "\\\n", "\n#pragma x /*\n@ */\n",
    "\n#undef X // '\n", "\n/**/ # /**/ undef X\n", "\u{a0}", "é", "$", "a/b", "\n", "\r\n", "\t",
];

/// Asserts that the scanner finds exactly the markers that the real preprocessor expands.
pub fn scanner_against_clang(seed: u64, count: usize) {
    let mut rng = Rng::with_seed(seed);
    let places = (0..count).map(|index| {
        let marker = rng.choice(["PROPERTY(#)", "PROPERTY (#)", "PROPERTY\t(#)"]).unwrap();
        let marker = marker.replace('#', &index.to_string());
        rng.choice(HIDING_PLACES).unwrap().replace('@', &marker) + " "
    });
    let text: String = places.collect();
    let sandbox = Sandbox::empty();
    let mut clang = sandbox.write("soup.h", &text).command(CLANG);
    let run =
        clang.args(["-xc++", "-std=c++20", "-w", "-E", "-DPROPERTY(n)=<<n>>", "soup.h"]).run();
    let expanded =
        run.success().stdout.split("<<").skip(1).map(|it| it.split('>').next().unwrap().trim());
    let scan = Scan::new(text.as_bytes());
    let found: Vec<_> = scan.markers.iter().map(|marker| &text[marker.arguments.clone()]).collect();
    assert!(found.len() > count / 40);
    assert_eq!(found, expanded.collect::<Vec<_>>(), "seed {seed}");
}

/// Asserts that the parser of specifiers returns a string unchanged, however its literal spells it.
pub fn strings_round_trip(seed: u64, count: usize) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..count {
        let letters = (0..rng.u8(..8))
            .map(|_| rng.choice("a7f,()\"'\\\n\0/*é€🐢".chars().collect::<Vec<_>>()));
        let text: String = letters.flatten().collect();
        let spell = |letter: char| match (rng.u8(..6), letter.to_string()) {
            (0, own) => own.bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            (1, own) => own.bytes().map(|byte| format!("\\x{byte:x}\" \"")).collect(),
            (2, _) => format!("\\U{:08x}", u32::from(letter)),
            (3, own) => format!("\" /* , */ R\"-({own})-\"\nu8\""),
            (_, own) if "\"\\".contains(letter) => format!("\\{own}"),
            (_, own) => own.replace('\n', "\\n") + "\\\r\n",
        };
        let written = format!("A, B = \"{}\", C", text.chars().map(spell).collect::<String>());
        let parsed = mirrorc_specifiers::parse(written.as_bytes()).expect(&written);
        let values: Vec<_> = parsed.into_iter().map(|specifier| specifier.value).collect();
        assert_eq!(values, [None, Some(text), None], "{written}");
    }
}

/// Asserts that a damaged header causes no panic, and the same diagnostics with the cache as
/// without.
pub fn whole_runs(seed: u64, count: usize) {
    let (sandbox, mut rng) = (Sandbox::copy_of("tests/fixtures/fuzz"), Rng::with_seed(seed));
    let original = sandbox.read("src/Every.h");
    for _ in 0..count {
        let mut text = original.clone().into_bytes();
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut text, &mut rng));
        sandbox.write("src/Every.h", &text);
        let context = format!("seed {seed}:\n{}", String::from_utf8_lossy(&text));
        let format = rng.choice(["human", "gcc", "json", "sarif"]).unwrap();
        let [cached, plain] = [&[][..], &["--no-cache", "--check"]].map(|more| {
            sandbox.mirrorc(&["generate", "--message-format", format]).args(more).run()
        });
        assert!(matches!(cached.status, Some(0 | 1)), "{}\n{context}", cached.stderr);
        assert_eq!((cached.status, cached.stderr), (plain.status, plain.stderr), "{context}");
    }
}

/// Runs `tests/fixtures/paths` under the sanitizers.
pub fn property_paths(seed: u64, count: usize) {
    let sandbox = Sandbox::copy_of("tests/fixtures/paths");
    sandbox.generate().success();
    let flags = ["-Wpedantic", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
    let program = sandbox.cxx(CLANG).flags(flags).build(&["main.cpp"]);
    let run = sandbox.command(program).args([seed.to_string(), count.to_string()]).run();
    let reached: usize = run.success().stdout.trim().parse().unwrap();
    assert!((count / 50..count / 2).contains(&reached), "{reached} of {count} paths are valid");
}
