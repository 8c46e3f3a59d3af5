//! Reads the records that are deferred to the end of the translation unit: template instances, the
//! targets of aliases, and classes that use `Instantiate`.
//!
//! libclang shows an instance only if something has instantiated it, and even then shows neither
//! its methods nor its bases. A *probe* is a few lines of C++ that instantiate it and name those
//! members.
//!
//! Probes need a second parse, on top of the translation unit saved to a temporary file. That can
//! add a third to the time of a first run.

use super::AstReader;
use super::instantiate::{FunctionInstance, SCOPE};
use super::structure::is_polymorphic;
use crate::clang::{ClangType, Cursor};
use clang_sys::*;
use mirrorc_model::parsed::{MAX_INSTANCE_DEPTH, Marked, ParsedRecord, RecordKey, Selection};
use mirrorc_model::{TypeKind, keys};
use mirrorc_specifiers::{names, parse};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// A record to read at the end of the translation unit, with the members that its probe must name.
#[derive(Clone, Serialize, Deserialize)]
pub struct DeferredRecord {
    key: RecordKey,
    /// The number of instances between this record and a type that is not an instance.
    depth: usize,
    /// The names of the methods to probe. The empty name means the constructors.
    methods: BTreeSet<String>,
    /// The template names of the bases to probe.
    bases: BTreeSet<String>,
    /// The names of the static fields to probe.
    statics: BTreeSet<String>,
    instances: BTreeSet<FunctionInstance>,
}

/// The prefix of the alias that a probe declares for a static field's type.
const STATIC: &str = "TypeOf";

impl DeferredRecord {
    pub(super) fn probe(&self, section: usize, index: usize) -> String {
        let mut text = format!(
            "namespace mirrorc_probe_{section}_{index} {{\nusing Probed = {};\nstatic_assert(sizeof(Probed) > 0);\n",
            self.key.spelling
        );
        for (index, base) in self.bases.iter().enumerate() {
            text += &format!("using Base{index} = struct Probed::{base};\n");
        }
        for (index, name) in self.methods.iter().enumerate() {
            text += &match name.as_str() {
                "" => "struct Derived : Probed { using Probed::Probed; };\n".to_owned(),
                _ => format!(
                    "template <class A> auto call{index}(Probed& p, A a) -> decltype(p.{name}(a));\n"
                ),
            };
        }
        for name in &self.statics {
            text += &format!("using {STATIC}{name} = decltype(Probed::{name});\n");
        }
        text.extend(self.instances.iter().enumerate().map(|(index, it)| it.probe(index)));
        text + "}\n"
    }
}

/// A deferred record, with the results of its probe in this parse.
struct DeferredEntry<'u> {
    request: DeferredRecord,
    ty: Option<ClangType<'u>>,
    /// This parse contains the probe, as `request` was when the parse began.
    probed: bool,
    failure: Option<String>,
    methods: Vec<Cursor<'u>>,
    bases: Vec<ClangType<'u>>,
    statics: FxHashMap<String, ClangType<'u>>,
    /// The template argument and the function of each instance that the probe could name.
    instances: BTreeMap<FunctionInstance, (ClangType<'u>, Cursor<'u>)>,
}

pub struct DeferredRecords<'u> {
    entries: Vec<DeferredEntry<'u>>,
    by_key: FxHashMap<RecordKey, usize>,
    /// Some record needs a probe that this parse does not contain.
    needs_probe: bool,
    /// The number of records whose depth is two or more.
    indirect: usize,
}

/// The limit on indirect instances. A template can use several larger instances of itself, each of
/// which does the same.
const MAX_INDIRECT: usize = 10_000;

impl<'u> DeferredRecords<'u> {
    pub fn new(earlier: &[DeferredRecord]) -> Self {
        let mut deferred = Self {
            entries: Vec::new(),
            by_key: FxHashMap::default(),
            needs_probe: false,
            indirect: 0,
        };
        for request in earlier {
            deferred.add(request.clone());
        }
        deferred
    }

    fn add(&mut self, request: DeferredRecord) -> &mut DeferredEntry<'u> {
        let index = *self.by_key.entry(request.key.clone()).or_insert(self.entries.len());
        if index == self.entries.len() {
            self.indirect += usize::from(request.depth >= 2);
            let (methods, bases, statics, instances) = Default::default();
            self.entries.push(DeferredEntry {
                request,
                ty: None,
                probed: false,
                failure: None,
                methods,
                bases,
                statics,
                instances,
            });
        }
        &mut self.entries[index]
    }

    pub fn failed(&mut self, index: usize, message: String) {
        self.entries[index].failure.get_or_insert(message);
    }

    pub fn depth(&self, index: Option<usize>) -> usize {
        index.map_or(0, |index| self.entries[index].request.depth)
    }

    pub fn has_polymorphic_base(&self, index: Option<usize>) -> bool {
        let bases = index.iter().flat_map(|&index| &self.entries[index].bases);
        bases.filter_map(|base| base.declaration()).any(is_polymorphic)
    }

    pub fn into_list(self) -> Vec<DeferredRecord> {
        self.entries.into_iter().map(|entry| entry.request).collect()
    }
}

