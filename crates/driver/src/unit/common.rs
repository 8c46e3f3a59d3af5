//! The external headers that several units begin with, precompiled once for them all.
//!
//! Modules differ in their definitions and include folders, and mostly in such as no library can
//! tell. The common part is parsed with those that most of the units have. A unit builds on it only
//! if no file in it mentions a macro that the unit defines otherwise, or includes a name that the
//! unit would find elsewhere.

use super::checkpoint::{Checkpoint, Link};
use super::segment::{includes_in, is_external};
use super::steps::{Front, Steps};
use super::{Context, Unit, hoist::Hoisted, order::Order, remembered};
use crate::Sources;
use crate::cache::Key;
use crate::sources::runtime_headers;
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_project::Compile;
use mirrorc_scan::{Resolver, SearchPath, Survey};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What some units have in common.
pub struct Family {
    compile: Compile,
    /// How many candidates they all begin with.
    candidates: usize,
}

/// The start of one unit's step 0, as a unit of its own.
pub struct Common<'a> {
    steps: Steps,
    family: Arc<Family>,
    /// That of the unit.
    own: &'a Compile,
}

/// How a unit builds on it.
pub struct Base {
    pub link: Link,
    /// Of the text that it holds.
    pub length: usize,
    /// The arguments that turn its definitions into the unit's.
    pub macros: Vec<String>,
}

/// The family of each unit that has one. Those of a family begin with the same module.
pub fn families(units: &[(&Unit, &[Hoisted])]) -> Vec<Option<Arc<Family>>> {
    let kind = |unit: &Unit| {
        let Compile { standard, flags, force_includes, .. } = unit.compile;
        Key::of(&(standard, flags, force_includes, &unit.forced, unit.roots.first()))
    };
    let kinds: Vec<_> = units.iter().map(|(unit, _)| kind(unit)).collect();
    let mut families = vec![None; units.len()];
    for kind in kinds.iter().collect::<FxHashSet<_>>() {
        let members = || (0..units.len()).filter(|&index| kinds[index] == *kind);
        let family = Family::new(&members().map(|index| units[index]).collect::<Vec<_>>());
        let family = family.map(Arc::new);
        members().for_each(|index| families[index].clone_from(&family));
    }
    families
}

impl Family {
    fn new(members: &[(&Unit, &[Hoisted])]) -> Option<Self> {
        let [(first, list), _, ..] = members else { return None };
        // Such a file is read outside the unit's text.
        if first.compile.flags.iter().any(|flag| flag == "-imacros") {
            return None;
        }
        let all: Vec<_> = members.iter().map(|(unit, _)| unit.compile).collect();
        let folders = |of: fn(&SearchPath) -> &Vec<Utf8PathBuf>| {
            most(all.iter().map(|it| of(&it.search).iter())).into_iter().cloned().collect()
        };
        let defines = most(all.iter().map(|compile| compile.defines.iter())).into_iter();
        let compile = Compile {
            search: SearchPath {
                quoted: folders(|it| &it.quoted),
                user: folders(|it| &it.user),
                system: folders(|it| &it.system),
            },
            defines: defines.map(|(name, value)| (name.clone(), value.clone())).collect(),
            ..first.compile.clone()
        };

        let varied: Vec<_> = all.iter().flat_map(|own| differing(own, &compile)).collect();
        let is_common = |&(index, candidate): &(usize, &Hoisted)| {
            members.iter().all(|(_, theirs)| theirs.get(index) == Some(candidate))
                && !candidate.conditions.iter().any(|it| varied.iter().any(|v| it.contains(v)))
        };
        let candidates = list.iter().enumerate().take_while(is_common).count();
        (candidates + compile.force_includes.len() > 0).then_some(Self { compile, candidates })
    }

    /// The part of a unit's step 0 that the others have too, if they hold back the same.
    pub fn part_of<'a>(
        self: Arc<Self>,
        unit: &Unit<'a>,
        candidates: &[Hoisted],
        held_back: &BTreeSet<usize>,
        order: &Order,
        context: &Context,
    ) -> Common<'a> {
        let front = Front::new(&self.compile, &candidates[..self.candidates], held_back);
        let steps = Steps::new(&self.compile, front, &order.front(), context);
        Common { steps, family: self, own: unit.compile }
    }
}

/// What more than half of the lists hold, in the order in which it first comes.
fn most<T: PartialEq>(lists: impl ExactSizeIterator<Item = impl Iterator<Item = T>>) -> Vec<T> {
    let (half, mut counts) = (lists.len() / 2, Vec::<(T, usize)>::new());
    for item in lists.flatten() {
        match counts.iter_mut().find(|(known, _)| *known == item) {
            Some((_, count)) => *count += 1,
            None => counts.push((item, 1)),
        }
    }
    counts.into_iter().filter(|&(_, count)| count > half).map(|(item, _)| item).collect()
}

/// The names of the macros that the two do not define alike.
fn differing<'c>(a: &'c Compile, b: &'c Compile) -> BTreeSet<&'c str> {
    let names = a.defines.keys().chain(b.defines.keys());
    let names = names.filter(|name| a.defines.get(*name) != b.defines.get(*name));
    names.map(|name| bare(name)).collect()
}

/// Without its parameters.
fn bare(name: &str) -> &str {
    name.split('(').next().unwrap_or(name)
}

