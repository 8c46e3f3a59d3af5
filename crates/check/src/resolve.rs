//! Resolves a C++ type to a `Type` of the model, or explains why that is impossible.

mod standard;

use crate::module::Checker;
use mirrorc_diagnostics::Code;
use mirrorc_model::parsed::{CppType, Shape, TemplateArgument};
use mirrorc_model::{CppSpelling, Ownership, Passing, ReflectedName, Spelling, Type, Value};
use mirrorc_project::{RuleKind, TypeRule};

/// The deepest nesting of containers that is allowed.
const MAX_NESTING: usize = 32;

const WIDE_CHARACTERS: [&str; 3] = ["wchar_t", "char16_t", "char32_t"];

pub struct Problem {
    pub code: Code,
    pub message: String,
    pub help: String,
}

impl Problem {
    fn new(code: Code, ty: &CppType, what: &str, help: impl Into<String>) -> Self {
        Self { code, message: format!("`{}` {what}", ty.spelling), help: help.into() }
    }

    pub fn unsupported(ty: &CppType, help: impl Into<String>) -> Self {
        Self::new(Code::UnsupportedType, ty, "is not a type that reflection supports", help)
    }

    pub fn uninstantiated(ty: &CppType, cause: &str) -> Self {
        let help = "include the template's definition, and check its arguments";
        Self::new(
            Code::UninstantiatedTemplate,
            ty,
            &format!("cannot be instantiated: {cause}"),
            help,
        )
    }

    pub fn unnamed(ty: &CppType) -> Self {
        let help = format!("name it with `REFLECT() using Name = {};`", ty.spelling);
        Self::new(Code::NotReflected, ty, "has an argument that no name can be made of", help)
    }

    fn lone_event(ty: &CppType) -> Self {
        let help = "mark the event itself with `PROPERTY()`, or put it in a reflected struct";
        Self::new(Code::UnsupportedType, ty, "can only be a property", help)
    }

    /// Gives an unsupported type's problem the `code` that suits an element of a container.
    fn inside(mut self, code: Code) -> Self {
        self.code = if self.code == Code::UnsupportedType { code } else { self.code };
        self
    }
}

