//! What Broma files say beyond the types of the model: where things lie in a library that has no
//! headers, and what could not be taken from it.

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

    /// It has Microsoft's C++ ABI. All others have the Itanium ABI.
    pub fn is_microsoft(self) -> bool {
        self == Self::Win
    }
}

/// The Broma files of one module, as they hold on one platform.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BromaLibrary {
    pub module: String,
    pub platform: Platform,
    /// Relative to the project's root. Each has its own base address.
    #[schemars(with = "Vec<String>")]
    pub files: Vec<Utf8PathBuf>,
    /// In those files, for any platform.
    pub declared: BromaCounts,
    /// Each after its bases and the classes that it holds.
    pub classes: Vec<BromaClass>,
    pub functions: Vec<BromaMethod>,
    pub left_out: Vec<BromaOmission>,
    /// What the stand-ins need, as an `#include` spells it.
    #[serde(skip)]
    pub includes: Vec<String>,
    #[serde(skip)]
    pub enums: Vec<BromaEnum>,
    /// Each with the type that it stands for.
    #[serde(skip)]
    pub aliases: Vec<(String, String)>,
    /// The classes that are only pointed to.
    #[serde(skip)]
    pub undeclared: Vec<String>,
}

/// The value of `Hookable` on a function that is hooked through the host's detours.
pub const DETOUR: &str = "Detour";

/// The metadata of a class that lists, as `m_field,method()`, the members that are left out and
/// have a namesake in a base. Scripts must not get that one in their place.
pub const HIDES: crate::SpecifierKey<crate::Valued> = crate::SpecifierKey::new("Hides");

/// The metadata of a class that lists, as `create,get`, the static functions of its bases that its
/// own declarations hide, where it has no static function for scripts to find first.
pub const HIDES_STATICS: crate::SpecifierKey<crate::Valued> =
    crate::SpecifierKey::new("HidesStatics");

/// The attribute of a class whose objects count their references as those of Cocos do.
pub const COUNTED: &str = "counted";

/// Where the `gd::` containers of Android come from.
pub const GEODE_CONTAINERS: &str = "<mirrorc/broma/gd.h>";

/// The [`BromaMethod::body`] of a constructor or destructor that the compiler writes.
pub const DEFAULTED: &str = "= default;";

/// Where the stand-ins are. Under the library's own names, a linker would take one for the other.
pub fn namespace(module: &str) -> String {
    format!("{module}_broma")
}

/// The generated header that declares the stand-ins.
pub fn header(module: &str) -> String {
    format!("{module}.broma.h")
}

/// All that the id of a hook says of a function, within its class.
pub fn hook_key(name: &str, parameters: usize, receiver: Receiver) -> (&str, usize, bool) {
    (name, parameters, receiver == Receiver::None)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct BromaCounts {
    pub classes: usize,
    /// Constructors and destructors too.
    pub methods: usize,
    pub fields: usize,
    pub functions: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BromaEnum {
    /// As [`BromaClass::path`].
    pub path: String,
    pub is_scoped: bool,
    pub underlying: String,
    pub enumerators: Vec<(String, i128)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BromaClass {
    pub name: ReflectedName,
    /// In [`BromaLibrary::files`].
    pub file: usize,
    /// Those whose offset is known, in the order of memory.
    pub bases: Vec<BromaBase>,
    pub methods: Vec<BromaMethod>,
    /// Its qualified name in C++, within the [`namespace`].
    #[serde(skip)]
    pub path: String,
    /// As the library's type information names it. Microsoft's name goes on from `.?AV`.
    #[serde(skip)]
    pub mangled: String,
    /// The stem of its [`TypeDef::header`](crate::TypeDef::header).
    #[serde(skip)]
    pub part: String,
    #[serde(skip)]
    pub size: Option<u64>,
    #[serde(skip)]
    pub is_polymorphic: bool,
    /// It begins with a pointer to a virtual table that no base brings.
    #[serde(skip)]
    pub has_own_table: bool,
    /// Only the library can make, copy and destroy one.
    #[serde(skip)]
    pub is_borrowed: bool,
    /// That bears on its layout and on how it is returned, whether or not any can be called.
    #[serde(skip)]
    pub has_constructors: bool,
    /// Without arguments.
    #[serde(skip)]
    pub is_constructible: bool,
    /// It is nothing but virtual functions, so a script's table can stand for it.
    #[serde(skip)]
    pub is_interface: bool,
    #[serde(skip)]
    pub fields: Vec<BromaField>,
    /// Every virtual function that it declares, callable or not.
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

/// Of a virtual function. One overrides another of the same `call`.
#[derive(Clone, Debug, PartialEq)]
pub struct VirtualSignature {
    pub call: String,
    pub result: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BromaMethod {
    /// For a free function, as [`BromaClass::path`].
    pub name: String,
    /// From the base address of `file`.
    pub address: Option<u64>,
    /// Without an address: the names that it may be exported under.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<String>,
    #[serde(flatten)]
    pub call: BromaCall,
    /// What the platform adds to the object's address to make `this`.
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
    /// C++ as it was written, from the initialisers or the opening brace on.
    #[serde(skip)]
    pub body: Option<String>,
    /// The file and the line where that begins.
    #[serde(skip)]
    pub body_place: (usize, usize),
    /// Then no other function of its class has its [`hook_key`].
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
    /// The library takes a selector here, and calls it on this parameter or on `this`.
    pub selector_target: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "call", rename_all = "snake_case")]
pub enum BromaCall {
    /// At its address, or where the host finds its symbol.
    Direct,
    /// Through the object's virtual table.
    Slot {
        slot: u32,
    },
    /// Directly, but the override that the object's real class has.
    RealClass {
        #[serde(skip)]
        signature: VirtualSignature,
    },
    Body,
    /// The host's own sources define it.
    Host,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BromaOmission {
    pub kind: MemberKind,
    /// For a free function, its namespace or else its module.
    pub owner: String,
    /// Empty for a class or an enum.
    pub member: String,
    /// One of a few fixed phrases.
    pub reason: &'static str,
    /// The type or the member at fault, or nothing.
    pub detail: String,
    #[serde(skip)]
    pub span: Span,
}

impl BromaMethod {
    pub fn takes_selector(&self) -> bool {
        self.parameters.iter().any(|it| it.selector_target.is_some())
    }

    /// The library's own code for it can be found.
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
    /// The method itself is bound.
    Hook,
}
