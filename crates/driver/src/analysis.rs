//! The stages from a project file to a checked model.

use crate::module_cache::ModuleCache;
use crate::options::{RunCounts, RunOptions, RunReport, StageFailure};
use crate::sources::{
    load_project, read_headers, refuse_doubtful_comments, refuse_marked_interfaces,
};
use mirrorc_cache::{CacheKey, Clock, Store};
use mirrorc_check::{BromaFiles, CheckInput, Checked, CheckedModule, check};
use mirrorc_diagnostics::Diagnostic;
use mirrorc_model::Item;
use mirrorc_parse::Libclang;
use mirrorc_scan::IncludeResolver;
use mirrorc_units::{
    ExternalInputs, ParseSession, Progress, ProjectSources, UnitPlan, UnitResult, Workers,
    parse_all, plan,
};
use rayon::prelude::*;
use std::cell::RefCell;
use std::sync::Arc;
use tracing::info_span;

/// The settings and the cache that every stage of one run uses.
#[derive(Clone)]
pub struct Run<'a> {
    pub options: &'a RunOptions,
    pub store: Option<Arc<Store>>,
    pub progress: Progress<'a>,
    /// Whether a parse is likely, so that it pays to load libclang before the cache has been
    /// checked.
    pub expects_parse: bool,
}

impl<'a> Run<'a> {
    pub fn new(options: &'a RunOptions, progress: Progress<'a>) -> Self {
        let store = options.open_store();
        let expects_parse = store.as_ref().is_none_or(|store| store.is_unused());
        Self { options, expects_parse, store, progress }
    }
}

/// The inputs that a model was made from.
pub struct Analysis {
    pub sources: Arc<ProjectSources>,
    /// The libclang that was used, or `None` if the project has only Broma files.
    pub library: Option<Libclang>,
    /// The files that the parses depend on, besides the project's headers.
    pub external_inputs: Vec<Arc<ExternalInputs>>,
    pub clock: Clock,
    session: Option<OpenSession>,
    results: Vec<UnitResult>,
}

/// Waits for the session when it is dropped. The session may still be writing to the cache, and
/// only the end of the run needs to wait for that.
struct OpenSession(Arc<ParseSession>);

impl Drop for OpenSession {
    fn drop(&mut self) {
        self.0.finish();
    }
}

impl Analysis {
    /// Waits for the cache and the workers, and returns the remaining data for the caller to free.
    pub fn end(self) -> impl Send {
        drop(self.session);
        (self.sources, self.external_inputs, self.results)
    }

    pub fn add_external_inputs(
        &mut self,
        external_inputs: impl IntoIterator<Item = Arc<ExternalInputs>>,
    ) {
        for inputs in external_inputs {
            if self.external_inputs.iter().all(|known| known.id != inputs.id) {
                self.external_inputs.push(inputs);
            }
        }
    }
}

/// Reads, parses and checks the project. The diagnostics go to `report`, and there is no model if
/// one of them is an error.
pub fn analyse(
    run: &Run,
    report: &mut RunReport,
) -> Result<(Analysis, Option<Checked>), StageFailure> {
    let mut scans = run.store.as_deref();
    loop {
        let (mut analysis, broma) = read(run, scans)?;
        let checked = analysis.parse_and_check(run, &broma, report);
        if !analysis.sources.have_changed() {
            return Ok((analysis, checked?));
        }
        // A header changed during the run. Without cached scans, the next attempt reads every
        // header at its start, so later edits cannot affect it.
        scans = None;
    }
}

/// Loads the project and its files. `scans` is the cache that may have earlier scans of the
/// headers.
fn read(run: &Run, scans: Option<&Store>) -> Result<(Analysis, BromaFiles), StageFailure> {
    let clock = Clock::start();
    (run.progress)("reading headers");
    // A worker loads libclang while the project and its headers are read.
    let workers = Libclang::find().map(|library| Workers::new(library, run.expects_parse));
    let mut project = load_project(run.options)?;
    let is_all_broma = crate::broma::is_in_every_module(&project);
    let broma = crate::broma::read(&mut project)?;
    let sources = Arc::new(read_headers(project, scans, clock)?);
    refuse_marked_interfaces(&sources.headers)?;
    let needs_libclang = !is_all_broma || sources.headers.iter().any(|it| it.is_reflected());
    let workers = needs_libclang.then_some(workers).transpose().map_err(|error| vec![*error])?;

    let library = workers.as_ref().map(|workers| workers.library.clone());
    let session =
        workers.map(|it| ParseSession::new(sources.clone(), run.store.clone(), it, clock));
    let (session, external_inputs, results) = (session.map(OpenSession), Vec::new(), Vec::new());
    Ok((Analysis { sources, library, external_inputs, clock, session, results }, broma))
}

