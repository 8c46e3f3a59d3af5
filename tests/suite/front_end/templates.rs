//! Marked templates and aliases.

use super::{accepted, assert_refused, model, project};
use serde_json::json;

#[test]
fn an_instance_is_registered_on_use_under_a_stable_name() {
    let model = model(
        "#include <string>\n#include <vector>
        namespace Math {
        template <class T, int N> struct TVec { PROPERTY() T Data[N]; };
        REFLECT() using FVector3 = TVec<float, 3>;
        REFLECT(ReflectedName = \"FCell\") typedef TVec<int16_t, 2> FIntVector2;
        /** Two ends. */
        REFLECT(Category = \"Math\") template <class T> struct TRange { PROPERTY(Editable) T Min; T Unmarked; };
        template <class T> REFLECT() struct TNode { PROPERTY() std::vector<TNode> Children; PROPERTY() TRange<T>* Range; };
        }
        REFLECT() struct FUser { GENERATED_BODY()
            PROPERTY() Math::TRange<float> Plain;
            PROPERTY() Math::TRange<Math::TVec<float, 3>> Spelt;
            PROPERTY() Math::TRange<Math::FVector3> Aliased;
            PROPERTY() std::vector<Math::TRange<std::string>> NeverInstantiated;
            FUNCTION() void Walk(const Math::TNode<uint64_t>& Node);
        };",
    );
    let instances =
        ["TRange_float", "TRange_FVector3", "TRange_string", "TNode_uint64", "TRange_uint64"];
    let expected = ["Math::FVector3", "Math::FCell", "FUser"].map(String::from);
    let expected: Vec<_> =
        expected.into_iter().chain(instances.map(|name| format!("Math::{name}"))).collect();
    assert_eq!(model.type_names(), expected);
    assert_eq!(model.ty("Math::FCell")["size"], 4);
    assert_eq!(model.ty("Math::TRange_FVector3")["size"], 24);
    assert_eq!(
        model.ty("Math::TRange_uint64")["metadata"],
        json!({"Category": "Math", "ToolTip": "Two ends."})
    );
    assert_eq!(model.property("Math::TRange_FVector3", "Min")["type"]["name"], "Math::FVector3");
    assert_eq!(
        model.property("Math::TNode_uint64", "Children")["type"]["element"]["name"],
        "Math::TNode_uint64"
    );
}

#[test]
fn a_value_in_an_instance_name_has_its_own_sign() {
    let model = model(
        "REFLECT() template <bool B, uint8_t U, int I> struct TKey { PROPERTY() int A; };
        REFLECT() struct FUser { GENERATED_BODY() PROPERTY() TKey<true, 200, -3> Key; };",
    );
    assert_eq!(model.type_names(), ["FUser", "TKey_1_200_minus3"]);
}

#[test]
fn an_instance_has_the_members_of_its_own_specialisation() {
    let model = model(
        "REFLECT() template <class T> struct TBase { PROPERTY() T Id; };
        REFLECT() template <class T> struct TBox : TBase<T> { GENERATED_BODY()
            FUNCTION() explicit TBox(T Value);
            FUNCTION() T Scaled(T By = T(2)) const;
            FUNCTION() T Scaled(bool Twice);
            T GetHeld() const;
        private:
            PROPERTY(Getter) T Held;
        };
        template <class T> struct TBox<T*> { PROPERTY() T Pointee; };
        REFLECT(Category = \"Flag\") template <> struct TBox<bool> { PROPERTY() uint8_t Bits; };
        extern template struct TBox<short>;
        REFLECT() struct FUser { GENERATED_BODY()
            PROPERTY() TBox<double>* A; PROPERTY() TBox<int*>* B; PROPERTY() TBox<bool>* C; PROPERTY() TBox<short>* D;
        };",
    );
    let members = ["TBox_double", "TBox_int_ptr", "TBox_bool", "TBox_int16"]
        .map(|name| model.names(name, "properties"));
    assert_eq!(members, [["Held"], ["Pointee"], ["Bits"], ["Held"]]);
    assert_eq!(model.ty("TBox_bool")["metadata"]["Category"], "Flag");
    let boxed = model.ty("TBox_double");
    assert_eq!(model.names("TBox_double", "bases"), ["TBase_double"]);
    assert_eq!(boxed["constructors"][0]["parameters"][0]["cpp"], "double");
    assert_eq!(boxed["functions"][0]["parameters"][0]["default"], "T(2)");
    assert_eq!(
        [0, 1].map(|index| &boxed["functions"][index]["parameters"][0]["cpp"]),
        ["double", "bool"]
    );
    assert_eq!(model.property("TBox_double", "Held")["getter"], "GetHeld");
}

#[test]
fn an_alias_reflects_what_it_asks_of_a_type_that_has_no_markers() {
    let sandbox = project(
        "#include \"../third/Vendor.h\"
        REFLECT(AllFields) using FAll = vendor::Body;
        REFLECT(Fields = \"y\", Methods = \"Length, Shared\") using FSome = vendor::Point;
        REFLECT() using EKind = vendor::Kind;",
    );
    sandbox.write(
        "third/Vendor.h",
        "#pragma once
        namespace vendor {
        enum Kind { Still = 2 };
        struct Base { int Shared(); };
        struct Point : Base { float x, y; float Length() const; float Length(int axis) const; private: float Length(bool); };
        struct Body { /** In kilograms. */ float mass; void* user; Kind kind; Point at; private: int hidden; };
        }",
    );
    let (model, warnings) = accepted(&sandbox);
    assert_eq!(warnings, ["LRT3020"]);
    assert_eq!(model.names("FAll", "properties"), ["mass", "kind", "at"]);
    assert_eq!(model.property("FAll", "mass")["metadata"]["ToolTip"], "In kilograms.");
    assert_eq!(model.property("FAll", "kind")["type"]["name"], "EKind");
    assert_eq!(model.names("FSome", "properties"), ["y"]);
    assert_eq!(model.names("FSome", "functions"), ["Length", "Length", "Shared"]);
}

#[test]
fn what_cannot_be_instantiated_or_named_is_refused() {
    assert_refused(&[
        ("LRT2005", "float", "REFLECT() using FNumber = float; // here"),
        (
            "LRT2005",
            "not defined",
            "struct FOpaque;\nREFLECT(AllFields) using FAlias = FOpaque; // here",
        ),
        (
            "LRT2006",
            "undefined template",
            "template <class T> struct TLater;\nREFLECT() using FAlias = TLater<int>; // here",
        ),
        (
            "LRT2007",
            "FPlain",
            "struct FPlain { int A; };\nREFLECT() using FAlias = FPlain; // here",
        ),
        (
            "LRT3006",
            "`B`",
            "struct FPlain { int A; };\nREFLECT(Fields = \"A, B\") using FAlias = FPlain; // here",
        ),
        (
            "LRT3013",
            "private",
            "REFLECT() template <class T> class TBox {\nPROPERTY() T Held; // here\n};\nREFLECT() using FBox = TBox<int>;",
        ),
        (
            "LRT3008",
            "already",
            "template <class T> struct TBox { PROPERTY() T A; };\nREFLECT() using FA = TBox<int>;\nREFLECT() using FB = TBox<int>; // here",
        ),
        (
            "LRT9005",
            "'::'",
            "template <class T> struct TBox {\nPROPERTY() typename T::Type A; // here\n};\nREFLECT() using FAlias = TBox<int>;",
        ),
        (
            "LRT2006",
            "instances lead to it",
            "REFLECT() template <class T> struct TGrow {\nPROPERTY() TGrow<TGrow>* Next; // here\n};\n\
             REFLECT() struct FUser { GENERATED_BODY() PROPERTY() TGrow<int> First; };",
        ),
    ]);
}
