//! `[policy]`, which limits what scripts get, and `[[target]]`, which lists a project's builds.

use crate::Overrides;
use crate::Spanned;
use crate::file::ProjectFile;
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Limits what the C ABI and every script language get. C++ reflection and saving still see
/// everything.
///
/// In `deny` and `prefer`, use reflected names, and name a member under the type that declares it.
/// For a `SCRIPT_EXPORT`, use its C++ name, or its `Class` with `::` for `.`. Write parameter types
/// without names, either as in C++ (`Put(const std::string&, int32_t)`) or as reports print them
/// (`Put(string, i32)`). The only aliases that work here are `size_t` and those like `int32_t`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct PolicyTable {
    /// The types and members to hide. A denied item behaves as if it were marked `ScriptHidden`.
    /// Its metadata has that key, with the reason as the value.
    ///
    /// Denying a class hides its members and the free functions in its `Class`. Nested types
    /// remain, unless you also deny `Game::CCheats::*`. A derived class remains, without the denied
    /// class's members.
    ///
    /// A member that uses a denied type by value or by reference is skipped with warning LRT1005.
    /// Deny the member too to silence that. A pointer to a denied type becomes an opaque handle.
    ///
    /// Denying a virtual function hides its overrides. You cannot deny only an override, because a
    /// call through the base would still run it. Nor can you deny a default constructor without its
    /// class.
    ///
    /// The remaining overloads keep their numbers in the C ABI, so `Teleport_v2` may exist without
    /// `Teleport`.
    deny: Vec<Spanned<String>>,
    /// Overloads that go before the others with their name, in the order of this list. No overload
    /// is removed.
    ///
    /// Luau calls a preferred overload whenever the arguments fit without rounding, so with
    /// `Put(float)` preferred, `bin:Put(1)` does not call `Put(int32_t)`. C# keeps it when several
    /// overloads would have the same C# signature. The C ABI gives it the name without a number,
    /// and C++ reflection lists it first.
    prefer: Vec<Spanned<String>>,
    /// Binds only the types, members and enumerators that every `[[target]]` has with the same
    /// type, signature, default arguments, `const`, bases and script specifiers.
    ///
    /// Sizes, offsets, enumerator values and integer widths may differ, so you must still generate
    /// for each build. Each target costs one more parse, and an error in any target stops the run.
    common_only: Option<Spanned<bool>>,
}

#[derive(Debug, Default)]
pub struct Policy {
    pub deny: Vec<PolicyEntry>,
    pub prefer: Vec<PolicyEntry>,
    /// The place of `common_only = true`, if the project has it.
    pub common_only: Option<Span>,
    pub targets: Vec<BuildTarget>,
}

#[derive(Debug)]
pub struct PolicyEntry {
    pub text: String,
    pub span: Span,
}

/// One build of your project. Its `defines` and `flags` are added to every module, after all other
/// flags.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildTarget {
    /// Any text without `=`. `--target` and `--parity` select the target by this name.
    pub name: String,
    /// Macros to define, each as `NAME` or `NAME=value`.
    #[serde(default)]
    pub defines: Vec<String>,
    /// Compiler flags, such as `-isystem` with the folder of that platform's standard library.
    #[serde(default)]
    pub flags: Vec<String>,
    /// The platform, as for Clang's `--target`.
    pub triple: Option<String>,
    /// The folder that relative paths in `flags` start from.
    #[serde(skip)]
    pub(crate) folder: camino::Utf8PathBuf,
}

impl BuildTarget {
    /// Returns the name in `NAME` or `NAME=FLAGS`.
    pub fn name_in(argument: &str) -> &str {
        argument.split_once('=').map_or(argument, |(name, _)| name)
    }

    /// Returns its triple, definitions and flags as arguments for clang.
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

    /// Returns the target that the command line asks for: a `[[target]]`, or `NAME=FLAGS`.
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
