//! Reads functions, enums, and the data that all declarations have in common.

use super::AstReader;
use super::shapes::scalar;
use super::structure::pattern;
use super::tokens::MarkerBinder;
use crate::clang::{ClangType, Cursor};
use camino::Utf8PathBuf;
use clang_sys::*;
use mirrorc_model::Receiver;
use mirrorc_model::parsed::{
    ArraySyntax, DeclarationInfo, Definitions, ParsedEnum, ParsedMethod, ParsedParameter,
    UnreadOverload,
};
use mirrorc_scan::MarkerKind;
use rustc_hash::FxHashSet;

impl<'u> AstReader<'u> {
    /// Returns the index of a declaration's marker in its file, if it has one of this kind.
    pub(super) fn claim(
        &self,
        binder: &mut MarkerBinder,
        cursor: Cursor<'u>,
        kind: MarkerKind,
    ) -> Option<usize> {
        let location = cursor.location()?;
        let file = Some(self.files.get(location.file)).filter(|file| file.is_marked())?;
        let source = self.files.source(&file);
        let index = binder.claim(&source, cursor.extent()?.start, location.offset)?;
        (source.markers[index].kind == kind).then_some(index)
    }

    pub(super) fn declared(
        &self,
        cursor: Cursor<'u>,
        marker: Option<usize>,
    ) -> Option<DeclarationInfo> {
        let (source, _) = self.files.source_of(cursor)?;
        let name = self.name_in_source(cursor);
        Some(DeclarationInfo {
            name_after_macro: Some(cursor.name())
                .filter(|compiled| *compiled != name && cursor.kind() != CXCursor_Constructor),
            name,
            span: self.files.span(cursor.location()?),
            marker: marker.map(|index| source.marked(index)),
            doc: source.doc(marker, &cursor.extent()?),
            taints: Vec::new(),
        })
    }

    /// Returns a name as the source spells it. Hundreds of macros in `windows.h` append an `A` or a
    /// `W` to a name such as `PlaySound`. In generated code the same macro appends it again.
    pub(super) fn name_in_source(&self, cursor: Cursor<'u>) -> String {
        // In a template, libclang spells a constructor with the template's parameters.
        if let Some(class) = cursor.parent().filter(|_| cursor.kind() == CXCursor_Constructor) {
            return class.name();
        }
        let name = cursor.name();
        let is_written = |short: &&str| {
            self.files.source_of(cursor).is_some_and(|(source, offset)| {
                let written = source.code(offset..offset + 1).next();
                written.is_some_and(|it| it.text(source.text) == short.as_bytes())
                    && !source.undefines(short)
            })
        };
        name.strip_suffix(['A', 'W']).filter(is_written).unwrap_or(&name).to_owned()
    }

    /// Reads the methods that are in `names`, and also the marked ones if `marked` is set.
    pub(super) fn read_methods(
        &mut self,
        record: Cursor<'u>,
        marked: bool,
        names: &[String],
        deferred: Option<usize>,
    ) -> Vec<ParsedMethod> {
        if !marked && names.is_empty() {
            return Vec::new();
        }
        let text = pattern(record);
        let mut binder = MarkerBinder::default();
        let (mut methods, mut unread) = (Vec::new(), Vec::new());
        for written in text.children().into_iter().filter(|member| member.is_method()) {
            let marker = self.claim(&mut binder, written, MarkerKind::Function).filter(|_| marked);
            if marker.is_none()
                && (names.is_empty() || !names.contains(&self.name_in_source(written)))
            {
                unread.push(written);
                continue;
            }
            let method = self.method_of(deferred.filter(|_| text != record), written, marker);
            methods.extend(method.map(|method| (written.name(), method)));
        }
        if !methods.is_empty() {
            unread.into_iter().for_each(|other| self.note_overload(other, &mut methods));
        }
        methods.into_iter().map(|(_, method)| method).collect()
    }

