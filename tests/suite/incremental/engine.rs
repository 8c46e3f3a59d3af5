//! A small engine of three modules that can be edited at random. It is valid C++ unless one of its
//! headers is broken on purpose.

use fastrand::Rng;
use std::collections::BTreeMap;
use std::fmt::Write;

/// Each depends on those before it. `tools` has a definition of its own, and so its own unit.
const MODULES: [&str; 3] = ["core", "game", "tools"];
const FOLDERS: [&str; 3] = ["", "Ai/", "Net/Sync/"];
/// Of one length, so that an edit from one to another keeps the size of a file.
const INTEGERS: [&str; 3] = ["int16_t", "int32_t", "int64_t"];
const FLAGS: [&str; 3] = ["", "\"-fshort-enums\"", "\"-std=c++17\""];

/// What a field needs included, and its declaration, with `@` for its name and `$` for the number of
/// its header.
const FIELDS: [(&str, &str); 14] = [
    ("", "PROPERTY() float @;"),
    ("", "/** Doc. */ PROPERTY(ReadOnyl) bool @;"),
    ("", "FUNCTION() int @(int A = 2) const { return A; }"),
    // In angle brackets, so that a shadow of it is seen by every header and not only by some.
    ("<Units.h>", "PROPERTY() FTicks @;"),
    ("<Units.h>", "FPlain @;"),
    ("\"Config.h\"", "PROPERTY() char @[SLOTS];"),
    ("", "\n#if LEVEL >= 2\nPROPERTY() double @;\n#endif\n"),
    ("<lib/scalar.h>", "PROPERTY() lib::Scalar @;"),
    ("\"lib/vec.h\"", "lib::Vec @;"),
    ("<lib/real.h>", "PROPERTY() lib::Real @;"),
    ("<stddef.h>", "PROPERTY() size_t @;"),
    ("<lib/box.h>", "lib::Box<short> @;"),
    ("\"Items.h\"", "FItems @;"),
    ("<lib/own$.h>", "PROPERTY() lib::Own$ @;"),
];

/// The fields whose size the flags of `tools` can change. Another module's header would have two
/// layouts with one, so there it only brings its include.
fn depends_on_the_module(field: &str) -> bool {
    ["LEVEL", "lib::Vec", "lib::Real"].iter().any(|word| field.contains(word))
}

/// Fields that use what another header declares, with `$` for that header's number.
const USES: [&str; 21] = [
    "PROPERTY() char @[Second$];",
    "PROPERTY() F$ @;",
    "PROPERTY() E$ @;",
    "PROPERTY() TRange$<float> @;",
    "PROPERTY() TRange$<TRange$<int>> @;",
    "PROPERTY() FPair$ @;",
    "PROPERTY() FDerived$ @;",
    "FAlias$ @;",
    "PROPERTY() char @[Size$];",
    "PROPERTY() F$* @;",
    "FOuter$::FInner$ @;",
    "lib::Via<FKey$> @;",
    "PASTE(FDerived, $) @;",
    "derived_of($) @;",
    "FListed$ @;",
    "PROPERTY() char @[1 + int(EListed$::Count)];",
    "lib::Chosen<FKey$> @;",
    "lib::IfWide<F$> @;",
    "lib::Found<FKey$> @;",
    "decltype(FNear$() + FNear$()) @;",
    "PROPERTY() char @[injected(lib::Slot<FKey$>())];",
];

const PLAIN: [&str; 2] = ["PROPERTY() double @;", "FUNCTION() virtual void @() {}"];

/// Only some headers have these, since an instance takes a second parse.
const TEMPLATES: &str = "REFLECT() template <class T> struct TRange$ {
    GENERATED_BODY()
    PROPERTY() T Low;
    PROPERTY() @ Steps;
};
template <class T> struct TPair$ { T First, Second; };
REFLECT(AllFields) using FPair$ = TPair$<@>;";

/// Errors that nothing reflected depends on.
const TOLERATED: [&str; 3] =
    ["", "Unknown Helper$(int);", "struct FLoose$ { Unknown Part; void Run(Missing); };"];

