//! The `[[output]]` tables of a pack.

use crate::engine::Engine;
use crate::paths;
use minijinja::{Value, context};
use mirrorc_diagnostics::{Diagnostic, Result, Span};
use mirrorc_emit::unit::Unit;
use mirrorc_model::Model;
use mirrorc_project::pack::{Each, Output, Role};

/// A file of a pack.
pub struct Rendered {
    /// From the folder that `role` names in `module`, or without one from the output folder.
    pub path: String,
    pub role: Role,
    pub module: Option<String>,
    /// The shard that compiles it.
    pub shard: Option<u32>,
    pub text: String,
    /// The `path` in the manifest.
    pub origin: Span,
    /// What it was rendered for, in words.
    pub subject: String,
}

struct Subject<'a> {
    words: String,
    module: Option<&'a str>,
    shard: u32,
    scope: Value,
}

pub fn render(
    engine: &Engine,
    model: &Model,
    units: &[Unit],
    said: &mut Vec<Diagnostic>,
) -> Result<Vec<Rendered>> {
    let mut files = Vec::new();
    for output in &engine.pack.manifest.outputs {
        let Output { template: name, each, path, when, role } = output.get_ref();
        let template = engine.template(name)?;
        let path_template = engine.env.template_from_str(path.get_ref());
        let path_template = path_template.map_err(|error| engine.failed(&error, path))?;
        let condition = when.as_ref().map(|when| {
            let compiled = engine.env.compile_expression(when.get_ref());
            compiled.map(|it| (it, when)).map_err(|error| engine.failed(&error, when))
        });
        let condition = condition.transpose()?;

        let rendered = engine.run(&subjects(engine, *each, model, units), said, |job, subject| {
            let Subject { words, module, shard, scope } = subject;
            let mut render = || -> Result<_> {
                if let Some((condition, when)) = &condition {
                    let holds =
                        condition.eval(scope.clone()).and_then(|it| match it.is_undefined() {
                            true => Err(minijinja::ErrorKind::UndefinedError.into()),
                            false => Ok(it.is_true()),
                        });
                    if !holds.map_err(|error| engine.failed(&error, when))? {
                        return Ok(None);
                    }
                }
                let (origin, path) =
                    (engine.pack.span(path), job.render(&path_template, path, scope)?);
                paths::check(&path, *role).map_err(|problem| problem.at(origin.clone()))?;
                Ok(Some(Rendered {
                    path,
                    role: *role,
                    module: module.filter(|_| *role != Role::File).map(str::to_owned),
                    shard: (*role == Role::Source).then_some(*shard),
                    text: job.render(&template, name, scope)?,
                    origin,
                    subject: words.clone(),
                }))
            };
            render().map_err(|problem| problem.note(format!("it was rendered for {words}")).into())
        });
        files.extend(rendered?.into_iter().flatten());
    }
    Ok(files)
}

fn subjects<'a>(
    engine: &Engine,
    each: Each,
    model: &'a Model,
    units: &[Unit<'a>],
) -> Vec<Subject<'a>> {
    let view = engine.view;
    let units = units.iter().filter(|unit| !unit.module.reference_only);
    let of_unit = |unit: &Unit<'a>, words, more| Subject {
        words,
        module: Some(&unit.module.name),
        shard: unit.shard(),
        scope: view.scope(unit, more),
    };
    match each {
        Each::Project => {
            vec![Subject {
                words: "the project".into(),
                module: None,
                shard: 0,
                scope: context! {},
            }]
        }
        Each::Module => {
            let modules = model.modules.iter().filter(|module| !module.reference_only);
            let subjects = modules.map(|module| Subject {
                words: format!("the module `{}`", module.name),
                module: Some(&module.name),
                shard: 0,
                scope: context! { module => view.module(&module.name) },
            });
            subjects.collect()
        }
        Each::Header => {
            let words = |unit: &Unit| format!("the header `{}`", unit.headers[0].path);
            units.map(|unit| of_unit(unit, words(unit), context! {})).collect()
        }
        Each::Type => {
            let types = units.flat_map(|unit| unit.types.iter().map(move |def| (unit, def)));
            let subjects = types.map(|(unit, def)| {
                let ty = view.find(def.name.as_str(), &def.module);
                of_unit(unit, format!("the type `{}`", def.name), Value::from_pairs([("type", ty)]))
            });
            subjects.collect()
        }
    }
}
