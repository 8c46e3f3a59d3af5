//! A made-up engine of any size, the same for the same seed.

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use fastrand::Rng;
use std::{collections::BTreeSet, fs};

const PROJECT: &str = "\
[[module]]
name = \"Core\"
path = \"Core\"

[[module]]
name = \"Game\"
path = \"Game\"
depends = [\"Core\"]
";

const SCALARS: &[&str] =
    &["bool", "int8_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "float", "double"];

/// A header, and a type from it that can be a property. `T` stands for an element type.
const SHAPES: &[(&str, &str)] = &[
    ("string", "std::string"),
    ("vector", "std::vector<T>"),
    ("array", "std::array<T, 3>"),
    ("optional", "std::optional<T>"),
    ("map", "std::map<int32_t, T>"),
    ("unordered_map", "std::unordered_map<uint32_t, T>"),
];

/// A header, and a type from it that an engine keeps without reflecting it.
const BALLAST: &[(&str, &str)] = &[
    ("chrono", "std::chrono::steady_clock::time_point"),
    ("deque", "std::deque<int>"),
    ("filesystem", "std::filesystem::path"),
    ("functional", "std::function<void(float)>"),
    ("memory", "std::shared_ptr<void>"),
    ("random", "std::minstd_rand"),
    ("thread", "std::thread::id"),
    ("variant", "std::variant<int, double>"),
    ("box2d/box2d.h", "b2BodyDef"),
    ("glm/glm.hpp", "glm::mat4"),
    ("glm/gtc/quaternion.hpp", "glm::quat"),
    ("nlohmann/json.hpp", "nlohmann::json"),
];

/// A reflected type that later headers may use.
#[derive(Clone)]
struct Declared {
    header: String,
    name: String,
    is_base: bool,
}

struct Writer {
    rng: Rng,
    declared: Vec<Declared>,
    /// Of the header being written.
    includes: BTreeSet<String>,
}

/// Writes an engine with `size` marked headers and as many unmarked ones. Gives its project file.
pub fn write(folder: &Utf8Path, size: usize, seed: u64) -> Result<Utf8PathBuf> {
    let mut writer =
        Writer { rng: Rng::with_seed(seed), declared: Vec::new(), includes: BTreeSet::new() };
    for index in 0..size {
        let module = if index < size / 2 { "Core" } else { "Game" };
        let area = format!("{module}Area{}", index / 12);
        let folder = folder.join(module).join(&area);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("Util{index}.h")), unmarked_header(index))?;
        fs::write(folder.join(format!("Part{index}.h")), writer.marked_header(&area, index))?;
    }
    let project = folder.join("mirrorc.toml");
    fs::write(&project, PROJECT)?;
    Ok(project)
}

fn unmarked_header(index: usize) -> String {
    let functions: String = (0..12)
        .map(|n| {
            format!(
                "template <class T> T Blend{index}_{n}(const std::vector<T>& Values, T Limit) {{\n    \
                 return std::min(Limit, Values.empty() ? T({n}) : Values.back());\n}}\n"
            )
        })
        .collect();
    let bits = 8 << (index % 4);
    format!(
        "#pragma once\n#include <algorithm>\n#include <cstdint>\n#include <vector>\n\n\
         namespace Engine {{\nusing FHandle{index} = uint{bits}_t;\n{functions}}}\n"
    )
}

impl Writer {
    fn marked_header(&mut self, area: &str, index: usize) -> String {
        self.includes = ["<mirrorc/markers.h>".into(), format!("\"Util{index}.h\"")].into();
        let mut body = format!(
            "REFLECT()\nenum class EMode{index} : {} {{ Off, Idle = 4, Busy }};\n",
            self.pick(&["uint8_t", "int16_t", "uint32_t"])
        );
        let header = format!("\"{area}/Part{index}.h\"");
        let mut declared = vec![Declared {
            header: header.clone(),
            name: format!("EMode{index}"),
            is_base: false,
        }];
        for n in 0..self.rng.u8(1..=2) {
            let name = format!("FPart{index}_{n}");
            body += &self.record(&name, index);
            declared.push(Declared { header: header.clone(), name, is_base: true });
        }
        self.declared.extend(declared);
        let includes: String =
            self.includes.iter().map(|name| format!("#include {name}\n")).collect();
        format!(
            "#pragma once\n{includes}\n#include \"Part{index}.generated.h\"\n\n\
             namespace Engine {{\n\n{body}\n}}\n"
        )
    }

    fn record(&mut self, name: &str, index: usize) -> String {
        let base = self.earlier().filter(|base| base.is_base && self.rng.u8(..3) == 0);
        let base = base.map_or(String::new(), |base| format!(" : {}", self.uses(base)));
        let attribute = self.pick(&["", "", "", "", "", "alignas(64) "]);
        let mut text = format!(
            "\n/** Part {index} of the engine. */\nREFLECT(Component, Category = \"Synthetic\")\n\
             struct {attribute}{name}{base} {{\n    GENERATED_BODY()\n\n"
        );
        if self.rng.u8(..4) == 0 {
            text += &format!("    virtual ~{name}() = default;\n");
        }
        for n in 0..self.rng.u8(2..8) {
            text += &self.member(&format!("{}_{n}", &name[1..]), index);
        }
        let (header, ballast) = self.pick(BALLAST);
        self.includes.insert(format!("<{header}>"));
        text + &format!(
            "\n    FUNCTION()\n    float Scale{name}(float By, int32_t Times = 1) const \
             {{ return By * float(Times); }}\n\n    {ballast} State;\n}};\n"
        )
    }

    fn member(&mut self, name: &str, index: usize) -> String {
        let scalar = self.pick(SCALARS);
        let ty = match self.rng.u8(..12) {
            0 => return format!("    PROPERTY() uint32_t {name} : {};\n", self.rng.u8(1..20)),
            1 => {
                return format!(
                    "    union {{\n        PROPERTY() {scalar} {name};\n        \
                     PROPERTY() int16_t {name}Low;\n    }};\n"
                );
            }
            2 => format!("FHandle{index}"),
            3 | 4 => self.earlier().map_or(scalar.into(), |declared| self.uses(declared)),
            5..=7 => {
                let (header, shape) = self.pick(SHAPES);
                self.includes.insert(format!("<{header}>"));
                shape.replace('T', self.pick(&SCALARS[1..]))
            }
            _ => scalar.into(),
        };
        format!("    /** Tunes {name}. */\n    PROPERTY(Editable)\n    {ty} {name}{{}};\n")
    }

    fn earlier(&mut self) -> Option<Declared> {
        self.rng.choice(&self.declared).cloned()
    }

    fn uses(&mut self, declared: Declared) -> String {
        self.includes.insert(declared.header);
        declared.name
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}
