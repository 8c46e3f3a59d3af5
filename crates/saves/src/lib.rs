//! Converts a binary save to JSON, using the schema in the file.
//!
//! `docs/binary-format.md` describes the bytes.

mod bytes;
mod json;
mod pointers;
mod schema;
mod values;

use bytes::Bytes;
use schema::Schema;
use std::{fmt, io};

const SIGNATURE: &[u8] = b"\x89MRC";
const VERSION: u8 = 1;
/// The trailer consists of the schema's size and the checksum.
const TRAILER_SIZE: usize = 4 + 8;
/// How deep values and types may nest.
const MAX_DEPTH: usize = 256;

#[derive(Debug)]
pub enum SaveFileError {
    NotASave {
        looks_like_json: bool,
    },
    UnknownVersion(u8),
    WrongChecksum,
    /// The checksum is right, but the contents are invalid.
    Malformed {
        offset: usize,
        path: String,
        reason: String,
    },
    Output(io::Error),
}

type SaveFileResult<T> = std::result::Result<T, SaveFileError>;

/// A file whose checksum, schema and values are valid.
pub struct Save<'a> {
    values: Bytes<'a>,
    schema: Schema<'a>,
}

impl<'a> Save<'a> {
    pub fn open(file: &'a [u8]) -> SaveFileResult<Self> {
        if !file.starts_with(SIGNATURE) {
            let text = file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file).trim_ascii_start();
            let looks_like_json = text.starts_with(b"{") || text.starts_with(b"[");
            return Err(SaveFileError::NotASave { looks_like_json });
        }
        if let Some(&version) = file.get(SIGNATURE.len()).filter(|&&it| it != VERSION) {
            return Err(SaveFileError::UnknownVersion(version));
        }
        let start = SIGNATURE.len() + 1;
        if file.len() < start + TRAILER_SIZE {
            return Err(SaveFileError::WrongChecksum);
        }
        let (checked, checksum) = file.split_at(file.len() - 8);
        if xxhash_rust::xxh64::xxh64(checked, 0).to_le_bytes() != checksum {
            return Err(SaveFileError::WrongChecksum);
        }

        let end = file.len() - TRAILER_SIZE;
        let mut trailer = Bytes::new(file, end..file.len());
        let schema_size = trailer.fixed(4)? as usize;
        let Some(middle) = end.checked_sub(schema_size).filter(|&middle| middle >= start) else {
            return Err(trailer.malformed("the schema is larger than the file"));
        };
        let schema = Schema::read(Bytes::new(file, middle..end))?;
        let save = Self { values: Bytes::new(file, start..middle), schema };
        // JSON can be far larger than the file, so it is not kept. This pass finds every error.
        save.write_json(&mut io::sink())?;
        Ok(save)
    }

    /// Writes the text that `mirrorc::to_json` returns for the same object.
    pub fn write_json(&self, out: &mut impl io::Write) -> SaveFileResult<()> {
        values::Converter::new(&self.schema, self.values.clone(), out).document()
    }
}

impl From<io::Error> for SaveFileError {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl fmt::Display for SaveFileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotASave { looks_like_json: true } => write!(f, "it is JSON, not a binary save"),
            Self::NotASave { .. } => write!(f, "it does not start as a binary save does"),
            Self::UnknownVersion(version) => {
                write!(
                    f,
                    "it has version {version} of the format, and this program reads {VERSION}"
                )
            }
            Self::WrongChecksum => {
                write!(f, "its checksum is wrong, so it is cut short or damaged")
            }
            Self::Malformed { offset, path, reason } if path.is_empty() => {
                write!(f, "at byte {offset}, {reason}")
            }
            Self::Malformed { offset, path, reason } => {
                write!(f, "at byte {offset}, in `{}`, {reason}", path.trim_start_matches('.'))
            }
            Self::Output(error) => error.fmt(f),
        }
    }
}
