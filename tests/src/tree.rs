use camino::Utf8Path;
use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    time::SystemTime,
};
use walkdir::WalkDir;

/// The files below a folder at one moment, by relative path with forward slashes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree(BTreeMap<String, (Vec<u8>, SystemTime)>);

impl Tree {
    /// Reads the files below `folder`. A folder that does not exist counts as empty.
    pub fn of(folder: &Utf8Path) -> Self {
        if !folder.exists() {
            return Self::default();
        }
        let entries = WalkDir::new(folder).into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file()).map(|file| {
            let name = file.path().strip_prefix(folder).unwrap().to_str().unwrap();
            let time = file.metadata().unwrap().modified().unwrap();
            (name.replace(std::path::MAIN_SEPARATOR, "/"), (fs::read(file.path()).unwrap(), time))
        });
        Self(files.collect())
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(name, (bytes, _))| (name.as_str(), bytes.as_slice()))
    }

    /// Keeps the files whose paths `keep` accepts.
    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| keep(name));
    }

    /// The files that only one of the two has, or whose bytes differ.
    pub fn changed<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        self.differing(other, |a, b| a.0 == b.0)
    }

    /// The files that [`Self::changed`] lists, and those whose time differs.
    pub fn touched<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        self.differing(other, |a, b| a == b)
    }

    fn differing<'a>(
        &'a self,
        other: &'a Self,
        same: impl Fn(&(Vec<u8>, SystemTime), &(Vec<u8>, SystemTime)) -> bool,
    ) -> Vec<&'a str> {
        let names: BTreeSet<_> = self.0.keys().chain(other.0.keys()).map(String::as_str).collect();
        let both = |name: &str| self.0.get(name).zip(other.0.get(name));
        names.into_iter().filter(|name| !both(name).is_some_and(|(a, b)| same(a, b))).collect()
    }
}
