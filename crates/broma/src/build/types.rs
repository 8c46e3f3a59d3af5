//! Resolves a written type to its type in the model, its C++ spelling and its layout.

use super::LibraryBuilder;
use super::index::DeclaredType;
use super::reasons::{NOT_COPYABLE, OmissionReason, POINTER, UNDECLARED, UNSUPPORTED};
use crate::platform;
use crate::syntax::{self, TypeSyntaxKind, split};
use mirrorc_model::{
    CppSpelling, Ownership, Passing, ReflectedName, Type, TypeDef, TypeKind, Value,
};

/// The most names that one type can have once its aliases are expanded. Without a limit, it could
/// double in size with each alias.
const MAX_EXPANDED_NAMES: usize = 128;

#[derive(Clone, Copy)]
pub struct TypeLayout {
    pub size: u64,
    pub align: u64,
    /// The Itanium ABI does not reuse the padding at the end of a POD. `None` means unknown.
    pub is_pod: Option<bool>,
    /// The stand-in can be copied and destroyed as the library would do it.
    pub is_value: bool,
    pub is_constructible: bool,
    /// It is or contains an empty class, for which layout has special rules.
    pub holds_empty: bool,
}

impl TypeLayout {
    pub fn plain(size: u64) -> Self {
        let is_pod = Some(true);
        Self {
            size,
            align: size,
            is_pod,
            is_value: true,
            is_constructible: true,
            holds_empty: false,
        }
    }
}

pub struct ResolvedType {
    /// The C++ spelling. It is valid only if `shape` is `Ok`, or the layout has `is_value`.
    pub cpp: String,
    /// A text that is equal for two spellings exactly if they name the same type of the library.
    pub key: String,
    pub shape: Result<Type, OmissionReason>,
    pub layout: Option<TypeLayout>,
    pub is_const: bool,
}

impl ResolvedType {
    pub fn new(
        cpp: String,
        shape: Result<Type, OmissionReason>,
        layout: Option<TypeLayout>,
    ) -> Self {
        Self { key: cpp.clone(), cpp, shape, layout, is_const: false }
    }

    pub fn refused(reason: &'static str, ty: &syntax::TypeSyntax) -> Self {
        let name = syntax::TypeSyntax { is_const: false, ..ty.clone() }.to_string();
        Self::new(name.clone(), Err(OmissionReason::about(reason, name)), None)
    }

    pub fn is_void(&self) -> bool {
        self.key == "void"
    }

    /// Returns its type in the model, or the reason why a value of it cannot be copied.
    pub fn copied(&self) -> Result<Type, OmissionReason> {
        match self.shape.clone()? {
            Type::Struct { name } if !self.layout.is_some_and(|layout| layout.is_value) => {
                Err(OmissionReason::about(NOT_COPYABLE, name))
            }
            shape => Ok(shape),
        }
    }
}

/// A parameter or a result.
pub struct PassedType {
    /// The value, which is `None` for `void`.
    pub value: Result<Option<Value>, OmissionReason>,
    pub key: String,
}

pub fn spelled(value: &Value) -> String {
    format!("{}{}", value.cpp, value.passing.suffix())
}

pub struct TypeResolver<'c, 'a> {
    pub builder: &'c LibraryBuilder<'a>,
    budget: usize,
}

impl LibraryBuilder<'_> {
    pub(super) fn resolve(&self, ty: &syntax::TypeSyntax, scope: &str) -> ResolvedType {
        TypeResolver { builder: self, budget: MAX_EXPANDED_NAMES }.resolve(ty, scope)
    }

    pub(super) fn passed(&self, ty: &syntax::TypeSyntax, scope: &str) -> PassedType {
        TypeResolver { builder: self, budget: MAX_EXPANDED_NAMES }.passed(ty, scope)
    }
}

impl TypeResolver<'_, '_> {
    pub fn passed(&mut self, ty: &syntax::TypeSyntax, scope: &str) -> PassedType {
        let (target, passing) = match &ty.form {
            TypeSyntaxKind::Reference(target, passing) => (&**target, *passing),
            _ => (ty, Passing::Value),
        };
        let resolved = self.resolve(target, scope);
        let is_const = resolved.is_const && passing == Passing::Reference;
        let passing = if is_const { Passing::ConstReference } else { passing };
        let key = format!("{}{}", resolved.key, passing.suffix());
        let shape = match passing {
            Passing::Value if resolved.is_void() => return PassedType { value: Ok(None), key },
            Passing::Value if resolved.key.ends_with(']') => {
                Err(OmissionReason::about(POINTER, ty))
            }
            Passing::Value | Passing::RvalueReference => resolved.copied(),
            Passing::ConstReference | Passing::Reference => resolved.shape,
        };
        let spelling = mirrorc_model::Spelling::plain(&resolved.cpp);
        let cpp = CppSpelling::new(resolved.cpp);
        PassedType {
            value: shape.map(|ty| Some(Value { ty, cpp, passing, spelling, is_move_only: false })),
            key,
        }
    }

