use super::{
    ClangFile, ClangType, FileLocation, TranslationUnit, call, string, translation_unit::offsets,
};
use clang_sys::*;
use mirrorc_model::Access;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::Range;

/// A node of libclang's AST.
#[derive(Clone, Copy)]
pub struct Cursor<'u>(CXCursor, PhantomData<&'u TranslationUnit>);

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        call!(clang_equalCursors(self.0, other.0)) != 0
    }
}

impl Eq for Cursor<'_> {}

impl Hash for Cursor<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.data[0].hash(state);
    }
}

macro_rules! tests {
    ($($name:ident => $function:ident,)*) => {
        $(pub fn $name(self) -> bool {
            call!($function(self.0)) != 0
        })*
    };
}

type Visitor<'v, 'u> = &'v mut dyn FnMut(Cursor<'u>) -> bool;

impl<'u> Cursor<'u> {
    pub(super) fn new(raw: CXCursor) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn valid(raw: CXCursor) -> Option<Self> {
        (call!(clang_isInvalid(raw.kind)) == 0).then_some(Self::new(raw))
    }

    pub fn kind(self) -> CXCursorKind {
        self.0.kind
    }

    pub fn name(self) -> String {
        string(call!(clang_getCursorSpelling(self.0)))
    }

    tests! {
        is_definition => clang_isCursorDefinition,
        is_invalid => clang_isInvalidDeclaration,
        has_attributes => clang_Cursor_hasAttrs,
        is_unnamed => clang_Cursor_isAnonymous,
        is_inline_namespace => clang_Cursor_isInlineNamespace,
        is_virtual_base => clang_isVirtualBase,
        is_abstract => clang_CXXRecord_isAbstract,
        is_const => clang_CXXMethod_isConst,
        is_static => clang_CXXMethod_isStatic,
        is_virtual => clang_CXXMethod_isVirtual,
        is_pure => clang_CXXMethod_isPureVirtual,
        is_defaulted => clang_CXXMethod_isDefaulted,
        is_deleted => clang_CXXMethod_isDeleted,
        is_inline => clang_Cursor_isFunctionInlined,
        is_default_constructor => clang_CXXConstructor_isDefaultConstructor,
        is_variadic => clang_Cursor_isVariadic,
        is_copy_constructor => clang_CXXConstructor_isCopyConstructor,
        is_move_constructor => clang_CXXConstructor_isMoveConstructor,
        is_copy_assignment => clang_CXXMethod_isCopyAssignmentOperator,
        is_move_assignment => clang_CXXMethod_isMoveAssignmentOperator,
    }

    pub fn is_declaration(self) -> bool {
        call!(clang_isDeclaration(self.kind())) != 0
    }

    pub fn is_thread_local(self) -> bool {
        call!(clang_getCursorTLSKind(self.0)) != CXTLS_None
    }

    pub fn is_expression(self) -> bool {
        call!(clang_isExpression(self.kind())) != 0
    }

    pub fn is_record(self) -> bool {
        [CXCursor_StructDecl, CXCursor_ClassDecl, CXCursor_UnionDecl].contains(&self.kind())
    }

    /// Returns whether this is an anonymous union or struct. Clang does not treat one that contains
    /// an error as a member, so that case is tested separately.
    pub fn is_anonymous_member(self) -> bool {
        call!(clang_Cursor_isAnonymousRecordDecl(self.0)) != 0
            || (self.is_record() && self.is_invalid() && self.is_unnamed())
    }

    pub fn is_class_template(self) -> bool {
        [CXCursor_ClassTemplate, CXCursor_ClassTemplatePartialSpecialization].contains(&self.kind())
    }

    /// Returns whether this is declared with `class`, and not `struct` or `union`.
    pub fn has_class_keyword(self) -> bool {
        [self.kind(), call!(clang_getTemplateCursorKind(self.0))].contains(&CXCursor_ClassDecl)
    }

    pub fn is_class_like(self) -> bool {
        self.is_record() || self.is_class_template()
    }

