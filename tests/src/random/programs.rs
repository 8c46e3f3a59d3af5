//! Writes a program in each language that reads every value, assigns another, and has C++ confirm
//! that it arrived.

use super::header::{Class, Leaf};
use super::hostile::cpp_literal;
use super::values::csharp_name;
use crate::Model;

/// Writes the C++ program, which also compares the model's sizes and offsets with the compiler's.
pub fn cpp(classes: &[Class], model: &Model) -> String {
    let mut text = "static void check_all() {\n".to_owned();
    for Class { name, properties, leaves, verifier, .. } in classes {
        let def = model.ty(name);
        text += &format!("{{\nusing T = ::{name};\nT o;\n");
        text +=
            &format!("CHECK(sizeof(T) == {} && alignof(T) == {});\n", def["size"], def["align"]);
        let names = properties.iter().map(|property| property.name.as_str()).chain(["Denied"]);
        assert_eq!(model.names(name, "properties"), names.collect::<Vec<_>>());
        for property in properties {
            let (own, category) = (&property.name, property.category);
            let modelled = model.property(name, own);
            assert_eq!(modelled["type"]["kind"], property.kind, "{name}::{own}");
            assert_eq!(modelled["metadata"]["Category"], category, "{name}::{own}");
            let offset = &modelled["offset"];
            text += &match property.is_bit_field {
                true => format!(
                    "CHECK(first_bit<T>([](T& it) {{ it.{own} ^= 1; }}) == 8 * {offset} + {});\n",
                    modelled["first_bit"]
                ),
                false => format!("CHECK(OFFSET(o, {own}) == {offset});\n"),
            };
            let expected =
                format!("std::string_view({}, {})", cpp_literal(category), category.len());
            text += &format!("CHECK(category<T>({}) == {expected});\n", cpp_literal(own));
        }
        for Leaf { way, values: [first, second] } in leaves {
            text += &format!(
                "CHECK(swap(o, {}, {}, {}));\n",
                cpp_literal(&way.path[1..]),
                first.cpp,
                second.cpp
            );
        }
        text += &format!("CHECK(o.{verifier}());\n}}\n");
    }
    text + "}\n"
}

pub fn csharp(classes: &[Class]) -> String {
    let mut text = "static partial class Program {\nstatic void CheckAll() {\n".to_owned();
    for Class { name, leaves, verifier, echo: (echo, argument), .. } in classes {
        text += &format!("{{\nusing var o = new global::{}();\n", csharp_name(name));
        for Leaf { way, values: [first, second] } in leaves {
            let place = format!("o{}", way.csharp);
            text += &format!(
                "Check({place} == {}); {place} = {}; ++leaves;\n",
                first.csharp, second.csharp
            );
        }
        if let Some(argument) = argument {
            text += &format!("Check(o.{}({1}) == {1});\n", csharp_name(echo), argument.csharp);
        }
        text += &format!(
            "Check(o.{verifier}() && ((object)o).GetType().GetProperty(\"Denied\") == null);\n}}\n"
        );
    }
    text + "}\n}\n"
}

pub fn luau(classes: &[Class]) -> String {
    let mut text =
        "local leaves = 0\nlocal function check(a, b) assert(tostring(a) == tostring(b)) end\n"
            .to_owned();
    for Class { name, leaves, verifier, echo: (echo, argument), .. } in classes {
        let class: String = name.split("::").map(|part| format!("[\"{part}\"]")).collect();
        text += &format!("do\nlocal o = _G{class}.new()\n");
        for Leaf { way, values: [first, second] } in leaves {
            let place = format!("o{}", way.luau);
            text += &format!(
                "check({place}, {}); {place} = {}; leaves += 1\n",
                first.luau, second.luau
            );
        }
        if let Some(argument) = argument {
            text += &format!("check(o[\"{echo}\"](o, {0}), {0})\n", argument.luau);
        }
        text +=
            &format!("assert(o:{verifier}() and not pcall(function() return o.Denied end))\nend\n");
    }
    text + "print(\"Luau\", leaves)\n"
}
