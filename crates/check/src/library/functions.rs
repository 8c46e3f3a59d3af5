//! Turns the functions of a library into methods and exports.

use super::forms::FunctionToBind;
use super::operators::{name_conversion, operator_sign};
use super::{EXCLUDED, LibraryInProgress, TAINTED, TEMPLATE, guesses};
use crate::comparisons;
use crate::module::Checker;
use mirrorc_model::library::LeftOutKind;
use mirrorc_model::parsed::{CppType, LibraryType, ParsedMethod, ParsedRecord};
use mirrorc_model::{
    CppSpelling, Export, Function, Overload, Receiver, Type, TypeDef, keys, parsed::ParsedHeader,
};
use mirrorc_project::BindKey;
use rustc_hash::FxHashMap;

/// The explanation of why a declaration is left out.
pub type Reason = String;

pub fn undescribed(ty: &CppType) -> Reason {
    format!("reflection cannot describe `{}`", ty.spelling)
}

impl<'a> Checker<'a, '_> {
    pub(super) fn add_library_methods(
        &mut self,
        library: &LibraryInProgress<'a>,
        ty: &'a LibraryType,
        record: &'a ParsedRecord,
        built: &mut TypeDef,
    ) {
        for (name, method) in LibraryInProgress::methods_of(ty) {
            // Only a derived class can call the constructor of an abstract one.
            if method.is_constructor && record.is_abstract {
                continue;
            }
            let namesakes =
                record.methods.iter().filter(|it| it.declared.name == method.declared.name);
            let call = FunctionToBind {
                library,
                name: &name,
                method,
                class: Some(record),
                has_macro: false,
            };
            let Some(mut function) = self.library_function(&call, namesakes) else { continue };
            self.mark_stored_references(record, method.is_constructor, &mut function);
            match method.is_constructor {
                true => built.constructors.push(function),
                false => built.functions.push(function),
            }
        }
        comparisons::prefer_declared(&mut built.functions);
    }

    /// Exports the library's free functions, if `header` is the virtual header of a `[[bind]]`.
    pub fn library_exports(&mut self, header: &'a ParsedHeader) {
        let Some(library) = self.library_at(&header.path) else { return };
        for name in &library.parsed.function_templates {
            library.leave_out(LeftOutKind::Function, name, TEMPLATE);
        }
        let mut namesakes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for function in &library.parsed.functions {
            namesakes.entry(&function.name.qualified).or_default().push(&function.method);
        }

        for parsed in &library.parsed.functions {
            let (name, method) = (&parsed.name, &parsed.method);
            if !library.rules.includes(name) {
                library.leave_out(LeftOutKind::Function, name, EXCLUDED);
                continue;
            }
            let call = FunctionToBind {
                library: &library,
                name,
                method,
                class: None,
                has_macro: parsed.has_macro,
            };
            let namesakes = namesakes[&name.qualified].iter().copied();
            let Some(mut function) = self.library_function(&call, namesakes) else { continue };

            let class = self.operand_class(&function).unwrap_or(library.bind.scope.clone());
            let place = |function: &mut Function| function.metadata.set(keys::CLASS, &class);
            function.script_forms.iter_mut().for_each(place);
            place(&mut function);
            self.exports.push(Export {
                module: self.module.name.clone(),
                header: self.input.relative(&header.path),
                cpp: CppSpelling::new(&name.qualified),
                function,
            });
        }
        self.export_constants(&library);
    }

    /// C# wants an operator in the class of one of its operands.
    fn operand_class(&self, function: &Function) -> Option<String> {
        operator_sign(&function.name)?;
        function.parameters.iter().find_map(|parameter| match &parameter.value.ty {
            Type::Struct { name } => Some(name.as_str().replace("::", ".")),
            _ => None,
        })
    }

    /// Binds one function, or records why it is left out. `namesakes` are all the overloads in its
    /// scope, including itself.
    fn library_function(
        &mut self,
        call: &FunctionToBind<'_, 'a>,
        namesakes: impl Iterator<Item = &'a ParsedMethod>,
    ) -> Option<Function> {
        let bound = self.why_uncallable(call).map_or(Ok(()), Err).and_then(|()| {
            let (mut function, _) = self.declared_function(call.method, None, None);
            if self.converts_to_value(call.method) {
                name_conversion(call.method, &mut function);
            } else if !call.method.is_constructor {
                function.name = call.library.rules.own_name(call.name);
            }
            for other in namesakes.filter(|other| !std::ptr::eq(*other, call.method)) {
                function
                    .unmarked_overloads
                    .push(self.declared_function(other, None, None).0.candidate());
            }
            // A macro has the function's name. Adding an identical overload forces the call to go
            // through a cast, where the macro does not expand.
            if call.has_macro {
                function.unmarked_overloads.push(function.candidate());
            }
            if call.method.is_constructor && Overload::new(&function, []).needs_cast {
                return Err("another constructor takes the same arguments".to_owned());
            }
            self.add_forms(call, &mut function).map(|()| function)
        });
        bound.map_err(|it| call.library.leave_out(LeftOutKind::Function, call.name, it)).ok()
    }

    fn why_uncallable(&self, call: &FunctionToBind<'_, 'a>) -> Option<Reason> {
        let FunctionToBind { library, name, method, .. } = *call;
        let own = name.split().1;
        let sign = operator_sign(own).filter(|_| !self.converts_to_value(method));
        let mut freeing = library.rules.with_key(BindKey::FreeWith);
        Some(match (method.uncallable.as_deref(), sign) {
            _ if library.rules.excludes_function(name, method) => EXCLUDED.to_owned(),
            _ if !method.declared.taints.is_empty() => TAINTED.to_owned(),
            (Some(reason), _) if reason != ParsedMethod::VARIADIC => format!("it {reason}"),
            (_, Some(sign)) if sign.starts_with([' ', '"']) || ["->", "&", ","].contains(&sign) => {
                "scripts have no such operator".to_owned()
            }
            _ if self.is_subscript(call) && self.subscript_length(call).is_none() => {
                "nothing would check its index".to_owned()
            }
            _ if freeing.any(|rule| rule.value == name.qualified) => {
                "scripts get a copy of what it frees, so it is called for them".to_owned()
            }
            _ if method.receiver != Receiver::None
                && method.parameters.is_empty()
                && guesses::frees_itself(own)
                && library.rules.of_parameter(BindKey::Borrowed, name, "this").is_none() =>
            {
                "it may destroy its own object".to_owned()
            }
            _ => {
                let class = self.incomplete_in(method)?;
                format!("it passes `{class}` by value, which its header only declares")
            }
        })
    }
}
