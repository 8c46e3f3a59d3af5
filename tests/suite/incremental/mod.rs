//! The law of the cache, under random edits: a cached run gives what `--no-cache` gives, and a
//! compiler that reads each header alone agrees with its model.
//!
//! `MIRRORC_TEST_SEEDS=100..200` tries other seeds.

mod engine;
mod oracle;

use crate::cache::Timeline;
use engine::Engine;
use fastrand::Rng;
use mirrorc_tests::{Run, Runnable, Sandbox};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::time::SystemTime;

const EDITS: usize = 35;

#[test]
fn a_cached_run_equals_an_uncached_one_after_every_edit() {
    let seeds = std::env::var("MIRRORC_TEST_SEEDS").unwrap_or("0..2".to_owned());
    let (first, end) = seeds.split_once("..").expect("a range such as 0..100");
    let seeds = first.parse().unwrap()..end.parse().unwrap();
    let runs: Vec<_> = seeds.flat_map(|seed| Session::new(seed).run()).collect();
    // The law would also hold if every run parsed everything.
    let kinds: [fn(&Timeline) -> bool; 5] = [
        |run| run.parses.is_empty(),
        |run| run.parses.iter().min() > Some(&1),
        |run| run.count("on the shared front") > 0,
        |run| run.count("print what is due") > 0,
        |run| run.count("check") > 0 && run.count("check module") < 2,
    ];
    let shares = kinds.map(|is| 100 * runs.iter().filter(|run| is(run)).count() / runs.len());
    let names = "no parse, on a chain, shared, printed in part, checked in part";
    println!("{} runs; {names}: {shares:?}%", runs.len());
    assert!(shares.iter().all(|&share| share >= 5));
}

struct Session {
    sandbox: Sandbox,
    rng: Rng,
    engine: Engine,
    earlier: Vec<Engine>,
    on_disk: BTreeMap<String, String>,
    /// That of the last run that succeeded.
    model: String,
    /// The seed and the edits so far, to show with a failure.
    log: String,
}

impl Session {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let engine = Engine::new(&mut rng);
        let (earlier, log) = (vec![engine.clone()], format!("seed {seed}"));
        let (sandbox, on_disk, model) = Default::default();
        Self { sandbox, rng, engine, earlier, on_disk, model, log }
    }

    fn run(mut self) -> Vec<Timeline> {
        let step = |_| {
            self.save();
            let timeline = self.compare();
            for _ in 0..self.rng.choice([1, 1, 1, 3]).unwrap() {
                let edit = self.edit();
                self.log += &format!("\n  {edit}");
            }
            self.log += "; run";
            timeline
        };
        (0..=EDITS).map(step).collect()
    }

    fn edit(&mut self) -> String {
        let Self { sandbox, rng, engine, .. } = self;
        if engine.is_broken() && rng.usize(..3) > 0 {
            engine.repair();
            return "repair".to_owned();
        }
        let output = sandbox.tree("intermediates");
        let output: Vec<_> = output.files().map(|(name, _)| name).collect();
        let output =
            rng.choice(output.into_iter().filter(|name| name.contains(".gen")).collect::<Vec<_>>());
        match (rng.usize(..20), output) {
            (0, Some(name)) => {
                sandbox.remove(&format!("intermediates/{name}"));
                format!("delete the output {name}")
            }
            (1 | 2, _) => {
                let path = rng.choice(self.on_disk.keys()).unwrap();
                set_time(sandbox, path, SystemTime::now());
                format!("touch {path}")
            }
            (3 | 4, _) => {
                *engine = rng.choice(&self.earlier).unwrap().clone();
                "revert".to_owned()
            }
            _ => {
                self.earlier.push(engine.clone());
                if rng.usize(..5) < 3 { engine.edit_inside(rng) } else { engine.edit(rng) }
            }
        }
    }

    /// Half of the edited files keep their time, as they would within one tick of the clock.
    fn save(&mut self) {
        let files = self.engine.files();
        for path in self.on_disk.keys().filter(|path| !files.contains_key(*path)) {
            self.sandbox.remove(path);
        }
        for (path, text) in files.iter().filter(|(path, it)| self.on_disk.get(*path) != Some(it)) {
            let time = self.sandbox.path(path).metadata().and_then(|file| file.modified());
            self.sandbox.write(path, text);
            if let (Ok(time), true) = (time, self.rng.bool()) {
                set_time(&self.sandbox, path, time);
            }
        }
        self.on_disk = files;
    }

    fn compare(&mut self) -> Timeline {
        let Self { sandbox, rng, log, model, .. } = self;
        // With one thread, checkpoints are made on the way instead of beside the parse.
        let threads = rng.choice(["1", "2", "4"]).unwrap();
        let mirrorc = |arguments: &[&str]| {
            let mut command = sandbox.mirrorc(arguments);
            command.args(["--message-format", "json"]).env("RAYON_NUM_THREADS", threads).run()
        };
        _ = fs::remove_dir_all(sandbox.path("uncached"));
        let before = sandbox.tree("intermediates");
        // A cached run takes one path for files that have only just changed, and one for the rest.
        let uncached = || mirrorc(&["generate", "--no-cache", "--out", "uncached"]);
        let early = rng.bool().then(uncached);
        let cached = mirrorc(&["generate", "--trace", Timeline::FILE]);
        let uncached = early.unwrap_or_else(uncached);
        let ending = |run: &Run| (run.status, run.stderr.clone());
        assert_eq!(ending(&cached), ending(&uncached), "{log}");
        let failed = cached.status != Some(0);
        // A broken type of a reference-only module counts only where it is used.
        let is_excused = !failed && self.engine.is_core_reference_only();
        assert!(failed == self.engine.is_broken() || is_excused, "{log}\n{}", cached.stderr);

        let timeline = Timeline::read(sandbox);
        let after = sandbox.tree("intermediates");
        if failed {
            assert_eq!(after.touched(&before), [""; 0], "{log}");
        } else {
            let clean = sandbox.tree("uncached");
            let mut changed = after.changed(&clean);
            if self.engine.is_core_reference_only() {
                changed.retain(|name| !name.contains("/Core/") && *name != ".mirrorc-files");
            }
            assert_eq!(changed, ["mirrorc.d"], "{log}");
            let depfile =
                sandbox.read("uncached/mirrorc.d").replace("/uncached/", "/intermediates/");
            assert_eq!(sandbox.read("intermediates/mirrorc.d"), depfile, "{log}");
            let (cached, uncached) = (mirrorc(&["model"]), mirrorc(&["model", "--no-cache"]));
            assert!(cached.success().stdout == uncached.stdout, "the models differ: {log}");
            // Generated C++ leaves types to the compiler, so its bytes do not show every change.
            assert!(*model == cached.stdout || !timeline.stopped_at_once(), "unnoticed: {log}");
            if !timeline.stopped_at_once() && !self.engine.is_broken() {
                let arguments = |module: &str| self.engine.arguments(module);
                assert_eq!(oracle::denials(sandbox, &cached.model(), arguments), "", "{log}");
            }
            *model = cached.stdout;
        }
        timeline
    }
}

fn set_time(sandbox: &Sandbox, path: &str, time: SystemTime) {
    File::options().append(true).open(sandbox.path(path)).unwrap().set_modified(time).unwrap();
}
