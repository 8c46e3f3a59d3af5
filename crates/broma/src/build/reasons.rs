//! The reasons why a declaration is left out. The audit groups members by these phrases.

use mirrorc_model::broma::{BromaOmission, MemberKind};

pub const MISSING: &str = "it does not exist on this platform";
pub const NO_ADDRESS: &str = "it has no address on this platform";
pub const NO_SLOT: &str = "it is virtual, and has neither an address nor a known slot";
pub const INLINE: &str = "it is inlined on this platform and has no body";
pub const LINKED: &str = "it is exported, but its symbol cannot be worked out";
pub const BODY: &str = "its body needs a member that cannot be called as written";
pub const LIFETIME: &str = "only the library makes and destroys objects of its class";
pub const THIS: &str = "the base that `this` must point to is not known";
pub const OFFSET: &str = "its offset is not known";
pub const UNDECLARED: &str = "a type is not declared";
pub const UNSUPPORTED: &str = "a type has no counterpart in scripts";
pub const POINTER: &str = "a pointer may be an array or a result";
pub const NOT_COPYABLE: &str = "only the library can copy a type";
pub const VARIADIC: &str = "it takes `...`";
pub const STATIC: &str = "static fields are not supported";
pub const CLASH: &str = "another declaration has its name";
pub const TWICE: &str = "the class has this base twice";
pub const OPERATOR: &str = "scripts have no such operator";
pub const UNREAD: &str = "only a compiler can tell its values";
pub const SELECTOR: &str = "a selector can only be a parameter, beside the object that it is for";
pub const HOOK_SELECTOR: &str = "it cannot be hooked, since it takes a selector";
pub const HOOK_EXPORTED: &str = "it cannot be hooked, since it has no address";
pub const HOOK_SHARED: &str = "it cannot be hooked, since another function has its address";
pub const HOOK_OVERLOAD: &str = "it cannot be hooked, since an overload has as many parameters";

/// Whether even a correct and complete file would have this member left out.
pub fn is_expected(item: &BromaOmission) -> bool {
    item.kind == MemberKind::Hook || [MISSING, LIFETIME].contains(&item.reason)
}

/// A reason, and the type or the member at fault.
#[derive(Clone, Debug)]
pub struct OmissionReason(pub &'static str, pub String);

impl OmissionReason {
    pub fn plain(reason: &'static str) -> Self {
        Self(reason, String::new())
    }

    pub fn about(reason: &'static str, culprit: impl std::fmt::Display) -> Self {
        Self(reason, format!("`{culprit}`"))
    }
}
