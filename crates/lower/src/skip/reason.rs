//! Every reason for which a script language leaves something out, and the message for each.

use crate::Phrase;
use mirrorc_model::{CppSpelling, Flag, ReflectedName, SpecifierKey, Valued};
use std::fmt;

#[derive(Clone, Debug)]
pub enum SkipReason {
    // The author or the project asks for it.
    HiddenBy { specifier: SpecifierKey<Flag> },
    Policy { reason: String },
    Private,
    AbstractClass,
    OwnerSkipped { owner: String },
    Broma { reason: String },

    // No language can pass the value.
    Opaque { cpp: CppSpelling },
    NotReflected { name: ReflectedName },
    UsesHiddenType { name: ReflectedName },
    UsesDeniedType { name: ReflectedName },
    UsesPrivateType { name: ReflectedName },
    Unaligned,
    UnownedText,
    CallbackChangesCopy,
    BorrowedResult,
    BadExportClass { written: String },
    MayBeArray,
    NoSuchParameter { specifier: SpecifierKey<Valued>, parameter: String },

    // A type is not a value, or a function cannot be overridden.
    NotPlainData,
    NotVector,
    ChangesVector,
    OperatorOfVector,
    HasComputedProperty,
    PropertyNotValue { property: String },
    LosesMembers,
    BaseIsValue,
    PointerToValue,
    HasScriptForm,
    PrivateToBase,

    // These apply to C# and the C ABI.
    AdaptedOnlyInLuau { cpp: CppSpelling },
    NestedNull,
    TooManyDelegateParameters,
    ExportClassNotOpen,
    SameName,
    SameSignature,

