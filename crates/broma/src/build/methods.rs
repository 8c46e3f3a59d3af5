//! Decides how one function is called, and describes it in the model.

use super::LibraryBuilder;
use super::index::DeclaredType;
use super::reasons::{self, OmissionReason};
use super::selectors::SelectorTarget;
use super::types::{PassedType, spelled};
use super::virtuals::VtablePosition;
use crate::mangle::MangledFunctionKind;
use crate::syntax::{self, Binding, BromaFile, DeclarationHead, split};
use mirrorc_model::broma::{self, BromaCall, MemberKind, MethodRole, VirtualSignature};
use mirrorc_model::{
    CppSpelling, Export, Function, Parameter, Passing, Receiver, Type, Value, keys,
};
use rustc_hash::FxHashSet;

/// A function with its types resolved.
pub struct ResolvedFunction<'a> {
    pub written: &'a syntax::FunctionSyntax,
    pub file: &'a BromaFile,
    file_index: usize,
    pub symbols: Vec<String>,
    parameters: Vec<PassedType>,
    /// The target of each parameter that is a selector.
    targets: Vec<Option<SelectorTarget>>,
    result: Option<PassedType>,
}

impl ResolvedFunction<'_> {
    pub fn signature(&self) -> VirtualSignature {
        let keys: Vec<_> = self.parameters.iter().map(|it| it.key.as_str()).collect();
        let syntax::FunctionSyntax { head, is_const, is_variadic, .. } = self.written;
        let (more, constant) =
            (if *is_variadic { ", ..." } else { "" }, if *is_const { " const" } else { "" });
        VirtualSignature {
            call: format!("{}({}{more}){constant}", head.name, keys.join(", ")),
            result: self.result.as_ref().map(|it| it.key.clone()).unwrap_or_default(),
        }
    }

    pub fn function(&self, name: &str, is_virtual: bool) -> Result<Function, OmissionReason> {
        let syntax::FunctionSyntax { head, role, is_static, is_const, .. } = self.written;
        if self.written.is_variadic {
            return Err(OmissionReason::plain(reasons::VARIADIC));
        }
        let mut parameters = Vec::new();
        for (passed, written) in self.parameters.iter().zip(&self.written.parameters) {
            let value =
                passed.value.clone()?.ok_or(OmissionReason::about(reasons::UNSUPPORTED, "void"))?;
            let default = written
                .default
                .clone()
                .filter(|it| *role == MethodRole::Function && suits(it, &value));
            if default.is_none() {
                parameters.iter_mut().for_each(|earlier: &mut Parameter| earlier.default = None);
            }
            let span = self.file.span(&written.ty.at);
            let (name, elements) = (written.name.clone(), Default::default());
            parameters.push(Parameter {
                name,
                span,
                value,
                default,
                elements,
                may_be_stored: false,
            });
        }
        let mut metadata = head.metadata.clone();
        metadata.remove(keys::HOOKABLE);
        Ok(Function {
            name: name.to_owned(),
            cpp_name: name.to_owned(),
            span: self.file.span(&head.at),
            access: mirrorc_model::Access::Public,
            receiver: match () {
                () if *is_static || *role == MethodRole::Constructor => Receiver::None,
                () if *is_const => Receiver::Const,
                () => Receiver::Mutable,
            },
            is_virtual,
            is_pure: false,
            is_noexcept: false,
            is_lvalue_qualified: false,
            parameters,
            result: self.result.as_ref().map_or(Ok(None), |it| it.value.clone())?,
            metadata,
            script_forms: Vec::new(),
            stand_in: None,
            reads_shared_variable: false,
            accessor: None,
            template_argument: None,
            unmarked_overloads: Vec::new(),
        })
    }
}

fn suits(literal: &str, value: &Value) -> bool {
    let is_read = matches!(value.passing, Passing::Value | Passing::ConstReference);
    is_read
        && match value.ty {
            Type::Scalar { .. } => literal != "nullptr" && !literal.ends_with('"'),
            Type::String { .. } => literal.starts_with('"'),
            Type::Object { .. } | Type::Function { .. } => literal == "nullptr",
            _ => false,
        }
}

/// Returns the stand-in's declaration of `function`.
pub fn method(
    function: &Function,
    ResolvedFunction { written, symbols, file_index, targets, .. }: &ResolvedFunction,
    call: BromaCall,
    file: usize,
) -> broma::BromaMethod {
    let mut names = FxHashSet::default();
    let parameters = function.parameters.iter().enumerate().map(|(at, it)| broma::BromaParameter {
        name: match !it.name.is_empty() && names.insert(&it.name) {
            true => it.name.clone(),
            false => format!("argument_{at}"),
        },
        cpp: spelled(&it.value),
        default: it.default.clone(),
        selector_target: None,
    });
    let mut parameters: Vec<_> = parameters.collect();
    for (at, target) in targets.iter().enumerate() {
        parameters[at].selector_target = target.map(|target| match target {
            SelectorTarget::Receiver => "this".to_owned(),
            SelectorTarget::Parameter(other) => parameters[other].name.clone(),
        });
    }
    broma::BromaMethod {
        name: function.name.clone(),
        address: None,
        symbols: symbols.clone(),
        call,
        this_offset: 0,
        file,
        role: written.role,
        receiver: function.receiver,
        result: function.result.as_ref().map_or("void".to_owned(), spelled),
        parameters,
        body: written.body.clone(),
        body_place: (*file_index, written.body_line),
        is_hookable: false,
    }
}

/// The declarations of one scope. C++ must be able to tell them apart.
#[derive(Default)]
pub struct Overloads(FxHashSet<(String, Vec<String>, bool)>);

