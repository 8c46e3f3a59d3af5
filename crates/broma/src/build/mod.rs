//! Builds the model of a module's Broma files for one platform.

mod bodies;
mod classes;
mod complete;
mod enums;
mod exported;
mod hooks;
mod index;
mod layout;
mod members;
mod methods;
mod order;
mod reasons;
mod selectors;
mod templates;
mod types;
mod virtuals;

pub use reasons::is_expected;

use crate::syntax::{BromaFile, DeclarationHead};
use camino::{Utf8Path, Utf8PathBuf};
use index::DeclarationIndex;
use layout::ClassLayout;
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_model::broma::{BromaCounts, BromaLibrary, BromaOmission, MemberKind, Platform};
use mirrorc_model::{CppSpelling, Export, ReflectedName, TypeDef, TypeKind, TypeOrigin};
use reasons::OmissionReason;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// The classes of a larger file are spread over several generated sources.
const MEMBERS_OF_ONE_PART: usize = 1000;
const PARTS: u64 = 32;

pub struct BromaInput<'a> {
    pub module: &'a str,
    pub platform: Platform,
    /// The Broma files.
    pub files: &'a [BromaFile],
    /// The project file's declarations, and the enums of C++ headers.
    pub supplements: &'a [BromaFile],
    /// Classes whose files list only some members. A name may end with `*`.
    pub partial: &'a [String],
    /// The host defines each function that is `inline` and has no body.
    pub inline_definitions: bool,
    /// The library is Geometry Dash, and Geode's headers are available.
    pub is_geode: bool,
    /// The reflected types that the module sees, each with the header that defines it.
    pub known: &'a [(&'a TypeDef, &'a str)],
    /// Converts a path to the relative form that the model uses.
    pub relative: &'a dyn Fn(&Utf8Path) -> Utf8PathBuf,
}

pub struct Built {
    pub library: BromaLibrary,
    pub types: Vec<TypeDef>,
    pub exports: Vec<Export>,
}

/// The state of a build, with the enums and classes that have been laid out so far.
struct LibraryBuilder<'a> {
    input: &'a BromaInput<'a>,
    index: &'a DeclarationIndex<'a>,
    /// This list and the next are in the order of the index.
    enums: Vec<Option<mirrorc_model::Scalar>>,
    records: Vec<Option<ClassLayout>>,
    /// The number of functions at each address. A linker merges functions that have the same code.
    addresses: FxHashMap<u64, usize>,
    includes: RefCell<BTreeSet<String>>,
    undeclared: RefCell<BTreeSet<String>>,
    built: Built,
}

pub fn build(input: &BromaInput) -> Result<Built, Vec<Diagnostic>> {
    if input.is_geode {
        crate::preset::check_platform(input.platform, input.files).map_err(|error| vec![*error])?;
    }
    let index = DeclarationIndex::new(input)?;
    let order = order::classes(&index)?;
    let library = BromaLibrary {
        module: input.module.to_owned(),
        platform: input.platform,
        files: index.files.iter().map(|file| (input.relative)(&file.path)).collect(),
        declared: count(input.files),
        classes: Vec::new(),
        functions: Vec::new(),
        left_out: Vec::new(),
        includes: Vec::new(),
        enums: Vec::new(),
        aliases: Vec::new(),
        undeclared: Vec::new(),
    };
    let mut builder = LibraryBuilder {
        input,
        index: &index,
        enums: Vec::new(),
        records: index.classes.iter().map(|_| None).collect(),
        addresses: index.count_addresses(input.platform),
        includes: RefCell::default(),
        undeclared: RefCell::default(),
        built: Built { library, types: Vec::new(), exports: Vec::new() },
    };
    builder.add_enums()?;
    for &id in &order {
        builder.records[id] = Some(builder.lay_out(id).map_err(|error| vec![*error])?);
    }
    builder.add_classes(&order)?;
    builder.add_functions();
    builder.add_aliases();
    builder.add_absent();
    let LibraryBuilder { mut built, includes, undeclared, .. } = builder;
    built.library.includes.extend(includes.take());
    built.library.undeclared.extend(undeclared.take());
    built.library.left_out.sort_by(|a, b| {
        (a.span.file.as_str(), a.span.start).cmp(&(b.span.file.as_str(), b.span.start))
    });
    built
        .types
        .sort_by(|a, b| (a.header.as_str(), a.span.start).cmp(&(b.header.as_str(), b.span.start)));
    Ok(built)
}

