//! Reads the building blocks of the format: numbers, varints and texts.

use crate::{MAX_DEPTH, SaveFileError, SaveFileResult};
use std::ops::Range;

/// The unread bytes of one part of a file.
#[derive(Clone)]
pub struct Bytes<'a> {
    rest: &'a [u8],
    /// The offset in the file at which the part ends.
    end: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(file: &'a [u8], part: Range<usize>) -> Self {
        Self { end: part.end, rest: &file[part] }
    }

    pub fn malformed(&self, reason: impl Into<String>) -> SaveFileError {
        let offset = self.end - self.rest.len();
        SaveFileError::Malformed { offset, path: String::new(), reason: reason.into() }
    }

    pub fn too_deep(&self) -> SaveFileError {
        self.malformed(format!("values nest more than {MAX_DEPTH} deep"))
    }

    pub fn finish(&self, part: &str) -> SaveFileResult<()> {
        match self.rest.len() {
            0 => Ok(()),
            count => Err(self.malformed(format!("{count} bytes are left over after {part}"))),
        }
    }

    /// Reads a little-endian number of up to eight bytes.
    pub fn fixed(&mut self, size: usize) -> SaveFileResult<u64> {
        let mut whole = [0; 8];
        whole[..size].copy_from_slice(self.take(size)?);
        Ok(u64::from_le_bytes(whole))
    }

    pub fn byte(&mut self) -> SaveFileResult<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn varint(&mut self) -> SaveFileResult<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            if shift == 63 && byte > 1 {
                break;
            }
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(self.malformed("a number has more than 64 bits"))
    }

    /// Refuses a count above the number of bytes left, since every element takes at least one.
    pub fn check_count(&self, count: u64) -> SaveFileResult<usize> {
        let fitting = usize::try_from(count).ok().filter(|&count| count <= self.rest.len());
        let left = self.rest.len();
        fitting.ok_or_else(|| self.malformed(format!("a count is {count}, with {left} bytes left")))
    }

    pub fn count(&mut self) -> SaveFileResult<usize> {
        let count = self.varint()?;
        self.check_count(count)
    }

    pub fn text(&mut self) -> SaveFileResult<&'a [u8]> {
        let size = self.count()?;
        self.take(size)
    }

    pub fn name(&mut self) -> SaveFileResult<&'a str> {
        str::from_utf8(self.text()?).map_err(|_| self.malformed("a name is not UTF-8"))
    }

    fn take(&mut self, size: usize) -> SaveFileResult<&'a [u8]> {
        self.rest.split_off(..size).ok_or_else(|| self.malformed("the data ends too early"))
    }
}
