//! Lets Borsh serialize a field that is a path.

use borsh::{BorshDeserialize, BorshSerialize};
use camino::{Utf8Path, Utf8PathBuf};
use std::io::{Read, Result, Write};

pub fn write_path(path: &Utf8Path, writer: &mut impl Write) -> Result<()> {
    path.as_str().serialize(writer)
}

pub fn read_path(reader: &mut impl Read) -> Result<Utf8PathBuf> {
    String::deserialize_reader(reader).map(Into::into)
}
