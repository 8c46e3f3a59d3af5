//! Names, statics, getters and function templates. `scripts.rs` runs what is accepted.

use super::{accepted, assert_refused, model, project};

fn class(members: &str) -> String {
    format!("REFLECT() struct FCase {{ GENERATED_BODY()\n{members}\n}};")
}

#[test]
fn a_prefix_is_stripped_only_where_it_ends_a_word() {
    let sandbox =
        project(&class("PROPERTY() int m_Speed, mHeight, mass, m_2d, m_, m_x, Form_Size;"));
    let settings = format!("strip_prefixes = [\"m_\", \"m\"]\n{}", sandbox.read("mirrorc.toml"));
    sandbox.write("mirrorc.toml", settings);
    let names = ["Speed", "Height", "mass", "m_2d", "m_", "x", "Form_Size"];
    assert_eq!(accepted(&sandbox).0.names("FCase", "properties"), names);
}

#[test]
fn a_cpp_name_is_a_former_name_unless_it_is_taken() {
    let model =
        model(&class(r#"PROPERTY(Name = "Old") int Range; PROPERTY(Name = "Range") int Reach;"#));
    assert_eq!(model.property("FCase", "Old")["metadata"].get("FormerName"), None);
    assert_eq!(model.property("FCase", "Range")["metadata"]["FormerName"], "Reach");
}

#[test]
fn all_fields_takes_the_public_fields_of_a_class_and_of_a_template() {
    let (model, warnings) = accepted(&project(
        "REFLECT(AllFields) template <class T> struct TPair { T A; static int Count; private: T B; };
        REFLECT(AllFields) class CCase { GENERATED_BODY()
            int Hidden; PROPERTY() int Marked; public: TPair<int> Pair; void* Unknown; };",
    ));
    assert_eq!(model.names("CCase", "properties"), ["Marked", "Pair"]);
    assert_eq!(model.names("TPair_int", "properties"), ["A"]);
    assert_eq!(warnings, ["LRT3020"]);
}

#[test]
fn an_alias_can_ask_for_a_static_field_or_an_enumerator() {
    let model = model(
        r#"struct Library { static const int Most = 3; static int Other; enum { Least = 1 }; };
        REFLECT(Fields = "Most, Least") using FLibrary = Library;"#,
    );
    assert_eq!(model.names("FLibrary", "statics"), ["Most", "Least"]);
}

#[test]
fn a_macro_may_write_the_head_of_a_class() {
    let model = model(
        "#define CLASS(head, ...) class head
        REFLECT() CLASS(CBase, Fields) { GENERATED_BODY() PROPERTY() int A; };
        REFLECT() CLASS(CBox : public CBase, Fields, (1, 2)) { GENERATED_BODY() PROPERTY() int B; };",
    );
    assert_eq!(model.names("CBase", "properties"), ["A"]);
    assert_eq!(model.names("CBox", "bases"), ["CBase"]);
}

#[test]
fn a_setter_is_found_under_its_usual_spellings() {
    let model = model(&class(
        "PROPERTY(Setter) bool IsPaused() const; void SetPaused(bool);
        PROPERTY(Setter) float width() const; void setWidth(float);
        PROPERTY(Setter) float top_speed; void set_top_speed(float);
        PROPERTY(Setter) float mass; void Setmass(float);",
    ));
    let setters = ["IsPaused", "width", "top_speed", "mass"]
        .map(|name| model.property("FCase", name)["setter"].clone());
    assert_eq!(setters, ["SetPaused", "setWidth", "set_top_speed", "Setmass"]);
}

#[test]
fn what_cannot_be_reflected_is_refused_with_its_cause() {
    let cases = [
        (
            "LRT3008",
            "both reflected as `FCase::A`",
            "PROPERTY() int A;\nPROPERTY(Name = \"A\") int B; // here",
        ),
        (
            "LRT3008",
            "`GetA` and `A`",
            "PROPERTY() int GetA() const; // here\nPROPERTY() static int A;",
        ),
        (
            "LRT3008",
            "`G` and `F`",
            "FUNCTION() void F(int);\nFUNCTION(Name = \"F\") int G(int); // here",
        ),
        ("LRT1011", "`a b` is not a name", "PROPERTY(Name = \"a b\") int A; // here"),
        ("LRT1011", "constructor", "FUNCTION(Name = \"Make\") FCase(int); // here"),
        ("LRT1008", "`Replicated`", "PROPERTY(Replicated) static int A; // here"),
        ("LRT1000", "`FCase::A` cannot be a property", "PROPERTY() static long double A; // here"),
        (
            "LRT3006",
            "cannot be the `Setter`",
            "PROPERTY(Setter) int GetA() const; FCase SetA(int) const; // here",
        ),
        ("LRT1008", "not a template", "FUNCTION(Instantiate = \"int\") void F(); // here"),
        ("LRT3006", "no method `SetA`", "PROPERTY(Setter) int GetA() const; // here"),
        ("LRT3001", "a member function", "PROPERTY() int GetA(int Index) const; // here"),
        (
            "LRT2006",
            "FMissing",
            "FUNCTION(Instantiate = \"int, FMissing\") template <class T> void F(); // here",
        ),
        (
            "LRT2006",
            "not the name of a type",
            "FUNCTION(Instantiate = \"int; }\") template <class T> void F(); // here",
        ),
    ];
    let snippets = cases.map(|(.., members)| class(members));
    let cases = cases
        .iter()
        .zip(&snippets)
        .map(|((code, cause, _), snippet)| (*code, *cause, snippet.as_str()));
    assert_refused(&cases.collect::<Vec<_>>());

    assert_refused(&[(
        "LRT3008",
        "overrides a function that is reflected as `Power`",
        r#"REFLECT() struct FBase { GENERATED_BODY() FUNCTION(Name = "Power") virtual int Damage(); };
        REFLECT() struct FHeir : FBase { GENERATED_BODY()
            FUNCTION() int Damage() override; // here
        };"#,
    )]);
}