const BREAKS: [&str; 6] = [
    "REFLECT() struct FBad$ { GENERATED_BODY() PROPERTY() Unknown Part; };",
    "namespace Open {",
    "#include <lib/absent.h>",
    "#error stop",
    "PROPERTY() int Stray$;",
    "using FLost$ = Unknown;\nREFLECT() struct FBad$ { GENERATED_BODY() FLost$ Part; };",
];

/// What can be set outside the marked headers, each to 0, 1 or 2.
const KNOBS: [&str; 18] = [
    "X-macro list",
    "header probed by a macro",
    "setting of a library",
    "shadow in one module",
    "typedef",
    "macro",
    "definition",
    "flag",
    "forced include",
    "reference only",
    "external",
    "nested external",
    "error in external",
    "probed header",
    "shadow of own",
    "shadow of external",
    "shadow of nested",
    "shadow of system",
];

#[derive(Clone, Default)]
struct Header {
    module: usize,
    folder: usize,
    stem: String,
    fields: Vec<usize>,
    /// Another header's number, and an index into [`USES`].
    uses: Vec<(usize, usize)>,
    integer: usize,
    /// How many members it has that need no include, so that to add one changes only its class.
    plain: usize,
    comments: usize,
    tolerated: usize,
    broken: Option<usize>,
    /// Which key its specialisation of `lib::Chosen` is for, and the length of its X-macro list.
    target: usize,
    /// It defines the macro that a library of its own reads.
    is_wide: bool,
    /// An earlier include folder has a file of its name.
    is_shadowed: bool,
}

#[derive(Clone, Default)]
pub struct Engine {
    headers: BTreeMap<usize, Header>,
    knobs: BTreeMap<&'static str, usize>,
    added: usize,
}

impl Header {
    fn name(&self) -> String {
        format!("{}{}.h", FOLDERS[self.folder], self.stem)
    }

    fn path(&self) -> String {
        format!("{}/{}", MODULES[self.module], self.name())
    }
}

fn stem(id: usize, rng: &mut Rng) -> String {
    format!("{}{id}", rng.uppercase())
}

fn has_templates(id: usize) -> bool {
    id.is_multiple_of(4)
}

/// Another of three settings.
fn turn(setting: &mut usize, rng: &mut Rng) {
    *setting = (*setting + rng.usize(1..3)) % 3;
}

impl Engine {
    pub fn new(rng: &mut Rng) -> Self {
        let mut engine = Self { knobs: KNOBS.map(|knob| (knob, 0)).into(), ..Self::default() };
        (0..10).for_each(|_| engine.add(rng));
        engine
    }

    pub fn is_broken(&self) -> bool {
        self.headers.values().any(|header| header.broken.is_some())
    }

    /// The sweep leaves the output of such a module alone.
    pub fn is_core_reference_only(&self) -> bool {
        self.knobs["reference only"] == 2
    }

    pub fn repair(&mut self) {
        self.headers.values_mut().for_each(|header| header.broken = None);
    }

    fn add(&mut self, rng: &mut Rng) {
        let id = self.added;
        self.added += 1;
        let header = Header {
            module: [0, 0, 1, 1, 2][id % 5],
            folder: rng.usize(..FOLDERS.len()),
            stem: stem(id, rng),
            fields: (0..3).map(|_| rng.usize(..FIELDS.len())).collect(),
            uses: (0..2).map(|_| (rng.usize(..=id), rng.usize(..USES.len()))).collect(),
            ..Header::default()
        };
        self.headers.insert(id, header);
    }

    /// The commonest kind of edit, which leaves a header's includes and names as they are.
    pub fn edit_inside(&mut self, rng: &mut Rng) -> String {
        let header = rng.choice(self.headers.values_mut()).unwrap();
        let (what, ()) = match rng.usize(..6) {
            5 => ("retarget the specialisation and the list in", turn(&mut header.target, rng)),
            0 => ("change the comments of", turn(&mut header.comments, rng)),
            1 | 2 => ("change the members of", turn(&mut header.plain, rng)),
            _ => ("make an edit of the same size in", turn(&mut header.integer, rng)),
        };
        format!("{what} {}", header.path())
    }

