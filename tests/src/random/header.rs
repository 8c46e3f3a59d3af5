//! Writes random classes, and remembers the path to each of their values.

use super::hostile::{COMMENTS, NAMES, NAMESPACES, STRINGS, cpp_literal};
use super::values::{INTEGERS, Value, Way, csharp_name};
use fastrand::Rng;
use std::collections::BTreeSet;

pub const INCLUDES: &str =
    "#include <array>\n#include <map>\n#include <memory>\n#include <string>\n#include <vector>";

/// A member with two values. C++ initialises it with the first, and a program then assigns the
/// second.
#[derive(Clone)]
pub struct Leaf {
    pub way: Way,
    pub values: [Value; 2],
}

pub struct Property {
    pub name: String,
    pub kind: &'static str,
    pub is_bit_field: bool,
    /// The value of `Category`.
    pub category: &'static str,
}

#[derive(Default)]
pub struct Class {
    pub name: String,
    /// The properties that the class itself declares.
    pub properties: Vec<Property>,
    /// The values in the class, with those of its bases.
    pub leaves: Vec<Leaf>,
    /// The name of a function that says whether each leaf has its second value.
    pub verifier: String,
    /// The name of a function that gives back its argument, and such an argument.
    pub echo: (String, Option<Value>),
    /// The names in use by the class's members, its bases and their members.
    taken: BTreeSet<String>,
    is_copyable: bool,
}

