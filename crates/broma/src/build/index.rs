//! The declarations that exist on the platform, by name.

use super::complete::complete;
use super::{BromaInput, invalid};
use crate::syntax::{
    Alias, BromaFile, ClassSyntax, DeclarationHead, EnumSyntax, FunctionSyntax, TypeSyntaxKind,
    join, split,
};
use mirrorc_diagnostics::Diagnostic;
use mirrorc_model::broma::{Platform, namespace};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub enum DeclaredType<'a> {
    Class(usize),
    Enum(usize),
    Alias(&'a Alias),
    /// An index into [`BromaInput::known`].
    Known(usize),
}

pub struct IndexedClass<'a> {
    pub class: &'a ClassSyntax,
    pub file: usize,
    /// The declaration whose fields are used, and its file. A completion may replace the original.
    pub structure: (&'a ClassSyntax, usize),
    /// The methods in the order of the virtual table, each with the file that declares it.
    pub methods: Vec<(&'a FunctionSyntax, usize)>,
    /// It has virtual functions that are not listed. If it lists no field, its fields are unknown
    /// too.
    pub is_partial: bool,
    /// The declaration of the project or of the preset that completes it.
    pub completion: Option<&'a ClassSyntax>,
    pub is_in_preset: bool,
    /// Each of `methods` that the completion declares too, with the completion's declaration.
    pub restated: Vec<(&'a FunctionSyntax, &'a FunctionSyntax)>,
}

impl<'a> IndexedClass<'a> {
    pub fn restatement(&self, method: &FunctionSyntax) -> Option<&'a FunctionSyntax> {
        self.restated.iter().find(|it| std::ptr::eq(it.0, method)).map(|it| it.1)
    }

    pub fn is_marked_virtual(&self, method: &FunctionSyntax) -> bool {
        match self.restatement(method) {
            // The bindings mark a function as virtual if it is virtual on any platform.
            Some(restated) => restated.is_virtual || (method.is_virtual && !self.is_in_preset),
            None => method.is_virtual,
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        let mut all = self.completion.into_iter().chain([self.class]);
        all.find_map(|class| class.head.metadata.named(name))
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }
}

pub struct DeclarationIndex<'a> {
    pub namespace: String,
    /// The Broma files, then the supplements.
    pub files: Vec<&'a BromaFile>,
    /// The number of members that each file declares.
    pub sizes: Vec<usize>,
    pub classes: Vec<IndexedClass<'a>>,
    pub enums: Vec<(&'a EnumSyntax, usize)>,
    pub aliases: Vec<&'a Alias>,
    /// The free functions, each with its qualified name and its file.
    pub functions: Vec<(String, &'a FunctionSyntax, usize)>,
    names: FxHashMap<&'a str, DeclaredType<'a>>,
}

/// Returns `a::b` and `a` for `a::b::c`.
fn scopes_of(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices("::").map(|(at, _)| &name[..at])
}

impl<'a> DeclarationIndex<'a> {
    pub fn new(input: &'a BromaInput) -> Result<Self, Vec<Diagnostic>> {
        let files: Vec<_> = input.files.iter().chain(input.supplements).collect();
        let members = |class: &ClassSyntax| class.methods.len() + class.fields.len();
        let mut index = Self {
            namespace: namespace(input.module),
            sizes: files.iter().map(|file| file.classes.iter().map(members).sum()).collect(),
            files,
            classes: Vec::new(),
            enums: Vec::new(),
            aliases: Vec::new(),
            functions: Vec::new(),
            names: FxHashMap::default(),
        };
        for (id, (def, _)) in input.known.iter().enumerate() {
            index.names.extend(
                [def.cpp.as_str(), def.name.as_str()].map(|it| (it, DeclaredType::Known(id))),
            );
        }
        let mut indexer = DeclarationIndexer::new(input, &index.files);
        (0..input.files.len()).for_each(|file| indexer.add(&mut index, file));
        index.find_partial(input.partial);
        (input.files.len()..index.files.len()).for_each(|file| indexer.add(&mut index, file));
        index.find_missing_fields();
        if indexer.problems.is_empty() { Ok(index) } else { Err(indexer.problems) }
    }

    /// Looks a name up in `scope` and then in each enclosing scope, as C++ does.
    pub fn find(&self, name: &str, scope: &str) -> Option<DeclaredType<'a>> {
        let inside = |scope| self.names.get(join(scope, name).as_str());
        let scopes = [scope].into_iter().chain(scopes_of(scope));
        let nearest =
            scopes.filter(|it| !it.is_empty() && !name.starts_with("::")).find_map(inside);
        nearest.or_else(|| self.names.get(name.trim_start_matches("::"))).copied()
    }

    /// Returns the name of a type's stand-in. C++ cannot forward-declare a nested type, so `A::B`
    /// goes into a namespace, as `A_::B`.
    pub fn path(&self, name: &str) -> String {
        let mut path = name.to_owned();
        for scope in scopes_of(name).filter(|scope| self.names.contains_key(scope)) {
            path.insert(scope.len(), '_');
        }
        path
    }

    /// Marks the partial classes. If the files use an undeclared base in some namespace, all the
    /// classes in that namespace are partial.
    fn find_partial(&mut self, patterns: &[String]) {
        let mut partial_namespaces = FxHashSet::default();
        for IndexedClass { class, .. } in &self.classes {
            for base in &class.bases {
                if let TypeSyntaxKind::Named(name, _) = &base.ty.form
                    && self.find(name, split(&class.head.name).0).is_none()
                {
                    partial_namespaces.extend(scopes_of(name.trim_start_matches("::")).last());
                }
            }
        }
        for entry in &mut self.classes {
            let name = entry.class.head.name.as_str();
            let fits = |pattern: &String| match pattern.strip_suffix('*') {
                Some(start) => name.starts_with(start),
                None => name == pattern,
            };
            entry.is_partial = patterns.iter().any(fits)
                || scopes_of(name).any(|it| partial_namespaces.contains(it));
        }
    }

    /// The preset leaves the fields of most derived classes to the files, which may not have them.
    fn find_missing_fields(&mut self) {
        for entry in &mut self.classes {
            let is_derived = !entry.class.bases.is_empty();
            entry.is_partial |=
                entry.is_in_preset && is_derived && entry.structure.0.fields.is_empty();
        }
    }

    pub fn count_addresses(&self, platform: Platform) -> FxHashMap<u64, usize> {
        let methods = self.classes.iter().flat_map(|entry| &entry.methods).map(|it| it.0);
        let mut counts = FxHashMap::default();
        for function in methods.chain(self.functions.iter().map(|it| it.1)) {
            if let Some(address) = function.bindings.number(platform) {
                *counts.entry(address).or_default() += 1;
            }
        }
        counts
    }
}

struct DeclarationIndexer<'a> {
    input: &'a BromaInput<'a>,
    scopes: FxHashSet<&'a str>,
    /// The place where each name was last declared.
    places: FxHashMap<&'a str, (usize, &'a DeclarationHead)>,
    problems: Vec<Diagnostic>,
}

