//! Chooses where a run makes checkpoints. No result depends on the choice.

use super::{Context, checkpoint::Checkpoint, steps::Steps};

/// Clang merges the name tables of more than four precompiled headers, which slows the parse, and
/// libclang 19 crashes on a chain in which it has saved such a table.
const LONGEST_CHAIN: usize = 4;

/// Each stop is the first step that its checkpoint does not hold.
pub struct Stops {
    /// What the first of them is built on.
    pub chain: Checkpoint,
    pub ends: Vec<usize>,
}

impl Stops {
    /// The parse goes from the checkpoint `from`, past the step that was `edited`.
    pub fn new(
        from: &Checkpoint,
        edited: usize,
        is_parsed: &dyn Fn(usize) -> bool,
        usable: &dyn Fn(&Checkpoint) -> bool,
        steps: &Steps,
        context: &Context,
    ) -> Self {
        let mut chain = from.clone();
        if from.links.is_empty() {
            return Self { chain, ends: vec![1] };
        }
        // Bytes of the project's headers stand for the work before each step.
        let size = |&id: &usize| context.sources.headers[id].text.len();
        let mut before = vec![0, 0];
        for reached in &steps.reached[1..] {
            before.push(before[before.len() - 1] + reached.iter().map(size).sum::<usize>());
        }
        let total = before[steps.len()];
        let work = |from: usize, to: usize| before[to].saturating_sub(before[from]);
        // A chain that is full makes its last link again, which only a long way pays for.
        let least = total / if from.depth() == LONGEST_CHAIN { 10 } else { 25 };
        // The run waits for a checkpoint, which holds even the steps that its own parse leaves out.
        let is_worth_it = |start: usize, stop: usize| {
            let parsed = (start..stop).filter(|&step| is_parsed(step));
            let spared: usize = parsed.map(|step| work(step, step + 1)).sum();
            spared > least && 3 * spared > 2 * work(start, stop)
        };

        // The first steps bring in the headers that all others use. A checkpoint after them serves
        // most edits, and one before this edit serves the next of the same header. That would
        // spoil any later one.
        let anchor = before.partition_point(|&done| done < total / 2).min(steps.len());
        let mut ends = Vec::new();
        for stop in [anchor.min(edited), edited] {
            if is_worth_it(ends.last().copied().unwrap_or(from.end()), stop) {
                ends.push(stop);
            }
        }
        // Links are few, so the last is made again as a part of the next where it is in the way.
        let room = |chain: &Checkpoint| {
            LONGEST_CHAIN.saturating_sub(chain.depth() + usize::from(chain.end() < anchor))
        };
        while ends.len() > room(&chain) && chain.links.len() > 1 {
            chain.links.pop();
        }
        ends.truncate(LONGEST_CHAIN.saturating_sub(chain.depth()));
        if chain.links.len() < from.links.len() && !usable(&chain) {
            return Self { chain: from.clone(), ends: Vec::new() };
        }
        Self { chain, ends }
    }
}
