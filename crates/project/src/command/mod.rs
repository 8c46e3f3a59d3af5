//! Turns flags, as a build gives them to its compiler, into those that libclang takes.

mod gcc;
mod msvc;

use crate::paths::TrackedPaths;
use camino::Utf8Path;
use mirrorc_diagnostics::{Code, Diagnostic, Result};

/// A response file may name another. Nesting this deep means that there is a cycle.
const MAX_NESTING: usize = 16;

/// The folder that relative paths in a list of flags start from.
#[derive(Clone, Copy)]
pub struct FlagsFolder<'a> {
    pub folder: &'a Utf8Path,
    pub links: &'a TrackedPaths,
}

#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Translated {
    pub flags: Vec<String>,
    /// The target that the compiler builds for by default, if libclang's default may differ.
    pub target: Option<String>,
    /// Whether the compiler is Microsoft's `cl` rather than `clang-cl`.
    pub is_cl: bool,
}

/// Translates Clang's flags, MSVC's flags, or a compiler and its flags. Clang's flags are passed on
/// whole. Of the others, only those that change the meaning of a header are kept.
pub fn translate(words: &[String], origin: FlagsFolder) -> Result<Translated> {
    let words: Vec<_> = words.iter().filter(|word| !word.is_empty()).cloned().collect();
    match compiler(&words) {
        Some(index) => of_compiler(&words[index], &words[index + 1..], origin),
        None => of_compiler("", &words, origin),
    }
}

/// Like [`translate`], for words that are known to start with a program.
pub fn translate_command(words: &[String], origin: FlagsFolder) -> Result<Translated> {
    match &words[compiler(words).unwrap_or(0)..] {
        [program, flags @ ..] => of_compiler(program, flags, origin),
        [] => Ok(Translated::default()),
    }
}

fn of_compiler(program: &str, flags: &[String], origin: FlagsFolder) -> Result<Translated> {
    let named_msvc = is_msvc(program) || flags.iter().any(|flag| flag == "--driver-mode=cl");
    let flags = expanded(flags, named_msvc, origin, 0)?;
    Ok(if named_msvc || (program.is_empty() && msvc::looks_like(&flags)) {
        Translated {
            flags: msvc::translate(&flags, is_clang(program)),
            target: Some(msvc::target(program)),
            is_cl: !is_clang(program),
        }
    } else if program.is_empty() {
        Translated { flags, ..Translated::default() }
    } else {
        let target = gcc::target(&stem(program));
        let installation = gcc::installation(program, target.as_deref());
        Translated {
            flags: installation.into_iter().chain(gcc::kept(&flags, is_clang(program))).collect(),
            target,
            is_cl: false,
        }
    })
}

/// Splits a command line into words, by the quoting rules of the system that its compiler runs on.
pub fn split(line: &str) -> Option<Vec<String>> {
    let words = winsplit::split(line);
    let is_windows = cfg!(windows) || compiler(&words).is_some_and(|at| is_msvc(&words[at]));
    if is_windows { Some(words) } else { shlex::split(line) }
}

/// Returns a program's file name in lower case, without `.exe` or the like.
fn stem(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
    [".exe", ".bat", ".cmd"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name).into()
}

fn is_clang(program: &str) -> bool {
    stem(program).contains("clang") || (cfg!(target_os = "macos") && stem(program) == "c++")
}

fn is_msvc(program: &str) -> bool {
    stem(program).split('-').any(|part| part == "cl")
}

/// Returns the index of the compiler, which may come after launchers such as `ccache`.
fn compiler(words: &[String]) -> Option<usize> {
    const ENDINGS: [&str; 6] = ["++", "cc", "clang", "cxx", "icx", "icpx"];
    let is_program = |word: &&String| {
        !word.starts_with(['-', '@'])
            && (!word.starts_with('/') || Utf8Path::new(word).is_file() || !msvc::is_option(word))
    };
    words.iter().take_while(is_program).position(|word| {
        let stem = stem(word);
        let is_compiler = |part: &str| part == "cl" || ENDINGS.iter().any(|it| part.ends_with(it));
        !["distcc", "icecc"].contains(&&*stem) && stem.split('-').any(is_compiler)
    })
}

