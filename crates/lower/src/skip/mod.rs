//! Records the members that a language leaves out although they are not hidden, or binds with fewer
//! features than were asked for.

mod phrase;
mod reason;

pub use phrase::Phrase;
pub use reason::SkipReason;

use crate::Language;
use mirrorc_diagnostics::{Code, Diagnostic, Span};
use mirrorc_model::{Function, Parameter, Property, ReflectedName, TypeDef};
use std::fmt;

#[derive(Clone, Debug)]
pub struct Skip {
    /// The reflected name of its type, or the `Class` of a free function.
    pub owner: String,
    /// The member's name. It is empty if the type itself is meant.
    pub member: String,
    pub span: Span,
    pub effect: SkipEffect,
    pub reason: SkipReason,
    pub help: &'static str,
    /// It needs no warning, since `check` has given one or the project's policy expects it.
    pub reported: bool,
}

/// The consequence for the type or the member.
#[derive(Clone, Debug)]
pub enum SkipEffect {
    LeftOut(Language),
    /// A function is left out because of one of its values.
    LeftOutFor(Language, Culprit),
    /// No script language has it.
    LeftOutOfScripts,
    /// A Broma file declares it, but it is not in the model.
    LeftOutOfModel,
    /// A type is used by reference, although its specifier asks for a value.
    HeldByReference(Language),
    LacksBase(Language, ReflectedName),
    NotOverridable(Language),
    NotHookable,
    /// It is bound as it is written, which is probably a typo.
    Doubtful,
}

/// The parameter or result of a function that cannot be passed.
#[derive(Clone, Debug)]
pub enum Culprit {
    Parameter(String),
    /// A parameter without a name, by its position from 1.
    UnnamedParameter(usize),
    Result,
}

impl Culprit {
    pub(crate) fn parameter(index: usize, parameter: &Parameter) -> Self {
        match parameter.name.as_str() {
            "" => Self::UnnamedParameter(index + 1),
            name => Self::Parameter(name.to_owned()),
        }
    }
}

impl fmt::Display for Culprit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Parameter(name) => write!(out, "parameter `{name}`"),
            Self::UnnamedParameter(number) => write!(out, "parameter {number}"),
            Self::Result => out.write_str("its result"),
        }
    }
}

impl Skip {
    pub(crate) fn new(
        owner: impl ToString,
        member: &str,
        span: &Span,
        effect: SkipEffect,
        reason: SkipReason,
    ) -> Self {
        let help = match reason {
            SkipReason::UsesDeniedType { .. } => "deny it too, under `[policy]`",
            SkipReason::MayBeArray => {
                "name it in `ScriptList` if the integer beside it is its length, or in `ScriptSingle` if it is one element"
            }
            _ => "change its declaration, or hide it from scripts with `ScriptHidden`",
        };
        let (owner, member, span) = (owner.to_string(), member.to_owned(), span.clone());
        Self { owner, member, span, effect, reason, help, reported: false }
    }

    pub fn of_type(def: &TypeDef, effect: SkipEffect, reason: SkipReason) -> Self {
        Self::new(&def.name, "", &def.span, effect, reason)
    }

    pub fn of_property(
        owner: impl ToString,
        property: &Property,
        effect: SkipEffect,
        reason: SkipReason,
    ) -> Self {
        Self::new(owner, &property.name, &property.span, effect, reason)
    }

    pub fn of_function(
        owner: impl ToString,
        function: &Function,
        effect: SkipEffect,
        reason: SkipReason,
    ) -> Self {
        Self::new(owner, &function.name, &function.span, effect, reason)
    }

    pub fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// Returns the part of the warning that follows the member's name.
    pub fn message(&self) -> Phrase {
        let effect = match &self.effect {
            SkipEffect::LeftOut(language) => Phrase::plain(format!("is left out of {language}")),
            SkipEffect::LeftOutFor(language, culprit) => {
                Phrase::plain(format!("is left out of {language}, because of {culprit}"))
            }
            SkipEffect::LeftOutOfScripts => Phrase::plain("is left out of scripts"),
            SkipEffect::LeftOutOfModel => Phrase::plain("is left out"),
            SkipEffect::HeldByReference(language) => {
                Phrase::plain("is held by reference in ").words(language)
            }
            SkipEffect::LacksBase(language, base) => {
                Phrase::new("lacks the members of {} in ", &[base]).words(language)
            }
            SkipEffect::NotOverridable(language) => {
                Phrase::plain("cannot be overridden in ").words(language)
            }
            SkipEffect::NotHookable => Phrase::plain("cannot be hooked from Luau"),
            SkipEffect::Doubtful => return self.reason.phrase(),
        };
        effect.words(": ").then(self.reason.phrase())
    }

    pub fn sentence(&self) -> String {
        let separator = if self.member.is_empty() { "" } else { "::" };
        format!("`{}{separator}{}` {}", self.owner, self.member, self.message())
    }

    pub fn diagnostic(&self) -> Option<Diagnostic> {
        let warning = || Diagnostic::new(Code::NotBindable, self.sentence()).at(self.span.clone());
        (!self.reported).then(|| warning().help(self.help))
    }
}
