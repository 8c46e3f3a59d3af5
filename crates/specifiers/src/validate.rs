//! Validates one marker's specifiers against the registry.

use crate::parser::{NOT_UTF8, PAST_A_LIMIT};
use crate::{DeclarationKind, Registry, Row, Specifier, ValueForm, closest, number, parse};
use mirrorc_diagnostics::{Code, Diagnostic, Edit, Span};
use mirrorc_model::{Metadata, SpecifierKey, keys, parsed::Marked};
use mirrorc_scan::MarkerKind;
use std::ops::Range;

/// The specifiers of one marker.
pub struct Specifiers<'a> {
    marked: &'a Marked,
    /// The specifiers that are known and well formed.
    valid: Vec<(&'a Row, Specifier)>,
    /// The specifiers that no marker accepts. They remain in the metadata, because an engine may
    /// read any key.
    unlisted: Vec<Specifier>,
}

impl<'a> Specifiers<'a> {
    pub fn read(
        registry: &'a Registry,
        marker: MarkerKind,
        marked: &'a Marked,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut this = Self { marked, valid: Vec::new(), unlisted: Vec::new() };
        let written = match parse(&marked.arguments) {
            Ok(written) => written,
            Err((range, problem)) => {
                let diagnostic = match problem {
                    NOT_UTF8 => {
                        Diagnostic::new(Code::WrongEncoding, problem).help("save the file as UTF-8")
                    }
                    _ if PAST_A_LIMIT.contains(&problem) => {
                        Diagnostic::new(Code::LimitExceeded, problem).help("shorten it")
                    }
                    _ => Diagnostic::new(Code::MalformedSpecifiers, problem)
                        .help(format!("write `{marker}(Flag, Name = \"text\", Number = 1.5)`")),
                };
                diagnostics.push(diagnostic.at(this.locate(&range)));
                return this;
            }
        };
        for specifier in &written {
            match registry.find(marker, &specifier.name) {
                Some(row) => diagnostics.extend(this.add(row, specifier.clone())),
                None => diagnostics.push(this.unknown(registry, marker, specifier, &written)),
            }
        }
        let absent = |name: &str| written.iter().all(|specifier| specifier.name != name);
        for row in registry.rows(marker).filter(|row| row.required && absent(&row.name)) {
            let message = format!("{marker} needs the specifier `{}`", row.name);
            let diagnostic = Diagnostic::new(Code::MissingSpecifier, message);
            diagnostics
                .push(diagnostic.at(marked.span.clone()).help(format!("add {}", row.usage())));
        }
        for (row, specifier) in &this.valid {
            for (_, other) in row.conflicts.iter().filter_map(|name| this.named(name)) {
                let message = format!("`{}` contradicts `{}`", other.name, row.name);
                let diagnostic = Diagnostic::new(Code::ConflictingSpecifiers, message)
                    .help(format!("delete `{}`", other.name));
                diagnostics.push(diagnostic.at(this.locate(&other.range)));
            }
            for name in row.requires.iter().filter(|name| absent(name)) {
                let message = format!("`{}` needs `{name}` beside it", row.name);
                let diagnostic = Diagnostic::new(Code::MissingSpecifier, message)
                    .help(format!("add `{name}`, or delete `{}`", row.name));
                diagnostics.push(diagnostic.at(this.locate(&specifier.range)));
            }
        }
        this
    }

    fn add(&mut self, row: &'a Row, mut specifier: Specifier) -> Option<Diagnostic> {
        let span = self.locate(&specifier.range);
        let name = &row.name;
        if self.named(name).is_some() {
            let message = format!("`{name}` is given twice");
            let diagnostic = Diagnostic::new(Code::ConflictingSpecifiers, message);
            return Some(diagnostic.at(span).help(format!("delete the second `{name}`")));
        }
        if row.form == ValueForm::Number {
            specifier.value = specifier.value.as_deref().and_then(number::to_decimal);
        }
        let problem = match (row.form, &specifier.value) {
            (ValueForm::Flag, Some(_)) => "takes no value",
            (ValueForm::Value, None) => "needs a value",
            (ValueForm::Number, None) => "needs a number literal",
            _ => {
                self.valid.push((row, specifier));
                return None;
            }
        };
        let diagnostic = Diagnostic::new(Code::WrongSpecifierForm, format!("`{name}` {problem}"));
        Some(diagnostic.at(span).help(format!("write {}", row.usage())))
    }

