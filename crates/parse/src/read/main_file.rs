//! Assembles the main file that clang parses.

use super::DeferredRecord;
use crate::{EarlierSections, VIRTUAL_ROOT};

pub const COUNTER: &str = "mirrorc_counter_";

pub struct MainFile {
    pub path: String,
    pub text: String,
    first_section: usize,
    /// The offset of each section, and then of the probes, which count as one more section.
    section_starts: Vec<usize>,
    /// The offset of each deferred record's probe, and then of the end of the last probe.
    probe_starts: Vec<usize>,
}

/// The text after the sections.
pub enum Epilogue<'a> {
    /// An enumerator that records the value of `__COUNTER__` for later sections.
    Counter,
    Probes(&'a [DeferredRecord]),
}

impl MainFile {
    /// Assembles the file. `prologue` has directives that belong to no section.
    pub fn new(
        prologue: &str,
        first_section: usize,
        before: &EarlierSections,
        sections: &[String],
        epilogue: Epilogue,
    ) -> Self {
        let mut text = prologue.to_owned();
        // `__COUNTER__` restarts after a precompiled header that clang does not validate, so this
        // advances it.
        text += &"#if __COUNTER__\n#endif\n".repeat(before.counter);
        // Each link of a chain of precompiled headers needs names of its own.
        let link = format!("{first_section}_{}", before.parses);
        let (deferred, last) = match epilogue {
            Epilogue::Counter => (&[][..], format!("enum {{ {COUNTER}{link} = __COUNTER__ }};")),
            Epilogue::Probes(deferred) => (deferred, String::new()),
        };
        let mut add = |part: &str| {
            text += part;
            text.len() - part.len()
        };
        let section_starts =
            sections.iter().map(String::as_str).chain([""]).map(&mut add).collect();
        let probes =
            deferred.iter().enumerate().map(|(index, record)| record.probe(first_section, index));
        let probe_starts = probes.chain([String::new()]).map(|probe| add(&probe)).collect();
        // Errors at the end of the file need a location that is outside every probe.
        text += &format!("{last}\n\n");
        let path = format!("{VIRTUAL_ROOT}/unit-{link}.cpp");
        Self { path, text, first_section, section_starts, probe_starts }
    }

    /// Returns the section that contains an offset, and the offset within that section.
    pub fn section_at(&self, offset: usize) -> (usize, usize) {
        let index = self.section_starts.partition_point(|&start| start <= offset).saturating_sub(1);
        (self.first_section + index, offset.saturating_sub(self.section_starts[index]))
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