impl<'u> AstReader<'u> {
    pub(super) fn defer(
        &mut self,
        ty: ClangType<'u>,
        selection: Selection,
        depth: usize,
    ) -> RecordKey {
        let key = self.key(ty, selection);
        if depth <= MAX_INSTANCE_DEPTH {
            let (methods, bases, statics, instances) = Default::default();
            let request =
                DeferredRecord { key: key.clone(), depth, methods, bases, statics, instances };
            self.deferred.add(request).ty = Some(ty);
        }
        key
    }

    pub(super) fn defer_aliased(&mut self, ty: ClangType<'u>, marked: &Marked) -> RecordKey {
        let mut selection = Selection::MARKED;
        for specifier in parse(&marked.arguments).unwrap_or_default() {
            let name = specifier.name.as_str();
            selection.all_fields |= name == keys::ALL_FIELDS.name() || name == keys::FIELDS.name();
            if name == keys::METHODS.name() {
                selection
                    .methods
                    .extend(names(&specifier.value.unwrap_or_default()).map(Into::into));
            }
        }
        self.defer(ty, selection, 0)
    }

    /// Defers each instance of a marked template that is used by the members read since the last
    /// call.
    pub(super) fn defer_instances(&mut self, depth: usize) {
        let mut pending = std::mem::take(&mut self.used);
        let mut seen = FxHashSet::default();
        while let Some(ty) = pending.pop().filter(|_| !self.templates.is_empty()) {
            let ty = ty.canonical().unqualified();
            if !seen.insert(ty.identity()) {
                continue;
            }
            pending.extend(ty.pointee().or(ty.array().map(|(element, _)| element)));
            pending.extend(ty.template_arguments().flatten());
            if ty.kind() == CXType_FunctionProto {
                pending.extend(ty.parameters().chain([ty.result()]));
            }
            let instance = ty.declaration().filter(|_| ty.is_instance());
            if instance.is_some_and(|instance| self.templates.contains(&instance.qualified_name()))
            {
                self.defer(ty, Selection::MARKED, depth);
            }
        }
    }

    /// Reads every deferred record and returns true. If the parse lacks a probe for one, it keeps
    /// none of them and returns false.
    pub fn read_deferred(&mut self) -> bool {
        self.read_probes();
        self.taint_analysis.begin_section(usize::MAX);
        let records_before = self.found.records.len();
        let mut index = 0;
        while let Some(entry) = self.deferred.entries.get(index) {
            let (key, depth) = (entry.request.key.clone(), entry.request.depth);
            let defined = entry.ty.and_then(ClangType::declaration).filter(|d| d.is_definition());
            if let Some(defined) = defined {
                let record = self.record(defined, key, Some(index));
                self.found.records.push(record);
                self.defer_instances(depth + 1);
                self.check_spellings(defined);
                if self.deferred.indirect > MAX_INDIRECT {
                    let problem =
                        format!("leads to more than {MAX_INDIRECT} instances of templates");
                    self.refuse(defined, &problem, "unmark the members that lead to further ones");
                    break;
                }
            } else {
                self.deferred.needs_probe |=
                    !entry.probed && entry.ty.is_none_or(ClangType::is_instance);
                let cause =
                    entry.failure.clone().filter(|_| entry.ty.is_none_or(ClangType::is_instance));
                self.found.records.push(undefined(key, cause));
            }
            index += 1;
        }
        if self.deferred.needs_probe {
            self.found.records.truncate(records_before);
        }
        !self.deferred.needs_probe
    }

    fn read_probes(&mut self) {
        for probe in self.top_level.get(&self.main.path).into_iter().flatten() {
            let index = probe.location().and_then(|location| self.main.probe_at(location.offset));
            let Some(entry) = index.map(|index| &mut self.deferred.entries[index]) else {
                continue;
            };
            probe.visit(|cursor| {
                if cursor.kind() == CXCursor_Namespace {
                    let index = cursor.name().strip_prefix(SCOPE).and_then(|it| it.parse().ok());
                    let instance =
                        index.and_then(|index| entry.request.instances.iter().nth(index));
                    entry.instances.extend(instance.cloned().zip(instance_in(cursor)));
                    return false;
                } else if cursor.is_alias()
                    && let Some(name) = cursor.name().strip_prefix(STATIC)
                {
                    entry.statics.insert(name.to_owned(), cursor.aliased());
                } else if cursor.is_alias() {
                    let ty =
                        Some(cursor.aliased().canonical()).filter(|ty| ty.kind() == CXType_Record);
                    match cursor.name() == "Probed" {
                        true => entry.ty = entry.ty.or(ty),
                        false => entry.bases.extend(ty),
                    }
                } else if let Some(named) = cursor.referenced() {
                    entry
                        .methods
                        .extend(named.overloads().chain([named]).filter(|c| c.is_method()));
                }
                true
            });
        }
        for entry in self.deferred.entries.iter_mut().take(self.main.probes()) {
            entry.probed = true;
        }
    }

