//! The text that clang starts from.

use super::Want;
use crate::VIRTUAL_ROOT;

pub struct MainFile {
    pub path: String,
    pub text: String,
    first_step: usize,
    /// Where each step starts, then where the probes do, which count as one more step.
    step_starts: Vec<usize>,
    /// Where the probe of each want starts, then where the last one ends.
    probe_starts: Vec<usize>,
}

impl MainFile {
    pub fn new(first_step: usize, steps: &[String], wanted: &[Want]) -> Self {
        let mut text = String::new();
        let mut add = |part: &str| {
            text += part;
            text.len() - part.len()
        };
        let step_starts = steps.iter().map(String::as_str).chain([""]).map(&mut add).collect();
        let probes = wanted.iter().enumerate().map(|(index, want)| want.probe(first_step, index));
        let probe_starts = probes.chain([String::new()]).map(|probe| add(&probe)).collect();
        // Errors about the end of the file need a place that is in no probe.
        text += "\n\n";
        // Each link of a chain of precompiled headers needs a name of its own.
        let path = format!("{VIRTUAL_ROOT}/unit-{first_step}.cpp");
        Self { path, text, first_step, step_starts, probe_starts }
    }

    /// The step at an offset, and the offset within that step.
    pub fn step_at(&self, offset: usize) -> (usize, usize) {
        let index = self.step_starts.partition_point(|&start| start <= offset).saturating_sub(1);
        (self.first_step + index, offset - self.step_starts[index])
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
