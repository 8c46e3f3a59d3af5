//! `[[bind]]`: a library's header, which is bound without markers.

use crate::file::ProjectFile;
use crate::{ProjectModule, Spanned};
use camino::{Utf8Path, Utf8PathBuf};
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_scan::is_identifier;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

type Patterns = Vec<Spanned<String>>;

/// A `[[bind]]` table. A pattern is a C++ name in which `*` stands for any text, and it may go on
/// with the names of parameters: `Draw*(points, count)`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BindTable {
    /// The module that gets the bindings, and whose flags the header is read with.
    module: Spanned<String>,
    /// As `#include <...>` would name it.
    header: Spanned<String>,
    /// More headers of the same library, which are included after the first.
    #[serde(default)]
    more_headers: Vec<Spanned<String>>,
    /// The name that scripts find everything under.
    scope: Spanned<String>,
    /// Only these declarations are bound, with the types that they use.
    #[serde(default)]
    include: Patterns,
    /// These declarations are not bound.
    #[serde(default)]
    exclude: Patterns,
    /// New names. A `*` in one stands for what the `*` of its pattern matched.
    #[serde(default)]
    rename: BTreeMap<Spanned<String>, String>,
    /// Pointers to arrays, each with its length: `Function(pointer, length)`.
    #[serde(default)]
    arrays: Patterns,
    /// Pointers to bytes, each with its size: `Function(pointer, size)`.
    #[serde(default)]
    buffers: Patterns,
    /// Pointers to text that the function only reads, though they are no `const char*`, or that it
    /// takes to end in two zeros.
    #[serde(default)]
    texts: Patterns,
    /// Pointers to arrays of numbers that end in a zero.
    #[serde(default)]
    terminated: Patterns,
    /// `void*` parameters that point to numbers, each with their type: `Function(pointer, type)`.
    #[serde(default)]
    typed: Patterns,
    /// Parameters that scripts do not pass, each with its value: `Function(parameter, value)`.
    #[serde(default)]
    fixed: Patterns,
    /// Pointers to one element, though they look like arrays.
    #[serde(default)]
    single: Patterns,
    /// `void*` parameters and results that the library never follows. Scripts see numbers.
    #[serde(default)]
    ids: Patterns,
    /// Objects that the function destroys or takes over.
    #[serde(default)]
    owned: Patterns,
    /// Objects and callbacks that the function uses only until it returns.
    #[serde(default)]
    borrowed: Patterns,
    /// For a function that returns new text or a new array, the function that frees it.
    #[serde(default)]
    free_with: BTreeMap<Spanned<String>, String>,
    /// Fields that scripts may not change.
    #[serde(default)]
    read_only: Patterns,
    /// Fields that scripts may change, though they may describe memory.
    #[serde(default)]
    writable: Patterns,
    /// Classes whose virtual functions scripts may override.
    #[serde(default)]
    scriptable: Patterns,
    /// Structs of two or three floats that are Luau's own `vector`.
    #[serde(default)]
    luau_vectors: Patterns,
}

#[derive(Clone, Debug)]
pub struct Bind {
    pub module: String,
    pub headers: Vec<String>,
    pub scope: String,
    /// Where the project file names the first header.
    pub span: Span,
    pub rules: Vec<BindRule>,
    /// No file is there. It is the path of a header of the module that includes `headers`.
    pub path: Utf8PathBuf,
}

