//! Random classes, written both as Broma and as C++. Clang says, for each platform's real target,
//! where their fields, bases and virtual functions are, and what their functions' symbols are.

use super::{list, methods, model_on, project};
use fastrand::Rng;
use mirrorc_tests::{CLANG, Model, Runnable, Sandbox, repository};
use rayon::prelude::*;
use std::fmt::Write;

const TARGETS: [(&str, &str); 7] = [
    ("win", "x86_64-pc-windows-msvc"),
    ("imac", "x86_64-apple-macos11"),
    ("m1", "arm64-apple-macos11"),
    ("ios", "arm64-apple-ios14"),
    ("android32", "armv7a-linux-androideabi23"),
    ("android64", "aarch64-linux-android23"),
    ("linux", "x86_64-linux-gnu"),
];

const SCALARS: [&str; 10] = [
    "char",
    "bool",
    "short",
    "int",
    "long",
    "float",
    "double",
    "unsigned long long",
    "void*",
    "n::E",
];

const CLASSES: usize = 160;

/// As C++, in which each `LINK` stands for an attribute. No class has a base twice.
fn classes(random: &mut Rng) -> String {
    let mut text = "namespace n { enum class E : short { A }; }\n".to_owned();
    let mut lineages: Vec<Vec<usize>> = Vec::new();
    let name =
        |id: usize| if id.is_multiple_of(3) { format!("n::C{id}") } else { format!("C{id}") };
    for id in 0..CLASSES {
        let (mut bases, mut lineage) = (Vec::new(), vec![id]);
        for _ in 0..random.usize(0..4).min(id) {
            let base = random.usize(..id);
            if lineages[base].len() < 6 && lineages[base].iter().all(|it| !lineage.contains(it)) {
                lineage.extend(&lineages[base]);
                bases.push(format!("public {}", name(base)));
            }
        }
        lineages.push(lineage);
        let keyword = if random.u8(..4) == 0 { "class" } else { "struct" };
        let colon = if bases.is_empty() { "" } else { ":" };
        let (open, close) = if id.is_multiple_of(3) { ("namespace n {", "}") } else { ("", "") };
        writeln!(text, "{open} {keyword} C{id} {colon} {} {{ public:", bases.join(", ")).unwrap();
        let scalar = |random: &mut Rng| SCALARS[random.usize(..SCALARS.len())].to_owned();
        if random.u8(..4) == 0 {
            writeln!(text, "C{id}() {{}}").unwrap();
        }
        let mut virtuals = ["f(int)", "f(float)", "f(char)", "g(int)", "g(float)", "h(int)", "~"];
        random.shuffle(&mut virtuals);
        for function in &virtuals[..if random.u8(..3) == 0 { random.usize(1..5) } else { 0 }] {
            match *function {
                "~" => writeln!(text, "virtual ~C{id}();"),
                _ => writeln!(text, "virtual void {function};"),
            }
            .unwrap();
        }
        let forms =
            ["{}*", "{} const*", "{} const&", "{}&", "{}* const&", "n::E", "char const*", "long"];
        let ty = |random: &mut Rng| {
            forms[random.usize(..forms.len())]
                .replace("{}", &name(random.usize(id.saturating_sub(2)..=id)))
        };
        let parameters: Vec<_> = (0..random.usize(..6)).map(|_| ty(random)).collect();
        let (start, end) = [("static", ""), ("", "const"), ("", "")][random.usize(..3)];
        writeln!(
            text,
            "LINK {start} {} exported{id}({}) {end};",
            ty(random),
            parameters.join(", ")
        )
        .unwrap();
        text += ["", "", "", "", "private:\n"][random.usize(..5)];
        for field in 0..random.usize(..4) {
            let small = (0..id).filter(|&it| lineages[it].len() < 3).collect::<Vec<_>>();
            let held = random.choice(small).filter(|_| random.u8(..6) == 0);
            let length = if random.u8(..6) == 0 { "[3]" } else { "" };
            let ty = held.map_or_else(|| scalar(random), name);
            writeln!(text, "{ty} m{id}_{field}{length};").unwrap();
        }
        writeln!(text, "}}; {close}").unwrap();
    }
    text
}

