//! Decides which modules share a translation unit.
//!
//! A module shares one with a dependency whose definitions and flags are the same, and whose
//! includes resolve to the same files. Any other dependency is parsed separately. Its headers are
//! then in the dependent's translation unit only if that includes them. If this causes an error in
//! a reflected type, the translation unit is parsed again with all of them.

use crate::sources::ProjectSources;
use mirrorc_project::{Compile, ModuleId};
use mirrorc_scan::{HeaderId, IncludeGraph, IncludeResolver};

/// The modules, headers and options of one translation unit.
pub struct UnitPlan<'a> {
    pub compile: &'a Compile,
    /// The modules whose types come from this parse, in dependency order.
    pub modules: Vec<ModuleId>,
    /// The marked headers of those modules and of their dependencies, by module and then by path.
    pub roots: Vec<HeaderId>,
    /// The project's headers that are forced includes, or that a forced include includes.
    pub forced: Vec<HeaderId>,
    pub graph: IncludeGraph,
}

/// Plans the translation units. A module shares its own with each dependency that would parse the
/// same there. Modules that do not depend on one another never share one, since they may define the
/// same names.
pub fn plan<'a>(sources: &'a ProjectSources, resolver: &mut IncludeResolver) -> Vec<UnitPlan<'a>> {
    let modules = &sources.project.modules;
    let marked = |module| sources.headers_of(module).filter(|&id| sources.headers[id].is_marked());
    let mut placed = vec![false; modules.len()];
    let mut units = Vec::new();
    // This caches the include graph of each module's marked headers under its own search path.
    let mut graphs: Vec<_> = modules.iter().map(|_| None).collect();
    for (id, module) in modules.iter().enumerate().rev() {
        if placed[id] {
            continue;
        }
        let compile = &module.compile;
        let (mut members, mut roots) = (Vec::new(), Vec::new());
        for &other in &module.depends {
            let theirs = &modules[other].compile;
            if !covers(compile, theirs) {
                continue;
            }
            let mut graph =
                |search| IncludeGraph::new(&sources.headers, marked(other), search, resolver);
            if compile.search == theirs.search
                || *graphs[other].get_or_insert_with(|| graph(&theirs.search))
                    == graph(&compile.search)
            {
                roots.extend(marked(other));
                if !placed[other]
                    && *theirs == (Compile { search: theirs.search.clone(), ..compile.clone() })
                {
                    placed[other] = true;
                    members.push(other);
                }
            }
        }
        members.push(id);
        roots.extend(marked(id));
        if members.iter().all(|&member| marked(member).next().is_none()) {
            roots.clear();
        }
        let forced = resolver.forced_headers(&compile.force_includes, &compile.search);
        let starts = forced.iter().chain(&roots).copied();
        let graph = IncludeGraph::new(&sources.headers, starts, &compile.search, resolver);
        units.push(UnitPlan { compile, modules: members, roots, forced, graph });
    }
    units.reverse();
    let libraries = (0..sources.headers.len()).filter(|&id| sources.headers[id].binds_library);
    units.extend(libraries.map(|id| of_library(id, sources, resolver)));
    units
}

/// Plans the separate translation unit of a bound library. The library is then read as a source
/// file would include it, and editing a marked header never causes it to be parsed again.
fn of_library<'a>(
    header: HeaderId,
    sources: &'a ProjectSources,
    resolver: &mut IncludeResolver,
) -> UnitPlan<'a> {
    let module = sources.owners[header];
    let compile = &sources.project.modules[module].compile;
    let forced = resolver.forced_headers(&compile.force_includes, &compile.search);
    let starts = forced.iter().copied().chain([header]);
    let graph = IncludeGraph::new(&sources.headers, starts, &compile.search, resolver);
    UnitPlan { compile, modules: vec![module], roots: vec![header], forced, graph }
}

/// Returns whether all headers of the module with the options `theirs` can be expected to parse
/// under `own`. If not, the parse still reads the headers that the dependent module includes.
fn covers(own: &Compile, theirs: &Compile) -> bool {
    theirs.search.folders(false).all(|folder| own.search.folders(false).any(|own| own == folder))
        && theirs.defines.keys().all(|name| own.defines.contains_key(name))
        && theirs.force_includes.iter().all(|name| own.force_includes.contains(name))
        && theirs.standard == own.standard
        && theirs.flags.iter().all(|flag| own.flags.contains(flag))
}
