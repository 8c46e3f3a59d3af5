//! Gives each marked type its name, so that any other type can refer to it.

use crate::checked_module::MarkedTemplate;
use crate::module::{CheckState, Checker};
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_model::parsed::{MarkedType, ParsedEnum, ParsedHeader, ParsedRecord, Shape, TypeForm};
use mirrorc_model::{Metadata, ReflectedName, TypeDef, TypeKind, TypeOrigin, keys};
use mirrorc_project::ModuleId;
use mirrorc_scan::{MarkerKind, is_identifier};
use mirrorc_specifiers::{DeclarationKind, Specifiers, metadata};

pub struct KnownType<'a> {
    pub name: ReflectedName,
    pub spelling: &'a str,
    pub module: ModuleId,
    /// The type's header, or `None` once its module has been checked.
    pub header: Option<&'a ParsedHeader>,
    /// The location of the type's name, or of its template's name.
    pub span: Span,
    pub origin: TypeOrigin,
    pub public: bool,
    pub metadata: Metadata,
    pub form: TypeSource<'a>,
    /// The length of the chain of template instances that caused this one to be instantiated.
    pub depth: usize,
    /// The locations of an alias's `Fields` and `Methods` specifiers, in that order.
    pub listed: [Option<Span>; 2],
}

#[derive(Clone, Copy)]
pub enum TypeSource<'a> {
    Record(&'a ParsedRecord),
    Enum(&'a ParsedEnum),
    /// The type belongs to a module that has been checked.
    Checked(&'a TypeDef),
}

impl<'a> KnownType<'a> {
    pub fn checked(module: ModuleId, def: &'a TypeDef) -> Self {
        // Later modules need no other specifier.
        let mut metadata = Metadata::default();
        if let Some(names) = def.metadata.value(keys::FORMER_NAME) {
            metadata.set(keys::FORMER_NAME, names);
        }
        Self {
            name: def.name.clone(),
            spelling: def.cpp.as_str(),
            module,
            header: None,
            span: def.span.clone(),
            origin: def.origin,
            public: def.public,
            metadata,
            form: TypeSource::Checked(def),
            depth: 0,
            listed: [None, None],
        }
    }

    pub fn is_enum(&self) -> bool {
        match self.form {
            TypeSource::Record(_) => false,
            TypeSource::Enum(_) => true,
            TypeSource::Checked(def) => def.kind == TypeKind::Enum,
        }
    }

    /// Returns the size and the alignment.
    pub fn layout(&self) -> (u64, u64) {
        match self.form {
            TypeSource::Record(record) => record.layout.clone().unwrap_or((0, 1)),
            TypeSource::Enum(read) => (read.underlying.size(), read.align),
            TypeSource::Checked(def) => (def.size, def.align),
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub fn declare(&mut self, headers: &[&'a ParsedHeader]) {
        let all =
            headers.iter().flat_map(|&header| header.types.iter().map(move |ty| (header, ty)));
        // Templates go first, because an alias inherits the metadata of its template.
        let (templates, others): (Vec<_>, Vec<_>) =
            all.partition(|(_, marked)| matches!(marked.form, TypeForm::Template));
        for (header, marked) in templates.into_iter().chain(others) {
            self.declare_type(header, marked);
        }
    }

    fn declare_type(&mut self, header: &'a ParsedHeader, marked: &'a MarkedType) {
        let declared = &marked.declared;
        let Some(specifiers) = self.specifiers(MarkerKind::Reflect, declared) else { return };
        let kind = if matches!(marked.form, TypeForm::Enum(_)) {
            DeclarationKind::Enum
        } else {
            DeclarationKind::Record
        };
        let targets = [kind, if marked.is_alias { DeclarationKind::Alias } else { kind }];
        specifiers.check_targets(&targets, &mut self.state.diagnostics);
        let name = self.reflected_name(marked, &specifiers);
        let mut metadata = metadata(declared.doc.as_deref(), Some(&specifiers));
        let tainted = self.is_tainted(&marked.qualified, &declared.taints);
        let (spelling, form) = match &marked.form {
            TypeForm::Template => {
                let (qualified, span) = (marked.qualified.clone(), declared.span.clone());
                let template =
                    MarkedTemplate { name, qualified, span, public: marked.public, metadata };
                self.facts.templates.push(template.clone());
                return self
                    .state
                    .templates
                    .entry(&marked.qualified)
                    .or_default()
                    .push((self.id, template));
            }
            TypeForm::Unusable { .. } if tainted => return,
            TypeForm::Unusable { spelling } => {
                let message =
                    format!("`{}` is `{spelling}`, not a struct, class or enum", declared.name);
                let help = "delete `REFLECT()`: a property can have this type without it";
                return self.report(Code::AliasWithoutRecord, &declared.span, message, help);
            }
            TypeForm::Enum(read) => (read.spelling.as_str(), TypeSource::Enum(read)),
            TypeForm::Record { key, ty } => {
                let Some(&record) = self.parsed.records.get(key) else { return };
                let template = match self.parsed.shape(ty) {
                    Shape::Instance { template, .. } => Some(template.as_str()),
                    _ => None,
                };
                if marked.is_alias {
                    self.facts.aliased.push(template.unwrap_or(&key.spelling).to_owned());
                    let inherited = template.and_then(|name| self.template(name, Some(record)));
                    if let Some(template) = inherited {
                        metadata.inherit(&template.metadata);
                    }
                }
                if let (Err(cause), true) = (&record.layout, marked.is_alias && !tainted) {
                    return self.unusable_target(marked, record, cause, template.is_some());
                }
                (key.spelling.as_str(), TypeSource::Record(record))
            }
        };
        let stub = self.input.project.settings.stub_specifier.as_ref();
        let origin = match stub.is_some_and(|stub| metadata.named(stub).is_some()) {
            _ if marked.is_alias => TypeOrigin::Alias,
            true => TypeOrigin::Stub,
            false => TypeOrigin::Definition,
        };
        self.check_nameable(marked);
        self.state.add(KnownType {
            name: ReflectedName::new(name),
            spelling,
            module: self.id,
            header: Some(header),
            span: declared.span.clone(),
            origin,
            public: marked.public,
            metadata,
            form,
            depth: 0,
            listed: [keys::FIELDS, keys::METHODS].map(|key| Some(specifiers.get(key)?.1)),
        });
    }

    fn unusable_target(
        &mut self,
        alias: &MarkedType,
        record: &'a ParsedRecord,
        cause: &str,
        instance: bool,
    ) {
        let (name, target) = (&alias.declared.name, &record.key.spelling);
        if self.is_tainted(&alias.qualified, &record.taints) {
            return;
        }
        let (code, help) = match instance {
            true => (
                Code::UninstantiatedTemplate,
                "include the template's definition, and check its arguments",
            ),
            false => (Code::AliasWithoutRecord, "include the header that defines it"),
        };
        let message = format!("`{name}` names `{target}`, whose members cannot be read: {cause}");
        self.report(code, &alias.declared.span, message, help);
    }

    fn reflected_name(&mut self, marked: &MarkedType, specifiers: &Specifiers) -> String {
        let Some((name, span)) = specifiers.get(keys::REFLECTED_NAME) else {
            return marked.qualified.clone();
        };
        let absolute = name.strip_prefix("::");
        if !absolute.unwrap_or(name).split("::").all(is_identifier) {
            let help = "write a C++ name, with or without namespaces";
            self.report(Code::WrongSpecifierForm, &span, format!("`{name}` is not a name"), help);
            return marked.qualified.clone();
        }
        match marked.qualified.rsplit_once("::") {
            Some((scope, _)) if !name.contains("::") => format!("{scope}::{name}"),
            _ => absolute.unwrap_or(name).to_owned(),
        }
    }

    /// Reports a non-public type whose enclosing class has no `GENERATED_BODY()`. Generated code
    /// can name such a type only as a friend of that class.
    fn check_nameable(&mut self, marked: &MarkedType) {
        let scopes = marked.qualified.match_indices("::").map(|(end, _)| &marked.qualified[..end]);
        let mut classes = scopes.filter_map(|scope| self.parsed.classes.get(scope));
        if let Some(closed) = classes.find(|class| class.body.is_none()).filter(|_| !marked.public)
        {
            let message = format!("`{}` is not public", marked.qualified);
            let help = format!("make it public, or reflect `{}` too", closed.qualified);
            self.report(Code::InaccessibleMember, &marked.declared.span, message, help);
        }
    }

    /// Returns the index of the reflected type with this C++ spelling, if this module can see it.
    pub fn find(&self, spelling: &str) -> Option<usize> {
        let indices = self.state.by_spelling.get(spelling)?.iter().copied();
        let seen = indices.filter(|&index| self.sees(self.state.known[index].module));
        seen.min_by_key(|&index| self.state.known[index].origin == TypeOrigin::Instance)
    }

    /// Returns the index of the type with this reflected name, if this module can see it.
    pub fn named(&self, name: &ReflectedName) -> Option<usize> {
        let mut indices = self.state.by_name.get(name)?.iter().copied();
        indices.find(|&index| self.sees(self.state.known[index].module))
    }

    /// Returns the marked specialisation that `record` comes from, or else the first marked
    /// template with this name.
    pub fn template(&self, name: &str, record: Option<&ParsedRecord>) -> Option<&MarkedTemplate> {
        let definition = record.and_then(|record| record.definition.as_ref());
        let seen = self.state.templates.get(name)?.iter().filter(|(module, _)| self.sees(*module));
        seen.map(|(_, template)| template).min_by_key(|it| Some(&it.span) != definition)
    }
}

impl<'a> CheckState<'a> {
    /// Adds a known type, reports any clash of names, and returns the type's index.
    pub fn add(&mut self, known: KnownType<'a>) -> usize {
        let index = self.known.len();
        let same_name = self.by_name.get(&known.name).map(|others| &self.known[others[0]]);
        let same_name = same_name.filter(|other| {
            other.spelling != known.spelling || known.origin != TypeOrigin::Instance
        });
        let same_type = self.by_spelling.get(known.spelling).into_iter().flatten();
        let same_type = same_type.map(|&other| &self.known[other]);
        let mut same_type =
            same_type.filter(|other| ![other.origin, known.origin].contains(&TypeOrigin::Instance));
        let clash = match (same_name, same_type.next()) {
            (Some(other), _) => {
                let message = format!("two types are reflected as `{}`", known.name);
                let help = match known.origin {
                    TypeOrigin::Instance => {
                        format!("name one with `REFLECT() using Name = {};`", known.spelling)
                    }
                    _ => "rename one, or give it a `ReflectedName`".to_owned(),
                };
                Some((other, message, help))
            }
            (None, Some(other)) => {
                let message =
                    format!("`{}` is already reflected as `{}`", known.spelling, other.name);
                let help = "delete one `REFLECT()`: C++ cannot tell the two names apart";
                Some((other, message, help.to_owned()))
            }
            (None, None) => None,
        };
        if let Some((other, message, help)) = clash {
            let diagnostic = Diagnostic::new(Code::DuplicateName, message).at(known.span.clone());
            let note = format!("`{}` is reflected here", other.spelling);
            self.project_wide.push(diagnostic.help(help).note_at(other.span.clone(), note));
        }
        self.by_name.entry(known.name.clone()).or_default().push(index);
        self.by_spelling.entry(known.spelling).or_default().push(index);
        self.known.push(known);
        index
    }
}