    /// Makes one edit of another kind, and says which.
    pub fn edit(&mut self, rng: &mut Rng) -> String {
        if rng.usize(..3) == 0 {
            let knob = KNOBS[rng.usize(..KNOBS.len())];
            turn(self.knobs.entry(knob).or_default(), rng);
            return format!("set {knob:?} to {}", self.knobs[knob]);
        }
        let (id, header) = rng.choice(&mut self.headers).map(|(id, it)| (*id, it)).unwrap();
        let path = header.path();
        let (what, ()) = match rng.usize(..13) {
            0 => ("add a header beside", self.add(rng)),
            1 if id > 3 => ("delete", _ = self.headers.remove(&id)),
            2 => ("rename", header.stem = stem(id, rng)),
            3 => ("move to another folder", turn(&mut header.folder, rng)),
            4 => ("move to another module", turn(&mut header.module, rng)),
            5 => ("break", header.broken = Some(rng.usize(..BREAKS.len()))),
            6 => ("change the tolerated error in", turn(&mut header.tolerated, rng)),
            7 => ("toggle the setting of a library in", header.is_wide ^= true),
            8 => ("toggle the shadow of", header.is_shadowed ^= true),
            9 => ("use a type in", header.uses.push((rng.usize(..=id), rng.usize(..USES.len())))),
            10 => ("remove a field from", _ = header.fields.pop()),
            _ => ("add a field to", header.fields.push(rng.usize(..FIELDS.len()))),
        };
        format!("{what} {path}")
    }

    /// The text of each file, by path.
    pub fn files(&self) -> BTreeMap<String, String> {
        let knob = |knob: &str| self.knobs[knob];
        let integer = |of| INTEGERS[knob(of)];
        let mut files = BTreeMap::from([("mirrorc.toml".to_owned(), self.project_file())]);
        let mut add = |path: &str, text: String| {
            files.insert(path.to_owned(), format!("#pragma once\n#include <stdint.h>\n{text}\n"));
        };
        let units = |of| format!("using FTicks = {};\nenum FPlain {{ Plain }};", integer(of));
        let scalar = |of| format!("namespace lib {{ using Scalar = {}; }}", integer(of));
        let lane = |of| format!("namespace lib {{ using Lane = {}; }}", integer(of));
        add("core/Units.h", units("typedef"));
        add("core/Config.h", format!("#define SLOTS {}", knob("macro") + 1));
        add("core/Prelude.h", format!("#define LEVEL {}", knob("forced include") + 1));
        let list = "#define ITEM(type, name) type name;\n#include \"Items.inc\"\n#undef ITEM";
        add("core/Items.h", format!("struct FItems {{\n{list}\n}};"));
        add("first/Unused.h", String::new());
        add("game/Unused.h", String::new());
        add("tools/Unused.h", String::new());
        add("vendor/lib/scalar.h", scalar("external"));
        add("vendor/lib/lane.h", lane("nested external"));
        add("vendor/lib/vec.h", VEC.to_owned());
        add("vendor/lib/via.h", VIA.to_owned());
        add("vendor/lib/real.h", REAL.to_owned());
        let error = ["", "Unknown helper();", "template <class T> int peek() { return T::no; }"];
        let template = "template <class T> struct Box { T parts[3]; };";
        add(
            "vendor/lib/box.h",
            format!("namespace lib {{ {template} {} }}", error[knob("error in external")]),
        );
        for id in self.headers.keys() {
            // Only one has the probe, since no unit shares a library that has it.
            let probe = if *id == 4 { "|| __has_include(LIB_QUOTE(lib/tuning.h))" } else { "" };
            let text = OWN.replace('$', &id.to_string()).replace("PROBE", probe);
            add(&format!("vendor/lib/own{id}.h"), text);
        }
        for (of, path, text) in [
            ("header probed by a macro", "vendor/lib/tuning.h", String::new()),
            ("probed header", "vendor/lib/simd.h", String::new()),
            (
                "shadow of own",
                "early/Units.h",
                format!("#include \"../core/Units.h\"\n{}", widen(knob("shadow of own"))),
            ),
            (
                "shadow of external",
                "early/lib/scalar.h",
                format!(
                    "#define Scalar Wide\nnamespace lib {{ using Wide = u{}; }}",
                    integer("shadow of external")
                ),
            ),
            ("shadow in one module", "first/lib/lane.h", lane("shadow in one module")),
            ("shadow of nested", "early/lib/lane.h", lane("shadow of nested")),
            (
                "shadow of system",
                "early/stddef.h",
                format!("#include_next <stddef.h>\n#define size_t {}", integer("shadow of system")),
            ),
        ] {
            if knob(of) > 0 {
                add(path, text);
            }
        }
        for (&id, header) in &self.headers {
            add(&header.path(), self.text(id, header));
            if header.is_shadowed {
                let up = "../".repeat(header.name().split('/').count());
                add(
                    &format!("early/{}", header.name()),
                    format!("#include \"{up}{}\"", header.path()),
                );
            }
        }
        let items = format!("ITEM({}, First)\nITEM(char, Second)\n", integer("X-macro list"));
        files.insert("core/Items.inc".to_owned(), items);
        files
    }

