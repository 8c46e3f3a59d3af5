//! Chooses where a run makes checkpoints. No result depends on the choice.

use super::{Context, checkpoint::Checkpoint, steps::Steps};

/// Clang merges the name tables of more than four precompiled headers, which slows the parse, and
/// libclang 19 crashes on a chain in which it has saved such a table.
const LONGEST_CHAIN: usize = 4;

/// Each stop is the first step that its checkpoint does not hold.
pub struct Stops {
    /// What the first of them is built on.
    pub base: Checkpoint,
    /// A run waits for this one: the front of the unit, or all that precedes an edit.
    pub needed: Option<usize>,
    /// These are made only while another core is busy with the parse anyway.
    pub spare: Vec<usize>,
}

impl Stops {
    /// `from` is the checkpoint that the parse starts from.
    pub fn new(from: &Checkpoint, steps: &Steps, context: &Context) -> Self {
        let mut base = from.clone();
        if from.links.is_empty() {
            return Self { base, needed: Some(1), spare: Vec::new() };
        }
        // Bytes of the project's headers stand for the work before each step.
        let size = |&id: &usize| context.sources.headers[id].text.len();
        let mut before = vec![0, 0];
        for reached in &steps.reached[1..] {
            before.push(before[before.len() - 1] + reached.iter().map(size).sum::<usize>());
        }
        let total = before[steps.len()];
        let work = |from: usize, to: usize| before[to].saturating_sub(before[from]);

        let edited = context.history.first_change(steps);
        let needed = edited.filter(|&edited| work(from.end(), edited) > total / 50);
        if let (Some(_), [.., below, last]) = (needed, &from.links[..]) {
            // Links are few, so a short one is made again as a part of the next.
            if from.links.len() == LONGEST_CHAIN || work(below.end, last.end) < total / 10 {
                base.links.pop();
            }
        }

        // Saving makes the second worker the slower, so it aims at a third of what is left. The last
        // link is kept for an edit.
        let mut spare = Vec::new();
        let mut last = needed.unwrap_or(from.end());
        for step in last + 1..steps.len() {
            let links = base.links.len() + needed.iter().len() + spare.len();
            let stride = (work(last, steps.len()) / 3).max(total / 10);
            if links + 1 < LONGEST_CHAIN && work(last, step) > stride {
                spare.push(step);
                last = step;
            }
        }
        Self { base, needed, spare }
    }
}