impl Overloads {
    pub fn add(&mut self, method: &broma::BromaMethod) -> Result<(), OmissionReason> {
        let types: Vec<_> = method.parameters.iter().map(|it| it.cpp.clone()).collect();
        let key = |is_const| (method.name.clone(), types.clone(), is_const);
        let is_free = match method.receiver {
            Receiver::None => self.0.insert(key(false)) && self.0.insert(key(true)),
            receiver => self.0.insert(key(receiver == Receiver::Const)),
        };
        if is_free { Ok(()) } else { Err(OmissionReason::plain(reasons::CLASH)) }
    }
}

pub fn is_operator(name: &str) -> bool {
    !mirrorc_scan::is_identifier(name)
}

impl<'a> LibraryBuilder<'a> {
    pub(super) fn typed(
        &self,
        written: &'a syntax::FunctionSyntax,
        file: usize,
        scope: &str,
    ) -> ResolvedFunction<'a> {
        let is_plain =
            written.role == MethodRole::Function && !written.is_const && written.body.is_none();
        let parameters = written.parameters.iter().enumerate().map(|(at, it)| {
            match self.selector_parameter(written, at, scope).filter(|_| is_plain) {
                Some((callback, target)) => (callback, Some(target)),
                None => (self.passed(&it.ty, scope), None),
            }
        });
        let (parameters, targets) = parameters.unzip();
        ResolvedFunction {
            written,
            file: self.index.files[file],
            file_index: file,
            symbols: Vec::new(),
            parameters,
            targets,
            result: written.result.as_ref().map(|ty| self.passed(ty, scope)),
        }
    }

    /// Decides how to call a function. `place` is its position if it is virtual.
    pub(super) fn call(
        &self,
        typed: &ResolvedFunction,
        place: Option<&VtablePosition>,
    ) -> Result<BromaCall, OmissionReason> {
        let (platform, written) = (self.input.platform, typed.written);
        let binding = written.bindings.on(platform);
        let is_located = matches!(binding, Some(Binding::Number(_))) || !typed.symbols.is_empty();
        match (place, binding) {
            (Some(&VtablePosition { slot: Some(slot), offset: Some(_), .. }), _) => {
                Ok(BromaCall::Slot { slot })
            }
            (Some(VtablePosition { offset: None, .. }), _) if is_located => {
                Err(OmissionReason::plain(reasons::THIS))
            }
            (Some(_), _) if is_located => Ok(BromaCall::RealClass { signature: typed.signature() }),
            (None, _) if is_located => Ok(BromaCall::Direct),
            (None, _) if written.body.is_some() => Ok(BromaCall::Body),
            (None, Some(Binding::Inline)) if self.input.inline_definitions => Ok(BromaCall::Host),
            (_, None) if written.head.linked.has(platform) => Err(typed
                .function("", false)
                .err()
                .unwrap_or(OmissionReason::plain(reasons::LINKED))),
            (Some(_), _) => Err(OmissionReason::plain(reasons::NO_SLOT)),
            (None, Some(_)) => Err(OmissionReason::plain(reasons::INLINE)),
            (None, None) => Err(OmissionReason::plain(reasons::NO_ADDRESS)),
        }
    }

    pub(super) fn add_functions(&mut self) {
        let (platform, mut overloads) = (self.input.platform, Overloads::default());
        for (qualified, written, file) in &self.index.functions {
            let (scope, name) = split(qualified);
            let symbols = self.symbols(written, scope, MangledFunctionKind::Free);
            let typed = ResolvedFunction { symbols, ..self.typed(written, *file, scope) };
            let table = if scope.is_empty() { self.input.module } else { scope };
            // The function's Luau table may belong to a class, whose static function has the same
            // name.
            let is_taken = match self.index.find(table, "") {
                Some(DeclaredType::Class(id)) => self.index.classes[id]
                    .methods
                    .iter()
                    .any(|it| it.0.is_static && it.0.head.name == name),
                _ => false,
            };
            let mut bind = || {
                match () {
                    () if !written.head.platforms.has(platform) => {
                        Err(OmissionReason::plain(reasons::MISSING))
                    }
                    () if is_operator(name) => Err(OmissionReason::plain(reasons::OPERATOR)),
                    () if is_taken || self.index.find(qualified, "").is_some() => {
                        Err(OmissionReason::plain(reasons::CLASH))
                    }
                    () => Ok(()),
                }?;
                let call = self.call(&typed, None)?;
                let function = typed.function(name, false)?;
                let (name, address) =
                    (self.index.path(qualified), written.bindings.number(platform));
                let method =
                    broma::BromaMethod { name, address, ..method(&function, &typed, call, *file) };
                overloads.add(&method).map(|()| (function, method))
            };
            match bind() {
                Ok((mut function, method)) => {
                    if !function.metadata.has(keys::CLASS) {
                        function.metadata.set(keys::CLASS, table);
                    }
                    self.built.library.functions.push(method);
                    self.built.exports.push(Export {
                        module: self.input.module.to_owned(),
                        header: self.part(*file, qualified),
                        cpp: CppSpelling::new(self.cpp(qualified)),
                        function,
                    });
                }
                Err(why) => {
                    let is_listed_in_class = *qualified != written.head.name;
                    let kind =
                        if is_listed_in_class { MemberKind::Method } else { MemberKind::Function };
                    let head = DeclarationHead { name: name.to_owned(), ..written.head.clone() };
                    self.leave_out(kind, table, (typed.file, &head), why);
                }
            }
        }
    }
}
