//! The system packages that tasks need, and their installation.

use crate::process::{Exec, succeeds};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::{path::Path, process::Command};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Purpose {
    /// Run mirrorc
    Reflect,
    /// Build the sample game
    Sample,
    /// Run the tests
    Test,
    /// Run the slow suites, after the other tests
    Slow,
    /// Run the linters of .ci/run
    Lint,
    /// Build and lint the runtime by itself
    Runtime,
    /// Run the benchmarks
    Bench,
    /// Run the benchmark of the C# bindings
    Swig,
    /// Build mirrorc for other systems
    Cross,
}

/// How to tell that something is there, wherever it came from.
enum Proof {
    Program(&'static str),
    Header(&'static str),
    File(&'static str),
    /// `mirrorc doctor` succeeds.
    Libclang,
}

/// A prerequisite: its description, its Debian packages, the proof that it is there, and the tasks
/// that need it.
struct Need(&'static str, &'static str, Proof, &'static [Purpose]);

#[rustfmt::skip]
const NEEDS: &[Need] = {
    use {Proof::*, Purpose::*};
    &[
        Need("libclang 19 or later, with its built-in headers", "libclang1-19 libclang-common-19-dev", Libclang, &[Reflect]),
        Need("a C++ compiler and its standard library", "g++", Program("c++"), &[Reflect, Sample, Bench, Runtime]),
        Need("CMake 3.21 or later", "cmake", Program("cmake"), &[Sample, Bench, Test, Runtime]),
        Need("Make", "make", Program("make"), &[Sample, Bench, Test]),
        Need("nlohmann/json", "nlohmann-json3-dev", Header("nlohmann/json.hpp"), &[Test, Bench]),
        Need("GCC", "g++", Program("g++"), &[Test]),
        Need("Ninja", "ninja-build", Program("ninja"), &[Test, Bench, Runtime]),
        Need("Clang 19", "clang-19", Program("clang++-19"), &[Test, Runtime]),
        Need("Clang 19's sanitizers", "libclang-rt-19-dev", File("/usr/lib/llvm-19/lib/clang/19/include/sanitizer/asan_interface.h"), &[Test]),
        Need("libc++ 19", "libc++-19-dev libc++abi-19-dev", File("/usr/lib/llvm-19/lib/libc++.so"), &[Test]),
        Need("libclang 14", "libclang1-14", File("/usr/lib/llvm-14/lib/libclang-14.so.1"), &[Test]),
        Need("libclang 19", "libclang1-19", File("/usr/lib/llvm-19/lib/libclang-19.so.1"), &[Test]),
        Need("libclang 22", "libclang1-22", File("/usr/lib/llvm-22/lib/libclang-22.so.1"), &[Test]),
        Need("Clang 22's built-in headers", "libclang-common-22-dev", File("/usr/lib/llvm-22/lib/clang/22/include/stddef.h"), &[Test]),
        Need("clangd 19", "clangd-19", Program("clangd-19"), &[Test]),
        Need("a validator of JSON Schemas", "python3-jsonschema", File("/usr/bin/jsonschema"), &[Test]),
        Need("cmark-gfm, which renders Markdown", "cmark-gfm", Program("cmark-gfm"), &[Test]),
        Need("Chromium", "chromium", Program("chromium"), &[Test]),
        Need("GLM", "libglm-dev", Header("glm/glm.hpp"), &[Test, Bench]),
        Need("Box2D", "libbox2d-dev", Header("box2d/box2d.h"), &[Test, Bench]),
        Need("Dear ImGui", "libimgui-dev", Header("imgui/imgui.h"), &[Sample, Test, Runtime]),
        Need("GLFW", "libglfw3-dev", Header("GLFW/glfw3.h"), &[Sample, Test]),
        Need("pkg-config", "pkg-config", Program("pkg-config"), &[Sample, Test]),
        Need("the DejaVu font", "fonts-dejavu-core", File("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"), &[Sample, Test]),
        Need("ccache", "ccache", Program("ccache"), &[Test]),
        Need("clang-cl 19", "clang-tools-19", Program("clang-cl-19"), &[Test]),
        Need("LLD 19", "lld-19", Program("lld-link-19"), &[Test]),
        Need("MinGW", "g++-mingw-w64-x86-64-posix", Program("x86_64-w64-mingw32-g++-posix"), &[Slow, Cross]),
        Need("Wine", "wine wine64", Program("wine"), &[Slow]),
        Need("Crystal", "crystal", Program("crystal"), &[Test, Lint]),
        Need("cereal", "libcereal-dev", Header("cereal/cereal.hpp"), &[Bench]),
        Need("RTTR", "librttr-dev", Header("rttr/registration"), &[Bench]),
        Need("SWIG", "swig", File("/usr/bin/swig"), &[Swig]),
        Need("clang-format 19", "clang-format-19", Program("clang-format-19"), &[Lint]),
        Need("clang-tidy 19", "clang-tidy-19", Program("clang-tidy-19"), &[Runtime]),
        Need("cmake-lint", "cmake-format", Program("cmake-lint"), &[Lint]),
        Need("npx, which runs Biome", "npm", Program("npx"), &[Lint]),
        Need("pipx, which runs gdlint", "pipx", Program("pipx"), &[Lint]),
        Need("Python's virtual environments", "python3-venv", File("/usr/share/python-wheels"), &[Cross]),
        Need("ShellCheck", "shellcheck", Program("shellcheck"), &[Lint]),
    ]
};

impl Proof {
    fn holds(&self) -> Result<bool> {
        Ok(match self {
            Self::Program(name) => succeeds(Command::new(name).arg("--version")),
            Self::Header(name) => {
                succeeds(Command::new("c++").args(["-xc++", "-M", "-include", name, "-"]))
            }
            Self::File(path) => Path::new(path).exists(),
            Self::Libclang => succeeds(Command::new(crate::cargo::mirrorc()?).arg("doctor")),
        })
    }
}

/// Installs what `purposes` need and the machine lacks.
pub fn set_up(purposes: &[Purpose]) -> Result<()> {
    let mut list = String::new();
    let mut packages = Vec::new();
    for Need(what, debian, proof, needed_by) in NEEDS {
        if needed_by.iter().any(|purpose| purposes.contains(purpose)) && !proof.holds()? {
            list += &format!("\n  {what} (Debian: {debian})");
            packages.extend(debian.split(' '));
        }
    }
    if packages.is_empty() {
        return Ok(());
    }
    install(&list, &packages).with_context(|| format!("install these, then try again:{list}"))
}

fn install(list: &str, packages: &[&str]) -> Result<()> {
    ensure!(Proof::Program("apt-get").holds()?, "only apt-get is run for you, and it is not here");
    let root = Command::new("id").arg("-u").read()?.trim() == "0";
    eprintln!("Installing with {}apt-get:{list}", if root { "" } else { "sudo " });
    let apt_get = || {
        let mut command = Command::new(if root { "env" } else { "sudo" });
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]);
        command
    };
    // One unreachable source fails the update, though the packages may come from another.
    if let Err(error) = apt_get().arg("update").exec() {
        eprintln!("warning: {error:#}");
    }
    apt_get().args(["install", "-y", "--no-install-recommends"]).args(packages).exec()
}
