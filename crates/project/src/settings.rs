//! The part of a project that is about its vocabulary, and that presets and other files can share.

use crate::file::ProjectFile;
use mirrorc_diagnostics::{Code, Level, Levels, Result, Severity};
use mirrorc_model::Ownership;
use mirrorc_specifiers::{Registry, Row};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use toml::Spanned;

const PRESETS: [(&str, &str); 2] = [
    ("std", include_str!("../presets/std.toml")),
    ("lumina", include_str!("../presets/lumina.toml")),
];

#[derive(Debug, Default)]
pub struct Settings {
    /// By [`TypeRule::name`].
    pub types: BTreeMap<String, TypeRule>,
    pub specifiers: Registry,
    pub levels: Levels,
    /// The REFLECT specifier that marks a stand-in which only the parser sees.
    pub stub_specifier: Option<String>,
}

/// Says what a class or class template is, where it is not a reflected struct.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypeRule {
    /// With its namespaces and without template arguments. Not an alias.
    pub name: String,
    pub kind: RuleKind,
    /// The positions of the template arguments that the kind needs, if they are not the first ones.
    #[serde(default)]
    pub arguments: Vec<usize>,
    #[serde(default)]
    pub ownership: Ownership,
    /// The class that a handle which is not a template points to.
    pub target: Option<String>,
    /// The header that specialises `mirrorc::Adaptor` for it.
    pub adaptor: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RuleKind {
    String,
    StringView,
    Vector,
    Array,
    Set,
    Map,
    Optional,
    Pair,
    Function,
    /// A smart pointer or a handle.
    Object,
    /// A class without a marker that pointers and handles may point to all the same.
    Foreign,
}

impl RuleKind {
    /// How many template arguments say what it holds.
    pub fn arity(self) -> usize {
        match self {
            Self::String | Self::StringView | Self::Foreign => 0,
            Self::Vector | Self::Set | Self::Optional | Self::Function | Self::Object => 1,
            Self::Array | Self::Map | Self::Pair => 2,
        }
    }
}

/// The keys of [`Settings`] as one file gives them.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Written {
    pub preset: Option<Spanned<String>>,
    #[serde(rename = "type")]
    pub types: Vec<Spanned<TypeRule>>,
    #[serde(rename = "specifier")]
    pub specifiers: Vec<Spanned<Row>>,
    pub warnings: BTreeMap<Spanned<String>, Level>,
    pub stub_specifier: Option<String>,
}

impl Settings {
    pub(crate) fn standard() -> Result<Self> {
        let mut settings = Self::default();
        settings.add_preset("std")?;
        Ok(settings)
    }

    /// Says whether there is a preset of this name.
    pub(crate) fn add_preset(&mut self, name: &str) -> Result<bool> {
        let Some((_, text)) = PRESETS.iter().find(|(preset, _)| *preset == name) else {
            return Ok(false);
        };
        let file =
            ProjectFile { path: name.into(), text: (*text).to_owned(), digest: Default::default() };
        self.add(file.as_toml()?, &file).map(|()| true)
    }

    /// What is added later wins.
    pub(crate) fn add(&mut self, written: Written, file: &ProjectFile) -> Result<()> {
        if let Some(preset) = &written.preset
            && !self.add_preset(preset.get_ref())?
        {
            let message = format!("there is no preset `{preset}`");
            return Err(file.invalid(preset.span(), message).help("write `lumina`").into());
        }
        for rule in written.types {
            let (span, mut rule) = (rule.span(), rule.into_inner());
            rule.name = rule.name.trim().trim_start_matches("::").to_owned();
            if let Some((problem, help)) = rule.problem() {
                let message = format!("type `{}` {problem}", rule.name);
                return Err(file.invalid(span, message).help(help).into());
            }
            self.types.insert(rule.name.clone(), rule);
        }
        let rows = written.specifiers.iter().map(|row| row.get_ref().clone());
        self.specifiers.extend(rows).map_err(|(index, problem)| {
            file.invalid(written.specifiers[index].span(), problem)
                .help("correct or delete the row")
        })?;
        for (name, level) in written.warnings {
            let invalid = |message| file.invalid(name.span(), message);
            let code: Code = name.get_ref().parse().map_err(|message: String| {
                invalid(message).help("`mirrorc explain` lists the codes")
            })?;
            if code.default_severity() == Severity::Error && level != Level::Deny {
                let message = format!("{code} is an error, so its level cannot be set");
                return Err(invalid(message).help("delete this line").into());
            }
            self.levels.by_code.insert(code, level);
        }
        self.stub_specifier = written.stub_specifier.or(self.stub_specifier.take());
        Ok(())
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
            && (self.target.is_some() || self.ownership != Ownership::default())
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
