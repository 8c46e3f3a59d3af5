//! Decides which functions can be signals.

use crate::SkipReason;
use mirrorc_model::{Function, Receiver, TypeDef, TypeOrigin, keys};

pub fn is_signal(function: &Function) -> bool {
    function.metadata.has(keys::SIGNAL)
}

pub fn why_not(def: &TypeDef, function: &Function) -> Option<SkipReason> {
    if function.result.is_some() || function.receiver == Receiver::None || function.is_pure {
        Some(SkipReason::SignalSignature)
    } else {
        let is_plain = def.origin == TypeOrigin::Definition && def.public;
        (!is_plain).then_some(SkipReason::SignalOwner)
    }
}

/// Returns the signals that need a generated definition, whether or not the host sees them.
pub fn signals_of(def: &TypeDef) -> impl Iterator<Item = &Function> {
    def.functions.iter().filter(|it| is_signal(it) && why_not(def, it).is_none())
}
