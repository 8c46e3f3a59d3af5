//! Shares the cores among the units.

use super::common::{self, Common};
use super::parse::{Pace, Task, UnitResult};
use super::{Context, Unit};
use mirrorc_diagnostics::Result;
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};

/// Each waits for its workers on a thread outside the pool, which stays free for short jobs.
pub fn parse_all<'a>(units: &'a [Unit<'a>], context: &'a Context<'a>) -> Result<Vec<UnitResult>> {
    let tasks: Vec<_> = units.par_iter().map(|unit| Task::new(unit, context)).collect();
    let lists: Vec<_> = tasks.iter().map(|task| (task.unit, &task.candidates.list[..])).collect();
    let families = common::families(&lists);
    let tasks = tasks.into_iter().zip(families).enumerate().map(|(index, (mut task, family))| {
        task.family = family;
        (!task.seems_kept(), index, task)
    });
    let mut queue: Vec<_> = tasks.collect();
    // The longest parse is taken first, and what need only be loaded last.
    queue.sort_by_key(|(is_due, _, task)| (*is_due, task.steps.len()));
    let (due, cores) = (queue.iter().filter(|it| it.0).count(), rayon::current_num_threads());

    let lacks = |key| context.store.is_some_and(|store| !store.has(key));
    let lacking =
        |task: &Task<'a>| task.common().filter(|it| lacks(task.steps.frames[0]) && lacks(it.key()));
    // While one core precompiles the common part, the longest units go ahead on the others.
    let first = queue.last().filter(|it| it.0 && due > 1).and_then(|(.., task)| lacking(task));
    let is_first =
        |task: &Task<'a>| lacking(task).map(|it| it.key()) == first.as_ref().map(Common::key);
    let pace = |(place, (is_due, index, task)): (usize, (bool, usize, Task<'a>))| {
        let pace = Pace {
            has_spare_core: 2 * if is_due { due } else { units.len() } <= cores,
            goes_ahead: first.is_some() && place + cores > units.len() && is_first(&task),
        };
        (index, task, pace)
    };
    let queue = Mutex::new(queue.into_iter().enumerate().map(pace).collect::<Vec<_>>());

    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let finish = |(index, task, pace): (usize, Task, Pace)| (index, task.finish(pace));
    let work = || std::iter::from_fn(next).map(finish).collect::<Vec<_>>();
    let mut done = std::thread::scope(|scope| {
        let threads = (units.len() + usize::from(first.is_some())).min(cores);
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        first.inspect(|common| _ = common.precompiled(context));
        let mut done = work();
        for thread in others {
            done.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
