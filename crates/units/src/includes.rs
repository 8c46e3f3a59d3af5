//! Asks clang's preprocessor what the headers of a project include.

use crate::sources::{ProjectSources, RuntimeHeaders};
use crate::text::include;
use crate::workers::{Urgency, Workers};
use mirrorc_diagnostics::Result;
use mirrorc_parse::TakenInclude;
use mirrorc_project::{Compile, ModuleId};
use mirrorc_scan::{IncludeGraph, IncludeResolver};
use rayon::prelude::*;

/// Preprocesses each module's forced includes and then all its headers, with the module's flags,
/// and returns the includes that are taken. An include is listed once for each module that
/// encounters it.
pub fn taken_includes(sources: &ProjectSources, workers: &Workers) -> Result<Vec<TakenInclude>> {
    let modules = &sources.project.modules;
    let lists = (0..modules.len()).into_par_iter().map(|id| of_module(id, sources, workers));
    Ok(lists.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn of_module(
    module: ModuleId,
    sources: &ProjectSources,
    workers: &Workers,
) -> Result<Vec<TakenInclude>> {
    let compile = &sources.project.modules[module].compile;
    let Compile { force_includes, search, .. } = compile;
    let own = sources.headers_of(module).map(|id| sources.headers[id].path.as_str());
    let paths = force_includes.iter().map(String::as_str).chain(own);
    let text = paths.map(include).collect();

    let mut arguments = compile.arguments();
    // The report is about the user's own build.
    arguments.extend(["-UREFLECTION_PARSER".to_owned(), RuntimeHeaders::search_flag()]);

    let mut resolver = IncludeResolver::new(&sources.headers);
    let roots = resolver.forced_headers(force_includes, search).into_iter();
    let roots = roots.chain(sources.headers_of(module));
    let graph = IncludeGraph::new(&sources.headers, roots, search, &mut resolver);
    workers.with(Urgency::Awaited, &sources.supplied(graph.reachable()), |worker| {
        Ok(worker.preprocess(arguments, text, Vec::new())?.includes)
    })
}