/// Replaces each `@file` with the words in that response file.
fn expanded(
    flags: &[String],
    is_msvc: bool,
    origin: FlagsFolder,
    depth: usize,
) -> Result<Vec<String>> {
    let mut words = Vec::new();
    for flag in flags {
        let Some(name) = flag.strip_prefix('@') else {
            words.push(flag.clone());
            continue;
        };
        let path = origin.links.follow(origin.folder, name);
        // CMake names a module map for every C++20 source, but writes it only during the build.
        if path.extension() == Some("modmap") {
            continue;
        }
        let invalid = |problem: &str, help: &str| {
            let message = format!("the response file `{path}` {problem}");
            Diagnostic::new(Code::InvalidProject, message).help(help)
        };
        if depth == MAX_NESTING {
            return Err(invalid("leads back to itself", "take out the `@` that does so").into());
        }
        let text = origin.links.read(&path, "the response file")?;
        let by_windows = winsplit::split(&text.replace(['\r', '\n'], " "));
        let is_msvc = is_msvc
            || compiler(&by_windows).is_some_and(|at| self::is_msvc(&by_windows[at]))
            || msvc::looks_like(&by_windows);
        let inner = if is_msvc {
            Some(by_windows)
        } else {
            shlex::split(&text.replace("\r\n", "\n").replace('\r', "\n"))
        };
        let inner = inner.ok_or_else(|| invalid("ends inside quotes", "close them"))?;
        words.extend(expanded(&inner, is_msvc, origin, depth + 1)?);
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translated(line: &str) -> (String, String) {
        let origin = FlagsFolder { folder: "/no/such".into(), links: &TrackedPaths::default() };
        let found = translate(&split(line).unwrap(), origin).unwrap();
        (found.flags.join(" "), found.target.unwrap_or_default())
    }

    #[test]
    fn flags_for_clang_are_passed_on_whole() {
        let line = "-fno-such-flag -isystem /Data/include -DA";
        assert_eq!(translated(line), (line.to_owned(), String::new()));
    }

    #[test]
    fn a_compiler_keeps_only_what_changes_a_header() {
        let line = "ccache g++-12 -O2 -Wp,-DA,-UB -fconcepts-diagnostics-depth=2 -MT -Dx.o -I inc \
                    -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h -c a.cpp -mavx2";
        assert_eq!(translated(line).0, "-DA -UB -I inc -include a.h -mavx2 -O1");
    }

    #[test]
    fn the_spellings_with_two_dashes_are_kept_too() {
        let line = "g++ --std c++20 --std=c++23 --include a.h --include=b.h -c a.cpp";
        assert_eq!(translated(line).0, "-std=c++20 -std=c++23 -include a.h -include b.h");
    }

    #[test]
    fn the_name_of_a_compiler_tells_its_target() {
        for (line, target) in [
            ("/opt/x/x86_64-w64-mingw32-g++-posix", "x86_64-w64-mingw32"),
            ("distcc aarch64-linux-android24-clang++", "aarch64-linux-android24"),
            ("afl-clang++-19", ""),
            (r#""C:\VS 2022\bin\Hostx64\x86\CL.EXE" /c"#, "i686-pc-windows-msvc"),
            (r"C:\VS\bin\Hostx64\arm64\cl.exe", "aarch64-pc-windows-msvc"),
        ] {
            assert_eq!(translated(line).1, target, "{line}");
        }
    }

    #[test]
    fn options_of_msvc_are_told_from_paths() {
        let line =
            r"cl /nologo /D A#2 -MDd /I..\a /external:I /b /FIp.h /Users/me/a.cpp /link /DEBUG";
        let flags = r"-DA=2 -fms-runtime-lib=dll_dbg -I..\a -isystem/b -includep.h";
        assert_eq!(translated(line).0, flags);
        assert_eq!(
            translated("/std:c++17 /Zp -fchar8_t").0,
            "-std=c++17 -fpack-struct=1 -fchar8_t"
        );
    }
}
