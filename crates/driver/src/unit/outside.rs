//! The macros that are defined outside the project's headers: by its libraries, and by its flags.
//! Code that uses one mentions whatever the macro does.

use super::{Context, segment::Segment, steps::Steps};
use crate::cache::{Footprint, Key};
use mirrorc_scan::Word;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// Each word in a macro's text with that macro, sorted.
type Table = Vec<(Word, Word)>;

#[derive(Default)]
pub struct Outside(Vec<Table>);

fn key(footprint: &Footprint) -> Key {
    Key::of(&("macros", footprint.files.iter().map(|file| file.digest()).collect::<Vec<_>>()))
}

fn table(footprint: &Footprint, context: &Context) -> Table {
    let surveys = footprint.files.par_iter().map(|file| context.survey(&file.path));
    let mut table: Table = surveys.flat_map_iter(|it| it.survey.macro_words.clone()).collect();
    table.par_sort_unstable();
    table.dedup();
    context.store.filter(|_| !footprint.is_racing).inspect(|it| it.put(key(footprint), &table));
    table
}

/// Call it while the surveys of the files are at hand, so that no later edit need read them.
pub fn remember(footprint: &Footprint, context: &Context) {
    if !footprint.files.is_empty() && context.store.is_some_and(|it| !it.has(key(footprint))) {
        table(footprint, context);
    }
}

impl Outside {
    pub fn new(segment: &Segment, steps: &Steps, context: &Context) -> Self {
        let footprints = segment.footprints.iter().filter(|it| !it.files.is_empty());
        let kept = |footprint: &Footprint| context.store?.get(key(footprint));
        let tables = footprints.map(|it| kept(it).unwrap_or_else(|| table(it, context)));
        let mut given = steps.definitions.macro_words.clone();
        given.sort_unstable();
        Self(tables.chain([given]).collect())
    }

    /// The macros that mention a word, however indirectly.
    pub fn users(&self, word: Word) -> FxHashSet<Word> {
        let (mut users, mut next, mut pending) = (FxHashSet::default(), Some(word), Vec::new());
        while let Some(word) = next {
            for table in &self.0 {
                let rows = table[table.partition_point(|row| row.0 < word)..].iter();
                let macros = rows.take_while(|row| row.0 == word).map(|row| row.1);
                pending.extend(macros.filter(|&it| users.insert(it)));
            }
            next = pending.pop();
        }
        users
    }
}
