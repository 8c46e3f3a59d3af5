//! The types as C++, and the functions that give them their values.

use super::types::{Field, Schema, Storage, Type};

const INCLUDES: [&str; 11] = [
    "array",
    "cstdint",
    "list",
    "map",
    "memory",
    "optional",
    "set",
    "string",
    "unordered_map",
    "unordered_set",
    "vector",
];

/// Returns what `first` is called in the second version, with a `FormerName` if that differs.
fn renamed(first: String, is_renamed: bool) -> (String, Option<String>) {
    match is_renamed {
        true => (format!("{first}Renamed"), Some(format!("FormerName = \"{first}\""))),
        false => (first, None),
    }
}

impl Field {
    fn name(&self) -> (String, Option<String>) {
        renamed(format!("P{}", self.id), self.is_renamed)
    }
}

impl Schema {
    fn struct_name(&self, index: usize) -> (String, Option<String>) {
        renamed(format!("F{index}"), self.structs[index].is_renamed)
    }

    fn spell(&self, ty: &Type) -> String {
        let both =
            |[first, second]: &[Type; 2]| format!("{}, {}", self.spell(first), self.spell(second));
        match ty {
            Type::Scalar(name) => (*name).to_owned(),
            Type::Enum(index) => format!("E{index}"),
            Type::Struct(index) => self.struct_name(*index).0,
            Type::List(name, inner) | Type::Set(name, inner) => {
                format!("std::{name}<{}>", self.spell(inner))
            }
            Type::Map(name, halves) => format!("std::{name}<{}>", both(halves)),
            Type::Array(element, length) => {
                format!("std::array<{}, {length}>", self.spell(element))
            }
            Type::Pair(halves) => format!("std::pair<{}>", both(halves)),
            Type::Optional(inner) => format!("std::optional<{}>", self.spell(inner)),
            Type::Unique(inner) => format!("std::unique_ptr<{}>", self.spell(inner)),
            Type::Shared(index) => format!("std::shared_ptr<{}>", self.struct_name(*index).0),
            Type::Polymorphic(_) => "std::unique_ptr<CBase>".to_owned(),
        }
    }

    fn declare(&self, field: &Field) -> String {
        let ((name, former), ty) = (field.name(), self.spell(&field.ty));
        let mut specifiers = vec!["Replicated".to_owned()];
        specifiers.extend(former);
        specifiers.extend(field.is_key.then(|| "ElementKey".to_owned()));
        specifiers
            .extend((field.storage == Storage::Accessors).then(|| "Getter, Setter".to_owned()));
        let declaration = match field.storage {
            Storage::Plain => format!("{ty} {name}{{}};"),
            Storage::Bits(bits) => format!("{ty} {name} : {bits};"),
            Storage::Characters(length) => format!("{ty} {name}[{length}]{{}};"),
            Storage::Accessors => format!(
                "{ty} {name}{{}};\nconst {ty}& Get{name}() const {{ return {name}; }}\n\
                 void Set{name}({ty} Value) {{ {name} = std::move(Value); }}"
            ),
        };
        format!("PROPERTY({}) {declaration}\n", specifiers.join(", "))
    }

    /// The fields with their constructor, since a bit-field has no initialiser in C++17.
    fn body(&self, name: &str, fields: &[&Field]) -> String {
        let bits = fields.iter().filter(|field| matches!(field.storage, Storage::Bits(_)));
        let zeros: String = bits.map(|field| format!("{} = 0; ", field.name().0)).collect();
        let members: String = fields.iter().map(|field| self.declare(field)).collect();
        format!(
            "{{\nGENERATED_BODY()\n{name}() {{ {zeros}}}\n{name}({name}&&) = default;\n\
             {name}& operator=({name}&&) = default;\n{members}}};\n"
        )
    }

