//! Reads a project and its headers.

use crate::options::{RunOptions, StageFailure};
use camino::Utf8PathBuf;
use mirrorc_cache::{Clock, Store};
use mirrorc_diagnostics::{Code, Diagnostic};
use mirrorc_project::{Project, is_module_interface};
use mirrorc_scan::Headers;
use mirrorc_units::{ProjectSources, RuntimeHeaders, UnitPlan};
use std::collections::BTreeSet;
use tracing::info_span;

pub fn load_project(options: &RunOptions) -> Result<Project, StageFailure> {
    let _span = info_span!("project").entered();
    let mut project = Project::load(&options.project, &options.overrides)?;
    project.settings.levels.deny_warnings = options.deny_warnings;
    // No result may depend on earlier output, so the generated folders leave the include path.
    let outputs: Vec<Utf8PathBuf> =
        project.modules.iter().map(|module| module.generated_dir.clone()).collect();
    for search in project.modules.iter_mut().map(|module| &mut module.compile.search) {
        for folders in [&mut search.quoted, &mut search.user, &mut search.system] {
            folders.retain(|folder| !outputs.contains(folder));
        }
    }
    Ok(project)
}

/// Returns the runtime's public headers, which the parse reads from memory.
pub fn runtime_headers() -> RuntimeHeaders {
    RuntimeHeaders(mirrorc_embedded::public_headers())
}

pub fn read_headers(
    project: Project,
    store: Option<&Store>,
    clock: Clock,
) -> Result<ProjectSources, StageFailure> {
    let _span = info_span!("scan").entered();
    let scans = mirrorc_units::scan(&project, store, clock)?;
    Ok(ProjectSources::new(project, scans, runtime_headers()))
}

/// Refuses markers in a module interface. Generated code must include what it reflects, and an
/// interface cannot be included.
pub fn refuse_marked_interfaces(headers: &Headers) -> Result<(), StageFailure> {
    let interfaces = headers.iter().filter(|header| is_module_interface(&header.path));
    let problems = interfaces.filter_map(|interface| {
        let marker = interface.scan.markers.first()?;
        let message = "cannot reflect the markers in a module interface";
        let help = "move the marked declarations to a header, and include that after `module;`";
        let problem = Diagnostic::new(Code::NotReflectable, message).help(help);
        Some(problem.at(interface.span(marker.range.clone())))
    });
    let problems: StageFailure = problems.collect();
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

/// Refuses a comment whose end depends on the encoding that the user's compiler reads it in, which
/// mirrorc cannot know.
pub fn refuse_doubtful_comments(headers: &Headers, units: &[UnitPlan]) -> Result<(), StageFailure> {
    let reached = units.iter().flat_map(|unit| unit.graph.reachable());
    let doubtful: BTreeSet<_> =
        reached.filter(|&id| !headers[id].scan.doubtful_backslashes.is_empty()).collect();
    let mut problems = StageFailure::new();
    for header in doubtful.into_iter().map(|id| &headers[id]) {
        for &offset in &header.scan.doubtful_backslashes {
            let message = "this comment is not UTF-8, and its last byte is that of a backslash";
            let problem = Diagnostic::new(Code::WrongEncoding, message)
                .at(header.span(offset..offset + 1))
                .note("Clang and GCC take the next line for part of the comment; MSVC may not")
                .help("save the file as UTF-8, or end the comment with a full stop");
            problems.push(problem);
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
