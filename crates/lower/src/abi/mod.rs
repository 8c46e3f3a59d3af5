//! Lays out a plan as flat C functions. The C++ that defines them, the C header and each language
//! that calls them are printed from the same [`AbiTable`]s, so they cannot disagree.

mod manifest;
pub mod names;
mod reentry;
mod tables;

pub use crate::crossing::copied_span;
pub use tables::tables;

use crate::{
    Argument, BoundClass, BoundExport, BoundField, BoundMethod, BoundOverride, Coverage, Crossing,
    Plan, SkipReason, Wire,
};
use mirrorc_model::{Item, Model, Passing, Receiver, Scalar, TypeDef};

/// Returns the members that the C functions of `plan` leave out.
pub fn coverage(model: &Model, plan: &Plan) -> Coverage {
    Coverage::new(model, plan, plan.skipped.clone(), |item| {
        let Item::Constructor(def, _) = item else { return None };
        let scriptable = plan.class(&def.name).is_some_and(|class| class.scriptable);
        (def.never_constructed() && !scriptable).then_some(SkipReason::AbstractClass)
    })
}

/// The functions of one type, or the free functions of one header.
pub struct AbiTable<'a> {
    /// Its name, which is unique in its module.
    pub name: String,
    pub module: &'a str,
    pub stem: &'a str,
    pub subject: AbiTableOwner<'a>,
    pub entries: Vec<AbiEntry<'a>>,
    /// Its name, then an indented line for each fact that a caller relies on.
    pub manifest: String,
}

#[derive(Clone, Copy)]
pub enum AbiTableOwner<'a> {
    Enum(&'a TypeDef),
    Class(&'a BoundClass<'a>),
    Exports,
}

pub struct AbiEntry<'a> {
    /// Its name, which is unique in its table. It is an identifier, though it may be a keyword.
    pub name: String,
    pub symbol: String,
    pub kind: AbiEntryKind<'a>,
}

pub enum AbiEntryKind<'a> {
    /// A `const mirrorc_shape* (void)` that returns the shape of the class.
    Type,
    /// Such a function for a boxed property.
    FieldShape(&'a BoundField<'a>),
    /// Such a function for a function's boxed parameter or result.
    ValueShape(&'a mirrorc_model::Value),
    /// A `Base* (T*)` that casts to this base.
    Upcast(&'a TypeDef),
    /// A `void* (void)` that returns the address of the variable that the next entry reads. The
    /// address never changes.
    Address(Action<'a>),
    Call(AbiCall<'a>),
}

/// A C function that returns an error or null. Its parameters are the object, if any, then a
/// constructor's script if the class is scriptable, then the arguments, and last the address of the
/// result, if any.
pub struct AbiCall<'a> {
    pub action: Action<'a>,
    pub receiver: Receiver,
    pub takes_script: bool,
    pub arguments: Vec<Argument<'a>>,
    pub result: Option<AbiResult<'a>>,
    /// The name of the entry that the shapes of its boxed values are named after.
    pub shapes: String,
    pub fast: bool,
    pub reentry: Reentry,
}

/// Says whether a script may run during a call, as far as the signatures tell.
#[derive(Clone, Copy, Default)]
pub struct Reentry {
    /// The object or an argument may call a script.
    pub is_possible: bool,
    /// The function takes a callback, which it may call while it iterates over its object's
    /// containers.
    pub walks: bool,
    /// The function may free something that such a function of its class is iterating over.
    pub spoils_walks: bool,
}

#[derive(Clone, Copy)]
pub enum Action<'a> {
    /// Creates an object with a marked constructor, or else with the default one.
    Construct(Option<&'a BoundMethod<'a>>),
    Copy,
    Delete,
    /// Deletes an object that was created with a script.
    DeleteScripted,
    Get(&'a BoundField<'a>),
    Set(&'a BoundField<'a>),
    Method(&'a BoundMethod<'a>),
    /// Calls a virtual function of any object.
    Virtual(&'a BoundOverride<'a>),
    /// Calls the C++ implementation of a virtual function, on an object that was created with a
    /// script.
    Base(&'a BoundOverride<'a>),
    Free(&'a BoundExport<'a>),
}

#[derive(Clone, Copy)]
pub enum AbiResult<'a> {
    Value(Crossing<'a>),
    /// A new object of the table's own class.
    Made(Wire<'a>),
}

/// The C type of an argument, or the type that the pointer to a result points to.
#[derive(Clone, Copy)]
pub enum CType<'a> {
    Number(Scalar),
    /// A number that the function may change.
    NumberAddress(Scalar),
    Text,
    /// The bytes of a value struct.
    Bytes(&'a TypeDef),
    /// A pointer to a type, or to `void`.
    Address {
        target: Option<&'a TypeDef>,
        is_const: bool,
    },
}

impl<'a> Crossing<'a> {
    pub fn as_argument(&self) -> CType<'a> {
        let address = |target, is_const| CType::Address { target, is_const };
        let changes = self.passing == Passing::Reference;
        match self.wire {
            Wire::Number(scalar) if changes => CType::NumberAddress(scalar),
            Wire::Number(scalar) => CType::Number(scalar),
            Wire::Text => CType::Text,
            Wire::Plain(def) => address(Some(def), !changes),
            Wire::Object(def) => address(Some(def), !changes && !self.is_moved()),
            Wire::Pointer { target, is_const } => address(target, is_const),
            Wire::Boxed => address(None, self.passing == Passing::ConstReference),
        }
    }

    /// Returns true if the callee may move from this argument.
    pub fn is_moved(&self) -> bool {
        match (self.wire, self.passing) {
            (Wire::Object(def), Passing::Value) => !def.may_copy(),
            (Wire::Boxed, Passing::Value) | (_, Passing::RvalueReference) => true,
            _ => false,
        }
    }
}

impl<'a> AbiResult<'a> {
    pub fn c_type(&self) -> CType<'a> {
        let (wire, is_const) = match *self {
            Self::Value(crossing) => (crossing.wire, crossing.passing == Passing::ConstReference),
            Self::Made(wire) => (wire, false),
        };
        match wire {
            Wire::Number(scalar) => CType::Number(scalar),
            Wire::Text => CType::Text,
            Wire::Plain(def) => CType::Bytes(def),
            Wire::Object(def) => CType::Address { target: Some(def), is_const },
            Wire::Pointer { target, is_const } => CType::Address { target, is_const },
            Wire::Boxed => CType::Address { target: None, is_const },
        }
    }
}