    pub fn resolve(&mut self, ty: &syntax::TypeSyntax, scope: &str) -> ResolvedType {
        if self.budget == 0 {
            return ResolvedType::refused(UNSUPPORTED, ty);
        }
        self.budget -= 1;
        let pointer = TypeLayout::plain(platform::pointer_size(self.builder.input.platform));
        let resolved = match &ty.form {
            TypeSyntaxKind::Named(name, arguments) => self.named(ty, name, arguments, scope),
            TypeSyntaxKind::Pointer(target) => {
                ResolvedType { layout: Some(pointer), ..self.pointer(ty, target, scope) }
            }
            TypeSyntaxKind::Array(element, length) => self.array(element, *length, scope, false),
            TypeSyntaxKind::Reference(..) => {
                let layout = TypeLayout { is_pod: Some(false), is_value: false, ..pointer };
                ResolvedType { layout: Some(layout), ..ResolvedType::refused(UNSUPPORTED, ty) }
            }
            TypeSyntaxKind::Function(..) | TypeSyntaxKind::Number(_) => {
                ResolvedType::refused(UNSUPPORTED, ty)
            }
        };
        ResolvedType { is_const: resolved.is_const || ty.is_const, ..resolved }
    }

    fn named(
        &mut self,
        ty: &syntax::TypeSyntax,
        name: &str,
        arguments: &[syntax::TypeSyntax],
        scope: &str,
    ) -> ResolvedType {
        let LibraryBuilder { index, input, records, enums, .. } = self.builder;
        if let Some((kind, cpp)) = platform::scalar(input.platform, name.trim_start_matches("::")) {
            let layout = TypeLayout::plain(kind.size());
            return ResolvedType::new(cpp.to_owned(), Ok(Type::Scalar { kind }), Some(layout));
        }
        let Some(declared) = index.find(name, scope).filter(|_| arguments.is_empty()) else {
            let is_built_in = matches!(name, "void" | "wchar_t" | "long double");
            let reason =
                if is_built_in || !arguments.is_empty() { UNSUPPORTED } else { UNDECLARED };
            return self
                .own_template(ty, name, arguments, scope)
                .or_else(|| self.standard(ty, name, arguments, scope))
                .unwrap_or_else(|| ResolvedType::refused(reason, ty));
        };
        match declared {
            DeclaredType::Alias(alias) => {
                let target = self.resolve(&alias.ty, split(&alias.head.name).0);
                ResolvedType {
                    key: if alias.is_enum { alias.head.name.clone() } else { target.key },
                    ..target
                }
            }
            DeclaredType::Class(id) => {
                let name = &index.classes[id].class.head.name;
                let shape = Type::Struct { name: ReflectedName::new(name) };
                let layout = records[id].as_ref().and_then(|record| record.layout.as_ref().ok());
                ResolvedType::new(self.builder.cpp(name), Ok(shape), layout.copied())
            }
            DeclaredType::Enum(id) => {
                let Some(Some(scalar)) = enums.get(id) else {
                    return ResolvedType::refused(UNDECLARED, ty);
                };
                let name = &index.enums[id].0.head.name;
                let shape = Type::Enum { name: ReflectedName::new(name) };
                ResolvedType::new(
                    self.builder.cpp(name),
                    Ok(shape),
                    Some(TypeLayout::plain(scalar.size())),
                )
            }
            DeclaredType::Known(id) => {
                self.include(input.known[id].1);
                reflected(input.known[id].0)
            }
        }
    }

    pub fn include(&self, header: &str) {
        let mut includes = self.builder.includes.borrow_mut();
        if !includes.contains(header) {
            includes.insert(header.to_owned());
        }
    }

    fn pointer(
        &mut self,
        ty: &syntax::TypeSyntax,
        target: &syntax::TypeSyntax,
        scope: &str,
    ) -> ResolvedType {
        let target = self.resolve(target, scope);
        let is_const = target.is_const;
        let to = |cpp: &str| format!("{cpp}{}*", if is_const { " const" } else { "" });
        let object = |name| Ok(Type::Object { name, ownership: Ownership::Borrowed, is_const });
        let is_name = target.key.split("::").all(mirrorc_scan::is_identifier);
        let (cpp, shape) = match &target.shape {
            Ok(Type::Struct { name }) => (to(&target.cpp), object(name.clone())),
            Ok(_) if target.key == "char" && is_const => {
                (to("char"), Ok(Type::String { view: true }))
            }
            Ok(Type::Scalar { .. } | Type::Enum { .. }) => {
                (to(&target.cpp), Err(OmissionReason::about(POINTER, ty)))
            }
            // Scripts can store such a pointer and pass it back.
            Err(OmissionReason(reason, _))
                if is_name && (*reason == UNDECLARED || target.is_void()) =>
            {
                let name = ReflectedName::new(&target.key);
                let symbol = format!("to_{}", name.symbol());
                let cpp = format!("{}::undeclared::{symbol}", self.builder.index.namespace);
                self.builder.undeclared.borrow_mut().insert(symbol);
                (to(&cpp), object(name))
            }
            _ => (to("void"), Err(OmissionReason::about(POINTER, ty))),
        };
        ResolvedType { key: to(&target.key), ..ResolvedType::new(cpp, shape, None) }
    }
}

/// Resolves a type of a C++ header, or of another Broma module.
fn reflected(def: &TypeDef) -> ResolvedType {
    let (name, cpp) = (def.name.clone(), format!("::{}", def.cpp));
    if def.kind == TypeKind::Enum {
        return ResolvedType::new(cpp, Ok(Type::Enum { name }), Some(TypeLayout::plain(def.size)));
    }
    let layout = TypeLayout {
        size: def.size,
        align: def.align,
        is_pod: def.polymorphic.then_some(false),
        is_value: def.may_copy() && !def.never_constructed(),
        is_constructible: def.constructible,
        holds_empty: def.size == 1,
    };
    ResolvedType::new(cpp, Ok(Type::Struct { name }), (def.size > 0).then_some(layout))
}
