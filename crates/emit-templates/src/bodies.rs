//! Renders the `[cpp]` table of a pack, which replaces `GENERATED_BODY()`.

use crate::RenderedPack;
use crate::engine::{RenderJob, TemplateEngine};
use crate::macro_text::InvalidInMacro;
use minijinja::{Value, context};
use mirrorc_diagnostics::{Code, Diagnostic, Result};
use mirrorc_emit::{CppReplacement, Due, header_group::HeaderGroup};
use mirrorc_model::{GeneratedBody, Header};
use mirrorc_project::pack::CppTemplates;
use std::collections::btree_map::{BTreeMap, Entry};

pub fn render(
    engine: &TemplateEngine,
    cpp: &CppTemplates,
    groups: &[HeaderGroup],
    due: &Due,
    emitted: &mut RenderedPack,
) -> Result<CppReplacement> {
    // All headers with one file name share a generated header. So a reference-only header needs its
    // bodies if another module has a header with that name.
    let is_served = |group: &&HeaderGroup| {
        group.catalog.namesakes(group.stem).iter().any(|(module, _)| !module.reference_only)
    };
    let groups: Vec<_> = groups.iter().filter(is_served).filter(|group| due.has(group)).collect();
    let rendered = engine.run(
        &groups,
        |group| Some(group.stem),
        emitted,
        |job, group| {
            let note = || format!("it was rendered for the header `{}`", group.headers[0].path);
            of_group(job, cpp, group).map_err(|problem| problem.note(note()).into())
        },
    );

    let mut replacement = CppReplacement { tables: cpp.tables, ..CppReplacement::default() };
    let mut places = BTreeMap::new();
    for (group, (preamble, bodies)) in groups.iter().zip(rendered?) {
        let own = replacement.headers.entry(group.stem.to_owned()).or_default();
        own.preambles.push((group.module.name.clone(), preamble));
        for (header, body, text) in bodies {
            let first = *places.entry((group.stem, body.line)).or_insert((header, body));
            match own.bodies.entry(body.line) {
                Entry::Vacant(line) => _ = line.insert(text),
                Entry::Occupied(line) if *line.get() == text => {}
                Entry::Occupied(_) => {
                    emitted.diagnostics.push(collision(engine, cpp, group, [first, (header, body)]))
                }
            }
        }
    }
    Ok(replacement)
}

type Bodies<'a> = Vec<(&'a Header, &'a GeneratedBody, Vec<String>)>;

fn of_group<'a>(
    job: &mut RenderJob,
    cpp: &CppTemplates,
    group: &HeaderGroup<'a>,
) -> Result<(String, Bodies<'a>)> {
    let engine = job.engine;
    let preamble = cpp.header.as_ref().map(|name| {
        job.render(&engine.template(name)?, name, &engine.view.scope(group, context! {}))
    });
    let preamble = preamble.transpose()?.unwrap_or_default();
    let template = engine.template(&cpp.body)?;
    let mut bodies = Vec::new();
    for &header in &group.headers {
        for body in &header.bodies {
            let name = body.reflected.as_ref();
            let ty = name.and_then(|name| engine.view.find(name.as_str(), &group.module.name));
            let facts = context! {
                class => &body.class,
                bases => body.bases.clone(),
                access => body.access.keyword(),
                polymorphic => body.polymorphic,
                template => body.is_template,
                line => body.line,
            };
            let more = Value::from_pairs([("body", Some(facts)), ("type", ty)]);
            let text = job.render(&template, &cpp.body, &engine.view.scope(group, more))?;
            let lines = crate::macro_text::lines(&text)
                .map_err(|invalid| refusal(engine, cpp, body, &invalid));
            bodies.push((header, body, lines?));
        }
    }
    Ok((preamble, bodies))
}

fn refusal(
    engine: &TemplateEngine,
    cpp: &CppTemplates,
    body: &GeneratedBody,
    invalid: &InvalidInMacro,
) -> Diagnostic {
    let InvalidInMacro { what, help, text } = invalid;
    // Rendered text has no source location, but it usually appears verbatim in the template.
    let place = || {
        let template = engine.pack.templates.get(cpp.body.get_ref())?.as_ref().ok()?;
        let start = template.text().find(text)?;
        Some(template.span(start..start + text.len()))
    };
    Diagnostic::new(
        Code::BrokenTemplate,
        format!("the body of `{}` holds {what}: `{text}`", body.class),
    )
    .at(place().unwrap_or_else(|| engine.pack.span(&cpp.body)))
    .note("a body becomes one macro")
    .help(*help)
}

fn collision(
    engine: &TemplateEngine,
    cpp: &CppTemplates,
    group: &HeaderGroup,
    both: [(&Header, &GeneratedBody); 2],
) -> Diagnostic {
    let [first, second] =
        both.map(|(header, body)| format!("`{}` in `{}`", body.class, header.path));
    let (_, body) = both[1];
    let message = format!("{first} and {second} need different bodies on line {}", body.line);
    let class = body.reflected.as_ref().and_then(|name| group.find(name));
    Diagnostic::new(Code::BodiesCollide, message)
        .at(class.map_or_else(|| engine.pack.span(&cpp.body), |def| def.span.clone()))
        .note("a body is found by its line and by its header's name")
        .help("move one of them to another line")
}
