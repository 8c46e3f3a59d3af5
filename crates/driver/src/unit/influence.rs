//! Finds the headers that can tell an edit inside some declarations.
//!
//! An edit that keeps a header's frame changes only what its names mean. Code can tell that only by
//! mentioning one of them, or the name of another declaration that can. docs/cache.md lists
//! what this assumes of libraries and templates.

use super::outside::{Outside, survey_definitions};
use super::{hidden::Hidden, packing::Packing, pasting::Pasting};
use crate::Sources;
use crate::cache::{Key, SharedKey, Store, portable, tool_identity};
use mirrorc_scan::{
    Declaration, Digest, Header, HeaderId, Lexer, Outline, Role, Word, looks_like_macro, word,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use tracing::info_span;

/// Past this many names an edit reaches nearly everything, and to follow it further is a waste.
const MOST_NAMES: usize = 400;

/// The outline of each header.
pub struct Outlines {
    each: Vec<Outline>,
    /// The headers that an outline misreads, since what they declare may lie inside a class.
    fragments: FxHashSet<HeaderId>,
    /// Where each header changes the packing by `_Pragma`, as far as headers and flags tell.
    packing: Vec<Vec<usize>>,
}

pub struct Influence {
    pub headers: FxHashSet<HeaderId>,
    names: FxHashSet<Word>,
}

impl Outlines {
    pub fn new(sources: &Sources, macros: &FxHashSet<&[u8]>, store: Option<&Store>) -> Self {
        /// To store them all takes as long as to make a few again.
        const WORTH_STORING: usize = 24;
        let _span = info_span!("outline").entered();
        let odd: BTreeSet<_> = macros.iter().copied().filter(|it| !looks_like_macro(it)).collect();
        let project = &sources.project;
        let file = portable(project.files[0].0.as_str(), &project.root);
        let key = SharedKey {
            root: &project.root,
            portable: Key::of(&("outlines", tool_identity(), file, &odd, &sources.headers.names)),
        };
        let odd = odd.into_iter().collect();
        let kept = store.and_then(|store| store.get_shared(key));
        let (mut kept, is_borrowed): (FxHashMap<Digest, Outline>, _) =
            kept.map(|found| (found.value, found.is_borrowed)).unwrap_or_default();
        let known: Vec<_> =
            sources.headers.iter().map(|header| kept.remove(&header.digest)).collect();
        let missing = known.iter().filter(|outline| outline.is_none()).count();
        let outlines = known.into_par_iter().zip(&sources.headers[..]);
        let outlines: Vec<_> = outlines
            .map(|(known, header)| {
                known.unwrap_or_else(|| Outline::new(&header.text, &odd, &sources.headers.names))
            })
            .collect();
        if let Some(store) = store.filter(|_| missing > WORTH_STORING || is_borrowed) {
            let digests = sources.headers.iter().map(|header| header.digest);
            store.put_shared(key, &digests.zip(&outlines).collect::<FxHashMap<_, _>>(), true);
        }
        let given: Vec<_> =
            project.modules.iter().map(|it| survey_definitions(&it.compile)).collect();
        let declarations = outlines.iter().flat_map(|outline| &outline.declarations);
        let packing = Packing::new(declarations, &Outside::given(&given));
        let each = sources.headers.iter().zip(&outlines);
        let packing = each.map(|(header, it)| packing.changes(header, &it.declarations)).collect();
        Self { fragments: fragments(sources, &outlines), packing, each: outlines }
    }

    pub fn of(&self, id: HeaderId) -> &Outline {
        &self.each[id]
    }

    pub fn packing_changes(&self, id: HeaderId) -> &[usize] {
        &self.packing[id]
    }

    pub fn is_fragment(&self, id: HeaderId) -> bool {
        self.fragments.contains(&id)
    }

    /// Of any edit to `edited` that keeps their frames, among the headers `within`. `None` if it
    /// may reach any of them.
    pub fn influence(
        &self,
        edited: &[HeaderId],
        within: &[HeaderId],
        hidden: &Hidden,
    ) -> Option<Influence> {
        let declarations =
            |&id: &HeaderId| self.each[id].declarations.iter().map(move |it| (id, it));
        let mut pending: Vec<_> = within.iter().flat_map(declarations).collect();
        let kinds = Kinds::new(&pending);
        let pasting =
            Pasting::new(pending.iter().map(|&(_, declaration)| declaration), &hidden.macros);

        let own = || edited.iter().flat_map(|&id| &self.each[id].declarations);
        let mut found =
            Influence { headers: edited.iter().copied().collect(), names: FxHashSet::default() };
        // To instantiate a template before it is specialised is an error at the specialisation.
        let said: FxHashSet<_> = own().flat_map(|declaration| &declaration.words).collect();
        for (id, declaration) in &pending {
            if let Role::Specialises(arguments) = &declaration.role
                && declaration.names.iter().any(|name| said.contains(&word(name.as_bytes())))
                && arguments.iter().any(|argument| said.contains(argument))
            {
                found.headers.insert(*id);
            }
        }

        let mut names: Vec<_> = edited.iter().flat_map(|&id| hidden.unlisted(id)).collect();
        for declaration in own()
            .filter(|it| !matches!(it.role, Role::Macro { .. } | Role::Operator(_) | Role::Hook(_)))
        {
            names.extend(kinds.handles(declaration, &found.names)?);
        }
        // A macro without parameters can stand at namespace scope unnoticed.
        let (mut bare, mut doubtful) = (Vec::new(), Vec::new());
        let mut named = FxHashSet::default();
        while !names.is_empty() {
            names.retain(|name| found.names.insert(word(name.as_bytes())));
            let mut words: Vec<_> = names.iter().map(|name| word(name.as_bytes())).collect();
            let users: Vec<_> = words.iter().flat_map(|&it| hidden.macros.users(it)).collect();
            bare.extend(&users);
            words.extend(users.into_iter().filter(|&it| found.names.insert(it)));
            let mentions = |(_, declaration): &mut (_, &Declaration)| {
                declaration.mentions_any(&words) || pasting.may_make(declaration, &names)
            };
            let reached: Vec<_> = pending.extract_if(.., mentions).collect();
            names.clear();
            for (id, declaration) in reached {
                if let Role::Macro { has_parameters: false, .. } = declaration.role {
                    bare.push(word(declaration.names[0].as_bytes()));
                }
                doubtful.extend(hidden.with_nameless.contains(&id).then_some(declaration));
                if found.names.len() + names.len() > MOST_NAMES {
                    return None;
                }
                found.headers.insert(id);
                if named.insert(id) {
                    names.extend(hidden.unlisted(id));
                }
                names.extend(kinds.handles(declaration, &found.names)?);
            }
        }
        let is_unexplained = |it: &Declaration| it.role == Role::Unknown || it.mentions_any(&bare);
        (found.headers.is_disjoint(&self.fragments) && !doubtful.into_iter().any(is_unexplained))
            .then_some(found)
    }
}

/// The classes and the macros of the project.
struct Kinds<'a> {
    classes: FxHashMap<Word, &'a str>,
    macros: FxHashSet<&'a str>,
}

