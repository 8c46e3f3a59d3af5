//! The canonical text of a unit, and the key of each of its prefixes.

use super::{Context, hoist::Hoisted, order::Order, outside::survey_definitions, segment::Segment};
use crate::cache::{Footprint, Key, SharedKey, portable, tool_identity};
use crate::sources::runtime_include_dir;
use camino::Utf8Path;
use mirrorc_parse::Parsed;
use mirrorc_project::Compile;
use mirrorc_scan::{HeaderId, Survey};
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

pub struct Steps {
    pub arguments: Vec<String>,
    pub texts: Vec<String>,
    /// Each hoisted include: where it starts in step 0, and which candidate it is.
    pub hoisted: Vec<(usize, usize)>,
    /// Of the macros that the flags define.
    pub definitions: Survey,
    /// The names that step 0 includes, or may ask about.
    pub named: Vec<String>,
    /// The footprint of step 0, which two parses of one run may need.
    front: OnceLock<Arc<Footprint>>,
    /// The headers that each step is the first to reach, by the scan.
    pub reached: Vec<Vec<HeaderId>>,
    /// Stands for libclang and the arguments.
    pub setup: Key,
    /// Each stands for the steps up to its own, and for the text of the headers that they reach.
    pub keys: Vec<Key>,
    /// The same, but for the frames of those headers. Checkpoints are kept under these.
    pub frames: Vec<Key>,
    /// The first and the last of `keys`, as they are in any checkout.
    pub portable: [Key; 2],
}

/// The text of step 0.
pub struct Front {
    pub text: String,
    /// Each hoisted include: where it starts, and which candidate it is.
    pub hoisted: Vec<(usize, usize)>,
    /// The names that it includes: those that are forced, then one for each of `hoisted`.
    named: Vec<String>,
}

fn include(path: &str) -> String {
    format!("#include \"{path}\"\n")
}

impl Front {
    pub fn new(compile: &Compile, candidates: &[Hoisted], held_back: &BTreeSet<usize>) -> Self {
        let named = compile.force_includes.clone();
        let text = named.iter().map(|path| include(path)).collect();
        let mut front = Self { text, hoisted: Vec::new(), named };
        for (index, candidate) in candidates.iter().enumerate() {
            if !held_back.contains(&index) {
                front.hoisted.push((front.text.len(), index));
                front.named.push(candidate.include.name.clone());
                front.text += &candidate.text();
            }
        }
        front
    }
}

impl Steps {
    pub fn new(compile: &Compile, front: Front, order: &Order, context: &Context) -> Self {
        let headers = &context.sources.headers;
        let Front { text, hoisted, mut named } = front;
        let definitions = survey_definitions(compile);
        named.extend_from_slice(&definitions.includes);
        let roots = order.roots.iter().map(|&id| include(headers[id].path.as_str()));
        let texts: Vec<_> = [text].into_iter().chain(roots).collect();
        let reached = order.reached.clone();

        let root = context.root();
        // No result may depend on where the checkout lies, not even through `__FILE__`.
        let mut arguments = vec![format!("-fmacro-prefix-map={root}=.")];
        arguments.extend(compile.arguments());
        arguments.push(format!("-isystem{}", runtime_include_dir()));
        let library = &context.workers.library.path;
        let version = library.metadata().ok().map(|file| (file.len(), file.modified().ok()));
        let anywhere: Vec<_> = arguments.iter().map(|it| portable(it, root)).collect();
        let setup = Key::of(&(tool_identity(), library, version, anywhere, &headers.names));
        let keys = texts.iter().zip(&reached).scan(setup, |key, (text, reached)| {
            let content =
                |&id: &HeaderId| (portable(headers[id].path.as_str(), root), headers[id].digest);
            let contents: Vec<_> = reached.iter().map(content).collect();
            *key = Key::of(&(*key, portable(text, root), contents));
            Some(*key)
        });
        let keys: Vec<_> = keys.collect();
        let portable = [keys[0], keys[keys.len() - 1]];
        let here = |portable| SharedKey { root, portable }.own();
        let (setup, keys) = (here(setup), keys.into_iter().map(here).collect::<Vec<_>>());
        let later = texts.iter().zip(&reached).skip(1).scan(keys[0], |key, (text, reached)| {
            let frames: Vec<_> = reached
                .iter()
                .map(|&id| (&headers[id].path, context.outlines.of(id).frame))
                .collect();
            *key = Key::of(&("frames", *key, text, frames));
            Some(*key)
        });
        Self {
            frames: [keys[0]].into_iter().chain(later).collect(),
            keys,
            portable,
            arguments,
            texts,
            hoisted,
            definitions,
            named,
            front: OnceLock::new(),
            reached,
            setup,
        }
    }

    pub fn len(&self) -> usize {
        self.texts.len()
    }

    /// The segment that a parse from the step `start` gives.
    pub fn segment(&self, parsed: Parsed, start: usize, context: &Context) -> Segment {
        if start > 0 {
            return Segment::new(parsed, None, None, context);
        }
        let segment = Segment::new(parsed, Some(&self.named), self.front.get().cloned(), context);
        self.know_front(&segment.footprints);
        segment
    }

    /// `footprints` are those of a segment that holds step 0.
    pub fn know_front(&self, footprints: &[Arc<Footprint>]) {
        _ = footprints.first().map(|front| self.front.set(front.clone()));
    }

    /// The key under which all the unit's findings are kept.
    pub fn result_key<'a>(&self, root: &'a Utf8Path) -> SharedKey<'a> {
        SharedKey { root, portable: Key::of(&("result", self.portable[1])) }
    }

    /// The candidate whose include holds an offset of step 0.
    pub fn candidate_at(&self, offset: usize) -> Option<usize> {
        self.hoisted.iter().rfind(|&&(start, _)| start <= offset).map(|&(_, index)| index)
    }
}
