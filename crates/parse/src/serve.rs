//! The main loop of the worker process.

use crate::log::JOB_DONE;
use crate::protocol::{Request, Supplied, decode, encode, read_frame, write_frame};
use crate::session::Session;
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
    let (sender, frames) = mpsc::channel();
    let parser = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        let served = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| serve(&frames)));
        std::process::exit(i32::from(!matches!(served, Ok(Ok(())))));
    });
    // This thread keeps reading during a parse, so that the worker exits if its parent is killed.
    while let (Ok(_), Ok(frame)) = (&parser, read_frame(&mut io::stdin())) {
        _ = sender.send(frame);
    }
    std::process::exit(1);
}

fn serve(frames: &mpsc::Receiver<Vec<u8>>) -> io::Result<()> {
    let loaded = Session::load();
    let Ok(files) = frames.recv() else { return Ok(()) };
    let files: Vec<Supplied> = postcard::from_bytes(&files).map_err(io::Error::other)?;
    let mut session = loaded.map(|resource_dir| Session::new(resource_dir, &files));
    for frame in frames {
        let session = session.as_mut().map_err(|failure| failure.clone());
        let reply = match decode(&frame)? {
            Request::Parse(job) => encode(&session.and_then(|it| it.run(&job)))?,
            Request::Preprocess { arguments, text, watched } => {
                encode(&session.and_then(|it| it.preprocess(arguments, &text, watched)))?
            }
        };
        io::stderr().write_all(format!("{JOB_DONE}\n").as_bytes())?;
        write_frame(&mut io::stdout(), &reply)?;
    }
    Ok(())
}
