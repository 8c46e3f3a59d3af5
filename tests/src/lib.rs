//! The harness of the end-to-end tests. Whatever goes wrong here panics, which fails the test.
//!
//! ```
//! let sandbox = Sandbox::new();
//! sandbox.header("src/Door.h", "REFLECT() struct FDoor { GENERATED_BODY() PROPERTY() int A; };");
//! assert_eq!(sandbox.model().property("FDoor", "A")["offset"], 0);
//!
//! sandbox.generate().success();
//! sandbox.write("main.cpp", PROGRAM);
//! sandbox.cxx(GCC).flags(["-std=c++17"]).run(&["main.cpp"]).success();
//! ```
//!
//! Set `KEEP_SANDBOX` to keep the folder of a test that fails.

pub mod broma;
pub mod cmake;
pub mod conda;
mod cxx;
mod dotnet;
pub mod extremes;
pub mod faults;
pub mod fuzz;
pub mod game;
pub mod luau;
pub mod luau_cases;
#[cfg(unix)]
pub mod manual;
mod model;
pub mod random;
pub mod readers;
mod run;
mod sandbox;
pub mod scripts;
mod shared;
mod tree;
mod windows;

pub use cxx::{CLANG, COMPILERS, Cxx, GCC};
pub use model::Model;
pub use run::{Diagnostic, Run, Runnable};
pub use sandbox::Sandbox;
pub use tree::Tree;
pub use windows::MINGW;

use camino::{Utf8Path, Utf8PathBuf};
use std::env;

/// The root of mirrorc's own sources.
pub fn repository() -> &'static Utf8Path {
    Utf8Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Whether a test is to rewrite the generated files that it checks, as `INSTA_UPDATE=always` asks.
pub fn is_updating() -> bool {
    std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always")
}

/// The `mirrorc` command.
pub fn executable() -> Utf8PathBuf {
    profile_dir().join(format!("mirrorc-under-test{}", env::consts::EXE_SUFFIX))
}

/// Returns `target/debug`. Cargo does not tell a library where that is, but tests run from its
/// `deps` folder.
fn profile_dir() -> Utf8PathBuf {
    let test = Utf8PathBuf::try_from(env::current_exe().unwrap()).unwrap();
    test.ancestors().nth(2).unwrap().to_owned()
}