    // These apply to Luau.
    NoLuauEntryPoint,
    OnlyForParameters { cpp: CppSpelling },
    OnlyForResults { cpp: CppSpelling },
    UsesLuauStack,
    ReturnsOutcome,
    FactoryNotStatic,
    RawWithOverloads,
    NullableNotPointer { parameter: String },
    VariadicNotVector,
    ParameterAfterRawRest,
    RawResultsWithOutParameters,
    NoClassOperand,
    ComparesWithNonObject,
    BasicOperatorMissing { operator: &'static str },
    NoSuchOperator,
    SharedHookId,

    // These apply to the host of a game library.
    NotUsedByHost,
    OwnerIsCopied,
    FreeFunction,
    StaticField,
    ConstructorWithParameters,
    BaseLeftOut { base: ReflectedName },
    ClassNameTaken { twin: ReflectedName, name: String },
    MemberNameTaken { twin: ReflectedName },
    Overloaded,
    Operator,
    SignalSignature,
    SignalOwner,
    Callback,
    Variant,
    IndirectEvent,
    MirrorEvent,
    PointerToNonObject,
    ChangesCopy,
    PointerToUnhosted { name: ReflectedName, specifier: &'static str },
    MayDangle { name: ReflectedName },
    OwnedByEngine { name: ReflectedName },
    ObjectCopied { name: ReflectedName },
    NoGeneratedCode { name: ReflectedName },
    InProperty { property: String, reason: Box<SkipReason> },

    // These apply to Godot.
    BadGodotName { name: String },
    GodotHasClass { name: String },
    GodotBaseDiffers { own: String, base: ReflectedName, inherited: String },
    GodotInit,
    CallbackSignature { expected: String },
    MisspeltGodotClass { given: String, meant: &'static str },
    MisspeltOverride { meant: &'static str },
}

impl SkipReason {
    pub fn phrase(&self) -> Phrase {
        match self {
            Self::HiddenBy { specifier } => Phrase::plain("hidden by ").words(specifier),
            Self::Policy { reason } => Phrase::plain(reason),
            Self::Private => Phrase::plain("private to its class"),
            Self::AbstractClass => Phrase::plain("its class is abstract"),
            Self::OwnerSkipped { owner } => Phrase::new("its type {} is skipped", &[owner]),
            Self::Broma { reason } => Phrase::quoted(reason),

            Self::Opaque { cpp } => Phrase::new("reflection cannot describe {}", &[cpp]),
            Self::NotReflected { name } => Phrase::new("{} is not reflected", &[name]),
            Self::UsesHiddenType { name } => Phrase::new("{} is hidden by its specifier", &[name]),
            Self::UsesDeniedType { name } => Phrase::new("{} is hidden by the policy", &[name]),
            Self::UsesPrivateType { name } => Phrase::new("{} is private to its class", &[name]),
            Self::Unaligned => Phrase::plain("packing leaves it unaligned"),
            Self::UnownedText => Phrase::plain("nothing would own the text"),
            Self::CallbackChangesCopy => {
                Phrase::plain("the callback takes by reference what scripts hold by value")
            }
            Self::BorrowedResult => {
                Phrase::plain("a script has nowhere to keep what the result refers to")
            }
            Self::BadExportClass { written } => {
                Phrase::new("{} is not the name of a class", &[written])
            }

            Self::NoSuchParameter { specifier, parameter } => {
                Phrase::new("{} names {}, which is none of its parameters", &[specifier, parameter])
            }
            Self::MayBeArray => Phrase::plain("it may be an array, whose length is not known"),
            Self::HasScriptForm => Phrase::plain("scripts call it with other parameters than C++"),
            Self::LosesMembers => {
                Phrase::plain("a table would lose its members that are unmarked or hidden")
            }
            Self::HasComputedProperty => {
                Phrase::plain("a table cannot have a property that a getter computes")
            }
            Self::StaticField => Phrase::plain("the engine has no static properties"),
            Self::NotVector => {
                Phrase::plain("it is not a trivially copyable struct of just two or three floats")
            }
            Self::ChangesVector => Phrase::plain("it is not `const`, and a `vector` cannot change"),
            Self::OperatorOfVector => Phrase::plain("a `vector` has only Luau's own operators"),
            Self::NotPlainData => {
                Phrase::plain("it has a base or a virtual function, or cannot be copied")
            }
            Self::PropertyNotValue { property } => {
                Phrase::new("{} is no number, enum, value struct or array of them", &[property])
            }
            Self::BaseIsValue => Phrase::plain("that is a value"),
            Self::PointerToValue => Phrase::plain("a script's value has no address"),
            Self::PrivateToBase => Phrase::plain("it is private to a base"),

            Self::AdaptedOnlyInLuau { cpp } => Phrase::new("only Luau adapts {}", &[cpp]),
            Self::NestedNull => Phrase::plain("one null cannot stand for two kinds of nothing"),
            Self::TooManyDelegateParameters => {
                Phrase::plain("a delegate has at most 16 parameters")
            }
            Self::ExportClassNotOpen => {
                Phrase::plain("its `Class` is a namespace, an enum or a mirror")
            }
            Self::SameName => Phrase::plain("another member has the same name there"),
            Self::SameSignature => Phrase::plain("another member has the same signature there"),

            Self::NoLuauEntryPoint => Phrase::plain("its module has no Luau entry point"),
            Self::OnlyForParameters { cpp } => Phrase::new("{} is for parameters", &[cpp]),
            Self::OnlyForResults { cpp } => {
                Phrase::new("{} can only be what a function returns by value", &[cpp])
            }
            Self::UsesLuauStack => Phrase::plain("it works Luau's stack itself"),
            Self::ReturnsOutcome => Phrase::plain("a script cannot make a result type or a task"),
            Self::FactoryNotStatic => {
                Phrase::plain("`ScriptFactory` needs a static function with a result")
            }
            Self::RawWithOverloads => {
                Phrase::plain("it reads its own arguments, and has overloads")
            }
            Self::NullableNotPointer { parameter } => Phrase::new(
                "`ScriptNullable` names {}, which is no pointer that it takes",
                &[parameter],
            ),
            Self::VariadicNotVector => {
                Phrase::plain("`ScriptVariadic` needs a vector as the last parameter")
            }
            Self::ParameterAfterRawRest => {
                Phrase::plain("a `RawRest` leaves no argument for the parameters after it")
            }
            Self::RawResultsWithOutParameters => {
                Phrase::plain("it pushes its own results, and has out-parameters too")
            }
            Self::NoClassOperand => Phrase::plain("no operand is a class that scripts see"),
            Self::ComparesWithNonObject => {
                Phrase::plain("Luau compares an object only with another object")
            }
            Self::BasicOperatorMissing { operator } => {
                Phrase::new("Luau works it out from {}, which is not bound", &[operator])
            }
            Self::NoSuchOperator => Phrase::plain("Luau has no such operator"),
            Self::SharedHookId => Phrase::plain("a hookable overload has as many parameters"),

            Self::NotUsedByHost => {
                Phrase::plain("it is no class of the engine, and no such class uses it")
            }
            Self::OwnerIsCopied => Phrase::plain("its type is passed as a copy"),
            Self::FreeFunction => Phrase::plain("only the functions of a class are bound"),
            Self::ConstructorWithParameters => {
                Phrase::plain("the engine calls the default constructor")
            }
            Self::BaseLeftOut { base } => Phrase::new("so is its base {}", &[base]),
            Self::ClassNameTaken { twin, name } => {
                Phrase::new("{} is called {} there", &[twin, name])
            }
            Self::MemberNameTaken { twin } => Phrase::new("{} has one of that name", &[twin]),
            Self::Overloaded => Phrase::plain("a name has one function there, the first"),
            Self::Operator => Phrase::plain("there are no operators there"),
            Self::SignalSignature => {
                Phrase::plain("a signal returns `void`, and is neither static nor pure")
            }
            Self::SignalOwner => {
                Phrase::plain("a template, an alias or a private class cannot have a signal")
            }
            Self::Callback => {
                Phrase::plain("a function cannot be passed; use a `FUNCTION(Signal)`")
            }
            Self::IndirectEvent => {
                Phrase::plain("scripts cannot subscribe through an accessor; mark the field alone")
            }
            Self::MirrorEvent => Phrase::plain("C# cannot add an event to a hand-written mirror"),
            Self::Variant => Phrase::plain(
                "a variant cannot be passed; give each alternative a member of its own",
            ),
            Self::PointerToNonObject => {
                Phrase::plain("it points to something that is not an object of the engine")
            }
            Self::ChangesCopy => Phrase::plain("a change to a copy would be lost"),
            Self::PointerToUnhosted { name, specifier } => {
                Phrase::new("it points to {}, which has no ", &[name])
                    .words(format_args!("`{specifier}`; a struct is passed only by value"))
            }
            Self::MayDangle { name } => {
                Phrase::plain("the engine may free what it points to").then(use_handle(name))
            }
            Self::OwnedByEngine { name } => {
                Phrase::new("the engine owns each {}", &[name]).then(use_handle(name))
            }
            Self::ObjectCopied { name } => {
                Phrase::plain("the engine's objects are not copied").then(use_handle(name))
            }
            Self::NoGeneratedCode { name } => Phrase::new("no code is generated for {}", &[name]),
            Self::InProperty { property, reason } => {
                Phrase::new("in {}, ", &[property]).then(reason.phrase())
            }

            Self::BadGodotName { name } => Phrase::new("{} is not the name of a class", &[name]),
            Self::GodotHasClass { name } => {
                Phrase::new("Godot has a class {}, so it needs another `GodotName`", &[name])
            }
            Self::GodotBaseDiffers { own, base, inherited } => {
                Phrase::new("it cannot be a {}, since its base {} is a {}", &[own, base, inherited])
            }
            Self::GodotInit => Phrase::plain("Godot calls the default constructor in its place"),
            Self::CallbackSignature { expected } => {
                Phrase::new("Godot calls it as the method {}", &[expected])
            }
            Self::MisspeltGodotClass { given, meant } => {
                Phrase::new("extends {}, which Godot does not have; it has {}", &[given, meant])
            }
            Self::MisspeltOverride { meant } => {
                Phrase::new("overrides nothing; Godot has the virtual function {}", &[meant])
            }
        }
    }
}

fn use_handle(class: &ReflectedName) -> Phrase {
    Phrase::new("; hold it in a {}", &[&format_args!("mirrorc::bridge::Handle<{class}>")])
}

impl fmt::Display for SkipReason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.phrase().fmt(out)
    }
}
