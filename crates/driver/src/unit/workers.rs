//! The worker processes of one run.

use mirrorc_diagnostics::Result;
use mirrorc_parse::{Library, Supplied, Worker};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Workers {
    pub library: Library,
    /// Started ahead, so that they load libclang while the parse is planned.
    ready: Mutex<Vec<Worker>>,
    /// Stopped, and waited for only when this is dropped.
    retired: Mutex<Vec<Worker>>,
}

fn lock(workers: &Mutex<Vec<Worker>>) -> MutexGuard<'_, Vec<Worker>> {
    workers.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workers {
    pub fn new(library: Library) -> Self {
        let ready = Worker::start(&library).into_iter().collect();
        Self { library, ready: Mutex::new(ready), retired: Mutex::default() }
    }

    pub fn take(&self, files: &[Supplied]) -> Result<Worker> {
        let ready = lock(&self.ready).pop();
        let mut worker = ready.map_or_else(|| Worker::start(&self.library), Ok)?;
        worker.supply(files).map(|()| worker)
    }

    pub fn retire(&self, mut worker: Worker) {
        worker.stop();
        lock(&self.retired).push(worker);
    }

    /// Stops those that were not needed after all.
    pub fn dismiss(&self) {
        lock(&self.ready).iter_mut().for_each(Worker::stop);
    }
}
