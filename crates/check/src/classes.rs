//! Checks that a class's own marker, its body and its members' markers are consistent.

use crate::checked_module::ModuleFacts;
use crate::declare::TypeSource;
use crate::module::Checker;
use mirrorc_diagnostics::{Code, Diagnostic, Edit, Span};
use mirrorc_model::parsed::{ParsedClass, ParsedHeader, TypeForm};
use mirrorc_model::{GeneratedBody, TypeOrigin};
use rustc_hash::{FxHashMap, FxHashSet};

impl<'a> Checker<'a, '_> {
    /// Whether a class is a stub. Only the parser sees a stub, so it needs neither a body nor a
    /// generated include.
    pub fn is_stub(&self, qualified: &str) -> bool {
        self.find(qualified).is_some_and(|index| self.state.known[index].origin == TypeOrigin::Stub)
    }

    pub fn body_of(&self, class: &'a ParsedClass) -> Option<(GeneratedBody, &'a Span)> {
        let (body, span) = class.body.as_ref()?;
        let known = self.find(&class.qualified).map(|index| &self.state.known[index]);
        let (form, reflected) = (known.map(|it| it.form), known.map(|it| it.name.clone()));
        let inherits =
            matches!(form, Some(TypeSource::Record(record)) if self.is_polymorphic(record));
        let bases = match form {
            Some(TypeSource::Record(record)) => {
                record.bases.iter().map(|it| it.ty.spelling.to_string()).collect()
            }
            _ => Vec::new(),
        };
        Some((
            GeneratedBody {
                polymorphic: body.polymorphic || inherits,
                reflected,
                bases,
                ..body.clone()
            },
            span,
        ))
    }

    pub fn check_classes(&mut self, header: &'a ParsedHeader) {
        for class in &header.classes {
            let has_markers = !class.member_markers.is_empty() || class.body.is_some();
            self.facts
                .unmarked_classes
                .extend((has_markers && !class.reflected).then(|| class.clone()));
            let body = self.body_of(class).map(|(body, span)| (body, span.clone()));
            self.facts.bodies.extend(body);
        }
        let definitions =
            header.classes.iter().filter(|class| class.reflected && !class.is_template);
        for class in definitions.filter(|class| class.body.is_none()) {
            if self.find(&class.qualified).is_some() && !self.is_stub(&class.qualified) {
                let message =
                    format!("`{}` is reflected, but has no `GENERATED_BODY()`", class.qualified);
                let diagnostic = Diagnostic::new(Code::MissingBody, message)
                    .at(class.span.clone())
                    .help("put `GENERATED_BODY()` after its opening brace")
                    .fix(self.body_insertion(class));
                self.state.diagnostics.push(diagnostic);
            }
        }

        let enums = header.types.iter().filter_map(|marked| match &marked.form {
            TypeForm::Enum(read) => Some(&read.enumerators),
            _ => None,
        });
        let used: Vec<_> = enums
            .flatten()
            .filter_map(|(declared, _)| Some(&declared.marker.as_ref()?.span))
            .collect();
        for span in header.enumerator_markers.iter().filter(|span| !used.contains(span)) {
            let message = "this enumerator is marked, but its enum is not".to_owned();
            self.report(Code::OwnerNotReflected, span, message, "put `REFLECT()` before the enum");
        }
    }

    /// Returns the fix that inserts `GENERATED_BODY()`. The macro gets its own line, indented like
    /// the first member, unless the class is written on one line.
    fn body_insertion(&self, class: &ParsedClass) -> Option<Edit> {
        let text = &self.input.headers[self.input.headers.find(&class.span.file)?].text;
        let offset = class.body_offset?;
        let mut lines = text[offset..].split(|byte| b"\r\n".contains(byte));
        let rest = lines.next()?;
        if !rest.trim_ascii().is_empty() {
            return Some(Edit::insert(offset, " GENERATED_BODY()"));
        }
        let is_member =
            |line: &&[u8]| !line.trim_ascii().is_empty() && !line.trim_ascii().ends_with(b":");
        let member = lines.find(is_member).filter(|line| !line.trim_ascii().starts_with(b"}"));
        let indent =
            member.map_or(&b"    "[..], |line| &line[..line.len() - line.trim_ascii_start().len()]);
        Some(Edit::insert(
            offset + rest.len(),
            format!("\n{}GENERATED_BODY()", String::from_utf8_lossy(indent)),
        ))
    }
}

/// Reports markers in classes that are not reflected. An alias in any module can reflect a class,
/// so this runs after all modules.
pub fn check_owners(modules: &[&ModuleFacts]) -> Vec<Diagnostic> {
    let templates = modules.iter().flat_map(|it| &it.templates).map(|it| &it.qualified);
    let reflected: FxHashSet<_> =
        modules.iter().flat_map(|it| &it.aliased).chain(templates).collect();
    let mut problems = Vec::new();
    for class in modules.iter().flat_map(|it| &it.unmarked_classes) {
        let name = &class.qualified;
        if reflected.contains(name) {
            continue;
        }
        let body = class.body.as_ref().map(|(_, span)| span);
        if let Some(first) = class.member_markers.first().or(body) {
            let message = format!("this is a member of `{name}`, which is not reflected");
            let diagnostic = Diagnostic::new(Code::OwnerNotReflected, message)
                .at(first.clone())
                .note_at(class.span.clone(), "it has no `REFLECT()`")
                .help(format!("put `REFLECT()` before `{name}`, or delete the markers in it"));
            problems.push(diagnostic);
        }
    }
    problems
}

/// Reports bodies that collide. A body is identified by its file name and line, so two at the same
/// position must expand to the same code.
pub fn check_bodies(modules: &[&ModuleFacts]) -> Vec<Diagnostic> {
    let mut seen: FxHashMap<_, &(GeneratedBody, Span)> = FxHashMap::default();
    let mut problems = Vec::new();
    for this @ (body, span) in modules.iter().flat_map(|it| &it.bodies) {
        let (other, other_span) = *seen.entry((span.file.file_stem(), body.line)).or_insert(this);
        if (body.access, body.polymorphic) != (other.access, other.polymorphic) {
            let (message, help) = match span.file == other_span.file {
                true => (
                    format!(
                        "`{}` and `{}` need different bodies on one line",
                        other.class, body.class
                    ),
                    "give each `GENERATED_BODY()` a line of its own",
                ),
                false => (
                    format!(
                        "`{}` and `{}` share one generated header, and need different bodies on line {}",
                        other_span.file, span.file, body.line
                    ),
                    "move one of them to another line, or rename one of the headers",
                ),
            };
            let diagnostic = Diagnostic::new(Code::BodiesCollide, message)
                .at(Span::clone(span))
                .note_at(Span::clone(other_span), "the other body is here")
                .help(help);
            problems.push(diagnostic);
        }
    }
    problems
}
