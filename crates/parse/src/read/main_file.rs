//! The text that clang starts from.

use super::Want;
use crate::{EarlierSteps, VIRTUAL_ROOT};

pub const COUNTER: &str = "mirrorc_counter_";

pub struct MainFile {
    pub path: String,
    pub text: String,
    first_step: usize,
    /// Where each step starts, then where the probes do, which count as one more step.
    step_starts: Vec<usize>,
    /// Where the probe of each want starts, then where the last one ends.
    probe_starts: Vec<usize>,
}

/// What follows the steps.
pub enum Ending<'a> {
    /// An enumerator that tells later steps where `__COUNTER__` stands.
    Counter,
    Probes(&'a [Want]),
}

impl MainFile {
    /// `opening` holds directives that belong to no step.
    pub fn new(
        opening: &str,
        first_step: usize,
        before: &EarlierSteps,
        steps: &[String],
        ending: Ending,
    ) -> Self {
        let mut text = opening.to_owned();
        // `__COUNTER__` starts again after a precompiled header that clang does not validate.
        text += &"#if __COUNTER__\n#endif\n".repeat(before.counter);
        // Each link of a chain of precompiled headers needs names of its own.
        let link = format!("{first_step}_{}", before.parses);
        let (wanted, last) = match ending {
            Ending::Counter => (&[][..], format!("enum {{ {COUNTER}{link} = __COUNTER__ }};")),
            Ending::Probes(wanted) => (wanted, String::new()),
        };
        let mut add = |part: &str| {
            text += part;
            text.len() - part.len()
        };
        let step_starts = steps.iter().map(String::as_str).chain([""]).map(&mut add).collect();
        let probes = wanted.iter().enumerate().map(|(index, want)| want.probe(first_step, index));
        let probe_starts = probes.chain([String::new()]).map(|probe| add(&probe)).collect();
        // Errors about the end of the file need a place that is in no probe.
        text += &format!("{last}\n\n");
        let path = format!("{VIRTUAL_ROOT}/unit-{link}.cpp");
        Self { path, text, first_step, step_starts, probe_starts }
    }

    /// The step at an offset, and the offset within that step.
    pub fn step_at(&self, offset: usize) -> (usize, usize) {
        let index = self.step_starts.partition_point(|&start| start <= offset).saturating_sub(1);
        (self.first_step + index, offset.saturating_sub(self.step_starts[index]))
    }

    pub fn probes(&self) -> usize {
        self.probe_starts.len() - 1
    }

    /// The want whose probe holds an offset.
    pub fn probe_at(&self, offset: usize) -> Option<usize> {
        let index = self.probe_starts.partition_point(|&start| start <= offset);
        (index < self.probe_starts.len()).then(|| index.checked_sub(1)).flatten()
    }
}
