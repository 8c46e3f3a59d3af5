//! Made-up projects of any size, the same for the same seed.

mod engine;
mod extremes;
pub(crate) mod library;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use clap::{Args, ValueEnum, value_parser};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Shape {
    /// SIZE marked headers, twice as many others, and 2.5 types for each marked one
    Engine,
    /// One header of SIZE types
    Types,
    /// One type of SIZE properties
    Properties,
    /// One enum of SIZE values
    Enum,
}

#[derive(Args)]
pub struct Synthetic {
    /// What the synthetic project is made of
    #[arg(long, default_value = "engine")]
    pub shape: Shape,
    /// How large it is
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u32).range(2..))]
    pub size: u32,
    /// How many modules the engine has
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    pub modules: u32,
    /// The seed of the engine
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

impl Synthetic {
    /// Writes the project, and returns the path of its project file.
    pub fn write(&self, folder: &Utf8Path) -> Result<Utf8PathBuf> {
        let size = self.size as usize;
        let files = match self.shape {
            Shape::Engine => engine::files(size, size.min(self.modules as usize), self.seed),
            Shape::Types => extremes::files(&extremes::types(size)),
            Shape::Properties => extremes::files(&extremes::properties(size)),
            Shape::Enum => extremes::files(&extremes::enumerators(size)),
        };
        write_files(folder, files)?;
        Ok(folder.join("mirrorc.toml"))
    }

    /// Writes the CMake project on which the whole loop is timed.
    pub fn write_library(&self, folder: &Utf8Path) -> Result<()> {
        write_files(folder, library::files(&library::headers(self.size as usize, self.seed)))
    }
}

pub(crate) fn write_files(folder: &Utf8Path, files: Vec<(String, String)>) -> Result<()> {
    for (name, text) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
        std::fs::write(path, text)?;
    }
    Ok(())
}
