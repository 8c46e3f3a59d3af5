//! The checks through which the user's compiler confirms each fact of the parse that an output
//! relies on. They are the macros of `<mirrorc/confirm.h>`.
//!
//! Every back end relies on the C++ tables, so those contain the checks of [`reflected_type`]. A
//! back end adds only the checks that it alone needs: a [`layout`], or a free function's signature.
//!
//! The compiler confirms:
//!
//! - a property's type at every depth, its `const`, its alignment and a bit-field's width;
//! - that the type which `ReflectAs` names fits in the member;
//! - a function's parameters, result, `static`, `const`, `&` and `noexcept`;
//! - that a constructor takes exactly the parsed parameter types;
//! - an enum's underlying type and the value of each enumerator;
//! - a class's reflected bases, which are virtual, and whether it is polymorphic or abstract;
//! - the size, alignment and offsets of a value struct of C, C# or the bridge;
//! - the size of a stub, which is a definition that only the parser sees.
//!
//! Types that the bindings treat alike are interchangeable, such as `long` and `long long` of one
//! width, or two kinds of vector. These facts are not compared:
//!
//! - a marked member, a base or an enumerator that only the compiler sees;
//! - that a class with a base, an alias or a template instance has no virtual functions;
//! - the text of a default argument;
//! - whether a function is virtual or pure, unless a script overrides it;
//! - the signature of a function that is `volatile` or has its own calling convention;
//! - the signature of a `Getter` or `Setter`, which is called with the usual conversions;
//! - a constructor's parameters, if its class is abstract, cannot be derived from or cannot be
//!   destroyed;
//! - a bit-field's width, if it is `const` or its enum has no fixed underlying type, or if its
//!   class has no `constexpr` default constructor or is larger than 4,096 bytes;
//! - the namespace of a class from another header that a pointer points to;
//! - which private nested type a property has;
//! - a length, signature or target of a `[[type]]` that is not among its template arguments where
//!   the standard type has it;
//! - the members of a stub;
//! - what a template pack prints from the model.

use super::patterns::{pattern, scalar, with_const};
use super::{function_type, qualifiers};
use crate::{Writer, escape::c_message, header_group::HeaderGroup, put};
use mirrorc_model::{
    Export, Function, Passing, Property, Receiver, Storage, TypeDef, TypeKind, TypeOrigin,
};

/// Compilers limit the steps of one constant expression, so [`large_enum`] checks this many at once.
const ENUMERATORS_AT_ONCE: usize = 1000;

/// Writes the checks of a type and its members, for a class that names the type `MirrorcType`.
/// `has_own_bodies` says that a template pack writes `GENERATED_BODY()`, which may add members that
/// the parse did not see.
pub fn reflected_type(out: &mut Writer, group: &HeaderGroup, def: &TypeDef, has_own_bodies: bool) {
    let name = c_message(def.name.as_str());
    match def.origin {
        // The class is generated from the model, and asserts its own layout.
        TypeOrigin::Broma => {}
        // The compiler sees another definition than the parse did, and only the size must agree.
        TypeOrigin::Stub => put!(out, "MIRRORC_CONFIRM_SIZE({name}, {});", def.size),
        TypeOrigin::Definition | TypeOrigin::Alias | TypeOrigin::Instance => match def.kind {
            TypeKind::Enum => enumeration(out, def, &name),
            TypeKind::Struct | TypeKind::Class => record(out, group, def, &name, has_own_bodies),
        },
    }
}

/// Returns true if an assertion for each enumerator would take too long to compile.
pub fn is_large_enum(def: &TypeDef) -> bool {
    def.enumerators.len() > ENUMERATORS_AT_ONCE
}

