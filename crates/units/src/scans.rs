//! Reads and scans the headers of a project. It reuses the scan of each header that has not been
//! touched since an earlier run.

use crate::identity::tool_identity;
use camino::Utf8Path;
use mirrorc_cache::{CacheKey, Clock, Store, Watched};
use mirrorc_diagnostics::{Diagnostic, Result};
use mirrorc_project::{Project, ProjectModule, is_module_interface};
use mirrorc_scan::{Headers, LazyText, MarkerNames, Scan, ScannedHeader};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A header's file, size and scan. The cache has one list of these for each module.
type CachedScan = (Watched, usize, Scan);

/// The scanned headers of a whole project.
pub struct Scans {
    /// The headers, by module and then by path.
    pub headers: Headers,
    /// The state of each header's file before it was read.
    pub files: Vec<Watched>,
}

pub fn scan(
    project: &Project,
    store: Option<&Store>,
    clock: Clock,
) -> std::result::Result<Scans, Vec<Diagnostic>> {
    let names = &project.settings.markers;
    let scanned = project.modules.par_iter().flat_map_iter(|module| {
        let key = CacheKey::of(&("scans", tool_identity(), &project.root, &module.name, names));
        scan_module(module, names, store.map(|store| (store, key)), clock)
    });
    let (mut headers, mut files, mut problems) = (Vec::new(), Vec::new(), Vec::new());
    for result in scanned.collect::<Vec<_>>() {
        match result {
            Ok((header, file)) => {
                headers.push(header);
                files.push(file);
            }
            Err(problem) => problems.push(*problem),
        }
    }
    match problems.is_empty() {
        true => Ok(Scans { headers: Headers::new(headers, names.clone()), files }),
        false => Err(problems),
    }
}

fn scan_module(
    module: &ProjectModule,
    names: &MarkerNames,
    entry: Option<(&Store, CacheKey)>,
    clock: Clock,
) -> Vec<Result<(ScannedHeader, Watched)>> {
    let cached: Vec<CachedScan> = entry.and_then(|(store, key)| store.get(key)).unwrap_or_default();
    let mut cached: FxHashMap<_, _> =
        cached.into_iter().map(|it| (it.0.path.to_string(), it)).collect();
    let earlier: Vec<_> = module.headers.iter().map(|path| cached.remove(path.as_str())).collect();

    let scanned = earlier.into_par_iter().zip(&module.headers).map(|(earlier, path)| {
        if let Some(bind) = module.binds.iter().find(|bind| bind.path == *path) {
            let header = ScannedHeader::new(path.clone(), bind.text().into(), names);
            let absent = Watched::by_stamp(path.clone(), clock);
            return Ok((ScannedHeader { binds_library: true, ..header }, absent));
        }
        earlier.and_then(if_untouched).map_or_else(|| read(path, names, clock), Ok)
    });
    let scanned: Vec<_> = scanned.collect();

    let was_read = |(header, _): &(ScannedHeader, Watched)| header.metadata.is_some();
    if let Some((store, key)) = entry.filter(|_| scanned.iter().flatten().any(was_read)) {
        let cached =
            scanned.iter().flatten().map(|(header, file)| (file, header.text.size(), &header.scan));
        store.put(key, &cached.collect::<Vec<_>>());
    }
    scanned
}

fn if_untouched((file, size, scan): CachedScan) -> Option<(ScannedHeader, Watched)> {
    let digest = file.digest().filter(|_| file.is_untouched())?;
    let text = LazyText::unread(file.path.clone(), size, digest);
    let path = file.path.clone();
    Some((ScannedHeader { path, text, digest, scan, metadata: None, binds_library: false }, file))
}

fn read(path: &Utf8Path, names: &MarkerNames, clock: Clock) -> Result<(ScannedHeader, Watched)> {
    let mut header = ScannedHeader::read(path, names)?;
    // Clang never parses a module interface, so it cannot say which of its markers are active.
    if is_module_interface(path) {
        let mut markers = std::mem::take(&mut header.scan.markers);
        markers.retain(|marker| !header.scan.is_commented_out(marker.range.start));
        header.scan.markers = markers;
    }
    let file = Watched::read(path, header.metadata.as_ref(), header.digest, clock);
    Ok((header, file))
}
