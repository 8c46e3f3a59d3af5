//! The worker processes of one run.

use mirrorc_diagnostics::Result;
use mirrorc_parse::{InMemoryFile, Libclang, Worker};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Starts the worker processes of one run, and stops them.
pub struct Workers {
    pub library: Libclang,
    /// A worker that was started early, so that it loads libclang while the parse is planned.
    ready: Mutex<Option<Worker>>,
    /// Workers that have been killed. Dropping them waits for their processes to end.
    retired: Mutex<Vec<Worker>>,
}

/// Decides which job gets the worker that was started early.
#[derive(Clone, Copy, PartialEq)]
pub enum Urgency {
    /// The run waits for this job, so it gets that worker if there is one.
    Awaited,
    /// The job has time to spare, and leaves that worker to another job.
    Spare,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workers {
    /// Starts one worker at once if `expects_parse` is set.
    pub fn new(library: Libclang, expects_parse: bool) -> Self {
        let ready = expects_parse.then(|| Worker::start(&library).ok()).flatten();
        Self { library, ready: Mutex::new(ready), retired: Mutex::default() }
    }

    /// Runs `work` on a worker that reads `files` from memory.
    pub fn with<T>(
        &self,
        urgency: Urgency,
        files: &[InMemoryFile],
        work: impl FnOnce(&mut Worker) -> Result<T>,
    ) -> Result<T> {
        let ready = lock(&self.ready).take_if(|_| urgency == Urgency::Awaited);
        let mut worker = ready.map_or_else(|| Worker::start(&self.library), Ok)?;
        worker.supply(files)?;
        let result = work(&mut worker);
        self.retire(worker);
        result
    }

    /// Stops the worker that was started early, if it was not needed.
    pub fn dismiss(&self) {
        if let Some(unused) = lock(&self.ready).take() {
            self.retire(unused);
        }
    }

    fn retire(&self, mut worker: Worker) {
        worker.stop();
        lock(&self.retired).push(worker);
    }
}
