use super::{Cursor, TranslationUnit, call, string};
use clang_sys::*;
use std::marker::PhantomData;

#[derive(Clone, Copy)]
pub struct ClangType<'u>(CXType, PhantomData<&'u TranslationUnit>);

impl<'u> ClangType<'u> {
    pub(super) fn new(raw: CXType) -> Self {
        Self(raw, PhantomData)
    }

    fn valid(raw: CXType) -> Option<Self> {
        (raw.kind != CXType_Invalid).then_some(Self::new(raw))
    }

    pub fn kind(self) -> CXTypeKind {
        self.0.kind
    }

    /// Returns a number that is equal for equal canonical types of one translation unit.
    pub fn identity(self) -> usize {
        self.0.data[0].addr()
    }

    pub fn spelling(self) -> String {
        string(call!(clang_getTypeSpelling(self.0)))
    }

    pub fn canonical(self) -> Self {
        Self::new(call!(clang_getCanonicalType(self.0)))
    }

    pub fn is_const(self) -> bool {
        call!(clang_isConstQualifiedType(self.0)) != 0
    }

    pub fn is_plain_old_data(self) -> bool {
        call!(clang_isPODType(self.0)) != 0
    }

    pub fn is_volatile(self) -> bool {
        call!(clang_isVolatileQualifiedType(self.0)) != 0
    }

    pub fn unqualified(self) -> Self {
        // libclang does not check for an invalid type here.
        Self::valid(self.0).map_or(self, |_| Self::new(call!(clang_getUnqualifiedType(self.0))))
    }

    /// Returns the type's definition if it has one, or else a declaration. Clang 22 may return any
    /// declaration, so the definition is looked up.
    pub fn declaration(self) -> Option<Cursor<'u>> {
        let declaration = Cursor::valid(call!(clang_getTypeDeclaration(self.0)))?;
        declaration.definition().filter(|d| d.kind() == declaration.kind()).or(Some(declaration))
    }

    /// Returns the declaration of a canonical struct, class or union type.
    pub fn record(self) -> Option<Cursor<'u>> {
        self.declaration().filter(|_| self.kind() == CXType_Record)
    }

    /// Returns the target type of a pointer or a reference.
    pub fn pointee(self) -> Option<Self> {
        Self::valid(call!(clang_getPointeeType(self.0)))
    }

    /// Returns the element type and the length of a built-in array.
    pub fn array(self) -> Option<(Self, u64)> {
        let length = call!(clang_getArraySize(self.0)).try_into().ok()?;
        Some((Self::valid(call!(clang_getArrayElementType(self.0)))?, length))
    }

    /// Returns the size and alignment, if the type is complete and valid.
    pub fn layout(self) -> Option<(u64, u64)> {
        let size = call!(clang_Type_getSizeOf(self.0)).try_into().ok()?;
        Some((size, call!(clang_Type_getAlignOf(self.0)).try_into().ok()?))
    }

    pub fn result(self) -> Self {
        Self::new(call!(clang_getResultType(self.0)))
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> {
        let count = call!(clang_getNumArgTypes(self.0)).max(0) as u32;
        (0..count).map(move |index| Self::new(call!(clang_getArgType(self.0, index))))
    }

    pub fn is_lvalue_qualified(self) -> bool {
        call!(clang_Type_getCXXRefQualifier(self.0)) == CXRefQualifier_LValue
    }

    pub fn is_rvalue_qualified(self) -> bool {
        call!(clang_Type_getCXXRefQualifier(self.0)) == CXRefQualifier_RValue
    }

    pub fn is_instance(self) -> bool {
        call!(clang_Type_getNumTemplateArguments(self.0)) >= 0
    }

    /// Returns the template arguments, with packs expanded. An argument that is not a type is
    /// `None`.
    pub fn template_arguments(self) -> impl Iterator<Item = Option<Self>> {
        let count = call!(clang_Type_getNumTemplateArguments(self.0)).max(0) as u32;
        (0..count).map(move |i| Self::valid(call!(clang_Type_getTemplateArgumentAsType(self.0, i))))
    }

    /// Returns the fields, even for a template instance. An anonymous union or struct is one
    /// unnamed field.
    pub fn fields(self) -> Vec<Cursor<'u>> {
        extern "C" fn each(field: CXCursor, to: CXClientData) -> CXVisitorResult {
            // SAFETY: `to` is the vector below.
            unsafe { &mut *to.cast::<Vec<Cursor>>() }.push(Cursor::new(field));
            CXVisit_Continue
        }
        let mut fields = Vec::new();
        call!(clang_Type_visitFields(self.0, each, (&raw mut fields).cast()));
        fields
    }
}
