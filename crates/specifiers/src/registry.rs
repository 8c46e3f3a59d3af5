use crate::{Row, generated};
use mirrorc_scan::MarkerKind;
use serde::Serialize;

/// The built-in specifiers and those that a project adds.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Registry {
    added: Vec<Row>,
    /// The rows of presets. A project's own row replaces one of these, so that a release can add
    /// rows to a preset without breaking projects.
    from_presets: Vec<Row>,
}

impl Registry {
    /// Adds a preset's rows, except those that the project has declared itself.
    pub fn add_preset(&mut self, rows: impl IntoIterator<Item = Row>) {
        for row in rows {
            if !self.added.iter().any(|own| own.is_namesake(&row)) {
                self.from_presets.push(row);
            }
        }
    }

    /// Adds a project's rows. Returns the index of each invalid row, with the reason.
    pub fn extend(&mut self, rows: impl IntoIterator<Item = Row>) -> Vec<(usize, String)> {
        let (first, mut indices, mut problems) = (self.added.len(), Vec::new(), Vec::new());
        for (index, row) in rows.into_iter().enumerate() {
            self.from_presets.retain(|preset| !preset.is_namesake(&row));
            let name = &row.name;
            let problem = match row.marker {
                None | Some(MarkerKind::GeneratedBody) => format!(
                    "specifier `{name}` needs `marker`: REFLECT, PROPERTY, FUNCTION or SCRIPT_EXPORT"
                ),
                Some(_) if !mirrorc_scan::is_identifier(name) => {
                    format!("specifier name `{name}` is not an identifier")
                }
                Some(marker) if self.find(marker, name).is_some() => {
                    format!("{marker} already has a specifier `{name}`")
                }
                Some(_) => {
                    self.added.push(row);
                    indices.push(index);
                    continue;
                }
            };
            problems.push((index, problem));
        }
        for (index, row) in indices.into_iter().zip(&self.added[first..]) {
            let mut named = row.conflicts.iter().chain(&*row.requires).chain(&*row.implies);
            let known = |name: &str| row.marker.and_then(|m| self.find(m, name)).is_some();
            if let Some(unknown) = named.find(|name| !known(name)) {
                let problem = format!("`{}` refers to the unknown specifier `{unknown}`", row.name);
                problems.push((index, problem));
            }
        }
        problems
    }

    pub fn rows(&self, marker: MarkerKind) -> impl Iterator<Item = &Row> {
        let all = generated::ROWS.iter().chain(&self.from_presets).chain(&self.added);
        all.filter(move |row| row.marker == Some(marker))
    }

    pub fn find(&self, marker: MarkerKind, name: &str) -> Option<&Row> {
        self.rows(marker).find(|row| row.name == name)
    }
}