    /// Reads one method. If `written` is in a class template, `instance` is the index of the
    /// deferred instance of that template.
    pub(super) fn method_of(
        &mut self,
        instance: Option<usize>,
        written: Cursor<'u>,
        marker: Option<usize>,
    ) -> Option<ParsedMethod> {
        let real = instance.map_or(Some(written), |deferred| self.probed_method(deferred, written));
        let mut method = self.method(real.unwrap_or(written), written, marker)?;
        if real.is_none() {
            method.uncallable =
                Some("is a conversion in a template, or has constraints that this instance does not meet".into());
        }
        Some(method)
    }

    /// Records `other` as an overload of each of `methods` that has its name.
    fn note_overload(&mut self, other: Cursor<'u>, methods: &mut [(String, ParsedMethod)]) {
        let name = other.name();
        for (_, method) in methods.iter_mut().filter(|(own, _)| *own == name) {
            let types = other.ty().canonical().parameters();
            method.unread_overloads.push(UnreadOverload {
                receiver: receiver(other),
                parameters: types.map(|ty| self.shapes.describe(ty)).collect(),
                required: other
                    .parameters()
                    .take_while(|it| self.default_argument(*it).is_none())
                    .count(),
            });
        }
    }

    /// Reads a function. If `real` is an instance, `written` is its declaration in the template.
    /// Otherwise the two are the same.
    pub(super) fn method(
        &mut self,
        real: Cursor<'u>,
        written: Cursor<'u>,
        marker: Option<usize>,
    ) -> Option<ParsedMethod> {
        let mut declared = self.declared(written, marker)?;
        declared.taints = self.taints(real);
        let is_constructor = real.kind() == CXCursor_Constructor;
        let (source, _) = self.files.source_of(written)?;
        let as_written: Vec<_> = written.parameters().collect();
        let latest = self.redeclared.get(&written.first_declaration()).unwrap_or(&written);
        let as_last_written: Vec<_> = latest.parameters().collect();
        // The function's type has each parameter as it is passed, so an array is a pointer there.
        let signature = real.ty().canonical();
        let mut parameters = Vec::new();
        for (index, (parameter, ty)) in real.parameters().zip(signature.parameters()).enumerate() {
            let extent = as_written.get(index).and_then(|parameter| parameter.extent());
            self.used.push(ty);
            parameters.push(ParsedParameter {
                name: parameter.name(),
                span: source.span(extent.unwrap_or(declared.span.range())),
                ty: self.shapes.describe(ty),
                default: as_last_written.get(index).and_then(|it| self.default_argument(*it)),
                array: array_syntax(parameter.ty()),
            });
        }
        let head = written.extent()?.start..declared.span.start;
        let says = |word: &[u8], range| source.code(range).any(|t| t.text(source.text) == word);
        let first = as_written.first().and_then(|parameter| parameter.extent());
        let result = signature.result();
        let uncallable = [
            (real.is_deleted(), "is deleted"),
            (real.is_variadic(), ParsedMethod::VARIADIC),
            (signature.is_rvalue_qualified(), "can only be called on an rvalue"),
            (says(b"consteval", head), "is `consteval`"),
            (
                first.is_some_and(|first| says(b"this", declared.span.end..first.start + 1)),
                "has an explicit object parameter",
            ),
            (result.kind() == CXType_Auto, "has a return type that is not deduced yet"),
        ];
        self.used.push(result);
        Some(ParsedMethod {
            access: real.access(),
            is_constructor,
            receiver: receiver(real),
            template_argument: None,
            unread_overloads: Vec::new(),
            is_virtual: real.is_virtual(),
            is_pure: real.is_pure(),
            is_noexcept: real.is_noexcept(),
            is_lvalue_qualified: signature.is_lvalue_qualified(),
            is_inline: real.is_inline(),
            is_defaulted: real.is_defaulted(),
            parameters,
            result: self.shapes.describe(result),
            definitions: self.definitions(signature.parameters().chain([result]).collect()),
            uncallable: uncallable
                .iter()
                .find(|(holds, _)| *holds)
                .map(|(_, why)| (*why).to_owned()),
            declared,
        })
    }

