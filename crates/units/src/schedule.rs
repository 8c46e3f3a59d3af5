//! Schedules the translation units on the available cores.

use crate::history::History;
use crate::plan::UnitPlan;
use crate::session::ParseSession;
use crate::sharing;
use crate::task::{Progress, Scheduling, UnitResult, UnitTask};
use crate::workers::lock;
use mirrorc_cache::CacheKey;
use mirrorc_diagnostics::Result;
use rayon::prelude::*;
use std::sync::{Arc, Mutex};

/// Returns one result for each translation unit. `history_key` identifies the project and its
/// target.
///
/// Each translation unit waits for its workers on a thread outside the pool, so that the pool
/// remains free for short jobs.
pub fn parse_all(
    units: &[UnitPlan],
    session: &Arc<ParseSession>,
    history_key: CacheKey,
    progress: Progress,
) -> Result<Vec<UnitResult>> {
    let history: History = session.store().and_then(|it| it.get(history_key)).unwrap_or_default();
    let mut tasks: Vec<_> =
        units.par_iter().map(|unit| UnitTask::new(unit, session, &history)).collect();
    let lists: Vec<_> = tasks.iter().map(|task| (task.unit, &task.candidates.list[..])).collect();
    let groups = sharing::groups(&lists);
    tasks.iter_mut().zip(groups).for_each(|(task, group)| task.group = group);

    // Tasks are popped from the end, so the longest parse starts first and cached results load
    // last.
    let mut queue: Vec<_> = tasks
        .into_iter()
        .enumerate()
        .map(|(index, task)| (!task.seems_cached(), index, task))
        .collect();
    queue.sort_by_key(|(is_due, _, task)| (*is_due, task.text.sections.len()));
    let (due, cores) = (queue.iter().filter(|it| it.0).count(), rayon::current_num_threads());

    let lacks = |key| session.store().is_some_and(|store| !store.has(key));
    let missing_preamble = |task: &UnitTask| {
        task.shared_preamble().filter(|it| lacks(task.text.keys[0]) && lacks(it.key()))
    };
    // While one core precompiles the shared preamble, the others parse the longest units without
    // it.
    let first = queue.last().filter(|it| it.0 && due > 1).and_then(|it| missing_preamble(&it.2));
    let is_first = |task: &UnitTask| {
        missing_preamble(task).map(|it| it.key()) == first.as_ref().map(|it| it.key())
    };
    let queue = queue.into_iter().enumerate().map(|(place, (is_due, index, task))| {
        let scheduling = Scheduling {
            has_spare_core: 2 * if is_due { due } else { units.len() } <= cores,
            skips_shared_preamble: first.is_some()
                && is_due
                && place + cores > units.len()
                && is_first(&task),
        };
        (index, task, scheduling)
    });
    let queue = Mutex::new(queue.collect::<Vec<_>>());

    let work = || {
        let tasks = std::iter::from_fn(|| lock(&queue).pop());
        tasks
            .map(|(index, task, scheduling)| (index, task.finish(scheduling, progress)))
            .collect::<Vec<_>>()
    };
    let mut done = std::thread::scope(|scope| {
        let threads = (units.len() + usize::from(first.is_some())).min(cores);
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        first.as_ref().inspect(|preamble| preamble.prepare(session));
        let mut done = work();
        for thread in others {
            done.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|&(index, _)| index);
    let results: Vec<_> = done.into_iter().map(|(_, result)| result).collect::<Result<_>>()?;

    let texts: Vec<_> = results.iter().map(|result| result.text.clone()).collect();
    session.in_background(move |session| {
        let history = || History::new(&session.sources, texts.iter().map(|text| &**text));
        session.store().inspect(|store| store.put(history_key, &history()));
    });
    Ok(results)
}
