//! Runs the emitters of game libraries.

use super::planned::Planned;
use mirrorc_check::Checked;
use mirrorc_diagnostics::Diagnostic;
use mirrorc_emit_bridge::{ANY_ENGINE, Engine, File};
use mirrorc_lower::Skip;
use mirrorc_project::{Backend, Project};
use tracing::info_span;

pub struct Game {
    pub back_end: Backend,
    /// As `emit` names it.
    pub name: &'static str,
    pub engine: &'static Engine,
    folder: &'static str,
    emit: fn(&Checked) -> (Vec<File>, Vec<Skip>),
}

pub const GAMES: [Game; 2] = [
    Game {
        back_end: Backend::Bridge,
        name: "bridge",
        engine: &ANY_ENGINE,
        folder: "Bridge",
        emit: |model| mirrorc_emit_bridge::emit(model, &ANY_ENGINE),
    },
    Game {
        back_end: Backend::Godot,
        name: "godot",
        engine: &mirrorc_emit_godot::ENGINE,
        folder: "Godot",
        emit: mirrorc_emit_godot::emit,
    },
];

pub fn add(
    project: &Project,
    model: &Checked,
    planned: &mut Vec<Planned>,
    warnings: &mut Vec<Diagnostic>,
) {
    for game in GAMES.iter().filter(|game| project.emit.contains(&game.back_end)) {
        let (files, skipped) = info_span!("game").in_scope(|| (game.emit)(model));
        let folder = project.out.join(game.folder);
        planned.extend(files.into_iter().map(|(path, text)| Planned::new(folder.join(path), text)));
        warnings.extend(skipped.iter().filter_map(Skip::diagnostic));
    }
}
