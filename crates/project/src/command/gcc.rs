//! Command lines in the style of GCC.
//!
//! Only the flags in these lists are kept. libclang refuses many of GCC's others, and modules that
//! differ only in the others can share a parse.

use camino::Utf8Path;
use std::collections::BTreeSet;

/// Flags whose value is joined to them or is the next word.
const WITH_VALUE: &str = "-D -U -I -F -isystem -iquote -idirafter -iframework -include -imacros \
    -isysroot --sysroot -target -arch -stdlib++-isystem";

/// Flags that are dropped together with the next word, which could be mistaken for a flag.
const DROPPED_WITH_VALUE: &str = "-o -x -MF -MT -MQ -include-pch -mllvm -Xlinker -Xassembler";

/// Prefixes of whole flags.
const KEPT_FLAGS: &str = "-std= -stdlib= --target= --gcc-toolchain= --gcc-install-dir= -nostdinc \
    -nostdlibinc -pthread -ansi -m32 -m64 -mx32 -march= -mcpu= -mabi= -mfpu= -mfloat-abi=";

/// Prefixes of the text after `-f` or `-fno-`.
const LANGUAGE_SWITCHES: &str = "exceptions rtti signed-char unsigned-char short-enums short-wchar \
    pack-struct char8_t ms-extensions ms-compatibility declspec operator-names freestanding \
    template-depth constexpr-depth delayed-template-parsing experimental-library openmp fast-math \
    finite-math-only";

/// Prefixes of the text after `-m` or `-mno-`.
const MACHINE_SWITCHES: &str = "sse ssse avx fma f16c bmi popcnt lzcnt aes pclmul ms-bitfields thumb \
    simd128 unicode align-double long-double- macos ios-version-min";

fn starts_with_any(flag: &str, list: &str) -> bool {
    list.split(' ').any(|start| flag.starts_with(start))
}

fn is_in(flag: &str, list: &str) -> bool {
    list.split(' ').any(|option| flag == option)
}

pub fn takes_next(flag: &str) -> bool {
    is_in(flag, WITH_VALUE) || is_in(flag, DROPPED_WITH_VALUE)
}

fn affects_headers(flag: &str) -> bool {
    let switch = |kind, list| {
        let name = flag.strip_prefix(kind).map(|name: &str| name.trim_start_matches("no-"));
        name.is_some_and(|name| starts_with_any(name, list))
    };
    starts_with_any(flag, WITH_VALUE)
        || starts_with_any(flag, KEPT_FLAGS)
        || switch("-f", LANGUAGE_SWITCHES)
        || switch("-m", MACHINE_SWITCHES)
}

/// Returns the flags that change what a header means.
pub fn kept(flags: &[String], is_clang: bool) -> Vec<String> {
    let unwrapped = flags.iter().filter(|flag| !is_in(flag, "-Xclang -Xpreprocessor"));
    let mut flags = unwrapped.flat_map(|flag| match flag.split_once('=').unwrap_or((flag, "")) {
        _ if flag.starts_with("-Wp,") => flag.split(',').skip(1).collect(),
        // Both compilers take these with two dashes too.
        ("--std", _) | ("--include", "") => vec![&flag[1..]],
        ("--include", name) => vec!["-include", name],
        _ => vec![flag.as_str()],
    });
    let (mut kept, mut level, mut sanitizers) = (Vec::new(), None, BTreeSet::new());
    while let Some(flag) = flags.next() {
        let value = if takes_next(flag) { flags.next() } else { None };
        if let Some(given) = flag.strip_prefix("-O").filter(|it| is_in(it, " 0 1 2 3 g s z fast")) {
            level = Some(given);
        } else if flag == "-std" {
            kept.extend(flags.next().map(|standard| format!("-std={standard}")));
        } else if let Some(names) = flag.strip_prefix("-fsanitize=") {
            sanitizers.extend(names.split(',').filter(|name| is_in(name, "address thread memory")));
        } else if let Some(names) = flag.strip_prefix("-fno-sanitize=") {
            sanitizers.retain(|on| !names.split(',').any(|off| off == *on || off == "all"));
        } else if affects_headers(flag) && !is_in(flag, DROPPED_WITH_VALUE) {
            kept.extend([flag].into_iter().chain(value).map(str::to_owned));
        }
    }
    // Optimisation levels that define the same macros are merged into one.
    let optimised = match level {
        None | Some("0") => "",
        Some("s" | "z") => "-Os",
        Some("fast") => "-O1 -ffast-math",
        Some(_) => "-O1",
    };
    kept.extend(optimised.split_whitespace().map(str::to_owned));
    // Code detects a sanitizer through `__has_feature` in Clang, and through a macro in other
    // compilers.
    kept.extend(sanitizers.into_iter().map(|name| match is_clang {
        true => format!("-fsanitize={name}"),
        false => format!("-D__SANITIZE_{}__", name.to_uppercase()),
    }));
    kept
}

/// Returns the target triple that a compiler's name implies. A cross compiler has it as a prefix.
pub fn target(stem: &str) -> Option<String> {
    let parts: Vec<_> = stem.split('-').collect();
    match parts.iter().rposition(|part| is_in(part, "g++ gcc c++ cc clang++ clang")) {
        Some(at) if at >= 2 => Some(parts[..at].join("-")),
        // On Windows, libclang's default target is MSVC, which is wrong for GCC.
        Some(0) if cfg!(windows) && !stem.starts_with("clang") => Some("x86_64-w64-mingw32".into()),
        _ => is_in(stem, "em++ emcc").then(|| "wasm32-unknown-emscripten".into()),
    }
}

/// Returns the flag that makes libclang use the standard library of a GCC outside the system's
/// folders.
pub fn installation(program: &str, target: Option<&str>) -> Option<String> {
    let prefix = Utf8Path::new(program).ancestors().nth(2).filter(|it| it.is_absolute())?;
    let is_mingw = target.is_some_and(|target| target.contains("mingw"));
    let option = if is_mingw { "--sysroot" } else { "--gcc-toolchain" };
    (prefix != "/usr" && prefix != "/" && prefix.join("lib/gcc").is_dir())
        .then(|| format!("{option}={prefix}"))
}