/// One pattern of a `[[bind]]`.
#[derive(Clone, Debug)]
pub struct BindRule {
    pub key: BindKey,
    pub name: String,
    /// What stands between its parentheses.
    pub parameters: Vec<String>,
    /// The new name, or the function that frees.
    pub value: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BindKey {
    Include,
    Exclude,
    Rename,
    Arrays,
    Buffers,
    Texts,
    Terminated,
    Typed,
    Fixed,
    Single,
    Ids,
    Owned,
    Borrowed,
    FreeWith,
    ReadOnly,
    Writable,
    Scriptable,
    LuauVectors,
}

impl BindKey {
    /// How many parameters a pattern may name, and an example of one.
    fn form(self) -> (std::ops::RangeInclusive<usize>, &'static str) {
        match self {
            Self::Include
            | Self::Scriptable
            | Self::LuauVectors
            | Self::Rename
            | Self::FreeWith => (0..=0, "Name*"),
            Self::ReadOnly | Self::Writable => (0..=0, "Class::field"),
            Self::Exclude => (0..=1, "Name*"),
            Self::Arrays | Self::Buffers => (2..=2, "Function(pointer, length)"),
            Self::Typed => (2..=2, "Function(pointer, float)"),
            Self::Fixed => (2..=2, "Function(parameter, value)"),
            Self::Single => (0..=1, "Function(pointer)"),
            Self::Texts | Self::Terminated | Self::Ids | Self::Owned | Self::Borrowed => {
                (1..=1, "Function(pointer)")
            }
        }
    }
}

impl BindTable {
    pub(crate) fn read(&self, file: &ProjectFile, problems: &mut Vec<Diagnostic>) -> Bind {
        let scope = self.scope.get_ref();
        if !scope.is_ascii() || !is_identifier(scope) {
            let problem = file.invalid(self.scope.span(), format!("`{scope}` is not a name"));
            problems.push(problem.help("use ASCII letters, digits and `_`"));
        }
        let headers = || [&self.header].into_iter().chain(&self.more_headers);
        for header in headers() {
            let name = header.get_ref();
            if name.is_empty() || name.contains(|c: char| "<>\"".contains(c) || c.is_control()) {
                let problem = file.invalid(header.span(), "this is not the name of a header");
                problems.push(problem.help("write what stands between `<` and `>` in an include"));
            }
        }

        let lists = [
            (BindKey::Include, &self.include),
            (BindKey::Exclude, &self.exclude),
            (BindKey::Arrays, &self.arrays),
            (BindKey::Buffers, &self.buffers),
            (BindKey::Texts, &self.texts),
            (BindKey::Terminated, &self.terminated),
            (BindKey::Typed, &self.typed),
            (BindKey::Fixed, &self.fixed),
            (BindKey::Single, &self.single),
            (BindKey::Ids, &self.ids),
            (BindKey::Owned, &self.owned),
            (BindKey::Borrowed, &self.borrowed),
            (BindKey::ReadOnly, &self.read_only),
            (BindKey::Writable, &self.writable),
            (BindKey::Scriptable, &self.scriptable),
            (BindKey::LuauVectors, &self.luau_vectors),
        ];
        let tables = [(BindKey::Rename, &self.rename), (BindKey::FreeWith, &self.free_with)];
        let mut written = Vec::new();
        for (key, list) in lists {
            written.extend(list.iter().map(|pattern| (key, pattern, "")));
        }
        for (key, table) in tables {
            written.extend(table.iter().map(|(pattern, value)| (key, pattern, value.as_str())));
        }
        let rules = written.into_iter().filter_map(|(key, pattern, value)| {
            let help = |help| file.invalid(pattern.span(), "this entry is malformed").help(help);
            let rule = BindRule::read(key, pattern.get_ref(), value, file.locate(pattern));
            rule.map_err(|advice| problems.push(help(advice))).ok()
        });
        Bind {
            module: self.module.get_ref().clone(),
            headers: headers().map(|name| name.get_ref().replace('\\', "/")).collect(),
            scope: scope.clone(),
            span: file.locate(&self.header),
            rules: rules.collect(),
            path: Utf8PathBuf::new(),
        }
    }
}

/// What `typed` takes. Each has the same size on every platform.
const NUMBER_TYPES: [&str; 6] =
    ["float", "double", "int", "unsigned int", "long long", "unsigned long long"];

impl BindRule {
    /// An error is the advice for writing it properly.
    fn read(key: BindKey, pattern: &str, value: &str, span: Span) -> Result<Self, String> {
        let pattern = pattern.trim().trim_start_matches("::");
        let (name, parameters) = match pattern.strip_suffix(')').and_then(|it| it.split_once('(')) {
            Some((name, list)) if !name.ends_with("operator") => (
                name.trim(),
                list.splitn(2, ',').map(|it| it.trim().to_owned()).collect::<Vec<_>>(),
            ),
            _ => (pattern, Vec::new()),
        };
        let (counts, example) = key.form();
        if name.is_empty() || !counts.contains(&parameters.len()) {
            return Err(format!("write it like `{example}`"));
        }
        if !parameters.iter().all(|it| is_arithmetic(it)) {
            return Err(
                "write names, numbers, calls and arithmetic between the parentheses".to_owned()
            );
        }
        let stars = |text: &str| text.matches('*').count();
        let own_stars = name.rsplit("::").next().map_or(0, stars);
        let is_rename =
            own_stars <= 1 && stars(value) <= own_stars && is_identifier(&value.replace('*', "x"));
        match key {
            BindKey::Rename if !is_rename => {
                Err("write it like `Old = \"New\"` or `\"old_*\" = \"*\"`".to_owned())
            }
            BindKey::Typed if !NUMBER_TYPES.contains(&parameters[1].as_str()) => {
                Err(format!("give one of these types: {}", NUMBER_TYPES.join(", ")))
            }
            BindKey::FreeWith if !value.split("::").all(is_identifier) => {
                Err("give the name of a function, with its namespaces".to_owned())
            }
            _ => Ok(Self { key, name: name.to_owned(), parameters, value: value.to_owned(), span }),
        }
    }
}

/// A length goes into generated code, where it must stay one expression.
fn is_arithmetic(text: &str) -> bool {
    let mut depth = 0;
    let is_allowed = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth >= 0 && (c.is_alphanumeric() || "_ .:()+-*/%".contains(c) || (c == ',' && depth > 0))
    };
    let has_comment = ["//", "/*"].iter().any(|start| text.contains(start));
    !text.is_empty() && text.chars().all(is_allowed) && depth == 0 && !has_comment
}

