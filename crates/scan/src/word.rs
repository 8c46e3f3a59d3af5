//! Names, as outlines and surveys hold them.

use crate::Token;

/// The hash of an identifier.
pub type Word = u32;

pub fn word(text: &[u8]) -> Word {
    text.iter().fold(0x811c_9dc5, |hash, &byte| (hash ^ Word::from(byte)).wrapping_mul(0x0100_0193))
}

/// Stands among the words of a macro or a declaration that leaves the packing changed.
pub const PACKS: Word = 0;

/// The offset of each `pack(...)` that is a pragma's text, or an argument that a macro may make one.
pub fn pack_pragmas<'t>(tokens: &'t [Token], text: &'t [u8]) -> impl Iterator<Item = usize> + 't {
    let is_pack = move |three: &&[Token]| match three[1].text(text) {
        [b'"', rest @ ..] => rest.trim_ascii_start().starts_with(b"pack"),
        word => word == b"pack" && three[2].is(b'('),
    };
    let arguments = tokens.windows(3).filter(|three| three[0].is(b'('));
    arguments.filter(is_pack).map(|three| three[1].start)
}

/// [`PACKS`], unless each push among the tokens seems to have its pop.
pub(crate) fn packs(tokens: &[Token], text: &[u8]) -> Option<Word> {
    (pack_pragmas(tokens, text).count() % 2 == 1).then_some(PACKS)
}

/// A name that passes for a macro's wherever it is defined.
pub fn looks_like_macro(name: &[u8]) -> bool {
    name.len() > 2 && !name.iter().any(u8::is_ascii_lowercase)
}
