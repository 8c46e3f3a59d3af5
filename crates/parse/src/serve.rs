//! The main loop of the worker process.

use crate::log::JOB_DONE;
use crate::protocol::{InMemoryFile, Request, decode, encode, read_message, write_message};
use crate::session::WorkerSession;
use std::io::{self, Write};
use std::sync::mpsc;

pub(crate) const WORKER_ARGUMENT: &str = "--parse-worker";

/// The stack size of the parsing thread. Clang recurses as deeply as its input nests.
const STACK_SIZE: usize = 256 << 20;

/// Runs the worker and never returns, if this process was started as a [`Worker`](crate::Worker).
pub fn serve_if_worker() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != WORKER_ARGUMENT) {
        return;
    }
    let (sender, messages) = mpsc::channel();
    let parser = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        let served = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| serve(&messages)));
        std::process::exit(i32::from(!matches!(served, Ok(Ok(())))));
    });
    // This thread keeps reading during a parse, so that the worker exits if its parent is killed.
    while let (Ok(_), Ok(bytes)) = (&parser, read_message(&mut io::stdin())) {
        _ = sender.send(bytes);
    }
    std::process::exit(1);
}

fn serve(messages: &mpsc::Receiver<Vec<u8>>) -> io::Result<()> {
    let loaded = WorkerSession::load();
    let Ok(files) = messages.recv() else { return Ok(()) };
    let files: Vec<InMemoryFile> = postcard::from_bytes(&files).map_err(io::Error::other)?;
    let mut session = loaded.map(|resource_dir| WorkerSession::new(resource_dir, &files));
    for bytes in messages {
        let session = session.as_mut().map_err(|failure| failure.clone());
        let reply = match decode(&bytes)? {
            Request::Parse(job) => encode(&session.and_then(|it| it.run(&job)))?,
            Request::Preprocess { arguments, text, watched } => {
                encode(&session.and_then(|it| it.preprocess(arguments, &text, watched)))?
            }
        };
        io::stderr().write_all(format!("{JOB_DONE}\n").as_bytes())?;
        write_message(&mut io::stdout(), &reply)?;
    }
    Ok(())
}
