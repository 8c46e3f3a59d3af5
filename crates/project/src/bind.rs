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

/// Gives scripts the declarations of a library's header, which needs no markers.
///
/// Most keys take patterns. A pattern is a C++ name such as `Class::name`, where namespaces are
/// optional and `*` matches any text. Parameters go in parentheses, as in `Draw*(points, count)`,
/// and `return` means the result.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BindTable {
    /// The module that gets the bindings. The header is read with this module's flags and forced
    /// includes.
    module: Spanned<String>,
    /// The library's header, as `#include <...>` would name it.
    header: Spanned<String>,
    /// More headers for the same scope, which are included after the first.
    #[serde(default)]
    more_headers: Vec<Spanned<String>>,
    /// The name under which scripts find the library. Each `[[bind]]` needs its own.
    scope: Spanned<String>,
    /// Binds only these declarations, and the types that they use.
    #[serde(default)]
    include: Patterns,
    /// Skips these declarations. `Combo(getter)` matches the overloads that have that parameter.
    #[serde(default)]
    exclude: Patterns,
    /// New names, as in `{ "b2*" = "*", "b2Body::GetMass" = "Mass" }`. A `*` in the new name stands
    /// for the text that the pattern's `*` matched. The longest pattern wins. The enumerators of a
    /// named enum are not renamed.
    #[serde(default)]
    rename: BTreeMap<Spanned<String>, String>,
    /// `Function(pointer, length)`: the pointer is an array. If `length` is the adjacent integer
    /// parameter, scripts omit it. Otherwise it is a C++ expression of the parameters, and a
    /// shorter list is an error. Scripts get a copy of a `return` array, or of a `T**` whose name
    /// starts with `out`.
    #[serde(default)]
    arrays: Patterns,
    /// `Function(pointer, size)`: works like `arrays`, for a `void*` to bytes or a `char*` that
    /// receives text.
    #[serde(default)]
    buffers: Patterns,
    /// `Function(pointer)`: the function only reads this text although it is not a `const char*`,
    /// or expects it to end in two zeros.
    #[serde(default)]
    texts: Patterns,
    /// `Function(pointer)`: the array of numbers ends in a zero, which scripts do not see.
    #[serde(default)]
    terminated: Patterns,
    /// `Function(pointer, double)`: the `void*` points to a number of this type, or with `arrays`
    /// to several.
    #[serde(default)]
    typed: Patterns,
    /// `Function(parameter, value)`: scripts omit the parameter, and it always gets this C++
    /// expression, such as the type tag for a `typed` pointer.
    #[serde(default)]
    fixed: Patterns,
    /// `Function(pointer)` or `Class::field`: it points to one element, despite its name. Scripts
    /// get a copy of a `return` number.
    #[serde(default)]
    single: Patterns,
    /// `Function(pointer)`: the library never dereferences this `void*`, as with a texture's id.
    /// Scripts see a number.
    #[serde(default)]
    ids: Patterns,
    /// `Function(object)`: the function destroys the object or takes ownership of it.
    #[serde(default)]
    owned: Patterns,
    /// `Function(parameter)`: the function neither frees nor stores this object or callback. Write
    /// `Class::Release(this)` to bind a method whose name only sounds destructive.
    #[serde(default)]
    borrowed: Patterns,
    /// For each function that returns a new string or array, the function that frees it. Scripts
    /// get a copy. Its length comes from `arrays`, or from a count that the function sets.
    #[serde(default)]
    free_with: BTreeMap<Spanned<String>, String>,
    /// Fields and variables that scripts may not change.
    #[serde(default)]
    read_only: Patterns,
    /// Fields and variables that scripts may change, although mirrorc would protect them.
    #[serde(default)]
    writable: Patterns,
    /// Classes whose virtual functions scripts may override, such as listeners.
    #[serde(default)]
    scriptable: Patterns,
    /// Structs of two or three floats that Luau passes as its own `vector`, with no allocation.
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
    /// The path of a header that exists only in memory. It belongs to the module, and includes
    /// `headers`.
    pub path: Utf8PathBuf,
}

/// One pattern of a `[[bind]]`.
#[derive(Clone, Debug)]
pub struct BindRule {
    pub key: BindKey,
    pub name: String,
    /// The comma-separated items between its parentheses.
    pub parameters: Vec<String>,
    /// The new name for `rename`, or the freeing function for `free_with`.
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
    /// Returns how many parameters a pattern of this key may have, and an example of one.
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

/// The types that `typed` accepts. Each has the same size on every platform.
const NUMBER_TYPES: [&str; 6] =
    ["float", "double", "int", "unsigned int", "long long", "unsigned long long"];

impl BindRule {
    /// Parses a pattern. The error says how to write it properly.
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

/// Whether `text` is safe to paste into generated code, where it must remain one expression.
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
    /// Returns the text of the header at `path`. Its empty `extern` block keeps the includes from
    /// being moved to a precompiled header, which nothing would reuse.
    pub fn text(&self) -> String {
        let includes = self.headers.iter().map(|name| format!("#include <{name}>\n"));
        format!("extern \"C++\" {{}}\n{}", includes.collect::<String>())
    }
}

/// Moves each `[[bind]]` to its module, and adds its in-memory header to that module.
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
        // Scopes that differ only in case would share their files on Windows and macOS.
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
