//! Runs mirrorc on a system that fails, and checks that the next run repairs the damage.

mod workshop;

pub use workshop::{VERSIONS, Workshop};

use crate::shared::{self, digest, once};
use crate::{CLANG, Run, Runnable, Sandbox, executable, repository};
use camino::Utf8PathBuf;
use fastrand::Rng;
use std::{fs, process::Command, sync::LazyLock};

static LIBRARY: LazyLock<Utf8PathBuf> = LazyLock::new(|| {
    let source = repository().join("tests/fixtures/faults/faults.c");
    let name = format!("faults-{}.so", digest(&[fs::read_to_string(&source).unwrap()]));
    let library = shared::path(&name);
    once(&library, |path| {
        let flags = ["-xc", "-Wall", "-Werror", "-shared", "-fPIC", "-nostdlib++", "-o"];
        Command::new(CLANG).args(flags).arg(path).arg(&source).run().success();
    });
    library
});

/// The fault that `tests/fixtures/faults/faults.c` injects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fault {
    pub kind: &'static str,
    pub at: u32,
    /// The fault affects only files below this path, which is relative to the folder of the project
    /// and the cache.
    pub below: &'static str,
    pub clock: i32,
    pub coarse: bool,
    /// Whether the clock remains ahead after the fault.
    pub steady: bool,
}

impl Sandbox {
    /// Runs `generate`, and also returns whether the fault occurred.
    pub fn generate_with(&self, fault: Fault) -> (Run, bool) {
        let counter = self.root().with_file_name("counter");
        fs::write(&counter, [0; 8]).unwrap();
        let mut command = self.mirrorc(&["generate", "--message-format", "json"]);
        command.env("LD_PRELOAD", &*LIBRARY).env("FAULT_COUNTER", &counter);
        command.env("FAULT", fault.kind).env("FAULT_AT", fault.at.to_string());
        command.env("FAULT_BELOW", self.root().with_file_name(fault.below));
        command.env("FAULT_CLOCK", fault.clock.to_string());
        command.env("FAULT_STEADY", if fault.steady { "1" } else { "" });
        let run = command.env("FAULT_COARSE", if fault.coarse { "1" } else { "" }).run();
        let events = u32::from_ne_bytes(*fs::read(counter).unwrap().first_chunk().unwrap());
        (run, events > fault.at)
    }

    /// Returns a `mirrorc` command that is limited to 1.5 GiB and 30 s of CPU time for each
    /// process.
    pub fn capped_mirrorc(&self, args: &[&str]) -> Command {
        let mut command = self.command("sh");
        command.args([
            "-c",
            "ulimit -c 0 && ulimit -d 1572864 && ulimit -t 30 && exec \"$@\"",
            "sh",
        ]);
        command.arg(executable()).args(args).env("RAYON_NUM_THREADS", "2");
        command
    }
}

/// Changes the project, injects a fault at a random moment, perhaps changes the project again, and
/// checks the next run. It repeats this until the fault has occurred `count` times.
pub fn trials(kind: &'static str, seed: u64, count: usize) {
    let (workshop, mut rng) = (Workshop::new(), Rng::with_seed(seed));
    let mut struck = 0;
    for trial in 0.. {
        assert!(trial < 20 * count, "the fault does not strike");
        let mut version = rng.usize(..VERSIONS);
        workshop.set(version, rng.u32(..));
        for folder in ["../cache", "intermediates"].into_iter().filter(|_| rng.u8(..6) == 0) {
            _ = fs::remove_dir_all(workshop.path(folder));
        }
        let below = rng.choice(["", "cache", "project"]).unwrap();
        let events = rng.choice([8, 30, 60, 240]).unwrap();
        let fault = Fault { kind, at: rng.u32(..events), below, ..Fault::default() };
        let context = format!("seed {seed}, trial {trial}: {fault:?}");
        let (run, has_struck) = workshop.generate_with(fault);
        match (kind, run.status) {
            // A worker process can be killed after the run that started it has ended.
            (_, Some(0)) => workshop.assert_clean(version, &run, &context),
            ("kill", status) => assert_eq!(status, None, "{context}\n{}", run.stderr),
            (_, _) => {
                assert_ne!(below, "cache", "{context}\n{}", run.stderr);
                assert_eq!(run.exits(2).diagnostics().last().unwrap().code, "LRT9006", "{context}");
            }
        }
        if rng.bool() {
            version = rng.usize(..VERSIONS);
            workshop.set(version, rng.u32(..2));
        }
        workshop.assert_clean(version, &workshop.generate(), &context);
        struck += usize::from(has_struck);
        if struck == count {
            return;
        }
    }
}

/// Damages random entries of the cache in random ways, and checks the run after each edit.
pub fn damage_trials(seed: u64, count: usize) {
    let (workshop, mut rng) = (Workshop::new(), Rng::with_seed(seed));
    for trial in 0..count {
        for (name, bytes) in workshop.tree("../cache").files() {
            let (path, mut bytes) = (format!("../cache/{name}"), bytes.to_vec());
            let at = rng.usize(..bytes.len().max(1));
            match rng.u8(..12) {
                0 => bytes.truncate(at),
                1 => bytes.iter_mut().skip(at).take(4096).for_each(|byte| *byte = 0),
                2 => bytes.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1),
                3 => {
                    workshop.remove(&path);
                    continue;
                }
                _ => continue,
            }
            // A failing disk changes a file's bytes, but not its time.
            let time = workshop.path(&path).metadata().unwrap().modified().unwrap();
            workshop.write(&path, &bytes);
            let file = fs::File::options().append(true).open(workshop.path(&path));
            file.unwrap().set_modified(time).unwrap();
        }
        let version = rng.usize(..VERSIONS);
        workshop.set(version, rng.u32(..));
        workshop.assert_clean(
            version,
            &workshop.generate(),
            &format!("seed {seed}, trial {trial}"),
        );
    }
}

/// Starts eight runs at once, on one output folder and one cache, while the headers are being
/// edited.
pub fn crowd_trials(seed: u64, count: usize) {
    let (workshop, mut rng) = (Workshop::new(), Rng::with_seed(seed));
    for trial in 0..count {
        let (context, mut version) = (format!("seed {seed}, trial {trial}"), rng.usize(..VERSIONS));
        workshop.set(version, rng.u32(..));
        let is_busy = trial % 2 == 1;
        let runs: Vec<_> = std::thread::scope(|scope| {
            let start = |_| {
                if is_busy {
                    version = rng.usize(..VERSIONS);
                    workshop.set(version, rng.u32(..));
                    std::thread::sleep(std::time::Duration::from_millis(rng.u64(..40)));
                }
                // With no room, each run deletes the entries that the others are using.
                let mut command = workshop.mirrorc(&["generate", "--message-format", "json"]);
                command.env("MIRRORC_CACHE_SIZE", rng.choice(["0", "100", "100"]).unwrap());
                scope.spawn(move || command.run())
            };
            let threads: Vec<_> = (0..8).map(start).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        for run in &runs {
            match is_busy {
                // The run may have read a header that was half written.
                true => assert!(matches!(run.status, Some(0 | 1)), "{context}\n{}", run.stderr),
                false => workshop.assert_clean(version, run, &context),
            }
        }
        workshop.assert_clean(version, &workshop.generate(), &context);
    }
}
