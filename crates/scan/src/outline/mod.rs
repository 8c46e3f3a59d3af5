//! What a header declares at namespace scope, and what each declaration mentions. It tells how far
//! an edit can reach. Wherever the tokens leave a doubt, it errs towards further.

mod reader;
mod roles;

use crate::{Digest, MarkerNames, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outline {
    /// Stands for all that can bear on code which mentions none of the header's names: those names
    /// themselves, its directives, its uses of macros, its friends and its operators.
    pub frame: Digest,
    pub declarations: Vec<Declaration>,
    /// Each class, enum or inline namespace that it declares: its namespace, and its name.
    pub announced: Vec<(Word, Word)>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Declaration {
    pub role: Role,
    pub names: Vec<String>,
    /// Sorted.
    pub words: Vec<Word>,
    /// What is passed to macros, which may paste it into other names, each with its macro. A
    /// parameter of the macro that is being defined is empty.
    pub arguments: Vec<(Word, String)>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// Other code can use it only by one of its names.
    Named,
    /// The same, for a class or an enum.
    Class,
    /// The same, for a specialisation, with the words in its template arguments.
    Specialises(Vec<Word>),
    /// Only code that has its operands can use it. These are the words of its parameters.
    Operator(Vec<Word>),
    /// The result of a function, which a library may find through these words of its parameters.
    Hook(Vec<Word>),
    /// An assertion, the head of a namespace, or an operator that gives no more than `bool` or the
    /// type of an operand.
    Inert,
    Macro {
        has_parameters: bool,
        pastes: bool,
        /// It leaves the braces of a class open.
        opens_class: bool,
    },
    /// It may declare anything.
    #[default]
    Unknown,
}

impl Declaration {
    pub fn mentions_any<'w>(&self, words: impl IntoIterator<Item = &'w Word>) -> bool {
        words.into_iter().any(|word| self.words.binary_search(word).is_ok())
    }
}

impl Outline {
    /// `odd_macros` are the project's that do not look like one.
    pub fn new(text: &[u8], odd_macros: &FxHashSet<&[u8]>, names: &MarkerNames) -> Self {
        reader::read(text, odd_macros, names)
    }

    /// Takes out of `names` one for each time that it has that name, and leaves the rest once each.
    pub fn drop_listed(&self, names: &mut Vec<String>) {
        let code = self.declarations.iter().filter(|it| !matches!(it.role, Role::Macro { .. }));
        let mut listed = FxHashMap::<_, isize>::default();
        code.flat_map(|it| &it.names).for_each(|name| *listed.entry(name).or_default() += 1);
        names.retain(|name| {
            listed.get_mut(name).is_none_or(|left| {
                *left -= 1;
                *left < 0
            })
        });
        names.sort_unstable();
        names.dedup();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_declaration_has_its_names_or_is_unknown() {
        for (text, expected) in [
            (
                "namespace A { REFLECT() class GAME_API CFoo final : public B::C<int> { int X; } Foo; }",
                "CFoo Foo",
            ),
            ("template <class T = D> struct TBox; struct FLater;", "TBox"),
            ("enum E : int { A = 1, B }; enum class F { C };", "E A B F"),
            ("using A = B<C>; using N::D; typedef B<C, D> E[2], F;", "A D E F"),
            (
                "constexpr std::size_t N = sizeof(C); inline struct P* Get(int A) { return {}; }",
                "N Get",
            ),
            ("constexpr int C::Size() { return 1; } bool operator==(A, B) {}", "C Size"),
            ("struct A : B<void(int)> {}; int N = C{} + D; using enum E;", "A N ?"),
            ("int A = 1, B = 2; typedef void (*F)(C); DECLARE(C) using namespace N;", "? ? ? ?"),
            ("#if A\nnamespace B {\n#else\nnamespace C {\n#endif\n}", "?"),
        ] {
            let declarations =
                Outline::new(text.as_bytes(), &FxHashSet::default(), &MarkerNames::default())
                    .declarations;
            let names = declarations
                .into_iter()
                .flat_map(|d| if d.role == Role::Unknown { vec!["?".into()] } else { d.names });
            assert_eq!(names.collect::<Vec<_>>().join(" "), expected, "{text}");
        }
    }

    #[test]
    fn the_frame_holds_what_reaches_code_that_names_nothing() {
        let frame = |member: &str| {
            Outline::new(
                format!("struct FA {{ int X;\n{member}\n}};").as_bytes(),
                &FxHashSet::default(),
                &MarkerNames::default(),
            )
            .frame
        };
        for inside in
            ["// a", "PROPERTY(Editable) float Y = 1;", "virtual void Run(FOther* Other);"]
        {
            assert_eq!(frame(inside), frame(""), "{inside}");
        }
        for outside in
            ["struct FB* Next;", "friend void Run();", "#define A", "PACK(1)", "}; struct FB {"]
        {
            assert_ne!(frame(outside), frame(""), "{outside}");
        }
    }
}
