//! Damages a file at random. The result must be accepted, or refused with a location inside the
//! file.

use fastrand::Rng;
use mirrorc_broma::{BromaInput, build, enums_of_header, parse};
use mirrorc_diagnostics::Diagnostic;
use mirrorc_model::broma::{BromaFieldContent, Platform};
use mirrorc_scan::{Lexer, ScannedHeader};

const SAMPLE: &str = r#"
#include <Other.bro>
#import win <windows.h>
namespace n { enum class E : short { A = 1 << 2, B = (A | 3) * -2, C = 'c' }; enum F : int; }
using Pair = std::pair<int, n::E>;
using Grid = gd::vector<gd::map<Pair, gd::string>>;
/// One.
[[link(win, android), depends(B), note("a \" b")]]
class n::A : public B, C {
    A(int x = 3) : m_x(x) {}
    A(A const& other) = win 0x8, linux 0x9;
    virtual ~A() = mac inline, ios 0x10;
    [[missing(ios)]] virtual int f(char const* text = "x", float&) const = win 0x20, inline { return '}'; }
    static n::A* make(std::function<void(int, B*)>, ...) = linux 0x30;
    bool operator==(n::A const&) = m1 0x40;
    gd::string exported(gd::vector<C*> const&, Unknown*, n::F);
    PAD = win 0x10, android32 0x4;
    mac, ios { unsigned long long m_x; ///< Two.
    }
    std::array<Grid, 3> m_grids;
    C m_c[2][3];
}
struct B { virtual void g() = 0; virtual void g(int); char m_b = 1; }
class C { using Own = C*; Own m_next; std::optional<double> m_value; }
class n { static void h(B*) = imac 0x50; }
win { int free(void) = win 0x60; }
"#;

const ODD: [&[u8]; 14] = [
    b"/*",
    b"\"",
    b"\\\n",
    b"\xff",
    b"\0",
    b"\r",
    b"\n#",
    b"R\"(",
    b"0xffffffffffffffff",
    b"0",
    b"99999999999999999999",
    "é".as_bytes(),
    b"typedef",
    b"virtual",
];

fn damaged(random: &mut Rng, pieces: &[&[u8]]) -> Vec<u8> {
    let mut parts = pieces.to_vec();
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..parts.len()), pieces[random.usize(..pieces.len())]);
        let is_word =
            |piece: &[u8]| piece.trim_ascii().first().is_some_and(u8::is_ascii_alphanumeric);
        match random.u8(..12) {
            0 => _ = parts.remove(at),
            1 => parts.insert(at, other),
            2 => parts.insert(at, ODD[random.usize(..ODD.len())]),
            3 => parts.truncate(at + 1),
            4 => {
                let run = parts[at..parts.len().min(at + random.usize(1..12))]
                    .repeat(random.usize(1..80));
                parts.splice(at..at, run);
            }
            // Swapping one word for another often leaves a file that parses, which tests the layout
            // too.
            _ if is_word(parts[at]) && is_word(other) => parts[at] = other,
            _ => {}
        }
        parts.push(b"");
    }
    parts.concat()
}

#[test]
fn no_damage_makes_it_panic_or_misplace_an_error() {
    let rounds = std::env::var("BROMA_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    let mut start = 0;
    let pieces = Lexer::new(SAMPLE.as_bytes())
        .map(|token| &SAMPLE.as_bytes()[std::mem::replace(&mut start, token.end)..token.end]);
    let pieces: Vec<_> = pieces.collect();
    let (mut built, mut refused) = (0, 0);
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let text = damaged(&mut random, &pieces);
        let shown = || format!("seed {seed}: {}", String::from_utf8_lossy(&text));
        let mut check = |error: &Diagnostic| {
            let span = error.span.as_ref().unwrap();
            assert!(
                span.start <= span.end && span.end <= text.len() && error.help.is_some(),
                "{}",
                shown()
            );
            refused += 1;
        };
        enums_of_header(&ScannedHeader::new("a.h".into(), text.clone(), &Default::default()));
        let Ok(file) = parse("a.bro".into(), &text, None).map_err(|error| check(&error)) else {
            continue;
        };
        let input = BromaInput {
            module: "Fuzz",
            platform: Platform::ALL[random.usize(..Platform::ALL.len())],
            files: &[file],
            supplements: &[],
            partial: &[],
            inline_definitions: random.bool(),
            is_geode: random.bool(),
            known: &[],
            relative: &|path| path.to_owned(),
        };
        let Ok(result) = build(&input).map_err(|errors| errors.iter().for_each(check)) else {
            continue;
        };
        built += 1;
        for class in &result.library.classes {
            let offsets: Vec<_> = class.fields.iter().map(|field| field.offset).collect();
            assert!(offsets.is_sorted_by(|a, b| a < b), "{}", shown());
            let ends = class.fields.iter().map(|field| match field.content {
                BromaFieldContent::Bytes { size, .. } => field.offset + size,
                BromaFieldContent::Member { .. } => field.offset + 1,
            });
            assert!(
                ends.max().zip(class.size).is_none_or(|(end, size)| end <= size),
                "{}",
                shown()
            );
        }
    }
    assert!(built > rounds / 4 && refused > rounds / 4, "{built} built, {refused} refused");
}
