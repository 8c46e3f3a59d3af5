//! Parses a translation unit once, from a checkpoint to its end, and makes a new checkpoint
//! meanwhile.

use crate::checkpoint::Checkpoint;
use crate::checkpoint_placement::PlannedCheckpoint;
use crate::segment::ParsedSegment;
use crate::session::ParseSession;
use crate::text::UnitText;
use crate::workers::Urgency;
use mirrorc_diagnostics::Result;
use mirrorc_scan::HeaderId;
use std::sync::Arc;
use tracing::info_span;

/// One parse of a translation unit, which starts at the checkpoint `from`.
pub struct ParseAttempt<'a> {
    pub text: &'a Arc<UnitText>,
    pub session: &'a Arc<ParseSession>,
    pub from: Checkpoint,
    pub new_checkpoint: Option<PlannedCheckpoint>,
    /// Clang gets every header of the project from memory, and not only those in the include graph.
    pub supplies_all: bool,
}

impl ParseAttempt<'_> {
    /// Returns the segment of the whole translation unit. Returns `None` if clang read a header of
    /// the project from disk, because the parse then missed that header's markers.
    pub fn parse(mut self, has_spare_core: bool) -> Result<Option<ParsedSegment>> {
        let Self { text, session, .. } = self;
        if let Some(PlannedCheckpoint { mut chain, end }) = self.new_checkpoint.take() {
            let headers = self.headers(&chain, end);
            let text = text.clone();
            // Saving the preamble takes longer than parsing the whole translation unit.
            let urgency = if has_spare_core && end > 1 { Urgency::Spare } else { Urgency::Awaited };
            let extend = move |session: &ParseSession| {
                let made = session
                    .with_worker(urgency, headers, |it| chain.extend(end, it, &text, session));
                made.unwrap_or(false).then_some(chain)
            };
            // Saving takes time, so a second worker does it while the first one parses.
            if has_spare_core {
                session.in_background(|session| _ = extend(session));
            } else if let Some(longer) = extend(session) {
                self.from = longer;
            }
        }

        let (start, end) = (self.from.end(), text.sections.len());
        let job = self.from.job(end, text, session);
        let headers = self.headers(&self.from, end);
        let parsed = session.with_worker(Urgency::Awaited, headers, |worker| {
            info_span!("parse", from = start, to = end).in_scope(|| worker.parse(&job))
        })?;
        if !self.supplies_all && session.has_read_a_header_from_disk(&parsed) {
            return Ok(None);
        }
        let mut whole = self.from.segment();
        whole.append(ParsedSegment::new(parsed, &job, self.from.hazards(), text, session));
        Ok(Some(whole))
    }

    /// Returns the headers to supply from memory for a parse from `chain` up to the section `end`.
    fn headers(&self, chain: &Checkpoint, end: usize) -> Vec<HeaderId> {
        let sources = &self.session.sources;
        if self.supplies_all {
            return (0..sources.headers.len()).collect();
        }
        let in_chain = chain.links.iter().flat_map(|link| link.segment.entered_headers(sources));
        let mut headers: Vec<_> =
            self.text.included[..end].iter().flatten().copied().chain(in_chain).collect();
        headers.sort_unstable();
        headers.dedup();
        headers
    }
}
