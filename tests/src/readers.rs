//! Runs libFuzzer on the readers of JSON, binary saves, patches and deltas.

use crate::{Cxx, Runnable, Sandbox};
use camino::Utf8PathBuf;
use std::fs;

pub const SANITIZED: [&str; 3] =
    ["-Wpedantic", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// The types that the readers load, with their generated code.
pub fn project() -> Sandbox {
    let sandbox = Sandbox::copy_of("tests/fixtures/patches");
    sandbox.copy("tests/fixtures/runtime/checks", "checks").generate().success();
    sandbox
}

/// The fuzzer is guided by coverage only in what `cxx` builds with `-fsanitize=fuzzer-no-link`.
pub fn fuzz(sandbox: &Sandbox, cxx: &Cxx, generated: &[Utf8PathBuf], seed: u32, runs: u32) {
    let mut build = cxx.command();
    build.args(["-fsanitize=fuzzer", "fuzz.cpp"]).args(generated).args(cxx.runtime());
    build.args(["-o", "../fuzzer"]).run().success();

    fs::create_dir(sandbox.path("corpus")).unwrap();
    let mut fuzzer = sandbox.command(sandbox.path("../fuzzer"));
    fuzzer.env("SEED_FOLDER", "corpus").args([format!("-seed={seed}"), format!("-runs={runs}")]);
    let run = fuzzer.args(["-malloc_limit_mb=64", "-mutate_depth=2", "corpus"]).run();
    assert!(run.success().stderr.contains(&format!("Done {runs} runs")), "{}", run.stderr);
}