/// Assertions about every size and offset that the model claims to know.
fn layout_claims(model: &Model) -> String {
    let mut text = String::new();
    let classes = list(&model.0["broma"][0]["classes"]);
    for class in classes {
        let name = class["name"].as_str().unwrap();
        let def = model.ty(name);
        if def["size"] != 0 {
            let (size, align) = (&def["size"], &def["align"]);
            writeln!(
                text,
                "static_assert(sizeof({name}) == {size} && alignof({name}) == {align});"
            )
            .unwrap();
        }
        let bases = list(&class["bases"]).iter();
        let bases = bases
            .map(|it| (model.ty(it["name"].as_str().unwrap()), it["offset"].as_u64().unwrap()));
        for (owner, start) in [(def, 0)].into_iter().chain(bases) {
            for field in list(&owner["properties"]) {
                let (field, offset) =
                    (field["name"].as_str().unwrap(), start + field["offset"].as_u64().unwrap());
                writeln!(text, "static_assert(__builtin_offsetof({name}, {field}) == {offset});")
                    .unwrap();
            }
        }
    }
    text
}

/// From Clang's dump: each virtual function, with the offset of its table and its slot there.
fn slots(dump: &str) -> Vec<(String, u64, u64)> {
    let sections = dump
        .split("\n\n")
        .filter(|it| it.trim_start().split(" for ").next().unwrap().ends_with("Table indices"));
    let mut all = Vec::new();
    for section in sections {
        let mut offset = 0;
        for line in section.lines() {
            if let Some((_, rest)) = line.split_once("vfptr at offset ") {
                offset = rest.trim_end_matches([' ', '-']).parse().unwrap();
            } else if let Some((slot, function)) = line.split_once(" | void ") {
                all.push((function.to_owned(), offset, slot.trim().parse().unwrap()));
            }
        }
    }
    all
}

fn check(sandbox: &Sandbox, cpp: &str, (platform, triple): (&str, &str)) {
    let model = model_on(sandbox, platform);
    let claims = layout_claims(&model);
    assert!(claims.lines().count() > 3 * CLASSES, "{platform} knows too little: {claims}");
    let names = model.type_names().into_iter().filter(|name| *name != "n::E");
    let uses = names.clone().map(|name| {
        let id = name.rsplit('C').next().unwrap();
        format!("auto use{id} = &{name}::exported{id};\nstruct Made{id} : {name} {{}} made{id};\nvoid call{id}() {{ new {name}; }}\n")
    });
    let source = format!("../{platform}.cpp");
    sandbox.write(&source, format!("{cpp}{claims}{}", uses.collect::<String>()));
    let clang = || {
        let mut clang = sandbox.command(CLANG);
        clang.args([
            "-std=c++17",
            "-ffreestanding",
            "-nostdlibinc",
            "-fno-access-control",
            "-w",
            &format!("--target={triple}"),
        ]);
        clang
    };
    let code = format!("../{platform}.ll");
    let run = clang()
        .args(["-S", "-emit-llvm", "-Xclang", "-fdump-vtable-layouts", &source, "-o", &code])
        .run();
    let (slots, code) = (slots(&run.success().stdout), sandbox.read(&code));

    let (mut by_slot, mut exported) = (0, 0);
    for name in names {
        let functions = list(&model.ty(name)["functions"]);
        let methods = methods(&model, name)
            .iter()
            .filter(|it| !it["name"].as_str().unwrap().starts_with(['C', '~']));
        for (method, function) in methods.zip(functions) {
            if let Some(symbols) = method["symbols"].as_array() {
                let is_there = |it: &str| {
                    code.contains(&format!("@{it}(")) || code.contains(&format!("@\"{it}\""))
                };
                assert!(
                    symbols.iter().any(|it| is_there(it.as_str().unwrap())),
                    "{platform}: {method}"
                );
                exported += 1;
                continue;
            }
            let (own, parameter) = (
                method["name"].as_str().unwrap(),
                function["parameters"][0]["cpp"].as_str().unwrap(),
            );
            let number = |key: &str| method[key].as_u64().unwrap();
            let claim =
                (format!("{name}::{own}({parameter})"), number("this_offset"), number("slot"));
            let real: Vec<_> = slots.iter().filter(|it| it.0 == claim.0).collect();
            assert_eq!(real.first(), Some(&&claim), "{platform}");
            by_slot += 1;
        }
    }
    assert!(by_slot > CLASSES / 3 && exported == CLASSES, "{platform}: {by_slot}, {exported}");

    // The stand-ins assert their own layout.
    let (out, define) = (format!("../{platform}"), format!("-DBROMA_PLATFORM={platform}"));
    sandbox.mirrorc(&["generate", "--out", &out, "--", &define]).run().success();
    let includes = ["tests/fixtures/broma/bare", "runtime/reflect/include"];
    let mut stand_ins = clang();
    stand_ins.args(includes.map(|it| format!("-I{}", repository().join(it))));
    let sources = sandbox.tree(&format!("{out}/Reflection/Game"));
    let sources = sources.files().map(|it| it.0).filter(|name| name.ends_with(".broma.cpp"));
    let all: String = sources.map(|name| format!("#include \"{name}\"\n")).collect();
    assert!(!all.is_empty());
    sandbox.write(&format!("{out}/Reflection/Game/all.cpp"), all);
    stand_ins.args(["-fsyntax-only", &format!("{out}/Reflection/Game/all.cpp")]).run().success();
}

