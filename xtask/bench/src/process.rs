//! Time and memory of a command, with everything that it starts.

use anyhow::{Context, Result, ensure};
use std::{
    ffi::OsString,
    process::{self, Command},
    thread,
    time::{Duration, Instant},
};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// Descendants inherit this variable, which finds them even after they have left their parent.
const TAG: &str = "MIRRORC_BENCH_OWNER";

/// Runs the command, which must succeed, and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let said = [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text)).concat();
    ensure!(output.status.success(), "{command:?} ended with {}\n{said}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs the command, and returns its wall-clock seconds. It is an error if a process outlives the
/// command.
pub fn time(command: &mut Command) -> Result<f64> {
    command.env(TAG, process::id().to_string());
    let start = Instant::now();
    output(command)?;
    let seconds = start.elapsed().as_secs_f64();
    let left = resident_bytes(&mut System::new()).len();
    ensure!(left == 0, "{command:?} left {left} processes running");
    Ok(seconds)
}

/// The seconds of processor time that the command `words` takes, with everything that it starts.
/// `shell` runs it, and does the counting.
pub fn processor_time(mut shell: Command, words: &[&str]) -> Result<f64> {
    let printed = output(shell.args(["-c", r#""$@" >&2 && times"#, "sh"]).args(words))?;
    // The last line has the user and system times of the shell's children: `0m1.25s 0m0.10s`.
    let mut total = 0.0;
    for time in printed.lines().last().unwrap_or_default().split_whitespace() {
        let (minutes, seconds) = time.split_once('m').context("`times` printed no time")?;
        total += 60.0 * minutes.parse::<f64>()? + seconds.trim_end_matches('s').parse::<f64>()?;
    }
    Ok(total)
}

/// The greatest sum of resident memory seen while it ran. Sampling slows it, so it is not timed.
pub fn peak_bytes(command: &mut Command) -> Result<u64> {
    thread::scope(|scope| {
        let run = scope.spawn(|| time(command));
        let (mut system, mut peak) = (System::new(), 0);
        while !run.is_finished() {
            peak = resident_bytes(&mut system).iter().sum::<u64>().max(peak);
            thread::sleep(Duration::from_millis(2));
        }
        run.join().expect("the thread only waits").map(|_| peak)
    })
}

fn resident_bytes(system: &mut System) -> Vec<u64> {
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    let wanted = wanted.with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let tag = OsString::from(format!("{TAG}={}", process::id()));
    let ours = system.processes().values().filter(|process| process.environ().contains(&tag));
    ours.map(sysinfo::Process::memory).collect()
}