    /// Returns the instance of a class template's method.
    pub(super) fn probed_method(
        &mut self,
        deferred: usize,
        written: Cursor<'u>,
    ) -> Option<Cursor<'u>> {
        let name = match written.kind() {
            CXCursor_ConversionFunction => return None,
            CXCursor_Constructor => String::new(),
            _ => written.name(),
        };
        let entry = &mut self.deferred.entries[deferred];
        self.deferred.needs_probe |= entry.request.methods.insert(name) || !entry.probed;
        entry.methods.iter().copied().find(|method| method.location() == written.location())
    }

    /// Returns the type that a template's static field has in an instance.
    pub(super) fn probed_static(
        &mut self,
        deferred: usize,
        written: Cursor<'u>,
    ) -> Option<ClangType<'u>> {
        let entry = &mut self.deferred.entries[deferred];
        self.deferred.needs_probe |= entry.request.statics.insert(written.name()) || !entry.probed;
        entry.statics.get(&written.name()).copied()
    }

    /// Returns the template argument and the instance of a function template, or else clang's
    /// error.
    pub(super) fn probed_instance(
        &mut self,
        deferred: usize,
        instance: FunctionInstance,
    ) -> Result<(ClangType<'u>, Cursor<'u>), String> {
        let entry = &mut self.deferred.entries[deferred];
        let found = entry.instances.get(&instance).copied();
        self.deferred.needs_probe |= entry.request.instances.insert(instance) || !entry.probed;
        found.ok_or_else(|| {
            entry.failure.clone().unwrap_or_else(|| "it is not one function".to_owned())
        })
    }

    /// Resolves a dependent base such as `TOther<T>`. It skips the templates of external libraries,
    /// whose bases are never reflected.
    pub(super) fn probed_base(
        &mut self,
        deferred: usize,
        class: Cursor<'u>,
        base: Cursor<'u>,
    ) -> Option<ClangType<'u>> {
        self.files.get(class.location()?.file).supplied?;
        let name = base.ty().canonical().declaration().filter(|d| d.is_class_template())?.name();
        let entry = &mut self.deferred.entries[deferred];
        self.deferred.needs_probe |= entry.request.bases.insert(name.clone()) || !entry.probed;
        entry
            .bases
            .iter()
            .copied()
            .find(|base| base.declaration().is_some_and(|d| d.name() == name))
    }
}

/// Returns the argument and the function that the probe of one [`FunctionInstance`] names.
fn instance_in(scope: Cursor<'_>) -> Option<(ClangType<'_>, Cursor<'_>)> {
    let mut aliases = scope.children().into_iter().filter(|it| it.is_alias());
    let [argument, address] = [aliases.next()?, aliases.next()?];
    let mut function = None;
    address.visit(|cursor| {
        function = function.or(cursor.referenced().filter(|it| it.kind() == CXCursor_CXXMethod));
        true
    });
    let is_valid = !argument.is_invalid() && !address.is_invalid();
    function.filter(|_| is_valid).map(|function| (argument.aliased(), function))
}

pub(super) fn undefined(key: RecordKey, cause: Option<String>) -> ParsedRecord {
    ParsedRecord {
        key,
        kind: TypeKind::Struct,
        definition: None,
        layout: Err(cause.unwrap_or_else(|| "it is declared, but not defined".to_owned())),
        polymorphic: false,
        is_abstract: false,
        constructible: true,
        lacks_default_constructor: false,
        is_final: false,
        cannot_be_a_base: false,
        plainness: Default::default(),
        forward_declaration: None,
        has_body: false,
        copies: None,
        inline_members: Default::default(),
        is_range: false,
        virtuals: Vec::new(),
        definitions: Vec::new(),
        bases: Vec::new(),
        non_public_bases: Vec::new(),
        hidden_base: None,
        fields: Vec::new(),
        statics: Vec::new(),
        getters: Vec::new(),
        problems: Vec::new(),
        pointer_holders: Vec::new(),
        owning_fields: Vec::new(),
        unmarked: mirrorc_model::Unmarked::default(),
        pointees: Vec::new(),
        methods: Vec::new(),
        taints: Vec::new(),
    }
}