    /// The arguments with which a compiler reads the sources of a module.
    pub fn arguments(&self, module: &str) -> Vec<String> {
        let mut arguments = vec!["-std=c++20", FLAGS[self.knobs["flag"]]];
        if self.knobs["forced include"] > 0 {
            arguments.extend(["-include", "core/Prelude.h"]);
        }
        let folders = match module {
            "Tools" => &["-Ifirst", "-Itools", "-Igame", "-Iearly", "-Ivendor", "-Icore"][..],
            "Game" => &["-Igame", "-Iearly", "-Ivendor", "-Icore"],
            _ => &["-Iearly", "-Ivendor", "-Icore"],
        };
        arguments.extend(folders);
        let definitions = self.definitions().into_iter().filter(|_| module == "Tools");
        let arguments = arguments.into_iter().filter(|it| !it.is_empty());
        let arguments = arguments.map(|it| it.trim_matches('"').to_owned());
        arguments.chain(definitions.map(|it| format!("-D{it}"))).collect()
    }

    /// Those that only `tools` has.
    fn definitions(&self) -> Vec<&'static str> {
        let level = ["LEVEL=2", "LEVEL=1", ""][self.knobs["definition"]];
        let setting = ["", "LIB_WIDE", "LIB_UNHEARD"][self.knobs["setting of a library"]];
        [level, setting].into_iter().filter(|it| !it.is_empty()).collect()
    }

    fn project_file(&self) -> String {
        let forced = if self.knobs["forced include"] > 0 { "\"core/Prelude.h\"" } else { "" };
        let shared =
            format!("flags = [{}]\nforce_includes = [{forced}]", FLAGS[self.knobs["flag"]]);
        format!(
            r#"shards = 2
emit = ["cpp", "csharp", "luau"]

[[module]]
name = "Core"
path = "core"
include_dirs = ["early", "vendor"]
reference_only = {}
{shared}

[[module]]
name = "Game"
path = "game"
depends = ["Core"]
{shared}

[[module]]
name = "Tools"
path = "tools"
depends = ["Game"]
defines = {:?}
include_dirs = ["first"]
{shared}
"#,
            self.is_core_reference_only(),
            self.definitions(),
        )
    }

    fn text(&self, id: usize, header: &Header) -> String {
        let mut text = "#include <mirrorc/markers.h>\n#include <lib/via.h>\n".to_owned();
        if header.is_wide {
            text += "#define OWN_WIDE$\n#include <lib/own$.h>\n";
        }
        let own = header.fields.iter().map(|&field| FIELDS[field]);
        let own = own.map(|(include, field)| {
            let is_left_out = depends_on_the_module(field) && MODULES[header.module] != "tools";
            (include.to_owned(), if is_left_out { "" } else { field }.to_owned())
        });
        let used = header.uses.iter().filter(|&&(other, kind)| {
            has_templates(other) || !["TRange", "FPair"].iter().any(|it| USES[kind].contains(it))
        });
        let used = used.filter_map(|&(other, kind)| {
            let used =
                self.headers.get(&other).filter(|it| other < id && it.module <= header.module)?;
            Some((format!("\"{}\"", used.name()), USES[kind].replace('$', &other.to_string())))
        });
        let mut fields = String::new();
        for (index, (include, field)) in own.chain(used).enumerate() {
            if !include.is_empty() {
                writeln!(text, "#include {include}").unwrap();
            }
            writeln!(fields, "    {}", field.replace('@', &format!("M{index}"))).unwrap();
        }
        for (index, field) in PLAIN.iter().enumerate().take(header.plain) {
            writeln!(fields, "    {}", field.replace('@', &format!("Plain{index}"))).unwrap();
        }
        let (integer, comments) =
            (INTEGERS[header.integer], "// A line.\n".repeat(header.comments));
        let templates =
            if has_templates(id) { TEMPLATES.replace('@', integer) } else { String::new() };
        let (tolerated, broken) =
            (TOLERATED[header.tolerated], header.broken.map_or("", |it| BREAKS[it]));
        let chosen = ["FKey$", "FKey$*", "FKey$**"][header.target];
        let listed = ["X(A)", "X(A) X(B)", "X(A) X(B) X(C)"][header.target];
        text += &format!(
            "#include \"{}.generated.h\"
{comments}{tolerated}
REFLECT() enum class E$ : {integer} {{ Off, On }};
{templates}
REFLECT() struct F$ {{
    GENERATED_BODY()
{fields}    PROPERTY() {integer} Last;
}};
REFLECT() struct FDerived$ : F$ {{ GENERATED_BODY() PROPERTY() char Own; }};
using FAlias$ = F$;
constexpr int Size$ = sizeof(F$);
constexpr int First$(1), Second$(sizeof(F$));
struct FOuter$ {{ struct FInner$; }};
struct FOuter$::FInner$ {{ F$ Held; }};
struct FKey$ {{}};
namespace lib {{ template <> struct Traits<FKey$> {{ using Type = F$; }}; }}
template <> struct lib::Chosen<{chosen}> {{ F$ Part; }};
template struct lib::Inject<FKey$, sizeof(F$)>;
{integer} look_up(FKey$);
{integer} operator+(FKey$, FKey$);
struct FNear$ {{ operator FKey$() const; }};
#define LIST$(X) {listed}
struct FListed$ {{ LIST$(AS_FIELD) }};
REFLECT() enum class EListed$ {{ LIST$(AS_ENUMERATOR) Count }};
{broken}",
            header.stem
        );
        text.replace('$', &id.to_string())
    }
}

