//! `[policy]` and `[[target]]`: what scripts may reach, and the builds that a project has.

use crate::Overrides;
use crate::Spanned;
use crate::file::ProjectFile;
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct PolicyTable {
    deny: Vec<Spanned<String>>,
    prefer: Vec<Spanned<String>>,
    common_only: Option<Spanned<bool>>,
}

#[derive(Debug, Default)]
pub struct Policy {
    pub deny: Vec<PolicyEntry>,
    pub prefer: Vec<PolicyEntry>,
    /// Where the project asks to bind only what every target has, if it does.
    pub common_only: Option<Span>,
    pub targets: Vec<BuildTarget>,
}

#[derive(Debug)]
pub struct PolicyEntry {
    pub text: String,
    pub span: Span,
}

/// One build of the project. What it holds is added to every module.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildTarget {
    pub name: String,
    #[serde(default)]
    pub defines: Vec<String>,
    #[serde(default)]
    pub flags: Vec<String>,
    pub triple: Option<String>,
    /// What relative paths in `flags` start from.
    #[serde(skip)]
    pub(crate) folder: camino::Utf8PathBuf,
}

impl BuildTarget {
    /// The name in `NAME` or `NAME=FLAGS`.
    pub fn name_in(argument: &str) -> &str {
        argument.split_once('=').map_or(argument, |(name, _)| name)
    }

    /// As clang takes them.
    pub fn arguments(&self) -> Vec<String> {
        let triple = self.triple.iter().map(|triple| format!("--target={triple}"));
        let defines = self.defines.iter().map(|definition| format!("-D{definition}"));
        triple.chain(defines).chain(self.flags.iter().cloned()).collect()
    }
}

impl Policy {
    pub(crate) fn add(
        &mut self,
        table: &PolicyTable,
        targets: &[Spanned<BuildTarget>],
        file: &ProjectFile,
    ) -> Vec<Diagnostic> {
        let entry = |it: &Spanned<String>| PolicyEntry {
            text: it.get_ref().clone(),
            span: file.locate(it),
        };
        self.deny.extend(table.deny.iter().map(entry));
        self.prefer.extend(table.prefer.iter().map(entry));
        if let Some(asked) = &table.common_only {
            self.common_only = asked.get_ref().then(|| Span::new(&file.path, asked.span()));
        }
        let mut problems = Vec::new();
        for target in targets {
            let name = &target.get_ref().name;
            let problem = |message, help| file.invalid(target.span(), message).help(help);
            if name.is_empty() || name.contains('=') {
                let help = "give it a name without `=`";
                problems.push(problem(format!("a target cannot be named `{name}`"), help));
            } else if self.targets.iter().any(|known| known.name == *name) {
                problems.push(problem(format!("two targets are named `{name}`"), "rename one"));
            }
            self.targets
                .push(BuildTarget { folder: file.folder().into(), ..target.get_ref().clone() });
        }
        problems
    }

    /// The target that the command line asks for: a `[[target]]`, or `NAME=FLAGS`.
    pub(crate) fn chosen(&self, overrides: &Overrides) -> Result<Option<BuildTarget>> {
        let Some(asked) = &overrides.target else { return Ok(None) };
        if let Some((name, flags)) = asked.split_once('=') {
            return Ok(Some(BuildTarget {
                name: name.to_owned(),
                flags: flags.split_whitespace().map(str::to_owned).collect(),
                folder: overrides.current_dir.clone(),
                ..BuildTarget::default()
            }));
        }
        let found = self.targets.iter().find(|target| target.name == *asked);
        found.cloned().map(Some).ok_or_else(|| {
            let names = self.targets.iter().map(|target| target.name.as_str());
            let help = mirrorc_specifiers::suggestion(asked, names)
                .unwrap_or(format!("add a `[[target]]`, or write `--target \"{asked}=FLAGS\"`"));
            let message = format!("there is no target `{asked}`");
            Diagnostic::new(Code::InvalidProject, message).help(help).into()
        })
    }
}
