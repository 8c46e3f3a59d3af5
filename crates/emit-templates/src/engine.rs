//! Sets up Jinja for one pack, and runs renderings within the pack's limits.

use crate::helpers::{self, PackDiagnostics};
use crate::view::{View, value};
use crate::{RenderedPack, errors, reads};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::ValueKind;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Template, UndefinedBehavior, Value};
use mirrorc_diagnostics::{Code, Diagnostic, Result, Span};
use mirrorc_project::Spanned;
use mirrorc_project::pack::Pack;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// One unit of fuel pays for one instruction, or for 64 bytes that are built or written.
const BASE_FUEL: u64 = 1_000_000;

/// The fuel grows with the model, so that a template can visit every member of a project of any
/// size.
const FUEL_PER_MEMBER: u64 = 500;

/// The most bytes that one pack may write. Fuel limits each file, but not the number of files.
const MOST_OUTPUT: usize = 512 << 20;

pub struct TemplateEngine<'a> {
    pub pack: &'a Pack,
    pub view: &'a View,
    pub env: Environment<'a>,
    written: AtomicUsize,
}

/// One rendering, or the few that make one file.
pub struct RenderJob<'e> {
    pub engine: &'e TemplateEngine<'e>,
    reported: Vec<Diagnostic>,
}

impl<'a> TemplateEngine<'a> {
    pub fn new(pack: &'a Pack, view: &'a Arc<View>) -> Result<Self> {
        let mut env = Environment::new();
        // The default for this setting depends on how mirrorc was built.
        env.set_debug(true);
        env.set_undefined_behavior(UndefinedBehavior::Strict);
        env.set_fuel(pack.manifest.fuel.or(Some(BASE_FUEL + FUEL_PER_MEMBER * view.size as u64)));
        let mut syntax = SyntaxConfig::builder();
        syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
        env.set_syntax(syntax.build().unwrap_or_default());
        env.set_auto_escape_callback(|name| match name.rsplit('.').nth(1) {
            Some("html" | "xml") if name.ends_with(".jinja") => AutoEscape::Html,
            _ => AutoEscape::None,
        });
        env.set_formatter(|out, state, value| match value.kind() {
            ValueKind::String if matches!(state.auto_escape(), AutoEscape::None) => {
                Ok(out.write_str(value.as_str().unwrap_or_default())?)
            }
            // Strict mode has already refused every undefined value, except that of an `if` without
            // `else`.
            ValueKind::String | ValueKind::Undefined => {
                minijinja::escape_formatter(out, state, value)
            }
            _ => Ok(out.write_str(&helpers::text(value)?)?),
        });
        let templates = pack.templates.clone();
        // The loader never returns `None`. Otherwise `ignore missing` would make the result depend
        // on a file that does not exist.
        env.set_loader(move |name| match templates.get(name) {
            Some(Ok(template)) => Ok(Some(template.text())),
            Some(Err(problem)) => Err(Error::new(ErrorKind::BadInclude, problem.message.clone())),
            None => {
                Err(Error::new(ErrorKind::BadInclude, format!("the pack has no template `{name}`")))
            }
        });
        env.add_global("model", view.model.clone());
        env.add_global("options", value(&pack.manifest.options));
        helpers::add(&mut env, view);
        crate::strict_filters::make_strict(&mut env);

        let engine = Self { pack, view, env, written: AtomicUsize::new(0) };
        // Every template is compiled now, so that errors show even in one that nothing uses yet.
        pack.entry_points().try_for_each(|name| engine.template(name).map(drop))?;
        Ok(engine)
    }

    /// Returns a template that the manifest names.
    pub fn template(&self, name: &Spanned<String>) -> Result<Template<'_, '_>> {
        if let Some(Err(problem)) = self.pack.templates.get(name.get_ref()) {
            return Err(problem.clone());
        }
        self.env.get_template(name.get_ref()).map_err(|error| self.failed(&error, name))
    }

    /// Converts a Jinja error. `entry` is the value in the manifest that was being rendered.
    pub fn failed(&self, error: &Error, entry: &Spanned<String>) -> Box<Diagnostic> {
        errors::diagnostic(error, self.pack, entry).into()
    }

    /// Runs the jobs in parallel. A failure cancels the jobs that come later in the list. Each
    /// job's diagnostics go into `emitted`. If `stem_of` returns a header's stem, the types that
    /// the job read are recorded under it.
    pub fn run<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        stem_of: impl Fn(&J) -> Option<&str>,
        emitted: &mut RenderedPack,
        work: impl Fn(&mut RenderJob, &J) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let first_failed = AtomicUsize::new(usize::MAX);
        let is_full = || self.written.load(Relaxed) > MOST_OUTPUT;
        let results = jobs.par_iter().enumerate().filter_map(|(index, input)| {
            (index < first_failed.load(Relaxed) && !is_full()).then(|| {
                let mut job = RenderJob { engine: self, reported: Vec::new() };
                reads::take();
                let result = work(&mut job, input);
                result
                    .map(|it| (it, (job.reported, reads::take())))
                    .inspect_err(|_| _ = first_failed.fetch_min(index, Relaxed))
            })
        });
        let results: Vec<_> = results.collect();
        if is_full() {
            let message = format!(
                "the pack `{}` writes more than {} MiB",
                self.pack.name(),
                MOST_OUTPUT >> 20
            );
            let problem = Diagnostic::new(Code::LimitExceeded, message);
            let problem = problem.at(Span::file(&self.pack.manifest_path));
            return Err(problem.help("look for a loop that repeats too much").into());
        }
        let (done, own): (Vec<_>, Vec<_>) = results.into_iter().collect::<Result<_>>()?;
        let source = format!("the pack `{}` says so", self.pack.name());
        for (input, (reported, read)) in jobs.iter().zip(own) {
            if let Some(stem) = stem_of(input).filter(|_| !reported.is_empty() || !read.is_empty())
            {
                let rendering = emitted.memo.by_stem.entry(stem.to_owned()).or_default();
                rendering.has_warned |= !reported.is_empty();
                rendering.read.extend(read.into_iter().map(|id| self.view.stems[id].clone()));
            }
            emitted.diagnostics.extend(reported.into_iter().map(|it| it.note(&source)));
        }
        Ok(done)
    }
}

impl RenderJob<'_> {
    pub fn render(
        &mut self,
        template: &Template,
        entry: &Spanned<String>,
        scope: &Value,
    ) -> Result<String> {
        let captured = template.render_captured(scope.clone());
        let captured = captured.map_err(|error| self.engine.failed(&error, entry))?;
        if let Some(PackDiagnostics(reported)) = captured.state().get_extension() {
            self.reported.extend_from_slice(reported);
        }
        self.engine.written.fetch_add(captured.output().len(), Relaxed);
        Ok(captured.into_output())
    }
}