#[test]
fn layouts_slots_and_symbols_are_clangs_on_every_platform() {
    let seed = std::env::var("BROMA_SEED").map_or(1, |seed| seed.parse().unwrap());
    let text = classes(&mut Rng::with_seed(seed));
    let sandbox = project("", &text.replace("LINK", "[[link(win, mac, ios, android, linux)]]"));
    let cpp = text.replace("LINK", "");
    TARGETS.into_par_iter().for_each(|target| check(&sandbox, &cpp, target));
}

#[test]
fn containers_have_the_sizes_and_symbols_of_both_standard_libraries() {
    let types = [
        "string",
        "vector<int>",
        "vector<bool>",
        "set<int>",
        "map<int, char>",
        "unordered_set<int>",
        "unordered_map<int, int>",
        "pair<char, double>",
        "optional<short>",
        "array<char, 3>",
    ];
    let fields: String =
        types.iter().zip(0..).map(|(ty, at)| format!("std::{ty} m{at}; char c{at};\n")).collect();
    let function =
        "std::string f(std::vector<std::string> const&, std::string, std::vector<All*>&)";
    let text = format!("struct All {{\n{fields} LINK {function};\n LINK std::string g();\n}};\n");
    let sandbox = project("", &text.replace("LINK", "[[link(mac, linux)]]"));
    let headers = "array map optional set string unordered_map unordered_set vector".split(' ');
    let headers: String = headers.map(|it| format!("#include <{it}>\n")).collect();
    // On this processor, libc++ is as it is on an Intel Mac.
    [("linux", "libstdc++"), ("imac", "libc++")].into_par_iter().for_each(|(platform, library)| {
        let (model, source) = (model_on(&sandbox, platform), format!("../{platform}.cpp"));
        assert_eq!(model.names("All", "properties").len(), 2 * types.len());
        let uses = "auto f = &All::f;\nauto g = &All::g;\n";
        sandbox.write(
            &source,
            headers.clone() + &text.replace("LINK", "") + &layout_claims(&model) + uses,
        );
        let mut clang = sandbox.command(CLANG);
        clang.args([
            "-std=c++17",
            "-w",
            &format!("-stdlib={library}"),
            "-S",
            "-emit-llvm",
            "-o-",
            &source,
        ]);
        let code = clang.run().success().stdout.clone();
        for method in methods(&model, "All") {
            let symbol = method["symbols"][0].as_str().unwrap();
            assert!(code.contains(&format!("@{symbol}(")), "{platform}: {symbol}");
        }
    });
}
