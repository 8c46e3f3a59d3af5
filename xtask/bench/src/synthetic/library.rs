//! One library of marked headers, for timing what the C++ compiler does with the generated code.

use fastrand::Rng;
use std::collections::BTreeSet;

/// Headers include only earlier ones of their own area, so that each has few includers.
const AREA: usize = 20;

const NUMBERS: &[&str] = &["bool", "int32_t", "uint32_t", "int64_t", "float", "double"];

/// A header has this line in each of its types, and an edit adds a property after it.
pub const BODY: &str = "    GENERATED_BODY()\n";

const PROJECT: &str = r#"cmake_minimum_required(VERSION 3.21)
project(Loop CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(mirrorc CONFIG REQUIRED)

file(GLOB headers src/*.h)
add_library(Engine SHARED ${headers})
target_include_directories(Engine PUBLIC src ${LUAU_HEADERS})
mirrorc_reflect(Engine CSHARP LUAU)
"#;

pub struct Header {
    pub name: String,
    pub text: String,
    /// How many other headers include it, directly or not.
    pub includers: usize,
    types: Vec<String>,
    /// The positions of the headers that it includes, directly or not.
    includes: BTreeSet<usize>,
}

/// Each path of the CMake project with its text.
pub fn files(headers: &[Header]) -> Vec<(String, String)> {
    let sources = headers.iter().map(|it| (format!("src/{}.h", it.name), it.text.clone()));
    sources.chain([("CMakeLists.txt".to_owned(), PROJECT.to_owned())]).collect()
}

/// Makes the headers. Each has two or three types, and each type has five properties and a
/// function.
pub fn headers(count: usize, seed: u64) -> Vec<Header> {
    let mut rng = Rng::with_seed(seed);
    let mut all: Vec<Header> = Vec::new();
    for position in 0..count {
        let earlier = position - position % AREA..position;
        let direct = rng.choose_multiple(earlier, if position % 4 == 0 { 2 } else { 1 });
        let mut header =
            header(&mut rng, position, &direct.iter().map(|at| &all[*at]).collect::<Vec<_>>());

        for at in direct {
            header.includes.insert(at);
            header.includes.extend(&all[at].includes);
        }
        header.includes.iter().for_each(|at| all[*at].includers += 1);
        all.push(header);
    }
    all
}

fn header(rng: &mut Rng, position: usize, included: &[&Header]) -> Header {
    let name = format!("Part{position}");
    let mut text = "#pragma once\n#include <mirrorc/markers.h>\n\n#include <cstdint>\n\
        #include <map>\n#include <string>\n#include <vector>\n\n"
        .to_owned();
    included.iter().for_each(|other| text += &format!("#include \"{}.h\"\n", other.name));
    text += &format!("#include \"{name}.generated.h\"\n");

    let usable: Vec<_> = included.iter().flat_map(|other| &other.types).collect();
    let types: Vec<_> = (0..2 + position % 2).map(|index| format!("F{name}Type{index}")).collect();
    for own in &types {
        text += &format!("\nREFLECT() struct {own} {{\n{BODY}");
        for index in 0..5 {
            text += &format!("    PROPERTY() {} Member{index}{{}};\n", property(rng, &usable));
        }
        text += &format!("    FUNCTION() {}\n}};\n", function(rng));
    }
    Header { name, text, includers: 0, types, includes: BTreeSet::new() }
}

/// Picks a property's type. Half are numbers, and the rest are strings, vectors, maps and structs
/// in equal parts.
fn property(rng: &mut Rng, structs: &[&String]) -> String {
    let number = |rng: &mut Rng| NUMBERS[rng.usize(..NUMBERS.len())].to_owned();
    let record =
        |rng: &mut Rng| rng.choice(structs).map_or("float".to_owned(), |it| it.to_string());
    let element = |rng: &mut Rng| match rng.usize(..4) {
        0 => "std::string".to_owned(),
        1 => record(rng),
        _ => number(rng),
    };
    match rng.usize(..8) {
        0 => "std::string".to_owned(),
        1 => format!("std::vector<{}>", element(rng)),
        2 => format!("std::map<std::string, {}>", element(rng)),
        3 => record(rng),
        _ => number(rng),
    }
}

fn function(rng: &mut Rng) -> &'static str {
    const FUNCTIONS: &[&str] = &[
        "float Scale(float Factor, int32_t Times) const { return Factor * float(Times); }",
        "bool Accepts(const std::string& Tag) const { return Tag.empty(); }",
        "std::string Describe() const { return \"a part\"; }",
        "void Reset() {}",
    ];
    FUNCTIONS[rng.usize(..FUNCTIONS.len())]
}