impl Bind {
    /// The text of the header at `path`. The declaration keeps the includes from being moved to a
    /// precompiled header, which nothing would reuse.
    pub fn text(&self) -> String {
        let includes = self.headers.iter().map(|name| format!("#include <{name}>\n"));
        format!("extern \"C++\" {{}}\n{}", includes.collect::<String>())
    }
}

/// Gives each module its binds, and a header for each of them.
pub(crate) fn assign(
    binds: Vec<Bind>,
    root: &Utf8Path,
    modules: &mut [ProjectModule],
) -> Result<(), Vec<Diagnostic>> {
    let mut problems = Vec::new();
    for (index, bind) in binds.iter().enumerate() {
        let problem = |message, help: &str| {
            Diagnostic::new(Code::InvalidProject, message).at(bind.span.clone()).help(help)
        };
        // Their files would be one on Windows and macOS.
        if binds[..index].iter().any(|other| other.scope.eq_ignore_ascii_case(&bind.scope)) {
            let help = "rename one, or list this header in the other's `more_headers`";
            problems.push(problem(format!("two libraries have the scope `{}`", bind.scope), help));
        }
        let Some(module) = modules.iter_mut().find(|module| module.name == bind.module) else {
            let names = modules.iter().map(|module| module.name.as_str());
            let help = mirrorc_specifiers::suggestion(&bind.module, names)
                .unwrap_or("name a `[[module]]`, or with CMake a reflected target".to_owned());
            problems.push(problem(format!("there is no module `{}`", bind.module), &help));
            continue;
        };
        let path = root.join(format!("{}.bind", bind.scope));
        module.headers.push(path.clone());
        module.binds.push(Bind { path, ..bind.clone() });
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
