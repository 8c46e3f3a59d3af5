//! Helpers for the back ends that print the tables of the C ABI.

use crate::{hash::stable_id, header_group::HeaderGroup};
use mirrorc_lower::abi::AbiTable;
use rustc_hash::FxHashMap;

/// Pairs each of a module's header groups with its tables, and omits the groups that have none.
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

/// Returns the checksum of some tables. It is a sum, so that the library can add up those of its
/// shards and no shard depends on another.
pub fn checksum<'t>(tables: impl Iterator<Item = &'t AbiTable<'t>>) -> u64 {
    tables.map(|table| stable_id(&table.manifest)).fold(0, u64::wrapping_add)
}
