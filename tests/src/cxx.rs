//! Builds generated code with a real compiler, against the real runtime.

use crate::shared::{self, digest, once};
use crate::{Run, Runnable, Sandbox};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use serde::Deserialize;
use std::{fs, process::Command, sync::LazyLock};

pub const GCC: &str = "g++";
pub const CLANG: &str = "clang++-19";
pub const COMPILERS: [&str; 2] = [GCC, CLANG];

/// The runtime's sources, in a folder named after their content, and the objects built from them.
static RUNTIME_DIR: LazyLock<Utf8PathBuf> = LazyLock::new(|| {
    let runtime = mirrorc_embedded::runtime();
    let files: Vec<_> = runtime.iter().flat_map(|file| [&file.path, file.text]).collect();
    let folder = shared::path(&format!("runtime-{}", digest(&files)));
    for file in &runtime {
        once(&folder.join(&file.path), |path| fs::write(path, file.text).unwrap());
    }
    folder
});

/// A compiler and its flags: C++20 with `-Wall -Wextra -Werror`, unless later flags say otherwise.
#[derive(Clone)]
pub struct Cxx<'a> {
    sandbox: &'a Sandbox,
    compiler: &'static str,
    flags: Vec<String>,
    json: bool,
    capi: bool,
}

/// The part of `mirrorc.toml` that a build needs.
#[derive(Deserialize)]
struct Project {
    module: Vec<Module>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module {
    name: String,
    path: Option<String>,
    include_dirs: Vec<String>,
    private_include_dirs: Vec<String>,
    defines: Vec<String>,
}

impl<'a> Cxx<'a> {
    pub(crate) fn new(sandbox: &'a Sandbox, compiler: &'static str) -> Self {
        let cxx = Self { sandbox, compiler, flags: Vec::new(), json: false, capi: false };
        cxx.flags(["-std=c++20", "-Wall", "-Wextra", "-Werror", "-pthread"])
    }

    /// Adds flags for everything, the runtime too, which is built once for each distinct list. So
    /// prefer a list that another test has.
    pub fn flags(mut self, flags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Also links the runtime's archives and JSON, which are slow to compile.
    pub fn json(self) -> Self {
        Self { json: true, ..self }
    }

    /// Also links the runtime's part of the C ABI.
    pub fn capi(self) -> Self {
        Self { capi: true, ..self }
    }

    /// The compiler with its flags, and the include folders and definitions of every module.
    pub fn command(&self) -> Command {
        let mut command = self.bare_command();
        for module in self.modules() {
            let own = module.path.iter().chain(&module.include_dirs);
            command.args(own.chain(&module.private_include_dirs).map(|dir| format!("-I{dir}")));
            command.arg("-I").arg(self.generated_dir(&module.name));
            command.args(module.defines.iter().map(|define| format!("-D{define}")));
        }
        command
    }

    /// The unity sources that were generated for `module`.
    pub fn shards(&self, module: &str) -> Vec<Utf8PathBuf> {
        let path = |index| format!("ReflectionUnity_{index}.gen.cpp");
        let paths = (0..).map(|index| self.generated_dir(module).join(path(index)));
        paths.take_while(|path| path.exists()).collect()
    }

    /// The runtime's objects.
    pub fn runtime(&self) -> Vec<Utf8PathBuf> {
        let folder = RUNTIME_DIR.join(self.compiler).join(digest(&self.flags));
        let mut sources = vec!["src/runtime.cpp"];
        if self.json {
            sources.extend(["src/archive.cpp", "src/json.cpp"]);
        }
        if self.capi {
            sources.push("src/capi.cpp");
        }
        let build = |source: &str| {
            let object = folder.join(source).with_extension("o");
            once(&object, |path| compile(self.bare_command(), &RUNTIME_DIR.join(source), path));
            object
        };
        sources.into_par_iter().map(build).collect()
    }

    /// Compiles each source, and returns the objects.
    pub fn objects(&self, sources: &[Utf8PathBuf]) -> Vec<Utf8PathBuf> {
        let build = |source: &Utf8PathBuf| {
            let object = self.output(&[source.as_str()]).with_extension("o");
            compile(self.command(), source, &object);
            object
        };
        sources.par_iter().map(build).collect()
    }

    /// Builds a program from `sources`, every module's shards and the runtime.
    #[track_caller]
    pub fn build(&self, sources: &[&str]) -> Utf8PathBuf {
        let mut all: Vec<_> = sources.iter().map(|source| self.sandbox.path(source)).collect();
        all.extend(self.modules().iter().flat_map(|module| self.shards(&module.name)));
        let program = self.output(sources);
        let mut link = self.bare_command();
        link.args(self.objects(&all)).args(self.runtime()).arg("-o").arg(&program).run().success();
        program
    }

    /// Builds a program and runs it.
    #[track_caller]
    pub fn run(&self, sources: &[&str]) -> Run {
        self.sandbox.command(self.build(sources)).run()
    }

    fn bare_command(&self) -> Command {
        let mut command = self.sandbox.command(self.compiler);
        command.args(&self.flags).arg("-I").arg(RUNTIME_DIR.join("include"));
        command
    }

    fn modules(&self) -> Vec<Module> {
        toml::from_str::<Project>(&self.sandbox.read("mirrorc.toml")).unwrap().module
    }

    fn generated_dir(&self, module: &str) -> Utf8PathBuf {
        self.sandbox.path("intermediates/Reflection").join(module)
    }

    /// A path outside the project, so that a build disturbs no folder that mirrorc watches.
    fn output(&self, sources: &[&str]) -> Utf8PathBuf {
        let name = format!("{}-{}-{}", self.compiler, digest(&self.flags), digest(sources));
        self.sandbox.root().with_file_name(name)
    }
}

fn compile(mut compiler: Command, source: &Utf8Path, object: &Utf8Path) {
    compiler.arg("-c").arg(source).arg("-o").arg(object).run().success();
}
