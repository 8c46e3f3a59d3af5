//! Renders the `[[output]]` tables of a pack.

use crate::engine::{RenderJob, TemplateEngine};
use crate::{RenderMemo, RenderedPack, paths};
use minijinja::{Value, context};
use mirrorc_diagnostics::{Result, Span};
use mirrorc_emit::{Due, header_group::HeaderGroup};
use mirrorc_model::Model;
use mirrorc_project::pack::{Each, FileRole, PackOutput};
use tracing::info_span;

/// A file of a pack.
pub struct Rendered {
    /// The path, relative to the folder that `role` names in `module`. Without a module, it is
    /// relative to the output folder.
    pub path: String,
    pub role: FileRole,
    pub module: Option<String>,
    /// The shard that compiles it.
    pub shard: Option<u32>,
    /// The contents, or `None` if they are the same as in the last run.
    pub text: Option<String>,
    /// The location of `path` in the manifest.
    pub origin: Span,
    /// A description of the module, header or type that the file was rendered for.
    pub subject: String,
}

struct RenderSubject<'a> {
    words: String,
    module: Option<&'a str>,
    /// The headers that the subject belongs to, unless it is a whole module or the project.
    group: Option<&'a HeaderGroup<'a>>,
    scope: Value,
}

/// Adds the pack's files to `emitted`. A header that is not `due` is not rendered again, and its
/// paths come from `earlier`.
pub fn render<'a>(
    engine: &TemplateEngine,
    model: &'a Model,
    groups: &'a [HeaderGroup<'a>],
    (due, earlier): (&Due, &RenderMemo),
    emitted: &mut RenderedPack,
) -> Result<()> {
    for output in &engine.pack.manifest.outputs {
        let PackOutput { template: name, each, path, when, role } = output.get_ref();
        let origin = engine.pack.span(path);
        let template = engine.template(name)?;
        let path_template = engine.env.template_from_str(path.get_ref());
        let path_template = path_template.map_err(|error| engine.failed(&error, path))?;
        let condition = when.as_ref().map(|when| {
            let compiled = engine.env.compile_expression(when.get_ref());
            compiled.map(|it| (it, when)).map_err(|error| engine.failed(&error, when))
        });
        let condition = condition.transpose()?;

        let render = |job: &mut RenderJob,
                      scope: &Value|
         -> Result<Option<(String, Option<String>)>> {
            if let Some((condition, when)) = &condition {
                let holds = condition.eval(scope.clone()).and_then(|it| match it.is_undefined() {
                    true => Err(minijinja::ErrorKind::UndefinedError.into()),
                    false => Ok(it.is_true()),
                });
                if !holds.map_err(|error| engine.failed(&error, when))? {
                    return Ok(None);
                }
            }
            let path = job.render(&path_template, path, scope)?;
            paths::check(&path, *role).map_err(|problem| problem.at(origin.clone()))?;
            let _span = info_span!("render", template = %name).entered();
            Ok(Some((path, Some(job.render(&template, name, scope)?))))
        };

        let subjects = subjects(engine, *each, model, groups);
        let jobs: Vec<_> = subjects.iter().zip(emitted.memo.paths.len()..).collect();
        let rendered = engine.run(
            &jobs,
            |(subject, _)| subject.group.map(|group| group.stem),
            emitted,
            |job, &(subject, position)| match earlier.paths.get(position) {
                Some(path) if subject.group.is_some_and(|group| !due.has(group)) => {
                    Ok(path.clone().map(|path| (path, None)))
                }
                _ => render(job, &subject.scope).map_err(|problem| {
                    problem.note(format!("it was rendered for {}", subject.words)).into()
                }),
            },
        )?;

        for (subject, file) in subjects.into_iter().zip(rendered) {
            emitted.memo.paths.push(file.as_ref().map(|(path, _)| path.clone()));
            let Some((path, text)) = file else { continue };
            emitted.files.push(Rendered {
                path,
                role: *role,
                module: subject.module.filter(|_| *role != FileRole::File).map(str::to_owned),
                shard: (*role == FileRole::Source)
                    .then(|| subject.group.map_or(0, HeaderGroup::shard)),
                text,
                origin: origin.clone(),
                subject: subject.words,
            });
        }
    }
    Ok(())
}

fn subjects<'a>(
    engine: &TemplateEngine,
    each: Each,
    model: &'a Model,
    groups: &'a [HeaderGroup<'a>],
) -> Vec<RenderSubject<'a>> {
    let view = engine.view;
    let groups = groups.iter().filter(|group| !group.module.reference_only);
    let of_group = |group: &'a HeaderGroup<'a>, words, more| RenderSubject {
        words,
        module: Some(&group.module.name),
        group: Some(group),
        scope: view.scope(group, more),
    };
    match each {
        Each::Project => {
            vec![RenderSubject {
                words: "the project".into(),
                module: None,
                group: None,
                scope: context! {},
            }]
        }
        Each::Module => {
            let modules = model.modules.iter().filter(|module| !module.reference_only);
            let subjects = modules.map(|module| RenderSubject {
                words: format!("the module `{}`", module.name),
                module: Some(&module.name),
                group: None,
                scope: context! { module => view.module(&module.name) },
            });
            subjects.collect()
        }
        Each::Header => {
            let words = |group: &HeaderGroup| format!("the header `{}`", group.headers[0].path);
            groups.map(|group| of_group(group, words(group), context! {})).collect()
        }
        Each::Type => {
            let types = groups.flat_map(|group| group.types.iter().map(move |def| (group, def)));
            let subjects = types.map(|(group, def)| {
                let ty = view.find(def.name.as_str(), &def.module);
                of_group(
                    group,
                    format!("the type `{}`", def.name),
                    Value::from_pairs([("type", ty)]),
                )
            });
            subjects.collect()
        }
    }
}