impl<'a> Checker<'a, '_> {
    pub fn resolve(&mut self, ty: &'a CppType) -> Result<Type, Problem> {
        self.nested(ty, 0)
    }

    /// Resolves a parameter or a result. An unsupported type becomes opaque, and the problem is
    /// returned with it.
    pub fn value(&mut self, ty: &'a CppType) -> (Value, Option<Problem>) {
        self.nested_value(ty, 0)
    }

    /// Splits a type into the type without its reference, and how it is passed.
    pub fn passed(&self, ty: &'a CppType) -> (&'a CppType, Passing) {
        match self.parsed.shape(ty) {
            Shape::Reference(bare) if bare.is_const => (bare, Passing::ConstReference),
            Shape::Reference(bare) => (bare, Passing::Reference),
            Shape::RvalueReference(bare) => (bare, Passing::RvalueReference),
            _ => (ty, Passing::Value),
        }
    }

    pub fn is_void(&self, ty: &CppType) -> bool {
        matches!(self.parsed.shape(ty), Shape::Void)
    }

    fn nested_value(&mut self, ty: &'a CppType, depth: usize) -> (Value, Option<Problem>) {
        let (bare, passing) = self.passed(ty);
        let cpp = CppSpelling::new(&*bare.spelling);
        let resolved = self.nested(bare, depth).and_then(|ty| match ty {
            Type::Event { .. } => Err(Problem::lone_event(bare)),
            other => Ok(other),
        });
        match resolved {
            Ok(ty) => (
                Value { ty, cpp, passing, spelling: self.spelling(bare), is_move_only: false },
                None,
            ),
            Err(problem) => {
                let ty = Type::Opaque { cpp: cpp.clone() };
                let (spelling, is_move_only) = (self.outer_spelling(bare), !self.can_copy(bare));
                (Value { ty, cpp, passing, spelling, is_move_only }, Some(problem))
            }
        }
    }

    /// Returns the C++ spelling of a supported type, with the spellings of its nested types.
    pub fn spelling(&self, ty: &CppType) -> Spelling {
        let type_in = |argument: &'a TemplateArgument| match argument {
            TemplateArgument::Type(ty) => Some(ty),
            _ => None,
        };
        let parts = match (self.parsed.shape(ty), self.rule(ty)) {
            (Shape::Array(inner, _) | Shape::Pointer(inner), _) => vec![self.spelling(inner)],
            (Shape::Instance { arguments, .. }, _) if self.is_handle(ty) => {
                arguments.iter().filter_map(type_in).map(|it| self.outer_spelling(it)).collect()
            }
            (Shape::Instance { .. }, Some(rule)) if rule.kind != RuleKind::Function => {
                let held = (0..rule.kind.arity()).filter_map(|slot| self.argument(ty, rule, slot));
                held.filter_map(type_in).map(|inner| self.spelling(inner)).collect()
            }
            _ => self.standard_parts(ty).into_iter().map(|it| self.spelling(it)).collect(),
        };
        Spelling { parts, ..self.outer_spelling(ty) }
    }

    fn outer_spelling(&self, ty: &CppType) -> Spelling {
        let template = match self.parsed.shape(ty) {
            Shape::Instance { template, .. } => Some(template.clone()),
            _ => None,
        };
        Spelling { template, ..Spelling::plain(&*ty.spelling) }
    }

    pub fn nested(&mut self, ty: &'a CppType, depth: usize) -> Result<Type, Problem> {
        if depth > MAX_NESTING {
            let message = format!("more than {MAX_NESTING} containers lie inside one another");
            let help = "put some of them in a reflected struct".to_owned();
            return Err(Problem { code: Code::LimitExceeded, message, help });
        }
        let name = |this: &Self, index: usize| this.state.known[index].name.clone();
        match self.parsed.shape(ty) {
            Shape::Scalar(kind) | Shape::Character(kind) => Ok(Type::Scalar { kind: *kind }),
            Shape::Enum(kind) => match self.find(&ty.spelling) {
                Some(index) => Ok(Type::Enum { name: name(self, index) }),
                None => {
                    self.marked_but_unavailable(ty).map_or(Ok(Type::Scalar { kind: *kind }), Err)
                }
            },
            Shape::Record | Shape::Instance { .. } => match (self.reflected(ty)?, self.rule(ty)) {
                (Some(index), _) => Ok(Type::Struct { name: name(self, index) }),
                (None, Some(rule)) => self.by_rule(ty, rule, depth),
                (None, None) => {
                    self.standard(ty, depth).unwrap_or_else(|| Err(self.not_reflected(ty)))
                }
            },
            Shape::Array(element, length) => {
                Ok(Type::Array { element: self.fixed_element(element, depth)?, length: *length })
            }
            Shape::Pointer(pointee) => match self.parsed.shape(pointee) {
                Shape::Character(_) if pointee.is_const => Ok(Type::String { view: true }),
                Shape::Scalar(_)
                    if pointee.is_const && WIDE_CHARACTERS.contains(&&*pointee.spelling) =>
                {
                    Ok(Type::String { view: true })
                }
                Shape::Record | Shape::Instance { .. } => {
                    match self.object(pointee, Ownership::Borrowed)? {
                        Some(object) => Ok(object),
                        None if self.is_handle(pointee) => Ok(self.handle(ty, pointee)),
                        None if self.rule(pointee).is_none() => Err(self.not_reflected(pointee)),
                        None => {
                            Err(Problem::unsupported(ty, "hold it by value, or in a smart pointer"))
                        }
                    }
                }
                _ => Err(Problem::unsupported(
                    ty,
                    "a raw pointer must point to a reflected type or to `const char`",
                )),
            },
            Shape::Reference(_) | Shape::RvalueReference(_) => {
                Err(Problem::unsupported(ty, "use a pointer"))
            }
            Shape::Void | Shape::Function { .. } | Shape::Other => {
                Err(Problem::unsupported(ty, "use another type, or leave the member unmarked"))
            }
        }
    }

    fn element(&mut self, ty: &'a CppType, depth: usize) -> Result<Box<Type>, Problem> {
        self.require_movable(ty)?;
        self.fixed_element(ty, depth)
    }

    /// Resolves an element that its container never moves.
    fn fixed_element(&mut self, ty: &'a CppType, depth: usize) -> Result<Box<Type>, Problem> {
        let element = self.nested(ty, depth + 1);
        element.map(Box::new).map_err(|problem| problem.inside(Code::UnsupportedElement))
    }

    fn rule_name<'t>(&self, ty: &'t CppType) -> &'t str
    where
        'a: 't,
    {
        match self.parsed.shape(ty) {
            Shape::Instance { template, .. } => template,
            _ => &ty.spelling,
        }
    }

    pub fn rule(&self, ty: &CppType) -> Option<&'a TypeRule> {
        self.input.project.settings.types.get(self.rule_name(ty))
    }

    /// Returns the template argument for one slot of a rule's kind, such as a map's key or value.
    pub fn argument(
        &self,
        ty: &CppType,
        rule: &TypeRule,
        slot: usize,
    ) -> Option<&'a TemplateArgument> {
        let argument_at = |instance: &CppType, position| match self.parsed.shape(instance) {
            Shape::Instance { arguments, .. } => arguments.get(position),
            _ => None,
        };
        let Some(within) = rule.within else { return argument_at(ty, rule.argument(slot)) };
        match argument_at(ty, within)? {
            TemplateArgument::Type(holder) => argument_at(holder, rule.argument(slot)),
            _ => None,
        }
    }

    fn by_rule(
        &mut self,
        ty: &'a CppType,
        rule: &'a TypeRule,
        depth: usize,
    ) -> Result<Type, Problem> {
        let wrong_rule = || {
            let help =
                format!("correct `kind` or `arguments` in the `[[type]]` of `{}`", rule.name);
            Problem::new(
                Code::UnsupportedType,
                ty,
                "lacks the template arguments of its kind",
                help,
            )
        };
        let arguments = [0, 1].map(|slot| self.argument(ty, rule, slot));
        let [first, second] = arguments.map(|argument| match argument {
            Some(TemplateArgument::Type(ty)) => Ok(ty),
            _ => Err(wrong_rule()),
        });
        self.adaptors.extend(rule.adaptor.as_deref());
        Ok(match rule.kind {
            RuleKind::String | RuleKind::StringView => {
                if first.is_ok_and(|character| {
                    matches!(self.parsed.shape(character), Shape::Scalar(s) if s.size() > 1)
                        && !WIDE_CHARACTERS.contains(&&*character.spelling)
                }) {
                    let help = "use a string of `char`, `wchar_t`, `char16_t` or `char32_t`";
                    return Err(Problem::unsupported(ty, help));
                }
                Type::String { view: rule.kind == RuleKind::StringView }
            }
            RuleKind::Vector => Type::Vector { element: self.element(first?, depth)? },
            RuleKind::Set => Type::Set { element: self.element(first?, depth)? },
            RuleKind::Array => {
                let Some(&TemplateArgument::Integer(length @ 0..)) = arguments[1] else {
                    return Err(wrong_rule());
                };
                Type::Array { element: self.fixed_element(first?, depth)?, length: length as u64 }
            }
            RuleKind::Map => Type::Map {
                key: self.element(first?, depth)?,
                value: self.element(second?, depth)?,
            },
            RuleKind::Pair => Type::Pair {
                first: self.element(first?, depth)?,
                second: self.element(second?, depth)?,
            },
            RuleKind::Optional => {
                let held = first?;
                let element =
                    self.require_movable(held).and_then(|()| self.nested(held, depth + 1));
                Type::Optional {
                    element: element.map_err(|p| p.inside(Code::UnsupportedOptional))?.into(),
                }
            }
            RuleKind::Function => {
                let Shape::Function { result, parameters } = self.parsed.shape(first?) else {
                    return Err(wrong_rule());
                };
                let result = Some(result).filter(|result| !self.is_void(result));
                let mut value = |ty| self.nested_value(ty, depth + 1).0;
                Type::Function {
                    parameters: parameters.iter().map(&mut value).collect(),
                    result: result.map(value).map(Box::new),
                }
            }
            RuleKind::Object => match &rule.target {
                Some(target) => {
                    let name = self.object_name(target).ok_or_else(|| {
                        let help =
                            format!("reflect `{target}`, or declare it with `kind = \"foreign\"`");
                        Problem::new(
                            Code::NotReflected,
                            ty,
                            "points to a type that is not reflected",
                            help,
                        )
                    })?;
                    Type::Object { name, ownership: rule.ownership, is_const: false }
                }
                None => self.pointer(first?, rule.ownership, depth)?,
            },
            RuleKind::Handle => self.handle(ty, ty),
            RuleKind::Scalar | RuleKind::Result | RuleKind::Task => {
                self.wrapper(ty, rule, first.ok(), depth)?
            }
            RuleKind::Foreign => return Err(self.not_reflected(ty)),
        })
    }

    fn pointer(
        &mut self,
        pointee: &'a CppType,
        ownership: Ownership,
        depth: usize,
    ) -> Result<Type, Problem> {
        let is_record =
            matches!(self.parsed.shape(pointee), Shape::Record | Shape::Instance { .. });
        if is_record && let Some(object) = self.object(pointee, ownership)? {
            return Ok(object);
        }
        Ok(Type::Pointer {
            element: self.fixed_element(pointee, depth)?,
            ownership,
            is_const: pointee.is_const,
        })
    }

    fn object(
        &mut self,
        pointee: &'a CppType,
        ownership: Ownership,
    ) -> Result<Option<Type>, Problem> {
        self.reflected(pointee)?;
        let name = self.object_name(&pointee.spelling);
        Ok(name.map(|name| Type::Object { name, ownership, is_const: pointee.is_const }))
    }

    fn object_name(&self, spelling: &str) -> Option<ReflectedName> {
        let rule = self.input.project.settings.types.get(spelling);
        let foreign = rule.filter(|rule| rule.kind == RuleKind::Foreign);
        let reflected = self.find(spelling).map(|index| self.state.known[index].name.clone());
        reflected.or_else(|| foreign.map(|_| ReflectedName::new(spelling)))
    }

    /// Returns the problem if `ty` is marked in another module, but this module cannot use it.
    pub fn marked_but_unavailable(&self, ty: &CppType) -> Option<Problem> {
        let path = self.parsed.marked.get(&*ty.spelling)?;
        let owner = self.input.owner(path).filter(|&owner| owner != self.id)?;
        let (own, other) = (&self.module.name, &self.input.project.modules[owner].name);
        let (what, help) = match self.sees(owner) {
            true => (
                format!("is not reflected under the flags of `{other}`"),
                "give the two modules the same definitions".to_owned(),
            ),
            false => (
                format!("belongs to `{other}`, on which `{own}` does not depend"),
                format!("make `{own}` depend on `{other}`, or move the type"),
            ),
        };
        Some(Problem::new(Code::NotReflected, ty, &what, help))
    }

    fn not_reflected(&self, ty: &'a CppType) -> Problem {
        let name = self.rule_name(ty);
        let last = |name: &'a str| name.rsplit("::").next();
        let is_own = |rule: &&String| !rule.starts_with("std::") && !rule.starts_with("mirrorc::");
        let mut declared = self.input.project.settings.types.keys().filter(is_own);
        if let Some(rule) = declared.find(|rule| *rule != name && last(rule) == last(name)) {
            let help =
                format!("if the `[[type]]` named `{rule}` is meant for it, name it `{name}`");
            return Problem::new(Code::NotReflected, ty, "is not reflected", help);
        }
        let alias = format!("`REFLECT(AllFields) using Name = {};`", ty.spelling);
        let help = match self.parsed.shape(ty) {
            Shape::Instance { template, .. } if template.starts_with("std::") => {
                return Problem::unsupported(
                    ty,
                    format!("if `{template}` is a kind of container, declare it with `[[type]]`"),
                );
            }
            Shape::Instance { template, .. } if template.starts_with("glm::") => {
                format!(
                    "bind GLM with a `[[bind]]` table that has `header = \"mirrorc/glm.h\"`, `scope = \"glm\"` and your `module` (under CMake, in the `CONFIG` file), or write {alias}"
                )
            }
            Shape::Instance { template, .. } => format!(
                "put `REFLECT()` on the template, or write {alias}; if `{template}` is a string, container or handle, declare it with `[[type]]`"
            ),
            _ if ty.spelling.starts_with("std::") => {
                return Problem::unsupported(ty, "use another type, or leave the member unmarked");
            }
            _ if ty.spelling.contains('(') => {
                let message = "a type without a name is not reflected".to_owned();
                let help =
                    "give it a name, outside any unnamed namespace, and `REFLECT()`".to_owned();
                return Problem { code: Code::NotReflected, message, help };
            }
            _ => format!("put `REFLECT()` on it in a header of a module, or write {alias}"),
        };
        self.marked_but_unavailable(ty)
            .unwrap_or_else(|| Problem::new(Code::NotReflected, ty, "is not reflected", help))
    }
}