/// Confirms the enumerator values that [`reflected_type`] leaves out. Write it after the array
/// `table`, which has the compiler's values.
pub fn large_enum(out: &mut Writer, def: &TypeDef, table: &str) {
    if !is_large_enum(def) || matches!(def.origin, TypeOrigin::Stub | TypeOrigin::Broma) {
        return;
    }
    for (index, group) in def.enumerators.chunks(ENUMERATORS_AT_ONCE).enumerate() {
        // The table stores the bits of each value as an `int64_t`.
        let values = group.iter().map(|it| integer_literal(i128::from(it.value as i64)));
        let start = index * ENUMERATORS_AT_ONCE;
        put!(out, "static_assert(mirrorc::detail::confirm_values<MirrorcType, {table},");
        out.indented(|out| {
            let open = format!("mirrorc::detail::first_difference({table}, {start}, {{");
            out.list(&open, &values.collect::<Vec<_>>(), "})>());");
        });
    }
}

/// Confirms the size, alignment and offsets of `MirrorcType`, for an output that copies its bytes.
pub fn layout(out: &mut Writer, def: &TypeDef) {
    // The compiler may know none of a stub's members, and the tables confirm its size.
    if def.origin == TypeOrigin::Stub {
        return;
    }
    let name = c_message(def.name.as_str());
    put!(out, "MIRRORC_CONFIRM_SIZE({name}, {});", def.size);
    // A Broma file need not give the alignment.
    if def.origin != TypeOrigin::Broma {
        put!(out, "MIRRORC_CONFIRM_ALIGNMENT({name}, {});", def.align);
    }
    for property in def.properties.iter().filter(|property| property.is_field()) {
        if !matches!(property.storage, Storage::BitField { .. } | Storage::Stub { .. }) {
            put!(
                out,
                "MIRRORC_CONFIRM_OFFSET({name}, {}, {});",
                property.cpp_name,
                property.offset
            );
        }
    }
}

/// Confirms the signature of a `SCRIPT_EXPORT` function, or the type of such a variable.
pub fn export(out: &mut Writer, export: &Export) {
    let name = export.cpp.as_str();
    let Function { accessor, result, .. } = &export.function;
    match (accessor, result) {
        (None, _) => signature(out, &export.function, name, &format!("::{name}")),
        (Some(_), Some(read)) if read.passing != Passing::Value => {
            put!(out, "MIRRORC_CONFIRM_VARIABLE(::{name}, {});", read.cpp);
        }
        // The compiler refuses a constant that does not fit. A variable with a writer also has a
        // reader, which is checked above.
        (Some(_), _) => {}
    }
}

/// Returns a C++ literal with this value, which causes no warning at either end of the 64-bit
/// range.
pub fn integer_literal(value: i128) -> String {
    if value > i128::from(i64::MAX) {
        format!("{value}u")
    } else if value == i128::from(i64::MIN) {
        format!("{} - 1", value + 1)
    } else {
        value.to_string()
    }
}

fn enumeration(out: &mut Writer, def: &TypeDef, name: &str) {
    if let Some(underlying) = def.underlying {
        put!(out, "MIRRORC_CONFIRM_UNDERLYING({name}, {});", scalar(underlying));
    }
    if is_large_enum(def) {
        return;
    }
    for enumerator in &def.enumerators {
        let value = integer_literal(enumerator.value);
        put!(out, "MIRRORC_CONFIRM_ENUMERATOR({name}, {}, {value});", enumerator.name);
    }
}

