//! The flat C ABI: the C++ that defines it, and the C header that declares it.
//!
//! | File | Holds | Included by |
//! |---|---|---|
//! | `Foo.thunks.cpp` | the C functions of what `Foo.h` declares | one shard |
//! | `<Module>.capi.h` | their declarations, in plain C | whoever wants it |

mod c;
mod calls;
mod header;
mod scripted;
mod shards;
mod source;

use mirrorc_check::Checked;
use mirrorc_emit::{Addition, Due, File, unit::Catalog};
use mirrorc_lower::{Plan, abi::Table};
use rayon::prelude::*;

/// Gives the files, and what the unity shards must gain to compile them.
pub fn emit(
    model: &Checked,
    plan: &Plan,
    tables: &[Table],
    due: &Due,
) -> (Vec<File>, Vec<Addition>) {
    let catalog = Catalog::new(model);
    let (mut files, mut additions) = (Vec::new(), Vec::new());
    for module in model.modules.iter().filter(|module| !module.reference_only) {
        let units = catalog.units(module);
        if !due.has_any(units.iter()) {
            continue;
        }
        let bound = mirrorc_emit::bound::by_unit(&units, tables);
        let printed = bound.par_iter().filter(|(unit, _)| due.has(unit));
        let sources = || printed.map(|(unit, own)| source::file(unit, plan, own)).collect();
        let (sources, header): (Vec<_>, _) =
            rayon::join(sources, || header::file(module, plan, tables));
        files.extend(sources.into_iter().chain([header]));
        let units: Vec<_> = bound.iter().map(|(unit, _)| *unit).collect();
        additions.extend((0..module.shards).map(|index| shards::addition(module, index, &units)));
    }
    (files, additions)
}