    fn unknown(
        &mut self,
        registry: &Registry,
        marker: MarkerKind,
        specifier: &Specifier,
        written: &[Specifier],
    ) -> Diagnostic {
        let name = &specifier.name;
        let span = self.locate(&specifier.name_range);
        if let Some(home) = MarkerKind::ALL.iter().find(|m| registry.find(**m, name).is_some()) {
            let message = format!("`{name}` is a specifier of {home}, not of {marker}");
            return Diagnostic::new(Code::MisplacedSpecifier, message)
                .at(span)
                .help("it is ignored here; move it or delete it");
        }
        self.unlisted.push(specifier.clone());
        let message = format!("unknown {marker} specifier `{name}`");
        let diagnostic = Diagnostic::new(Code::UnknownSpecifier, message).at(span.clone());
        let meaning = |name| closest(name, registry.rows(marker).map(|row| &*row.name));
        match meaning(name) {
            Some((meant, certain)) => {
                let meanings = written.iter().filter_map(|other| meaning(&other.name));
                let safe = certain && meanings.filter(|(other, _)| *other == meant).count() == 1;
                let fix = safe.then(|| Edit::replace(span.range(), meant));
                diagnostic.help(format!("did you mean `{meant}`?")).fix(fix)
            }
            None => diagnostic.help("delete it, or declare it with `[[specifier]]`"),
        }
    }

    /// Reports the specifiers that apply to none of `targets`, which are the kinds that the
    /// declaration counts as.
    pub fn check_targets(&self, targets: &[DeclarationKind], diagnostics: &mut Vec<Diagnostic>) {
        for (row, specifier) in self.valid.iter().filter(|(row, _)| !row.applies(targets)) {
            let scope = if row.applies_to.is_empty() { "fields".into() } else { row.scope() };
            let message = format!("`{}` applies only to {scope}", row.name);
            let diagnostic = Diagnostic::new(Code::MisplacedSpecifier, message).help("delete it");
            diagnostics.push(diagnostic.at(self.locate(&specifier.range)));
        }
    }

    fn named(&self, name: &str) -> Option<&(&'a Row, Specifier)> {
        self.valid.iter().find(|(row, _)| row.name == name)
    }

    fn locate(&self, range: &Range<usize>) -> Span {
        let start = self.marked.arguments_start;
        Span::new(&self.marked.span.file, start + range.start..start + range.end)
    }

    /// Returns a specifier's value, which is empty for a flag, and its location.
    pub fn get<F>(&self, key: SpecifierKey<F>) -> Option<(&str, Span)> {
        let (_, specifier) = self.named(key.name())?;
        Some((specifier.value.as_deref().unwrap_or_default(), self.locate(&specifier.range)))
    }

    pub fn has<F>(&self, key: SpecifierKey<F>) -> bool {
        self.named(key.name()).is_some()
    }

    /// Adds the specifiers to `metadata`, replacing any existing values.
    pub fn write(&self, metadata: &mut Metadata) {
        for (row, _) in &self.valid {
            row.implies.iter().for_each(|flag| metadata.set_named(flag.as_ref(), ""));
        }
        let written = self.unlisted.iter().chain(self.valid.iter().map(|(_, it)| it));
        for specifier in written {
            metadata.set_named(&specifier.name, specifier.value.as_deref().unwrap_or_default());
        }
    }
}

/// The metadata of a declaration: its doc comment as `ToolTip`, then its specifiers.
pub fn metadata(doc: Option<&str>, specifiers: Option<&Specifiers>) -> Metadata {
    let mut metadata = Metadata::default();
    if let Some(doc) = doc {
        metadata.set(keys::TOOL_TIP, doc);
    }
    if let Some(specifiers) = specifiers {
        specifiers.write(&mut metadata);
    }
    metadata
}
