//! The bytes that a type, a property and a function add to a shipped program.

use crate::{Bench, bench::dotnet};
use anyhow::{Context, Result};
use std::fs;

/// The flags build a library, which has the same bytes as a program and needs nothing else linked
/// to it.
const FLAGS: &str = "-std=c++17 -Os -DNDEBUG -fPIC -shared -ffunction-sections -fdata-sections \
    -fvisibility=hidden -Wl,--gc-sections -Wl,--version-script=roots -Isdk/include -Isrc \
    -Iout/Reflection/Api -Iout/Luau/Api -o library";
const ROOTS: &str =
    "{ global: mirrorc_register_*; mirrorc_bindings_*; *mirrorc_open_luau_*; local: *; };";

const MANAGED: &str = r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><TargetFramework>net10.0</TargetFramework><DebugType>none</DebugType></PropertyGroup>
  <Import Project="out/CSharpBindings/Mirrorc.props" />
</Project>"#;

const TYPES: usize = 20;
const MEMBERS: usize = 10;
const KINDS: [&str; 5] = ["float", "int", "bool", "std::string", "std::vector<int>"];

/// Counts of types, and of the properties and functions of each. The first entry is the baseline.
const SHAPES: [[usize; 3]; 4] =
    [[TYPES, 0, 0], [2 * TYPES, 0, 0], [TYPES, MEMBERS, 0], [TYPES, 0, MEMBERS]];

fn header([types, properties, functions]: [usize; 3]) -> String {
    let mut text =
        "#pragma once\n#include <mirrorc/markers.h>\n#include <string>\n#include <vector>\n\
                    #include \"Api.generated.h\"\n"
            .to_owned();
    for ty in 0..types {
        text += &format!(
            "/// What type {ty} is for.\nREFLECT() struct FType{ty} {{\nGENERATED_BODY()\n"
        );
        for (index, kind) in KINDS.iter().cycle().take(properties).enumerate() {
            let name = format!("Property{ty}x{index}");
            text += &format!(
                "/// What {name} means.\nPROPERTY(Editable, Category = \"A\") {kind} {name};\n"
            );
        }
        for index in 0..functions {
            let name = format!("Function{ty}x{index}");
            text += &format!("/// What {name} does.\nFUNCTION() float {name}(float A, int B) ");
            text += &format!("{{ return A * B + {ty}.{index}f; }}\n");
        }
        text += "};\n";
    }
    text
}

/// Prints the table.
pub fn run(bench: &Bench) -> Result<()> {
    bench.write_sdk()?;
    fs::create_dir(bench.folder.join("src"))?;
    for (name, text) in [
        ("mirrorc.toml", "out = 'out'\nshards = 1\n[[module]]\nname = 'Api'\npath = 'src'"),
        ("roots", ROOTS),
        ("Api.csproj", MANAGED),
        ("nuget.config", include_str!("../csharp/nuget.config")),
    ] {
        fs::write(bench.folder.join(name), text)?;
    }
    let luau = format!("-I{}", crate::luau::headers()?);
    let mut rows = [
        "C++ reflection, editor profile",
        "C++ reflection, shipping profile",
        "C# adds, in the program",
        "C# adds, in the assembly",
        "Luau adds",
    ]
    .map(|label| (label, Vec::new()));
    for shape in SHAPES {
        fs::write(bench.folder.join("src/Api.h"), header(shape))?;
        let editor = native(bench, "editor", "cpp", &[])?;
        let shipping = native(bench, "shipping", "cpp", &[])?;
        let csharp = native(bench, "shipping", "csharp", &[])? - shipping;
        let managed = managed(bench)?;
        let binding = [&luau, "out/Luau/Api/LuauUnity_0.gen.cpp"];
        let luau = native(bench, "shipping", "luau", &binding)? - shipping;
        let sizes = [editor, shipping, csharp, managed, luau];
        rows.iter_mut().zip(sizes).for_each(|((_, row), size)| row.push(size));
    }

    println!("\n| Bytes for each | Type | Property | Function |\n|---|--:|--:|--:|");
    for (label, sizes) in rows {
        let each = |shape: usize, count: usize| (sizes[shape] - sizes[0]) / count as f64;
        let (ty, members) = (each(1, TYPES), [2, 3].map(|shape| each(shape, TYPES * MEMBERS)));
        println!("| {label} | {ty:.0} | {:.0} | {:.0} |", members[0], members[1]);
    }
    println!("\n| Once, at most | KiB |\n|---|--:|");
    fs::write(bench.folder.join("roots"), "{ global: *mirrorc*; local: *; };")?;
    for source in
        ["src/runtime.cpp", "src/archive.cpp", "src/json.cpp", "src/capi.cpp", "luau/binder.cpp"]
    {
        let bytes = library(bench, &[&luau, "-fvisibility=default", &format!("sdk/{source}")])?;
        println!("| `{source}` | {:.0} |", bytes / 1024.0);
    }
    Ok(())
}

fn native(bench: &Bench, profile: &str, emit: &str, more: &[&str]) -> Result<f64> {
    let generate = ["generate", "--no-cache", "--profile", profile, "--emit", emit];
    bench.output(bench.mirrorc, generate)?;
    library(bench, &[more, &["out/Reflection/Api/ReflectionUnity_0.gen.cpp"]].concat())
}

/// Returns the bytes of a library's code, constants, relocations and data.
fn library(bench: &Bench, args: &[&str]) -> Result<f64> {
    bench.output(bench.cxx, FLAGS.split(' ').chain(args.iter().copied()))?;
    let table = bench.output("size", ["library"])?;
    let columns = table.lines().nth(1).context("`size` printed no figures")?.split_whitespace();
    columns.take(2).map(|bytes| Ok(bytes.parse::<f64>()?)).sum()
}

fn managed(bench: &Bench) -> Result<f64> {
    bench.output(dotnet(), ["build", "-c", "Release", "-o", "bin", "--disable-build-servers"])?;
    Ok(fs::metadata(bench.folder.join("bin/Api.dll"))?.len() as f64)
}
