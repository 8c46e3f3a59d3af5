//! Input that grows in one direction, at each limit that LRT3018 lists and far beyond it.

use crate::{Run, Runnable, Sandbox};

pub struct Extreme {
    /// Text that the error message must contain.
    pub said: &'static str,
    /// The greatest size that is accepted, and one that would take minutes or gigabytes.
    pub sizes: [usize; 2],
    write: fn(&Sandbox, usize) -> String,
}

fn class(members: &str) -> String {
    format!("REFLECT() struct FAll {{ GENERATED_BODY()\n{members}\n}};\n")
}

fn each(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1)).collect()
}

fn chain(count: usize, link: impl Fn(usize, usize) -> String) -> String {
    "REFLECT(ScriptValue) struct S0 { GENERATED_BODY() PROPERTY() char A; };\n".to_owned()
        + &each(count, link)
}

pub const EXTREMES: &[Extreme] = &[
    Extreme {
        said: "more than 32 containers",
        sizes: [32, 200],
        write: |_, n| class(&format!("PROPERTY() int A{};", "[1]".repeat(n))),
    },
    Extreme {
        said: "nested more than 256 deep",
        sizes: [256, 50_000],
        write: |_, n| class(&format!("FUNCTION() void F(int {}A);", "*".repeat(n))),
    },
    Extreme {
        said: "longer than 1 MiB",
        sizes: [17, 40],
        write: |_, n| {
            let aliases = each(n, |a, b| format!("using T{b} = P<T{a}, T{a}>;\n"));
            let function = class(&format!("FUNCTION() void F(T{n}*);"));
            format!("template <class, class> struct P; using T0 = int;\n{aliases}{function}")
        },
    },
    Extreme {
        said: "more than 256 classes deep",
        sizes: [256, 3000],
        write: |_, n| {
            chain(n, |a, b| {
                format!(
                    "REFLECT(ScriptValue) struct S{b} {{ GENERATED_BODY() PROPERTY() S{a} A; }};\n"
                )
            })
        },
    },
    Extreme {
        said: "more than 256 classes deep",
        sizes: [256, 1000],
        write: |_, n| {
            let bases = each(n - 1, |a, b| format!("struct S{b} : S{a} {{}};\n"));
            format!(
                "struct S0 {{}};\n{bases}REFLECT() struct FAll : S{} {{ GENERATED_BODY() }};",
                n - 1
            )
        },
    },
    Extreme {
        said: "more than 4096 ways to its bases",
        sizes: [10, 16],
        write: |_, n| {
            let sides = each(n, |a, b| {
                format!(
                    "struct L{a} : virtual S{a} {{}}; struct R{a} : virtual S{a} {{}}; struct S{b} : L{a}, R{a} {{}};\n"
                )
            });
            format!("struct S0 {{}};\n{sides}REFLECT() struct FAll : S{n} {{ GENERATED_BODY() }};")
        },
    },
    Extreme {
        said: "more than 1000000 fields",
        sizes: [18, 40],
        write: |_, n| {
            chain(n, |a, b| {
                format!(
                    "REFLECT() struct S{b} {{ GENERATED_BODY() PROPERTY() S{a} A; PROPERTY() S{a} B; }};\n"
                )
            })
        },
    },
    Extreme {
        said: "more than 8 instances",
        sizes: [8, 1_000_000],
        write: |_, n| {
            let template = "REFLECT() template <int N> struct T { PROPERTY() T<(N > 0 ? N - 1 : 0)>* Next; };\n";
            template.to_owned() + &class(&format!("PROPERTY() T<{n}> A;"))
        },
    },
    Extreme {
        said: "more than 64 namespaces",
        sizes: [64, 5000],
        write: |_, n| format!("namespace {} {{ {} }}", vec!["a"; n].join("::"), class("")),
    },
    Extreme {
        said: "more than 256 parameters",
        sizes: [256, 20_000],
        write: |_, n| class(&format!("FUNCTION() void F({});", vec!["int = 0"; n].join(", "))),
    },
    Extreme {
        said: "more than 256 specifiers",
        sizes: [256, 9000],
        write: |_, n| class(&format!("PROPERTY({}) int A;", each(n, |a, _| format!("X{a},")))),
    },
    Extreme {
        said: "more than 32 parentheses",
        sizes: [32, 30_000],
        write: |_, n| {
            class(&format!("PROPERTY(Category = {}{}) int A;", "(".repeat(n), ")".repeat(n)))
        },
    },
    Extreme {
        said: "longer than 64 KiB",
        sizes: [65_536, 1_000_000],
        write: |_, n| class(&format!("PROPERTY({}) int A;", "x".repeat(n))),
    },
    Extreme {
        said: "#include nested too deeply",
        sizes: [198, 1000],
        write: |sandbox, n| {
            for index in 1..=n {
                let next = format!("#pragma once\n#include \"{}.inl\"\n", index + 1);
                sandbox.write(&format!("src/{index}.inl"), if index < n { &next } else { "" });
            }
            sandbox.write(
                "src/Top.h",
                "#pragma once\n#include <mirrorc/markers.h>\n#include \"1.inl\"\n\
                 #include \"Top.generated.h\"\nREFLECT() enum E { A };",
            );
            class("")
        },
    },
];

impl Extreme {
    /// Generates for every language, under a cap on memory and time.
    pub fn run(&self, size: usize) -> Run {
        let sandbox = Sandbox::new();
        sandbox.bare_header("src/All.h", &(self.write)(&sandbox, size));
        sandbox
            .capped_mirrorc(&["generate", "--emit", "csharp,luau", "--message-format", "json"])
            .run()
    }

    #[track_caller]
    pub fn assert_refused(&self, size: usize) {
        let found = self.run(size).exits(1).diagnostics();
        let is_it = |it: &crate::Diagnostic| it.message.contains(self.said) && it.line.is_some();
        assert!(found.iter().any(is_it), "{size} is not refused with `{}`: {found:?}", self.said);
    }
}
