//! The settings that a project can share with presets and other files, such as its types,
//! specifiers and policy.

use crate::Spanned;
use crate::file::ProjectFile;
use crate::toml_format::Toml;
use mirrorc_diagnostics::{Code, Diagnostic, Level, Levels, Result, Severity};
use mirrorc_model::Ownership;
use mirrorc_specifiers::Registry;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const PRESETS: [(&str, &str); 2] = [
    ("std", include_str!("../presets/std.toml")),
    ("lumina", include_str!("../presets/lumina.toml")),
];

#[derive(Debug, Default)]
pub struct Settings {
    /// The `[[type]]` tables, by [`TypeRule::name`].
    pub types: BTreeMap<String, TypeRule>,
    pub specifiers: Registry,
    pub levels: Levels,
    pub broma: crate::BromaSettings,
    pub policy: crate::Policy,
    /// The REFLECT specifier that marks a stand-in which only the parser sees.
    pub stub_specifier: Option<String>,
    /// The modules that get a Luau entry point. An empty list means all of them.
    pub luau_modules: Vec<String>,
    /// Hand-written Luau definitions.
    pub luau_definitions: Vec<String>,
    /// Whether the definitions mark read-only properties, in syntax that older checkers reject.
    pub luau_mark_read_only: bool,
    /// The editor specifiers that the shipping profile leaves in.
    pub shipping_keeps: BTreeSet<String>,
    /// The prefixes to remove from the names of properties, such as `m_`. The first match applies.
    pub stripped_prefixes: Vec<String>,
    pub markers: mirrorc_scan::MarkerNames,
    /// The place in a project file of each name in `markers`.
    pub marker_places: BTreeMap<String, mirrorc_diagnostics::Span>,
    /// The place of a `lumina` pack option that one target's TOML file sets and the workspace's
    /// does not. Other targets cannot see such an option.
    pub own_pack_option: Option<mirrorc_diagnostics::Span>,
    /// The `[[bind]]` tables, until each is moved to its module.
    pub(crate) binds: Vec<crate::Bind>,
    pub(crate) packs: crate::pack::RequestedPacks,
    presets: BTreeSet<&'static str>,
}

/// Declares one of your engine's strings, containers or handles, so that properties can use it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TypeRule {
    /// The qualified name of the class or template, without template arguments. It cannot be an
    /// alias.
    pub name: String,
    /// What the type is. The kind decides which template arguments mirrorc reads.
    pub kind: RuleKind,
    /// The positions, counted from 0, of the template arguments that the kind needs, if they are
    /// not the first.
    #[serde(default)]
    pub arguments: Vec<usize>,
    /// The position of a template argument that contains those arguments. For `TTable<TMapPolicy<K,
    /// V>>` it is 0.
    pub within: Option<usize>,
    /// For an `object`: whether and how it owns the object that it points to.
    #[serde(default)]
    pub ownership: Ownership,
    /// For a class that is not a template: the class that an `object` points to, or the type inside
    /// a `scalar`.
    pub target: Option<String>,
    /// A header that specialises `mirrorc::Adaptor`, for a type whose interface is unusual. Name it
    /// as you would in an `#include`.
    pub adaptor: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RuleKind {
    /// A string that owns its text.
    String,
    /// A view of text that something else owns.
    StringView,
    /// A growable list. Its template argument is the element.
    Vector,
    /// A list of fixed length. Its template arguments are the element and the length.
    Array,
    /// A set. Its template argument is the element.
    Set,
    /// A map. Its template arguments are the key and the value.
    Map,
    /// A value that may be absent. Its template argument is the value.
    Optional,
    /// Two values. Its template arguments are their types.
    Pair,
    /// A callable, like `std::function`. Its template argument is the signature.
    Function,
    /// A smart pointer or handle. Its template argument is the class that it points to.
    Object,
    /// An unmarked class that pointers and handles may point to.
    Foreign,
    /// For Luau only: an opaque value or raw pointer that scripts can store, compare and pass back.
    /// Nothing checks that it is still valid, so use `object` for a handle to a reflected object.
    /// The class may be incomplete if you use only pointers to it. A null pointer is nil, which
    /// only a nullable parameter accepts. Handles compare with their `operator==`, and work as
    /// table keys if the type has no padding and no floats.
    Handle,
    /// For Luau only: a wrapper whose number, enum or string scripts see. That type is the first
    /// template argument, or else `target`.
    Scalar,
    /// For Luau only: a type like `std::expected`, which a function may return by value. Scripts
    /// get `value, nil` or `nil, message`. The value is the first template argument, or `true` if
    /// that is `void` or the type is not a template.
    Result,
    /// For Luau only: a type like `std::future`, which a function may return by value. Its value is
    /// found as for `result`, and may itself be a result type.
    Task,
}

impl RuleKind {
    /// Returns how many template arguments this kind needs.
    pub fn arity(self) -> usize {
        match self {
            Self::String | Self::StringView | Self::Foreign | Self::Handle => 0,
            Self::Scalar | Self::Result | Self::Task => 1,
            Self::Vector | Self::Set | Self::Optional | Self::Function | Self::Object => 1,
            Self::Array | Self::Map | Self::Pair => 2,
        }
    }
}