/// Where a macro may have pasted a name together, as in `HAS_##feature`.
fn seams(name: &str) -> Vec<usize> {
    let inner = name.match_indices('_').flat_map(|(at, _)| [at, at + 1]);
    let mut seams: Vec<_> = [0].into_iter().chain(inner).chain([name.len()]).collect();
    seams.dedup();
    seams
}

/// What surveys must look for: the macros that not all modules define alike, and their pieces.
pub fn words_to_survey(sources: &Sources) -> impl Iterator<Item = &[u8]> {
    let modules = &sources.project.modules;
    let names = modules.windows(2).flat_map(|it| differing(&it[0].compile, &it[1].compile));
    names.flat_map(|name| {
        let seams = seams(name);
        let pairs = seams.iter().flat_map(|&start| seams.iter().map(move |&end| (start, end)));
        let pieces = pairs.filter(|(start, end)| start < end);
        pieces.map(|(start, end)| &name.as_bytes()[start..end]).collect::<Vec<_>>()
    })
}

fn can_spell(name: &str, mentioned: &FxHashSet<String>) -> bool {
    let is_piece =
        |it: &str| it.starts_with(|c: char| c.is_ascii_digit()) || mentioned.contains(it);
    let mut reached = vec![0];
    for end in seams(name).into_iter().skip(1) {
        if reached.iter().any(|&start| is_piece(&name[start..end])) {
            reached.push(end);
        }
    }
    reached.last() == Some(&name.len())
}

impl Common<'_> {
    pub fn key(&self) -> Key {
        self.steps.frames[0]
    }

    /// From the cache, or parsed now. It waits if another thread is at that.
    pub fn precompiled(&self, context: &Context) -> Option<Link> {
        let make = || {
            let mut found = Checkpoint::best(&self.steps, 1, &|_| true, context, &mut None);
            if found.links.is_empty() || !found.is_intact(context.store?) {
                found = Checkpoint::default();
                let mut worker = context.workers.take(&context.sources.all_supplied()).ok()?;
                _ = found.extend(None, 1, &mut worker, &self.steps, context);
                context.workers.retire(worker);
            }
            found.links.pop()
        };
        remembered(&context.commons, self.key(), Arc::default).get_or_init(make).clone()
    }

    /// Unless it would mean something else to the unit.
    pub fn base(&self, context: &Context) -> Option<Base> {
        let link = self.precompiled(context).filter(|it| !self.tells_macros(it, context))?;
        let changed =
            |name: &&String| self.own.defines.get(*name) != self.family.compile.defines.get(*name);
        let undefined = self.family.compile.defines.keys().filter(changed);
        let undefined = undefined.map(|name| format!("-U{}", bare(name)));
        let defined = self.own.defines.iter().filter(|(name, _)| changed(name));
        let defined =
            defined.filter_map(|(name, value)| Some(format!("-D{name}={}", value.as_ref()?)));
        let (length, macros) = (self.steps.texts[0].len(), undefined.chain(defined).collect());
        (!self.tells_folders(&link, context)).then_some(Base { link, length, macros })
    }

    fn tells_macros(&self, link: &Link, context: &Context) -> bool {
        let differing = differing(self.own, &self.family.compile);
        let headers = &context.sources.headers;
        let entered = link.segment.findings.entered.iter();
        let mut mentioned = FxHashSet::default();
        for file in entered.clone().filter(|file| is_external(file, context)) {
            mentioned.extend(context.survey(&file.path).survey.mentions.iter().cloned());
        }
        let own = entered.clone().filter_map(|it| Some(&*headers[headers.find(&it.path)?].text));
        let runtime = runtime_headers().filter(|it| entered.clone().any(|e| e.path == it.path));
        let values = self.family.compile.defines.values().flatten().map(String::as_bytes);
        let texts = own.chain(runtime.map(|it| it.text)).chain(values);
        mentioned.extend(texts.flat_map(|text| Survey::new(text, &context.asked).mentions));
        // The compiler itself defines what `-U` takes away, and the common part has seen that.
        let undefines = |it: &Compile, name: &str| it.defines.get(name) == Some(&None);
        differing.into_iter().any(|name| {
            can_spell(name, &mentioned)
                || undefines(self.own, name)
                || undefines(&self.family.compile, name)
        })
    }

    fn tells_folders<'c>(&'c self, link: &Link, context: &Context) -> bool {
        let entered = &link.segment.findings.entered;
        let mut names = FxHashSet::default();
        includes_in(entered, &self.steps.named, context, |includes, _| {
            names.extend(includes.map(|(_, name)| name.to_owned()));
        });
        // A name that a macro makes is in no survey, but it ends the path that it led to.
        for path in entered.iter().map(|file| file.path.as_str()) {
            let ends = path.match_indices(['/', '\\']).map(|(at, _)| &path[at + 1..]);
            names.extend(ends.filter(|end| !end.contains("..")).map(str::to_owned));
        }
        let mut resolver = Resolver::new(&context.sources.headers);
        // All that have it count, since `#include_next` goes on to the second.
        let mut holders = |name: &str, search: &'c SearchPath| {
            [&search.quoted, &search.user, &search.system].map(|folders| {
                folders.iter().filter(|it| resolver.within(it, name).is_some()).collect::<Vec<_>>()
            })
        };
        let [own, common] = [self.own, &self.family.compile].map(|it| &it.search);
        let mut relative = names.iter().filter(|name| Utf8Path::new(name).is_relative());
        own != common && relative.any(|name| holders(name, own) != holders(name, common))
    }
}