impl BoundMethod<'_> {
    /// If it reads a number or a value struct that all threads share, this returns how it passes
    /// the result.
    fn shared_bytes(&self) -> Option<Passing> {
        let result = self.result.filter(|_| self.function.reads_shared_variable)?;
        matches!(result.wire, Wire::Number(_) | Wire::Plain(_)).then_some(result.passing)
    }

    /// Returns true if it reads a variable that a caller may also access through an
    /// [`AbiEntryKind::Address`].
    pub fn has_address(&self) -> bool {
        self.shared_bytes().is_some_and(|passing| passing != Passing::Value)
    }

    /// Returns true if it returns the same value each time.
    pub fn is_constant(&self) -> bool {
        self.shared_bytes() == Some(Passing::Value)
    }
}

impl<'a> Action<'a> {
    pub fn method(self) -> Option<&'a BoundMethod<'a>> {
        match self {
            Self::Construct(method) => method,
            Self::Method(method) => Some(method),
            Self::Virtual(it) | Self::Base(it) => Some(&it.method),
            Self::Free(export) => Some(&export.method),
            Self::Copy | Self::Delete | Self::DeleteScripted | Self::Get(_) | Self::Set(_) => None,
        }
    }
}

impl<'a> AbiTable<'a> {
    pub fn class(&self) -> Option<&'a BoundClass<'a>> {
        match self.subject {
            AbiTableOwner::Class(class) => Some(class),
            AbiTableOwner::Enum(_) | AbiTableOwner::Exports => None,
        }
    }

    pub fn calls(&self) -> impl Iterator<Item = (&AbiEntry<'a>, &AbiCall<'a>)> {
        self.entries.iter().filter_map(|entry| match &entry.kind {
            AbiEntryKind::Call(call) => Some((entry, call)),
            _ => None,
        })
    }

    /// Returns the fields whose offsets the library reports, in the order in which it does.
    pub fn placed(&self) -> impl Iterator<Item = &'a BoundField<'a>> + use<'a> {
        let fields = self.class().into_iter().flat_map(|class| &class.fields);
        fields.filter(|field| !field.property.is_indirect())
    }
}
