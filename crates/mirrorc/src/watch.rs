//! `mirrorc watch`.

use crate::arguments::BuildArguments;
use crate::build;
use crate::console::{Console, Exit};
use camino::{Utf8Path, Utf8PathBuf};
use clap::error::ErrorKind as Usage;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_driver::RunInputs;
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{ErrorKind, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// How long to wait for further events before a run. One save causes several, and a checkout many.
const DEBOUNCE: Duration = Duration::from_millis(30);

struct Watch {
    inputs: RunInputs,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    watched: BTreeSet<Utf8PathBuf>,
}

/// Returns only if it cannot continue.
pub fn watch(arguments: &BuildArguments, console: &Console) -> Exit {
    // A fix would change a header while it is open in the editor.
    if arguments.check || arguments.fix || arguments.trace.is_some() {
        let message = "`--check`, `--fix` and `--trace` are for one run: use `mirrorc generate`";
        crate::command_line().error(Usage::ArgumentConflict, message).exit();
    }
    keep_current(arguments, console).unwrap_or_else(|error| {
        let problem =
            Diagnostic::new(Code::UnreadableInput, format!("cannot watch for changes: {error}"));
        let help =
            "on Linux, raise `fs.inotify.max_user_watches` and `max_user_instances` with sysctl";
        console.report(&[problem.help(help)]).max(Exit::BadSetup)
    })
}

fn keep_current(arguments: &BuildArguments, console: &Console) -> notify::Result<Exit> {
    let options = arguments.options(&console.here);
    let (sender, events) = channel();
    let watcher = notify::recommended_watcher(sender)?;
    let mut watch =
        Watch { inputs: RunInputs::default(), watcher, events, watched: BTreeSet::new() };
    watch.inputs.update(&options, &[]);
    watch.watch_new_folders()?;

    let mut last: Option<Vec<Diagnostic>> = None;
    loop {
        let start = Instant::now();
        let report = mirrorc_driver::generate(&options, &|_| {});
        let is_same = last.as_ref() == Some(&report.diagnostics);
        if !is_same || report.written + report.removed > 0 {
            let exit = console.report_on(&options.project, &report.diagnostics);
            let mut text = build::outcome(arguments, &report, start.elapsed());
            if last.is_none() && exit == Exit::BadSetup {
                return Ok(exit);
            } else if last.is_none() {
                text += "mirrorc: watching for changes; Ctrl+C stops\n";
            }
            console.print(&text);
        }
        watch.inputs.update(&options, &report.diagnostics);
        last = Some(report.diagnostics);
        // A folder may have changed before it was watched, so a new watch calls for another run.
        if !watch.watch_new_folders()? {
            watch.wait()?;
        }
    }
}

impl Watch {
    /// Watches the input folders that are not watched yet. Returns whether there were any.
    fn watch_new_folders(&mut self) -> notify::Result<bool> {
        let mut grew = false;
        let mut folders = self.inputs.folders();
        folders.retain(|folder| !self.watched.contains(*folder));
        for folder in folders {
            match self.watcher.watch(folder.as_std_path(), RecursiveMode::NonRecursive) {
                Ok(()) => grew |= self.watched.insert(folder.to_owned()),
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => return Err(error),
                // The folder has just been deleted, or the next run reports that it is unreadable.
                Err(_) => {}
            }
        }
        Ok(grew)
    }

    /// Blocks until an input changes, and then until the changes pause.
    fn wait(&mut self) -> notify::Result<()> {
        let mut deadline: Option<Instant> = None;
        loop {
            let event = match deadline {
                None => self.events.recv()?,
                Some(deadline) => match self
                    .events
                    .recv_timeout(deadline.saturating_duration_since(Instant::now()))
                {
                    Ok(event) => event,
                    Err(_) => return Ok(()),
                },
            };
            if self.requires_run(&event?) {
                deadline = Some(Instant::now() + DEBOUNCE);
            }
        }
    }

    fn requires_run(&mut self, event: &Event) -> bool {
        let paths = || event.paths.iter().filter_map(|path| Utf8Path::from_path(path));
        match event.kind {
            _ if event.need_rescan() => self.forget(|_| true),
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => {}
            // A run causes these events itself, by reading its inputs.
            EventKind::Access(_) => return false,
            // A watch ends when its folder is removed, and a new folder of that name needs a new
            // one.
            EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
                self.forget(|folder| paths().any(|gone| folder.starts_with(gone)));
            }
            _ => {}
        }
        event.need_rescan() || paths().any(|path| self.inputs.is_affected_by(path))
    }

    fn forget(&mut self, is_gone: impl Fn(&Utf8Path) -> bool) {
        let Self { watched, watcher, .. } = self;
        watched.retain(|folder| {
            let gone = is_gone(folder);
            _ = gone.then(|| watcher.unwatch(folder.as_std_path()));
            !gone
        });
    }
}