fn record(out: &mut Writer, group: &HeaderGroup, def: &TypeDef, name: &str, has_own_bodies: bool) {
    // The parse misses the virtual functions of a base that a template computes. So a class is
    // known to have none only if it has no base.
    if def.polymorphic || has_own_bodies || is_known_to_have_no_base(group, def) {
        put!(out, "MIRRORC_CONFIRM_POLYMORPHIC({name}, {});", def.polymorphic);
    }
    if def.polymorphic {
        put!(out, "MIRRORC_CONFIRM_ABSTRACT({name}, {});", def.is_abstract);
    }
    for base in &def.bases {
        let Some(TypeDef { cpp, .. }) = group.find(&base.name) else { continue };
        put!(out, "MIRRORC_CONFIRM_BASE({name}, /*virtual=*/{}, {cpp});", base.is_virtual);
    }
    for property in def.properties.iter().chain(&def.statics) {
        member(out, group, def, property, name);
    }
    for function in &def.functions {
        let label = format!("{}::{}", def.name, function.cpp_name);
        signature(out, function, &label, &format!("MirrorcType::{}", function.cpp_name));
    }
    // The check of a constructor has to derive from the class.
    if def.cannot_be_a_base {
        return;
    }
    // A constructor without parameters has nothing that could differ.
    for constructor in def.constructors.iter().filter(|it| !it.parameters.is_empty()) {
        put!(out, "MIRRORC_CONFIRM_CONSTRUCTOR({name}, {});", type_of(constructor));
    }
}

/// The model lists unmarked bases only with a class's `GENERATED_BODY()`.
fn is_known_to_have_no_base(group: &HeaderGroup, def: &TypeDef) -> bool {
    let mut bodies = group.headers.iter().flat_map(|header| &header.bodies);
    bodies.any(|body| body.reflected.as_ref() == Some(&def.name) && body.bases.is_empty())
}

fn member(out: &mut Writer, group: &HeaderGroup, def: &TypeDef, property: &Property, owner: &str) {
    let Property { cpp_name: name, ty, storage, is_const, .. } = property;
    let (check, parsed) = match storage {
        Storage::Field => ("FIELD", pattern(group, ty)),
        Storage::Unaligned | Storage::BitField { .. } => ("TYPE", pattern(group, ty)),
        Storage::Reinterpreted { cpp } => {
            let constant = if *is_const { "const " } else { "" };
            return put!(out, "MIRRORC_CONFIRM_REFLECT_AS({owner}, {name}, {constant}{cpp});");
        }
        Storage::Computed { cpp } => {
            return put!(out, "MIRRORC_CONFIRM_GETTER({owner}, {name}, {cpp});");
        }
        Storage::Static { enumerator: false, .. } => ("TYPE", pattern(group, ty)),
        // The compiler refuses an enumerator that does not fit where it is read.
        Storage::Static { enumerator: true, .. } | Storage::Stub { .. } => return,
    };
    put!(out, "MIRRORC_CONFIRM_{check}({owner}, {name}, {});", with_const(parsed, *is_const));

    // To measure a bit-field, the check needs an object in which to store a value.
    let can_be_measured = !is_const && def.constructible && !def.never_constructed();
    if let Storage::BitField { bits, .. } = storage
        && can_be_measured
    {
        put!(out, "MIRRORC_CONFIRM_WIDTH({owner}, {name}, {bits});");
    }
}

/// `label` names the function in the error message, and `qualified` is its C++ name.
fn signature(out: &mut Writer, function: &Function, label: &str, qualified: &str) {
    // The thunk casts a variadic function to the type that the parse saw, which confirms it.
    if function.is_variadic() {
        return;
    }
    let open = match function.receiver {
        Receiver::None => "MIRRORC_CONFIRM_FUNCTION(",
        Receiver::Const | Receiver::Mutable => "MIRRORC_CONFIRM_METHOD(",
    };
    // Compilers disagree on whether the implicit `noexcept` of these is a part of their type.
    let is_deallocation = matches!(&*function.cpp_name, "operator delete" | "operator delete[]");
    let qualifiers = if is_deallocation { String::new() } else { qualifiers(function) };
    let (label, ty) = (c_message(label), type_of(function));
    // This must be one line, since a compiler that finds no such overload shows only the line of
    // the address.
    put!(out, "{open}{label}, (&{qualified}), {ty}{qualifiers});");
}

fn type_of(function: &Function) -> String {
    let parameters = function.parameters.iter().map(|parameter| &parameter.value);
    function_type(function.result.as_ref(), parameters)
}
