//! The same types twice: marked for mirrorc, and plain with an RTTR registration.

use anyhow::Result;
use camino::Utf8Path;
use mirrorc_project::DEFAULT_SHARDS;
use std::fs;

const TYPES_IN_HEADER: usize = 10;
const NOUNS: [&str; 5] = ["Health", "RigidBody", "PointLight", "AudioSource", "Camera"];

/// The type and name of each field. The third is measured, and only the last needs a header.
const MEMBERS: [(&str, &str); 4] =
    [("int", "Count"), ("bool", "bEnabled"), ("float", "Strength"), ("std::string", "Label")];

fn name(index: usize) -> String {
    format!("F{}{index}", NOUNS[index % NOUNS.len()])
}

pub fn write(folder: &Utf8Path, types: usize) -> Result<()> {
    let write = |path: String, text: &str| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text)
    };
    let module = |name| format!("[[module]]\nname = \"{name}\"\npath = \"marked/{name}\"\n");
    write("mirrorc.toml".into(), &(module("Game") + &module("Probe")))?;
    write("measure.h".into(), include_str!("../../cpp/measure.h"))?;
    write("mirrorc.cpp".into(), include_str!("../../cpp/mirrorc.cpp"))?;
    write("rttr.cpp".into(), include_str!("../../cpp/rttr.cpp"))?;
    let names = (0..types).map(|n| format!("Game::{} {} Advance\n", name(n), MEMBERS[2].1));
    write("names.txt".into(), &names.collect::<String>())?;

    let indices: Vec<_> = (0..types).collect();
    let headers: Vec<_> = indices.chunks(TYPES_IN_HEADER).enumerate().collect();
    for (variant, marked) in [("marked", true), ("plain", false)] {
        for (number, indices) in &headers {
            let stem = format!("Types{number}");
            let text = header("Game", &stem, indices, &MEMBERS, marked);
            let text = text.replacen('\n', "\n#include <string>\n", 1);
            write(format!("{variant}/Game/{stem}.h"), &text)?;
        }
        // This header includes nothing of its own, so the cost of the markers' includes shows in
        // full.
        let probe = header("Probe", "Probe", headers[0].1, &MEMBERS[..3], marked);
        write(format!("{variant}/Probe/Probe.h"), &probe)?;
    }
    for shard in 0..DEFAULT_SHARDS as usize {
        let own = headers.iter().skip(shard).step_by(DEFAULT_SHARDS as usize);
        let (mut text, mut calls) = ("#include <rttr/registration>\n".to_owned(), String::new());
        // Each header gets a function, since optimising one huge function would slow RTTR's side.
        for (n, indices) in own {
            let body: String = indices.iter().map(registration).collect();
            text += &format!(
                "#include \"Types{n}.h\"\n[[gnu::noinline]] static void add{n}() {{\n{body}}}\n"
            );
            calls += &format!("add{n}();\n");
        }
        text += &format!("RTTR_REGISTRATION {{\n{calls}}}\n");
        write(format!("plain/Game/Register{shard}.cpp"), &text)?;
    }
    Ok(())
}

fn header(
    namespace: &str,
    stem: &str,
    indices: &[usize],
    members: &[(&str, &str)],
    marked: bool,
) -> String {
    let mark = |marker: &'static str| if marked { marker } else { "" };
    let mut text = "#pragma once\n".to_owned();
    if marked {
        text += &format!("#include <mirrorc/markers.h>\n#include \"{stem}.generated.h\"\n");
    }
    text += &format!("namespace {namespace} {{\n");
    for index in indices {
        let (reflect, body) = (mark("REFLECT()"), mark("GENERATED_BODY()"));
        text += &format!("{reflect} struct {} {{\n{body}\n", name(*index));
        for (ty, member) in members {
            let value =
                if ty.starts_with("std") { String::new() } else { format!("{ty}({index})") };
            text += &format!("{} {ty} {member}{{{value}}};\n", mark("PROPERTY()"));
        }
        let function = mark("FUNCTION()");
        text += &format!("{function} int Advance(int By) {{ return Count += By; }}\n}};\n");
    }
    text + "}\n"
}

fn registration(index: &usize) -> String {
    let ty = format!("Game::{}", name(*index));
    let properties = MEMBERS.map(|(_, name)| format!(".property(\"{name}\", &{ty}::{name})"));
    // By default RTTR wraps a new object in a `shared_ptr`, which costs it time and size.
    format!(
        "rttr::registration::class_<{ty}>(\"{ty}\").constructor<>()(rttr::policy::ctor::as_raw_ptr)\
         {}.method(\"Advance\", &{ty}::Advance);\n",
        properties.concat()
    )
}
