//! Chooses where a run makes its checkpoint. No result depends on the choice.
//!
//! The first run precompiles the external headers on a second core while the first core parses. A
//! later run saves one more checkpoint in the same way: just before the edited header, or else
//! halfway to the end of the translation unit.

use crate::checkpoint::Checkpoint;
use crate::sources::ProjectSources;
use crate::text::UnitText;

/// Clang merges the name tables of more than four precompiled headers, which slows the parse, and
/// libclang 19 crashes on a chain in which it has saved such a table.
const LONGEST_CHAIN: usize = 4;

/// A checkpoint that a parse is about to make.
pub struct PlannedCheckpoint {
    /// The checkpoint that the new one extends.
    pub chain: Checkpoint,
    /// The first section that the new checkpoint does not contain.
    pub end: usize,
}

/// Chooses a checkpoint for a parse that starts at `from` and passes the `edited` section.
///
/// Saving sections takes about 1.6 times as long as parsing them. A spare core can therefore save
/// half of the remaining sections while the parse runs. After a few edits there are checkpoints at
/// a half, three quarters and seven eighths of the translation unit.
pub fn choose(
    from: &Checkpoint,
    edited: usize,
    has_spare_core: bool,
    text: &UnitText,
    sources: &ProjectSources,
) -> Option<PlannedCheckpoint> {
    let mut chain = from.clone();
    if from.end() == 0 {
        return Some(PlannedCheckpoint { chain, end: 1 });
    }
    // The size of the project's headers is an estimate of the work before each section.
    let mut before = vec![0, 0];
    for included in &text.included[1..] {
        let bytes: usize = included.iter().map(|&id| sources.headers[id].text.size()).sum();
        before.push(before[before.len() - 1] + bytes);
    }
    let (done, total) = (before[from.end()], before[text.sections.len()]);
    let share_of_rest = |end: usize| 100 * before[end].saturating_sub(done) / (total - done).max(1);

    let half = before.partition_point(|&work| work <= (done + total) / 2) - 1;
    let end = match share_of_rest(edited) {
        // The next edit is likely to be in the same header, and would invalidate any later
        // checkpoint.
        25.. if !has_spare_core => edited,
        25..=65 => edited,
        _ if has_spare_core => half,
        _ => return None,
    };
    if share_of_rest(end) < 25 || end == text.sections.len() {
        return None;
    }
    if chain.links.len() == LONGEST_CHAIN {
        // The last link is rebuilt as a part of the new one, which pays only if the new one is
        // long.
        chain.links.pop();
        if end > edited || before[end] - done < total / 8 {
            return None;
        }
    }
    Some(PlannedCheckpoint { chain, end })
}