impl Analysis {
    fn parse_and_check(
        &mut self,
        run: &Run,
        broma: &BromaFiles,
        report: &mut RunReport,
    ) -> Result<Option<Checked>, StageFailure> {
        let (sources, options) = (self.sources.clone(), run.options);
        let mut resolver = IncludeResolver::new(&sources.headers);
        let units = info_span!("plan").in_scope(|| plan(&sources, &mut resolver));
        refuse_doubtful_comments(&sources.headers, &units)?;
        let mut results = Vec::new();
        if let Some(OpenSession(session)) = &self.session {
            let project_file = options.overrides.current_dir.join(&options.project);
            let history = CacheKey::of(&("history", project_file, &options.overrides.target));
            results = parse_all(&units, session, history, run.progress).map_err(|it| vec![*it])?;
            session.workers.dismiss();
        }

        (run.progress)("checking");
        let (model, diagnostics) = check_units(&sources, &units, &results, broma, resolver, run);
        report.reasons =
            results.iter_mut().flat_map(|it| std::mem::take(&mut it.reasons)).collect();
        report.diagnostics = diagnostics;
        report.counts = model.as_ref().map(|model| RunCounts {
            modules: model.modules.len(),
            types: model.types.len(),
            properties: model.types.iter().map(|ty| ty.properties.len() + ty.statics.len()).sum(),
            functions: model
                .items()
                .filter_map(Item::function)
                .filter(|it| it.accessor.is_none())
                .count(),
        });
        self.add_external_inputs(results.iter().flat_map(UnitResult::external_inputs).cloned());
        self.results = results;
        Ok(model)
    }
}

/// Checks every module that is not in the cache. `results` is empty if the project has only Broma
/// files.
fn check_units(
    sources: &ProjectSources,
    units: &[UnitPlan],
    results: &[UnitResult],
    broma: &BromaFiles,
    resolver: IncludeResolver,
    run: &Run,
) -> (Option<Checked>, Vec<Diagnostic>) {
    let _span = info_span!("check").entered();
    let store = run.store.as_deref().filter(|_| !results.is_empty());
    let cache = store.map(|store| ModuleCache::new(store, run.options, sources, units, results));
    let mut kept = info_span!("load modules")
        .in_scope(|| cache.iter().flat_map(ModuleCache::load).collect::<Vec<_>>());
    kept.resize_with(sources.project.modules.len(), || None);

    let (resolver, nothing) = (RefCell::new(resolver), Default::default());
    let parsed = units.par_iter().enumerate().map(|(index, unit)| mirrorc_check::ParsedUnit {
        modules: &unit.modules,
        declarations: match results.get(index) {
            Some(result) if unit.modules.iter().all(|&id| kept[id].is_some()) => {
                result.errors_only()
            }
            Some(result) => result.declarations(),
            None => &nothing,
        },
        graph: &unit.graph,
        forced: &unit.forced,
    });
    let units = parsed.collect();
    rayon::in_place_scope(|scope| {
        let keep = |id, module: &CheckedModule| {
            // If a header changed during the run, the module may not match the text that its key
            // hashes.
            if let Some(cache) = cache.as_ref().filter(|_| !sources.have_changed()) {
                let write = cache.save(id, module);
                scope.spawn(|_| write());
            }
        };
        let input = CheckInput {
            project: &sources.project,
            headers: &sources.headers,
            owners: &sources.owners,
            units,
            broma,
            include_names: &|id| sources.include_name(id, &mut resolver.borrow_mut()),
            keep: &keep,
            strict: run.options.strict_parse,
        };
        check(&input, kept)
    })
}