    fn default_argument(&self, parameter: Cursor<'u>) -> Option<String> {
        let (source, _) = self.files.source_of(parameter)?;
        let extent = parameter.extent()?;
        source.default_argument(extent.clone()).or_else(|| {
            // libclang shows a default argument from an earlier declaration as a child that is
            // located there.
            let inherited = parameter.children().pop().filter(|child| child.is_expression())?;
            let (earlier, _) = self.files.source_of(inherited)?;
            let range = inherited.extent()?;
            let is_elsewhere = earlier.path != source.path || range.end <= extent.start;
            is_elsewhere.then(|| earlier.one_line(range))
        })
    }

    pub(super) fn definitions(&self, mut pending: Vec<ClangType<'u>>) -> Definitions {
        let mut seen = FxHashSet::default();
        let mut definitions = Vec::new();
        while let Some(ty) = pending.pop().map(ClangType::canonical) {
            if let Some(class) =
                ty.declaration().filter(|it| it.is_record() && seen.insert(ty.identity()))
            {
                pending.extend(ty.template_arguments().flatten());
                // Whether an instance is complete depends on later sections, so its template is
                // used instead.
                let primary = class.primary_template().unwrap_or(class);
                // Many templates, such as `std::function`, define only their specialisations.
                let declared =
                    || self.file_of(primary.first_declaration()).filter(|_| primary != class);
                let file = self.defining_file(primary).or_else(declared);
                definitions.push((class.qualified_name(), file));
            }
        }
        definitions
    }

    pub(super) fn defining_file(&self, declaration: Cursor<'u>) -> Option<Utf8PathBuf> {
        self.file_of(declaration.definition()?)
    }

    /// Returns the file of a declaration, unless that file is first entered in a later section.
    fn file_of(&self, declaration: Cursor<'u>) -> Option<Utf8PathBuf> {
        let path = &self.files.get(declaration.location()?.file).path;
        (self.files.section(path) <= self.taint_analysis.section()).then(|| path.clone())
    }

    pub(super) fn read_enum(&mut self, ty: ClangType<'u>) -> Option<ParsedEnum> {
        let definition =
            ty.declaration().filter(|d| d.kind() == CXCursor_EnumDecl && d.is_definition())?;
        self.defining_file(definition)?;
        let underlying = scalar(definition.enum_integer())?;
        let mut binder = MarkerBinder::default();
        let constants = definition.children().into_iter();
        let enumerators =
            constants.filter(|c| c.kind() == CXCursor_EnumConstantDecl).map(|constant| {
                let marker = self.claim(&mut binder, constant, MarkerKind::Property);
                let value = constant.enumerator_value(underlying.is_signed_integer());
                Some((self.declared(constant, marker)?, value))
            });
        let enumerators = enumerators.collect::<Option<_>>()?;
        let spelling = self.shapes.describe(ty).spelling.to_string();
        Some(ParsedEnum { spelling, underlying, align: ty.layout()?.1, enumerators })
    }
}

fn receiver(function: Cursor) -> Receiver {
    let is_constructor = function.kind() == CXCursor_Constructor;
    match function.is_method() && !function.is_static() && !is_constructor {
        true if function.is_const() => Receiver::Const,
        true => Receiver::Mutable,
        false => Receiver::None,
    }
}

/// Returns how a parameter is declared. libclang reports its type before an array decays to a
/// pointer.
fn array_syntax(written: ClangType) -> ArraySyntax {
    let ty = written.canonical();
    match ty.array() {
        _ if written.spelling().ends_with("va_list") => ArraySyntax::VaList,
        Some((_, length)) => ArraySyntax::Bounded(length),
        None if ty.kind() == CXType_IncompleteArray => ArraySyntax::Unbounded,
        None => ArraySyntax::None,
    }
}
