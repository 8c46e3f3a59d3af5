//! Builds `tests/fixtures/scripts` under AddressSanitizer, and makes random scripts for it.

use crate::{CLANG, Cxx, Run, Runnable, Sandbox, luau};
use camino::Utf8PathBuf;
use std::{fmt::Write, process::Command};

pub const FLAGS: [&str; 2] = ["-fPIC", "-fsanitize=address"];

/// The steps of a random script, which the fixture's `steps.luau` and `Steps.cs` implement. A step
/// that is listed several times is that much likelier.
const STEPS: &str = "
    new_subject new_subject new_subject new_subject new_rig new_lens copy_lens
    follow follow add add focus focus cast aim aim pair unfocus uncast trim
    add_work add_work grow_row reorder finish remove_row remove_job
    take_focus take_own take_job take_row look_at_chore look_at_guest ask_for_chore
    lend_ghost lend_extra kill_ghost kill_extra
    use_subject use_subject use_look use_look check_rig check_rig check_rig check_lens
    dispose_subject dispose_lens forget";

/// These are rare, so that a rig lives long enough to gather pointers.
const RARE_STEPS: [&str; 2] = ["dispose_rig", "collect"];

/// Returns a script with one step on each line, followed by two numbers that name variables.
pub fn random_script(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let steps: Vec<_> = STEPS.split_whitespace().collect();
    let mut script = String::new();
    for _ in 0..length {
        let choices = if random.usize(..50) == 0 { &RARE_STEPS[..] } else { &steps };
        let step = choices[random.usize(..choices.len())];
        writeln!(script, "{step} {} {}", random.usize(..4), random.usize(..4)).unwrap();
    }
    script
}

/// The fixture, with a Luau host and a C# program that share one build of its module.
pub struct Hosts {
    sandbox: Sandbox,
}

impl Hosts {
    pub fn build() -> Self {
        let sandbox = Sandbox::copy_of("tests/fixtures/scripts");
        sandbox.mirrorc(&["sdk", "../sdk"]).run().success();
        sandbox.generate().success();
        let cxx = sandbox.cxx(CLANG).flags(FLAGS).capi();
        let mut module = cxx.objects(&cxx.shards("Game"));
        module.extend(cxx.runtime());

        let includes = luau::include_dirs().into_iter().map(|dir| format!("-isystem{dir}"));
        let with_luau = cxx.clone().flags(includes).flags(["-Iintermediates/Luau/Game"]);
        let bindings = "intermediates/Luau/Game/LuauUnity_0.gen.cpp";
        let sources = ["../sdk/luau/binder.cpp", "luau/main.cpp", bindings];
        let host = with_luau.objects(&sources.map(|it| sandbox.path(it)));
        let vm = luau::objects(&["-fsanitize=address"], false);
        cxx.command().args(host).args(&module).args(vm).args(["-o", "../luau"]).run().success();

        build_csharp(&sandbox, &cxx, &module);
        Self { sandbox }
    }

    /// Runs the examples of the lifetime rules in each language, and asserts that no object is
    /// left.
    pub fn check_rules(&self) {
        for script in ["luau/rules.luau", "luau/members.luau", "luau/manual.luau"] {
            assert_eq!(self.luau(&[script]).success().stdout, "0 left\n");
        }
        assert_eq!(self.csharp(&[]).success().stdout, "0 left\n");
    }

    /// Runs a random script in each language, and asserts that nothing faults and no object is
    /// left.
    pub fn check_random_script(&self, seed: u64, length: usize) {
        self.sandbox.write("steps.txt", random_script(seed, length));
        for run in [self.luau(&["luau/steps.luau", "steps.txt"]), self.csharp(&["steps.txt"])] {
            let output = &run.success().stdout;
            let refused = output.strip_prefix(&format!("{length} steps, "));
            let refused = refused.and_then(|rest| rest.strip_suffix(" refused\n0 left\n"));
            let refused: usize = refused.unwrap_or_else(|| panic!("{output}")).parse().unwrap();
            // Some steps must use a destroyed object, and most must not.
            assert!((1..length / 10).contains(&refused), "seed {seed}: {output}");
        }
    }

    fn luau(&self, arguments: &[&str]) -> Run {
        self.sandbox.command(self.sandbox.path("../luau")).args(arguments).run()
    }

    fn csharp(&self, arguments: &[&str]) -> Run {
        csharp(&self.sandbox).args(arguments).run()
    }
}

/// Builds the program in `csharp/`, and the library of the module `Game` from these objects.
pub fn build_csharp(sandbox: &Sandbox, cxx: &Cxx, module: &[Utf8PathBuf]) {
    sandbox.dotnet_build("csharp", "out").success();
    let library = ["-shared", "-shared-libasan", "-o", "out/libGame.so"];
    cxx.command().args(module).args(library).run().success();
}

/// Runs that program.
pub fn csharp(sandbox: &Sandbox) -> Command {
    let mut dotnet = sandbox.dotnet_with_sanitizer();
    dotnet.arg("out/Scripts.dll");
    dotnet
}
