//! Finds the steps of a unit that some later ones cannot do without.
//!
//! A step needs the headers that it includes. As in a unity build, it may also rely on any earlier
//! header that declares a name which it mentions. It relies on no other, since a template must mean
//! the same wherever it is instantiated.

use super::{Context, hidden::Hidden, packing::Packing, pasting::Pasting};
use mirrorc_scan::{
    Declaration, DirectiveKind, HeaderId, IncludeGraph, Lexer, Role, TokenKind, Word, word,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Goes through a unit from its end to its start.
struct Walk<'a> {
    context: &'a Context<'a>,
    hidden: &'a Hidden,
    /// The words in each definition of each macro.
    macros: FxHashMap<Word, Vec<&'a [Word]>>,
    classes: FxHashSet<Word>,
    /// The header that first declares each class, by its scope and its name.
    announcers: FxHashMap<(Word, Word), HeaderId>,
    pasting: Pasting<'a>,
    packing: Packing,
    /// What the steps that are needed so far include, mention, and hand to macros that paste.
    included: FxHashSet<HeaderId>,
    said: FxHashSet<Word>,
    pasters: Vec<&'a Declaration>,
}

/// `entered` gives the headers that each step is the first to enter. To the steps that are `needed`,
/// this adds those that they need.
pub fn close(
    needed: &mut [bool],
    entered: &[Vec<HeaderId>],
    graph: &IncludeGraph,
    hidden: &Hidden,
    context: &Context,
) {
    let mut walk = Walk::new(&entered[..needed.len()], hidden, context);
    for (is_needed, ids) in needed.iter_mut().zip(entered).rev() {
        *is_needed = *is_needed || ids.iter().any(|&id| walk.needs(id));
        if *is_needed {
            walk.included.extend(ids.iter().flat_map(|&id| graph.included_headers(id)));
            ids.iter().for_each(|&id| walk.listen_to(id));
        }
    }
}

impl<'a> Walk<'a> {
    fn new(entered: &[Vec<HeaderId>], hidden: &'a Hidden, context: &'a Context<'a>) -> Self {
        let (mut macros, mut classes, mut announcers) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default(), FxHashMap::default());
        let outlines = entered.iter().flatten().map(|&id| (id, context.outlines.of(id)));
        for (id, outline) in outlines.clone() {
            outline.announced.iter().for_each(|&class| _ = announcers.entry(class).or_insert(id));
            for declaration in &outline.declarations {
                let name = || word(declaration.names[0].as_bytes());
                match declaration.role {
                    Role::Macro { .. } => {
                        macros.entry(name()).or_default().push(&declaration.words[..]);
                    }
                    Role::Class => _ = classes.insert(name()),
                    _ => {}
                }
            }
        }
        let declarations = outlines.flat_map(|(_, outline)| &outline.declarations);
        let pasting = Pasting::new(declarations.clone(), &hidden.macros);
        let packing = Packing::new(declarations, &hidden.macros);
        let (included, said, pasters) = Default::default();
        Self {
            context,
            hidden,
            macros,
            classes,
            announcers,
            pasting,
            packing,
            included,
            said,
            pasters,
        }
    }

    fn needs(&self, id: HeaderId) -> bool {
        let Context { sources, outlines, .. } = self.context;
        let is_said = |name: &str| {
            self.said.contains(&word(name.as_bytes()))
                || self.pasters.iter().any(|paster| self.pasting.may_make(paster, &[name]))
        };
        let is_used = |name: &str| {
            let users = || self.hidden.macros.users(word(name.as_bytes()));
            is_said(name) || users().iter().any(|it| self.said.contains(it))
        };
        let is_named = |it: &Declaration| it.names.iter().any(|name| is_said(name));
        let serves = |declaration: &Declaration| match &declaration.role {
            Role::Unknown => true,
            _ if self.packing.is_changed_by(declaration) => true,
            Role::Macro { .. } => is_used(&declaration.names[0]),
            // Nothing need name an operator, or a trait that a library looks up.
            Role::Specialises(operands) | Role::Operator(operands) => {
                let mut classes = operands.iter().filter(|it| self.classes.contains(it)).peekable();
                classes.peek().is_none()
                    || classes.any(|class| self.said.contains(class))
                    || is_named(declaration)
            }
            _ => is_named(declaration),
        };
        let mut announced = outlines.of(id).announced.iter();
        self.included.contains(&id)
            || outlines.is_fragment(id)
            || outlines.of(id).declarations.iter().any(serves)
            || self.hidden.unlisted(id).any(is_said)
            || announced.any(|class| self.said.contains(&class.1) && self.announcers[class] == id)
            || sources.headers[id].scan.directives.iter().any(|directive| match &directive.kind {
                DirectiveKind::Undefine { name } => is_used(name),
                kind => *kind == DirectiveKind::StatePragma,
            })
    }

    fn listen_to(&mut self, id: HeaderId) {
        let Context { sources, outlines, .. } = self.context;
        for declaration in &outlines.of(id).declarations {
            declaration.words.iter().for_each(|&word| self.hear(word));
            self.pasters.extend(self.pasting.is_used_by(declaration).then_some(declaration));
        }
        for directive in sources.headers[id].scan.unguarded_directives() {
            let (DirectiveKind::If(text) | DirectiveKind::ElseIf(text)) = &directive.kind else {
                continue;
            };
            let text = text.as_bytes();
            let tokens: Vec<_> = Lexer::within(text, 0..text.len()).collect();
            tokens.iter().for_each(|token| self.hear(word(token.text(text))));
            // As in `#if HAS(SOUND)`, which may paste the name of any macro.
            let is_call = |name: &[u8]| name != b"defined" && !name.starts_with(b"__has_");
            let mut calls = tokens.windows(2).filter(|pair| pair[1].is(b'('));
            if calls
                .any(|pair| pair[0].kind == TokenKind::Identifier && is_call(pair[0].text(text)))
            {
                let macros: Vec<_> = self.macros.keys().copied().collect();
                macros.into_iter().for_each(|it| self.hear(it));
            }
        }
    }

    /// A macro mentions its words where it is used, which may be after they are declared.
    fn hear(&mut self, word: Word) {
        let mut pending = Vec::new();
        let mut next = Some(word);
        while let Some(word) = next {
            if self.said.insert(word) {
                pending.extend(self.macros.get(&word).into_iter().flatten().copied().flatten());
            }
            next = pending.pop();
        }
    }
}