fn widen(setting: usize) -> String {
    format!("#define FTicks u{}", INTEGERS[setting])
}

const VEC: &str = "#include <lib/lane.h>
#if __has_include(<lib/simd.h>)
namespace lib { struct Vec { Lane lanes[4]; }; }
#else
namespace lib { struct Vec { Lane lanes[3]; }; }
#endif";

const VIA: &str = "#define PASTE(a, b) a##b
#define derived_of(number) FDer##ived##number
#define AS_FIELD(name) short name;
#define AS_ENUMERATOR(name) name,
namespace lib {
template <class T> struct Chosen { char part; };
template <bool> struct EnableIf {};
template <> struct EnableIf<true> { using Type = void; };
template <class T, class = void> struct IfWide { char part; };
template <class T> struct IfWide<T, typename EnableIf<sizeof(T) % 8 == 0>::Type> { double part; };
template <class T> struct Found { decltype(look_up(T())) part; };
template <class T> struct Slot { friend constexpr int injected(Slot); };
template <class T, int N> struct Inject { friend constexpr int injected(Slot<T>) { return N; } };
template <class T> struct Traits;
template <class T> struct Via { typename Traits<T>::Type part; };
}";

const REAL: &str = "#ifdef LIB_WIDE
namespace lib { using Real = double; }
#else
namespace lib { using Real = float; }
#endif";

const OWN: &str = "#define LIB_QUOTE(it) #it
#if defined(OWN_WIDE$) PROBE
namespace lib { using Own$ = double; }
#else
namespace lib { using Own$ = float; }
#endif";
