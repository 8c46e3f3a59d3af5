//! Converts libclang's types to owned descriptions.

use crate::clang::{ClangType, Cursor};
use clang_sys::*;
use mirrorc_model::Scalar;
use mirrorc_model::parsed::{CppType, Shape, TemplateArgument};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The limit on the nesting of pointers, arrays and template arguments.
const MAX_DEPTH: usize = 256;
/// The limit on a type's spelling, in bytes. Each level of aliases can double a spelling.
const MAX_SPELLING_LENGTH: usize = 1 << 20;

/// The spelling and structure of each type that has been described.
#[derive(Default)]
pub struct ShapeTable {
    spellings: FxHashMap<usize, Arc<str>>,
    table: Vec<(Arc<str>, Shape)>,
    depth: usize,
    /// If some type was too large to spell, this describes the limit that it exceeded.
    pub excess: Option<String>,
}

impl ShapeTable {
    pub fn describe(&mut self, ty: ClangType) -> CppType {
        let ty = ty.canonical();
        let is_const = ty.is_const();
        // `volatile` stays in the spelling, and makes the type one that cannot be reflected.
        let bare = if ty.is_volatile() { ty } else { ty.unqualified() };
        if let Some(spelling) = self.spellings.get(&bare.identity()) {
            return CppType { spelling: spelling.clone(), is_const };
        }
        if self.depth > MAX_DEPTH {
            self.excess = Some(format!("that is nested more than {MAX_DEPTH} deep"));
        }
        // The parts are described first, so that a type with an oversized part is never spelt.
        self.depth += 1;
        let shape = self.excess.is_none().then(|| self.shape(bare)).flatten();
        let shape = shape.filter(|_| !ty.is_volatile());
        self.depth -= 1;
        let spelling: Arc<str> =
            if self.excess.is_some() { "".into() } else { bare.spelling().into() };
        if spelling.len() > MAX_SPELLING_LENGTH {
            self.excess =
                Some(format!("whose name is longer than {} MiB", MAX_SPELLING_LENGTH >> 20));
        }
        self.spellings.insert(bare.identity(), spelling.clone());
        self.table.push((spelling.clone(), shape.unwrap_or(Shape::Other)));
        CppType { spelling, is_const }
    }

    fn shape(&mut self, ty: ClangType) -> Option<Shape> {
        Some(match ty.kind() {
            CXType_Void => Shape::Void,
            CXType_Char_S | CXType_Char_U => Shape::Character(scalar(ty)?),
            CXType_Unexposed if ty.spelling() == "char8_t" => Shape::Character(Scalar::U8),
            CXType_Enum => Shape::Enum(scalar(ty.declaration()?.enum_integer())?),
            CXType_Pointer => Shape::Pointer(self.describe(ty.pointee()?)),
            CXType_LValueReference => Shape::Reference(self.describe(ty.pointee()?)),
            CXType_RValueReference => Shape::RvalueReference(self.describe(ty.pointee()?)),
            CXType_ConstantArray => {
                let (element, length) = ty.array()?;
                Shape::Array(self.describe(element), length)
            }
            CXType_FunctionProto => Shape::Function {
                result: self.describe(ty.result()),
                parameters: ty.parameters().map(|parameter| self.describe(parameter)).collect(),
            },
            CXType_Record if ty.is_instance() => {
                let declaration = ty.declaration()?;
                let arguments = ty.template_arguments().enumerate().map(|(index, argument)| {
                    let integer =
                        || integer_argument(declaration, index).map(TemplateArgument::Integer);
                    let ty = argument.map(|ty| TemplateArgument::Type(self.describe(ty)));
                    ty.or_else(integer).unwrap_or(TemplateArgument::Other)
                });
                Shape::Instance {
                    template: declaration.qualified_name(),
                    arguments: arguments.collect(),
                }
            }
            CXType_Record => Shape::Record,
            _ => Shape::Scalar(scalar(ty)?),
        })
    }

    pub fn into_table(self) -> Vec<(Arc<str>, Shape)> {
        self.table
    }
}

/// Returns an integer template argument. libclang needs the caller to know its signedness, and
/// `true` read as signed is -1.
fn integer_argument(instance: Cursor, index: usize) -> Option<i128> {
    let signed = instance.integer_argument(index, true)?;
    if signed >= 0 {
        return Some(signed);
    }
    let primary = instance.primary_template()?;
    let parameter = primary.template_parameters().get(index)?.ty().canonical();
    let integer = parameter.declaration().map_or(parameter, Cursor::enum_integer);
    instance.integer_argument(index, scalar(integer).is_none_or(Scalar::is_signed_integer))
}

/// Converts an arithmetic type. The width is the target's, and the sign is that of the canonical
/// type.
pub fn scalar(ty: ClangType) -> Option<Scalar> {
    let ty = ty.canonical();
    let integer = |signed| Scalar::integer(ty.layout()?.0, signed);
    match ty.kind() {
        CXType_Bool => Some(Scalar::Bool),
        CXType_Float => Some(Scalar::F32),
        CXType_Double => Some(Scalar::F64),
        CXType_Char_U..=CXType_ULongLong => integer(false),
        // `wchar_t` has 16 unsigned bits on Windows and 32 signed ones elsewhere.
        CXType_WChar => integer(ty.layout()?.0 > 2),
        CXType_Char_S..=CXType_LongLong => integer(true),
        CXType_Unexposed if ty.spelling() == "char8_t" => Some(Scalar::U8),
        _ => None,
    }
}
