//! Goes through the headers of a module as a preprocessor would, and notes the includes it meets.

use super::compiler::Compiler;
use super::files::{FileId, Files};
use super::macros::Macros;
use camino::Utf8Path;
use mirrorc_diagnostics::Result;
use mirrorc_parse::Worker;
use mirrorc_project::{ModuleId, real_path};
use mirrorc_scan::{Directive, DirectiveKind, Include, SearchPath};
use rustc_hash::FxHashMap;

/// Clang's own limit.
const MOST_DEPTH: usize = 200;
/// A header without a guard is read at each include, which could otherwise take exponential time.
const MOST_ENTRIES: usize = 64;

/// An `#include` in a branch that is taken.
pub struct Taken<'a> {
    pub from: FileId,
    pub offset: usize,
    pub include: &'a Include,
    pub to: Option<FileId>,
}

pub struct Walk<'a, 'w> {
    files: &'w mut Files<'a>,
    search: SearchPath,
    resolved: FxHashMap<(Option<&'a str>, &'a str), Option<FileId>>,
    entries: FxHashMap<FileId, usize>,
    taken: Vec<Taken<'a>>,
}

impl<'a, 'w> Walk<'a, 'w> {
    pub fn module(
        module: ModuleId,
        files: &'w mut Files<'a>,
        compiler: &mut Compiler<'a>,
        worker: &mut Worker,
    ) -> Result<Vec<Taken<'a>>> {
        let sources = files.sources;
        let (root, compile) = (&sources.project.root, &sources.project.modules[module].compile);
        compiler.ask(worker)?;
        let mut search = compile.search.clone();
        search.system.extend(compiler.folders.iter().map(|folder| real_path(folder, ".")));
        let forced = compile.force_includes.iter().filter_map(|name| {
            files.find(&Include { name: name.clone(), angled: false }, Some(root), &search)
        });
        let roots: Vec<_> = forced.chain(sources.headers_of(module)).collect();
        let (resolved, entries, taken) = Default::default();
        let mut walk = Self { files, search, resolved, entries, taken };
        let mut macros = Macros { defined: FxHashMap::default(), compiler };
        // A walk assumes that the compiler does not define a name which it has not been asked about.
        loop {
            let texts = macros.compiler.texts;
            let defined = compile.defines.iter().map(|(head, value)| {
                let (name, parameters) = head.split_at(head.find('(').unwrap_or(head.len()));
                let text = |value| &*texts.alloc_str(&format!("{parameters} {value}"));
                (name, value.as_ref().map(text).map(str::as_bytes))
            });
            macros.defined.extend(defined);
            roots.iter().for_each(|&id| walk.enter(id, &mut macros, 0));
            if !macros.compiler.ask(worker)? {
                return Ok(walk.taken);
            }
            macros.defined.clear();
            walk.entries.clear();
            walk.taken.clear();
        }
    }

    fn enter(&mut self, id: FileId, macros: &mut Macros<'a, '_>, depth: usize) {
        let file = self.files.all[id];
        let entries = self.entries.entry(id).or_default();
        *entries += 1;
        if depth > MOST_DEPTH || *entries > MOST_ENTRIES || (*entries > 1 && file.scan.is_guarded())
        {
            return;
        }
        // The compiler defines no guard, so it need not be asked about one.
        if let (true, [_, Directive { kind: DirectiveKind::Define { name, .. }, .. }, ..]) =
            (file.scan.has_guard_macro, &file.scan.directives[..])
        {
            macros.defined.entry(name).or_insert(None);
        }
        let is_own = id < self.files.sources.headers.len();
        let folder = file.path.parent();
        // For each open `#if`: whether its current branch is taken, and whether a later one can be.
        let mut open: Vec<(bool, bool)> = Vec::new();
        for (index, directive) in file.scan.directives.iter().enumerate() {
            let active = open.last().is_none_or(|branch| branch.0);
            let mut branch = |condition: &'a str, possible: bool| {
                let exists = |include: &_, next| self.find(&file.path, include, next).is_some();
                let taken = possible && macros.holds(condition, exists).unwrap_or(true);
                (taken, possible && !taken)
            };
            match &directive.kind {
                DirectiveKind::If(condition) => {
                    open.push(branch(condition, active && matters(&file.scan.directives[index..])));
                }
                DirectiveKind::ElseIf(condition) => {
                    open.last_mut().into_iter().for_each(|last| *last = branch(condition, last.1));
                }
                DirectiveKind::Else => open.last_mut().into_iter().for_each(|l| *l = (l.1, false)),
                DirectiveKind::EndIf => _ = open.pop(),
                _ if !active => {}
                DirectiveKind::Define { name, rest } => {
                    macros.defined.insert(name, Some(&file.text[rest.clone()]));
                }
                DirectiveKind::Undefine { name } => _ = macros.defined.insert(name, None),
                DirectiveKind::Include(include)
                    if !(is_own && self.files.sources.is_generated(include)) =>
                {
                    let line = &file.text[directive.range.clone()];
                    let to = match line[1..].trim_ascii_start().starts_with(b"include_next") {
                        true => self.find(&file.path, include, true),
                        false => self.find_again(folder, include),
                    };
                    self.taken.push(Taken { from: id, offset: directive.range.start, include, to });
                    to.into_iter().for_each(|to| self.enter(to, macros, depth + 1));
                }
                DirectiveKind::Include(_)
                | DirectiveKind::PragmaOnce
                | DirectiveKind::StatePragma => {}
            }
        }
    }

    fn find_again(&mut self, folder: Option<&'a Utf8Path>, include: &'a Include) -> Option<FileId> {
        let beside = folder.filter(|_| !include.angled);
        let entry = self.resolved.entry((beside.map(Utf8Path::as_str), &include.name));
        *entry.or_insert_with(|| self.files.find(include, beside, &self.search))
    }

    /// With `next`, the search begins after the folder that `from` lies in.
    fn find(&mut self, from: &Utf8Path, include: &Include, next: bool) -> Option<FileId> {
        if !next {
            return self.files.find(include, from.parent(), &self.search);
        }
        let folders = || self.search.folders(true);
        let above = folders().enumerate().filter(|(_, folder)| from.starts_with(folder));
        let own = above.max_by_key(|(_, folder)| folder.as_str().len());
        let user = folders().skip(own.map_or(0, |(index, _)| index + 1)).cloned().collect();
        self.files.find(include, None, &SearchPath { user, ..SearchPath::default() })
    }
}

/// Whether any branch of the `#if` that `directives` begin with includes or defines something. Most
/// hold only code, and need not be evaluated.
fn matters(directives: &[Directive]) -> bool {
    let mut depth = 0;
    for directive in directives {
        match directive.kind {
            DirectiveKind::If(_) => depth += 1,
            DirectiveKind::EndIf if depth == 1 => break,
            DirectiveKind::EndIf => depth -= 1,
            DirectiveKind::ElseIf(_) | DirectiveKind::Else => {}
            _ => return true,
        }
    }
    false
}
