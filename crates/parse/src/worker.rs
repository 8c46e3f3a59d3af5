//! Starts and talks to the process that runs libclang.

use crate::protocol::{Reply, decode, encode, read_frame, write_frame};
use crate::serve::WORKER_ARGUMENT;
use crate::{Job, Library, Parsed, Supplied};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

/// Clang allocates much in small steps and frees little, so the heap may grow in large ones.
const MALLOC_TUNING: &str = "glibc.malloc.top_pad=8388608:glibc.malloc.arena_max=1:\
    glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=2147483647:\
    glibc.malloc.tcache_count=1000";

/// The process ends when this is dropped.
pub struct Worker {
    child: Stopper,
    requests: ChildStdin,
    replies: ChildStdout,
    log: File,
}

/// Ends a worker from another thread, which fails the job that it is on.
#[derive(Clone)]
pub struct Stopper(Arc<Mutex<Child>>);

impl Stopper {
    pub fn stop(&self) {
        _ = self.0.lock().unwrap_or_else(PoisonError::into_inner).kill();
    }

    fn wait(&self) -> io::Result<std::process::ExitStatus> {
        self.stop();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).wait()
    }
}

impl Worker {
    /// Returns at once; the library loads while the caller goes on. The running program must call
    /// [`serve_if_worker`](crate::serve_if_worker) first thing.
    pub fn start(library: &Library) -> Result<Self> {
        let start = || -> io::Result<Self> {
            let log = tempfile::tempfile()?;
            let mut child = Command::new(std::env::current_exe()?)
                .arg(WORKER_ARGUMENT)
                .env("LIBCLANG_PATH", &library.path)
                .env("GLIBC_TUNABLES", MALLOC_TUNING)
                .env("LIBCLANG_NOTHREADS", "1")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(log.try_clone()?)
                .spawn()?;
            let pipes = child.stdin.take().zip(child.stdout.take());
            let (requests, replies) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
            Ok(Self { child: Stopper(Arc::new(Mutex::new(child))), requests, replies, log })
        };
        start().map_err(|error| {
            Diagnostic::new(Code::LibclangFailed, format!("cannot start the parser: {error}"))
                .help("it needs a writable temporary folder, and leave to start a process")
                .into()
        })
    }

    pub fn stopper(&self) -> Stopper {
        self.child.clone()
    }

    /// Call it once, before the first job.
    pub fn supply(&mut self, files: &[Supplied]) -> Result<()> {
        let sent = encode(&files).and_then(|frame| write_frame(&mut self.requests, &frame));
        sent.map_err(|_| self.crashed())
    }

    pub fn parse(&mut self, job: &Job) -> Result<Parsed> {
        let mut exchange = || -> io::Result<Reply> {
            write_frame(&mut self.requests, &encode(job)?)?;
            decode(&read_frame(&mut self.replies)?)
        };
        match exchange() {
            Ok(Ok((findings, saved))) => {
                Ok(Parsed { findings, saved, searched: searched_folders(&self.take_log()) })
            }
            Ok(Err(failure)) => Err(Diagnostic::new(Code::LibclangFailed, failure.message)
                .help(failure.help)
                .into()),
            Err(_) => Err(self.crashed()),
        }
    }

    fn take_log(&mut self) -> String {
        let mut log = Vec::new();
        _ = self.log.rewind().and_then(|()| self.log.read_to_end(&mut log));
        _ = self.log.set_len(0).and_then(|()| self.log.rewind());
        String::from_utf8_lossy(&log).into_owned()
    }

    fn crashed(&mut self) -> Box<Diagnostic> {
        let status = self.child.wait().map_or_else(|error| error.to_string(), |s| s.to_string());
        let log = self.take_log();
        let last_words = log.rsplit("End of search list.").next().unwrap_or_default().trim();
        let diagnostic =
            Diagnostic::new(Code::LibclangFailed, format!("the parser died ({status})"))
                .help("if memory did not run out, try another libclang through LIBCLANG_PATH");
        let lines = last_words.lines().take(5);
        lines.fold(diagnostic, |diagnostic, line| diagnostic.note(line)).into()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}

/// Reads what `-v` printed, which is the only place where libclang tells its own include folders.
fn searched_folders(log: &str) -> Vec<Utf8PathBuf> {
    let mut folders = Vec::new();
    let mut in_list = false;
    for line in log.lines() {
        in_list = line.ends_with("search starts here:") || (in_list && line.starts_with(' '));
        if let Some(folder) = line.strip_prefix(' ').filter(|_| in_list) {
            folders.push(folder.trim_end_matches(" (framework directory)").into());
        } else if let Some(folder) = line.strip_prefix("ignoring nonexistent directory ") {
            folders.push(folder.trim_matches('"').into());
        } else if let Some(gcc) = line.strip_prefix("Selected GCC installation: ") {
            folders.extend(Utf8Path::new(gcc).parent().map(Utf8Path::to_owned));
        }
    }
    folders
}
