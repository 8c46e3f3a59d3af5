use crate::Severity;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

macro_rules! codes {
    ($($number:literal $name:ident $severity:ident $title:literal,)*) => {
        /// The code of a diagnostic. A number never changes its meaning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Code {
            $(#[doc = $title] $name = $number,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Self::$name),*];

            pub fn default_severity(self) -> Severity {
                match self {
                    $(Self::$name => Severity::$severity,)*
                }
            }

            /// Returns its cause, its remedy and an example, in Markdown.
            pub fn page(self) -> &'static str {
                match self {
                    $(Self::$name => include_str!(concat!("../pages/LRT", $number, ".md")),)*
                }
            }

            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$name => $title,)*
                }
            }
        }
    };
}

codes! {
    1000 UnsupportedType Error "property type unsupported",
    1002 UnsupportedElement Error "container element unsupported",
    1003 UnsupportedOptional Error "optional element unsupported",
    1005 NotBindable Warning "function signature not bindable",
    1006 IncludeCycle Warning "include cycle",
    1007 NotReflected Error "property type not reflected",
    1008 ConflictingSpecifiers Error "specifiers conflict",
    1009 UnknownSpecifier Warning "unknown specifier",
    1011 WrongSpecifierForm Error "specifier in the wrong form",
    1012 UnknownEditCondition Warning "`EditCondition` names no property",
    2000 MissingGeneratedInclude Error "generated include missing",
    2001 GeneratedIncludeNotLast Error "generated include not last",
    2002 MissingBody Error "`GENERATED_BODY()` missing",
    2003 ForeignGeneratedInclude Error "another file's generated include",
    2005 AliasWithoutRecord Error "alias names no defined class",
    2006 UninstantiatedTemplate Error "template cannot be instantiated",
    2007 AliasWithoutMembers Error "alias reflects no members",
    3000 InvalidProject Error "project file invalid",
    3001 StrayMarker Error "marker applies to no declaration",
    3002 OwnerNotReflected Error "marked member of an unreflected type",
    3003 MalformedSpecifiers Error "specifier list malformed",
    3004 MisplacedSpecifier Warning "specifier on the wrong marker or type",
    3005 EmptyRange Error "`ClampMin` above `ClampMax`",
    3006 MissingMember Error "accessor or named member missing",
    3007 MissingSpecifier Error "required specifier missing",
    3008 DuplicateName Error "reflected twice",
    3009 BodiesCollide Error "same-named headers collide",
    3010 IgnoredClangErrors Warning "clang errors outside reflected declarations",
    3011 WrongEncoding Error "file is not UTF-8",
    3012 NotReflectable Error "declaration cannot be reflected",
    3013 InaccessibleMember Error "member is inaccessible to generated code",
    3014 MarkerInMacro Warning "marker inside a macro",
    3015 StaleOutput Error "output is stale",
    3016 ForeignFile Error "output would replace a file that mirrorc did not write",
    3017 InvalidReflectAs Error "`ReflectAs` does not fit",
    3018 LimitExceeded Error "input past a limit",
    3019 MissingIncludeGuard Warning "marked header has no include guard",
    3020 FieldLeftOut Warning "field of a third-party type left out",
    3021 CommentEncoding Warning "doc comment is not UTF-8",
    3022 FormerNameTaken Warning "former name is taken",
    3023 CannotBeSaved Warning "type cannot be saved whole",
    3030 LayoutsDiffer Error "modules disagree on a shared type",
    3031 AssumedMacro Warning "marker depends on `WITH_EDITOR`",
    3100 NotHookable Error "function cannot be hookable",
    3300 BrokenTemplate Error "template of a pack is broken",
    3301 BadOutputPath Error "output path of a pack refused",
    3302 PackError Error "error from a pack",
    3303 PackWarning Warning "warning from a pack",
    3304 LeakedMacro Warning "macro from a header that is not included",
    3305 IdleMarker Warning "marker has no effect",
    3500 BromaSyntax Error "Broma syntax error",
    3501 BromaContradiction Error "Broma declarations contradict each other",
    3502 BromaLeftOut Warning "Broma members left out",
    3600 StalePolicy Error "policy entry names nothing",
    3601 BreakingChange Error "change breaks scripts or saved data",
    3602 IdlePattern Warning "pattern of a `[[bind]]` matches nothing",
    9000 MissingInput Error "input missing",
    9001 UnreadableInput Error "input unreadable",
    9003 LibclangFailed Error "libclang failed",
    9005 ClangError Error "clang error",
    9006 WriteFailed Error "output unwritable",
}

impl Code {
    /// Whether the fault is in the machine's set-up rather than in the input.
    pub fn is_setup(self) -> bool {
        matches!(self, Self::LibclangFailed | Self::WriteFailed)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LRT{}", *self as u32)
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.to_ascii_uppercase().trim_start_matches("LRT").parse::<u32>();
        let found = Self::ALL.iter().find(|code| number == Ok(**code as u32));
        found.copied().ok_or_else(|| format!("`{text}` is not a diagnostic code"))
    }
}