/// A C++ type, the model's kind for it, and two values of it.
type Scalar = (String, &'static str, [Value; 2]);

pub struct Generator {
    rng: Rng,
    pub classes: Vec<Class>,
    enums: Vec<Scalar>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), classes: Vec::new(), enums: Vec::new() }
    }

    pub fn header(&mut self, classes: usize) -> String {
        let declarations = (0..=classes).map(|index| {
            let space = self.pick(&NAMESPACES);
            let scope = if space.is_empty() { String::new() } else { format!("{space}::") };
            let text = if index == 0 { self.enumeration(&scope) } else { self.class(&scope) };
            if space.is_empty() { text } else { format!("namespace {space} {{\n{text}}}\n") }
        });
        declarations.collect()
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn name(&mut self, taken: &mut BTreeSet<String>) -> String {
        let name = self.pick(NAMES).to_owned();
        if taken.insert(name.clone()) { name } else { format!("M{}", self.rng.u32(..)) }
    }

    /// Returns a marker with awkward text in it and around it, and the text that may precede its
    /// declaration.
    fn marker(&mut self, name: &str) -> (String, &'static str) {
        let (category, comment) = (self.pick(&[COMMENTS, STRINGS].concat()), self.pick(COMMENTS));
        let mut arguments = format!("Category = {}", cpp_literal(category));
        let doc = match self.rng.u8(..3) {
            0 => format!("/// {comment}.\n"),
            1 => format!("/** {} */\n", comment.replace("/*", "/ *")),
            _ => {
                arguments += &format!(",\nToolTip = {}", cpp_literal(self.pick(STRINGS)));
                String::new()
            }
        };
        let between =
            self.pick(&[" ", "\n", " /* int Fake; */ ", "\n#if 0\nPROPERTY() int No;\n#endif\n"]);
        (format!("{doc}{name}({arguments}){between}"), category)
    }

    fn enumeration(&mut self, scope: &str) -> String {
        let (integer, name) = (self.pick(&INTEGERS), format!("E{}", self.enums.len()));
        let (mut text, mut taken) = (self.marker("REFLECT").0, BTreeSet::new());
        text += &format!("enum class {name} : {} {{\n", integer.0);
        let values = [(); 2].map(|()| {
            let (own, value) =
                (self.name(&mut taken), integer.value(integer.pick(integer.3, &mut self.rng)));
            text += &format!("/// {}.\n{own} = {},\n", self.pick(COMMENTS), value.cpp);
            let cpp = format!("::{scope}{name}::{own}");
            Value { csharp: format!("global::{}", csharp_name(&cpp[2..])), cpp, luau: value.luau }
        });
        self.enums.push((format!("::{scope}{name}"), "enum", values));
        text + "};\n"
    }

    fn scalar(&mut self, may_be_text: bool) -> Scalar {
        let (integer, first) = (self.pick(&INTEGERS), self.rng.bool());
        let rng = &mut self.rng;
        match rng.u8(..if may_be_text { 9 } else { 7 }) {
            0 => ("bool".into(), "bool", [first, !first].map(Value::boolean)),
            1 => ("float".into(), "f32", ["f"; 2].map(|it| Value::real(it, rng))),
            2 => ("double".into(), "f64", [""; 2].map(|it| Value::real(it, rng))),
            3 => self.enums[rng.usize(..self.enums.len())].clone(),
            7.. => ("std::string".into(), "string", [(); 2].map(|()| Value::text(rng))),
            _ => (
                integer.0.into(),
                integer.2,
                [integer.3; 2].map(|bits| integer.value(integer.pick(bits, rng))),
            ),
        }
    }

    fn property(&mut self, class: &mut Class, is_packed: bool) -> String {
        let (name, (marker, category)) = (self.name(&mut class.taken), self.marker("PROPERTY"));
        let (ty, mut kind, mut values) = self.scalar(!is_packed);
        let (first, mut way) = (values[0].cpp.clone(), Way::member(&name));
        let form = self.rng.u8(..if is_packed { 4 } else { 12 });
        let mut inside = |own_kind, step: Way| (kind, way) = (own_kind, way.then(&step));
        let declaration = match form {
            0 | 1 => {
                let integer = self.pick(&INTEGERS);
                let bits = self.rng.u32(2..=integer.3);
                values = [bits; 2].map(|bits| integer.value(integer.pick(bits, &mut self.rng)));
                kind = integer.2;
                format!("{} {name} : {bits} = {};", integer.0, values[0].cpp)
            }
            4 => {
                inside("array", Way::index(1).then(&Way::index(0)));
                format!("{ty} {name}[2][1] = {{{{}}, {{{first}}}}};")
            }
            5 => {
                inside("array", Way::index(2));
                format!("std::array<{ty}, 3> {name}{{{{{first}, {first}, {first}}}}};")
            }
            6 => {
                inside("vector", Way::index(1));
                format!("std::vector<{ty}> {name} = std::vector<{ty}>(2, {first});")
            }
            7 => {
                inside("map", Way::key());
                format!("std::map<std::string, {ty}> {name} = {{{{\"k.e]y\", {first}}}}};")
            }
            8.. if self.classes.iter().any(|it| it.is_copyable) && form < 11 => {
                let others: Vec<_> = self.classes.iter().filter(|it| it.is_copyable).collect();
                let other = others[self.rng.usize(..others.len())];
                let (leaf, ty) = (&other.leaves[self.rng.usize(..other.leaves.len())], &other.name);
                values = leaf.values.clone();
                let (own_kind, step, text) = match form {
                    8 => ("struct", Way::default(), format!("::{ty} {name};")),
                    9 => (
                        "vector",
                        Way::index(0),
                        format!("std::vector<::{ty}> {name} = std::vector<::{ty}>(1);"),
                    ),
                    _ => {
                        let step =
                            Way { cpp: ".get()[0]".into(), csharp: "!".into(), ..Way::default() };
                        (
                            "object",
                            step,
                            format!("std::shared_ptr<::{ty}> {name} = std::make_shared<::{ty}>();"),
                        )
                    }
                };
                inside(own_kind, step.then(&leaf.way));
                class.is_copyable &= form != 10;
                text
            }
            _ => format!("{ty} {name} = {first};"),
        };
        class.leaves.push(Leaf { way, values });
        class.properties.push(Property { name, kind, is_bit_field: form < 2, category });
        match form == 2 && kind != "string" {
            true => format!(
                "union {{\n{marker}{declaration}\nchar Other{}[9];\n}};\n",
                self.rng.u32(..)
            ),
            false => format!("{marker}{declaration}\n"),
        }
    }

    fn class(&mut self, scope: &str) -> String {
        let (own, is_packed) = (format!("F{}", self.classes.len()), self.one_in(5));
        let mut class =
            Class { name: format!("{scope}{own}"), is_copyable: true, ..Class::default() };
        let mut bases = Vec::new();
        for _ in 0..if is_packed || self.classes.is_empty() { 0 } else { self.rng.u8(..3) } {
            let base = &self.classes[self.rng.usize(..self.classes.len())];
            if base.taken.is_disjoint(&class.taken) {
                class.taken.extend(base.taken.iter().cloned());
                class.leaves.extend(base.leaves.iter().cloned());
                class.is_copyable &= base.is_copyable;
                bases.push(format!(
                    "{}::{}",
                    if self.rng.u8(..4) == 0 { "virtual " } else { "" },
                    base.name
                ));
            }
        }
        class.taken.insert(own.clone());
        let alignment = if !is_packed && self.one_in(6) { "alignas(64) " } else { "" };
        let colon = if bases.is_empty() { "" } else { " : " };
        let mut text = self.marker("REFLECT").0;
        text +=
            &format!("struct {alignment}{own}{colon}{} {{\nGENERATED_BODY()\n", bases.join(", "));
        if !is_packed && self.one_in(4) {
            text += &format!("virtual ~{own}() = default;\n");
        }
        for index in 0..self.rng.u8(2..8) {
            text += &self.property(&mut class, is_packed);
            text += &self
                .pick(&["", "", "char Filler# = 0;\n", "double Filler# = 0;\n", "int : 0;\n"])
                .replace('#', &index.to_string());
        }
        text += "PROPERTY() int Denied = 0;\n";

        let ((ty, _, [argument, _]), name) = (self.scalar(true), self.name(&mut class.taken));
        let (marker, parameter) = (self.marker("FUNCTION").0, self.pick(NAMES));
        text += &format!("{marker}{ty} {name}({ty} {parameter}) const {{ return {parameter}; }}\n");
        class.echo = (name, Some(argument));
        class.verifier = format!("Verify{own}");
        let tests = class
            .leaves
            .iter()
            .map(|it| format!("\n&& (*this){} == {}", it.way.cpp, it.values[1].cpp));
        text += &format!(
            "FUNCTION() bool {}() const {{ return true{}; }}\n}};\n",
            class.verifier,
            tests.collect::<String>()
        );
        self.classes.push(class);
        match is_packed {
            true => {
                format!("#pragma pack(push, {})\n{text}#pragma pack(pop)\n", self.pick(&[1, 2, 4]))
            }
            false => text,
        }
    }
}
