//! The stages from a project file to a checked model.

use crate::cache::{Clock, Footprint, Store};
use crate::unit::{self, Context, History, UnitResult, Workers};
use crate::{Counts, Failure, Options, Progress, Report, Sources};
use mirrorc_check::{Checked, Input, check};
use mirrorc_parse::Library;
use mirrorc_scan::Resolver;
use std::cell::RefCell;
use std::sync::Arc;
use tracing::info_span;

/// What a model was made from.
pub struct Analysis {
    pub sources: Sources,
    /// `None` where there was only Broma to read.
    pub library: Option<Library>,
    /// What the parses read besides the project's headers.
    pub footprints: Vec<Arc<Footprint>>,
    pub clock: Clock,
    /// They take a while to end, which the rest of the run need not wait for.
    workers: Option<Workers>,
    results: Vec<UnitResult>,
}

impl Analysis {
    /// Waits for the workers, and gives what is left to free.
    pub fn end(self) -> impl Send {
        drop(self.workers);
        (self.sources, self.footprints, self.results)
    }
}

/// There is no model if one of the diagnostics, which go to `report`, is an error.
pub fn analyse(
    options: &Options,
    store: Option<&Store>,
    progress: Progress,
    report: &mut Report,
) -> Result<(Analysis, Option<Checked>), Failure> {
    let clock = Clock::start();
    progress("reading headers");
    let project = Sources::project(options)?;
    // A worker loads libclang while the headers are read.
    let start = || Library::find().map(Workers::new);
    let workers = (!crate::broma::is_all(&project)).then(start);
    let sources = Sources::scan(project)?;
    let workers = workers.or_else(|| sources.headers.iter().any(|it| it.is_marked()).then(start));
    let workers = workers.transpose().map_err(|error| vec![*error])?;

    let mut resolver = Resolver::new(&sources.headers);
    let history = History::load(store, options);
    let (units, context) = rayon::join(
        || info_span!("plan").in_scope(|| unit::plan(&sources, &mut resolver)),
        || workers.as_ref().map(|it| Context::new(&sources, store, it, &history, clock, progress)),
    );
    let results = context.as_ref().map_or(Ok(Vec::new()), |it| unit::parse_all(&units, it));
    let mut results = results.map_err(|error| vec![*error])?;
    workers.iter().for_each(Workers::dismiss);

    progress("checking");
    let remember = || {
        let _span = info_span!("store result").entered();
        store.inspect(|store| results.iter().for_each(|result| result.store(store, &sources)));
        History::save(store, options, &sources, &results);
        drop(context);
    };
    let checked = || {
        let _span = info_span!("check").entered();
        let resolver = RefCell::new(resolver);
        let nothing = Default::default();
        let parsed = units.iter().enumerate().map(|(at, unit)| mirrorc_check::Unit {
            modules: &unit.modules,
            declarations: results.get(at).map_or(&nothing, |it| &it.segment.findings.declarations),
            graph: &unit.graph,
            forced: &unit.forced,
        });
        check(&Input {
            project: &sources.project,
            headers: &sources.headers,
            owners: &sources.owners,
            units: parsed.collect(),
            broma: &sources.broma,
            include_names: &|id| sources.include_name(id, &mut resolver.borrow_mut()),
            strict: options.strict_parse,
        })
    };
    let ((model, diagnostics), ()) = rayon::join(checked, remember);
    let mut footprints = Vec::new();
    report.reasons.clear();
    for result in &mut results {
        report.reasons.append(&mut result.reasons);
        footprints.append(&mut result.segment.footprints);
    }
    report.diagnostics = diagnostics;
    report.counts = model.as_ref().map(|model| Counts {
        modules: model.modules.len(),
        types: model.types.len(),
        properties: model.types.iter().map(|ty| ty.properties.len()).sum(),
        functions: model.types.iter().map(|ty| ty.functions.len()).sum(),
    });
    let library = workers.as_ref().map(|workers| workers.library.clone());
    Ok((Analysis { sources, library, footprints, clock, workers, results }, model))
}