    pub fn is_alias(self) -> bool {
        [CXCursor_TypedefDecl, CXCursor_TypeAliasDecl].contains(&self.kind())
    }

    /// Returns whether this is a namespace or an `extern "C"` block.
    pub fn is_namespace_like(self) -> bool {
        [CXCursor_Namespace, CXCursor_LinkageSpec].contains(&self.kind())
    }

    pub fn is_method(self) -> bool {
        [CXCursor_CXXMethod, CXCursor_Constructor, CXCursor_ConversionFunction]
            .contains(&self.kind())
    }

    pub fn is_function_like(self) -> bool {
        self.is_method()
            || [CXCursor_FunctionDecl, CXCursor_FunctionTemplate, CXCursor_Destructor]
                .contains(&self.kind())
    }

    /// Returns the location of the declaration's name, if it has one.
    pub fn location(self) -> Option<FileLocation<'u>> {
        FileLocation::new(call!(clang_getCursorLocation(self.0)))
    }

    /// Returns the byte range of the declaration. Clang 22 has none for a field whose braced
    /// initialiser has an error, so the start of the name is used then.
    pub fn extent(self) -> Option<Range<usize>> {
        let name = || self.location().map(|location| location.offset..location.offset + 1);
        offsets(call!(clang_getCursorExtent(self.0))).or_else(name)
    }

    /// Calls `visit` on each child, and recurses into the children for which it returns true.
    pub fn visit(self, mut visit: impl FnMut(Self) -> bool) {
        extern "C" fn each(
            cursor: CXCursor,
            _: CXCursor,
            data: CXClientData,
        ) -> CXChildVisitResult {
            // SAFETY: `data` is the visitor below, which nothing else uses meanwhile.
            let visit = unsafe { &mut *data.cast::<Visitor>() };
            if visit(Cursor::new(cursor)) { CXChildVisit_Recurse } else { CXChildVisit_Continue }
        }
        let mut visitor: Visitor = &mut visit;
        call!(clang_visitChildren(self.0, each, (&raw mut visitor).cast()));
    }

    /// Returns the direct children. libclang shows none for an instance of a template.
    pub fn children(self) -> Vec<Self> {
        let mut children = Vec::new();
        self.visit(|child| {
            children.push(child);
            false
        });
        children
    }

    pub fn parent(self) -> Option<Self> {
        Self::valid(call!(clang_getCursorSemanticParent(self.0))).filter(|p| p.is_declaration())
    }

    /// Returns the namespaces and classes around this declaration, innermost first.
    pub fn enclosing_scopes(self) -> impl Iterator<Item = Self> {
        self.with_enclosing_scopes().skip(1)
    }

    /// Returns this declaration, and then its [`Self::enclosing_scopes`].
    pub fn with_enclosing_scopes(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |scope| scope.parent())
    }

    /// Returns whether this declaration and all the classes around it are public.
    pub fn is_publicly_accessible(self) -> bool {
        self.with_enclosing_scopes().all(|scope| scope.access() == Access::Public)
    }

    pub fn lexical_parent(self) -> Option<Self> {
        Self::valid(call!(clang_getCursorLexicalParent(self.0))).filter(|p| p.is_declaration())
    }

    pub fn definition(self) -> Option<Self> {
        Self::valid(call!(clang_getCursorDefinition(self.0)))
    }

    pub fn first_declaration(self) -> Self {
        Self::new(call!(clang_getCanonicalCursor(self.0)))
    }

    /// Returns the file that an `#include` resolved to, if it was found.
    pub fn included_file(self) -> Option<ClangFile<'u>> {
        ClangFile::new(call!(clang_getIncludedFile(self.0)))
    }

    pub fn referenced(self) -> Option<Self> {
        Self::valid(call!(clang_getCursorReferenced(self.0)))
    }

    /// Returns the template, or the member of one, that this instantiates or specialises.
    pub fn template(self) -> Option<Self> {
        Self::valid(call!(clang_getSpecializedCursorTemplate(self.0)))
    }

    /// Returns the parameters of a class template or a partial specialisation.
    pub fn template_parameters(self) -> Vec<Self> {
        let kinds = CXCursor_TemplateTypeParameter..=CXCursor_TemplateTemplateParameter;
        self.children().into_iter().take_while(|child| kinds.contains(&child.kind())).collect()
    }

    /// Returns the declarations that a reference to an overloaded name refers to.
    pub fn overloads(self) -> impl Iterator<Item = Self> {
        let count = call!(clang_getNumOverloadedDecls(self.0));
        (0..count).map(move |index| Self::new(call!(clang_getOverloadedDecl(self.0, index))))
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> {
        let count = call!(clang_Cursor_getNumArguments(self.0)).max(0) as u32;
        (0..count).map(move |index| Self::new(call!(clang_Cursor_getArgument(self.0, index))))
    }

    pub fn ty(self) -> ClangType<'u> {
        ClangType::new(call!(clang_getCursorType(self.0)))
    }

    pub fn aliased(self) -> ClangType<'u> {
        ClangType::new(call!(clang_getTypedefDeclUnderlyingType(self.0)))
    }

    pub fn enum_integer(self) -> ClangType<'u> {
        ClangType::new(call!(clang_getEnumDeclIntegerType(self.0)))
    }

    pub fn enumerator_value(self, signed: bool) -> i128 {
        match signed {
            true => call!(clang_getEnumConstantDeclValue(self.0)).into(),
            false => call!(clang_getEnumConstantDeclUnsignedValue(self.0)).into(),
        }
    }

    /// Returns the primary template of a class template, an instance or a partial specialisation.
    pub fn primary_template(self) -> Option<Self> {
        let mut templates = std::iter::successors(Some(self), |it| it.template());
        templates.find(|it| it.kind() == CXCursor_ClassTemplate)
    }

    /// Returns the value of a template argument, if it is an integer.
    pub fn integer_argument(self, index: usize, signed: bool) -> Option<i128> {
        let kind = call!(clang_Cursor_getTemplateArgumentKind(self.0, index as _));
        (kind == CXTemplateArgumentKind_Integral).then(|| match signed {
            true => call!(clang_Cursor_getTemplateArgumentValue(self.0, index as _)).into(),
            false => {
                call!(clang_Cursor_getTemplateArgumentUnsignedValue(self.0, index as _)).into()
            }
        })
    }

    /// Returns the access level, which is public for a declaration that is not a member.
    pub fn access(self) -> Access {
        match call!(clang_getCXXAccessSpecifier(self.0)) {
            CX_CXXProtected => Access::Protected,
            CX_CXXPrivate => Access::Private,
            _ => Access::Public,
        }
    }

    /// Returns a field's offset from the start of the record that directly contains it.
    pub fn bit_offset(self) -> Option<u64> {
        call!(clang_Cursor_getOffsetOfField(self.0)).try_into().ok()
    }

    pub fn bit_width(self) -> Option<u32> {
        call!(clang_getFieldDeclBitWidth(self.0)).try_into().ok()
    }

    pub fn is_final(self) -> bool {
        self.children().iter().any(|child| child.kind() == CXCursor_CXXFinalAttr)
    }

    /// Returns whether a function has a plain `noexcept`. libclang does not evaluate
    /// `noexcept(...)`, so that counts as throwing.
    pub fn is_noexcept(self) -> bool {
        let kind = call!(clang_getCursorExceptionSpecificationType(self.0));
        kind == CXCursor_ExceptionSpecificationKind_BasicNoexcept
    }

    /// Returns the name with its namespaces and enclosing classes, but without inline namespaces
    /// and template arguments.
    pub fn qualified_name(self) -> String {
        let scopes = self.enclosing_scopes();
        let scopes =
            scopes.filter(|s| s.kind() != CXCursor_LinkageSpec && !s.is_inline_namespace());
        scopes.fold(self.name(), |name, scope| format!("{}::{name}", scope.name()))
    }
}
