//! For the emitters that print the tables of the C ABI.

use crate::{hash::stable_id, header_group::HeaderGroup};
use mirrorc_lower::abi::AbiTable;
use rustc_hash::FxHashMap;

/// Those of a module's groups that have tables, each with its own.
pub fn by_group<'u, 'a, 't>(
    groups: &'u [HeaderGroup<'a>],
    tables: &'t [AbiTable<'t>],
) -> Vec<(&'u HeaderGroup<'a>, Vec<&'t AbiTable<'t>>)> {
    let mut grouped: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for table in tables
        .iter()
        .filter(|it| groups.first().is_some_and(|group| group.module.name == it.module))
    {
        grouped.entry(table.stem).or_default().push(table);
    }
    groups.iter().filter_map(|group| Some((group, grouped.remove(group.stem)?))).collect()
}

/// A sum, so that the library can add it up from its shards, and none depends on another.
pub fn checksum<'t>(tables: impl Iterator<Item = &'t AbiTable<'t>>) -> u64 {
    tables.map(|table| stable_id(&table.manifest)).fold(0, u64::wrapping_add)
}
