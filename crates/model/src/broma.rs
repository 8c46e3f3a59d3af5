//! The information from Broma files that the model's types do not have: the addresses and layouts
//! in a library without headers, and the declarations that were left out.

use crate::{Receiver, ReflectedName};
use camino::Utf8PathBuf;
use mirrorc_diagnostics::Span;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Platform {
    Win,
    Imac,
    M1,
    Ios,
    Android32,
    Android64,
    Linux,
}

impl Platform {
    pub const ALL: [Self; 7] =
        [Self::Win, Self::Imac, Self::M1, Self::Ios, Self::Android32, Self::Android64, Self::Linux];

    pub fn name(self) -> &'static str {
        ["win", "imac", "m1", "ios", "android32", "android64", "linux"][self as usize]
    }

    /// Returns whether the platform has Microsoft's C++ ABI. All others have the Itanium ABI.
    pub fn is_microsoft(self) -> bool {
        self == Self::Win
    }
}

/// The Broma files of one module, laid out for one platform.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BromaLibrary {
    pub module: String,
    pub platform: Platform,
    /// The files, relative to the project's root. Each has its own base address.
    #[schemars(with = "Vec<String>")]
    pub files: Vec<Utf8PathBuf>,
    /// The number of declarations in those files, for any platform.
    pub declared: BromaCounts,
    /// The classes. Each comes after its bases and the classes of its fields.
    pub classes: Vec<BromaClass>,
    pub functions: Vec<BromaMethod>,
    pub left_out: Vec<BromaOmission>,
    /// The headers that the generated stand-in classes need, as an `#include` spells them.
    #[serde(skip)]
    pub includes: Vec<String>,
    #[serde(skip)]
    pub enums: Vec<BromaEnum>,
    /// The name and the target of each type alias.
    #[serde(skip)]
    pub aliases: Vec<(String, String)>,
    /// The classes that are used only through pointers.
    #[serde(skip)]
    pub undeclared: Vec<String>,
}

/// The value of `Hookable` on a function that is hooked through the host's detours.
pub const DETOUR: &str = "Detour";

/// The class metadata that lists, as `m_field,method()`, the members that are left out and have the
/// same name as a member of a base. Scripts must not get the base's member instead.
pub const HIDES: crate::SpecifierKey<crate::Valued> = crate::SpecifierKey::new("Hides");

/// The class metadata that lists, as `create,get`, the static functions of bases that the class's
/// own declarations hide. It omits a name if scripts find a static function of the class itself
/// first.
pub const HIDES_STATICS: crate::SpecifierKey<crate::Valued> =
    crate::SpecifierKey::new("HidesStatics");

/// The attribute of a class that is reference-counted in the way that Cocos does it.
pub const COUNTED: &str = "counted";

/// The header that defines the `gd::` containers on Android.
pub const GEODE_CONTAINERS: &str = "<mirrorc/broma/gd.h>";

/// The [`BromaMethod::body`] of a constructor or destructor that the compiler defines.
pub const DEFAULTED: &str = "= default;";

/// Returns the namespace of the stand-in classes. Without it, a linker would confuse them with the
/// library's own classes.
pub fn namespace(module: &str) -> String {
    format!("{module}_broma")
}

/// Returns the name of the generated header that declares the stand-in classes.
pub fn header(module: &str) -> String {
    format!("{module}.broma.h")
}

