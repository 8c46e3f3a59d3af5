//! Which marked headers a unit includes, and what each brings with it.

use super::{Context, Unit, hidden::Hidden, needs};
use mirrorc_scan::HeaderId;

pub struct Order {
    /// One for each step after the first.
    pub roots: Vec<HeaderId>,
    /// The headers that each step is the first to reach, by the scan.
    pub reached: Vec<Vec<HeaderId>>,
}

impl Order {
    /// The headers of a dependency that another unit reflects are here only for the unit's own sake,
    /// so those that it does not need are left out.
    pub fn new(unit: &Unit, context: &Context) -> Self {
        let mut seen = vec![false; context.sources.headers.len()];
        let starts = [unit.forced.clone()].into_iter().chain(unit.roots.iter().map(|&id| vec![id]));
        let reached = starts.map(|mut pending| {
            let mut reached = Vec::new();
            while let Some(id) = pending.pop() {
                if !std::mem::replace(&mut seen[id], true) {
                    reached.push(id);
                    pending.extend(unit.graph.included_headers(id));
                }
            }
            reached
        });
        let mut order = Self { reached: reached.collect(), roots: unit.roots.clone() };

        let is_own = |id: &HeaderId| unit.modules.contains(&context.sources.owners[*id]);
        if !unit.roots.iter().all(is_own) {
            let later = unit.roots.iter().zip(&order.reached[1..]);
            let later = later.map(|(root, reached)| is_own(root) || reached.iter().any(is_own));
            let mut needed: Vec<_> = [true].into_iter().chain(later).collect();
            needs::close(&mut needed, &order.reached, &unit.graph, &Hidden::default(), context);
            // The include that leads to a marked header may stand in a branch that is not taken.
            let kept = order.reached.iter().zip(&needed).filter(|(_, is_needed)| **is_needed);
            let mut is_reached = vec![false; seen.len()];
            kept.flat_map(|(reached, _)| reached).for_each(|&id| is_reached[id] = true);
            needed[1..].iter_mut().zip(&unit.roots).for_each(|(it, &id)| *it |= is_reached[id]);
            order.keep(&needed);
        }
        order
    }

    fn keep(&mut self, steps: &[bool]) {
        let mut kept = steps.iter().chain(&steps[1..]);
        self.reached.retain(|_| kept.next() == Some(&true));
        self.roots.retain(|_| kept.next() == Some(&true));
    }

    /// Step 0 alone.
    pub fn front(&self) -> Self {
        Self { roots: Vec::new(), reached: self.reached[..1].to_vec() }
    }
}
