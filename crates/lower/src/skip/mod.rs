//! What a language leaves out against its author's wish, or binds with less than was asked for.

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
    /// Empty if it is the type itself that is meant.
    pub member: String,
    pub span: Span,
    pub effect: SkipEffect,
    pub reason: SkipReason,
    pub help: &'static str,
    /// It needs no warning, since the check has given one or the project's policy expects it.
    pub reported: bool,
}

/// What becomes of the type or the member.
#[derive(Clone, Debug)]
pub enum SkipEffect {
    LeftOut(Language),
    /// A function is left out because of one of its values.
    LeftOutFor(Language, Culprit),
    /// No script language has it.
    LeftOutOfScripts,
    /// A Broma file declares it, and the model does not hold it.
    LeftOutOfModel,
    /// A type is not the value that its specifier asks for.
    HeldByReference(Language),
    LacksBase(Language, ReflectedName),
    NotOverridable(Language),
    NotHookable,
    /// It is bound as it is written, which is likely a slip.
    Doubtful,
}

/// The value of a function that cannot cross.
#[derive(Clone, Debug)]
pub enum Culprit {
    Parameter(String),
    /// Counted from 1.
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

    /// The words that follow its name.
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
