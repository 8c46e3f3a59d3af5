//! Command lines in the style of `cl` and `clang-cl`. Each option becomes what `clang-cl -###`
//! shows for it.

use super::gcc;
use camino::Utf8Path;

/// Options whose value is joined to them or is the next word, each with Clang's spelling. A space
/// at the end means that Clang takes the value as a separate word.
const WITH_VALUE: [(&str, &str); 11] = [
    ("D", "-D"),
    ("U", "-U"),
    ("I", "-I"),
    ("FI", "-include"),
    ("external:I", "-isystem"),
    ("imsvc", "-imsvc"),
    ("winsysroot", "-Xmicrosoft-windows-sys-root "),
    ("vctoolsdir", "-Xmicrosoft-visualc-tools-root "),
    ("vctoolsversion", "-Xmicrosoft-visualc-tools-version "),
    ("winsdkdir", "-Xmicrosoft-windows-sdk-root "),
    ("winsdkversion", "-Xmicrosoft-windows-sdk-version "),
];

const SWITCHES: [(&str, &str); 29] = [
    ("fp:fast", "-ffast-math"),
    ("openmp", "-fopenmp"),
    ("std:c++latest", "-std=c++26"),
    ("std:c++23preview", "-std=c++23"),
    ("MD", "-fms-runtime-lib=dll"),
    ("MDd", "-fms-runtime-lib=dll_dbg"),
    ("MT", "-fms-runtime-lib=static"),
    ("MTd", "-fms-runtime-lib=static_dbg"),
    ("GR-", "-Xclang -fno-rtti-data"),
    ("J", "-funsigned-char"),
    ("X", "-nostdlibinc"),
    ("Zp", "-fpack-struct=1"),
    ("Zc:wchar_t-", "-Xclang -fno-wchar"),
    ("Zc:__cplusplus", "-D__cplusplus=_MSVC_LANG"),
    ("Zc:__cplusplus-", "-D__cplusplus=199711L"),
    ("Zc:char8_t", "-fchar8_t"),
    ("Zc:char8_t-", "-fno-char8_t"),
    ("permissive-", "-fno-delayed-template-parsing"),
    ("vd0", "-Xclang -vtordisp-mode=0"),
    ("vd2", "-Xclang -vtordisp-mode=2"),
    ("Gv", "-Xclang -fdefault-calling-conv=vectorcall"),
    ("EHs-", "-fno-exceptions"),
    ("EHs-c-", "-fno-exceptions"),
    ("EHsc", "-fexceptions"),
    ("arch:SSE2", "-msse2"),
    ("arch:SSE4.2", "-msse4.2"),
    ("arch:AVX", "-march=sandybridge"),
    ("arch:AVX2", "-march=haswell"),
    ("arch:AVX512", "-march=skylake-avx512"),
];

/// Whether a word that begins with `/` could be an option with a value, rather than a path.
pub fn is_option(word: &str) -> bool {
    WITH_VALUE.iter().any(|(name, _)| word[1..].starts_with(name))
}

/// Whether a list of flags without a compiler contains one that only MSVC takes.
pub fn looks_like(flags: &[String]) -> bool {
    let before = [""].into_iter().chain(flags.iter().map(String::as_str));
    before.zip(flags).any(|(before, flag)| {
        let is_value = gcc::takes_next(before) || before.starts_with("-X");
        let is_slashed = || flag.starts_with('/') && !Utf8Path::new(flag).exists();
        flag.starts_with("-std:") || (!is_value && is_slashed())
    })
}

/// Returns the target triple. Each `cl` is in a folder that is named after its target.
pub fn target(program: &str) -> String {
    let folder = program.rsplit(['/', '\\']).nth(1).unwrap_or_default().to_ascii_lowercase();
    let machine = match folder.as_str() {
        "x86" => "i686",
        "x64" => "x86_64",
        "arm64" => "aarch64",
        _ => std::env::consts::ARCH,
    };
    format!("{machine}-pc-windows-msvc")
}

pub fn translate(flags: &[String], is_clang: bool) -> Vec<String> {
    let is_given = |name| flags.iter().any(|flag| flag.strip_prefix(['/', '-']) == Some(name));
    let (mut own, mut for_clang) = (Vec::new(), Vec::new());
    let mut flags = flags.iter().take_while(|flag| !["--", "/link", "-link"].contains(&&***flag));
    while let Some(flag) = flags.next() {
        let Some(name) = flag.strip_prefix(['/', '-']).filter(|_| !is_source(flag)) else {
            continue;
        };
        let valued =
            WITH_VALUE.iter().find_map(|(cl, clang)| Some((clang, name.strip_prefix(cl)?)));
        if let Some((_, clang)) = SWITCHES.iter().find(|(cl, _)| *cl == name) {
            own.extend(clang.split(' ').map(str::to_owned));
        } else if let Some((clang, joined)) = valued {
            let value = if joined.is_empty() { flags.next().map_or("", |it| it) } else { joined };
            match *clang {
                "-D" if !value.contains('=') => {
                    own.push(format!("-D{}", value.replacen('#', "=", 1)))
                }
                apart if apart.ends_with(' ') => own.extend([apart.trim().into(), value.into()]),
                _ => own.push(format!("{clang}{value}")),
            }
        } else if let Some(standard) = name.strip_prefix("std:c++") {
            own.push(format!("-std=c++{standard}"));
        } else if let Some(bytes) = name.strip_prefix("Zp") {
            own.push(format!("-fpack-struct={bytes}"));
        } else if name == "vmg" {
            let kinds = [("vms", "single"), ("vmm", "multiple")];
            let kind = kinds.iter().find(|(name, _)| is_given(name)).map_or("virtual", |it| it.1);
            own.extend(["-Xclang".to_owned(), format!("-fms-memptr-rep={kind}")]);
        } else if let Some(flag) = name.strip_prefix("clang:") {
            for_clang.push(flag.to_owned());
        } else if name.starts_with("fsanitize=") {
            for_clang.push(format!("-{name}"));
        } else if flag == "-Xclang" {
            for_clang.extend(flags.next().cloned());
        } else if flag.starts_with('-') && !name.starts_with(['F', 'O']) {
            for_clang.push(flag.clone());
            for_clang.extend(gcc::takes_next(flag).then(|| flags.next().cloned()).flatten());
        }
    }
    own.extend(gcc::kept(&for_clang, is_clang));
    own
}

/// Outside Windows, `/Users/a.cpp` looks like the option `/U`.
fn is_source(flag: &str) -> bool {
    !flag.contains('=') && !flag[1..].starts_with("FI") && crate::database::is_cpp_source(flag)
}
