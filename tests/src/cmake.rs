//! Builds a project with CMake, from the SDK that `mirrorc sdk` writes.

use crate::{Run, Runnable, Sandbox};
use std::process::Command;

/// The project's source folder. The sources, the build and the SDK are side by side, each in a
/// folder with a space in its name.
pub const SOURCE: &str = "my game";
pub const BUILD: &str = "build folder";
pub const SDK: &str = "the sdk";

pub struct Build(pub Sandbox);

impl Build {
    /// Makes a build whose sources are a copy of a folder of the repository.
    pub fn of(fixture: &str) -> Self {
        let build = Self::empty();
        build.0.copy(fixture, SOURCE);
        build
    }

    /// Makes a build whose `CMakeLists.txt` has `body` after `project()` and `find_package()`.
    pub fn with_lists(body: &str) -> Self {
        let build = Self::empty();
        let head = "cmake_minimum_required(VERSION 3.16)\nproject(P CXX)\n\
                    find_package(mirrorc CONFIG REQUIRED)";
        build.0.write(&source("CMakeLists.txt"), format!("{head}\n{body}\n"));
        build
    }

    fn empty() -> Self {
        let sandbox = Sandbox::empty();
        sandbox.mirrorc(&["sdk", SDK]).run().success();
        Self(sandbox)
    }

    /// Returns the command that configures the build. It turns off JSON, which is slow to compile.
    pub fn configure(&self, generator: &str) -> Command {
        let mut cmake = self.0.command("cmake");
        cmake.args(["-S", SOURCE, "-B", BUILD, "-G", generator, "-Werror=dev"]);
        cmake.arg(format!("-DCMAKE_PREFIX_PATH={}", self.0.path(SDK)));
        cmake.arg("-DMIRRORC_JSON=OFF");
        cmake
    }

    pub fn make(&self, args: &[&str]) -> Run {
        self.0.command("cmake").args(["--build", BUILD, "--parallel", "8"]).args(args).run()
    }

    /// Builds, and returns the names of the objects, generated files and stamps that this wrote.
    #[track_caller]
    pub fn written(&self, args: &[&str]) -> Vec<String> {
        let before = self.0.tree(BUILD);
        self.make(args).success();
        let after = self.0.tree(BUILD);
        let product = |path: &&str| {
            path.ends_with(".o") || path.ends_with(".stamp") || path.contains("generated")
        };
        let paths = after.touched(&before).into_iter().filter(product);
        paths.map(|path| path.rsplit('/').next().unwrap().to_owned()).collect()
    }

    #[track_caller]
    pub fn output(&self, program: &str) -> String {
        self.0.command(self.0.path(BUILD).join(program)).run().success().stdout.clone()
    }

    /// Returns the text that `strings` finds in a file of the build.
    pub fn strings(&self, file: &str) -> String {
        let run = self.0.command("strings").arg(self.0.path(BUILD).join(file)).run();
        run.success().stdout.clone()
    }
}

pub fn source(path: &str) -> String {
    format!("{SOURCE}/{path}")
}
