//! The macros that are defined outside the project's headers: by its libraries, and by its flags.
//! Code that uses one mentions whatever the macro does.

use super::{Context, segment::Segment, steps::Steps};
use crate::cache::{Footprint, Key};
use mirrorc_project::Compile;
use mirrorc_scan::{Survey, Word};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

/// Each word in a macro's text with that macro, sorted.
type Table = Vec<(Word, Word)>;

#[derive(Default)]
pub struct Outside(Vec<Table>);

/// Of the macros that some flags define.
pub fn survey_definitions(compile: &Compile) -> Survey {
    let defined = compile.defines.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
    let text: String = defined.map(|(name, value)| format!("#define {name} {value}\n")).collect();
    Survey::new(text.as_bytes(), &FxHashSet::default())
}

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
        Self(tables.chain(Self::given([&steps.definitions]).0).collect())
    }

    /// Those of some surveys of flags alone.
    pub fn given<'a>(surveys: impl IntoIterator<Item = &'a Survey>) -> Self {
        let mut table: Table = surveys.into_iter().flat_map(|it| it.macro_words.clone()).collect();
        table.sort_unstable();
        Self(vec![table])
    }

    pub fn mentions(&self, word: Word) -> bool {
        self.0.iter().any(|table| table.binary_search_by_key(&word, |row| row.0).is_ok())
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
