//! Assembles the main file that clang parses.

use super::Want;
use crate::{EarlierSteps, VIRTUAL_ROOT};

pub const COUNTER: &str = "mirrorc_counter_";

pub struct MainFile {
    pub path: String,
    pub text: String,
    first_step: usize,
    /// The offset of each section, and then of the probes, which count as one more section.
    step_starts: Vec<usize>,
    /// The offset of each deferred record's probe, and then of the end of the last probe.
    probe_starts: Vec<usize>,
}

/// The text after the sections.
pub enum Ending<'a> {
    /// An enumerator that records the value of `__COUNTER__` for later sections.
    Counter,
    Probes(&'a [Want]),
}

impl MainFile {
    /// Assembles the file. `prologue` has directives that belong to no section.
    pub fn new(
        opening: &str,
        first_step: usize,
        before: &EarlierSteps,
        steps: &[String],
        ending: Ending,
    ) -> Self {
        let mut text = opening.to_owned();
        // `__COUNTER__` restarts after a precompiled header that clang does not validate, so this
        // advances it.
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
        // Errors at the end of the file need a location that is outside every probe.
        text += &format!("{last}\n\n");
        let path = format!("{VIRTUAL_ROOT}/unit-{link}.cpp");
        Self { path, text, first_step, step_starts, probe_starts }
    }

    /// Returns the section that contains an offset, and the offset within that section.
    pub fn step_at(&self, offset: usize) -> (usize, usize) {
        let index = self.step_starts.partition_point(|&start| start <= offset).saturating_sub(1);
        (self.first_step + index, offset.saturating_sub(self.step_starts[index]))
    }

    pub fn probes(&self) -> usize {
        self.probe_starts.len() - 1
    }

    /// Returns the index of the deferred record whose probe contains an offset.
    pub fn probe_at(&self, offset: usize) -> Option<usize> {
        let index = self.probe_starts.partition_point(|&start| start <= offset);
        (index < self.probe_starts.len()).then(|| index.checked_sub(1)).flatten()
    }
}
