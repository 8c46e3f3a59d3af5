//! Values, and how each language writes them.

use super::hostile::{COMMENTS, STRINGS, cpp_literal};
use fastrand::Rng;

/// The C++ name, the C# name, the model's kind, and the bits of an integer type.
#[derive(Clone, Copy)]
pub struct Integer(pub &'static str, pub &'static str, pub &'static str, pub u32);

pub const INTEGERS: [Integer; 10] = [
    Integer("int8_t", "sbyte", "i8", 8),
    Integer("uint8_t", "byte", "u8", 8),
    Integer("short", "short", "i16", 16),
    Integer("uint16_t", "ushort", "u16", 16),
    Integer("int32_t", "int", "i32", 32),
    Integer("unsigned", "uint", "u32", 32),
    Integer("long", "long", "i64", 64),
    Integer("long long", "long", "i64", 64),
    Integer("uint64_t", "ulong", "u64", 64),
    Integer("size_t", "ulong", "u64", 64),
];

#[derive(Clone, PartialEq)]
pub struct Value {
    /// A C++ expression of exactly the right type.
    pub cpp: String,
    pub csharp: String,
    pub luau: String,
}

impl Integer {
    /// Picks a random value that fits in `bits`, and often an end of that range.
    pub fn pick(self, bits: u32, rng: &mut Rng) -> i128 {
        let least = if self.2.starts_with('i') { -(1_i128 << (bits - 1)) } else { 0 };
        let most = least + (1 << bits) - 1;
        let small = rng.i128(least.max(-1000)..=most.min(1000));
        rng.choice([least, most, most - 1, small]).unwrap()
    }

    pub fn value(self, number: i128) -> Value {
        let cpp = format!("static_cast<{}>({:#x}ull)", self.0, number as u64);
        let luau =
            if number.abs() < 1 << 53 { number.to_string() } else { format!("\"{number}\"") };
        Value { cpp, csharp: format!("({})({number})", self.1), luau }
    }
}

impl Value {
    pub fn boolean(value: bool) -> Self {
        Self { cpp: value.to_string(), csharp: value.to_string(), luau: value.to_string() }
    }

    pub fn real(suffix: &str, rng: &mut Rng) -> Self {
        let luau = format!("{:?}", f64::from(rng.i16(..)) / 8.0);
        Self { cpp: format!("{luau}{suffix}"), csharp: format!("{luau}{suffix}"), luau }
    }

    pub fn text(rng: &mut Rng) -> Self {
        let text = rng.choice([COMMENTS, STRINGS].concat()).unwrap();
        let units: String = text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
        let bytes: String = text.bytes().map(|byte| format!("\\{byte:03}")).collect();
        let cpp = format!("std::string({}, {})", cpp_literal(text), text.len());
        Self { cpp, csharp: format!("\"{units}\""), luau: format!("\"{bytes}\"") }
    }
}

/// The path from an object to one of its values, or the start of such a path.
#[derive(Clone, Default)]
pub struct Way {
    pub cpp: String,
    pub csharp: String,
    pub luau: String,
    /// The path in the syntax of `get_path`.
    pub path: String,
}

impl Way {
    pub fn member(name: &str) -> Self {
        let (cpp, csharp) = (format!(".{name}"), format!(".{}", csharp_name(name)));
        Self { path: cpp.clone(), cpp, csharp, luau: format!("[\"{name}\"]") }
    }

    pub fn index(index: usize) -> Self {
        let text = format!("[{index}]");
        Self {
            cpp: text.clone(),
            csharp: text.clone(),
            luau: format!("[{}]", index + 1),
            path: text,
        }
    }

    pub fn key() -> Self {
        let text = "[\"k.e]y\"]".to_owned();
        Self { cpp: ".at(\"k.e]y\")".into(), csharp: text.clone(), luau: text.clone(), path: text }
    }

    pub fn then(&self, next: &Self) -> Self {
        Self {
            cpp: format!("{}{}", self.cpp, next.cpp),
            csharp: format!("{}{}", self.csharp, next.csharp),
            luau: format!("{}{}", self.luau, next.luau),
            path: format!("{}{}", self.path, next.path),
        }
    }
}

pub fn csharp_name(name: &str) -> String {
    name.split("::")
        .map(|part| format!("@{}", part.replace('$', "_")))
        .collect::<Vec<_>>()
        .join(".")
}