    fn fill_statement(&self, field: &Field, first_type: &Type) -> String {
        let (member, seed) =
            (format!("object.{}", field.name().0), format!("seed.at({})", field.id));
        if let Storage::Bits(bits) = field.storage {
            return format!("{member} = {seed}.below(1u << {bits}) & ((1u << {bits}) - 1);\n");
        }
        let seed = match self.classes_below(first_type) {
            Some(count) => format!("{seed}.with_classes({count})"),
            None => seed,
        };
        match *first_type == field.ty {
            true => format!("fill({member}, {seed});\n"),
            false => format!("fill_as<{}>({member}, {seed});\n", self.spell(first_type)),
        }
    }

    /// Returns how many of the classes a pointer in this type may own. The limit keeps every value
    /// finite.
    fn classes_below(&self, ty: &Type) -> Option<usize> {
        match ty {
            Type::Polymorphic(below) => {
                Some(self.structs[..*below].iter().filter(|it| it.is_polymorphic).count())
            }
            Type::List(_, inner) | Type::Array(inner, _) => self.classes_below(inner),
            Type::Optional(inner) | Type::Unique(inner) => self.classes_below(inner),
            Type::Map(_, halves) | Type::Pair(halves) => self.classes_below(&halves[1]),
            _ => None,
        }
    }
}

pub fn declarations(schema: &Schema) -> String {
    let mut text: String = INCLUDES.iter().map(|name| format!("#include <{name}>\n")).collect();
    text += "REFLECT() struct CBase { GENERATED_BODY() virtual ~CBase() = default; };\n";
    for (index, enumeration) in schema.enums.iter().enumerate() {
        let mask = if enumeration.is_mask { "BitMask" } else { "" };
        text += &format!("REFLECT({mask}) enum class E{index} : {} {{\n", enumeration.integer);
        for (at, (value, is_renamed)) in enumeration.enumerators.iter().enumerate() {
            let (name, former) = renamed(format!("V{at}"), *is_renamed);
            text += &format!("PROPERTY({}) {name} = {value},\n", former.unwrap_or_default());
        }
        text += "};\n";
    }
    for (index, definition) in schema.structs.iter().enumerate() {
        let (name, former) = schema.struct_name(index);
        let (inherited, own): (Vec<_>, Vec<_>) =
            definition.fields.iter().partition(|field| field.is_inherited);
        let base = format!("FPart{index}");
        text += &format!("REFLECT() struct {base} {}", schema.body(&base, &inherited));
        text += &format!(
            "REFLECT({}) struct {name} : {}{base} {}",
            former.unwrap_or_default(),
            if definition.is_polymorphic { "CBase, " } else { "" },
            schema.body(&name, &own)
        );
    }
    text
}

pub fn fills(schema: &Schema) -> String {
    let mut text = String::new();
    for (index, enumeration) in schema.enums.iter().enumerate() {
        let names = enumeration.enumerators.iter().enumerate();
        let names =
            names.map(|(at, it)| format!("E{index}::{}", renamed(format!("V{at}"), it.1).0));
        text += &format!(
            "void fill(E{index}& value, Seed seed) {{ value = pick({{{}}}, {}, seed); }}\n",
            names.collect::<Vec<_>>().join(", "),
            enumeration.is_mask
        );
    }
    let (mut makers, mut trials) = (String::new(), String::new());
    for (index, definition) in schema.structs.iter().enumerate() {
        let name = schema.struct_name(index).0;
        text +=
            &format!("void fill([[maybe_unused]] {name}& object, [[maybe_unused]] Seed seed) {{\n");
        for field in &definition.fields {
            text.extend(field.first_type.iter().map(|ty| schema.fill_statement(field, ty)));
        }
        text += "}\n";
        if definition.is_polymorphic {
            makers += &format!("make_class<{name}>, ");
        }
        trials += &format!("subject<{name}>(), ");
    }
    format!(
        "{text}const std::vector<Maker> makers = {{{makers}}};\nconst Subject subjects[] = {{{trials}}};\n"
    )
}