impl<'a> DeclarationIndexer<'a> {
    fn new(input: &'a BromaInput, files: &[&'a BromaFile]) -> Self {
        let classes = files.iter().flat_map(|file| &file.classes);
        let scopes = classes.flat_map(|class| scopes_of(&class.head.name)).collect();
        Self { input, scopes, places: FxHashMap::default(), problems: Vec::new() }
    }

    fn add(&mut self, index: &mut DeclarationIndex<'a>, file: usize) {
        let (written, platform) = (index.files[file], self.input.platform);
        let exists = |head: &DeclarationHead| head.platforms.has(platform);
        for class in written.classes.iter().filter(|class| exists(&class.head)) {
            let name = class.head.name.as_str();
            let is_namespace = self.scopes.contains(name)
                && (class.bases.is_empty() && class.fields.is_empty())
                && class.methods.iter().all(|method| method.is_static);
            let is_bro = |file| file < self.input.files.len();
            match index.names.get(name).copied() {
                Some(DeclaredType::Class(id)) if !is_bro(file) && is_bro(self.places[name].0) => {
                    self.places.insert(name, (file, &class.head));
                    index.classes[id].is_in_preset = written.is_preset;
                    complete(&mut index.classes[id], class, file, platform);
                }
                _ if is_namespace => {
                    let named = |it: &'a FunctionSyntax| (join(name, &it.head.name), it, file);
                    index.functions.extend(class.methods.iter().map(named));
                }
                _ if self.declare(
                    index,
                    file,
                    &class.head,
                    DeclaredType::Class(index.classes.len()),
                ) =>
                {
                    let methods = class.methods.iter().map(|method| (method, file)).collect();
                    let structure = (class, file);
                    index.classes.push(IndexedClass {
                        class,
                        file,
                        structure,
                        methods,
                        is_partial: false,
                        completion: None,
                        is_in_preset: written.is_preset,
                        restated: Vec::new(),
                    });
                }
                _ => {}
            }
        }
        for item in written.enums.iter().filter(|item| exists(&item.head)) {
            if self.declare(index, file, &item.head, DeclaredType::Enum(index.enums.len())) {
                index.enums.push((item, file));
            }
        }
        for alias in written.aliases.iter().filter(|alias| exists(&alias.head)) {
            if self.declare(index, file, &alias.head, DeclaredType::Alias(alias)) {
                index.aliases.push(alias);
            }
        }
        index.functions.extend(written.functions.iter().map(|it| (it.head.name.clone(), it, file)));
    }

    /// Declares a name, and returns whether it was free.
    fn declare(
        &mut self,
        index: &mut DeclarationIndex<'a>,
        file: usize,
        head: &'a DeclarationHead,
        what: DeclaredType<'a>,
    ) -> bool {
        let name = head.name.as_str();
        let first = match index.names.get(name) {
            None => {
                index.names.insert(name, what);
                self.places.insert(name, (file, head));
                return true;
            }
            // Every Broma module of a project gets the same supplements.
            Some(DeclaredType::Known(_)) if file >= self.input.files.len() => return false,
            Some(_) if index.files[file].is_preset => return false,
            Some(&DeclaredType::Known(id)) => self.input.known[id].0.span.clone(),
            Some(_) => index.files[self.places[name].0].span(&self.places[name].1.at),
        };
        let help = "delete one, or give each its own platforms";
        let problem = invalid(index.files[file], head, format!("`{name}` is declared twice"), help);
        self.problems.push(problem.note_at(first, "the other is here"));
        false
    }
}
