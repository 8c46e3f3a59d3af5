//! Builds the real Luau, once, and its type checker.

use crate::shared::{self, digest, once};
use crate::{CLANG, MINGW, Runnable, repository};
use camino::Utf8PathBuf;
use rayon::prelude::*;
use serde_json::Value;
use std::{fs, process::Command, sync::LazyLock};

const LIBRARIES: [&str; 8] =
    ["VM", "CodeGen", "Ast", "Bytecode", "Compiler", "Common", "Config", "Require"];

/// These sources are compiled separately, since their private names clash with others. The rest of
/// each library is one source.
const APART: [&str; 3] = ["VM/src/lveclib.cpp", "CodeGen/src/IrRegAllocA64.cpp", UNWINDING];

/// The one source that `LUA_USE_LONGJMP` changes.
const UNWINDING: &str = "VM/src/ldo.cpp";

/// The sources of one release, from the `luau0-src` crate.
pub struct Release(Utf8PathBuf);

pub static NEWEST: LazyLock<Release> = LazyLock::new(|| Release::used_by("Cargo.toml"));
pub static OLDEST: LazyLock<Release> =
    LazyLock::new(|| Release::used_by("tests/luau-oldest/Cargo.toml"));

fn cargo(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(args).current_dir(repository());
    command
}

pub fn include_dirs() -> Vec<String> {
    NEWEST.include_dirs()
}

pub fn objects(flags: &[&str], longjmp: bool) -> Vec<String> {
    objects_by(CLANG, flags, longjmp)
}

pub fn objects_by(compiler: &str, flags: &[&str], longjmp: bool) -> Vec<String> {
    NEWEST.objects(compiler, flags, longjmp)
}

impl Release {
    fn used_by(manifest: &str) -> Self {
        let run = cargo(&["metadata", "--format-version", "1", "--manifest-path", manifest]).run();
        let metadata: Value = serde_json::from_str(&run.success().stdout).unwrap();
        let packages = metadata["packages"].as_array().unwrap();
        let luau = packages.iter().find(|package| package["name"] == "luau0-src").unwrap();
        Self(Utf8PathBuf::from(luau["manifest_path"].as_str().unwrap()).with_file_name("luau"))
    }

    /// Returns the libraries of this release. An older one has fewer, and its `Common` has only
    /// headers.
    fn libraries(&self) -> impl Iterator<Item = &'static str> {
        LIBRARIES.into_iter().filter(|library| self.0.join(library).join("src").exists())
    }

    pub fn sources(&self) -> &Utf8PathBuf {
        &self.0
    }

    pub fn include_dirs(&self) -> Vec<String> {
        LIBRARIES.iter().map(|library| format!("{}/{library}/include", self.0)).collect()
    }

    /// Compiles Luau, and returns the objects. Only the VM is optimised and gets `flags`.
    pub fn objects(&self, compiler: &str, flags: &[&str], longjmp: bool) -> Vec<String> {
        let sources = &self.0;
        let unity = |library: &str| {
            let files = sources.join(library).join("src").read_dir_utf8().unwrap();
            let mut files: Vec<_> = files.map(|file| file.unwrap().into_path()).collect();
            files.retain(|it| {
                it.extension() == Some("cpp") && !APART.iter().any(|a| it.ends_with(a))
            });
            files.sort();
            files
        };
        let apart = APART.map(|path| vec![sources.join(path)]);
        let groups: Vec<_> = self.libraries().map(unity).chain(apart).collect();
        let build = |files: &Vec<Utf8PathBuf>| {
            let mut args = vec!["-std=c++17", "-w", "-fPIC"];
            if files[0].starts_with(sources.join("VM")) {
                args.extend(["-O1"].iter().chain(flags));
            }
            if longjmp && files[0].ends_with(UNWINDING) {
                args.push("-DLUA_USE_LONGJMP=1");
            }
            // One source includes `windows.h`, whose macro has the name of an instruction in later ones.
            let after = if compiler == MINGW { "#undef FASTCALL\n" } else { "" };
            let text: String =
                files.iter().map(|file| format!("#include \"{file}\"\n{after}")).collect();
            let name = digest(&[compiler, &text, &args.join(" ")]);
            let object = shared::path(&format!("luau/{name}.o"));
            once(&object, |path| {
                let source = object.with_extension("cpp");
                fs::write(&source, &text).unwrap();
                let mut compile = Command::new(compiler);
                compile.args(&args).args(self.include_dirs().iter().map(|dir| format!("-I{dir}")));
                compile.arg(format!("-I{sources}/VM/src"));
                compile.arg("-c").arg(source).arg("-o").arg(path).run().success();
            });
            object.into_string()
        };
        groups.par_iter().map(build).collect()
    }
}

/// The command of `tests/luau-check`.
pub fn checker() -> Utf8PathBuf {
    let target = shared::path("luau-check");
    let mut build = cargo(&["build", "--locked", "--manifest-path", "tests/luau-check/Cargo.toml"]);
    build.env("CARGO_TARGET_DIR", &target).env("CXX", CLANG).run().success();
    target.join("debug/mirrorc-luau-check")
}