fn count(files: &[BromaFile]) -> BromaCounts {
    let classes = files.iter().flat_map(|file| &file.classes);
    let fields = classes.clone().flat_map(|class| &class.fields);
    BromaCounts {
        classes: classes.clone().count(),
        methods: classes.map(|class| class.methods.len()).sum(),
        fields: fields.filter(|field| !field.is_padding()).count(),
        functions: files.iter().map(|file| file.functions.len()).sum(),
    }
}

fn invalid(file: &BromaFile, head: &DeclarationHead, message: String, help: &str) -> Diagnostic {
    Diagnostic::new(Code::BromaContradiction, message).at(file.span(&head.at)).help(help)
}

impl LibraryBuilder<'_> {
    fn leave_out(
        &mut self,
        kind: MemberKind,
        owner: &str,
        (file, head): (&BromaFile, &DeclarationHead),
        why: OmissionReason,
    ) {
        let is_type = matches!(kind, MemberKind::Class | MemberKind::Enum);
        let member = if is_type { String::new() } else { head.name.clone() };
        let (owner, span, OmissionReason(reason, detail)) =
            (owner.to_owned(), file.span(&head.at), why);
        self.built.library.left_out.push(BromaOmission {
            kind,
            owner,
            member,
            reason,
            detail,
            span,
        });
    }

    fn add_absent(&mut self) {
        let (platform, missing) = (self.input.platform, || OmissionReason::plain(reasons::MISSING));
        for file in self.index.files.iter().copied() {
            for class in file.classes.iter().filter(|it| !it.head.platforms.has(platform)) {
                let owner = &class.head.name;
                self.leave_out(MemberKind::Class, owner, (file, &class.head), missing());
                for method in &class.methods {
                    self.leave_out(MemberKind::Method, owner, (file, &method.head), missing());
                }
                for field in class.fields.iter().filter(|it| !it.is_padding()) {
                    self.leave_out(MemberKind::Field, owner, (file, &field.head), missing());
                }
            }
            for head in
                file.unread_enums.iter().filter(|it| self.index.find(&it.name, "").is_none())
            {
                self.leave_out(
                    MemberKind::Enum,
                    &head.name,
                    (file, head),
                    OmissionReason::plain(reasons::UNREAD),
                );
            }
        }
    }

    /// Returns the header to which the model assigns a declaration. A large file is split into
    /// several.
    fn part(&self, file: usize, name: &str) -> Utf8PathBuf {
        let path = &self.built.library.files[file];
        if self.index.sizes[file] <= MEMBERS_OF_ONE_PART {
            return path.clone();
        }
        let part = u64::from(mirrorc_scan::digest(name.as_bytes())[0]) % PARTS;
        format!("{path}.{part}.part").into()
    }

    fn cpp(&self, name: &str) -> String {
        format!("{}::{}", self.index.namespace, self.index.path(name))
    }

    /// Makes a type that has no members and no size yet.
    fn type_def(&self, file: usize, head: &DeclarationHead, kind: TypeKind) -> TypeDef {
        let bare = TypeDef::new(
            ReflectedName::new(&head.name),
            self.index.files[file].span(&head.at),
            kind,
            self.input.module.to_owned(),
            self.part(file, &head.name),
            CppSpelling::new(self.cpp(&head.name)),
            TypeOrigin::Broma,
        );
        TypeDef { metadata: head.metadata.clone(), ..bare }
    }
}
