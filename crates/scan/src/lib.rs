//! Scans headers for their markers, directives and includes, without a compiler.
//!
//! A scan sees every branch of every `#if`. Only the parse knows which branches are taken.

mod directive;
mod doc;
mod double_byte;
mod external;
mod graph;
mod header;
mod lexer;
mod lookups;
mod macro_hazards;
mod marker;
mod marker_names;
mod paths;
mod resolve;
mod text;

pub use directive::{Directive, DirectiveKind, Include, directive_keyword, on_one_line};
pub use doc::{DocComment, doc_comment, doc_text};
pub use external::ExternalScan;
pub use graph::{IncludeGraph, IncludeTarget};
pub use header::{HeaderId, Headers, MAX_FILE_SIZE, Scan, ScannedHeader};
pub use lexer::{Lexer, Token, TokenKind};
pub use lookups::FileLookups;
pub use macro_hazards::MacroHazards;
pub use marker::{Marker, MarkerKind};
pub use marker_names::{MarkerName, MarkerNames};
pub use paths::{FOLDS_CASE, canonical, native, normalize};
pub use resolve::{IncludeResolver, SearchPath};
pub use text::LazyText;

pub use mirrorc_cache::{Digest, digest};

pub fn is_identifier(text: &str) -> bool {
    let whole = Token { kind: TokenKind::Identifier, start: 0, end: text.len() };
    Lexer::new(text.as_bytes()).next() == Some(whole)
}
