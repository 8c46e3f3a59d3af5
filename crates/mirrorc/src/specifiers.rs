//! `mirrorc specifiers`.

use crate::arguments::{SpecifiersArguments, project_file};
use crate::console::{Console, Exit};
use camino::Utf8PathBuf;
use mirrorc_project::{Overrides, Project};
use mirrorc_scan::MarkerKind;
use mirrorc_specifiers::{RUN_TIME, Registry, Row};

pub fn list(arguments: &SpecifiersArguments, console: &Console) -> Exit {
    let here = Some(Utf8PathBuf::from("mirrorc.toml")).filter(|path| path.exists());
    let overrides = Overrides { current_dir: console.here.clone(), ..Overrides::default() };
    let project = arguments.project.as_deref().map(project_file).or(here);
    let registry = match project.map(|file| (Project::load(&file, &overrides), file)) {
        Some((Ok(project), _)) => project.settings.specifiers,
        Some((Err(failure), file)) => return console.report_on(&file, &failure),
        None => Registry::default(),
    };
    let groups =
        MarkerKind::ALL.map(|marker| (format!("{marker}(...)"), registry.rows(marker).collect()));
    let run_time = ("Set at run time".to_owned(), RUN_TIME.iter().collect());
    let groups =
        groups.into_iter().chain([run_time]).filter(|(_, rows): &(_, Vec<&Row>)| !rows.is_empty());
    if arguments.json {
        let rows: Vec<_> = groups.flat_map(|(_, rows)| rows).collect();
        return console.print(&format!("{:#}\n", serde_json::json!(rows)));
    }
    let groups = groups.map(|(title, rows)| {
        format!("{title}\n{}", rows.into_iter().map(line).collect::<String>())
    });
    console.print(&groups.collect::<Vec<_>>().join("\n"))
}

fn line(row: &Row) -> String {
    let rules = [
        ("Only on", row.scope()),
        ("Not with", row.conflicts.join(", ")),
        ("Needs", row.requires.join(", ")),
    ];
    let rules = rules.iter().filter(|(_, names)| !names.is_empty());
    let rules: String = rules.map(|(rule, names)| format!(" {rule} {names}.")).collect();
    let usage = row.usage().replace('`', "");
    let usage =
        usage.split_once(" or ").map_or(usage.clone(), |(name, _)| format!("{name} [= \"...\"]"));
    format!("  {usage:28} {}{}{rules}\n", if row.required { "Required. " } else { "" }, row.doc)
}
