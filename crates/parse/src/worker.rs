//! Starts and talks to the process that runs libclang.

use crate::log::{JobEnd, WorkerLog};
use crate::protocol::{Reply, Request, WorkerFailure, decode, encode, read_message, write_message};
use crate::serve::WORKER_ARGUMENT;
use crate::{
    InMemoryFile, Libclang, ParseJob, ParseOutput, ParseReply, Preprocessed, VIRTUAL_ROOT,
};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span};
use serde::de::DeserializeOwned;
use std::io;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

/// Settings that make glibc grow the heap in large chunks. Clang makes many small allocations and
/// frees few.
const MALLOC_TUNING: &str = "glibc.malloc.top_pad=8388608:glibc.malloc.arena_max=1:\
    glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=2147483647:\
    glibc.malloc.tcache_count=1000";

const TIMEOUT_VARIABLE: &str = "MIRRORC_PARSE_TIMEOUT";

/// The time limit of a job, in seconds. A project ten times the size of a large engine, on a
/// machine that is ten times slower than usual, needs a third of it.
const DEFAULT_TIMEOUT: u64 = 900;

/// The time limit per header when a failure is located, in seconds. No header takes this long to
/// include the next, unless clang is stuck in it.
const STUCK: u64 = 20;

/// A process that runs libclang. Dropping this ends the process.
pub struct Worker {
    child: Child,
    requests: ChildStdin,
    replies: ChildStdout,
    log: WorkerLog,
    library: Utf8PathBuf,
    timeout: u64,
    /// The message that `supply` sent, which a second worker may need.
    supplied: Vec<u8>,
    is_stopped: bool,
}

fn timeout() -> Result<u64> {
    let given = std::env::var(TIMEOUT_VARIABLE).ok().filter(|text| !text.is_empty());
    let Some(text) = given else { return Ok(DEFAULT_TIMEOUT) };
    match text.trim().parse() {
        Ok(0) => Ok(u64::MAX),
        Ok(seconds) => Ok(seconds),
        Err(_) => {
            Err(Diagnostic::new(Code::LibclangFailed, format!("{TIMEOUT_VARIABLE} is `{text}`"))
                .help("give a whole number of seconds, or 0 for no limit")
                .into())
        }
    }
}

impl Worker {
    /// Starts the process and returns at once, while libclang loads. The running program must call
    /// [`serve_if_worker`](crate::serve_if_worker) at the start of `main`.
    pub fn start(library: &Libclang) -> Result<Self> {
        Self::spawn(library.path.clone(), timeout()?).map_err(|error| {
            Diagnostic::new(Code::LibclangFailed, format!("cannot start the parser: {error}"))
                .help("it needs leave to start a process")
                .into()
        })
    }