/// Returns the parts of a function's signature that a hook's id uses to identify it in its class.
pub fn hook_key(name: &str, parameters: usize, receiver: Receiver) -> (&str, usize, bool) {
    (name, parameters, receiver == Receiver::None)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct BromaCounts {
    pub classes: usize,
    /// The number of methods, including constructors and destructors.
    pub methods: usize,
    pub fields: usize,
    pub functions: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BromaEnum {
    /// The qualified C++ name within the [`namespace`].
    pub path: String,
    pub is_scoped: bool,
    pub underlying: String,
    pub enumerators: Vec<(String, i128)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BromaClass {
    pub name: ReflectedName,
    /// The index of the class's file in the library's `files`.
    pub file: usize,
    /// The bases whose offset is known, in memory order.
    pub bases: Vec<BromaBase>,
    pub methods: Vec<BromaMethod>,
    /// The qualified C++ name within the [`namespace`].
    #[serde(skip)]
    pub path: String,
    /// The name in the library's run-time type information. On Microsoft's ABI, it is the part
    /// after `.?AV`.
    #[serde(skip)]
    pub mangled: String,
    /// The stem of the class's [`TypeDef::header`](crate::TypeDef::header).
    #[serde(skip)]
    pub part: String,
    #[serde(skip)]
    pub size: Option<u64>,
    #[serde(skip)]
    pub is_polymorphic: bool,
    /// The class begins with a vtable pointer that it does not inherit from a base.
    #[serde(skip)]
    pub has_own_table: bool,
    /// Only the library can construct, copy and destroy its objects.
    #[serde(skip)]
    pub is_borrowed: bool,
    /// The class declares constructors. That affects its layout and how it is returned, even if
    /// none of them can be called.
    #[serde(skip)]
    pub has_constructors: bool,
    /// The class can be constructed without arguments.
    #[serde(skip)]
    pub is_constructible: bool,
    /// The class has only virtual functions, so a script's table can implement it.
    #[serde(skip)]
    pub is_interface: bool,
    #[serde(skip)]
    pub fields: Vec<BromaField>,
    /// Every virtual function that the class declares, callable or not.
    #[serde(skip)]
    pub overrides: Vec<BromaOverride>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BromaBase {
    pub name: ReflectedName,
    pub offset: u64,
    #[serde(skip)]
    pub path: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BromaField {
    pub offset: u64,
    pub content: BromaFieldContent,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BromaFieldContent {
    Member {
        name: String,
        cpp: String,
    },
    /// Padding, or a member that is left out.
    Bytes {
        size: u64,
        align: u64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct BromaOverride {
    pub signature: VirtualSignature,
    pub address: Option<u64>,
    pub symbols: Vec<String>,
    pub this_offset: u64,
}

/// The signature of a virtual function. A function overrides another that has the same `call`.
#[derive(Clone, Debug, PartialEq)]
pub struct VirtualSignature {
    pub call: String,
    pub result: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BromaMethod {
    /// The name. For a free function, it is qualified with its namespaces.
    pub name: String,
    /// The offset from the base address of `file`.
    pub address: Option<u64>,
    /// The symbols that the function may be exported under, if it has no address.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<String>,
    #[serde(flatten)]
    pub call: BromaCall,
    /// The offset that the platform adds to the object's address to make `this`.
    pub this_offset: u64,
    pub file: usize,
    #[serde(skip)]
    pub role: MethodRole,
    #[serde(skip)]
    pub receiver: Receiver,
    #[serde(skip)]
    pub result: String,
    #[serde(skip)]
    pub parameters: Vec<BromaParameter>,
    /// The function's C++ source, starting at its initialisers or its opening brace.
    #[serde(skip)]
    pub body: Option<String>,
    /// The file index and the line at which `body` begins.
    #[serde(skip)]
    pub body_place: (usize, usize),
    /// Scripts can hook the function. No other function of its class then has the same
    /// [`hook_key`].
    #[serde(skip)]
    pub is_hookable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodRole {
    Function,
    Constructor,
    CopyConstructor,
    Destructor,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BromaParameter {
    pub name: String,
    pub cpp: String,
    pub default: Option<String>,
    /// If the library takes a selector here, this names the parameter, or `this`, that it is called
    /// on.
    pub selector_target: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum BromaCall {
    /// The function is called at its address, or where the host finds its symbol.
    Direct,
    /// The function is called through the object's vtable.
    Slot {
        slot: u32,
    },
    /// The override in the object's dynamic class is called directly.
    RealClass {
        #[serde(skip)]
        signature: VirtualSignature,
    },
    Body,
    /// The host's own sources define the function.
    Host,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BromaOmission {
    pub kind: MemberKind,
    /// The class. For a free function, it is the namespace, or else the module.
    pub owner: String,
    /// The member's name. It is empty for a class or an enum.
    pub member: String,
    /// One of a few fixed phrases.
    pub reason: &'static str,
    /// The type or member that is the cause, or an empty string.
    pub detail: String,
    #[serde(skip)]
    pub span: Span,
}

impl BromaMethod {
    pub fn takes_selector(&self) -> bool {
        self.parameters.iter().any(|it| it.selector_target.is_some())
    }

    /// Returns whether the function has an address or a symbol in the library.
    pub fn is_located(&self) -> bool {
        self.address.is_some() || !self.symbols.is_empty()
    }
}

impl BromaOmission {
    pub fn name(&self) -> String {
        match self.kind {
            MemberKind::Class | MemberKind::Enum => self.owner.clone(),
            MemberKind::Base => format!("{} : {}", self.owner, self.member),
            _ => format!("{}::{}", self.owner, self.member),
        }
    }

    pub fn why(&self) -> String {
        let separator = if self.detail.is_empty() { "" } else { ": " };
        format!("{}{separator}{}", self.reason, self.detail)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MemberKind {
    Class,
    Enum,
    Base,
    Field,
    Method,
    Function,
    /// Only the method's hook is left out, and the method itself is bound.
    Hook,
}
