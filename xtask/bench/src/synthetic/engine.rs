//! An engine in layers: every module depends on `Module0`, and on a few of those before it.

use fastrand::Rng;
use std::collections::BTreeSet;

/// The marked headers in one folder, which mostly use one another's types.
const AREA: usize = 12;

/// The text of the header that every other includes.
const COMMON: &str = "#pragma once\n#include <mirrorc/markers.h>\n\n#include <cstdint>\n\n\
    namespace Engine {\nusing FIndex = int32_t;\n}\n";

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
    /// The types of each module so far.
    declared: Vec<Vec<Declared>>,
    /// The dependencies of the module that is being written.
    depends: Vec<usize>,
    /// The includes of the header that is being written.
    includes: BTreeSet<String>,
}

/// Returns each file's path and text. Every other module has a definition of its own, and so its
/// own flags.
pub fn files(size: usize, modules: usize, seed: u64) -> Vec<(String, String)> {
    let rng = Rng::with_seed(seed);
    let mut writer = Writer { rng, declared: vec![], depends: vec![], includes: BTreeSet::new() };
    let mut files = vec![("Module0/Common.h".to_owned(), COMMON.to_owned())];
    let mut project = String::new();
    for module in 0..modules {
        let others = (1..module).filter(|_| writer.rng.usize(..module) < 2);
        writer.depends = (0..module.min(1)).chain(others).collect();
        writer.declared.push(Vec::new());
        let depends: Vec<_> = writer.depends.iter().map(|it| format!("Module{it}")).collect();
        let defines = Vec::from_iter((module % 2 == 1).then(|| format!("WITH_FEATURE{module}=1")));
        project += &format!(
            "[[module]]\nname = \"Module{module}\"\npath = \"Module{module}\"\n\
             depends = {depends:?}\ndefines = {defines:?}\n\n"
        );
        for (place, index) in (module * size / modules..(module + 1) * size / modules).enumerate() {
            let area = format!("Area{module}_{}", place / AREA);
            let path = |name| format!("Module{module}/{area}/{name}{index}.h");
            files.push((path("Util"), unmarked_header(index, "Blend")));
            files.push((path("Private"), unmarked_header(index, "Hidden")));
            files.push((path("Part"), writer.marked_header(&area, index)));
        }
    }
    files.push(("mirrorc.toml".into(), project));
    files
}

fn unmarked_header(index: usize, stem: &str) -> String {
    let functions: String = (0..12)
        .map(|n| {
            format!(
                "template <class T> T {stem}{index}_{n}(const std::vector<T>& Values, T Limit) {{\n    \
                 return std::min(Limit, Values.empty() ? T({n}) : Values.back());\n}}\n"
            )
        })
        .collect();
    let bits = 8 << (index % 4);
    format!(
        "#pragma once\n#include \"Common.h\"\n\n#include <algorithm>\n#include <vector>\n\n\
         namespace Engine {{\nusing F{stem}Id{index} = uint{bits}_t;\n{functions}}}\n"
    )
}

impl Writer {
    fn marked_header(&mut self, area: &str, index: usize) -> String {
        self.includes = ["\"Common.h\"".into(), format!("\"Util{index}.h\"")].into();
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
        self.declared.last_mut().into_iter().for_each(|own| own.append(&mut declared));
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
            2 => format!("FBlendId{index}"),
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

    /// Picks a type of a neighbouring header, or one of the first types of a dependency, which act
    /// as its public API.
    fn earlier(&mut self) -> Option<Declared> {
        let types = match self.rng.choice(&self.depends).filter(|_| self.rng.bool()) {
            Some(&other) => &self.declared[other][..self.declared[other].len().div_ceil(5)],
            None => self.declared.last()?.rchunks(2 * AREA).next()?,
        };
        self.rng.choice(types).cloned()
    }

    fn uses(&mut self, declared: Declared) -> String {
        self.includes.insert(declared.header);
        declared.name
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}