    fn spawn(library: Utf8PathBuf, timeout: u64) -> io::Result<Self> {
        let mut child = Command::new(std::env::current_exe()?)
            .arg(WORKER_ARGUMENT)
            .env("LIBCLANG_PATH", &library)
            .env("GLIBC_TUNABLES", MALLOC_TUNING)
            // This fixes `__DATE__` and `__TIME__`, on which no result may depend.
            .env("SOURCE_DATE_EPOCH", "0")
            .env("LIBCLANG_NOTHREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((requests, replies), errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (log, supplied) = (WorkerLog::new(errors)?, Vec::new());
        Ok(Self { child, requests, replies, log, library, timeout, supplied, is_stopped: false })
    }

    /// Kills the process without waiting for it. Dropping the worker waits.
    pub fn stop(&mut self) {
        self.is_stopped = true;
        _ = self.child.kill();
    }

    fn wait(&mut self) -> io::Result<std::process::ExitStatus> {
        self.stop();
        self.child.wait()
    }

    /// Sends the in-memory files. The caller must do this once, before the first job.
    pub fn supply(&mut self, files: &[InMemoryFile]) -> Result<()> {
        let room = files.iter().map(|file| file.text.len() + 256).sum();
        self.supplied = postcard::to_extend(files, Vec::with_capacity(room)).unwrap_or_default();
        write_message(&mut self.requests, &self.supplied).map_err(|_| {
            self.log.follow(1);
            self.death().into()
        })
    }

    pub fn parse(&mut self, job: &ParseJob) -> Result<ParseReply> {
        match self.ask(&Request::Parse(job.clone().into())) {
            Ok((output, saved)) => {
                Ok(ParseReply { output, saved, searched: self.log.searched_folders() })
            }
            // Only a full parse is worth locating, since the caller retries any other as a full
            // one.
            Err(problem) if self.is_stopped && job.after.is_none() && !job.is_partial => {
                Err(self.locate(*problem, job).into())
            }
            Err(problem) => Err(problem),
        }
    }

    /// Runs only the preprocessor on `text`, and reports which of the `watched` identifiers it
    /// uses.
    pub fn preprocess(
        &mut self,
        arguments: Vec<String>,
        text: String,
        watched: Vec<String>,
    ) -> Result<Preprocessed> {
        self.ask(&Request::Preprocess { arguments, text, watched })
    }

    /// Sends a request and waits for the reply. It stops the process if libclang crashes or hangs.
    fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T> {
        // If the request cannot be sent, the process has died, and the log shows that.
        _ = encode(request).and_then(|bytes| write_message(&mut self.requests, &bytes));
        let ending = self.log.follow(self.timeout);
        let reply =
            (ending == JobEnd::Done).then(|| decode::<Reply<T>>(&read_message(&mut self.replies)?));
        let problem = match reply {
            Some(Ok(Ok(answer))) => return Ok(answer),
            Some(Ok(Err(WorkerFailure::Refused(problem)))) => return Err(problem),
            Some(Ok(Err(WorkerFailure::Crashed))) => Diagnostic::new(
                Code::LibclangFailed,
                "libclang crashed while it parsed the headers",
            )
            .help("if memory did not run out, try another libclang through LIBCLANG_PATH"),
            None if ending == JobEnd::TimedOut => {
                let message = format!("libclang has not finished after {} s", self.timeout);
                let help = format!("if the machine is that slow, set {TIMEOUT_VARIABLE} to more");
                Diagnostic::new(Code::LibclangFailed, message).help(help)
            }
            Some(Err(_)) | None => self.death(),
        };
        self.stop();
        Err(problem.into())
    }

    fn death(&mut self) -> Diagnostic {
        let status = self.wait().map_or_else(|error| error.to_string(), |s| s.to_string());
        let problem = Diagnostic::new(Code::LibclangFailed, format!("the parser died ({status})"))
            .help("if memory did not run out, try another libclang through LIBCLANG_PATH");
        let lines = self.log.last_messages().iter().filter(|line| !line.is_empty());
        lines.take(5).fold(problem, Diagnostic::note)
    }

    /// Finds the header in which clang failed. It repeats the job with `-H`, so that a successful
    /// run does not pay for that option.
    fn locate(&self, problem: Diagnostic, job: &ParseJob) -> Diagnostic {
        let mut job = ParseJob { save: None, ..job.clone() };
        job.arguments.push("-H".to_owned());
        let fail_again = || {
            let mut second = Self::spawn(self.library.clone(), self.timeout.min(STUCK)).ok()?;
            write_message(&mut second.requests, &self.supplied).ok()?;
            let reply = second.ask::<(ParseOutput, bool)>(&Request::Parse(job.into()));
            reply.is_err().then(|| second.log.open_headers())
        };
        let mut open = fail_again().unwrap_or_default();
        open.retain(|path| !path.starts_with(VIRTUAL_ROOT));
        match &open[..] {
            [] => problem,
            [only] => problem.at(Span::file(only)).note("this is the last header that it began"),
            [first, .., last] => problem
                .at(Span::file(first))
                .note(format!("it came as far as this header, and from here to `{last}`")),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.wait();
    }
}