impl<'a> Kinds<'a> {
    fn new(declarations: &[(HeaderId, &'a Declaration)]) -> Self {
        let names = |is_kind: fn(&Role) -> bool| {
            let of_kind = declarations.iter().filter(move |(_, it)| is_kind(&it.role));
            of_kind.filter_map(|(_, it)| it.names.first().map(String::as_str))
        };
        Self {
            classes: names(|role| *role == Role::Class)
                .map(|it| (word(it.as_bytes()), it))
                .collect(),
            macros: names(|role| matches!(role, Role::Macro { .. })).collect(),
        }
    }

    /// The names of which code must mention one to use a declaration, if there are such.
    fn handles(
        &self,
        declaration: &'a Declaration,
        found: &FxHashSet<Word>,
    ) -> Option<Vec<&'a str>> {
        let names: Vec<_> = declaration.names.iter().map(String::as_str).collect();
        let is_ours = |name: &&str| self.classes.contains_key(&word(name.as_bytes()));
        let class_among = |operands: &[Word]| {
            let classes = operands.iter().filter_map(|it| self.classes.get_key_value(it));
            classes.max_by_key(|(word, _)| found.contains(word)).map(|(_, &class)| class)
        };
        match &declaration.role {
            Role::Specialises(_) if names.iter().any(is_ours) => {}
            // Nothing in the project need name an operator, or a trait that a library looks up.
            Role::Specialises(operands) | Role::Operator(operands) => {
                return Some(vec![class_among(operands)?]);
            }
            Role::Hook(operands) => return Some(Vec::from_iter(class_among(operands))),
            Role::Class if names.iter().any(|name| self.macros.contains(name)) => return None,
            _ => {}
        }
        Some(names)
    }
}

/// Those that have no guard, are included inside braces, or use a macro that opens a class.
fn fragments(sources: &Sources, outlines: &[Outline]) -> FxHashSet<HeaderId> {
    let all = || outlines.iter().flat_map(|outline| &outline.declarations);
    let name = |declaration: &Declaration| word(declaration.names[0].as_bytes());
    let openers = all().filter(|it| matches!(it.role, Role::Macro { opens_class: true, .. }));
    let mut openers: Vec<_> = openers.map(name).collect();
    let is_macro = |it: &&Declaration| matches!(it.role, Role::Macro { .. });
    while let Some(user) =
        all().filter(is_macro).find(|it| it.mentions_any(&openers) && !openers.contains(&name(it)))
    {
        openers.push(name(user));
    }

    fn file_name(path: &str) -> Option<&str> {
        path.rsplit(['/', '\\']).next()
    }
    let nested = sources.headers.iter().flat_map(|header| {
        let includes = header.scan.includes();
        includes.filter(|(range, _)| header.scan.nested_includes.contains(&range.start))
    });
    let mut pending: Vec<_> = nested.map(|(_, include)| file_name(&include.name)).collect();
    let mut nested = FxHashSet::default();
    while let Some(name) = pending.pop() {
        let is_named = |header: &&Header| file_name(header.path.as_str()) == name;
        if nested.insert(name) {
            let includes =
                sources.headers.iter().filter(is_named).flat_map(|it| it.scan.includes());
            pending.extend(includes.map(|(_, include)| file_name(&include.name)));
        }
    }
    let is_fragment = |&id: &HeaderId| {
        let header = &sources.headers[id];
        !header.scan.is_guarded()
            || nested.contains(&file_name(header.path.as_str()))
            || outlines[id]
                .declarations
                .iter()
                .any(|it| !is_macro(&it) && it.mentions_any(&openers))
    };
    (0..outlines.len()).filter(is_fragment).collect()
}

impl Influence {
    /// Whether some C++ mentions a name whose meaning may have changed.
    pub fn reaches(&self, text: impl AsRef<[u8]>) -> bool {
        let text = text.as_ref();
        Lexer::within(text, 0..text.len()).any(|token| self.names.contains(&word(token.text(text))))
    }
}
