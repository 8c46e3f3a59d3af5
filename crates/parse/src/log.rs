//! Reads a worker's standard error. The worker prints a line there after each job, so this module
//! also detects a worker that hangs.

use camino::{Utf8Path, Utf8PathBuf};
use std::io::{self, BufRead, BufReader};
use std::process::ChildStderr;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// The line that the worker prints before each reply.
pub const JOB_DONE: &str = "mirrorc: job done";

pub struct WorkerLog {
    lines: Receiver<String>,
    /// The lines of the last job.
    text: Vec<String>,
}

/// How the wait for a job ended.
#[derive(Clone, Copy, PartialEq)]
pub enum JobEnd {
    Done,
    Died,
    TimedOut,
}

impl WorkerLog {
    pub fn new(pipe: ChildStderr) -> io::Result<Self> {
        let (sender, lines) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let mut lines = BufReader::new(pipe).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().into()))
        })?;
        Ok(Self { lines, text: Vec::new() })
    }

    /// Waits for the end of a job, or for `seconds` without output. The seconds are counted one by
    /// one, so that suspending a build for an hour uses up only one of them.
    pub fn follow(&mut self, seconds: u64) -> JobEnd {
        self.text.clear();
        let mut silent = 0;
        while silent < seconds {
            match self.lines.recv_timeout(Duration::from_secs(1)) {
                Ok(line) if line.ends_with(JOB_DONE) => return JobEnd::Done,
                Ok(line) => {
                    self.text.push(line);
                    silent = 0;
                }
                Err(RecvTimeoutError::Timeout) => silent += 1,
                Err(RecvTimeoutError::Disconnected) => return JobEnd::Died,
            }
        }
        JobEnd::TimedOut
    }

    /// Returns the lines after the search paths that `-v` prints.
    pub fn last_messages(&self) -> &[String] {
        self.text.rsplit(|line| line == "End of search list.").next().unwrap_or_default()
    }

    /// Returns the include stack of the last header that clang entered, outermost first, from the
    /// output of `-H`.
    pub fn open_headers(&self) -> Vec<Utf8PathBuf> {
        let mut open = Vec::new();
        for (dots, path) in self.text.iter().filter_map(|line| line.split_once(' ')) {
            if !dots.is_empty() && dots.bytes().all(|byte| byte == b'.') {
                open.truncate(dots.len() - 1);
                open.push(path.replace("\\\\", "\\").into());
            }
        }
        open
    }

    /// Returns the folders in the output of `-v`, which is the only place where libclang reports
    /// its own include folders.
    pub fn searched_folders(&self) -> Vec<Utf8PathBuf> {
        let mut folders = Vec::new();
        let mut in_list = false;
        for line in &self.text {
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
}