impl Settings {
    pub(crate) fn standard() -> Result<Self> {
        let mut settings = Self::default();
        settings.add_preset("std")?;
        Ok(settings)
    }

    /// Adds a preset unless it was added before. Returns false if there is none of this name.
    pub(crate) fn add_preset(&mut self, name: &str) -> Result<bool> {
        let Some(&(name, text)) = PRESETS.iter().find(|(preset, _)| *preset == name) else {
            return Ok(false);
        };
        if !self.presets.insert(name) {
            return Ok(true);
        }
        let file = ProjectFile { path: name.into(), text: text.into(), digest: Default::default() };
        let mut preset = Toml::read(&file)?;
        self.specifiers.add_preset(preset.specifiers.drain(..).map(Spanned::into_inner));
        self.add(&preset, &file).pop().map_or(Ok(true), |problem| Err(problem.into()))
    }

    /// Adds the settings of one file, and returns their problems. A later setting replaces an
    /// earlier one.
    pub(crate) fn add(&mut self, written: &Toml, file: &ProjectFile) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        let mut report = |span, message: String, help: &str| {
            problems.push(file.invalid(span, message).help(help));
        };
        if let Some(preset) = &written.preset {
            match self.add_preset(preset.get_ref()) {
                Ok(true) => {}
                Ok(false) => {
                    let message = format!("there is no preset `{preset}`");
                    report(preset.span(), message, "write `lumina`, or delete this line");
                }
                Err(problem) => report(preset.span(), problem.message, "delete one of the two"),
            }
        }
        for rule in &written.types {
            let (span, mut rule) = (rule.span(), rule.get_ref().clone());
            rule.name = rule.name.trim().trim_start_matches("::").to_owned();
            if let Some((problem, help)) = rule.problem() {
                report(span, format!("type `{}` {problem}", rule.name), help);
            }
            self.types.insert(rule.name.clone(), rule);
        }
        let rows = written.specifiers.iter().map(|row| row.get_ref().clone());
        for (index, problem) in self.specifiers.extend(rows) {
            report(written.specifiers[index].span(), problem, "correct or delete the row");
        }
        for name in &written.shipping.keep {
            let is_known = |&marker| self.specifiers.find(marker, name.get_ref()).is_some();
            if !mirrorc_scan::MarkerKind::ALL.iter().any(is_known) {
                let message = format!("there is no specifier `{name}`");
                report(name.span(), message, "`mirrorc specifiers` lists them");
            }
            self.shipping_keeps.insert(name.get_ref().clone());
        }
        for prefix in &written.strip_prefixes {
            if !mirrorc_scan::is_identifier(prefix.get_ref()) {
                let message = format!("no name can start with `{prefix}`");
                report(prefix.span(), message, "write the start of a name, such as `m_`");
            }
            self.stripped_prefixes.push(prefix.get_ref().clone());
        }
        for (name, &level) in &written.warnings {
            match name.get_ref().parse::<Code>() {
                Err(message) => report(name.span(), message, "`mirrorc explain` lists the codes"),
                Ok(code) if code.default_severity() == Severity::Error && level != Level::Deny => {
                    let message = format!("{code} is an error, so its level cannot be set");
                    report(name.span(), message, "delete this line");
                }
                Ok(code) => _ = self.levels.by_code.insert(code, level),
            }
        }
        self.binds.extend(written.binds.iter().map(|table| table.read(file, &mut problems)));
        problems.extend(self.policy.add(&written.policy, &written.targets, file));
        problems.extend(written.markers.apply(self, file));
        self.packs.add(&written.packs, &written.pack, file);
        self.stub_specifier = written.stub_specifier.clone().or(self.stub_specifier.take());
        self.markers.stub_specifier.clone_from(&self.stub_specifier);
        problems
    }
}

impl TypeRule {
    fn problem(&self) -> Option<(String, &'static str)> {
        let arity = self.kind.arity();
        if !self.name.split("::").all(mirrorc_scan::is_identifier) {
            let help = "name the class or the template with its namespaces, as in `Core::TArray`";
            Some(("is not a qualified name".into(), help))
        } else if !self.arguments.is_empty() && self.arguments.len() != arity {
            let help = "give one position, counted from 0, for each thing that the kind holds";
            Some((format!("needs {arity} in `arguments`"), help))
        } else if self.kind != RuleKind::Object
            && ((self.target.is_some() && self.kind != RuleKind::Scalar)
                || self.ownership != Ownership::default())
        {
            let help = "`target` and `ownership` go with `kind = \"object\"`";
            Some(("is not a pointer or a handle".into(), help))
        } else {
            None
        }
    }

    /// The position of the template argument that fills the kind's `slot`.
    pub fn argument(&self, slot: usize) -> usize {
        self.arguments.get(slot).copied().unwrap_or(slot)
    }
}
