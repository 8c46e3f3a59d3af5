//! Asks each back end of a project what it binds.

use crate::output::GAMES;
use camino::Utf8PathBuf;
use mirrorc_check::Checked;
use mirrorc_diagnostics::{Diagnostic, Span, line_starts};
use mirrorc_emit::Due;
use mirrorc_emit_bridge::Surface;
use mirrorc_emit_reports::{Audit, Coverage};
use mirrorc_lower::{abi, lower};
use mirrorc_model::Item;
use mirrorc_project::{Backend, Project};
use rustc_hash::FxHashMap;

const ABSTRACT: &str = "its class is abstract";

pub fn audit(project: &Project, model: &Checked, warnings: &[Diagnostic], samples: usize) -> Audit {
    let emits = |back_end| project.emit.contains(&back_end);
    let mut back_ends =
        vec![Coverage { name: "cpp", plan: None, skipped: Vec::new(), passes_over: &|_| None }];

    // C# calls the C functions, so the two have one plan.
    let language = mirrorc_emit_csharp::LANGUAGE;
    let flat = (emits(Backend::Capi) || emits(Backend::Csharp)).then(|| lower(model, language));
    let passes_over = |item: Item| match (item, &flat) {
        (Item::Constructor(def, _), Some(plan)) => {
            let scriptable = plan.class(&def.name).is_some_and(|class| class.scriptable);
            (def.never_constructed() && !scriptable).then_some(ABSTRACT)
        }
        _ => None,
    };
    if let Some(flat) = &flat {
        let (plan, passes_over) = (Some((flat, language.hidden_by)), &passes_over);
        back_ends.push(Coverage { name: "capi", plan, skipped: flat.skipped.clone(), passes_over });
        if emits(Backend::Csharp) {
            let own = mirrorc_emit_csharp::emit(model, flat, &abi::tables(flat), &Due::All).1;
            let skipped = [flat.skipped.clone(), own].concat();
            back_ends.push(Coverage { name: "csharp", plan, skipped, passes_over });
        }
    }

    let language = mirrorc_emit_luau::LANGUAGE;
    let luau = emits(Backend::Luau).then(|| lower(model, language));
    let hosts = &project.settings.luau_modules;
    let hosting = model.modules.iter().filter(|it| hosts.is_empty() || hosts.contains(&it.name));
    let carried: Vec<_> = hosting.flat_map(|it| it.depends.iter().chain([&it.name])).collect();
    let passes_over = |item: Item| match item {
        _ if carried.iter().all(|module| *module != item.module()) => {
            Some("its module has no Luau entry point")
        }
        Item::Constructor(def, _) => def.never_constructed().then_some(ABSTRACT),
        _ => None,
    };
    if let Some(luau) = &luau {
        // What Luau leaves out is known before any shard is printed.
        let nothing = Due::Stems(Default::default());
        let skipped = mirrorc_emit_luau::emit(model, hosts, &[], false, &nothing).1;
        let plan = Some((luau, language.hidden_by));
        back_ends.push(Coverage { name: "luau", plan, skipped, passes_over: &passes_over });
    }

    let games: Vec<_> = GAMES.iter().filter(|game| emits(game.back_end)).collect();
    let plans: Vec<_> = games.iter().map(|game| lower(model, game.engine.language)).collect();
    let surfaces = games.iter().zip(&plans).map(|(it, plan)| Surface::new(model, plan, it.engine));
    let surfaces: Vec<_> = surfaces.collect();
    let passes: Vec<_> = surfaces.iter().map(|it| |item: Item| it.passes_over(item)).collect();
    for (index, game) in games.iter().enumerate() {
        let plan = Some((&plans[index], game.engine.language.hidden_by));
        let skipped = surfaces[index].skipped.clone();
        back_ends.push(Coverage { name: game.name, plan, skipped, passes_over: &passes[index] });
    }

    let mut lines: FxHashMap<Utf8PathBuf, _> = FxHashMap::default();
    Audit::new(model, &back_ends, warnings, samples, &mut |Span { file, start, .. }| {
        let read = || line_starts(&std::fs::read(file).unwrap_or_default());
        let starts = lines.entry(file.clone()).or_insert_with(read);
        let path = pathdiff::diff_utf8_paths(file, &project.root);
        let path = path.as_ref().unwrap_or(file).as_str().replace('\\', "/");
        (path, starts.partition_point(|line| line <= start).max(1))
    })
}
