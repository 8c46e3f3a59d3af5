//! Turns methods into functions, accessors and exports.

use crate::module::Checker;
use crate::properties::suggestion;
use crate::resolve::Problem;
use crate::{comparisons, lists};
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_model::parsed::{ParsedHeader, ParsedMethod, ParsedRecord, UnreadOverload};
use mirrorc_model::{
    Access, Candidate, CppSpelling, Elements, Export, Function, Overload, Parameter, Receiver,
    SpecifierKey, Type, TypeDef, TypeOrigin, Valued, keys,
};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::{Specifiers, metadata};

impl<'a> Checker<'a, '_> {
    pub fn add_functions(&mut self, index: usize, record: &'a ParsedRecord, built: &mut TypeDef) {
        let mut methods: Vec<_> =
            record.methods.iter().filter(|m| m.declared.marker.is_some()).collect();
        let listed_at = self.state.known[index].listed[1].clone();
        for (name, span) in record.key.selection.methods.iter().zip(listed_at.iter().cycle()) {
            let overloads = self.overloads(record, name).1;
            let usable =
                overloads.iter().filter(|m| m.access == Access::Public && m.uncallable.is_none());
            if usable.clone().next().is_none() {
                let message =
                    format!("`{}` has no public method `{name}` that can be called", built.cpp);
                self.report(Code::MissingMember, span, message, suggestion(name, []));
            }
            let usable = usable.filter(|&&new| !methods.iter().any(|&old| std::ptr::eq(old, new)));
            methods.extend(usable.collect::<Vec<_>>());
        }
        for method in methods {
            let declared = &method.declared;
            let name = format!("{}::{}", built.name, declared.name);
            if method.access != Access::Public
                && !record.has_body
                && built.origin != TypeOrigin::Stub
            {
                let message = format!("`{name}` is {}", method.access.keyword());
                let help = "make it public, or put `GENERATED_BODY()` in its class";
                self.report(Code::InaccessibleMember, &declared.span, message, help);
            }
            let elsewhere = listed_at.as_ref().filter(|_| declared.marker.is_none());
            // The constructors of an abstract `Scriptable` class are kept, because a script's
            // subclass calls them.
            if method.is_constructor && record.is_abstract && !built.metadata.has(keys::SCRIPTABLE)
            {
                let help = "mark the constructors of the classes that derive from it";
                self.leave_out(
                    &name,
                    "its class is abstract",
                    elsewhere.unwrap_or(&declared.span),
                    help,
                );
            } else if let Some(mut function) =
                self.function(&name, method, MarkerKind::Function, elsewhere)
            {
                self.check_hookable(record, built, method, &function);
                self.mark_stored_references(record, method.is_constructor, &mut function);
                let list = if method.is_constructor {
                    &mut built.constructors
                } else {
                    &mut built.functions
                };
                list.push(function);
            }
        }
        comparisons::prefer_declared(&mut built.functions);
        self.leave_out_ambiguous_constructors(built);
    }

    /// Leaves out constructors that a call could not tell apart. A cast can choose between two such
    /// methods, but nothing can choose a constructor.
    fn leave_out_ambiguous_constructors(&mut self, built: &mut TypeDef) {
        let all = built.constructors.clone();
        built.constructors.clear();
        for constructor in &all {
            if Overload::new(constructor, &all).needs_cast {
                let name = format!("{}::{}", built.name, constructor.name);
                let reason = "another constructor takes the same arguments, so C++ cannot call it";
                let help = "remove the default argument that makes the two alike";
                self.leave_out(&name, reason, &constructor.span, help);
            } else {
                // The constructors that are left out still take part in overload resolution.
                let mut kept = constructor.clone();
                let others = all.iter().filter(|other| !std::ptr::eq(*other, constructor));
                kept.unmarked_overloads.extend(others.map(Function::candidate));
                built.constructors.push(kept);
            }
        }
    }

    fn leave_out(&mut self, name: &str, reason: &str, span: &Span, help: &str) {
        let warning = Diagnostic::function_left_out(name, reason);
        self.state.diagnostics.push(warning.at(span.clone()).help(help));
    }

    fn candidate(&self, overload: &'a UnreadOverload) -> Candidate {
        let passed = overload.parameters.iter().map(|ty| self.passed(ty));
        let parameters = passed.map(|(bare, how)| (CppSpelling::new(&*bare.spelling), how));
        let UnreadOverload { receiver, required, .. } = *overload;
        Candidate { receiver, parameters: parameters.collect(), required }
    }

    pub fn exports(&mut self, header: &'a ParsedHeader) {
        self.current_header = Some((header, 0));
        for export in &header.exports {
            let function =
                self.function(&export.qualified, &export.method, MarkerKind::ScriptExport, None);
            self.exports.extend(function.map(|function| Export {
                module: self.module.name.clone(),
                header: self.input.relative(&header.path),
                cpp: CppSpelling::new(&export.qualified),
                function,
            }));
        }
    }

    /// Builds a function and its script forms. Problems are reported at `elsewhere` if it is given,
    /// as it is for a function in another library's header.
    fn function(
        &mut self,
        name: &str,
        method: &'a ParsedMethod,
        marker: MarkerKind,
        elsewhere: Option<&Span>,
    ) -> Option<Function> {
        let declared = &method.declared;
        let specifiers = self.specifiers(marker, declared);
        if self.is_tainted(name, &declared.taints) {
            return None;
        }
        if let Some(reason) = &method.uncallable {
            let help = format!("delete `{marker}()`, or mark a function that calls it");
            self.leave_out(name, &format!("it {reason}"), &declared.span, &help);
            return None;
        }
        if let Some(class) = self.incomplete_in(method) {
            let reason = format!("it passes `{class}` by value, which its header only declares");
            let help =
                format!("include the definition of `{class}`, reflect it, or pass it by reference");
            self.leave_out(name, &reason, elsewhere.unwrap_or(&declared.span), &help);
            return None;
        }
        if method.parameters.iter().any(|it| self.is_atomic(&it.ty)) {
            let (reason, help) = ("it takes an atomic by value", "take the number, or a reference");
            self.leave_out(name, reason, elsewhere.unwrap_or(&declared.span), help);
            return None;
        }
        let (mut function, mut problems) =
            self.declared_function(method, specifiers.as_ref(), elsewhere);
        let lists = self.find_lists(method, &mut function);
        if function.name == comparisons::THREE_WAY {
            problems.retain(|(parameter, _)| parameter.is_some());
            function.script_forms = comparisons::forms(&function, method.is_defaulted);
        } else if !lists.is_empty() && !function.metadata.has(keys::SIGNAL) {
            let is_listed = |index: usize| lists.iter().any(|it| it.replaces.contains(&index));
            problems.retain(|(parameter, _)| !parameter.is_some_and(is_listed));
            function.script_forms = vec![lists::form_with(&function, lists)];
        }
        for (index, problem) in problems {
            let (role, span) = match index.map(|index| (index, &function.parameters[index])) {
                Some((index, it)) if it.name.is_empty() => {
                    (format!("parameter {}", index + 1), &it.span)
                }
                Some((_, it)) => (format!("parameter `{}`", it.name), &it.span),
                None => ("its result".to_owned(), &function.span),
            };
            let message =
                format!("only C++ can call `{name}`, because of {role}: {}", problem.message);
            self.report(Code::NotBindable, span, message, problem.help);
        }
        if let Some(specifiers) = &specifiers {
            self.check_callbacks(specifiers, &function);
        }
        Some(function)
    }

    /// Builds a function as C++ declares it. Each problem comes with the index of its parameter, or
    /// with `None` if it is about the result.
    pub fn declared_function(
        &mut self,
        method: &'a ParsedMethod,
        specifiers: Option<&Specifiers>,
        elsewhere: Option<&Span>,
    ) -> (Function, Vec<(Option<usize>, Problem)>) {
        let declared = &method.declared;
        let mut problems = Vec::new();
        let mut parameters = Vec::new();
        for (index, parameter) in method.parameters.iter().enumerate() {
            let (value, problem) = self.value(&parameter.ty);
            let problem = problem.filter(|_| value.luau_stack().is_none());
            problems.extend(problem.map(|problem| (Some(index), problem)));
            parameters.push(Parameter {
                name: parameter.name.clone(),
                span: elsewhere.unwrap_or(&parameter.span).clone(),
                value,
                default: parameter.default.clone(),
                elements: Elements::One,
                may_be_stored: false,
            });
        }
        let mut result = None;
        if !self.is_void(&method.result) {
            let (value, problem) = self.value(&method.result);
            let problem = problem.filter(|_| value.luau_stack().is_none());
            problems.extend(problem.map(|problem| (None, problem)));
            result = Some(value);
        }
        if let Some((_, span)) = specifiers.as_ref().and_then(|it| it.get(keys::INSTANTIATE))
            && method.template_argument.is_none()
        {
            let message = format!("`{}` is not a template, so it has no instances", declared.name);
            self.report(Code::ConflictingSpecifiers, &span, message, "delete it");
        }
        let mut cpp_name = declared.name.clone();
        let mut template_argument = None;
        if let Some(argument) = &method.template_argument {
            let constant = if argument.is_const { " const" } else { "" };
            cpp_name = format!("{cpp_name}<{}{constant}>", argument.spelling);
            template_argument = Some(self.value(argument).0.ty);
        }
        let function = Function {
            name: self.function_name(method, specifiers),
            cpp_name,
            accessor: None,
            template_argument,
            span: elsewhere.unwrap_or(&declared.span).clone(),
            access: method.access,
            receiver: method.receiver,
            is_virtual: method.is_virtual,
            is_pure: method.is_pure,
            is_noexcept: method.is_noexcept,
            is_lvalue_qualified: method.is_lvalue_qualified,
            parameters,
            result,
            metadata: metadata(declared.doc.as_deref(), specifiers),
            script_forms: Vec::new(),
            stand_in: None,
            reads_shared_variable: false,
            unmarked_overloads: method
                .unread_overloads
                .iter()
                .map(|it| self.candidate(it))
                .collect(),
        };
        (function, problems)
    }

    /// Checks that `PostLoad` and `PropertyChanged` methods take the arguments that the runtime
    /// passes.
    fn check_callbacks(&mut self, specifiers: &Specifiers, function: &Function) {
        let takes_name = matches!(&function.parameters[..], [one] if matches!(one.value.ty, Type::String { .. }));
        for (key, fits, takes) in [
            (keys::POST_LOAD, false, "no parameter"),
            (keys::PROPERTY_CHANGED, takes_name, "no parameter, or one string"),
        ] {
            let fits =
                (fits || function.parameters.is_empty()) && function.receiver != Receiver::None;
            if let Some((_, span)) = specifiers.get(key).filter(|_| !fits) {
                let message =
                    format!("`{}` needs a method that is not static and takes {takes}", key.name());
                self.report(
                    Code::WrongSpecifierForm,
                    &span,
                    message,
                    "change the signature, or delete the specifier",
                );
            }
        }
    }

    /// Finds the nearest class that has methods with this name. Returns whether that is `record`,
    /// and the methods.
    fn overloads(&self, record: &'a ParsedRecord, name: &str) -> (bool, Vec<&'a ParsedMethod>) {
        let own: Vec<_> =
            record.methods.iter().filter(|method| method.declared.name == name).collect();
        if !own.is_empty() {
            return (true, own);
        }
        let bases = self.parsed.bases_of(record);
        let mut inherited = bases.map(|base| self.overloads(base, name).1);
        (false, inherited.find(|methods| !methods.is_empty()).unwrap_or_default())
    }

    /// Returns the first of `names` that the class declares, if that method can get or set a value
    /// of the type `spelling`. Otherwise it reports an error.
    pub fn accessor(
        &mut self,
        record: &'a ParsedRecord,
        key: SpecifierKey<Valued>,
        names: Vec<String>,
        spelling: &str,
        span: &Span,
    ) -> Option<String> {
        let declared = names.iter().find(|name| !self.overloads(record, name).1.is_empty());
        let name = declared.or(names.first())?.clone();
        let (own, overloads) = self.overloads(record, &name);
        if overloads.iter().any(|method| self.is_tainted(&name, &method.declared.taints)) {
            return None;
        }
        let is_value = |ty| &*self.passed(ty).0.spelling == spelling;
        let fits = |method: &&&'a ParsedMethod| {
            let takes = usize::from(key == keys::SETTER);
            let value = if takes == 1 {
                method.parameters.first().map(|p| &p.ty)
            } else {
                Some(&method.result)
            };
            let reachable = method.access == Access::Public
                || (record.has_body && (own || method.access == Access::Protected));
            // Such a method is not a setter: it returns a changed copy and leaves its object as it
            // was.
            let returns_copy = method.receiver == Receiver::Const
                && *method.result.spelling == *record.key.spelling;
            value.is_some_and(is_value)
                && !(takes == 1 && returns_copy)
                && method.parameters[takes..].iter().all(|parameter| parameter.default.is_some())
                && method.receiver != Receiver::None
                && method.uncallable.is_none()
                && reachable
        };
        if overloads.iter().any(|method| fits(&method)) {
            return Some(name);
        }
        let wanted = match key == keys::SETTER {
            true => format!("`void {name}({spelling})`"),
            false => format!("`{spelling} {name}() const`"),
        };
        let diagnostic = match overloads.first() {
            None => Diagnostic::new(
                Code::MissingMember,
                format!("`{}` has no method `{name}`", record.key.spelling),
            ),
            Some(method) => Diagnostic::new(
                Code::MissingMember,
                format!("`{name}` cannot be the `{}`", key.name()),
            )
            .note_at(method.declared.span.clone(), "it has another signature, or is out of reach"),
        };
        let help = format!(
            "declare {wanted}, by value or by reference, or name another method with `{} = \"...\"`",
            key.name()
        );
        self.state.diagnostics.push(diagnostic.at(span.clone()).help(help));
        None
    }
}
